#include "kernels/tile_avx512.h"

const gsc_tile_kernel gsc_tile_avx512 = {
    LANES,       &rough,  pack,    multiply,   clip,    subtract,
    add_squares, compare, advance, add_scores, descend,
};
