/* SVMs on long vectors, which are fitted on their Gram matrix, and on awkward ones of any shape. */
#include <math.h>
#include <string.h>

#include <linear.h>

#include "classify/svm.h"
#include "core/matrix.h"
#include "core/random.h"
#include "support/check.h"
#include "support/vectors.h"

enum { IMAGES = 90, SIZE = 240, CLASSES = 3, GRID = 7 };

static const double grid[GRID] = {1.0 / 64, 1.0 / 16, 0.25, 1, 4, 16, 64};

typedef struct {
    size_t count, size;
    double scale;
    size_t copies; /* so many images after the first repeat its vector, in other classes too */
} shape;

static float values[IMAGES * SIZE];
static int8_t labels[IMAGES][CLASSES];

/* Noisy histograms, of which every other one is sparse. The last class has one image. */
static gsc_examples make_examples(shape s) {
    gsc_random random = gsc_random_stream(s.count, s.size);
    for (size_t i = 0; i < s.count; i++) {
        const size_t own = i + 1 == s.count ? 2 : i % 4 == 1;
        for (size_t k = 0; k < CLASSES; k++)
            labels[i][k] = (int8_t)(k == own ? 1 : i % 11 == 10 + k ? 0 : -1);
        for (size_t k = 0; k < s.size; k++) {
            const double draw = gsc_random_uniform(&random) + 0.05 * (k % CLASSES == own);
            const double value = s.scale * fmax(0, draw - (i % 2 ? 0.1 : 0.85)) * 2;
            values[i * s.size + k] =
                i && i <= s.copies ? values[k] : (float)(value / sqrt((double)s.size));
        }
    }
    return (gsc_examples){vectors_of((gsc_view){values, s.count, s.size}), labels[0]};
}

static gsc_svm converged(gsc_examples examples, gsc_svm_options options) {
    gsc_svm svm;
    assert_int_equal(gsc_svm_train(&svm, examples, examples, &options, NULL), GSC_OK);
    for (size_t c = 0; c < options.c_count; c++)
        assert_true(svm.trials[c].converged);
    return svm;
}

static double objective(const float *w, double c, gsc_svm_loss loss) {
    double sum = gsc_dot(w, w, SIZE + 1) / 2;
    for (size_t i = 0; i < IMAGES; i++) {
        const double score = gsc_dot(w, values + i * SIZE, SIZE) + w[SIZE];
        if (labels[i][0])
            sum += c * pow(fmax(0, 1 - labels[i][0] * score), loss == GSC_HINGE ? 1 : 2);
    }
    return sum;
}

/* For class 0, by LIBLINEAR's dual solvers at a tight tolerance. */
static double least_objective(double c, gsc_svm_loss loss) {
    static struct feature_node nodes[IMAGES][SIZE + 2], *rows[IMAGES];
    double y[IMAGES];
    struct problem problem = {.n = SIZE + 1, .y = y, .x = rows, .bias = 1};
    for (size_t i = 0; i < IMAGES; i++) {
        for (int k = 0; k <= SIZE; k++)
            nodes[i][k] = (struct feature_node){k + 1, k < SIZE ? values[i * SIZE + k] : 1};
        nodes[i][SIZE + 1].index = -1;
        rows[problem.l] = nodes[i];
        y[problem.l] = labels[i][0];
        problem.l += labels[i][0] != 0;
    }
    struct parameter parameter = {.solver_type =
                                      loss == GSC_HINGE ? L2R_L1LOSS_SVC_DUAL : L2R_L2LOSS_SVC_DUAL,
                                  .eps = 1e-5,
                                  .C = c};
#if LIBLINEAR_VERSION >= 240
    parameter.regularize_bias = 1;
#endif
    struct model *model = train(&problem, &parameter);
    float w[SIZE + 1];
    for (size_t k = 0; k <= SIZE; k++)
        w[k] = (float)model->w[k];
    free_and_destroy_model(&model);
    return objective(w, c, loss);
}

static void both_losses_reach_liblinears_objective(void **state) {
    (void)state;
    const gsc_examples examples = make_examples((shape){IMAGES, SIZE, 1, 0});
    for (gsc_svm_loss loss = GSC_SQUARED_HINGE; loss <= GSC_HINGE; loss++) {
        gsc_svm svm = converged(examples, (gsc_svm_options){CLASSES, grid, GRID, 2, .loss = loss});
        for (size_t c = 0; c < GRID; c += 2)
            assert_near(objective(svm.trials[c].weights.data, grid[c], loss) /
                            least_objective(grid[c], loss),
                        1, loss == GSC_HINGE ? 0.0102 : 0.0011);
        gsc_svm_free(&svm);
    }
}

