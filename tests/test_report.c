/* gsc report on results that are made up here, so that every figure can be worked out by hand. */
#include <stdlib.h>
#include <sys/stat.h>

#include <libxml/parser.h>

#include "formats/json.h"
#include "page/figure_spec.h"
#include "page/paths.h"
#include "page/text.h"
#include "support/check.h"
#include "support/program.h"

#define NASTY "=<script>`touch ran`\"'; system('touch ran') \\' @a_b 50%s &#x; ]]> ../\u00e9"

static void write_json(const char *folder, const char *name, json_t *value) {
    g_autofree char *text = gsc_json_line(value);
    folder_write(folder, name, text, -1);
    json_decref(value);
}

/* Resample i of 101 scores map + slope * (i - 50) / 1000, so their standard deviation is
 * slope * sqrt(101 * 102 / 12) / 1000, and 1.96 of those are slope * 0.057428. */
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
    assert_contains(table, "0.4300  0.0283    0.3500  0.0707  1 of 2 classes  0.2351 to 0.4649");
    g_autofree char *csv = file_text(*state, "s/sweep.csv");
    assert_string_equal(
        csv,
        "curve,point,status,coding.lambda,dictionary.gamma,seed,dictionary_size,mean_nonzeros,c,"
        "val_map,map_area,map,map_low,map_high,replicates,val_map_mean,val_map_sd,map_mean,map_sd,"
        "best,map_over\n"
        "c,a,done,0.1,0,0,100,10.000,,0.300000,,0.500000,0.442572,0.557428,1,0.300000,,0.500000,,"
        "0,1 of 2 classes\n"
        "c,b,done,0.2,1e-05,0,50,5.000,,0.410000,,0.300000,0.242572,0.357428,2,0.430000,0.028284,"
        "0.350000,0.070711,1,1 of 2 classes\n"
        "c,b1,done,0.2,1e-05,1,50,5.000,,0.450000,,0.400000,0.227715,0.572285,2,0.430000,0.028284,"
        "0.350000,0.070711,1,1 of 2 classes\n"
        "c,bad,failed,,,,,,,,,,,,,,,,,0,\n"
        "c,later,unfinished,,,,,,,,,,,,,,,,,0,\n");
    /* a and b rise and fall together, so the resamples give their difference no interval. */
    assert_file_has(*state, "s/differences.csv", "a,b,0.500000,0.300000,0.200000,,,,");
    assert_file_has(*state, "s/differences.csv",
                    "a,b1,0.500000,0.400000,0.100000,-0.014857,0.214857");
    /* The settings differ by their means, though one has a seed more. */
    assert_file_has(*state, "s/figures/differences.csv", "\n1,1,0.150000,0.092572,0.207428,");
    assert_file_has(*state, "s/differences.csv", ",lambda=0.2 gamma=1e-05 seed=1,");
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
    assert_false(exists(*state, "both/differences.csv"));
    assert_file_has(*state, "both/report.html", "No best point is named");
}

static void assert_file_lacks(const char *folder, const char *name, const char *part) {
    g_autofree char *text = file_text(folder, name);
    if (strstr(text, part))
        fail_msg("%s holds \"%s\"", name, part);
}

/* a and b share their data. c has other test images, and shares a's cell of the heat map. */
static void unlike_results_are_never_ranked(void **state) {
    for (int i = 0; i < 3; i++) {
        json_t *result =
            result_with(i == 1 ? 0.2 : 0.1, i == 1, i, 0.3 + 0.1 * i, 0.5 - 0.1 * i, 1);
        json_object_set_new(result, "data",
                            json_pack("{ssss}", "train", "t", "test", i < 2 ? "x" : "y"));
        json_object_set(result, "in_effect", json_object_get(result, "config"));
        g_autofree char *name = g_strdup_printf("s/%c/result.json", 'a' + i);
        write_json(*state, name, result);
    }
    write_json(*state, "s/sweep.json",
               json_pack("{si s[{sss[sss]}]}", "format", 1, "curves", "name", "n", "points", "a",
                         "b", "c"));
    g_autofree char *table = program_output(*state, 0, "report s");
    assert_contains(table, "No best point is named");
    assert_true(!strstr(table, "Best by") && !strstr(table, "best\n"));
    assert_file_has(*state, "s/report.html", "No best point is named");
    assert_file_lacks(*state, "s/report.html", "class=\"marked\"");
    assert_file_has(*state, "s/sweep.csv", ",0,1 of 2 classes,2\n");
    assert_file_lacks(*state, "s/sweep.csv", ",1,1 of 2 classes,");
    assert_file_has(*state, "s/differences.csv", "\na,b,0.500000,0.400000,0.100000,");
    assert_file_lacks(*state, "s/differences.csv", ",c,");
    assert_false(exists(*state, "s/figures/differences.csv"));
    assert_file_has(*state, "s/figures/heatmap.csv", "point\n2,2,0.4,,0.2,1,b\n");
    assert_file_has(*state, "s/figures/map-by-size.csv", "n (data 1),a\n2,100,0.3,");
}

