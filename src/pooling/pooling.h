/* From a group's code to the vector that the classifier sees. */
#pragma once

#include <gsc/coding.h>

#include "features/extractor.h"

/* Cells are parts of a group that are pooled separately. Each row is in one cell per level. */
typedef struct {
    size_t count, levels;
    const uint32_t *of; /* row i's cell is of[level * N + i] */
} gsc_cells;

enum { GSC_PYRAMID_MAX_LEVELS = 8 };

/* A spatial pyramid: grids of cells laid over an image. */
typedef struct {
    size_t levels;
    size_t rows[GSC_PYRAMID_MAX_LEVELS], columns[GSC_PYRAMID_MAX_LEVELS];
} gsc_pyramid;

/* The total number of cells. They are numbered level by level, and row by row within a level. */
size_t gsc_pyramid_cells(const gsc_pyramid *pyramid);

/* Writes the cell of each of the N descriptors, as one row of N numbers per level. A level with a
 * single cell does not need the descriptors' positions. */
void gsc_pyramid_place(const gsc_pyramid *pyramid, gsc_descriptors descriptors, uint32_t *cells);

typedef enum {
    GSC_POOL_NORM = 0, /* |a_j|_p, as in the paper; p is 2 for l1/l2 codes and 1 for all others */
    GSC_POOL_MAX,      /* the largest magnitude in a_j */
} gsc_pooling;

/* "norm" and "max", indexed by gsc_pooling, and then NULL. */
extern const char *const gsc_pooling_names[];

/* Pools the code's latest solution, and writes K values for each cell in turn. */
void gsc_pool(gsc_code *code, gsc_pooling pooling, gsc_cells cells, float *vector);

typedef enum {
    GSC_VECTOR_SQRT_L2 = 0, /* square roots, and then unit length */
    GSC_VECTOR_L2,          /* unit length */
    GSC_VECTOR_RAW,
} gsc_vector_norm;

/* Signs are kept, and zeros are left unchanged. */
void gsc_normalise_vector(float *vector, size_t count, gsc_vector_norm norm);
