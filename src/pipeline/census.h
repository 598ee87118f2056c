/* What gsc check tells of a data set. */
#pragma once

#include "io/dataset.h"
#include "pipeline/inspection.h"

/* The images of each class in each split, and the kind of labels. The caller frees the text. */
char *gsc_census_text(const gsc_dataset *dataset);

/* What would not stop a run, but may spoil it. `inspection` has a file for each item. */
GStrv gsc_census_warnings(const gsc_dataset *dataset, const gsc_config *config,
                          const gsc_inspection *inspection);
