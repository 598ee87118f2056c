/* The loops of gabor.h, on the compiler's vectors. A file that includes this first defines `lanes`,
 * a vector of 4, 8 or 16 floats, and `fold`, which adds up its groups of four. */
#pragma once

#include <math.h>
#include <string.h>

#include "core/matrix.h"
#include "kernels/gabor.h"

enum { LANES = sizeof(lanes) / sizeof(float) };

static inline lanes load(const float *from) {
    lanes value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void store(float *to, lanes value) {
    memcpy(to, &value, sizeof value);
}

static void filter_down(const gsc_gabor_filters *filters, const float *const *rows, size_t count,
                        float *planes) {
    const size_t radius = filters->radius;
    for (size_t x = 0; x < count; x += LANES) {
        lanes sums[GSC_GABOR_PLANES] = {0};
        for (size_t t = 0; t <= radius; t++) {
            const gsc_gabor_tap tap = filters->taps[t];
            const lanes before = load(rows[radius - t] + x), after = load(rows[radius + t] + x);
            const lanes even = after + before, odd = after - before;
            sums[0] += tap.gauss * even;
            sums[1] += tap.cosine * even;
            sums[2] += tap.sine * odd;
            sums[3] += tap.diagonal_cosine * even;
            sums[4] += tap.diagonal_sine * odd;
        }
        for (size_t plane = 0; plane < GSC_GABOR_PLANES; plane++)
            store(planes + plane * count + x, sums[plane]);
    }
}

typedef struct {
    lanes even, odd;
} tap_pair;

static inline tap_pair load_pair(const float *plane, size_t before, size_t after) {
    const lanes left = load(plane + before), right = load(plane + after);
    return (tap_pair){right + left, right - left};
}

/* The squared magnitudes of LANES points: a vector for each orientation. */
static inline void find_energies(const gsc_gabor_filters *filters, const float *planes,
                                 size_t pitch, const size_t *offsets, float *energies) {
    const size_t radius = filters->radius;
    /* Each sum is named by its filter along the row and then its filter down the column. */
    lanes gg = {0}, cg = {0}, sg = {0}, gc = {0}, gs = {0}, cc = {0}, sc = {0}, cs = {0}, ss = {0};
    for (size_t t = 0; t <= radius; t++) {
        const gsc_gabor_tap tap = filters->taps[t];
        const size_t before = offsets[radius - t], after = offsets[radius + t];
        const tap_pair gauss = load_pair(planes, before, after);
        gg += tap.gauss * gauss.even;
        cg += tap.cosine * gauss.even;
        sg += tap.sine * gauss.odd;
        gc += tap.gauss * load_pair(planes + pitch, before, after).even;
        gs += tap.gauss * load_pair(planes + 2 * pitch, before, after).even;
        const tap_pair cosine = load_pair(planes + 3 * pitch, before, after);
        cc += tap.diagonal_cosine * cosine.even;
        sc += tap.diagonal_sine * cosine.odd;
        const tap_pair sine = load_pair(planes + 4 * pitch, before, after);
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
        fold(sum, sums + i * pitch);
    }
}

static void normalise(gsc_matrix descriptors, float floor) {
    for (size_t i = 0; i < descriptors.rows; i++) {
        float *row = gsc_matrix_row(descriptors, i);
        float squared_length = 0; /* of the roots */
#pragma omp simd reduction(+ : squared_length)
        for (size_t k = 0; k < descriptors.cols; k++)
            squared_length += row[k];
        const float scale = 1 / (squared_length > floor * floor ? squared_length : floor * floor);
        for (size_t k = 0; k < descriptors.cols; k++)
            row[k] = sqrtf(row[k] * scale);
    }
}
