/* The cells of a label file that hold class names. */
#pragma once

#include "dataset/owner.h"

/* The class names in a cell. A list as Python or JSON prints it is always read as one. Otherwise
 * `separator` is the value of dataset.label_separator. If that is not set, names are parted as in
 * "cat;dog", "cat|dog" and "cat, dog", and a backslash before such a mark makes it part of the
 * name. The caller frees the list, which is NULL for brackets that hold anything but quoted names
 * and whole numbers. */
GStrv gsc_labels_parse(const char *cell, const char *separator);

/* Adds a class name to a cell, so that gsc_labels_parse gives it back. */
void gsc_labels_append(GString *cell, const char *name);

/* JSON's NaN, which is known by its address. It is empty, as pandas means it, but is not a no. */
extern char gsc_nan_cell[];

/* 1 for a cell such as "1" or "True", 0 for "0", "-1", "no" or an empty one, and -1 for others. */
int gsc_truth_of(const char *cell);

/* For a cell such as "[0, 1, 0]", the digits "010". NULL for any other. The caller frees them. */
char *gsc_labels_vector(const char *cell);

/* The length of the vectors of 0 and 1 that nearly all of these cells are, or 0. */
size_t gsc_labels_vector_length(const GPtrArray *cells);

/* Whether two ways to label the same images differ only in their names for the classes. */
bool gsc_sort_alike(const GPtrArray *one, const GPtrArray *other);

/* If the cells can be read in two likely ways, a message that says so. Otherwise NULL. */
const char *gsc_labels_doubt(gsc_owner *owner, const GPtrArray *cells, const char *heading,
                             bool has_boxes);
