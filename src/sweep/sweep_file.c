/* sweep.json, the list of a folder's curves, points and figures. Each sweep adds to it. */
#include "formats/result_files.h"
#include "page/figure_spec.h"
#include "storage/output_folder.h"
#include "sweep/sweep.h"
#include "system/file.h"

static json_t *find_namesake(const json_t *list, const json_t *item) {
    return gsc_json_find(list, "name", json_object_get(item, "name"));
}

/* For figures, tables and records of tuning. A new one replaces an old one of the same name. */
static void merge_by_name(json_t *file, const json_t *listing, const char *field) {
    json_t *old = json_object_get(file, field), *added = json_object_get(listing, field);
    if (!json_array_size(added))
        return;
    json_t *merged = json_array();
    for (size_t i = 0; i < json_array_size(old); i++)
        if (!find_namesake(added, json_array_get(old, i)))
            json_array_append(merged, json_array_get(old, i));
    json_array_extend(merged, added);
    json_object_set_new(file, field, merged);
}

/* Keeps each name once, and only if its folder is there: removing a folder removes the point. */
static void prune_points(const gsc_sweep *sweep, json_t *points) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < json_array_size(points);) {
        const char *name = json_string_value(json_array_get(points, i));
        if (gsc_folder_holds(sweep->folder, name) && g_hash_table_add(seen, g_strdup(name)))
            i++;
        else
            json_array_remove(points, i);
    }
}

/* Curves of one name join their points. */
static void merge_curves(const gsc_sweep *sweep, json_t *curves) {
    g_autoptr(json_t) added = json_deep_copy(json_object_get(sweep->listing, "curves"));
    for (size_t i = 0; i < json_array_size(added); i++) {
        json_t *curve = json_array_get(added, i), *old = find_namesake(curves, curve);
        if (!old) {
            json_array_append(curves, curve);
            continue;
        }
        json_array_extend(json_object_get(old, "points"), json_object_get(curve, "points"));
        json_object_del(curve, "points");
        json_object_update(old, curve);
    }
    for (size_t i = 0; i < json_array_size(curves); i++)
        prune_points(sweep, json_object_get(json_array_get(curves, i), "points"));
}

static json_t *merged_file(const gsc_sweep *sweep, GError **error) {
    const gsc_experiment *experiment = sweep->experiment;
    json_t *file = gsc_file_exists(sweep->folder, GSC_SWEEP_FILE)
                       ? gsc_sweep_json_read(sweep->folder, error)
                       : json_pack("{sisss[]s[]}", "format", 0, "title", experiment->name, "curves",
                                   "figures");
    if (!file)
        return NULL;
    json_object_update_new(file, json_pack("{siss*ss*}", "format", GSC_SWEEP_FORMAT, "title",
                                           experiment->title, "baseline", experiment->baseline));
    merge_by_name(file, sweep->listing, "tuning");
    merge_curves(sweep, json_object_get(file, "curves"));
    for (const char *const *list = gsc_spec_lists; *list; list++)
        merge_by_name(file, experiment->specs, *list);
    return file;
}

bool gsc_sweep_file_check(const gsc_sweep *sweep, GError **error) {
    if (gsc_file_exists(sweep->folder, GSC_RESULT_FILE))
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "%s holds the output of another command than 'gsc sweep'; choose "
                          "another -o",
                          sweep->folder);
    g_autoptr(json_t) config = gsc_config_defaults_as_json();
    g_autoptr(json_t) file = merged_file(sweep, error);
    return file && gsc_figure_specs_check(file, config, error);
}

static bool write_plan(const gsc_point *point, const char *staging, GError **error) {
    g_autofree char *path = g_build_filename(point->folder, GSC_PLAN_FILE, NULL);
    g_autoptr(json_t) plan = json_pack("{siso}", "format", GSC_SWEEP_FORMAT, "config",
                                       gsc_config_to_json(&point->plan.config));
    return gsc_file_exists(point->folder, GSC_RESULT_FILE) ||
           gsc_output_json(path, staging, plan, error);
}

static bool is_planned(const gsc_sweep *sweep, const char *name) {
    for (size_t i = 0; i < sweep->points->len; i++)
        if (g_str_equal(gsc_sweep_point(sweep, i)->name, name))
            return true;
    return false;
}

/* A setting that is tuned again keeps only its new winner. */
static bool retire_winners(const gsc_sweep *sweep, GError **error) {
    const json_t *tuning = json_object_get(sweep->listing, "tuning");
    g_autoptr(json_t) file = tuning ? gsc_sweep_json_read(sweep->folder, NULL) : NULL;
    for (size_t r = 0; r < json_array_size(tuning); r++) {
        const json_t *old =
            find_namesake(json_object_get(file, "tuning"), json_array_get(tuning, r));
        const json_t *names = json_object_get(old, "points");
        for (size_t i = 0; i < json_array_size(names); i++) {
            const char *name = json_string_value(json_array_get(names, i));
            if (!name || !*name || strchr(name, '/') || *name == '.' || is_planned(sweep, name) ||
                !gsc_folder_holds(sweep->folder, name))
                continue;
            g_autofree char *folder = g_build_filename(sweep->folder, name, NULL);
            if (!gsc_point_set_aside(sweep->context, folder, error))
                return false;
        }
    }
    return true;
}

bool gsc_sweep_file_update(const gsc_sweep *sweep, gsc_lock *lock, GError **error) {
    g_autofree char *lock_path = g_build_filename(sweep->folder, ".gsc", "sweep.lock", NULL);
    if (!gsc_folder_make(sweep->folder, error) ||
        !gsc_lock_take(lock, lock_path, NULL, NULL, error) || !retire_winners(sweep, error))
        return false;
    g_autofree char *staging = g_build_filename(sweep->folder, ".gsc", "sweep", NULL);
    for (size_t i = 0; i < sweep->points->len; i++)
        if (!write_plan(gsc_sweep_point(sweep, i), staging, error))
            return false;
    g_autofree char *path = g_build_filename(sweep->folder, GSC_SWEEP_FILE, NULL);
    g_autoptr(json_t) file = merged_file(sweep, error);
    return file && gsc_output_json(path, staging, file, error) && gsc_folder_remove(staging, error);
}
