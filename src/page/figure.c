#include "page/figure.h"

#include <math.h>

#include "page/text.h"

enum { PAGE_DPI = 110, HEIGHT_LIMIT = 100 };
enum { TIC_BYTES = 32, MARGIN_LIMIT = 200 };

static void free_string(void *string) {
    g_string_free(string, true);
}

gsc_figure gsc_figure_new(gsc_report *report, json_t *fields) {
    gsc_figure figure = {.spec = gsc_figure_spec_defaults(GSC_FIGURE_CURVES),
                         .table = gsc_table_new(),
                         .pictures = g_ptr_array_new_with_free_func(free_string),
                         .commands = g_string_new(NULL),
                         .heading = g_string_new(NULL),
                         .caption = g_string_new(NULL),
                         .methods = report->methods,
                         .width = 7,
                         .height = 4.7};
    const gsc_report_options *options = report->options;
    gsc_figure_spec_read(&figure.spec, fields, NULL);
    if (!report->error && (!options->figure || g_str_equal(options->figure, figure.spec.name))) {
        report->styled = true;
        gsc_figure_spec_read(&figure.spec, options->style, &report->error);
    }
    const double inches = figure.spec.size[0] ? figure.spec.size[0] : figure.width;
    if (!figure.spec.font_size)
        figure.spec.font_size = inches < 5 ? 7 + (inches >= 4) : 10;
    if (figure.spec.title)
        gsc_figure_text(&figure, "set title ", figure.spec.title, "\n");
    return figure;
}

gsc_figure gsc_figure_named(gsc_report *report, const char *name, int font_size) {
    g_autoptr(json_t) fields =
        json_pack(font_size ? "{sssi}" : "{ss}", "name", name, "font_size", font_size);
    gsc_figure figure = gsc_figure_new(report, fields);
    figure.spec.name = name; /* which outlasts the fields */
    return figure;
}

void gsc_figure_clear(gsc_figure *figure) {
    gsc_table_clear(&figure->table);
    g_ptr_array_unref(figure->pictures);
    g_string_free(figure->commands, true);
    g_string_free(figure->heading, true);
    g_string_free(figure->caption, true);
}

void gsc_figure_say(gsc_figure *figure, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(figure->commands, format, arguments);
    va_end(arguments);
}

void gsc_figure_text(gsc_figure *figure, const char *before, const char *text, const char *after) {
    g_string_append(figure->commands, before);
    gsc_append_gnuplot_text(figure->commands, text);
    g_string_append(figure->commands, after);
}

static const gsc_figure_axis *label_axis(gsc_figure *figure, char axis, const char *label) {
    const gsc_figure_axis *wish = axis == 'x' ? &figure->spec.x : &figure->spec.y;
    gsc_figure_say(figure, "set %clabel ", axis);
    const char *text = wish->label ? wish->label : label;
    gsc_figure_text(figure, "", text, "");
    /* A lone Greek letter is set as in a formula, since Helvetica's gamma looks like a y. */
    if (g_utf8_strlen(text, -1) == 1 &&
        g_unichar_get_script(g_utf8_get_char(text)) == G_UNICODE_SCRIPT_GREEK)
        gsc_figure_say(figure, " norotate font 'Times:Italic,%g'", 1.4 * figure->spec.font_size);
    gsc_figure_say(figure, "\n");
    return wish;
}

void gsc_figure_number_axis(gsc_figure *figure, char axis, const char *label, double low,
                            double high) {
    const gsc_figure_axis *wish = label_axis(figure, axis, label);
    const double own[2] = {wish->scale == GSC_SCALE_LOG && low <= 0 ? NAN : low, high};
    gsc_figure_say(figure, "set %crange [", axis);
    for (size_t i = 0; i < 2; i++) {
        const double end = isnan(wish->range[i]) ? own[i] : wish->range[i];
        gsc_figure_say(figure, isnan(end) ? "*" : "%.10g", end);
        gsc_figure_say(figure, i ? "]\n" : ":");
    }
    gsc_figure_say(figure, "set grid %ctics\n", axis);
    if (wish->scale == GSC_SCALE_LOG)
        gsc_figure_say(figure, "set logscale %c\n", axis);
}

static size_t longest_of(const GPtrArray *names) {
    size_t longest = 0;
    for (size_t i = 0; i < names->len; i++)
        longest = MAX(longest, gsc_text_width(names->pdata[i]));
    return longest;
}

/* gnuplot cuts a tic's label short, even within a character, so this cuts off the start of a long
 * name first. */
static void add_tic(gsc_figure *figure, const char *name, size_t place) {
    const char *end = name;
    while (strlen(end) > TIC_BYTES)
        end = g_utf8_next_char(end);
    g_autoptr(GString) format = g_string_new(end > name ? "\u2026" : "");
    g_string_replace(g_string_append(format, end), "%", "%%", 0);
    gsc_figure_text(figure, place > 1 ? ", " : "", format->str, "");
    gsc_figure_say(figure, " %zu", place);
}

