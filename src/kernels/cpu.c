#include "kernels/cpu.h"

#include "core/error.h"

const char *const gsc_kernel_names[] = {"auto", "portable", "avx2", "avx512", NULL};

gsc_kernel gsc_kernel_best(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
        return GSC_KERNEL_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return GSC_KERNEL_AVX2;
#endif
    return GSC_KERNEL_PORTABLE;
}

gsc_status gsc_kernel_resolve(gsc_kernel *kernel, gsc_error *error) {
    if ((unsigned)*kernel > GSC_KERNEL_AVX512)
        return GSC_FAIL(error, GSC_INVALID, "there is no kernel number %d", (int)*kernel);
    if (*kernel > gsc_kernel_best())
        return GSC_FAIL(error, GSC_INVALID, "this CPU cannot run the %s kernel; its best is %s",
                        gsc_kernel_names[*kernel], gsc_kernel_names[gsc_kernel_best()]);
    if (*kernel == GSC_KERNEL_AUTO)
        *kernel = gsc_kernel_best();
    return GSC_OK;
}
