/* libgsc: sparse coding of a group of descriptors (the paper's Eq. 1).
 *
 *     minimise  1/2 |X - A D|^2 + lambda sum_j |a_j|_p    over A >= 0
 *
 * X is the group (N x n), D the dictionary (K x n, one word a row), A the code (N x K), and a_j
 * its column for word j. The other methods below code each descriptor x on its own, by a row a of
 * A.
 *
 * A coder is a prepared dictionary; threads may share it. A code is one
 * thread's workspace and latest solution. Solving runs on the calling thread alone, and sets
 * OpenBLAS to one thread. */
#ifndef GSC_CODING_H
#define GSC_CODING_H

#include <gsc/core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    GSC_METHOD_L1L2 = 0,   /* p = 2: the whole group uses few words */
    GSC_METHOD_L1,         /* p = 1: each descriptor uses few words */
    GSC_METHOD_VQ,         /* a is 1 at the nearest word */
    GSC_METHOD_GAIN_SHAPE, /* a is the best signed multiple of one word */
    GSC_METHOD_OMP,        /* orthogonal matching pursuit, with up to `nonzeros` words */
    GSC_METHOD_LARS,       /* the signed lasso: p = 1 without A >= 0 */
} gsc_method;

typedef enum {
    GSC_SOLVER_FAST = 0,   /* Newton's method for p = 2, an active set for p = 1 */
    GSC_SOLVER_COORDINATE, /* the paper's block coordinate descent (Eqs. 4 to 7) */
} gsc_solver;

/* A Mercer kernel k puts Eq. 1 in its feature space. For GSC_METHOD_L1L2 and GSC_METHOD_L1. */
typedef enum {
    GSC_MERCER_NONE = 0,
    GSC_MERCER_LINEAR, /* k(x, y) = x . y, which gives the ordinary codes */
    GSC_MERCER_RBF,    /* k(x, y) = exp(-|x - y|^2 / (2 width^2)) */
} gsc_mercer;

/* VQ, gain-shape and OMP have no penalty, and ignore `solver`, `lambda` and `gap`. LARS ignores
 * `solver`. */
typedef struct {
    gsc_method method; /* default GSC_METHOD_L1L2 */
    gsc_solver solver; /* default GSC_SOLVER_FAST */
    gsc_kernel kernel; /* default GSC_KERNEL_AUTO */
    bool scale_lambda; /* for p = 2, multiply lambda by sqrt(N); default false */
    double lambda;     /* above 0; default 1 */
    double gap;        /* the relative duality gap to reach, above 0 and below 1; default 1e-3 */
    size_t nonzeros;   /* for OMP, 1 or more; default 1 */
    gsc_mercer mercer; /* default GSC_MERCER_NONE */
    double width;      /* for GSC_MERCER_RBF, above 0; default 1 */
    gsc_cancel cancel; /* for every solve with this coder; default none */
} gsc_coding_options;

gsc_coding_options gsc_coding_defaults(void);

typedef struct gsc_coder gsc_coder;
typedef struct gsc_code gsc_code;

/* Makes a coder with its own copy of the dictionary. Words may be zero or repeated.
 * Errors: GSC_INVALID, also with the serial flavour of OpenBLAS, which is not safe from several
 * threads; GSC_NO_MEMORY. `*coder` is then NULL. */
gsc_status gsc_coder_new(gsc_coder **coder, gsc_view dictionary, const gsc_coding_options *options,
                         gsc_error *error);

/* The same without the copy, which can take longer than coding a few rows. The dictionary must stay
 * unchanged until the coder is freed. */
gsc_status gsc_coder_borrow(gsc_coder **coder, gsc_view dictionary,
                            const gsc_coding_options *options, gsc_error *error);

/* Frees a coder. Free its codes first. NULL is allowed. */
void gsc_coder_free(gsc_coder *coder);

/* Makes an empty code. Errors: GSC_NO_MEMORY; `*code` is then NULL. */
gsc_status gsc_code_new(gsc_code **code, const gsc_coder *coder, gsc_error *error);

/* Frees a code. NULL is allowed. */
void gsc_code_free(gsc_code *code);

