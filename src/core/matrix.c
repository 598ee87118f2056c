#include "core/matrix.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

gsc_status gsc_matrix_new(gsc_matrix *matrix, size_t rows, size_t cols, gsc_error *error) {
    *matrix = (gsc_matrix){0};
    /* calloc leaves the pages of a large matrix untouched until they are written. */
    float *data = cols > SIZE_MAX / sizeof(float)
                      ? NULL
                      : calloc(gsc_max(rows, 1), gsc_max(cols, 1) * sizeof(float));
    if (!data)
        return GSC_FAIL(error, GSC_NO_MEMORY, "out of memory for a %zu x %zu matrix", rows, cols);
    *matrix = (gsc_matrix){gsc_prefer_huge_pages(data, rows * cols * sizeof(float)), rows, cols};
    return GSC_OK;
}

void gsc_matrix_free(gsc_matrix *matrix) {
    free(matrix->data);
    *matrix = (gsc_matrix){0};
}

gsc_status gsc_matrix_copy(gsc_matrix *copy, gsc_view source, gsc_error *error) {
    const gsc_status status = gsc_matrix_new(copy, source.rows, source.cols, error);
    if (status == GSC_OK && source.data)
        memcpy(copy->data, source.data, source.rows * source.cols * sizeof(float));
    return status;
}

bool gsc_view_is_finite(gsc_view view) {
    int finite = 1;
    for (size_t i = 0; i < view.rows * view.cols; i++)
        finite &= fabsf(view.data[i]) <= FLT_MAX;
    return finite;
}

bool gsc_view_mean(gsc_view view, int threads, float *mean) {
    const size_t n = view.cols;
    double *sums = calloc(n, GSC_PARTS * sizeof *sums);
    if (!sums)
        return false;
#pragma omp parallel for num_threads(threads)
    for (size_t p = 0; p < GSC_PARTS; p++) {
        const gsc_view part = gsc_view_part(view, p, GSC_PARTS);
        for (size_t i = 0; i < part.rows; i++)
            for (size_t k = 0; k < n; k++)
                sums[p * n + k] += gsc_view_row(part, i)[k];
    }
    for (size_t k = 0; k < n; k++) {
        for (size_t p = 1; p < GSC_PARTS; p++)
            sums[k] += sums[p * n + k];
        mean[k] = (float)(sums[k] / (double)view.rows);
    }
    free(sums);
    return true;
}

double gsc_dot(const float *a, const float *b, size_t count) {
    enum { WAYS = 8 };
    double sums[WAYS] = {0}, sum = 0;
    size_t i = 0;
    for (; i + WAYS <= count; i += WAYS)
        for (size_t k = 0; k < WAYS; k++)
            sums[k] += (double)a[i + k] * b[i + k];
    for (; i < count; i++)
        sum += (double)a[i] * b[i];
    for (size_t k = 0; k < WAYS; k++)
        sum += sums[k];
    return sum;
}

double gsc_squared_distance(const float *a, const float *b, size_t count) {
    enum { WAYS = 8 };
    double sums[WAYS] = {0}, sum = 0;
    size_t i = 0;
    for (; i + WAYS <= count; i += WAYS)
        for (size_t k = 0; k < WAYS; k++)
            sums[k] += ((double)a[i + k] - b[i + k]) * ((double)a[i + k] - b[i + k]);
    for (; i < count; i++)
        sum += ((double)a[i] - b[i]) * ((double)a[i] - b[i]);
    for (size_t k = 0; k < WAYS; k++)
        sum += sums[k];
    return sum;
}

static int by_rising_value(const void *a, const void *b) {
    const float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

void gsc_sort_floats(float *values, size_t count) {
    qsort(values, count, sizeof *values, by_rising_value);
}
