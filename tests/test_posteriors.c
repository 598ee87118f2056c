/* The sums behind EM and the Fisher vector, with many Gaussians that overlap. */
#include <math.h>

#include "core/matrix.h"
#include "pooling/posteriors.h"
#include "support/clusters.h"
#include "support/kernels.h"

enum { ROWS = 9001, FEW_ROWS = 301, GAUSSIANS = 70, COLS = 19 };

static gsc_mixture fitted(gsc_matrix x, int threads) {
    const gsc_view all = gsc_matrix_view(x);
    gsc_mixture mixture;
    assert_int_equal(
        gsc_mixture_fit(&mixture, all, gsc_view_rows(all, 0, GAUSSIANS), 1, threads, NULL), GSC_OK);
    return mixture;
}

/* Adds a descriptor's p, p v and p v^2 for the last axis, and returns its log likelihood. */
static double add_plainly(const gsc_mixture *m, const float *x, double sums[GAUSSIANS][3]) {
    double densities[GAUSSIANS], total = 0;
    for (size_t j = 0; j < GAUSSIANS; j++) {
        densities[j] = m->priors.data[j];
        for (size_t d = 0; d < COLS; d++) {
            const double variance = m->variances.data[j * COLS + d];
            const double v = x[d] - m->means.data[j * COLS + d];
            densities[j] *= exp(-v * v / (2 * variance)) / sqrt(variance);
        }
        total += densities[j];
    }
    for (size_t j = 0; j < GAUSSIANS; j++)
        for (int power = 0; power < 3; power++)
            sums[j][power] += densities[j] / total *
                              pow(x[COLS - 1] - gsc_matrix_row(m->means, j)[COLS - 1], power);
    return log(total);
}

static void sums_are_the_plain_ones(void **state) {
    (void)state;
    gsc_matrix x = clusters_noise(ROWS, COLS, 1);
    gsc_mixture mixture = fitted(x, 1);
    const gsc_view group = gsc_view_rows(gsc_matrix_view(x), 0, FEW_ROWS);
    gsc_arena arena = {0};
    gsc_posterior_sums sums;
    assert_int_equal(
        gsc_sum_posteriors(&sums, tested_kernel, &mixture, group, (gsc_cells){0}, &arena, NULL),
        GSC_OK);
    double plain[GAUSSIANS][3] = {0}, log_likelihood = 0;
    for (size_t i = 0; i < FEW_ROWS; i++)
        log_likelihood += add_plainly(&mixture, gsc_view_row(group, i), plain);
    assert_near(sums.log_likelihood, log_likelihood, 1e-2);
    for (size_t j = 0; j < GAUSSIANS; j++) {
        assert_near(sums.weights.data[j], plain[j][0], 1e-3);
        assert_near(gsc_matrix_row(sums.first, j)[COLS - 1], plain[j][1], 1e-3);
        assert_near(gsc_matrix_row(sums.second, j)[COLS - 1], plain[j][2], 1e-3);
    }
    gsc_arena_free(&arena);
    gsc_mixture_free(&mixture);
    gsc_matrix_free(&x);
}

static void em_counts_every_part_alike_on_any_threads(void **state) {
    (void)state;
    gsc_matrix x = clusters_noise(ROWS, COLS, 1);
    gsc_mixture one = fitted(x, 1), three = fitted(x, 3);
    assert_memory_equal(one.means.data, three.means.data, sizeof(float) * GAUSSIANS * COLS);
    assert_memory_equal(one.variances.data, three.variances.data, sizeof(float) * GAUSSIANS * COLS);
    /* After a step, the mixture's mean is that of the descriptors. */
    double difference = 0;
    for (size_t j = 0; j < GAUSSIANS; j++)
        difference += one.priors.data[j] * gsc_matrix_row(one.means, j)[0];
    for (size_t i = 0; i < ROWS; i++)
        difference -= gsc_matrix_row(x, i)[0] / ROWS;
    assert_near(difference, 0, 1e-5);
    gsc_mixture_free(&one);
    gsc_mixture_free(&three);
    gsc_matrix_free(&x);
}

int main(int argc, char **argv) {
    (void)argc;
    const struct CMUnitTest tests[] = {
        kernel_tests(sums_are_the_plain_ones),
        cmocka_unit_test(em_counts_every_part_alike_on_any_threads),
    };
    return run_kernel_tests(tests, argv[1]);
}
