#include "page/report.h"

#include "page/text.h"
#include "system/file.h"

bool gsc_report_start(gsc_report *report, const gsc_report_options *options, GError **error) {
    *report = (gsc_report){
        .options = options,
        .output = {.folder.path = options->folder, .is_report = true, .context = options->context},
        .body = g_string_new(NULL),
        .contents = g_string_new(NULL),
        .methods = g_ptr_array_new_with_free_func(g_free),
        .drawings = g_array_new(false, false, sizeof(gsc_drawing))};
    g_array_set_clear_func(report->drawings, gsc_drawing_clear);
    return gsc_output_open(&report->output, error);
}

void gsc_report_clear(gsc_report *report) {
    if (!report->options)
        return;
    gsc_output_close(&report->output);
    g_string_free(report->body, true);
    g_string_free(report->contents, true);
    g_array_unref(report->drawings);
    g_ptr_array_unref(report->methods);
    g_clear_error(&report->error);
    *report = (gsc_report){0};
}

void gsc_report_section(gsc_report *report, const char *heading) {
    report->sections++;
    gsc_append_html(report->contents, "<a href=\"#s%zu\">%s</a>\n", report->sections, heading);
    gsc_append_html(report->body, "<h2 id=\"s%zu\">%s</h2>\n", report->sections, heading);
}

void gsc_report_note(gsc_report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    gsc_append_html(report->body, "<p>%s</p>\n", text);
}

void gsc_report_file(gsc_report *report, const char *name, const GString *text) {
    g_autofree char *path = g_build_filename(report->output.staging, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    if (!report->error && gsc_folder_make(folder, &report->error))
        gsc_file_write(path, &(gsc_file_part){text->str, text->len}, 1, &report->error);
}

void gsc_report_csv(gsc_report *report, const char *name, const gsc_table *table) {
    g_autoptr(GString) text = g_string_new(NULL);
    gsc_table_append_csv(text, table);
    if (gsc_table_rows(table))
        gsc_report_file(report, name, text);
}

static void show(gsc_report *report, const char *heading, const gsc_grid *grid, const char *note) {
    if (heading) {
        gsc_report_section(report, heading);
        gsc_report_note(report, "%s", note);
    }
    gsc_grid_append_html(report->body, grid);
}

void gsc_report_table(gsc_report *report, const char *heading, gsc_table *table, int decimals,
                      const char *note) {
    for (size_t i = 0; i < table->decimals->len; i++)
        g_array_index(table->decimals, int, i) =
            MIN(g_array_index(table->decimals, int, i), decimals);
    g_auto(gsc_grid) grid = gsc_grid_of(table);
    if (gsc_table_rows(table))
        show(report, heading, &grid, note);
}

void gsc_report_grid(gsc_report *report, const char *heading, const char *stem,
                     const gsc_grid *grid, const char *note) {
    for (int latex = 0; latex < 2; latex++) {
        g_autofree char *name = g_strconcat(stem, latex ? ".tex" : ".md", NULL);
        g_autoptr(GString) text = g_string_new(NULL);
        (latex ? gsc_grid_append_latex : gsc_grid_append_markdown)(text, grid, note);
        gsc_report_file(report, name, text);
    }
    if (heading)
        show(report, heading, grid, note);
}

void gsc_report_config(gsc_report *report, const char *heading, json_t *config) {
    if (!json_object_size(config))
        return;
    gsc_report_section(report, heading);
    g_string_append(report->body, "<dl>\n");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(config, key, value) {
        g_autofree char *text = gsc_value_text(value);
        gsc_append_html(report->body, "<div><dt>%s</dt><dd>%s</dd></div>\n", key, text);
    }
    g_string_append(report->body, "</dl>\n");
}

void gsc_report_page(gsc_report *report, const char *name, const char *title, const char *subtitle,
                     const char *body) {
    g_autoptr(GString) page = g_string_new(gsc_head_html);
    gsc_append_html(page, "<title>%s</title>\n</head>\n<body>\n<h1>%s</h1>\n<p>%s</p>\n", title,
                    title, subtitle);
    g_string_append_printf(page, "%s</body>\n</html>\n", body);
    gsc_report_file(report, name, page);
}

bool gsc_report_finish(gsc_report *report, const char *title, const char *subtitle,
                       GError **error) {
    const gsc_report_options *options = report->options;
    const bool drawn =
        !report->error && gsc_draw_all(report->drawings, &report->output, report->body);
    g_autofree char *body =
        g_strdup_printf("<nav>\n%s</nav>\n%s", report->contents->str, report->body->str);
    gsc_report_page(report, GSC_REPORT_FILE, title, subtitle, body);
    if (report->error) {
        g_propagate_error(error, g_steal_pointer(&report->error));
        return false;
    }
    if (options->figure && !report->styled)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "this report has no figure named '%s'",
                          options->figure);
    if (options->all_drawn)
        *options->all_drawn = drawn;
    return gsc_output_commit(&report->output, GSC_REPORT_FILE, error);
}
