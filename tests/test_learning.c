/* Dictionary learning, against Eq. 8 evaluated on dense codes and Eq. 10's conditions. */
#include "support/check.h"

#include <math.h>
#include <string.h>

#include <gsc/learning.h>

#include "core/matrix.h"
#include "learning/round.h"
#include "support/problems.h"

enum { GROUPS = 70, GROUP_ROWS = 40, STEP = 20, ROWS = (GROUPS + 1) * STEP };
enum { WORDS = 110, COLS = 14, ROUNDS = 6 };

/* Overlapping groups, and what the rounds reported. */
typedef struct {
    problem p;
    size_t rows[ROWS];
    gsc_group groups[GROUPS];
    gsc_learning_options options;
    gsc_round rounds[ROUNDS];
} lesson;

static bool note_round(const gsc_round *round, void *context) {
    ((lesson *)context)->rounds[round->round - 1] = *round;
    return true;
}

static int set_up(void **state) {
    lesson *l = *state = test_calloc(1, sizeof *l);
    l->p = problem_new(1, ROWS, WORDS, COLS);
    for (size_t i = 0; i < ROWS; i++)
        l->rows[i] = i;
    for (size_t g = 0; g < GROUPS; g++)
        l->groups[g] = (gsc_group){l->rows + g * STEP, GROUP_ROWS};
    l->options = gsc_learning_defaults();
    l->options.coding.lambda = 0.4;
    l->options.rounds = ROUNDS;
    l->options.on_round = note_round;
    l->options.context = l;
    return 0;
}

static int tear_down(void **state) {
    problem_free(&((lesson *)*state)->p);
    test_free(*state);
    return 0;
}

static gsc_status try_to_learn(lesson *l, gsc_matrix *words, gsc_error *error) {
    return gsc_learn(words, gsc_matrix_view(l->p.dictionary), gsc_matrix_view(l->p.group),
                     l->groups, GROUPS, &l->options, error);
}

static gsc_matrix learn(lesson *l) {
    gsc_matrix words;
    gsc_error error;
    if (try_to_learn(l, &words, &error) != GSC_OK)
        fail_msg("%s", error.message);
    return words;
}

static double length_of(gsc_matrix words, size_t j) {
    return sqrt(gsc_dot(gsc_matrix_row(words, j), gsc_matrix_row(words, j), COLS));
}

/* Eq. 8 for `words` with the first round's codes. `pull` receives minus its fit's gradient. */
static double evaluate(const lesson *l, gsc_matrix words, double pull[WORDS][COLS]) {
    double objective = 0;
    for (size_t g = 0; g < GROUPS; g++) {
        problem part = {{gsc_matrix_row(l->p.group, g * STEP), GROUP_ROWS, COLS}, l->p.dictionary};
        gsc_matrix code;
        problem_solve(&part, &l->options.coding, &code);
        part.dictionary = words;
        objective += problem_judge(&part, gsc_matrix_view(code), l->options.coding.method,
                                   l->options.coding.lambda)
                         .objective;
        for (size_t at = 0; at < (size_t)GROUP_ROWS * COLS; at++) {
            const float *a = gsc_matrix_row(code, at / COLS);
            double residual = part.group.data[at];
            for (size_t j = 0; j < WORDS; j++)
                residual -= a[j] * gsc_matrix_row(words, j)[at % COLS];
            for (size_t j = 0; j < WORDS; j++)
                pull[j][at % COLS] += a[j] * residual;
        }
        gsc_matrix_free(&code);
    }
    for (size_t j = 0; j < WORDS; j++)
        objective += l->options.gamma * length_of(words, j);
    return objective;
}

static double violation_of_equation_10(gsc_matrix words, double pull[WORDS][COLS], double gamma) {
    double square = 0;
    for (size_t j = 0; j < WORDS; j++)
        for (size_t k = 0; k < COLS; k++)
            square +=
                pow(pull[j][k] - gamma * gsc_matrix_row(words, j)[k] / length_of(words, j), 2);
    return sqrt(square);
}

static void a_round_solves_equation_10_and_reports_equation_8(void **state) {
    lesson *l = *state;
    l->options.rounds = 1;
    l->options.norm = GSC_WORDS_FREE;
    l->options.gamma = 1e-3;
    l->options.coding.lambda = 0.05;
    for (gsc_method method = GSC_METHOD_L1L2; method <= GSC_METHOD_L1; method++) {
        l->options.coding.method = method;
        double before[WORDS][COLS] = {{0}}, after[WORDS][COLS] = {{0}};
        evaluate(l, l->p.dictionary, before);
        gsc_matrix learned = learn(l), words;

        /* Words that no code pulls on were dropped; they keep their places here. */
        assert_int_equal(gsc_matrix_copy(&words, gsc_matrix_view(l->p.dictionary), NULL), GSC_OK);
        size_t kept = 0;
        for (size_t j = 0; j < WORDS && kept < learned.rows; j++)
            if (before[j][0] != 0)
                memcpy(gsc_matrix_row(words, j), gsc_matrix_row(learned, kept++),
                       COLS * sizeof(float));
        assert_int_equal(kept, learned.rows);
        gsc_matrix_free(&learned);
        assert_near(l->rounds[0].objective / evaluate(l, words, after), 1, 1e-4);
        assert_at_most(violation_of_equation_10(words, after, 1e-3),
                       0.1 * violation_of_equation_10(l->p.dictionary, before, 1e-3));
        gsc_matrix_free(&words);
    }
}

