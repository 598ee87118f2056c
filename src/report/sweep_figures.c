#include "report/sweep_figures.h"

#include <math.h>

enum { PANEL_LIMIT = 6, ROW_LIMIT = 24 };

const char *gsc_axis_label(const char *quantity) {
    const char *label = gsc_quantity_of(quantity)->label,
               *brief = gsc_key_heading(quantity, &(GPtrArray){0});
    return label ? label : g_str_is_ascii(brief) ? quantity : brief;
}

/* The mean, or else the config's value if that is not a number. It is a new reference, or NULL. */
static json_t *value_of(const gsc_setting *setting, const char *quantity) {
    const double mean = gsc_mean(setting->results, quantity);
    return isnan(mean) ? json_incref(json_object_get(setting->first->config, quantity))
                       : json_real(mean);
}

size_t gsc_level_of(const gsc_setting *setting, const char *quantity, const json_t *levels) {
    g_autoptr(json_t) value = value_of(setting, quantity);
    for (size_t i = 0; i < json_array_size(levels); i++)
        if (json_equal(json_array_get(levels, i), value))
            return i + 1;
    return 0;
}

json_t *gsc_levels_of(const GPtrArray *settings, const char *quantity) {
    json_t *levels = json_array();
    for (size_t i = 0; i < settings->len; i++) {
        g_autoptr(json_t) value = value_of(settings->pdata[i], quantity);
        if (!value || gsc_level_of(settings->pdata[i], quantity, levels))
            continue;
        size_t place = json_array_size(levels);
        while (place &&
               json_number_value(json_array_get(levels, place - 1)) > json_number_value(value))
            place--;
        json_array_insert(levels, place, value);
    }
    return levels;
}

void gsc_figure_level_axis(gsc_figure *figure, char axis, const char *quantity,
                           const json_t *levels) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < json_array_size(levels); i++) {
        const json_t *level = json_array_get(levels, i);
        g_ptr_array_add(names, json_is_real(level) ? g_strdup_printf("%g", json_real_value(level))
                                                   : gsc_value_text(level));
    }
    gsc_figure_name_axis(figure, axis, gsc_axis_label(quantity), names);
}

/* `asked` is whether the user named this figure, and so should hear why it is missing. */
static void draw(gsc_report *report, const gsc_result_set *set, json_t *fields, bool asked) {
    static gsc_plotter *const plotters[] = {
        [GSC_FIGURE_CURVES] = gsc_plot_curves,        [GSC_FIGURE_HEATMAP] = gsc_plot_heatmap,
        [GSC_FIGURE_WORD_USE] = gsc_plot_word_use,    [GSC_FIGURE_CLASSES] = gsc_plot_classes,
        [GSC_FIGURE_DIFFERENCES] = gsc_plot_settings, [GSC_FIGURE_MOSAIC] = gsc_plot_mosaic,
        [GSC_FIGURE_SCORES] = gsc_plot_settings,
    };
    g_auto(gsc_figure) figure = gsc_figure_new(report, fields);
    if (figure.spec.type == GSC_FIGURE_CURVES && !figure.spec.x.quantity)
        figure.spec.x.quantity = "dictionary_size";
    g_auto(gsc_selection) selection = gsc_select(set, &figure.spec, NULL);
    plotters[figure.spec.type](&figure, &selection);
    gsc_figure_draw(&figure, report);
    if (asked && !gsc_table_rows(&figure.table))
        gsc_report_note(report, "The figure %s is left out: no point has its data yet%s.",
                        figure.spec.name,
                        set->data_count > 1 ? ", or it would compare unlike results" : "");
}

/* `x` and `y` may be NULL for the type's defaults. */
static json_t *add_spec(json_t *specs, const char *name, const char *type, const char *x,
                        const char *y) {
    json_t *spec = json_pack("{ssssss*ss*}", "name", name, "type", type, "x", x, "y", y);
    json_array_append_new(specs, spec);
    return spec;
}

/* Unless x hardly varies. */
static void add_curves(json_t *specs, const gsc_result_set *set, const char *name, const char *x,
                       const char *y) {
    g_autoptr(json_t) levels = gsc_levels_of(set->settings, x);
    if (json_number_value(json_array_get(levels, json_array_size(levels) - 1)) >
        1.5 * json_number_value(json_array_get(levels, 0)))
        add_spec(specs, name, "curves", x, y);
}

