/* Seeded points for clustering, and distances in double precision. */
#pragma once

#include <gsc/core.h>

/* Row i is centre i % centres.rows plus Gaussian noise of that deviation in each value. */
gsc_matrix clusters_around(gsc_view centres, size_t rows, double noise, uint64_t seed);

/* Standard Gaussian values. */
gsc_matrix clusters_noise(size_t rows, size_t cols, uint64_t seed);

double clusters_squared_distance(const float *a, const float *b, size_t cols);

/* The row of `centres` that is nearest to `point`, the first of equals. */
size_t clusters_nearest(gsc_view centres, const float *point);

/* The numbers 0 to count - 1, which the caller frees. */
uint32_t *clusters_all_rows(size_t count);
