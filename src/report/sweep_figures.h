/* The plotters for a sweep, one for each type of figure. Each leaves the figure's table empty if
 * the results have nothing to show. */
#pragma once

#include "report/sweep_sections.h"

typedef void gsc_plotter(gsc_figure *figure, const gsc_selection *selection);

gsc_plotter gsc_plot_curves, gsc_plot_heatmap, gsc_plot_word_use, gsc_plot_classes,
    gsc_plot_settings, gsc_plot_mosaic;

/* The words for a quantity or a config key. */
const char *gsc_axis_label(const char *quantity);

/* The settings' distinct values of a quantity, as a list: numbers in rising order. */
json_t *gsc_levels_of(const GPtrArray *settings, const char *quantity);

/* The place of a setting's value among such levels, counted from 1, or 0. */
size_t gsc_level_of(const gsc_setting *setting, const char *quantity, const json_t *levels);

/* Sets up an axis with the levels of a quantity. */
void gsc_figure_level_axis(gsc_figure *figure, char axis, const char *quantity,
                           const json_t *levels);
