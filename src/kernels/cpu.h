/* Which kernels this CPU can run. Each family of kernels keeps a table indexed by gsc_kernel. */
#pragma once

#include <gsc/core.h>

/* Every kernel from GSC_KERNEL_PORTABLE up to this one runs here. */
gsc_kernel gsc_kernel_best(void);

/* Replaces GSC_KERNEL_AUTO by the best kernel. Errors: GSC_INVALID if the CPU lacks `*kernel`. */
gsc_status gsc_kernel_resolve(gsc_kernel *kernel, gsc_error *error);

/* "auto", "portable", "avx2" and "avx512", indexed by gsc_kernel, and then NULL. */
extern const char *const gsc_kernel_names[];
