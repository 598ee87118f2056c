/* Dictionaries of patches, a panel a setting. */
#include "report/sweep_figures.h"

enum { COLUMN_LIMIT = 2 };

static const char *mosaic_of(const gsc_setting *setting) {
    return json_string_value(json_object_get(json_array_get(setting->results, 0), "mosaic"));
}

static void add_panel(gsc_figure *figure, const gsc_setting *setting) {
    gsize size = 0;
    g_autofree guchar *png = g_base64_decode(mosaic_of(setting), &size);
    g_ptr_array_add(figure->pictures, g_string_new_len((const char *)png, (gssize)size));
    gsc_table_row(&figure->table);
    gsc_table_number(&figure->table, "panel", 0, figure->pictures->len);
    gsc_table_number(&figure->table, "words", 0, gsc_setting_mean(setting, "dictionary_size"));
    gsc_table_text(&figure->table, "label", setting->label);
    gsc_figure_text(figure, "set title ", setting->label, " offset 0,-0.5\n");
    gsc_figure_say(figure, "plot name.'.%u.png' binary filetype=png with rgbimage\n",
                   figure->pictures->len);
}

void gsc_plot_mosaic(gsc_figure *figure, const gsc_plotted *selection) {
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    for (size_t i = 0; i < selection->settings->len; i++)
        if (mosaic_of(selection->settings->pdata[i]))
            g_ptr_array_add(shown, selection->settings->pdata[i]);
    gsc_figure_panels(figure, shown->len, CLAMP(shown->len, 1, COLUMN_LIMIT), 4, 4.2);
    gsc_figure_say(figure, "unset border\nunset tics\nset autoscale fix\nset size ratio -1\nset "
                           "margins 1, 1, 0.5, 2\n");
    for (size_t i = 0; i < shown->len; i++)
        add_panel(figure, shown->pdata[i]);
    g_string_assign(figure->heading, "The words");
    g_string_assign(figure->caption, "The first 400 words as patches, each stretched to its own "
                                     "range. Of several seeds, the first is shown.");
}
