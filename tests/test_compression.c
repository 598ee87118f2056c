/* vector.pca, vector.keep and vector.bits, by worked examples and beside NumPy. */
#include <math.h>

#include "classify/compression.h"
#include "core/matrix.h"
#include "core/random.h"
#include "support/check.h"
#include "support/program.h"
#include "support/vectors.h"

#define FIXTURE GSC_SOURCE_DIR "/tests/fixtures/format-1-compressed"

static void a_sparse_vector_packs_as_the_manual_shows(void **state) {
    (void)state;
    const float levels[] = {0.1F, 0.2F, 0.4F, 0.8F}, dense[20] = {[2] = 0.8F, [13] = 0.2F};
    const gsc_compression c = {{.bits = 2, .sparse = true}, 20, {0}, {levels, 1, 4}};
    uint8_t bytes[3];
    assert_int_equal(gsc_pack_vector(&c, *vectors_of((gsc_view){dense, 1, 20}).rows, bytes), 3);
    assert_memory_equal(bytes, "\x15\x6A\x40", 3); /* 00010, 1 010 11, 01 010 01 */
}

/* Max (1960) gives the best four levels for a standard normal variable. */
static void levels_are_the_best_for_a_gaussian(void **state) {
    (void)state;
    enum { COUNT = 100000 };
    static float values[COUNT];
    gsc_random random = gsc_random_stream(1, 0);
    for (size_t i = 0; i < COUNT; i++)
        values[i] = (float)(sqrt(-2 * log(1 - gsc_random_uniform(&random))) *
                            cos(2 * M_PI * gsc_random_uniform(&random)));
    float levels[4];
    gsc_levels_fit(values, COUNT, levels, 4);
    for (size_t j = 0; j < 4; j++)
        assert_near(levels[j], ((double[]){-1.510, -0.4528, 0.4528, 1.510})[j], 0.03);
}

static void check_with_numpy(const char *folder, const char *encoder, const char *const *keys) {
    program_succeeds(folder, "run c.yaml %s -o p", encoder);
    program_succeeds(folder, "encode p data -o plain");
    for (; *keys; keys++) {
        program_succeeds(folder, "run c.yaml %s %s -o o", encoder, *keys);
        program_succeeds(folder, "encode o data --bytes --threads 3 -o e");
        g_free(tool_output(folder, "/usr/bin/python3 '" GSC_SOURCE_DIR
                                   "/tests/check_compression.py' o e plain"));
    }
}

static void short_codes_agree_with_numpy(void **state) {
    check_with_numpy(*state, "",
                     (const char *[]){"", "vector.keep=2", "vector.bits=3", "vector.pca=3",
                                      "vector.pca=4 vector.keep=2 vector.bits=2", NULL});
}

static void long_histograms_agree_with_numpy(void **state) {
    check_with_numpy(*state, "coding.method=tree tree.branching=13 tree.depth=3",
                     (const char *[]){"vector.keep=5 vector.bits=1",
                                      "vector.pca=6 vector.bits=2 svm.retrain=true", NULL});
    assert_near(result_number(*state, "o", "mean_bytes"), 2, 0); /* 12 bits */
}

static void fisher_vectors_agree_with_numpy(void **state) {
    check_with_numpy(*state, "coding.method=fisher",
                     (const char *[]){"", "vector.bits=1", "vector.keep=9", "vector.pca=5", NULL});
}

static void sweeps_list_and_draw_the_bytes(void **state) {
    program_succeeds(*state, "sweep c.yaml vector.pca=4 vector.bits=2,8 -o s");
    g_autofree char *summary = file_text(*state, "s/summary.csv");
    assert_true(g_regex_match_simple(",bytes,.*,1\\.000,.*,4\\.000,", summary, G_REGEX_DOTALL, 0));
    g_autofree char *figure = file_text(*state, "s/figures/map-by-bytes.svg");
    assert_non_null(strstr(figure, "Bytes per image"));
}

static void too_many_axes_are_refused(void **state) {
    program_fails(*state, 2, "run c.yaml vector.pca=4000 -o o", "vector.pca: ");
    program_fails(*state, 2, "run c.yaml vector.pca=10 --dry-run", "at most 9 axes");
    program_fails(*state, 2,
                  "run c.yaml coding.method=fisher tree.branching=100 pooling.rows=16 --dry-run",
                  "fewer cells");
}

static void a_stored_model_gives_its_scores(void **state) {
    program_succeeds(*state, "encode '" FIXTURE "' data --split test -o e");
    g_auto(gsc_matrix) scores = matrix_read(*state, "e", "/test_scores.npy");
    assert_near(scores.data[0], recorded_score(FIXTURE, "diagonal", 0), 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sparse_vector_packs_as_the_manual_shows),
        cmocka_unit_test(levels_are_the_best_for_a_gaussian),
        project_test(short_codes_agree_with_numpy),
        project_test(long_histograms_agree_with_numpy),
        project_test(fisher_vectors_agree_with_numpy),
        project_test(sweeps_list_and_draw_the_bytes),
        project_test(too_many_axes_are_refused),
        project_test(a_stored_model_gives_its_scores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
