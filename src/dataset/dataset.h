/* A labelled image collection, whatever its layout on disk. */
#pragma once

#include "system/hash.h"
#include "system/problems.h"

/* Only a data set that is being read has the last, which then becomes test or val. */
typedef enum {
    GSC_SPLIT_TRAIN,
    GSC_SPLIT_VAL,
    GSC_SPLIT_TEST,
    GSC_NO_SPLIT,
    GSC_SPLIT_EVAL
} gsc_split;
#define GSC_SPLIT_KINDS 5
enum { GSC_SPLIT_COUNT = 3 };

/* "train", "val" or "test". */
const char *gsc_split_name(gsc_split split);

/* False if no split has that name. */
bool gsc_split_parse(const char *name, gsc_split *split);

typedef struct {
    char *id;
    char *path; /* of the image or its descriptors; may be NULL after gsc_dataset_read_labels */
    gsc_split split;
    int8_t *labels; /* its row of the data set's labels */
} gsc_item;

typedef struct {
    char **classes; /* UTF-8 as typed, sorted by their bytes, with a NULL after the last */
    size_t class_count;
    gsc_item *items; /* train, val and then test, each in the order of its list */
    size_t item_count;
    /* A row an item and a column a class: +1 present, -1 absent, 0 left out (difficult). */
    int8_t *labels;
    bool drawn[GSC_SPLIT_COUNT]; /* the layout lacked this split, so it was drawn from train */
    bool thinned;                /* the options left out some classes or images */
    bool listed;                 /* it was read from label files */
    char *layout;                /* its layout and the files that decided it, in words, or NULL */
    size_t left_out;             /* the number of files that the warnings say were left out */
    GStrv warnings;
    GHashTable *short_ids; /* for gsc_dataset_id, or NULL */
    GHashTable *groups; /* by id, the cells of dataset.group_column that are not empty; or NULL */
} gsc_dataset;

/* The default share of each class in a split that is drawn. */
#define GSC_USUAL_SHARE 0.2

typedef enum {
    GSC_LAYOUT_AUTO,
    GSC_LAYOUT_VOC,
    GSC_LAYOUT_XML,
    GSC_LAYOUT_LISTS,
    GSC_LAYOUT_FOLDERS,
    GSC_LAYOUT_SUBFOLDERS,
} gsc_layout;

/* In the order of the enum, and then NULL. */
extern const char *const gsc_layout_names[];

typedef struct {
    bool npy; /* an item's file holds descriptors, not an image */
    /* For splits that are drawn: the share of each class, and the seed. */
    double val_share, test_share;
    uint64_t split_seed;
    size_t train_per_class, test_per_class; /* 0 for all */
    bool without_val;                       /* none is needed, so none is drawn */
    const char *classes, *exclude;  /* each name ends in a newline; NULL or empty for none */
    bool optional[GSC_SPLIT_COUNT]; /* the splits that may be missing */
    bool keeps_unlabelled;          /* a split without labels is kept, and not replaced by a draw */
    bool without_files, unwanted[GSC_SPLIT_COUNT]; /* for gsc_dataset_read_labels */
    /* The dataset keys of the same names. NULL or empty text leaves the choice to the reader. */
    gsc_layout layout;
    const char *images, *path_column, *label_column, *split_column, *group_column, *label_separator;
} gsc_dataset_options;

static inline bool gsc_is_set(const char *option) {
    return option && *option;
}

static inline bool gsc_is_none(const char *option) {
    return g_strcmp0(option, "none") == 0;
}

static inline bool gsc_split_seed_matters(const gsc_dataset *dataset,
                                          const gsc_dataset_options *options) {
    return dataset->drawn[GSC_SPLIT_VAL] || dataset->drawn[GSC_SPLIT_TEST] ||
           options->train_per_class || options->test_per_class;
}

/* Reads all three splits, which must hold images unless optional, and finds each item's file
 * without opening it. The error lists the problems found, one a line. */
gsc_dataset *gsc_dataset_open(const char *path, const gsc_dataset_options *options, GError **error);

/* Like gsc_dataset_open, but reads on and puts the problems in an empty list. An item may lack its
 * path. */
gsc_dataset *gsc_dataset_survey(const char *path, const gsc_dataset_options *options,
                                gsc_problems *problems);

/* Reads only the labels of one split; the images and the other splits may be missing if the layout
 * does not need them for that. With GSC_NO_SPLIT it reads whichever splits there are. `options` may
 * be NULL for the defaults. */
gsc_dataset *gsc_dataset_read_labels(const char *path, const gsc_dataset_options *options,
                                     gsc_split split, GError **error);

/* How the data set was read, in a few lines: its layout, classes and splits, and how many files
 * were left out. There are no lines if nothing could be read. The caller frees them. */
GStrv gsc_dataset_summary(const gsc_dataset *dataset);

/* The id of the image that a file of scores calls `id`. The two differ if that is the whole path of
 * an image outside the data set, whose id is only the end of it. */
const char *gsc_dataset_id(const gsc_dataset *dataset, const char *id);

void gsc_dataset_free(gsc_dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsc_dataset, gsc_dataset_free)

/* A split's items are items[first] to items[first + count - 1]. */
typedef struct {
    size_t first, count;
} gsc_item_range;

gsc_item_range gsc_dataset_split(const gsc_dataset *dataset, gsc_split split);

/* The labels from a split's first row on. */
static inline const int8_t *gsc_split_labels(const gsc_dataset *dataset, gsc_split split) {
    return dataset->labels + gsc_dataset_split(dataset, split).first * dataset->class_count;
}

/* How many of a split's items have this label for a class. */
size_t gsc_dataset_count(const gsc_dataset *dataset, gsc_split split, size_t class, int label);

/* Keeps the items with these numbers, in this order, which must be that of their splits. */
void gsc_dataset_select(gsc_dataset *dataset, const size_t *order, size_t count);

/* Gives each item the split in `splits`, or its own if that is NULL, and removes those that get
 * GSC_NO_SPLIT. Items that share a split keep their order. */
void gsc_dataset_reassign(gsc_dataset *dataset, const gsc_split *splits);
