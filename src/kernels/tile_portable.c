/* The tile kernel for any CPU. OpenBLAS does the products, on tiles wide enough to repay its
 * repacking of the matrix. */
#include <string.h>

#include "core/blas.h"
#include "kernels/tile.h"

typedef float vector __attribute__((vector_size(16), may_alias));
enum { WIDTH = 4, LANES = GSC_MAX_LANES, PANEL = 1 };

static inline vector positive_part(vector v) {
    return (vector)((__typeof__(v > 0))v & (v > 0));
}

#include "kernels/tile_elements.h"

/* out = scale * M in + keep * out */
static void product(const gsc_panels *m, const float *in, float scale, float keep, float *out) {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)m->rows, LANES, (int)m->depth,
                scale, m->data, (int)gsc_max(m->depth, 1), in, LANES, keep, out, LANES);
}

static void multiply(const gsc_panels *m, const float *in, float *out) {
    product(m, in, 1, 0, out);
}

static void clip(const gsc_panels *m, const float *in, float *out) {
    multiply(m, in, out);
    for (size_t i = 0; i < m->rows * LANES; i++)
        out[i] = out[i] > 0 ? out[i] : 0;
}

static void subtract(const gsc_panels *m, const float *in, const float *from, const float *ahead,
                     float *out) {
    (void)ahead;
    memcpy(out, from, m->rows * LANES * sizeof *out);
    product(m, in, -1, 1, out);
}

const gsc_tile_kernel gsc_tile_portable = GSC_TILE_LOOPS(&gsc_tile_portable);
