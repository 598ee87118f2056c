/* The minimum of a smooth, strictly convex function, by limited-memory BFGS. */
#pragma once

#include <gsc/core.h>

/* Returns the value at `x`. Writes the gradient, and a positive estimate of each second derivative.
 */
typedef double gsc_objective(const double *x, double *gradient, double *curvature, void *context);

/* Moves the `size` values of `x` to the minimum. The last call of `objective` is at that point.
 * Errors: GSC_NO_MEMORY. */
gsc_status gsc_minimise(gsc_objective *objective, void *context, double *x, size_t size,
                        gsc_error *error);