/* a has no hashes, and c differs from the others in a key that its method does not read. */
static void old_and_new_results_are_replicates(void **state) {
    for (int i = 0; i < 3; i++) {
        json_t *result = result_with(0.1, i == 2, i, 0.3 + 0.1 * i, 0.5, 1);
        if (i)
            json_object_set_new(result, "data", json_pack("{ss}", "train", "x"));
        json_object_set_new(result, "in_effect",
                            json_pack("{sfsi}", "coding.lambda", 0.1, "seed", i));
        g_autofree char *name = g_strdup_printf("%c/result.json", 'a' + i);
        write_json(*state, name, result);
    }
    g_autofree char *table = program_output(*state, 0, "report a b c -o all");
    assert_contains(table, "Best by val mAP (0.4000, the mean of 3 seeds)");
}

static void means_over_different_classes_are_not_compared(void **state) {
    for (int i = 0; i < 3; i++) {
        json_t *result = result_with(0.1 + 0.1 * i, 0, 0, 0.3, 0.5, 1 + i);
        json_object_set_new(result, "ap",
                            json_pack("{sfsn}", i < 2 ? "x" : "y", 0.5, i < 2 ? "y" : "x"));
        g_autofree char *name = g_strdup_printf("%c/result.json", 'a' + i);
        write_json(*state, name, result);
    }
    g_autofree char *table = program_output(*state, 0, "report a b c -o all");
    assert_contains(table, "their means cover different classes");
    assert_null(strstr(table, "Best by"));
    assert_file_has(*state, "all/differences.csv", "\na,b,");
    assert_file_lacks(*state, "all/differences.csv", ",c,");
}

static void resamples_that_all_agree_give_no_interval(void **state) {
    write_json(*state, "a/result.json", result_with(0.1, 0, 0, 0.3, 1, 0));
    write_json(*state, "b/result.json", result_with(0.2, 0, 0, 0.3, 1, 0));
    program_succeeds(*state, "report a");
    assert_file_lacks(*state, "a/report.html", "95%");
    g_autofree char *table = program_output(*state, 0, "report a b -o all");
    assert_null(strstr(table, "interval"));
    assert_file_has(*state, "all/differences.csv",
                    "\na,b,1.000000,1.000000,0.000000,0.000000,0.000000,");
}

static void the_page_holds_no_mosaic_of_words(void **state) {
    program_succeeds(*state, "run c.yaml descriptor.type=patches --until dictionary -o r");
    assert_file_lacks(*state, "r/report.html", "image/png");
    assert_file_has(*state, "r/pictures.html", "image/png");
    program_succeeds(*state, "report r r -o s");
    g_autofree char *svg = file_text(*state, "s/figures/mosaic.svg");
    g_autofree char *embedded = g_base64_encode((const guchar *)svg, strlen(svg));
    assert_file_lacks(*state, "s/report.html", embedded);
    assert_file_has(*state, "s/report.html", "href=\"figures/mosaic.svg\"");
}

