#include "page/text.h"

#include <stdbool.h>
#include <string.h>

static gunichar shown_at(const char *text) {
    const gunichar character = g_utf8_get_char(text);
    return g_unichar_iscntrl(character) ? '?' : character;
}

size_t gsc_text_width(const char *text) {
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text))
        if (!g_unichar_iszerowidth(shown_at(text)))
            width += g_unichar_iswide(shown_at(text)) ? 2 : 1;
    return width;
}

void gsc_append_padded(GString *line, const char *text, size_t width) {
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        g_string_append_unichar(line, shown_at(at));
    for (size_t used = gsc_text_width(text); used < width; used++)
        g_string_append_c(line, ' ');
}

void gsc_append_html(GString *html, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(html, text);
}

/* Whether LaTeX's default fonts have a character that is not ASCII. Any other stops pdfTeX. */
static bool pdftex_can_set(gunichar character) {
    gunichar letter = 0, accent = 0;
    if (character < 0x180 && g_unichar_decompose(character, &letter, &accent))
        return accent != 0x328; /* the ogonek */
    return g_utf8_strchr("ßæÆøØœŒłŁı–—‘’“”…¡¿§©®°±µ·×÷£€\u00a0", -1, character);
}

/* The signs of gsc's own tables, and the letter of its norms, are set as mathematics. */
static const char *math_for(gunichar character) {
    static const char *const signs[][2] = {{"±", "\\pm"},    {"−", "-"},        {"≤", "\\leq"},
                                           {"Δ", "\\Delta"}, {"λ", "\\lambda"}, {"γ", "\\gamma"},
                                           {"ℓ", "\\ell"}};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (g_utf8_get_char(signs[i][0]) == character)
            return signs[i][1];
    return NULL;
}

double gsc_text_ems(const char *text, double foreign) {
    static const struct {
        const char *characters;
        double ems;
    } widths[] = {{"il.,:;'![]", 0.28},
                  {" \u00a0fj-", 0.34},
                  {"rst()I", 0.4},
                  {"0123456789aceogz/*", 0.5},
                  {"bdhknpquvxySλγ", 0.59},
                  {"m%Δ#", 0.84},
                  {"MW", 1.1}};
    double ems = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar character = g_utf8_get_char(text);
        double own = character < 128 || math_for(character) ? 0.79
                     : pdftex_can_set(character)            ? 1.1
                                                            : foreign;
        for (size_t i = 0; i < G_N_ELEMENTS(widths); i++)
            own = g_utf8_strchr(widths[i].characters, -1, character) ? widths[i].ems : own;
        ems += own;
    }
    return ems;
}

void gsc_append_latex_text(GString *latex, const char *text) {
    static const char *const commands[128] = {
        ['\\'] = "\\textbackslash{}",
        ['~'] = "\\textasciitilde{}",
        ['^'] = "\\textasciicircum{}",
        ['<'] = "\\textless{}",
        ['>'] = "\\textgreater{}",
        ['|'] = "\\textbar{}",
        ['`'] = "\\textasciigrave{}",
        ['['] = "{[}",
        ['*'] = "{*}",
    };
    g_autofree char *flat = gsc_text_flat(text);
    for (const char *at = flat; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        const int size = (int)(g_utf8_next_char(at) - at);
        if (math_for(character))
            g_string_append_printf(latex, "$%s$", math_for(character));
        else if (character >= G_N_ELEMENTS(commands) && !pdftex_can_set(character))
            g_string_append_printf(latex, "\\ifdefined\\Umathchar{}%.*s\\else{[}U+%04X]\\fi{}",
                                   size, at, character);
        else if (character < G_N_ELEMENTS(commands) && commands[character])
            g_string_append(latex, commands[character]);
        else
            g_string_append_printf(latex, strchr("#$%&_{}", *at) ? "\\%.*s" : "%.*s", size, at);
    }
}

void gsc_append_markdown_text(GString *markdown, const char *text) {
    g_autofree char *flat = gsc_text_flat(text);
    for (const char *at = flat; *at; at++)
        g_string_append_printf(markdown, strchr("\\`*_[]<>|~&$", *at) ? "\\%c" : "%c", *at);
}

void gsc_append_gnuplot_text(GString *script, const char *text) {
    g_autofree char *flat = gsc_text_flat(text);
    g_autoptr(GString) parted = g_string_new(flat);
    /* The SVG terminal would copy these two as markup. An invisible word joiner breaks them up. */
    g_string_replace(parted, "&#", "&\u2060#", 0);
    g_string_replace(parted, "]]>", "]]\u2060>", 0);
    /* Octal escapes are read after backquotes have been run and macros expanded. One that
     * starts with 0 takes four digits, so a shorter one would swallow a digit that follows. */
    g_string_append_c(script, '"');
    for (const char *at = parted->str; *at; at++)
        g_string_append_printf(script, strchr("\"'`@\\", *at) ? "\\%04o" : "%c", *at);
    g_string_append_c(script, '"');
}
