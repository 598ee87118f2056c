/* Coordinate descent on the SVM's dual,
 *
 *     minimise  |w|^2 / 2 + sum_i (alpha_i^2 / (4 C) - alpha_i)   over alpha >= 0,
 *
 * with w = sum_i alpha_i y_i x_i. The plain hinge has no term in alpha^2, and alpha <= C instead.
 * It works in single precision, and in most of its passes visits only the support vectors. The same
 * sum over the rows of the Gram matrix holds every vector's score, so it can stand in for w.
 * LIBLINEAR's own dual solver cannot serve: it takes no starting point, and all threads would
 * share its random numbers. */
#include "classify/svm_fit.h"

#include <math.h>
#include <string.h>

#include "core/blas.h"

enum { MOST_PASSES = 200, MOST_ROUNDS = 50 };

/* The relative duality gaps at which a fit is finished. */
static const double HINGE_GAP = 1e-2, SQUARED_GAP = 1e-3;
static const double LIFTED_MARGIN = 1.0001;

/* The largest error in an example's margin that is left to LIBLINEAR. */
static const float TOLERANCE = 1e-2f;

static void swap(gsc_svm_example *a, gsc_svm_example *b) {
    const gsc_svm_example kept = *a;
    *a = *b;
    *b = kept;
}

static void add_multiple(gsc_vector x, float factor, float *w) {
    if (!x.indices)
        cblas_saxpy((int)x.count, factor, x.values, 1, w, 1);
    for (size_t k = 0; x.indices && k < x.count; k++)
        w[x.indices[k]] += factor * x.values[k];
}

float gsc_svm_start_score(const gsc_svm_start *start, size_t row) {
    const float *w = start->w;
    return (start->gram ? w[row] : gsc_vector_dot(start->x.rows[row], w)) + w[start->x.size];
}

static float margin(const gsc_svm_start *start, const gsc_svm_example *example) {
    return example->y * gsc_svm_start_score(start, example->row);
}

/* Minimises over one alpha. Returns the magnitude of its gradient, or 0 if alpha did not change. */
static float update(gsc_svm_start *start, gsc_svm_example *example, float ridge, float most) {
    const float slope = margin(start, example) - 1 + ridge * example->alpha;
    const float alpha =
        fminf(most, fmaxf(0, example->alpha - slope / (example->squared_length + ridge)));
    if (alpha == example->alpha)
        return 0;
    const float change = (alpha - example->alpha) * example->y;
    add_multiple(start->x.rows[example->row], change, start->w);
    start->w[start->x.size] += change;
    example->alpha = alpha;
    return fabsf(slope);
}

/* Updates the first `*active` examples in random order. Those whose alpha is at a bound leave
 * the active set. Returns the largest gradient. */
static float pass(gsc_svm_start *start, size_t *active, double c) {
    const float ridge = start->hinge ? 0 : (float)(0.5 / c);
    const float most = start->hinge ? (float)c : INFINITY;
    gsc_svm_example *examples = start->examples;
    float largest = 0;
    for (size_t i = 0; i < *active;) {
        swap(&examples[i], &examples[i + gsc_random_below(&start->random, *active - i)]);
        largest = fmaxf(largest, update(start, &examples[i], ridge, most));
        if (examples[i].alpha > 0 && examples[i].alpha < most)
            i++;
        else
            swap(&examples[i], &examples[--*active]);
    }
    return largest;
}

static void advance(gsc_svm_start *start, double c, float tolerance) {
    for (size_t passes = 0; passes < MOST_PASSES; passes++) {
        size_t active = start->count;
        const float slope = pass(start, &active, c);
        if (slope <= tolerance)
            return;
        /* Update only the support vectors until they have settled further. */
        while (++passes < MOST_PASSES && pass(start, &active, c) > fmaxf(slope / 10, tolerance / 2))
            ;
    }
}

void gsc_svm_start_advance(gsc_svm_start *start, double c) {
    advance(start, c, TOLERANCE);
}

/* Returns the factor that brings `w` within the gap, or NaN. If C |x|^2 is large, a margin's
 * rounding error alone costs more than the gap, so it also tries to lift every margin above 1. */
static float certify(const gsc_svm_start *start, double c) {
    double half = 0, loss = 0, dual = 0, least = INFINITY; /* `half` is |w|^2 / 2 */
    for (const gsc_svm_example *e = start->examples; e < start->examples + start->count; e++) {
        const double m = margin(start, e), slack = fmax(0, 1 - m);
        half += e->alpha * m / 2;
        loss += start->hinge ? slack : slack * slack;
        dual += e->alpha * (1 - m / 2 - (start->hinge ? 0 : e->alpha / (4 * c)));
        least = fmin(least, m);
    }
    const double limit = dual / (1 - (start->hinge ? HINGE_GAP : SQUARED_GAP));
    const double lift = LIFTED_MARGIN / least;
    if (least > 0 && lift * lift * half <= limit)
        return (float)lift;
    return half + c * loss <= limit ? 1 : NAN;
}

float gsc_svm_start_finish(gsc_svm_start *start, double c) {
    float factor = certify(start, c);
    for (int round = 1; round <= MOST_ROUNDS && isnan(factor); round++) {
        advance(start, c, ldexpf(TOLERANCE, -round));
        factor = certify(start, c);
    }
    return factor;
}

void gsc_svm_start_copy(gsc_svm_start *copy, const gsc_svm_start *source) {
    gsc_svm_start made = *source;
    made.examples = memcpy(copy->examples, source->examples, made.count * sizeof *made.examples);
    made.w = memcpy(copy->w, source->w, (made.x.size + 1) * sizeof *made.w);
    *copy = made;
}
