/* The choice between a linear and a log scale, and a log scale that loses no value. */
#include <math.h>

#include "page/figure.h"

static int rising(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The column's numbers in rising order, with 0 only once. */
static GArray *values_in(const gsc_table *table, size_t column) {
    GArray *values = g_array_new(false, false, sizeof(double));
    for (size_t row = 1; row <= gsc_table_rows(table); row++) {
        const double value = json_number_value(gsc_table_cell(table, row, column));
        g_array_append_val(values, value);
    }
    g_array_sort(values, rising);
    for (size_t i = values->len; i-- > 1;)
        if (g_array_index(values, double, i) == 0 && g_array_index(values, double, i - 1) == 0)
            g_array_remove_index(values, i);
    return values;
}

/* Whether more than half of the values lie in the first seventh of a linear axis. */
static bool pile_up(const double *values, size_t count) {
    return count > 2 && values[count / 2] - values[0] < (values[count - 1] - values[0]) / 7;
}

/* gnuplot would mark only the powers of ten, of which a short axis may have none. */
static void add_log_tics(gsc_figure *figure, char axis, double low, double high, double zero) {
    const double decades = log10(high / low);
    const char *digits = decades > 3 ? "1" : decades > 0.9 ? "125" : "123456789";
    const int step = (int)ceil(fmax(decades, 1) / 8);
    gsc_figure_say(figure, "set %ctics ('%s' %.10g", axis, isnan(zero) ? "" : "0",
                   isnan(zero) ? low / 10 : zero);
    for (int power = (int)floor(log10(low)); power <= (int)floor(log10(high)); power += step)
        for (const char *digit = digits; *digit; digit++) {
            const double tic = (*digit - '0') * pow(10, power);
            if (tic >= low)
                gsc_figure_say(figure, ", '%g' %.10g", tic, tic);
        }
    gsc_figure_say(figure, ")\n");
}

/* 0 stands apart, below a break in the axis. */
static void add_log_axis(gsc_figure *figure, char axis, const char *label, const double *values,
                         size_t count) {
    const double *range = axis == 'x' ? figure->spec.x.range : figure->spec.y.range;
    const bool has_zero = values[0] == 0;
    const double least = values[has_zero], most = values[count - 1];
    const double margin = fmax(pow(most / least, 0.05), 1.1);
    const double zero = range[0] < least ? range[0] : least / pow(margin, 4);
    gsc_figure_number_axis(figure, axis, label, (has_zero ? zero : least) / margin, most * margin);
    gsc_figure_say(figure, "%c_at(v) = v <= 0 ? %.10g : v\n", axis, zero);
    const double low = has_zero || isnan(range[0]) ? least / margin : range[0];
    const double high = isnan(range[1]) ? most * margin : range[1];
    if (high > 2 * low || has_zero)
        add_log_tics(figure, axis, low, high, has_zero ? zero : NAN);
    else
        gsc_figure_say(figure, "set %ctics nologscale autofreq\n", axis);
    if (has_zero)
        gsc_figure_say(figure,
                       axis == 'x' ? "set label '//' at first %g, graph 0 center front\n"
                                   : "set label '//' at graph 0, first %g center rotate front\n",
                       sqrt(zero * least));
}

void gsc_figure_column_axis(gsc_figure *figure, char axis, const char *label, size_t column,
                            bool may_choose) {
    gsc_figure_axis *wish = axis == 'x' ? &figure->spec.x : &figure->spec.y;
    g_autoptr(GArray) array = values_in(&figure->table, column);
    const size_t count = array->len;
    const double *values = count ? &g_array_index(array, double, 0) : NULL;
    const bool possible = count && values[0] >= 0 && values[count - 1] > 0;
    if (wish->scale == GSC_SCALE_LOG && !possible)
        g_string_append_printf(
            figure->caption, "The %c axis is linear, because a log scale cannot show its values. ",
            axis);
    may_choose &= wish->scale == GSC_SCALE_FREE && isnan(wish->range[0]) && isnan(wish->range[1]);
    const bool logarithmic = possible && (wish->scale == GSC_SCALE_LOG ||
                                          (may_choose && pile_up(values, count) &&
                                           values[count - 1] >= 10 * values[values[0] == 0]));
    wish->scale = logarithmic ? GSC_SCALE_LOG : GSC_SCALE_LINEAR;
    if (logarithmic)
        add_log_axis(figure, axis, label, values, count);
    else
        gsc_figure_number_axis(figure, axis, label, NAN, NAN);
}
