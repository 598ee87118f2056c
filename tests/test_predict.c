/* gsc predict, against the scores that the run wrote. */
#include <glib/gstdio.h>

#include "dataset/dataset.h"
#include "formats/json.h"
#include "formats/npy.h"
#include "model/model.h"
#include "support/check.h"
#include "support/gratings.h"
#include "support/normal.h"
#include "support/pictures.h"
#include "support/program.h"

#define FIXTURE GSC_SOURCE_DIR "/tests/fixtures/format-1"
#define IMAGE "data/JPEGImages/test_000.png"

enum { TEST_IMAGES = GRATINGS_CLASSES * PROJECT_IMAGES_A_CLASS };

static void move(const char *folder, const char *from, const char *to) {
    g_autofree char *old = g_build_filename(folder, from, NULL);
    g_autofree char *new = g_build_filename(folder, to, NULL);
    assert_int_equal(g_rename(old, new), 0);
}

/* The list of images in the answer. */
static json_t *predict(const char *folder, const char *model, const char *arguments) {
    g_autofree char *text = program_output(folder, 0, "predict '%s' --json %s", model, arguments);
    g_autoptr(json_t) answer = json_loads(text, 0, NULL);
    assert_int_equal(json_integer_value(json_object_get(answer, "format")), 1);
    return json_incref(json_object_get(answer, "images"));
}

static const json_t *ranking_of(const json_t *images, size_t image) {
    return json_object_get(json_array_get(images, image), "classes");
}

static const char *class_at(const json_t *ranking, size_t place) {
    return json_string_value(json_object_get(json_array_get(ranking, place), "class"));
}

static double score_at(const json_t *ranking, size_t place) {
    return gsc_json_get_number(json_array_get(ranking, place), "score");
}

static void a_moved_model_gives_the_runs_scores_exactly(void **state) {
    static const char *const settings[] = {
        "coding.method=tree vector.normalise=l2 image.max_side=60",
        "coding.method=l1 vector.normalise=none descriptor.type=sift",
        "coding.method=l1l2 image.resize=90"};
    g_autofree char *run = g_build_filename(*state, "o", NULL);
    g_autoptr(GString) arguments = g_string_new("--threads 3");
    for (size_t i = TEST_IMAGES; i--;)
        g_string_append_printf(arguments, " photos/JPEGImages/test_%03zu.png", i);

    for (size_t s = 0; s < G_N_ELEMENTS(settings); s++) {
        program_succeeds(*state, "run c.yaml %s --threads 1 -o o", settings[s]);
        folder_remove_entry(*state, "cache");
        move(*state, "o/model", "mon modèle");
        move(*state, "data", "photos");
        g_autoptr(json_t) images = predict(*state, "mon modèle", arguments->str);
        assert_int_equal(json_array_size(images), TEST_IMAGES);
        for (size_t i = 0; i < TEST_IMAGES; i++) {
            const json_t *ranking = ranking_of(images, TEST_IMAGES - 1 - i);
            assert_int_equal(json_array_size(ranking), GRATINGS_CLASSES);
            for (size_t k = 0; k < GRATINGS_CLASSES; k++) {
                assert_near(score_at(ranking, k), recorded_score(run, class_at(ranking, k), i), 0);
            }
        }
        move(*state, "photos", "data");
        folder_remove_entry(*state, "mon modèle");
    }
}

static void a_model_of_saved_descriptors_takes_arrays(void **state) {
    g_autofree char *run = g_build_filename(*state, "o", NULL);
    gsc_random random = gsc_random_stream(0, 0);
    float values[20 * 5];
    for (gsc_split split = 0; split <= GSC_SPLIT_TEST; split++)
        for (size_t i = 0; i < TEST_IMAGES; i++) {
            g_autofree char *path = g_strdup_printf("%s/data/JPEGImages/%s_%03zu.npy",
                                                    (char *)*state, gsc_split_name(split), i);
            for (size_t v = 0; v < G_N_ELEMENTS(values); v++)
                values[v] = (float)gsc_random_normal(&random);
            assert_true(gsc_npy_write(path, (gsc_view){values, 20, 5}, NULL));
        }
    program_succeeds(*state, "run c.yaml descriptor.type=npy -o o");
    g_autoptr(json_t) images = predict(*state, "o", "data/JPEGImages/test_004.npy");
    const json_t *ranking = ranking_of(images, 0);
    assert_near(score_at(ranking, 0), recorded_score(run, class_at(ranking, 0), 4), 0);
    program_succeeds(*state, "encode o data -o e");

    program_fails(*state, 1, "predict o " IMAGE, "test_000.png");
    program_fails(*state, 1, "predict o o/model/scale.npy", "a row of 5 values");
}

