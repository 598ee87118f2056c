/* The fast l1/l2 solver, against worked examples, optimality conditions and the paper's solver. */
#include "support/check.h"

#include <math.h>
#include <string.h>

#include "coding/coder.h"
#include "coding/group.h"
#include "core/matrix.h"
#include "core/random.h"
#include "support/kernels.h"
#include "support/problems.h"

static gsc_coding_options options_at(const problem *p, double share_of_max, double gap) {
    gsc_coding_options options = gsc_coding_defaults();
    options.lambda = share_of_max * problem_lambda_max(p, GSC_METHOD_L1L2);
    options.gap = gap;
    return options;
}

/* Gives the words, like real ones, a spectrum that falls off, so that the solver drops axes. */
static void flatten_words(problem *p) {
    for (size_t i = 0; i < p->dictionary.rows * p->dictionary.cols; i++)
        p->dictionary.data[i] *= expf(-(float)(i % p->dictionary.cols) / 6);
}

/* The code is within its gap of one that is a hundred times tighter. */
static void assert_certificate_holds(const problem *p, double share_of_max, double gap) {
    const gsc_coding_options loose = options_at(p, share_of_max, gap);
    const gsc_coding_options tight = options_at(p, share_of_max, gap / 100);
    const double objective = problem_solve(p, &loose, NULL).objective;
    const double best = problem_solve(p, &tight, NULL).objective;
    assert_at_most(objective * (1 - gap), best);
    assert_at_most(best * (1 - gap / 100), objective);
}

/* With orthonormal words, Eq. 7 gives each column at once: (1 - lambda / |mu+|)+ mu+. */
static void orthonormal_words_follow_equation_7(void **state) {
    (void)state;
    float x[] = {3, 0.3F, -1, 4, 0.4F, 2, -7, -5, 0}, d[] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    const double wanted[] = {2.4, 0, 0, 3.2, 0, 1, 0, 0, 0};
    const problem p = {{x, 3, 3}, {d, 3, 3}};
    gsc_coding_options options = gsc_coding_defaults();
    options.gap = 1e-6;
    gsc_matrix code;
    assert_int_equal(problem_solve(&p, &options, &code).used_words, 2);
    for (size_t i = 0; i < 9; i++)
        assert_near(code.data[i], wanted[i], 1e-3);
    gsc_matrix_free(&code);
}

static void the_kernel_matches_coordinate_descent(void **state) {
    (void)state;
    const double shares[] = {0.6, 0.2, 0.05};
    for (size_t seed = 0; seed < 6; seed++) {
        problem p = problem_new(seed, 150, 40, 30);
        if (seed % 2)
            flatten_words(&p);
        gsc_coding_options options = options_at(&p, shares[seed % 3], 1e-4);
        options.solver = GSC_SOLVER_COORDINATE;
        const verdict oracle = problem_solve(&p, &options, NULL);
        options.solver = GSC_SOLVER_FAST;
        options.kernel = tested_kernel;
        const verdict fast = problem_solve(&p, &options, NULL);
        assert_near(fast.objective / oracle.objective, 1, 1e-5);
        assert_near(fast.used_words, oracle.used_words, 2);
        assert_at_most(fast.gap, 1e-2);
        problem_free(&p);
    }
}

/* Enough rows for a start on a sample, and enough words for a watched few. */
static void the_gap_is_true_when_rows_axes_and_words_are_skipped(void **state) {
    (void)state;
    problem p = problem_new(7, 1500, 900, 50);
    flatten_words(&p);
    assert_certificate_holds(&p, 0.3, 1e-1);
    assert_certificate_holds(&p, 0.05, 1e-2);
    const gsc_coding_options options = options_at(&p, 0.1, 1e-5);
    assert_at_most(problem_solve(&p, &options, NULL).gap, 2e-3);
    problem_free(&p);
}

static void the_code_vanishes_at_lambda_max(void **state) {
    (void)state;
    problem p = problem_new(1, 70, 30, 20);
    const gsc_coding_options above = options_at(&p, 1.001, 1e-6);
    const gsc_coding_options below = options_at(&p, 0.99, 1e-6);
    assert_int_equal(problem_solve(&p, &above, NULL).used_words, 0);
    assert_in_range(problem_solve(&p, &below, NULL).used_words, 1, 3);
    problem_free(&p);
}

static size_t one_of(gsc_random *random, const size_t choices[4]) {
    return choices[gsc_random_below(random, 4)];
}

