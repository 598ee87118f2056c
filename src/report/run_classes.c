/* Why a class is good or bad: its interval, what its mistakes hold, and the size of its objects. */
#include <math.h>

#include "page/text.h"
#include "report/run_sections.h"

static const char *const bands[] = {"small", "medium", "large"};

static double ap_of(const json_t *result, const json_t *class) {
    return gsc_json_get_number(json_object_get(result, "ap"), gsc_json_get_text(class, "name"));
}

gsc_estimate gsc_class_interval(const json_t *result, const json_t *class) {
    return gsc_estimate_around(ap_of(result, class), gsc_json_get_number(class, "ap_sd"));
}

/* Such as "person 70% (usually 40%)". The caller frees it. */
static char *companions_of(const json_t *class) {
    const json_t *mistakes = json_object_get(class, "false_positives");
    const json_t *held = json_object_get(mistakes, "hold");
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(held); i++) {
        const json_t *other = json_array_get(held, i);
        if (gsc_json_get_number(other, "images") > 1) /* One image is no pattern. */
            g_string_append_printf(text, "%s%s %.0f%% (usually %.0f%%)", text->len ? ", " : "",
                                   gsc_json_get_text(other, "class"),
                                   100 * gsc_json_get_number(other, "images") /
                                       gsc_json_get_number(mistakes, "examined"),
                                   100 * gsc_json_get_number(other, "usual_share"));
    }
    return g_string_free(text, false);
}

/* The classes that have an AP and these details, with the lowest AP first. */
static json_t *worst_first(const json_t *result, const json_t *classes) {
    json_t *sorted = json_array();
    for (size_t k = 0; k < json_array_size(classes); k++) {
        json_t *class = json_array_get(classes, k);
        size_t place = json_array_size(sorted);
        while (place && ap_of(result, json_array_get(sorted, place - 1)) > ap_of(result, class))
            place--;
        if (json_object_get(class, "false_positives") && !isnan(ap_of(result, class)))
            json_array_insert(sorted, place, class);
    }
    return sorted;
}

void gsc_report_extremes(gsc_report *report, const json_t *result, const json_t *classes) {
    g_autoptr(json_t) sorted = worst_first(result, classes);
    const json_t *worst = json_array_get(sorted, 0),
                 *best = json_array_get(sorted, json_array_size(sorted) - 1);
    if (!(ap_of(result, worst) < ap_of(result, best)))
        return;
    gsc_append_html(report->body,
                    "<p>The best class is <b>%s</b>, with AP %.4f, and the worst is <b>%s</b>, "
                    "with AP %.4f where chance is %.3f.</p>\n",
                    gsc_json_get_text(best, "name"), ap_of(result, best),
                    gsc_json_get_text(worst, "name"), ap_of(result, worst),
                    gsc_json_get_number(worst, "chance"));
}

static void add_row(gsc_table *table, const json_t *result, const json_t *class, bool sized) {
    const gsc_estimate ap = gsc_class_interval(result, class);
    const json_t *sizes = json_object_get(class, "sizes");
    g_autofree char *held = companions_of(class);
    gsc_table_row(table);
    gsc_table_text(table, "class", gsc_json_get_text(class, "name"));
    gsc_table_number(table, "positives", 0,
                     (double)json_array_size(json_object_get(class, "positive_rows")));
    gsc_table_number(table, "chance", 5, gsc_json_get_number(class, "chance"));
    gsc_table_number(table, "AP", 5, ap.mean);
    gsc_table_number(table, "low", 5, ap.low);
    gsc_table_number(table, "high", 5, ap.high);
    gsc_table_text(table, "top false positives hold", held);
    if (!sized)
        return;
    gsc_table_number(table, "median share", 5, gsc_json_get_number(sizes, "median"));
    for (size_t b = 0; b < G_N_ELEMENTS(bands); b++) {
        const json_t *band = json_object_get(sizes, bands[b]);
        g_autofree char *title = g_strconcat(bands[b], " AP", NULL);
        gsc_table_number(table, bands[b], 0, gsc_json_get_number(band, "positives"));
        gsc_table_number(table, title, 5, gsc_json_get_number(band, "ap"));
    }
}

void gsc_report_classes(gsc_report *report, const json_t *result, const json_t *classes) {
    g_autoptr(json_t) sorted = worst_first(result, classes);
    g_auto(gsc_table) table = gsc_table_new();
    bool sized = false;
    for (size_t k = 0; k < json_array_size(sorted); k++)
        sized |= json_object_get(json_array_get(sorted, k), "sizes") != NULL;
    for (size_t k = 0; k < json_array_size(sorted); k++)
        add_row(&table, result, json_array_get(sorted, k), sized);
    gsc_report_csv(report, "classes.csv", &table);
    gsc_report_table(
        report, "Why classes fail", &table, 3,
        "The worst class comes first. Chance is the AP of giving every image one score. Low and "
        "high bound the 95% interval of AP. The top false positives are the best-ranked images "
        "that lack the class, and the usual share is that among all the images that lack it.");
    if (sized)
        gsc_report_note(report,
                        "A positive's size is the share of its image that the class's largest box "
                        "covers: small below 5%%, medium below 25%%, and large from there on. Each "
                        "band has its number of positives and their AP against all the negatives. "
                        "Fewer positives alone give a lower AP.");
}
