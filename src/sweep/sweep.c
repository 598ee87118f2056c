#include "sweep/sweep.h"

#include "formats/result_files.h"

static void free_checked(void *checked) {
    gsc_checked_clear(checked);
    g_free(checked);
}

static void free_point(void *point) {
    g_free(((gsc_point *)point)->folder);
    g_free(point);
}

void gsc_sweep_clear(gsc_sweep *sweep) {
    g_clear_pointer(&sweep->points, g_ptr_array_unref);
    g_clear_pointer(&sweep->datasets, g_ptr_array_unref);
    g_clear_pointer(&sweep->listing, json_decref);
}

static gsc_checked_dataset *checked_for(gsc_sweep *sweep, const gsc_config *config,
                                        GError **error) {
    for (size_t i = 0; i < sweep->datasets->len; i++)
        if (gsc_checked_serves(sweep->datasets->pdata[i], config))
            return sweep->datasets->pdata[i];
    gsc_checked_dataset *checked = g_new(gsc_checked_dataset, 1);
    g_ptr_array_add(sweep->datasets, checked);
    return gsc_checked_find(checked, config->dataset.path, config, error) ? checked : NULL;
}

static bool same_work(const gsc_plan *a, const gsc_plan *b) {
    for (size_t i = 0; i < a->count; i++)
        if (!gsc_hash_equal(a->steps[i].key, b->steps[i].key))
            return false;
    return true;
}

static const gsc_point *point_for(gsc_sweep *sweep, const gsc_plan *plan) {
    g_autofree char *name = gsc_point_name(&plan->config, sweep->folder);
    bool taken = false;
    for (size_t i = 0; i < sweep->points->len; i++) {
        const gsc_point *other = gsc_sweep_point(sweep, i);
        if (g_str_has_prefix(other->name, name) && same_work(&other->plan, plan))
            return other;
        taken |= g_str_equal(other->name, name);
    }
    gsc_point *point = gsc_point_new(sweep->folder, name, taken, plan);
    g_ptr_array_add(sweep->points, point);
    return point;
}

static bool plan_curve(gsc_sweep *sweep, const gsc_curve *curve, json_t *names, GError **error) {
    for (size_t i = 0; i < curve->configs->len; i++) {
        const gsc_config *config = &g_array_index(curve->configs, gsc_config, i);
        gsc_checked_dataset *checked = checked_for(sweep, config, error);
        gsc_plan plan;
        if (!checked || !gsc_plan_make(&plan, sweep->context, checked, config, sweep->until, error))
            return false;
        /* Points that differ only in a seed that draws nothing are one point. */
        const gsc_dataset_options data = gsc_dataset_options_of(config);
        if (!gsc_split_seed_matters(plan.checked->dataset, &data))
            plan.config.dataset.split_seed = 0;
        const gsc_point *point = point_for(sweep, &plan);
        g_autofree char *result = g_build_filename(point->folder, GSC_RESULT_FILE, NULL);
        if (!gsc_json_check_not_newer(result, GSC_RESULT_FORMAT, error))
            return false;
        json_array_append_new(names, json_string(point->name));
    }
    return true;
}

/* A point that is mended goes as far as it had gone. */
static bool plan_mending(gsc_sweep *sweep, gsc_point *point, GError **error) {
    const gsc_stage reached = gsc_point_stage_reached(point->folder);
    if (reached <= sweep->until || gsc_point_state_of(point) != GSC_POINT_FINISHED ||
        !gsc_point_needs_run(point))
        return true;
    const gsc_config config = point->plan.config;
    return gsc_plan_make(&point->plan, sweep->context, point->plan.checked, &config, reached,
                         error);
}

bool gsc_sweep_plan(gsc_sweep *sweep, GError **error) {
    const gsc_experiment *experiment = sweep->experiment;
    if (!sweep->datasets)
        sweep->datasets = g_ptr_array_new_with_free_func(free_checked);
    sweep->points = g_ptr_array_new_with_free_func(free_point);
    json_t *curves = json_array();
    sweep->listing = json_pack("{so}", "curves", curves);
    for (size_t i = 0; i < experiment->curves->len; i++) {
        const gsc_curve *curve = gsc_experiment_curve(experiment, i);
        const bool tuned = json_object_size(curve->tune);
        json_array_append_new(curves,
                              json_pack("{ssss*s[]sO*sO*}", "name", curve->name, "latex",
                                        curve->latex, "points", "tune", tuned ? curve->tune : NULL,
                                        "while_tuning", tuned ? curve->while_tuning : NULL));
    }
    if (!gsc_sweep_file_check(sweep, error))
        return false;

    size_t asked = 0;
    for (size_t i = 0; i < experiment->curves->len; i++) {
        json_t *names = json_object_get(json_array_get(curves, i), "points");
        if (!plan_curve(sweep, gsc_experiment_curve(experiment, i), names, error))
            return false;
        asked += json_array_size(names);
    }
    for (size_t i = 0; i < sweep->points->len; i++)
        if (!plan_mending(sweep, sweep->points->pdata[i], error))
            return false;
    if (asked > sweep->points->len)
        gsc_say(sweep->context, "%zu of the %zu combinations repeat the work of another",
                asked - sweep->points->len, asked);
    return true;
}

void gsc_sweep_note_tuning(gsc_sweep *sweep, json_t *records) {
    for (size_t r = 0; r < json_array_size(records); r++) {
        json_t *record = json_array_get(records, r), *points = json_object_get(record, "points");
        const json_t *curve = gsc_json_find(json_object_get(sweep->listing, "curves"), "name",
                                            json_object_get(record, "curve"));
        for (size_t i = 0; i < json_array_size(points); i++) {
            const size_t config = (size_t)json_integer_value(json_array_get(points, i));
            json_array_set(points, i, json_array_get(json_object_get(curve, "points"), config));
        }
    }
    json_object_set(sweep->listing, "tuning", records);
}
