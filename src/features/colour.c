/* Colour statistics, after Clinchant et al. but with fewer cells and less correlated channels. Four
 * square cells meet at the grid point. Each gives the means and then the standard deviations of
 *
 *     (R + G + B) / 3 - 1/2,    R - G,    (R + G) / 2 - B.
 *
 * All values but the mean brightness are usually small and sometimes large, so they are compressed.
 * Each image row is converted once. Each column of a horizontal band of cells is summed once, and
 * every cell in the band then adds up its own columns. */
#include "features/descriptor.h"

#include <math.h>
#include <string.h>

#include "core/matrix.h"

enum { CELL = 12, REACH = CELL - 1, SPAN = 2 * REACH + 1, CELL_SIZE = 2 * GSC_COLOURS, LANES = 4 };

/* The sum of the statistics' variances on photographs from VOC2007. */
static const double USUAL_VARIANCE = 0.86;

/* One pixel's three channels. The fourth lane is unused. */
typedef float channels __attribute__((vector_size(LANES * sizeof(float))));

typedef struct {
    channels sum, squares;
} moments;

typedef struct {
    const gsc_image *image;
    ptrdiff_t corner; /* the x and y at which the first grid point's cells start */
    size_t width;     /* the pixels that a grid row's cells span */
    float *lines;     /* an image row in each colour */
    channels *rows;   /* the last SPAN rows; row y is in slot y % SPAN */
    size_t next;      /* the first row not yet converted */
    moments *columns; /* the sums down each column of the current band */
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

/* Sums each column of a band. `top` is at most REACH rows above that of the last call. */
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

/* Returns sqrt(|v| + floor) for the value v in each lane. */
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
