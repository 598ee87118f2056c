/* Tables and figures for a paper, from made-up results. pdfTeX and librsvg judge the files. */
#include "formats/json.h"
#include "support/check.h"
#include "support/program.h"

static void write_json(const char *folder, const char *name, json_t *value) {
    g_autofree char *text = gsc_json_line(value);
    folder_write(folder, name, text, -1);
    json_decref(value);
}

/* It has 1 / lambda words and the val mAP `map`. The 95% interval of a test mAP of `map` reaches
 * 0.057428 * lambda each way. */
static json_t *result_with(double lambda, double gamma, int seed, double map, bool tested) {
    json_t *result =
        json_pack("{si ss sf sf s{sfsf} s{ss} s{sfsfsi} s{sss[fi]}}", "format", 1, "until",
                  tested ? "score" : "classify", "val_map", map, "dictionary_size", 1 / lambda,
                  "val_ap", "x", map, "y", 1 - map, "data", "train", "t", "config", "coding.lambda",
                  lambda, "dictionary.gamma", gamma, "seed", seed, "word_use", "image", "i",
                  "counts", 100 * lambda, 1);
    if (!tested)
        return result;
    json_t *maps = json_array();
    for (int i = 0; i <= 100; i++)
        json_array_append_new(maps, json_real(map + lambda * (i - 50) / 1000));
    json_object_update_new(result, json_pack("{sf sO s{ssso}}", "map", map, "ap",
                                             json_object_get(result, "val_ap"), "bootstrap", "id",
                                             "t", "map", maps));
    return result;
}

/* A sweep in s/ of one curve. It takes over the list of results. */
static void write_sweep(const char *folder, json_t *results) {
    json_t *points = json_array();
    for (size_t i = 0; i < json_array_size(results); i++) {
        g_autofree char *name = g_strdup_printf("s/p%zu/result.json", i);
        write_json(folder, name, json_incref(json_array_get(results, i)));
        json_array_append_new(points, json_sprintf("p%zu", i));
    }
    write_json(folder, "s/sweep.json",
               json_pack("{si s[{ssso}]}", "format", 1, "curves", "name", "c", "points", points));
    json_decref(results);
}

static size_t count_in(const char *folder, const char *name, const char *part) {
    g_autofree char *text = file_text(folder, name);
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, part)); at++)
        count++;
    return count;
}

/* Returns the tool's output. */
static char *run_tool(const char *folder, const char *const *arguments) {
    char *output = NULL;
    int status = 0;
    if (!g_spawn_sync(folder, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                      NULL, &status, NULL) ||
        status)
        fail_msg("%s failed on %s: %s", arguments[0], arguments[1],
                 output ? output : "it did not start");
    return output;
}

static void assert_fits_the_page(const char *folder, const char *table) {
    g_autofree char *paper = g_strdup_printf(
        "\\documentclass{article}\\begin{document}\\input{%s}\\end{document}\n", table);
    folder_write(folder, "paper.tex", paper, -1);
    g_autofree char *log =
        run_tool(folder, (const char *[]){"pdflatex", "-draftmode", "-interaction=nonstopmode",
                                          "paper.tex", NULL});
    if (strstr(log, "Overfull"))
        fail_msg("%s", log);
}

static void assert_svg_opens(const char *folder, const char *figure) {
    g_autofree char *path = g_strdup_printf("%s.svg", figure);
    g_free(run_tool(folder, (const char *[]){"rsvg-convert", path, "-o", "opened.png", NULL}));
}

