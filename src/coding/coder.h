/* What a coding method implements. coder.c does the rest: it checks the arrays, handles empty
 * groups, and reports an error if a code misses its duality gap. */
#pragma once

#include <gsc/coding.h>

#include "core/memory.h"

typedef void gsc_visit(gsc_code *code, gsc_tile_visitor *visitor, void *context);

typedef struct {
    /* Optional. Sets `coder->prepared`, with memory from `coder->arena`. */
    gsc_status (*prepare)(gsc_coder *coder, gsc_error *error);

    /* Codes a finite group of one row or more, with `code->summary.lambda`. Sets `code->norms`,
     * which arrive as zeros, the summary's objective and gap, and `code->solution`. Memory comes
     * from `code->arena`, which has just been reset. `visit` must not read `group`, which may be
     * freed. The objective is half the residual plus lambda times the sum of the norms. */
    gsc_status (*solve)(gsc_code *code, gsc_view group, gsc_error *error);

    /* Optional if `solve` sets `code->visit`. */
    gsc_visit *visit;
} gsc_algorithm;

struct gsc_coder {
    const gsc_algorithm *algorithm;
    gsc_coding_options options; /* with the kernel resolved */
    gsc_view dictionary;
    double *lengths, longest; /* of the words; unset if VQ borrows them */
    gsc_arena arena;
    void *prepared;
    gsc_coder *inner; /* optional, and owned: a coder that the algorithm wraps */
    gsc_coder *lone;  /* owned: the l1 coder to which l1/l2 leaves groups of one row */
};

struct gsc_code {
    const gsc_coder *coder;
    gsc_code_summary summary;
    float *norms;
    const float *guess; /* during a solve: NULL, or the K norms that the caller expects */
    gsc_arena arena;
    void *solution;
    gsc_visit *visit; /* of the solution */
    gsc_code *inner;  /* a code of the inner coder, if there is one */
    bool stopped;     /* this solve was cancelled */
};

/* A solver asks this between small steps. Once it is true, the solver may return any status and
 * leave any solution, and the solve fails with GSC_STOPPED. */
bool gsc_code_stops(gsc_code *code);

gsc_status gsc_words_not_finite(gsc_error *error);

extern const gsc_algorithm gsc_coordinate_algorithm;

/* gsc_coder_new or gsc_coder_borrow for a given algorithm, with options that are not checked. Its
 * `prepare` finds `argument` in `coder->prepared`. */
gsc_status gsc_coder_make(gsc_coder **coder, const gsc_algorithm *algorithm, void *argument,
                          gsc_view dictionary, bool borrow, const gsc_coding_options *options,
                          gsc_error *error);

/* gsc_code_solve, from the norms of a similar problem's solution. An algorithm may ignore them. */
gsc_status gsc_code_solve_from(gsc_code *code, gsc_view group, const float *guess,
                               gsc_error *error);

/* sparse_rows.c: storage for the methods that code one row at a time with a few words. A method's
 * `solve` calls start, and append for each row in turn; its `visit` is gsc_sparse_rows_visit. */

/* Makes `code->solution` an empty list of rows. Errors: GSC_NO_MEMORY, also if the code's arena has
 * failed before. */
gsc_status gsc_sparse_rows_start(gsc_code *code, gsc_error *error);

/* Adds the next row: `count` distinct words, perhaps none, and their values, which are not zero.
 * Keeps `code->norms` at the l1 norms of the columns. Errors: GSC_NO_MEMORY; GSC_STOPPED, if
 * gsc_code_stops. */
gsc_status gsc_sparse_rows_append(gsc_code *code, const uint32_t *words, const float *values,
                                  size_t count, gsc_error *error);

/* Shows each row that is not zero as a tile of its own. */
void gsc_sparse_rows_visit(gsc_code *code, gsc_tile_visitor *visitor, void *context);

/* methods.c: the table of coding methods. The library checks its options by a method's row, and a
 * pipeline takes from it the method's name and the keys that apply. */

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
