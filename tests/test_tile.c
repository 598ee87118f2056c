/* The portable tile kernel against plain loops, and the other kernels against the portable one. */
#include "support/check.h"

#include <math.h>
#include <string.h>

#include "core/matrix.h"
#include "core/memory.h"
#include "kernels/tile.h"
#include "support/kernels.h"
#include "support/normal.h"

enum { ROWS = GSC_MAX_LANES, RANK = 2 * GSC_PANEL, MOST_WORDS = 61 };

/* All of a pass's inputs and outputs, with one descriptor a row. */
typedef struct {
    size_t words;
    float d[MOST_WORDS * RANK], b[MOST_WORDS * RANK], x[ROWS][RANK], r[ROWS][RANK];
    double y[ROWS][MOST_WORDS], z[ROWS][MOST_WORDS], error[ROWS][RANK], moved[ROWS][RANK];
    double squares[MOST_WORDS];
    gsc_tile_sums sums;
} pass;

static const float step = 0.5F, momentum = 0.25F;

static pass *pass_new(gsc_arena *arena, size_t words) {
    pass *p = gsc_arena_zeros(arena, 1, sizeof *p);
    gsc_random random = gsc_random_stream(words, 0);
    p->words = words;
    for (size_t k = 0; k < RANK; k++) {
        for (size_t j = 0; j < words; j++) {
            p->d[j * RANK + k] = (float)gsc_random_normal(&random) / 4;
            p->b[j * RANK + k] = (float)gsc_random_normal(&random) / 4;
        }
        for (size_t i = 0; i < ROWS; i++) {
            p->x[i][k] = (float)gsc_random_normal(&random);
            p->r[i][k] = (float)gsc_random_normal(&random);
        }
    }
    return p;
}

static void run_plainly(pass *p) {
    for (size_t i = 0; i < ROWS; i++) {
        for (size_t j = 0; j < p->words; j++) {
            for (size_t k = 0; k < RANK; k++)
                p->y[i][j] += (double)p->d[j * RANK + k] * p->r[i][k];
            p->z[i][j] = fmax(p->y[i][j], 0);
            p->squares[j] += p->z[i][j] * p->z[i][j];
        }
        for (size_t k = 0; k < RANK; k++) {
            const double x = p->x[i][k], r = p->r[i][k];
            double residual = x;
            for (size_t j = 0; j < p->words; j++)
                residual -= p->b[j * RANK + k] * p->z[i][j];
            const double error = residual - r, next = r + step * error;
            p->error[i][k] = error;
            p->moved[i][k] = next + momentum * (next - x);
            p->sums.residual += residual * residual;
            p->sums.error += error * error;
            p->sums.r += r * r;
            p->sums.x_dot_r += x * r;
        }
    }
}

static float *room(gsc_arena *arena) {
    return gsc_arena_zeros(arena, gsc_round_up(MOST_WORDS, GSC_PANEL) * ROWS, sizeof(float));
}

static void run_kernel(pass *p, const gsc_tile_kernel *kernel, gsc_arena *arena) {
    const size_t lanes = kernel->lanes;
    float *x = room(arena), *r = room(arena), *y = room(arena), *z = room(arena);
    float *error = room(arena), *squares = room(arena);
    gsc_panels d = {.data = room(arena)}, b = {.data = room(arena)};
    gsc_pack(kernel, (gsc_view){p->d, p->words, RANK}, &d);
    gsc_pack_transposed(kernel, (gsc_view){p->b, p->words, RANK}, &b);
    for (size_t first = 0; first < ROWS; first += lanes) {
        for (size_t at = 0; at < RANK * lanes; at++) {
            x[at] = p->x[first + at % lanes][at / lanes];
            r[at] = p->r[first + at % lanes][at / lanes];
        }
        kernel->multiply(&d, r, y);
        kernel->clip(&d, r, z);
        kernel->subtract(&b, z, x, r, error);
        const gsc_tile_sums sums = kernel->compare(x, r, error, RANK);
        kernel->add_squares(z, p->words, squares);
        kernel->advance(r, x, error, RANK, step, momentum);
        gsc_tile_sums_add(&p->sums, sums);
        for (size_t at = 0; at < p->words * lanes; at++) {
            p->y[first + at % lanes][at / lanes] = y[at];
            p->z[first + at % lanes][at / lanes] = z[at];
        }
        for (size_t at = 0; at < RANK * lanes; at++) {
            p->error[first + at % lanes][at / lanes] = error[at];
            p->moved[first + at % lanes][at / lanes] = r[at];
        }
    }
    for (size_t at = 0; at < p->words * GSC_SQUARE_LANES; at++)
        p->squares[at / GSC_SQUARE_LANES] += squares[at];
}

static void assert_same(const pass *p, const pass *wanted) {
    for (size_t i = 0; i < ROWS; i++) {
        for (size_t j = 0; j < p->words; j++) {
            assert_near(p->y[i][j], wanted->y[i][j], 1e-5);
            assert_near(p->z[i][j], wanted->z[i][j], 1e-5);
        }
        for (size_t k = 0; k < RANK; k++) {
            assert_near(p->error[i][k], wanted->error[i][k], 2e-5);
            assert_near(p->moved[i][k], wanted->moved[i][k], 2e-5);
        }
    }
    for (size_t j = 0; j < p->words; j++)
        assert_near(p->squares[j] / wanted->squares[j], 1, 1e-5);
    assert_near(p->sums.residual / wanted->sums.residual, 1, 1e-5);
    assert_near(p->sums.error / wanted->sums.error, 1, 1e-5);
    assert_near(p->sums.r / wanted->sums.r, 1, 1e-5);
    assert_near(p->sums.x_dot_r, wanted->sums.x_dot_r, 1e-3);
}

