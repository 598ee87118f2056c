#include <math.h>

#include "core/matrix.h"
#include "features/normalise.h"
#include "support/check.h"

static const gsc_whitening_options PLAIN = {0};

/* The mean is (10, 20), and the rows lie 5, 5, 1 and 1 from it, which is 3 on average. */
static void a_worked_example(void **state) {
    (void)state;
    float sample[] = {13, 24, 7, 16, 11, 20, 9, 20};
    const double wanted[] = {3, 4, -3, -4, 1, 0, -1, 0};
    gsc_normaliser normaliser;
    assert_int_equal(gsc_normaliser_fit(&normaliser, (gsc_view){sample, 4, 2}, PLAIN, NULL),
                     GSC_OK);
    gsc_normaliser_apply(&normaliser, &(gsc_matrix){sample, 4, 2});
    for (size_t i = 0; i < 8; i++)
        assert_near(sample[i], wanted[i] / 3, 1e-6);
    gsc_normaliser_free(&normaliser);
}

static void identical_rows_become_zero(void **state) {
    (void)state;
    float sample[] = {0.1f, 0.7f, 0.1f, 0.7f, 0.1f, 0.7f};
    gsc_normaliser normaliser;
    assert_int_equal(gsc_normaliser_fit(&normaliser, (gsc_view){sample, 3, 2}, PLAIN, NULL),
                     GSC_OK);
    assert_near(normaliser.scale, 1, 0);
    gsc_normaliser_apply(&normaliser, &(gsc_matrix){sample, 3, 2});
    assert_near(gsc_dot(sample, sample, 6), 0, 0);
    gsc_normaliser_free(&normaliser);
}

static void useless_samples_are_refused(void **state) {
    (void)state;
    const float sample[] = {1, NAN};
    gsc_normaliser normaliser;
    for (size_t rows = 0; rows < 2; rows++) {
        assert_int_equal(gsc_normaliser_fit(&normaliser, (gsc_view){sample, rows, 2}, PLAIN, NULL),
                         GSC_INVALID);
        assert_null(normaliser.mean.data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_worked_example),
        cmocka_unit_test(identical_rows_become_zero),
        cmocka_unit_test(useless_samples_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
