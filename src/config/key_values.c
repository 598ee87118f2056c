/* A key's value to and from text. None of it depends on the locale. */
#include <math.h>

#include "config/keys.h"

#include "formats/text.h"

bool gsc_key_is_default(const gsc_key *key, const gsc_config *config) {
    gsc_config standard = {0};
    gsc_key_set(key, &standard, key->standard, NULL);
    g_autoptr(json_t) value = gsc_key_get(key, config);
    g_autoptr(json_t) usual = gsc_key_get(key, &standard);
    return json_equal(value, usual);
}

char *gsc_key_range(const gsc_key *key) {
    static const char *const kinds[] = {
        [GSC_KEY_PATH] = "a path",     [GSC_KEY_FLAG] = "true or false",
        [GSC_KEY_CHOICE] = "",         [GSC_KEY_INTEGER] = "a whole number",
        [GSC_KEY_NUMBER] = "a number", [GSC_KEY_LIST] = "a list of numbers",
        [GSC_KEY_TEXT] = "text",       [GSC_KEY_NAMES] = "a list of names",
    };
    GString *text = g_string_new(key->whole ? "a list of whole numbers" : kinds[key->type]);
    for (size_t i = 0; key->type == GSC_KEY_CHOICE && gsc_key_choice(key, i); i++) {
        if (i)
            g_string_append(text, gsc_key_choice(key, i + 1) ? ", " : " or ");
        g_string_append(text, gsc_key_choice(key, i));
    }
    if (key->max > key->min)
        g_string_append_printf(
            text, key->above_min ? " above %.15g, up to %.15g" : " from %.15g to %.15g", key->min,
            key->max);
    return g_string_free(text, false);
}

static const char *comma_hint(const gsc_key *key, const char *text) {
    if (!strchr(text, ',') || key->type < GSC_KEY_INTEGER)
        return "";
    return key->type == GSC_KEY_LIST ? " (write a list as [0.5,2], with decimal points)"
                                     : " (give one value; its only mark is the decimal point)";
}

/* Rounds to the digits that are written, so that a saved config gives the same run. */
static bool parse_number(const gsc_key *key, const char *text, double *number) {
    g_autoptr(GString) digits = g_string_new(text);
    g_string_replace(digits, "_", "", 0);
    char rounded[G_ASCII_DTOSTR_BUF_SIZE];
    double value = 0;
    if (!gsc_parse_number(digits->str, &value) || !(value >= key->min && value <= key->max) ||
        (key->above_min && value == key->min) ||
        ((key->whole || key->type == GSC_KEY_INTEGER) && value != floor(value)))
        return false;
    return gsc_parse_number(g_ascii_formatd(rounded, sizeof rounded, "%.15g", fabs(value)), number);
}

static bool parse_flag(const char *text, bool *flag) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (!g_ascii_strcasecmp(text, words[i])) {
            *flag = i % 2;
            return true;
        }
    return false;
}

static bool parse_choice(const gsc_key *key, const char *text, int *choice) {
    for (size_t i = 0; gsc_key_choice(key, i); i++)
        if (!g_ascii_strcasecmp(text, gsc_key_choice(key, i))) {
            *choice = (int)i;
            return true;
        }
    return false;
}

static bool parse_text(const gsc_key *key, const char *text, char *field) {
    if (strlen(text) >= key->size || !g_utf8_validate(text, -1, NULL))
        return false;
    g_strlcpy(field, text, key->size);
    return true;
}

/* Sets a field, or adds to its list. */
static bool parse_item(const gsc_key *key, const char *text, void *field) {
    g_autofree char *bare = g_strstrip(g_strdup(text));
    gsc_list *list = key->type == GSC_KEY_LIST ? field : NULL;
    g_autofree char *longer =
        key->type == GSC_KEY_NAMES ? g_strconcat(field, bare, "\n", NULL) : NULL;
    double number = 0;
    switch (key->type) {
    case GSC_KEY_PATH:
        return *text && parse_text(key, text, field);
    case GSC_KEY_TEXT:
        return parse_text(key, text, field);
    case GSC_KEY_NAMES:
        return !*bare || (!strchr(bare, '\n') && parse_text(key, longer, field));
    case GSC_KEY_FLAG:
        return parse_flag(bare, field);
    case GSC_KEY_CHOICE:
        return parse_choice(key, bare, field);
    case GSC_KEY_INTEGER:
        if (!parse_number(key, bare, &number))
            return false;
        *(size_t *)field = (size_t)number;
        return true;
    default:
        return parse_number(key, bare, list ? &list->values[list->count++] : field);
    }
}

