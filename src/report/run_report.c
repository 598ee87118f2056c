#include "report/run_report.h"

#include "page/paths.h"
#include "page/text.h"
#include "report/run_sections.h"

static void add_warnings(gsc_report *report, const json_t *result) {
    const json_t *warnings = json_object_get(result, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        g_autofree char *warning = gsc_value_text(json_array_get(warnings, i));
        gsc_append_html(report->body, "<p class=\"problem\">%s</p>\n", warning);
    }
}

static void add_data(gsc_report *report, const json_t *result) {
    const char *layout = gsc_json_get_text(result, "layout");
    if (*layout) {
        gsc_report_section(report, "Data");
        gsc_report_note(report, "Read as %s. Files left out: %.0f.", layout,
                        gsc_json_get_number(result, "left_out_files"));
    }
    json_t *copies = json_object_get(result, "copies");
    for (void *at = json_object_iter(copies); at; at = json_object_iter_next(copies, at))
        gsc_report_note(report, "Images in %s that are copies of one in an earlier split: %.0f.",
                        json_object_iter_key(at), json_number_value(json_object_iter_value(at)));
    const json_t *skipped = json_object_get(result, "skipped");
    for (size_t i = 0; i < json_array_size(skipped); i++)
        gsc_report_note(report, "Skipped in %s: %s",
                        gsc_json_get_text(json_array_get(skipped, i), "split"),
                        gsc_json_get_text(json_array_get(skipped, i), "reason"));
}

static void add_stages(gsc_report *report, const json_t *result) {
    const json_t *stages = json_object_get(result, "stages");
    g_auto(gsc_table) table = gsc_table_new();
    for (size_t i = 0; i < json_array_size(stages); i++) {
        const json_t *stage = json_array_get(stages, i);
        gsc_table_row(&table);
        gsc_table_text(&table, "stage", gsc_json_get_text(stage, "name"));
        gsc_table_number(&table, "seconds to compute", 2,
                         gsc_json_get_number(stage, "compute_seconds"));
        gsc_table_number(&table, "seconds in this run", 2, gsc_json_get_number(stage, "seconds"));
        gsc_table_text(&table, "",
                       json_is_true(json_object_get(stage, "cached")) ? "cached" : NULL);
    }
    g_autofree char *machine =
        g_strdup_printf("Threads: %.0f. Kernel: %s. Peak memory: %.0f MB.",
                        gsc_json_get_number(result, "threads"), gsc_json_get_text(result, "kernel"),
                        gsc_json_get_number(result, "peak_memory_bytes") / 1e6);
    gsc_report_table(report, "Stage times", &table, 2, machine);
}

static char *subtitle_of(const json_t *result) {
    const json_t *config = json_object_get(result, "config");
    const char *until = gsc_json_get_text(result, "until");
    GString *text = g_string_new(NULL);
    if (config)
        g_string_printf(text, "Method %s with %s descriptors, on %s. ",
                        gsc_json_get_text(config, "coding.method"),
                        gsc_json_get_text(config, "descriptor.type"),
                        gsc_json_get_text(config, "dataset.path"));
    if (json_is_true(json_object_get(result, "evaluated")))
        g_string_append(text, "A stored model, scored on ");
    json_t *images = json_object_get(result, "images");
    for (void *at = json_object_iter(images); at; at = json_object_iter_next(images, at))
        g_string_append_printf(text, "%.0f %s%s", json_number_value(json_object_iter_value(at)),
                               json_object_iter_key(at),
                               json_object_iter_next(images, at) ? ", " : " images. ");
    if (json_is_true(json_object_get(config, "svm.retrain")) && json_object_get(result, "c"))
        g_string_append(text, "The final SVMs were trained on train and val together. ");
    if (gsc_json_get_number(config, "svm.folds") > 0 && json_object_get(result, "c"))
        g_string_append(text, "The val figures are from folds of train. ");
    const json_t *drawn = json_object_get(result, "drawn_splits");
    for (size_t i = 0; json_is_string(json_array_get(drawn, i)); i++)
        g_string_append_printf(text, "The %s split was drawn from train. ",
                               json_string_value(json_array_get(drawn, i)));
    if (*until && !g_str_equal(until, "score"))
        g_string_append_printf(text, "Stopped after %s. ", until);
    g_string_append_printf(text, "Made by gsc\u00a0%s.", gsc_json_get_text(result, "version"));
    return g_string_free(text, false);
}

char *gsc_run_report_write(const char *source, const gsc_report_options *options, GError **error) {
    g_auto(gsc_report) report = {0};
    if (!gsc_report_start(&report, options, error))
        return NULL;
    g_autoptr(json_t) result = gsc_json_read_in(source, GSC_RESULT_FILE, GSC_RESULT_FORMAT, error);
    g_autoptr(gsc_result) run = gsc_result_parse(result);
    run->folder = g_strdup(source);
    if (!result || !gsc_result_read_details(run, error))
        return NULL;
    g_autofree char *folder = gsc_folder_title(source);
    g_autofree char *title = gsc_clean_point_name(folder, run->config);
    gsc_clean_result(run->config, result, NULL);

    const json_t *classes = json_object_get(run->details, "classes");
    gsc_report_cards(&report, run->alone);
    gsc_report_extremes(&report, result, classes);
    add_warnings(&report, result);
    gsc_report_confusion(&report, result);
    gsc_report_ap(&report, run, classes);
    gsc_report_classes(&report, result, classes);
    gsc_report_precision_recall(&report, run->alone, NULL);
    gsc_report_pictures(&report, result, run->details, title);
    gsc_report_learning_curve(&report, result);
    add_data(&report, result);
    add_stages(&report, result);
    gsc_report_config(&report, "Config", run->config);
    g_autofree char *subtitle = subtitle_of(result);
    return gsc_report_finish(&report, title, subtitle, error) ? gsc_results_as_text(result) : NULL;
}

void gsc_run_report_add(const char *folder, const gsc_context *context) {
    g_autoptr(GError) cause = NULL;
    const gsc_report_options options = {.folder = folder, .context = context};
    g_free(gsc_run_report_write(folder, &options, &cause));
    if (cause)
        gsc_warn(context, "the results are whole, but their report was not written: %s",
                 cause->message);
}
