/* The rough twin of a SIMD tile kernel, which multiplies 16-bit integers.
 *
 * Each row of the matrix and each descriptor is scaled to the length GSC_ROUGH_LENGTH and rounded.
 * By Cauchy and Schwarz their inner product then fits in 32 bits. Two neighbouring values share a
 * 32-bit lane, and `add_products` multiplies both and adds the results to a sum, so one instruction
 * does the work of two. The including file defines it, `pairs` and `square_root`.
 *
 * A panel of the matrix holds one step of pairs for every two columns, and then the rows' units. */
#pragma once

#include <math.h>

#include "kernels/tile_products.h"

typedef uint32_t pair __attribute__((may_alias));
typedef int32_t integers __attribute__((vector_size(sizeof(vector))));

/* Adding this to a small number leaves it, rounded, in the lowest bits of the float. */
static const float rounder = 0x1.8p23F;
/* Added to a squared length, so that a vector of zeros has a unit too. */
static const float least_square = 1e-30F;

static inline pair round_pair(float low, float high, float scale) {
    const float shifted[2] = {low * scale + rounder, high * scale + rounder};
    pair bits[2];
    memcpy(bits, shifted, sizeof bits);
    return (bits[0] & 0xffff) | bits[1] << 16;
}

static inline void pack_row(const float *row, size_t step, size_t depth, pair *out) {
    float square = least_square;
#pragma omp simd reduction(+ : square)
    for (size_t k = 0; k < depth; k++)
        square += row[k * step] * row[k * step];
    const float unit = sqrtf(square) / GSC_ROUGH_LENGTH, scale = 1 / unit;
#pragma omp simd
    for (size_t k = 0; k < depth / 2; k++)
        out[k * PANEL] = round_pair(row[2 * k * step], row[(2 * k + 1) * step], scale);
    if (depth % 2)
        out[depth / 2 * PANEL] = round_pair(row[(depth - 1) * step], 0, scale);
    memcpy(out + (depth + 1) / 2 * PANEL, &unit, sizeof unit);
}

/* Spare rows repeat the last one. */
static void rough_pack(const float *source, size_t row_step, size_t depth_step,
                       const gsc_panels *m) {
    const size_t steps = (m->depth + 1) / 2 + 1;
    for (size_t i = 0; i < gsc_round_up(m->rows, PANEL); i++) {
        const float *row = source + gsc_min(i, m->rows - 1) * row_step;
        pair *out = (pair *)m->data + i / PANEL * PANEL * steps + i % PANEL;
        if (depth_step == 1) /* a constant step lets the compiler load whole vectors */
            pack_row(row, 1, m->depth, out);
        else
            pack_row(row, depth_step, m->depth, out);
    }
}

/* Rounds a tile into pairs, and writes each descriptor's unit. An odd last value is paired with
 * itself, and the matrix has a zero there. */
static inline void round_tile(const vector *in, size_t depth, pairs *out, vector units[2]) {
    vector squares[4] = {0}, scales[2];
    for (size_t k = 0; k < depth; k += 2) {
        const vector *low = in + 2 * k, *high = k + 1 < depth ? low + 2 : low;
        for (size_t v = 0; v < 2; v++) {
            squares[v] += low[v] * low[v];
            squares[2 + v] += high[v] * high[v];
        }
    }
    for (size_t v = 0; v < 2; v++) {
        units[v] =
            square_root(squares[v] + squares[2 + v] + least_square) / (float)GSC_ROUGH_LENGTH;
        scales[v] = 1 / units[v];
    }
    for (size_t k = 0; k < depth; k += 2) {
        const vector *low = in + 2 * k, *high = k + 1 < depth ? low + 2 : low;
        for (size_t v = 0; v < 2; v++)
            out[k + v] = ((pairs)(low[v] * scales[v] + rounder) & 0xffff) |
                         (pairs)(high[v] * scales[v] + rounder) << 16;
    }
}

static inline __attribute__((always_inline)) void rough_product(const gsc_panels *m,
                                                                const float *in, const float *from,
                                                                const float *ahead, float *out,
                                                                ending end) {
    const size_t rows = m->rows, steps = (m->depth + 1) / 2;
    const pair *entries = (const pair *)m->data;
    pairs *columns = (pairs *)m->workspace;
    vector units[2];
    round_tile((const vector *)in, m->depth, columns, units);
    for (size_t first = 0; first < rows; first += PANEL, entries += PANEL) {
        if (end == SUBTRACTED)
            fetch_block(from + first * LANES, ahead + first * LANES);
        pairs sums[2 * PANEL];
#pragma GCC unroll 24
        for (size_t i = 0; i < 2 * (size_t)PANEL; i++)
            sums[i] = (pairs){0};
        for (size_t k = 0; k < steps; k++, entries += PANEL) {
            const pairs left = columns[2 * k], right = columns[2 * k + 1];
#pragma GCC unroll 12
            for (size_t i = 0; i < PANEL; i++) {
                const pairs entry = (pairs){0} + entries[i];
                sums[2 * i] = add_products(sums[2 * i], entry, left);
                sums[2 * i + 1] = add_products(sums[2 * i + 1], entry, right);
            }
        }
#pragma GCC unroll 24
        for (size_t i = 0; i < 2 * (size_t)PANEL; i++) {
            const vector sum = __builtin_convertvector((integers)sums[i], vector);
            finish(sum * ((const float *)entries)[i / 2] * units[i % 2], from, out, 2 * first + i,
                   end);
        }
    }
}

static void rough_multiply(const gsc_panels *m, const float *in, float *out) {
    rough_product(m, in, NULL, NULL, out, PLAIN);
}

static void rough_clip(const gsc_panels *m, const float *in, float *out) {
    rough_product(m, in, NULL, NULL, out, CLIPPED);
}

static void rough_subtract(const gsc_panels *m, const float *in, const float *from,
                           const float *ahead, float *out) {
    rough_product(m, in, from, ahead, out, SUBTRACTED);
}

static const gsc_tile_kernel rough = {
    LANES,       &rough,  rough_pack, rough_multiply, rough_clip, rough_subtract,
    add_squares, compare, advance,    add_scores,     descend,
};
