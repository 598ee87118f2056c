#include "report/labels.h"

#include <math.h>

void gsc_add_names(GPtrArray *names, json_t *object) {
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        if (!gsc_has_name(names, json_object_iter_key(at)))
            g_ptr_array_add(names, (char *)json_object_iter_key(at));
}

GPtrArray *gsc_classes_of(const GPtrArray *results, const char *quantity) {
    GPtrArray *classes = g_ptr_array_new();
    for (size_t i = 0; i < results->len; i++)
        gsc_add_names(classes, gsc_result_classes(results->pdata[i], quantity));
    return classes;
}

const char *gsc_class_mean(const gsc_result_set *set, const char *score) {
    g_autoptr(GPtrArray) classes = gsc_classes_of(set->points, "mean_class_accuracy");
    if (gsc_quantity_of(score)->split != GSC_ON_TEST)
        return "val_map";
    return classes->len && !g_str_equal(score, "map") ? "mean_class_accuracy" : "map";
}

const char *gsc_class_label(const char *mean) {
    return *mean == 'v' ? "Val AP" : g_str_equal(mean, "map") ? "Test AP" : "Test recall";
}

const char *gsc_bytes_field(const gsc_result_set *set) {
    static const char *const keys[] = {"vector.pca", "vector.keep", "vector.bits"};
    for (size_t k = 0; k < G_N_ELEMENTS(keys); k++)
        if (gsc_mean(set->points, keys[k]) > 0)
            return gsc_furthest(set, "mean_bytes");
    return NULL;
}