/* problem_solve fails on any code that is not certified. */
static void awkward_problems_stay_certified_down_to_a_thousandth(void **state) {
    (void)state;
    for (size_t seed = 0; seed < 240; seed++) {
        gsc_random random = gsc_random_stream(seed, 0);
        const size_t rows = one_of(&random, (size_t[]){1, 2, 7, 45});
        const size_t words = one_of(&random, (size_t[]){8, 20, 60, 130});
        problem p = problem_new(seed, rows, words, one_of(&random, (size_t[]){3, 5, 16, 40}));
        if (seed & 1)
            problem_make_degenerate(&p);
        if (seed & 2)
            problem_spread_lengths(&p, seed);
        const double share = 1.0 / (double)one_of(&random, (size_t[]){2, 20, 200, 1000});
        gsc_coding_options options = options_at(&p, share, 1e-3);
        options.kernel = GSC_KERNEL_PORTABLE + (seed % 8 ? gsc_kernel_best() - 1 : 0);
        const double objective = problem_solve(&p, &options, NULL).objective;
        if (share > 0.01 && rows < 10) {
            options.solver = GSC_SOLVER_COORDINATE;
            options.gap = 0.1;
            assert_at_most(objective * (1 - 1e-3), problem_solve(&p, &options, NULL).objective);
        }
        problem_free(&p);
    }
}

static void check_scaling(size_t cols) {
    problem p = problem_new(3, 50, 20, cols);
    gsc_coding_options options = options_at(&p, 0.1, 1e-5);
    const double objective = problem_solve(&p, &options, NULL).objective;
    for (size_t i = 0; i < p.group.rows * p.group.cols; i++)
        p.group.data[i] *= 1e-25F;
    for (size_t i = 0; i < p.dictionary.rows * p.dictionary.cols; i++)
        p.dictionary.data[i] *= 1e-22F;
    options.lambda *= 1e-47;
    assert_near(problem_solve(&p, &options, NULL).objective * 1e50 / objective, 1, 1e-5);
    problem_free(&p);
}

static void scaling_the_problem_scales_the_objective(void **state) {
    (void)state;
    check_scaling(10);
    check_scaling(600);
}

static void zero_descriptors_and_zero_words_give_a_zero_code(void **state) {
    (void)state;
    const gsc_coding_options options = gsc_coding_defaults();
    for (int which = 0; which < 2; which++) {
        problem p = problem_new(4, 9, 12, 30);
        const gsc_matrix zeroed = which ? p.group : p.dictionary;
        memset(zeroed.data, 0, zeroed.rows * zeroed.cols * sizeof(float));
        assert_int_equal(problem_solve(&p, &options, NULL).used_words, 0);
        problem_free(&p);
    }
}

static gsc_code_summary summary_of(gsc_view group, gsc_view dictionary, double lambda) {
    gsc_coding_options options = gsc_coding_defaults();
    options.lambda = lambda;
    options.scale_lambda = true;
    gsc_coder *coder;
    gsc_code *code;
    assert_int_equal(gsc_coder_new(&coder, dictionary, &options, NULL), GSC_OK);
    assert_int_equal(gsc_code_new(&code, coder, NULL), GSC_OK);
    assert_int_equal(gsc_code_solve(code, group, NULL), GSC_OK);
    const gsc_code_summary summary = *gsc_code_summarise(code);
    gsc_code_free(code);
    gsc_coder_free(coder);
    return summary;
}

/* With lambda scaled by sqrt(N), a thousand copies of a group cost a thousand times as much. */
static void a_million_rows_cost_what_their_pattern_does(void **state) {
    (void)state;
    enum { ROWS = 1000, COPIES = 1000, COLS = 8 };
    problem p = problem_new(5, ROWS, 16, COLS);
    gsc_matrix large;
    assert_int_equal(gsc_matrix_new(&large, (size_t)ROWS * COPIES, COLS, NULL), GSC_OK);
    for (size_t copy = 0; copy < COPIES; copy++)
        memcpy(gsc_matrix_row(large, copy * ROWS), p.group.data, sizeof(float) * ROWS * COLS);
    const gsc_view words = gsc_matrix_view(p.dictionary);
    const double once = summary_of(gsc_matrix_view(p.group), words, 0.05).objective;
    assert_near(summary_of(gsc_matrix_view(large), words, 0.05).objective / once, COPIES, 0.1);
    gsc_matrix_free(&large);
    problem_free(&p);
}

