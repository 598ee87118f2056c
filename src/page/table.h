/* A table as people read it, in every form. Empty columns are left out. */
#pragma once

#include "formats/table.h"

typedef struct {
    const char *text;
    const char *latex; /* is set as it is in place of the text, unless it is NULL */
    bool number, bold;
    double ems; /* its width in LaTeX, which the grid fills in */
} gsc_cell;

typedef struct {
    GArray *cells;       /* column by column, each with its heading first */
    size_t rows, marked; /* the row to stand out, or 0 */
    bool transposed;
    GStringChunk *texts;
} gsc_grid;

/* `rows` does not count the headings. */
gsc_grid gsc_grid_new(size_t rows);
gsc_grid gsc_grid_of(const gsc_table *table);
void gsc_grid_clear(gsc_grid *grid);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_grid, gsc_grid_clear)

/* Adds the next cell, with copies of its texts. A NULL text leaves it empty. */
void gsc_grid_add(gsc_grid *grid, gsc_cell cell);

/* These three give the grid as it is shown, in which row 0 has the headings. */
size_t gsc_grid_height(const gsc_grid *grid);
size_t gsc_grid_width(const gsc_grid *grid);
gsc_cell *gsc_grid_at(const gsc_grid *grid, size_t row, size_t column);

/* Whether a column as it is shown holds only numbers. */
bool gsc_grid_is_numeric(const gsc_grid *grid, size_t column);

void gsc_table_append_text(GString *text, const gsc_table *table);
void gsc_grid_append_html(GString *html, const gsc_grid *grid);
void gsc_grid_append_markdown(GString *markdown, const gsc_grid *grid, const char *note);
void gsc_grid_append_latex(GString *latex, const gsc_grid *grid, const char *note);

/* What its LaTeX takes of a two-column paper: 1 or 2 columns, or 3 if it must be cut. */
int gsc_grid_span(const gsc_grid *grid);
