/* What a type of descriptor implements. extractor.c does the rest: it scales the image, lays out
 * the grids, and adds contrast normalisation, colour and position. */
#pragma once

#include "core/memory.h"
#include "features/extractor.h"

/* The points (margin + column * step, margin + row * step). */
typedef struct {
    size_t columns, rows, margin, step;
} gsc_grid;

typedef struct {
    const char *name;
    size_t (*size)(const gsc_descriptor_options *options);

    /* Fills `values`, which has a row for each of the grid's one or more points. The kernel in
     * `options` is resolved, and `arena` is for scratch memory. */
    gsc_status (*describe)(const gsc_descriptor_options *options, const gsc_image *image,
                           gsc_grid grid, gsc_matrix values, gsc_arena *arena, gsc_error *error);

    /* Returns the values' total variance on photographs, to which colour statistics are scaled. A
     * type with this function is given a grey image. A type that reads colour leaves it NULL. */
    double (*variance)(const gsc_descriptor_options *options);
} gsc_descriptor;

extern const gsc_descriptor gsc_gabor_descriptor, gsc_sift_descriptor, gsc_patches_descriptor;

/* colour.c: local colour statistics, for the types that see only grey. */

enum { GSC_COLOUR_SIZE = 24 };

/* Writes each grid point's statistics to its row of `values`, starting at column `first`. On
 * photographs their variances sum to about `variance`. Sets `arena->failed` if memory runs out. */
void gsc_colour_describe(const gsc_image *image, gsc_grid grid, double variance, gsc_matrix values,
                         size_t first, gsc_arena *arena);
