/* The portable pursuit kernels, and the table. */
#include "kernels/pursuit.h"

#include "kernels/pursuit_loops.h"

static const gsc_pursuit_kernels portable = GSC_PURSUIT_LOOPS;

const gsc_pursuit_kernels *gsc_pursuit_kernels_for(gsc_kernel kernel) {
    static const gsc_pursuit_kernels *const table[] = {
        [GSC_KERNEL_PORTABLE] = &portable,
#ifdef __x86_64__
        [GSC_KERNEL_AVX2] = &gsc_pursuit_avx2,
        [GSC_KERNEL_AVX512] = &gsc_pursuit_avx512,
#endif
    };
    return table[kernel];
}
