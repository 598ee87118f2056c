/* gsc report on results that are made up here, so that every figure can be worked out by hand. */
#include <stdlib.h>
#include <sys/stat.h>

#include <libxml/parser.h>

#include "io/json.h"
#include "report/sweep_report.h"
#include "report/text.h"
#include "support/check.h"
#include "support/program.h"

#define NASTY "=<script>`touch ran`\"'; system('touch ran') \\' @a_b 50%s &#x; ]]> ../\u00e9"

static void write_json(const char *folder, const char *name, json_t *value) {
    g_autofree char *text = gsc_json_line(value);
    folder_write(folder, name, text, -1);
    json_decref(value);
}

/* Resample i of 101 scores map + slope * (i - 50) / 1000. */
static json_t *result_with(double lambda, double gamma, int seed, double val_map, double map,
                           double slope) {
    json_t *maps = json_array();
    for (int i = 0; i <= 100; i++)
        json_array_append_new(maps, json_real(map + slope * (i - 50) / 1000));
    return json_pack("{si ss sf sf sf sf s{sfsn} s{ssso} s{sfsfsi} s{sss[iii]}}", "format", 1,
                     "until", "score", "map", map, "val_map", val_map, "dictionary_size",
                     10 / lambda, "mean_nonzeros", 1 / lambda, "ap", NASTY, map, "none",
                     "bootstrap", "id", "test", "map", maps, "config", "coding.lambda", lambda,
                     "dictionary.gamma", gamma, "seed", seed, "word_use", "image", NASTY, "counts",
                     3, 0, 1);
}

/* In s/: a is best on test, b and its replicate b1 on val, and the last two have no result. */
static void write_sweep(const char *folder, const char *curve, const char *figures) {
    write_json(folder, "s/a/result.json", result_with(0.1, 0, 0, 0.3, 0.5, 1));
    write_json(folder, "s/b/result.json", result_with(0.2, 1e-5, 0, 0.41, 0.3, 1));
    write_json(folder, "s/b1/result.json", result_with(0.2, 1e-5, 1, 0.45, 0.4, 3));
    folder_write(folder, "s/bad/error.txt", "no word is left\n", -1);
    write_json(folder, "s/sweep.json",
               json_pack("{si ss s[{sss[sssss]}] so}", "format", 1, "title", curve, "curves",
                         "name", curve, "points", "a", "b", "b1", "bad", "later", "figures",
                         json_loads(figures, 0, NULL)));
}

static void assert_file_has(const char *folder, const char *name, const char *part) {
    g_autofree char *text = file_text(folder, name);
    assert_contains(text, part);
}

