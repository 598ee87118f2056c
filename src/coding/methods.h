/* The table of coding methods. The library checks its options by a method's row, and a pipeline
 * takes from it the method's name and the keys that apply. */
#pragma once

#include "coding/coder.h"

typedef struct {
    const char *name;
    const gsc_algorithm *algorithm;
    bool penalised;   /* it has a lambda and a duality gap, and can learn a dictionary */
    bool equation_1;  /* coordinate descent solves it too, and it takes a Mercer kernel */
    bool grouped;     /* its penalty ties a group's descriptors together, by 2-norms */
    bool counted;     /* it takes the number of words a descriptor */
    bool plain_words; /* its words stand for descriptors, so they must keep their lengths */
} gsc_method_row;

/* Indexed by gsc_method. */
extern const gsc_method_row gsc_methods[];
extern const size_t gsc_method_count;

/* Errors: GSC_INVALID, with NULL. */
const gsc_method_row *gsc_method_row_of(gsc_method method, gsc_error *error);
