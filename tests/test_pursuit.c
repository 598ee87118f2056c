/* Every variant of the pursuit kernels against plain loops. The inputs are small whole numbers, so
 * every sum is exact, and the variants must agree with the loops and each other to the bit. */
#include <math.h>

#include "core/matrix.h"
#include "core/memory.h"
#include "core/random.h"
#include "kernels/pursuit.h"
#include "support/check.h"
#include "support/kernels.h"

enum { PANEL = GSC_PURSUIT_PANEL, ROWS = 23, WIDTH = 2 * PANEL, MOST_CHOSEN = 7 };

static const uint32_t chosen[MOST_CHOSEN] = {22, 3, 0, 9, 17, 4, 11};
static const float weights[MOST_CHOSEN] = {2, 1, 3, 1, 2, 4, 1};

typedef struct {
    const gsc_pursuit_kernels *kernels;
    gsc_arena arena;
    gsc_random random;
} trial;

static float *numbers(trial *t, size_t count) {
    float *values = gsc_arena_take(&t->arena, count, sizeof *values);
    for (size_t k = 0; k < count; k++)
        values[k] = (float)gsc_random_below(&t->random, 19) - 9;
    return values;
}

static void check_key(int32_t key, const float *responses, size_t count, size_t stride,
                      float lambda) {
    float largest = 0;
    for (size_t k = 0; k < count; k++)
        largest =
            responses[k * stride] - lambda > largest ? responses[k * stride] - lambda : largest;
    assert_at_most(largest, gsc_key_excess(key));
    assert_at_most(gsc_key_excess(key), largest * 1.0005);
    if (key)
        assert_near(responses[gsc_key_index(key) * stride] - lambda, largest, 0);
}

static void check_products(trial *t, size_t rows) {
    const size_t cols = 2 * rows - 1;
    const gsc_view left = {numbers(t, rows * cols), rows, cols};
    const size_t lanes = GSC_PURSUIT_PADDING * (1 + rows % 4);
    const float *panel = numbers(t, cols * PANEL);
    float *product = numbers(t, rows * PANEL);
    double *lengths = gsc_arena_take(&t->arena, rows, sizeof *lengths);
    t->kernels->multiply(left, (gsc_view){panel, cols, lanes}, product, PANEL);
    t->kernels->lengths(left, lengths);
    for (size_t i = 0; i < rows; i++) {
        const float *row = gsc_view_row(left, i);
        assert_near(lengths[i], sqrt(gsc_dot(row, row, cols)), 0);
        for (size_t l = 0; l < lanes; l++) {
            float wanted = 0;
            for (size_t c = 0; c < cols; c++)
                wanted += row[c] * panel[c * lanes + l];
            assert_near(product[i * PANEL + l], wanted, 0);
        }
    }
    int32_t *keys = gsc_arena_take(&t->arena, PANEL, sizeof *keys);
    t->kernels->column_keys(panel, cols, 4.5F, keys);
    for (size_t l = 0; l < PANEL; l++)
        check_key(keys[l], panel + l, cols, PANEL, 4.5F);
}

static void check_transposition(trial *t, size_t count) {
    const float *product = numbers(t, (size_t)GSC_PURSUIT_PADDING * PANEL);
    float *outputs[PANEL] = {0};
    for (size_t i = 0; i < count; i++)
        outputs[i] = numbers(t, 3 + GSC_PURSUIT_PADDING);
    t->kernels->transpose(product, count, outputs, 3);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < GSC_PURSUIT_PADDING; j++)
            assert_near(outputs[i][3 + j], product[j * PANEL + i], 0);
}

static void check_mixtures(trial *t, size_t size) {
    const gsc_blend code = {chosen, weights, size % (MOST_CHOSEN + 1)};
    const gsc_view words = {numbers(t, (size_t)ROWS * WIDTH), ROWS, WIDTH};
    float *x = numbers(t, WIDTH), *r = numbers(t, WIDTH);
    const gsc_fit fit = t->kernels->residual(x, words, code, r);
    for (size_t c = 0; c < WIDTH; c++) {
        float wanted = x[c];
        for (size_t k = 0; k < code.count; k++)
            wanted -= weights[k] * gsc_view_row(words, chosen[k])[c];
        assert_near(r[c], wanted, 0);
    }
    assert_near(fit.xx, gsc_dot(x, x, WIDTH), 0);
    assert_near(fit.xr, gsc_dot(x, r, WIDTH), 0);
    assert_near(fit.rr, gsc_dot(r, r, WIDTH), 0);
    float *rows[ROWS];
    for (size_t j = 0; j < ROWS; j++)
        rows[j] = (float *)gsc_view_row(words, j);
    check_key(t->kernels->best_key(x, (gsc_scattered){rows, WIDTH}, code, 9.5F), r, WIDTH, 1, 9.5F);

    double products[MOST_CHOSEN];
    t->kernels->responses(x, words, chosen, code.count, products);
    for (size_t k = 0; k < code.count; k++)
        assert_near(products[k], gsc_dot(x, gsc_view_row(words, chosen[k]), WIDTH), 0);
}

/* H = 2 a a^T - b b^T sends a to 2 (a . a) a - (a . b) b. */
static void check_symmetric(trial *t, size_t order) {
    double *h = gsc_arena_zeros(&t->arena, order, PANEL * sizeof *h);
    double *a = gsc_arena_zeros(&t->arena, 3, PANEL * sizeof *a), *b = a + PANEL, *u = b + PANEL;
    const float *first = numbers(t, order), *second = numbers(t, order);
    for (size_t k = 0; k < order; k++) {
        a[k] = first[k];
        b[k] = second[k];
    }
    t->kernels->update(h, PANEL, order, a, 2);
    t->kernels->update(h, PANEL, order, b, -1);
    t->kernels->apply(h, PANEL, order, a, u);
    const double aa = gsc_dot(first, first, order), ab = gsc_dot(first, second, order);
    for (size_t k = 0; k < PANEL; k++)
        assert_near(u[k], 2 * aa * a[k] - ab * b[k], 0);
}

static void check_all(void (*check)(trial *, size_t)) {
    for (size_t size = 1; size <= 35; size++) {
        trial t = {GSC_VARIANT(gsc_pursuit, tested_kernel), {0}, gsc_random_stream(1, size)};
        check(&t, size);
        gsc_arena_free(&t.arena);
    }
}

static void panel_products_and_their_keys(void **state) {
    (void)state;
    check_all(check_products);
    check_all(check_transposition);
}

static void residuals_and_responses(void **state) {
    (void)state;
    check_all(check_mixtures);
}

static void symmetric_updates(void **state) {
    (void)state;
    check_all(check_symmetric);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        kernel_tests(panel_products_and_their_keys),
        kernel_tests(residuals_and_responses),
        kernel_tests(symmetric_updates),
    };
    return run_kernel_tests(tests, argc > 1 ? argv[1] : NULL);
}