static void the_objective_falls_and_words_stay_in_the_ball(void **state) {
    lesson *l = *state;
    for (size_t variant = 0; variant < 4; variant++) {
        l->options.coding.method = variant & 1 ? GSC_METHOD_L1 : GSC_METHOD_L1L2;
        l->options.gamma = variant & 2 ? 1 : 0;
        gsc_matrix words = learn(l);
        for (size_t r = 1; r < ROUNDS; r++) {
            assert_at_most(l->rounds[r].objective, l->rounds[r - 1].objective);
            assert_at_most(l->rounds[r].worst_gap, l->options.coding.gap);
        }
        for (size_t j = 0; j < words.rows; j++) {
            assert_at_most(length_of(words, j), 1 + 1e-6);
            assert_true(length_of(words, j) > 0);
        }
        gsc_matrix_free(&words);
    }
}

static void free_words_grow(void **state) {
    lesson *l = *state;
    l->options.norm = GSC_WORDS_FREE;
    gsc_matrix words = learn(l);
    double mean = 0;
    for (size_t j = 0; j < words.rows; j++)
        mean += length_of(words, j) / (double)words.rows;
    assert_at_most(1.5, mean);
    gsc_matrix_free(&words);
}

static void unused_words_go_and_gamma_removes_more(void **state) {
    lesson *l = *state;
    for (size_t k = 0; k < COLS; k++)
        l->p.dictionary.data[k] *= 1e-3F;
    size_t last = WORDS;
    for (size_t gamma = 0; gamma <= 4; gamma += 2) {
        l->options.gamma = (double)gamma;
        gsc_matrix words = learn(l);
        assert_in_range(words.rows, 1, last - 1);
        last = words.rows;
        gsc_matrix_free(&words);
    }
}

static void threads_do_not_change_a_bit(void **state) {
    lesson *l = *state;
    l->options.gamma = 0.5;
    for (gsc_method method = GSC_METHOD_L1L2; method <= GSC_METHOD_L1; method++) {
        l->options.coding.method = method;
        l->options.threads = 1;
        gsc_matrix one = learn(l);
        l->options.threads = 3;
        gsc_matrix three = learn(l);
        assert_int_equal(one.rows, three.rows);
        assert_memory_equal(one.data, three.data, one.rows * COLS * sizeof(float));
        gsc_matrix_free(&one);
        gsc_matrix_free(&three);
    }
}

/* With v = nu D, the words D are the optimum. There are enough for several blocks. */
static void the_word_update_finds_known_words_on_any_threads(void **state) {
    (void)state;
    enum { MANY = 301 };
    problem p = problem_new(2, MANY, MANY, COLS);
    gsc_learning_options options = gsc_learning_defaults();
    gsc_matrix found[2];
    for (size_t run = 0; run < 2; run++) {
        gsc_moments moments;
        assert_int_equal(gsc_moments_new(&moments, MANY, COLS, NULL), GSC_OK);
        double optimum = 0, change = 0;
        for (size_t j = 0; j < MANY; j++)
            for (size_t k = 0; k < MANY; k++) {
                const float *word = gsc_matrix_row(p.dictionary, k);
                const float nu = j == k ? 1 : (float)(j * k % 7) / (10 * MANY);
                gsc_matrix_row(moments.nu, j)[k] = nu;
                for (size_t c = 0; c < COLS; c++)
                    gsc_matrix_row(moments.v, j)[c] += nu * word[c];
                optimum -= nu * gsc_dot(gsc_matrix_row(p.dictionary, j), word, COLS) / 2;
            }
        assert_int_equal(gsc_matrix_new(&found[run], MANY, COLS, NULL), GSC_OK);
        options.threads = 1 + 2 * run;
        assert_int_equal(gsc_update_words(found[run], &moments, &options, &change, NULL), GSC_OK);
        assert_near(change / optimum, 1, 1e-5);
        gsc_moments_free(&moments);
    }
    for (size_t i = 0; i < (size_t)MANY * COLS; i++)
        assert_near(found[0].data[i], p.dictionary.data[i], 1e-2);
    assert_memory_equal(found[0].data, found[1].data, sizeof(float[MANY][COLS]));
    gsc_matrix_free(&found[0]);
    gsc_matrix_free(&found[1]);
    problem_free(&p);
}

static bool stop_at_five(size_t done, void *context) {
    (void)context;
    return done < 5;
}

static void assert_fails(lesson *l, gsc_status status, const char *cause) {
    gsc_matrix words;
    gsc_error error;
    assert_int_equal(try_to_learn(l, &words, &error), status);
    assert_non_null(strstr(error.message, cause));
    assert_null(words.data);
}

static void failures_name_their_cause(void **state) {
    lesson *l = *state;
    l->options.gamma = 1e9;
    assert_fails(l, GSC_INVALID, "lower gamma");
    l->options.coding.lambda = 1e9;
    assert_fails(l, GSC_INVALID, "lower lambda");
    l->options.on_group = stop_at_five;
    assert_fails(l, GSC_STOPPED, "stopped");
    l->p.group.data[0] = NAN;
    l->options.on_group = NULL;
    assert_fails(l, GSC_INVALID, "NaN");
    l->rows[0] = ROWS;
    assert_fails(l, GSC_INVALID, "group 0 names row");
    l->options.gamma = -1;
    assert_fails(l, GSC_INVALID, "gamma must");
}

#define LESSON(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        LESSON(a_round_solves_equation_10_and_reports_equation_8),
        LESSON(the_objective_falls_and_words_stay_in_the_ball),
        LESSON(free_words_grow),
        LESSON(unused_words_go_and_gamma_removes_more),
        LESSON(threads_do_not_change_a_bit),
        cmocka_unit_test(the_word_update_finds_known_words_on_any_threads),
        LESSON(failures_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