static void means_say_how_many_classes_they_cover(void **state) {
    json_t *result = result_with(0.1, 0, 0, 0.3, 0.5, 1);
    json_object_set_new(result, "ap", json_pack("{sfsfsn}", "x", 0.5, "y", 0.5, "z"));
    json_object_set_new(result, "val_ap", json_pack("{sfsnsn}", "x", 0.3, "y", "z"));
    write_json(*state, "a/result.json", json_incref(result));
    write_json(*state, "b/result.json", result);
    g_autofree char *run = program_output(*state, 0, "report a");
    assert_contains(
        run, "0.5000 over 2 of 3 classes\nval mAP                   0.3000 over 1 of 3 classes");
    assert_file_has(*state, "a/report.html", "<b>0.3000</b><small>over 1 of 3 classes");
    assert_file_has(*state, "a/ap.tex", "AP (\\%), 2 of 3 classes");
    g_autofree char *both = program_output(*state, 0, "report a b -o c");
    assert_contains(both, "0.3000  1 of 3 classes    0.5000  2 of 3 classes");
    assert_contains(both, "Best by val mAP (0.3000 over 1 of 3 classes)");
    assert_file_has(*state, "c/sweep.csv", ",1 of 3 classes,2 of 3 classes\n");
    assert_file_has(*state, "c/ap.tex", "2 of 3 classes");
    assert_file_has(*state, "c/figures/scores.gp", "(2 of 3 classes)");
}

/* Of a file, or of every file below a folder. */
static void assert_nothing_private(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    if (!entries) {
        assert_file_lacks(folder, name, "private");
        assert_file_lacks(folder, name, folder);
    }
    for (const char *entry = NULL; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *inner = g_build_filename(name, entry, NULL);
        assert_nothing_private(folder, inner);
    }
}

static json_t *result_on(const char *data) {
    json_t *result = result_with(0.1, 0, 0, 0.3, 0.5, 1),
           *config = json_object_get(result, "config");
    g_autofree char *reason = g_strconcat(data, "/my class/x.png: cannot decode", NULL);
    json_object_set_new(config, "dataset.path", json_string(data));
    json_object_set_new(config, "report.image", json_string("/private/i.png"));
    json_object_set_new(json_object_get(result, "word_use"), "image",
                        json_string("/private/i.png"));
    json_object_set_new(result, "warnings",
                        json_pack("[s]", "the first /an old/private one/w.png"));
    json_object_set_new(result, "skipped", json_pack("[{ss}]", "reason", reason));
    return result;
}

static void no_file_names_a_path_outside_the_data_set(void **state) {
    static const char point[] = "tree_image--private-i.png_0123abcd";
    g_autofree char *in_sweep = g_strdup_printf("private/s/%s/result.json", point);
    write_json(*state, "private/r/result.json", result_on("/my private/old/d"));
    write_json(*state, in_sweep, result_on("/my private/new/d/"));
    write_json(*state, "private/r/details.json",
               json_pack("{si s[{ss s[{ss}]}] s{ss}}", "format", 1, "classes", "name", "k", "top",
                         "id", "../private/t.png", "thumbnails", "../private/t.png", "AAAA"));
    folder_write(*state, "private/s/bad/error.txt", "cannot write /very private/cache: No space\n",
                 -1);
    write_json(
        *state, "private/s/sweep.json",
        json_pack("{si s[{sss[ss]}]}", "format", 1, "curves", "name", "n", "points", point, "bad"));
    program_succeeds(*state, "report private/r -o out/run");
    program_succeeds(*state, "report private/r %s/private/s -o out/both", (const char *)*state);
    assert_nothing_private(*state, "out");
    assert_file_has(*state, "out/run/report.html", ": my class/x.png: cannot decode");
    assert_file_has(*state, "out/run/report.html", "<dt>dataset.path</dt><dd>d</dd>");
    assert_file_has(*state, "out/run/pictures.html", "title=\"t.png, wrong");
    assert_file_has(*state, "out/both/sweep.csv", "\nr,r,done,old/d,");
    assert_file_has(*state, "out/both/sweep.csv", "\nn,s/tree_0123abcd,done,new/d,");
    assert_file_has(*state, "out/both/report.html", "cannot write cache: No space");
}

