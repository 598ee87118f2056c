/* VQ, gain-shape VQ and OMP on every kernel, against optimality conditions and plain versions in
 * double precision. OMP and LARS are also compared with scikit-learn. */
#include "support/check.h"

#include <math.h>
#include <string.h>

#include <gsc/learning.h>

#include "coding/gram.h"
#include "core/matrix.h"
#include "formats/npy.h"
#include "support/folder.h"
#include "support/kernels.h"
#include "support/scenes.h"
#include "support/signed_codes.h"

static double word_length(const problem *p, size_t j) {
    const float *word = gsc_matrix_row(p->dictionary, j);
    return sqrt(gsc_dot(word, word, p->dictionary.cols));
}

static size_t count_words(gsc_matrix a, size_t i) {
    size_t count = 0;
    for (size_t j = 0; j < a.cols; j++)
        count += gsc_matrix_row(a, i)[j] != 0;
    return count;
}

/* The least squared residual of one word, with the gain 1 or with its best gain. */
static double best_single_word(const problem *p, size_t i, bool gain) {
    double r[MOST_COLS], least = INFINITY;
    for (size_t j = 0; j < p->dictionary.rows; j++) {
        residual(p, i, NULL, r);
        const double square = pow(word_length(p, j), 2);
        least = fmin(least, subtract(p, j, gain && square > 0 ? response(p, j, r) / square : 1, r));
    }
    return least;
}

static void check_single_words(const problem *p, gsc_kernel kernel) {
    gsc_coding_options options = {.method = GSC_METHOD_VQ, .kernel = kernel, .lambda = NAN};
    g_auto(gsc_matrix) vq = solve(p, &options);
    options.method = GSC_METHOD_GAIN_SHAPE;
    options.nonzeros = 5;
    g_auto(gsc_matrix) gain_shape = solve(p, &options);
    options.method = GSC_METHOD_OMP;
    options.nonzeros = 1;
    g_auto(gsc_matrix) omp = solve(p, &options);
    assert_memory_equal(omp.data, gain_shape.data, omp.rows * omp.cols * sizeof(float));

    for (size_t i = 0; i < p->group.rows; i++) {
        double r[MOST_COLS];
        assert_int_equal(count_words(vq, i), 1);
        assert_near(gsc_dot(gsc_matrix_row(vq, i), gsc_matrix_row(vq, i), vq.cols), 1, 0);
        assert_near(residual(p, i, gsc_matrix_row(vq, i), r), best_single_word(p, i, false), 1e-5);
        assert_int_equal(count_words(gain_shape, i), i > 0);
        assert_near(residual(p, i, gsc_matrix_row(gain_shape, i), r), best_single_word(p, i, true),
                    1e-5);
    }
}

static void one_word_is_the_best_one_and_omp_agrees(void **state) {
    (void)state;
    on_awkward_problems(check_single_words, 40, 150, 19);
    on_awkward_problems(check_single_words, 1000, 8, 3);
}

/* OMP as it is defined, with the fit by many passes of coordinate descent. */
static void plain_omp(const problem *p, size_t i, size_t nonzeros, double *a) {
    double r[MOST_COLS];
    size_t chosen[MOST_COLS] = {0};
    residual(p, i, NULL, r);
    for (size_t count = 1; count <= nonzeros; count++) {
        double best = 0;
        for (size_t j = 0; j < p->dictionary.rows; j++) {
            const double cosine = fabs(response(p, j, r)) / word_length(p, j);
            chosen[count - 1] = cosine > best ? j : chosen[count - 1];
            best = fmax(best, cosine);
        }
        for (size_t step = 0; step < 100 * count; step++) {
            const size_t j = chosen[step % count];
            const double change = response(p, j, r) / pow(word_length(p, j), 2);
            subtract(p, j, change, r);
            a[j] += change;
        }
    }
}

/* The larger dictionary has no Gram matrix. */
static void omp_follows_its_definition(void **state) {
    (void)state;
    const size_t shapes[][2] = {{30, 150}, {4, GSC_GRAM_MOST_WORDS + 1}};
    for (size_t shape = 0; shape < 2; shape++) {
        problem p = signed_problem(4, shapes[shape][0], shapes[shape][1], 20);
        problem_spread_lengths(&p, 2);
        gsc_coding_options options = options_for(GSC_METHOD_OMP);
        options.nonzeros = 5;
        g_auto(gsc_matrix) a = solve(&p, &options);
        for (size_t i = 0; i < a.rows; i++) {
            g_autofree double *wanted = g_new0(double, a.cols);
            plain_omp(&p, i, options.nonzeros, wanted);
            for (size_t j = 0; j < a.cols; j++)
                assert_near(gsc_matrix_row(a, i)[j], wanted[j], 1e-5 * fabs(wanted[j]));
        }
        problem_free(&p);
    }
}

