/* Stratified folds for cross-validation. */
#pragma once

#include <gsc/core.h>

/* Writes each image's fold, from 0 to `folds` - 1. `labels` has a row for each image and a column
 * for each class. Images with the same number in `groups`, which is less than `images`, share a
 * fold. A group counts as one of its rarest class, and each class's groups are dealt out evenly,
 * the largest first and otherwise in a fixed random order. Errors: GSC_NO_MEMORY. */
gsc_status gsc_deal_folds(const int8_t *labels, const size_t *groups, size_t images, size_t classes,
                          size_t folds, size_t *fold_of, gsc_error *error);
