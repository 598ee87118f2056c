/* The loops of pursuit.h, written once on the compiler's vector types. Each of pursuit.c,
 * pursuit_avx2.c and pursuit_avx512.c compiles them for the width of its own registers. */
#pragma once

#include <math.h>

#include "kernels/pursuit.h"

#if defined(__AVX512F__)
enum { VECTOR_BYTES = 64, PRODUCT_VECTORS = 4 };
#elif defined(__AVX2__)
enum { VECTOR_BYTES = 32, PRODUCT_VECTORS = 2 };
#else
enum { VECTOR_BYTES = 16, PRODUCT_VECTORS = 2 };
#endif

typedef float floats __attribute__((vector_size(VECTOR_BYTES), may_alias, aligned(4)));
typedef double doubles __attribute__((vector_size(VECTOR_BYTES), may_alias, aligned(8)));
typedef int32_t ints __attribute__((vector_size(VECTOR_BYTES), may_alias, aligned(4)));

enum {
    LANES = VECTOR_BYTES / sizeof(float),
    DOUBLE_LANES = VECTOR_BYTES / sizeof(double),
    PANEL_VECTORS = GSC_PURSUIT_PANEL / LANES,
    PRODUCT_ROWS = 6, /* by PRODUCT_VECTORS sums, which fill three quarters of the registers */
    NARROW_ROWS = 8,  /* the same for a panel that has fewer vectors */
    CHAINS = 4,       /* independent sums that hide the latency of one */
};

static inline doubles squares(const float *values) {
    typedef float narrow __attribute__((vector_size(VECTOR_BYTES / 2), may_alias, aligned(4)));
    const doubles wide = __builtin_convertvector(*(const narrow *)values, doubles);
    return wide * wide;
}

static inline void lengths(gsc_view rows, double *lengths) {
    for (size_t i = 0; i < rows.rows; i++) {
        const float *row = rows.data + i * rows.cols;
        doubles sums[CHAINS] = {0};
        size_t c = 0;
        for (; c + (size_t)CHAINS * DOUBLE_LANES <= rows.cols; c += (size_t)CHAINS * DOUBLE_LANES)
            for (size_t v = 0; v < CHAINS; v++)
                sums[v] += squares(row + c + v * DOUBLE_LANES);
        for (; c + DOUBLE_LANES <= rows.cols; c += DOUBLE_LANES)
            sums[0] += squares(row + c);
        sums[0] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        double sum = 0;
        for (; c < rows.cols; c++)
            sum += (double)row[c] * row[c];
        for (size_t l = 0; l < DOUBLE_LANES; l += 2)
            sum += sums[0][l] + sums[0][l + 1];
        lengths[i] = sqrt(sum);
    }
}

/* Takes `height` rows at a time, and `vectors` of the panel's columns from `offset` on. */
__attribute__((always_inline)) static inline void multiply_strip(gsc_view rows, gsc_view panel,
                                                                 float *product, size_t stride,
                                                                 size_t offset, size_t height,
                                                                 size_t vectors) {
    for (size_t first = 0; first < rows.rows; first += height) {
        size_t places[NARROW_ROWS];
        floats sums[NARROW_ROWS][PRODUCT_VECTORS] = {0};
        for (size_t i = 0; i < height; i++) /* a short block repeats its last row */
            places[i] = first + i < rows.rows ? first + i : rows.rows - 1;
        for (size_t c = 0; c < rows.cols; c++) {
            const floats *line = (const floats *)(panel.data + c * panel.cols + offset);
            __builtin_prefetch(rows.data + (first + height) * rows.cols + c * height);
#pragma GCC unroll 8
            for (size_t i = 0; i < height; i++)
                for (size_t v = 0; v < vectors; v++)
                    sums[i][v] += rows.data[places[i] * rows.cols + c] * line[v];
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < height; i++)
            for (size_t v = 0; v < vectors; v++)
                ((floats *)(product + places[i] * stride + offset))[v] = sums[i][v];
    }
}

static inline void multiply(gsc_view rows, gsc_view panel, float *product, size_t stride) {
    const size_t strip = (size_t)PRODUCT_VECTORS * LANES;
    size_t offset = 0;
    for (; offset + strip <= panel.cols; offset += strip)
        multiply_strip(rows, panel, product, stride, offset, PRODUCT_ROWS, PRODUCT_VECTORS);
    for (; offset < panel.cols; offset += LANES)
        multiply_strip(rows, panel, product, stride, offset, NARROW_ROWS, 1);
}