/* Raw counts that a plane separates have no slack at any of these C, so the optimum is the same. */
static void the_hinge_converges_on_unscaled_vectors(void **state) {
    (void)state;
    const gsc_examples examples = make_examples((shape){IMAGES, SIZE, 1000, 0});
    gsc_svm svm = converged(examples, (gsc_svm_options){CLASSES, grid, GRID, 2, .loss = GSC_HINGE});
    const double least = least_objective(2e-3, GSC_HINGE);
    for (size_t c = 0; c < GRID; c++)
        assert_near(objective(svm.trials[c].weights.data, grid[c], GSC_HINGE) / least, 1, 0.0102);
    gsc_svm_free(&svm);
}

/* Unscaled copies with different labels are too stiff for the dual, and go to LIBLINEAR. */
static void threads_and_other_candidates_change_no_bit(void **state) {
    (void)state;
    for (int scale = 1; scale <= 100; scale *= 100) {
        const gsc_examples examples = make_examples((shape){IMAGES, SIZE, scale, 1});
        gsc_svm all = converged(examples, (gsc_svm_options){CLASSES, grid, GRID, .threads = 3});
        for (size_t c = 0; c < GRID; c += 3) {
            gsc_svm one =
                converged(examples, (gsc_svm_options){CLASSES, grid + c, 1, .threads = 1});
            assert_memory_equal(one.weights.data, all.trials[c].weights.data,
                                sizeof(float) * CLASSES * (SIZE + 1));
            gsc_svm_free(&one);
        }
        gsc_svm_free(&all);
    }
}

static void a_fold_is_scored_by_the_svm_of_the_others(void **state) {
    (void)state;
    const gsc_examples examples = make_examples((shape){IMAGES, SIZE, 1, 0});
    size_t of[IMAGES];
    for (size_t i = 0; i < IMAGES; i++)
        of[i] = i < IMAGES / 2;
    gsc_svm folded =
        converged(examples, (gsc_svm_options){CLASSES, grid + 4, 1, 2, .folds = {2, of, NULL}});
    memset(labels, 0, sizeof labels / 2);
    gsc_svm plain = converged(examples, (gsc_svm_options){CLASSES, grid + 4, 1, .threads = 2});
    for (size_t i = 0; i < (size_t)IMAGES / 2 * CLASSES; i++)
        assert_near(folded.trials->scores.data[i], plain.trials->scores.data[i], 1e-4);
    gsc_svm_free(&folded);
    gsc_svm_free(&plain);
}

static void the_squared_hinge_converges_on_awkward_vectors(void **state) {
    (void)state;
    const size_t counts[] = {2, 3, 8, 40}, sizes[] = {1, 4, 60};
    for (size_t n = 0; n < 4; n++)
        for (size_t d = 0; d < 3; d++)
            for (int power = -3; power <= 3; power += 3)
                for (size_t kind = 0; kind < 3; kind++) {
                    const shape s = {counts[n], sizes[d], pow(10, power), kind < 2 ? kind : IMAGES};
                    gsc_svm svm = converged(make_examples(s),
                                            (gsc_svm_options){CLASSES, grid, GRID, .threads = 1});
                    gsc_svm_free(&svm);
                }
}

/* The gradient at w = 0, by which LIBLINEAR measures convergence, is then zero. */
static void equal_vectors_in_balanced_classes_converge_to_zero(void **state) {
    (void)state;
    for (int scale = 1; scale <= 10000; scale *= 100)
        for (size_t size = 1; size <= SIZE; size *= 15) {
            const gsc_examples examples = make_examples((shape){IMAGES, size, scale * 10, IMAGES});
            for (size_t i = 0; i < IMAGES; i++)
                memset(labels[i], i % 2 ? 1 : -1, CLASSES);
            gsc_svm svm = converged(examples, (gsc_svm_options){CLASSES, grid, GRID, .threads = 1});
            for (size_t c = 0; c < GRID; c++)
                assert_near(gsc_dot(svm.trials[c].weights.data, values, size) +
                                svm.trials[c].weights.data[size],
                            0, 0.02);
            gsc_svm_free(&svm);
        }
}

static void print_nothing(const char *text) {
    (void)text;
}

int main(void) {
    set_print_string_function(print_nothing);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_losses_reach_liblinears_objective),
        cmocka_unit_test(the_hinge_converges_on_unscaled_vectors),
        cmocka_unit_test(threads_and_other_candidates_change_no_bit),
        cmocka_unit_test(a_fold_is_scored_by_the_svm_of_the_others),
        cmocka_unit_test(the_squared_hinge_converges_on_awkward_vectors),
        cmocka_unit_test(equal_vectors_in_balanced_classes_converge_to_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
