/* The curves and settings that a figure or a table shows. */
#include <math.h>

#include "report/sweep_sections.h"

bool gsc_is_partly_tested(const gsc_result_set *set) {
    bool reached[GSC_ON_COUNT] = {0};
    for (size_t i = 0; i < set->points->len; i++)
        reached[((gsc_result *)set->points->pdata[i])->last] = true;
    return reached[GSC_ON_VAL] && reached[GSC_ON_TEST];
}

const char *gsc_score_against(const gsc_result_set *set, const char *x) {
    const bool all_on_val = gsc_is_partly_tested(set) && gsc_quantity_of(x)->split != GSC_ON_TEST;
    return all_on_val ? gsc_on_val(set->metric) : gsc_furthest(set, set->metric);
}

/* A lone setting needs no val score, so that outside scores can take part. */
gsc_setting *gsc_best_within(const GPtrArray *settings, const char *x, double limit) {
    g_autoptr(GPtrArray) within = g_ptr_array_new(), notes = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < settings->len; i++)
        if (!x || gsc_mean(((gsc_setting *)settings->pdata[i])->results, x) <= limit)
            g_ptr_array_add(within, settings->pdata[i]);
    return within->len == 1 ? within->pdata[0] : (gsc_setting *)gsc_best(within, notes);
}

GPtrArray *gsc_shown_of(const gsc_set_curve *curve, const gsc_figure_spec *spec) {
    const GPtrArray *all = curve->settings;
    if (!spec->best)
        return g_ptr_array_ref(curve->settings);
    const char *x = spec->x.quantity;
    const size_t limits = json_array_size(spec->best);
    GPtrArray *shown = g_ptr_array_new();
    for (size_t i = 0; i < (limits ? limits : MIN(all->len, x ? SIZE_MAX : 1)); i++) {
        const double limit = limits || !x ? gsc_spec_number(json_array_get(spec->best, i))
                                          : gsc_mean(((gsc_setting *)all->pdata[i])->results, x);
        gsc_add_once(shown, gsc_best_within(all, x, limit));
    }
    return shown;
}

static void add_curve(gsc_selection *s, gsc_set_curve *curve, const gsc_figure_spec *spec,
                      const char *needed) {
    g_autoptr(GPtrArray) shown = gsc_shown_of(curve, spec);
    gsc_add_once(s->curves, shown->len ? curve : NULL);
    for (size_t i = 0; i < shown->len; i++) {
        gsc_setting *setting = shown->pdata[i];
        if ((needed && isnan(gsc_mean(setting->results, needed))) ||
            gsc_add_once(s->settings, setting) <= s->owners->len)
            continue;
        g_ptr_array_add(s->owners, curve);
        g_ptr_array_extend(s->results, setting->results, NULL, NULL);
    }
}

gsc_selection gsc_select(const gsc_result_set *set, const gsc_figure_spec *spec,
                         const char *needed) {
    gsc_selection s = {set, g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(),
                       g_ptr_array_new()};
    for (size_t i = 0; i < MAX(json_array_size(spec->curves), 1); i++)
        for (size_t c = 0; c < set->curves->len; c++) {
            const char *name = json_string_value(json_array_get(spec->curves, i));
            gsc_set_curve *curve = set->curves->pdata[c];
            if (!name || g_str_equal(name, curve->name) || !g_strcmp0(name, curve->listed))
                add_curve(&s, curve, spec, needed);
        }
    return s;
}

char *gsc_mean_label(const char *label, const gsc_selection *selection, const char *quantity) {
    g_autofree char *classes = gsc_coverage_text(selection->results, quantity);
    return classes ? g_strdup_printf("%s (%s)", label, classes) : g_strdup(label);
}

void gsc_selection_clear(gsc_selection *selection) {
    g_ptr_array_unref(selection->curves);
    g_ptr_array_unref(selection->settings);
    g_ptr_array_unref(selection->owners);
    g_ptr_array_unref(selection->results);
}
