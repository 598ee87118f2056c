#include <math.h>
#include <string.h>

#include "classify/ap.h"
#include "core/random.h"
#include "support/check.h"

enum { MOST_IMAGES = 64 };

/* `labels` is written with + - and 0. Without `scores`, they are in the order of the ranking. */
static gsc_ap ap_of(const char *labels, const float *scores) {
    const size_t count = strlen(labels);
    int8_t numbers[MOST_IMAGES];
    float falling[MOST_IMAGES];
    for (size_t i = 0; i < count; i++) {
        numbers[i] = (int8_t)((labels[i] == '+') - (labels[i] == '-'));
        falling[i] = -(float)i;
    }
    gsc_ap ap;
    const gsc_view view = {scores ? scores : falling, count, 1};
    assert_int_equal(gsc_average_precision(view, numbers, &ap, NULL), GSC_OK);
    return ap;
}

static void assert_same_ap(gsc_ap found, gsc_ap wanted) {
    assert_near(found.eleven_point, wanted.eleven_point, 1e-6);
    assert_near(found.area, wanted.area, 1e-6);
}

/* Recalls of exactly 0.3, 0.6 and 0.7 catch levels that are computed as i * 0.1. */
static void a_worked_example(void **state) {
    (void)state;
    assert_same_ap(ap_of("+++---+++------+--------------+++", NULL), (gsc_ap){0.667872, 0.634659});
}

static void label_zero_is_left_out(void **state) {
    (void)state;
    assert_same_ap(ap_of("00+0-0+0", NULL), ap_of("+-+", NULL));
}

static void ties_keep_their_order_and_missing_scores_rank_last(void **state) {
    (void)state;
    assert_same_ap(ap_of("--+-+", (float[]){0, 0, 0, 0, 0}), ap_of("--+-+", NULL));
    assert_same_ap(ap_of("+-+--", (float[]){NAN, NAN, 1, -INFINITY, 2}), ap_of("-+-+-", NULL));
}

static void classes_without_positives_stay_out_of_the_mean(void **state) {
    (void)state;
    const float scores[] = {2, 2, 2, 1, 1, 1};
    const int8_t labels[] = {1, -1, -1, -1, 0, 1};
    gsc_ap ap[3];
    size_t averaged;
    assert_int_equal(gsc_average_precision((gsc_view){scores, 2, 3}, labels, ap, NULL), GSC_OK);
    assert_true(isnan(ap[1].eleven_point) && isnan(ap[1].area));
    assert_same_ap(gsc_mean_ap(ap, 3, &averaged), (gsc_ap){0.75, 0.75});
    assert_int_equal(averaged, 2);
    assert_true(isnan(gsc_mean_ap(ap + 1, 1, NULL).eleven_point));
    assert_true(isnan(ap_of("", NULL).area));
}

/* The best precision at a recall of part / whole or above. */
static double best_precision(const char *ranking, size_t positives, size_t part, size_t whole) {
    double best = 0;
    for (size_t rank = 1, hits = 0; ranking[rank - 1]; rank++) {
        hits += ranking[rank - 1] == '+';
        if (hits * whole >= part * positives)
            best = fmax(best, (double)hits / (double)rank);
    }
    return best;
}

static void random_rankings_follow_the_definition(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 500; seed++) {
        gsc_random random = gsc_random_stream(seed, 0);
        const size_t count = 1 + gsc_random_below(&random, MOST_IMAGES);
        const size_t positives = 1 + gsc_random_below(&random, count);
        size_t ranks[MOST_IMAGES];
        char ranking[MOST_IMAGES + 1] = {0};
        memset(ranking, '-', count);
        gsc_random_subset(&random, count, positives, ranks);
        for (size_t i = 0; i < positives; i++)
            ranking[ranks[i]] = '+';

        gsc_ap wanted = {0, 0};
        for (size_t level = 0; level <= 10; level++)
            wanted.eleven_point += best_precision(ranking, positives, level, 10) / 11;
        for (size_t hits = 1; hits <= positives; hits++)
            wanted.area += best_precision(ranking, positives, hits, positives) / (double)positives;
        assert_same_ap(ap_of(ranking, NULL), wanted);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_worked_example),
        cmocka_unit_test(label_zero_is_left_out),
        cmocka_unit_test(ties_keep_their_order_and_missing_scores_rank_last),
        cmocka_unit_test(classes_without_positives_stay_out_of_the_mean),
        cmocka_unit_test(random_rankings_follow_the_definition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
