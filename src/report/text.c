#include "report/text.h"

#include <stdbool.h>
#include <string.h>

void gsc_append_csv_text(GString *csv, const char *text) {
    const bool formula = strspn(text + strspn(text, " "), "=+-@\t\r") > 0;
    const bool quoted = formula || strpbrk(text, "\",;\t\r\n");
    g_autoptr(GString) field = g_string_new(text);
    g_string_replace(field, "\"", "\"\"", 0);
    g_string_append_printf(csv, quoted ? "\"%s%s\"" : "%s%s", formula ? "'" : "", field->str);
}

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
