/* k-means against Lloyd's fixed-point conditions and planted clusters. */
#include <stdlib.h>
#include <string.h>

#include "core/matrix.h"
#include "learning/kmeans.h"
#include "support/check.h"
#include "support/clusters.h"
#include "support/kernels.h"

typedef struct {
    gsc_matrix centres;
    uint32_t *labels;
} clustering;

static gsc_kmeans_options exact_options(size_t centres) {
    return (gsc_kmeans_options){.centres = centres,
                                .iterations = 1000,
                                .sample = SIZE_MAX,
                                .threads = 1,
                                .kernel = gsc_kernel_best()};
}

/* Checks what every result promises: each label is the nearest centre, and none goes unused. */
static clustering run(gsc_matrix points, gsc_kmeans_options options, uint64_t seed) {
    uint32_t *rows = clusters_all_rows(points.rows);
    clustering result = {.labels = clusters_all_rows(points.rows)};
    gsc_random random = gsc_random_stream(seed, 0);
    const gsc_selection all = {gsc_matrix_view(points), rows, points.rows};
    assert_int_equal(gsc_kmeans(&result.centres, result.labels, all, &options, &random, NULL),
                     GSC_OK);
    const gsc_view centres = gsc_matrix_view(result.centres);
    assert_in_range(centres.rows, 1, options.centres);
    memset(rows, 0, points.rows * sizeof *rows);
    for (size_t i = 0; i < points.rows; i++) {
        const float *x = gsc_matrix_row(points, i);
        const float *nearest = gsc_view_row(centres, clusters_nearest(centres, x));
        assert_in_range(result.labels[i], 0, centres.rows - 1);
        assert_near(
            clusters_squared_distance(x, gsc_view_row(centres, result.labels[i]), points.cols),
            clusters_squared_distance(x, nearest, points.cols), 1e-4);
        rows[result.labels[i]]++;
    }
    for (size_t j = 0; j < centres.rows; j++)
        assert_true(rows[j] > 0);
    free(rows);
    return result;
}

static void clustering_free(clustering *result) {
    gsc_matrix_free(&result->centres);
    free(result->labels);
}

static void check_centres_are_means(gsc_matrix points, clustering result) {
    for (size_t j = 0; j < result.centres.rows; j++)
        for (size_t d = 0; d < points.cols; d++) {
            double sum = 0, count = 0;
            for (size_t i = 0; i < points.rows; i++)
                if (result.labels[i] == j) {
                    sum += gsc_matrix_row(points, i)[d];
                    count++;
                }
            assert_near(gsc_matrix_row(result.centres, j)[d], sum / count, 1e-6);
        }
}

static void reaches_a_fixed_point(void **state) {
    (void)state;
    for (size_t trial = 0; trial < 9; trial++) {
        gsc_matrix points = clusters_noise(500 + 200 * trial, 1 + 3 * trial, trial);
        gsc_kmeans_options options = exact_options(1 + 5 * trial);
        options.kernel = tested_kernel;
        clustering result = run(points, options, trial);
        assert_int_equal(result.centres.rows, options.centres);
        check_centres_are_means(points, result);
        clustering_free(&result);
        gsc_matrix_free(&points);
    }
}

/* The rows take the clusters in turn, which a sample at a fixed stride would fall in step with. */
static void finds_planted_clusters_from_a_sample(void **state) {
    (void)state;
    for (size_t k = 20; k <= 200; k *= 10) {
        gsc_matrix planted = clusters_noise(k, 12, 1);
        gsc_matrix points = clusters_around(gsc_matrix_view(planted), 20000, 0.01, 2);
        gsc_kmeans_options options = exact_options(k);
        options.sample = 50;
        clustering result = run(points, options, 3);
        assert_int_equal(result.centres.rows, k);
        for (size_t i = 0; i < points.rows; i++)
            assert_at_most(
                clusters_squared_distance(gsc_matrix_row(result.centres, result.labels[i]),
                                          gsc_matrix_row(planted, i % k), 12),
                1e-4);
        clustering_free(&result);
        gsc_matrix_free(&points);
        gsc_matrix_free(&planted);
    }
}