bool gsc_key_check_commas(const gsc_key *key, const char *const *items, GError **error) {
    for (; key->type >= GSC_KEY_INTEGER && items[0] && items[1]; items++) {
        g_autofree char *pair = g_strjoin(",", items[0], items[1], NULL);
        if (g_regex_match_simple("^\\s*((0|[1-9]\\d*),0\\d|[1-9],(?!1[eE])\\d+[eE]-)", pair,
                                 G_REGEX_RAW, 0))
            return gsc_refuse(error, GSC_FAILURE_USAGE,
                              "%s: '%s' looks like one number with a decimal comma or a thousands "
                              "separator; commas part values, so write numbers as 0.001 or 10000",
                              key->name, pair);
    }
    return true;
}

bool gsc_key_set_items(const gsc_key *key, gsc_config *config, const char *const *items,
                       GError **error) {
    void *field = (char *)config + key->offset;
    const size_t count = g_strv_length((char **)items);
    const size_t limit = key->type == GSC_KEY_LIST ? GSC_LIST_LIMIT : 1;
    if (key->type == GSC_KEY_NAMES)
        *(char *)field = '\0';
    else if (!count)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "%s has no value", key->name);
    else if (count > limit)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "%s has %zu values, but takes at most %zu",
                          key->name, count, limit);
    if (!gsc_key_check_commas(key, items, error))
        return false;
    if (key->type == GSC_KEY_LIST)
        *(gsc_list *)field = (gsc_list){0};
    for (size_t i = 0; i < count; i++)
        if (!parse_item(key, items[i], field)) {
            g_autofree char *range = gsc_key_range(key);
            return gsc_refuse(error, GSC_FAILURE_USAGE, "%s must be %s, not '%s'%s", key->name,
                              range, items[i], comma_hint(key, items[i]));
        }
    return true;
}

static bool is_between(const char *text, const char *marks) {
    const size_t length = strlen(text);
    return length >= 2 && text[0] == marks[0] && text[length - 1] == marks[1];
}

/* Between double quotes, two of them stand for one. */
static char *unquote(const char *text) {
    if (!is_between(text, "\"\"") && !is_between(text, "''"))
        return g_strdup(text);
    GString *bare = g_string_new_len(text + 1, (gssize)strlen(text) - 2);
    if (*text == '"')
        g_string_replace(bare, "\"\"", "\"", 0);
    return g_string_free(bare, false);
}

bool gsc_key_set(const gsc_key *key, gsc_config *config, const char *text, GError **error) {
    g_autofree char *value = unquote(text);
    if (key->type <= GSC_KEY_TEXT || !is_between(value, "[]"))
        return gsc_key_set_items(key, config, (const char *[]){value, NULL}, error);

    g_autofree char *list = g_strndup(value + 1, strlen(value) - 2);
    /* A comma between double quotes belongs to its item. */
    g_auto(GStrv) items = g_regex_split_simple("\"[^\"]*\"(*SKIP)(*FAIL)|,", list, G_REGEX_RAW, 0);
    for (char **item = items; *item; item++) {
        g_autofree char *quoted = g_strstrip(*item);
        *item = unquote(quoted);
    }
    return gsc_key_set_items(key, config, (const char *const *)items, error);
}

json_t *gsc_key_as_set(const gsc_key *key, const gsc_config *config) {
    const void *field = (const char *)config + key->offset;
    json_t *items = key->type == GSC_KEY_NAMES || key->type == GSC_KEY_LIST ? json_array() : NULL;
    switch (key->type) {
    case GSC_KEY_PATH:
    case GSC_KEY_TEXT:
        return json_string(field);
    case GSC_KEY_NAMES:
        for (const char *name = field, *end; (end = strchr(name, '\n')); name = end + 1)
            json_array_append_new(items, json_stringn(name, (size_t)(end - name)));
        return items;
    case GSC_KEY_FLAG:
        return json_boolean(*(const bool *)field);
    case GSC_KEY_CHOICE:
        return json_string(gsc_key_choice(key, *(const int *)field));
    case GSC_KEY_INTEGER:
        return gsc_json_size(*(const size_t *)field);
    case GSC_KEY_NUMBER:
        return json_real(*(const double *)field);
    default:
        for (size_t i = 0; i < ((const gsc_list *)field)->count; i++)
            json_array_append_new(items, json_real(((const gsc_list *)field)->values[i]));
        return items;
    }
}

json_t *gsc_key_get(const gsc_key *key, const gsc_config *config) {
    return key->automatic ? json_string(gsc_key_choice(key, key->automatic(config)))
                          : gsc_key_as_set(key, config);
}
