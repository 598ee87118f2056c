/* gsc sweep --slurm with several clusters. Scripts stand in for sbatch and squeue, and print what
 * Slurm's do. Each cluster numbers its jobs from 1, and its queue is a file. */
#include <stdbool.h>

#include <glib/gstdio.h>

#include "support/check.h"
#include "support/program.h"

/* Of several clusters, it takes the one with the fewest jobs. */
static const char sbatch[] = "#!/bin/sh\n"
                             "clusters=$SLURM_CLUSTERS tasks=0\n"
                             "[ ! -f refuse ] || case $* in *$(cat refuse).sh) exit 1 ;; esac\n"
                             "[ ! -f banner ] || cat banner\n"
                             "for word; do case $word in\n"
                             "    --clusters=*) clusters=${word#*=} ;;\n"
                             "    --array=1-*) tasks=${word#*-*-*-} ;;\n"
                             "esac; done\n"
                             "cluster=$(for name in $(echo \"${clusters:-here}\" | tr , ' '); do\n"
                             "    touch $name.jobs; echo $(wc -l <$name.jobs) $name\n"
                             "done | sort | head -n 1 | cut -d ' ' -f 2)\n"
                             "echo \"$*\" >>$cluster.jobs\n"
                             "job=$(wc -l <$cluster.jobs)\n"
                             "seq -f \"${job}_%g\" $tasks >>$cluster.queue\n"
                             "[ $tasks != 0 ] || echo $job >>$cluster.queue\n"
                             "echo \"$job${clusters:+;$cluster}\"\n"
                             "[ ! -f banner ] || echo '12 hours are left'\n";

static const char squeue[] =
    "#!/bin/sh\n"
    "cluster=$SLURM_CLUSTERS\n"
    "for word; do case $word in --clusters=*) cluster=${word#*=} ;; esac; done\n"
    "[ -z \"$cluster\" ] || echo \"CLUSTER: $cluster\"\n"
    "env | grep -q ^SQUEUE_ || cat ${cluster:-here}.queue\n";

static void install(const char *folder, const char *name, const char *script) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    folder_write(folder, name, script, -1);
    assert_int_equal(g_chmod(path, 0755), 0);
}

static int setup(void **state) {
    const int status = project_setup(state);
    install(*state, "sbatch", sbatch);
    install(*state, "squeue", squeue);
    folder_write(*state, "here.queue", "", -1);
    g_autofree char *path = g_strjoin(":", *state, g_getenv("PATH"), NULL);
    g_setenv("PATH", path, true);
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "SQUEUE_") || g_str_equal(*name, "SLURM_CLUSTERS"))
            g_unsetenv(*name);
    return status;
}

static void assert_submits(const char *folder, const char *arguments, const char *part) {
    g_autofree char *text = program_output(folder, 0, "sweep c.yaml -o s --slurm %s", arguments);
    assert_contains(text, part);
}

static void a_task_is_looked_for_in_its_own_cluster(void **state) {
    assert_submits(*state, "seed=0,1 --sbatch=--clusters=far", "points: job 1 in far, tasks: 2\n");
    assert_submits(*state, "seed=0,1,2", "queue: 2\npoints: job 1, tasks: 1\n");
    g_setenv("SLURM_CLUSTERS", "far", true);
    folder_write(*state, "far.queue", "1_2\n", -1);
    assert_submits(*state, "seed=0,1,2", "queue: 2\npoints: job 3 in far, tasks: 1\n");
    assert_submits(*state, "seed=0,1,2", "queue: 3\n");
    folder_remove_entry(*state, "far.queue");
    program_fails(*state, 1, "sweep c.yaml -o s --slurm", "which points are queued in far");
}

static void all_jobs_go_to_one_cluster(void **state) {
    assert_submits(*state, "coding.lambda=0.02,0.04 --sbatch=--clusters=a,b", "report: job 3 in a");
    g_autofree char *jobs = file_text(*state, "a.jobs");
    assert_contains(jobs, "--dependency=afterany:2 ");
}

static void the_users_filters_hide_no_task(void **state) {
    assert_submits(*state, "seed=0,1", "tasks: 2\n");
    const char *names[] = {"SQUEUE_PARTITION", "SQUEUE_ACCOUNT", "SQUEUE_STATES", "SQUEUE_NAMES"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_setenv(names[i], "other", true);
    assert_submits(*state, "seed=0,1", "points already in the queue: 2\n");
}

static void a_banner_is_not_the_jobs_number(void **state) {
    folder_write(*state, "banner", "2027: caf\xE9 closed\n\n77\nWelcome\n", -1);
    assert_submits(*state, "seed=0,1 --sbatch=--clusters=far", "points: job 1 in far, tasks: 2\n");
    assert_submits(*state, "seed=0,1,2", "queue: 2\npoints: job 1, tasks: 1\nreport: job 2,");
    install(*state, "sbatch", "#!/bin/sh\necho 1 job was queued\n");
    program_fails(*state, 1, "sweep c.yaml -o t --slurm", "look for it with squeue");
}

#define SHARING "sweep c.yaml coding.lambda=0.02,0.04 -o s --slurm"

static void a_retry_submits_what_is_missing(void **state) {
    program_succeeds(*state, SHARING);
    g_autofree char *at_once = file_text(*state, "here.jobs");
    assert_contains(at_once, "--dependency=afterany:1 ");
    assert_contains(at_once, "--dependency=afterany:2 ");
    for (const char *const *job = (const char *[]){"shared", "points", "report", NULL}; *job;
         job++) {
        folder_remove_entry(*state, "s");
        folder_write(*state, "here.jobs", "", -1);
        folder_write(*state, "here.queue", "", -1);
        folder_write(*state, "refuse", *job, -1);
        program_fails(*state, 1, SHARING, *job);
        program_fails(*state, 1, SHARING, *job);
        folder_remove_entry(*state, "refuse");
        program_succeeds(*state, SHARING);
        program_succeeds(*state, SHARING);
        g_autofree char *in_parts = file_text(*state, "here.jobs");
        assert_string_equal(in_parts, at_once);
    }
}

static void a_report_waits_for_every_point(void **state) {
    assert_submits(*state, "seed=0", "report: job 2");
    folder_write(*state, "here.queue", "2\n", -1);
    folder_write(*state, "refuse", "report", -1);
    program_fails(*state, 1, "sweep c.yaml -o s --slurm seed=0", "report");
    program_fails(*state, 1, "sweep c.yaml -o s --slurm seed=1", "report");
    folder_remove_entry(*state, "refuse");
    assert_submits(*state, "seed=0,1", "queue: 2\nreport: job 5");
    g_autofree char *jobs = file_text(*state, "here.jobs");
    assert_contains(jobs, "--dependency=afterany:3:4 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_task_is_looked_for_in_its_own_cluster, setup,
                                        folder_teardown),
        cmocka_unit_test_setup_teardown(all_jobs_go_to_one_cluster, setup, folder_teardown),
        cmocka_unit_test_setup_teardown(the_users_filters_hide_no_task, setup, folder_teardown),
        cmocka_unit_test_setup_teardown(a_banner_is_not_the_jobs_number, setup, folder_teardown),
        cmocka_unit_test_setup_teardown(a_retry_submits_what_is_missing, setup, folder_teardown),
        cmocka_unit_test_setup_teardown(a_report_waits_for_every_point, setup, folder_teardown),
    };
    return check_status(cmocka_run_group_tests(tests, NULL, NULL));
}
