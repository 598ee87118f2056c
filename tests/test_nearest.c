/* Each nearest-centre kernel against the portable one and against brute force. */
#include <stdlib.h>
#include <string.h>

#include "core/matrix.h"
#include "core/memory.h"
#include "kernels/nearest.h"
#include "support/check.h"
#include "support/clusters.h"
#include "support/kernels.h"

enum { MOST = 150 };

/* Labels the points through a selection that runs backwards. */
static void label(gsc_kernel kernel, gsc_matrix centres, gsc_matrix points, uint32_t *labels) {
    uint32_t rows[MOST], backwards[MOST];
    for (size_t i = 0; i < points.rows; i++)
        rows[i] = (uint32_t)(points.rows - 1 - i);
    float *memory = gsc_alloc(gsc_panels_size(centres.rows, centres.cols), sizeof *memory);
    gsc_nearest(gsc_panels_pack(kernel, gsc_matrix_view(centres), memory),
                (gsc_selection){gsc_matrix_view(points), rows, points.rows}, backwards, NULL);
    for (size_t i = 0; i < points.rows; i++)
        labels[rows[i]] = backwards[i];
    free(memory);
}

static void check_kernels(gsc_matrix centres, gsc_matrix points) {
    uint32_t portable[MOST], labels[MOST];
    label(GSC_KERNEL_PORTABLE, centres, points, portable);
    for (size_t i = 0; i < points.rows; i++)
        assert_int_equal(portable[i],
                         clusters_nearest(gsc_matrix_view(centres), gsc_matrix_row(points, i)));
    label(tested_kernel, centres, points, labels);
    assert_memory_equal(labels, portable, points.rows * sizeof *labels);
    uint32_t rows[MOST];
    for (uint32_t i = 0; i < MOST; i++)
        rows[i] = i;
    assert_true(gsc_nearest_from(tested_kernel, gsc_matrix_view(centres), 0, 1,
                                 (gsc_selection){gsc_matrix_view(points), rows, points.rows},
                                 labels));
    assert_memory_equal(labels, portable, points.rows * sizeof *labels);
}

/* Small whole numbers make every sum exact, and give many ties. */
static gsc_matrix whole_numbers(size_t rows, size_t cols, uint64_t seed) {
    const gsc_matrix matrix = clusters_noise(rows, cols, seed);
    for (size_t i = 0; i < rows * cols; i++)
        matrix.data[i] = (float)(int)(2 * matrix.data[i]);
    return matrix;
}

static void every_shape_gives_the_first_nearest_centre(void **state) {
    (void)state;
    const size_t ks[] = {1, 2, 10, 13, 14, 70}, ns[] = {1, 3, 16, 108, 129, 302};
    const size_t counts[] = {1, 7, 48, 49, MOST};
    for (size_t trial = 0; trial < 180; trial++) {
        const size_t n = ns[trial / 6 % 6];
        gsc_matrix centres = whole_numbers(ks[trial % 6], n, 2 * trial);
        gsc_matrix points = whole_numbers(counts[trial / 36], n, 2 * trial + 1);
        check_kernels(centres, points);
        gsc_matrix_free(&centres);
        gsc_matrix_free(&points);
    }
}

/* |c|^2 is near 1e9 here, where floats are 64 apart, and the centres' squared distances are 20. */
static void close_centres_far_from_the_origin_are_told_apart(void **state) {
    (void)state;
    gsc_matrix centres = clusters_noise(20, 10, 1);
    for (size_t i = 0; i < centres.rows * centres.cols; i++)
        centres.data[i] += 1e4F;
    gsc_matrix points = clusters_around(gsc_matrix_view(centres), MOST, 0.1, 2);
    check_kernels(centres, points);
    gsc_matrix_free(&centres);
    gsc_matrix_free(&points);
}

/* A zero centre makes the scores so large that single precision cannot tell the others apart. */
static void no_size_or_order_of_the_centres_matters(void **state) {
    (void)state;
    const float scales[] = {1, 1e-25F, 1e16F, 1e34F};
    for (size_t trial = 0; trial < 16; trial++) {
        gsc_matrix centres = clusters_noise(30, 10, trial), points = clusters_noise(MOST, 10, 99);
        const float scale = scales[trial % 4];
        for (size_t i = 0; i < centres.rows * centres.cols; i++)
            centres.data[i] =
                i / centres.cols == trial / 4 * 9 ? 0 : (centres.data[i] + 1e4F) * scale;
        for (size_t i = 0; i < points.rows * points.cols; i++)
            points.data[i] = (points.data[i] + 1e4F) * scale;
        check_kernels(centres, points);
        gsc_matrix_free(&centres);
        gsc_matrix_free(&points);
    }
}

