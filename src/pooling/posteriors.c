/* A Gaussian's log density is linear in (x, x^2, 1), so one matrix product gives those of a tile
 * of descriptors under all Gaussians. Few of the posteriors matter, and only they are summed. */
#include "pooling/posteriors.h"

#include <math.h>

#include "core/blas.h"
#include "core/matrix.h"
#include "pooling/posterior_loops.h"

/* `terms` gets each Gaussian's factors of (x, x^2, 1), and `means` a copy of its mean. */
static void expand(const gsc_mixture *m, gsc_matrix terms, gsc_matrix means) {
    const size_t n = m->means.cols;
    for (size_t j = 0; j < terms.rows; j++) {
        float *row = gsc_matrix_row(terms, j);
        double constant = log(fmax(m->priors.data[j], 1e-30));
        for (size_t d = 0; d < n; d++) {
            const float mean = m->means.data[j * n + d], variance = m->variances.data[j * n + d];
            row[d] = mean / variance;
            row[n + d] = -0.5F / variance;
            constant -= (logf(variance) + (double)mean * row[d]) / 2;
            gsc_matrix_row(means, j)[d] = mean;
        }
        row[2 * n] = (float)constant;
    }
}

static const gsc_posterior_loop gsc_posteriors_portable = add_posteriors;

gsc_status gsc_sum_posteriors(gsc_posterior_sums *sums, gsc_kernel kernel,
                              const gsc_mixture *mixture, gsc_view group, gsc_cells cells,
                              gsc_arena *arena, gsc_error *error) {
    const size_t count = mixture->means.rows, n = mixture->means.cols;
    const size_t rows = gsc_max(cells.count, 1) * count, width = gsc_round_up(n, BATCH);
    *sums =
        (gsc_posterior_sums){gsc_arena_matrix(arena, rows, 1), gsc_arena_matrix(arena, rows, width),
                             gsc_arena_matrix(arena, rows, width), 0};
    const gsc_tile_kernel *tiles = gsc_tile_kernel_for(kernel);
    const size_t lanes = tiles->lanes, padded = gsc_round_up(count, GSC_PANEL);
    const gsc_matrix terms = gsc_arena_matrix(arena, count, 2 * n + 1);
    gsc_posterior_job job = {tiles,
                             {.data = gsc_arena_matrix(arena, padded, terms.cols).data},
                             gsc_arena_matrix(arena, count, width),
                             gsc_arena_matrix(arena, lanes, width),
                             gsc_arena_matrix(arena, terms.cols, lanes).data,
                             gsc_arena_matrix(arena, padded, lanes).data,
                             gsc_arena_take(arena, count * BATCH + 1, sizeof *job.shares)};
    if (arena->failed)
        return gsc_no_memory(error);
    expand(mixture, terms, job.means);
    gsc_pack(tiles, gsc_matrix_view(terms), &job.terms);
    for (size_t i = 0; i < lanes; i++)
        job.powers[2 * n * lanes + i] = 1;
    gsc_blas_serial();
    (*GSC_VARIANT(gsc_posteriors, kernel))(&job, group, cells, sums);
    return GSC_OK;
}
