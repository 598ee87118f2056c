/* split.csv: the images of a run, as a list that is itself a data set. */
#pragma once

#include "dataset/dataset.h"

#define GSC_SPLIT_FILE "split.csv"

/* Writes it in `staging`, with paths that start from `place`, the folder that it will be moved to.
 * Reading it there gives the same ids, labels, splits, groups and order. */
bool gsc_split_file_stage(const char *staging, const char *place, const gsc_dataset *dataset,
                          GError **error);

/* Gives the data set's items the splits and the order that the file at `path` has, and removes the
 * items that it does not list. An id that the data set lacks is an error. */
bool gsc_split_file_apply(const char *path, gsc_dataset *dataset, GError **error);
