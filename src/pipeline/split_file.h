/* split.csv: the images of a run, as a list that is itself a data set. */
#pragma once

#include "io/dataset.h"

#define GSC_SPLIT_FILE "split.csv"

/* Reading it gives the same ids, labels, splits and order. Its paths are absolute. */
bool gsc_split_file_write(const char *folder, const gsc_dataset *dataset, GError **error);
