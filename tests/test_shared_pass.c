/* Points of a sweep that share a pass over the images, and data sets of many batches. */
#include <sys/resource.h>

#include "formats/npy.h"
#include "support/check.h"
#include "support/gratings.h"
#include "support/process.h"
#include "support/program.h"
#include "support/sweeps.h"
#include "support/tiny.h"
#include "system/file.h"

#define SCORES "comp1_cls_test_diagonal.txt"

static size_t count_of(const char *text, const char *part) {
    g_auto(GStrv) pieces = g_strsplit(text, part, 0);
    return g_strv_length(pieces) - 1;
}

static char *log_of(const char *folder, int status, const char *arguments) {
    process p = process_start(folder, NULL, NULL, arguments);
    return process_end(&p, status);
}

static void each_point_gets_the_scores_of_a_single_run(void **state) {
    g_autofree char *log =
        log_of(*state, 0,
               "sweep c.yaml coding.method=tree,l1l2,fisher descriptor.step=9,11 "
               "whitening.method=none,pca --threads 3 --cache shared -o s");
    assert_int_equal(count_of(log, "6 points: they share one pass"), 2);
    assert_int_equal(sweep_computations(*state, "s", "encode val"), 2);
    for (size_t curve = 0; curve < 6; curve++)
        for (size_t i = 0; i < sweep_size(*state, "s", curve); i++) {
            g_autofree char *point = sweep_point(*state, "s", curve, i);
            g_autofree char *run = g_strdup_printf("run %s/config.yaml --threads 1 -o o", point);
            g_free(log_of(*state, 0, run));
            assert_same_file(*state, point, "o", SCORES);
        }
}

static void a_failed_point_leaves_the_others_whole(void **state) {
    g_autofree char *log = log_of(
        *state, 1, "sweep c.yaml dictionary.rounds=0 coding.lambda=0.02,99,0.04 svm.c=1,2 -o s");
    assert_int_equal(count_of(log, "failed: encode train: every vector"), 2);
    assert_contains(log, "2 of 6 points failed");
    assert_int_equal(count_of(log, "encode test: done"), 2);
    assert_int_equal(count_of(log, "encode test: cached"), 2);
}

static void one_dictionary_serves_a_sweep_of_lambda(void **state) {
    g_free(log_of(*state, 0, "run c.yaml coding.lambda=0.05 -o o"));
    g_autofree char *log =
        log_of(*state, 0, "sweep c.yaml dictionary.lambda=0.05 coding.lambda=0.02,0.05 -o s");
    assert_int_equal(count_of(log, "dictionary: cached"), 2);
    g_autofree char *low = sweep_point(*state, "s", 0, 0), *same = sweep_point(*state, "s", 0, 1);
    assert_same_file(*state, low, "o", "model/words.npy");
    assert_same_file(*state, same, "o", SCORES);
    g_autofree char *list = program_output(*state, 0, "cache list --stage classify");
    assert_int_equal(count_of(list, "dictionary.lambda=0.05"), 1);
    g_autoptr(json_t) one = result_read(*state, low), other = result_read(*state, same);
    assert_near(gsc_json_get_number(one, "effective_lambda") / 0.02,
                gsc_json_get_number(other, "effective_lambda") / 0.05, 1e-6);
}

static void a_killed_shorter_sweep_never_undoes_a_longer_one(void **state) {
    g_free(log_of(*state, 0, "sweep c.yaml --until classify -o s"));
    g_autofree char *point = sweep_point(*state, "s", 0, 0);
    g_autofree char *mark = g_build_filename(*state, point, ".gsc/report-due", NULL);
    assert_true(gsc_folder_make(mark, NULL));
    g_free(log_of(*state, 0, "sweep c.yaml -o s"));
    g_free(log_of(*state, 0, "sweep c.yaml --until classify -o s"));
    g_autoptr(json_t) result = result_read(*state, point);
    assert_string_equal(gsc_json_get_text(result, "until"), "score");
}

static gsc_matrix matrix_at(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    gsc_matrix matrix = {0};
    assert_true(gsc_npy_read(path, &matrix, NULL));
    return matrix;
}

static void an_export_of_many_batches_has_the_runs_scores(void **state) {
    g_autofree char *data = g_build_filename(*state, "data", NULL);
    gratings_write(data, 90);
    g_free(log_of(*state, 0, "run c.yaml coding.method=tree tree.branching=9 tree.depth=2 -o o"));
    program_succeeds(*state, "encode o data --split test --threads 2 -o v");
    g_auto(gsc_matrix) vectors = matrix_at(*state, "v/test_vectors.npy");
    g_auto(gsc_matrix) weights = matrix_at(*state, "o/model/weights.npy");
    g_autofree char *run = g_build_filename(*state, "o", NULL);
    g_autofree char *text = file_text(*state, "v/test.libsvm");
    assert_true(vectors.rows == 270 && count_of(text, "\n") == 270);
    for (size_t i = 0; i < vectors.rows; i++) {
        double score = weights.data[vectors.cols];
        for (size_t k = 0; k < vectors.cols; k++)
            score += (double)weights.data[k] * vectors.data[i * vectors.cols + k];
        assert_near(score, recorded_score(run, "diagonal", i), 1e-6);
    }
}

static void cap_memory(void *context G_GNUC_UNUSED) {
    setrlimit(RLIMIT_DATA, &(struct rlimit){(rlim_t)600 << 20, (rlim_t)600 << 20});
}

static void memory_follows_the_data(void **state) {
#ifdef __SANITIZE_ADDRESS__ /* which reserves terabytes */
    skip();
#endif
    enum { WIDTH = 8192 };
    static float values[2][WIDTH];
    for (int i = 0; i < 20; i++) {
        g_autofree char *class = g_strdup_printf("%s/wide/%c", (char *)*state, 'a' + i % 2);
        g_autofree char *path = g_strdup_printf("%s/%d.npy", class, i);
        values[i % 2][i] = 1;
        assert_true(gsc_folder_make(class, NULL) &&
                    gsc_npy_write(path, (gsc_view){values[0], 2, WIDTH}, NULL));
    }
    process_says(*state, cap_memory, 0,
                 "run c.yaml dataset.path=wide descriptor.type=npy sample.max=1000000 --threads 1 "
                 "--until sample",
                 "sample: done");
    for (char **side = (char *[]){"4500", "16384", NULL}; *side; side++) {
        g_autofree char *run = g_strconcat(
            "run c.yaml --threads 1 descriptor.type=sift descriptor.step=7 image.resize=", *side,
            NULL);
        process_says(*state, cap_memory, 1, run, "lower image.resize");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        tiny_test(each_point_gets_the_scores_of_a_single_run),
        tiny_test(a_failed_point_leaves_the_others_whole),
        tiny_test(one_dictionary_serves_a_sweep_of_lambda),
        tiny_test(a_killed_shorter_sweep_never_undoes_a_longer_one),
        tiny_test(an_export_of_many_batches_has_the_runs_scores),
        tiny_test(memory_follows_the_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
