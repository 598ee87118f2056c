/* The public calls that the program does not reach, or not in every way: many groups, cancelling,
 * arrays in memory, and models that are learned and saved. */
#include <math.h>

#include <gsc/gsc.h>

#include "model/model.h"
#include "support/check.h"
#include "support/normal.h"
#include "support/program.h"

enum { ROWS = 40, WORDS = 12, WIDTH = 6, SIDE = 48, IMAGES = 4 };

static gsc_matrix random_matrix(size_t rows, size_t cols) {
    gsc_matrix matrix;
    gsc_random random = gsc_random_stream(rows, cols);
    assert_int_equal(gsc_matrix_new(&matrix, rows, cols, NULL), GSC_OK);
    for (size_t i = 0; i < rows * cols; i++)
        matrix.data[i] = (float)gsc_random_normal(&random);
    return matrix;
}

/* On the unit vectors, a column of the code is the clipped column of X, shortened by lambda. */
static void groups_may_overlap_and_be_empty(void **state G_GNUC_UNUSED) {
    const gsc_view x = {(float[]){3, 0, -1, 2, 4, 0}, 3, 2}, words = {(float[]){1, 0, 0, 1}, 2, 2};
    const gsc_group groups[] = {{(size_t[]){2, 0}, 2},
                                {(size_t[]){1}, 1},
                                {NULL, 0},
                                {(size_t[]){1, 2}, 2},
                                {(size_t[]){3}, 1}};
    const float true_norms[] = {4, 0, 0, 1, 0, 0, 3, 1}, true_codes[] = {2.4F, 0, 0, 1, 3.2F, 0};
    float norms[8], codes[6] = {0};
    gsc_coding_options options = gsc_coding_defaults();
    options.gap = 1e-6;
    gsc_coder *coder = NULL;
    gsc_error error;
    assert_int_equal(gsc_coder_new(&coder, words, &options, NULL), GSC_OK);
    assert_int_equal(gsc_coder_apply(coder, x, groups, 4, 3, NULL, norms, NULL), GSC_OK);
    assert_int_equal(gsc_coder_apply(coder, x, groups, 3, 1, codes, NULL, NULL), GSC_OK);
    for (size_t i = 0; i < G_N_ELEMENTS(norms); i++)
        assert_near(norms[i], true_norms[i], 1e-2);
    for (size_t i = 0; i < G_N_ELEMENTS(codes); i++)
        assert_near(codes[i], true_codes[i], 1e-2);

    assert_int_equal(gsc_coder_apply(coder, x, groups, 5, 1, NULL, NULL, &error), GSC_INVALID);
    assert_contains(error.message, "group 4 names row 3");
    assert_int_equal(gsc_coder_apply(coder, x, NULL, 0, 0, NULL, NULL, &error), GSC_INVALID);
    assert_contains(error.message, "threads");
    gsc_coder_free(coder);
}

/* The context is the number of times that it still says no. */
static bool counts_down(void *context) {
    size_t *left = context;
    if (!*left)
        return true;
    --*left;
    return false;
}

/* The stops are spread over the whole solve. After them, the code gives what a new one gives. */
static void assert_stops_anywhere(gsc_coding_options options, size_t words, size_t width) {
    g_auto(gsc_matrix) x = random_matrix(ROWS, width), d = random_matrix(words, width);
    size_t left = SIZE_MAX;
    options.cancel = (gsc_cancel){counts_down, &left, 0};
    gsc_coder *coder = NULL;
    gsc_code *code = NULL;
    assert_int_equal(gsc_coder_new(&coder, gsc_matrix_view(d), &options, NULL), GSC_OK);
    assert_int_equal(gsc_code_new(&code, coder, NULL), GSC_OK);
    for (int turn = 0; turn < 2; turn++) { /* the first also fills the Gram matrix */
        left = SIZE_MAX;
        assert_int_equal(gsc_code_solve(code, gsc_matrix_view(x), NULL), GSC_OK);
    }
    const size_t chances = SIZE_MAX - left;
    const double objective = gsc_code_summarise(code)->objective;
    assert_true(chances > 3);
    for (size_t stop = 0; stop < chances; stop += chances / 25 + 1) {
        left = stop;
        assert_int_equal(gsc_code_solve(code, gsc_matrix_view(x), NULL), GSC_STOPPED);
        assert_int_equal(gsc_code_summarise(code)->used_words, 0);
    }
    left = SIZE_MAX;
    assert_int_equal(gsc_code_solve(code, gsc_matrix_view(x), NULL), GSC_OK);
    assert_near(gsc_code_summarise(code)->objective, objective, 0);
    gsc_code_free(code);
    gsc_coder_free(coder);
}