static void a_code_does_not_depend_on_earlier_groups_and_survives_a_bad_guess(void **state) {
    (void)state;
    enum { WORDS = 50 };
    problem p = problem_new(6, 1300, WORDS, 30);
    flatten_words(&p);
    const gsc_coding_options options = options_at(&p, 0.1, 1e-3);
    const gsc_view all = gsc_matrix_view(p.group), part = gsc_view_rows(all, 100, 1100);
    gsc_coder *coder;
    gsc_code *fresh, *reused;
    assert_int_equal(gsc_coder_new(&coder, gsc_matrix_view(p.dictionary), &options, NULL), GSC_OK);
    assert_int_equal(gsc_code_new(&fresh, coder, NULL), GSC_OK);
    assert_int_equal(gsc_code_new(&reused, coder, NULL), GSC_OK);
    const gsc_code_summary *first = gsc_code_summarise(fresh), *second = gsc_code_summarise(reused);

    assert_int_equal(gsc_code_solve(fresh, part, NULL), GSC_OK);
    assert_int_equal(gsc_code_solve(reused, all, NULL), GSC_OK);
    assert_int_equal(gsc_code_solve(reused, part, NULL), GSC_OK);
    assert_memory_equal(first->norms, second->norms, WORDS * sizeof(float));

    float guess[WORDS];
    for (size_t j = 0; j < WORDS; j++)
        guess[j] = j % 3 ? 0 : 500;
    assert_int_equal(gsc_code_solve_from(reused, part, guess, NULL), GSC_OK);
    assert_near(second->objective / first->objective, 1, 1e-3);
    gsc_code_free(fresh);
    gsc_code_free(reused);
    gsc_coder_free(coder);
    problem_free(&p);
}

/* Like patches of a photograph: levels from 0 to 255, which drift slowly along the row. */
static problem patches_as_their_own_words(size_t count, size_t cols) {
    problem p = problem_new(9, count, count, cols);
    gsc_random random = gsc_random_stream(9, 2);
    double level = 0;
    for (size_t i = 0; i < count * cols; i++) {
        const double draw = gsc_random_uniform(&random);
        level = i % cols ? fmin(fmax(level + 10 * draw - 5, 0), 255) : 255 * draw;
        p.group.data[i] = p.dictionary.data[i] = (float)round(level);
    }
    return p;
}

/* Giving each patch its own word costs lambda a patch, so the optimum is no higher. */
static void a_tiny_lambda_is_certified(void **state) {
    (void)state;
    const size_t shapes[][2] = {{90, 16}, {60, 64}, {12, 768}};
    for (size_t i = 0; i < 3; i++) {
        problem p = patches_as_their_own_words(shapes[i][0], shapes[i][1]);
        gsc_coding_options options = gsc_coding_defaults();
        options.kernel = tested_kernel;
        options.lambda = 2;
        const double objective = problem_solve(&p, &options, NULL).objective;
        assert_at_most(objective * (1 - options.gap), options.lambda * (double)shapes[i][0]);
        problem_free(&p);
    }
}

typedef gsc_status solver(gsc_code *code, gsc_view group, gsc_error *error);

/* Runs one solver alone, so that no other can make up for it, and checks it against the paper's. */
static void check_solver(solver *solve, const problem *p, double share_of_max, gsc_kernel kernel) {
    gsc_coding_options options = options_at(p, share_of_max, 1e-4);
    options.kernel = kernel;
    options.solver = GSC_SOLVER_COORDINATE;
    const verdict oracle = problem_solve(p, &options, NULL);
    const gsc_algorithm algorithm = {.prepare = gsc_methods[GSC_METHOD_L1L2].algorithm->prepare,
                                     .solve = solve};
    gsc_coder *coder;
    gsc_code *code;
    gsc_matrix dense;
    assert_int_equal(gsc_coder_make(&coder, &algorithm, NULL, gsc_matrix_view(p->dictionary), false,
                                    &options, NULL),
                     GSC_OK);
    assert_int_equal(gsc_code_new(&code, coder, NULL), GSC_OK);
    assert_int_equal(gsc_code_solve(code, gsc_matrix_view(p->group), NULL), GSC_OK);
    assert_int_equal(gsc_code_expand(code, &dense, NULL), GSC_OK);
    const verdict found = problem_judge(p, gsc_matrix_view(dense), options.method, options.lambda);
    assert_true(found.least >= 0);
    assert_near(found.objective / oracle.objective, 1, 1e-5);
    assert_near(gsc_code_summarise(code)->objective / found.objective, 1, 1e-5);
    assert_at_most(found.gap, gsc_code_summarise(code)->gap + 1e-5);
    assert_at_most(gsc_code_summarise(code)->gap, found.gap + 3e-5); /* it allows for rounding */
    assert_int_equal(gsc_code_summarise(code)->used_words, found.used_words);
    gsc_matrix_free(&dense);
    gsc_code_free(code);
    gsc_coder_free(coder);
}

