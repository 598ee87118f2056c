#include "report/run_sections.h"

#include "page/paths.h"
#include "page/text.h"

#define GSC_PICTURES_FILE "pictures.html"

static void add_picture(GString *gallery, const char *base64, const char *description) {
    if (*base64)
        gsc_append_html(gallery, "<img alt=\"\" title=\"%s\" src=\"data:image/jpeg;base64,%s\">",
                        description, base64);
}

/* Adds the class's ids to `names`, and its thumbnails, if there are any, to the gallery. */
static void add_ranking(GString *names, GString *gallery, const json_t *class, const char *field,
                        const json_t *thumbnails) {
    const json_t *top = json_object_get(class, field);
    g_autofree char *start = g_markup_printf_escaped("<div class=\"ranking\"><b>%s</b>\n",
                                                     gsc_json_get_text(class, "name"));
    g_string_append(names, start);
    g_string_append(gallery, start);
    for (size_t i = 0; i < json_array_size(top); i++) {
        const json_t *image = json_array_get(top, i);
        const char *id = gsc_json_get_text(image, "id");
        const char *verdict = json_is_true(json_object_get(image, "correct")) ? "right" : "wrong";
        g_autofree char *shown = gsc_clean_text("", id);
        g_autofree char *description = g_strdup_printf("%s, %s, score %.3f", shown, verdict,
                                                       gsc_json_get_number(image, "score"));
        gsc_append_html(names, "<small class=\"%s\">%s", verdict, shown);
        if (g_str_equal(field, "worst"))
            gsc_append_html(names, " (rank&nbsp;%.0f)", gsc_json_get_number(image, "rank"));
        g_string_append(names, "</small>\n");
        gsc_append_html(gallery, "<span class=\"%s\">", verdict);
        add_picture(gallery, gsc_json_get_text(thumbnails, id), description);
        g_string_append(gallery, "</span>\n");
    }
    g_string_append(names, "</div>\n");
    g_string_append(gallery, "</div>\n");
}

/* `field` names a list of images in each class. */
static void add_rankings(gsc_report *report, GString *gallery, const json_t *details,
                         const char *field, const char *heading, const char *note) {
    const json_t *classes = json_object_get(details, "classes");
    if (!json_object_get(json_array_get(classes, 0), field))
        return;
    gsc_report_section(report, heading);
    gsc_report_note(report, "%s", note);
    gsc_append_html(gallery, "<h2>%s</h2>\n<p>%s</p>\n", heading, note);
    for (size_t k = 0; k < json_array_size(classes); k++)
        if (json_array_size(json_object_get(json_array_get(classes, k), field)))
            add_ranking(report->body, gallery, json_array_get(classes, k), field,
                        json_object_get(details, "thumbnails"));
}

static void add_words(GString *gallery, const json_t *words) {
    if (!json_array_size(words))
        return;
    gsc_append_html(gallery,
                    "<h2>Words</h2>\n<p>The %zu most used words. Each is shown by the training "
                    "patches that match it best, under its index and the share of training images "
                    "that use it.</p>\n<div class=\"words\">\n",
                    json_array_size(words));
    for (size_t j = 0; j < json_array_size(words); j++) {
        const json_t *word = json_array_get(words, j), *patches = json_object_get(word, "patches");
        gsc_append_html(gallery, "<div><small>%.0f &middot; %.0f%%</small>",
                        gsc_json_get_number(word, "word"),
                        100 * gsc_json_get_number(word, "share"));
        for (size_t i = 0; json_is_string(json_array_get(patches, i)); i++)
            add_picture(gallery, json_string_value(json_array_get(patches, i)), "");
        g_string_append(gallery, "</div>\n");
    }
    g_string_append(gallery, "</div>\n");
}

static void add_mosaic(GString *gallery, const char *png) {
    if (*png)
        gsc_append_html(gallery,
                        "<h2>Dictionary</h2>\n<p>The first 400 words as patches, each stretched to "
                        "its own range.</p>\n"
                        "<img alt=\"The words\" width=\"600\" style=\"image-rendering: pixelated\" "
                        "src=\"data:image/png;base64,%s\">\n",
                        png);
}

void gsc_report_pictures(gsc_report *report, const json_t *result, const json_t *details,
                         const char *title) {
    g_autoptr(GString) gallery =
        g_string_new("<nav><a href=\"" GSC_REPORT_FILE "\">The report</a></nav>\n");
    add_rankings(report, gallery, details, "top", "Top-ranked images",
                 "Each class's highest-scoring test images, from the left. A red "
                 "cross marks a mistake: an image that does not hold the class.");
    add_rankings(report, gallery, details, "worst", "Worst-ranked positives",
                 "The images that hold a class and yet score lowest for it, from the left.");
    add_words(gallery, json_object_get(details, "words"));
    add_mosaic(gallery, gsc_json_get_text(result, "mosaic"));
    if (!strstr(gallery->str, "<img"))
        return;
    gsc_report_section(report, "Pictures");
    g_string_append(
        report->body,
        "<p>This page holds no photographs. The top-ranked images and the words' patches "
        "are in <a href=\"" GSC_PICTURES_FILE "\">" GSC_PICTURES_FILE "</a>.</p>\n");
    gsc_report_page(
        report, GSC_PICTURES_FILE, title,
        "This page holds the data set's pictures. Share it only where you may share them.",
        gallery->str);
}
