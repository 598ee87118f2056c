/* gsc sweep from end to end, on the gratings. */
#include "formats/result_files.h"
#include "support/check.h"
#include "support/gratings.h"
#include "support/program.h"
#include "support/sweeps.h"
#include "system/file.h"

static void assert_dry_run(const char *folder, const char *arguments, const char *part) {
    g_autofree char *text = program_output(folder, 0, "sweep %s --dry-run", arguments);
    assert_contains(text, part);
}

static void points_share_stages_and_equal_single_runs(void **state) {
    const char *arguments = "c.yaml coding.lambda=0.02,0.04 svm.c=1,4 -o s";
    assert_dry_run(*state, arguments, "  tree          shared with point 1\n");
    assert_dry_run(*state, arguments, "will run: coding.lambda not as in point 1\n");
    assert_dry_run(*state, arguments, "encode val    will run: its input 'dictionary' is new\n");
    assert_dry_run(*state, arguments, "points finished: 0; points to run: 4; steps to run: 18\n");
    assert_false(entry_exists(*state, "s") || entry_exists(*state, "cache"));

    program_succeeds(*state, "sweep %s", arguments);
    assert_int_equal(sweep_computations(*state, "s", "tree"), 1);
    assert_int_equal(sweep_computations(*state, "s", "dictionary"), 2);
    assert_int_equal(sweep_computations(*state, "s", "classify"), 4);
    assert_dry_run(*state, "c.yaml coding.lambda=0.08 -o s", "  tree          cached\n");

    program_succeeds(*state, "run c.yaml svm.c=4 --cache other -o one");
    g_autofree char *last = sweep_point(*state, "s", 0, 3);
    assert_same_file(*state, last, "one", "comp1_cls_test_diagonal.txt");
    program_fails(*state, 2, "sweep c.yaml -o one", "another command");
}

static void equal_work_is_one_point(void **state) {
    g_autofree char *copy = g_build_filename(*state, "copy", NULL);
    gratings_write(copy, PROJECT_IMAGES_A_CLASS);
    program_succeeds(*state, "sweep c.yaml coding.method=tree,l1l2 coding.lambda=0.02,0.04,4e-2 "
                             "dataset.path=data,copy --until tree");
    assert_int_equal(sweep_size(*state, "out/c-sweep", 0), 1);
    assert_int_equal(sweep_size(*state, "out/c-sweep", 1), 2);
}

static void slim(const char *folder, const char *point) {
    g_autofree char *path = g_build_filename(folder, point, NULL);
    g_auto(GStrv) names = gsc_file_list(path, NULL);
    for (char **name = names; *name; name++)
        if (!g_str_equal(*name, "result.json") && !g_str_equal(*name, "config.yaml"))
            folder_remove_entry(path, *name);
    folder_remove_entry(path, ".gsc");
}

static void replicates_may_differ_in_what_they_do_not_read(void **state) {
    program_succeeds(*state, "sweep c.yaml coding.method=tree seed=0 -o s");
    program_succeeds(*state, "sweep c.yaml coding.method=tree seed=1 dataset.path=./data -o s");
    g_autofree char *table =
        program_output(*state, 0, "sweep c.yaml coding.method=tree seed=2 coding.lambda=0.1 -o s");
    assert_contains(table, "the mean of 3 seeds");
}

static void points_join_a_slimmed_sweep_whose_data_has_moved(void **state) {
    program_succeeds(*state, "sweep c.yaml seed=0 -o s");
    g_autofree char *first = sweep_point(*state, "s", 0, 0);
    g_autofree char *moved = g_build_filename(*state, "moved", NULL);
    slim(*state, first);
    gratings_write(moved, PROJECT_IMAGES_A_CLASS);
    folder_remove_entry(*state, "data");
    folder_remove_entry(*state, "cache");

    program_succeeds(*state, "sweep c.yaml seed=1,0 dataset.path=moved -o s");
    g_autofree char *still_first = sweep_point(*state, "s", 0, 0);
    g_autofree char *model = g_build_filename(first, "model", NULL);
    assert_string_equal(still_first, first);
    assert_int_equal(sweep_size(*state, "s", 0), 2);
    assert_false(entry_exists(*state, model));

    folder_remove_entry(*state, first);
    program_succeeds(*state, "sweep c.yaml seed=1 dataset.path=moved -o s");
    assert_int_equal(sweep_size(*state, "s", 0), 1);
}

