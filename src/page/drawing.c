#include "page/drawing.h"

#include "page/paths.h"
#include "page/text.h"
#include "system/file.h"

enum { SVG_SIZE_LIMIT = 1 << 28 };

void gsc_drawing_clear(void *pointer) {
    gsc_drawing *drawing = pointer;
    g_free(drawing->name);
    g_free(drawing->heading);
    g_clear_error(&drawing->cause);
}

/* It skips the user's start-up file, so that a figure depends on its script alone. A wheel brings
 * its own gnuplot. */
static bool run_gnuplot(const char *folder, const char *script, GError **error) {
    g_autofree char *own = gsc_installed_file("gnuplot/gnuplot");
    const char *arguments[] = {own ? own : "gnuplot", "--default-settings", script, NULL};
    g_autofree char *said = NULL;
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (!g_spawn_sync(folder, (char **)arguments, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &said,
                      &status, &cause))
        return gsc_refuse(error, GSC_FAILURE_WORK,
                          "gnuplot did not start; Debian has it as gnuplot-nox, and without root "
                          "'conda install -c conda-forge gnuplot' gets it (%s)",
                          cause->message);
    if (g_spawn_check_wait_status(status, &cause))
        return true;
    const char *last_line = strrchr(g_strstrip(said), '\n');
    g_autofree char *reason = g_utf8_make_valid(last_line ? last_line + 1 : said, -1);
    return gsc_refuse(error, GSC_FAILURE_WORK, "gnuplot failed: %s",
                      *reason ? reason : cause->message);
}

static char *file_name(const gsc_drawing *drawing, const char *kind) {
    return g_strdup_printf(GSC_FIGURE_FOLDER "/%s.%s", drawing->name, kind);
}

/* Drops what gnuplot left, and keeps the last report's pictures if they show the same. */
static void fall_back(const gsc_drawing *drawing, const gsc_output *output) {
    g_autofree char *csv = file_name(drawing, "csv"), *script = file_name(drawing, "gp");
    const bool same = gsc_output_repeats(output, csv) && gsc_output_repeats(output, script);
    for (const char *const *kind = (const char *[]){"svg", "pdf", "png", NULL}; *kind; kind++) {
        g_autofree char *name = file_name(drawing, *kind);
        g_autofree char *path = g_build_filename(output->staging, name, NULL);
        remove(path);
        if (same)
            gsc_output_keep(output, name);
    }
}

/* The SVG goes in as an image, so its ids cannot clash with another's and no script in it runs. */
static char *html_of(const gsc_drawing *drawing, const gsc_output *output) {
    g_autofree char *name = file_name(drawing, "svg");
    g_autofree char *path = g_build_filename(output->staging, name, NULL);
    size_t size = 0;
    g_autofree char *svg = gsc_file_read(path, SVG_SIZE_LIMIT, &size, NULL);
    g_autofree char *text =
        svg ? g_base64_encode((const guchar *)svg, size)
            : gsc_clean_failure(drawing->cause ? drawing->cause->message : "gnuplot wrote no SVG");
    GString *html = g_string_new(NULL);
    if (!svg)
        gsc_append_html(html, "<p class=\"problem\">This figure was not drawn: %s</p>\n", text);
    else if (drawing->has_photographs)
        gsc_append_html(html,
                        "<p>This page holds no photographs, and words can be parts of them. The "
                        "figure is <a href=\"%s\">%s</a>.</p>\n",
                        name, name);
    else
        gsc_append_html(html,
                        "<figure><img alt=\"%s\" width=\"%.0f\" "
                        "src=\"data:image/svg+xml;base64,%s\"></figure>\n",
                        drawing->heading, drawing->pixels, text);
    return g_string_free(html, false);
}

bool gsc_draw_all(GArray *drawings, const gsc_output *output, GString *page) {
    g_autofree char *folder = g_build_filename(output->staging, GSC_FIGURE_FOLDER, NULL);
#pragma omp parallel for num_threads(output->context->threads) schedule(dynamic)
    for (size_t i = 0; i < drawings->len; i++) {
        gsc_drawing *drawing = &g_array_index(drawings, gsc_drawing, i);
        g_autofree char *script = g_strconcat(drawing->name, ".gp", NULL);
        run_gnuplot(folder, script, &drawing->cause);
    }
    size_t undrawn = 0;
    for (size_t i = 0, length = page->len; i < drawings->len; i++) {
        const gsc_drawing *drawing = &g_array_index(drawings, gsc_drawing, i);
        if (drawing->cause)
            fall_back(drawing, output);
        if (drawing->cause && !undrawn++)
            gsc_warn(output->context,
                     "figure %s was not drawn: %s. The results and tables are whole, and "
                     "'gsc report' draws from them",
                     drawing->name, drawing->cause->message);
        g_autofree char *html = html_of(drawing, output);
        g_string_insert(page, (gssize)(drawing->place + page->len - length), html);
    }
    return !undrawn;
}
