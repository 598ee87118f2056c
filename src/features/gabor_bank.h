/* The magnitudes of one wavelength's Gabor responses, on a lattice, a row at a time. */
#pragma once

#include "core/memory.h"
#include "features/image.h"
#include "kernels/gabor.h"

/* The pixels (origin + column * stride, origin + row * stride) of the mirrored image. */
typedef struct {
    ptrdiff_t origin;
    size_t stride;
    size_t columns; /* a multiple of GSC_GABOR_BLOCK */
} gsc_lattice;

typedef struct {
    const gsc_image *image;
    const gsc_gabor_kernel *kernel;
    gsc_lattice lattice;
    gsc_gabor_filters filters;
    size_t span;        /* a filter's width, 2 radius + 1 */
    size_t pitch;       /* floats in a dealt row */
    size_t pile;        /* floats in each of its piles */
    float *line;        /* a row before it is dealt */
    size_t *offsets;    /* where the first lattice point finds each tap in a dealt row */
    float *dealt;       /* the last `span` rows; row y is in slot y % span */
    size_t next;        /* the first row not yet dealt, from the top of the first filter */
    const float **rows; /* the slots under the filter, from the top */
    float *planes;
} gsc_gabor_bank;

/* Its arrays are in `arena`, whose `failed` is set if memory runs out. */
gsc_gabor_bank gsc_gabor_bank_new(const gsc_image *image, double wavelength, gsc_lattice lattice,
                                  const gsc_gabor_kernel *kernel, gsc_arena *arena);

/* Writes GSC_GABOR_ORIENTATIONS magnitudes per point of a row. Ask for rows from the top down. */
void gsc_gabor_bank_row(gsc_gabor_bank *bank, size_t row, float *magnitudes);
