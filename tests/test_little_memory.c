/* Under a limit on memory, gsc answers or says why not. A hang runs into the limit on CPU time. */
#include <sys/resource.h>
#include <sys/wait.h>

#include "core/blas.h"
#include "support/check.h"
#include "support/process.h"
#include "support/program.h"
#include "system/file.h"
#include "system/lock.h"

typedef struct {
    int resource;
    rlim_t mib;
} limit;

static void restrict_to(void *context) {
    const limit *l = context;
    setrlimit(RLIMIT_CPU, &(struct rlimit){10, 10});
    setrlimit(l->resource, &(struct rlimit){l->mib << 20, l->mib << 20});
}

/* 127 is the loader's status when the libraries do not fit. */
static bool succeeds_under(const char *folder, limit l, const char *arguments) {
    folder_write(folder, "cache/any", "", 0);
    folder_remove_entry(folder, "cache");
    process p = process_start(folder, restrict_to, &l, arguments);
    siginfo_t end = {0};
    assert_int_equal(waitid(P_PID, (id_t)p.id, &end, WEXITED | WNOWAIT), 0);
    const int status = end.si_status == 0 || end.si_status == 127 ? end.si_status : 1;
    g_autofree char *said = process_end(&p, status);
    assert_contains(said, status == 1 ? "memory" : "");
    return !status;
}

static void no_limit_makes_a_command_hang(void **state) {
#ifdef __SANITIZE_ADDRESS__ /* which reserves terabytes */
    skip();
#endif
    static const char *const commands[] = {"run c.yaml --kernel portable --threads 4 -o o",
                                           "predict o data/JPEGImages/test_000.png", "check data"};
    for (size_t c = 0; c < G_N_ELEMENTS(commands); c++) {
        assert_true(succeeds_under(*state, (limit){RLIMIT_AS, 1600}, commands[c]));
        assert_false(succeeds_under(*state, (limit){RLIMIT_DATA, 100}, commands[c]));
        for (rlim_t mib = 50; mib < 900; mib += mib / 3) {
            const bool done = succeeds_under(*state, (limit){RLIMIT_AS, mib}, commands[c]);
            assert_true(done || mib < 450);
        }
    }
}

/* The lock keeps the run alive while its threads are counted. */
static void one_thread_means_one_thread(void **state) {
    g_autofree char *path = g_build_filename(*state, "o/.gsc/lock", NULL);
    g_auto(gsc_lock) lock = {0};
    assert_true(gsc_lock_take(&lock, path, NULL, NULL, NULL));
    process p = process_start(*state, NULL, NULL, "run c.yaml --threads 1 --until sample -o o");
    process_await(&p, "train");
    g_autofree char *tasks = g_strdup_printf("/proc/%d/task", p.id);
    g_auto(GStrv) threads = gsc_file_list(tasks, NULL);
    gsc_lock_release(&lock);
    g_free(process_end(&p, 0));
    assert_int_equal(g_strv_length(threads), 1);
}

static void more_cores_than_openblas_serves_are_no_fault(void **state) {
    const size_t most = gsc_blas_threads(GSC_THREAD_LIMIT);
    g_autofree char *built = g_strdup_printf("MAX_THREADS=%zu", most);
    assert_contains(openblas_get_config(), built);
    g_setenv("OMP_NUM_THREADS", "2000", true);
    process_says(*state, NULL, 0, "run c.yaml --until sample -o o", "of 1024 threads");
    assert_near(result_number(*state, "o", "threads"), (double)most, 0);
    g_setenv("OMP_NUM_THREADS", "3", true);
    process_succeeds(*state, "run c.yaml --until sample -o o");
    assert_near(result_number(*state, "o", "threads"), 3, 0);
    g_unsetenv("OMP_NUM_THREADS");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        project_test(no_limit_makes_a_command_hang),
        project_test(one_thread_means_one_thread),
        project_test(more_cores_than_openblas_serves_are_no_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
