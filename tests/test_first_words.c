/* The first words, on worked examples. */
#include <math.h>

#include "learning/first_words.h"
#include "support/check.h"

static void centroids_are_scaled_and_zero_ones_left_out(void **state) {
    (void)state;
    const float scales[] = {1, 1e-30F, 1e30F}; /* the squares of the last two are no floats */
    const double wanted[][4] = {
        [GSC_START_UNIT] = {0.6, -0.8, 0, 1}, [GSC_START_CENTROIDS] = {0.6, -0.8, 0, 0.2}};
    for (size_t s = 0; s < 3; s++)
        for (gsc_start start = GSC_START_UNIT; start <= GSC_START_CENTROIDS; start++) {
            const float centroids[] = {3 * scales[s], -4 * scales[s], 0, 0, 0, scales[s]};
            gsc_matrix words;
            assert_int_equal(gsc_first_words(&words, (gsc_view){centroids, 3, 2}, start, NULL),
                             GSC_OK);
            assert_true(words.rows == 2 && words.cols == 2);
            for (size_t i = 0; i < 4; i++)
                assert_near(words.data[i], wanted[start][i], 1e-6);
            gsc_matrix_free(&words);
        }
}

static void useless_centroids_are_refused(void **state) {
    (void)state;
    const float centroids[][2] = {{0, 0}, {1, NAN}};
    for (size_t i = 0; i < 2; i++) {
        gsc_matrix words;
        assert_int_equal(
            gsc_first_words(&words, (gsc_view){centroids[i], 2, 1}, GSC_START_UNIT, NULL),
            GSC_INVALID);
        assert_null(words.data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(centroids_are_scaled_and_zero_ones_left_out),
        cmocka_unit_test(useless_centroids_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
