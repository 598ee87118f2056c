/* Figures with a named row for each class or setting. */
#include <math.h>

#include "report/sweep_figures.h"

enum { SERIES_LIMIT = 12, SIDE_LIMIT = 7 };

/* Adds a dot for a setting's mean, for one class unless that is NULL, less that of `base` unless
 * that is NULL. Returns the estimate. */
static gsc_estimate add_dot(gsc_table *table, size_t series, size_t row, const gsc_setting *setting,
                            const gsc_setting *base, const char *quantity, const char *class) {
    const gsc_estimate found =
        gsc_estimate_of(setting->results, base ? base->results : NULL, quantity, class);
    const char *own = class ? gsc_quantity_of(quantity)->by_class : quantity;
    g_autofree char *other = g_strconcat("reference_", own, NULL);
    if (!found.count)
        return found;
    gsc_table_row(table);
    gsc_table_number(table, "series", 0, (double)series);
    gsc_table_number(table, "row", 0, (double)row);
    gsc_table_estimate(table, base ? "difference" : own, "", found);
    gsc_table_number(table, base ? own : "sd", 6, base ? found.own : found.sd);
    if (base)
        gsc_table_number(table, other, 6, found.other);
    if (class)
        gsc_table_text(table, "class", class);
    gsc_table_text(table, "setting", setting->label);
    gsc_table_text(table, base ? "reference" : "point", base ? base->label : setting->first->name);
    return found;
}

/* A series is a setting if there are few, and otherwise a curve. */
void gsc_plot_classes(gsc_figure *figure, const gsc_selection *selection) {
    const char *mean = gsc_class_mean(selection->set, gsc_score_against(selection->set, NULL));
    g_autoptr(GPtrArray) classes = gsc_classes_of(selection->results, mean),
                         names = g_ptr_array_new();
    for (size_t i = 0; i < selection->settings->len; i++) {
        const gsc_setting *setting = selection->settings->pdata[i];
        const size_t series =
            gsc_add_once(names, selection->settings->len <= SERIES_LIMIT ? setting->title
                                                                         : setting->curve->name);
        for (size_t k = 0; k < classes->len; k++)
            add_dot(&figure->table, series, k + 1, setting, NULL, mean, classes->pdata[k]);
    }
    gsc_figure_dots(figure, gsc_class_label(mean), classes, names, GSC_DOTS_APART);
    g_string_printf(figure->heading, "%s by class", gsc_class_label(mean));
    g_string_append(figure->caption, "Each mark is one setting's mean. Bars are 95% intervals "
                                     "over the splits, if there are several.");
}

/* On val, the best point would lead by having been chosen there, so it is a reference only on test.
 */
void gsc_plot_settings(gsc_figure *figure, const gsc_selection *selection) {
    const gsc_result_set *set = selection->set;
    const bool differences = figure->spec.type == GSC_FIGURE_DIFFERENCES;
    const gsc_setting *base = !differences ? NULL : set->baseline ? set->baseline : set->best;
    const char *quantity = !base           ? gsc_score_against(set, NULL)
                           : set->baseline ? gsc_furthest(set, set->metric)
                                           : set->metric;
    g_autoptr(GPtrArray) names = g_ptr_array_new(), curves = g_ptr_array_new();
    for (size_t i = 0; (base || !differences) && i < selection->settings->len; i++) {
        const gsc_setting *setting = selection->settings->pdata[i];
        const size_t series = gsc_add_once(curves, setting->curve->name);
        if (setting != base &&
            add_dot(&figure->table, series, names->len + 1, setting, base, quantity, NULL).count)
            g_ptr_array_add(names, setting->title);
    }
    g_autofree char *words = g_strconcat(gsc_axis_label(quantity), base ? " less that of " : NULL,
                                         base ? base->title : NULL, NULL);
    g_autofree char *label = gsc_mean_label(words, selection, quantity);
    gsc_figure_dots(figure, label, names, curves, base ? GSC_DOTS_ZERO : 0);
    g_string_assign(figure->heading, base ? "Paired differences" : "Scores");
    if (base)
        g_string_printf(figure->caption, "Each setting against the %s (%s), pair by pair. ",
                        set->baseline ? "baseline" : "best on val", base->label);
    g_string_append(figure->caption,
                    "Bars are 95% intervals, over the splits if there are several, and else from "
                    "resamples of the test images. They do not cover the choice of seeds.");
}