/* Four perfect shuffles transpose a square of 16 by 16. */
static inline void transpose(const float *product, size_t count, float *const *outputs, size_t at) {
    enum { SIDE = GSC_PURSUIT_PADDING, HALF = SIDE * SIDE / 2 };
    _Alignas(VECTOR_BYTES) float squares[2][2 * HALF];
    for (size_t first = 0; first < count; first += SIDE) {
        for (size_t j = 0; j < SIDE; j++)
            memcpy(squares[0] + j * SIDE, product + j * GSC_PURSUIT_PANEL + first,
                   sizeof(float[SIDE]));
#pragma GCC unroll 4
        for (size_t round = 0; round < 4; round++)
            for (size_t k = 0; k < HALF; k++) {
                squares[~round % 2][2 * k] = squares[round % 2][k];
                squares[~round % 2][2 * k + 1] = squares[round % 2][HALF + k];
            }
        for (size_t i = 0; i < SIDE && first + i < count; i++)
            memcpy(outputs[first + i] + at, squares[0] + i * SIDE, sizeof(float[SIDE]));
    }
}

static inline ints keep_best(ints best, floats excess, ints index) {
    const ints key = ((ints)excess & -GSC_PURSUIT_INDICES) | index;
    ints larger;
#pragma omp simd
    for (size_t l = 0; l < LANES; l++)
        larger[l] = key[l] > best[l] ? key[l] : best[l];
    return larger;
}

static inline void column_keys(const float *product, size_t count, float lambda, int32_t *keys) {
    for (size_t offset = 0; offset < PANEL_VECTORS; offset += CHAINS) {
        const floats *row = (const floats *)product + offset;
        ints best[CHAINS] = {0}, index = {0};
        for (size_t i = 0; i < count; i++, row += PANEL_VECTORS, index += 1)
            for (size_t v = 0; v < CHAINS; v++)
                best[v] = keep_best(best[v], row[v] - lambda, index);
        for (size_t v = 0; v < CHAINS; v++)
            ((ints *)keys)[offset + v] = best[v];
    }
}

static inline int32_t best_key(const float *responses, gsc_scattered gram, gsc_blend code,
                               float lambda) {
    ints best = {0}, index;
    for (int32_t l = 0; l < LANES; l++)
        index[l] = l;
    for (size_t first = 0; first < gram.cols; first += (size_t)CHAINS * LANES) {
        floats excess[CHAINS];
        for (size_t v = 0; v < CHAINS; v++)
            excess[v] = ((const floats *)(responses + first))[v] - lambda;
        for (size_t k = 0; k < code.count; k++) {
            const floats *row = (const floats *)(gram.rows[code.words[k]] + first);
            for (size_t v = 0; v < CHAINS; v++)
                excess[v] -= code.values[k] * row[v];
        }
        for (size_t v = 0; v < CHAINS; v++, index += LANES)
            best = keep_best(best, excess[v], index);
    }
    int32_t key = 0;
#pragma omp simd reduction(max : key)
    for (size_t l = 0; l < LANES; l++)
        key = best[l] > key ? best[l] : key;
    return key;
}

static inline gsc_fit residual(const float *x, gsc_view words, gsc_blend code, float *r) {
    for (size_t c = 0; c < words.cols; c += LANES) {
        floats rest = *(const floats *)(x + c);
        for (size_t k = 0; k < code.count; k++)
            rest -= code.values[k] * *(const floats *)(words.data + code.words[k] * words.cols + c);
        *(floats *)(r + c) = rest;
    }
    double xx = 0, xr = 0, rr = 0;
#pragma omp simd reduction(+ : xx, xr, rr)
    for (size_t c = 0; c < words.cols; c++) {
        xx += (double)x[c] * x[c];
        xr += (double)x[c] * r[c];
        rr += (double)r[c] * r[c];
    }
    return (gsc_fit){xx, xr, rr};
}

/* Adds up by halves, in registers. */
static inline float lane_sum(floats vector) {
    typedef float quad __attribute__((vector_size(4 * sizeof(float))));
    quad parts[LANES / 4];
    memcpy(parts, &vector, sizeof parts);
    for (size_t half = LANES / 8; half; half /= 2)
        for (size_t q = 0; q < half; q++)
            parts[q] += parts[q + half];
    return (parts[0][0] + parts[0][2]) + (parts[0][1] + parts[0][3]);
}

