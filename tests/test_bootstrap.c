/* The weighted bootstrap against plain resampling. */
#include <math.h>

#include "classify/ap.h"
#include "classify/bootstrap.h"
#include "core/random.h"
#include "support/check.h"

enum { IMAGES = 60, CLASSES = 3, REPLICATES = 200 };

typedef struct {
    float scores[IMAGES][CLASSES];
    int8_t labels[IMAGES][CLASSES];
} split;

/* With ties, difficult images, and a class so rare that many resamples lack it. */
static split random_split(uint64_t seed) {
    gsc_random random = gsc_random_stream(seed, 0);
    split s;
    for (size_t i = 0; i < IMAGES; i++)
        for (size_t k = 0; k < CLASSES; k++) {
            const int label = (int)gsc_random_below(&random, 3) - 1;
            s.labels[i][k] = (int8_t)(k ? label : i == 7 ? 1 : -1);
            s.scores[i][k] = (float)gsc_random_below(&random, 8) + (float)s.labels[i][k];
        }
    return s;
}

static gsc_view scores_of(const split *s) {
    return (gsc_view){&s->scores[0][0], IMAGES, CLASSES};
}

/* Of the first `classes` classes. */
static double plain_map(const split *s, size_t replicate, size_t classes) {
    uint32_t weights[IMAGES];
    gsc_bootstrap_weights(replicate, IMAGES, weights);
    split copy;
    size_t count = 0;
    for (size_t i = 0; i < IMAGES; i++)
        for (uint32_t w = 0; w < weights[i]; w++, count++)
            for (size_t k = 0; k < CLASSES; k++) {
                copy.scores[count][k] = s->scores[i][k];
                copy.labels[count][k] = s->labels[i][k];
            }
    assert_int_equal(count, IMAGES);
    gsc_ap ap[CLASSES];
    assert_int_equal(gsc_average_precision(scores_of(&copy), &copy.labels[0][0], ap, NULL), GSC_OK);
    return gsc_mean_ap(ap, classes, NULL).eleven_point;
}

static void assert_plain(const split *s, size_t classes) {
    double map[REPLICATES];
    assert_int_equal(gsc_bootstrap_map(scores_of(s), &s->labels[0][0], REPLICATES, map, NULL),
                     GSC_OK);
    for (size_t r = 0; r < REPLICATES; r++)
        assert_near(map[r], plain_map(s, r, classes), 1e-12);
}

static void weights_equal_copies(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 5; seed++) {
        split s = random_split(seed);
        assert_plain(&s, CLASSES);
        for (size_t i = 0; i < IMAGES; i++)
            s.scores[i][CLASSES - 1] = NAN;
        assert_plain(&s, CLASSES - 1);
    }
}

static void each_image_is_missed_as_often_as_theory_says(void **state) {
    (void)state;
    enum { DRAWS = 10000 };
    double missed[IMAGES] = {0};
    for (size_t r = 0; r < DRAWS; r++) {
        uint32_t weights[IMAGES];
        gsc_bootstrap_weights(r, IMAGES, weights);
        for (size_t i = 0; i < IMAGES; i++)
            missed[i] += !weights[i];
    }
    for (size_t i = 0; i < IMAGES; i++)
        assert_near(missed[i] / DRAWS, pow(1 - 1.0 / IMAGES, IMAGES), 0.02);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_equal_copies),
        cmocka_unit_test(each_image_is_missed_as_often_as_theory_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
