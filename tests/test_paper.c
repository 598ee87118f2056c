/* Tables and figures for a paper, from made-up results. pdfTeX and librsvg judge the files. */
#include "formats/json.h"
#include "support/check.h"
#include "support/gratings.h"
#include "support/program.h"
#include "support/sweeps.h"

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

/* Compiles a two-column paper with this body. */
static void assert_fits(const char *folder, const char *packages, const char *body) {
    g_autofree char *paper = g_strdup_printf(
        "\\documentclass[twocolumn]{article}%s\n"
        "\\def\\narrow#1{\\begin{table}\\centering\\input{#1}\\caption{A}\\end{table}}\n"
        "\\def\\wide#1{\\begin{table*}\\centering\\input{#1}\\caption{A}\\end{table*}}\n"
        "\\begin{document}Text.\\par%s\\end{document}\n",
        packages, body);
    folder_write(folder, "paper.tex", paper, -1);
    g_autofree char *log =
        run_tool(folder, (const char *[]){"pdflatex", "-draftmode", "-interaction=nonstopmode",
                                          "paper.tex", NULL});
    if (strstr(log, "Overfull") || strstr(log, "too large") || strstr(log, "Font Warning"))
        fail_msg("%s", log);
}

static void assert_file_has(const char *folder, const char *name, const char *part) {
    g_autofree char *text = file_text(folder, name);
    assert_contains(text, part);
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
    assert_contains(table, "Test AP (\\%) & x & y & mAP \\\\\n\\midrule\n"
                           "tree & 30.0 & \\textbf{70.0} & 30.0 \\\\\n"
                           "l1/l2 & \\textbf{45.6} & 54.4 & \\textbf{45.6} \\\\\n\\bottomrule\n");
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
    assert_fits(*state, "", "\\input{a/ap.tex}");
    assert_int_equal(count_in(*state, "a/ap.tex", "aeroplane2 & 0.0"), 1);
    assert_svg_opens(*state, "a/figures/ap");
    program_succeeds(*state, "report дерево_и_лес=a b -o o");
    assert_fits(*state, "", "\\input{o/ap.tex}");
}

static void the_tables_of_a_tuned_repeated_sweep_fit_a_paper(void **state) {
    g_autofree char *photos = g_build_filename(*state, "photos", NULL);
    gratings_write_folders(photos, 8);
    folder_write(*state, "e.yaml",
                 "baseline: tree_1\n"
                 "curves:\n"
                 "- {name: tree_1, config: c.yaml, set: {coding.method: tree, tree.branching: 2}}\n"
                 "- name: group coding\n"
                 "  latex: $\\ell_1/\\ell_2$\n"
                 "  config: c.yaml\n"
                 "  tune: {coding.lambda: [0.02, 0.05]}\n"
                 "tables:\n"
                 "- {name: t, columns: [coding.lambda, score], digits: 2, transpose: true}\n",
                 -1);
    program_succeeds(*state, "sweep e.yaml dataset.path=photos tree.depth=1 dataset.split_seed=0,1 "
                             "metric=mean_class_accuracy -o s");
    static const char body[] =
        "\\narrow{s/summary}\\narrow{s/ap}\\narrow{s/recall}\\narrow{s/tables/t}";
    assert_fits(*state, "\\usepackage{graphicx}", body);
    assert_file_has(*state, "s/summary.tex", "\n$\\ell_1/\\ell_2$ & 3 & ");
    assert_file_has(*state, "s/summary.tex", "\ntree\\_1 & 2 & ");
    assert_file_has(*state, "s/tables/t.md",
                    "| Method | tree\\_1 | group coding |\n|---|---:|---:|\n| λ |  | 0.0");
    g_autofree char *table = file_text(*state, "s/tables/t.md");
    assert_true(g_regex_match_simple("\\d\\.\\d\\d ± \\d+\\.\\d\\d\\b", table, 0, 0));
    assert_int_equal(count_in(*state, "s/class-differences.csv", ",group coding,tree_1\n"), 3);
    assert_int_equal(count_in(*state, "s/tuning.csv", "\ngroup coding,"), 2);
}

