/* The folder that a run leaves. */
#include "dataset/split_file.h"
#include "formats/result_files.h"
#include "inputs/evaluation.h"
#include "inputs/voc_results.h"
#include "model/known_images.h"
#include "model/model.h"
#include "run/result.h"
#include "run/scored_split.h"
#include "storage/output_folder.h"
#include "system/file.h"

#define CONFIG_FILE "config.yaml"
#define MODEL_FOLDER "model"

/* A run on a CSV writes one too, since that CSV may be the split.csv that it replaces. */
static bool has_split_file(const gsc_checked_dataset *checked) {
    return gsc_splits_are_chosen(checked->dataset) || json_array_size(checked->skipped) ||
           checked->dataset->listed;
}

bool gsc_run_folder_prepare(const gsc_plan *plan, const char *path, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, GSC_RESULT_FILE, GSC_AP_FILE, GSC_DETAILS_FILE, CONFIG_FILE,
                            MODEL_FOLDER "/" GSC_MODEL_MANIFEST, NULL);
    g_auto(GStrv) arrays = gsc_model_arrays(&plan->config);
    for (char **array = arrays; *array; array++) {
        g_autofree char *name = g_strconcat(MODEL_FOLDER "/", *array, ".npy", NULL);
        g_strv_builder_add(builder, name);
    }
    if (has_split_file(plan->checked))
        g_strv_builder_add(builder, GSC_SPLIT_FILE);
    if (gsc_is_single_label(plan->checked->dataset, GSC_SPLIT_TEST))
        g_strv_builder_add(builder, GSC_CONFUSION_FILE);
    for (char **class = plan->checked->dataset->classes; *class; class ++) {
        g_autofree char *name = gsc_voc_results_name(GSC_SPLIT_TEST, *class);
        g_strv_builder_add(builder, name);
    }
    g_auto(GStrv) names = g_strv_builder_end(builder);
    return gsc_checked_admits_output(plan->checked, path, error) &&
           gsc_output_prepare((gsc_output_folder){path, "run"}, (const char *const *)names, error);
}

static bool write_model(const gsc_plan *plan, gsc_outputs made, const char *folder,
                        GError **error) {
    g_autofree char *path = g_build_filename(folder, MODEL_FOLDER, NULL);
    g_auto(gsc_array_set) model = {0};
    gsc_model_assemble(&model, &plan->config, made.vocabulary, made.compression, made.classifier);
    gsc_array_set_note(
        &model, "images",
        gsc_known_images_of(plan->checked, made.score ? GSC_SPLIT_TEST : GSC_SPLIT_VAL));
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

bool gsc_run_folder_write(const gsc_run *run, const json_t *result, const char *path,
                          GError **error) {
    const gsc_plan *plan = run->plan;
    const gsc_outputs made = gsc_outputs_of(run, ~0U);
    g_auto(gsc_output) output = {.folder = {path, "run"}, .context = plan->context};
    if (!gsc_output_open(&output, error))
        return false;
    const char *folder = output.staging;
    const gsc_scored_split test = {.dataset = plan->checked->dataset,
                                   .split = GSC_SPLIT_TEST,
                                   gsc_array_set_view(made.score, "scores")};
    const json_t *details = json_object_get(run->illustrations.metadata, "details");
    g_autofree char *saved = g_build_filename(folder, CONFIG_FILE, NULL);
    g_autofree char *yaml = gsc_config_to_yaml(&plan->config);
    return gsc_file_write(saved, &(gsc_file_part){yaml, strlen(yaml)}, 1, error) &&
           (!has_split_file(plan->checked) ||
            gsc_split_file_stage(folder, path, test.dataset, error)) &&
           (!made.classifier || write_model(plan, made, folder, error)) &&
           gsc_scored_stage(test, result, details, folder, error) &&
           keep_earlier(&output, result, error) &&
           gsc_output_commit(&output, GSC_RESULT_FILE, error);
}
