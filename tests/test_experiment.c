/* From values, ranges and experiment files to configs, and from configs to folders' names. */
#include "support/check.h"
#include "support/program.h"
#include "support/sweeps.h"
#include "sweep/axis.h"
#include "sweep/experiment.h"
#include "sweep/point.h"

static void values_lists_and_ranges(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"coding.lambda", "0.1, 2e-1", "[0.1, 0.2]"},
        {"coding.lambda", "log:0.01:0.16:5", "[0.01, 0.02, 0.04, 0.08, 0.16]"},
        {"coding.lambda", "log:10:1:3", "[10.0, 3.16228, 1.0]"},
        {"dictionary.gamma", "0,log:0.001:0.1:3", "[0.0, 0.001, 0.01, 0.1]"},
        {"tree.branching", "lin:6:9:4,log:10:100:3", "[6, 7, 8, 9, 10, 32, 100]"},
        {"svm.c", "[1, 4],16", "[[1.0, 4.0], [16.0]]"},
        {"coding.method", "tree,L1", "[\"tree\", \"l1\"]"},
        {"dataset.path", "'a,b',it's,log:1", "[\"a,b\", \"it's\", \"log:1\"]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) axis = json_array();
        assert_true(gsc_axis_add_text(gsc_key_find(cases[i][0], NULL), axis, cases[i][1], NULL));
        g_autofree char *values = gsc_json_line(axis);
        assert_string_equal(values, cases[i][2]);
    }
}

static void a_curve_is_its_product_and_then_its_points(void **state) {
    folder_write(*state, "e/e.yaml",
                 "curves:\n"
                 "  - name: a\n"
                 "    config: ../c.yaml\n"
                 "    set: {tree: {depth: 1}}\n"
                 "    vary: {coding: {lambda: [1, 2]}, dictionary.gamma: 'lin:0:1:2'}\n"
                 "    points: [{coding.lambda: 3}]\n"
                 "  - {name: b, config: ../c.yaml, points: [{svm.c: [1, 2]}]}\n"
                 "  - {name: c, config: ../c.yaml, vary: {svm.c: [[1, 2], 4]}}\n",
                 -1);
    g_autofree char *path = g_build_filename(*state, "e/e.yaml", NULL);
    g_auto(gsc_experiment) experiment = {0};
    assert_true(gsc_experiment_load(&experiment, path, (char *[]){"seed=7,8", NULL}, NULL, NULL));
    g_autoptr(GString) found = g_string_new(NULL);
    for (size_t c = 0; c < experiment.curves->len; c++) {
        const gsc_curve *curve = gsc_experiment_curve(&experiment, c);
        for (size_t i = 0; i < curve->configs->len; i++) {
            const gsc_config *config = &g_array_index(curve->configs, gsc_config, i);
            assert_int_equal(config->seed, 7 + i % 2);
            if (config->seed == 7)
                g_string_append_printf(found, "%s %zu %g %g %zu;", curve->name, config->tree.depth,
                                       config->coding.lambda, config->dictionary.gamma,
                                       config->svm.c.count);
        }
    }
    assert_string_equal(found->str, "a 1 1 0 7;a 1 1 1 7;a 1 2 0 7;a 1 2 1 7;a 1 3 0 7;"
                                    "b 2 0.04 0 2;c 2 0.04 0 2;c 2 0.04 0 1;");
}

static void a_curve_can_merge_another(void **state) {
    folder_write(*state, "e.yaml",
                 "curves:\n"
                 "  - &first\n"
                 "    name: a\n"
                 "    config: c.yaml\n"
                 "    set: &base {tree.depth: 1, seed: 3}\n"
                 "    vary: {coding.lambda: [1, 2]}\n"
                 "  - {<<: *first, name: b, set: {<<: *base, seed: 4}}\n",
                 -1);
    g_autofree char *path = g_build_filename(*state, "e.yaml", NULL);
    g_auto(gsc_experiment) experiment = {0};
    assert_true(gsc_experiment_load(&experiment, path, (char *[]){NULL}, NULL, NULL));
    const gsc_curve *curve = gsc_experiment_curve(&experiment, 1);
    assert_string_equal(curve->name, "b");
    assert_int_equal(curve->configs->len, 2);
    const gsc_config *config = &g_array_index(curve->configs, gsc_config, 1);
    assert_int_equal(config->tree.depth, 1);
    assert_int_equal(config->seed, 4);
    assert_near(config->coding.lambda, 2, 0);
}

static char *name_after(const char *assignments) {
    gsc_config config = gsc_config_defaults();
    g_auto(GStrv) words = g_strsplit(assignments, " ", 0);
    for (char **word = words; *word; word++)
        assert_true(gsc_config_override(&config, *word, NULL));
    return gsc_point_name(&config, "none");
}