static void the_precise_solver_matches_coordinate_descent(void **state) {
    (void)state;
    const size_t shapes[][3] = {{1, 9, 700}, {6, 150, 600}, {40, 70, 90}, {25, 130, 20}};
    const double shares[] = {1.1, 0.5, 0.1};
    for (size_t i = 0; i < 12; i++) {
        problem p = problem_new(i, shapes[i % 4][0], shapes[i % 4][1], shapes[i % 4][2]);
        if (i > 7)
            problem_make_degenerate(&p);
        check_solver(gsc_newton_solve_precisely, &p, shares[i % 3], GSC_KERNEL_AUTO);
        problem_free(&p);
    }
}

static gsc_status solve_by_descent(gsc_code *code, gsc_view group, gsc_error *error) {
    return gsc_wide_solve(code, group, false, error);
}

/* The shapes have several tiles, several chunks of words, more used words than values, and more
 * words than a Gram matrix is kept for. */
static void the_wide_solver_matches_coordinate_descent(void **state) {
    (void)state;
    const size_t shapes[][3] = {
        {1, 9, 700}, {6, 500, 300}, {133, 70, 90}, {25, 130, 20}, {3, GSC_GRAM_MOST_WORDS + 1, 40}};
    const double shares[] = {1.1, 0.5, 0.1};
    for (size_t i = 0; i < 14; i++) {
        problem p = problem_new(i, shapes[i % 5][0], shapes[i % 5][1], shapes[i % 5][2]);
        if (i > 7)
            problem_make_degenerate(&p);
        check_solver(solve_by_descent, &p, shares[i % 3], tested_kernel);
        problem_free(&p);
    }
}

/* Earlier groups decide in which lanes, and beside which others, the Gram matrix's rows are made.
 */
static void a_wide_code_does_not_depend_on_other_groups_or_threads(void **state) {
    (void)state;
    enum { GROUPS = 12, ROWS = 5, WORDS = 700 };
    problem p = problem_new(11, (size_t)GROUPS * ROWS, WORDS, 300);
    gsc_coding_options options = options_at(&p, 0.1, 1e-3);
    options.kernel = tested_kernel;
    size_t rows[GROUPS * ROWS];
    gsc_group groups[GROUPS];
    for (size_t i = 0; i < (size_t)GROUPS * ROWS; i++) {
        rows[i] = i;
        groups[i / ROWS] = (gsc_group){rows + i / ROWS * ROWS, ROWS};
    }
    static float together[GROUPS][WORDS], alone[WORDS];
    for (size_t i = 0; i <= GROUPS; i++) {
        gsc_coder *coder;
        assert_int_equal(gsc_coder_new(&coder, gsc_matrix_view(p.dictionary), &options, NULL),
                         GSC_OK);
        assert_int_equal(gsc_coder_apply(coder, gsc_matrix_view(p.group), groups + (i ? i - 1 : 0),
                                         i ? 1 : GROUPS, 3, NULL, i ? alone : together[0], NULL),
                         GSC_OK);
        gsc_coder_free(coder);
        if (i) {
            assert_true(gsc_dot(alone, alone, WORDS) > 0);
            assert_memory_equal(alone, together[i - 1], sizeof alone);
        }
    }
    problem_free(&p);
}

static void scale(gsc_matrix matrix, double factor) {
    for (size_t i = 0; i < matrix.rows * matrix.cols; i++)
        matrix.data[i] = (float)(matrix.data[i] * factor);
}

