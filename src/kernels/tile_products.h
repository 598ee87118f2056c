/* The products of a SIMD tile kernel. The including file defines `vector`, its WIDTH, the rows
 * PANEL of a block that fills the registers at two vectors a row, and `positive_part`. */
#pragma once

#include "kernels/tile.h"

typedef enum { PLAIN, CLIPPED, SUBTRACTED } ending;

/* `end` is a constant in each caller, so each gets a loop of its own with no branch in it. */
static inline __attribute__((always_inline)) void
product(const gsc_panels *m, const float *in, const float *from, float *out, ending end) {
    const size_t rows = m->rows, depth = m->depth;
    const float *entries = m->data;
    const vector *columns = (const vector *)in, *start = (const vector *)from;
    vector *result = (vector *)out;
    for (size_t first = 0; first < rows; first += PANEL) {
        vector sums[2 * PANEL];
#pragma GCC unroll 24
        for (size_t i = 0; i < 2 * (size_t)PANEL; i++)
            sums[i] = (vector){0};
#pragma GCC unroll 2
        for (size_t k = 0; k < depth; k++, entries += PANEL) {
            const vector left = columns[2 * k], right = columns[2 * k + 1];
#pragma GCC unroll 12
            for (size_t i = 0; i < PANEL; i++) {
                sums[2 * i] += entries[i] * left;
                sums[2 * i + 1] += entries[i] * right;
            }
        }
#pragma GCC unroll 24
        for (size_t i = 0; i < 2 * (size_t)PANEL; i++) {
            const size_t at = 2 * first + i;
            if (end == SUBTRACTED)
                result[at] = start[at] - sums[i];
            else
                result[at] = end == CLIPPED ? positive_part(sums[i]) : sums[i];
        }
    }
}

static void multiply(const gsc_panels *m, const float *in, float *out) {
    product(m, in, NULL, out, PLAIN);
}

static void clip(const gsc_panels *m, const float *in, float *out) {
    product(m, in, NULL, out, CLIPPED);
}

static void subtract(const gsc_panels *m, const float *in, const float *from, float *out) {
    product(m, in, from, out, SUBTRACTED);
}
