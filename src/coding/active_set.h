/* The words that one descriptor uses, with values that are optimal for those words: each has the
 * response d . r = lambda. The caller finds words whose response is higher, and lets them enter. */
#pragma once

#include "core/memory.h"
#include "kernels/pursuit.h"

typedef struct {
    const gsc_pursuit_kernels *kernels;
    size_t count, capacity; /* setting the count to 0 empties the set */
    uint32_t *words;
    double *values;
    double *column; /* for the caller to fill: a new word's inner products with `words` */
    double *inverse, *direction;
    size_t stride;
} gsc_active_set;

/* Makes an empty set. The caller checks whether the arena has failed. */
gsc_active_set gsc_active_set_new(size_t capacity, const gsc_pursuit_kernels *kernels,
                                  gsc_arena *arena);

/* Raises a word from zero until its `excess`, d . r - lambda, is gone, and drops the words that
 * reach zero on the way. `square` is d . d. Returns false if rounding has made that impossible; the
 * values are then no longer optimal. */
bool gsc_active_set_enter(gsc_active_set *set, uint32_t word, double square, double excess);

/* Adds a word with a given value, as that of an earlier solution. Returns false if it depends on
 * the others. */
bool gsc_active_set_restore(gsc_active_set *set, uint32_t word, double square, double value);

/* Takes out the word at a place in the set. The last word moves there. */
void gsc_active_set_drop(gsc_active_set *set, size_t place);