/* Every centre has one length, so a blank point ties with all. Some points and centres are copies.
 */
static void blank_points_and_copied_centres_give_the_first_of_equals(void **state) {
    (void)state;
    for (size_t period = 1; period < 100; period += 11) {
        gsc_matrix centres = clusters_noise(200, 9, period), points = whole_numbers(MOST, 9, 1);
        for (size_t i = 0; i < centres.rows * 9; i++)
            centres.data[i] = i >= (period + 40) * 9 ? centres.data[i - period * 9]
                              : centres.data[i] < 0  ? -1
                                                     : 1;
        for (size_t i = 9; i < points.rows * 9; i++)
            points.data[i] =
                i / 9 % 3 == 2 ? points.data[i] : points.data[i % 9] * (float)(i / 9 % 3);
        check_kernels(centres, points);
        gsc_matrix_free(&centres);
        gsc_matrix_free(&points);
    }
}

static void a_shortlist_holds_the_nearest_of_each_group(void **state) {
    (void)state;
    enum { K = 100, N = 7, GROUPS = GSC_SHORTLIST - 1 };
    gsc_matrix centres = whole_numbers(K, N, 1), points = whole_numbers(MOST, N, 2);
    for (size_t i = 0; i < K; i++) /* no two are equal */
        gsc_matrix_row(centres, i)[0] = (float)i / 16;
    for (size_t i = 0; i < MOST; i += 2)
        memset(gsc_matrix_row(points, i), 0, N * sizeof(float));
    uint32_t *rows = clusters_all_rows(MOST), labels[MOST];
    gsc_shortlist lists[MOST];
    float *memory = gsc_alloc(gsc_panels_size(K, N), sizeof *memory);
    gsc_nearest(gsc_panels_pack(tested_kernel, gsc_matrix_view(centres), memory),
                (gsc_selection){gsc_matrix_view(points), rows, MOST}, labels, lists);
    for (size_t i = 0; i < MOST; i++) {
        const float *x = gsc_matrix_row(points, i);
        assert_int_equal(lists[i].centres[0], 0);
        for (size_t j = 1; j < K; j++) {
            const uint32_t listed = lists[i].centres[1 + (j - 1) % GROUPS];
            const double lead = clusters_squared_distance(x, gsc_matrix_row(centres, j), N) -
                                clusters_squared_distance(x, gsc_matrix_row(centres, listed), N);
            assert_int_equal(listed % GROUPS, j % GROUPS);
            assert_true(lead > 0 || (lead == 0 && listed <= j));
        }
    }
    free(memory);
    free(rows);
    gsc_matrix_free(&centres);
    gsc_matrix_free(&points);
}

static void sorting_by_label_is_stable(void **state) {
    (void)state;
    const uint32_t rows[] = {10, 11, 12, 13, 14}, labels[] = {2, 0, 2, 0, 3};
    const uint32_t wanted[] = {11, 13, 10, 12, 14};
    const size_t wanted_starts[] = {0, 2, 2, 4, 5};
    uint32_t sorted[5];
    size_t starts[5];
    gsc_sort_by_label(rows, labels, 5, 4, sorted, starts);
    assert_memory_equal(sorted, wanted, sizeof wanted);
    assert_memory_equal(starts, wanted_starts, sizeof starts);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        kernel_tests(every_shape_gives_the_first_nearest_centre),
        kernel_tests(close_centres_far_from_the_origin_are_told_apart),
        kernel_tests(no_size_or_order_of_the_centres_matters),
        kernel_tests(blank_points_and_copied_centres_give_the_first_of_equals),
        kernel_tests(a_shortlist_holds_the_nearest_of_each_group),
        cmocka_unit_test(sorting_by_label_is_stable),
    };
    return run_kernel_tests(tests, argc > 1 ? argv[1] : NULL);
}
