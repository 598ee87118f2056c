/* The raw pixels of a square around the grid point, row by row, and colour plane by plane. If its
 * side is even, the square reaches one pixel further right and down than left and up. */
#include <string.h>

#include "core/matrix.h"
#include "features/descriptor.h"

static size_t size(const gsc_descriptor_options *options) {
    return (options->colour ? GSC_COLOURS : 1) * options->patches.side * options->patches.side;
}

static gsc_status describe(const gsc_descriptor_options *options, const gsc_image *image,
                           gsc_grid grid, gsc_matrix values, gsc_arena *arena, gsc_error *error) {
    const size_t side = options->patches.side, width = (grid.columns - 1) * grid.step + side;
    const ptrdiff_t corner = (ptrdiff_t)grid.margin - (ptrdiff_t)(side - 1) / 2;
    float *line = gsc_arena_take(arena, width, sizeof *line);
    if (!line)
        return gsc_no_memory(error);

    for (size_t row = 0; row < grid.rows; row++)
        for (size_t part = 0; part < values.cols / side; part++) {
            const gsc_image plane = gsc_image_plane(image, part / side);
            gsc_image_mirrored_row(
                &plane, corner, corner + (ptrdiff_t)(row * grid.step + part % side), width, line);
            for (size_t column = 0; column < grid.columns; column++)
                memcpy(gsc_matrix_row(values, row * grid.columns + column) + part * side,
                       line + column * grid.step, side * sizeof *line);
        }
    return GSC_OK;
}

const gsc_descriptor gsc_patches_descriptor = {"patches", size, describe, NULL};