static void named_results_make_a_table_and_an_answer(void **state) {
    write_json(*state, "one/run/result.json", result_with(0.1, 0, 0, 0.3, true));
    write_json(*state, "two=2/run/result.json", result_with(0.2, 0, 0, 0.456, true));
    program_succeeds(*state, "report tree=one/run l1/l2=two=2/run -o o");
    g_autofree char *table = file_text(*state, "o/ap.tex");
    assert_contains(table, "Test AP (\\%) & mAP & x & y \\\\\n\\hline\n"
                           "tree & 30.0 & 30.0 & \\textbf{70.0} \\\\\n"
                           "l1/l2 & \\textbf{45.6} & \\textbf{45.6} & 54.4 \\\\\n\\hline\n");
    g_autofree char *page = file_text(*state, "o/report.html");
    assert_contains(page, "(tree), its test mAP differs by <b>+0.1560</b>. The paired 95% interval "
                          "is 0.1503 to 0.1617, so <b>the lead is clear");
    assert_null(strstr(page, "/run"));
    for (const char *const *figure =
             (const char *[]){"o/figures/map-by-size", "o/figures/classes", "o/figures/differences",
                              "o/figures/word-use", NULL};
         *figure; figure++)
        assert_svg_opens(*state, *figure);
    /* The most used word has 10 descriptors in one panel and 20 in the other. */
    assert_int_equal(count_in(*state, "o/figures/word-use.gp", "set yrange [0:21]"), 2);

    write_json(*state, "one/run/result.json", result_with(0.1, 0, 0, 0.455, true));
    program_succeeds(*state, "report one/run two=2/run -o o");
    assert_int_equal(count_in(*state, "o/report.html", "cannot be told apart"), 1);
    assert_int_equal(count_in(*state, "o/ap.tex", "/run"), 0);
}

static void tables_of_any_classes_compile_and_fit(void **state) {
    static const char *const names[] = {"кошка",
                                        "猫と犬",
                                        "aeroplane",
                                        "a_b & 50% #1 {x} ~^\\ $ <|> `\"",
                                        "[x] *",
                                        "ßæÆøØœŒłŁı é–—‘’“”…¡¿§©®°±µ·×÷£€",
                                        "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW",
                                        "a very long name of many short words, for a class"};
    for (int run = 0; run < 2; run++) {
        json_t *result = result_with(0.1 + 0.1 * run, 0, 0, 0.5, true),
               *aps = json_object_get(result, "ap");
        for (size_t k = 0; k < 100; k++) {
            g_autofree char *name = g_strdup_printf("%s%zu", names[k % G_N_ELEMENTS(names)], k);
            json_object_set_new(aps, name, json_real(k % 2 ? 1 : 0.5 * run));
        }
        write_json(*state, run ? "b/result.json" : "a/result.json", result);
    }
    program_succeeds(*state, "report a");
    assert_fits_the_page(*state, "a/ap.tex");
    assert_int_equal(count_in(*state, "a/ap.tex", "aeroplane2 & 0.0"), 1);
    assert_svg_opens(*state, "a/figures/ap");
    program_succeeds(*state, "report дерево_и_лес=a b -o o");
    assert_fits_the_page(*state, "o/ap.tex");
}

static void a_refined_grid_keeps_its_lines_when_the_winner_is_tested(void **state) {
    json_t *results = json_array();
    for (int i = 0; i < 9; i++)
        json_array_append_new(results,
                              result_with((double[]){0.01, 0.02, 0.04}[i % 3],
                                          (double[]){0, 1, 2}[i / 3], 0, 0.5 - 0.01 * i, !i));
    for (int i = 0; i < 4; i++)
        json_array_append_new(results,
                              result_with(i % 2 ? 0.015 : 0.03, i < 2 ? 0.5 : 1.5, 0, 0.3, false));
    json_array_append_new(results, result_with(0.01, 0, 1, 0.5, false));
    write_sweep(*state, results);
    program_succeeds(*state, "report s");
    assert_int_equal(count_in(*state, "s/figures/map-by-size.csv", "\n"), 1 + 13);
    assert_int_equal(count_in(*state, "s/figures/map-by-size.gp", "linespoints"), 5);
    assert_int_equal(count_in(*state, "s/ap.tex", "lambda="), 1 + 13);
    g_autofree char *map = file_text(*state, "s/figures/heatmap.svg");
    for (const char *const *part = (const char *[]){">λ<", ">γ<", ">Val mAP<", ">100 words<", NULL};
         *part; part++)
        assert_contains(map, *part);
    assert_int_equal(count_in(*state, "s/figures/heatmap.svg", ">no result<"), 25 - 13);
    assert_int_equal(count_in(*state, "s/figures/heatmap.gp", "center 1, 1 size 0.96, 0.94 front"),
                     1);
    assert_svg_opens(*state, "s/figures/heatmap");
    assert_svg_opens(*state, "s/figures/map-by-size");
}

