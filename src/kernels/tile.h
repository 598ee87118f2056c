/* Products of a small matrix with a tile of descriptors: the group solver's inner loops.
 *
 * A tile holds `lanes` descriptors side by side, value k of descriptor i at tile[k * lanes + i].
 * A vector register then spans descriptors and the matrix is only ever broadcast, so no size of
 * dictionary or descriptor leaves lanes idle, and the first values of a tile are a tile too. Tiles
 * start on a multiple of GSC_ALIGNMENT.
 *
 * Each kernel has a rough twin, whose products are faster and have about four correct digits. */
#pragma once

#include <stdint.h>

#include "kernels/cpu.h"

enum {
    GSC_PANEL = 12,           /* a product writes a multiple of this many rows */
    GSC_MAX_LANES = 128,      /* a multiple of every kernel's lanes */
    GSC_SQUARE_LANES = 16,    /* partial sums kept for a word */
    GSC_ROUGH_LENGTH = 32000, /* a rough kernel scales vectors to this, and rounds their values */
};

/* A matrix in the order in which one kernel reads it. */
typedef struct {
    float *data; /* room for `depth` values, or 2, in each of `rows` rounded up to GSC_PANEL */
    size_t rows, depth;
    float *workspace; /* for a rough kernel: room for a tile of `depth` values */
} gsc_panels;

/* Squared lengths and an inner product, summed over a tile. */
typedef struct {
    double residual, error, r, x_dot_r;
} gsc_tile_sums;

static inline void gsc_tile_sums_add(gsc_tile_sums *total, gsc_tile_sums part) {
    total->residual += part.residual;
    total->error += part.error;
    total->r += part.r;
    total->x_dot_r += part.x_dot_r;
}

/* A group's responses C to X and its code A, for block descent (coding/wide.c). Both are tiles
 * that lie `stride` floats apart. Row j of A belongs to row words[j] of C. */
typedef struct {
    float *c, *a;
    size_t tiles, stride;
    uint32_t *words;
    float *norms, *fits; /* for each row c of C, with its row a of A: |a| and <a, c> */
    double lambda;
} gsc_tiled_code;

typedef struct gsc_tile_kernel {
    size_t lanes;
    const struct gsc_tile_kernel *rough; /* with the same lanes; it may be this kernel */

    /* Fills `m`, whose shape is set. Entry (i, k) is source[i * row_step + k * depth_step]. */
    void (*pack)(const float *source, size_t row_step, size_t depth_step, const gsc_panels *m);

    /* out = M in */
    void (*multiply)(const gsc_panels *m, const float *in, float *out);
    /* out = [M in]+ */
    void (*clip)(const gsc_panels *m, const float *in, float *out);
    /* out = from - M in. Meanwhile as many rows of the tile `ahead` are fetched to the cache. */
    void (*subtract)(const gsc_panels *m, const float *in, const float *from, const float *ahead,
                     float *out);

    /* Adds the squares in each row of z to that row's GSC_SQUARE_LANES partial sums. */
    void (*add_squares)(const float *z, size_t rows, float *sums);
    /* Turns `residual` into the error, residual - r. */
    gsc_tile_sums (*compare)(const float *x, const float *r, float *residual, size_t rows);
    /* With next = r + step * direction: r = next + momentum * (next - last), and last = next. */
    void (*advance)(float *r, float *last, const float *direction, size_t rows, float step,
                    float momentum);

    /* Row j of z becomes row words[j] of c, less itself. Then `add_squares` for [z]+. */
    void (*add_scores)(const float *c, const uint32_t *words, float *z, size_t rows, float *sums);
    /* Eq. 7 for each row of A from `first` on, up to GSC_PANEL of them. `moves` arrives as their
     * rows of `gram` times A, in tiles of GSC_PANEL rows. Returns the most that a score moved. */
    float (*descend)(const gsc_tiled_code *code, gsc_view gram, size_t first, float *moves);
} gsc_tile_kernel;

/* `kernel` has been resolved. */
const gsc_tile_kernel *gsc_tile_kernel_for(gsc_kernel kernel);

/* Fills `panels` with `matrix`, or with its transpose. */
void gsc_pack(const gsc_tile_kernel *kernel, gsc_view matrix, gsc_panels *panels);
void gsc_pack_transposed(const gsc_tile_kernel *kernel, gsc_view matrix, gsc_panels *panels);

/* A bound on the error of one value of a rough product, as a share of the length of the matrix's
 * row times that of the tile's descriptor. */
double gsc_rough_error(size_t depth);

extern const gsc_tile_kernel gsc_tile_portable, gsc_tile_avx2, gsc_tile_avx512,
    gsc_tile_vnni_avx512;
