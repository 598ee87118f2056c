#include "report/run_report.h"

#include <math.h>

#include "report/bootstrap.h"
#include "report/confusion_matrix.h"
#include "report/results.h"
#include "report/run_figures.h"
#include "report/study.h"
#include "report/text.h"

static const char *text_of(const json_t *object, const char *field) {
    const char *text = json_string_value(json_object_get(object, field));
    return text ? text : "";
}

static void add_headlines(gsc_report *report, json_t *result) {
    g_autoptr(json_t) alone = json_pack("[O]", result);
    g_autofree char *interval = gsc_interval_text(gsc_bootstrap_interval(alone, NULL));
    g_autofree char *remark = interval ? g_strconcat("95%: ", interval, NULL) : NULL;
    gsc_report_card(report, g_str_equal(text_of(result, "split"), "test") ? "Test mAP" : "mAP", 4,
                    gsc_json_get_number(result, "map"), remark);
    gsc_report_card(report, "Val mAP", 4, gsc_json_get_number(result, "val_map"), NULL);
    g_autofree char *by_class = g_strdup_printf("%.4f averaged by class",
                                                gsc_json_get_number(result, "mean_class_accuracy"));
    gsc_report_card(report, "Accuracy", 4, gsc_json_get_number(result, "accuracy"), by_class);
    gsc_report_card(report, "Dictionary size", 0, gsc_json_get_number(result, "dictionary_size"),
                    "words");
    gsc_report_card(report, "Non-zeros an image", 1, gsc_json_get_number(result, "mean_nonzeros"),
                    "the mean on test");
    gsc_report_card(report, "C", GSC_SHORTEST, gsc_json_get_number(result, "c"), "chosen on val");
    gsc_report_card(report, "Images skipped", 0, gsc_json_get_number(result, "skipped_images"),
                    "as unreadable");
    const json_t *warnings = json_object_get(result, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        g_autofree char *warning = gsc_value_text(json_array_get(warnings, i));
        gsc_append_html(report->body, "<p class=\"problem\">%s</p>\n", warning);
    }
}

static void add_ranking(GString *html, const json_t *class, const json_t *thumbnails) {
    const json_t *top = json_object_get(class, "top");
    gsc_append_html(html, "<div class=\"ranking\"><b>%s</b>\n", text_of(class, "name"));
    for (size_t i = 0; i < json_array_size(top); i++) {
        const json_t *image = json_array_get(top, i);
        const char *id = text_of(image, "id");
        const char *verdict = json_is_true(json_object_get(image, "correct")) ? "right" : "wrong";
        if (!thumbnails)
            gsc_append_html(html, "<small class=\"%s\">%s</small>\n", verdict, id);
        else
            gsc_append_html(html,
                            "<span class=\"%s\"><img alt=\"%s, %s\" title=\"%s, score %.3f\" "
                            "src=\"data:image/jpeg;base64,%s\"></span>\n",
                            verdict, id, verdict, id, gsc_json_get_number(image, "score"),
                            text_of(thumbnails, id));
    }
    g_string_append(html, "</div>\n");
}

static void add_rankings(gsc_report *report, const json_t *details) {
    const json_t *classes = json_object_get(details, "classes");
    if (!json_array_size(classes))
        return;
    gsc_report_section(report, "Top-ranked images");
    gsc_report_note(report, "Each class's highest-scoring test images, from the left. A red cross "
                            "marks a mistake: an image that does not hold the class.");
    for (size_t k = 0; k < json_array_size(classes); k++)
        if (json_array_size(json_object_get(json_array_get(classes, k), "top")))
            add_ranking(report->body, json_array_get(classes, k),
                        json_object_get(details, "thumbnails"));
}

static void add_words(gsc_report *report, const json_t *words) {
    if (!json_array_size(words))
        return;
    gsc_report_section(report, "Words");
    gsc_report_note(report,
                    "The %zu most used words. Each is shown by the training patches that match it "
                    "best, under its index and the share of training images that use it.",
                    json_array_size(words));
    g_string_append(report->body, "<div class=\"words\">\n");
    for (size_t j = 0; j < json_array_size(words); j++) {
        const json_t *word = json_array_get(words, j), *patches = json_object_get(word, "patches");
        gsc_append_html(report->body, "<div><small>%.0f &middot; %.0f%%</small>",
                        gsc_json_get_number(word, "word"),
                        100 * gsc_json_get_number(word, "share"));
        for (size_t i = 0; json_is_string(json_array_get(patches, i)); i++)
            gsc_append_html(report->body, "<img alt=\"\" src=\"data:image/jpeg;base64,%s\">",
                            json_string_value(json_array_get(patches, i)));
        g_string_append(report->body, "</div>\n");
    }
    g_string_append(report->body, "</div>\n");
}

