#include "run/scored_split.h"

#include <math.h>

#include "classify/bootstrap.h"
#include "dataset/split_file.h"
#include "formats/result_files.h"
#include "inputs/evaluation.h"
#include "inputs/voc_results.h"
#include "run/illustrations.h"
#include "run/result.h"
#include "storage/output_folder.h"
#include "system/file.h"

gsc_scored_split gsc_scored_split_of(const gsc_context *context, const gsc_checked_dataset *checked,
                                     gsc_split split, gsc_view scores) {
    return (gsc_scored_split){context,
                              checked->dataset,
                              checked->path,
                              split,
                              scores,
                              gsc_checked_own_files(checked, split),
                              .has_pictures = gsc_conditions_of(&checked->config).has_pictures};
}

/* Reports pair the resamples of any two results on the same images. If gsc_bootstrap_weights would
 * draw others, raise the scheme, and store it where src/results/estimate.c can check it. */
enum { SCHEME = 1 };

static bool add_resamples(json_t *bootstrap, gsc_metric metric, gsc_view scores,
                          const gsc_scored_split *scored, GError **error) {
    const int8_t *labels = gsc_split_labels(scored->dataset, scored->split);
    double values[GSC_RESAMPLES];
    if (!gsc_try(error, gsc_bootstrap_metric, metric, scores, labels, GSC_RESAMPLES,
                 scored->context->threads, values))
        return false;
    json_t *list = json_array();
    for (size_t r = 0; r < GSC_RESAMPLES; r++)
        json_array_append_new(list, gsc_json_rounded(values[r]));
    json_object_set_new(bootstrap, gsc_metric_names[metric], list);
    return true;
}

json_t *gsc_judge(const gsc_scored_split *scored, gsc_metric metric, GError **error) {
    const gsc_dataset *dataset = scored->dataset;
    const gsc_view scores = scored->scores;
    g_autofree float *values = g_new(float, scores.rows *scores.cols);
    const gsc_view confidences = {values, scores.rows, scores.cols};
    gsc_confidences(scored->calibration, dataset->classes, scores, values);

    const gsc_hash ids = gsc_hash_ids(dataset, scored->split);
    const gsc_hash truth = gsc_hash_labels(dataset, scored->split);
    g_autoptr(json_t) design = json_pack("[ssii]", ids.hex, truth.hex, SCHEME, GSC_RESAMPLES);
    const gsc_hash id = gsc_json_hash(design);
    g_autoptr(json_t) bootstrap = json_pack("{ss}", "id", id.hex);
    g_autoptr(json_t) fields = gsc_evaluate(dataset, scored->split, scores, confidences, error);
    if (!fields || !add_resamples(bootstrap, GSC_METRIC_MAP, scores, scored, error) ||
        (metric != GSC_METRIC_MAP && !add_resamples(bootstrap, metric, confidences, scored, error)))
        return NULL;
    json_object_set(fields, "bootstrap", bootstrap);
    if (scored->calibration)
        json_object_set(fields, "calibration", scored->calibration);
    return g_steal_pointer(&fields);
}

json_t *gsc_scored_result(const gsc_scored_split *scored, gsc_metric metric, GError **error) {
    const gsc_dataset *dataset = scored->dataset;
    if (!gsc_is_single_label(dataset, scored->split))
        metric = GSC_METRIC_MAP;
    g_autoptr(json_t) accuracy = gsc_judge(scored, metric, error);
    if (!accuracy)
        return NULL;
    json_t *result = gsc_result_new();
    json_object_set_new(result, "metric", json_string(gsc_metric_names[metric]));
    json_object_update(result, accuracy);
    json_object_set_new(
        result, "images",
        json_pack("{so}", gsc_split_name(scored->split), gsc_json_size(scored->scores.rows)));
    /* Whichever split it is, its numbers stand where a run has those of test, and so does its hash.
     */
    if (scored->files.count) {
        const gsc_hash hash = gsc_hash_split(dataset, scored->split, scored->files);
        json_object_set_new(result, "data", json_pack("{ss}", "test", hash.hex));
        if (!scored->has_pictures)
            json_object_set_new(result, "arrays", json_true());
    }
    return result;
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

bool gsc_scored_stage(gsc_scored_split scored, const json_t *result, const json_t *details,
                      const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, GSC_DETAILS_FILE, NULL);
    return (!scored.scores.rows ||
            write_scores(folder, scored.dataset, scored.split, scored.scores, error)) &&
           (!details || gsc_json_write(path, details, error)) &&
           gsc_results_write(folder, result, error);
}

bool gsc_scored_write(const gsc_scored_split *scored, const json_t *result, const char *command,
                      const char *source, const char *path, GError **error) {
    g_autoptr(json_t) details = json_pack("{si}", "format", GSC_DETAILS_FORMAT);
    g_autoptr(GError) cause = NULL;
    if (!gsc_illustrate_classes(scored, details, &cause))
        gsc_warn(scored->context, "the report may lack pictures: %s", cause->message);
    gsc_illustrate_sizes(scored, details);
    g_auto(gsc_output) output = {.folder = {path, command}, .context = scored->context};
    if (!gsc_output_open(&output, error))
        return false;
    const gsc_dataset *dataset = scored->dataset;
    gsc_scored_split written = *scored;
    if (source && gsc_file_same(source, path)) {
        /* Their lines may be in any order, so the details must not point at them. */
        const json_t *classes = json_object_get(details, "classes");
        for (size_t k = 0; k < json_array_size(classes); k++)
            json_object_del(json_array_get(classes, k), "file");
        written.scores.rows = 0;
        for (char **class = dataset->classes; *class; class ++) {
            g_autofree char *name = gsc_voc_results_name(scored->split, *class);
            gsc_output_keep(&output, name);
        }
    }
    return (source || !gsc_splits_are_chosen(dataset) ||
            gsc_split_file_stage(output.staging, path, dataset, error)) &&
           gsc_scored_stage(written, result, details, output.staging, error) &&
           gsc_output_finish(&output, GSC_RESULT_FILE, error);
}