static size_t test_images(const char *folder, size_t index) {
    g_autofree char *point = sweep_point(folder, "s", 0, index);
    g_autoptr(json_t) result = result_read(folder, point);
    return (size_t)gsc_json_get_number(json_object_get(result, "images"), "test");
}

static void changed_data_is_redone_and_other_data_is_added(void **state) {
    g_autofree char *data = g_build_filename(*state, "data", NULL);
    g_autofree char *other = g_build_filename(*state, "other", NULL);
    program_succeeds(*state, "sweep c.yaml -o s");
    gratings_write(data, 5);
    assert_dry_run(*state, "c.yaml -o s", "will be redone");
    program_succeeds(*state, "sweep c.yaml -o s");
    assert_true(entry_exists(*state, "s/replaced"));

    gratings_write(other, 3);
    program_succeeds(*state, "sweep c.yaml dataset.path=other -o s");
    assert_int_equal(sweep_size(*state, "s", 0), 2);
    assert_int_equal(test_images(*state, 0), 5 * GRATINGS_CLASSES);
    assert_int_equal(test_images(*state, 1), 3 * GRATINGS_CLASSES);
    assert_dry_run(*state, "c.yaml dataset.path=other,data -o s", "points finished: 2;");
}

static void until_stops_early_and_never_undoes_a_point(void **state) {
    g_autofree char *table = program_output(*state, 0,
                                            "sweep c.yaml tree.branching=11 tree.depth=1 "
                                            "dictionary.rounds=0 --until dictionary -o sizes");
    assert_contains(table, " 11");
    assert_false(entry_exists(*state, "cache/gsc/encode"));

    program_succeeds(*state, "sweep c.yaml --until dictionary -o s");
    assert_dry_run(*state, "c.yaml -o s", "stopped early");
    program_succeeds(*state, "sweep c.yaml -o s");
    program_succeeds(*state, "sweep c.yaml --until tree -o s");
    assert_int_equal(sweep_computations(*state, "s", "score"), 1);
    assert_false(entry_exists(*state, "s/replaced"));
}

static void a_failed_point_stops_no_other(void **state) {
    const char *arguments = "c.yaml coding.lambda=1e6,0.04 svm.c=1,4 -o s";
    g_autofree char *log = program_output(*state, 1, "sweep %s", arguments);
    const char *failure = strstr(log, "failed: dictionary"), *third = strstr(log, "point 3 of 4");
    assert_true(failure && third && failure < third);
    assert_contains(log, "2 of 4 points failed");
    assert_false(g_regex_match_simple("point 2 of 4.*started.*point 3", log, G_REGEX_DOTALL, 0));

    g_autofree char *point = sweep_point(*state, "s", 0, 1);
    g_autofree char *note = g_build_filename(point, "error.txt", NULL);
    g_autofree char *reason = file_text(*state, note);
    assert_contains(reason, "lambda");
    assert_true(entry_exists(*state, "s/report.html"));
    assert_dry_run(*state, arguments, "points finished: 2; points to run: 2;");

    g_autofree char *table = program_output(*state, 0, "sweep c.yaml svm.c=1,4 -o s");
    g_autofree char *csv = file_text(*state, "s/sweep.csv");
    assert_contains(table, "\nlambda=0.04 c=[4] ");
    assert_contains(csv, ",failed,1000000,[4],0,");
}