const char *gsc_replicates_word(const gsc_result_set *set) {
    return gsc_has_name(set->all_keys, "dataset.split_seed") || !gsc_has_name(set->all_keys, "seed")
               ? "replicates"
               : "seeds";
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

/* A key's name without its section, unless the rest is a vague word, or ends another key too. */
static const char *short_name(const char *key, const GPtrArray *keys) {
    static const char *const vague[] = {".method", ".size", ".floor", ".type", ".path", NULL};
    const char *dot = strrchr(key, '.');
    bool whole = !dot || g_strv_contains(vague, dot) || g_str_equal(key, "dictionary.lambda");
    for (size_t i = 0; !whole && i < keys->len; i++)
        whole = !g_str_equal(keys->pdata[i], key) && g_str_has_suffix(keys->pdata[i], dot);
    return whole ? key : dot + 1;
}

const char *gsc_key_heading(const char *key, const GPtrArray *keys) {
    const char *heading = gsc_quantity_of(key)->heading;
    if (g_str_equal(key, "coding.lambda") || g_str_equal(key, "dictionary.gamma"))
        return *key == 'c' ? "\u03bb" : "\u03b3";
    return heading ? heading : short_name(key, keys);
}

char *gsc_title_after(const gsc_result_set *set, const gsc_setting *setting, json_t *telling) {
    GString *text = g_string_new(NULL);
    for (void *at = json_object_iter(telling); at; at = json_object_iter_next(telling, at)) {
        const char *key = json_object_iter_key(at), *name = gsc_key_heading(key, set->keys);
        const json_t *value = gsc_result_key(setting->first, key);
        g_autofree char *shown = value ? gsc_value_text(value) : NULL;
        const double size = gsc_quantity_of(key)->name ? gsc_mean(setting->results, key) : NAN;
        if (shown)
            g_string_append_printf(text, ", %s=%s", name, shown);
        else if (!isnan(size))
            g_string_append_printf(text, ", %.*f %s",
                                   round(size) != size ? gsc_quantity_of(key)->decimals : 0, size,
                                   name);
    }
    if (set->data_count > 1)
        g_string_append_printf(text, " (data %zu)", setting->data);
    if (set->mixed_versions && setting->first->config)
        g_string_append_printf(text, " (gsc %s)",
                               gsc_json_get_text(setting->first->json, "version"));
    if (setting->has_namesake)
        g_string_append_printf(text, " (%s)", setting->first->name);
    return g_string_free(text, false);
}

static bool differ(const gsc_setting *a, const gsc_setting *b, const char *key) {
    const json_t *x = gsc_result_key(a->first, key), *y = gsc_result_key(b->first, key);
    return x != y && !json_equal(x, y);
}

/* Adds the sizes in which two settings differ by design, and returns whether there are any. */
static bool add_sizes(json_t *sizes, const char *bytes, const gsc_setting *a,
                      const gsc_setting *b) {
    static const char *const keys[] = {"tree.branching",    "tree.depth", "dictionary.size",
                                       "dictionary.target", "vector.pca", "vector.keep"};
    bool found = false;
    for (size_t k = 0; k < G_N_ELEMENTS(keys); k++) {
        const char *size = *keys[k] == 'v' ? bytes : "dictionary_size";
        if (size && differ(a, b, keys[k]) &&
            fabs(gsc_result_value(a->first, size, NULL) - gsc_result_value(b->first, size, NULL)) >=
                1)
            found = json_object_set_new(sizes, size, json_true()) == 0;
    }
    return found;
}

json_t *gsc_telling(const gsc_result_set *set, const GPtrArray *settings) {
    json_t *keys = json_object(), *sizes = json_object();
    const char *bytes = gsc_bytes_field(set);
    for (size_t i = 0; i < settings->len; i++)
        for (size_t j = 0; j < i; j++) {
            const gsc_setting *a = settings->pdata[i], *b = settings->pdata[j];
            if (a->curve != b->curve || add_sizes(sizes, bytes, a, b))
                continue;
            for (size_t k = 0; k < a->curve->keys->len; k++)
                if (!json_object_get(keys, a->curve->keys->pdata[k]) &&
                    differ(a, b, a->curve->keys->pdata[k]))
                    json_object_set_new(keys, a->curve->keys->pdata[k], json_true());
        }
    json_object_update_new(keys, sizes);
    return keys;
}

char *gsc_keys_text(const gsc_result *point, const GPtrArray *keys, const char *omitted) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < keys->len; i++) {
        const char *key = keys->pdata[i];
        const json_t *value = gsc_result_key(point, key);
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

/* The name of a lone curve is left out where its settings have other words. */
static char *named(const gsc_result_set *set, const gsc_setting *setting, const char *after) {
    const bool bare = set->curves->len == 1 && *after && *after != ' ';
    return bare ? g_strdup(after + 2) : g_strconcat(setting->curve->name, after, NULL);
}

static char *label_of(const gsc_result_set *set, const gsc_setting *setting) {
    g_autofree char *keys = gsc_keys_text(setting->first, setting->curve->keys, NULL),
                    *origin = gsc_title_after(set, setting, NULL),
                    *whole = g_strconcat(*keys ? ": " : "", keys, origin, NULL);
    return named(set, setting, whole);
}

void gsc_label_settings(gsc_result_set *set) {
    find_keys(set->keys, set->points, false);
    find_keys(set->all_keys, set->points, true);
    for (size_t c = 0; c < set->curves->len; c++) {
        gsc_set_curve *curve = set->curves->pdata[c];
        find_keys(curve->keys, curve->points, false);
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        for (size_t i = 0; i < curve->settings->len; i++) {
            gsc_setting *setting = curve->settings->pdata[i];
            setting->curve = setting->curve ? setting->curve : curve;
            gsc_add_once(own, setting->curve == curve ? setting : NULL);
        }
        g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (size_t i = 0; i < own->len; i++) {
            gsc_setting *setting = own->pdata[i];
            char *label = label_of(set, setting);
            gsc_setting *other = g_hash_table_lookup(seen, label);
            if (!g_hash_table_insert(seen, label, setting))
                setting->has_namesake = other->has_namesake = true;
        }
        g_autoptr(json_t) telling = gsc_telling(set, own);
        for (size_t i = 0; i < own->len; i++) {
            gsc_setting *setting = own->pdata[i];
            g_autofree char *brief = gsc_title_after(set, setting, telling);
            setting->label = label_of(set, setting);
            setting->title = named(set, setting, brief);
        }
    }
}