/* Seven methods with two sizes each, which differ in two more keys. */
static void twenty_classes_are_one_table_and_the_summary_is_one_column(void **state) {
    g_auto(GStrv) classes =
        g_strsplit("aeroplane bicycle bird boat bottle bus car cat chair cow "
                   "diningtable dog horse motorbike person pottedplant sheep sofa train tvmonitor",
                   " ", 0);
    json_t *curves = json_array();
    for (int i = 0; i < 28; i++) {
        json_t *result = result_with(i % 4 < 2 ? 0.001 : 0.0001, i % 4 < 2 ? 0 : 2.5e-5, i % 2,
                                     0.8 + 0.005 * i, true);
        json_t *aps = json_object();
        for (int k = 0; classes[k]; k++)
            json_object_set_new(aps, classes[k],
                                json_real(k < 3 ? 1 : 0.7 + 0.01 * ((i + k) % 29)));
        json_object_update_new(result, json_pack("{sosf}", "ap", aps, "mean_bytes", 128.0));
        json_object_set_new(json_object_get(result, "config"), "vector.bits",
                            json_integer(1 + i / 4));
        g_autofree char *name = g_strdup_printf("s/p%d/result.json", i);
        write_json(*state, name, result);
        if (i % 4 == 0)
            json_array_append_new(
                curves,
                json_pack("{sos[]}", "name", json_sprintf("l1/l2 by image %d", i), "points"));
        json_array_append_new(json_object_get(json_array_get(curves, (size_t)i / 4), "points"),
                              json_sprintf("p%d", i));
    }
    write_json(*state, "s/sweep.json",
               json_pack("{sisosss[{ssss}]}", "format", 1, "curves", curves, "baseline",
                         "curve=l1/l2 by image 0,gamma=0", "figures", "name", "m", "type",
                         "mosaic"));
    folder_write(*state, "t.yaml", "tables: [{name: best, best: true, columns: [classes, score]}]",
                 -1);
    program_succeeds(*state, "report s --figures t.yaml");
    assert_int_equal(count_in(*state, "s/ap.tex", "begin{tabular}"), 1);
    assert_int_equal(count_in(*state, "s/tables/best.tex", "\\rotatebox{90}"), 20 + 1);
    assert_int_equal(count_in(*state, "s/tables/best.tex", "\nl1/l2 by image"), 7);
    assert_int_equal(count_in(*state, "s/summary.tex", "size"), 0);
    assert_fits(*state, "\\usepackage{graphicx}",
                "\\input{s/summary}\\wide{s/ap}\\wide{s/tables/best}");
    assert_fits(*state, "", "\\wide{s/tables/best}");
}

/* With 10, 20, 40 and 80 words. The third is the best on test, but not on val. */
static void the_best_at_each_size_is_chosen_on_val(void **state) {
    json_t *results = json_array();
    for (int i = 0; i < 4; i++) {
        json_t *result = result_with(0.1 / (1 << i), 0, 0, (double[]){0.3, 0.5, 0.4, 0.6}[i], true);
        json_object_set_new(result, "map", json_real((double[]){0.31, 0.52, 0.93, 0.64}[i]));
        json_array_append_new(results, result);
    }
    write_sweep(*state, results);
    folder_write(*state, "f.yaml",
                 "figures: [{name: f, type: curves, best: true}]\n"
                 "tables: [{name: f, x: dictionary_size, best: [5, 15, 50]}]\n"
                 "curves: [{name: c, latex: $c_1$}]\n",
                 -1);
    program_succeeds(*state, "report s --figures f.yaml");
    assert_file_has(*state, "s/tables/f.tex", "\n$c_1$ & 31.0 & 52.0 ");
    assert_file_has(*state, "s/tables/f.csv", "\nlambda=0.05,map,50,0.520000,,");
    assert_int_equal(count_in(*state, "s/figures/f.csv", "\n1,"), 3);
    assert_int_equal(count_in(*state, "s/figures/f.csv", ",p2\n"), 0);
    assert_file_has(
        *state, "s/tables/f.md",
        "| mAP (%) | ≤\u00a015 words | ≤\u00a050 words |\n|---|---:|---:|\n| c | 31.0 | 52.0 |\n");
}

/* Each split has ten images of x, of which the first curve gets 5, 6 and 7 right, and the second 6,
 * 8 and 10. Student's t is 4.30265 with two degrees of freedom. */
