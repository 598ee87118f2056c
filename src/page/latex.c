/* A grid for a two-column paper, set without scaling. Lengths are in points, and the page is that
 * of LaTeX's `article`, whose columns are narrower than those of most conferences. */
#include <math.h>

#include "page/table.h"
#include "page/text.h"

enum { COLUMN = 229, PAGE = 469, PAGE_LINES = 42, HEADING = 60, TURNED = 90, WIDEST = 200 };

typedef struct {
    const char *size;
    double em, room, gap;
    double wrap; /* It may wrap texts to this width. */
    bool turned; /* the headings of all but the first column */
} layout;

/* The first that fits is taken. The last cuts the table into several. */
static const layout layouts[] = {{"", 10, COLUMN, 6, 50, false},
                                 {"", 10, COLUMN, 6, 70, true},
                                 {"\\footnotesize", 8.5, PAGE, 6, 100, false},
                                 {"\\footnotesize", 8.5, PAGE, 3, 60, true},
                                 {"\\scriptsize", 8, PAGE, 2, 45, true},
                                 {"\\footnotesize", 8.5, PAGE, 4, 100, true}};

static double lines_of(double width, double box) {
    return width > box ? ceil(1.2 * width / box) : 1;
}

/* A heading is wrapped before the texts below it are, but not within a word. */
static double heading_width(const gsc_cell *heading, const layout *l, double wrap) {
    g_auto(GStrv) words = g_strsplit(heading->text, " ", -1);
    double width = fmin(HEADING, wrap - 100);
    for (char **word = words; *word; word++)
        width = fmax(width, ceil(l->em * gsc_text_ems(*word, 6)));
    return fmin(l->em * heading->ems, fmin(width, wrap));
}

/* Fills in the columns' widths, with texts wrapped at `wrap`, and returns their sum. */
static double measure(const gsc_grid *grid, const layout *l, double wrap, double *widths) {
    double sum = 0;
    for (size_t i = 0; i < gsc_grid_width(grid); sum += widths[i++]) {
        const gsc_cell *heading = gsc_grid_at(grid, 0, i);
        widths[i] = !i          ? fmin(l->em * heading->ems, wrap)
                    : l->turned ? 1.2 * l->em * lines_of(l->em * heading->ems, TURNED)
                                : heading_width(heading, l, wrap);
        for (size_t row = 1; row < gsc_grid_height(grid); row++) {
            const gsc_cell *cell = gsc_grid_at(grid, row, i);
            widths[i] = fmax(widths[i], fmin(l->em * cell->ems, cell->number ? WIDEST : wrap));
        }
    }
    return sum;
}

/* Sets `gap` to the room between two columns. */
static const layout *lay_out(const gsc_grid *grid, double *widths, double *gap) {
    const layout *l = layouts;
    for (; l + 1 < layouts + G_N_ELEMENTS(layouts); l++)
        for (int wrap = WIDEST; wrap >= l->wrap; wrap -= wrap > 100 ? 25 : 5) {
            *gap = (l->room - measure(grid, l, wrap, widths)) / (double)(gsc_grid_width(grid) - 1);
            if (*gap >= l->gap)
                return l;
        }
    measure(grid, l, l->wrap, widths);
    *gap = l->gap;
    return l;
}

int gsc_grid_span(const gsc_grid *grid) {
    g_autofree double *widths = g_new0(double, gsc_grid_width(grid));
    const layout *l = lay_out(grid, widths, &(double){0});
    return l + 1 == layouts + G_N_ELEMENTS(layouts) ? 3 : 1 + (l->room == PAGE);
}

/* A word that is wider than its box may be broken anywhere. */
static void append_words(GString *latex, const char *text, const layout *l, double box) {
    g_auto(GStrv) words = g_strsplit(*text ? text : "--", " ", -1);
    for (char **word = words; *word; word++) {
        const bool breaks = l->em * gsc_text_ems(*word, 6) > box;
        for (const char *at = *word; *at; at = g_utf8_next_char(at)) {
            g_autofree char *character = g_utf8_substring(at, 0, 1);
            gsc_append_latex_text(latex, character);
            g_string_append(latex, breaks ? "\\allowbreak{}" : "");
        }
        g_string_append(latex, word[1] ? " " : "");
    }
}

