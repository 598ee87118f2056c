/* The plain encoder has no words: a cell's values are the mean or the maximum of its descriptors,
 * with their signs. Those of an empty cell are 0. */
#include "core/matrix.h"
#include "model/encoder.h"

static gsc_status prepare(gsc_encoder *encoder, gsc_error *error G_GNUC_UNUSED) {
    const gsc_normaliser normaliser = gsc_vocabulary_normaliser(encoder->vocabulary);
    encoder->size = normaliser.whitening.rows ? normaliser.whitening.rows : normaliser.mean.cols;
    return GSC_OK;
}

static gsc_status encode(const gsc_encoder *encoder, const gsc_image_job *job,
                         gsc_error *error G_GNUC_UNUSED) {
    const gsc_view x = job->descriptors;
    const bool largest = encoder->options.pooling == GSC_POOL_MAX;
    g_autofree size_t *counts = g_new0(size_t, job->cells.count);
    memset(job->vector, 0, encoder->size * sizeof *job->vector);
    for (size_t at = 0; at < job->cells.levels * x.rows; at++) {
        const float *row = gsc_view_row(x, at % x.rows);
        float *pooled = job->vector + job->cells.of[at] * x.cols;
        const size_t count = ++counts[job->cells.of[at]];
        const float share = 1 / (float)count;
        if (largest && count > 1)
            for (size_t k = 0; k < x.cols; k++)
                pooled[k] = row[k] > pooled[k] ? row[k] : pooled[k];
        else
            for (size_t k = 0; k < x.cols; k++)
                pooled[k] += (row[k] - pooled[k]) * share;
    }
    return GSC_OK;
}

const gsc_encoder_kind gsc_plain_encoder = {.prepare = prepare, .encode = encode};
