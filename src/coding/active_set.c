/* Let H be the inverse of the active words' Gram matrix, g a new word's inner products with them,
 * and u = H g. Giving the new word the value t, while the others change by -t u, keeps their
 * responses at lambda and lowers its own by t times the pivot, d . d - g . u. That is its squared
 * distance from their span. So t = excess / pivot, unless a value reaches zero first; that word
 * then leaves, and the rise goes on. A word within the span has no pivot and always displaces
 * another, so repeated words and full sets need no case of their own.
 *
 * H changes by rank one when a word comes or goes. Unlike a Cholesky factor's triangular solves,
 * that has no chain of dependent steps, which is what a set of ten words would wait for. H is kept
 * in double precision, and its active rows are padded with zeros. */
#include "coding/lasso.h"

#include <math.h>

static const double least_pivot = 1e-13; /* relative to d . d */

gsc_active_set gsc_active_set_new(size_t capacity, const gsc_pursuit_kernels *kernels,
                                  gsc_arena *arena) {
    gsc_active_set set = {.kernels = kernels,
                          .capacity = capacity,
                          .stride = gsc_round_up(capacity, GSC_PURSUIT_PADDING)};
    set.words = gsc_arena_take(arena, capacity, sizeof *set.words);
    set.values = gsc_arena_take(arena, capacity, sizeof *set.values);
    set.column = gsc_arena_take(arena, capacity, sizeof *set.column);
    set.inverse = gsc_arena_take(arena, capacity, set.stride * sizeof *set.inverse);
    set.direction = gsc_arena_take(arena, set.stride, sizeof *set.direction);
    return set;
}

/* Sets the direction u, and returns the pivot, or 0 for a word within the span. */
static double find_direction(const gsc_active_set *set, double square) {
    set->kernels->apply(set->inverse, set->stride, set->count, set->column, set->direction);
    double pivot = square;
    for (size_t k = 0; k < set->count; k++)
        pivot -= set->column[k] * set->direction[k];
    return set->count < set->capacity && pivot > least_pivot * square ? pivot : 0;
}

static void append(gsc_active_set *set, uint32_t word, double value, double pivot) {
    const size_t last = set->count++;
    const size_t padding = GSC_PURSUIT_PADDING * sizeof(double);
    if (last % GSC_PURSUIT_PADDING == 0) {
        memset(set->direction + last, 0, padding);
        for (size_t k = 0; k < last; k++)
            memset(set->inverse + k * set->stride + last, 0, padding);
    }
    memset(set->inverse + last * set->stride, 0, (last / GSC_PURSUIT_PADDING + 1) * padding);
    set->direction[last] = -1;
    set->kernels->update(set->inverse, set->stride, set->count, set->direction, 1 / pivot);
    set->words[last] = word;
    set->values[last] = value;
}

void gsc_active_set_drop(gsc_active_set *set, size_t place) {
    const size_t bytes = gsc_round_up(set->count, GSC_PURSUIT_PADDING) * sizeof(double);
    double *row = set->inverse + place * set->stride;
    memcpy(set->direction, row, bytes);
    set->kernels->update(set->inverse, set->stride, set->count, set->direction, -1 / row[place]);

    const size_t last = --set->count;
    memmove(row, set->inverse + last * set->stride, bytes);
    for (size_t k = 0; k < last; k++) {
        double *other = set->inverse + k * set->stride;
        other[place] = other[last];
        other[last] = 0;
    }
    set->words[place] = set->words[last];
    set->values[place] = set->values[last];
    set->column[place] = set->column[last];
}

bool gsc_active_set_enter(gsc_active_set *set, uint32_t word, double square, double excess) {
    bool present = false;
    for (size_t k = 0; k < set->count; k++)
        present |= set->words[k] == word;
    if (present || !(excess > 0))
        return false;
    for (double value = 0;;) {
        const double pivot = find_direction(set, square);
        double step = pivot > 0 ? excess / pivot : INFINITY;
        size_t leaving = set->count;
        for (size_t k = 0; k < set->count; k++)
            if (set->values[k] < step * set->direction[k] && set->direction[k] > 0) {
                step = set->values[k] / set->direction[k];
                leaving = k;
            }
        if (!isfinite(step))
            return false;
        for (size_t k = 0; k < set->count; k++)
            set->values[k] -= step * set->direction[k];
        value += step;
        if (leaving == set->count) {
            append(set, word, value, pivot);
            return true;
        }
        excess -= step * pivot;
        gsc_active_set_drop(set, leaving);
    }
}

bool gsc_active_set_restore(gsc_active_set *set, uint32_t word, double square, double value) {
    const double pivot = find_direction(set, square);
    if (pivot > 0)
        append(set, word, value, pivot);
    return pivot > 0;
}
