/* Ctrl-C, and runs that share a cache or a folder. */
#include <signal.h>

#include "support/check.h"
#include "support/process.h"
#include "support/program.h"
#include "support/snapshot.h"

/* It cannot finish unseen: its messages fill the pipe long before its last round. */
#define ENDLESS "run c.yaml dictionary.rounds=10000 --threads 2 -o o"

static void stop(process *p, int signal) {
    assert_int_equal(kill(p->id, signal), 0);
    g_autofree char *said = process_end(p, -signal);
    assert_null(strstr(said, "dictionary: done"));
}

static void ctrl_c_stops_within_a_stage_and_keeps_finished_work(void **state) {
    process first = process_start(*state, NULL, NULL, ENDLESS);
    process_await(&first, "round 2 of");
    stop(&first, SIGINT);

    process second = process_start(*state, NULL, NULL, ENDLESS);
    process_await(&second, "tree: cached");
    process_await(&second, "dictionary: resuming after round");
    process_await(&second, "dictionary: round");
    assert_null(strstr(second.said->str, "round 2 of"));
    stop(&second, SIGINT);
}

static void a_waiting_run_takes_over_from_a_killed_one(void **state) {
    process first = process_start(*state, NULL, NULL, ENDLESS);
    process_await(&first, "round 1 of");
    process second = process_start(*state, NULL, NULL, ENDLESS);
    process_await(&second, "dictionary: waiting for another process");
    stop(&first, SIGKILL);
    process_await(&second, "dictionary: resuming after round");
    stop(&second, SIGTERM);
}

static size_t occurrences(const char *text, const char *part) {
    g_auto(GStrv) pieces = g_strsplit(text, part, 0);
    return g_strv_length(pieces) - 1;
}

static void runs_at_once_do_each_step_once(void **state) {
    static const char *const commands[] = {"run c.yaml --cache shared -o a",
                                           "run c.yaml --cache shared -o a",
                                           "run c.yaml --cache shared -o b"};
    process alone = process_start(*state, NULL, NULL, "run c.yaml --cache own -o alone");
    g_autofree char *said_alone = process_end(&alone, 0);
    g_autofree char *cache = snapshot_of(*state, "own"), *output = snapshot_of(*state, "alone");

    process rivals[G_N_ELEMENTS(commands)];
    size_t started = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        rivals[i] = process_start(*state, NULL, NULL, commands[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *said = process_end(&rivals[i], 0);
        started += occurrences(said, ": started\n");
    }
    assert_int_equal(started, occurrences(said_alone, ": started\n"));
    assert_snapshot(*state, "shared", cache);
    assert_snapshot(*state, "a", output);
    assert_snapshot(*state, "b", output);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        project_test(ctrl_c_stops_within_a_stage_and_keeps_finished_work),
        project_test(a_waiting_run_takes_over_from_a_killed_one),
        project_test(runs_at_once_do_each_step_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
