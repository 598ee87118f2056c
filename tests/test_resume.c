/* Killed runs go on from their checkpoints.
 *
 * The system signals a process that writes past its limit on a file's size. The test traces gsc and
 * kills it at that signal. That puts the kill at an exact place, whatever the speed: in a large
 * array, or at a chosen byte of the messages. */
#include <fcntl.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kernels/cpu.h"
#include "run/run.h"
#include "support/check.h"
#include "support/gratings.h"
#include "support/program.h"
#include "system/file.h"

enum { LARGE = 1 << 24 };

#define LEARN "dictionary.rounds=4 dictionary.gamma=1e-4 --until dictionary"

typedef struct {
    rlim_t file_size;
    off_t log_start; /* where in its file stderr begins */
} limits;

static void impose(void *context) {
    const limits *l = context;
    const int log = open("log", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    lseek(log, l->log_start, SEEK_SET);
    dup2(log, STDERR_FILENO);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){l->file_size, l->file_size});
}

static void impose_and_trace(void *context) {
    impose(context);
    ptrace(PTRACE_TRACEME, 0, NULL, NULL);
}

/* Returns the child's wait status. Only a traced child stops. */
static int wait_and_kill_at_the_limit(GPid child) {
    int status = 0;
    while (waitpid(child, &status, 0) == child && WIFSTOPPED(status))
        if (WSTOPSIG(status) == SIGXFSZ)
            kill(child, SIGKILL);
        else
            ptrace(PTRACE_CONT, child, NULL, NULL);
    return status;
}

/* Runs c.yaml, wants it killed or else successful, and returns what it said. */
static char *run_within(const char *folder, limits l, bool killed, const char *cache,
                        const char *settings) {
    g_autofree char *program = g_shell_quote(GSC_PROGRAM);
    g_autofree char *line = g_strdup_printf("%s run c.yaml -v --threads %d --cache %s %s", program,
                                            killed ? 1 : 2, cache, settings);
    g_auto(GStrv) argv = NULL;
    GPid child = 0;
    assert_true(g_shell_parse_argv(line, NULL, &argv, NULL));
    assert_true(g_spawn_async(folder, argv, NULL,
                              G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_DO_NOT_REAP_CHILD,
                              killed ? impose_and_trace : impose, &l, &child, NULL));
    const int ending = wait_and_kill_at_the_limit(child);
    assert_int_equal(WIFSIGNALED(ending) ? WTERMSIG(ending) : ending, killed ? SIGKILL : 0);
    g_autofree char *log = file_text(folder, "log");
    return g_strdup(log + l.log_start);
}

static char *finish(const char *folder, const char *cache, const char *settings) {
    return run_within(folder, (limits){LARGE, 0}, false, cache, settings);
}

/* The names in a stage's folder that end so. */
static GStrv names_in(const char *folder, const char *stage, const char *suffix) {
    g_autofree char *path = g_build_filename(folder, stage, NULL);
    g_auto(GStrv) names = gsc_file_list(path, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **name = names; *name; name++)
        if (g_str_has_suffix(*name, suffix))
            g_strv_builder_add(builder, *name);
    return g_strv_builder_end(builder);
}

/* The metadata hold each array's checksum. */
static json_t *metadata_of(const char *folder, const char *cache, const char *stage,
                           const char *lock) {
    g_autofree char *path = g_strdup_printf("%s/%s/%s/%.32s", folder, cache, stage, lock);
    g_auto(gsc_array_set) set = {0};
    assert_true(gsc_array_set_read(&set, path, "output.json", NULL));
    json_object_del(set.metadata, "seconds");
    json_object_del(set.metadata, "checksum");
    return json_incref(set.metadata);
}

/* The cache "cut" has the entries of the cache "whole", and nothing else but locks. */
static void assert_undisturbed(const char *folder, const char *stage) {
    g_autofree char *cut = g_build_filename("cut", stage, NULL);
    g_auto(GStrv) locks = names_in(folder, cut, ".lock"), all = names_in(folder, cut, "");
    assert_non_null(locks[0]);
    assert_int_equal(g_strv_length(all), 2 * g_strv_length(locks));
    for (char **lock = locks; *lock; lock++) {
        g_autoptr(json_t) found = metadata_of(folder, "cut", stage, *lock);
        g_autoptr(json_t) wanted = metadata_of(folder, "whole", stage, *lock);
        assert_true(json_equal(found, wanted));
    }
}

static void damage_piece(const char *folder, const char *stage, int piece) {
    g_auto(GStrv) names = names_in(folder, stage, ".checkpoint");
    assert_int_equal(g_strv_length(names), 1);
    g_autofree char *name = g_strdup_printf("%s/%s/%d.piece", stage, names[0], piece);
    file_damage(folder, name);
}