/* A plain Lloyd step would move each centre to its mean, and save its size times that distance. */
static void many_centres_end_near_a_fixed_point(void **state) {
    (void)state;
    enum { K = 150, N = 8 };
    gsc_matrix points = clusters_noise(6000, N, 1);
    gsc_kmeans_options options = exact_options(K);
    options.iterations = 30;
    clustering result = run(points, options, 2);
    assert_int_equal(result.centres.rows, K);
    double gaps[K][N] = {0}, sizes[K] = {0}, energy = 0, saved = 0;
    for (size_t i = 0; i < points.rows; i++) {
        const uint32_t j = result.labels[i];
        sizes[j]++;
        for (size_t d = 0; d < N; d++) {
            const double gap = gsc_matrix_row(points, i)[d] - gsc_matrix_row(result.centres, j)[d];
            gaps[j][d] += gap;
            energy += gap * gap;
        }
    }
    for (size_t j = 0; j < K; j++)
        for (size_t d = 0; d < N; d++)
            saved += gaps[j][d] * gaps[j][d] / sizes[j];
    assert_at_most(saved, 1e-3 * energy);
    clustering_free(&result);
    gsc_matrix_free(&points);
}

static void a_thousand_centres_depend_on_neither_threads_nor_kernel(void **state) {
    (void)state;
    gsc_matrix points = clusters_noise(5000, 4, 1);
    gsc_kmeans_options options = exact_options(1000);
    options.sample = 4;
    clustering one = run(points, options, 2);
    options.threads = 2;
    options.kernel = tested_kernel;
    clustering two = run(points, options, 2);
    assert_int_equal(one.centres.rows, two.centres.rows);
    assert_memory_equal(one.centres.data, two.centres.data, one.centres.rows * 4 * sizeof(float));
    assert_memory_equal(one.labels, two.labels, points.rows * sizeof *one.labels);
    clustering_free(&one);
    clustering_free(&two);
    gsc_matrix_free(&points);
}

static void rare_points_among_copies_get_their_own_centres(void **state) {
    (void)state;
    gsc_matrix points = clusters_noise(5000, 6, 1);
    memset(points.data, 0, (points.rows - 3) * points.cols * sizeof(float));
    for (size_t k = 10; k <= 100; k *= 10) {
        clustering result = run(points, exact_options(k), 2);
        assert_int_equal(result.centres.rows, 4);
        check_centres_are_means(points, result);
        clustering_free(&result);
    }
    gsc_matrix_free(&points);
}

/* The points differ in their last bits only, so a rounded mean can lose all of its points. */
static void emptied_clusters_are_dropped(void **state) {
    (void)state;
    const float middle[] = {1, 1};
    size_t dropped = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        gsc_matrix points = clusters_around((gsc_view){middle, 1, 2}, 100, 2e-7, seed);
        clustering result = run(points, exact_options(20), seed + 1);
        dropped += 20 - result.centres.rows;
        clustering_free(&result);
        gsc_matrix_free(&points);
    }
    assert_true(dropped > 0);
}

static void with_many_centres_emptied_clusters_start_again(void **state) {
    (void)state;
    const float middle[] = {1, 1};
    gsc_kmeans_options options = exact_options(100);
    options.iterations = 30;
    for (uint64_t seed = 0; seed < 30; seed++) {
        gsc_matrix points = clusters_around((gsc_view){middle, 1, 2}, 1000, 5e-7, seed);
        clustering result = run(points, options, seed + 1);
        assert_int_equal(result.centres.rows, 100);
        clustering_free(&result);
        gsc_matrix_free(&points);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        kernel_tests(reaches_a_fixed_point),
        cmocka_unit_test(finds_planted_clusters_from_a_sample),
        cmocka_unit_test(many_centres_end_near_a_fixed_point),
        kernel_tests(a_thousand_centres_depend_on_neither_threads_nor_kernel),
        cmocka_unit_test(rare_points_among_copies_get_their_own_centres),
        cmocka_unit_test(emptied_clusters_are_dropped),
        cmocka_unit_test(with_many_centres_emptied_clusters_start_again),
    };
    return run_kernel_tests(tests, argc > 1 ? argv[1] : NULL);
}
