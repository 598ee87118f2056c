/* What a data set's labels mean for a run. */
#pragma once

#include "inputs/file_check.h"

/* Warns of what would not stop a run, but may spoil it. `check` has a file for each item. */
void gsc_warn_of_labels(const gsc_context *context, const gsc_dataset *dataset,
                        const gsc_config *config, const gsc_file_check *check);

/* Refuses labels from which no class can be trained, or none can help to choose C. */
bool gsc_labels_suffice(const gsc_dataset *dataset, const gsc_config *config, GError **error);
