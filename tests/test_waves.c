/* The points of a batch end at the same time, with the results that each would get alone. */
#include "support/check.h"
#include "support/process.h"
#include "support/program.h"
#include "support/sweeps.h"

static double threads_of(const char *folder, const char *sweep, size_t index) {
    g_autofree char *point = sweep_point(folder, sweep, 0, index);
    return result_number(folder, point, "threads");
}

#define GRID "sweep c.yaml coding.lambda=0.02,0.04 svm.c=1,4,16 "

static void any_number_of_threads_gives_the_same_files(void **state) {
    static const char *const names[] = {"model/model.json", "comp1_cls_test_diagonal.txt",
                                        "details.json", "ap.csv"};
    process_succeeds(*state, GRID "--threads 1 --cache c1 -o one");
    process_succeeds(*state, GRID "--threads 4 --cache c4 -o four");
    process p = process_start(*state, NULL, NULL, GRID "--threads 16 --cache c16 -o many");
    g_autofree char *log = process_end(&p, 0);
    assert_true(g_regex_match_simple("one pass(.*point \\d of 6.*classify: done.*score: done){6}",
                                     log, G_REGEX_DOTALL | G_REGEX_UNGREEDY, 0));
    double threads = 0;
    for (size_t i = 0; i < 6; i++) {
        g_autofree char *one = sweep_point(*state, "one", 0, i);
        g_autofree char *four = sweep_point(*state, "four", 0, i);
        g_autofree char *many = sweep_point(*state, "many", 0, i);
        for (size_t k = 0; k < G_N_ELEMENTS(names); k++) {
            assert_same_file(*state, one, four, names[k]);
            assert_same_file(*state, one, many, names[k]);
        }
        assert_near(threads_of(*state, "four", i), i < 4 ? 1 : 2, 0);
        threads += threads_of(*state, "many", i);
    }
    assert_near(threads, 16, 0);
    assert_same_file(*state, "one", "many", "sweep.csv");
}

static void a_shared_step_gets_every_thread(void **state) {
    process_succeeds(*state, "sweep c.yaml vector.pca=3 svm.c=1,4,16 --threads 4 -o s");
    assert_int_equal(sweep_computations(*state, "s", "compress"), 1);
    for (size_t i = 0; i < 3; i++)
        assert_near(threads_of(*state, "s", i), i ? 2 : 4, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        project_test(any_number_of_threads_gives_the_same_files),
        project_test(a_shared_step_gets_every_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
