/* The files of a data set that may give labels, splits or groups. A file counts by what it holds:
 * it must name the images. */
#pragma once

#include "dataset/columns.h"

typedef struct {
    gsc_sheet sheet;
    gsc_columns columns;
    gsc_split split; /* that its name or its folder mentions */
    size_t found;    /* the rows that name at least one image */
    bool is_named;   /* by dataset.path */
    bool broken;     /* it is not well formed */
    bool has_labels, has_splits;
} gsc_label_file;

/* Those in the data set's folder, or the one that was named and those of the other splits beside
 * it. They are sorted by split, from none to test. The caller frees the list. */
GPtrArray *gsc_label_files(const gsc_inventory *inventory);

/* Whether a file shares an image's name, and so describes that image alone. */
bool gsc_is_sidecar(const gsc_inventory *inventory, const char *path);

/* How many of the words in a file of any form name images.  */
size_t gsc_images_mentioned(const gsc_inventory *inventory, const char *path);

/* Their names, parted by commas. The caller frees the text. */
char *gsc_label_files_text(const gsc_inventory *inventory, const GPtrArray *files);

/* Drops from the list the files that repeat another, as train.json beside train.csv does. Returns
 * false, with a problem, if several are left for one split. */
bool gsc_label_files_are_distinct(const gsc_inventory *inventory, GPtrArray *files,
                                  gsc_problems *problems);
