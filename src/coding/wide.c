/* Group coding of wide descriptors, such as a neural network's, by descent on the columns of A.
 *
 * Newton's method factors a matrix as wide as a descriptor. Here the descriptors enter only through
 * the words' responses C = D X', and the words through their Gram matrix G, whose rows all groups
 * share. The responses to the residual are C - G A', and they give the duality gap (newton.c).
 *
 * A round takes the used words and the best of the others, and sweeps the paper's Eq. 7 over them.
 * Sweeps soon find each column's direction, but are slow to move weight between similar words. So
 * between sweeps we hold the directions, and find all the columns' lengths at once. That problem is
 * quadratic, with the Hessian G o A'A, and its size does not depend on the number of rows.
 *
 * Words that score well below lambda are not watched, but the certificate covers every word. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "coding/group.h"
#include "core/blas.h"
#include "core/matrix.h"

enum {
    CHUNK = 20 * GSC_PANEL, /* words that meet every tile while they are in the cache */
    GATHERING = 2, /* picking entries out of G takes as long as this many tiles' products */
    PIECE = 64,    /* values of a descriptor that go into a tile together, to stay in the cache */
    ROUND_SWEEPS = 50,
    MAX_SWEEPS = 5000,
    SWEEPS_A_GAP = 500, /* closing a gap costs this many sweeps a unit, as the working set grows */
    NEWTON_WORK = 350,  /* Newton's method spends as much on a word as sweeps on this times n^2 */
};

static const double least_lambda = 1e-15; /* below it, the squares of scores may underflow */

/* These set the speed, never the accuracy. */
static const double round_share = 0.3; /* of the gap, that a round aims to leave */
static const double drift = 0.2;       /* times the root of the gap: how far a score may yet rise */
static const double near_entry = 0.02; /* the most that an entering word may score below lambda */

typedef struct {
    gsc_code *code;
    const gsc_tile_kernel *kernel;
    gsc_panels words; /* D */
    gsc_gram *gram;   /* NULL if it would be too large */
    size_t rows, lanes;
    double energy, noise; /* |X|^2, and the error that rounding may leave in the objective */
    gsc_tiled_code tiled;
    gsc_word_list working, watched; /* the former is `tiled.words` */
    uint32_t *places;               /* of each word in the working set */
    double *scores;
    size_t sweeps;
    gsc_arena scratch;
} descent;

/* Scratch, with room for the spare rows of a product or of panels. */
static float *take_rows(descent *d, size_t rows, size_t cols) {
    return gsc_arena_take(&d->scratch, rows + GSC_PANEL, cols * sizeof(float));
}

static gsc_panels some_rows(gsc_panels m, size_t first, size_t most) {
    return (gsc_panels){m.data + first * m.depth, gsc_min(most, m.rows - first), m.depth, NULL};
}

static float *column(const descent *d, size_t tile, size_t place) {
    return d->tiled.a + tile * d->tiled.stride + place * d->lanes;
}

/* Multiplies `m` with each tile. Those of `in` and of `out` lie their strides apart. */
static void multiply(const descent *d, gsc_panels m, const float *in, size_t in_stride, float *out,
                     size_t out_stride) {
    for (size_t t = 0; t < d->tiled.tiles; t++)
        d->kernel->multiply(&m, in + t * in_stride, out + t * out_stride);
}

/* Finds C. */
static void respond(descent *d, gsc_view group) {
    const size_t n = group.cols, lanes = d->lanes, tiles = d->tiled.tiles;
    float *x = take_rows(d, tiles * lanes, n);
    if (!x)
        return;
    memset(x + (tiles - 1) * lanes * n, 0, lanes * n * sizeof *x);
    for (size_t row = 0; row < group.rows; row += lanes)
        for (size_t first = 0; first < n; first += PIECE)
            for (size_t i = 0; i < gsc_min(lanes, group.rows - row); i++)
#pragma GCC unroll 8
                for (size_t k = first; k < gsc_min(first + PIECE, n); k++)
                    x[row * n + k * lanes + i] = group.data[(row + i) * n + k];
    for (size_t first = 0; first < d->words.rows && !gsc_code_stops(d->code); first += CHUNK)
        multiply(d, some_rows(d->words, first, CHUNK), x, n * lanes, d->tiled.c + first * lanes,
                 d->tiled.stride);
}

