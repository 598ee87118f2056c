/* Small operations on matrices and their rows. */
#pragma once

#include "core/memory.h"

static inline const float *gsc_view_row(gsc_view view, size_t row) {
    return view.data + row * view.cols;
}

static inline float *gsc_matrix_row(gsc_matrix matrix, size_t row) {
    return matrix.data + row * matrix.cols;
}

/* `count` rows from `first` on. */
static inline gsc_view gsc_view_rows(gsc_view view, size_t first, size_t count) {
    return (gsc_view){gsc_view_row(view, first), count, view.cols};
}

/* A sum over rows is made from a fixed number of parts, so that any threads give the same bits. */
enum { GSC_PARTS = 64 };

/* One of `parts` even stretches of the rows. */
static inline gsc_view gsc_view_part(gsc_view view, size_t part, size_t parts) {
    const size_t first = view.rows * part / parts;
    return gsc_view_rows(view, first, view.rows * (part + 1) / parts - first);
}

/* Writes the mean of one row or more, which is finite only if they are. False if memory runs out.
 */
bool gsc_view_mean(gsc_view view, int threads, float *mean);

/* Errors: GSC_NO_MEMORY. */
gsc_status gsc_matrix_copy(gsc_matrix *copy, gsc_view source, gsc_error *error);

/* True if no entry is NaN or infinite. */
bool gsc_view_is_finite(gsc_view view);

/* The inner product, summed in double precision. */
double gsc_dot(const float *a, const float *b, size_t count);

/* |a - b|^2, in double precision. */
double gsc_squared_distance(const float *a, const float *b, size_t count);

/* In rising order. None may be NaN. */
void gsc_sort_floats(float *values, size_t count);
