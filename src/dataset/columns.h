/* Which columns of a label file hold the labels, the splits and the groups. A key decides, then a
 * usual heading, and then what the cells show. */
#pragma once

#include "dataset/inventory.h"
#include "dataset/sheet.h"

typedef struct {
    GArray *labels; /* of int; empty if the file has none */
    bool one_hot;   /* each of those columns is a class, and its cells say yes or no */
    bool certain;   /* a key or a heading says that they hold labels */
    bool in_doubt;  /* any one of them might hold the labels */
    bool has_boxes;
    int split, left_out, group; /* -1 if there is none */
    int flags[GSC_SPLIT_KINDS]; /* yes or no for each split, or -1; `split` is then one of them */
} gsc_columns;

static inline int gsc_label_column(const gsc_columns *columns, size_t index) {
    return g_array_index(columns->labels, int, index);
}

/* `leader` is another file of the same data set that has labels, or NULL. A small file follows its
 * choice. It also gives the rows the splits that the columns say; any doubts become faults. */
gsc_columns gsc_columns_choose(const gsc_inventory *inventory, gsc_sheet *sheet,
                               const gsc_sheet *leader, const gsc_columns *leaders);
