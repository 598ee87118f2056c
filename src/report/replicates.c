#include "report/replicates.h"

void gsc_add_names(GPtrArray *names, json_t *object) {
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        if (!gsc_has_name(names, json_object_iter_key(at)))
            g_ptr_array_add(names, (char *)json_object_iter_key(at));
}

GPtrArray *gsc_classes_of(const GPtrArray *results, const char *quantity) {
    GPtrArray *classes = g_ptr_array_new();
    for (size_t i = 0; i < results->len; i++)
        gsc_add_names(classes, json_object_get(((gsc_result *)results->pdata[i])->json,
                                               gsc_quantity_of(quantity)->by_class));
    return classes;
}

const char *gsc_bytes_field(const gsc_result_set *set) {
    static const char *const keys[] = {"vector.pca", "vector.keep", "vector.bits"};
    for (size_t k = 0; k < G_N_ELEMENTS(keys); k++)
        if (gsc_mean(set->points, keys[k]) > 0)
            return gsc_furthest(set, "mean_bytes");
    return NULL;
}

const char *gsc_replicates_word(const gsc_result_set *set) {
    return gsc_has_name(set->all_keys, "dataset.split_seed") ? "replicates" : "seeds";
}

char *gsc_setting_edge(const gsc_setting *setting) {
    GString *text = g_string_new(NULL);
    const json_t *keys = json_object_get(setting->tuning, "edge");
    for (size_t i = 0; json_is_string(json_array_get(keys, i)); i++)
        g_string_append_printf(text, "%s ", json_string_value(json_array_get(keys, i)));
    bool c = false;
    for (size_t i = 0; i < setting->results->len; i++)
        c |= json_is_true(
            json_object_get(((gsc_result *)setting->results->pdata[i])->json, "c_at_edge"));
    return g_strchomp(g_string_free(g_string_append(text, c ? "C" : ""), false));
}

char *gsc_with_origin(const gsc_result_set *set, const gsc_setting *setting, const char *text) {
    GString *whole = g_string_new(text);
    if (set->data_count > 1)
        g_string_append_printf(whole, " (data %zu)", setting->data);
    if (set->mixed_versions && setting->first->config)
        g_string_append_printf(whole, " (gsc %s)",
                               gsc_json_get_text(setting->first->json, "version"));
    return g_string_free(whole, false);
}

/* A key's name without its section, unless the rest is a vague word, or ends another key too. */
static const char *short_name(const char *key, const GPtrArray *keys) {
    static const char *const vague[] = {".method", ".size", ".floor", ".type", ".path", NULL};
    const char *dot = strrchr(key, '.');
    bool whole = !dot || g_strv_contains(vague, dot) || g_str_equal(key, "dictionary.lambda");
    for (size_t i = 0; !whole && i < keys->len; i++)
        whole = keys->pdata[i] != key && g_str_has_suffix(keys->pdata[i], dot);
    return whole ? key : dot + 1;
}

char *gsc_keys_text(const gsc_result *point, const GPtrArray *keys, const char *omitted) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < keys->len; i++) {
        const char *key = keys->pdata[i];
        const json_t *value = json_object_get(point->config, key);
        if (!value || !g_strcmp0(key, omitted) ||
            (point->given && g_str_equal(key, "dataset.path")))
            continue;
        g_autofree char *shown = gsc_value_text(value);
        g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", short_name(key, keys), shown);
    }
    return g_string_free(text, false);
}

/* Points without a result count too, so that a failure changes no other point's label. */
static void find_keys(GPtrArray *keys, const GPtrArray *points, bool with_seeds) {
    json_t *first = NULL, *value = NULL;
    for (size_t i = 0; !first && i < points->len; i++)
        first = ((gsc_result *)points->pdata[i])->config;
    const char *key = NULL;
    json_object_foreach(first, key, value) {
        bool varies = false;
        for (size_t i = 0; i < points->len; i++) {
            const json_t *other = json_object_get(((gsc_result *)points->pdata[i])->config, key);
            varies |= other && !json_equal(value, other);
        }
        if (varies && (with_seeds || !gsc_is_seed_key(key)))
            g_ptr_array_add(keys, (char *)key);
    }
}

static void label_curve(const gsc_result_set *set, gsc_set_curve *curve) {
    find_keys(curve->keys, curve->points, false);
    for (size_t i = 0; i < curve->settings->len; i++) {
        gsc_setting *setting = curve->settings->pdata[i];
        if (setting->label)
            continue;
        g_autofree char *text = gsc_keys_text(setting->first, curve->keys, NULL);
        g_autofree char *whole = g_strconcat(curve->name, *text ? ": " : "", text, NULL);
        setting->curve = curve->name;
        setting->label =
            gsc_with_origin(set, setting, set->curves->len == 1 && *text ? text : whole);
    }
}

void gsc_label_settings(gsc_result_set *set) {
    for (size_t i = 0; i < set->curves->len; i++)
        label_curve(set, set->curves->pdata[i]);
    find_keys(set->keys, set->points, false);
    find_keys(set->all_keys, set->points, true);
}
