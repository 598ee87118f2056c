#include "pooling/posterior_loops.h"

const gsc_posterior_loop gsc_posteriors_avx512 = add_posteriors;