/* The working set's words, which are unset if the arena fails. */
static gsc_view gather_words(descent *d) {
    const size_t n = d->words.depth;
    float *words = take_rows(d, d->working.count, n);
    for (size_t j = 0; words && j < d->working.count; j++)
        memcpy(words + j * n, gsc_view_row(d->code->coder->dictionary, d->working.words[j]),
               n * sizeof *words);
    return (gsc_view){words, d->working.count, n};
}

/* Writes each working word's products with the listed words. */
static gsc_view gather_gram(const descent *d, gsc_word_list list, float *products) {
    for (size_t j = 0; j < d->working.count; j++) {
        const float *row = d->gram->matrix.rows[d->working.words[j]];
#pragma GCC unroll 8
        for (size_t k = 0; k < list.count; k++)
            products[j * list.count + k] = row[list.words[k]];
    }
    return (gsc_view){products, d->working.count, list.count};
}

/* Scores the listed words, whose responses to A D are `m` times the tiles `in`. Returns the inner
 * product of their columns of A with their responses to R. */
static double score(descent *d, gsc_word_list list, gsc_panels m, const float *in, size_t stride,
                    float *z) {
    const gsc_tiled_code *s = &d->tiled;
    _Alignas(GSC_ALIGNMENT) float squares[CHUNK][GSC_SQUARE_LANES] = {0};
    double product = 0;
    for (size_t t = 0; t < s->tiles; t++) {
        d->kernel->multiply(&m, in + t * stride, z);
        d->kernel->add_scores(s->c + t * s->stride, list.words, z, list.count, squares[0]);
        for (size_t j = 0; j < list.count; j++)
            if (s->norms[list.words[j]] != 0)
                product += cblas_sdot((int)d->lanes, column(d, t, d->places[list.words[j]]), 1,
                                      z + j * d->lanes, 1);
    }
    for (size_t j = 0; j < list.count; j++) {
        float square = 0;
#pragma omp simd reduction(+ : square)
        for (size_t i = 0; i < GSC_SQUARE_LANES; i++)
            square += squares[j][i];
        d->scores[list.words[j]] = sqrtf(square);
    }
    return product;
}

/* Scores the watched words, or all of them, and returns <A D, R>. With many words in use, it is
 * faster to form A D and multiply every word with that. */
static double measure(descent *d, bool all) {
    const size_t words = d->words.rows, n = d->words.depth, used = d->working.count;
    const size_t tiles = d->tiled.tiles, entries = (all ? words : d->watched.count) * used;
    const bool direct =
        used && (!d->gram || entries * (tiles + GATHERING) > (words + used) * n * tiles);
    const size_t stride = direct ? gsc_round_up(n, GSC_PANEL) * d->lanes : d->tiled.stride;
    if (all || direct)
        for (d->watched.count = 0; d->watched.count < words; d->watched.count++)
            d->watched.words[d->watched.count] = (uint32_t)d->watched.count;
    gsc_panels m = {.data = take_rows(d, direct ? n : CHUNK, used)};
    float *z = take_rows(d, CHUNK, d->lanes), *products = take_rows(d, CHUNK, used);
    float *in = direct ? gsc_arena_take(&d->scratch, tiles, stride * sizeof *in) : d->tiled.a;
    const gsc_view used_words = direct ? gather_words(d) : (gsc_view){0};
    if (d->scratch.failed)
        return 0;
    if (direct) {
        gsc_pack_transposed(d->kernel, used_words, &m);
        multiply(d, m, d->tiled.a, d->tiled.stride, in, stride);
    }
    double product = 0;
    for (size_t first = 0; first < d->watched.count && !gsc_code_stops(d->code); first += CHUNK) {
        const gsc_word_list list = {d->watched.words + first,
                                    gsc_min(CHUNK, d->watched.count - first)};
        if (direct)
            m = some_rows(d->words, first, CHUNK);
        else
            gsc_pack_transposed(d->kernel, gather_gram(d, list, products), &m);
        product += score(d, list, m, in, stride, z);
    }
    return product;
}

