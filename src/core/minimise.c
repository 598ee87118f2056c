/* The two-loop recursion of Nocedal and Wright, "Numerical Optimization", Algorithm 7.4. It starts
 * from the objective's own curvatures, and halves a step until the value falls enough. */
#include "core/minimise.h"

#include <math.h>
#include <stdlib.h>

#include "core/blas.h"
#include "core/memory.h"

enum { MEMORY = 8, MOST_STEPS = 500 };

/* It stops when a step promises less than this share of the value. */
static const double TOLERANCE = 1e-10;

/* A step that was taken, and the change that it made to the gradient. */
typedef struct {
    double *step, *change, product, share;
} pair;

/* Multiplies `d` by the inverse Hessian that the pairs of the first `count` steps suggest. */
static void precondition(pair *pairs, size_t count, const double *curvature, double *d, int n) {
    const size_t first = count - gsc_min(count, MEMORY);
    for (size_t i = count; i-- > first;) {
        pair *p = &pairs[i % MEMORY];
        p->share = cblas_ddot(n, p->step, 1, d, 1) / p->product;
        cblas_daxpy(n, -p->share, p->change, 1, d, 1);
    }
    for (int k = 0; k < n; k++)
        d[k] /= curvature[k];
    for (size_t i = first; i < count; i++) {
        const pair *p = &pairs[i % MEMORY];
        cblas_daxpy(n, p->share - cblas_ddot(n, p->change, 1, d, 1) / p->product, p->step, 1, d, 1);
    }
}

gsc_status gsc_minimise(gsc_objective *objective, void *context, double *x, size_t size,
                        gsc_error *error) {
    double *gradient = gsc_alloc(size, (3 + 2 * MEMORY) * sizeof(double));
    if (!gradient)
        return gsc_no_memory(error);
    double *curvature = gradient + size, *d = curvature + size;
    pair pairs[MEMORY];
    for (size_t i = 0; i < MEMORY; i++)
        pairs[i] = (pair){.step = d + (2 * i + 1) * size, .change = d + (2 * i + 2) * size};

    const int n = (int)size;
    double value = objective(x, gradient, curvature, context);
    for (size_t count = 0; count < MOST_STEPS; count++) {
        cblas_dcopy(n, gradient, 1, d, 1);
        precondition(pairs, count, curvature, d, n);
        const double before = value, promise = cblas_ddot(n, gradient, 1, d, 1);
        const double least = TOLERANCE * (1 + fabs(value));
        if (!(promise > least))
            break;
        pair *p = &pairs[count % MEMORY];
        cblas_dcopy(n, x, 1, p->step, 1);
        cblas_dcopy(n, gradient, 1, p->change, 1);
        double length = 2;
        do {
            length /= 2;
            for (size_t k = 0; k < size; k++)
                x[k] = p->step[k] - length * d[k];
            value = objective(x, gradient, curvature, context);
        } while (value > before - 0.1 * length * promise && length * promise > least);
        for (size_t k = 0; k < size; k++) {
            p->step[k] = x[k] - p->step[k];
            p->change[k] = gradient[k] - p->change[k];
        }
        p->product = cblas_ddot(n, p->step, 1, p->change, 1);
        if (!(p->product > 0))
            break;
    }
    free(gradient);
    return GSC_OK;
}
