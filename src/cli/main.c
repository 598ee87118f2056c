/* Finds the command, runs it, and turns its error into a message and an exit status. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/command.h"

enum { EXIT_USAGE = 2 };

static const gsc_command *const commands[] = {
    &gsc_check_command,   &gsc_run_command,      &gsc_sweep_command,  &gsc_report_command,
    &gsc_predict_command, &gsc_evaluate_command, &gsc_encode_command, &gsc_cache_command,
    &gsc_score_command,   &gsc_extract_command,  &gsc_code_command,   NULL};

static void print_usage(FILE *stream) {
    fputs("Usage: gsc COMMAND [ARGUMENTS]\n\n"
          "Image classification by group sparse coding.\n\nCommands:\n",
          stream);
    for (const gsc_command *const *command = commands; *command; command++)
        fprintf(stream, "  %-9s%s\n", (*command)->name, (*command)->summary);
    fputs("\n'gsc COMMAND --help' says more, and 'gsc --version' shows the version.\n", stream);
}

static void dispatch(char **arguments, GError **error) {
    const gsc_command *const *command = commands;
    while (*command && !g_str_equal(arguments[0], (*command)->name))
        command++;
    g_autofree char *name = g_strconcat("gsc ", arguments[0], NULL);
    g_set_prgname(name);
    gsc_invocation call = {.command = *command, .arguments = g_strdupv(arguments)};
    if (call.command)
        call.command->run(&call, error);
    else if (g_str_equal(arguments[0], "--version"))
        gsc_print_version();
    else if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, arguments[0]))
        print_usage(stdout);
    else
        gsc_refuse(error, GSC_FAILURE_USAGE, "'%s' is not a command; see 'gsc --help'",
                   arguments[0]);
    g_strfreev(call.arguments);
    g_free(call.output);
    g_free(call.cache);
}

/* With SIGXFSZ caught, a write past `ulimit -f` fails like any other, and the error names the file.
 * SIG_IGN would be inherited by gnuplot, which would then leave cut pictures and report success. */
static void ignore_signal(int number G_GNUC_UNUSED) {}

/* GLib cannot go on when it fails to allocate, and would abort. */
static void on_fatal(const char *domain G_GNUC_UNUSED, GLogLevelFlags level G_GNUC_UNUSED,
                     const char *text, void *data G_GNUC_UNUSED) {
    gsc_terminal_erase();
    fprintf(stderr, "gsc: %s\n", strstr(text, "allocate") ? "out of memory" : text);
    _Exit(EXIT_FAILURE);
}

int main(int argc, char **argv) {
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = ignore_signal}, NULL);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_fatal, NULL);
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    g_autoptr(GError) error = NULL;
    dispatch(argv + 1, &error);
    gsc_terminal_end(&error);
    if (!error)
        return EXIT_SUCCESS;
    return g_error_matches(error, GSC_FAILURE, GSC_FAILURE_USAGE) ? EXIT_USAGE : EXIT_FAILURE;
}
