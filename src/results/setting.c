#include "results/setting.h"

#include <math.h>

gsc_hash gsc_setting_id(json_t *keys, const json_t *defaults) {
    g_autoptr(json_t) changed = json_object();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(keys, key, value) {
        if (!gsc_is_seed_key(key) && !json_equal(value, json_object_get(defaults, key)))
            json_object_set(changed, key, value);
    }
    return gsc_json_hash(changed);
}

static void free_setting(void *pointer) {
    gsc_setting *setting = pointer;
    g_ptr_array_unref(setting->results);
    g_free(setting->label);
    g_free(setting->title);
    g_free(setting);
}

GPtrArray *gsc_setting_list(void) {
    return g_ptr_array_new_with_free_func(free_setting);
}

gsc_setting *gsc_setting_add(GPtrArray *settings, GPtrArray *results) {
    gsc_setting *setting = g_new(gsc_setting, 1);
    *setting = (gsc_setting){g_ptr_array_copy(results, NULL, NULL), .first = results->pdata[0]};
    g_ptr_array_add(settings, setting);
    return setting;
}

/* Whether they read the same images in every split that both reached, train included. */
static bool same_input(const gsc_result *a, const gsc_result *b) {
    bool same = true;
    for (gsc_measured_on split = GSC_ON_TRAIN; split <= MIN(a->last, b->last); split++)
        same &= gsc_same_images(a, b, split);
    return same;
}

/* Replicates differ in their seed on the same input, or are other draws from one data set. Results
 * that the user named apart, or that other versions of a stage made, are never averaged. Outside
 * scores have no config, so only a shared name says that they are of one method. */
static bool are_replicates(const gsc_result *a, const gsc_result *b) {
    if (!a->config != !b->config || g_strcmp0(a->given, b->given) != 0 ||
        !g_str_equal(a->metric, b->metric) || !gsc_same_versions(a, b))
        return false;
    const json_t *draw = json_object_get(a->json, "draw"),
                 *other = json_object_get(b->json, "draw");
    if (!a->config)
        return a->given &&
               json_equal(json_object_get(draw, "from"), json_object_get(other, "from")) &&
               (a->split_seed != b->split_seed || !gsc_same_images(a, b, GSC_ON_TEST));
    return a->split_seed == b->split_seed
               ? a->seed != b->seed && same_input(a, b)
               : g_str_equal(gsc_json_get_text(a->config, "dataset.path"),
                             gsc_json_get_text(b->config, "dataset.path"));
}

bool gsc_replicate_add(GPtrArray *settings, gsc_result *result, const json_t *defaults) {
    json_t *keys = json_object_get(result->json, "in_effect");
    const gsc_hash id = gsc_setting_id(keys ? keys : result->config, defaults);
    for (size_t i = 0; i < settings->len; i++) {
        gsc_setting *setting = settings->pdata[i];
        bool joins = gsc_hash_equal(setting->id, id), repeats = false;
        for (size_t r = 0; joins && r < setting->results->len; r++) {
            const gsc_result *other = setting->results->pdata[r];
            joins = are_replicates(result, other);
            repeats |= result->config && result->seed == other->seed && same_input(result, other);
        }
        if (!joins)
            continue;
        result->setting = setting;
        if (!repeats)
            g_ptr_array_add(setting->results, result);
        return !repeats;
    }
    result->setting = gsc_setting_add(settings, result->alone);
    result->setting->id = id;
    return true;
}

static gsc_measured_on last_split(const gsc_setting *setting) {
    gsc_measured_on last = GSC_ON_TRAIN;
    for (size_t i = 0; i < setting->results->len; i++)
        last = MAX(last, ((gsc_result *)setting->results->pdata[i])->last);
    return last;
}

static bool share(const gsc_setting *a, const gsc_setting *b, gsc_measured_on split) {
    for (size_t i = 0; i < a->results->len; i++)
        for (size_t j = 0; j < b->results->len; j++)
            if (gsc_same_images(a->results->pdata[i], b->results->pdata[j], split))
                return true;
    return false;
}

gboolean gsc_same_data(const void *a, const void *b) {
    return share(a, b, MIN(last_split(a), last_split(b)));
}

gboolean gsc_are_rivals(const void *a, const void *b) {
    const gsc_setting *x = a, *y = b;
    return g_str_equal(x->first->metric, y->first->metric) && share(a, b, GSC_ON_VAL);
}

/* One that stopped early, or has few splits, can be like two that are unlike each other. */
static int fullest_first(const void *first, const void *second) {
    const gsc_setting *a = *(gsc_setting *const *)first, *b = *(gsc_setting *const *)second;
    const int further = (int)last_split(b) - (int)last_split(a);
    return further ? further : (int)b->results->len - (int)a->results->len;
}

