/* Finding the setting that the user names as the baseline. */
#include <math.h>

#include "formats/text.h"
#include "report/sweep_sections.h"

enum { CHOICE_LIMIT = 30 };

/* A key may be given without its section. */
static bool has_value(const gsc_setting *setting, const char *name, const char *text) {
    if (g_str_equal(name, "curve"))
        return g_str_equal(setting->curve->name, text);
    double number = NAN;
    const bool numeric = gsc_parse_number(text, &number);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(setting->first->config, key, value) {
        const char *dot = strrchr(key, '.');
        const bool named = g_str_equal(name, "lambda")
                               ? g_str_equal(key, "coding.lambda")
                               : g_str_equal(key, name) || (dot && g_str_equal(dot + 1, name));
        if (!named)
            continue;
        g_autofree char *shown = gsc_value_text(value);
        g_autofree char *last = g_path_get_basename(text); /* A report holds no whole paths. */
        if (g_str_equal(shown, text) ||
            (g_str_has_suffix(key, ".path") && g_str_equal(shown, last)) ||
            (numeric && json_is_number(value) && json_number_value(value) == number))
            return true;
    }
    return false;
}

static bool has_values(const gsc_setting *setting, char *const *pairs) {
    for (char *const *pair = pairs; *pair; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        if (g_strv_length(parts) != 2 || !has_value(setting, parts[0], parts[1]))
            return false;
    }
    return *pairs != NULL;
}

/* The settings that fit a name in the first way that any does. */
static GPtrArray *settings_named(const gsc_result_set *set, const char *name) {
    GPtrArray *found = g_ptr_array_new();
    for (size_t i = 0; i < set->settings->len; i++)
        if (g_str_equal(((gsc_setting *)set->settings->pdata[i])->label, name) ||
            g_str_equal(((gsc_setting *)set->settings->pdata[i])->title, name))
            g_ptr_array_add(found, set->settings->pdata[i]);
    for (size_t i = 0; !found->len && i < set->curves->len; i++) {
        const gsc_set_curve *curve = set->curves->pdata[i];
        if (g_str_equal(curve->name, name))
            g_ptr_array_extend(found, curve->settings, NULL, NULL);
    }
    if (found->len)
        return found;
    g_auto(GStrv) pairs = g_regex_split_simple("[ ,]+(?=[a-z0-9_.]+=)", name, G_REGEX_RAW, 0);
    for (size_t i = 0; i < set->settings->len; i++)
        if (has_values(set->settings->pdata[i], pairs))
            g_ptr_array_add(found, set->settings->pdata[i]);
    return found;
}

bool gsc_choose_baseline(gsc_result_set *set, const char *name, GError **error) {
    g_autoptr(GPtrArray) found = settings_named(set, name);
    if (found->len == 1) {
        set->baseline = found->pdata[0];
        return true;
    }
    const GPtrArray *choices = found->len ? found : set->settings;
    g_autoptr(GString) list = g_string_new(choices->len ? "" : " none");
    for (size_t i = 0; i < MIN(choices->len, CHOICE_LIMIT); i++)
        g_string_append_printf(list, "%s '%s'", i ? "," : "",
                               ((gsc_setting *)choices->pdata[i])->label);
    if (choices->len > CHOICE_LIMIT)
        g_string_append_printf(list, " and %u more", choices->len - CHOICE_LIMIT);
    g_autofree char *flat = gsc_text_flat(list->str);
    return gsc_refuse(error, GSC_FAILURE_USAGE, "the baseline '%s' fits %s; the choices are%s",
                      name, found->len ? "several settings" : "no setting that has results", flat);
}
