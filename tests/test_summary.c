/* A sweep's settings, replicates, baseline and tuning, on made-up results that can be worked out by
 * hand. Student's t for 95% is 12.7062 with one degree of freedom, and 4.30265 with two. */
#include "formats/json.h"
#include "page/text.h"
#include "support/check.h"
#include "support/program.h"

#define METRIC "mean_class_accuracy"

typedef struct {
    const char *folder;
    json_t *file, *names, *results;
} sweep;

static sweep sweep_in(const char *folder) {
    json_t *names = json_array();
    /* One figure that has no data keeps gnuplot to the differences. */
    return (sweep){folder,
                   json_pack("{si s[{ssso}] s[{ssss}]}", "format", 1, "curves", "name", "c_1",
                             "points", names, "figures", "name", "m", "type", "mosaic"),
                   names, json_array()};
}

/* Every split has the same bootstrap id, as balanced draws can. mAP ranks the other way round. */
static json_t *add(sweep *s, double lambda, int split, int seed, double val, double test) {
    json_t *resamples = json_pack("[fff]", test - lambda / 10, test, test + lambda / 10);
    json_t *result = json_pack(
        "{si ss ss sf sf sf sf si sf s[{sf}{sf}] s{ssso} s{soso} s{sf si si}}", "format", 1,
        "until", "score", "metric", METRIC, METRIC, test, "val_" METRIC, val, "map", 1 - test,
        "val_map", 1 - val, "dictionary_size", 128, "mean_nonzeros", 20.0, "stages",
        "compute_seconds", 1.0, "compute_seconds", 2.0 + split, "bootstrap", "id", "same", METRIC,
        resamples, "data", "train", json_sprintf("a%d", split), "test", json_sprintf("b%d", split),
        "config", "coding.lambda", lambda, "dataset.split_seed", split, "seed", seed);
    json_array_append_new(s->names, json_sprintf("p%zu", json_array_size(s->names)));
    json_array_append_new(s->results, result);
    return result;
}

static void add_two_settings(sweep *s) {
    static const double first[] = {0.60, 0.62, 0.67}, second[] = {0.61, 0.64, 0.70};
    for (int i = 0; i < 3; i++)
        add(s, 0.1, i, 0, first[i] - 0.1, first[i]);
    for (int i = 3; i--;)
        add(s, 0.2, i, 0, second[i] - 0.1, second[i]);
}

static void set_in(json_t *result, const char *part, const char *field, const char *text) {
    json_object_set_new(json_object_get(result, part), field, json_string(text));
}

/* Writes the sweep to s/, frees it, and returns what gsc report prints. */
static char *report(sweep *s) {
    for (size_t i = 0; i < json_array_size(s->results); i++) {
        g_autofree char *name = g_strdup_printf("s/p%zu/result.json", i);
        g_autofree char *text = gsc_json_line(json_array_get(s->results, i));
        folder_write(s->folder, name, text, -1);
    }
    g_autofree char *text = gsc_json_line(s->file);
    folder_write(s->folder, "s/sweep.json", text, -1);
    json_decref(s->file);
    json_decref(s->results);
    return program_output(s->folder, 0, "report s");
}

static void assert_file_has(const char *folder, const char *name, const char *part) {
    g_autofree char *text = file_text(folder, name);
    assert_contains(text, part);
}

static void a_key_that_was_not_read_is_left_empty(void **state) {
    sweep s = sweep_in(*state);
    json_object_set_new(add(&s, 0.1, 0, 0, 0.5, 0.6), "in_effect", json_pack("{si}", "seed", 0));
    json_t *reader = add(&s, 0.2, 0, 0, 0.5, 0.7);
    json_object_set(reader, "in_effect", json_object_get(reader, "config"));
    g_free(report(&s));
    assert_file_has(*state, "s/summary.csv", "\nc_1,,1,0.600000,");
    assert_file_has(*state, "s/summary.csv", "\nc_1,0.2,1,0.700000,");
    assert_file_has(*state, "s/summary.tex", "c\\_1 & -- & 128 & 60.0 \\\\\n");
    assert_file_has(*state, "s/sweep.csv", "p0,done,,");
}

