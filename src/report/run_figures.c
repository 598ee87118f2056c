#include "report/run_sections.h"

#include <math.h>

#include "page/figure.h"
#include "report/labels.h"

/* In per cent. A heading says if its mean leaves out a class. */
static gsc_grid ap_grid(const gsc_result *run, const GPtrArray *names) {
    g_auto(gsc_table) table = gsc_table_new();
    for (size_t k = 0; k <= names->len; k++) {
        const char *class = k < names->len ? names->pdata[k] : NULL;
        gsc_table_row(&table);
        gsc_table_text(&table, "Class", class ? class : "Mean");
        for (const gsc_ap_kind *kind = gsc_ap_kinds; kind->field; kind++) {
            g_autofree char *covered = k ? NULL : gsc_coverage_text(run->alone, kind->mean);
            g_autofree char *title =
                g_strconcat(kind->title, " (%)", covered ? ", " : NULL, covered, NULL);
            gsc_table_number(&table, title, 1, 100 * gsc_result_value(run, kind->mean, class));
        }
    }
    table.marked = gsc_table_rows(&table);
    return gsc_grid_of(&table);
}

void gsc_report_ap(gsc_report *report, const gsc_result *run, const json_t *classes) {
    const gsc_quantity *mean =
        gsc_quantity_of(json_object_get(run->json, "ap") ? "map" : "val_map");
    g_autoptr(GPtrArray) names = gsc_classes_of(run->alone, mean->name);
    if (!names->len)
        return;
    g_auto(gsc_figure) figure = gsc_figure_named(report, "ap", 0);
    for (size_t k = 0; k < names->len; k++) {
        g_autoptr(json_t) name = json_string(names->pdata[k]);
        gsc_estimate ap = gsc_class_interval(run->json, gsc_json_find(classes, "name", name));
        ap.mean = gsc_result_value(run, mean->name, names->pdata[k]);
        gsc_table_row(&figure.table);
        gsc_table_number(&figure.table, "series", 0, 1);
        gsc_table_number(&figure.table, "row", 0, (double)k + 1);
        gsc_table_estimate(&figure.table, mean->by_class, "", ap);
        gsc_table_text(&figure.table, "class", names->pdata[k]);
    }
    const double value = gsc_result_value(run, mean->name, NULL);
    if (!isnan(value))
        gsc_figure_say(&figure,
                       "set arrow from %.6f, graph 0 rto 0, graph 1 nohead front dt 2 lw 1.5 lc "
                       "rgb '#d55e00'\n",
                       value);
    for (size_t end = 0; end < 2; end++)
        figure.spec.x.range[end] =
            isnan(figure.spec.x.range[end]) ? (double)end : figure.spec.x.range[end];
    gsc_figure_dots(&figure, mean->split == GSC_ON_VAL ? "Val AP" : "AP", names,
                    &(GPtrArray){(void *[]){""}, 1}, 0);
    g_string_assign(figure.heading, "AP by class");
    g_string_assign(
        figure.caption,
        "AP is VOC2007's 11-point average precision, with its interval if it has one. The dashed "
        "line is the mean. A class without positives or a classifier has none.");
    gsc_figure_draw(&figure, report);
    g_auto(gsc_grid) grid = ap_grid(run, names);
    gsc_report_grid(report, NULL, "ap", &grid, "AP is in per cent.");
    gsc_grid_append_html(report->body, &grid);
}

void gsc_report_learning_curve(gsc_report *report, const json_t *result) {
    static const char *const panels[][2] = {
        {"objective", "Objective"}, {"words", "Words left"}, {"nonzeros", "Non-zeros per group"}};
    const json_t *rounds = json_object_get(result, "learning_curve");
    const size_t count = json_array_size(rounds);
    if (!count)
        return;
    g_auto(gsc_figure) figure = gsc_figure_named(report, "learning-curve", 9);
    for (size_t i = 0; i < count; i++) {
        const json_t *round = json_array_get(rounds, i);
        gsc_table_row(&figure.table);
        gsc_table_number(&figure.table, "round", 0, gsc_json_get_number(round, "round"));
        for (size_t p = 0; p < G_N_ELEMENTS(panels); p++)
            gsc_table_number(&figure.table, panels[p][0], GSC_SHORTEST,
                             gsc_json_get_number(round, panels[p][0]));
    }
    gsc_figure_panels(&figure, G_N_ELEMENTS(panels), G_N_ELEMENTS(panels), 3.15, 2.5);
    gsc_figure_number_axis(&figure, 'x', "Round", 0.5, (double)count + 0.5);
    gsc_figure_say(&figure, "set xtics %zu\nset offsets 0, 0, graph 0.05, 0\n", (count + 7) / 8);
    for (size_t p = 0; p < G_N_ELEMENTS(panels); p++) {
        gsc_figure_number_axis(&figure, 'y', panels[p][1], p ? 0 : NAN, NAN);
        gsc_figure_series(&figure, p, "", "data skip 1 using 1:%zu with linespoints lw 2", p + 2);
        gsc_figure_say(&figure, "\n");
    }
    g_string_assign(figure.heading, "Learning curve");
    g_string_assign(figure.caption, "Each round codes the training groups and then updates the "
                                    "words. The objective is the paper's Eq. 8.");
    gsc_figure_draw(&figure, report);
}
