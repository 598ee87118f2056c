/* A spatial pyramid: grids of cells laid over an image, each of which is pooled on its own. */
#pragma once

#include "features/extractor.h"

enum { GSC_PYRAMID_MAX_LEVELS = 8 };

typedef struct {
    size_t levels;
    size_t rows[GSC_PYRAMID_MAX_LEVELS], columns[GSC_PYRAMID_MAX_LEVELS];
} gsc_pyramid;

/* The cells of all levels. They are numbered level by level, and row by row from the top left. */
size_t gsc_pyramid_cells(const gsc_pyramid *pyramid);

/* Writes the cell of each descriptor at each level: a row of N for each level. A level of one cell
 * needs no positions. */
void gsc_pyramid_place(const gsc_pyramid *pyramid, gsc_descriptors descriptors, uint32_t *cells);
