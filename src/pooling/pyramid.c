#include "pooling/pyramid.h"

#include <math.h>

#include "core/memory.h"

size_t gsc_pyramid_cells(const gsc_pyramid *pyramid) {
    size_t cells = 0;
    for (size_t level = 0; level < pyramid->levels; level++)
        cells += pyramid->rows[level] * pyramid->columns[level];
    return cells;
}

/* Positions count from the middle of the first pixel. */
static size_t part_of(float position, size_t pixels, size_t parts) {
    return gsc_min((size_t)(fmax(position + 0.5, 0) * (double)parts / (double)pixels), parts - 1);
}

void gsc_pyramid_place(const gsc_pyramid *pyramid, gsc_descriptors descriptors, uint32_t *cells) {
    for (size_t level = 0, first = 0; level < pyramid->levels; level++) {
        const size_t rows = pyramid->rows[level], columns = pyramid->columns[level];
        for (size_t i = 0; i < descriptors.values.rows; i++) {
            const gsc_position at =
                rows * columns > 1 ? descriptors.positions[i] : (gsc_position){0};
            const size_t row = rows > 1 ? part_of(at.y, descriptors.height, rows) : 0;
            const size_t column = columns > 1 ? part_of(at.x, descriptors.width, columns) : 0;
            *cells++ = (uint32_t)(first + row * columns + column);
        }
        first += rows * columns;
    }
}
