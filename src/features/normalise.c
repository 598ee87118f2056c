#include "features/normalise.h"

#include <float.h>
#include <math.h>

#include "core/blas.h"
#include "core/matrix.h"

/* Descriptors are whitened in blocks of this many floats, which fit the cache and the stack. */
enum { BLOCK = 4 * GSC_WHITENING_LIMIT };

/* Writes scale * W (x - mean) for one block of rows, starting at `first`, and returns the number of
 * rows. `whitened` may overlap those rows. */
static size_t whiten_block(const gsc_normaliser *normaliser, float scale, gsc_view descriptors,
                           size_t first, float *whitened) {
    const size_t n = descriptors.cols, rows = gsc_min(BLOCK / n, descriptors.rows - first);
    const float *mean = normaliser->mean.data;
    float centred[BLOCK];
    for (size_t i = 0; i < rows; i++)
        for (size_t k = 0; k < n; k++)
            centred[i * n + k] = (gsc_view_row(descriptors, first + i)[k] - mean[k]) * scale;
    GSC_SERIAL_BLAS;
    gsc_inner_products((gsc_view){centred, rows, n}, gsc_matrix_view(normaliser->whitening),
                       whitened);
    return rows;
}

/* The sum of the rows' lengths, before they are scaled. */
static double total_length(const gsc_normaliser *normaliser, gsc_view rows) {
    const size_t m = normaliser->whitening.rows;
    float whitened[BLOCK];
    double total = 0;
    for (size_t i = 0; !m && i < rows.rows; i++)
        total +=
            sqrt(gsc_squared_distance(gsc_view_row(rows, i), normaliser->mean.data, rows.cols));
    for (size_t first = 0, count = 0; m && first < rows.rows; first += count) {
        count = whiten_block(normaliser, 1, rows, first, whitened);
        for (size_t i = 0; i < count; i++)
            total += sqrt(gsc_dot(whitened + i * m, whitened + i * m, m));
    }
    return total;
}

static double mean_length(const gsc_normaliser *normaliser, gsc_view sample, int threads) {
    double totals[GSC_PARTS], total = 0;
#pragma omp parallel for num_threads(threads)
    for (size_t p = 0; p < GSC_PARTS; p++)
        totals[p] = total_length(normaliser, gsc_view_part(sample, p, GSC_PARTS));
    for (size_t p = 0; p < GSC_PARTS; p++)
        total += totals[p];
    return total / (double)sample.rows;
}

gsc_status gsc_normaliser_fit(gsc_normaliser *normaliser, gsc_view sample,
                              gsc_whitening_options whitening, gsc_error *error) {
    *normaliser = (gsc_normaliser){0};
    if (!sample.rows || !sample.cols)
        return GSC_FAIL(error, GSC_INVALID, "there are no training descriptors");

    gsc_auto(gsc_normaliser) made = {0};
    whitening.threads = whitening.threads > 1 ? whitening.threads : 1;
    GSC_CHECK(gsc_whitening_check(&whitening, sample.cols, error));
    GSC_CHECK(gsc_matrix_new(&made.mean, 1, sample.cols, error));
    float *mean = made.mean.data;
    if (!gsc_view_mean(sample, whitening.threads, mean))
        return gsc_no_memory(error);
    if (!gsc_view_is_finite(gsc_matrix_view(made.mean)))
        return GSC_FAIL(error, GSC_INVALID, "the training descriptors hold NaN or infinity");
    if (whitening.method != GSC_WHITENING_NONE)
        GSC_CHECK(gsc_whitening_fit(&made.whitening, sample, mean, &whitening, error));
    const double length = mean_length(&made, sample, whitening.threads);
    made.scale = length >= FLT_MIN ? (float)(1 / length) : 1;
    *normaliser = made;
    made = (gsc_normaliser){0};
    return GSC_OK;
}

void gsc_normaliser_apply(const gsc_normaliser *normaliser, gsc_matrix *descriptors) {
    const float *mean = normaliser->mean.data, scale = normaliser->scale;
    const gsc_view given = gsc_matrix_view(*descriptors);
    if (normaliser->whitening.rows) {
        descriptors->cols = normaliser->whitening.rows;
        for (size_t first = 0; first < given.rows;)
            first +=
                whiten_block(normaliser, scale, given, first, gsc_matrix_row(*descriptors, first));
        return;
    }
    for (size_t i = 0; i < given.rows; i++) {
        float *row = gsc_matrix_row(*descriptors, i);
        for (size_t k = 0; k < given.cols; k++)
            row[k] = (row[k] - mean[k]) * scale;
    }
}

void gsc_normaliser_free(gsc_normaliser *normaliser) {
    gsc_matrix_free(&normaliser->mean);
    gsc_matrix_free(&normaliser->whitening);
    *normaliser = (gsc_normaliser){0};
}