static void classes_have_their_recall_over_splits(void **state) {
    for (int i = 0; i < 6; i++) {
        const int split = i % 3, right = i < 3 ? 5 + split : 6 + 2 * split;
        json_t *result = result_with(i < 3 ? 1 / 63.0 : 1 / 64.0, 0, 0, 0.5, true);
        g_autoptr(json_t) own =
            json_pack("{ss sf sf s{s[ss]s[[ii][ii]]} s{so} s{si}}", "metric", "mean_class_accuracy",
                      "mean_class_accuracy", 0.5 + right / 20.0, "val_mean_class_accuracy", 0.5,
                      "confusion", "classes", "x", "y", "counts", right, 10 - right, 0, 4, "data",
                      "test", json_sprintf("%d", split), "config", "dataset.split_seed", split);
        json_object_update_recursive(result, own);
        g_autofree char *name = g_strdup_printf("%c%d/result.json", "ab"[i / 3], split);
        write_json(*state, name, result);
    }
    program_succeeds(*state, "report a=a0 a=a1 a=a2 b=b0 b=b1 b=b2 --baseline a -o o");
    assert_file_has(*state, "o/classes.csv", "\na,recall,x,0.600000,0.100000,0.351586,0.848414\n");
    assert_file_has(*state, "o/figures/classes.csv", "\n1,1,0.600000,0.351586,0.848414,");
    assert_file_has(*state, "o/class-differences.csv",
                    "\n1,1,0.200000,-0.048414,0.448414,0.800000,0.600000,x,b,a\n");
    assert_file_has(*state, "o/recall.md", "| a | 60.0 | **100.0** | 80.0 |");
    /* 63 and 64 words make no axis. */
    assert_false(entry_exists(*state, "o/figures/map-by-size.csv"));
    assert_file_has(*state, "o/report.html", "<a href=\"#s2\">Scores</a>");
}

static void a_method_keeps_its_colour(void **state) {
    for (int i = 0; i < 3; i++) {
        g_autofree char *name = g_strdup_printf("p%d/result.json", i);
        write_json(*state, name, result_with(0.1 / (1 + i), 0, 0, 0.5, true));
    }
    folder_write(*state, "f.yaml",
                 "- {name: all, type: curves}\n- {name: one, type: curves, curves: [l1/l2]}\n", -1);
    program_succeeds(*state, "report 'l1, whole=p0' l1/l2=p1 'l1 by PCA=p2' --figures f.yaml -o o");
    assert_file_has(*state, "o/figures/all.gp", "'#0072b2' pt 7 dt 1 title \"l1, whole\"");
    assert_file_has(*state, "o/figures/all.gp", "'#0072b2' pt 6 dt 2 title \"l1 by PCA\"");
    assert_file_has(*state, "o/figures/all.gp", "'#d55e00' pt 5 dt 1 title \"l1/l2\"");
    assert_file_has(*state, "o/figures/one.gp", "'#d55e00' pt 5 dt 1 title \"l1/l2\"");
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
    assert_int_equal(count_in(*state, "s/ap.md", "\n| c |"), 1);
    assert_int_equal(count_in(*state, "s/ap-val.md", "\n| c |"), 13);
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

/* The solver only changes along with lambda, and three of the five sizes are small. */
static void default_figures_have_no_empty_map_and_no_heap(void **state) {
    json_t *results = json_array();
    for (int i = 0; i < 5; i++) {
        json_t *result = result_with(0.1 * (i + 1), 0, 0, 0.3, false);
        json_object_set_new(json_object_get(result, "config"), "coding.solver",
                            json_string(i % 2 ? "fast" : "coordinate"));
        json_object_set_new(result, "dictionary_size",
                            json_integer(i < 3 ? 64 : 1024 * (3 * i - 8)));
        json_array_append_new(results, result);
    }
    write_sweep(*state, results);
    program_succeeds(*state, "report s");
    assert_int_equal(count_in(*state, "s/figures/map-by-size.gp", "logscale x"), 1);
    assert_false(entry_exists(*state, "s/figures/heatmap.csv"));
}

static void maps_share_a_scale_and_a_curve_has_one_colour(void **state) {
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
    assert_int_equal(count_in(*state, "o/figures/c.gp", "#009e73"), 12);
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
        project_test(the_tables_of_a_tuned_repeated_sweep_fit_a_paper),
        folder_test(twenty_classes_are_one_table_and_the_summary_is_one_column),
        folder_test(the_best_at_each_size_is_chosen_on_val),
        folder_test(classes_have_their_recall_over_splits),
        folder_test(a_method_keeps_its_colour),
        folder_test(a_refined_grid_keeps_its_lines_when_the_winner_is_tested),
        folder_test(a_log_axis_keeps_zero),
        folder_test(default_figures_have_no_empty_map_and_no_heap),
        folder_test(maps_share_a_scale_and_a_curve_has_one_colour),
        project_test(the_figures_of_a_real_run_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
