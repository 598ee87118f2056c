/* A label file as rows of text, whatever its format. */
#pragma once

#include "dataset/dataset.h"

typedef struct {
    GStrv cells;
    size_t count; /* of cells, without the empty ones at the end */
    size_t line;  /* from 1, or 0 in JSON */
    /* What the row refers to, once its image has been looked for. */
    gsc_split split; /* GSC_NO_SPLIT if nothing gives one */
    char *id;
    char *path;     /* NULL unless its name fits exactly one file */
    char *fault;    /* in that case, why */
    bool ambiguous; /* it fits several */
} gsc_row;

typedef struct {
    char *path;
    char *start;    /* the folder that the images' names start from */
    GStrv headings; /* NULL if the file has no header */
    GArray *rows;   /* without the header and any titles */
    size_t width;
    char delimiter;
    int path_column;    /* -1 if no column names images */
    int rival_column;   /* another that names images just as well, or -1 */
    bool standard;      /* a CSV with the usual headings, or one that starts with an image */
    bool is_exact;      /* a split.csv that gsc wrote, to which the keys for columns do not apply */
    bool row_per_label; /* the format gives an image a row for each of its labels */
    bool lists_records; /* some columns hold one field each of a list of records */
    gsc_problems faults; /* which are reported if it is used */
} gsc_sheet;

static inline gsc_row *gsc_sheet_row(const gsc_sheet *sheet, size_t index) {
    return &g_array_index(sheet->rows, gsc_row, index);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GSC_EACH_ROW(row, sheet)                                                                   \
    for (gsc_row *row = gsc_sheet_row(sheet, 0); row < gsc_sheet_row(sheet, (sheet)->rows->len);   \
         row++)
// NOLINTEND(bugprone-macro-parentheses)

/* Empty if the row lacks it, or if `column` is -1. */
static inline char *gsc_cell(const gsc_row *row, int column) {
    return column >= 0 && (size_t)column < row->count ? row->cells[column] : "";
}

gsc_sheet gsc_sheet_new(const char *path);
void gsc_sheet_clear(gsc_sheet *sheet);

/* Takes over `cells`. */
void gsc_sheet_add(gsc_sheet *sheet, GStrv cells, size_t line);

/* The column with this heading, or else with this number from 1. -1 if there is none. */
int gsc_sheet_column(const gsc_sheet *sheet, const char *name);

/* For messages: a column's heading in quotes or its number, and "its headings are ..." or "its
 * first row is ...". The caller frees them. */
char *gsc_sheet_title(const gsc_sheet *sheet, int column);
char *gsc_sheet_show(const gsc_sheet *sheet);

/* Fills an empty sheet from the JSON file at its path: COCO's, a list of records, a record a line,
 * or a map between images and labels. Of the fields of an image in COCO's form, only its name, its
 * split and the one that `group` names are columns. `group` may be NULL. */
void gsc_sheet_read_json(gsc_sheet *sheet, const char *group);