/* Fills "whole", and kills a run in "cut" as it tells of round 2. */
static void cut_learning(const char *folder, const char *settings) {
    program_succeeds(folder, "run c.yaml %s --until tree --cache whole", settings);
    program_succeeds(folder, "run c.yaml %s --until tree --cache cut", settings);
    g_autofree char *log = finish(folder, "whole", settings);
    const char *round = strstr(log, "round 2 of 4");
    assert_non_null(round);
    g_free(run_within(folder, (limits){LARGE, LARGE - (round - log)}, true, "cut", settings));
}

static void learning_goes_on_after_its_last_round(void **state) {
    static const char *const settings[] = {LEARN, LEARN " dictionary.group=class",
                                           LEARN " coding.method=l1 coding.lambda=0.2",
                                           LEARN " tree.branching=8 coding.lambda=0.1"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        cut_learning(*state, settings[i]);
        g_autofree char *log = finish(*state, "cut", settings[i]);
        assert_contains(log, "resuming after round 2");
        assert_contains(log, "round 3 of 4");
        assert_null(strstr(log, "round 2 of 4"));
        assert_undisturbed(*state, "dictionary");
    }
}

static void a_damaged_checkpoint_is_discarded(void **state) {
    cut_learning(*state, LEARN);
    damage_piece(*state, "cut/dictionary", 0);
    g_autofree char *log = finish(*state, "cut", LEARN);
    assert_contains(log, "checkpoint is damaged");
    assert_contains(log, "round 1 of 4");
    assert_undisturbed(*state, "dictionary");
}

static void a_piece_of_another_origin_is_passed_over(void **state) {
    gsc_checkpoint one = {NULL, *state, {"one"}, .since = 0},
                   other = {NULL, *state, {"other"}, .since = 0};
    assert_true(gsc_checkpoint_write(&one, 3, g_variant_new_uint32(7), NULL));
    assert_null(gsc_checkpoint_read(&other, 3, "u"));
    assert_null(gsc_checkpoint_read(&one, 3, "d"));
    g_autoptr(GVariant) value = gsc_checkpoint_read(&one, 3, "u");
    assert_int_equal(g_variant_get_uint32(value), 7);
}

/* Fills "whole", and kills a run in "cut" as it stores the 270 training vectors of 64 words. */
static void cut_encoding(const char *folder) {
    g_autofree char *data = g_build_filename(folder, "data", NULL);
    gratings_write(data, 90);
    folder_write(
        folder, "c.yaml",
        "dataset.path: data\ntree: {branching: 8, depth: 2}\n"
        "descriptor.step: 16\nsample.max: 900\ndictionary.rounds: 0\ncoding.lambda: 0.003\n",
        -1);
    g_free(finish(folder, "whole", "--until encode"));
    g_free(finish(folder, "cut", "--until dictionary"));
    g_free(run_within(folder, (limits){50000, 0}, true, "cut", "--until encode"));
}

static void encoding_goes_on_without_its_saved_images(void **state) {
    cut_encoding(*state);
    g_autofree char *cache = g_build_filename(*state, "cut", NULL);
    g_autofree char *data = g_build_filename(*state, "data", NULL);
    g_autofree char *file = g_build_filename(*state, "c.yaml", NULL);
    gsc_context context = {.cache = cache, .threads = 2};
    gsc_config config = gsc_config_defaults();
    g_auto(gsc_checked_dataset) checked = {0};
    gsc_plan plan;
    g_auto(gsc_run) run = {.plan = &plan};
    assert_int_equal(gsc_kernel_resolve(&context.kernel, NULL), GSC_OK);
    assert_true(gsc_config_read(&config, file, NULL) &&
                gsc_checked_find(&checked, data, &config, NULL) &&
                gsc_plan_make(&plan, &context, &checked, &config, GSC_STAGE_ENCODE, NULL));
    folder_remove_entry(data, "JPEGImages/train_000.png");
    assert_true(gsc_run_execute(&run, NULL));
    assert_undisturbed(*state, "encode");
}

static void encoding_redoes_a_damaged_piece(void **state) {
    cut_encoding(*state);
    damage_piece(*state, "cut/encode", 0);
    g_autofree char *warned = run_within(*state, (limits){50000, 0}, true, "cut", "--until encode");
    assert_contains(warned, "checkpoint is damaged");
    assert_null(strstr(warned, "resuming"));
    g_autofree char *log = finish(*state, "cut", "--until encode");
    assert_contains(log, "encode train: resuming after");
    assert_undisturbed(*state, "encode");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        project_test(learning_goes_on_after_its_last_round),
        project_test(a_damaged_checkpoint_is_discarded),
        folder_test(a_piece_of_another_origin_is_passed_over),
        folder_test(encoding_goes_on_without_its_saved_images),
        folder_test(encoding_redoes_a_damaged_piece),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
