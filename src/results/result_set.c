#include "results/result_set.h"

#include "system/file.h"

static void free_curve(void *pointer) {
    gsc_set_curve *curve = pointer;
    g_free(curve->name);
    g_ptr_array_unref(curve->points);
    g_ptr_array_unref(curve->settings);
    g_ptr_array_unref(curve->keys);
    g_free(curve);
}

gsc_result_set gsc_result_set_new(void) {
    return (gsc_result_set){.sweeps = json_array(),
                            .curves = g_ptr_array_new_with_free_func(free_curve),
                            .points = g_ptr_array_new_with_free_func(gsc_result_free),
                            .settings = gsc_setting_list(),
                            .notes = g_ptr_array_new_with_free_func(g_free),
                            .metric = "map",
                            .keys = g_ptr_array_new(),
                            .all_keys = g_ptr_array_new()};
}

void gsc_result_set_clear(gsc_result_set *set) {
    GPtrArray *lists[] = {set->curves, set->points, set->settings,
                          set->notes,  set->keys,   set->all_keys};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    json_decref(set->sweeps);
}

static gsc_set_curve *curve_named(gsc_result_set *set, const char *name) {
    for (size_t i = 0; i < set->curves->len; i++)
        if (g_str_equal(((gsc_set_curve *)set->curves->pdata[i])->name, name))
            return set->curves->pdata[i];
    gsc_set_curve *curve = g_new(gsc_set_curve, 1);
    *curve = (gsc_set_curve){g_strdup(name),   NULL, NULL, g_ptr_array_new(), g_ptr_array_new(),
                             g_ptr_array_new()};
    g_ptr_array_add(set->curves, curve);
    return curve;
}

gsc_result *gsc_point_named(const gsc_result_set *set, const char *name) {
    for (size_t i = 0; i < set->points->len; i++)
        if (!g_strcmp0(((gsc_result *)set->points->pdata[i])->name, name))
            return set->points->pdata[i];
    return NULL;
}

static gsc_result *add_point(gsc_result_set *set, gsc_set_curve *curve, const char *name,
                             const char *folder, const char *given) {
    gsc_result *point = gsc_point_named(set, name);
    if (!point) {
        point = gsc_result_read(folder);
        point->name = g_strdup(name);
        point->given = given;
        g_ptr_array_add(set->points, point);
    }
    gsc_add_once(curve->points, point);
    return point;
}

/* The last record that lists a point as its winner, or NULL. */
static const json_t *tuning_won(const json_t *records, const json_t *point) {
    for (size_t r = json_array_size(records); r--;) {
        const json_t *winners = json_object_get(json_array_get(records, r), "points");
        for (size_t i = 0; i < json_array_size(winners); i++)
            if (json_equal(json_array_get(winners, i), point))
                return json_array_get(records, r);
    }
    return NULL;
}

bool gsc_result_set_add(gsc_result_set *set, const char *folder, const char *name,
                        const char *given, GError **error) {
    if (gsc_file_exists(folder, GSC_RESULT_FILE))
        return add_point(set, curve_named(set, given ? given : name), name, folder, given);
    json_t *sweep = gsc_sweep_json_read(folder, error);
    if (json_array_append_new(set->sweeps, sweep) != 0)
        return false;
    const json_t *curves = json_object_get(sweep, "curves");
    for (size_t c = 0; c < json_array_size(curves); c++) {
        const char *own = gsc_json_get_text(json_array_get(curves, c), "name");
        g_autofree char *full = g_strconcat(
            given ? given : own, given && json_array_size(curves) > 1 ? ", " : NULL, own, NULL);
        gsc_set_curve *curve = curve_named(set, full);
        curve->listed = own;
        curve->latex =
            given ? NULL : json_string_value(json_object_get(json_array_get(curves, c), "latex"));
        const json_t *points = json_object_get(json_array_get(curves, c), "points");
        for (size_t i = 0; i < json_array_size(points); i++) {
            const char *point = json_string_value(json_array_get(points, i));
            g_autofree char *path = g_build_filename(folder, point, NULL);
            g_autofree char *full_name = g_build_filename(name, point, NULL);
            add_point(set, curve, full_name, path, given)->tuning =
                tuning_won(json_object_get(sweep, "tuning"), json_array_get(points, i));
        }
    }
    return true;
}

static void choose_best(gsc_result_set *set) {
    g_autoptr(GPtrArray) parts = gsc_part_settings(set->settings, gsc_same_data);
    for (; set->data_count < parts->len; set->data_count++) {
        const GPtrArray *part = parts->pdata[set->data_count];
        for (size_t i = 0; i < part->len; i++)
            ((gsc_setting *)part->pdata[i])->data = set->data_count + 1;
    }
    if (set->data_count < 2)
        set->best = gsc_best(set->settings, set->notes);
    else
        gsc_note(set->notes, "No best point is named, because these results scored different "
                             "images or labels, or their means cover different classes. Only "
                             "points with the same data number are compared.");
}

void gsc_result_set_group(gsc_result_set *set, json_t *defaults) {
    size_t repeats = 0;
    for (size_t i = 0; i < set->points->len; i++) {
        gsc_result *point = set->points->pdata[i];
        json_object_update_missing(point->config, defaults);
        if (!point->json)
            continue;
        set->mixed_metrics |= set->settings->len && !g_str_equal(point->metric, set->metric);
        set->metric = set->mixed_metrics ? "map" : point->metric;
        repeats += !gsc_replicate_add(set->settings, point, defaults);
        if (point->tuning)
            point->setting->tuning = point->tuning;
    }
    if (repeats)
        gsc_note(set->notes,
                 "dataset.split_seed did not change the splits. Points that "
                 "repeat another, and do not count as replicates: %zu.",
                 repeats);
    for (size_t c = 0; c < set->curves->len; c++) {
        const gsc_set_curve *curve = set->curves->pdata[c];
        for (size_t i = 0; i < curve->points->len; i++)
            gsc_add_once(curve->settings, ((gsc_result *)curve->points->pdata[i])->setting);
    }
    set->mixed_versions = gsc_versions_differ(set->settings);
    choose_best(set);
}

const char *gsc_furthest(const gsc_result_set *set, const char *quantity) {
    return gsc_result_set_has(set, quantity) ? quantity : gsc_on_val(quantity);
}