static void curves_run_one_at_a_time_to_the_same_end(void **state) {
    folder_write(*state, "e.yaml",
                 "title: Gratings\n"
                 "curves:\n"
                 "- {name: tree, config: c.yaml, set: {coding.method: tree}}\n"
                 "- {name: by image, config: c.yaml, vary: {coding.lambda: [0.02, 0.04]}}\n"
                 "figures: [{name: f, type: curves, x: dictionary_size, y: map}]\n",
                 -1);
    program_succeeds(*state, "sweep e.yaml --curve 'by image' -o s");
    assert_int_equal(sweep_size(*state, "s", 0), 0);
    assert_int_equal(sweep_size(*state, "s", 1), 2);
    program_succeeds(*state, "sweep e.yaml --curve tree -o s");
    program_succeeds(*state, "sweep e.yaml");
    assert_same_file(*state, "s", "out/e", "sweep.json");
    assert_same_file(*state, "s", "out/e", "sweep.csv");
}

#define GRID "sweep c.yaml coding.lambda=0.02,0.04 seed=0,1 "

typedef struct {
    const char *folder;
    int number;
} shard;

static void *run_shard(void *context) {
    const shard *s = context;
    program_succeeds(s->folder, GRID "--shard %d/3 --cache shared --threads 1 -o s", s->number);
    return NULL;
}

static void concurrent_shards_equal_one_sweep(void **state) {
    shard shards[] = {{*state, 1}, {*state, 2}, {*state, 3}};
    GThread *threads[G_N_ELEMENTS(shards)];
    assert_dry_run(*state, "c.yaml seed=0,1,2,3 --shard 2/3", "points to run: 1;");
    for (size_t i = 0; i < G_N_ELEMENTS(shards); i++)
        threads[i] = g_thread_new(NULL, run_shard, &shards[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(shards); i++)
        g_thread_join(threads[i]);
    program_succeeds(*state, GRID "-o whole");
    assert_same_file(*state, "s", "whole", "sweep.csv");
    assert_int_equal(sweep_computations(*state, "s", "tree"), 2);
}

/* The fixture's point has the name that these settings must always get. */
/* Its points have longer names. */
static void format_1_is_resumed(void **state) {
    program_succeeds(*state, "sweep c.yaml dictionary.share=0.1 -o s");
    g_free(tool_output(*state, "mv s/l1l2_3x2_lambda-0.04_7bbcc29a "
                               "s/l1l2_3x2_lambda-0.04_rounds-2_gamma-0_7bbcc29a"));
    g_autofree char *fixture = file_text(GSC_SOURCE_DIR, "tests/fixtures/format-1/sweep.json");
    folder_write(*state, "s/sweep.json", fixture, -1);
    g_autofree char *plan = program_output(*state, 0, "sweep s --dry-run");
    assert_contains(plan, "gamma-0_7bbcc29a is finished");
    program_succeeds(*state, "sweep c.yaml dictionary.share=0.1 -o s");
    g_autoptr(json_t) written = sweep_read(*state, "s"), wanted = json_loads(fixture, 0, NULL);
    json_object_set_new(wanted, "format", json_integer(GSC_SWEEP_FORMAT));
    assert_true(json_equal(written, wanted));

    folder_write(*state, "s/sweep.json", "{\"format\": 99}", -1);
    program_fails(*state, 1, "sweep c.yaml -o s", "use a newer gsc");
    folder_write(*state, "s/sweep.json", "{\"format\": 1, \"curves\": [1]}", -1);
    program_fails(*state, 1, "sweep c.yaml -o s", "'curves' must be");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        project_test(points_share_stages_and_equal_single_runs),
        project_test(equal_work_is_one_point),
        project_test(replicates_may_differ_in_what_they_do_not_read),
        project_test(points_join_a_slimmed_sweep_whose_data_has_moved),
        project_test(changed_data_is_redone_and_other_data_is_added),
        project_test(until_stops_early_and_never_undoes_a_point),
        project_test(a_failed_point_stops_no_other),
        project_test(curves_run_one_at_a_time_to_the_same_end),
        project_test(concurrent_shards_equal_one_sweep),
        project_test(format_1_is_resumed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
