#include <math.h>
#include <string.h>

#include <linear.h>

#include "classify/ap.h"
#include "classify/svm.h"
#include "core/matrix.h"
#include "core/random.h"
#include "support/check.h"
#include "support/vectors.h"

enum { IMAGES = 300, FEATURES = 40, CLASSES = 4 };

typedef struct {
    float vectors[IMAGES][FEATURES];
    int8_t labels[IMAGES][CLASSES];
} collection;

/* Vectors of which feature j is a noisy sign of class j. Some labels are 0.
 */
static gsc_examples make_examples(collection *data, uint64_t seed) {
    gsc_random random = gsc_random_stream(seed, 0);
    for (size_t i = 0; i < IMAGES; i++) {
        for (size_t k = 0; k < FEATURES; k++)
            data->vectors[i][k] = (float)fmax(0, gsc_random_uniform(&random) - 0.6);
        for (size_t j = 0; j < CLASSES; j++) {
            const double draw = gsc_random_uniform(&random);
            data->labels[i][j] = (int8_t)((draw < 0.25) - (draw > 0.35));
            data->vectors[i][j] += draw < 0.35 ? 0.25f : 0;
        }
    }
    return (gsc_examples){vectors_of((gsc_view){data->vectors[0], IMAGES, FEATURES}),
                          data->labels[0]};
}

static gsc_svm trained(gsc_examples train, gsc_examples val, const double *c, size_t count,
                       int threads) {
    const gsc_svm_options options = {CLASSES, c, count, .threads = threads};
    gsc_svm svm;
    assert_int_equal(gsc_svm_train(&svm, train, val, &options, NULL), GSC_OK);
    for (size_t i = 0; i < count; i++)
        assert_true(svm.trials[i].converged);
    return svm;
}

/* The objective less its dual at alpha = 2 C slack, over the objective. */
static double duality_gap(const collection *data, size_t class_index, const float *w, double c) {
    double primal = gsc_dot(w, w, FEATURES + 1) / 2, dual = 0, dual_w[FEATURES + 1] = {0};
    for (size_t i = 0; i < IMAGES; i++) {
        const double y = data->labels[i][class_index];
        const double score = gsc_dot(w, data->vectors[i], FEATURES) + w[FEATURES];
        const double slack = y ? fmax(0, 1 - y * score) : 0, alpha = 2 * c * slack;
        primal += c * slack * slack;
        dual += alpha - alpha * alpha / (4 * c);
        for (size_t k = 0; k <= FEATURES; k++)
            dual_w[k] += alpha * y * (k < FEATURES ? data->vectors[i][k] : 1);
    }
    for (size_t k = 0; k <= FEATURES; k++)
        dual -= dual_w[k] * dual_w[k] / 2;
    return (primal - dual) / primal;
}

static void weights_are_optimal(void **state) {
    (void)state;
    static collection data;
    const gsc_examples train = make_examples(&data, 1);
    for (int power = -4; power <= 2; power += 2) {
        const double c = ldexp(1, power);
        gsc_svm svm = trained(train, (gsc_examples){0}, &c, 1, 2);
        assert_int_equal(svm.weights.cols, FEATURES + 1);
        for (size_t j = 0; j < CLASSES; j++)
            assert_at_most(duality_gap(&data, j, gsc_matrix_row(svm.weights, j), c), 0.01);
        gsc_svm_free(&svm);
    }
}

static double hinge_objective(const collection *data, const float *w, double c) {
    double objective = gsc_dot(w, w, FEATURES + 1) / 2;
    for (size_t i = 0; i < IMAGES; i++) {
        const double y = data->labels[i][0];
        if (y)
            objective +=
                c * fmax(0, 1 - y * (gsc_dot(w, data->vectors[i], FEATURES) + w[FEATURES]));
    }
    return objective;
}