static bool exists(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static void a_sweep_is_tabulated(void **state) {
    write_sweep(*state, "c", "[]");
    g_autofree char *table = program_output(*state, 0, "report s");
    assert_contains(table, "Best by val mAP (0.4300, the mean of 2 seeds): lambda=0.2 gamma=1e-05");
    assert_contains(table, "0.4300  0.0283    0.3500  0.0707  0.2550 to 0.4450");
    g_autofree char *csv = file_text(*state, "s/sweep.csv");
    assert_string_equal(
        csv,
        "curve,point,status,coding.lambda,dictionary.gamma,seed,dictionary_size,mean_nonzeros,c,"
        "val_map,map_area,map,map_low,map_high,replicates,val_map_mean,val_map_sd,map_mean,map_sd,"
        "best\n"
        "c,a,done,0.1,0,0,100,10.000,,0.300000,,0.500000,0.452500,0.547500,1,0.300000,,0.500000,,"
        "0\n"
        "c,b,done,0.2,1e-05,0,50,5.000,,0.410000,,0.300000,0.252500,0.347500,2,0.430000,0.028284,"
        "0.350000,0.070711,1\n"
        "c,b1,done,0.2,1e-05,1,50,5.000,,0.450000,,0.400000,0.257500,0.542500,2,0.430000,0.028284,"
        "0.350000,0.070711,1\n"
        "c,bad,failed,,,,,,,,,,,,,,,,,0\n"
        "c,later,unfinished,,,,,,,,,,,,,,,,,0\n");
    /* a and b rise and fall together, so their difference is certain. */
    assert_file_has(*state, "s/differences.csv",
                    "a,b,0.500000,0.300000,0.200000,0.200000,0.200000,1.000,");
    assert_file_has(*state, "s/differences.csv", "a,b1,0.500000,0.400000,0.100000,0.005000,0.195");
    assert_file_has(*state, "s/figures/differences.csv", "1,0.150000,0.102500,0.197500,");
    assert_file_has(*state, "s/figures/heatmap.csv", "\n1,1,0.3,,0.1,0,a\n2,2,0.43,");
    assert_file_has(*state, "s/figures/word-use.csv", "\n1,0,3,");
    assert_file_has(*state, "s/report.html", "<b>bad</b> failed: no word is left");
}

static void other_test_images_are_not_paired(void **state) {
    json_t *other = result_with(0.2, 0, 0, 0.4, 0.3, 1);
    json_object_set_new(json_object_get(other, "bootstrap"), "id", json_string("other"));
    write_json(*state, "a/result.json", result_with(0.1, 0, 0, 0.3, 0.5, 1));
    write_json(*state, "b/result.json", other);
    program_fails(*state, 2, "report a b", "needs -o");
    program_fails(*state, 2, "report a b -o a", "choose another -o");
    program_fails(*state, 1, "report a c -o both", "c is not the folder of a run or a sweep");
    program_succeeds(*state, "report a b -o both");
    assert_file_has(*state, "both/differences.csv", "a,b,0.500000,0.300000,0.200000,,,,");
}

static void an_early_stop_tabulates_sizes(void **state) {
    write_sweep(*state, "c", "[]");
    for (int i = 0; i < 2; i++)
        write_json(*state, i ? "s/b/result.json" : "s/a/result.json",
                   json_pack("{sisssis{sf}}", "format", 1, "until", "dictionary", "dictionary_size",
                             70 + i, "config", "coding.lambda", 0.5 + i));
    folder_write(*state, "s/b1/result.json", "{", -1);
    g_autofree char *table = program_output(*state, 0, "report s");
    assert_contains(table, "lambda=1.5     71  until dictionary\nb1                 failed\n");
    assert_file_has(*state, "s/figures/by-setting.csv", "\n1,0.5,70,");
}

/* The picture is well-formed XML, and shows the text apart from its word joiners. */
static void assert_svg_shows(const char *folder, const char *name, const char *text) {
    g_autofree char *svg = file_text(folder, name);
    xmlDoc *document = xmlReadMemory(svg, (int)strlen(svg), name, NULL, XML_PARSE_NONET);
    assert_non_null(document);
    xmlChar *content = xmlNodeGetContent(xmlDocGetRootElement(document));
    g_autoptr(GString) shown = g_string_new((char *)content);
    g_string_replace(shown, "\u2060", "", 0);
    assert_contains(shown->str, text);
    xmlFree(content);
    xmlFreeDoc(document);
}

static void users_text_stays_text(void **state) {
    write_sweep(*state, NASTY "!", "[]");
    write_json(*state, NASTY "/result.json", result_with(0.3, 0, 0, 0.1, 0.1, 1));
    g_autofree char *run = g_shell_quote(NASTY);
    program_succeeds(*state, "report s %s -o %s/all", run, run);
    program_succeeds(*state, "report %s", run);
    assert_svg_shows(*state, NASTY "/figures/ap.svg", NASTY);
    assert_svg_shows(*state, NASTY "/all/figures/map-by-size.svg", NASTY);
    assert_svg_shows(*state, NASTY "/all/figures/differences.svg", NASTY);
    assert_svg_shows(*state, NASTY "/all/figures/word-use.svg", NASTY);
    assert_file_has(*state, NASTY "/all/sweep.csv", "\n\"'=<script>`touch ran`\"\"'; ");
    assert_file_has(*state, NASTY "/all/ap.csv", "point,mAP,\"'=<script>");
    assert_file_has(*state, NASTY "/ap.tex", "@a\\_b 50\\%s \\&\\#x;");
    assert_false(exists(*state, NASTY "/all/figures/ran") || exists(*state, NASTY "/figures/ran"));
    for (int i = 0; i < 2; i++) {
        g_autofree char *page =
            file_text(*state, i ? NASTY "/all/report.html" : NASTY "/report.html");
        assert_contains(page, "=&lt;script&gt;");
        assert_null(strstr(page, "<script"));
    }
}

static void latex_is_escaped(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) latex = g_string_new(NULL);
    gsc_append_latex_text(latex, "[\\input{x}\n$^~");
    assert_string_equal(latex->str, "{[}\\textbackslash{}input\\{x\\} \\$\\textasciicircum{}"
                                    "\\textasciitilde{}");
}

