/* The cells of a label file that hold class names. */
#pragma once

#include "dataset/dataset.h"

/* The class names in a cell. A list as Python or JSON prints it is always read as one. Otherwise
 * `separator` is the value of dataset.label_separator. If that is not set, names are parted as in
 * "cat;dog", "cat|dog" and "cat, dog", and a backslash before such a mark makes it part of the
 * name. The caller frees the list, which is NULL for brackets that hold anything but quoted names
 * and whole numbers. */
GStrv gsc_labels_parse(const char *cell, const char *separator);

/* Adds a class name to a cell, so that gsc_labels_parse gives it back. */
void gsc_labels_append(GString *cell, const char *name);

/* 1 for a cell such as "1" or "True", 0 for "0", "-1", "no" or an empty one, and -1 for others. */
int gsc_truth_of(const char *cell);

/* For a cell such as "[0, 1, 0]", the digits "010". NULL for any other. The caller frees them. */
char *gsc_labels_vector(const char *cell);

/* The length of the vectors of 0 and 1 that nearly all of these cells are, or 0. */
size_t gsc_labels_vector_length(const GPtrArray *cells);

/* If a column's cells can be read in two likely ways, a message that says so. Otherwise NULL.
 * `are_tags` is true if its heading promises several labels in a cell. */
char *gsc_labels_doubt(const GPtrArray *cells, bool are_tags, bool has_boxes);

/* Finds whether two ways to label the same images differ only in their names for the classes. */
typedef struct {
    GHashTable *forth, *back;
    bool holds;
} gsc_pairing;

gsc_pairing gsc_pairing_new(void);
void gsc_pairing_add(gsc_pairing *pairing, const char *one, const char *other);
void gsc_pairing_clear(gsc_pairing *pairing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_pairing, gsc_pairing_clear)
