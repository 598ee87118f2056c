/* Probabilities, against the distributions that made the labels. */
#include <math.h>

#include "classify/calibration.h"
#include "classify/metric.h"
#include "support/check.h"
#include "support/normal.h"

enum { IMAGES = 20000, CLASSES = 3 };

static const gsc_line truth[CLASSES] = {{1, 0.5}, {2.5, -1.5}, {1.5, -1}};
static const double shares[CLASSES] = {0.6, 0.3, 0.1};
static float scores[IMAGES][CLASSES];
static int8_t labels[IMAGES][CLASSES];

static void draw(bool exclusive) {
    gsc_random random = gsc_random_stream(7, 0);
    for (size_t i = 0; i < IMAGES; i++) {
        double odds[CLASSES], sum = 0;
        for (size_t k = 0; k < CLASSES; k++) {
            scores[i][k] = (float)gsc_random_normal(&random);
            sum += odds[k] = exp(truth[k].slope * scores[i][k] + truth[k].intercept);
        }
        double left = gsc_random_uniform(&random) * sum;
        for (size_t k = 0; k < CLASSES; k++) {
            const bool present = exclusive ? left >= 0 && left < odds[k]
                                           : gsc_random_uniform(&random) * (1 + odds[k]) < odds[k];
            labels[i][k] = present ? 1 : -1;
            left -= odds[k];
        }
    }
}

static void fit(gsc_calibration calibration, size_t images) {
    double loss = 0;
    assert_int_equal(gsc_calibrate(calibration, (gsc_view){scores[0], images, CLASSES}, labels[0],
                                   shares, &loss, NULL),
                     GSC_OK);
}

static void many_images_give_the_true_lines(void **state) {
    (void)state;
    for (int exclusive = 0; exclusive < 2; exclusive++) {
        gsc_line lines[CLASSES];
        draw(exclusive);
        assert_int_equal(gsc_are_exclusive(labels[0], IMAGES, CLASSES), exclusive);
        fit((gsc_calibration){lines, exclusive}, IMAGES);
        /* A softmax does not change when all intercepts do. */
        const double shift = exclusive ? lines[0].intercept - truth[0].intercept : 0;
        for (size_t k = 0; k < CLASSES; k++) {
            assert_near(lines[k].slope, truth[k].slope, 0.12);
            assert_near(lines[k].intercept - shift, truth[k].intercept, 0.12);
        }
    }
}

static void a_few_images_keep_the_number_of_labels(void **state) {
    (void)state;
    enum { FEW = 30 };
    gsc_line lines[CLASSES];
    float p[FEW * CLASSES];
    draw(false);
    fit((gsc_calibration){lines, false}, FEW);
    gsc_probabilities((gsc_calibration){lines, false}, (gsc_view){scores[0], FEW, CLASSES}, p);
    double excess = 0;
    for (size_t i = 0; i < (size_t)FEW * CLASSES; i++)
        excess += p[i] - (float)(labels[i / CLASSES][i % CLASSES] > 0);
    assert_near(excess, 0, 0.2);
}

static void a_probability_never_falls_as_its_score_rises(void **state) {
    (void)state;
    gsc_line lines[CLASSES];
    draw(false);
    for (size_t i = 0; i < IMAGES; i++)
        scores[i][1] = -scores[i][1];
    fit((gsc_calibration){lines, false}, IMAGES);
    assert_true(lines[1].slope > 0);
    fit((gsc_calibration){lines, false}, 0);
    assert_true(lines[1].slope > 0);
    assert_near(1 / (1 + exp(-lines[2].intercept)), shares[2], 1e-9);
}

static void a_worked_example(void **state) {
    (void)state;
    gsc_line lines[] = {{2, 0}, {1, log(3)}, {1, 0}};
    const float some[] = {0, 0, NAN, NAN, GSC_NO_SCORE, NAN};
    float p[6];
    gsc_probabilities((gsc_calibration){lines, true}, (gsc_view){some, 2, 3}, p);
    assert_near(p[0], 0.25, 1e-7);
    assert_near(p[1], 0.75, 1e-7);
    assert_true(isnan(p[2]) && isnan(p[3]) && isnan(p[4]));
    assert_int_equal(gsc_best_class(p, 3), 1);
    assert_int_equal(gsc_best_class(some + 3, 3), 3);
    gsc_probabilities((gsc_calibration){lines, false}, (gsc_view){some, 2, 3}, p);
    assert_near(p[0], 0.5, 1e-7);
    assert_near(p[1], 0.75, 1e-7);

    gsc_standardise((gsc_view){(float[]){1, 100, 5, NAN}, 4, 1}, (int8_t[]){1, 0, -1, -1}, lines);
    assert_near(gsc_line_at(lines[0], 1), -1, 1e-12);
    assert_near(gsc_line_at(lines[0], 5), 1, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_images_give_the_true_lines),
        cmocka_unit_test(a_few_images_keep_the_number_of_labels),
        cmocka_unit_test(a_probability_never_falls_as_its_score_rises),
        cmocka_unit_test(a_worked_example),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
