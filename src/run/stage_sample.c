/* The sample: a seeded share of each training image's descriptors, the only ones ever stored.
 *
 * Makes "descriptors", normalised and in the order of the images; their "mean", "scale" and any
 * "whitening"; and the metadata "counts", the rows of each image. */
#include <math.h>

#include "core/matrix.h"
#include "core/memory.h"
#include "model/descriptor_stream.h"
#include "model/sample.h"
#include "model/vocabulary.h"
#include "run/stages.h"

enum { PART_ROWS = 2048 };

/* An image's part of the sample. */
static bool draw_part(const gsc_config *config, size_t image, size_t images, gsc_matrix values,
                      gsc_matrix *part, GError **error) {
    const size_t least = (config->sample.min + images - 1) / images;
    const size_t most = gsc_max(config->sample.max / images, 1);
    const size_t wanted = gsc_max((size_t)ceil(config->sample.share * values.rows), least);
    const size_t count = gsc_min(gsc_min(wanted, most), values.rows);
    g_autofree size_t *chosen = g_new(size_t, count);
    gsc_draw_rows(config->seed, GSC_STAGE_SAMPLE, image, values.rows, count, chosen);
    if (!gsc_try(error, gsc_matrix_new, part, count, values.cols))
        return false;
    for (size_t i = 0; i < count; i++)
        memcpy(gsc_matrix_row(*part, i), gsc_matrix_row(values, chosen[i]),
               values.cols * sizeof(float));
    return true;
}

/* Moves a batch's parts into the sample. It grows as they come, so it takes no more memory than it
 * needs. The threads share the copying, since touching new memory is slow. */
static void append_parts(gsc_matrix *sample, gsc_matrix *parts, size_t count, int threads,
                         GError **error) {
    const size_t row_size = sample->cols * sizeof(float);
    g_autofree size_t *starts = g_new(size_t, count);
    size_t rows = sample->rows;
    for (size_t i = 0; i < count; rows += parts[i++].rows)
        starts[i] = rows;
    float *data = *error ? NULL : realloc(sample->data, gsc_max(rows * row_size, 1));
    if (data)
        *sample = (gsc_matrix){data, rows, sample->cols};
    else if (!*error)
        gsc_refuse(error, GSC_FAILURE_WORK, "no memory for %zu descriptors; lower sample.max",
                   rows);
#pragma omp parallel for num_threads(threads)
    for (size_t i = 0; i < count; i++) {
        if (data && parts[i].rows)
            memcpy(gsc_matrix_row(*sample, starts[i]), parts[i].data, parts[i].rows * row_size);
        gsc_matrix_free(&parts[i]);
    }
}

/* Each part is normalised where it is. If whitening has narrowed its rows, it then moves up. */
static bool normalise(const gsc_stage_job *job, gsc_matrix *sample, GError **error) {
    gsc_whitening_options whitening = gsc_whitening_options_of(&job->config);
    whitening.threads = job->context->threads;
    gsc_auto(gsc_normaliser) normaliser = {0};
    const gsc_matrix given = *sample;
    if (!gsc_try(error, gsc_normaliser_fit, &normaliser, gsc_matrix_view(given), whitening))
        return false;
    sample->cols = gsc_whitened_size(&whitening, given.cols);
#pragma omp parallel for num_threads(whitening.threads) schedule(dynamic) ordered
    for (size_t first = 0; first < given.rows; first += PART_ROWS) {
        gsc_matrix part = {gsc_matrix_row(given, first), gsc_min(PART_ROWS, given.rows - first),
                           given.cols};
        gsc_normaliser_apply(&normaliser, &part);
#pragma omp ordered
        if (part.cols < given.cols)
            memmove(gsc_matrix_row(*sample, first), part.data,
                    part.rows * part.cols * sizeof(float));
    }
    return gsc_vocabulary_put_normaliser(job->output, normaliser, error);
}

bool gsc_stage_sample(const gsc_stage_job *job, GError **error) {
    const gsc_describe_options options = gsc_describe_options_of(&job->config);
    const size_t images = job->images.count;
    g_auto(gsc_matrix) sample = {.cols = options.size};
    g_autofree gsc_matrix *parts = g_new0(gsc_matrix, images);
    json_t *counts = json_array();
    gsc_array_set_note(job->output, "counts", counts);

    gsc_progress progress = gsc_progress_start(job->context, job->step->name, images);
    while (gsc_progress_next_batch(&progress)) {
#pragma omp parallel num_threads(job->context->threads)
        for (g_auto(gsc_descriptor_stream) s = {&options, job->images, .progress = &progress};
             gsc_stream_next(&s);)
            draw_part(&job->config, s.image, images, s.descriptors.values, &parts[s.image],
                      &s.failure);
        for (size_t i = progress.first; i < progress.taken; i++)
            json_array_append_new(counts, gsc_json_size(parts[i].rows));
        append_parts(&sample, parts + progress.first, progress.taken - progress.first,
                     job->context->threads, &progress.failure);
    }
    if (!gsc_progress_end(&progress, error))
        return false;
    if (!sample.rows)
        return gsc_refuse(
            error, GSC_FAILURE_DATA, "%s",
            options.images ? "every training image is too small for a descriptor; set image.resize "
                             "or lower descriptor.margin"
                           : "every training array is empty");
    if (!normalise(job, &sample, error))
        return false;
    gsc_array_set_put(job->output, "descriptors", &sample);
    return true;
}
