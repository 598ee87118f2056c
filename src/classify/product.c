/* The sums are taken DEPTH terms at a time. The threads first lay out those rows of B as tiles,
 * and then each multiplies a band of A's rows by all the tiles. */
#include "classify/product.h"

#include <omp.h>
#include <string.h>

#include "core/blas.h"
#include "core/matrix.h"
#include "kernels/tile.h"

enum { DEPTH = 1024, BAND = 8 * GSC_PANEL, BLOCK = DEPTH * GSC_MAX_LANES };

/* Writes `count` values of a stored row, from `first` on. */
static void read_row(const gsc_factor *f, size_t row, size_t first, size_t count, float *values) {
    if (f->vectors)
        gsc_vector_read(f->vectors[row], first, count, values);
    else
        memcpy(values, gsc_view_row(f->stored, row) + first, count * sizeof *values);
    for (size_t k = 0; f->mean && k < count; k++)
        values[k] -= f->mean[first + k];
}

typedef struct {
    size_t row, col; /* the steps between values */
} layout;

/* Fills the block, in the order of storage, with the factor's entries from (top, left) on. It is 0
 * beyond the factor's edges. */
static layout read_block(const gsc_factor *f, size_t top, size_t left, gsc_matrix block) {
    const size_t row = f->transposed ? left : top, first = f->transposed ? top : left;
    const size_t rows = f->transposed ? block.cols : block.rows;
    const size_t cols = f->transposed ? block.rows : block.cols;
    for (size_t i = 0; i < rows; i++) {
        const size_t count = row + i < f->stored.rows ? gsc_min(cols, f->stored.cols - first) : 0;
        if (count)
            read_row(f, row + i, first, count, block.data + i * cols);
        if (count < cols)
            memset(block.data + i * cols + count, 0, (cols - count) * sizeof(float));
    }
    return f->transposed ? (layout){1, cols} : (layout){cols, 1};
}

/* One step of a product. With `lower`, it may leave out any entry above the diagonal. */
typedef struct {
    const gsc_tile_kernel *kernel;
    gsc_factor a, b;
    bool lower;
    gsc_matrix sums;
    size_t term, depth; /* the terms of this step */
    float *tiles;
} step;

static void fill_tile(const step *s, size_t left, float *block) {
    const size_t lanes = s->kernel->lanes;
    const layout from = read_block(&s->b, s->term, left, (gsc_matrix){block, s->depth, lanes});
    for (size_t k = 0; k < s->depth; k++)
        for (size_t j = 0; j < lanes; j++)
            s->tiles[left * s->depth + k * lanes + j] = block[k * from.row + j * from.col];
}

static void add_band(const step *s, size_t top, size_t count, float *block) {
    const size_t lanes = s->kernel->lanes, cols = s->sums.cols;
    const gsc_panels band = {block + BLOCK, count, s->depth, NULL};
    const layout from = read_block(&s->a, top, s->term, (gsc_matrix){block, count, s->depth});
    s->kernel->pack(block, from.row, from.col, &band);
    for (size_t left = 0; left < (s->lower ? top + count : cols); left += lanes) {
        s->kernel->multiply(&band, s->tiles + left * s->depth, block);
        for (size_t i = 0, width = gsc_min(lanes, cols - left); i < count; i++)
            for (size_t j = 0; j < width; j++)
                gsc_matrix_row(s->sums, top + i)[left + j] += block[i * lanes + j];
    }
}

static gsc_status multiply(gsc_kernel kernel, step s, int threads, gsc_error *error) {
    const size_t terms = s.a.transposed ? s.a.stored.rows : s.a.stored.cols, rows = s.sums.rows;
    /* The portable kernel is BLAS's matrix product, whose rounding depends on a row's place. */
    const size_t height = kernel == GSC_KERNEL_PORTABLE && !s.a.transposed && !s.lower ? 1 : BAND;
    gsc_auto(gsc_arena) arena = {0};
    s.kernel = gsc_tile_kernel_for(kernel);
    s.tiles = gsc_arena_take(&arena, s.sums.cols + GSC_MAX_LANES, DEPTH * sizeof(float));
    float *blocks = gsc_arena_take(&arena, 2 * (size_t)threads, BLOCK * sizeof(float));
    gsc_blas_serial();
    for (; !arena.failed && s.term < terms; s.term += DEPTH) {
        s.depth = gsc_min(DEPTH, terms - s.term);
#pragma omp parallel num_threads(threads)
        {
            float *block = blocks + 2 * (size_t)omp_get_thread_num() * BLOCK;
#pragma omp for schedule(dynamic)
            for (size_t left = 0; left < s.sums.cols; left += s.kernel->lanes)
                fill_tile(&s, left, block);
#pragma omp for schedule(dynamic) nowait
            for (size_t done = 0; done < rows; done += height) { /* the longest bands go first */
                const size_t count = gsc_min(height, rows - done);
                add_band(&s, rows - done - count, count, block);
            }
        }
    }
    return arena.failed ? gsc_no_memory(error) : GSC_OK;
}

gsc_status gsc_add_product(gsc_kernel kernel, gsc_factor a, gsc_factor b, gsc_matrix sums,
                           int threads, gsc_error *error) {
    return multiply(kernel, (step){.a = a, .b = b, .sums = sums}, threads, error);
}

gsc_status gsc_row_products(gsc_kernel kernel, gsc_factor a, gsc_matrix sums, int threads,
                            gsc_error *error) {
    const gsc_factor b = {a.stored, a.vectors, a.mean, !a.transposed};
    const gsc_status status =
        multiply(kernel, (step){.a = a, .b = b, .lower = true, .sums = sums}, threads, error);
#pragma omp parallel for schedule(dynamic, BAND) num_threads(threads)
    for (size_t i = 0; i < sums.rows; i++)
        for (size_t j = i + 1; j < sums.cols; j++)
            gsc_matrix_row(sums, i)[j] = gsc_matrix_row(sums, j)[i];
    return status;
}
