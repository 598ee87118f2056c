#include "sweep/axis.h"

#include "formats/text.h"

#include <math.h>

bool gsc_point_count_check(size_t count, GError **error) {
    return count <= GSC_POINT_LIMIT ||
           gsc_refuse(error, GSC_FAILURE_USAGE,
                      "the sweep has at least %zu points, and the limit is %d; run it in parts",
                      count, GSC_POINT_LIMIT);
}

static bool keep_value(const gsc_key *key, json_t *axis, const gsc_config *config, GError **error) {
    json_array_append_new(axis, gsc_key_as_set(key, config));
    return gsc_point_count_check(json_array_size(axis), error);
}

static bool add_value(const gsc_key *key, json_t *axis, const char *text, GError **error) {
    gsc_config config = {0};
    return gsc_key_set(key, &config, text, error) && keep_value(key, axis, &config, error);
}

static bool is_range(const gsc_key *key, const char *text) {
    return key->type >= GSC_KEY_INTEGER &&
           (g_str_has_prefix(text, "log:") || g_str_has_prefix(text, "lin:"));
}

static bool parse_end(const char *text, bool positive, double *number) {
    return gsc_parse_number(text, number) && isfinite(*number) && (!positive || *number > 0);
}

/* Values between the ends are rounded, so that a range and a typed list name the same points. */
static bool add_range(const gsc_key *key, json_t *axis, const char *text, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, ":", 0);
    const bool logarithmic = g_str_equal(parts[0], "log");
    double from = 0, to = 0;
    guint64 count = 0;
    if (g_strv_length(parts) != 4 || !parse_end(parts[1], logarithmic, &from) ||
        !parse_end(parts[2], logarithmic, &to) ||
        !g_ascii_string_to_unsigned(parts[3], 10, 2, GSC_POINT_LIMIT, &count, NULL))
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "%s: '%s' is not %s:FROM:TO:COUNT, with %sa count from 2 to %d",
                          key->name, text, parts[0], logarithmic ? "ends above 0 and " : "",
                          GSC_POINT_LIMIT);
    bool added = add_value(key, axis, parts[1], error);
    for (size_t i = 1; added && i + 1 < count; i++) {
        const double t = (double)i / (double)(count - 1);
        const double value = logarithmic ? from * pow(to / from, t) : from + (to - from) * t;
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(digits, sizeof digits, key->type == GSC_KEY_INTEGER ? "%.0f" : "%.6g",
                        value);
        added = add_value(key, axis, digits, error);
    }
    return added && add_value(key, axis, parts[2], error);
}

bool gsc_axis_add(const gsc_key *key, json_t *axis, const char *const *items, GError **error) {
    if (items[0] && !items[1] && is_range(key, items[0]))
        return add_range(key, axis, items[0], error);
    gsc_config config = {0};
    return gsc_key_set_items(key, &config, items, error) && keep_value(key, axis, &config, error);
}

/* A comma does not end a value that opens with a quote or a bracket until that has closed. Double
 * quotes may follow each other, and may hide a bracket. */
static size_t value_length(const char *text) {
    g_autoptr(GRegex) value =
        g_regex_new("^ *((\"[^\"]*\")++|'[^']*'|\\[(\"[^\"]*\"|[^]])*+]|\\[[^]]*])?[^,]*",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = (int)strlen(text);
    if (g_regex_match(value, text, 0, &match))
        g_match_info_fetch_pos(match, 0, NULL, &end);
    return (size_t)end;
}

/* "0,5" and "0,1,0,25" could be lists, but are far more likely to be fractions. */
static bool check_commas(const gsc_key *key, const char *text, GError **error) {
    g_auto(GStrv) items = g_strsplit(text, ",", 0);
    if (!gsc_key_check_commas(key, (const char *const *)items, error))
        return false;
    return key->type <= GSC_KEY_INTEGER || key->whole ||
           !g_regex_match_simple("^0,\\d+(, ?0,\\d+)*$", text, G_REGEX_RAW, 0) ||
           gsc_refuse(error, GSC_FAILURE_USAGE,
                      "%s: '%s' looks like a decimal comma; write a fraction as 0.5, and two "
                      "values as 0,5.0",
                      key->name, text);
}

bool gsc_axis_add_text(const gsc_key *key, json_t *axis, const char *text, GError **error) {
    if (!check_commas(key, text, error))
        return false;
    do {
        const size_t length = value_length(text);
        g_autofree char *value = g_strstrip(g_strndup(text, length));
        if (!(is_range(key, value) ? add_range : add_value)(key, axis, value, error))
            return false;
        text += length;
    } while (*text++);
    return true;
}

static bool add_argument(json_t *axes, const char *argument, GError **error) {
    const char *values = NULL;
    const gsc_key *key =
        gsc_key_assigned(argument, "key=a,b,c; put no space between values", &values, error);
    if (!key)
        return false;
    if (json_object_get(axes, key->name))
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "'%s': the key is given twice; give its values once, as a,b,c", argument);
    json_t *axis = json_array();
    json_object_set_new(axes, key->name, axis);
    return gsc_axis_add_text(key, axis, values, error);
}

json_t *gsc_axes_parse(char *const *arguments, GError **error) {
    g_autoptr(json_t) axes = json_object();
    for (; arguments && *arguments; arguments++)
        if (!add_argument(axes, *arguments, error))
            return NULL;
    return g_steal_pointer(&axes);
}

bool gsc_axes_multiply(json_t *axes, GArray *configs, GError **error) {
    const char *name = NULL;
    json_t *axis = NULL;
    json_object_foreach(axes, name, axis) {
        const size_t old = configs->len, count = json_array_size(axis);
        if (!count)
            return gsc_refuse(error, GSC_FAILURE_USAGE, "%s has no value", name);
        if (!gsc_point_count_check(old * count, error))
            return false;
        for (size_t i = 0; i < old * count; i++) {
            gsc_config config = g_array_index(configs, gsc_config, i / count);
            if (!gsc_config_set(&config, name, json_array_get(axis, i % count), error))
                return false;
            g_array_append_val(configs, config);
        }
        g_array_remove_range(configs, 0, old);
    }
    return true;
}