static void the_text_names_each_image_and_its_best_classes(void **state) {
    move(*state, "data/JPEGImages/test_001.png", "-caf\xe9\n.png");
    g_autofree char *text =
        program_output(*state, 0, "predict '%s' --top 1 -- " IMAGE " '-caf\xe9\n.png'", FIXTURE);
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    assert_int_equal(g_strv_length(lines), 5);
    assert_string_equal(lines[0], IMAGE);
    assert_true(g_str_has_suffix(lines[1], "  diagonal"));
    assert_near(g_ascii_strtod(lines[1], NULL), recorded_score(FIXTURE, "diagonal", 0), 2e-2);
    assert_null(strchr(text, '%')); /* this model has no calibration */
    assert_string_equal(lines[2], "-caf\uFFFD .png");
    assert_true(g_str_has_suffix(lines[3], "  horizontal"));
}

static void a_class_without_a_classifier_is_not_ranked(void **state) {
    g_autoptr(GString) negatives = g_string_new(NULL);
    for (size_t i = 0; i < TEST_IMAGES; i++)
        g_string_append_printf(negatives, "train_%03zu -1\n", i);
    folder_write(*state, "data/ImageSets/Main/diagonal_train.txt", negatives->str, -1);
    program_succeeds(*state, "run c.yaml coding.method=tree --until classify -o o");
    g_autofree char *text = program_output(*state, 0, "predict o " IMAGE);
    assert_contains(text, "horizontal");
    assert_null(strstr(text, "diagonal"));
}

static void an_image_without_descriptors_gets_no_class(void **state) {
    g_autoptr(GByteArray) png = picture_encode(PICTURE_PNG, (uint8_t[4]){0}, 2, 2, 1);
    folder_write(*state, "dot.png", png->data, png->len);
    g_autoptr(json_t) images = predict(*state, FIXTURE, "dot.png");
    assert_near(gsc_json_get_number(json_array_get(images, 0), "descriptors"), 0, 0);
    assert_int_equal(json_array_size(ranking_of(images, 0)), 0);
}

static void a_folder_streams_past_bad_files(void **state) {
    folder_write(*state, "data/JPEGImages/test_000.png", "cut", -1);
    program_fails(*state, 1, "predict '" FIXTURE "' data --csv", "--skip-unreadable");
    g_autofree char *csv =
        program_output(*state, 0, "predict '%s' data --csv --skip-unreadable", FIXTURE);
    g_auto(GStrv) rows = g_strsplit(csv, "\n", 0);
    assert_int_equal(g_strv_length(rows), 3 * TEST_IMAGES + 1);
    assert_true(g_str_has_prefix(rows[1], "data/JPEGImages/test_001.png,horizontal,"));

    program_succeeds(*state, "encode '%s' data --unlabelled --skip-unreadable -o e", FIXTURE);
    g_auto(gsc_matrix) scores = matrix_read(*state, "e/", "scores.npy");
    assert_int_equal(scores.rows, 3 * TEST_IMAGES - 1);
    assert_near(scores.data[0], recorded_score(FIXTURE, "diagonal", 1), 2e-2);
}

static void mistakes_are_named(void **state) {
    program_succeeds(*state, "run c.yaml coding.method=tree --until classify -o o");
    program_fails(*state, 2, "predict o", "too few arguments");
    program_fails(*state, 2, "predict o " IMAGE " --top 0", "--top");
    program_fails(*state, 2, "predict o " IMAGE " -o x", "no -o");
    program_fails(*state, 1, "predict " IMAGE " o", "there is no model at " IMAGE);
    program_fails(*state, 1, "predict data " IMAGE, "there is no model at data");

    g_autofree char *message =
        program_output(*state, 1, "predict o c.yaml " IMAGE " gone.jpg data");
    assert_contains(message, "2 problems");
    assert_contains(message, "c.yaml");
    assert_contains(message, "gone.jpg");

    file_damage(*state, "o/model/weights.npy");
    program_fails(*state, 1, "predict o " IMAGE, "weights.npy: damaged");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        project_test(a_moved_model_gives_the_runs_scores_exactly),
        project_test(a_model_of_saved_descriptors_takes_arrays),
        project_test(the_text_names_each_image_and_its_best_classes),
        project_test(a_class_without_a_classifier_is_not_ranked),
        project_test(an_image_without_descriptors_gets_no_class),
        project_test(a_folder_streams_past_bad_files),
        project_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
