#include "formats/json.h"

#include <math.h>

#include "system/file.h"

enum { SIZE_LIMIT = 1 << 28, DIGITS = 15 };

json_t *gsc_json_read(const char *path, int newest, GError **error) {
    size_t size = 0;
    g_autofree char *text = gsc_file_read(path, SIZE_LIMIT, &size, error);
    if (!text)
        return NULL;
    json_error_t cause;
    g_autoptr(json_t) object = json_loadb(text, size, JSON_REJECT_DUPLICATES, &cause);
    const json_int_t format = json_integer_value(json_object_get(object, "format"));
    if (!object)
        gsc_refuse(error, GSC_FAILURE_DATA, "%s:%d: %s", path, cause.line, cause.text);
    else if (format < 1)
        gsc_refuse(error, GSC_FAILURE_DATA, "%s: it has no format version", path);
    else if (format > newest)
        gsc_refuse(error, GSC_FAILURE_DATA,
                   "%s: its format is version %lld, and this gsc reads up to %d; use a newer gsc",
                   path, format, newest);
    else
        return g_steal_pointer(&object);
    return NULL;
}

bool gsc_json_check_not_newer(const char *path, int newest, GError **error) {
    g_autoptr(json_t) any = gsc_json_read(path, G_MAXINT, NULL);
    g_autoptr(json_t) known = any ? gsc_json_read(path, newest, error) : NULL;
    return known || !any;
}

static int append(const char *bytes, size_t size, void *text) {
    g_string_append_len(text, bytes, (gssize)size);
    return 0;
}

static char *dump(const json_t *value, size_t flags) {
    GString *text = g_string_new(NULL);
    json_dump_callback(value, append, text, flags | JSON_ENCODE_ANY | JSON_REAL_PRECISION(DIGITS));
    return g_string_free(text, false);
}

/* Takes out the line breaks before numbers and nulls, which only arrays have, and the one after
 * the last of them. No string holds a line break. */
static void join_numbers(char *text) {
    char *end = text;
    bool joined = false;
    for (const char *at = text; *at; at++) {
        if (*at == '\n') {
            const char *next = at + strspn(at, "\n ");
            const bool number = g_ascii_isdigit(*next) || *next == '-' || *next == 'n';
            if (number || (joined && *next == ']'))
                at = next;
            joined = number;
        }
        *end++ = *at;
    }
    *end = '\0';
}

bool gsc_json_write(const char *path, const json_t *value, GError **error) {
    g_autofree char *text = dump(value, JSON_INDENT(2));
    join_numbers(text);
    const gsc_file_part parts[] = {{text, strlen(text)}, {"\n", 1}};
    return gsc_file_write(path, parts, G_N_ELEMENTS(parts), error);
}

char *gsc_json_line(const json_t *value) {
    return dump(value, JSON_SORT_KEYS);
}

gsc_hash gsc_json_hash(const json_t *value) {
    g_autofree char *text = gsc_json_line(value);
    return gsc_hash_bytes(text, strlen(text));
}

json_t *gsc_json_number(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *gsc_json_rounded(double number) {
    return gsc_json_number(round(number * 1e5) / 1e5);
}

double gsc_json_get_number(const json_t *object, const char *field) {
    const json_t *value = json_object_get(object, field);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *gsc_json_get_text(const json_t *object, const char *field) {
    const char *text = json_string_value(json_object_get(object, field));
    return text ? text : "";
}

json_t *gsc_json_read_in(const char *folder, const char *name, int newest, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return gsc_json_read(path, newest, error);
}

json_t *gsc_json_find(const json_t *list, const char *field, const json_t *value) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_object_get(json_array_get(list, i), field), value))
            return json_array_get(list, i);
    return NULL;
}
