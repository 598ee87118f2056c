/* Figures with a panel for each setting. */
#include <math.h>

#include "report/sweep_figures.h"

enum { COLUMN_LIMIT = 2 };

/* The settings whose first result has a field. */
static GPtrArray *settings_with(const gsc_selection *selection, const char *field) {
    GPtrArray *shown = g_ptr_array_new();
    for (size_t i = 0; i < selection->settings->len; i++)
        if (json_object_get(((gsc_setting *)selection->settings->pdata[i])->first->json, field))
            g_ptr_array_add(shown, selection->settings->pdata[i]);
    return shown;
}

static void add_mosaic(gsc_figure *figure, const gsc_setting *setting) {
    gsize size = 0;
    g_autofree guchar *png =
        g_base64_decode(gsc_json_get_text(setting->first->json, "mosaic"), &size);
    g_ptr_array_add(figure->pictures, g_string_new_len((const char *)png, (gssize)size));
    gsc_table_row(&figure->table);
    gsc_table_number(&figure->table, "panel", 0, figure->pictures->len);
    gsc_table_number(&figure->table, "words", 0, gsc_mean(setting->results, "dictionary_size"));
    gsc_table_text(&figure->table, "label", setting->label);
    gsc_figure_text(figure, "set title ", setting->title, " offset 0,-0.5\n");
    gsc_figure_say(figure, "plot name.'.%u.png' binary filetype=png with rgbimage\n",
                   figure->pictures->len);
}

void gsc_plot_mosaic(gsc_figure *figure, const gsc_selection *selection) {
    g_autoptr(GPtrArray) shown = settings_with(selection, "mosaic");
    gsc_figure_panels(figure, shown->len, CLAMP(shown->len, 1, COLUMN_LIMIT), 4, 4.2);
    gsc_figure_say(figure, "unset border\nunset tics\nset autoscale fix\nset size ratio -1\nset "
                           "margins 1, 1, 0.5, 2\n");
    for (size_t i = 0; i < shown->len; i++)
        add_mosaic(figure, shown->pdata[i]);
    g_string_assign(figure->heading, "The words");
    g_string_assign(figure->caption, "The first 400 words as patches, each stretched to its own "
                                     "range. Of several seeds, the first is shown.");
}

static const json_t *use_of(const gsc_setting *setting) {
    return json_object_get(setting->first->json, "word_use");
}

static void add_word_use(gsc_figure *figure, const gsc_setting *setting, size_t panel,
                         size_t most_words, double most) {
    const json_t *counts = json_object_get(use_of(setting), "counts");
    const char *image = gsc_json_get_text(use_of(setting), "image");
    const size_t words = json_array_size(counts);
    size_t used = 0;
    for (size_t word = 0; word < words; word++) {
        const double count = json_number_value(json_array_get(counts, word));
        used += count > 0;
        gsc_table_row(&figure->table);
        gsc_table_number(&figure->table, "panel", 0, (double)panel + 1);
        gsc_table_number(&figure->table, "word", 0, (double)word);
        gsc_table_number(&figure->table, "descriptors", 0, count);
        gsc_table_text(&figure->table, "label", setting->label);
    }
    g_autofree char *title = g_strdup_printf("%s \u2014 image %s uses %zu of %zu words",
                                             setting->title, image, used, words);
    gsc_figure_text(figure, "set title ", title, " offset 0,-0.5\n");
    gsc_figure_number_axis(figure, 'x', "Word", -1, (double)most_words);
    gsc_figure_number_axis(figure, 'y', "Descriptors",
                           figure->spec.y.scale == GSC_SCALE_LOG ? 0.5 : 0, 1.05 * most);
    gsc_figure_say(figure, "set grid noxtics\n");
    gsc_figure_series(figure, panel, "",
                      "data skip 1 using ($1 == %zu && $3 > 0 ? $2 : NaN):3 with impulses lw %g",
                      panel + 1, CLAMP(400 / (double)most_words, 1, 5));
    gsc_figure_say(figure, "\n");
}

/* The paper's Figure 3: how many of one image's descriptors use each word. */
void gsc_plot_word_use(gsc_figure *figure, const gsc_selection *selection) {
    g_autoptr(GPtrArray) shown = settings_with(selection, "word_use");
    gsc_figure_panels(figure, shown->len, 1, 7, 2);
    gsc_figure_say(figure, "set lmargin 10\n");
    g_autoptr(GPtrArray) titles = g_ptr_array_new();
    figure->series = titles;
    size_t words = 0;
    double most = 1;
    for (size_t i = 0; i < shown->len; i++) {
        const json_t *counts = json_object_get(use_of(shown->pdata[i]), "counts");
        g_ptr_array_add(titles, ((gsc_setting *)shown->pdata[i])->title);
        words = MAX(words, json_array_size(counts));
        for (size_t word = 0; word < json_array_size(counts); word++)
            most = fmax(most, json_number_value(json_array_get(counts, word)));
    }
    for (size_t i = 0; i < shown->len; i++)
        add_word_use(figure, shown->pdata[i], i, words, most);
    g_string_assign(figure->heading, "The words that one image uses");
    g_string_assign(
        figure->caption,
        "For each word, the number of the image's descriptors whose "
        "code has it. The panels share their scales. Of several seeds, the first is shown.");
}