static void a_log_axis_keeps_zero(void **state) {
    write_sweep(*state, json_pack("[ooo]", result_with(0.1, 0, 0, 0.3, false),
                                  result_with(0.1, 1e-5, 0, 0.4, false),
                                  result_with(0.1, 1e-3, 0, 0.5, false)));
    folder_write(
        *state, "f.yaml",
        "figures:\n- {name: log, type: curves, x: dictionary.gamma, xscale: log, legend: none}\n"
        "- {name: free, type: curves, x: dictionary.gamma}\n- {name: linear, type: curves, x: "
        "dictionary.gamma, xscale: linear}\n",
        -1);
    program_succeeds(*state, "report s --figures f.yaml");
    assert_int_equal(count_in(*state, "s/figures/log.svg", "<use xlink:href='#gpPt6' transform"),
                     3);
    assert_int_equal(count_in(*state, "s/figures/log.svg", ">0<"), 1);
    assert_int_equal(count_in(*state, "s/figures/free.gp", "logscale x"), 1);
    assert_int_equal(count_in(*state, "s/figures/linear.gp", "logscale x"), 0);
    folder_write(*state, "f.yaml", "- {name: f, type: curves, legend: up}\n", -1);
    program_fails(*state, 2, "report s --figures f.yaml", "f.yaml: figure 1: legend must be");
    folder_write(*state, "f.yaml", "title: none\n", -1);
    program_fails(*state, 2, "report s --figures f.yaml", "needs 'figures'");
}

static void maps_share_a_scale_and_series_differ_in_colour(void **state) {
    json_t *results = json_array();
    for (int i = 0; i < 12; i++)
        json_array_append_new(results,
                              result_with(0.1 + 0.1 * (i % 2), i, 0, 0.3 + 0.01 * i, false));
    write_sweep(*state, results);
    folder_write(*state, "f.yaml",
                 "- {name: a, type: heatmap, curves: [a]}\n- {name: b, type: heatmap, curves: "
                 "[b]}\n- {name: c, type: classes, curves: [c]}\n",
                 -1);
    program_succeeds(*state, "report a=s/p0 b=s/p5 s --figures f.yaml -o o");
    assert_int_equal(count_in(*state, "o/figures/a.gp", "cbrange [0.3:0.41]"), 1);
    assert_int_equal(count_in(*state, "o/figures/b.gp", "cbrange [0.3:0.41]"), 1);
    assert_int_equal(count_in(*state, "o/figures/c.gp", "#0072b2"), 1);
}

static void the_figures_of_a_real_run_open(void **state) {
    program_succeeds(*state, "run c.yaml descriptor.type=patches -o r");
    program_fails(*state, 2, "report ours=r", "needs another folder as -o");
    program_succeeds(*state, "report ours=r -o s");
    assert_svg_opens(*state, "r/figures/precision-recall");
    assert_svg_opens(*state, "r/figures/learning-curve");
    assert_svg_opens(*state, "s/figures/mosaic");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(named_results_make_a_table_and_an_answer),
        folder_test(tables_of_any_classes_compile_and_fit),
        folder_test(a_refined_grid_keeps_its_lines_when_the_winner_is_tested),
        folder_test(a_log_axis_keeps_zero),
        folder_test(maps_share_a_scale_and_series_differ_in_colour),
        project_test(the_figures_of_a_real_run_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
