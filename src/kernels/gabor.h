/* The inner loops of the Gabor descriptor. features/gabor.c derives the filters. */
#pragma once

#include "kernels/cpu.h"

enum {
    GSC_GABOR_ORIENTATIONS = 4,
    GSC_GABOR_PLANES = 5,       /* one for each filter of gsc_gabor_tap, in its order */
    GSC_GABOR_BLOCK = 16,       /* every `count` of floats or points below is a multiple of this */
    GSC_GABOR_PITCH_BLOCK = 32, /* and a plane's length, of this */
};

/* The five 1-D filters at one distance from their centre. The sines are odd, the others even. Tap
 * 0 is applied from both sides like the rest, so it holds half of its value. */
typedef struct {
    float gauss, cosine, sine, diagonal_cosine, diagonal_sine;
} gsc_gabor_tap;

typedef struct {
    const gsc_gabor_tap *taps; /* at distances 0 to radius */
    size_t radius;
    float diagonal_bias; /* a diagonal filter's response to a constant 1 */
} gsc_gabor_filters;

/* A weighted sum of neighbouring points, each of GSC_GABOR_ORIENTATIONS floats. */
typedef struct {
    const float *points;
    const float *weights; /* one for each float */
} gsc_gabor_window;

typedef struct {
    /* De-interleaves a row: float i goes to array i % `piles`. The arrays of `size` are
     * adjacent. */
    void (*deal)(const float *row, size_t piles, size_t size, float *dealt);

    /* Filters down the 2 radius + 1 `rows`. Writes GSC_GABOR_PLANES planes of `count` floats. */
    void (*filter_down)(const gsc_gabor_filters *filters, const float *const *rows, size_t count,
                        float *planes);

    /* Filters along the planes, which are `pitch` floats apart, and writes each point's magnitude
     * at each orientation. Point i's 2 radius + 1 neighbours are at `offsets` + i. */
    void (*filter_along)(const gsc_gabor_filters *filters, const float *planes, size_t pitch,
                         const size_t *offsets, size_t count, float *magnitudes);

    /* The weighted sum of `taps` rows of `count` points. */
    void (*blur_down)(const float *const *rows, const float *weights, size_t taps, size_t count,
                      float *blurred);

    /* Sums windows of `count` floats. Window i's point goes to sums + i * pitch. */
    void (*blur_along)(const gsc_gabor_window *windows, size_t window_count, size_t count,
                       float *sums, size_t pitch);

    /* Writes the square roots of `sums`, each row divided by its length, or by `floor` if that is
     * larger. It overwrites `sums`. */
    void (*normalise)(gsc_matrix sums, float floor, float *descriptors);
} gsc_gabor_kernel;

extern const gsc_gabor_kernel gsc_gabor_portable, gsc_gabor_avx2, gsc_gabor_avx512;