static void splits_are_replicates(void **state) {
    sweep s = sweep_in(*state);
    add_two_settings(&s);
    g_autofree char *table = report(&s);
    assert_contains(
        table, "Best by val mean class accuracy (0.5500, the mean of 3 replicates): lambda=0.2,");
    assert_contains(table, "0.6300  0.0361  0.5404 to 0.7196\n");
    assert_file_has(*state, "s/summary.csv",
                    "curve,coding.lambda,replicates,mean,sd,low,high,words,nonzeros,seconds,metric,"
                    "scored_on,val_mean,best,edge\n"
                    "c_1,0.1,3,0.630000,0.036056,0.540433,0.719567,128.0,20.000,4.000," METRIC
                    ",test,0.530000,0,\n"
                    "c_1,0.2,3,0.650000,");
    assert_file_has(
        *state, "s/summary.tex",
        "c\\_1 & 0.1 & 128 & 63.0 $\\pm$ 3.6 \\\\\n & 0.2 & 128 & \\textbf{65.0 $\\pm$ 4.6}");
    assert_file_has(*state, "s/sweep.csv", "status,coding.lambda,dataset.split_seed,seed,");
    assert_file_has(*state, "s/sweep.csv", ",best,val_" METRIC "," METRIC "\n");
    g_autofree char *pairs = file_text(*state, "s/differences.csv");
    assert_contains(
        pairs, "\nmean,mean,0.630000,0.650000,-0.020000,-0.044841,0.004841,,lambda=0.1,lambda=0.2\n"
               "p0,p5,0.600000,0.610000,-0.010000,-0.029600,0.009600,0.000,"
               "lambda=0.1 split_seed=0,lambda=0.2 split_seed=0\np1,p4,");
    assert_null(strstr(pairs, "p0,p1"));
}

static void a_baseline_is_compared_pair_by_pair(void **state) {
    sweep s = sweep_in(*state);
    add_two_settings(&s);
    add(&s, 0.3, 0, 0, 0.1, 0.62);
    add(&s, 0.3, 1, 0, 0.1, 0.66);
    add(&s, 0.3, 1, 1, 0.1, 0.68); /* The baseline has no such seed, but it counts. */
    json_object_set_new(s.file, "baseline", json_string("coding.lambda=1e-1"));
    g_free(report(&s));
    assert_file_has(*state, "s/summary.csv", ",0,3,0.020000,-0.004841,0.044841\n");
    assert_file_has(*state, "s/summary.csv", ",0,2,0.035000,-0.155593,0.225593\n");
    assert_file_has(*state, "s/summary.md", "| 0.2 | 128 | 65.0 ± 4.6 | +2.0 |\n");
    assert_file_has(*state, "s/figures/differences.csv", "\n1,1,0.020000,-0.004841,0.044841,");
    program_succeeds(*state, "report s --baseline lambda=0.2");
    assert_file_has(*state, "s/summary.csv", ",0,3,-0.020000,-0.044841,0.004841\n");
    program_fails(
        *state, 2, "report s --baseline c_1",
        "fits several settings; the choices are 'lambda=0.1', 'lambda=0.2', 'lambda=0.3'");
    program_fails(*state, 2, "report s --baseline lambda=7", "fits no setting");
    program_fails(*state, 2, "report s/p0 --baseline c_1", "is one run");
}

static void the_interval_of_a_score_stays_within_0_and_1(void **state) {
    sweep s = sweep_in(*state);
    add(&s, 0.1, 0, 0, 0.5, 0.98);
    add(&s, 0.1, 1, 0, 0.5, 1);
    add(&s, 0.2, 0, 0, 0.5, 0.01);
    g_free(report(&s));
    assert_file_has(*state, "s/summary.csv", ",0.990000,0.014142,0.862938,1.000000,");
    assert_file_has(*state, "s/summary.csv", ",0.010000,,0.000000,0.049200,");
}

