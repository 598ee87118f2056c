#include "cli/command.h"

#include <stdlib.h>
#include <unistd.h>

#include <omp.h>

#include "cli/terminal.h"
#include "config/keys.h"
#include "config/stock.h"
#include "core/blas.h"
#include "kernels/cpu.h"
#include "model/model.h"
#include "storage/cache.h"
#include "system/file.h"

enum { HELP_WIDTH = 80 };

void gsc_print_version(void) {
    printf("gsc %s\n", gsc_version());
}

/* Starts a new line, and fills indented lines with the words. */
static void print_words(char *const *words, int indent) {
    for (size_t column = HELP_WIDTH; *words; words++) {
        if (column + 1 + strlen(*words) > HELP_WIDTH)
            column = (size_t)printf("\n%*s", indent - 1, "") - 1;
        column += (size_t)printf(" %s", *words);
    }
    putchar('\n');
}

static void print_help(const gsc_command *command, GOptionContext *parser) {
    g_autofree char *usage = g_option_context_get_help(parser, false, NULL);
    fputs(usage, stdout);
    g_auto(GStrv) names = gsc_stock_names(
        strstr(command->arguments, "EXPERIMENT") ? GSC_STOCK_AND_EXPERIMENTS : GSC_STOCK_CONFIGS);
    if (*names && g_str_has_prefix(command->arguments, "CONFIG")) {
        fputs("Stock names, which stand for a file:", stdout);
        print_words(names, 2);
        putchar('\n');
    }
    if (command->takes_keys)
        puts("Keys, with their defaults:");
    for (const gsc_key *key = gsc_keys; command->takes_keys && key->name; key++) {
        g_autofree char *range = gsc_key_range(key);
        g_autofree char *text = g_strdup_printf("%s Takes %s.", key->help, range);
        g_auto(GStrv) words = g_strsplit(text, " ", 0);
        printf("  %s=%s", key->name, key->standard);
        print_words(words, 6);
    }
}

static void print_defaults(void) {
    g_autoptr(json_t) defaults = gsc_config_defaults_as_json();
    g_autofree char *line = gsc_json_line(defaults);
    puts(line);
}

bool gsc_parse_choice(const char *flag, const char *value, const char *const *names, int *choice,
                      GError **error) {
    for (int i = 0; names[i]; i++)
        if (g_str_equal(value, names[i])) {
            *choice = i;
            return true;
        }
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    return gsc_refuse(error, GSC_FAILURE_USAGE, "%s must be one of %s, not '%s'", flag, list,
                      value);
}

/* OpenMP's own default is 1 here; see loading.c. */
static int default_threads(void) {
    g_auto(GStrv) environment = g_get_environ();
    const char *text = g_environ_getenv(environment, "OMP_NUM_THREADS");
    const long asked = text ? strtol(text, NULL, 10) : 0;
    return (int)MIN(asked > 0 ? asked : omp_get_num_procs(), GSC_THREAD_LIMIT);
}

static bool start_blas(gsc_invocation *call, GError **error) {
    static const char *const without[] = {"cache", "check", "report", "score", NULL};
    const int wanted = call->context.threads, threads = (int)gsc_blas_threads((size_t)wanted);
    call->context.threads = threads;
    if (g_strv_contains(without, call->command->name))
        return true;
    if (threads < wanted)
        gsc_say(&call->context, "using %d of %d threads, as OpenBLAS's build or ulimit allows",
                threads, wanted);
    return gsc_succeeded(gsc_blas_check(gsc_cause()), error) &&
           gsc_try(error, gsc_blas_reserve, (size_t)threads);
}

static bool start_context(gsc_invocation *call, const char *kernel, GError **error) {
    gsc_context *context = &call->context;
    if (context->threads < 1 || context->threads > GSC_THREAD_LIMIT)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "--threads must be from 1 to %d, not %d",
                          GSC_THREAD_LIMIT, context->threads);
    if ((call->output && !*call->output) || (call->cache && !*call->cache))
        return gsc_refuse(error, GSC_FAILURE_USAGE, "-o and --cache must not be empty");
    if (!call->cache)
        call->cache = gsc_cache_default();
    context->cache = call->cache;

    int choice = GSC_KERNEL_AUTO;
    if (kernel && !gsc_parse_choice("--kernel", kernel, gsc_kernel_names, &choice, error))
        return false;
    context->kernel = call->kernel = (gsc_kernel)choice;
    if (!start_blas(call, error))
        return false;
    return gsc_kernel_resolve(&context->kernel, gsc_cause()) == GSC_OK ||
           gsc_refuse(error, GSC_FAILURE_USAGE, "--kernel: %s", gsc_cause()->message);
}

