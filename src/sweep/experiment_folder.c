/* Reading an experiment back from the folder of its sweep. */
#include "formats/result_files.h"
#include "report/sweep_report.h"
#include "sweep/experiment.h"
#include "sweep/point.h"
#include "system/file.h"

/* A point whose result is missing or damaged has a plan, and a removed one has neither. */
static bool read_point(gsc_experiment *experiment, const char *folder, GArray *configs,
                       GError **error) {
    const bool planned = gsc_file_exists(folder, GSC_PLAN_FILE);
    if (!planned && !gsc_file_exists(folder, GSC_RESULT_FILE))
        return true;
    g_autoptr(json_t) stored =
        gsc_json_read_in(folder, GSC_RESULT_FILE, GSC_RESULT_FORMAT, planned ? NULL : error);
    if (!stored && planned)
        stored = gsc_json_read_in(folder, GSC_PLAN_FILE, GSC_SWEEP_FORMAT, error);
    gsc_config config = gsc_config_defaults();
    if (!stored || !gsc_config_from_json(&config, json_object_get(stored, "config"), error))
        return false;
    g_array_append_val(configs, config);
    const gsc_stage reached = gsc_point_stage_reached(folder);
    experiment->until = MIN(experiment->until, reached);
    return true;
}

bool gsc_experiment_read_folder(gsc_experiment *experiment, const char *folder, GError **error) {
    if (!gsc_file_exists(folder, GSC_SWEEP_FILE))
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "%s is a folder, but not that of a sweep: it has no " GSC_SWEEP_FILE,
                          folder);
    g_autoptr(json_t) file = gsc_sweep_json_read(folder, error);
    const json_t *curves = json_object_get(file, "curves");
    for (size_t c = 0; c < json_array_size(curves); c++) {
        const json_t *listed = json_array_get(curves, c),
                     *names = json_object_get(listed, "points");
        const gsc_curve *curve = gsc_experiment_add(experiment, gsc_json_get_text(listed, "name"));
        json_object_update(curve->tune, json_object_get(listed, "tune"));
        json_object_update(curve->while_tuning, json_object_get(listed, "while_tuning"));
        for (size_t i = 0; i < json_array_size(names); i++) {
            g_autofree char *point =
                g_build_filename(folder, json_string_value(json_array_get(names, i)), NULL);
            if (!read_point(experiment, point, curve->configs, error))
                return false;
        }
        if (!curve->configs->len)
            g_array_remove_index(experiment->curves, experiment->curves->len - 1);
    }
    return file;
}
