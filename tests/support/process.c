#include "support/process.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "support/check.h"
#include "support/program.h"

typedef struct {
    GSpawnChildSetupFunc prepare;
    void *context;
} preparation;

static void prepare_child(void *context) {
    const preparation *p = context;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGINT, SIG_DFL); /* a shell has its background jobs ignore it */
    if (p->prepare)
        p->prepare(p->context);
}

process process_start(const char *folder, GSpawnChildSetupFunc prepare, void *context,
                      const char *arguments) {
    g_autofree char *program = g_shell_quote(GSC_PROGRAM);
    g_autofree char *line = g_strjoin(" ", program, arguments, "-v", NULL);
    g_autofree char *cache = g_build_filename(folder, "cache", NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "XDG_CACHE_HOME", cache, true);
    environment = g_environ_setenv(environment, "PATH", folder, true);
    g_auto(GStrv) argv = NULL;
    assert_true(g_shell_parse_argv(line, NULL, &argv, NULL));
    GPid id = 0;
    int messages = -1;
    assert_true(g_spawn_async_with_pipes(
        folder, argv, environment, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL,
        prepare_child, &(preparation){prepare, context}, &id, NULL, NULL, &messages, NULL));
    return (process){id, fdopen(messages, "r"), g_string_new(NULL)};
}

static bool read_line(process *p) {
    char line[4096];
    return fgets(line, sizeof line, p->stream) && g_string_append(p->said, line);
}

void process_await(process *p, const char *part) {
    const size_t start = p->said->len;
    while (!strstr(p->said->str + start, part) && read_line(p))
        continue;
    assert_contains(p->said->str + start, part);
}

char *process_end(process *p, int status) {
    while (read_line(p))
        continue;
    fclose(p->stream);
    int ending = 0;
    assert_int_equal(waitpid(p->id, &ending, 0), p->id);
    const int found = WIFEXITED(ending) ? WEXITSTATUS(ending) : -WTERMSIG(ending);
    if (found != status)
        fail_msg("gsc should end with %d, but ended with %d:\n%s", status, found, p->said->str);
    return g_string_free(p->said, false);
}

void process_says(const char *folder, GSpawnChildSetupFunc prepare, int status,
                  const char *arguments, const char *part) {
    process p = process_start(folder, prepare, NULL, arguments);
    g_autofree char *said = process_end(&p, status);
    assert_contains(said, part);
}
