#include "kernels/pursuit_loops.h"

const gsc_pursuit_kernels gsc_pursuit_avx512 = GSC_PURSUIT_LOOPS;
