/* gsc cache list and clean. */
#include <unistd.h>
#include <utime.h>

#include "support/check.h"
#include "support/program.h"
#include "system/file.h"
#include "system/lock.h"

#define KEY "0123456789abcdef0123456789abcdef"
#define CACHE "cache/gsc/"

static void assert_says(const char *folder, const char *arguments, const char *part) {
    g_autofree char *text = program_output(folder, 0, "cache %s", arguments);
    assert_contains(text, part);
}

static size_t names_in(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_auto(GStrv) names = gsc_file_list(path, NULL);
    assert_non_null(names);
    return g_strv_length(names);
}

static void a_run_is_listed_and_cleaned(void **state) {
    assert_says(*state, "list", "total: 0 entries");
    program_succeeds(*state, "run c.yaml coding.lambda=0.05 vector.pca=3 vector.bits=2");
    g_autofree char *table = program_output(*state, 0, "cache list");
    assert_contains(table, "ok          504 descriptors\n");
    assert_contains(table, "ok          9 words: tree.branching=3 tree.depth=2\n");
    assert_contains(table, "12 images: tree.branching=3 tree.depth=2 coding.lambda=0.05 ");
    assert_contains(table, "encode: 3 entries");
    assert_contains(table, "ok          pictures for a report\n");
    assert_contains(table, "total: 10 entries");

    assert_says(*state, "clean --dry-run", "would remove: 10 entries");
    assert_says(*state, "clean --stage encode", "removed: 3 entries");
    assert_says(*state, "clean", "removed: 7 entries");
    static const char *const stages[] = {CACHE "sample", CACHE "tree",     CACHE "dictionary",
                                         CACHE "encode", CACHE "compress", CACHE "classify",
                                         CACHE "score"};
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++)
        assert_int_equal(names_in(*state, stages[i]), 0);
}

static void damaged_and_unfinished_entries_are_marked(void **state) {
    g_autofree char *plan = program_output(*state, 0, "run c.yaml --until sample --dry-run");
    g_autofree char *array = g_strdup_printf(CACHE "sample/%.32s/mean.npy", strrchr(plan, ' ') + 1);
    program_succeeds(*state, "run c.yaml --until sample");
    file_damage(*state, array);
    assert_says(*state, "list", "damaged\n");
    folder_write(*state, CACHE "encode/" KEY ".checkpoint/0.piece", "12345", -1);
    folder_write(*state, CACHE "encode/" KEY ".partial/vectors.npy.A1B2C3", "678", -1);
    assert_says(*state, "list --stage encode", "unfinished\n\nencode: 1 entry, 8 bytes");
    assert_says(*state, "clean", "removed: 2 entries");
    assert_int_equal(names_in(*state, CACHE "encode"), 0);
}

static void age_chooses_entries(void **state) {
    folder_write(*state, CACHE "tree/" KEY "/output.json", "old", -1);
    folder_write(*state, CACHE "score/" KEY "/output.json", "newer", -1);
    g_autofree char *path = g_build_filename(*state, CACHE "tree/" KEY "/output.json", NULL);
    const time_t then = time(NULL) - (time_t)60 * 60 * 60;
    assert_int_equal(utime(path, &(struct utimbuf){then, then}), 0);
    assert_says(*state, "list", "3 bytes    2d");
    assert_says(*state, "clean --older-than 3d", "removed: 0 entries");
    assert_says(*state, "clean --older-than 1.5d", "removed: 1 entry, 3 bytes");
    assert_says(*state, "list", "total: 1 entry, 5 bytes");
}

static void a_locked_entry_is_kept(void **state) {
    folder_write(*state, CACHE "dictionary/" KEY ".checkpoint/0.piece", "work", -1);
    g_autofree char *path = g_build_filename(*state, CACHE "dictionary/" KEY ".lock", NULL);
    g_auto(gsc_lock) lock = {0};
    assert_true(gsc_lock_take(&lock, path, NULL, NULL, NULL));
    assert_says(*state, "list", "running\n");
    assert_says(*state, "clean --dry-run", "would remove: 0 entries");
    assert_says(*state, "clean", "kept");
    assert_int_equal(names_in(*state, CACHE "dictionary"), 2);
    gsc_lock_release(&lock);
    assert_says(*state, "clean", "removed: 1 entry");
    assert_int_equal(names_in(*state, CACHE "dictionary"), 0);
}

typedef struct {
    char *path;
    gsc_lock *holder;
} rivalry;

/* What clean does, at the moment when another process has begun to wait. */
static void remove_the_lock(const void *context) {
    const rivalry *r = context;
    assert_int_equal(remove(r->path), 0);
    gsc_lock_release(r->holder);
}

static void a_waiter_outlives_the_removal_of_its_lock(void **state) {
    g_autofree char *path = g_build_filename(*state, "lock", NULL);
    g_auto(gsc_lock) holder = {0};
    g_auto(gsc_lock) waiter = {0};
    assert_true(gsc_lock_take(&holder, path, NULL, NULL, NULL));
    assert_true(gsc_lock_take(&waiter, path, remove_the_lock, &(rivalry){path, &holder}, NULL));
    assert_true(gsc_lock_is_held(path));
}

static void other_files_survive(void **state) {
    static const char *const mine[] = {CACHE "notes.txt",
                                       CACHE "tree/best/output.json",
                                       CACHE "tree/" KEY ".tar",
                                       CACHE "tree/" KEY ".lock",
                                       CACHE "tree/" KEY "/centres.npy.BACKUP",
                                       CACHE "tree/" KEY "/plot.npy",
                                       CACHE "tree/" KEY ".partial/notes.txt",
                                       "elsewhere/output.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(mine); i++)
        folder_write(*state, mine[i], "mine", -1);
    folder_write(*state, CACHE "tree/" KEY "/centres.npy", "gsc's", -1);
    g_autofree char *link = g_build_filename(*state, CACHE "tree/" KEY ".checkpoint", NULL);
    assert_int_equal(symlink("../../../elsewhere", link), 0);
    folder_write(*state, "elsewhere/0.piece", "mine", -1);

    assert_says(*state, "clean", "removed: 1 entry, 5 bytes");
    assert_int_equal(names_in(*state, "elsewhere"), 2);
    for (size_t i = 0; i < G_N_ELEMENTS(mine); i++) {
        g_autofree char *text = file_text(*state, mine[i]);
        assert_string_equal(text, "mine");
    }
}

static void bad_requests_are_refused(void **state) {
    program_fails(*state, 2, "cache", "list|clean");
    program_fails(*state, 2, "cache purge", "list, clean");
    program_fails(*state, 2, "cache clean encode", "too many");
    program_fails(*state, 2, "cache clean --stage encoding", "not 'encoding'");
    program_fails(*state, 2, "cache clean --older-than 30", "such as 30d");
    program_fails(*state, 2, "cache clean --older-than=-1d", "such as 30d");
    program_fails(*state, 2, "cache clean --older-than 2months", "such as 30d");
    program_fails(*state, 2, "cache clean -o other", "--cache");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        project_test(a_run_is_listed_and_cleaned),
        project_test(damaged_and_unfinished_entries_are_marked),
        folder_test(age_chooses_entries),
        folder_test(a_locked_entry_is_kept),
        folder_test(a_waiter_outlives_the_removal_of_its_lock),
        folder_test(other_files_survive),
        folder_test(bad_requests_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
