#include "page/table.h"

#include "page/text.h"

gsc_grid gsc_grid_new(size_t rows) {
    return (gsc_grid){g_array_new(false, false, sizeof(gsc_cell)), rows + 1,
                      .texts = g_string_chunk_new(1024)};
}

void gsc_grid_clear(gsc_grid *grid) {
    g_clear_pointer(&grid->cells, g_array_unref);
    g_clear_pointer(&grid->texts, g_string_chunk_free);
}

/* Each command of a formula is taken for a letter, and a character that pdfTeX lacks takes the room
 * of its code point. */
static double ems_of(gsc_cell cell) {
    if (!cell.latex || (cell.number && !strchr(cell.latex, '^')))
        return gsc_text_ems(cell.text, 6);
    g_autoptr(GRegex) markup = g_regex_new("(?<=\\\\)[a-zA-Z]+|[$_^{}]", 0, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(markup, cell.latex, -1, 0, "", 0, NULL);
    return gsc_text_ems(bare, 6);
}

void gsc_grid_add(gsc_grid *grid, gsc_cell cell) {
    cell.text = g_string_chunk_insert(grid->texts, cell.text ? cell.text : "");
    cell.latex = cell.latex ? g_string_chunk_insert(grid->texts, cell.latex) : NULL;
    cell.ems = ems_of(cell);
    const size_t count = g_array_append_val(grid->cells, cell)->len;
    bool empty = count % grid->rows == 0;
    for (size_t i = 1; empty && i < grid->rows; i++)
        empty = !*g_array_index(grid->cells, gsc_cell, count - i).text;
    g_array_set_size(grid->cells, empty ? count - grid->rows : count);
}

gsc_grid gsc_grid_of(const gsc_table *table) {
    gsc_grid grid = gsc_grid_new(gsc_table_rows(table));
    grid.marked = table->marked;
    for (size_t column = 0; column < table->titles->len; column++)
        for (size_t row = 0; row < grid.rows; row++) {
            g_autofree char *text = gsc_table_cell_text(table, row, column);
            gsc_grid_add(&grid, (gsc_cell){text, .number = json_is_number(
                                                     gsc_table_cell(table, row, column))});
        }
    return grid;
}

size_t gsc_grid_height(const gsc_grid *grid) {
    return grid->transposed ? grid->cells->len / grid->rows : grid->rows;
}

size_t gsc_grid_width(const gsc_grid *grid) {
    return grid->cells->len / MAX(gsc_grid_height(grid), 1);
}

gsc_cell *gsc_grid_at(const gsc_grid *grid, size_t row, size_t column) {
    return &g_array_index(grid->cells, gsc_cell,
                          grid->transposed ? row * grid->rows + column : column * grid->rows + row);
}

bool gsc_grid_is_numeric(const gsc_grid *grid, size_t column) {
    for (size_t row = 1; row < gsc_grid_height(grid); row++)
        if (gsc_grid_at(grid, row, column)->number)
            return true;
    return false;
}

void gsc_table_append_text(GString *text, const gsc_table *table) {
    g_auto(gsc_grid) grid = gsc_grid_of(table);
    const size_t columns = gsc_grid_width(&grid);
    g_autofree size_t *widths = g_new0(size_t, columns);
    for (size_t row = 0; row < grid.rows; row++)
        for (size_t i = 0; i < columns; i++)
            widths[i] = MAX(widths[i], gsc_text_width(gsc_grid_at(&grid, row, i)->text));
    for (size_t row = 0; row < grid.rows; row++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (size_t i = 0; i < columns; i++) {
            const char *cell = gsc_grid_at(&grid, row, i)->text;
            const size_t gap = gsc_grid_is_numeric(&grid, i) ? widths[i] - gsc_text_width(cell) : 0;
            gsc_append_padded(line, "", gap);
            gsc_append_padded(line, cell, widths[i] - gap + 2);
        }
        g_string_append_printf(text, "%s\n", g_strchomp(line->str));
    }
}

void gsc_grid_append_html(GString *html, const gsc_grid *grid) {
    const bool wide = gsc_grid_width(grid) > 16;
    gsc_append_html(html, "<div class=\"scroll%s\"><table>\n", wide ? " wide" : "");
    for (size_t row = 0; row < gsc_grid_height(grid); row++) {
        g_string_append(html, row && row == grid->marked ? "<tr class=\"marked\">" : "<tr>");
        for (size_t i = 0; i < gsc_grid_width(grid); i++) {
            const gsc_cell *cell = gsc_grid_at(grid, row, i);
            const char *tag = row ? "td" : "th", *kind = cell->bold ? "n b" : "n";
            if (gsc_grid_is_numeric(grid, i))
                gsc_append_html(html, "<%s class=\"%s\">%s</%s>", tag, kind, cell->text, tag);
            else
                gsc_append_html(html, "<%s>%s</%s>", tag, cell->text, tag);
        }
        g_string_append(html, "</tr>\n");
    }
    g_string_append(html, "</table></div>\n");
}

void gsc_grid_append_markdown(GString *markdown, const gsc_grid *grid, const char *note) {
    for (size_t row = 0; row < gsc_grid_height(grid); row++) {
        for (size_t i = 0; i < gsc_grid_width(grid); i++) {
            const gsc_cell *cell = gsc_grid_at(grid, row, i);
            g_string_append(markdown, cell->bold ? "| **" : "| ");
            gsc_append_markdown_text(markdown, cell->text);
            g_string_append(markdown, cell->bold ? "** " : " ");
        }
        for (size_t i = 0; !row && i < gsc_grid_width(grid); i++)
            g_string_append_printf(markdown, "%s|---%s", i ? "" : "|\n",
                                   gsc_grid_is_numeric(grid, i) ? ":" : "");
        g_string_append(markdown, "|\n");
    }
    gsc_append_markdown_text(g_string_append_c(markdown, '\n'), note);
    g_string_append_c(markdown, '\n');
}
