/* A coder prepares its words on demand. A row's code must not show how far that has gone. */
#include <math.h>

#include "coding/lasso.h"
#include "core/matrix.h"
#include "support/kernels.h"
#include "support/signed_codes.h"
#include "system/errors.h"

enum { ROWS = 130 };

static const size_t order[] = {3, 0, 5, 1, 2, 4, 6, 7, 8, 9, 10, 11};

static gsc_coding_options options_of(gsc_method method) {
    gsc_coding_options options = gsc_coding_defaults();
    options.method = method;
    options.kernel = tested_kernel;
    options.lambda = 0.05;
    options.nonzeros = 4;
    return options;
}

/* Codes the groups with a new coder, and wants their rows of the code to be those of `wanted`. */
static void check_groups(const problem *p, const gsc_coding_options *options,
                         const gsc_group *groups, size_t count, size_t threads, gsc_matrix wanted) {
    g_autofree float *a = g_new0(float, wanted.rows *wanted.cols);
    gsc_coder *coder;
    assert_int_equal(gsc_coder_borrow(&coder, gsc_matrix_view(p->dictionary), options, NULL),
                     GSC_OK);
    assert_int_equal(
        gsc_coder_apply(coder, gsc_matrix_view(p->group), groups, count, threads, a, NULL, NULL),
        GSC_OK);
    gsc_coder_free(coder);
    for (const gsc_group *group = groups; group < groups + count; group++)
        for (const size_t *row = group->rows; row < group->rows + group->count; row++)
            assert_memory_equal(a + *row * wanted.cols, gsc_matrix_row(wanted, *row),
                                wanted.cols * sizeof *a);
}

static void check_method(gsc_method method, size_t words, size_t cols) {
    /* The portable kernel leaves full batches to OpenBLAS. */
    const size_t count = tested_kernel == GSC_KERNEL_PORTABLE ? GSC_GRAM_BATCH - 1 : ROWS;
    problem p = signed_problem(words, count, words, cols);
    const gsc_coding_options options = options_of(method);
    g_auto(gsc_matrix) wanted = {0};
    if (method == GSC_METHOD_L1)
        assert_at_most(problem_solve(&p, &options, &wanted).gap, options.gap);
    else
        wanted = solve(&p, &options);
    size_t rows[ROWS];
    gsc_group lone[ROWS];
    for (size_t i = 0; i < count; i++) {
        rows[i] = count - 1 - i;
        lone[i] = (gsc_group){rows + i, 1};
    }
    check_groups(&p, &options, lone, 1, 1, wanted);
    check_groups(&p, &options, (gsc_group[]){{order, 2}, {order + 2, 10}}, 2, 1, wanted);
    check_groups(&p, &options, lone, count, 3, wanted);
    if (method == GSC_METHOD_L1) {
        const gsc_coding_options grouped = options_of(GSC_METHOD_L1L2);
        check_groups(&p, &grouped, lone, 5, 2, wanted);
        check_groups(&p, &grouped, lone, count, 1, wanted);
    }
    problem_free(&p);
}

static void a_row_has_the_same_bits_in_any_company(void **state) {
    (void)state;
    check_method(GSC_METHOD_L1, 700, 32);
    check_method(GSC_METHOD_L1, GSC_LASSO_WHOLE_CORE + 1, 21);
    check_method(GSC_METHOD_LARS, 700, 70);
    check_method(GSC_METHOD_OMP, 500, 21);
    check_method(GSC_METHOD_GAIN_SHAPE, 100, 21);
}

/* Powers of two change no shape, but take products of words beyond single precision. */
static void omp_ignores_the_lengths_of_words(void **state) {
    (void)state;
    const gsc_coding_options options = options_of(GSC_METHOD_OMP);
    for (size_t rows = 2; rows < 100; rows *= 7)
        for (int power = -80; power <= 80; power += 40) {
            problem p = signed_problem(1, rows, 150, 20);
            g_auto(gsc_matrix) wanted = solve(&p, &options);
            for (size_t j = 0; j < p.dictionary.rows; j += 2)
                for (size_t c = 0; c < p.dictionary.cols; c++)
                    gsc_matrix_row(p.dictionary, j)[c] *= ldexpf(1, power);
            g_auto(gsc_matrix) a = solve(&p, &options);
            for (size_t k = 0; k < a.rows * a.cols; k++)
                assert_near(ldexpf(a.data[k], k % 2 ? 0 : power), wanted.data[k], 0);
            problem_free(&p);
        }
}

/* VQ checks borrowed words as it codes: by one pass for a few rows, and by packing for more. */
static void vq_refuses_any_word_that_is_not_finite(void **state) {
    (void)state;
    const gsc_coding_options options = options_of(GSC_METHOD_VQ);
    const size_t counts[] = {0, 1, 5, ROWS};
    const float faults[] = {NAN, INFINITY, -INFINITY};
    for (size_t words = 1; words < 30; words += 13)
        for (size_t trial = 0; trial < words * 12; trial++) {
            problem p = signed_problem(trial, ROWS, words, 21);
            gsc_matrix_row(p.dictionary, trial / 12)[trial % 21] = faults[trial % 3];
            const gsc_view x = gsc_view_rows(gsc_matrix_view(p.group), 0, counts[trial % 4]);
            gsc_coder *coder;
            assert_int_equal(gsc_coder_new(&coder, gsc_matrix_view(p.dictionary), &options, NULL),
                             GSC_INVALID);
            assert_int_equal(
                gsc_coder_borrow(&coder, gsc_matrix_view(p.dictionary), &options, NULL), GSC_OK);
            for (size_t turn = 0; turn < 2; turn++)
                assert_int_equal(gsc_coder_apply(coder, x, NULL, 0, 1, NULL, NULL, NULL),
                                 GSC_INVALID);
            gsc_coder_free(coder);
            problem_free(&p);
        }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        kernel_tests(a_row_has_the_same_bits_in_any_company),
        kernel_tests(vq_refuses_any_word_that_is_not_finite),
        kernel_tests(omp_ignores_the_lengths_of_words),
    };
    return run_kernel_tests(tests, argc > 1 ? argv[1] : NULL);
}