/* A setting without a val figure comes first, since it was named for the comparison. */
static int best_on_val_first(const void *first, const void *second) {
    const gsc_setting *a = *(gsc_setting *const *)first, *b = *(gsc_setting *const *)second;
    const double x = fmin(gsc_mean(a->results, gsc_on_val(a->first->metric)), 2),
                 y = fmin(gsc_mean(b->results, gsc_on_val(b->first->metric)), 2);
    return (x < y) - (x > y);
}

/* On one split, a class's interval needs the resamples. `reference` may be NULL. */
static bool can_take_part(const gsc_setting *setting, const gsc_setting *reference,
                          const char *mean) {
    const size_t splits = gsc_estimate_of(setting->results, NULL, mean, NULL).splits;
    bool can = splits && (!reference || gsc_same_data(setting, reference));
    for (size_t i = 0; can && splits == 1 && i < setting->results->len; i++) {
        gsc_result *result = setting->results->pdata[i];
        can = result->last < GSC_ON_TEST || gsc_result_resample_classes(result, mean);
    }
    return can;
}

/* The others are compared with the first side. Returns whether more might have taken part. */
static bool choose_sides(GPtrArray *sides, const gsc_result_set *set, const char *mean) {
    g_autoptr(GPtrArray) settings = g_ptr_array_new();
    g_ptr_array_extend(settings, set->settings, NULL, NULL);
    if (settings->len > SIDE_LIMIT)
        g_ptr_array_sort(settings, best_on_val_first);
    gsc_setting *base = (gsc_setting *)(set->baseline ? set->baseline : set->best);
    if (g_ptr_array_remove(settings, base))
        g_ptr_array_insert(settings, 0, base);
    size_t i = 0;
    for (; settings->len > 1 && i < settings->len && sides->len < SIDE_LIMIT; i++)
        if (can_take_part(settings->pdata[i], sides->len ? sides->pdata[0] : NULL, mean))
            g_ptr_array_add(sides, settings->pdata[i]);
    return i < settings->len;
}

void gsc_report_class_comparison(gsc_report *report, const gsc_result_set *set) {
    const char *mean = gsc_class_mean(set, set->metric);
    g_autoptr(GPtrArray) sides = g_ptr_array_new(), firsts = g_ptr_array_new(),
                         titles = g_ptr_array_new(), others = g_ptr_array_new();
    const bool cut = choose_sides(sides, set, mean);
    if (sides->len < 2)
        return;
    const gsc_setting *base = sides->pdata[0];
    g_autoptr(GPtrArray) classes = gsc_classes_of(base->results, mean);
    g_auto(gsc_figure) figure = gsc_figure_named(report, "class-differences", 0);
    g_auto(gsc_table) table = gsc_table_new();
    for (size_t k = 0; k < classes->len; k++) {
        gsc_table_row(&table);
        gsc_table_text(&table, "class", classes->pdata[k]);
        for (size_t s = 1; s < sides->len; s++) {
            const gsc_setting *own = sides->pdata[s];
            const gsc_estimate e =
                add_dot(&figure.table, s, k + 1, own, base, mean, classes->pdata[k]);
            g_autofree char *text =
                g_strdup_printf(isnan(e.low) ? "%+.3f" : "%+.3f (%+.3f to %+.3f)%s", e.mean, e.low,
                                e.high, e.low > 0 || e.high < 0 ? " *" : "");
            gsc_table_text(&table, own->title, e.count ? text : NULL);
        }
    }
    for (size_t s = 0; s < sides->len; s++) {
        g_ptr_array_add(firsts, ((gsc_setting *)sides->pdata[s])->first);
        g_ptr_array_add(titles, ((gsc_setting *)sides->pdata[s])->title);
        gsc_add_once(others, s ? titles->pdata[s] : NULL);
    }
    gsc_report_csv(report, "class-differences.csv", &figure.table);
    g_autofree char *label =
        g_strconcat(gsc_class_label(mean), " less that of ", base->title, NULL);
    gsc_figure_dots(&figure, label, classes, others, GSC_DOTS_APART | GSC_DOTS_ZERO);
    g_string_assign(figure.heading, "Paired differences by class");
    g_string_printf(figure.caption,
                    "%s, with paired 95%% intervals. A star in the table marks an interval that "
                    "excludes 0, as about one in 20 would by chance.%s",
                    label, cut ? " Only the settings that are best on val are shown." : "");
    gsc_figure_draw(&figure, report);
    gsc_report_table(report, NULL, &table, 3, NULL);
    gsc_report_precision_recall(report, firsts, titles);
}