/* Returns the lines that it may take. */
static double append_cell(GString *latex, const gsc_grid *grid, size_t row, size_t column,
                          const layout *l, double box) {
    const gsc_cell *cell = gsc_grid_at(grid, row, column);
    const bool turned = l->turned && column && !row;
    const double width = l->em * cell->ems;
    box = turned ? TURNED : box;
    const bool wraps = width > box;
    g_string_append(latex, turned ? "\\rotatebox{90}{" : cell->bold ? "\\textbf{" : "");
    if (wraps)
        g_string_append_printf(latex, "\\parbox[%c]{%.0fpt}{\\ragged%s\\strut{}", row ? 't' : 'b',
                               floor(box),
                               !turned && gsc_grid_is_numeric(grid, column) ? "left" : "right");
    if (cell->latex)
        g_string_append(latex, cell->latex);
    else
        append_words(latex, cell->text, l, wraps ? floor(box) : INFINITY);
    g_string_append(latex, wraps ? "\\strut}" : "");
    g_string_append(latex, turned ? "\\ }" : cell->bold ? "}" : "");
    return turned ? fmin(width, box) / l->em : lines_of(width, box);
}

static double append_row(GString *latex, const gsc_grid *grid, const layout *l,
                         const double *widths, size_t row, size_t first, size_t end, bool named) {
    double lines = named ? append_cell(latex, grid, row, 0, l, *widths) : 1;
    for (size_t i = first; i < end; i++)
        lines = fmax(lines, append_cell(g_string_append(latex, " & "), grid, row, i, l, widths[i]));
    g_string_append(latex, " \\\\\n");
    return lines;
}

/* Sets the first column and those from `first` to before `end`, in as many tabulars as need be.
 * A name is not repeated in the next row. */
static void append_blocks(GString *latex, const gsc_grid *grid, const layout *l,
                          const double *widths, size_t first, size_t end) {
    for (size_t row = 1; row < gsc_grid_height(grid);) {
        g_string_append(latex, row + first > 2 ? "\\medskip\n" : "");
        g_string_append(latex, "\\noindent\\begin{tabular}{@{}");
        for (size_t i = 0; i < end; i = i ? i + 1 : first)
            g_string_append_c(latex, gsc_grid_is_numeric(grid, i) ? 'r' : 'l');
        g_string_append(latex, "@{}}\n\\toprule\n");
        double lines = append_row(latex, grid, l, widths, 0, first, end, true);
        for (const size_t top = row;
             row < gsc_grid_height(grid) && (lines < PAGE_LINES || row == top); row++) {
            g_string_append(latex, row == top || row == grid->marked ? "\\midrule\n" : "");
            const bool named = row == top || !g_str_equal(gsc_grid_at(grid, row, 0)->text,
                                                          gsc_grid_at(grid, row - 1, 0)->text);
            lines += append_row(latex, grid, l, widths, row, first, end, named);
        }
        g_string_append(latex, "\\bottomrule\n\\end{tabular}\\par\n");
    }
}

/* It uses the packages booktabs and graphicx, and has stand-ins for them. The plain series of bold
 * is as wide as the other digits. */
void gsc_grid_append_latex(GString *latex, const gsc_grid *grid, const char *note) {
    const size_t columns = gsc_grid_width(grid);
    g_autofree double *widths = g_new0(double, columns);
    double gap = 0;
    const layout *l = lay_out(grid, widths, &gap);
    g_string_append_printf(latex, "%% For a table%s. ", l->room == PAGE ? "*" : "");
    gsc_append_latex_text(latex, note);
    g_string_append_printf(latex,
                           "\n\\begingroup%s\\setlength{\\tabcolsep}{%.1fpt}\\def\\bfdefault{b}\n"
                           "\\ifdefined\\toprule\\else\\def\\toprule{\\hline\\noalign{\\smallskip}}"
                           "\\def\\bottomrule{\\noalign{\\smallskip}\\hline}\n"
                           "  \\def\\midrule{\\bottomrule\\noalign{\\smallskip}}\\fi\n",
                           l->size, fmin(floor(5 * gap) / 10, 6));
    if (l->turned)
        g_string_append(latex,
                        "\\providecommand{\\rotatebox}[2]{\\setbox0\\hbox{#2}\\vbox to\\wd0{}"
                        "\\kern\\ht0\\pdfsave\\pdfsetmatrix{0 1 -1 "
                        "0}\\rlap{\\copy0}\\pdfrestore\\kern\\dp0}\n");
    for (size_t first = 1, end = 1; first < MAX(columns, 2); first = MAX(end, 2)) {
        for (double used = *widths; end < columns; end++)
            if ((used += widths[end] + fmin(gap, l->gap)) > l->room + 0.01 && end > first)
                break;
        append_blocks(latex, grid, l, widths, first, end);
    }
    g_string_append(latex, "\\endgroup\n");
}
