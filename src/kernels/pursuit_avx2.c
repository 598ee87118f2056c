#include "kernels/pursuit_loops.h"

const gsc_pursuit_kernels gsc_pursuit_avx2 = GSC_PURSUIT_LOOPS;
