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

#include <float.h>
#include <math.h>

#include "core/blas.h"
#include "core/matrix.h"
#include "core/symmetric.h"

const char *const gsc_whitening_names[] = {"none", "pca", "zca", NULL};

enum {
    BLOCK_ROWS = 256,
    PART_VALUES = 1 << 23, /* the most doubles in a covariance's parts after the first */
};

/* An axis with less than this share of the variance of the columns that it is made from holds only
 * single-precision rounding error, and maps to zero. Unrelated columns have no effect on this. */
static const double LEAST_OWN_SHARE = 1e-9;

/* Double precision does not resolve an eigenvalue below this share of the largest. */
static const double LEAST_EIGENVALUE = 1e-13;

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

/* The covariance of a descriptor's first n values, which is later replaced by its axes. */
typedef struct {
    size_t n;
    double *axes;      /* n x n */
    double *values;    /* the eigenvalues, and then the gains */
    double *variances; /* the variance of each column */
    double *noise;     /* the variance that rounding may have given each column */
    double trace;
} spectrum;

/* Fills the lower triangle of `axes`, which starts as zeros. Squares cannot overflow a double.
 * `axes` and `blocks` have room for each part of the sample. */
static void find_covariance(spectrum *s, gsc_view sample, const float *mean, double *blocks,
                            size_t parts, int threads) {
    const size_t n = s->n;
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (size_t p = 0; p < parts; p++) {
        const gsc_view part = gsc_view_part(sample, p, parts);
        double *block = blocks + p * BLOCK_ROWS * n;
        gsc_blas_serial();
        for (size_t first = 0; first < part.rows; first += BLOCK_ROWS) {
            const size_t rows = gsc_min(BLOCK_ROWS, part.rows - first);
            for (size_t i = 0; i < rows; i++)
                for (size_t k = 0; k < n; k++)
                    block[i * n + k] = (double)gsc_view_row(part, first + i)[k] - mean[k];
            cblas_dsyrk(CblasRowMajor, CblasLower, CblasTrans, (int)n, (int)rows,
                        1 / (double)sample.rows, block, (int)n, 1, s->axes + p * n * n, (int)n);
        }
    }
    for (size_t p = 1; p < parts; p++)
        cblas_daxpy((int)(n * n), 1, s->axes + p * n * n, 1, s->axes, 1);
    for (size_t k = 0; k < n; k++) {
        const double step = (double)FLT_EPSILON * mean[k];
        s->variances[k] = s->axes[k * n + k];
        s->noise[k] = LEAST_OWN_SHARE * s->variances[k] + step * step;
        s->trace += s->variances[k];
    }
}

/* Refuses a column that whitening should amplify, but whose variance is too small to resolve. */
static gsc_status check_widths(const spectrum *s, size_t kept, double floor, gsc_error *error) {
    const double least = LEAST_EIGENVALUE * s->values[0];
    if (s->values[kept - 1] > least || floor / (double)s->n > LEAST_OWN_SHARE)
        return GSC_OK;
    for (size_t k = 0; k < s->n; k++)
        if (s->variances[k] > s->noise[k] && s->variances[k] < 100 * least)
            return GSC_FAIL(error, GSC_INVALID,
                            "column %zu of the descriptors (from 0) is %.0e times narrower than "
                            "their widest axis, which is too narrow to whiten; rescale the columns",
                            k, sqrt(s->values[0] / s->variances[k]));
    return GSC_OK;
}

static double noise_along(const spectrum *s, size_t axis) {
    double noise = 0;
    for (size_t k = 0; k < s->n; k++)
        noise += s->axes[axis * s->n + k] * s->axes[axis * s->n + k] * s->noise[k];
    return noise;
}

/* Replaces the first `kept` eigenvalues by the factors c (e + f)^-1/2. */
static void find_gains(const spectrum *s, size_t kept, double floor) {
    const double least = LEAST_EIGENVALUE * s->values[0];
    double variance = 0;
    for (size_t k = 0; k < kept; k++) {
        const bool varies = s->values[k] > fmax(least, noise_along(s, k));
        const double e = varies ? s->values[k] / s->trace : 0;
        const double squared_gain = varies ? 1 / (e + floor / (double)s->n) : 0;
        variance += squared_gain * e;
        s->values[k] = sqrt(squared_gain);
    }
    if (variance > 0)
        cblas_dscal((int)kept, 1 / sqrt(variance), s->values, 1);
}

/* Writes the first `kept` rows of W. `block` is workspace of BLOCK_ROWS rows. */
static void write_map(gsc_matrix w, const spectrum *s, size_t kept, bool turn_back, double *block) {
    const size_t n = s->n;
    for (size_t k = 0; k < kept; k++)
        cblas_dscal((int)n, turn_back ? sqrt(s->values[k]) : s->values[k], s->axes + k * n, 1);
    for (size_t first = 0; first < kept; first += BLOCK_ROWS) {
        const size_t rows = gsc_min(BLOCK_ROWS, kept - first);
        if (turn_back)
            cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (int)rows, (int)n, (int)n, 1,
                        s->axes + first, (int)n, s->axes, (int)n, 0, block, (int)n);
        const double *values = turn_back ? block : s->axes + first * n;
        for (size_t i = 0; i < rows; i++)
            for (size_t k = 0; k < n; k++)
                gsc_matrix_row(w, first + i)[k] = (float)values[i * n + k];
    }
}

gsc_status gsc_whitening_fit(gsc_matrix *whitening, gsc_view sample, const float *mean,
                             const gsc_whitening_options *options, gsc_error *error) {
    GSC_SERIAL_BLAS;
    GSC_CHECK(
        gsc_matrix_new(whitening, gsc_whitened_size(options, sample.cols), sample.cols, error));
    const gsc_matrix w = *whitening;
    gsc_auto(gsc_arena) arena = {0};
    const size_t n = w.cols - options->passed, kept = w.rows - options->passed;
    const size_t parts =
        gsc_min(GSC_PARTS, 1 + gsc_min(PART_VALUES / (n * n), sample.rows / BLOCK_ROWS));
    spectrum s = {.n = n};
    s.axes = gsc_arena_zeros(&arena, parts * n * n, sizeof *s.axes);
    s.values = gsc_arena_take(&arena, n, sizeof *s.values);
    s.variances = gsc_arena_take(&arena, n, sizeof *s.variances);
    s.noise = gsc_arena_take(&arena, n, sizeof *s.noise);
    double *block = gsc_arena_take(&arena, parts * BLOCK_ROWS * n, sizeof *block);
    if (arena.failed)
        return gsc_no_memory(error);

    find_covariance(&s, sample, mean, block, parts, options->threads);
    GSC_CHECK(gsc_eigenvectors_double(s.axes, n, s.values, error));
    GSC_CHECK(check_widths(&s, kept, options->floor, error));
    find_gains(&s, kept, options->floor);
    write_map(w, &s, kept, options->method == GSC_WHITENING_ZCA, block);
    for (size_t k = 0; k < options->passed; k++)
        gsc_matrix_row(w, kept + k)[n + k] = 1;
    return GSC_OK;
}
