/* Scoring: the only stage that reads the test labels. Makes "scores", with a row for each test
 * image, and the metadata "test" (see evaluation.h), "bootstrap" and "mean_bytes". */
#include "classify/bootstrap.h"
#include "classify/packing.h"
#include "inputs/evaluation.h"
#include "model/model.h"
#include "run/scored_split.h"
#include "run/stages.h"

/* Raise the scheme whenever gsc_bootstrap_weights would draw other resamples. */
enum { SCHEME = 1 };

static bool add_resamples(json_t *bootstrap, gsc_metric metric, gsc_view scores,
                          const int8_t *labels, GError **error) {
    double values[GSC_RESAMPLES];
    if (!gsc_try(error, gsc_bootstrap_metric, metric, scores, labels, GSC_RESAMPLES, values))
        return false;
    json_t *list = json_array();
    for (size_t r = 0; r < GSC_RESAMPLES; r++)
        json_array_append_new(list, gsc_json_rounded(values[r]));
    json_object_set_new(bootstrap, gsc_metric_names[metric], list);
    return true;
}

json_t *gsc_bootstrap_of(const gsc_dataset *dataset, gsc_split split, gsc_metric metric,
                         gsc_view scores, GError **error) {
    const int8_t *labels = gsc_split_labels(dataset, split);
    const gsc_hash ids = gsc_hash_ids(dataset, split);
    const gsc_hash truth = gsc_hash_labels(dataset, split);
    g_autoptr(json_t) design = json_pack("[ssii]", ids.hex, truth.hex, SCHEME, GSC_RESAMPLES);
    const gsc_hash id = gsc_json_hash(design);
    g_autoptr(json_t) bootstrap = json_pack("{ss}", "id", id.hex);
    if (!add_resamples(bootstrap, GSC_METRIC_MAP, scores, labels, error) ||
        (metric != GSC_METRIC_MAP && !add_resamples(bootstrap, metric, scores, labels, error)))
        return NULL;
    return g_steal_pointer(&bootstrap);
}

bool gsc_stage_score(gsc_classify_options options, const gsc_stage_job *job, GError **error) {
    g_auto(gsc_matrix) matrix = {0};
    g_auto(gsc_vectors) vectors = {0};
    gsc_compression compression;
    if (!gsc_stage_vectors(options.vector, job, job->split, job->split, &vectors, &compression,
                           error) ||
        !gsc_try(error, gsc_matrix_new, &matrix, vectors.count, job->labelled->class_count))
        return false;
    gsc_classifier_score(job->inputs.classifier, vectors, matrix.data);
    const gsc_view scores = gsc_matrix_view(matrix);
    g_autoptr(json_t) test = gsc_evaluate(job->labelled, job->split, scores, error);
    json_t *bootstrap =
        test ? gsc_bootstrap_of(job->labelled, job->split, options.metric, scores, error) : NULL;
    if (!bootstrap)
        return false;
    gsc_array_set_note(job->output, "test", json_incref(test));
    gsc_array_set_note(job->output, "bootstrap", bootstrap);
    gsc_array_set_note(job->output, "mean_bytes",
                       gsc_json_number(gsc_mean_bytes(&compression, vectors)));
    gsc_array_set_put(job->output, "scores", &matrix);
    return true;
}
