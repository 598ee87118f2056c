/* Tables for a paper, which need no LaTeX package. Lengths are in points, at \footnotesize. */
#include <math.h>

#include "page/table.h"
#include "page/text.h"

enum { PAGE_WIDTH = 345, PAGE_LINES = 48, GAP = 6, LABEL_WIDTH = 140, CELL_WIDTH = 80 };

typedef struct {
    size_t index;
    double width, best; /* `best` is NaN if nothing is bold */
} column;

typedef struct {
    const gsc_table *table;
    bool contest;
    GArray *columns;
} layout;

/* A character that pdfTeX lacks takes the room of its code point. */
static double width_of(const char *text) {
    return 8 * gsc_text_ems(text, 6);
}

static bool is_fraction(const gsc_table *table, size_t row, size_t index) {
    return json_is_number(gsc_table_cell(table, row, index)) &&
           g_array_index(table->decimals, int, index) > 0;
}

static char *text_of(const layout *l, size_t row, size_t index) {
    if (row && is_fraction(l->table, row, index))
        return g_strdup_printf("%.1f",
                               100 * json_number_value(gsc_table_cell(l->table, row, index)));
    g_autofree char *text = gsc_table_cell_text(l->table, row, index);
    bool unit = false;
    for (size_t r = 1; !row && !l->contest && r <= gsc_table_rows(l->table); r++)
        unit |= is_fraction(l->table, r, index);
    g_autofree char *flat = gsc_text_flat(text);
    return g_strconcat(flat, unit ? " (%)" : "", NULL);
}

/* Values that are printed alike tie. */
static void measure(layout *l, bool bold) {
    for (size_t index = 0; index < l->table->titles->len; index++) {
        column c = {index, 0, NAN};
        bool filled = !index;
        for (size_t row = 0; row <= gsc_table_rows(l->table); row++) {
            g_autofree char *text = text_of(l, row, index);
            c.width = fmin(fmax(c.width, ceil(width_of(text))), index ? CELL_WIDTH : LABEL_WIDTH);
            filled |= row && *text;
            if (bold && row && is_fraction(l->table, row, index))
                c.best = fmax(c.best, g_ascii_strtod(text, NULL));
        }
        if (filled)
            g_array_append_val(l->columns, c);
    }
}

/* A word that is wider than the box may be broken anywhere. */
static void append_wrapped(GString *latex, const char *text, const column *c) {
    g_string_append_printf(latex, "\\parbox[b]{%.0fpt}{\\ragged%s\\strut{}", c->width,
                           c->index ? "left" : "right");
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        const bool breaks = width_of(*word) > c->width;
        for (const char *at = *word; *at; at = g_utf8_next_char(at)) {
            g_autofree char *character = g_utf8_substring(at, 0, 1);
            gsc_append_latex_text(latex, character);
            g_string_append(latex, breaks ? "\\allowbreak{}" : "");
        }
        g_string_append(latex, word[1] ? " " : "\\strut}");
    }
}

/* Appends the first column and those from `first` to before `end`. Returns the lines it may take.
 */
static double append_row(GString *latex, const layout *l, size_t row, size_t first, size_t end) {
    double lines = 1;
    for (size_t i = 0; i < end; i = i ? i + 1 : first) {
        const column *c = &g_array_index(l->columns, column, i);
        g_autofree char *text = text_of(l, row, c->index);
        g_string_append(latex, i ? " & " : "");
        if (row && is_fraction(l->table, row, c->index) && g_ascii_strtod(text, NULL) == c->best) {
            g_string_append_printf(latex, "\\textbf{%s}", text);
        } else if (width_of(text) > c->width) {
            append_wrapped(latex, text, c);
            lines = fmax(lines, ceil(1.2 * width_of(text) / c->width));
        } else {
            gsc_append_latex_text(latex, *text ? text : "--");
        }
    }
    g_string_append(latex, " \\\\\n");
    return lines;
}

static void append_blocks(GString *latex, const layout *l, size_t first, size_t end) {
    for (size_t row = 1; row <= gsc_table_rows(l->table);) {
        g_string_append(latex, "\\noindent\\begin{tabular}{l");
        for (size_t i = first; i < end; i++)
            g_string_append_c(latex, 'r');
        g_string_append(latex, "}\n\\hline\n");
        double lines = append_row(latex, l, 0, first, end);
        g_string_append(latex, "\\hline\n");
        do {
            if (!l->contest && row == l->table->marked)
                g_string_append(latex, "\\hline\n");
            lines += append_row(latex, l, row++, first, end);
        } while (row <= gsc_table_rows(l->table) && lines < PAGE_LINES);
        g_string_append(latex, "\\hline\n\\end{tabular}\\par\\medskip\n");
    }
}

static void append_table(GString *latex, const gsc_table *table, bool contest, bool bold) {
    if (!gsc_table_rows(table))
        return;
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(column));
    layout l = {table, contest, columns};
    measure(&l, bold);
    g_string_append_printf(latex, "\\begingroup\\footnotesize\\setlength{\\tabcolsep}{%dpt}\n",
                           GAP / 2);
    size_t end = 1;
    do {
        const size_t first = end;
        double width = g_array_index(columns, column, 0).width + GAP;
        for (; end < columns->len; end++) {
            width += g_array_index(columns, column, end).width + GAP;
            if (width > PAGE_WIDTH)
                break;
        }
        append_blocks(latex, &l, first, end);
    } while (end < columns->len);
    g_string_append(latex, "\\endgroup\n");
}

void gsc_table_append_paper(GString *latex, const gsc_table *table) {
    append_table(latex, table, false, false);
}

void gsc_table_append_contest(GString *latex, const gsc_table *table, bool comparable) {
    append_table(latex, table, true, comparable && gsc_table_rows(table) > 1);
}
