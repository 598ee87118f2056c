/* Products of matrices and of images' vectors, beside plain sums. */
#include <string.h>

#include "classify/product.h"
#include "core/matrix.h"
#include "support/clusters.h"
#include "support/kernels.h"
#include "support/vectors.h"

/* No size is a multiple of a band, a tile or the depth. */
enum { ROWS = 203, TERMS = 1100, COLS = 37 };

/* Row 0 is zero, and every third is sparse. */
static gsc_matrix mixed_rows(size_t rows, size_t cols, uint64_t seed) {
    gsc_matrix x = clusters_noise(rows, cols, seed);
    for (size_t i = 0; i < rows; i += 3)
        for (size_t k = 0; k < cols; k++)
            if (!i || (i + k) % 7)
                gsc_matrix_row(x, i)[k] = 0;
    return x;
}

static double entry(gsc_matrix x, gsc_factor f, size_t i, size_t j) {
    const size_t row = f.transposed ? j : i, col = f.transposed ? i : j;
    return gsc_matrix_row(x, row)[col] - (f.mean ? f.mean[col] : 0);
}

static void products_are_the_plain_sums(void **state) {
    (void)state;
    gsc_matrix mean = clusters_noise(1, TERMS, 3);
    for (int form = 0; form < 4; form++) {
        const bool a_turned = form & 1, b_turned = form & 2;
        gsc_matrix x = mixed_rows(a_turned ? TERMS : ROWS, a_turned ? ROWS : TERMS, 1);
        gsc_matrix y = mixed_rows(b_turned ? COLS : TERMS, b_turned ? TERMS : COLS, 2);
        const gsc_factor a =
            gsc_factor_of(vectors_of(gsc_matrix_view(x)), b_turned ? mean.data : NULL, a_turned);
        const gsc_factor b = {gsc_matrix_view(y), .transposed = b_turned};
        float sums[ROWS][COLS] = {{1}};
        assert_int_equal(
            gsc_add_product(tested_kernel, a, b, (gsc_matrix){sums[0], ROWS, COLS}, 2, NULL),
            GSC_OK);
        for (size_t i = 0; i < ROWS; i++)
            for (size_t j = 0; j < COLS; j++) {
                double sum = !i && !j;
                for (size_t k = 0; k < TERMS; k++)
                    sum += entry(x, a, i, k) * entry(y, b, k, j);
                assert_near(sums[i][j], sum, 1e-3);
            }
        gsc_matrix_free(&x);
        gsc_matrix_free(&y);
    }
    gsc_matrix_free(&mean);
}

static void row_products_are_the_plain_sums(void **state) {
    (void)state;
    gsc_matrix x = mixed_rows(ROWS, TERMS, 1), gram;
    const gsc_factor a = gsc_factor_of(vectors_of(gsc_matrix_view(x)), NULL, false);
    assert_int_equal(gsc_matrix_new(&gram, ROWS, ROWS, NULL), GSC_OK);
    assert_int_equal(gsc_row_products(tested_kernel, a, gram, 3, NULL), GSC_OK);
    for (size_t i = 0; i < ROWS; i++)
        for (size_t j = 0; j < ROWS; j++)
            assert_near(gsc_matrix_row(gram, i)[j],
                        gsc_dot(gsc_matrix_row(x, i), gsc_matrix_row(x, j), TERMS), 1e-2);
    gsc_matrix_free(&gram);
    gsc_matrix_free(&x);
}

static void a_row_has_the_same_bits_alone_and_on_any_threads(void **state) {
    (void)state;
    gsc_matrix x = mixed_rows(ROWS, TERMS, 1), y = clusters_noise(TERMS, COLS, 2);
    const gsc_vectors vectors = vectors_of(gsc_matrix_view(x));
    const gsc_factor b = {.stored = gsc_matrix_view(y)};
    float all[ROWS][COLS] = {0};
    assert_int_equal(gsc_add_product(tested_kernel, gsc_factor_of(vectors, NULL, false), b,
                                     (gsc_matrix){all[0], ROWS, COLS}, 3, NULL),
                     GSC_OK);
    for (size_t i = 0; i < ROWS; i++) {
        const gsc_factor row = gsc_factor_of(gsc_vectors_part(vectors, i, 1), NULL, false);
        float alone[COLS] = {0};
        assert_int_equal(
            gsc_add_product(tested_kernel, row, b, (gsc_matrix){alone, 1, COLS}, 1, NULL), GSC_OK);
        assert_memory_equal(alone, all[i], sizeof alone);
    }
    gsc_matrix_free(&x);
    gsc_matrix_free(&y);
}

int main(int argc, char **argv) {
    (void)argc;
    const struct CMUnitTest tests[] = {
        kernel_tests(products_are_the_plain_sums),
        kernel_tests(row_products_are_the_plain_sums),
        kernel_tests(a_row_has_the_same_bits_alone_and_on_any_threads),
    };
    return run_kernel_tests(tests, argv[1]);
}
