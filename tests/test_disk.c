/* Full disks and read-only folders. */
#include <fcntl.h>
#include <linux/securebits.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "support/check.h"
#include "support/process.h"
#include "support/program.h"
#include "support/snapshot.h"
#include "support/sweeps.h"
#include "support/tiny.h"
#include "system/file.h"

#define RUN "run c.yaml -q --cache w/cache -o w/out"

static bool may_mount;

static void resize_disk(const char *path, size_t blocks) {
    g_autofree char *options = g_strdup_printf("nr_blocks=%zu", blocks);
    assert_int_equal(mount("tmpfs", path, "tmpfs", MS_REMOUNT, options), 0);
}

/* A run may finish on a disk that has no room for its report. */
static void a_disk_fills_at_any_point_and_the_rerun_is_whole(void **state) {
    enum { STEPS = TRIALS(20) };
    if (!may_mount)
        check_skip("it cannot mount a small disk here");
    g_autofree char *disk = g_build_filename(*state, "w", NULL);
    assert_true(gsc_folder_make(disk, NULL));
    assert_int_equal(mount("tmpfs", disk, "tmpfs", 0, "size=64m"), 0);
    process_succeeds(*state, RUN);
    g_autofree char *wanted = snapshot_of(*state, "w");
    struct statvfs space;
    assert_int_equal(statvfs(disk, &space), 0);
    const size_t needed = space.f_blocks - space.f_bfree;
    for (size_t step = 0; step < STEPS; step++) {
        folder_remove_entry(disk, "cache");
        folder_remove_entry(disk, "out");
        resize_disk(disk, 1 + step * (needed - 1) / STEPS);
        process p = process_start(*state, NULL, NULL, RUN);
        process_await(&p, "No space left on device");
        assert_contains(p.said->str, "cannot write w/");
        const bool whole = entry_exists(disk, "out/result.json");
        g_free(process_end(&p, whole ? 0 : 1));
        resize_disk(disk, space.f_blocks);
        process_succeeds(*state, RUN);
        assert_snapshot(*state, "w", wanted);
    }
    assert_int_equal(umount(disk), 0);
}

static void cap_file_size(void *context G_GNUC_UNUSED) {
    signal(SIGXFSZ, SIG_DFL);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000});
}

static void a_failed_write_keeps_the_earlier_output(void **state) {
    process_succeeds(*state, "run c.yaml coding.method=tree --cache w/cache -o other");
    process_succeeds(*state, RUN);
    g_autofree char *wanted = snapshot_of(*state, "w");
    process_says(*state, cap_file_size, 1, RUN " coding.method=tree", "cannot write w/out/");
    assert_snapshot(*state, "w", wanted);
}

static void the_limit_on_file_size_is_an_error_that_names_the_file(void **state) {
    process_says(*state, cap_file_size, 1, RUN, "descriptors.npy: File too large");
}

static void fill_stdout(void *context G_GNUC_UNUSED) {
    dup2(open("/dev/full", O_WRONLY), STDOUT_FILENO);
}

static void a_full_stdout_is_an_error(void **state) {
    process_says(*state, fill_stdout, 1, RUN, "cannot write the standard output");
    assert_true(entry_exists(*state, "w/out/result.json"));
}

/* Root then starts gsc without the powers that overrule a file's mode. Others have none. */
static void obey_modes(void *context G_GNUC_UNUSED) {
    if (geteuid() == 0 && prctl(PR_SET_SECUREBITS, SECBIT_NOROOT) != 0)
        _exit(127);
}

static void set_modes(const char *folder, const char *mode, const char *name) {
    const char *command[] = {"chmod", "-R", mode, name, NULL};
    int status = 0;
    assert_true(g_spawn_sync(folder, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                             NULL, &status, NULL));
    assert_int_equal(status, 0);
}

static void a_read_only_folder_is_named_before_any_work(void **state) {
    static const char *const commands[] = {
        "run c.yaml seed=1 -o w/out",
        "run c.yaml seed=1 -o w/new",
        "run c.yaml seed=1 --cache w/cache",
        "run c.yaml seed=1 --cache w/new",
        "sweep c.yaml seed=1 -o w/new",
        "report w/out",
        "score data w/out -o w/new",
        "cache clean --cache w/cache",
        "extract c.yaml data/JPEGImages/test_000.png -o w/X.npy"};
    process_succeeds(*state, RUN);
    g_autofree char *wanted = snapshot_of(*state, "w");
    set_modes(*state, "a-w", "w");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        process p = process_start(*state, obey_modes, NULL, commands[i]);
        g_autofree char *said = process_end(&p, 1);
        assert_true(g_regex_match_simple("cannot .* w/.*: Permission denied", said, 0, 0));
        assert_null(strstr(said, "started"));
    }
    set_modes(*state, "u+w", "w");
    assert_snapshot(*state, "w", wanted);
}

static void read_only_data_and_a_complete_read_only_cache_serve(void **state) {
    set_modes(*state, "a-w", "data");
    process_says(*state, obey_modes, 0, RUN, "");
    g_autofree char *wanted = snapshot_of(*state, "w/out");
    set_modes(*state, "a-w", "w");
    process_says(*state, obey_modes, 0, "run c.yaml --cache w/cache -o o", "score: cached");
    set_modes(*state, "u+w", ".");
    assert_snapshot(*state, "o", wanted);
}

/* Starts the tests again with mounts of their own, which end with them, if the system allows it. */
static void enter_private_mounts(const char *program) {
    const char *user = geteuid() == 0 ? "--mount" : "--map-root-user";
    const char *trial[] = {"unshare", user,    "--mount", "mount", "-t",
                           "tmpfs",   "tmpfs", "/tmp",    NULL};
    int status = 0;
    if (g_spawn_sync(NULL, (char **)trial, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                     &status, NULL) &&
        status == 0)
        execlp("unshare", "unshare", user, "--mount", program, "--inside", NULL);
}

int main(int argc, char **argv) {
    may_mount = argc > 1 && g_str_equal(argv[1], "--inside");
    if (!may_mount)
        enter_private_mounts(argv[0]);
    const struct CMUnitTest tests[] = {
        tiny_test(a_disk_fills_at_any_point_and_the_rerun_is_whole),
        tiny_test(a_failed_write_keeps_the_earlier_output),
        tiny_test(the_limit_on_file_size_is_an_error_that_names_the_file),
        tiny_test(a_full_stdout_is_an_error),
        tiny_test(a_read_only_folder_is_named_before_any_work),
        tiny_test(read_only_data_and_a_complete_read_only_cache_serve),
    };
    return check_status(cmocka_run_group_tests(tests, NULL, NULL));
}