/* Finds the objective, and the gap as far as the watched words show it. The gap becomes NaN, which
 * ends the search, if single precision cannot show the one that was asked for. */
static void judge(descent *d, bool all) {
    const gsc_tiled_code *s = &d->tiled;
    double x_dot_r = d->energy, penalty = 0, best = s->lambda;
    for (uint32_t j = 0; j < d->working.count; j++) {
        d->places[s->words[j]] = j;
        penalty += s->lambda * s->norms[s->words[j]];
        x_dot_r -= s->fits[s->words[j]];
    }
    const double r_dot_r = x_dot_r - measure(d, all);
    for (size_t j = 0; j < d->watched.count; j++) {
        const double next = d->scores[d->watched.words[j]];
        best = next > best || isnan(next) ? next : best;
    }
    const double shrink = s->lambda / best, dual = shrink * (x_dot_r - shrink * r_dot_r / 2);
    const double objective = d->code->summary.objective = r_dot_r / 2 + penalty;
    const double gap = objective == 0 ? 0 : (fmax(objective - dual, 0) + d->noise) / objective;
    const bool sound = isfinite(best + objective) && s->lambda >= least_lambda &&
                       d->noise <= objective * d->code->coder->options.gap;
    d->code->summary.gap = sound && !d->scratch.failed && !d->code->stopped ? gap : NAN;
}

/* Adds the best words to the working set, and stops watching those that are far below lambda. */
static void enter(descent *d) {
    const gsc_tiled_code *s = &d->tiled;
    const double gap = d->code->summary.gap, watch = s->lambda * (1 - drift * sqrt(gap));
    const double entry = s->lambda * (1 - fmin(near_entry, round_share * gap));
    const size_t used = d->working.count;
    size_t kept = 0, candidates = 0;
    for (size_t j = 0; j < d->watched.count; j++) {
        const uint32_t word = d->watched.words[j];
        if (s->norms[word] != 0 || d->scores[word] > watch)
            d->watched.words[kept++] = word;
        if (s->norms[word] == 0 && d->scores[word] > entry)
            s->words[used + candidates++] = word;
    }
    d->watched.count = kept;
    gsc_enter_words(&d->working, candidates, d->scores);
    for (size_t t = 0; t < s->tiles; t++)
        memset(column(d, t, used), 0, (d->working.count - used) * d->lanes * sizeof(float));

    /* Rows of G are made in batches: the new words' first, and then the best scoring. */
    float *wanted = gsc_arena_take(&d->scratch, d->words.rows, sizeof *wanted);
    for (size_t j = 0; wanted && j < d->words.rows; j++)
        wanted[j] = (float)d->scores[j];
    for (size_t j = used; wanted && j < d->working.count; j++)
        wanted[s->words[j]] = INFINITY;
    for (size_t j = used; wanted && d->gram && j < d->working.count; j++)
        if (gsc_gram_lacks(d->gram, s->words[j]) && !gsc_code_stops(d->code))
            gsc_gram_fetch(d->gram, s->words[j], wanted);
}

static void drop_unused(descent *d) {
    const gsc_tiled_code *s = &d->tiled;
    size_t kept = 0;
    for (size_t j = 0; j < d->working.count; j++)
        if (s->norms[s->words[j]] != 0) {
            for (size_t t = 0; t < s->tiles; t++)
                memmove(column(d, t, kept), column(d, t, j), d->lanes * sizeof(float));
            s->words[kept++] = s->words[j];
        }
    d->working.count = kept;
}

