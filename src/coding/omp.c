/* Orthogonal matching pursuit. The word at the least angle to the residual r, on either side,
 * joins the code, and the values become the least-squares fit on the words so far. The first step
 * alone is gain-shape VQ.
 *
 * The search runs in single precision on the words' shapes, which are the words scaled to length 1.
 * Their responses to r come from a product with many descriptors' residuals at once, or they are
 * those to x less a mixture of rows of the Gram matrix. Words that rounding could have put behind
 * the best are compared with it again in double precision, so both ways find the same word.
 *
 * The fit is in double precision. Gram-Schmidt writes the chosen shapes as L Q, with L lower
 * triangular and Q's rows orthonormal. Then r = x - z Q with z = Q x, and the gains solve g L = z.
 * As r is orthogonal to Q, a shape's response is at most |r| times its distance from their span. So
 * one rule, to stop when no response is a significant fraction of |r|, keeps out zero, repeated and
 * dependent words. */
#include <float.h>
#include <math.h>

#include "coding/coder.h"
#include "coding/gram.h"
#include "core/blas.h"
#include "core/matrix.h"

enum {
    FEW_ROWS = 2,         /* these have a product each, because a panel would be mostly empty */
    CACHED = 1 << 17,     /* values of the words, up to which twice as many do */
    LEAST_ROWS = 8,       /* a product with fewer takes as long */
    MOST_BASES = 1 << 22, /* values of Q, for all the descriptors that are coded together */
};

static const double least_cosine = 2 * FLT_EPSILON; /* of a word's angle to the residual */
static const double least_share = 1e-4;    /* of a difference's terms, for it to be trusted */
static const double least_remainder = 0.1; /* of a shape, for one pass of Gram-Schmidt to do */

typedef struct {
    gsc_gram gram;
    const double *lengths;
    float *scales; /* one over each word's length, or 0 */
    double range;  /* the largest square of a length or a scale, or 1 */
    size_t most_words;
} codebook;

/* One descriptor's. */
typedef struct {
    const codebook *book;
    gsc_view dictionary;
    size_t count;
    bool done;
    uint32_t *words;
    double *q, *l, *z, *gains, *r, *correction;
    double x_length, r_length;
} pursuit;

typedef struct {
    codebook *book;
    float *values;                /* of a code */
    float *heights;               /* a row of the sizes of the shapes' responses */
    float *residuals, *responses; /* a row of each for every pursuit */
    float *panel;
} workspace;

static double scale_of(const codebook *book, size_t word) {
    return book->lengths[word] > 0 ? 1 / book->lengths[word] : 0;
}

static gsc_status prepare_for(gsc_coder *coder, size_t nonzeros, gsc_error *error) {
    const gsc_view words = coder->dictionary;
    if (!nonzeros)
        return GSC_FAIL(error, GSC_INVALID, "nonzeros must be 1 or more, not 0");
    const size_t most = gsc_min(nonzeros, gsc_min(words.rows, words.cols));
    gsc_arena *arena = &coder->arena;
    const gsc_gram gram = gsc_gram_new(words, coder->options.kernel, most > 1, arena);
    float *scales = gsc_arena_zeros(arena, gram.width, sizeof *scales);
    codebook *book = coder->prepared = gsc_arena_take(arena, 1, sizeof *book);
    if (!book || arena->failed)
        return gsc_no_memory(error);
    *book = (codebook){gram, coder->lengths, scales, .most_words = most};
    double largest = fmax(coder->longest, 1);
    for (size_t j = 0; j < words.rows; j++) {
        scales[j] = (float)scale_of(book, j);
        largest = scales[j] > largest ? scales[j] : largest;
    }
    book->range = largest * largest;
    return GSC_OK;
}

static gsc_status prepare_omp(gsc_coder *coder, gsc_error *error) {
    return prepare_for(coder, coder->options.nonzeros, error);
}

static gsc_status prepare_gain_shape(gsc_coder *coder, gsc_error *error) {
    return prepare_for(coder, 1, error);
}

static pursuit *new_pursuits(const codebook *book, size_t count, gsc_arena *arena) {
    const size_t most = book->most_words, cols = book->gram.words.cols;
    const size_t size = gsc_round_up((most + 1) * cols + (most + 3) * most, GSC_PURSUIT_PADDING);
    pursuit *pursuits = gsc_arena_take(arena, count, sizeof *pursuits);
    uint32_t *words = gsc_arena_take(arena, count, most * sizeof *words);
    double *numbers = gsc_arena_zeros(arena, count, size * sizeof *numbers);
    for (size_t i = 0; i < count && !arena->failed; i++) {
        pursuit *p = pursuits + i;
        *p = (pursuit){book, book->gram.words, .words = words + i * most, .r = numbers + i * size};
        p->q = p->r + cols;
        p->l = p->q + most * cols;
        p->z = p->l + most * most;
        p->gains = p->z + most;
        p->correction = p->gains + most;
    }
    return pursuits;
}

