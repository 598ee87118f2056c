/* Let the covariance be U' diag(e) U, with an axis in each row of U, and let f be the floor times
 * the mean of e. Then
 *
 *     PCA:  W = c diag(e + f)^-1/2 U          (its leading rows)
 *     ZCA:  W = c U' diag(e + f)^-1/2 U
 *
 * ZCA turns PCA's result back to the descriptor's own coordinates, so a patch stays a picture. The
 * floor keeps the weakest axes, which hold mostly noise, from growing as strong as the rest. Axis k
 * comes out with the variance c^2 e_k / (e_k + f), and c makes these add up to the sum of e. */
#include "features/whitening.h"

#include <math.h>

#include "core/blas.h"
#include "core/error.h"
#include "core/matrix.h"
#include "core/memory.h"
#include "core/symmetric.h"

const char *const gsc_whitening_names[] = {"none", "pca", "zca", NULL};

enum { BLOCK_ROWS = 256 };

/* An eigenvalue below this share of the largest is rounding error, and its axis maps to zero. */
static const double LEAST_EIGENVALUE = 1e-6;

gsc_status gsc_whitening_check(const gsc_whitening_options *options, size_t size,
                               gsc_error *error) {
    if (options->method == GSC_WHITENING_NONE)
        return GSC_OK;
    if (options->method != GSC_WHITENING_PCA && options->size)
        return GSC_FAIL(error, GSC_INVALID,
                        "whitening.size is %zu, but zca keeps every value; use pca, or a size of 0",
                        options->size);
    if (!(options->floor >= 0 && isfinite(options->floor)))
        return GSC_FAIL(error, GSC_INVALID, "whitening.floor must be 0 or more, not %g",
                        options->floor);
    if (size <= options->passed || size > GSC_WHITENING_LIMIT)
        return GSC_FAIL(error, GSC_INVALID,
                        "whitening takes descriptors of %zu to %d values, not %zu",
                        options->passed + 1, GSC_WHITENING_LIMIT, size);
    if (options->size > size - options->passed)
        return GSC_FAIL(error, GSC_INVALID,
                        "whitening.size is %zu, but a descriptor has only %zu values to whiten",
                        options->size, size - options->passed);
    return GSC_OK;
}

size_t gsc_whitened_size(const gsc_whitening_options *options, size_t size) {
    const bool shrinks = options->method == GSC_WHITENING_PCA && options->size;
    return shrinks ? options->size + options->passed : size;
}

/* The lower triangle of the covariance of the first n values, scaled to a trace of 1 or 0. Double
 * precision takes the square of any float. Failure shows in `arena`. */
static float *find_covariance(gsc_view sample, const float *mean, size_t n, gsc_arena *arena) {
    double *block = gsc_arena_take(arena, BLOCK_ROWS * n, sizeof *block);
    double *sums = gsc_arena_zeros(arena, n * n, sizeof *sums);
    float *covariance = gsc_arena_take(arena, n * n, sizeof *covariance);
    if (arena->failed)
        return NULL;
    for (size_t first = 0; first < sample.rows; first += BLOCK_ROWS) {
        const size_t rows = gsc_min(BLOCK_ROWS, sample.rows - first);
        for (size_t i = 0; i < rows; i++)
            for (size_t k = 0; k < n; k++)
                block[i * n + k] = (double)gsc_view_row(sample, first + i)[k] - mean[k];
        cblas_dsyrk(CblasRowMajor, CblasLower, CblasTrans, (int)n, (int)rows, 1, block, (int)n, 1,
                    sums, (int)n);
    }
    const double trace = cblas_dasum((int)n, sums, (int)n + 1);
    for (size_t i = 0; i < n * n; i++)
        covariance[i] = trace > 0 ? (float)(sums[i] / trace) : 0;
    return covariance;
}

/* Replaces the first `kept` of n eigenvalues, whose sum is 1, by the factors c (e + f)^-1/2. */
static void find_gains(float *values, size_t n, size_t kept, double floor) {
    const double least = LEAST_EIGENVALUE * values[0];
    double variance = 0;
    for (size_t k = 0; k < kept; k++) {
        const double e = values[k], squared_gain = e > least ? 1 / (e + floor / (double)n) : 0;
        variance += squared_gain * e;
        values[k] = (float)sqrt(squared_gain);
    }
    if (variance > 0)
        cblas_sscal((int)kept, (float)(1 / sqrt(variance)), values, 1);
}

/* Fills a matrix of zeros. */
static gsc_status fit(gsc_matrix w, gsc_view sample, const float *mean,
                      const gsc_whitening_options *options, gsc_arena *arena, gsc_error *error) {
    const size_t n = w.cols - options->passed, kept = w.rows - options->passed;
    float *gains = gsc_arena_take(arena, n, sizeof *gains);
    float *axes = find_covariance(sample, mean, n, arena);
    if (arena->failed)
        return gsc_no_memory(error);
    const gsc_status status = gsc_eigenvectors(axes, n, gains, error);
    if (status != GSC_OK)
        return status;

    find_gains(gains, n, kept, options->floor);
    if (options->method == GSC_WHITENING_PCA) {
        for (size_t k = 0; k < kept; k++)
            cblas_saxpy((int)n, gains[k], axes + k * n, 1, gsc_matrix_row(w, k), 1);
    } else {
        for (size_t k = 0; k < n; k++)
            cblas_sscal((int)n, sqrtf(gains[k]), axes + k * n, 1);
        cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (int)n, (int)n, (int)n, 1, axes,
                    (int)n, axes, (int)n, 0, w.data, (int)w.cols);
    }
    for (size_t k = 0; k < options->passed; k++)
        gsc_matrix_row(w, kept + k)[n + k] = 1;
    return GSC_OK;
}

gsc_status gsc_whitening_fit(gsc_matrix *whitening, gsc_view sample, const float *mean,
                             const gsc_whitening_options *options, gsc_error *error) {
    gsc_arena arena = {0};
    const int threads = gsc_blas_serial();
    gsc_status status =
        gsc_matrix_new(whitening, gsc_whitened_size(options, sample.cols), sample.cols, error);
    if (status == GSC_OK)
        status = fit(*whitening, sample, mean, options, &arena, error);
    if (status != GSC_OK)
        gsc_matrix_free(whitening);
    gsc_blas_restore(threads);
    gsc_arena_free(&arena);
    return status;
}
