#include "kernels/pursuit_loops.h"

const gsc_pursuit_kernels gsc_pursuit_avx512 = {multiply,           column_keys, best_key, residual,
                                                responses,          apply,       update,   mix,
                                                largest_difference, next_entry};