/* Takes from `v` its part along `axis`, which has length 1. */
static void take_part(double *v, const double *axis, size_t cols) {
    double part = 0;
    for (size_t c = 0; c < cols; c++)
        part += v[c] * axis[c];
    for (size_t c = 0; c < cols; c++)
        v[c] -= part * axis[c];
}

/* Wants row i of the code to use the words that OMP chooses in double precision. */
static void check_choices(const problem *p, size_t i, const float *a, size_t nonzeros) {
    const size_t cols = p->group.cols;
    double r[MOST_COLS], axes[MOST_COLS][MOST_COLS];
    residual(p, i, NULL, r);
    for (size_t step = 0; step < nonzeros; step++) {
        size_t best = 0;
        for (size_t j = 1; j < p->dictionary.rows; j++)
            if (fabs(response(p, j, r)) / word_length(p, j) >
                fabs(response(p, best, r)) / word_length(p, best))
                best = j;
        assert_true(a[best] != 0);
        double *axis = axes[step], length = 0;
        for (size_t c = 0; c < cols; c++)
            axis[c] = gsc_matrix_row(p->dictionary, best)[c];
        for (size_t k = 0; k < 2 * step; k++)
            take_part(axis, axes[k % step], cols);
        for (size_t c = 0; c < cols; c++)
            length = hypot(length, axis[c]);
        for (size_t c = 0; c < cols; c++)
            axis[c] /= length;
        take_part(r, axis, cols);
    }
}

/* With the offset, the cosines between descriptors and words differ by less than a float's step. */
static void an_offset_or_a_scale_changes_no_choice(void **state) {
    (void)state;
    const float scales[] = {1, 1e16F, 1e-25F};
    for (size_t s = 0; s < 3; s++) {
        problem p = problem_new(5, 40, 70, 12);
        for (size_t k = 0; k < p.group.rows * p.group.cols; k++)
            p.group.data[k] = (4 * p.group.data[k] + 1e4F) * scales[s];
        for (size_t k = 0; k < p.dictionary.rows * p.dictionary.cols; k++)
            p.dictionary.data[k] = (4 * p.dictionary.data[k] + 1e4F) * scales[s];
        const gsc_coding_options options = {
            .method = GSC_METHOD_OMP, .kernel = tested_kernel, .nonzeros = 4};
        g_auto(gsc_matrix) a = solve(&p, &options);
        for (size_t i = 0; i < a.rows; i++)
            check_choices(&p, i, gsc_matrix_row(a, i), options.nonzeros);
        problem_free(&p);
    }
}

static void squares_beyond_single_precision_are_summed(void **state) {
    (void)state;
    const problem p = {{(float[]){1e20F, 6e20F}, 2, 1}, {(float[]){9e20F, -1e20F}, 2, 1}};
    g_auto(gsc_matrix) a = solve(&p, &(gsc_coding_options){.method = GSC_METHOD_VQ});
    assert_memory_equal(a.data, ((float[]){0, 1, 1, 0}), 4 * sizeof(float));
}

/* The residual is orthogonal to the words in use, and to all once there is room for all. */
static void check_orthogonality(const problem *p, gsc_kernel kernel) {
    gsc_coding_options options = options_for(GSC_METHOD_OMP);
    options.kernel = kernel;
    for (size_t all = 0; all < 2; all++) {
        options.nonzeros = all ? SIZE_MAX : 3;
        g_auto(gsc_matrix) a = solve(p, &options);
        for (size_t i = 0; i < a.rows; i++) {
            double r[MOST_COLS], terms = 1;
            residual(p, i, gsc_matrix_row(a, i), r);
            assert_at_most(count_words(a, i), gsc_min(options.nonzeros, p->group.cols));
            for (size_t j = 0; j < a.cols; j++)
                terms += fabsf(gsc_matrix_row(a, i)[j]) * word_length(p, j);
            for (size_t j = 0; j < a.cols; j++)
                if (all || gsc_matrix_row(a, i)[j] != 0)
                    assert_near(response(p, j, r), 0, (1e-5 + 1e-7 * terms) * word_length(p, j));
        }
    }
}

static void omp_is_safe_with_any_number_of_words(void **state) {
    (void)state;
    on_awkward_problems(check_orthogonality, 30, 70, 17);
    on_awkward_problems(check_orthogonality, 30, 10, 17);

    /* A multiple of a word needs no second one, and a dictionary of zeros gives none. */
    problem p = problem_new(1, 1, 70, 17);
    for (size_t c = 0; c < p.group.cols; c++)
        p.group.data[c] = -3 * gsc_matrix_row(p.dictionary, 66)[c];
    gsc_coding_options options = options_for(GSC_METHOD_OMP);
    options.nonzeros = 9;
    g_auto(gsc_matrix) one = solve(&p, &options);
    assert_int_equal(count_words(one, 0), 1);
    assert_near(one.data[66], -3, 1e-6);
    memset(p.dictionary.data, 0, p.dictionary.rows * p.dictionary.cols * sizeof(float));
    g_auto(gsc_matrix) none = solve(&p, &options);
    assert_int_equal(count_words(none, 0), 0);
    problem_free(&p);
}

