/* One quantity against another, with a line for each curve. A curve that is a grid over
 * several keys, whole or not, would zigzag, so it becomes a line along one of them for each value
 * of the others. A line never joins results from different data. */
#include <math.h>

#include "report/sweep_figures.h"

typedef struct {
    gsc_figure *figure;
    const gsc_selection *selection;
    const char *x, *y;
    json_t *levels;   /* of x, if its values are not numbers */
    GPtrArray *names; /* of the lines so far */
    bool intervals, replicates;
} plot;

/* Whether lines along `leader` make a grid: two of them join two points, or one joins three. */
static bool is_grid(const gsc_set_curve *curve, const char *leader) {
    g_autoptr(json_t) lines = json_object();
    size_t joins = 0;
    for (size_t i = 0; i < curve->settings->len; i++) {
        g_autofree char *rest =
            gsc_keys_text(((gsc_setting *)curve->settings->pdata[i])->first, curve->keys, leader);
        joins += json_object_get(lines, rest) != NULL;
        json_object_set_new(lines, rest, json_true());
    }
    return joins > 1;
}

/* The key that lines run along, or NULL for one line through all. */
static const char *leading_key(const gsc_set_curve *curve, const char *x) {
    const char *leader = NULL;
    size_t most = 0;
    for (size_t i = 0; i < curve->keys->len; i++) {
        const char *key = curve->keys->pdata[i];
        g_autoptr(json_t) levels = gsc_levels_of(curve->settings, key);
        const size_t claim = g_str_equal(key, x) ? SIZE_MAX : json_array_size(levels);
        if (claim > most) {
            most = claim;
            leader = key;
        }
    }
    return curve->keys->len > 1 && is_grid(curve, leader) ? leader : NULL;
}

static double x_of(const plot *p, const gsc_setting *setting) {
    return p->levels ? (double)gsc_level_of(setting, p->x, p->levels)
                     : gsc_mean(setting->results, p->x);
}

static int by_x(const void *a, const void *b, void *p) {
    const double first = x_of(p, *(gsc_setting *const *)a);
    const double second = x_of(p, *(gsc_setting *const *)b);
    return (first > second) - (first < second);
}

static void add_row(plot *p, const gsc_setting *setting, const char *line) {
    gsc_table *table = &p->figure->table;
    gsc_estimate y = gsc_estimate_of(setting->results, NULL, p->y, NULL);
    if (!gsc_names_a_score(p->y) || gsc_quantity_of(p->y)->split != GSC_ON_TEST)
        y.low = y.high = NAN;
    p->intervals |= !isnan(y.low);
    p->replicates |= y.count > 1;
    gsc_table_row(table);
    gsc_table_number(table, "line", 0, p->names->len);
    gsc_table_number(table, p->x, GSC_SHORTEST, x_of(p, setting));
    gsc_table_number(table, p->y, GSC_SHORTEST, y.mean);
    gsc_table_estimate(table, NULL, "", y);
    gsc_table_number(table, "sd", GSC_SHORTEST, y.sd);
    gsc_table_text(table, "curve", line);
    gsc_table_text(table, "point", setting->first->name);
}

static char *line_name(const plot *p, const gsc_set_curve *curve, const gsc_setting *setting,
                       const char *leader) {
    const gsc_result_set *set = p->selection->set;
    g_autoptr(json_t) others = json_object();
    for (size_t i = 0; leader && i < curve->keys->len; i++)
        json_object_set_new(others, curve->keys->pdata[i], json_true());
    json_object_del(others, leader);
    g_autofree char *rest = gsc_title_after(set, setting, others);
    return set->curves->len == 1 && *rest == ',' ? g_strdup(rest + 2)
                                                 : g_strconcat(curve->name, rest, NULL);
}

static void add_curve(plot *p, const gsc_set_curve *curve) {
    const char *leader = p->figure->spec.best ? NULL : leading_key(curve, p->x);
    g_autoptr(GPtrArray) shown = gsc_shown_of(curve, &p->figure->spec), left = g_ptr_array_new();
    for (size_t i = 0; i < shown->len; i++)
        if (!isnan(x_of(p, shown->pdata[i]) +
                   gsc_mean(((gsc_setting *)shown->pdata[i])->results, p->y)))
            g_ptr_array_add(left, shown->pdata[i]);
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy(left, NULL, NULL);
    g_ptr_array_sort_with_data(sorted, by_x, p);
    while (left->len) {
        char *name = line_name(p, curve, left->pdata[0], leader);
        g_ptr_array_add(p->names, name);
        for (size_t i = 0; i < sorted->len; i++) {
            g_autofree char *own = line_name(p, curve, sorted->pdata[i], leader);
            if (g_str_equal(own, name) && g_ptr_array_remove(left, sorted->pdata[i]))
                add_row(p, sorted->pdata[i], name);
        }
    }
}

