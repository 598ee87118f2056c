/* The inner loops of posteriors.c, which are compiled once for each instruction set. */
#pragma once

#include <math.h>
#include <string.h>

#include "core/matrix.h"
#include "kernels/tile.h"
#include "pooling/posteriors.h"

enum { BATCH = 16 }; /* floats side by side; it divides every kernel's lanes */

/* A posterior below exp(-14), or about a millionth, of a descriptor's largest counts as 0. */
static const float LEAST_LOG_RATIO = -14;

/* A descriptor's posterior that counts. */
typedef struct {
    uint32_t lane, gaussian;
    uint32_t rest; /* a bit for each later Gaussian that counts, among the same 32 */
    float p;
} gsc_share;

typedef struct {
    const gsc_tile_kernel *kernel;
    gsc_panels terms;          /* each Gaussian's factors of (x, x^2, 1) */
    gsc_matrix means, x;       /* padded as the sums are; `x` has a tile's descriptors */
    float *powers, *densities; /* tiles */
    gsc_share *shares;         /* room for all those of a batch, and one more */
} gsc_posterior_job;

typedef void (*gsc_posterior_loop)(const gsc_posterior_job *job, gsc_view group, gsc_cells cells,
                                   gsc_posterior_sums *sums);
extern const gsc_posterior_loop gsc_posteriors_avx2, gsc_posteriors_avx512;

/* Lists the posteriors of the first `used` of BATCH descriptors, and returns their number. Which
 * of them count cannot be foreseen, so the list is made without branches. */
static size_t find_shares(const gsc_posterior_job *job, const float *densities, size_t used,
                          double *log_likelihood) {
    const size_t count = job->means.rows, lanes = job->kernel->lanes;
    gsc_share *shares = job->shares;
    float most[BATCH], sums[BATCH] = {0};
    memcpy(most, densities, sizeof most);
    for (const float *row = densities; row < densities + count * lanes; row += lanes)
#pragma omp simd
        for (size_t i = 0; i < BATCH; i++)
            most[i] = row[i] > most[i] ? row[i] : most[i];
    size_t found = 0;
    for (uint32_t first = 0; first < count; first += 32) {
        uint32_t near[BATCH] = {0};
        for (size_t j = first; j < gsc_min(count, first + 32); j++)
#pragma omp simd
            for (size_t i = 0; i < BATCH; i++)
                near[i] |= (uint32_t)(densities[j * lanes + i] - most[i] > LEAST_LOG_RATIO)
                           << j % 32;
        for (uint32_t i = 0; i < used; found += near[i++] != 0)
            shares[found] = (gsc_share){i, first, near[i], 0};
    }
    for (gsc_share *s = shares; s < shares + found; s++) {
        shares[found] = (gsc_share){s->lane, s->gaussian, s->rest & (s->rest - 1), 0};
        found += shares[found].rest != 0;
        s->gaussian += (uint32_t)__builtin_ctz(s->rest);
        s->p = expf(densities[s->gaussian * lanes + s->lane] - most[s->lane]);
        sums[s->lane] += s->p;
    }
    for (gsc_share *s = shares; s < shares + found; s++)
        s->p /= sums[s->lane];
    for (size_t i = 0; i < used; i++)
        *log_likelihood += most[i] + (double)logf(sums[i]);
    return found;
}

static void add_share(const gsc_posterior_sums *sums, size_t row, const float *x, const float *mean,
                      float p) {
    float *first = gsc_matrix_row(sums->first, row), *second = gsc_matrix_row(sums->second, row);
    sums->weights.data[row] += p;
#pragma omp simd
    for (size_t d = 0; d < sums->first.cols / BATCH * BATCH; d++) {
        const float v = x[d] - mean[d];
        first[d] += p * v;
        second[d] += p * v * v;
    }
}

static void add_posteriors(const gsc_posterior_job *job, gsc_view group, gsc_cells cells,
                           gsc_posterior_sums *sums) {
    const size_t lanes = job->kernel->lanes, n = group.cols;
    float *powers = job->powers;
    for (size_t start = 0; start < group.rows; start += BATCH) {
        const size_t lane = start % lanes;
        if (lane == 0) {
            for (size_t i = 0; i < gsc_min(lanes, group.rows - start); i++)
                memcpy(gsc_matrix_row(job->x, i), gsc_view_row(group, start + i),
                       n * sizeof(float));
            for (size_t d = 0; d < n; d++)
                for (size_t i = 0; i < lanes; i++)
                    powers[d * lanes + i] = gsc_matrix_row(job->x, i)[d];
            for (size_t k = 0; k < n * lanes; k++)
                powers[n * lanes + k] = powers[k] * powers[k];
            job->kernel->multiply(&job->terms, powers, job->densities);
        }
        const size_t found = find_shares(job, job->densities + lane,
                                         gsc_min(BATCH, group.rows - start), &sums->log_likelihood);
        for (size_t level = 0; level < gsc_max(cells.levels, 1); level++)
            for (const gsc_share *s = job->shares; s < job->shares + found; s++) {
                const size_t cell =
                    cells.levels ? cells.of[level * group.rows + start + s->lane] : 0;
                add_share(sums, cell * job->means.rows + s->gaussian,
                          gsc_matrix_row(job->x, lane + s->lane),
                          gsc_matrix_row(job->means, s->gaussian), s->p);
            }
    }
}
