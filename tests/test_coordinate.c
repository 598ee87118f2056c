/* The paper's coordinate descent, against worked examples and the duality gap. */
#include "coding/coder.h"
#include "support/check.h"
#include "support/problems.h"

static const gsc_method methods[] = {GSC_METHOD_L1, GSC_METHOD_L1L2};

static gsc_coding_options options_for(gsc_method method, double lambda, double gap) {
    gsc_coding_options options = gsc_coding_defaults();
    options.method = method;
    options.solver = GSC_SOLVER_COORDINATE;
    options.lambda = lambda;
    options.gap = gap;
    return options;
}

/* The words are (2, 0) and (0, 1), so the columns of X D^T are (6, 8, -2) and (0.5, -1, 3). */
static void orthogonal_words_are_shrunk_one_by_one(void **state) {
    (void)state;
    float x[] = {3, 0.5F, 4, -1, -1, 3}, d[] = {2, 0, 0, 1};
    const problem p = {{x, 3, 2}, {d, 2, 2}};
    const double lambdas[] = {2, 5};
    const double wanted[][6] = {{1, 0, 1.5, 0, 0, 1}, {0.75, 0, 1, 0, 0, 0}};
    for (size_t m = 0; m < 2; m++) {
        const gsc_coding_options options = options_for(methods[m], lambdas[m], 1e-6);
        gsc_matrix a;
        problem_solve(&p, &options, &a);
        for (size_t k = 0; k < 6; k++)
            assert_near(a.data[k], wanted[m][k], 1e-6);
        gsc_matrix_free(&a);
    }
}

static void reaches_the_gap_asked_for(void **state) {
    (void)state;
    for (size_t trial = 0; trial < 12; trial++) {
        problem p = problem_new(trial, 70 + trial, 24, 10);
        if (trial % 3 == 1)
            problem_make_degenerate(&p);
        if (trial % 3 == 2)
            problem_spread_lengths(&p, trial);
        const gsc_method method = methods[trial % 2];
        const double lambda = problem_lambda_max(&p, method) * (trial < 6 ? 0.5 : 0.03);
        const gsc_coding_options options = options_for(method, lambda, 1e-4);
        const verdict v = problem_solve(&p, &options, NULL);
        assert_at_most(v.gap, 1.1e-4);
        assert_true(v.used_words > 0);
        problem_free(&p);
    }
}

static void the_code_vanishes_at_lambda_max(void **state) {
    (void)state;
    problem p = problem_new(1, 20, 12, 6);
    for (size_t m = 0; m < 2; m++) {
        const double lambda_max = problem_lambda_max(&p, methods[m]);
        const gsc_coding_options above = options_for(methods[m], 1.001 * lambda_max, 1e-6);
        const gsc_coding_options below = options_for(methods[m], 0.999 * lambda_max, 1e-6);
        assert_int_equal(problem_solve(&p, &above, NULL).used_words, 0);
        assert_int_equal(problem_solve(&p, &below, NULL).used_words, 1);
    }
    problem_free(&p);
}

static void a_known_optimum_serves_as_the_bound(void **state) {
    (void)state;
    problem p = problem_new(2, 40, 24, 10);
    gsc_coding_options options = options_for(GSC_METHOD_L1L2, 0.2, 1e-5);
    double optimum = problem_solve(&p, &options, NULL).objective;
    gsc_coder *coder;
    gsc_code *code;
    options.gap = 1e-2;
    assert_int_equal(gsc_coder_make(&coder, &gsc_coordinate_algorithm, &optimum,
                                    gsc_matrix_view(p.dictionary), false, &options, NULL),
                     GSC_OK);
    assert_int_equal(gsc_code_new(&code, coder, NULL), GSC_OK);
    assert_int_equal(gsc_code_solve(code, gsc_matrix_view(p.group), NULL), GSC_OK);
    const gsc_code_summary *summary = gsc_code_summarise(code);
    assert_near(summary->objective * (1 - summary->gap), optimum, 1e-9);
    assert_true(summary->gap > 1e-3 && summary->gap <= 1e-2);
    gsc_code_free(code);
    gsc_coder_free(coder);
    problem_free(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orthogonal_words_are_shrunk_one_by_one),
        cmocka_unit_test(reaches_the_gap_asked_for),
        cmocka_unit_test(the_code_vanishes_at_lambda_max),
        cmocka_unit_test(a_known_optimum_serves_as_the_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
