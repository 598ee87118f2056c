/* The fast l1/l2 coder: which solver a group gets. */
#include "coding/group.h"

#include <string.h>

#include "core/error.h"

/* Newton's method takes time cubic in a descriptor's n values, for the dictionary and again at
 * every step. From LONG values on, that pays only once the code has some CROWDED n^2 entries. Above
 * WIDE values it needs a row for every few of them too, or else it is not even the second try. */
enum { LONG = 256, CROWDED = 32, WIDE = 512, VALUES_A_ROW = 4 };

static gsc_status prepare(gsc_coder *coder, gsc_error *error) {
    gsc_group_preparation *made = gsc_arena_take(&coder->arena, 1, sizeof *made);
    if (!made)
        return gsc_no_memory(error);
    *made = (gsc_group_preparation){.arena = &coder->arena};
    coder->prepared = made;
    return GSC_OK;
}

static gsc_status solve_by_newton(gsc_code *code, gsc_view group, gsc_error *error) {
    gsc_group_preparation *shared = code->coder->prepared;
    gsc_status status = GSC_OK;
#pragma omp critical(gsc_group_preparation)
    if (!shared->basis)
        status = gsc_basis_new(&shared->basis, code->coder, shared->arena, error);
    return status == GSC_OK ? gsc_newton_solve(code, shared->basis, group, error) : status;
}

/* Forgets a code that has missed its gap, and returns whether it did. */
static bool starts_again(gsc_code *code, gsc_status status) {
    if (status != GSC_OK || code->stopped || code->summary.gap <= code->coder->options.gap)
        return false;
    gsc_arena_reset(&code->arena);
    memset(code->norms, 0, code->summary.words * sizeof *code->norms);
    return true;
}

static gsc_status solve(gsc_code *code, gsc_view group, gsc_error *error) {
    const size_t n = group.cols;
    const bool newton = n <= gsc_max(WIDE, VALUES_A_ROW * group.rows);
    if (!newton || (n >= LONG && group.rows * code->summary.words <= CROWDED * n * n)) {
        const gsc_status status = gsc_wide_solve(code, group, newton, error);
        if (!starts_again(code, status))
            return status;
    }
    if (newton) {
        const gsc_status status = solve_by_newton(code, group, error);
        if (!starts_again(code, status))
            return status;
    }
    /* Single precision was not enough, which means that lambda or the gap is tiny. */
    return gsc_newton_solve_precisely(code, group, error);
}

const gsc_algorithm gsc_group_algorithm = {.prepare = prepare, .solve = solve};
