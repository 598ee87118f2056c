#include "pooling/posterior_loops.h"

void gsc_posteriors_avx512(const gsc_posterior_job *job, gsc_view group, gsc_cells cells,
                           gsc_posterior_sums *sums) {
    add_posteriors(job, group, cells, sums);
}
