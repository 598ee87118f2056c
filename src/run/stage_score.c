/* Scoring: the only stage that reads the test labels. Makes "scores", with a row for each test
 * image, and the metadata "test" (see gsc_judge) and "mean_bytes". */
#include "classify/compression.h"
#include "core/matrix.h"
#include "model/model.h"
#include "run/scored_split.h"
#include "run/stages.h"

bool gsc_stage_score(const gsc_stage_job *job, GError **error) {
    g_auto(gsc_matrix) matrix = {0};
    g_auto(gsc_vectors) vectors = {0};
    gsc_compression compression;
    if (!gsc_stage_vectors(job, GSC_SPLIT_TEST, GSC_SPLIT_TEST, &vectors, &compression, error) ||
        !gsc_try(error, gsc_matrix_new, &matrix, vectors.count, job->labelled->class_count))
        return false;
#pragma omp parallel for num_threads(job->context->threads)
    for (size_t i = 0; i < vectors.count; i++)
        gsc_classifier_score(job->inputs.classifier, gsc_vectors_part(vectors, i, 1),
                             gsc_matrix_row(matrix, i));
    const gsc_scored_split scored = {
        job->context, job->labelled, .split = GSC_SPLIT_TEST, .scores = gsc_matrix_view(matrix),
        .calibration = json_object_get(job->inputs.classifier->metadata, "calibration")};
    json_t *test = gsc_judge(&scored, job->config.metric, error);
    if (!test)
        return false;
    gsc_array_set_note(job->output, "test", test);
    gsc_array_set_note(job->output, "mean_bytes",
                       gsc_json_number(gsc_mean_bytes(&compression, vectors)));
    gsc_array_set_put(job->output, "scores", &matrix);
    return true;
}
