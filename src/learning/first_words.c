#include <gsc/tree.h>

#include <math.h>

#include "core/matrix.h"

static double row_length(gsc_view matrix, size_t row) {
    return sqrt(gsc_dot(gsc_view_row(matrix, row), gsc_view_row(matrix, row), matrix.cols));
}

gsc_status gsc_first_words(gsc_matrix *words, gsc_view centroids, gsc_start start,
                           gsc_error *error) {
    *words = (gsc_matrix){0};
    if (!gsc_view_is_finite(centroids))
        return GSC_FAIL(error, GSC_INVALID, "the centroids hold NaN or infinity");
    if (start == GSC_START_PLAIN)
        return gsc_matrix_copy(words, centroids, error);
    double longest = 0;
    for (size_t j = 0; j < centroids.rows; j++)
        longest = fmax(longest, row_length(centroids, j));
    if (longest == 0)
        return GSC_FAIL(error, GSC_INVALID,
                        "there are only zeros to make words from; "
                        "are the training images blank or all alike?");

    GSC_CHECK(gsc_matrix_new(words, centroids.rows, centroids.cols, error));
    words->rows = 0;
    for (size_t j = 0; j < centroids.rows; j++) {
        const double length = row_length(centroids, j);
        if (length == 0)
            continue;
        const double divisor = start == GSC_START_UNIT ? length : longest;
        float *word = gsc_matrix_row(*words, words->rows++);
        for (size_t d = 0; d < centroids.cols; d++)
            word[d] = (float)(gsc_view_row(centroids, j)[d] / divisor);
    }
    return GSC_OK;
}
