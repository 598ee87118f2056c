/* Which kernels this CPU can run. Each family of kernels has a variant for each. */
#pragma once

#include <gsc/core.h>

/* Every kernel from GSC_KERNEL_PORTABLE up to this one runs here. */
gsc_kernel gsc_kernel_best(void);

/* Replaces GSC_KERNEL_AUTO by the best kernel. Errors: GSC_INVALID if the CPU lacks `*kernel`. */
gsc_status gsc_kernel_resolve(gsc_kernel *kernel, gsc_error *error);

/* "auto", "portable", "avx2" and "avx512", indexed by gsc_kernel, and then NULL. */
extern const char *const gsc_kernel_names[];

/* The address of a family's variant for a resolved kernel: NAME_portable, NAME_avx2 or NAME_avx512.
 */
#ifdef __x86_64__
#define GSC_VARIANT(name, kernel)                                                                  \
    ((kernel) == GSC_KERNEL_AVX512 ? &name##_avx512                                                \
     : (kernel) == GSC_KERNEL_AVX2 ? &name##_avx2                                                  \
                                   : &name##_portable)
#else
#define GSC_VARIANT(name, kernel) ((void)(kernel), &name##_portable)
#endif
