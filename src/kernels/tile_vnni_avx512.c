#include "kernels/tile_avx512.h"

const gsc_tile_kernel gsc_tile_vnni_avx512 = GSC_TILE_LOOPS(&rough);