static void add_mosaic(gsc_report *report, const char *png) {
    if (!*png)
        return;
    gsc_report_section(report, "Dictionary");
    gsc_report_note(report, "The first 400 words as patches, each stretched to its own range.");
    gsc_append_html(report->body,
                    "<img alt=\"The words\" width=\"600\" style=\"image-rendering: pixelated\" "
                    "src=\"data:image/png;base64,%s\">\n",
                    png);
}

static void add_skipped(gsc_report *report, const json_t *skipped) {
    if (!json_array_size(skipped))
        return;
    g_auto(gsc_table) table = gsc_table_new();
    for (size_t i = 0; i < json_array_size(skipped); i++) {
        gsc_table_row(&table);
        gsc_table_text(&table, "split", text_of(json_array_get(skipped, i), "split"));
        gsc_table_text(&table, "reason", text_of(json_array_get(skipped, i), "reason"));
    }
    gsc_report_section(report, "Skipped images");
    gsc_table_append_html(report->body, &table);
}

static void add_stages(gsc_report *report, const json_t *result) {
    const json_t *stages = json_object_get(result, "stages");
    if (!json_array_size(stages))
        return;
    g_auto(gsc_table) table = gsc_table_new();
    for (size_t i = 0; i < json_array_size(stages); i++) {
        const json_t *stage = json_array_get(stages, i);
        gsc_table_row(&table);
        gsc_table_text(&table, "stage", text_of(stage, "name"));
        gsc_table_number(&table, "seconds to compute", 2,
                         gsc_json_get_number(stage, "compute_seconds"));
        gsc_table_number(&table, "seconds in this run", 2, gsc_json_get_number(stage, "seconds"));
        gsc_table_text(&table, "",
                       json_is_true(json_object_get(stage, "cached")) ? "cached" : NULL);
    }
    gsc_report_section(report, "Stage times");
    gsc_report_note(report, "Threads: %.0f. Kernel: %s. Peak memory: %.0f MB.",
                    gsc_json_get_number(result, "threads"), text_of(result, "kernel"),
                    gsc_json_get_number(result, "peak_memory_bytes") / 1e6);
    gsc_table_append_html(report->body, &table);
}

static char *subtitle_of(const json_t *result) {
    const json_t *config = json_object_get(result, "config");
    const char *until = text_of(result, "until");
    GString *text = g_string_new(NULL);
    if (config)
        g_string_printf(text, "Method %s with %s descriptors, on %s. ",
                        text_of(config, "coding.method"), text_of(config, "descriptor.type"),
                        text_of(config, "dataset.path"));
    json_t *images = json_object_get(result, "images");
    for (void *at = json_object_iter(images); at; at = json_object_iter_next(images, at))
        g_string_append_printf(text, "%.0f %s%s", json_number_value(json_object_iter_value(at)),
                               json_object_iter_key(at),
                               json_object_iter_next(images, at) ? ", " : " images. ");
    const json_t *drawn = json_object_get(result, "drawn_splits");
    for (size_t i = 0; json_is_string(json_array_get(drawn, i)); i++)
        g_string_append_printf(text, "The %s split was drawn from train. ",
                               json_string_value(json_array_get(drawn, i)));
    if (*until && !g_str_equal(until, "score"))
        g_string_append_printf(text, "Stopped after %s. ", until);
    g_string_append_printf(text, "Made by gsc\u00a0%s.", text_of(result, "version"));
    return g_string_free(text, false);
}

bool gsc_run_report_write(const char *source, const gsc_report_options *options, GError **error) {
    g_autofree char *result_path = g_build_filename(source, GSC_RESULT_FILE, NULL);
    g_autofree char *details_path = g_build_filename(source, GSC_DETAILS_FILE, NULL);
    g_auto(gsc_report) report = {0};
    if (!gsc_report_start(&report, options, error))
        return false;
    g_autoptr(json_t) result = gsc_json_read(result_path, GSC_RESULT_FORMAT, error);
    if (!result)
        return false;
    g_autoptr(json_t) details = g_file_test(details_path, G_FILE_TEST_EXISTS)
                                    ? gsc_json_read(details_path, GSC_DETAILS_FORMAT, error)
                                    : json_object();
    if (!details)
        return false;

    add_headlines(&report, result);
    gsc_report_ap(&report, result);
    gsc_report_confusion(&report, result);
    gsc_report_precision_recall(&report, result, json_object_get(details, "classes"));
    add_rankings(&report, details);
    gsc_report_learning_curve(&report, result);
    add_words(&report, json_object_get(details, "words"));
    add_mosaic(&report, text_of(result, "mosaic"));
    add_skipped(&report, json_object_get(result, "skipped"));
    add_stages(&report, result);
    gsc_report_config(&report, "Config", json_object_get(result, "config"), NULL);
    g_autofree char *title = gsc_folder_title(source), *subtitle = subtitle_of(result);
    return gsc_report_finish(&report, title, subtitle, error);
}