static void messages_keep_all_but_their_paths(void **state G_GNUC_UNUSED) {
    static const char *const cases[][3] = {
        {"/a b/my set", "/a b/my set/c d/e f/x.png: bad", "c d/e f/x.png: bad"},
        {"/a b/my set/", "/a b/my set//c/x.png: bad", "c/x.png: bad"},
        {"/a b/my set", "/a b/my set has no images", "my set has no images"},
        {"/a b/my set", "/a b/my set 2/x.png", "x.png"},
        {"/a b/l.csv", "/a b/l.csv:3: /a b/i/x.png is missing", "l.csv:3: x.png is missing"},
        {"a b/l.csv", "a b/i/x.png is missing", "x.png is missing"},
        {"a/d", "a/d/e/y.png and a/d/../b c/x.png", "e/y.png and x.png"},
        {"d", "2, the first /Smith, J/old set/cat/x y.png", "2, the first x y.png"},
        {"d", "see ~/a b/c\nand cat/x.png", "see c\nand cat/x.png"},
        {"", "l1/l2 fails for the class 'AC/DC'", "l1/l2 fails for the class 'AC/DC'"},
        {NULL, "cannot move '../a b/c' to /e/f: why", "cannot move 'f: why"},
        {NULL, "l1/l2 cannot write out/a b/c.npy: why", "l1/l2 cannot write c.npy: why"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *clean =
            cases[i][0] ? gsc_clean_text(cases[i][0], cases[i][1]) : gsc_clean_failure(cases[i][1]);
        assert_string_equal(clean, cases[i][2]);
    }
}

static void an_early_stop_tabulates_sizes(void **state) {
    write_sweep(*state, "c", "[]");
    for (int i = 0; i < 2; i++)
        write_json(*state, i ? "s/b/result.json" : "s/a/result.json",
                   json_pack("{sisssis{sf}s{sf}s{ss}}", "format", 1, "until", "dictionary",
                             "dictionary_size", 70 + i, "config", "coding.lambda", 0.5 + i,
                             "in_effect", "coding.lambda", 0.5 + i, "data", "train", "x"));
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
    assert_file_has(*state, NASTY "/all/summary.md", "| =\\<script\\>\\`touch ran\\`");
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
        assert_true(gsc_figure_specs_check(sweep, config, NULL));
        json_object_set_new(spec, cases[i][0], json_loads(cases[i][1], JSON_DECODE_ANY, NULL));
        assert_false(gsc_figure_specs_check(sweep, config, &error));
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
    static const char *const parts[] = {">AP by class<",           ">Precision and recall<",
                                        "<small class=\"right\">", ">Learning curve<",
                                        "href=\"pictures.html\"",  ">Stage times<",
                                        "<dt>coding.lambda</dt>"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_contains(page, parts[i]);
    assert_null(strstr(page, "not drawn"));
    assert_false(g_regex_match_simple("(src|href)=\"(?!data:|#|pictures.html)", page, 0, 0));
    assert_null(strstr(page, "image/jpeg"));
    g_autofree char *pictures = file_text(*state, "r/pictures.html");
    assert_contains(pictures, "holds the data set&apos;s pictures");
    assert_contains(pictures, ">Words<");
    g_autofree char *path = g_build_filename(*state, "r/details.json", NULL);
    g_autoptr(json_t) details = gsc_json_read(path, 1, NULL);
    json_t *thumbnails = json_object_get(details, "thumbnails");
    assert_true(json_object_size(thumbnails) > 0);
    for (void *at = json_object_iter(thumbnails); at; at = json_object_iter_next(thumbnails, at)) {
        assert_contains(pictures, json_string_value(json_object_iter_value(at)));
    }
    folder_remove_entry(*state, "data");
    folder_remove_entry(*state, "cache");
    program_succeeds(*state, "report r -o again");
    assert_file_has(*state, "again/report.html", page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_sweep_is_tabulated),
        folder_test(other_test_images_are_not_paired),
        folder_test(unlike_results_are_never_ranked),
        folder_test(old_and_new_results_are_replicates),
        folder_test(means_over_different_classes_are_not_compared),
        folder_test(resamples_that_all_agree_give_no_interval),
        project_test(the_page_holds_no_mosaic_of_words),
        folder_test(means_say_how_many_classes_they_cover),
        folder_test(no_file_names_a_path_outside_the_data_set),
        cmocka_unit_test(messages_keep_all_but_their_paths),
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
