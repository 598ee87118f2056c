#include "sweep/point.h"

#include <unistd.h>

#include "config/keys.h"
#include "config/methods.h"
#include "formats/result_files.h"
#include "report/run_report.h"
#include "run/result.h"
#include "storage/output_folder.h"
#include "system/file.h"

enum { HASH_DIGITS = 8 };

/* The name in the folder that has this method and hash, without any suffix for its data, or NULL.
 */
static char *stored_name(const char *sweep, const char *method, const char *hash) {
    g_autoptr(GDir) folder = g_dir_open(sweep, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        const char *at = g_str_has_prefix(name, method) ? g_strrstr(name, hash) : NULL;
        if (at && g_regex_match_simple("^(_data-[0-9a-f]{8})?$", at += strlen(hash), 0, 0))
            return g_strndup(name, (size_t)(at - name));
    }
    return NULL;
}

/* Defaults stay out of the hash, so that a key added to gsc renames no point. */
char *gsc_point_name(const gsc_config *config, const char *sweep) {
    static const char *const shown[][2] = {{"tree.branching", "_"},
                                           {"tree.depth", "x"},
                                           {"dictionary.size", "_"},
                                           {"dictionary.target", "_target-"},
                                           {"coding.lambda", "_lambda-"},
                                           {"dictionary.gamma", "_gamma-"},
                                           {"vector.pca", "_pca-"},
                                           {"vector.keep", "_keep-"},
                                           {"vector.bits", "_bits-"},
                                           {"dataset.split_seed", "_split-"},
                                           {"seed", "_seed-"}};
    g_autoptr(json_t) settings = gsc_config_in_effect(config);
    g_autoptr(GString) name = g_string_new(gsc_method_of(config)->name);
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
        if (gsc_json_get_number(settings, shown[i][0]) > 0)
            g_string_append_printf(name, "%s%g", shown[i][1],
                                   gsc_json_get_number(settings, shown[i][0]));
    g_string_replace(name, "+", "", 0);
    for (const gsc_key *key = gsc_keys; key->name; key++)
        if (gsc_key_is_default(key, config))
            json_object_del(settings, key->name);
    const gsc_hash hash = gsc_json_hash(settings);
    g_autofree char *end = g_strdup_printf("_%.*s", HASH_DIGITS, hash.hex);
    g_string_append(name, end);
    char *stored = gsc_folder_holds(sweep, name->str)
                       ? NULL
                       : stored_name(sweep, gsc_method_of(config)->name, end);
    return stored ? stored : g_strdup(name->str);
}

static gsc_hash hash_place(const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return gsc_hash_bytes(absolute, strlen(absolute));
}

static json_t *read_result(const char *folder) {
    return gsc_json_read_in(folder, GSC_RESULT_FILE, GSC_RESULT_FORMAT, NULL);
}

/* The steps' keys cover the settings, the data's content and the stages' versions. */
static gsc_point_state compare(const json_t *result, const gsc_plan *plan) {
    for (size_t i = 0; i < plan->count; i++) {
        g_autoptr(json_t) name = json_string(plan->steps[i].name);
        const json_t *stage = gsc_json_find(json_object_get(result, "stages"), "name", name);
        if (!g_str_equal(gsc_json_get_text(stage, "key"), plan->steps[i].key.hex))
            return stage || i == 0 ? GSC_POINT_STALE : GSC_POINT_STOPPED;
    }
    return GSC_POINT_FINISHED;
}

/* Whether `folder` holds a result from a data set that has another path and other content. */
static bool holds_other_data(const char *folder, const gsc_plan *plan) {
    g_autoptr(json_t) result = read_result(folder);
    const char *path =
        json_string_value(json_object_get(json_object_get(result, "config"), "dataset.path"));
    return path && compare(result, plan) == GSC_POINT_STALE &&
           !gsc_hash_equal(hash_place(path), hash_place(plan->config.dataset.path));
}

gsc_point *gsc_point_new(const char *sweep, const char *name, bool taken, const gsc_plan *plan) {
    const gsc_hash data = hash_place(plan->config.dataset.path);
    g_autofree char *plain = g_build_filename(sweep, name, NULL);
    g_autofree char *longer = g_strdup_printf("%s_data-%.*s", plain, HASH_DIGITS, data.hex);
    taken = taken || g_file_test(longer, G_FILE_TEST_IS_DIR) || holds_other_data(plain, plan);
    gsc_point *point = g_new(gsc_point, 1);
    *point = (gsc_point){.folder = g_strdup(taken ? longer : plain), .plan = *plan};
    point->name = point->folder + strlen(plain) - strlen(name);
    return point;
}

