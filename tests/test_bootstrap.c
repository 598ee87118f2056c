/* The weighted bootstrap against plain resampling, and the intervals that come from it. */
#include <math.h>

#include "classify/ap.h"
#include "classify/bootstrap.h"
#include "results/estimate.h"
#include "support/check.h"
#include "support/normal.h"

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
    assert_int_equal(gsc_bootstrap_map(scores_of(s), &s->labels[0][0], REPLICATES, 3, map, NULL),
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

enum { TEST_IMAGES = 240, TEST_CLASSES = 6, TRIALS = 400, RESAMPLES = 100 };

/* A list of one result, for a method whose scores are noise plus `skill` for the right class. Two
 * methods of one trial see the same test images. */
static gsc_result *simulated(uint64_t trial, uint64_t method, double skill) {
    gsc_random images = gsc_random_stream(trial, 0), noise = gsc_random_stream(trial, method);
    float scores[TEST_IMAGES * TEST_CLASSES];
    int8_t labels[TEST_IMAGES * TEST_CLASSES];
    for (size_t i = 0; i < TEST_IMAGES; i++) {
        const size_t class = gsc_random_below(&images, TEST_CLASSES);
        for (size_t k = 0; k < TEST_CLASSES; k++) {
            labels[i * TEST_CLASSES + k] = k == class ? 1 : -1;
            scores[i * TEST_CLASSES + k] =
                (float)(gsc_random_normal(&noise) + (k == class ? skill : 0));
        }
    }
    const gsc_view view = {scores, TEST_IMAGES, TEST_CLASSES};
    gsc_ap ap[TEST_CLASSES];
    double maps[RESAMPLES];
    assert_int_equal(gsc_average_precision(view, labels, ap, NULL), GSC_OK);
    assert_int_equal(gsc_bootstrap_map(view, labels, RESAMPLES, 1, maps, NULL), GSC_OK);
    json_t *list = json_array();
    for (size_t r = 0; r < RESAMPLES; r++)
        json_array_append_new(list, json_real(maps[r]));
    g_autoptr(json_t) json =
        json_pack("{sfs{ssso}}", "map", gsc_mean_ap(ap, TEST_CLASSES, NULL).eleven_point,
                  "bootstrap", "id", "test", "map", list);
    return gsc_result_parse(json);
}

static double share_holding(const gsc_estimate *intervals, double truth) {
    double count = 0;
    for (size_t t = 0; t < TRIALS; t++)
        count += intervals[t].low <= truth && truth <= intervals[t].high;
    return count / TRIALS;
}

/* The truth is the mean mAP over test sets of this size, and 0 for two equally good methods. */
static void intervals_cover_the_truth_95_times_in_100(void **state) {
    (void)state;
    gsc_estimate single[TRIALS], means[TRIALS], differences[TRIALS];
    double truth = 0;
    for (uint64_t t = 0; t < TRIALS; t++) {
        g_autoptr(gsc_result) a = simulated(t, 1, 1), b = simulated(t, 2, 1);
        const double map = gsc_result_value(a, "map", NULL);
        truth += map / TRIALS;
        single[t] = gsc_estimate_of(a->alone, NULL, "map", NULL);
        assert_near((single[t].low + single[t].high) / 2, map, 1e-12);
        differences[t] = gsc_estimate_of(a->alone, b->alone, "map", NULL);
        g_autoptr(GPtrArray) both = g_ptr_array_copy(a->alone, NULL, NULL);
        g_ptr_array_add(both, b);
        means[t] = gsc_estimate_of(both, NULL, "map", NULL);
    }
    assert_near(share_holding(single, truth), 0.95, 0.035);
    assert_near(share_holding(means, truth), 0.95, 0.035);
    assert_near(share_holding(differences, 0), 0.95, 0.035);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_equal_copies),
        cmocka_unit_test(intervals_cover_the_truth_95_times_in_100),
        cmocka_unit_test(each_image_is_missed_as_often_as_theory_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