void gsc_figure_name_axis(gsc_figure *figure, char axis, const char *label,
                          const GPtrArray *names) {
    label_axis(figure, axis, label);
    gsc_figure_say(figure, axis == 'x' ? "set xrange [0.5:%u.5]\n" : "set yrange [%u.5:0.5]\n",
                   names->len);
    gsc_figure_say(figure, "set %ctics scale 0 (", axis);
    for (size_t i = 0; i < names->len; i++)
        add_tic(figure, names->pdata[i], i + 1);
    gsc_figure_say(figure, ")\n");
}

/* The names are drawn as labels, because gnuplot limits the length of a tic's text. */
void gsc_figure_rows(gsc_figure *figure, const GPtrArray *names) {
    const size_t longest = MIN(longest_of(names), MARGIN_LIMIT);
    const double margin = 0.85 * (double)longest + 3;
    figure->width += 0.62 * figure->spec.font_size / 72 * margin;
    gsc_figure_say(figure, "set yrange [%u.5:0.5]\nunset ytics\nset lmargin %g\n", names->len,
                   margin + (figure->spec.y.label ? 3 : 0));
    label_axis(figure, 'y', "");
    gsc_figure_say(figure, "set ylabel offset %g\n", 2 - margin);
    for (size_t i = 0; i < names->len; i++) {
        gsc_figure_text(figure, "set label ", names->pdata[i], "");
        gsc_figure_say(figure, " at graph 0, first %zu right offset -0.8\n", i + 1);
    }
}

static double width_of(const gsc_figure *figure) {
    return figure->spec.size[0] ? figure->spec.size[0] : figure->width;
}

void gsc_figure_legend(gsc_figure *figure, const GPtrArray *names) {
    const char *place = figure->spec.legend;
    if (g_str_equal(place, "none") || !names->len)
        return;
    double ems = 0; /* in Helvetica, with a gap before the next column */
    for (size_t i = 0; i < names->len; i++)
        ems = fmax(ems, gsc_text_ems(names->pdata[i], 1.2) + 0.5);
    const double em = figure->spec.font_size / 72, entry = em * (ems + 3);
    /* gnuplot takes all characters to be equally wide, and larger in SVG than in the others. */
    gsc_figure_say(figure,
                   "set key Left reverse samplen 1 spacing (kind eq 'svg' ? 0.85 : 1.1) \\\n"
                   "    width %.2f / (kind eq 'svg' ? 0.73 : 0.58) - %zu\n",
                   ems, longest_of(names));
    if (g_str_equal(place, "right")) {
        gsc_figure_say(
            figure,
            "set key at screen 1, graph 1 right top vertical maxcols 1\n"
            "set rmargin at screen 1 - %.3f / width\n",
            fmin(entry + 1.5 * em, 0.6 * (width_of(figure) + (figure->spec.size[0] ? 0 : entry))));
        figure->width += entry;
        figure->height = fmax(figure->height, 1.5 * em * (names->len + 5));
    } else if (strchr(place, '-')) {
        gsc_figure_say(figure, "set key inside %.*s %s\n", (int)strcspn(place, "-"), place,
                       strchr(place, '-') + 1);
    } else {
        const size_t columns = (size_t)fmax(1, width_of(figure) / entry);
        const size_t rows = (names->len + columns - 1) / columns;
        gsc_figure_say(figure,
                       "set key at screen 0.5, character 0.2 center bottom vertical maxrows %zu\n"
                       "set bmargin at screen %.3f / height\n",
                       rows, em * (4.1 + 1.3 * (double)rows));
        figure->height += 1.3 * em * (double)rows;
    }
}

size_t gsc_method_in(const GPtrArray *methods, const char *name, size_t otherwise) {
    size_t shortest = SIZE_MAX;
    for (size_t i = 0; methods->len > 1 && i < methods->len; i++) {
        const size_t length = strlen(methods->pdata[i]);
        if (length < shortest && g_str_has_prefix(name, methods->pdata[i]) &&
            strchr(" ,", name[length])) {
            otherwise = i;
            shortest = length;
        }
    }
    return otherwise;
}

static size_t method_of(const gsc_figure *figure, size_t series) {
    return figure->series ? gsc_method_in(figure->methods, figure->series->pdata[series], series)
                          : series;
}

/* Okabe and Ito's colours, which the colour-blind can tell apart, and then eight more. The symbols
 * are for print without colour, and a method's later series have open ones. */