/* Codes a group, which may have no rows. The result depends on the group and the coder alone.
 * Errors: GSC_INVALID for a wrong width, NaN, infinity or overflow, GSC_NO_MEMORY and GSC_STOPPED,
 * which all leave the code empty; GSC_UNCERTIFIED, which leaves the solver's last code and its true
 * gap. */
gsc_status gsc_code_solve(gsc_code *code, gsc_view group, gsc_error *error);

/* A summary of the latest solution. The code owns it, and later versions may append fields. */
typedef struct {
    size_t rows;        /* N */
    size_t words;       /* K */
    size_t used_words;  /* the columns of A that are not zero */
    const float *norms; /* the K values |a_j|_p: the group's vector. p is 2 for l1/l2 alone. */
    double lambda;      /* as it stands in Eq. 1, after any scaling; 0 without a penalty */
    double objective;   /* Eq. 1's value */
    double gap;         /* the optimum is at least objective * (1 - gap); 0 without a penalty */
    double residual;    /* |X - A D|^2; like the objective, in a kernel's feature space */
} gsc_code_summary;

const gsc_code_summary *gsc_code_summarise(const gsc_code *code);

/* A block of A. Its rows are zero outside `words`. */
typedef struct {
    size_t first_row, rows;
    const uint32_t *words; /* `word_count` distinct columns of A */
    size_t word_count;
    const float *values; /* A[first_row + i][words[j]] is values[j * stride + i] */
    size_t stride;
} gsc_tile;

typedef void gsc_tile_visitor(const gsc_tile *tile, void *context);

/* Shows A a tile at a time in rising order of rows, so that it never has to fit in memory. Tiles do
 * not overlap, and rows that are left out are zero. A tile is valid until the visitor returns. */
void gsc_code_visit(gsc_code *code, gsc_tile_visitor *visitor, void *context);

/* Writes all of A to a new matrix, which the caller frees. Errors: GSC_NO_MEMORY. */
gsc_status gsc_code_expand(gsc_code *code, gsc_matrix *a, gsc_error *error);

/* A group is a list of rows of a matrix of descriptors. Groups may overlap. */
typedef struct {
    const size_t *rows;
    size_t count;
} gsc_group;

/* Codes many groups of the N descriptors, on 1 to GSC_THREAD_LIMIT threads. The result does not
 * depend on their number. If `groups` is NULL, all the descriptors form one group, and
 * `group_count` is ignored.
 *
 * The caller provides the outputs, and either may be NULL. `codes` holds N x K zeros, and receives
 * each descriptor's row of A, so the groups must not overlap. `norms` receives K values for each
 * group. Errors: those of gsc_code_solve, which leave the outputs partly written. */
gsc_status gsc_coder_apply(const gsc_coder *coder, gsc_view descriptors, const gsc_group *groups,
                           size_t group_count, size_t threads, float *codes, float *norms,
                           gsc_error *error);

/* Compressed sparse rows. Row i has the non-zeros from starts[i] up to starts[i + 1], whose columns
 * are not sorted. A zeroed struct is empty. */
typedef struct {
    size_t *starts;
    uint32_t *columns;
    float *values;
    size_t rows, cols;
} gsc_sparse_matrix;

/* Frees the arrays and leaves the matrix empty. */
void gsc_sparse_matrix_free(gsc_sparse_matrix *matrix);

/* Any of the pointers may be NULL. */
typedef struct {
    float *codes, *norms;      /* as in gsc_coder_apply */
    gsc_sparse_matrix *sparse; /* receives A without a dense copy; the caller frees it */
    bool pooled;               /* `sparse` receives each group's norms instead */
    /* Is told how many rows are coded, from any thread but one at a time. It must not code. */
    void (*on_rows)(size_t done, void *context);
    void *context;
} gsc_coder_outputs;

/* gsc_coder_apply with more kinds of output. An error leaves `sparse` empty. */
gsc_status gsc_coder_encode(const gsc_coder *coder, gsc_view descriptors, const gsc_group *groups,
                            size_t group_count, size_t threads, const gsc_coder_outputs *outputs,
                            gsc_error *error);

#ifdef __cplusplus
}
#endif
#endif
