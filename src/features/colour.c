/* After Clinchant et al.'s local colour statistics, with fewer cells and less correlated channels.
 * Four square cells have the grid point as their common corner pixel. Each gives the means and then
 * the standard deviations of the opponent channels
 *
 *     (R + G + B) / 3 - 1/2,    R - G,    (R + G) / 2 - B.
 *
 * All but the mean brightness are mostly small and now and then large, so they are compressed.
 *
 * Each row of the image is converted once, to a vector a pixel. The columns of a band of cells are
 * summed once, and each cell then adds up its own. */
#include "features/colour.h"

#include <math.h>
#include <string.h>

#include "core/matrix.h"

enum { CELL = 12, REACH = CELL - 1, SPAN = 2 * REACH + 1, CELL_SIZE = 2 * GSC_COLOURS, LANES = 4 };

/* The sum of the statistics' variances on photographs from VOC2007. */
static const double USUAL_VARIANCE = 0.86;

/* The three channels, and a spare lane. */
typedef float channels __attribute__((vector_size(LANES * sizeof(float))));

typedef struct {
    channels sum, squares;
} moments;

typedef struct {
    const gsc_image *image;
    ptrdiff_t corner; /* of the first grid point's cells, in x and in y */
    size_t width;     /* of all the cells of a grid row */
    float *lines;     /* an image row in each colour */
    channels *rows;   /* the last SPAN rows; row y is in slot y % SPAN */
    size_t next;      /* the first row not yet converted */
    moments *columns; /* of one band */
} workspace;

static void convert_row(const workspace *w, size_t y) {
    static const channels red = {1.0f / 3, 1, 0.5f}, green = {1.0f / 3, -1, 0.5f};
    static const channels blue = {1.0f / 3, 0, -1}, black = {-0.5f};
    const size_t width = w->width;
    for (size_t c = 0; c < GSC_COLOURS; c++) {
        const gsc_image plane = gsc_image_plane(w->image, c);
        gsc_image_mirrored_row(&plane, w->corner, w->corner + (ptrdiff_t)y, width,
                               w->lines + c * width);
    }
    const float *r = w->lines, *g = r + width, *b = g + width;
    channels *row = w->rows + y % SPAN * width;
    for (size_t x = 0; x < width; x++)
        row[x] = black + r[x] * red + g[x] * green + b[x] * blue;
}

/* Bands come from the top, each at most REACH rows above the last. */
static void sum_band(workspace *w, size_t top) {
    for (w->next = gsc_max(w->next, top); w->next < top + CELL; w->next++)
        convert_row(w, w->next);
    const channels *rows[CELL];
    for (size_t y = 0; y < CELL; y++)
        rows[y] = w->rows + (top + y) % SPAN * w->width;
    for (size_t x = 0; x < w->width; x++) {
        moments column = {0};
        for (size_t y = 0; y < CELL; y++) {
            column.sum += rows[y][x];
            column.squares += rows[y][x] * rows[y][x];
        }
        w->columns[x] = column;
    }
}

/* The square roots of the lanes' magnitudes, each with `floor` added. */
static channels roots(channels values, float floor) {
#pragma omp simd
    for (size_t k = 0; k < LANES; k++)
        values[k] = sqrtf(fabsf(values[k]) + floor);
    return values;
}

/* Like a signed square root, but linear below the level of JPEG's noise. */
static channels compress(channels values) {
    return values / roots(values, 0.01f);
}

static void describe_cell(const moments *columns, float gain, float *statistics) {
    moments cell = {0};
    for (size_t x = 0; x < CELL; x++) {
        cell.sum += columns[x].sum;
        cell.squares += columns[x].squares;
    }
    const float share = 1.0f / (CELL * CELL);
    const channels mean = share * cell.sum, means = gain * compress(mean);
    const channels spreads = gain * compress(roots(share * cell.squares - mean * mean, 0));
    const float all[CELL_SIZE] = {gain * mean[0], means[1],   means[2],
                                  spreads[0],     spreads[1], spreads[2]};
    memcpy(statistics, all, sizeof all);
}

void gsc_colour_describe(const gsc_image *image, gsc_grid grid, double variance, gsc_matrix values,
                         size_t first, gsc_arena *arena) {
    const float gain = (float)sqrt(variance / USUAL_VARIANCE);
    const size_t width = (grid.columns - 1) * grid.step + SPAN;
    workspace w = {image, (ptrdiff_t)grid.margin - REACH, .width = width};
    w.lines = gsc_arena_take(arena, GSC_COLOURS * width, sizeof *w.lines);
    w.rows = gsc_arena_take(arena, SPAN * width, sizeof *w.rows);
    w.columns = gsc_arena_take(arena, width, sizeof *w.columns);
    for (size_t row = 0; row < grid.rows && !arena->failed; row++)
        for (size_t band = 0; band < 2; band++) {
            sum_band(&w, row * grid.step + band * REACH);
            for (size_t column = 0; column < grid.columns; column++) {
                const moments *left = w.columns + column * grid.step;
                float *cells = gsc_matrix_row(values, row * grid.columns + column) + first +
                               band * 2 * CELL_SIZE;
                describe_cell(left, gain, cells);
                describe_cell(left + REACH, gain, cells + CELL_SIZE);
            }
        }
}