gsc_point_state gsc_point_state_of(const gsc_point *point) {
    if (!gsc_file_exists(point->folder, GSC_RESULT_FILE))
        return gsc_file_exists(point->folder, GSC_FAILURE_FILE) ? GSC_POINT_FAILED : GSC_POINT_NEW;
    g_autoptr(json_t) result = read_result(point->folder);
    return compare(result, &point->plan);
}

bool gsc_point_set_aside(const gsc_context *context, const char *folder, GError **error) {
    g_autofree char *sweep = g_path_get_dirname(folder), *name = g_path_get_basename(folder);
    g_autofree char *parent = g_build_filename(sweep, GSC_REPLACED_FOLDER, NULL);
    g_autofree char *place = g_strdup_printf("%s/%s.XXXXXX", parent, name);
    if (!gsc_folder_make(parent, error))
        return false;
    if (!g_mkdtemp(place) || rename(folder, place) != 0)
        return gsc_file_refuse(error, "move", folder);
    gsc_say(context, "the earlier result is now in %s", place);
    return true;
}

/* A folder without a ledger was slimmed down on purpose, or is a copy of the visible files. */
bool gsc_point_needs_run(const gsc_point *point) {
    if (gsc_point_state_of(point) != GSC_POINT_FINISHED)
        return true;
    const gsc_output_state files = gsc_output_state_of(point->folder, false);
    return files == GSC_OUTPUT_CHANGED || files == GSC_OUTPUT_BAD_LEDGER;
}

gsc_stage gsc_point_stage_reached(const char *folder) {
    g_autoptr(json_t) result = read_result(folder);
    gsc_stage stage = 0;
    while (stage < GSC_STAGE_SCORE &&
           !g_str_equal(gsc_json_get_text(result, "until"), gsc_stage_names[stage]))
        stage++;
    return stage;
}

/* A run replaces only the files that its ledger lists, so a result that has lost its ledger is
 * moved away too. */
bool gsc_point_make_way(const gsc_point *point, GError **error) {
    const gsc_context *context = point->plan.context;
    const gsc_point_state state = gsc_point_state_of(point);
    const gsc_output_state files = gsc_output_state_of(point->folder, false);
    if (state == GSC_POINT_STALE || files == GSC_OUTPUT_BAD_LEDGER ||
        (state == GSC_POINT_STOPPED && files == GSC_OUTPUT_NO_LEDGER))
        return gsc_point_set_aside(context, point->folder, error) &&
               gsc_folder_make(point->folder, error);
    g_autofree char *failure = g_build_filename(point->folder, GSC_FAILURE_FILE, NULL);
    return gsc_folder_remove(failure, error) &&
           (files != GSC_OUTPUT_CHANGED ||
            gsc_output_rename_changed((gsc_output_folder){point->folder, "run"}, context, error));
}

/* A report is written after its result. This empty folder is there in the meantime, so that the
 * report of an earlier result does not pass for the new one's. */
#define REPORT_DUE ".gsc/report-due"

bool gsc_point_write(const gsc_point *point, gsc_run *run, GError **error) {
    g_autoptr(json_t) result = gsc_result_of(run);
    g_autofree char *mark = g_build_filename(point->folder, REPORT_DUE, NULL);
    if (!gsc_folder_make(mark, error) || !gsc_run_folder_write(run, result, point->folder, error))
        return false;
    gsc_run_report_add(point->folder, point->plan.context);
    rmdir(mark); /* This fails harmlessly if another sweep has removed it. */
    return true;
}

void gsc_point_mend_report(const gsc_point *point) {
    g_autofree char *mark = g_build_filename(point->folder, REPORT_DUE, NULL);
    if (g_file_test(mark, G_FILE_TEST_EXISTS) ||
        (gsc_output_state_of(point->folder, true) != GSC_OUTPUT_WHOLE &&
         gsc_output_state_of(point->folder, false) == GSC_OUTPUT_WHOLE))
        gsc_run_report_add(point->folder, point->plan.context);
    rmdir(mark);
}

void gsc_point_record_failure(const gsc_point *point, const GError *failure) {
    g_autofree char *path = g_build_filename(point->folder, GSC_FAILURE_FILE, NULL);
    const gsc_file_part parts[] = {{failure->message, strlen(failure->message)}, {"\n", 1}};
    gsc_file_write(path, parts, G_N_ELEMENTS(parts), NULL);
}
