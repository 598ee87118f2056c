/* Pyramids, pooling, Fisher vectors and the vectors' normalisation. */
#include <math.h>

#include "core/matrix.h"
#include "pooling/mixture.h"
#include "pooling/pooling.h"
#include "support/check.h"
#include "support/clusters.h"
#include "support/problems.h"

enum { ROWS = 2500, WORDS = 12, COLS = 5, CELLS = 4 };

static void assert_normalised(gsc_vector_norm norm, double first, double second) {
    float values[] = {9, 0, 16, 0, 0, 0};
    gsc_normalise_vector(values, 3, norm);
    gsc_normalise_vector(values + 3, 3, norm);
    const double wanted[] = {first, 0, second, 0, 0, 0};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        assert_near(values[i], wanted[i], 1e-6);
}

static void each_norm_gives_the_worked_example(void **state) {
    (void)state;
    assert_normalised(GSC_VECTOR_SQRT_L2, 0.6, 0.8);
    assert_normalised(GSC_VECTOR_L2, 0.4902612, 0.8715755);
    assert_normalised(GSC_VECTOR_RAW, 9, 16);
}

static void a_pyramid_places_the_worked_example(void **state) {
    (void)state;
    const gsc_pyramid pyramid = {3, .rows = {1, 2, 3}, .columns = {1, 2, 1}};
    const gsc_position positions[] = {{0, 0}, {49, 19}, {50, 20}, {10, 30}, {99, 59}};
    const uint32_t wanted[] = {0, 0, 0, 0, 0, 1, 1, 2, 3, 4, 5, 5, 6, 6, 7};
    uint32_t cells[15];
    gsc_pyramid_place(
        &pyramid,
        (gsc_descriptors){.values.rows = 5, .positions = positions, .width = 100, .height = 60},
        cells);
    assert_memory_equal(cells, wanted, sizeof wanted);
    assert_int_equal(gsc_pyramid_cells(&pyramid), 8);
}

/* The whole group, and under it runs of rows in two cells. The last cell is empty. */
static gsc_cells striped_cells(void) {
    static uint32_t of[2 * ROWS];
    for (size_t i = 0; i < ROWS; i++)
        of[ROWS + i] = 1 + i / 7 % 2;
    return (gsc_cells){CELLS, 2, of};
}

static bool is_in(gsc_cells cells, size_t row, size_t cell) {
    return cells.of[row] == cell || cells.of[ROWS + row] == cell;
}

/* The p-norm of a column's part. */
static double plain_pool(gsc_matrix a, size_t word, gsc_cells cells, size_t cell, double p) {
    double sum = 0, most = 0;
    for (size_t i = 0; i < ROWS; i++) {
        const double size = is_in(cells, i, cell) ? fabsf(gsc_matrix_row(a, i)[word]) : 0;
        sum += pow(size, p);
        most = fmax(most, size);
    }
    return isinf(p) ? most : pow(sum, 1 / p);
}

static void assert_pools(gsc_method method, gsc_pooling pooling, double p) {
    problem task = problem_new(1, ROWS, WORDS, COLS);
    gsc_coding_options options = gsc_coding_defaults();
    options.method = method;
    options.lambda = 0.1;
    options.scale_lambda = true;
    gsc_coder *coder = NULL;
    gsc_code *code = NULL;
    gsc_matrix a = {0};
    assert_int_equal(gsc_coder_new(&coder, gsc_matrix_view(task.dictionary), &options, NULL),
                     GSC_OK);
    assert_int_equal(gsc_code_new(&code, coder, NULL), GSC_OK);
    assert_int_equal(gsc_code_solve(code, gsc_matrix_view(task.group), NULL), GSC_OK);
    assert_int_equal(gsc_code_expand(code, &a, NULL), GSC_OK);
    assert_true(gsc_code_summarise(code)->used_words > 1);

    float vector[CELLS * WORDS];
    const gsc_cells cells = striped_cells();
    gsc_pool(code, pooling, cells, vector);
    for (size_t k = 0; k < (size_t)CELLS * WORDS; k++) {
        const double wanted = plain_pool(a, k % WORDS, cells, k / WORDS, p);
        assert_near(vector[k], wanted, 1e-4 * wanted);
    }
    gsc_matrix_free(&a);
    gsc_code_free(code);
    gsc_coder_free(coder);
    problem_free(&task);
}