GPtrArray *gsc_part_settings(const GPtrArray *settings, GEqualFunc related) {
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, (GPtrArray *)settings, NULL, NULL);
    g_ptr_array_sort(sorted, fullest_first);
    GPtrArray *parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < sorted->len; i++) {
        size_t p = 0;
        while (p < parts->len &&
               !g_ptr_array_find_with_equal_func(parts->pdata[p], sorted->pdata[i], related, NULL))
            p++;
        if (p == parts->len)
            g_ptr_array_add(parts, g_ptr_array_new());
        g_ptr_array_add(parts->pdata[p], sorted->pdata[i]);
    }
    return parts;
}

/* A setting's val score, in which every split weighs the same. */
typedef struct {
    const gsc_setting *setting;
    double mean, luckiest; /* over its splits, of each one's mean and of its highest seed */
    size_t splits, count;
} standing;

static standing standing_of(const gsc_setting *setting, const char *val) {
    g_auto(gsc_observations) all = gsc_observe(setting->results, val, NULL);
    standing s = {setting, .splits = all.splits, .count = all.count};
    for (size_t split = 0; split < all.count; split++) {
        g_autoptr(GPtrArray) results = g_ptr_array_new();
        double highest = -INFINITY;
        for (const gsc_observation *o = all.list; o < all.list + all.count; o++)
            if (o->split == split) {
                g_ptr_array_add(results, (gsc_result *)o->result);
                highest = fmax(highest, o->value);
            }
        s.mean += results->len ? gsc_mean(results, val) / (double)all.splits : 0;
        s.luckiest += results->len ? highest / (double)all.splits : 0;
    }
    return s;
}

bool gsc_versions_differ(const GPtrArray *settings) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < settings->len; i++) {
        const gsc_result *a = ((gsc_setting *)settings->pdata[i])->first;
        g_autoptr(json_t) own = json_pack("[O?O?]", json_object_get(a->json, "versions"),
                                          json_object_get(a->json, "version"));
        const bool is_new = a->config && g_hash_table_add(seen, gsc_json_line(own));
        for (size_t j = 0; is_new && j < i; j++) {
            const gsc_result *b = ((gsc_setting *)settings->pdata[j])->first;
            if (b->config && !gsc_same_versions(a, b))
                return true;
        }
    }
    return false;
}

/* Why the settings cannot be ranked, or NULL. */
static const char *obstacle(const GPtrArray *settings) {
    if (gsc_versions_differ(settings))
        return "were made by different versions of gsc's stages; run the older ones again";
    g_autoptr(GPtrArray) parts = gsc_part_settings(settings, gsc_are_rivals);
    return parts->len > 1 ? "do not all have the same metric and val images" : NULL;
}

const gsc_setting *gsc_best(const GPtrArray *settings, GPtrArray *notes) {
    g_autoptr(GPtrArray) scored = g_ptr_array_new(), results = g_ptr_array_new();
    for (size_t i = 0; i < settings->len; i++) {
        gsc_setting *setting = settings->pdata[i];
        if (!isnan(gsc_mean(setting->results, gsc_on_val(setting->first->metric))) &&
            gsc_mean(setting->results, "val_mean_nonzeros") != 0) {
            g_ptr_array_add(scored, setting);
            g_ptr_array_extend(results, setting->results, NULL, NULL);
        }
    }
    const char *reason = obstacle(scored);
    if (reason)
        gsc_note(notes, "No best point is named, because these results %s.", reason);
    if (reason || !scored->len)
        return NULL;
    const char *val = gsc_on_val(((gsc_result *)results->pdata[0])->metric);
    g_auto(gsc_observations) all = gsc_observe(results, val, NULL);
    standing leader = {0}, highest = {.mean = -INFINITY}; /* The leader has the most seeds. */
    size_t lacking = 0;
    for (size_t i = 0; i < scored->len; i++) {
        const standing s = standing_of(scored->pdata[i], val);
        lacking += s.splits < all.splits;
        if (s.splits < all.splits)
            continue;
        if (s.count > leader.count || (s.count == leader.count && s.mean > leader.mean))
            leader = s;
        if (s.mean > highest.mean)
            highest = s;
    }
    if (lacking)
        gsc_note(notes,
                 "Settings that lack some of the %zu splits, and so "
                 "cannot be the best: %zu of %u.",
                 all.splits, lacking, scored->len);
    if (highest.mean > leader.luckiest)
        return highest.setting;
    if (highest.mean > leader.mean)
        gsc_note(notes, "A setting with fewer seeds has a higher val mean than the "
                        "best, but by no more than the best's own seeds vary.");
    return leader.setting;
}