/* A bar keeps its symbol, because one of size 0 makes an SVG that librsvg refuses. */
static void add_bars(const plot *p, const char *ends, double thickness) {
    for (size_t i = 0; i < p->names->len; i++)
        gsc_figure_series(p->figure, i, "",
                          "data skip 1 using (of(%zu)):(y_at($3)):%s with yerrorbars lw %g", i + 1,
                          ends, thickness);
}

static void write_commands(const plot *p, bool legend) {
    gsc_figure *figure = p->figure;
    g_autofree char *x_label = gsc_mean_label(gsc_axis_label(p->x), p->selection, p->x);
    g_autofree char *y_label = gsc_mean_label(gsc_axis_label(p->y), p->selection, p->y);
    if (p->levels)
        gsc_figure_level_axis(figure, 'x', p->x, p->levels);
    else
        gsc_figure_column_axis(figure, 'x', x_label, 1, true);
    const bool score = gsc_names_a_score(p->y);
    gsc_figure_column_axis(figure, 'y', y_label, 2, !score);
    gsc_figure_say(figure, "set rmargin 2.5\n"); /* the default margin cuts a long last tic */
    if (!p->levels && figure->spec.x.scale != GSC_SCALE_LOG && isnan(figure->spec.x.range[0]) &&
        isnan(figure->spec.x.range[1]))
        gsc_figure_say(figure, "set autoscale xfix\nset offsets graph 0.04, graph 0.04, 0, 0\n");
    if (score)
        gsc_figure_say(
            figure,
            "set lmargin at screen %.3f / width\nset ylabel offset (kind eq 'svg' ? 2.8 : 1.2)\n",
            5 * figure->spec.font_size / 72);
    figure->series = p->names;
    if (legend)
        gsc_figure_legend(figure, p->names);
    gsc_figure_say(figure, "set errorbars 0.6\nof(line) = $1 == line ? x_at($2) : NaN\n");
    if (p->intervals)
        add_bars(p, "(y_at($4)):(y_at($5))", 0.6);
    if (p->replicates)
        add_bars(p, "(y_at($3-$6)):(y_at($3+$6))", p->intervals ? 2.5 : 0.9);
    for (size_t i = 0; i < p->names->len; i++)
        gsc_figure_series(figure, i, p->names->pdata[i],
                          "data skip 1 using (of(%zu)):(y_at($3)) with linespoints lw 2", i + 1);
}

void gsc_plot_curves(gsc_figure *figure, const gsc_selection *selection) {
    const gsc_figure_spec *spec = &figure->spec;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    plot p = {.figure = figure,
              .selection = selection,
              .x = spec->x.quantity,
              .y = spec->y.quantity ? spec->y.quantity
                                    : gsc_score_against(selection->set, spec->x.quantity),
              .names = names};
    g_autoptr(json_t) levels = gsc_levels_of(selection->settings, p.x);
    if (json_array_size(levels) && !json_is_number(json_array_get(levels, 0)))
        p.levels = levels;
    for (size_t c = 0; c < selection->curves->len; c++)
        add_curve(&p, selection->curves->pdata[c]);
    write_commands(&p, names->len > 1 || selection->set->curves->len > 1);

    const char *x_label = gsc_axis_label(p.x);
    g_string_printf(figure->heading, "%s against %c%s", gsc_axis_label(p.y),
                    x_label[1] ? g_ascii_tolower(*x_label) : *x_label, x_label + 1);
    if (spec->best)
        g_string_append(figure->caption, "Each point is its curve's best on val up to its size. ");
    if (p.intervals)
        g_string_append(figure->caption, "Thin bars are 95% intervals. Two points can differ "
                                         "although theirs overlap: see the paired differences. ");
    if (p.replicates)
        g_string_append(figure->caption, "A point with several replicates is their mean, with a "
                                         "bar of one standard deviation each way. ");
}
