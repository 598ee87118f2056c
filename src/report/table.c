#include "report/table.h"

#include <math.h>

#include "report/text.h"

gsc_table gsc_table_new(void) {
    return (gsc_table){.titles = g_ptr_array_new_with_free_func(g_free),
                       .decimals = g_array_new(false, false, sizeof(int)),
                       .rows = json_array()};
}

void gsc_table_clear(gsc_table *table) {
    g_clear_pointer(&table->titles, g_ptr_array_unref);
    g_clear_pointer(&table->decimals, g_array_unref);
    g_clear_pointer(&table->rows, json_decref);
}

void gsc_table_row(gsc_table *table) {
    json_array_append_new(table->rows, json_array());
}

static void add_cell(gsc_table *table, const char *title, int decimals, json_t *cell) {
    json_t *row = json_array_get(table->rows, gsc_table_rows(table) - 1);
    if (json_array_size(row) == table->titles->len) {
        g_ptr_array_add(table->titles, g_strdup(title));
        g_array_append_val(table->decimals, decimals);
    }
    json_array_append_new(row, cell ? cell : json_null());
}

void gsc_table_text(gsc_table *table, const char *title, const char *text) {
    add_cell(table, title, GSC_SHORTEST, json_string(text));
}

void gsc_table_number(gsc_table *table, const char *title, int decimals, double number) {
    add_cell(table, title, decimals, gsc_json_number(number));
}

char *gsc_value_text(const json_t *value) {
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    if (json_is_real(value))
        return g_strdup_printf("%.12g", json_real_value(value));
    if (!json_is_array(value))
        return gsc_json_line(value);
    GString *list = g_string_new("[");
    for (size_t i = 0; i < json_array_size(value); i++) {
        g_autofree char *item = gsc_value_text(json_array_get(value, i));
        g_string_append_printf(list, "%s%s", i ? "," : "", item);
    }
    return g_string_free(g_string_append_c(list, ']'), false);
}

void gsc_table_value(gsc_table *table, const char *title, const json_t *value) {
    g_autofree char *text = value ? gsc_value_text(value) : NULL;
    add_cell(table, title, GSC_SHORTEST,
             json_is_number(value) ? json_deep_copy(value) : json_string(text));
}

/* Row 0 holds the titles, which are not among the cells. */
static const json_t *cell_at(const gsc_table *table, size_t row, size_t column) {
    return json_array_get(json_array_get(table->rows, row - 1), column);
}

static char *text_at(const gsc_table *table, size_t row, size_t column) {
    if (!row)
        return g_strdup(table->titles->pdata[column]);
    const json_t *cell = cell_at(table, row, column);
    const int decimals = g_array_index(table->decimals, int, column);
    if (json_is_real(cell) && decimals != GSC_SHORTEST)
        return g_strdup_printf("%.*f", decimals, json_real_value(cell));
    return !cell || json_is_null(cell) ? g_strdup("") : gsc_value_text(cell);
}

typedef struct {
    size_t index, width;
    bool numeric;
} shown_column;

/* Of shown_column: those that are not empty. */
static GArray *shown_columns(const gsc_table *table) {
    GArray *shown = g_array_new(false, false, sizeof(shown_column));
    for (size_t index = 0; index < table->titles->len; index++) {
        shown_column column = {index, gsc_text_width(table->titles->pdata[index]), true};
        bool filled = false;
        for (size_t row = 1; row <= gsc_table_rows(table); row++) {
            g_autofree char *text = text_at(table, row, index);
            column.width = MAX(column.width, gsc_text_width(text));
            column.numeric &= !json_is_string(cell_at(table, row, index));
            filled |= *text != '\0';
        }
        if (filled)
            g_array_append_val(shown, column);
    }
    return shown;
}

void gsc_table_append_csv(GString *csv, const gsc_table *table) {
    for (size_t row = 0; row <= gsc_table_rows(table); row++)
        for (size_t column = 0; column < table->titles->len; column++) {
            g_autofree char *text = text_at(table, row, column);
            g_autofree char *flat = gsc_text_flat(text); /* gnuplot reads a line at a time */
            if (row && json_is_number(cell_at(table, row, column)))
                g_string_append(csv, flat);
            else
                gsc_append_csv_text(csv, flat);
            g_string_append_c(csv, column + 1 < table->titles->len ? ',' : '\n');
        }
}

void gsc_table_append_text(GString *text, const gsc_table *table) {
    g_autoptr(GArray) shown = shown_columns(table);
    for (size_t row = 0; row <= gsc_table_rows(table); row++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (size_t i = 0; i < shown->len; i++) {
            const shown_column column = g_array_index(shown, shown_column, i);
            g_autofree char *cell = text_at(table, row, column.index);
            const size_t before = column.numeric ? column.width - gsc_text_width(cell) : 0;
            gsc_append_padded(line, "", before);
            gsc_append_padded(line, cell, column.width - before + 2);
        }
        g_string_append_printf(text, "%s\n", g_strchomp(line->str));
    }
}

void gsc_table_append_html(GString *html, const gsc_table *table) {
    g_autoptr(GArray) shown = shown_columns(table);
    g_string_append(html, "<div class=\"scroll\"><table>\n");
    for (size_t row = 0; row <= gsc_table_rows(table); row++) {
        g_string_append(html, row && row == table->marked ? "<tr class=\"marked\">" : "<tr>");
        for (size_t i = 0; i < shown->len; i++) {
            const shown_column column = g_array_index(shown, shown_column, i);
            g_autofree char *cell = text_at(table, row, column.index);
            const char *tag = row ? "td" : "th";
            gsc_append_html(html, column.numeric ? "<%s class=\"n\">%s</%s>" : "<%s>%s</%s>", tag,
                            cell, tag);
        }
        g_string_append(html, "</tr>\n");
    }
    g_string_append(html, "</table></div>\n");
}

void gsc_table_append_latex(GString *latex, const gsc_table *table) {
    g_autoptr(GArray) shown = shown_columns(table);
    g_string_append(latex, "\\begin{tabular}{");
    for (size_t i = 0; i < shown->len; i++)
        g_string_append_c(latex, g_array_index(shown, shown_column, i).numeric ? 'r' : 'l');
    g_string_append(latex, "}\n");
    for (size_t row = 0; row <= gsc_table_rows(table); row++) {
        if (row <= 1 || row == table->marked)
            g_string_append(latex, "\\hline\n");
        for (size_t i = 0; i < shown->len; i++) {
            g_autofree char *cell =
                text_at(table, row, g_array_index(shown, shown_column, i).index);
            gsc_append_latex_text(latex, *cell ? cell : "--");
            g_string_append(latex, i + 1 < shown->len ? " & " : " \\\\\n");
        }
    }
    g_string_append(latex, "\\hline\n\\end{tabular}\n");
}
