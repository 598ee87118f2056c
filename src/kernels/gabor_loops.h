/* The loops of gabor.h, on the compiler's vectors. A file that includes this first defines `lanes`,
 * a vector of 4, 8 or 16 floats, and then `fold`. */
#pragma once

#include <math.h>
#include <string.h>

#include "core/matrix.h"
#include "kernels/gabor.h"

enum { LANES = sizeof(lanes) / sizeof(float) };

typedef float quad __attribute__((vector_size(4 * sizeof(float))));

/* The sum of the groups of four lanes. */
static inline quad fold(lanes value);

static inline lanes load(const float *from) {
    lanes value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void store(float *to, lanes value) {
    memcpy(to, &value, sizeof value);
}

static inline void deal_by(const float *restrict row, size_t piles, size_t count,
                           float *restrict dealt) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        for (size_t pile = 0; pile < piles; pile++)
            dealt[pile * count + i] = row[i * piles + pile];
}

/* The compiler turns a known number of piles into shuffles. */
static void deal(const float *row, size_t piles, size_t count, float *dealt) {
    if (piles == 2)
        deal_by(row, 2, count, dealt);
    else if (piles == 3)
        deal_by(row, 3, count, dealt);
    else if (piles == 5)
        deal_by(row, 5, count, dealt);
    else
        deal_by(row, piles, count, dealt);
}

typedef struct {
    lanes even, odd;
} tap_pair;

/* Many of these loads straddle cache lines, and without `volatile` the compiler does each twice. */
static inline tap_pair load_pair(const float *before, const float *after) {
    typedef lanes unaligned_lanes __attribute__((aligned(sizeof(float)), may_alias));
    const lanes first = *(const volatile unaligned_lanes *)before;
    const lanes second = *(const volatile unaligned_lanes *)after;
    return (tap_pair){second + first, second - first};
}

static void filter_down(const gsc_gabor_filters *filters, const float *const *rows, size_t count,
                        float *planes) {
    const size_t radius = filters->radius;
    enum { VECTORS = 2, FLOATS = VECTORS * LANES };
    for (size_t x = 0; x < count; x += FLOATS) {
        lanes sums[VECTORS][GSC_GABOR_PLANES] = {0};
        for (size_t t = 0; t <= radius; t++) {
            const gsc_gabor_tap tap = filters->taps[t];
            for (size_t k = 0; k < VECTORS; k++) {
                const tap_pair pair =
                    load_pair(rows[radius - t] + x + k * LANES, rows[radius + t] + x + k * LANES);
                sums[k][0] += tap.gauss * pair.even;
                sums[k][1] += tap.cosine * pair.even;
                sums[k][2] += tap.sine * pair.odd;
                sums[k][3] += tap.diagonal_cosine * pair.even;
                sums[k][4] += tap.diagonal_sine * pair.odd;
            }
        }
        for (size_t k = 0; k < VECTORS; k++)
            for (size_t plane = 0; plane < GSC_GABOR_PLANES; plane++)
                store(planes + plane * count + x + k * LANES, sums[k][plane]);
    }
}

/* The squared magnitudes of LANES points: a vector for each orientation. */
static inline void find_energies(const gsc_gabor_filters *filters, const float *planes,
                                 size_t pitch, const size_t *offsets, float *energies) {
    const size_t radius = filters->radius;
    /* Each sum is named by its filter along the row and then its filter down the column. */
    lanes gg = {0}, cg = {0}, sg = {0}, gc = {0}, gs = {0}, cc = {0}, sc = {0}, cs = {0}, ss = {0};
    for (size_t t = 0; t <= radius; t++) {
        const gsc_gabor_tap tap = filters->taps[t];
        const float *before = planes + offsets[radius - t], *after = planes + offsets[radius + t];
        const tap_pair gauss = load_pair(before, after);
        gg += tap.gauss * gauss.even;
        cg += tap.cosine * gauss.even;
        sg += tap.sine * gauss.odd;
        gc += tap.gauss * load_pair(before + pitch, after + pitch).even;
        gs += tap.gauss * load_pair(before + 2 * pitch, after + 2 * pitch).even;
        const tap_pair cosine = load_pair(before + 3 * pitch, after + 3 * pitch);
        cc += tap.diagonal_cosine * cosine.even;
        sc += tap.diagonal_sine * cosine.odd;
        const tap_pair sine = load_pair(before + 4 * pitch, after + 4 * pitch);
        cs += tap.diagonal_cosine * sine.even;
        ss += tap.diagonal_sine * sine.odd;
    }
    cc -= filters->diagonal_bias * gg;
    const lanes real[] = {cg, cc - ss, gc, cc + ss}, imaginary[] = {sg, cs + sc, gs, cs - sc};
    for (size_t k = 0; k < GSC_GABOR_ORIENTATIONS; k++)
        store(energies + k * LANES, real[k] * real[k] + imaginary[k] * imaginary[k]);
}

