/* A value over the levels of two keys. */
#include <math.h>

#include "report/sweep_figures.h"

typedef struct {
    const char *x, *y, *value;
    json_t *columns, *rows;
} grid;

static void add_text(gsc_figure *figure, const char *text, size_t column, size_t row,
                     const char *style) {
    gsc_figure_text(figure, "set label ", text, "");
    gsc_figure_say(figure, " at %zu, %zu center front %s\n", column, row, style);
}

static void add_box(gsc_figure *figure, size_t column, size_t row, const char *style) {
    gsc_figure_say(figure, "set object rectangle center %zu, %zu size 0.96, 0.94 %s\n", column, row,
                   style);
}

static void fill_cell(gsc_figure *figure, const grid *g, const gsc_setting *setting, size_t column,
                      size_t row) {
    const gsc_estimate value = gsc_estimate_of(setting->results, NULL, g->value, NULL);
    const double size = gsc_mean(setting->results, "dictionary_size");
    const bool sized = !isnan(size) && !g_str_equal(g->value, "dictionary_size");
    g_autofree char *text =
        g_strdup_printf(gsc_names_a_score(g->value) ? "%.4f" : "%.5g", value.mean);
    g_autofree char *words = g_strdup_printf("%.0f words", size);
    g_autofree char *style =
        g_strdup_printf("offset 0,-0.45 font ',%g'", 0.85 * figure->spec.font_size);
    add_text(figure, text, column, row, sized ? "offset 0,0.4" : "");
    if (sized)
        add_text(figure, words, column, row, style);
    gsc_table *table = &figure->table;
    gsc_table_row(table);
    gsc_table_number(table, "column", 0, (double)column);
    gsc_table_number(table, "row", 0, (double)row);
    gsc_table_number(table, g->value, GSC_SHORTEST, value.mean);
    gsc_table_number(table, "sd", GSC_SHORTEST, value.sd);
    gsc_table_value(table, g->x, json_array_get(g->columns, column - 1));
    gsc_table_value(table, g->y, json_array_get(g->rows, row - 1));
    gsc_table_text(table, "point", setting->first->name);
}

/* It shows the highest of the settings in its row that fall into its column. */
static void add_cell(gsc_figure *figure, const grid *g, const GPtrArray *settings, size_t column,
                     size_t row, const gsc_setting *best) {
    const gsc_setting *highest = NULL;
    bool unlike = false;
    for (size_t i = 0; i < settings->len; i++) {
        const gsc_setting *setting = settings->pdata[i];
        const double value = gsc_mean(setting->results, g->value);
        if (isnan(value) || gsc_level_of(setting, g->x, g->columns) != column)
            continue;
        unlike |= highest && highest->data != setting->data;
        if (!highest || value > gsc_mean(highest->results, g->value))
            highest = setting;
    }
    if (!highest || unlike) {
        add_box(figure, column, row, "back fill empty border lc rgb '#999999' dt 3");
        add_text(figure, unlike ? "mixed data" : "no result", column, row, "tc rgb '#777777'");
        return;
    }
    fill_cell(figure, g, highest, column, row);
    if (highest == best)
        add_box(figure, column, row, "front fill empty border lc rgb 'black' lw 3");
}

/* The scale covers `all` the report's settings, so its maps share it. The colour bar and its label
 * are placed by hand, because in SVG gnuplot leaves them no room. */
static void write_commands(gsc_figure *figure, const grid *g, const char *label,
                           const GPtrArray *all) {
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < all->len; i++) {
        least = fmin(least, gsc_mean(((gsc_setting *)all->pdata[i])->results, g->value));
        most = fmax(most, gsc_mean(((gsc_setting *)all->pdata[i])->results, g->value));
    }
    figure->width = CLAMP(1.9 + 0.9 * (double)json_array_size(g->columns), 4.5, 16);
    figure->height = CLAMP(1.2 + 0.55 * (double)json_array_size(g->rows), 2.6, 12);
    gsc_figure_level_axis(figure, 'x', g->x, g->columns);
    gsc_figure_level_axis(figure, 'y', g->y, g->rows);
    gsc_figure_say(figure,
                   "em = %g / width\nset rmargin at screen 1 - 8.5 * em\n"
                   "set colorbox user origin screen 1 - 8 * em, graph 0 size screen em, graph 1\n",
                   figure->spec.font_size / 72);
    gsc_figure_say(figure, "set bmargin at screen 4.2 * em * width / height\n");
    gsc_figure_text(figure, "set label ", label,
                    " at screen 1 - em, graph 0.5 center rotate by 90\n");
    const double margin = least < most ? 0 : 0.01 * fmax(fabs(most), 1);
    gsc_figure_say(figure,
                   "set cbrange [%.10g:%.10g]\n"
                   "set palette defined (0 '#f7e9a0', 1 '#a9dbb8', 2 '#58aed2')\n"
                   "set border 0\nunset grid\n"
                   "plot data skip 1 using 1:2:(0.49):(0.48):3 with boxxyerror fill solid noborder "
                   "lc palette\n",
                   least - margin, most + margin);
}

void gsc_plot_heatmap(gsc_figure *figure, const gsc_selection *selection) {
    const gsc_figure_spec *spec = &figure->spec;
    grid g = {.x = spec->x.quantity ? spec->x.quantity : "coding.lambda",
              .y = spec->y.quantity ? spec->y.quantity : "dictionary.gamma",
              .value = spec->value ? spec->value : gsc_on_val(selection->set->metric)};
    g_autoptr(json_t) columns = g.columns = gsc_levels_of(selection->settings, g.x);
    g_autoptr(json_t) rows = g.rows = gsc_levels_of(selection->settings, g.y);
    for (size_t row = 1; row <= json_array_size(rows); row++) {
        g_autoptr(GPtrArray) in_row = g_ptr_array_new();
        for (size_t i = 0; i < selection->settings->len; i++)
            if (gsc_level_of(selection->settings->pdata[i], g.y, rows) == row)
                g_ptr_array_add(in_row, selection->settings->pdata[i]);
        for (size_t column = 1; column <= json_array_size(columns); column++)
            add_cell(figure, &g, in_row, column, row, selection->set->best);
    }
    g_autofree char *label = gsc_mean_label(gsc_axis_label(g.value), selection, g.value);
    write_commands(figure, &g, label, selection->set->settings);

    g_string_printf(figure->heading, "%s by %s and %s", label, gsc_axis_label(g.x),
                    gsc_axis_label(g.y));
    if (selection->curves->len == 1 && selection->set->curves->len > 1)
        g_string_printf(figure->caption, "For the curve \u201c%s\u201d. ",
                        ((gsc_set_curve *)selection->curves->pdata[0])->name);
    g_string_append(figure->caption,
                    "Settings are chosen on val, so no test score is shown. A black frame marks "
                    "the best point. Where other keys vary too, a cell shows its highest.");
}