static inline void responses(const float *vector, gsc_view words, const uint32_t *chosen,
                             size_t count, double *products) {
    for (size_t first = 0; first < count; first += CHAINS) {
        const floats *rows[CHAINS];
        floats sums[CHAINS] = {0};
        size_t places[CHAINS];
        for (size_t k = 0; k < CHAINS; k++) {
            places[k] = first + k < count ? first + k : count - 1;
            rows[k] = (const floats *)(words.data + chosen[places[k]] * words.cols);
        }
        for (size_t v = 0; v < words.cols / LANES; v++)
            for (size_t k = 0; k < CHAINS; k++)
                sums[k] += rows[k][v] * ((const floats *)vector)[v];
#pragma GCC unroll 4
        for (size_t k = 0; k < CHAINS; k++)
            products[places[k]] = lane_sum(sums[k]);
    }
}

static inline void apply(const double *h, size_t stride, size_t count, const double *v, double *u) {
    for (size_t c = 0; c < count; c += (size_t)2 * DOUBLE_LANES) {
        doubles sums[2] = {0};
        for (size_t k = 0; k < count; k++)
            for (size_t half = 0; half < 2; half++)
                sums[half] += v[k] * ((const doubles *)(h + k * stride + c))[half];
        for (size_t half = 0; half < 2; half++)
            ((doubles *)(u + c))[half] = sums[half];
    }
}

static inline void update(double *h, size_t stride, size_t count, const double *u, double scale) {
    for (size_t c = 0; c < count; c += (size_t)2 * DOUBLE_LANES) {
        const doubles *part = (const doubles *)(u + c);
        const doubles scaled[2] = {scale * part[0], scale * part[1]};
        for (size_t k = 0; k < count; k++) {
            const double weight = u[k];
            for (size_t half = 0; half < 2; half++)
                ((doubles *)(h + k * stride + c))[half] += weight * scaled[half];
        }
    }
}

static inline void mix(gsc_scattered gram, gsc_blend code, float *mixed) {
    for (size_t first = 0; first < gram.cols; first += (size_t)CHAINS * LANES) {
        floats sums[CHAINS] = {0};
        for (size_t k = 0; k < code.count; k++) {
            const floats *row = (const floats *)(gram.rows[code.words[k]] + first);
            for (size_t v = 0; v < CHAINS; v++)
                sums[v] += code.values[k] * row[v];
        }
        for (size_t v = 0; v < CHAINS; v++)
            ((floats *)(mixed + first))[v] = sums[v];
    }
}

/* The peak so far in each lane, with the place of its vector. */
typedef struct {
    floats heights;
    ints places;
} peaks;

static inline void climb(peaks *best, floats heights, size_t place) {
    const ints higher = heights > best->heights;
    best->heights = (floats)(((ints)heights & higher) | ((ints)best->heights & ~higher));
    best->places = ((int32_t)place & higher) | (best->places & ~higher);
}

static inline gsc_peak summit(peaks best) {
    const ints bits = (ints)best.heights;
    int32_t top = 0;
    uint32_t index = UINT32_MAX;
#pragma omp simd reduction(max : top)
    for (size_t l = 0; l < LANES; l++)
        top = bits[l] > top ? bits[l] : top;
    const ints places = best.places | (bits != top);
#pragma omp simd reduction(min : index)
    for (uint32_t l = 0; l < LANES; l++)
        index = ((uint32_t)places[l] | l) < index ? (uint32_t)places[l] | l : index;
    return (gsc_peak){best.heights[index % LANES], index};
}

static inline gsc_peak largest_difference(const float *a, float *b, const float *scales,
                                          size_t width) {
    peaks best = {0};
    for (size_t j = 0; j < width; j += LANES) {
        const floats difference = *(const floats *)(a + j) - *(const floats *)(b + j);
        floats size = (floats)((ints)difference & INT32_MAX);
        if (scales)
            size *= *(const floats *)(scales + j);
        *(floats *)(b + j) = size;
        climb(&best, size, j);
    }
    return summit(best);
}

static inline gsc_peak next_entry(const float *responses, const float *slopes, size_t width,
                                  float level) {
    peaks best = {0};
    for (size_t j = 0; j < width; j += LANES) {
        const floats slope = *(const floats *)(slopes + j);
        const ints end = (ints)(*(const floats *)(responses + j) - level * slope);
        const floats rate = 1 - (floats)((ints)slope ^ (end & INT32_MIN));
        const floats meeting = (floats)(end & INT32_MAX) / rate;
        climb(&best, (floats)((ints)meeting & (rate > 1e-4F)), j);
    }
    return summit(best);
}

#define GSC_PURSUIT_LOOPS                                                                          \
    {                                                                                              \
        lengths, multiply, transpose, column_keys, best_key, residual, responses, apply, update,   \
            mix, largest_difference, next_entry                                                    \
    }
