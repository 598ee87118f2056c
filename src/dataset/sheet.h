/* A label file as rows and columns of text, whatever its format. */
#pragma once

#include "dataset/inventory.h"

typedef struct {
    char **cells;
    size_t count;           /* of cells, without the empty ones at the end */
    size_t line;            /* from 1, or 0 in JSON */
    gsc_split split;        /* GSC_NO_SPLIT if nothing gives one */
    const char *name, *id;  /* of its image */
    const GPtrArray *files; /* those that the name fits, or NULL */
    const char *path;       /* NULL unless that is exactly one */
    const char *fault;      /* in that case, why */
} gsc_row;

typedef struct {
    size_t index;
    const char *heading; /* empty if it has none */
    const char *key;     /* that, or else its number from 1 */
    const char *title;   /* the same for messages */
    bool is_taken;       /* it has a role */
    /* What its cells show, in the rows that name images. */
    GPtrArray *cells;
    size_t filled, distinct, yes;
    size_t others;   /* the different cells that name no split */
    unsigned splits; /* a bit for each split that the rest name */
    gsc_split flag;  /* the split that it says yes or no to, as is_valid does */
    bool has_text;
    bool is_binary;     /* a rare "N/A" among 0 and 1 is a fault of its row */
    bool may_be_binary; /* so are many cells such as "?" or 0.5, if a key says so */
    bool sorts;         /* it sorts the images into groups, as labels do */
} gsc_column;

typedef struct gsc_sheet {
    gsc_owner *owner;
    const gsc_inventory *inventory;
    const gsc_dataset_options *options; /* none, if it is exact */
    const struct gsc_sheet *model;      /* train's file, if its columns serve this one */
    const char *path, *folder;
    const char *start;    /* the folder that the images' names start from */
    gsc_split split;      /* that its name or its folder mentions */
    gsc_problems *faults; /* which are reported if it is used */
    GStrv headings;       /* NULL if the file has no header */
    GPtrArray *rows, *columns;
    char delimiter;
    bool is_named;      /* by dataset.path */
    bool is_sidecar;    /* it shares an image's name, and so describes that image alone */
    bool is_broken;     /* it is not well formed */
    bool is_standard;   /* a CSV with the usual headings, or one that starts with an image */
    bool is_exact;      /* a split.csv that gsc wrote */
    bool lists_records; /* some columns hold one field each of a list of records */
    gsc_column *paths, *ids, *splits, *left_out, *groups; /* or NULL */
    gsc_column *rival; /* one that names images as well as `paths` does */
    GPtrArray *labels; /* the columns of labels */
    bool is_headed;    /* a key or a heading says so, or it is standard */
    bool is_one_hot;   /* each of them is a class, and its cells say yes or no */
    bool is_in_doubt;  /* any one of them might hold the labels */
    bool has_boxes;    /* or in another way has a row for each of an image's labels */
    size_t found;      /* the rows that name at least one image */
    bool has_labels, has_splits;
    bool is_used; /* the chosen reading accounts for it */
} gsc_sheet;

enum { GSC_SAMPLE = 200, GSC_COLUMN_SAMPLE = 64 }; /* the rows and columns that guesses look at */
#define gsc_sheet_fault(sheet, ...) gsc_problems_add((sheet)->faults, (sheet)->path, __VA_ARGS__)

/* Empty if the row lacks it, or if `column` is NULL. */
static inline char *gsc_cell(const gsc_row *row, const gsc_column *column) {
    return column && column->index < row->count ? row->cells[column->index] : "";
}

/* NULL if there is no such column. */
static inline gsc_column *gsc_column_at(const gsc_sheet *sheet, size_t index) {
    return index < sheet->columns->len ? sheet->columns->pdata[index] : NULL;
}

/* The column with a usual heading for a role, or NULL. */
static inline gsc_column *gsc_usual_column(const gsc_sheet *sheet, gsc_role role) {
    return gsc_column_at(sheet, gsc_role_find(sheet->headings, role));
}

/* The column with this heading, or else with this number from 1, or NULL. */
gsc_column *gsc_sheet_column(const gsc_sheet *sheet, const char *name);

/* It borrows the cells. */
void gsc_sheet_add(gsc_sheet *sheet, char **cells, size_t count, size_t line);

/* Makes the columns anew, for the headings or else for the longest row. */
void gsc_sheet_measure(gsc_sheet *sheet);

/* "its headings are ..." or "its first row is ...". */
const char *gsc_sheet_show(const gsc_sheet *sheet);

/* The steps that fill a sheet follow, in their order. */

/* sheet_json.c: the rows of COCO's form, of a list of records, of a record a line, or of a map
 * between images and labels. A record's fields are its columns, and a list of values becomes a cell
 * such as ["a","b"]. */
void gsc_sheet_read_json(gsc_sheet *sheet);

/* sheet_text.c: the rows of a CSV or of a list parted by spaces, without the titles. */
void gsc_sheet_read_text(gsc_sheet *sheet);

/* locate.c: whether a cell names one of the images, or at least looks like an image's name. */
typedef enum { GSC_NO_IMAGE, GSC_LIKE_AN_IMAGE, GSC_AN_IMAGE } gsc_evidence;
gsc_evidence gsc_weigh(const gsc_sheet *sheet, const char *cell);

/* path_column.c: the column whose cells name most images, with any rival. The second goes first by
 * the key and the usual headings, and names the rows. */
void gsc_guess_path_column(gsc_sheet *sheet);
void gsc_choose_path_column(gsc_sheet *sheet);

/* columns.c: the roles of the other columns, and the rows' splits. A key decides, then a usual
 * heading, then the sheet's model, and then what the cells show. It `follows` train's file if that
 * has labels. */
void gsc_choose_columns(gsc_sheet *sheet, bool follows);

/* locate.c: each row's image. If most are not where their names say, it looks in all subfolders.
 * Where a name then fits several files, the row's label, extension and split can decide. */
void gsc_locate(gsc_sheet *sheet);
