/* The element-by-element steps of a tile kernel. The including file defines `vector`, the number
 * WIDTH of floats in one, LANES, the number PANEL of a matrix's rows that are interleaved, and
 * `positive_part`. */
#pragma once

#include <math.h>
#include <string.h>

#include "core/memory.h"
#include "kernels/tile.h"

enum { VECTORS = LANES / WIDTH };

/* Spare rows become zeros. */
static void pack(const float *source, size_t row_step, size_t depth_step, const gsc_panels *m) {
    const size_t rows = m->rows, depth = m->depth, whole = rows / PANEL * PANEL;
    memset(m->data + whole * depth, 0,
           (gsc_round_up(rows, GSC_PANEL) - whole) * depth * sizeof(float));
    for (size_t first = 0; first < rows; first += PANEL) {
        const size_t count = gsc_min(PANEL, rows - first);
        float *restrict out = m->data + first * depth;
        for (size_t k = 0; k < depth; k++)
            if (row_step == 1 && count == PANEL)
                memcpy(out + k * PANEL, source + first + k * depth_step, sizeof(float[PANEL]));
            else
                for (size_t i = 0; i < count; i++)
                    out[k * PANEL + i] = source[(first + i) * row_step + k * depth_step];
    }
}

static inline double total(vector v) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < WIDTH; i++)
        sum += v[i];
    return sum;
}

static void add_squares(const float *z, size_t rows, float *sums) {
    const vector *in = (const vector *)z;
    for (size_t j = 0; j < rows; j++, sums += GSC_SQUARE_LANES) {
        vector sum = *(vector *)sums;
        for (size_t v = 0; v < VECTORS; v++, in++)
            sum += *in * *in;
        *(vector *)sums = sum;
    }
}

static gsc_tile_sums compare(const float *x, const float *r, float *residual, size_t rows) {
    const vector *xs = (const vector *)x, *rs = (const vector *)r;
    vector *out = (vector *)residual;
    vector residuals = {0}, errors = {0}, squares = {0}, products = {0};
    for (size_t i = 0; i < rows * VECTORS; i++) {
        const vector error = out[i] - rs[i];
        residuals += out[i] * out[i];
        errors += error * error;
        squares += rs[i] * rs[i];
        products += xs[i] * rs[i];
        out[i] = error;
    }
    return (gsc_tile_sums){total(residuals), total(errors), total(squares), total(products)};
}

static void advance(float *r, float *last, const float *direction, size_t rows, float step,
                    float momentum) {
    vector *rs = (vector *)r, *lasts = (vector *)last;
    const vector *directions = (const vector *)direction;
    for (size_t i = 0; i < rows * VECTORS; i++) {
        const vector next = rs[i] + step * directions[i];
        rs[i] = next + momentum * (next - lasts[i]);
        lasts[i] = next;
    }
}

/* A response that has overflowed, to either side, leaves a sum that is not finite. */
static void add_scores(const float *c, const uint32_t *words, float *z, size_t rows, float *sums) {
    vector *out = (vector *)z;
    for (size_t j = 0; j < rows; j++, sums += GSC_SQUARE_LANES)
        for (size_t v = 0; v < VECTORS; v++, out++) {
            *out = ((const vector *)c)[(size_t)words[j] * VECTORS + v] - *out;
            *(vector *)sums += positive_part(*out) * *out;
        }
}

/* Each word corrects its responses for those that moved before it, and leaves its own move. */
static float descend(const gsc_tiled_code *code, gsc_view gram, size_t first, float *moves) {
    const size_t stride = code->stride / WIDTH, end = code->tiles * stride;
    const size_t block = (size_t)GSC_PANEL * VECTORS;
    float largest = 0;
    for (size_t j = 0; j < gsc_min(GSC_PANEL, gram.rows - first); j++) {
        const size_t word = code->words[first + j];
        const float *products = gram.data + (first + j) * gram.cols + first, square = products[j];
        const vector *c = (const vector *)code->c + word * VECTORS;
        vector *a = (vector *)code->a + (first + j) * VECTORS, *tile = (vector *)moves;
        vector squares = {0}, fits = {0};
        for (size_t at = 0; at < end; at += stride, tile += block)
            for (size_t v = 0; v < VECTORS; v++) {
                vector sum = c[at + v] + square * a[at + v] - tile[j * VECTORS + v];
                for (size_t k = 0; k < j; k++)
                    sum -= products[k] * tile[k * VECTORS + v];
                tile[j * VECTORS + v] = sum = positive_part(sum);
                squares += sum * sum;
                fits += sum * c[at + v];
            }
        const double length = sqrt(total(squares)), excess = length - code->lambda;
        const float norm = excess > 0 ? (float)(excess / square) : 0;
        const float scale = excess > 0 ? (float)(norm / length) : 0;
        vector *move = (vector *)moves + j * VECTORS;
        for (size_t at = 0; at < end; at += stride, move += block)
            for (size_t v = 0; v < VECTORS; v++) {
                const vector next = scale * move[v];
                move[v] = next - a[at + v];
                a[at + v] = next;
            }
        largest = fmaxf(largest, square * fabsf(norm - code->norms[word]));
        code->norms[word] = norm;
        code->fits[word] = scale * (float)total(fits);
    }
    return largest;
}

/* A whole kernel, for a file that has its products too. */
#define GSC_TILE_LOOPS(rough_twin)                                                                 \
    {                                                                                              \
        LANES, rough_twin, pack, multiply, clip, subtract, add_squares, compare, advance,          \
            add_scores, descend                                                                    \
    }
