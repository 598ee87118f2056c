#include "page/figure_spec.h"
#include "page/paths.h"
#include "report/sweep_sections.h"
#include "system/file.h"

static void replace(char **text, char *replacement) {
    g_free(*text);
    *text = replacement;
}

static bool add_folders(gsc_result_set *set, const char *const *folders, const char *const *given,
                        GError **error) {
    g_auto(GStrv) paths = g_strdupv((char **)folders);
    for (size_t i = 0; paths[i]; i++)
        replace(&paths[i], g_canonicalize_filename(folders[i], NULL));
    for (size_t i = 0; folders[i]; i++) {
        g_autofree char *name = gsc_path_name(paths[i], (const char *const *)paths);
        const char *prefix = folders[1] || gsc_file_exists(folders[i], GSC_RESULT_FILE) ? name : "";
        if (!gsc_result_set_add(set, folders[i], prefix, given ? given[i] : NULL, error))
            return false;
    }
    return true;
}

static void clean_points(gsc_result_set *set) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < set->points->len; i++)
        for (const char *const *key = gsc_path_keys; *key; key++) {
            const char *path =
                gsc_json_get_text(((gsc_result *)set->points->pdata[i])->config, *key);
            if (*path && !gsc_has_name(paths, path))
                g_ptr_array_add(paths, g_strdup(path));
        }
    g_ptr_array_add(paths, NULL);
    for (size_t i = 0; i < set->points->len; i++) {
        gsc_result *point = set->points->pdata[i];
        char *name = gsc_clean_point_name(point->name, point->config);
        for (size_t c = 0; c < set->curves->len; c++) {
            gsc_set_curve *curve = set->curves->pdata[c];
            /* A run's curve has the name of its point, but not as a path. */
            if (!point->given && g_str_equal(curve->name, point->name))
                replace(&curve->name, g_strdelimit(g_strdup(name), "/", ' '));
        }
        replace(&point->name, name);
        if (point->failure)
            replace(&point->failure, gsc_clean_failure(point->failure));
        gsc_clean_result(point->config, point->json, (const char *const *)paths->pdata);
    }
}

/* A comparison calls every result's figures test figures, so it says when they are not fair ones.
 */
static bool check_tested(gsc_result_set *set, GError **error) {
    for (size_t i = 0; i < set->points->len; i++) {
        const gsc_result *point = set->points->pdata[i];
        const char *split = gsc_json_get_text(point->json, "split");
        if (*split && !g_str_equal(split, "test"))
            return gsc_refuse(error, GSC_FAILURE_DATA,
                              "%s was scored on the %s split, and a comparison takes only test "
                              "scores; report on it alone",
                              point->folder, split);
        const json_t *known = json_object_get(point->json, "known_images");
        const double seen = gsc_json_get_number(known, "train") + gsc_json_get_number(known, "val");
        if (seen > 0)
            gsc_note(set->notes,
                     "The model of %s was trained or tuned on %.0f of its "
                     "test images, so its result may be too good.",
                     point->given ? point->given : point->name, seen);
    }
    return true;
}

/* The options' lists, or else the sweeps', in which the first spec with each name stays. */
static bool find_specs(const gsc_result_set *set, const gsc_report_options *options, json_t *specs,
                       GError **error) {
    json_t *curves = json_array();
    json_object_update_new(specs, json_pack("{sos[]s[]}", "curves", curves, "figures", "tables"));
    for (size_t i = 0; i < json_array_size(set->sweeps); i++) {
        const json_t *sweep = json_array_get(set->sweeps, i);
        json_array_extend(curves, json_object_get(sweep, "curves"));
        for (const char *const *list = gsc_spec_lists; *list; list++)
            gsc_add_by_name(json_object_get(specs, *list), json_object_get(sweep, *list));
    }
    for (size_t i = 0; i < set->curves->len; i++) {
        gsc_set_curve *curve = set->curves->pdata[i];
        const char *latex =
            gsc_json_get_text(json_object_get(options->specs, "latex"), curve->name);
        curve->latex = *latex ? latex : curve->latex;
        json_array_append_new(curves, json_pack("{ss}", "name", curve->name));
    }
    json_object_update(specs, options->specs);
    if (gsc_figure_specs_check(specs, options->specs ? options->defaults : NULL, error))
        return true;
    g_prefix_error(error, "%s: ", options->specs ? options->figures_file : GSC_SWEEP_FILE);
    return false;
}

bool gsc_sweep_sources_read(gsc_result_set *set, const char *const *folders,
                            const gsc_report_options *options, json_t *specs, GError **error) {
    if (!add_folders(set, folders, options->names, error))
        return false;
    gsc_result_set_group(set, options->defaults);
    clean_points(set);
    gsc_label_settings(set);
    return check_tested(set, error) && find_specs(set, options, specs, error);
}
