#include "formats/text.h"

#include <libxml/encoding.h>
#include <libxml/xmlstring.h>
#include <math.h>

#include "system/file.h"

#define BYTE_ORDER_MARK "\uFEFF"

enum { LINES_LIMIT = 1 << 30 };

size_t gsc_text_line_ends(const char *from, const char *to) {
    size_t count = 0;
    for (; from < to; from++)
        count += *from == '\n' || (*from == '\r' && from[1] != '\n');
    return count;
}

char *gsc_text_read(const char *path, size_t limit, gsc_problems *problems) {
    GError *error = NULL;
    size_t size = 0;
    g_autofree char *bytes = gsc_file_read(path, limit, &size, &error);
    if (!bytes)
        gsc_problems_take(problems, &error);
    return bytes ? gsc_text_decode(bytes, size, path, problems) : NULL;
}

char *gsc_text_decode(const char *bytes, size_t size, const char *path, gsc_problems *problems) {
    size_t good = 0, length = 0;
    const char *marked = xmlGetCharEncodingName(xmlDetectCharEncoding((xmlChar *)bytes, (int)size));
    g_autofree char *text =
        g_convert(bytes, (gssize)size, "UTF-8", marked ? marked : "UTF-8", &good, &length, NULL);
    if (text && good == size && strlen(text) == length)
        return g_strdup(text +
                        (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0));
    gsc_problems_add(problems, path,
                     1 + gsc_text_line_ends(bytes, bytes + MIN(good, strlen(bytes))),
                     "this is not UTF-8 or UTF-16 text; save the file as UTF-8 (in a spreadsheet, "
                     "\"CSV UTF-8\")");
    return NULL;
}

bool gsc_lines_open(gsc_lines *lines, const char *path, gsc_problems *problems) {
    char *text = gsc_text_read(path, LINES_LIMIT, problems);
    *lines = (gsc_lines){.text = text, .rest = text};
    return text != NULL;
}

char *gsc_lines_next(gsc_lines *lines) {
    while (*lines->rest) {
        char *line = lines->rest, *end = line + strcspn(line, "\r\n");
        lines->rest = end + (end[0] == '\r' && end[1] == '\n') + (end[0] != '\0');
        lines->number++;
        *end = '\0';
        /* Lists that were joined with `cat` have a mark on later lines too. */
        if (g_str_has_prefix(line, BYTE_ORDER_MARK))
            line += strlen(BYTE_ORDER_MARK);
        if (*g_strstrip(line))
            return line;
    }
    return NULL;
}

char *gsc_lines_cut_last_field(char *line) {
    char *field = line + strlen(line);
    while (field > line && !g_ascii_isspace(field[-1]))
        field--;
    if (field == line)
        return NULL;
    field[-1] = '\0';
    g_strchomp(line);
    return field;
}

void gsc_lines_close(gsc_lines *lines) {
    g_free(lines->text);
    *lines = (gsc_lines){0};
}

bool gsc_parse_number(const char *text, double *number) {
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    return end != text && !*end && !isnan(*number);
}

char *gsc_text_flat(const char *text) {
    GString *flat = g_string_new(NULL);
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar character = g_utf8_get_char(text);
        g_string_append_unichar(flat, g_unichar_iscntrl(character) ? ' ' : character);
    }
    return g_string_free(flat, false);
}

void gsc_append_csv_text(GString *csv, const char *text) {
    const bool formula = strspn(text + strspn(text, " "), "=+-@\t\r") > 0;
    const bool quoted = formula || strpbrk(text, "\",;\t\r\n");
    g_autoptr(GString) field = g_string_new(text);
    g_string_replace(field, "\"", "\"\"", 0);
    g_string_append_printf(csv, quoted ? "\"%s%s\"" : "%s%s", formula ? "'" : "", field->str);
}