static void namesakes_show_their_folders(void **state) {
    sweep s = sweep_in(*state);
    add(&s, 0.1, 0, 0, 0.5, 0.6);
    json_object_del(add(&s, 0.1, 0, 0, 0.5, 0.7), "config");
    g_free(report(&s));
    program_fails(*state, 2, "report mine=s/p0 mine=s/p1 -o o --baseline mine",
                  "the choices are 'mine (p0)', 'mine (p1)'");
    program_succeeds(*state, "report mine=s/p0 mine=s/p1 -o o --baseline 'mine (p0)'");
    assert_file_has(*state, "o/summary.md", "| mine (p1) | 128 | **70.0** | +10.0");
}

static void a_lucky_split_or_seed_does_not_win(void **state) {
    sweep s = sweep_in(*state);
    add_two_settings(&s);
    add(&s, 0.3, 2, 0, 0.58, 0.68);
    g_autofree char *splits = report(&s);
    assert_contains(splits, "): lambda=0.2,");
    assert_contains(splits, "lack some of the 3 splits, and so cannot be the best: 1 of 3.");
    for (int clear = 0; clear < 2; clear++) {
        s = sweep_in(*state);
        add(&s, 0.1, 0, 0, clear ? 0.51 : 0.49, 0.5);
        add(&s, 0.2, 0, 0, 0.5, 0.5);
        add(&s, 0.2, 0, 1, 0.4, 0.6);
        g_autofree char *seeds = report(&s);
        assert_contains(seeds, clear ? "): lambda=0.1," : "): lambda=0.2,");
    }
}

static void other_data_and_metrics_are_not_ranked(void **state) {
    sweep s = sweep_in(*state);
    add_two_settings(&s);
    set_in(json_array_get(s.results, 4), "data", "train", "edited");
    set_in(json_array_get(s.results, 4), "data", "test", "edited");
    json_object_set_new(s.file, "baseline", json_string("lambda=0.1"));
    g_autofree char *data = report(&s);
    assert_null(strstr(data, "Best by"));
    assert_contains(data, "lack some of the 4 splits, and so cannot be the best: 2 of 2.");
    assert_file_has(*state, "s/summary.csv", ",0,2,0.020000,"); /* the two that both scored */
    s = sweep_in(*state);
    add(&s, 0.1, 0, 0, 0.5, 0.5);
    json_object_del(add(&s, 0.2, 0, 0, 0.4, 0.4), "metric");
    g_autofree char *metrics = report(&s);
    assert_contains(metrics, "do not all have the same metric");
}

static void given_splits_are_counted_once(void **state) {
    sweep s = sweep_in(*state);
    json_t *data = json_object_get(add(&s, 0.1, 0, 0, 0.5, 0.6), "data");
    json_object_set(add(&s, 0.1, 1, 0, 0.5, 0.6), "data", data);
    g_autofree char *table = report(&s);
    assert_contains(table, "dataset.split_seed did not change the splits");
    assert_file_has(*state, "s/summary.csv", "\nc_1,1,0.600000,,0.580400,0.619600,");
}

static void one_test_set_keeps_its_resamples(void **state) {
    sweep s = sweep_in(*state);
    add(&s, 0.1, 0, 0, 0.5, 0.6);
    set_in(add(&s, 0.1, 1, 0, 0.5, 0.7), "data", "test", "b0");
    g_free(report(&s));
    assert_file_has(*state, "s/summary.csv", "\nc_1,2,0.650000,0.070711,0.630400,0.669600,");
}

