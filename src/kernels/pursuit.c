#include "kernels/pursuit_loops.h"

const gsc_pursuit_kernels gsc_pursuit_portable = GSC_PURSUIT_LOOPS;
