/* What release 0.2.0 stored. The fixture is a tuned sweep on five gratings of each class, without
 * its pages and figures. Never write it again. */
#include "formats/json.h"
#include "support/check.h"
#include "support/gratings.h"
#include "support/program.h"

#define FIXTURE GSC_SOURCE_DIR "/tests/fixtures/release-0.2.0"
#define POINT "s/tree_3x1_step-12_c-0.25-1_metric-accuracy_c02da5bd"

static int stored_setup(void **state) {
    const int status = folder_setup(state);
    g_autofree char *own = g_build_filename(*state, "own", NULL);
    gratings_write_folders(own, 5);
    g_free(tool_output(*state, "cp -r '" FIXTURE "' s"));
    return status;
}

#define stored_test(test) cmocka_unit_test_setup_teardown(test, stored_setup, folder_teardown)

static void its_model_gives_its_old_answers(void **state) {
    g_autofree char *recorded = file_text(*state, POINT "/comp1_cls_test_diagonal.txt");
    g_auto(GStrv) fields = g_strsplit_set(recorded, " \n", 3);
    g_autofree char *text =
        program_output(*state, 0, "predict " POINT " own/%s.png --json", fields[0]);
    g_autoptr(json_t) answer = json_loads(text, 0, NULL);
    const json_t *best = json_array_get(
        json_object_get(json_array_get(json_object_get(answer, "images"), 0), "classes"), 0);
    assert_string_equal(gsc_json_get_text(best, "class"), "diagonal");
    assert_near(gsc_json_get_number(best, "score"), g_ascii_strtod(fields[1], NULL), 1e-5);
    assert_null(strstr(text, "probability"));

    program_succeeds(*state, "evaluate " POINT " own -o e");
    assert_near(result_number(*state, "e", "accuracy"), result_number(*state, POINT, "accuracy"),
                0);
}

static void its_config_and_its_splits_run(void **state) {
    g_autofree char *stored = file_text(*state, POINT "/split.csv");
    g_autoptr(GString) splits = g_string_new(stored);
    assert_int_equal(g_string_replace(splits, "/srv/gratings", *state, 0), 15);
    folder_write(*state, "then/split.csv", splits->str, -1);
    program_succeeds(*state, "run " POINT "/config.yaml dataset.path=then/split.csv -o o");
    g_autoptr(json_t) then = result_read(*state, POINT), now = result_read(*state, "o");
    assert_true(json_equal(json_object_get(then, "data"), json_object_get(now, "data")));
}

static void its_sweep_is_reported_and_runs_again(void **state) {
    g_autofree char *text = program_output(*state, 0, "report s");
    assert_contains(text, "group coding");
    assert_contains(text, "Best by val accuracy (1.0000): tree");
    program_succeeds(*state, "sweep s/experiment.yaml -o s");
    g_autofree char *summary = file_text(*state, "s/summary.csv");
    assert_contains(summary, "group coding");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stored_test(its_model_gives_its_old_answers),
        stored_test(its_config_and_its_splits_run),
        stored_test(its_sweep_is_reported_and_runs_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
