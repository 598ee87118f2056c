/* Precision against recall, with a panel for each class. */
#include "page/figure.h"
#include "report/results.h"

enum { PANEL_COLUMNS = 5, PANEL_LIMIT = 100, TITLE_LIMIT = 18 };

static const json_t *classes_of(const gsc_result *result) {
    return json_object_get(result->details, "classes");
}

static void add_curve(gsc_figure *figure, const json_t *class, size_t panel, size_t series,
                      const GPtrArray *labels) {
    const json_t *recall = json_object_get(class, "recall");
    const json_t *precision = json_object_get(class, "precision");
    const size_t points = json_array_size(recall);
    if (!points)
        return;
    gsc_table *table = &figure->table;
    gsc_figure_series(
        figure, series, "",
        "data skip %zu every ::0::%zu using 2:3 with linespoints lw 1.5 ps 0.4 pi %zu",
        gsc_table_rows(table) + 1, points - 1, points / 6 + 1);
    for (size_t i = 0; i < points; i++) {
        gsc_table_row(table);
        gsc_table_number(table, "panel", 0, (double)panel);
        gsc_table_number(table, "recall", 5, json_number_value(json_array_get(recall, i)));
        gsc_table_number(table, "precision", 5, json_number_value(json_array_get(precision, i)));
        gsc_table_text(table, "class", gsc_json_get_text(class, "name"));
        if (labels)
            gsc_table_text(table, "setting", labels->pdata[series]);
    }
}

static void add_panel(gsc_figure *figure, const GPtrArray *results, const GPtrArray *labels,
                      const json_t *class, size_t panel) {
    const char *name = json_string_value(class);
    g_autofree char *start = g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), TITLE_LIMIT));
    g_autofree char *title = g_strdup_printf(labels ? "%s%s" : "%s%s (%.3f)", start,
                                             g_str_equal(start, name) ? "" : "\u2026",
                                             gsc_result_value(results->pdata[0], "map", name));
    gsc_figure_text(figure, "set title ", title, " offset 0,-0.6\nplot 2 notitle");
    for (size_t s = 0; s < results->len; s++)
        add_curve(figure, gsc_json_find(classes_of(results->pdata[s]), "name", class), panel, s,
                  labels);
    gsc_figure_say(figure, "\n");
}

/* It takes the first panel. */
static void add_legend(gsc_figure *figure, const GPtrArray *labels) {
    gsc_figure_say(figure, "set margins 0.5,0,0,1\nunset border\nunset tics\n"
                           "set key left top Left reverse samplen 2\nplot [0:1] [0:1] 2 notitle");
    for (size_t s = 0; s < labels->len; s++)
        gsc_figure_series(figure, s, labels->pdata[s], "2 with linespoints lw 1.5 ps 0.4");
    gsc_figure_say(figure, "\nunset key\nset border 3\n");
}

void gsc_report_precision_recall(gsc_report *report, const GPtrArray *results,
                                 const GPtrArray *labels) {
    const json_t *classes = classes_of(results->pdata[0]);
    g_autoptr(json_t) names = json_array();
    for (size_t k = 0; k < json_array_size(classes); k++) {
        json_t *class = json_array_get(classes, k), *name = json_object_get(class, "name");
        if (json_is_string(name) && json_array_size(json_object_get(class, "recall")))
            json_array_append(names, name);
    }
    const size_t count = MIN(json_array_size(names), PANEL_LIMIT),
                 panels = count + (labels != NULL);
    if (!count)
        return;
    g_auto(gsc_figure) figure = gsc_figure_named(report, "precision-recall", 8);
    figure.series = labels;
    gsc_figure_panels(&figure, panels, MIN(panels, PANEL_COLUMNS), 1.9, 1.75);
    if (labels)
        add_legend(&figure, labels);
    gsc_figure_number_axis(&figure, 'x', "Recall", 0, 1);
    gsc_figure_number_axis(&figure, 'y', "Precision", 0, 1.02);
    gsc_figure_say(&figure,
                   "set xtics 0.5 nomirror offset 0,0.4\nset ytics 0.5 nomirror offset 0.6\n"
                   "set xlabel offset 0,1\nset ylabel offset 2.6\nset margins 6.5,1.5,2.6,2\n");
    for (size_t k = 0; k < count; k++)
        add_panel(&figure, results, labels, json_array_get(names, k), k + 1);
    g_string_assign(figure.heading, "Precision and recall");
    g_string_assign(figure.caption,
                    labels ? "On the test images. A setting with replicates shows its first."
                           : "On the test images, with each class's AP.");
    if (count < json_array_size(names))
        g_string_append_printf(figure.caption, " The first %zu classes are shown.", count);
    gsc_figure_draw(&figure, report);
}