static void kernels_agree_at_every_number_of_words(void **state) {
    (void)state;
    for (size_t words = 0; words <= MOST_WORDS; words++) {
        gsc_arena arena = {0};
        pass *plain = pass_new(&arena, words), *portable = pass_new(&arena, words);
        run_plainly(plain);
        run_kernel(portable, gsc_tile_kernel_for(GSC_KERNEL_PORTABLE), &arena);
        assert_same(portable, plain);
        pass *fast = pass_new(&arena, words);
        run_kernel(fast, gsc_tile_kernel_for(tested_kernel), &arena);
        assert_same(fast, portable);
        gsc_arena_free(&arena);
    }
}

static void assert_within_bound(const gsc_tile_kernel *kernel, gsc_view matrix, gsc_view columns,
                                const gsc_panels *m, gsc_arena *arena) {
    const size_t lanes = kernel->lanes, depth = matrix.cols;
    float *tile = room(arena), *from = room(arena);
    float *plain = room(arena), *clipped = room(arena), *subtracted = room(arena);
    for (size_t at = 0; at < depth * lanes; at++)
        tile[at] = gsc_view_row(columns, at % lanes)[at / lanes];
    kernel->multiply(m, tile, plain);
    kernel->clip(m, tile, clipped);
    kernel->subtract(m, tile, from, from, subtracted);
    for (size_t at = 0; at < matrix.rows * lanes; at++) {
        const float *row = gsc_view_row(matrix, at / lanes);
        const float *column = gsc_view_row(columns, at % lanes);
        const double wanted = gsc_dot(row, column, depth);
        const double bound = gsc_rough_error(depth) *
                             sqrt(gsc_dot(row, row, depth) * gsc_dot(column, column, depth));
        assert_near(plain[at], wanted, bound);
        assert_near(clipped[at], fmax(wanted, 0), bound);
        assert_near(subtracted[at], -wanted, bound);
    }
}

/* The matrix is the first descriptors, so some products are as large as their lengths allow. Those
 * lengths run from zero over many powers of ten. */
static void rough_products_keep_their_bound(void **state) {
    (void)state;
    const gsc_tile_kernel *kernel = gsc_tile_kernel_for(tested_kernel)->rough;
    for (size_t depth = 1; depth <= MOST_WORDS; depth++) {
        const size_t count = 1 + depth * 5 % 29;
        gsc_arena arena = {0};
        gsc_random random = gsc_random_stream(depth, 1);
        float *values = room(&arena), *transposed = room(&arena);
        for (size_t at = depth; at < ROWS * depth; at++)
            values[at] =
                (float)(gsc_random_normal(&random) * pow(10, (double)(at / depth % 9) - 4));
        for (size_t at = 0; at < count * depth; at++)
            transposed[at % depth * count + at / depth] = values[at];
        const gsc_view matrix = {values, count, depth}, columns = {values, ROWS, depth};
        gsc_panels m = {.data = room(&arena), .workspace = room(&arena)};
        gsc_pack(kernel, matrix, &m);
        assert_within_bound(kernel, matrix, columns, &m, &arena);
        gsc_pack_transposed(kernel, (gsc_view){transposed, depth, count}, &m);
        assert_within_bound(kernel, matrix, columns, &m, &arena);
        gsc_arena_free(&arena);
    }
}

/* A result names only its instruction set, so VNNI must not change a bit of it. */
static void vnni_gives_the_same_products(void **state) {
    (void)state;
#ifdef __x86_64__
    const gsc_tile_kernel *kernels[] = {gsc_tile_avx512.rough,
                                        gsc_tile_kernel_for(GSC_KERNEL_AVX512)->rough};
    gsc_arena arena = {0};
    const pass *p = pass_new(&arena, MOST_WORDS);
    float *tile = room(&arena), *products[] = {room(&arena), room(&arena)};
    memcpy(tile, p->x, sizeof p->x);
    for (size_t i = 0; i < 2; i++) {
        gsc_panels m = {.data = room(&arena), .workspace = room(&arena)};
        gsc_pack(kernels[i], (gsc_view){p->d, MOST_WORDS, RANK}, &m);
        kernels[i]->multiply(&m, tile, products[i]);
    }
    assert_true(products[0][0] != 0);
    assert_memory_equal(products[0], products[1], MOST_WORDS * kernels[0]->lanes * sizeof(float));
    gsc_arena_free(&arena);
#endif
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        kernel_tests(kernels_agree_at_every_number_of_words),
        kernel_tests(rough_products_keep_their_bound),
        kernel_test(vnni_gives_the_same_products, GSC_KERNEL_AVX512, "avx512")};
    return run_kernel_tests(tests, argc > 1 ? argv[1] : NULL);
}
