/* The portable Gabor loops, which compile to SSE2 or NEON. */
typedef float lanes __attribute__((vector_size(16)));

#include "kernels/gabor_loops.h"

static inline quad fold(lanes value) {
    return value;
}

const gsc_gabor_kernel gsc_gabor_portable = GSC_GABOR_LOOPS;