/* Multiplies each column by the best factor 1 + u. `h` has room for N + 3 more rows than `gram`. */
static void rescale(const descent *d, gsc_view gram, float *h) {
    const gsc_tiled_code *s = &d->tiled;
    const size_t count = gram.rows, lanes = d->lanes, width = s->tiles * lanes;
    float *slope = h + count * count, *lowest = slope + count, *u = lowest + count, *a = u + count;
    for (size_t t = 0; t < s->tiles; t++)
        for (size_t j = 0; j < count; j++)
            memcpy(a + j * width + t * lanes, column(d, t, j), lanes * sizeof *a);
    gsc_gram_matrix((gsc_view){a, count, width}, h, count);
    for (size_t j = 0; j < count; j++) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t k = j * count; k < (j + 1) * count; k++)
            sum += h[k] *= gram.data[k];
        slope[j] = (float)(s->fits[s->words[j]] - s->lambda * s->norms[s->words[j]] - sum);
        lowest[j] = -1;
        u[j] = 0;
    }
    gsc_minimise_above((gsc_view){h, count, count}, slope, lowest, u);
    for (size_t j = 0; j < count; j++)
        s->norms[s->words[j]] *= 1 + u[j];
    for (size_t t = 0; t < s->tiles; t++)
        for (size_t j = 0; j < count; j++)
            cblas_sscal((int)lanes, 1 + u[j], column(d, t, j), 1);
}

/* Estimates what rounding does to the gap, as each entry of C and of G is a sum of n terms. It
 * shifts the fit, and shifts the best score, which scales the penalty in the dual objective. */
static double noise(const descent *d, gsc_view gram) {
    double norms = 0, squares = 0, largest = 0;
    for (size_t j = 0; j < gram.rows; j++) {
        const double norm = d->tiled.norms[d->working.words[j]];
        const double response = norm * gsc_view_row(gram, j)[j];
        norms += norm;
        squares += norm * response;
        largest = fmax(largest, response);
    }
    return FLT_EPSILON / 4 * sqrt((double)d->words.depth) *
           (sqrt(squares * d->energy) + 2 * largest * norms);
}

/* Sweeps the working set until no score moves by more than `tolerance`. */
static void descend(descent *d, double tolerance) {
    const gsc_tiled_code *s = &d->tiled;
    const size_t count = d->working.count, width = s->tiles * d->lanes;
    gsc_panels m = {.data = take_rows(d, count, count)};
    float *products = take_rows(d, count, count), *moves = take_rows(d, width, GSC_PANEL);
    float *h = take_rows(d, count + width + 3, count);
    const gsc_view gram = {products, count, count};
    const gsc_view words = d->gram ? (gsc_view){0} : gather_words(d);
    if (d->scratch.failed || d->code->stopped)
        return;
    if (d->gram)
        gather_gram(d, d->working, products);
    else
        gsc_gram_matrix(words, products, count);
    gsc_pack_transposed(d->kernel, gram, &m);

    float largest = INFINITY;
    for (size_t i = 0; i < ROUND_SWEEPS && largest > tolerance && !gsc_code_stops(d->code); i++) {
        if (i)
            rescale(d, gram, h);
        largest = 0;
        for (size_t first = 0; first < count; first += GSC_PANEL) {
            multiply(d, some_rows(m, first, GSC_PANEL), s->a, s->stride, moves,
                     GSC_PANEL * d->lanes);
            largest = fmaxf(largest, d->kernel->descend(s, gram, first, moves));
        }
        d->sweeps++;
    }
    d->noise = noise(d, gram);
}

static void visit(gsc_code *code, gsc_tile_visitor *visitor, void *context) {
    const descent *d = code->solution;
    for (size_t t = 0, row = 0; row < d->rows; t++, row += d->lanes)
        visitor(&(gsc_tile){row, gsc_min(d->lanes, d->rows - row), d->working.words,
                            d->working.count, column(d, t, 0), d->lanes},
                context);
}

