#include "features/normalise.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/matrix.h"

static gsc_status find_mean(gsc_view sample, float *mean, gsc_error *error) {
    double *sums = calloc(sample.cols, sizeof *sums);
    if (!sums)
        return gsc_no_memory(error);
    for (size_t i = 0; i < sample.rows; i++)
        for (size_t k = 0; k < sample.cols; k++)
            sums[k] += gsc_view_row(sample, i)[k];
    for (size_t k = 0; k < sample.cols; k++)
        mean[k] = (float)(sums[k] / (double)sample.rows);
    free(sums);
    return GSC_OK;
}

static double mean_distance(gsc_view sample, const float *centre) {
    double total = 0;
    for (size_t i = 0; i < sample.rows; i++) {
        const float *row = gsc_view_row(sample, i);
        double squares = 0;
#pragma omp simd reduction(+ : squares)
        for (size_t k = 0; k < sample.cols; k++)
            squares += ((double)row[k] - centre[k]) * ((double)row[k] - centre[k]);
        total += sqrt(squares);
    }
    return total / (double)sample.rows;
}

gsc_status gsc_normaliser_fit(gsc_normaliser *normaliser, gsc_view sample, gsc_error *error) {
    *normaliser = (gsc_normaliser){0};
    if (!sample.rows || !sample.cols)
        return GSC_FAIL(error, GSC_INVALID, "there are no training descriptors");
    if (!gsc_view_is_finite(sample))
        return GSC_FAIL(error, GSC_INVALID, "the training descriptors hold NaN or infinity");

    gsc_status status = gsc_matrix_new(&normaliser->mean, 1, sample.cols, error);
    if (status == GSC_OK)
        status = find_mean(sample, normaliser->mean.data, error);
    if (status != GSC_OK) {
        gsc_normaliser_free(normaliser);
        return status;
    }
    const double length = mean_distance(sample, normaliser->mean.data);
    normaliser->scale = length >= FLT_MIN ? (float)(1 / length) : 1;
    return GSC_OK;
}

void gsc_normaliser_apply(const gsc_normaliser *normaliser, gsc_matrix descriptors) {
    const float *mean = normaliser->mean.data, scale = normaliser->scale;
    for (size_t i = 0; i < descriptors.rows; i++) {
        float *row = gsc_matrix_row(descriptors, i);
        for (size_t k = 0; k < descriptors.cols; k++)
            row[k] = (row[k] - mean[k]) * scale;
    }
}

void gsc_normaliser_free(gsc_normaliser *normaliser) {
    gsc_matrix_free(&normaliser->mean);
    *normaliser = (gsc_normaliser){0};
}