static void bad_specs_are_named(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {"name", "\"../x\""},  {"type", "\"pie\""},        {"x", "\"coding.lamda\""},
        {"xrange", "[2, 1]"},  {"yrange", "[0, \"1;x\"]"}, {"size", "[700, 400]"},
        {"font", "\"a'`b`\""}, {"font_size", "\"nan\""},   {"curves", "[\"d\"]"},
        {"colour", "\"red\""}, {"value", "\"map\""},       {"xscale", "\"ln\""}};
    g_autoptr(json_t) config = json_pack("{sf}", "coding.lambda", 0.1);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        json_t *spec = json_pack("{sssssss[ss]}", "name", "f", "type", "heatmap", "x",
                                 "coding.lambda", "xrange", "1e-3", "auto");
        g_autoptr(json_t) sweep =
            json_pack("{s[{ss}]s[o]}", "curves", "name", "c", "figures", spec);
        g_autoptr(GError) error = NULL;
        assert_true(gsc_sweep_report_check(sweep, config, NULL));
        json_object_set_new(spec, cases[i][0], json_loads(cases[i][1], JSON_DECODE_ANY, NULL));
        assert_false(gsc_sweep_report_check(sweep, config, &error));
        assert_true(g_error_matches(error, GSC_FAILURE, GSC_FAILURE_USAGE));
        assert_contains(error->message, "figure 1: ");
        assert_contains(error->message, g_str_equal(cases[i][0], "curves") ? "\"d\"" : cases[i][0]);
    }
}

static const char one_figure[] = "[{\"name\": \"f\", \"type\": \"curves\", \"size\": [5, 3], "
                                 "\"xscale\": \"log\", \"yrange\": [0, 0.9]}]";

