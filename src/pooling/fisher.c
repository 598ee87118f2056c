/* In the terms of posteriors.h, and with u = v / deviation, N descriptors have the gradients
 *
 *     sum p u / (N sqrt(prior))    and    sum p (u^2 - 1) / (N sqrt(2 prior))
 *
 * with respect to each Gaussian's mean and deviation. */
#include "pooling/mixture.h"

#include <math.h>

#include "core/matrix.h"
#include "kernels/cpu.h"
#include "pooling/posteriors.h"

/* A Gaussian with a smaller prior has a gradient of 0. */
static const double LEAST_PRIOR = 1e-6;

gsc_status gsc_fisher_pool(const gsc_mixture *mixture, gsc_view group, gsc_cells cells,
                           float *vector, gsc_error *error) {
    const size_t count = mixture->means.rows, n = mixture->means.cols;
    if (group.cols != n)
        return GSC_FAIL(error, GSC_INVALID,
                        "descriptors have %zu values, but the mixture's have %zu", group.cols, n);
    if (!gsc_view_is_finite(group))
        return GSC_FAIL(error, GSC_INVALID, "the descriptors hold NaN or infinity");
    gsc_auto(gsc_arena) arena = {0};
    gsc_posterior_sums sums;
    GSC_CHECK(gsc_sum_posteriors(&sums, gsc_kernel_best(), mixture, group, cells, &arena, error));
    for (size_t row = 0; row < cells.count * count; row++) {
        const size_t j = row % count;
        const double prior = mixture->priors.data[j];
        const double scale =
            prior < LEAST_PRIOR || !group.rows ? 0 : 1 / ((double)group.rows * sqrt(prior));
        float *by_mean = vector + row / count * gsc_fisher_size(mixture) + j * n;
        for (size_t d = 0; d < n; d++) {
            const float precision = 1 / mixture->variances.data[j * n + d];
            by_mean[d] = (float)(scale * gsc_matrix_row(sums.first, row)[d] * sqrtf(precision));
            by_mean[count * n + d] =
                (float)(scale * M_SQRT1_2 *
                        (gsc_matrix_row(sums.second, row)[d] * precision - sums.weights.data[row]));
        }
    }
    if (!isfinite(sums.log_likelihood))
        return GSC_FAIL(error, GSC_INVALID, "the descriptors are too large for the mixture");
    return GSC_OK;
}