static void every_solver_can_be_stopped(void **state G_GNUC_UNUSED) {
    const gsc_coding_options usual = gsc_coding_defaults();
    gsc_coding_options options = usual;
    for (; options.method <= GSC_METHOD_LARS; options.method++)
        assert_stops_anywhere(options, WORDS, WIDTH);
    assert_stops_anywhere(usual, WORDS, 600);
    const gsc_coding_options others[] = {
        {.solver = GSC_SOLVER_COORDINATE, .lambda = 1, .gap = 1e-3},
        {.mercer = GSC_MERCER_LINEAR, .lambda = 1, .gap = 1e-3},
        {.lambda = 1e-4, .gap = 1e-5},
        {GSC_METHOD_L1, .lambda = 1e-3, .gap = 1e-6}};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        assert_stops_anywhere(others[i], WORDS, WIDTH);
    assert_stops_anywhere((gsc_coding_options){GSC_METHOD_L1, .lambda = 1, .gap = 1e-3}, 5000,
                          WIDTH);
}

typedef struct {
    uint8_t pixels[IMAGES][SIDE * SIDE];
    gsc_input inputs[IMAGES];
    gsc_settings *settings;
} album;

static void fill_album(album *a) {
    gsc_random random = gsc_random_stream(0, 0);
    for (size_t i = 0; i < IMAGES; i++) {
        for (size_t k = 0; k < sizeof a->pixels[i]; k++)
            a->pixels[i][k] = (uint8_t)gsc_random_below(&random, UINT8_MAX);
        a->inputs[i] = (gsc_input){NULL, a->pixels[i], GSC_UINT8, 2, {SIDE, SIDE}};
    }
    const char *const keys[] = {"tree.branching=2", "tree.depth=2", "dictionary.rounds=1",
                                "vector.bits=4", NULL};
    assert_int_equal(gsc_settings_new(&a->settings, NULL, keys, NULL), GSC_OK);
}

static void learning_a_model_can_be_stopped(void **state G_GNUC_UNUSED) {
    album a;
    fill_album(&a);
    gsc_work_options options = gsc_work_defaults();
    gsc_model *model = NULL;
    size_t stop = 0;
    for (;; stop += 3) {
        size_t left = stop;
        options.cancel = (gsc_cancel){counts_down, &left, 0};
        const gsc_status status =
            gsc_model_learn(&model, a.inputs, IMAGES, NULL, 0, a.settings, &options, NULL);
        if (status == GSC_OK)
            break;
        assert_int_equal(status, GSC_STOPPED);
        assert_null(model);
    }
    assert_true(stop > 30);
    gsc_model_free(model);
    gsc_settings_free(a.settings);
}

static bool notes_progress(const char *label, size_t done, size_t total, void *context) {
    g_string_append_printf(context, "%s %zu/%zu,", label, done, total);
    return !g_str_equal(label, "predict") || done < 2;
}

static void notes_warning(const char *text, void *context) {
    g_string_append(context, text);
}