static void filter_along(const gsc_gabor_filters *filters, const float *planes, size_t pitch,
                         const size_t *offsets, size_t count, float *magnitudes) {
    for (size_t x = 0; x < count; x += LANES) {
        float energies[GSC_GABOR_ORIENTATIONS * LANES];
        float *points = magnitudes + x * GSC_GABOR_ORIENTATIONS;
        find_energies(filters, planes + x, pitch, offsets, energies);
#pragma omp simd
        for (size_t i = 0; i < LANES; i++)
            for (size_t k = 0; k < GSC_GABOR_ORIENTATIONS; k++)
                points[i * GSC_GABOR_ORIENTATIONS + k] = sqrtf(energies[k * LANES + i]);
    }
}

static void blur_down(const float *const *rows, const float *weights, size_t taps, size_t count,
                      float *blurred) {
    enum { VECTORS = GSC_GABOR_ORIENTATIONS, FLOATS = VECTORS * LANES };
    for (size_t x = 0; x < count * GSC_GABOR_ORIENTATIONS; x += FLOATS) {
        lanes sums[VECTORS] = {0};
        for (size_t t = 0; t < taps; t++)
            for (size_t k = 0; k < VECTORS; k++)
                sums[k] += weights[t] * load(rows[t] + x + k * LANES);
        for (size_t k = 0; k < VECTORS; k++)
            store(blurred + x + k * LANES, sums[k]);
    }
}

static void blur_along(const gsc_gabor_window *windows, size_t window_count, size_t count,
                       float *sums, size_t pitch) {
    for (size_t i = 0; i < window_count; i++) {
        lanes sum = {0};
        for (size_t block = 0; block < count; block += GSC_GABOR_BLOCK)
            for (size_t k = 0; k < GSC_GABOR_BLOCK; k += LANES)
                sum += load(windows[i].weights + block + k) * load(windows[i].points + block + k);
        const quad point = fold(sum);
        memcpy(sums + i * pitch, &point, sizeof point);
    }
}

/* `count` is a whole number of points. */
static inline float sum_of(const float *values, size_t count) {
    lanes sum = {0};
    size_t k = 0;
    for (; k + LANES <= count; k += LANES)
        sum += load(values + k);
    quad folded = fold(sum);
    for (; k < count; k += GSC_GABOR_ORIENTATIONS)
        folded += (quad){values[k], values[k + 1], values[k + 2], values[k + 3]};
    return (folded[0] + folded[1]) + (folded[2] + folded[3]);
}

static void normalise(gsc_matrix sums, float floor, float *descriptors) {
    for (size_t i = 0; i < sums.rows; i++) {
        float *row = gsc_matrix_row(sums, i);
        const float squared_length = sum_of(row, sums.cols); /* of the roots */
        const float scale = 1 / (squared_length > floor * floor ? squared_length : floor * floor);
        for (size_t k = 0; k < sums.cols; k++)
            row[k] *= scale;
    }
    for (size_t k = 0; k < sums.rows * sums.cols; k++)
        descriptors[k] = sqrtf(sums.data[k]);
}

#define GSC_GABOR_LOOPS                                                                            \
    { deal, filter_down, filter_along, blur_down, blur_along, normalise }
