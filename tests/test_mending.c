/* A sweep restores the files of its points and its report, and loses nothing that a user wrote. */
#include "support/check.h"
#include "support/process.h"
#include "support/program.h"
#include "support/sweeps.h"

#define SWEEP "sweep c.yaml coding.method=tree -o s"

static char *start(const char *folder) {
    process_succeeds(folder, SWEEP);
    g_autofree char *name = sweep_point(folder, "s", 0, 0);
    return g_build_filename(folder, name, NULL);
}

static void assert_text(const char *folder, const char *name, const char *wanted) {
    g_autofree char *text = file_text(folder, name);
    assert_string_equal(text, wanted);
}

static void every_file_comes_back(void **state) {
    static const char *const names[] = {"model/weights.npy", "model/model.json",
                                        "config.yaml",       "ap.csv",
                                        "details.json",      "comp1_cls_test_diagonal.txt",
                                        "../sweep.csv",      "../summary.csv"};
    g_autofree char *point = start(*state);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *whole = file_text(point, names[i]);
        g_autofree char *kept = g_strconcat(names[i], ".~1~", NULL);
        folder_remove_entry(point, names[i]);
        process_succeeds(*state, SWEEP);
        assert_text(point, names[i], whole);
        folder_write(point, names[i], "mine", -1);
        process_says(*state, NULL, 0, SWEEP, "is kept as");
        assert_text(point, names[i], whole);
        assert_text(point, kept, "mine");
    }
    program_succeeds(*state, "predict %s data/JPEGImages/test_000.png", point);
    process_says(*state, NULL, 0, SWEEP, "is finished");
    assert_false(entry_exists(*state, "s/replaced") || entry_exists(point, "replaced"));
}

static void a_report_is_mended_without_a_run(void **state) {
    g_autofree char *point = start(*state), *result = file_text(point, "result.json");
    folder_remove_entry(*state, "cache");
    folder_remove_entry(point, "report.html");
    folder_remove_entry(*state, "s/report.html");
    process_succeeds(*state, SWEEP);
    assert_true(entry_exists(point, "report.html") && entry_exists(*state, "s/report.html"));
    folder_write(point, "report.html", "mine", -1);
    process_succeeds(*state, SWEEP);
    assert_text(point, "report.html.~1~", "mine");
    assert_text(point, "result.json", result);
    assert_true(entry_exists(point, "report.html") && !entry_exists(*state, "cache/gsc/tree"));
}

static void a_damaged_result_or_ledger_is_set_aside(void **state) {
    g_autofree char *point = start(*state);
    for (const char *const *name = (const char *[]){"result.json", ".gsc/files.json", NULL}; *name;
         name++) {
        folder_write(point, *name, "{\"form", -1);
        process_says(*state, NULL, 0, "sweep s", "is now in s/replaced/");
        assert_near(result_number(point, "", "map"), 1, 0.5);
        process_says(*state, NULL, 0, SWEEP, "is finished");
    }
}

static void a_mended_point_goes_as_far_as_it_had_gone(void **state) {
    g_autofree char *point = start(*state);
    folder_remove_entry(point, "comp1_cls_test_diagonal.txt");
    g_autofree char *plan = program_output(*state, 0, SWEEP " --dry-run");
    assert_contains(plan, "will be mended");
    process_succeeds(*state, SWEEP " --until tree");
    assert_true(entry_exists(point, "comp1_cls_test_diagonal.txt"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        project_test(every_file_comes_back),
        project_test(a_report_is_mended_without_a_run),
        project_test(a_damaged_result_or_ledger_is_set_aside),
        project_test(a_mended_point_goes_as_far_as_it_had_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
