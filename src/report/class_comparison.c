/* Settings on the same test images, class by class. */
#include <math.h>

#include "page/figure.h"
#include "report/sweep_sections.h"

enum { SIDE_LIMIT = 7 };

/* A setting without a val figure comes first, since it was named for the comparison. */
static int best_on_val_first(const void *first, const void *second) {
    const gsc_setting *a = *(gsc_setting *const *)first, *b = *(gsc_setting *const *)second;
    const double x = fmin(gsc_mean(a->results, gsc_on_val(a->first->metric)), 2),
                 y = fmin(gsc_mean(b->results, gsc_on_val(b->first->metric)), 2);
    return (x < y) - (x > y);
}

/* `reference` may be NULL. */
static bool can_take_part(const gsc_setting *setting, const gsc_setting *reference) {
    bool can = gsc_estimate_of(setting->results, NULL, "map", NULL).splits == 1 &&
               (!reference || gsc_same_data(setting, reference));
    for (size_t i = 0; can && i < setting->results->len; i++) {
        gsc_result *result = setting->results->pdata[i];
        can = result->last < GSC_ON_TEST || gsc_result_resample_classes(result);
    }
    return can;
}

/* The others are compared with the first side. Returns whether more might have taken part. */
static bool choose_sides(GPtrArray *sides, const gsc_result_set *set) {
    g_autoptr(GPtrArray) settings = g_ptr_array_new();
    g_ptr_array_extend(settings, set->settings, NULL, NULL);
    if (settings->len > SIDE_LIMIT)
        g_ptr_array_sort(settings, best_on_val_first);
    gsc_setting *base = (gsc_setting *)(set->baseline ? set->baseline : set->best);
    if (g_ptr_array_remove(settings, base))
        g_ptr_array_insert(settings, 0, base);
    size_t i = 0;
    for (; settings->len > 1 && i < settings->len && sides->len < SIDE_LIMIT; i++)
        if (can_take_part(settings->pdata[i], sides->len ? sides->pdata[0] : NULL))
            g_ptr_array_add(sides, settings->pdata[i]);
    return i < settings->len;
}

/* Adds a row to `dots` and a cell to `table`. */
static void add_difference(gsc_table *dots, gsc_table *table, const GPtrArray *sides, size_t s,
                           const char *class) {
    const gsc_setting *own = sides->pdata[s], *base = sides->pdata[0];
    const gsc_estimate found = gsc_estimate_of(own->results, base->results, "map", class);
    g_autofree char *text =
        g_strdup_printf(isnan(found.low) ? "%+.3f" : "%+.3f (%+.3f to %+.3f)%s", found.mean,
                        found.low, found.high, found.low > 0 || found.high < 0 ? " *" : "");
    gsc_table_text(table, own->label, found.count ? text : NULL);
    if (!found.count)
        return;
    gsc_table_row(dots);
    gsc_table_number(dots, "series", 0, (double)s);
    gsc_table_number(dots, "row", 0, (double)gsc_table_rows(table));
    gsc_table_number(dots, "difference", 6, found.mean);
    gsc_table_number(dots, "low", 6, found.low);
    gsc_table_number(dots, "high", 6, found.high);
    gsc_table_number(dots, "ap", 6, found.own);
    gsc_table_number(dots, "reference_ap", 6, found.other);
    gsc_table_text(dots, "class", class);
    gsc_table_text(dots, "setting", own->label);
    gsc_table_text(dots, "reference", base->label);
}

static void add_differences(gsc_report *report, const GPtrArray *sides, bool cut) {
    const gsc_setting *base = sides->pdata[0];
    g_auto(gsc_figure) figure = gsc_figure_named(report, "class-differences", 0);
    g_auto(gsc_table) table = gsc_table_new();
    g_autoptr(GPtrArray) classes = gsc_classes_of(base->results, "map"), names = g_ptr_array_new();
    for (size_t s = 1; s < sides->len; s++)
        g_ptr_array_add(names, ((gsc_setting *)sides->pdata[s])->label);
    for (size_t k = 0; k < classes->len; k++) {
        gsc_table_row(&table);
        gsc_table_text(&table, "class", classes->pdata[k]);
        for (size_t s = 1; s < sides->len; s++)
            add_difference(&figure.table, &table, sides, s, classes->pdata[k]);
    }
    if (!gsc_table_rows(&figure.table))
        return;
    gsc_report_table_file(report, "class-differences.csv", &figure.table, gsc_table_append_csv);
    g_autofree char *label = g_strconcat("AP less that of ", base->label, NULL);
    gsc_figure_dots(&figure, label, classes, names, true);
    g_string_assign(figure.heading, "Paired differences by class");
    g_string_printf(figure.caption,
                    "Each setting's AP less that of %s, with 95%% intervals from the same "
                    "resamples of the test images. A star in the table marks an interval that "
                    "excludes 0, as about one in 20 would by chance.%s",
                    base->label, cut ? " Only the settings that are best on val are shown." : "");
    gsc_figure_draw(&figure, report);
    gsc_table_append_html(report->body, &table);
}

void gsc_report_class_comparison(gsc_report *report, const gsc_result_set *set) {
    g_autoptr(GPtrArray) sides = g_ptr_array_new(), firsts = g_ptr_array_new(),
                         labels = g_ptr_array_new();
    const bool cut = choose_sides(sides, set);
    if (sides->len < 2)
        return;
    add_differences(report, sides, cut);
    for (size_t s = 0; s < sides->len; s++) {
        g_ptr_array_add(firsts, ((gsc_setting *)sides->pdata[s])->first);
        g_ptr_array_add(labels, ((gsc_setting *)sides->pdata[s])->label);
    }
    gsc_report_precision_recall(report, firsts, labels);
}