static bool prepare(const gsc_coder *coder) {
    gsc_group_preparation *shared = coder->prepared;
    const gsc_view words = coder->dictionary;
    if (shared->words.data)
        return true;
    shared->gram = gsc_gram_new(words, coder->options.kernel, true, shared->arena);
    float *panels =
        gsc_arena_take(shared->arena, words.rows + GSC_PANEL, words.cols * sizeof *panels);
    if (shared->arena->failed)
        return false;
    shared->words.data = panels;
    gsc_pack(gsc_tile_kernel_for(coder->options.kernel), words, &shared->words);
    return true;
}

/* Returns NULL without memory. */
static descent *start(gsc_code *code, gsc_view group) {
    const gsc_tile_kernel *kernel = gsc_tile_kernel_for(code->coder->options.kernel);
    const size_t words = code->summary.words, padded = gsc_round_up(words, GSC_PANEL);
    gsc_group_preparation *shared = code->coder->prepared;
    gsc_arena *arena = &code->arena;
    descent *d = gsc_arena_take(arena, 1, sizeof *d);
    if (!d)
        return NULL;
    *d = (descent){code, kernel, shared->words, .rows = group.rows, .lanes = kernel->lanes};
    d->gram = shared->gram.matrix.rows ? &shared->gram : NULL;
    d->energy = gsc_dot(group.data, group.data, group.rows * group.cols);
    gsc_tiled_code *s = &d->tiled;
    *s = (gsc_tiled_code){.tiles = (group.rows - 1) / d->lanes + 1,
                          .stride = padded * d->lanes,
                          .norms = code->norms,
                          .lambda = code->summary.lambda};
    s->c = gsc_arena_take(arena, s->tiles, s->stride * sizeof *s->c);
    s->a = gsc_arena_take(arena, s->tiles, s->stride * sizeof *s->a);
    s->fits = gsc_arena_take(arena, words, sizeof *s->fits);
    s->words = d->working.words = gsc_arena_take(arena, words, sizeof *s->words);
    d->watched.words = gsc_arena_take(arena, words, sizeof *d->watched.words);
    d->places = gsc_arena_take(arena, words, sizeof *d->places);
    d->scores = gsc_arena_zeros(arena, words, sizeof *d->scores);
    return arena->failed ? NULL : d;
}

/* Compares the two methods by their work for each used word. */
static bool goes_on(const descent *d, bool impatient) {
    const size_t n = d->words.depth, entries = d->working.count * d->rows;
    const size_t sweeps = gsc_max(d->sweeps, (size_t)(SWEEPS_A_GAP * d->code->summary.gap));
    return d->sweeps < MAX_SWEEPS && !(impatient && sweeps * entries > NEWTON_WORK * n * n);
}

gsc_status gsc_wide_solve(gsc_code *code, gsc_view group, bool impatient, gsc_error *error) {
    bool prepared;
#pragma omp critical(gsc_group_preparation)
    prepared = prepare(code->coder);
    descent *d = prepared ? start(code, group) : NULL;
    if (!d)
        return gsc_no_memory(error);
    const double goal = code->coder->options.gap, *gap = &code->summary.gap;
    respond(d, group);
    judge(d, true);
    /* All words are scored again at the gap `stage`: about halfway, and at the end. */
    for (double stage = goal; *gap > goal && goes_on(d, impatient);) {
        if (d->watched.count == d->words.rows)
            stage = fmax(goal, round_share * pow(*gap, 4));
        gsc_arena_reset(&d->scratch);
        enter(d);
        descend(d, round_share * *gap * code->summary.lambda);
        drop_unused(d);
        judge(d, false);
        if (*gap <= stage && d->watched.count < d->words.rows)
            judge(d, true);
    }
    code->solution = d;
    code->visit = visit;
    const bool failed = d->scratch.failed;
    gsc_arena_free(&d->scratch);
    return failed ? gsc_no_memory(error) : GSC_OK;
}
