/* Figures with a named row for each class or setting. */
#include "report/sweep_figures.h"

enum { SERIES_LIMIT = 12 };

static void add_dots(gsc_table *table, const gsc_setting *setting, size_t series,
                     const GPtrArray *classes, const char *quantity) {
    for (size_t k = 0; k < classes->len; k++) {
        const gsc_estimate ap =
            gsc_estimate_of(setting->results, NULL, quantity, classes->pdata[k]);
        if (!ap.count)
            continue;
        gsc_table_row(table);
        gsc_table_number(table, "series", 0, (double)series);
        gsc_table_number(table, "row", 0, (double)k + 1);
        gsc_table_number(table, gsc_quantity_of(quantity)->by_class, 6, ap.mean);
        gsc_table_text(table, "class", classes->pdata[k]);
        gsc_table_text(table, "point", setting->first->name);
    }
}

/* A series is a setting if there are few, and otherwise a curve. */
void gsc_plot_classes(gsc_figure *figure, const gsc_selection *selection) {
    const bool on_test =
        gsc_quantity_of(gsc_score_against(selection->set, NULL))->split == GSC_ON_TEST;
    const char *quantity = on_test ? "map" : "val_map";
    g_autoptr(GPtrArray) classes = gsc_classes_of(selection->results, quantity);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const bool few = selection->settings->len <= SERIES_LIMIT;
    for (size_t i = 0; few && i < selection->settings->len; i++) {
        const gsc_setting *setting = selection->settings->pdata[i];
        g_ptr_array_add(names, setting->label);
        add_dots(&figure->table, setting, names->len, classes, quantity);
    }
    for (size_t c = 0; !few && c < selection->curves->len; c++) {
        const gsc_set_curve *curve = selection->curves->pdata[c];
        g_ptr_array_add(names, curve->name);
        for (size_t i = 0; i < curve->settings->len; i++)
            add_dots(&figure->table, curve->settings->pdata[i], names->len, classes, quantity);
    }
    gsc_figure_dots(figure, on_test ? "Test AP" : "Val AP", classes, names, false);
    g_string_assign(figure->heading, "AP by class");
    g_string_append(figure->caption, "Each mark is one point's AP for one class.");
}

void gsc_plot_differences(gsc_figure *figure, const gsc_selection *selection) {
    const gsc_result_set *set = selection->set;
    const gsc_setting *base = set->baseline ? set->baseline : set->best;
    if (!base)
        return;
    /* On val, the best point would lead by having been chosen there. */
    const char *quantity = set->baseline ? gsc_furthest(set, set->metric) : set->metric;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    gsc_table *table = &figure->table;
    for (size_t i = 0; i < selection->settings->len; i++) {
        const gsc_setting *setting = selection->settings->pdata[i];
        const gsc_estimate found = gsc_estimate_of(setting->results, base->results, quantity, NULL);
        if (setting == base || !found.count)
            continue;
        g_ptr_array_add(names, setting->label);
        gsc_table_row(table);
        gsc_table_number(table, "row", 0, names->len);
        gsc_table_number(table, "difference", 6, found.mean);
        gsc_table_number(table, "low", 6, found.low);
        gsc_table_number(table, "high", 6, found.high);
        gsc_table_text(table, "label", setting->label);
        gsc_table_text(table, "point", setting->first->name);
        gsc_table_text(table, set->baseline ? "baseline" : "best", base->first->name);
    }
    g_autofree char *words = g_strdup_printf("%s less that of the %s", gsc_axis_label(quantity),
                                             set->baseline ? "baseline" : "best point");
    g_autofree char *label = gsc_mean_label(words, selection, quantity);
    gsc_figure_dots(figure, label, names, NULL, true);
    g_string_assign(figure->heading, "Paired differences");
    g_string_printf(figure->caption,
                    "Each setting against the %s (%s), pair by pair. Bars are 95%% intervals, over "
                    "the splits if there are several, and else from the same resamples of the test "
                    "images. They do not cover the choice of seeds.",
                    set->baseline ? "baseline" : "best on val", base->label);
}
