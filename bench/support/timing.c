#include "support/timing.h"

#include <math.h>
#include <omp.h>

double bench_now(void) {
    return omp_get_wtime();
}

double bench_best(void (*work)(void *context), void *context, double budget) {
    const double deadline = bench_now() + budget;
    double best = INFINITY;
    do {
        const double start = bench_now();
        work(context);
        best = fmin(best, bench_now() - start);
    } while (bench_now() < deadline);
    return best;
}
