#include "report/results.h"

#include <math.h>

#include "page/text.h"

/* The most classes whose confusion matrix fits on a terminal. */
enum { CONFUSION_LIMIT = 30 };

char *gsc_coverage_text(const GPtrArray *results, const char *quantity) {
    gsc_coverage least = {0}, first = {0};
    bool varies = false;
    for (size_t i = 0; i < results->len; i++) {
        const gsc_coverage c = gsc_coverage_of(results->pdata[i], quantity);
        first = first.classes ? first : c;
        varies |= c.classes && (c.averaged != first.averaged || c.classes != first.classes);
        if (c.averaged < c.classes && (!least.classes || c.averaged < least.averaged))
            least = c;
    }
    return least.classes ? g_strdup_printf("%s%zu of %zu classes", varies ? "as few as " : "",
                                           least.averaged, least.classes)
                         : NULL;
}

char *gsc_interval_text(gsc_estimate estimate) {
    return isnan(estimate.low) ? NULL
                               : g_strdup_printf("%.4f to %.4f", estimate.low, estimate.high);
}

void gsc_table_estimate(gsc_table *table, const char *title, const char *prefix,
                        gsc_estimate estimate) {
    g_autofree char *low = g_strconcat(prefix, "low", NULL),
                    *high = g_strconcat(prefix, "high", NULL);
    if (title)
        gsc_table_number(table, title, 6, estimate.mean);
    gsc_table_number(table, low, 6, estimate.low);
    gsc_table_number(table, high, 6, estimate.high);
}

static void append_ap(GString *text, const gsc_result *result) {
    g_auto(gsc_table) table = gsc_ap_table(result->json, true);
    if (!gsc_table_rows(&table))
        return;
    size_t width = strlen("class");
    for (size_t row = 1; row <= gsc_table_rows(&table); row++)
        width = MAX(width, gsc_text_width(json_string_value(gsc_table_cell(&table, row, 0))));
    for (size_t row = 0; row <= gsc_table_rows(&table); row++) {
        for (size_t column = 0; column < table.titles->len; column++) {
            g_autofree char *cell = gsc_table_cell_text(&table, row, column);
            if (column)
                g_string_append_printf(text, "%9s", *cell ? cell : "-");
            else
                gsc_append_padded(text, cell, width);
        }
        g_string_append_c(text, '\n');
    }
    g_autofree char *test = gsc_coverage_text(result->alone, "map");
    g_autofree char *val = gsc_coverage_text(result->alone, "val_map");
    if (test)
        g_string_append_printf(text, "The mean is over %s; the rest have no AP.\n", test);
    if (val)
        g_string_append_printf(text, "The val mean is over %s; the rest have no val AP.\n", val);
    g_string_append_c(text, '\n');
}

static void append_confusion(GString *text, const gsc_result *result) {
    const size_t classes = gsc_coverage_of(result, "mean_class_accuracy").classes;
    if (classes > CONFUSION_LIMIT) {
        g_string_append(text, "The confusion matrix is too wide to show; an output folder has it "
                              "in " GSC_CONFUSION_FILE ".\n\n");
    } else if (classes) {
        g_auto(gsc_table) table = gsc_confusion_table(result->json, true);
        g_string_append(text, "Each class's images, by the class that they were taken for:\n");
        gsc_table_append_text(text, &table);
        g_string_append_c(text, '\n');
    }
}

/* The quantities that sum up a run are the first in their table, but for the area. */
static bool is_headline(const gsc_quantity *q) {
    return q <= gsc_quantity_of("skipped_images") && q != gsc_quantity_of("map_area");
}

/* What must be said after the number. The caller frees it. */
static char *remark_on(const GPtrArray *results, const gsc_quantity *q) {
    g_autofree char *classes = gsc_coverage_text(results, q->name);
    const json_t *edge = json_object_get(((gsc_result *)results->pdata[0])->json, "c_at_edge");
    if (classes)
        return g_strconcat(" over ", classes, NULL);
    return g_strdup(g_str_equal(q->name, "c") && json_is_true(edge) ? ", at the edge of its grid"
                                                                    : "");
}

static void append_summary(GString *text, const gsc_result *result) {
    for (const gsc_quantity *q = gsc_quantities; q->name; q++) {
        const double value = gsc_result_value(result, q->name, NULL);
        g_autofree char *remark = remark_on(result->alone, q);
        if (is_headline(q) && !isnan(value))
            g_string_append_printf(text,
                                   q->decimals == GSC_SHORTEST ? "%-26s%.*g%s\n" : "%-26s%.*f%s\n",
                                   q->words + (g_str_has_prefix(q->words, "test ") ? 5 : 0),
                                   q->decimals, value, remark);
    }
    if (gsc_is_cross_validated(result) && json_object_get(result->json, "c"))
        g_string_append(text, "The val figures are cross-validated on train.\n");
}

char *gsc_results_as_text(const json_t *json) {
    g_autoptr(gsc_result) result = gsc_result_parse(json);
    GString *text = g_string_new(NULL);
    append_ap(text, result);
    append_confusion(text, result);
    append_summary(text, result);
    return g_string_free(text, false);
}

static void add_card(gsc_report *report, const GPtrArray *results, const gsc_quantity *q) {
    const gsc_estimate estimate = gsc_estimate_of(results, NULL, q->name, NULL);
    g_autofree char *interval = gsc_names_a_score(q->name) ? gsc_interval_text(estimate) : NULL;
    g_autofree char *remark = remark_on(results, q);
    g_autofree char *number =
        g_strdup_printf(q->decimals == GSC_SHORTEST ? "%.*g" : "%.*f", q->decimals, estimate.mean);
    /* gsc evaluate and gsc score put the figures of any split where a run has those of test. */
    const char *split = gsc_json_get_text(((gsc_result *)results->pdata[0])->json, "split");
    const bool other = *split && !g_str_equal(split, "test") && g_str_has_prefix(q->label, "Test ");
    if (estimate.count && (q->decimals != GSC_SHORTEST || !(estimate.sd > 0)))
        gsc_append_html(report->body,
                        "<div class=\"card\">%s<b>%s</b><small>%s%s%s</small></div>\n",
                        q->label + (other ? 5 : 0), number, interval ? "95%: " : "",
                        interval ? interval : "", remark + (interval ? 0 : strspn(remark, ", ")));
}

/* The results' own metric comes first. A C or a gamma on which they differ has no card. */
void gsc_report_cards(gsc_report *report, const GPtrArray *results) {
    const gsc_quantity *test = gsc_quantity_of(((gsc_result *)results->pdata[0])->metric);
    const gsc_quantity *val = gsc_quantity_of(gsc_on_val(test->name));
    add_card(report, results, test);
    add_card(report, results, val);
    for (const gsc_quantity *q = gsc_quantities; q->name; q++)
        if (is_headline(q) && q != test && q != val)
            add_card(report, results, q);
}
