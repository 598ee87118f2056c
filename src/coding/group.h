/* The solvers of group coding (Eq. 1 with p = 2), among which group.c chooses. Each works like
 * the `solve` of a gsc_algorithm, and sets `code->visit` too. */
#pragma once

#include "coding/coder.h"
#include "coding/gram.h"
#include "kernels/tile.h"

typedef struct gsc_basis gsc_basis;

/* What the coder has `prepared`. Each part is made by the first group that needs it, which may be
 * none. That happens in the critical section gsc_group_preparation. */
typedef struct {
    gsc_arena *arena;
    const gsc_basis *basis;
    gsc_panels words;
    gsc_gram gram;
} gsc_group_preparation;

/* Turns the dictionary to its principal axes, in memory from `arena`. Sets `*made` only on success.
 * Errors: GSC_NO_MEMORY, and GSC_INVALID if the words are too wide. */
gsc_status gsc_basis_new(const gsc_basis **made, const gsc_coder *coder, gsc_arena *arena,
                         gsc_error *error);

/* Newton's method on tiles of descriptors (newton.c). */
gsc_status gsc_newton_solve(gsc_code *code, const gsc_basis *basis, gsc_view group,
                            gsc_error *error);

/* The same a row at a time, in double precision (newton_precise.c). */
gsc_status gsc_newton_solve_precisely(gsc_code *code, gsc_view group, gsc_error *error);

/* Descent in blocks, for wide descriptors (wide.c). If it is `impatient`, it gives up once
 * Newton's method looks faster. */
gsc_status gsc_wide_solve(gsc_code *code, gsc_view group, bool impatient, gsc_error *error);

/* What both kinds of solver use. */

typedef struct {
    uint32_t *words;
    size_t count;
} gsc_word_list;

/* Extends the list by the best of the `count` candidates that follow it (newton_words.c). */
void gsc_enter_words(gsc_word_list *working, size_t count, const double *scores);

/* Roughly minimises u' H u / 2 - slope . u over u >= lowest, from u = 0, and uses up `slope`
 * (newton_step.c). */
void gsc_minimise_above(gsc_view h, float *slope, const float *lowest, float *u);