static void a_saved_model_reports_and_gives_the_same_vectors(void **state) {
    album a;
    fill_album(&a);
    g_autofree char *folder = g_build_filename(*state, "model", NULL);
    g_autoptr(gsc_model) learned = NULL, loaded = NULL;
    gsc_error error;
    assert_int_equal(gsc_model_learn(&learned, a.inputs, IMAGES, NULL, 0, a.settings, NULL, NULL),
                     GSC_OK);
    gsc_settings_free(a.settings);
    assert_int_equal(gsc_model_save(learned, folder, NULL), GSC_OK);
    assert_int_equal(gsc_model_save(learned, folder, &error), GSC_BAD_DATA);
    assert_contains(error.message, folder);
    assert_int_equal(gsc_model_load(&loaded, folder, GSC_KERNEL_AUTO, NULL), GSC_OK);
    assert_int_equal(gsc_model_summarise(loaded)->class_count, 0);
    assert_in_range(gsc_model_summarise(loaded)->vector_size, 2, 4);

    g_autoptr(GString) log = g_string_new(NULL);
    gsc_work_options options = gsc_work_defaults();
    options.on_warning = notes_warning;
    options.context = log;
    a.inputs[3].shape[0] = 5;
    float first[IMAGES * 4] = {0}, second[IMAGES * 4] = {0};
    size_t counts[IMAGES];
    const gsc_model_outputs one = {.vectors = first}, two = {second, .descriptors = counts};
    assert_int_equal(gsc_model_apply(learned, a.inputs, IMAGES, &one, NULL, NULL), GSC_OK);
    assert_int_equal(gsc_model_apply(loaded, a.inputs, IMAGES, &two, &options, NULL), GSC_OK);
    assert_memory_equal(first, second, sizeof first);
    assert_memory_equal(counts, ((size_t[]){16, 16, 16, 0}), sizeof counts);
    assert_contains(log->str, "image 3 is too small");

    options.on_progress = notes_progress;
    assert_int_equal(gsc_model_apply(loaded, a.inputs, IMAGES, &one, &options, NULL), GSC_STOPPED);
    assert_true(g_str_has_suffix(log->str, "predict 0/4,predict 1/4,predict 2/4,"));
}

static void bad_images_and_settings_are_explained(void **state G_GNUC_UNUSED) {
    const float nan = NAN;
    const struct {
        gsc_input image;
        gsc_status status;
        const char *cause;
    } cases[] = {
        {{.path = "absent.png"}, GSC_BAD_DATA, "absent.png"},
        {{0}, GSC_BAD_DATA, "image 0: an array needs 2 or 3 axes"},
        {{.axes = 2, .shape = {9, 9}}, GSC_INVALID, "neither a path nor values"},
        {{NULL, &nan, GSC_FLOAT32 + 1, 2, {1, 1}}, GSC_INVALID, "no type 3"},
        {{NULL, &nan, GSC_FLOAT32, 2, {1, 1}}, GSC_BAD_DATA, "NaN"},
        {{NULL, &nan, GSC_UINT8, 3, {1, 1, 0}}, GSC_BAD_DATA, "1 to 4 channels"},
        {{NULL, &nan, GSC_UINT8, 2, {SIZE_MAX, SIZE_MAX}}, GSC_BAD_DATA, "from 1 to 268435456"},
    };
    gsc_settings *settings = NULL;
    gsc_error error;
    assert_int_equal(gsc_settings_new(&settings, NULL, (const char *[]){"seed=x", NULL}, &error),
                     GSC_INVALID);
    assert_contains(error.message, "seed must be");
    assert_null(settings);
    assert_int_equal(gsc_settings_new(&settings, NULL, NULL, NULL), GSC_OK);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        gsc_matrix values, positions;
        assert_int_equal(gsc_describe(&values, &positions, &cases[i].image, settings, NULL, &error),
                         cases[i].status);
        assert_contains(error.message, cases[i].cause);
        assert_true(!values.data && !positions.data);
    }
    gsc_settings_free(settings);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_may_overlap_and_be_empty),
        cmocka_unit_test(every_solver_can_be_stopped),
        cmocka_unit_test(learning_a_model_can_be_stopped),
        project_test(a_saved_model_reports_and_gives_the_same_vectors),
        cmocka_unit_test(bad_images_and_settings_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
