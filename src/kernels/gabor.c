/* The portable Gabor loops, which compile to SSE2 or NEON, and the table of all variants. */
typedef float lanes __attribute__((vector_size(16)));

#include "kernels/gabor_loops.h"

static inline quad fold(lanes value) {
    return value;
}

static const gsc_gabor_kernel portable = {deal,      filter_down, filter_along,
                                          blur_down, blur_along,  normalise};

const gsc_gabor_kernel *gsc_gabor_kernel_for(gsc_kernel kernel) {
    static const gsc_gabor_kernel *const kernels[] = {
        [GSC_KERNEL_PORTABLE] = &portable,
#ifdef __x86_64__
        [GSC_KERNEL_AVX2] = &gsc_gabor_avx2,
        [GSC_KERNEL_AVX512] = &gsc_gabor_avx512,
#endif
    };
    return kernels[kernel];
}