/* One for each curve that varies two keys: lambda and gamma if it has both. Another key that only
 * changes along with the first, as a tuned one does, would leave the map mostly empty. */
static void add_heatmaps(json_t *specs, const gsc_result_set *set, const char *value) {
    for (size_t c = 0, count = 0; c < set->curves->len; c++) {
        const gsc_set_curve *curve = set->curves->pdata[c];
        if (curve->keys->len < 2)
            continue;
        const bool usual = gsc_has_name(curve->keys, "coding.lambda") &&
                           gsc_has_name(curve->keys, "dictionary.gamma");
        g_autoptr(json_t) xs = gsc_levels_of(curve->settings, curve->keys->pdata[0]),
                          ys = gsc_levels_of(curve->settings, curve->keys->pdata[1]);
        if (!usual && MAX(json_array_size(xs), json_array_size(ys)) >= curve->settings->len)
            continue;
        count++;
        g_autofree char *name = g_strdup_printf(count > 1 ? "heatmap-%zu" : "heatmap", count);
        json_t *spec = add_spec(specs, name, "heatmap", usual ? NULL : curve->keys->pdata[0],
                                usual ? NULL : curve->keys->pdata[1]);
        json_object_update_new(spec, json_pack("{sss[s]}", "value", value, "curves", curve->name));
    }
}

static json_t *default_specs(const gsc_result_set *set) {
    const char *val = gsc_on_val(set->metric), *y = gsc_score_against(set, NULL);
    const bool test = y != val;
    const char *tuned = gsc_result_set_has(set, val) ? val : "dictionary_size";
    json_t *specs = json_array();
    add_curves(specs, set, "map-by-size", "dictionary_size", y);
    if (set->settings->len > 1 && (set->settings->len <= ROW_LIMIT || !json_array_size(specs)))
        add_spec(specs, "scores", "scores", NULL, NULL);
    add_curves(specs, set, "map-by-nonzeros", test ? "mean_nonzeros" : "val_mean_nonzeros", y);
    if (gsc_bytes_field(set))
        add_curves(specs, set, "map-by-bytes", test ? "mean_bytes" : "val_mean_bytes", y);
    size_t tested = 0;
    for (size_t i = 0; i < set->settings->len; i++)
        tested += !isnan(gsc_mean(((gsc_setting *)set->settings->pdata[i])->results, set->metric));
    if (!test && tested > 1)
        add_curves(specs, set, "test-by-size", "dictionary_size", set->metric);
    if (set->keys->len == 1)
        add_spec(specs, "by-setting", "curves", set->keys->pdata[0], tuned);
    add_heatmaps(specs, set, tuned);
    add_spec(specs, "classes", "classes", NULL, NULL);
    if (set->settings->len <= PANEL_LIMIT) {
        add_spec(specs, "word-use", "word-use", NULL, NULL);
        add_spec(specs, "mosaic", "mosaic", NULL, NULL);
    }
    return specs;
}

/* A curve's method is its name up to any comma, or else the shortest of those that it starts with,
 * so "tree, whole" and "tree by PCA" have one. */
static void add_methods(GPtrArray *methods, const gsc_result_set *set) {
    g_autoptr(GPtrArray) starts = g_ptr_array_new_with_free_func(g_free);
    for (size_t c = 0; c < set->curves->len; c++) {
        const char *name = ((gsc_set_curve *)set->curves->pdata[c])->name;
        g_ptr_array_add(starts, g_strndup(name, strcspn(name, ",")));
    }
    for (size_t c = 0; c < starts->len; c++) {
        const char *method = starts->pdata[gsc_method_in(starts, starts->pdata[c], c)];
        if (!gsc_has_name(methods, method))
            g_ptr_array_add(methods, g_strdup(method));
    }
}

void gsc_report_figures(gsc_report *report, const gsc_result_set *set, json_t *asked) {
    add_methods(report->methods, set);
    g_autoptr(json_t) specs = json_array_size(asked) ? json_copy(asked) : default_specs(set);
    g_autoptr(json_t) name = json_string("differences");
    if (!gsc_json_find(specs, "name", name) && !gsc_json_find(specs, "type", name))
        add_spec(specs, "differences", "differences", NULL, NULL);
    for (size_t i = 0; i < json_array_size(specs); i++)
        draw(report, set, json_array_get(specs, i), i < json_array_size(asked));
}
