/* One way to read a data set. A reader adds classes, items, labels and problems in any order. */
#pragma once

#include "dataset/inventory.h"

typedef struct {
    const char *name;
    size_t index; /* in the reading, and at last in the data set */
    size_t total; /* of its marks */
    size_t positives[GSC_SPLIT_KINDS];
    bool is_trained; /* its folder is in train */
    bool is_dropped;
} gsc_class;

enum { GSC_NO_LABEL = -2 };

typedef struct {
    gsc_class *class;
    int value; /* +1, -1, 0 or GSC_NO_LABEL */
} gsc_mark;

typedef struct {
    const char *id, *path, *group;
    gsc_split split;  /* GSC_NO_SPLIT once it is dropped */
    GPtrArray *marks; /* the labels that were set, in the order of their classes */
    bool unlabelled;  /* the layout says nothing of its classes */
    const char *row;  /* if a label file gave it, a text that is the same for the same labels */
} gsc_entry;

typedef struct {
    gsc_owner *owner;
    const gsc_inventory *inventory;
    const gsc_dataset_options *options;
    gsc_layout layout;
    const char *description; /* as `layout` in gsc_dataset */
    gsc_problems *doubts;    /* why it may be the wrong reading; each names the key that decides */
    gsc_problems *faults;    /* what is wrong with the data, if it is the right one */
    GPtrArray *classes, *items; /* in the order of their arrival */
    GHashTable *class_of_name, *item_of_id, *item_of_path;
    GHashTable *omissions; /* for each reason, the files that are left out */
    bool is_exact;         /* it comes from an exact sheet */
    bool is_partial;       /* it has only the wanted splits, so none can be drawn */
} gsc_reading;

/* A fault of a file and a line, a fault of the whole, more of the description, and a doubt. */
#define gsc_fault(reading, ...) gsc_problems_add((reading)->faults, __VA_ARGS__)
#define gsc_flaw(reading, ...) gsc_fault(reading, (reading)->inventory->path, 0, __VA_ARGS__)
#define gsc_cite(reading, format, ...)                                                             \
    ((reading)->description =                                                                      \
         gsc_format((reading)->owner, "%s" format, (reading)->description, __VA_ARGS__))
#define gsc_doubt(reading, file, ...) gsc_problems_add((reading)->doubts, file, 0, __VA_ARGS__)

gsc_reading *gsc_reading_new(const gsc_inventory *inventory, gsc_layout layout);

/* The class is added if it is new. Its name is UTF-8, and the shortest spelling is kept. */
gsc_class *gsc_reading_class(gsc_reading *reading, const char *name);

/* The item's label for a class, which the caller sets. Either may be new. */
int *gsc_reading_label(gsc_reading *reading, gsc_entry *item, const char *name);

/* The item with this id, which is added if it is new. It borrows both, and `path` may be NULL. If
 * the item is in another split or has another file, or if the id is not one line of UTF-8, that is
 * a fault of `file` and `line`, and the result is NULL. */
gsc_entry *gsc_reading_add(gsc_reading *reading, const char *id, const char *path, gsc_split split,
                           const char *file, size_t line);

/* The same, with the only file that an index has for `key`. */
gsc_entry *gsc_reading_add_file(gsc_reading *reading, const char *id, const gsc_file_index *index,
                                const char *key, gsc_split split);

/* The item with this file, however the path is spelt, or NULL. The path may be NULL. */
gsc_entry *gsc_reading_item_at(const gsc_reading *reading, const char *path);

/* The item's class, or NULL if it does not have exactly one. */
gsc_class *gsc_class_of(const gsc_entry *item);

/* The length of the folder that every id begins with, which tells none of them apart. */
size_t gsc_shared_length(const GPtrArray *items);

/* Whether the split has an item that is not `unlabelled`. */
bool gsc_reading_has_split(const gsc_reading *reading, gsc_split split);

/* Counts a file towards a warning. `why` is such as "in folders without XML". */
#define gsc_reading_leave_out(r, path, why) gsc_file_under((r)->owner, (r)->omissions, why, path)

/* The same for an item, which then is in no split. */
void gsc_reading_drop(gsc_reading *reading, gsc_entry *item, const char *why);

/* In protocol.c: drops the classes that the options do not choose, and returns whether they choose.
 * If each item has one class, the other classes' items are dropped too. */
bool gsc_choose_classes(gsc_reading *reading);

/* In protocol.c: keeps at most `limit` items of each class in a split, in a seeded draw. For train,
 * a class must have that many, and its other items become the test split if that is drawn. */
void gsc_draw_per_class(gsc_reading *reading, gsc_dataset *dataset, gsc_split split, size_t limit);

/* The end of a message about a layout that gsc does not read. */
#define GSC_WRITE_A_CSV                                                                            \
    "write a CSV like this one, and give it as the data set:\n"                                    \
    "    path,labels,split\n"                                                                      \
    "    images/1.jpg,cat,train\n"                                                                 \
    "    images/2.jpg,cat;dog,test"
#define GSC_FOLDERS_OR_CSV                                                                         \
    "If the folders are the classes, set dataset.layout=folders. Otherwise " GSC_WRITE_A_CSV