static void styles_reach_the_pictures_and_scripts_rerun(void **state) {
    write_sweep(*state, "c", one_figure);
    program_succeeds(*state, "report s");
    assert_file_has(*state, "s/figures/f.svg", "viewBox=\"0 0 360 216\"");
    assert_svg_shows(*state, "s/figures/f.svg", "0.9");
    program_fails(*state, 2, "report s --size 640x480", "--size WxH");
    program_fails(*state, 2, "report s --figure g", "no figure named 'g'");
    program_succeeds(*state, "report s --figure f --size 4x2 --font Times --yrange auto:700");
    assert_file_has(*state, "s/figures/f.svg", "viewBox=\"0 0 288 144\"");
    assert_file_has(*state, "s/figures/f.svg", "font-family=\"Times\"");
    assert_svg_shows(*state, "s/figures/f.svg", "700");
    assert_file_has(*state, "s/figures/differences.svg", "font-family=\"Helvetica\"");
    assert_file_has(*state, "s/figures/f.pdf", "%PDF");
    assert_file_has(*state, "s/figures/f.png", "\x89PNG");

    g_autofree char *drawn = file_text(*state, "s/figures/f.svg");
    g_autofree char *figures = g_build_filename(*state, "s/figures", NULL);
    folder_remove_entry(*state, "s/figures/f.svg");
    assert_true(g_spawn_sync(figures, (char *[]){"gnuplot", "f.gp", NULL}, NULL,
                             G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
    assert_file_has(*state, "s/figures/f.svg", drawn);
}

static void only_its_own_files_are_replaced(void **state) {
    write_sweep(*state, "c", one_figure);
    folder_write(*state, "s/sweep.csv", "mine", -1);
    folder_write(*state, "s/figures/notes.txt", "notes", -1);
    program_succeeds(*state, "report s");
    folder_write(*state, "s/figures/differences.gp", "edited", -1);
    folder_write(*state, "s/figures/f.gp", "edited too", -1);
    folder_remove_entry(*state, "s/.gsc");
    write_sweep(*state, "renamed", "[{\"name\": \"g\", \"type\": \"classes\"}]");
    program_succeeds(*state, "report s");
    assert_file_has(*state, "s/sweep.csv", "renamed,a,");
    assert_file_has(*state, "s/sweep.csv.~1~", "mine");
    assert_file_has(*state, "s/figures/notes.txt", "notes");
    assert_file_has(*state, "s/figures/differences.gp.~1~", "edited");
    assert_file_has(*state, "s/figures/f.gp", "edited too");
    assert_false(exists(*state, "s/figures/f.svg") || exists(*state, "s/sweep.csv.~2~"));
}

static void nothing_is_lost_without_gnuplot(void **state) {
    write_sweep(*state, "c", one_figure);
    program_succeeds(*state, "report s");
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    g_autofree char *broken = g_build_filename(*state, "gnuplot", NULL);
    g_setenv("PATH", *state, true);
    program_succeeds(*state, "run c.yaml -o r");
    program_fails(*state, 1, "report s", "gnuplot-nox");
    folder_write(*state, "gnuplot",
                 "#!/bin/sh\necho cut >${2%.gp}.svg\necho no cairo >&2\nexit 1\n", -1);
    assert_int_equal(chmod(broken, 0700), 0);
    program_fails(*state, 1, "report s -o t", "gnuplot failed: no cairo");
    g_setenv("PATH", path, true);
    assert_file_has(*state, "s/figures/f.svg", "</svg>");
    assert_file_has(*state, "t/sweep.csv", "c,a,done");
    assert_false(exists(*state, "t/figures/f.svg"));
    assert_file_has(*state, "r/report.html", "gnuplot did not start");
    assert_true(exists(*state, "r/result.json") && exists(*state, "r/figures/ap.csv"));
}

static void a_run_writes_the_page_that_is_redrawn(void **state) {
    program_succeeds(*state, "run c.yaml -o r");
    g_autofree char *page = file_text(*state, "r/report.html");
    static const char *const parts[] = {
        ">AP by class<", ">Precision and recall<", "<span class=\"right\"><img", ">Learning curve<",
        ">Words<",       ">Stage times<",          "<dt>coding.lambda</dt>"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_contains(page, parts[i]);
    assert_null(strstr(page, "not drawn"));
    assert_false(g_regex_match_simple("(src|href)=\"(?!data:|#)", page, 0, 0));
    folder_remove_entry(*state, "data");
    folder_remove_entry(*state, "cache");
    program_succeeds(*state, "report r -o again");
    assert_file_has(*state, "again/report.html", page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_sweep_is_tabulated),
        folder_test(other_test_images_are_not_paired),
        folder_test(an_early_stop_tabulates_sizes),
        folder_test(users_text_stays_text),
        cmocka_unit_test(latex_is_escaped),
        cmocka_unit_test(bad_specs_are_named),
        folder_test(styles_reach_the_pictures_and_scripts_rerun),
        folder_test(only_its_own_files_are_replaced),
        project_test(nothing_is_lost_without_gnuplot),
        project_test(a_run_writes_the_page_that_is_redrawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