/* LIBLINEAR's own solver for the hinge, run to a tight tolerance, gives the optimum. */
static void the_hinge_reaches_liblinears_objective(void **state) {
    (void)state;
    static collection data;
    static struct feature_node nodes[IMAGES][FEATURES + 2], *rows[IMAGES];
    const gsc_examples examples = make_examples(&data, 1);
    double y[IMAGES];
    struct problem problem = {.n = FEATURES + 1, .y = y, .x = rows, .bias = 1};
    for (size_t i = 0; i < IMAGES; i++) {
        for (int k = 0; k <= FEATURES; k++)
            nodes[i][k] = (struct feature_node){k + 1, k < FEATURES ? data.vectors[i][k] : 1};
        nodes[i][FEATURES + 1].index = -1;
        rows[problem.l] = nodes[i];
        y[problem.l] = data.labels[i][0];
        problem.l += data.labels[i][0] != 0;
    }
    for (int power = -4; power <= 4; power += 4) {
        const double c = ldexp(1, power);
        const gsc_svm_options options = {CLASSES, &c, 1, 2, .loss = GSC_HINGE};
        gsc_svm svm;
        assert_int_equal(gsc_svm_train(&svm, examples, (gsc_examples){0}, &options, NULL), GSC_OK);
        struct parameter parameter = {.solver_type = L2R_L1LOSS_SVC_DUAL, .eps = 1e-4, .C = c};
#if LIBLINEAR_VERSION >= 240
        parameter.regularize_bias = 1;
#endif
        struct model *model = train(&problem, &parameter);
        float best[FEATURES + 1];
        for (size_t k = 0; k <= FEATURES; k++)
            best[k] = (float)model->w[k];
        assert_near(hinge_objective(&data, svm.weights.data, c) / hinge_objective(&data, best, c),
                    1, 0.01);
        free_and_destroy_model(&model);
        gsc_svm_free(&svm);
    }
}

/* More zeros after the features make the vectors sparse, and change nothing else. */
static void sparse_vectors_give_the_weights_of_whole_ones(void **state) {
    (void)state;
    enum { WIDE = 4 * FEATURES };
    static collection data;
    static float wide[IMAGES][WIDE];
    const gsc_examples whole = make_examples(&data, 1);
    for (size_t i = 0; i < IMAGES; i++)
        memcpy(wide[i], data.vectors[i], sizeof data.vectors[i]);
    const gsc_examples sparse = {vectors_of((gsc_view){wide[0], IMAGES, WIDE}), whole.labels};
    assert_true(sparse.vectors.rows[0].indices && !whole.vectors.rows[0].indices);
    gsc_svm one = trained(whole, whole, (double[]){1}, 1, 2);
    gsc_svm other = trained(sparse, sparse, (double[]){1}, 1, 2);
    for (size_t j = 0; j < CLASSES; j++)
        for (size_t k = 0; k < WIDE; k++)
            assert_near(gsc_matrix_row(other.weights, j)[k],
                        k < FEATURES ? gsc_matrix_row(one.weights, j)[k] : 0, 1e-2);
    assert_near(one.trials[0].map, other.trials[0].map, 1e-2);
    gsc_svm_free(&one);
    gsc_svm_free(&other);
}

/* Raw counts make the dual so stiff that the starting point is poor and LIBLINEAR does the work. */
static void long_vectors_are_fitted_too(void **state) {
    (void)state;
    static collection data;
    const gsc_examples train = make_examples(&data, 7);
    gsc_svm plain = trained(train, train, (double[]){100}, 1, 2);
    for (size_t i = 0; i < IMAGES; i++)
        for (size_t k = 0; k < train.vectors.rows[i].count; k++)
            train.vectors.rows[i].values[k] *= 100;
    gsc_svm scaled = trained(train, train, (double[]){100}, 1, 2);
    assert_near(scaled.trials[0].map, plain.trials[0].map, 0.02);
    gsc_svm_free(&plain);
    gsc_svm_free(&scaled);
}

static void c_is_chosen_on_val(void **state) {
    (void)state;
    static collection train_data, val_data;
    static float scores[IMAGES * CLASSES];
    const gsc_examples train = make_examples(&train_data, 2), val = make_examples(&val_data, 3);
    const double c[] = {100, 1e-4, 0.3, 5, 0.3, 0.25, 0.0625};
    gsc_svm svm = trained(train, val, c, 7, 1);
    for (size_t i = 0; i < 7; i++) {
        gsc_svm alone = trained(train, val, c + i, 1, 1);
        assert_near(svm.trials[i].map, alone.trials[0].map, 0);
        if (i == svm.chosen)
            assert_memory_equal(svm.weights.data, alone.weights.data,
                                sizeof(float) * CLASSES * (FEATURES + 1));
        assert_at_most(svm.trials[i].map, svm.trials[svm.chosen].map);
        gsc_svm_free(&alone);
    }
    gsc_ap ap[CLASSES];
    gsc_svm_score(gsc_matrix_view(svm.weights), val.vectors, scores);
    gsc_average_precision((gsc_view){scores, IMAGES, CLASSES}, val.labels, ap, NULL);
    assert_near(gsc_mean_ap(ap, CLASSES, NULL).eleven_point, svm.trials[svm.chosen].map, 0);
    assert_true(svm.trials[svm.chosen].map > 0.6);
    gsc_svm_free(&svm);
}

static void without_val_the_smallest_c_is_chosen(void **state) {
    (void)state;
    static collection data;
    gsc_svm svm = trained(make_examples(&data, 4), (gsc_examples){0}, (double[]){4, 1, 2}, 3, 1);
    assert_int_equal(svm.chosen, 1);
    assert_true(isnan(svm.trials[1].map));
    gsc_svm_free(&svm);
}

