#include "coding/pooling.h"
#include "support/check.h"

static void assert_normalised(gsc_vector_norm norm, double first, double second) {
    float values[] = {9, 0, 16, 0, 0, 0};
    gsc_normalise_vectors((gsc_matrix){values, 2, 3}, norm);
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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_norm_gives_the_worked_example)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
