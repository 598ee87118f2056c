/* What the files of the Newton solver share. newton.c derives the method. */
#pragma once

#include "coding/group.h"

/* The dictionary on its principal axes, longest first. Eq. 1 is the same after a rotation, and
 * real words lie almost wholly along the first third of these axes. */
struct gsc_basis {
    const gsc_tile_kernel *kernel;
    size_t n, axes;  /* the values of a word, and that rounded up to GSC_PANEL */
    gsc_panels turn; /* takes a tile of descriptors to the axes */
    gsc_view words;  /* K x axes, divided by `unit` */
    double unit;     /* the length of the longest word */
    float *energy;   /* the words' mean square along each axis */
};

/* A smaller version of the problem: its first rows, on its first axes. */
typedef struct {
    size_t rows, rank;
    bool rough; /* it may use the rough kernel, and estimate the residuals' error */
    double lambda;
    double beyond; /* half the rows' energy on the other axes, which no code here explains */
} gsc_level;

typedef struct gsc_precise gsc_precise;

typedef struct {
    gsc_code *code; /* to ask whether to stop, which ends each pass as a failure */
    size_t words;   /* K */
    const gsc_basis *basis;
    const gsc_tile_kernel *kernel; /* the basis's, or its rough twin */
    gsc_level level;
    gsc_precise *precise; /* if set, there is no basis, and there are no tiles or panels */

    /* The group, in tiles of `basis->axes` values. */
    size_t rows;
    size_t *place;          /* of each row; the first places hold rows from all over the group */
    double unit, word_unit; /* the descriptors and the words were divided by these */
    float *x, *r;           /* R is X on the axes and rows that no level has reached */
    double *energy;         /* of X along each axis */
    size_t started;         /* rows that a level has reached */

    /* One value for each of the K words. */
    double *weights;       /* w */
    double *scores;        /* |z_j|, when it was last measured */
    double *doubts;        /* how far it may have moved since */
    double *damping;       /* added to its unit diagonal in the Newton step */
    bool *is_used;         /* whether it is in `used` */
    gsc_word_list used;    /* the words with w > 0 */
    gsc_word_list watched; /* the other words whose scores are current */

    /* For the present weights, on the level's axes. */
    gsc_panels d, b;    /* the used words D, and D' diag(w) */
    gsc_panels inverse; /* of P = I + D' diag(w) D / 2 */
    float *root;        /* T, with T' T = that inverse */
    gsc_tile_sums sums;
    size_t steps;       /* that the tiles took */
    size_t slow_passes; /* so far */

    /* Z is kept between passes, for the first `kept_tiles` tiles and at most `kept_room` words. */
    float *kept;
    size_t kept_tiles, kept_room;
    uint32_t *origins; /* for each word that stays in use, its place in the list before */

    /* Workspace. */
    float *gathered, *z, *squares, *error, *direction, *last;
    double *p;
    gsc_panels block;
} gsc_newton;

/* newton_group.c: descriptors in, code out. */

/* Takes the arrays that have one value a word from `arena`. Returns NULL without memory. */
gsc_newton *gsc_newton_new(size_t count, gsc_view group, gsc_arena *arena);

/* Takes the other arrays, and loads the group into tiles. Returns false without memory. */
bool gsc_newton_load(gsc_newton *s, const gsc_basis *basis, gsc_view group, gsc_arena *arena);

/* The length of the longest word, or 1 if all are zero. */
static inline double gsc_word_unit(const gsc_coder *coder) {
    return coder->longest > 0 ? coder->longest : 1;
}

void gsc_newton_visit(gsc_code *code, gsc_tile_visitor *visitor, void *context);

static inline size_t gsc_newton_tiles(const gsc_newton *s, size_t rows) {
    return (rows + s->kernel->lanes - 1) / s->kernel->lanes;
}

static inline float *gsc_newton_tile(const gsc_newton *s, float *tiles, size_t index) {
    return tiles + index * s->basis->axes * s->kernel->lanes;
}

/* Copies the first `rank` axes of the words into the workspace. */
gsc_view gsc_newton_gather(gsc_newton *s, gsc_word_list list, size_t rank);

/* newton_residuals.c: passes over the rows. */

/* Moves R towards the residuals that the weights imply, by `least_steps` or more, until
 * |error|^2 / 2 <= tolerance. Sets `used`, their scores, and the sums, of which `residual` holds
 * only on an exact level. Returns false if that is impossible or too slow. */
bool gsc_newton_relax(gsc_newton *s, double tolerance, size_t least_steps);

/* Sets the scores of these words. */
void gsc_newton_measure(gsc_newton *s, const gsc_tile_kernel *kernel, gsc_word_list list);

/* newton_words.c: which words to look at. */

/* Measures the unused words that may matter to a gap of this size. */
void gsc_newton_watch(gsc_newton *s, double gap);

/* Measures exactly every unused word that a rough scan cannot prove to score below lambda. */
void gsc_newton_watch_all(gsc_newton *s);

/* The highest current score. */
double gsc_newton_best_score(const gsc_newton *s);

/* Lists the words that a step may move: the used ones, and the best of the unused ones. */
void gsc_newton_working_set(const gsc_newton *s, gsc_word_list *working);

/* newton_step.c */

/* Writes new weights for the listed words, in their order, from a Hessian on the first `rank` axes
 * of the level. Returns false without memory. */
bool gsc_newton_step(gsc_newton *s, gsc_word_list list, size_t rank, gsc_arena *scratch,
                     double *weights);

/* newton_precise.c: the passes in double precision. */

/* Sets `s->precise`, which borrows the group and the arena. Returns false without memory. */
bool gsc_precise_start(gsc_newton *s, gsc_code *code, gsc_view group, gsc_arena *scratch);

/* Finds the residuals that the weights imply, and sets the sums and every score. It watches all
 * unused words. Returns false if rounding or the arena has made that impossible. */
bool gsc_precise_relax(gsc_newton *s);

/* Writes F's Hessian on the listed words, scaled to a unit diagonal. `scale` receives each word's
 * score over the root of its diagonal entry. Both are unset if the arena fails. */
void gsc_precise_hessian(const gsc_newton *s, gsc_word_list list, float *cosines, float *scale);

/* Stores the code as sparse rows with their norms, and returns the objective of the stored values,
 * or NaN if an arena fails. */
double gsc_precise_store(const gsc_newton *s, gsc_code *code);