static void threads_and_the_order_of_c_change_nothing(void **state) {
    (void)state;
    static collection train_data, val_data;
    const gsc_examples train = make_examples(&train_data, 5), val = make_examples(&val_data, 6);
    gsc_svm one = trained(train, val, (double[]){0.001, 1, 10}, 3, 1);
    gsc_svm three = trained(train, val, (double[]){10, 1, 0.001}, 3, 3);
    assert_memory_equal(one.weights.data, three.weights.data,
                        sizeof(float) * CLASSES * (FEATURES + 1));
    for (size_t i = 0; i < 3; i++)
        assert_near(one.trials[i].map, three.trials[2 - i].map, 0);
    gsc_svm_free(&one);
    gsc_svm_free(&three);
}

/* Class 0 has no positive, class 1 no negative, and class 2 no label. For class 3, with x = -1 and
 * 1, the objective w^2 / 2 + 2 C (1 - w)^2 is least at w = 4 C / (1 + 4 C). */
static void one_sided_classes_stay_untrained(void **state) {
    (void)state;
    const float vectors[] = {-1, 1};
    const int8_t labels[] = {-1, 1, 0, -1, -1, 0, 0, 1},
                 val_labels[] = {-1, -1, -1, -1, 1, 1, 1, 1};
    gsc_svm svm = trained((gsc_examples){vectors_of((gsc_view){vectors, 2, 1}), labels},
                          (gsc_examples){vectors_of((gsc_view){vectors, 2, 1}), val_labels},
                          (double[]){1}, 1, 2);
    for (size_t j = 0; j < CLASSES; j++) {
        assert_int_equal(svm.trained[j], j == 3);
        assert_near(gsc_matrix_row(svm.weights, j)[0], j == 3 ? 0.8 : 0, 1e-2);
        assert_near(gsc_matrix_row(svm.weights, j)[1], 0, 1e-2);
    }
    assert_near(svm.trials[0].map, 1, 0);
    gsc_svm_free(&svm);
}

static void zero_vectors_leave_only_the_bias(void **state) {
    (void)state;
    const float vectors[3] = {0};
    const int8_t labels[] = {1, 1, -1, 1, -1, 1, -1, -1, 0, -1, 1, 0};
    const gsc_examples examples = {vectors_of((gsc_view){vectors, 3, 1}), labels};
    gsc_svm svm = trained(examples, examples, (double[]){1}, 1, 1);
    float scores[CLASSES];
    gsc_svm_score(gsc_matrix_view(svm.weights), vectors_of((gsc_view){vectors, 1, 1}), scores);
    /* The bias is 2 C (positives - negatives) / (1 + 2 C examples). */
    assert_near(gsc_matrix_row(svm.weights, 0)[1], 0, 1e-2);
    assert_near(gsc_matrix_row(svm.weights, 1)[1], 2.0 / 7, 1e-2);
    assert_near(gsc_matrix_row(svm.weights, 2)[1], -2.0 / 7, 1e-2);
    assert_true(isnan(scores[1]));
    gsc_svm_free(&svm);
}

static void assert_refused(gsc_view train, gsc_view val, double c) {
    const int8_t labels[] = {1, -1};
    const gsc_svm_options options = {1, &c, 1, .threads = 1};
    gsc_svm svm;
    assert_int_equal(gsc_svm_train(&svm, (gsc_examples){vectors_of(train), labels},
                                   (gsc_examples){vectors_of(val), labels}, &options, NULL),
                     GSC_INVALID);
    assert_null(svm.weights.data);
}

static void bad_arguments_are_refused(void **state) {
    (void)state;
    const float values[] = {1, 2, NAN};
    const gsc_view good = {values, 2, 1}, with_nan = {values + 1, 2, 1};
    assert_refused(good, good, 0);
    assert_refused(good, good, NAN);
    assert_refused(good, good, 1e300);
    assert_refused(with_nan, good, 1);
    assert_refused(good, with_nan, 1);
    assert_refused(good, (gsc_view){values, 1, 2}, 1);
    assert_refused((gsc_view){values, 0, 1}, good, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_are_optimal),
        cmocka_unit_test(the_hinge_reaches_liblinears_objective),
        cmocka_unit_test(sparse_vectors_give_the_weights_of_whole_ones),
        cmocka_unit_test(long_vectors_are_fitted_too),
        cmocka_unit_test(c_is_chosen_on_val),
        cmocka_unit_test(without_val_the_smallest_c_is_chosen),
        cmocka_unit_test(threads_and_the_order_of_c_change_nothing),
        cmocka_unit_test(one_sided_classes_stay_untrained),
        cmocka_unit_test(zero_vectors_leave_only_the_bias),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
