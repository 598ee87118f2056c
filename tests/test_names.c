/* Awkward class names, ids and paths stay text, from a data set to every file that gsc writes. */
#include "dataset/dataset.h"
#include "support/check.h"
#include "support/gratings.h"
#include "support/program.h"
#include "support/snapshot.h"
#include "support/sweeps.h"

/* Whatever ran it would leave a folder named "hit". */
#define AWKWARD "=<script>`mkdir hit`$(mkdir hit)\"'; %s_&"
#define CLASS AWKWARD "/../../../\\input{x}"

static void move(const char *folder, const char *from, const char *to) {
    g_autofree char *old = g_build_filename(folder, from, NULL);
    g_autofree char *new = g_build_filename(folder, to, NULL);
    assert_int_equal(rename(old, new), 0);
}

/* Gives the gratings awkward ids, and labels in XML, where a class can have any name. */
static void relabel(const char *data, const char *split) {
    static const char *const classes[GRATINGS_CLASSES] = {CLASS, "..", "-o"};
    g_autoptr(GString) list = g_string_new(NULL);
    for (int i = 0; i < GRATINGS_CLASSES * PROJECT_IMAGES_A_CLASS; i++) {
        g_autofree char *id = g_strdup_printf("%s%s%d", AWKWARD, split, i);
        g_autofree char *old = g_strdup_printf("JPEGImages/%s_%03d.png", split, i);
        g_autofree char *image = g_strdup_printf("JPEGImages/%s.png", id);
        g_autofree char *file = g_strdup_printf("Annotations/%s.xml", id);
        g_autofree char *xml =
            g_markup_printf_escaped("<annotation><object><name>%s</name></object></annotation>",
                                    classes[i % GRATINGS_CLASSES]);
        move(data, old, image);
        folder_write(data, file, xml, -1);
        g_string_append_printf(list, "%s\n", id);
    }
    g_autofree char *name = g_strdup_printf("ImageSets/Main/%s.txt", split);
    folder_write(data, name, list->str, -1);
}

/* Returns the awkward name, quoted for a command line. */
static char *make_awkward(const char *folder) {
    g_autofree char *data = g_build_filename(folder, AWKWARD, NULL);
    move(folder, "data", AWKWARD);
    folder_remove_entry(data, "ImageSets");
    for (int split = 0; split < GSC_SPLIT_COUNT; split++)
        relabel(data, gsc_split_name(split));
    move(folder, "c.yaml", AWKWARD ".yaml");
    return g_shell_quote(AWKWARD);
}

static void assert_text_stays_text(const char *folder, const char *name) {
    static const struct {
        const char *suffix, *forbidden;
    } kinds[] = {
        {".html", "<script|not drawn"},    {".svg", "<script"},
        {".gp", "`|\\$\\(mkdir hit\\)\""}, {".tex", "\\\\input|[<`]|(?<!\\\\)[$_]|[^\\\\\n]%"},
        {".csv", "(^|,)\"?(=|-o)"},
    };
    g_autofree char *text = file_text(folder, name);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_has_suffix(name, kinds[i].suffix) &&
            g_regex_match_simple(kinds[i].forbidden, text, G_REGEX_MULTILINE, 0))
            fail_msg("%s matches %s", name, kinds[i].forbidden);
}

/* Nothing ran, and all that is new lies in the output folder or in the cache. */
static void assert_harmless(const char *folder) {
    g_autofree char *everything = snapshot_of(folder, ".");
    assert_null(strstr(everything, "/hit "));
    g_auto(GStrv) files = files_below(folder, "");
    for (char **file = files; *file; file++)
        if (g_str_has_prefix(*file, AWKWARD ".out/"))
            assert_text_stays_text(folder, *file);
        else
            assert_true(g_str_has_prefix(*file, AWKWARD "/") ||
                        g_str_has_prefix(*file, AWKWARD ".cache/") ||
                        g_str_equal(*file, AWKWARD ".yaml"));
}

static void a_run_keeps_names_as_typed(void **state) {
    g_autofree char *a = make_awkward(*state);
    program_succeeds(*state, "run %s.yaml dataset.path=%s -o %s.out --cache %s.cache", a, a, a, a);
    program_succeeds(*state, "score %s %s.out -o %s.out/scored", a, a, a);
    program_succeeds(*state, "encode %s.out %s -o %s.out/encoded", a, a, a);
    assert_harmless(*state);

    g_autoptr(json_t) result = result_read(*state, AWKWARD ".out");
    g_autoptr(json_t) scored = result_read(*state, AWKWARD ".out/scored");
    assert_near(gsc_json_get_number(json_object_get(result, "ap"), CLASS), 1, 0.1);
    assert_true(json_equal(json_object_get(result, "ap"), json_object_get(scored, "ap")));
    g_autofree char *page = file_text(*state, AWKWARD ".out/report.html");
    g_autofree char *shown = g_markup_escape_text(CLASS, -1);
    assert_contains(page, shown);
    g_autofree char *plan =
        program_output(*state, 0, "run %s.out/config.yaml --cache %s.cache --dry-run", a, a);
    assert_null(strstr(plan, "will run"));
}

/* The awkward id also enters the points' names. sh stands in for Slurm. */
static void slurm_scripts_and_a_sweep_keep_names_as_typed(void **state) {
    g_autofree char *a = make_awkward(*state);
    g_autofree char *sweep = g_strdup_printf(
        "sweep %s.yaml dataset.path=%s report.image=%stest1 -o %s.out --cache %s.cache", a, a, a, a,
        a);
    g_autofree char *jobs = program_output(*state, 0, "%s --slurm --dry-run", sweep);
    g_auto(GStrv) parts = g_strsplit(jobs, "#!/bin/sh\n", 0);
    program_succeeds(*state, "%s", sweep);
    folder_remove_entry(*state, AWKWARD ".out/report.html");
    int status = 0;
    char *report_job[] = {"sh", "-c", parts[g_strv_length(parts) - 1], NULL};
    assert_true(g_spawn_sync(*state, report_job, NULL,
                             G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                             NULL, &status, NULL));
    assert_int_equal(status, 0);
    assert_true(entry_exists(*state, AWKWARD ".out/report.html"));
    assert_harmless(*state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        project_test(a_run_keeps_names_as_typed),
        project_test(slurm_scripts_and_a_sweep_keep_names_as_typed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
