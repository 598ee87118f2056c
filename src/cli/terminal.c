#include "cli/terminal.h"

#include <unistd.h>

#include "formats/json.h"
#include "system/file.h"

static const double LIVE_SECONDS = 0.2, LOG_SECONDS = 15;

/* The live line is written with wrapping off, so that it stays one line in a narrow window. */
#define ERASE "\r\033[K"
#define UNWRAPPED(text) "\033[?7l" text "\033[?7h"

/* A process has one stderr. */
static struct {
    gsc_level least;
    bool live, lines, drawn;
    char heading[64];
    double started, shown;
    json_t *answer; /* or NULL */
} terminal;

void gsc_terminal_erase(void) {
    if (terminal.drawn)
        fputs(ERASE, stderr);
    terminal.drawn = false;
}

static json_t *text_of(const char *bytes) {
    g_autofree char *text = g_utf8_make_valid(bytes, -1);
    return json_string(text);
}

static void on_message(gsc_level level, const char *text, void *listener G_GNUC_UNUSED) {
    static const char *const prefixes[] = {
        [GSC_LEVEL_WARNING] = "gsc: warning: ", [GSC_LEVEL_ERROR] = "gsc: "};
    if (level == GSC_LEVEL_HEADING)
        g_snprintf(terminal.heading, sizeof terminal.heading, "%.*s: ", (int)strcspn(text, ":"),
                   text);
    if (terminal.answer && level >= GSC_LEVEL_WARNING)
        json_array_append_new(
            json_object_get(terminal.answer, level == GSC_LEVEL_ERROR ? "errors" : "warnings"),
            text_of(text));
    const bool passing = terminal.live && terminal.least > GSC_LEVEL_DETAIL;
    if (level < terminal.least || (passing && level < GSC_LEVEL_NOTICE))
        return;
    gsc_terminal_erase();
    fprintf(stderr, "%s%s\n", prefixes[level] ? prefixes[level] : "", text);
}

static char *progress_text(const char *label, size_t done, size_t total, double seconds) {
    if (!done)
        return g_strdup(label);
    const double share = (double)done / total;
    const long left = (long)(seconds * (1 - share) / share + 0.5);
    return g_strdup_printf("%s: %.0f%%, %ld:%02ld left", label, 100 * share, left / 60, left % 60);
}

static bool on_progress(const char *label, size_t done, size_t total,
                        void *listener G_GNUC_UNUSED) {
    const double now = gsc_seconds();
    if (!done)
        terminal.started = now;
    else if (now - terminal.shown < (terminal.live || terminal.lines ? LIVE_SECONDS : LOG_SECONDS))
        return true;
    terminal.shown = now;
    g_autofree char *text = progress_text(label, done, total, now - terminal.started);
    if (terminal.lines)
        fprintf(stderr, "progress %zu %zu %s%s\n", done, total, terminal.heading, label);
    else if (terminal.live)
        fprintf(stderr, ERASE UNWRAPPED("%s%s"), terminal.heading, text);
    else if (done)
        on_message(GSC_LEVEL_DETAIL, text, NULL);
    terminal.drawn = terminal.live;
    return true;
}

void gsc_terminal_attach(gsc_context *context, bool lines, gsc_level least) {
    terminal.lines = lines;
    terminal.least = least;
    terminal.live = !lines && least < GSC_LEVEL_WARNING && isatty(STDERR_FILENO) &&
                    g_strcmp0(g_getenv("TERM"), "dumb");
    context->on_message = on_message;
    context->on_progress = on_progress;
}

void gsc_terminal_start_answer(void) {
    terminal.answer = json_pack("{s[]s[]}", "warnings", "errors");
}

void gsc_terminal_result(const char *folder, const char *text) {
    gsc_terminal_erase();
    if (!terminal.answer) {
        fputs(text, stdout);
        return;
    }
    json_object_set_new(terminal.answer, "folder", folder ? text_of(folder) : json_null());
    json_object_set_new(terminal.answer, "text", text_of(text));
}

void gsc_terminal_end(GError **error) {
    gsc_terminal_erase();
    if (*error)
        on_message(GSC_LEVEL_ERROR, (*error)->message, NULL);
    if (terminal.answer && json_dumpf(terminal.answer, stdout, 0) == 0)
        putchar('\n');
    if (!*error && (fflush(stdout) != 0 || ferror(stdout)) &&
        !gsc_file_refuse(error, "write", "the standard output"))
        on_message(GSC_LEVEL_ERROR, (*error)->message, NULL);
}