static void names_follow_the_work(void **state) {
    (void)state;
    static const struct {
        const char *a, *b;
        bool same;
    } cases[] = {
        {"coding.lambda=0.10", "coding.lambda=1e-1 dataset.path=../x", true},
        {"coding.method=tree", "coding.method=tree coding.lambda=3", true},
        {"coding.lambda=0.1", "coding.lambda=0.100000000001", false},
        {"tree.share=0.5", "dictionary.share=0.5", false},
        {"report.image=../$(a)é", "report.image=../$[a]é", false},
        {"svm.c=[1e9,1,2]", "svm.c=[1e9,12]", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *a = name_after(cases[i].a), *b = name_after(cases[i].b);
        assert_int_equal(g_str_equal(a, b), cases[i].same);
        assert_true(g_regex_match_simple("^[a-z][-a-z0-9_.]{1,40}$", a, 0, 0));
    }
}

static void bad_command_lines_are_refused_before_any_work(void **state) {
    static const char *const cases[][2] = {
        {"coding.lambda=0.1,-1", "not '-1'"},
        {"coding.lambda=0.1,", "not ''"},
        {"coding.lambda=0.1 0.2", "put no space"},
        {"coding.lamda=1,2", "the nearest is 'coding.lambda'"},
        {"dictionary.gamma=log:0:1:3", "ends above 0"},
        {"seed=lin:0:9", "FROM:TO:COUNT"},
        {"seed=1 seed=2", "given twice"},
        {"--tune tree.depth=1,2 --tune tree.depth=3", "given twice"},
        {"tree.depth=2,16", "words; the limit"},
        {"seed=lin:1:100:100 tree.iterations=lin:1:11:11", "the limit is 1000"},
        {"--curve x", "the curves are 'c: l1l2'"},
        {"--shard 0/2", "from 1 to N"},
        {"--shard 3/2", "from 1 to N"},
        {"--shard 1/2 --slurm", "either"},
        {"--sbatch=--time=1", "needs --slurm"},
        {"--slurm --sbatch=--array=1-3", "sets the array"},
        {"--slurm --dry-run -o 'a\\b'", "holds a backslash"},
        {"--slurm --sbatch=time=1", "takes options"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *arguments = g_strconcat("sweep c.yaml ", cases[i][0], NULL);
        program_fails(*state, 2, arguments, cases[i][1]);
    }
    program_fails(*state, 1, "sweep c.yaml dataset.path=data,nowhere", "no data set at nowhere");
    assert_false(entry_exists(*state, "out") || entry_exists(*state, "cache"));
}

#define CURVE "curves:\n- name: a\n  config: c.yaml\n"

static void bad_experiments_are_refused_before_any_work(void **state) {
    static const char *const cases[][2] = {
        {"title: t", "needs 'curves'"},
        {"curves: [a]", "e.yaml:1: a curve must be"},
        {"curves: [{name: a}]", "needs a name and a config"},
        {"curves: [{name: a, config: x.yaml}]", "x.yaml does not exist"},
        {CURVE "  varry: {}", "e.yaml:4: unknown field 'varry'"},
        {CURVE "  name: b", "e.yaml:4: name is set twice"},
        {CURVE "- {name: a, config: c.yaml}", "two curves are named 'a'"},
        {CURVE "  set: {seeds: 1}", "e.yaml:4: unknown key 'seeds'"},
        {CURVE "  vary: {seed: []}", "e.yaml:4: seed has no value"},
        {CURVE "  vary: {seed: [1], seed: [2]}", "seed is set twice"},
        {CURVE "  vary: {seed: [{a: 1}]}", "a list of values"},
        {CURVE "  vary: [seed]", "vary must be"},
        {CURVE "  points: [{seed: x}]", "e.yaml:4: seed must be"},
        {CURVE "  points: [{tree.depth: 16}]", "curve 'a': tree.branching"},
        {CURVE "figures: [{name: {a: b}}]", "e.yaml:4: name must be a value"},
        {CURVE "figures: [{name: f, type: pie}]", "pie"},
        {CURVE "figures: [{name: f, type: curves, x: map, best: true}]", "cannot be a test score"},
        {CURVE "tables: [{name: t, type: curves}]", "table 1: unknown field 'type'"},
        {CURVE "tables: [{name: t, columns: [mAP]}]", "not 'mAP'"},
        {CURVE "tables: [{name: t, digits: 1.5}]", "digits must be"},
        {CURVE "tables: [{name: t, best: [8, 16]}]", "needs an x"},
        {CURVE "tables: [{name: t, x: mean_bytes, best: 8}]", "a list of numbers"},
        {CURVE "tables: [{name: t}, {name: t}]", "table 2: an earlier one"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        folder_write(*state, "e.yaml", cases[i][0], -1);
        program_fails(*state, 2, "sweep e.yaml", cases[i][1]);
    }
    assert_false(entry_exists(*state, "out") || entry_exists(*state, "cache"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_lists_and_ranges),
        project_test(a_curve_is_its_product_and_then_its_points),
        project_test(a_curve_can_merge_another),
        cmocka_unit_test(names_follow_the_work),
        project_test(bad_command_lines_are_refused_before_any_work),
        project_test(bad_experiments_are_refused_before_any_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