void gsc_figure_series(gsc_figure *figure, size_t series, const char *title, const char *format,
                       ...) {
    static const unsigned colours[] = {0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00,
                                       0x333333, 0x56b4e9, 0x882255, 0x999933, 0x332288,
                                       0x999999, 0x8c510a, 0xaa44ee, 0x66cc33, 0xee3377};
    static const int symbols[] = {7, 6, 5, 4, 9, 8, 13, 12, 11, 10, 2, 1, 15, 14};
    const size_t method = method_of(figure, series);
    size_t variant = 0;
    for (size_t i = 0; i < series; i++)
        variant += method_of(figure, i) == method;
    const bool first = g_str_has_suffix(figure->commands->str, "\n");
    g_string_append(figure->commands, first ? "plot " : ", \\\n    ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(figure->commands, format, arguments);
    va_end(arguments);
    gsc_figure_say(figure, " lc rgb '#%06x' pt %d dt %zu", colours[method % G_N_ELEMENTS(colours)],
                   symbols[(2 * method + variant) % G_N_ELEMENTS(symbols)],
                   strstr(format, "linespoints") ? variant % 5 + 1 : 1);
    gsc_figure_text(figure, " title ", title, "");
}

void gsc_figure_dots(gsc_figure *figure, const char *label, const GPtrArray *rows,
                     const GPtrArray *series, int flags) {
    const bool apart = flags & GSC_DOTS_APART;
    figure->series = series;
    figure->width = apart ? 6 : 4.8;
    figure->height = 1.1 + rows->len * CLAMP(apart * 0.07 * series->len, 0.22, 0.45);
    if (flags & GSC_DOTS_ZERO)
        figure->spec.x.scale = GSC_SCALE_LINEAR;
    gsc_figure_column_axis(figure, 'x', label, 2, false);
    gsc_figure_rows(figure, rows);
    if (apart)
        gsc_figure_legend(figure, series);
    gsc_figure_say(figure,
                   "set for [row = 1:%u:2] object row rectangle from graph 0, first row - 0.5 \\\n"
                   "    to graph 1, first row + 0.5 behind fc rgb '#f2f5f9' fill solid noborder\n"
                   "set errorbars 0\nreach(c) = x_at(valid(c) ? column(c) : $3)\n",
                   rows->len);
    if (flags & GSC_DOTS_ZERO)
        gsc_figure_say(figure, "set yzeroaxis lt 1 lc rgb 'black'\n"
                               "plot data skip 1 using (0):2 with dots lc rgb 'black' notitle");
    for (size_t i = 0; i < series->len; i++)
        gsc_figure_series(figure, i, series->pdata[i],
                          "data skip 1 using ($1 == %zu ? x_at($3) : NaN):($2 + %.3f)"
                          ":(reach(4)):(reach(5)) with xerrorbars %s",
                          i + 1, apart * 0.8 * (((double)i + 0.5) / series->len - 0.5),
                          apart ? "" : "lw 1.6");
}

void gsc_figure_panels(gsc_figure *figure, size_t count, size_t columns, double width,
                       double height) {
    const size_t rows = (count + columns - 1) / columns;
    figure->width = width * (double)columns;
    figure->height = height * (double)rows;
    gsc_figure_say(figure, "set multiplot layout %zu,%zu", rows, columns);
    if (figure->spec.title)
        gsc_figure_text(figure, " title ", figure->spec.title, "");
    gsc_figure_say(figure, "\n");
}

/* Each terminal is scaled so that text and lines have the same size in SVG, PDF and PNG. */
static GString *script_of(const gsc_figure *figure) {
    const gsc_figure_spec *spec = &figure->spec;
    GString *script = g_string_new(NULL);
    g_string_printf(script,
                    "# To draw it again, run this in its folder: gnuplot %s.gp\n"
                    "name = '%s'\n"
                    "width = %g  # inches\n"
                    "height = %g\n"
                    "face = '%s,%g'\n"
                    "ink = %g  # scales lines and symbols\n\n%s\n",
                    spec->name, spec->name, width_of(figure),
                    spec->size[1] ? spec->size[1] : fmin(figure->height, HEIGHT_LIMIT), spec->font,
                    spec->font_size, fmin(1, spec->font_size / 10), gsc_preamble_gp);
    g_string_append_printf(script, "%s\nunset multiplot\nunset output\n}\n", figure->commands->str);
    return script;
}

void gsc_figure_draw(const gsc_figure *figure, gsc_report *report) {
    if (!gsc_table_rows(&figure->table))
        return;
    gsc_report_section(report, figure->heading->str);
    gsc_report_note(report, "%s", figure->caption->str);
    g_autofree char *stem = g_strconcat(GSC_FIGURE_FOLDER "/", figure->spec.name, NULL);
    g_autofree char *csv = g_strconcat(stem, ".csv", NULL), *gp = g_strconcat(stem, ".gp", NULL);
    g_autoptr(GString) script = script_of(figure);
    gsc_report_csv(report, csv, &figure->table);
    gsc_report_file(report, gp, script);
    for (size_t i = 0; i < figure->pictures->len; i++) {
        g_autofree char *name = g_strdup_printf("%s.%zu.png", stem, i + 1);
        gsc_report_file(report, name, figure->pictures->pdata[i]);
    }
    const gsc_drawing drawing = {g_strdup(figure->spec.name), g_strdup(figure->heading->str),
                                 width_of(figure) * PAGE_DPI, figure->pictures->len,
                                 .place = report->body->len};
    g_array_append_val(report->drawings, drawing);
}