/* A shape's response to the residual, in double precision. */
static double exact_response(const pursuit *p, uint32_t word) {
    const float *values = gsc_view_row(p->dictionary, word);
    double sum = 0;
    for (size_t c = 0; c < p->dictionary.cols; c++)
        sum += values[c] * p->r[c];
    return sum * scale_of(p->book, word);
}

/* The word with the largest response to the residual. `heights` holds their sizes in single
 * precision and `peak` is their largest. The sizes of a response's terms add up to at most `terms`,
 * and each addition loses half an epsilon of that, or what the words' range makes of an underflow.
 */
static uint32_t confirm(const pursuit *p, gsc_peak peak, const float *heights, double terms) {
    const double additions = (double)(p->dictionary.cols + p->count + 8);
    const double extreme = p->book->range * (terms + 1);
    const double error = additions * (FLT_EPSILON * terms + FLT_MIN * extreme);
    const float least = extreme < FLT_MAX / 4 ? (float)(peak.height - error) : -INFINITY;
    const size_t words = p->dictionary.rows;
    uint32_t behind = 0, best = peak.index;
#pragma omp simd reduction(+ : behind)
    for (size_t j = 0; j < words; j++)
        behind += heights[j] < least;
    if (behind + 1 == words)
        return best;

    double highest = -1;
    for (uint32_t j = 0; j < words; j++) {
        const double height = heights[j] < least ? -1 : fabs(exact_response(p, j));
        if (height > highest) {
            best = j;
            highest = height;
        }
    }
    return best;
}

/* Takes from `q` its parts along the rows of Q, writes their sizes, and returns the length left. */
static double orthogonalise(const pursuit *p, double *q, double *parts) {
    const int cols = (int)p->dictionary.cols, count = (int)p->count;
    cblas_dgemv(CblasRowMajor, CblasNoTrans, count, cols, 1, p->q, cols, q, 1, 0, parts, 1);
    cblas_dgemv(CblasRowMajor, CblasTrans, count, cols, -1, p->q, cols, parts, 1, 1, q, 1);
    return sqrt(cblas_ddot(cols, q, 1, q, 1));
}

/* Adds a word to Q and L, and takes its part out of the residual. Returns false if it has none. */
static bool extend(pursuit *p, uint32_t word) {
    const int cols = (int)p->dictionary.cols, count = (int)p->count;
    double *q = p->q + p->count * p->dictionary.cols, *l = p->l + p->count * p->book->most_words;
    const float *values = gsc_view_row(p->dictionary, word);
    const double scale = scale_of(p->book, word);
    for (int c = 0; c < cols; c++)
        q[c] = values[c] * scale;
    const double response = cblas_ddot(cols, q, 1, p->r, 1);
    if (!(fabs(response) > least_cosine * p->r_length))
        return false;

    l[count] = orthogonalise(p, q, l);
    if (l[count] < least_remainder) {
        l[count] = orthogonalise(p, q, p->correction);
        cblas_daxpy(count, 1, p->correction, 1, l, 1);
    }
    cblas_dscal(cols, 1 / l[count], q, 1);
    p->z[count] = cblas_ddot(cols, q, 1, p->r, 1);
    cblas_daxpy(cols, -p->z[count], q, 1, p->r, 1);
    p->r_length = sqrt(cblas_ddot(cols, p->r, 1, p->r, 1));
    p->words[p->count++] = word;
    return true;
}

static void find_gains(pursuit *p) {
    memcpy(p->gains, p->z, p->count * sizeof *p->gains);
    for (size_t k = p->count; k-- > 0;) {
        const double *l = p->l + k * p->book->most_words;
        const double gain = p->gains[k] /= l[k];
        for (size_t i = 0; i < k; i++)
            p->gains[i] -= gain * l[i];
    }
}

static void start(pursuit *p, const float *x) {
    const int cols = (int)p->dictionary.cols;
    for (int c = 0; c < cols; c++)
        p->r[c] = x[c];
    p->x_length = p->r_length = sqrt(cblas_ddot(cols, p->r, 1, p->r, 1));
    p->count = 0;
    p->done = p->x_length == 0;
}

/* Takes a step from the `responses` to a vector, less those to a mixture of the first `mixed` words
 * of the code. Returns false, with no step, if too little is left of them to be trusted. */
