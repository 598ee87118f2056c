/* Seeded parts of the sample stage's output. Each stage has random numbers of its own. */
#pragma once

#include "config/config.h"
#include "storage/array_set.h"

/* Chooses `count` of an image's `limit` rows, in rising order. */
void gsc_draw_rows(size_t seed, gsc_stage stage, size_t image, size_t limit, size_t count,
                   size_t *chosen);

/* The rows of the sample that the tree or the dictionary stage takes, image by image. If `ends` is
 * not NULL, it gets the number of rows up to each image's end. */
GArray *gsc_sample_select(const gsc_array_set *sample, const gsc_config *config, gsc_stage stage,
                          GArray *ends);

/* A copy of those rows. */
bool gsc_sample_gather(const gsc_array_set *sample, const gsc_config *config, gsc_stage stage,
                       gsc_matrix *part, GError **error);
