/* Tuning, and sweeps that go on from their folders. */
#include "support/check.h"
#include "support/process.h"
#include "support/program.h"
#include "support/sweeps.h"

static void sweep(const char *folder, const char *arguments, const char *part) {
    g_autofree char *command = g_strconcat("sweep ", arguments, NULL);
    process_says(folder, NULL, 0, command, part);
}

static json_t *result_of(const char *folder, const char *name, size_t curve, size_t point) {
    g_autofree char *path = sweep_point(folder, name, curve, point);
    return result_read(folder, path);
}

static double setting_of(const json_t *result, const char *key) {
    return gsc_json_get_number(json_object_get(result, "config"), key);
}

/* A lambda of 99 leaves only zero vectors, so its candidates fail. */
static void each_setting_gets_its_best_candidate(void **state) {
    folder_write(*state, "e.yaml",
                 "tune: {coding.lambda: [99, 0.05]}\nwhile_tuning: {descriptor.step: 12}\n"
                 "curves:\n"
                 "  - {name: tree, config: c.yaml, set: {coding.method: tree}}\n"
                 "  - {name: group, config: c.yaml, vary: {seed: [0, 1]}}\n",
                 -1);
    sweep(*state, "e.yaml --dry-run -o s", "candidates of tuning come first");
    assert_false(entry_exists(*state, "s"));
    sweep(*state, "e.yaml -o s", "tuning with 4 candidate points");
    assert_int_equal(sweep_size(*state, "s", 1), 2);
    g_autoptr(json_t) winner = result_of(*state, "s", 1, 1);
    g_autoptr(json_t) candidate = result_of(*state, "s/tuning", 1, 1);
    assert_near(setting_of(winner, "coding.lambda"), 0.05, 0);
    assert_near(setting_of(winner, "descriptor.step"), 7, 0);
    assert_near(setting_of(candidate, "descriptor.step"), 12, 0);
    assert_true(json_object_get(winner, "map") && !json_object_get(candidate, "map"));

    g_autoptr(json_t) file = sweep_read(*state, "s");
    const json_t *records = json_object_get(file, "tuning"), *record = json_array_get(records, 0);
    assert_int_equal(json_array_size(records), 1);
    assert_int_equal(json_array_size(json_object_get(record, "candidates")), 2);
    g_autofree char *edge = gsc_json_line(json_object_get(record, "edge"));
    assert_contains(edge, "coding.lambda");
    sweep(*state, "s tree.branching=2", "tuning with 4 candidate points");
    assert_int_equal(sweep_size(*state, "s", 1), 4);
}

static void a_setting_that_is_tuned_again_stays_one_setting(void **state) {
    sweep(*state, "c.yaml tree.depth=1 --tune coding.lambda=0.3,99 -o s", "results are in s");
    sweep(*state, "c.yaml tree.depth=1 seed=1 --tune coding.lambda=0.05,99 -o s", "replaced");
    sweep(*state, "s seed=1,2", "tuning with 6 candidate points");
    assert_int_equal(sweep_size(*state, "s", 0), 3);
    for (size_t i = 0; i < 3; i++) {
        g_autoptr(json_t) result = result_of(*state, "s", 0, i);
        assert_near(setting_of(result, "coding.lambda"), 0.05, 0);
    }
    g_autofree char *file = file_text(*state, "s/sweep.json");
    assert_contains(file, "\"replicates\": 3");
}

static void what_cannot_be_tuned_is_refused(void **state) {
    program_fails(*state, 2, "sweep c.yaml --tune dataset.split_seed=0,1", "cannot be tuned");
    program_fails(*state, 2, "sweep c.yaml coding.lambda=1 --tune coding.lambda=1,2", "both");
    program_fails(*state, 2, "sweep c.yaml --test-best", "takes a sweep's folder");
    program_fails(*state, 2, "sweep data", "not that of a sweep");
}

static void a_folder_takes_more_points_and_tests_its_best(void **state) {
    sweep(*state,
          "c.yaml descriptor.step=9 coding.lambda=0.5 seed=0,1 tree.depth=1 "
          "--until classify -o s",
          "results are in s");
    sweep(*state, "s coding.lambda=0.03", "results are in s");
    assert_int_equal(sweep_size(*state, "s", 0), 4);
    double val[2] = {0};
    for (size_t i = 0; i < 4; i++) {
        g_autoptr(json_t) result = result_of(*state, "s", 0, i);
        assert_near(setting_of(result, "descriptor.step"), 9, 0);
        assert_near(setting_of(result, "coding.lambda"), i < 2 ? 0.5 : 0.03, 0);
        assert_string_equal(gsc_json_get_text(result, "until"), "classify");
        val[i / 2] += gsc_json_get_number(result, "val_map");
    }
    sweep(*state, "s --test-best", "point 2 of 2");
    for (size_t i = 0; i < 4; i++) {
        g_autoptr(json_t) result = result_of(*state, "s", 0, i);
        assert_int_equal(json_object_get(result, "map") != NULL, i / 2 == (val[1] > val[0]));
    }
}

static void a_split_seed_that_draws_nothing_makes_no_replicates(void **state) {
    sweep(*state, "c.yaml coding.method=tree dataset.split_seed=0,1,2 -o s", "has no effect");
    assert_int_equal(sweep_size(*state, "s", 0), 1);
}

static void a_config_may_need_its_tuned_keys(void **state) {
    process_succeeds(*state, "run c.yaml -o a");
    process_succeeds(*state, "run c.yaml seed=1 -o b");
#define FILES "dictionary.path=a/model/words.npy,b/model/words.npy"
    sweep(*state, "c.yaml dictionary.source=file --tune " FILES " -o s", "with 2 candidate points");
    assert_int_equal(sweep_size(*state, "s", 0), 1);
    sweep(*state, "s seed=2", "with 4 candidate points");
    folder_write(*state, "e.yaml",
                 "tune: {dictionary.path: [a/model/words.npy, b/model/words.npy]}\ncurves:\n"
                 "  - {name: given, config: c.yaml, set: {dictionary: {source: file, path: no}}}\n",
                 -1);
    sweep(*state, "e.yaml --dry-run", "candidates of tuning come first");
    sweep(*state, "c.yaml dictionary.source=file " FILES " --dry-run", "");
    sweep(*state, "c.yaml pooling.rows=[1,2] --tune pooling.columns=[1,2],[1,1] --dry-run",
          "first");
    program_fails(*state, 2, "sweep c.yaml dictionary.source=file --tune svm.c=1,2",
                  "dictionary.path");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        project_test(each_setting_gets_its_best_candidate),
        project_test(a_setting_that_is_tuned_again_stays_one_setting),
        project_test(a_config_may_need_its_tuned_keys),
        project_test(what_cannot_be_tuned_is_refused),
        project_test(a_folder_takes_more_points_and_tests_its_best),
        project_test(a_split_seed_that_draws_nothing_makes_no_replicates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
