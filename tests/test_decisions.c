/* The classes that a model names, in a run and wherever the model is applied. */
#include "core/matrix.h"
#include "formats/json.h"
#include "support/check.h"
#include "support/clouds.h"
#include "support/program.h"

#define RUN "run hkmeans dataset.path=d descriptor.type=npy tree.branching=4 tree.depth=2 "

enum { CLASSES = 4, TESTED = 10 };

static void write_unbalanced(const char *folder) {
    static const size_t sizes[CLASSES] = {150, 100, 8, 4};
    for (int k = 0; k < CLASSES; k++) {
        g_autofree char *train = g_strdup_printf("d/train/c%d", k);
        g_autofree char *test = g_strdup_printf("d/test/c%d", k);
        cloud_write(folder, train, k, sizes[k], 8);
        cloud_write(folder, test, k, TESTED, 8);
    }
}

/* Also wants each image's probabilities to fall and to sum to 1. */
static double share_named(const char *folder) {
    g_autoptr(GString) paths = g_string_new(NULL);
    for (int i = 0; i < CLASSES * TESTED; i++)
        g_string_append_printf(paths, " d/test/c%d/%d.npy", i / TESTED, i % TESTED);
    g_autofree char *text = program_output(folder, 0, "predict o --json %s", paths->str);
    g_autoptr(json_t) answer = json_loads(text, 0, NULL);
    double right = 0;
    for (size_t i = 0; i < (size_t)CLASSES * TESTED; i++) {
        const json_t *ranking =
            json_object_get(json_array_get(json_object_get(answer, "images"), i), "classes");
        double sum = 0, last = 1;
        for (size_t k = 0; k < CLASSES; k++) {
            const json_t *entry = json_array_get(ranking, k);
            assert_at_most(gsc_json_get_number(entry, "probability"), last);
            sum += last = gsc_json_get_number(entry, "probability");
            assert_int_equal(json_is_true(json_object_get(entry, "found")), k == 0);
        }
        assert_near(sum, 1, 1e-6);
        right +=
            (size_t)(gsc_json_get_text(json_array_get(ranking, 0), "class")[1] - '0') == i / TESTED;
    }
    return right / (CLASSES * TESTED);
}

static void small_classes_are_named(void **state) {
    static const char *const settings[] = {"", "svm.retrain=true", "svm.folds=3",
                                           "metric=mean_class_accuracy"};
    write_unbalanced(*state);
    for (size_t s = 0; s < G_N_ELEMENTS(settings); s++) {
        program_succeeds(*state, RUN "%s -o o", settings[s]);
        const double named = share_named(*state);
        assert_at_most(0.9, named);
        assert_near(result_number(*state, "o", "accuracy"), named, 1e-9);
    }
}

/* With so small a C, the highest score is never a small class's. */
static void every_command_has_the_accuracy_of_predict(void **state) {
    write_unbalanced(*state);
    program_succeeds(*state, RUN "svm.c=0.001 -o o");
    const double named = share_named(*state);
    assert_at_most(0.6, named);
    program_succeeds(*state, "evaluate o d -o e");
    program_succeeds(*state, "score d o descriptor.type=npy -o s");
    assert_near(result_number(*state, "o", "accuracy"), named, 1e-9);
    assert_near(result_number(*state, "e", "accuracy"), named, 1e-9);
    assert_near(result_number(*state, "s", "accuracy"), named, 1e-9);
    folder_remove_entry(*state, "o/result.json");
    program_succeeds(*state, "score d o descriptor.type=npy -o raw");
    assert_near(result_number(*state, "raw", "accuracy"), 0.5, 1e-9);
    assert_near(result_number(*state, "raw", "map"), result_number(*state, "e", "map"), 0);
}

static void a_zero_vector_has_no_score_and_no_class(void **state) {
    static const char *const settings[] = {"", "vector.pca=4", "vector.pca=4 vector.bits=3"};
    write_unbalanced(*state);
    cloud_write(*state, "d/test/c0", 0, 1, 0);
    for (size_t s = 0; s < G_N_ELEMENTS(settings); s++) {
        program_succeeds(*state, RUN "%s -o o", settings[s]);
        program_succeeds(*state, "encode o d --split test -o v");
        g_auto(gsc_matrix) vectors = matrix_read(*state, "v/test", "_vectors.npy");
        assert_near(gsc_dot(vectors.data, vectors.data, vectors.cols), 0, 0);
        g_autofree char *text = program_output(*state, 0, "predict o d/test/c0/0.npy");
        assert_string_equal(text, "d/test/c0/0.npy\n");

        program_succeeds(*state, "score d o descriptor.type=npy -o s");
        assert_at_most(result_number(*state, "o", "accuracy"), 1 - 0.99 / (CLASSES * TESTED));
        assert_near(result_number(*state, "s", "accuracy"), result_number(*state, "o", "accuracy"),
                    0);
        assert_near(result_number(*state, "s", "map"), result_number(*state, "o", "map"), 0);
    }
}

static void a_runs_limits_belong_to_its_own_data(void **state) {
    write_unbalanced(*state);
    cloud_write(*state, "new/test/c0", 0, 7, 8);
    cloud_write(*state, "new/test/c1", 1, 5, 8);
    program_succeeds(*state, RUN "dataset.train_per_class=4 dataset.test_per_class=3 -o o");
    static const struct {
        const char *data;
        double images;
    } cases[] = {{"new", 12}, {"new dataset.test_per_class=2", 4}, {"d", 3 * CLASSES}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        program_succeeds(*state, "evaluate o %s -o e", cases[i].data);
        program_succeeds(*state, "encode o %s --split test -o v", cases[i].data);
        g_autoptr(json_t) result = result_read(*state, "e");
        g_auto(gsc_matrix) scores = matrix_read(*state, "v/test", "_scores.npy");
        assert_near(gsc_json_get_number(json_object_get(result, "images"), "test"), cases[i].images,
                    0);
        assert_int_equal(scores.rows, cases[i].images);
    }
    assert_near(result_number(*state, "e", "map"), result_number(*state, "o", "map"), 0);
}

static void a_split_of_zero_vectors_stops_every_command(void **state) {
    write_unbalanced(*state);
    cloud_write(*state, "empty/test/c0", 0, 3, 0);
    cloud_write(*state, "empty/test/c1", 1, 3, 0);
    program_succeeds(*state, RUN "vector.pca=4 -o o");
    program_fails(*state, 1, "evaluate o empty -o e", "every vector of the test split is zero");
    program_fails(*state, 1, "encode o empty --split test -o v", "of the test split is zero");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(small_classes_are_named),
        folder_test(every_command_has_the_accuracy_of_predict),
        folder_test(a_zero_vector_has_no_score_and_no_class),
        folder_test(a_runs_limits_belong_to_its_own_data),
        folder_test(a_split_of_zero_vectors_stops_every_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
