#include "pooling/mixture.h"

#include <math.h>

#include "core/matrix.h"
#include "kernels/cpu.h"
#include "pooling/posteriors.h"

/* The descriptors are summed in at most this many parts, whatever the number of threads. */
enum { MOST_PARTS = 32, LEAST_PART = 4096 };

/* EM stops once a step raises a descriptor's mean log likelihood by less than this. */
static const double LEAST_GAIN = 1e-4;

/* No variance falls below this share of the descriptors' mean square. Without a floor, a Gaussian
 * collapses onto the many equal descriptors of flat regions. */
static const double VARIANCE_FLOOR = 0.01;

static double mean_square(gsc_view x) {
    const size_t values = x.rows * x.cols;
    const double mean = gsc_dot(x.data, x.data, values) / (double)values;
    return mean > 0 ? mean : 1;
}

/* A Gaussian that no descriptor belongs to stays where it is, with a prior of 0. */
static void maximise(gsc_mixture *m, const gsc_posterior_sums *sums, size_t rows, double floor) {
    const size_t n = m->means.cols;
    for (size_t j = 0; j < m->means.rows; j++) {
        const double weight = sums->weights.data[j];
        m->priors.data[j] = (float)(weight / (double)rows);
        for (size_t d = 0; weight > 0 && d < n; d++) {
            const double shift = gsc_matrix_row(sums->first, j)[d] / weight;
            m->means.data[j * n + d] += (float)shift;
            m->variances.data[j * n + d] =
                (float)fmax(floor, gsc_matrix_row(sums->second, j)[d] / weight - shift * shift);
        }
    }
}

static void add(gsc_matrix total, gsc_matrix part) {
    for (size_t i = 0; i < total.rows * total.cols; i++)
        total.data[i] += part.data[i];
}

/* The sums over no descriptors are zeros, to which the parts are added in order. */
static gsc_status expect(gsc_posterior_sums *total, const gsc_mixture *m, gsc_view descriptors,
                         int threads, gsc_arena *arena, gsc_error *error) {
    const gsc_kernel kernel = gsc_kernel_best();
    bool failed = gsc_sum_posteriors(total, kernel, m, (gsc_view){0}, (gsc_cells){0}, arena, error);
    const size_t rows = failed ? 0 : descriptors.rows;
    const size_t step = gsc_max(LEAST_PART, rows / MOST_PARTS + 1);
#pragma omp parallel for ordered schedule(dynamic) num_threads(threads) reduction(| : failed)
    for (size_t first = 0; first < rows; first += step) {
        gsc_auto(gsc_arena) own = {0};
        gsc_posterior_sums sums;
        const gsc_view part = gsc_view_rows(descriptors, first, gsc_min(step, rows - first));
        failed |= gsc_sum_posteriors(&sums, kernel, m, part, (gsc_cells){0}, &own, NULL) != GSC_OK;
#pragma omp ordered
        if (!failed) {
            add(total->weights, sums.weights);
            add(total->first, sums.first);
            add(total->second, sums.second);
            total->log_likelihood += sums.log_likelihood;
        }
    }
    return failed ? gsc_no_memory(error) : GSC_OK;
}

gsc_status gsc_mixture_fit(gsc_mixture *mixture, gsc_view descriptors, gsc_view centres,
                           size_t iterations, int threads, gsc_error *error) {
    gsc_auto(gsc_mixture) m = *mixture = (gsc_mixture){0};
    const size_t count = centres.rows;
    GSC_CHECK(gsc_matrix_copy(&m.means, centres, error));
    GSC_CHECK(gsc_matrix_new(&m.variances, count, centres.cols, error));
    GSC_CHECK(gsc_matrix_new(&m.priors, count, 1, error));
    const double spread = mean_square(descriptors);
    for (size_t i = 0; i < count * m.means.cols; i++)
        m.variances.data[i] = (float)(spread / 2);
    for (size_t j = 0; j < count; j++)
        m.priors.data[j] = 1 / (float)count;

    double last = -INFINITY;
    for (size_t step = 0; step < iterations; step++) {
        gsc_posterior_sums sums;
        gsc_auto(gsc_arena) arena = {0};
        GSC_CHECK(expect(&sums, &m, descriptors, threads, &arena, error));
        if (sums.log_likelihood - last < LEAST_GAIN * (double)descriptors.rows)
            break;
        last = sums.log_likelihood;
        maximise(&m, &sums, descriptors.rows, VARIANCE_FLOOR * spread);
    }
    GSC_CHECK(gsc_mixture_check(&m, error));
    *mixture = m;
    m = (gsc_mixture){0};
    return GSC_OK;
}

gsc_status gsc_mixture_check(const gsc_mixture *mixture, gsc_error *error) {
    const size_t count = mixture->means.rows, n = mixture->means.cols;
    if (!count || !n || mixture->variances.rows != count || mixture->variances.cols != n ||
        mixture->priors.rows != count || mixture->priors.cols != 1)
        return GSC_FAIL(error, GSC_INVALID,
                        "a mixture needs K x n means, K x n variances and K x 1 priors");
    for (size_t i = 0; i < count * n; i++) {
        const float variance = mixture->variances.data[i], prior = mixture->priors.data[i / n];
        if (!isfinite(mixture->means.data[i] + variance + prior) || variance <= 0 || prior < 0)
            return GSC_FAIL(error, GSC_INVALID, "Gaussian %zu of the mixture is not a valid one",
                            i / n + 1);
    }
    return GSC_OK;
}

void gsc_mixture_free(gsc_mixture *mixture) {
    gsc_matrix_free(&mixture->means);
    gsc_matrix_free(&mixture->variances);
    gsc_matrix_free(&mixture->priors);
}
