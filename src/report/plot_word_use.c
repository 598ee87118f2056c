/* The paper's Figure 3: how many of one image's descriptors use each word, a panel a setting. */
#include <math.h>

#include "report/sweep_figures.h"

static const json_t *use_of(const gsc_setting *setting) {
    return json_object_get(json_array_get(setting->results, 0), "word_use");
}

/* A round step that gives a low panel at most four tics above 0. */
static double tic_step(double most) {
    const double least = fmax(most / 4, 1), unit = pow(10, floor(log10(least)));
    return ceil(least / unit) * unit;
}

static void add_panel(gsc_figure *figure, const gsc_setting *setting, size_t panel) {
    const json_t *counts = json_object_get(use_of(setting), "counts");
    const char *image = json_string_value(json_object_get(use_of(setting), "image"));
    const size_t words = json_array_size(counts);
    size_t used = 0;
    double most = 1;
    for (size_t word = 0; word < words; word++) {
        const double count = json_number_value(json_array_get(counts, word));
        used += count > 0;
        most = fmax(most, count);
        gsc_table_row(&figure->table);
        gsc_table_number(&figure->table, "panel", 0, (double)panel + 1);
        gsc_table_number(&figure->table, "word", 0, (double)word);
        gsc_table_number(&figure->table, "descriptors", 0, count);
        gsc_table_text(&figure->table, "label", setting->label);
    }
    g_autofree char *title = g_strdup_printf("%s \u2014 image %s uses %zu of %zu words",
                                             setting->label, image ? image : "", used, words);
    gsc_figure_text(figure, "set title ", title, " offset 0,-0.5\n");
    gsc_figure_number_axis(figure, 'x', "Word", -1, (double)words);
    gsc_figure_number_axis(figure, 'y', "Descriptors", 0, 1.05 * most);
    if (!figure->spec.y.log && isnan(figure->spec.y.range[1]))
        gsc_figure_say(figure, "set ytics %g\n", tic_step(most));
    gsc_figure_say(figure,
                   "set grid noxtics\n"
                   "plot data skip 1 using ($1 == %zu && $3 > 0 ? $2 : NaN):3 with impulses lw %g",
                   panel + 1, CLAMP(400 / (double)words, 1, 5));
    gsc_figure_series_style(figure, panel);
    gsc_figure_say(figure, "\n");
}

void gsc_plot_word_use(gsc_figure *figure, const gsc_plotted *selection) {
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    for (size_t i = 0; i < selection->settings->len; i++)
        if (json_array_size(json_object_get(use_of(selection->settings->pdata[i]), "counts")))
            g_ptr_array_add(shown, selection->settings->pdata[i]);
    gsc_figure_panels(figure, shown->len, 1, 7, 2);
    gsc_figure_say(figure, "set lmargin 10\n");
    for (size_t i = 0; i < shown->len; i++)
        add_panel(figure, shown->pdata[i], i);
    g_string_assign(figure->heading, "The words that one image uses");
    g_string_assign(figure->caption, "For each word, the number of the image's descriptors whose "
                                     "code has it. Of several seeds, the first is shown.");
}
