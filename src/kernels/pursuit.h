/* The inner loops of a greedy search for one descriptor's words.
 *
 * Arrays need no alignment, but are faster with GSC_ALIGNMENT. "Padded" rows are filled with zeros
 * to a multiple of GSC_PURSUIT_PADDING values.
 *
 * The searches for non-negative codes report a word's excess, d . r - lambda, and its index in one
 * key: the float's bits, with the index in place of the lowest ones. Positive floats order as their
 * bits do, so an integer maximum finds both at once. A key of 0 means that no excess is positive.
 */
#pragma once

#include <string.h>

#include "kernels/cpu.h"

enum {
    GSC_PURSUIT_PADDING = 16,
    GSC_PURSUIT_PANEL = 64,     /* the most columns of a panel */
    GSC_PURSUIT_INDICES = 4096, /* a key's index is below this */
};

/* A matrix whose rows lie anywhere. Their width is a multiple of GSC_PURSUIT_PANEL. */
typedef struct {
    float **rows;
    size_t cols;
} gsc_scattered;

/* A weighted sum of a few rows of a matrix. */
typedef struct {
    const uint32_t *words;
    const float *values;
    size_t count;
} gsc_blend;

typedef struct {
    double xx, xr, rr; /* the inner products of a descriptor x and its residual r */
} gsc_fit;

/* The first of the largest values in a row. NaN never counts, and {0, 0} means that none is
 * positive. */
typedef struct {
    float height;
    uint32_t index;
} gsc_peak;

typedef struct {
    /* Each row's length, in double precision. */
    void (*lengths)(gsc_view rows, double *lengths);

    /* Multiplies `rows` by a padded panel. The product's rows are `stride` apart. Every
     * value is summed in one order, so its bits depend on its two vectors alone. */
    void (*multiply)(gsc_view rows, gsc_view panel, float *product, size_t stride);

    /* Writes `count` columns of GSC_PURSUIT_PADDING rows, GSC_PURSUIT_PANEL apart, each at
     * `outputs[i] + at`.
     */
    void (*transpose)(const float *product, size_t count, float *const *outputs, size_t at);

    /* The best key in each column of a `count` x GSC_PURSUIT_PANEL product; rows are the indices.
     */
    void (*column_keys)(const float *product, size_t count, float lambda, int32_t *keys);

    /* The best key in `responses` less a mixture of the rows of `gram`. */
    int32_t (*best_key)(const float *responses, gsc_scattered gram, gsc_blend code, float lambda);

    /* Writes r, which is x less a mixture of words. All three are padded. */
    gsc_fit (*residual)(const float *x, gsc_view words, gsc_blend code, float *r);

    /* The inner products of a padded vector with `count` chosen rows of padded words. */
    void (*responses)(const float *vector, gsc_view words, const uint32_t *chosen, size_t count,
                      double *products);

    /* u = H v and H += scale u u^T, for a symmetric H of order `count`. H and u are padded. */
    void (*apply)(const double *h, size_t stride, size_t count, const double *v, double *u);
    void (*update)(double *h, size_t stride, size_t count, const double *u, double scale);

    /* The rest serve signed codes, on rows whose width is a multiple of GSC_PURSUIT_PANEL.
     * Writes a mixture of the rows of `gram`. */
    void (*mix)(gsc_scattered gram, gsc_blend code, float *mixed);

    /* Replaces b with |a - b|, times the scales unless they are NULL, and returns its peak. */
    gsc_peak (*largest_difference)(const float *a, float *b, const float *scales, size_t width);

    /* As a level t falls from `level`, each response c falls by its slope s times as much. This is
     * the peak of the levels at which |c| = t. It leaves out a response that gains on t at a rate
     * below 1e-4, as that of a repeated word does through rounding. */
    gsc_peak (*next_entry)(const float *responses, const float *slopes, size_t width, float level);
} gsc_pursuit_kernels;

extern const gsc_pursuit_kernels gsc_pursuit_portable, gsc_pursuit_avx2, gsc_pursuit_avx512;

static inline uint32_t gsc_key_index(int32_t key) {
    return (uint32_t)key % GSC_PURSUIT_INDICES;
}

/* The excess, rounded up: no word in the search had more. */
static inline float gsc_key_excess(int32_t key) {
    const int32_t bits = key | (GSC_PURSUIT_INDICES - 1);
    float excess;
    memcpy(&excess, &bits, sizeof excess);
    return key ? excess : 0;
}