/* GLib leaves "--" in place if an argument after it starts with a dash. */
static void drop_separator(GStrv arguments) {
    while (*arguments && !g_str_equal(*arguments, "--"))
        arguments++;
    g_free(*arguments);
    for (; *arguments; arguments++)
        arguments[0] = arguments[1];
}

bool gsc_parse_flags(gsc_invocation *call, const GOptionEntry *flags, size_t least, size_t most,
                     GError **error) {
    const gsc_command *command = call->command;
    g_autofree char *kernel = NULL;
    gboolean quiet = false, verbose = false, progress = false, help = false, version = false;
    call->context.threads = default_threads();
    const GOptionEntry common[] = {
        {"output", 'o', command->why_no_o ? G_OPTION_FLAG_HIDDEN : 0, G_OPTION_ARG_FILENAME,
         &call->output, "Where to write", "PATH"},
        {"threads", 0, 0, G_OPTION_ARG_INT, &call->context.threads,
         "Threads to use (default: every core)", "N"},
        {"cache", 0, 0, G_OPTION_ARG_FILENAME, &call->cache,
         "The stage cache (default: ~/.cache/gsc)", "DIR"},
        {"kernel", 0, 0, G_OPTION_ARG_FILENAME, &kernel, "auto, portable, avx2 or avx512", "NAME"},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &quiet, "Show only warnings and errors", NULL},
        {"verbose", 'v', 0, G_OPTION_ARG_NONE, &verbose, "Show every stage and round", NULL},
        {"progress", 0, 0, G_OPTION_ARG_NONE, &progress, "Give progress as lines, for a program",
         NULL},
        {"help", 'h', 0, G_OPTION_ARG_NONE, &help, "Show this help", NULL},
        {"version", 0, 0, G_OPTION_ARG_NONE, &version, "Show the version", NULL},
        {0},
    };
    g_autoptr(GOptionContext) parser = g_option_context_new(command->arguments);
    g_option_context_set_help_enabled(parser, false);
    g_option_context_set_summary(parser, command->details);
    if (flags)
        g_option_context_add_main_entries(parser, flags, NULL);
    g_option_context_add_main_entries(parser, common, NULL);

    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(parser, &call->arguments, &cause))
        return gsc_refuse(error, GSC_FAILURE_USAGE, "%s; see 'gsc %s --help'", cause->message,
                          command->name);
    if (call->json)
        gsc_terminal_start_answer();
    if (help && call->json)
        print_defaults();
    else if (help)
        print_help(command, parser);
    else if (version)
        gsc_print_version();
    if (help || version)
        exit(EXIT_SUCCESS);

    if (call->output && command->why_no_o)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "gsc %s takes no -o; %s", command->name,
                          command->why_no_o);
    drop_separator(call->arguments);
    const size_t count = g_strv_length(call->arguments) - 1;
    if (count < least || count > most)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "too %s arguments; usage: gsc %s %s",
                          count < least ? "few" : "many", command->name, command->arguments);
    gsc_terminal_attach(&call->context, progress,
                        quiet     ? GSC_LEVEL_WARNING
                        : verbose ? GSC_LEVEL_DETAIL
                                  : GSC_LEVEL_STAGE);
    return start_context(call, kernel, error);
}

static bool is_npy(const char *path) {
    static const char magic[] = "\x93NUMPY";
    char start[sizeof magic] = "";
    size_t size = 0;
    g_autoptr(FILE) file = gsc_file_open(path, &size, NULL);
    return file && (!size || (fgets(start, sizeof start, file) && g_str_equal(start, magic)));
}

bool gsc_check_array_output(const char *path, const char *const *inputs, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (access(folder, W_OK) != 0)
        return gsc_file_refuse(error, "write", path);
    if (access(path, F_OK) != 0)
        return true;
    for (; *inputs; inputs++)
        if (gsc_file_same(*inputs, path))
            return gsc_refuse(error, GSC_FAILURE_USAGE, "-o %s would replace an input", path);
    g_autofree char *manifest = g_build_filename(folder, GSC_MODEL_MANIFEST, NULL);
    if (g_file_test(manifest, G_FILE_TEST_EXISTS))
        return gsc_refuse(error, GSC_FAILURE_USAGE, "-o %s would replace a model's file", path);
    return is_npy(path) ||
           gsc_refuse(error, GSC_FAILURE_USAGE,
                      "-o %s would replace something that is not a .npy file", path);
}