static void write_array(const char *folder, const char *name, gsc_matrix matrix) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    assert_true(gsc_npy_write(path, gsc_matrix_view(matrix), NULL));
}

/* Gabor descriptors of a scene, less their mean and at length 1. */
static gsc_matrix unit_descriptors(size_t side, uint64_t seed) {
    const gsc_descriptor_options options = default_descriptor();
    gsc_image image = disc_scene(side, side, seed);
    const gsc_matrix x = describe_scene(&options, &image);
    gsc_image_free(&image);
    float mean[MOST_COLS] = {0};
    for (size_t k = 0; k < x.rows * x.cols; k++)
        mean[k % x.cols] += x.data[k] / (float)x.rows;
    for (float *row = x.data; row < x.data + x.rows * x.cols; row += x.cols) {
        for (size_t c = 0; c < x.cols; c++)
            row[c] -= mean[c];
        const float length = (float)sqrt(gsc_dot(row, row, x.cols));
        for (size_t c = 0; c < x.cols; c++)
            row[c] /= length;
    }
    return x;
}

static void scikit_learn_agrees(void **state) {
    problem p = {unit_descriptors(64, 1), unit_descriptors(110, 2)};
    gsc_coding_options options = options_for(GSC_METHOD_OMP);
    options.nonzeros = 8;
    options.lambda = 0.05;
    g_auto(gsc_matrix) omp = solve(&p, &options);
    options.method = GSC_METHOD_LARS;
    g_auto(gsc_matrix) lars = solve(&p, &options);
    write_array(*state, "x.npy", p.group);
    write_array(*state, "d.npy", p.dictionary);
    write_array(*state, "omp.npy", omp);
    write_array(*state, "lars.npy", lars);
    problem_free(&p);

    char script[] = GSC_SOURCE_DIR "/tests/check_coders.py";
    char *arguments[] = {"/usr/bin/python3", script, "8", "0.05", NULL};
    int status = 1;
    assert_true(g_spawn_sync(*state, arguments, NULL, 0, NULL, NULL, NULL, NULL, &status, NULL));
    assert_int_equal(status, 0);
}

static void assert_invalid(gsc_status status, const gsc_error *error, const char *cause) {
    assert_int_equal(status, GSC_INVALID);
    if (!strstr(error->message, cause))
        fail_msg("\"%s\" does not say \"%s\"", error->message, cause);
}

static void refusals_name_their_cause(void **state) {
    (void)state;
    problem p = problem_new(8, 2, 1, 4);
    const gsc_view d = gsc_matrix_view(p.dictionary), x = gsc_matrix_view(p.group);
    const gsc_group group = {(const size_t[]){0, 1}, 2};
    gsc_error error;
    gsc_matrix words;
    gsc_learning_options learning = gsc_learning_defaults();
    for (gsc_method method = GSC_METHOD_VQ; method <= GSC_METHOD_OMP; method++) {
        learning.coding.method = method;
        assert_invalid(gsc_learn(&words, d, x, &group, 1, &learning, &error), &error,
                       "learning needs");
    }
    learning.coding = options_for(GSC_METHOD_L1);
    learning.coding.mercer = GSC_MERCER_RBF;
    assert_invalid(gsc_learn(&words, d, x, &group, 1, &learning, &error), &error, "Mercer kernel");

    gsc_coder *coder;
    gsc_coding_options options = {.method = GSC_METHOD_OMP};
    assert_invalid(gsc_coder_new(&coder, d, &options, &error), &error, "nonzeros must");
    options.method = GSC_METHOD_LARS;
    assert_invalid(gsc_coder_new(&coder, d, &options, &error), &error, "lambda must");
    options.method = (gsc_method)99;
    assert_invalid(gsc_coder_new(&coder, d, &options, &error), &error, "no method 99");

    for (size_t c = 0; c < d.cols; c++)
        p.dictionary.data[c] *= 1e-42F;
    gsc_code *code;
    options.method = GSC_METHOD_GAIN_SHAPE;
    assert_int_equal(gsc_coder_new(&coder, d, &options, NULL), GSC_OK);
    assert_int_equal(gsc_code_new(&code, coder, NULL), GSC_OK);
    assert_invalid(gsc_code_solve(code, x, &error), &error, "overflows");
    gsc_code_free(code);
    gsc_coder_free(coder);
    problem_free(&p);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        kernel_tests(one_word_is_the_best_one_and_omp_agrees),
        cmocka_unit_test(omp_follows_its_definition),
        kernel_tests(an_offset_or_a_scale_changes_no_choice),
        cmocka_unit_test(squares_beyond_single_precision_are_summed),
        kernel_tests(omp_is_safe_with_any_number_of_words),
        folder_test(scikit_learn_agrees),
        cmocka_unit_test(refusals_name_their_cause),
    };
    return run_kernel_tests(tests, argc > 1 ? argv[1] : NULL);
}