static void a_sweep_that_stopped_early_shows_val(void **state) {
    sweep s = sweep_in(*state);
    for (int i = 0; i < 2; i++) {
        json_t *result = add(&s, 0.1, i, 0, 0.5 + 0.02 * i, 0);
        json_object_del(result, METRIC);
        json_object_del(result, "mean_nonzeros");
        json_object_set_new(result, "val_mean_nonzeros", json_real(33));
    }
    g_autofree char *table = report(&s);
    assert_contains(table, "val non-zeros");
    assert_file_has(*state, "s/summary.csv",
                    "\nc_1,2,0.510000,0.014142,0.382938,0.637062,128.0,33.000,3.500," METRIC
                    ",val,");
}

static void tuning_and_edges_are_shown(void **state) {
    sweep s = sweep_in(*state);
    add(&s, 0.1, 0, 0, 0.5, 0.6);
    json_object_set_new(add(&s, 0.1, 1, 0, 0.5, 0.7), "c_at_edge", json_true());
    json_object_set_new(s.file, "tuning",
                        json_pack("[{ss s[ss] s{sf} s[s] s[{s{sf}sfsi}{s{sf}snsi}]}]", "curve",
                                  "c_1", "points", "p0", "p1", "chosen", "coding.lambda", 0.1,
                                  "edge", "coding.lambda", "candidates", "settings",
                                  "coding.lambda", 0.1, "val", 0.5, "replicates", 2, "settings",
                                  "coding.lambda", 0.2, "val", "replicates", 0));
    g_free(report(&s));
    assert_file_has(*state, "s/tuning.csv",
                    "curve,setting,coding.lambda,replicates,val,chosen,edge\n"
                    "c_1,c_1,0.1,2,0.500000,1,coding.lambda C\nc_1,c_1,0.2,0,,0,\n");
    assert_file_has(*state, "s/summary.csv", "\nc_1,0.1,2,0.650000,");
    assert_file_has(*state, "s/summary.csv", ",1,coding.lambda C\n");
    assert_file_has(*state, "s/report.html", ">Tuning</h2>");
    program_succeeds(*state, "report s/p1");
    assert_file_has(*state, "s/p1/report.html", "Val mean class accuracy<b>0.5000");
    assert_file_has(*state, "s/p1/report.html", "<b>0.7000</b><small>95%: 0.6804 to 0.7196");
}

static void files_of_words_show_what_tells_them_apart(void **state) {
    sweep s = sweep_in(*state);
    set_in(add(&s, 0.1, 0, 0, 0.5, 0.6), "config", "dictionary.path", "private/a/w.npy");
    set_in(add(&s, 0.1, 0, 1, 0.5, 0.7), "config", "dictionary.path", "/private/b/w.npy");
    g_free(report(&s));
    assert_file_has(*state, "s/summary.csv", "\nc_1,a/w.npy,1,0.6");
    assert_file_has(*state, "s/summary.csv", "\nc_1,b/w.npy,1,0.7");
    program_succeeds(*state, "report s/p0");
    assert_file_has(*state, "s/p0/report.html", "<dt>dictionary.path</dt><dd>w.npy</dd>");
}

static void pdftex_meets_only_letters_that_it_has(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) latex = g_string_new(NULL);
    gsc_append_latex_text(latex, "ℓé猫");
    assert_string_equal(latex->str, "$\\ell$é\\ifdefined\\Umathchar{}猫\\else{[}U+732B]\\fi{}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(splits_are_replicates),
        folder_test(a_key_that_was_not_read_is_left_empty),
        folder_test(a_baseline_is_compared_pair_by_pair),
        folder_test(the_interval_of_a_score_stays_within_0_and_1),
        folder_test(namesakes_show_their_folders),
        folder_test(a_lucky_split_or_seed_does_not_win),
        folder_test(other_data_and_metrics_are_not_ranked),
        folder_test(given_splits_are_counted_once),
        folder_test(one_test_set_keeps_its_resamples),
        folder_test(a_sweep_that_stopped_early_shows_val),
        folder_test(tuning_and_edges_are_shown),
        folder_test(files_of_words_show_what_tells_them_apart),
        cmocka_unit_test(pdftex_meets_only_letters_that_it_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