/* At some of these scales the squares of responses leave the range of a float. */
static void wide_groups_are_certified_at_any_scale(void **state) {
    (void)state;
    const double scales[][2] = {{1, 1},        {1e-25, 1},     {1e22, 1},    {1, 1e-22},
                                {1, 1e22},     {1e-12, 1e-12}, {1e12, 1e12}, {1e15, 1e-15},
                                {1e-15, 1e15}, {1e19, 1e-19},  {1e-12, 1e20}};
    double wanted = 0;
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
        problem p = problem_new(12, 7, 40, 600);
        scale(p.group, scales[i][0]);
        scale(p.dictionary, scales[i][1]);
        gsc_coding_options options = options_at(&p, 0.2, 1e-4);
        options.kernel = tested_kernel;
        const double objective = problem_solve(&p, &options, NULL).objective / pow(scales[i][0], 2);
        wanted = i ? wanted : objective;
        assert_near(objective / wanted, 1, 1e-4);
        problem_free(&p);
    }
}

/* The code has so many entries that descent hands the group to Newton's method. */
static void descent_gives_up_only_if_it_is_impatient(void **state) {
    (void)state;
    problem p = problem_new(13, 2000, 300, 256);
    const gsc_coding_options options = options_at(&p, 0.03, 1e-3);
    gsc_coder *coder;
    gsc_code *code;
    assert_int_equal(gsc_coder_new(&coder, gsc_matrix_view(p.dictionary), &options, NULL), GSC_OK);
    assert_int_equal(gsc_code_new(&code, coder, NULL), GSC_OK);
    assert_int_equal(gsc_code_solve(code, gsc_matrix_view(p.group), NULL), GSC_OK);
    const double objective = code->summary.objective;
    for (int impatient = 0; impatient < 2; impatient++) {
        memset(code->norms, 0, p.dictionary.rows * sizeof *code->norms);
        assert_int_equal(gsc_wide_solve(code, gsc_matrix_view(p.group), impatient, NULL), GSC_OK);
        assert_int_equal(code->summary.gap > options.gap, impatient);
        if (!impatient)
            assert_near(code->summary.objective / objective, 1, 1e-4);
    }
    gsc_code_free(code);
    gsc_coder_free(coder);
    problem_free(&p);
}

/* A matrix as wide as these descriptors would take 17 GB. */
static void a_few_very_wide_descriptors_need_no_basis(void **state) {
    (void)state;
    problem p = problem_new(10, 4, 8, 65536);
    const gsc_coding_options options = options_at(&p, 0.2, 1e-3);
    assert_at_most(problem_solve(&p, &options, NULL).gap, 1.1e-3);
    problem_free(&p);
}

static void a_gap_out_of_reach_is_reported(void **state) {
    (void)state;
    problem p = problem_new(8, 5, 12, 6);
    const gsc_coding_options options = options_at(&p, 1e-20, 1e-3);
    gsc_coder *coder;
    gsc_code *code;
    gsc_error error;
    assert_int_equal(gsc_coder_new(&coder, gsc_matrix_view(p.dictionary), &options, NULL), GSC_OK);
    assert_int_equal(gsc_code_new(&code, coder, NULL), GSC_OK);
    assert_int_equal(gsc_code_solve(code, gsc_matrix_view(p.group), &error), GSC_UNCERTIFIED);
    assert_non_null(strstr(error.message, "duality gap"));
    gsc_code_free(code);
    gsc_coder_free(coder);
    problem_free(&p);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orthonormal_words_follow_equation_7),
        kernel_tests(the_kernel_matches_coordinate_descent),
        cmocka_unit_test(the_gap_is_true_when_rows_axes_and_words_are_skipped),
        cmocka_unit_test(the_code_vanishes_at_lambda_max),
        cmocka_unit_test(awkward_problems_stay_certified_down_to_a_thousandth),
        cmocka_unit_test(scaling_the_problem_scales_the_objective),
        cmocka_unit_test(zero_descriptors_and_zero_words_give_a_zero_code),
        cmocka_unit_test(a_million_rows_cost_what_their_pattern_does),
        cmocka_unit_test(a_code_does_not_depend_on_earlier_groups_and_survives_a_bad_guess),
        kernel_tests(a_tiny_lambda_is_certified),
        cmocka_unit_test(the_precise_solver_matches_coordinate_descent),
        kernel_tests(the_wide_solver_matches_coordinate_descent),
        kernel_tests(a_wide_code_does_not_depend_on_other_groups_or_threads),
        kernel_tests(wide_groups_are_certified_at_any_scale),
        cmocka_unit_test(descent_gives_up_only_if_it_is_impatient),
        cmocka_unit_test(a_few_very_wide_descriptors_need_no_basis),
        cmocka_unit_test(a_gap_out_of_reach_is_reported),
    };
    return run_kernel_tests(tests, argc > 1 ? argv[1] : NULL);
}
