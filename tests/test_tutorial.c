/* The commands of docs/tutorial.md, run by a shell in a folder that looks like a built checkout. */
#include <stdbool.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/check.h"
#include "support/gratings.h"
#include "support/matches.h"
#include "support/program.h"

enum { IMAGES_A_CLASS = 5 };

static const char *const classes[GRATINGS_CLASSES] = {"diagonal", "horizontal", "vertical"};

static void link_to(const char *folder, const char *name, const char *target) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(parent, 0700), 0);
    assert_int_equal(symlink(target, path), 0);
}

/* Makes photos/, and new/<class>.jpg from one more picture of each class. */
static void make_checkout(const char *folder) {
    link_to(folder, "build/gsc", GSC_PROGRAM);
    g_autofree char *photos = g_build_filename(folder, "photos", NULL);
    g_autofree char *more = g_build_filename(folder, "more", NULL);
    gratings_write_folders(photos, IMAGES_A_CLASS);
    gratings_write_folders(more, IMAGES_A_CLASS + 1);
    for (size_t c = 0; c < GRATINGS_CLASSES; c++) {
        g_autofree char *name = g_strdup_printf("new/%s.jpg", classes[c]);
        g_autofree char *unseen = g_strdup_printf("%s/%s/%d.png", more, classes[c], IMAGES_A_CLASS);
        link_to(folder, name, unseen);
    }
}

/* Runs the page's sh blocks as one script, which must succeed, and returns its stdout. */
static char *run_commands(const char *folder, const char *page) {
    g_autoptr(GPtrArray) blocks = matches_of(page, "(?s)^```sh\n(.*?)^```$");
    g_ptr_array_add(blocks, NULL);
    g_autofree char *script = g_strjoinv("", (char **)blocks->pdata);
    g_autofree char *cache = g_build_filename(folder, "cache", NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "XDG_CACHE_HOME", cache, true);
    char shell[] = "/bin/sh", flags[] = "-euxc", *argv[] = {shell, flags, script, NULL};
    g_autofree char *err = NULL;
    char *out = NULL;
    int ending = 0;
    assert_true(g_spawn_sync(folder, argv, environment, G_SPAWN_DEFAULT, NULL, NULL, &out, &err,
                             &ending, NULL));
    if (!WIFEXITED(ending) || WEXITSTATUS(ending) != 0)
        fail_msg("a command of the tutorial failed:\n%s", err);
    return out;
}

static void the_tutorial_leads_to_a_model_and_its_report(void **state) {
    const char *folder = *state;
    g_autofree char *page = file_text(GSC_SOURCE_DIR, "docs/tutorial.md");
    make_checkout(folder);
    g_autofree char *out = run_commands(folder, page);

    g_autoptr(GPtrArray) named = matches_of(page, "`(out/[^`]+)`");
    assert_true(named->len > 0);
    for (size_t i = 0; i < named->len; i++) {
        g_autofree char *path = g_build_filename(folder, named->pdata[i], NULL);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            fail_msg("the tutorial names %s, which its commands do not make", path);
    }

    assert_contains(out, "No problems.");
    assert_contains(out, "Best by val mAP");
    for (size_t c = 0; c < GRATINGS_CLASSES; c++) {
        g_autofree char *pattern =
            g_strdup_printf("^new/%s.jpg\n +\\S+ +\\S+%% +(\\w+)$", classes[c]);
        g_autoptr(GPtrArray) best = matches_of(out, pattern);
        assert_int_equal(best->len, 1);
        assert_string_equal(best->pdata[0], classes[c]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {folder_test(the_tutorial_leads_to_a_model_and_its_report)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
