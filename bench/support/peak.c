#include "support/peak.h"

#include <math.h>

#include "kernels/cpu.h"
#include "support/timing.h"

#ifdef __x86_64__

/* Twelve independent sums hide the latency of two multiply-add units. */
enum { SUMS = 12, REPEATS = 200000 };

/* Assembly, because a compiler would drop work whose result nobody reads. */
#define MULTIPLY_ADDS(registers)                                                                   \
    __asm__ volatile(".irp sum,0,1,2,3,4,5,6,7,8,9,10,11\n"                                        \
                     "vfmadd231ps %%" registers "14, %%" registers "15, %%" registers "\\sum\n"    \
                     ".endr" ::)

static void spin_avx2(void *context) {
    (void)context;
    __asm__ volatile("vzeroall" ::);
    for (size_t i = 0; i < REPEATS; i++)
        MULTIPLY_ADDS("ymm");
    __asm__ volatile("vzeroupper" ::);
}

static void spin_avx512(void *context) {
    (void)context;
    __asm__ volatile("vzeroall" ::);
    for (size_t i = 0; i < REPEATS; i++)
        MULTIPLY_ADDS("zmm");
    __asm__ volatile("vzeroupper" ::);
}

#endif

double bench_peak(gsc_kernel kernel, double seconds) {
#ifdef __x86_64__
    if (kernel == GSC_KERNEL_PORTABLE)
        kernel = gsc_kernel_best();
    if (kernel == GSC_KERNEL_AVX2)
        return 2.0 * 8 * SUMS * REPEATS / bench_best(spin_avx2, NULL, seconds);
    if (kernel == GSC_KERNEL_AVX512)
        return 2.0 * 16 * SUMS * REPEATS / bench_best(spin_avx512, NULL, seconds);
#endif
    (void)kernel;
    (void)seconds;
    return NAN;
}
