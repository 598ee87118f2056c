/* A figure is a CSV file and a gnuplot script that draws it as SVG, PDF and PNG.
 *
 * A plotter fills the table, with numbers before texts because gnuplot misreads quotes, and writes
 * the commands, in which `data` names the CSV. Users' text enters them only by gsc_figure_text. */
#pragma once

#include "page/figure_spec.h"
#include "page/report.h"

typedef struct {
    gsc_figure_spec spec;
    gsc_table table;
    GPtrArray *pictures; /* GStrings, each a PNG that is kept as NAME.1.png, NAME.2.png and so on */
    GString *commands, *heading, *caption;
    const GPtrArray *methods, *series; /* the report's, and the names of its series or NULL */
    double width, height;              /* in inches, unless the spec has a size */
} gsc_figure;

/* Reads `fields` as a spec, which must be valid, and then the report's own style. */
gsc_figure gsc_figure_new(gsc_report *report, json_t *fields);

/* One that has no spec. `font_size` is 0 for the default. */
gsc_figure gsc_figure_named(gsc_report *report, const char *name, int font_size);

void gsc_figure_clear(gsc_figure *figure);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_figure, gsc_figure_clear)

void gsc_figure_say(gsc_figure *figure, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds `before`, `text` as a string constant, and `after`. */
void gsc_figure_text(gsc_figure *figure, const char *before, const char *text, const char *after);

/* Sets up axis 'x' or 'y' for numbers. The spec overrides the label and the ends, of which NaN
 * follows the data. */
void gsc_figure_number_axis(gsc_figure *figure, char axis, const char *label, double low,
                            double high);

/* Sets up an axis for the numbers in a column of the table, counted from 0. If `may_choose` and the
 * spec gives no scale or range, values that pile up get a log scale. The commands must pass the
 * values through x_at() or y_at(), which give 0 a place on it. Negative values get a linear scale.
 */
void gsc_figure_column_axis(gsc_figure *figure, char axis, const char *label, size_t column,
                            bool may_choose);

/* Sets up an axis with short `names` at 1, 2 and so on, from the left or the top. */
void gsc_figure_name_axis(gsc_figure *figure, char axis, const char *label, const GPtrArray *names);

/* Sets up the y axis as rows with these names at 1, 2 and so on, and widens the figure for them. */
void gsc_figure_rows(gsc_figure *figure, const GPtrArray *names);

/* Puts a legend of these names where the spec wants it, and makes room for it. */
void gsc_figure_legend(gsc_figure *figure, const GPtrArray *names);

/* The place of the shortest of several methods with which a name starts, or else `otherwise`. */
size_t gsc_method_in(const GPtrArray *methods, const char *name, size_t otherwise);

/* Adds a clause to the last line's plot, or starts a plot, in the style of a series, counted
 * from 0. A series whose name starts with a method's has that method's colour, and its own dash and
 * symbol. An empty title stays out of the legend. */
void gsc_figure_series(gsc_figure *figure, size_t series, const char *title, const char *format,
                       ...) G_GNUC_PRINTF(4, 5);

enum { GSC_DOTS_APART = 1, GSC_DOTS_ZERO = 2 };

/* Plots a dot for each row of the table, whose columns are its series, its row, its value and the
 * ends of an interval. The flags set a row's series apart, with a legend, and draw a line at 0. */
void gsc_figure_dots(gsc_figure *figure, const char *label, const GPtrArray *rows,
                     const GPtrArray *series, int flags);

/* Starts a multiplot of `count` panels, each of this size in inches. */
void gsc_figure_panels(gsc_figure *figure, size_t count, size_t columns, double width,
                       double height);

/* Unless the table is empty, writes the files, and adds a section for the picture. */
void gsc_figure_draw(const gsc_figure *figure, gsc_report *report);