static bool step(workspace *w, pursuit *p, const float *responses, size_t mixed) {
    gsc_gram *gram = &w->book->gram;
    double terms = mixed ? p->x_length : p->r_length;
    for (size_t k = 0; k < mixed; k++) {
        w->values[k] = (float)(p->gains[k] * scale_of(p->book, p->words[k]));
        terms += fabs(p->gains[k]);
    }
    gram->kernels->mix(gram->matrix, (gsc_blend){p->words, w->values, mixed}, w->heights);
    const gsc_peak peak =
        gram->kernels->largest_difference(responses, w->heights, w->book->scales, gram->width);
    if (mixed && !(peak.height > least_share * terms))
        return false;
    p->done = !extend(p, confirm(p, peak, w->heights, terms)) || p->count == p->book->most_words ||
              p->r_length <= FLT_EPSILON * p->x_length;
    find_gains(p);
    return true;
}

/* Finishes the pursuits, with one product for a step of them all. */
static void pursue_together(workspace *w, pursuit *pursuits, size_t count, gsc_code *code) {
    const gsc_gram *gram = &w->book->gram;
    const size_t cols = gram->words.cols;
    const size_t few = gram->words.rows * cols <= CACHED ? 2 * FEW_ROWS : FEW_ROWS;
    for (;;) {
        size_t live = 0;
        for (pursuit *p = pursuits; p < pursuits + count; live += !p++->done)
            for (size_t c = 0; !p->done && c < cols; c++)
                w->residuals[live * cols + c] = (float)p->r[c];
        if (!live || gsc_code_stops(code))
            return;
        if (live > few)
            gsc_gram_respond(gram, (gsc_view){w->residuals, live, cols}, w->panel, w->responses);
        for (size_t i = 0; live <= few && i < live; i++)
            cblas_sgemv(CblasRowMajor, CblasNoTrans, (int)gram->words.rows, (int)cols, 1,
                        gram->words.data, (int)cols, w->residuals + i * cols, 1, 0,
                        w->responses + i * gram->stride, 1);
        for (size_t i = 0, row = 0; i < count; i++)
            if (!pursuits[i].done)
                step(w, pursuits + i, w->responses + row++ * gram->stride, 0);
    }
}

static gsc_status store(workspace *w, pursuit *p, gsc_code *code, gsc_error *error) {
    size_t count = 0;
    for (size_t k = 0; k < p->count; k++) {
        const double value = p->gains[k] * scale_of(p->book, p->words[k]);
        if (!(fabs(value) <= FLT_MAX))
            return GSC_FAIL(error, GSC_INVALID,
                            "word %u is so short that its value overflows single precision",
                            p->words[k]);
        p->words[count] = p->words[k];
        w->values[count] = (float)value;
        count += w->values[count] != 0;
    }
    code->summary.objective += p->r_length * p->r_length / 2;
    return gsc_sparse_rows_append(code, p->words, w->values, count, error);
}

static gsc_status solve(gsc_code *code, gsc_view group, gsc_error *error) {
    codebook *book = code->coder->prepared;
    gsc_gram *gram = &book->gram;
    const size_t most = book->most_words, row_bytes = gram->stride * sizeof(float);
    const bool by_gram = gsc_gram_expect(gram, gsc_max(group.rows, LEAST_ROWS) * most);
    const size_t batch = gsc_min(gsc_min(GSC_GRAM_BATCH, group.rows),
                                 by_gram ? SIZE_MAX : MOST_BASES / (most * group.cols) + 1);
    const size_t together = by_gram ? 1 : batch;
    gsc_arena *arena = &code->arena;
    workspace w = {book,
                   gsc_arena_take(arena, most, sizeof(float)),
                   gsc_arena_take(arena, 1, row_bytes),
                   gsc_arena_take(arena, together, group.cols * sizeof(float)),
                   gsc_arena_zeros(arena, together, row_bytes),
                   gsc_arena_take(arena, GSC_GRAM_BATCH, group.cols * sizeof(float))};
    pursuit *pursuits = new_pursuits(book, together, arena);
    float *responses = gsc_arena_take(arena, by_gram ? batch : 0, row_bytes);
    gsc_status status = gsc_sparse_rows_start(code, error);
    for (size_t first = 0; status == GSC_OK && first < group.rows; first += together) {
        const size_t left = group.rows - first, count = gsc_min(together, left);
        for (size_t i = 0; i < count; i++)
            start(pursuits + i, gsc_view_row(group, first + i));
        if (by_gram && first % batch == 0)
            gsc_gram_respond(gram, gsc_view_rows(group, first, gsc_min(batch, left)), w.panel,
                             responses);
        for (bool trusted = by_gram; trusted && !pursuits->done;)
            trusted = step(&w, pursuits, responses + first % batch * gram->stride, pursuits->count);
        pursue_together(&w, pursuits, count, code);
        for (size_t i = 0; status == GSC_OK && i < count; i++)
            status = store(&w, pursuits + i, code, error);
    }
    return status;
}

const gsc_algorithm gsc_omp_algorithm = {prepare_omp, solve, gsc_sparse_rows_visit};
const gsc_algorithm gsc_gain_shape_algorithm = {prepare_gain_shape, solve, gsc_sparse_rows_visit};