static void cells_pool_their_own_rows(void **state) {
    (void)state;
    assert_pools(GSC_METHOD_L1L2, GSC_POOL_NORM, 2);
    assert_pools(GSC_METHOD_L1L2, GSC_POOL_MAX, INFINITY);
    assert_pools(GSC_METHOD_L1, GSC_POOL_NORM, 1);
    assert_pools(GSC_METHOD_GAIN_SHAPE, GSC_POOL_NORM, 1);
    assert_pools(GSC_METHOD_GAIN_SHAPE, GSC_POOL_MAX, INFINITY);
}

static const float TRUE_MEANS[2 * COLS] = {1, 1, 0, 0, 0, -1, 0, 0, 1, 0};

/* Fitted to descriptors of deviation 0.5 about TRUE_MEANS, from a poor start. */
static gsc_mixture fitted(gsc_matrix *x) {
    static const float start[2 * COLS] = {0.3F, 0, 0, 0, 0, -0.3F};
    *x = clusters_around((gsc_view){TRUE_MEANS, 2, COLS}, ROWS, 0.5, 2);
    gsc_mixture mixture;
    assert_int_equal(
        gsc_mixture_fit(&mixture, gsc_matrix_view(*x), (gsc_view){start, 2, COLS}, 50, 1, NULL),
        GSC_OK);
    return mixture;
}

static void a_mixture_finds_the_gaussians_behind_its_data(void **state) {
    (void)state;
    gsc_matrix x;
    gsc_mixture mixture = fitted(&x);
    for (size_t i = 0; i < (size_t)2 * COLS; i++) {
        assert_near(mixture.means.data[i], TRUE_MEANS[i], 0.05);
        assert_near(mixture.variances.data[i], 0.25, 0.04);
        assert_near(mixture.priors.data[i / COLS], 0.5, 0.02);
    }
    mixture.variances.data[3] = 0;
    assert_int_equal(gsc_mixture_check(&mixture, NULL), GSC_INVALID);
    gsc_mixture_free(&mixture);
    gsc_matrix_free(&x);
}

static double density(const gsc_mixture *m, size_t j, const float *x) {
    double value = m->priors.data[j];
    for (size_t d = 0; d < COLS; d++) {
        const double variance = m->variances.data[j * COLS + d],
                     off = x[d] - m->means.data[j * COLS + d];
        value *= exp(-off * off / (2 * variance)) / sqrt(variance);
    }
    return value;
}

/* All the means' gradients, and then the deviations'. */
static double plain_fisher(const gsc_mixture *m, gsc_matrix x, gsc_cells cells, size_t cell,
                           size_t index) {
    const size_t size = (size_t)2 * COLS, at = index % size, j = at / COLS;
    double sum = 0;
    for (size_t i = 0; i < ROWS; i++) {
        const float *row = gsc_matrix_row(x, i);
        const double posterior = density(m, j, row) / (density(m, 0, row) + density(m, 1, row));
        const double z = (row[at % COLS] - m->means.data[at]) / sqrt((double)m->variances.data[at]);
        if (is_in(cells, i, cell))
            sum += posterior * (index < size ? z : (z * z - 1) / sqrt(2));
    }
    return sum / (ROWS * sqrt((double)m->priors.data[j]));
}

static void fisher_vectors_follow_their_formula(void **state) {
    (void)state;
    enum { SIZE = 2 * 2 * COLS };
    gsc_matrix x, other = clusters_noise(ROWS, COLS, 3);
    gsc_mixture mixture = fitted(&x);
    const gsc_cells cells = striped_cells();
    float vector[CELLS * SIZE];
    assert_int_equal(gsc_fisher_size(&mixture), SIZE);
    assert_int_equal(gsc_fisher_pool(&mixture, gsc_matrix_view(other), cells, vector, NULL),
                     GSC_OK);
    for (size_t k = 0; k < (size_t)CELLS * SIZE; k++)
        assert_near(vector[k], plain_fisher(&mixture, other, cells, k / SIZE, k % SIZE), 1e-3);
    other.data[7] = NAN;
    assert_int_equal(gsc_fisher_pool(&mixture, gsc_matrix_view(other), cells, vector, NULL),
                     GSC_INVALID);
    gsc_mixture_free(&mixture);
    gsc_matrix_free(&other);
    gsc_matrix_free(&x);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_norm_gives_the_worked_example),
        cmocka_unit_test(a_pyramid_places_the_worked_example),
        cmocka_unit_test(cells_pool_their_own_rows),
        cmocka_unit_test(a_mixture_finds_the_gaussians_behind_its_data),
        cmocka_unit_test(fisher_vectors_follow_their_formula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
