/* The map x -> (x - mean) * scale that gives training descriptors zero mean and mean length 1, so
 * that lambda means the same for every type of descriptor. */
#pragma once

#include <gsc/core.h>

/* A zeroed struct is empty. */
typedef struct {
    gsc_matrix mean; /* 1 x n */
    float scale;
} gsc_normaliser;

/* If the sample's rows are all alike, the scale is 1.
 * Errors: GSC_INVALID for a sample that is empty or not finite; GSC_NO_MEMORY. */
gsc_status gsc_normaliser_fit(gsc_normaliser *normaliser, gsc_view sample, gsc_error *error);

/* In place. The descriptors have as many columns as the mean. */
void gsc_normaliser_apply(const gsc_normaliser *normaliser, gsc_matrix descriptors);

void gsc_normaliser_free(gsc_normaliser *normaliser);
