#include "run/run_folder.h"

#include <math.h>

#include "dataset/split_file.h"
#include "formats/result_files.h"
#include "inputs/evaluation.h"
#include "inputs/voc_results.h"
#include "model/known_images.h"
#include "model/model.h"
#include "storage/output_folder.h"
#include "system/file.h"

#define CONFIG_FILE "config.yaml"
#define MODEL_FOLDER "model"

/* A run on a CSV writes one too, since that CSV may be the split.csv that it replaces. */
static bool has_split_file(const gsc_run_folder *run) {
    const gsc_checked_dataset *checked = run->checked;
    return checked->dataset->thinned || checked->dataset->drawn[GSC_SPLIT_VAL] ||
           checked->dataset->drawn[GSC_SPLIT_TEST] || json_array_size(checked->skipped) ||
           checked->dataset->listed;
}

bool gsc_run_folder_prepare(const gsc_run_folder *run, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, GSC_RESULT_FILE, GSC_AP_FILE, GSC_DETAILS_FILE, CONFIG_FILE,
                            MODEL_FOLDER "/" GSC_MODEL_MANIFEST, NULL);
    g_auto(GStrv) arrays = gsc_model_arrays(run->config);
    for (char **array = arrays; *array; array++) {
        g_autofree char *name = g_strconcat(MODEL_FOLDER "/", *array, ".npy", NULL);
        g_strv_builder_add(builder, name);
    }
    if (has_split_file(run))
        g_strv_builder_add(builder, GSC_SPLIT_FILE);
    if (gsc_is_single_label(run->checked->dataset, GSC_SPLIT_TEST))
        g_strv_builder_add(builder, GSC_CONFUSION_FILE);
    for (char **class = run->checked->dataset->classes; *class; class ++) {
        g_autofree char *name = gsc_voc_results_name(GSC_SPLIT_TEST, *class);
        g_strv_builder_add(builder, name);
    }
    g_auto(GStrv) names = g_strv_builder_end(builder);
    return gsc_checked_admits_output(run->checked, run->path, error) &&
           gsc_output_prepare((gsc_output_folder){run->path, "run"}, (const char *const *)names,
                              error);
}

static bool write_config(const gsc_run_folder *run, const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, CONFIG_FILE, NULL);
    g_autofree char *yaml = gsc_config_to_yaml(run->config);
    return gsc_file_write(path, &(gsc_file_part){yaml, strlen(yaml)}, 1, error);
}

static bool write_model(const gsc_run_folder *run, const gsc_run_outputs *outputs,
                        const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, MODEL_FOLDER, NULL);
    const gsc_split last = outputs->scores.rows ? GSC_SPLIT_TEST : GSC_SPLIT_VAL;
    g_auto(gsc_array_set) model = {0};
    gsc_model_assemble(&model, run->config, outputs->vocabulary, outputs->compression,
                       outputs->classifier);
    gsc_array_set_note(&model, "images", gsc_known_images_of(run->checked, last));
    return gsc_folder_make(path, error) &&
           gsc_array_set_write(&model, path, GSC_MODEL_MANIFEST, error);
}

/* A stage that was not needed records no kernel, and then only its key is compared. */
static bool has_stage(const json_t *result, const json_t *wanted) {
    const json_t *stage =
        gsc_json_find(json_object_get(result, "stages"), "key", json_object_get(wanted, "key"));
    const json_t *a = json_object_get(stage, "kernel"), *b = json_object_get(wanted, "kernel");
    return stage && (!a || !b || json_equal(a, b));
}

/* Keeps the folder's results in replaced/, unless the new ones repeat every stage of theirs. If
 * their result.json is gone, the files themselves are compared. */
static bool keep_earlier(const gsc_output *output, const json_t *result, GError **error) {
    g_autoptr(json_t) earlier =
        gsc_json_read_in(output->folder.path, GSC_RESULT_FILE, GSC_RESULT_FORMAT, NULL);
    const json_t *stages = json_object_get(earlier, "stages");
    bool repeated = json_array_size(stages) || !gsc_output_would_lose(output, GSC_RESULT_FILE);
    for (size_t i = 0; i < json_array_size(stages); i++)
        repeated &= has_stage(result, json_array_get(stages, i));
    return repeated || gsc_output_set_aside(output, GSC_RESULT_FILE, error);
}

/* A results file needs a number for every image, unless its class has no classifier. */
static bool write_scores(const char *folder, const gsc_dataset *dataset, gsc_split split,
                         gsc_view scores, GError **error) {
    g_autofree float *filled = g_memdup2(scores.data, scores.rows * scores.cols * sizeof(float));
    for (size_t k = 0; k < scores.cols; k++) {
        const bool trained = gsc_has_a_score(scores, k);
        for (size_t at = k; trained && at < scores.rows * scores.cols; at += scores.cols)
            filled[at] = fmaxf(filled[at], GSC_NO_SCORE);
    }
    scores.data = filled;
    return gsc_voc_results_write(folder, dataset, split, scores, error);
}

bool gsc_run_outputs_write(const char *folder, const gsc_dataset *dataset, gsc_split split,
                           const gsc_run_outputs *outputs, GError **error) {
    g_autofree char *details = g_build_filename(folder, GSC_DETAILS_FILE, NULL);
    return (!outputs->scores.rows ||
            write_scores(folder, dataset, split, outputs->scores, error)) &&
           (!outputs->details || gsc_json_write(details, outputs->details, error)) &&
           gsc_results_write(folder, outputs->result, error);
}

bool gsc_run_folder_write(const gsc_run_folder *run, const gsc_run_outputs *outputs,
                          GError **error) {
    g_auto(gsc_output) output = {.folder = {run->path, "run"}, .context = run->context};
    if (!gsc_output_open(&output, error))
        return false;
    const char *folder = output.staging;
    const gsc_dataset *dataset = run->checked->dataset;
    return write_config(run, folder, error) &&
           (!has_split_file(run) || gsc_split_file_stage(folder, run->path, dataset, error)) &&
           (!outputs->classifier || write_model(run, outputs, folder, error)) &&
           gsc_run_outputs_write(folder, dataset, GSC_SPLIT_TEST, outputs, error) &&
           keep_earlier(&output, outputs->result, error) &&
           gsc_output_commit(&output, GSC_RESULT_FILE, error);
}
