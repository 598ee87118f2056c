/* The speed limit of one core. */
#pragma once

#include <gsc/core.h>

/* Single-precision operations a second from multiply-adds in registers, measured for `seconds`.
 * The portable kernel's limit is the best kernel's, as OpenBLAS uses all that the CPU has. NaN on
 * other CPUs than x86-64 with AVX2. */
double bench_peak(gsc_kernel kernel, double seconds);
