/* One way to read a data set. A reader adds classes, items, labels and problems in any order. */
#pragma once

#include "dataset/inventory.h"

enum { GSC_NO_LABEL = 2 };

typedef struct {
    uint32_t class;
    int8_t value;
} gsc_mark;

typedef struct {
    char *id, *path, *group;
    gsc_split split; /* GSC_NO_SPLIT once it is dropped */
    GArray *marks;   /* the labels that were set, sorted by class */
    bool unlabelled; /* the layout says nothing of its classes */
    bool listed;     /* a row of a label file gave it */
} gsc_reading_item;

/* What stands behind a reading, from the least to the most. */
typedef enum {
    GSC_BY_LOOKS,    /* folders, or the cells of a column */
    GSC_BY_HEADING,  /* a usual heading of labels */
    GSC_BY_STANDARD, /* a standard sheet */
    GSC_BY_FORMAT,   /* a format that is for nothing else, or a key */
} gsc_support;

typedef struct {
    const gsc_inventory *inventory;
    const gsc_dataset_options *options;
    gsc_layout layout;
    gsc_support support;
    GString *description; /* as `layout` in gsc_dataset */
    gsc_problems doubts;  /* why it may be the wrong reading; each names the key that decides */
    gsc_problems faults;  /* what is wrong with the data, if it is the right one */
    bool is_exact;        /* it comes from an exact sheet */
    bool is_partial;      /* it has only the wanted splits, so none can be drawn */
    GHashTable *files;    /* the label files that it accounts for */
    GPtrArray *classes, *items; /* in the order of their arrival */
    GHashTable *class_of_name, *item_of_id, *item_of_path;
    GPtrArray *omissions; /* for each file that is left out, why and then its name */
} gsc_reading;

/* Adds it to `readings`, unless that is NULL. */
gsc_reading *gsc_reading_new(const gsc_inventory *inventory, gsc_layout layout, gsc_support support,
                             GPtrArray *readings);

void gsc_reading_free(gsc_reading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsc_reading, gsc_reading_free)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GSC_EACH_ITEM(item, reading)                                                               \
    for (gsc_reading_item * item, **item##_at = (gsc_reading_item **)(reading)->items->pdata;      \
         item##_at < (gsc_reading_item **)(reading)->items->pdata + (reading)->items->len &&       \
         (item = *item##_at);                                                                      \
         item##_at++)
// NOLINTEND(bugprone-macro-parentheses)

/* The index of a class, which is added if it is new. The name is UTF-8. Of its spellings, the
 * shortest is kept. */
size_t gsc_reading_class(gsc_reading *reading, const char *name);

/* The item with this id, which is added if it is new. `path` may be NULL. If the item is in another
 * split or has another file, or if the id is not one line of UTF-8, that is a fault of `file` and
 * `line`, and the result is NULL. */
gsc_reading_item *gsc_reading_add(gsc_reading *reading, const char *id, const char *path,
                                  gsc_split split, const char *file, size_t line);

/* The item with this file, however the path is spelt, or NULL. The path may be NULL. */
gsc_reading_item *gsc_reading_item_at(const gsc_reading *reading, const char *path);

/* Whether the split has an item that is not `unlabelled`. */
bool gsc_reading_has_split(const gsc_reading *reading, gsc_split split);

static inline gsc_mark gsc_mark_at(const gsc_reading_item *item, size_t index) {
    return g_array_index(item->marks, gsc_mark, index);
}

/* +1, -1, 0 or GSC_NO_LABEL. */
int gsc_item_label(const gsc_reading_item *item, size_t class);
void gsc_item_set_label(gsc_reading_item *item, size_t class, int label);

/* The same text for items with the same labels. The caller frees it. */
char *gsc_item_labels_text(const gsc_reading_item *item);

/* Counts a file towards a warning. It borrows `path`, and `why` is a constant, such as "in folders
 * without XML". */
void gsc_reading_leave_out(gsc_reading *reading, const char *path, const char *why);

/* The same for an item, which then is in no split. */
void gsc_reading_drop(gsc_reading *reading, gsc_reading_item *item, const char *why);

/* The end of a message about a layout that gsc does not read. */
#define GSC_WRITE_A_CSV                                                                            \
    "write a CSV like this one, and give it as the data set:\n"                                    \
    "    path,labels,split\n"                                                                      \
    "    images/1.jpg,cat,train\n"                                                                 \
    "    images/2.jpg,cat;dog,test"
#define GSC_FOLDERS_OR_CSV                                                                         \
    "If the folders are the classes, set dataset.layout=folders. Otherwise " GSC_WRITE_A_CSV
