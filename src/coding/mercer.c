/* Eq. 1 in the feature space of a Mercer kernel k, by an ordinary coder.
 *
 * There a descriptor's squared residual is k(x, x) - 2 a . k(D, x) + a G a', where G = k(D, D).
 * Factor G as U S U', and drop the eigenvalues near zero. With the words
 * W = U S^1/2 and the descriptor y = S^-1/2 U' k(D, x), the same residual is
 *
 *     |y - a W|^2 + k(x, x) - |y|^2.
 *
 * So an inner coder solves the problem of y and W, and the rest, which is the part of x beyond the
 * words' span, is a constant. G is factored with its diagonal scaled to 1, so that short words are
 * not lost in the rounding of long ones.
 *
 * The RBF's exponent is u . v - |u|^2 / 2 - |v|^2 / 2 for u and v in units of its width, which
 * takes one matrix product. They are measured from the mean word, to keep those terms small. */
#include <math.h>
#include <string.h>

#include "coding/coder.h"
#include "core/blas.h"
#include "core/matrix.h"
#include "core/symmetric.h"

enum {
    BATCH = 256,         /* descriptors whose kernel values are held at once */
    FURTHEST_WORD = 100, /* in widths from the mean; there an exponent is out by 0.001 */
};

/* Relative to the largest. Keeping an axis that is only rounding noise is harmless: what it adds to
 * |y - a W|^2 it also adds to |y|^2. */
static const float least_eigenvalue = 1e-8F;

typedef struct {
    bool rbf;
    double width;
    float *mean, *half_squares; /* for the RBF: the mean word, and |v|^2 / 2 for each word */
    gsc_view words;             /* for the RBF, as vectors v */
    gsc_view map;               /* S^-1/2 U' */
} feature_space;

/* exp(x) for x <= 0 to within 3e-7, in a form that compilers vectorise: x = n ln 2 + f, and a
 * Taylor series in f. Below -30, and for NaN, it is 0, which keeps slow subnormal numbers out of
 * later products. */
static inline float decay(float x) {
    int32_t bits;
    memcpy(&bits, &x, sizeof bits);
    const int32_t kept = -(x > -30);
    bits &= kept & -(x < 0);
    memcpy(&x, &bits, sizeof x);

    const int32_t n = (int32_t)(x * (float)M_LOG2E - 0.5F);
    const float f = x - (float)n * (float)M_LN2;
    const float tail = 1.F / 6 + f * (1.F / 24 + f * (1.F / 120 + f * (1.F / 720)));
    float power;
    bits = kept & (n + 127) << 23;
    memcpy(&power, &bits, sizeof power);
    return power * (1 + f * (1 + f * (0.5F + f * tail)));
}

/* Writes the rows in widths from the mean word. */
static gsc_view standardise(const feature_space *space, gsc_view rows, float *out) {
    const double scale = 1 / space->width;
    for (size_t i = 0; i < rows.rows; i++)
        for (size_t c = 0; c < rows.cols; c++)
            out[i * rows.cols + c] = (float)((gsc_view_row(rows, i)[c] - space->mean[c]) * scale);
    return (gsc_view){out, rows.rows, rows.cols};
}

static float half_square(gsc_view rows, size_t i) {
    return (float)(gsc_dot(gsc_view_row(rows, i), gsc_view_row(rows, i), rows.cols) / 2);
}

/* Writes k(x, D) for each row x, and returns the sum of k(x, x). `scratch` is as large as `x`. */
static double evaluate(const feature_space *space, gsc_view x, float *scratch, float *values) {
    if (!space->rbf) {
        gsc_inner_products(x, space->words, values);
        return gsc_dot(x.data, x.data, x.rows * x.cols);
    }
    const gsc_view u = standardise(space, x, scratch);
    gsc_inner_products(u, space->words, values);
    for (size_t i = 0; i < u.rows; i++) {
        const float own = half_square(u, i), *others = space->half_squares;
        float *row = values + i * space->words.rows;
#pragma omp simd
        for (size_t j = 0; j < space->words.rows; j++)
            row[j] = decay(row[j] - own - others[j]);
    }
    return (double)x.rows;
}

static gsc_status prepare_rbf(feature_space *space, gsc_arena *arena, gsc_error *error) {
    const gsc_view words = space->words;
    if (!(space->width > 0 && isfinite(space->width)))
        return GSC_FAIL(error, GSC_INVALID, "the width must be above 0, not %g", space->width);
    space->mean = gsc_arena_zeros(arena, words.cols, sizeof(float));
    space->half_squares = gsc_arena_take(arena, words.rows, sizeof(float));
    float *standard = gsc_arena_take(arena, words.rows, words.cols * sizeof *standard);
    if (!space->mean || !space->half_squares || !standard)
        return gsc_no_memory(error);
    for (size_t j = 0; j < words.rows; j++)
        cblas_saxpy((int)words.cols, 1 / (float)words.rows, gsc_view_row(words, j), 1, space->mean,
                    1);
    space->words = standardise(space, words, standard);
    for (size_t j = 0; j < words.rows; j++) {
        space->half_squares[j] = half_square(space->words, j);
        if (!(sqrtf(2 * space->half_squares[j]) <= FURTHEST_WORD))
            return GSC_FAIL(error, GSC_INVALID,
                            "the width %g is too small: word %zu is more than %d widths from the "
                            "mean word",
                            space->width, j, FURTHEST_WORD);
    }
    return GSC_OK;
}

/* Scales a kernel matrix to a diagonal of 1, or 0 for a zero word, and writes the old one's roots.
 */
static void equilibrate(gsc_matrix g, float *lengths) {
    for (size_t j = 0; j < g.rows; j++)
        lengths[j] = gsc_matrix_row(g, j)[j] > 0 ? sqrtf(gsc_matrix_row(g, j)[j]) : 0;
    for (size_t j = 0; j < g.rows; j++)
        for (size_t k = 0; k < g.rows; k++) {
            const double scale = (double)lengths[j] * lengths[k];
            float *entry = gsc_matrix_row(g, j) + k;
            *entry = scale > 0 ? (float)(*entry / scale) : 0;
        }
}

/* Sets the map and writes W, from eigenvectors in the rows of `u`. A dictionary of zeros keeps one
 * axis, of zeros. */
static bool split(feature_space *space, gsc_view u, const float *eigenvalues, const float *lengths,
                  gsc_arena *arena, gsc_matrix *w) {
    size_t rank = 1;
    while (rank < u.rows && eigenvalues[rank] > least_eigenvalue * eigenvalues[0])
        rank++;
    float *map = gsc_arena_take(arena, rank, u.cols * sizeof *map);
    if (!map)
        return false;
    space->map = (gsc_view){map, rank, u.cols};
    w->cols = rank;
    for (size_t k = 0; k < rank; k++)
        for (size_t j = 0; j < u.cols; j++) {
            const float scale = sqrtf(eigenvalues[k]) * lengths[j], entry = gsc_view_row(u, k)[j];
            gsc_matrix_row(*w, j)[k] = entry * scale;
            map[k * u.cols + j] = scale > 0 ? entry / scale : 0;
        }
    return true;
}

static gsc_status make_inner_coder(gsc_coder *coder, gsc_error *error) {
    gsc_auto(gsc_arena) temporary = {0};
    feature_space *space = coder->prepared;
    const size_t count = coder->dictionary.rows;
    float *scratch = gsc_arena_take(&temporary, count, coder->dictionary.cols * sizeof *scratch);
    float *lengths = gsc_arena_take(&temporary, count, sizeof *lengths);
    float *eigenvalues = gsc_arena_take(&temporary, count, sizeof *eigenvalues);
    const gsc_matrix g = {gsc_arena_take(&temporary, count, count * sizeof(float)), count, count};
    gsc_matrix w = {gsc_arena_take(&temporary, count, count * sizeof(float)), count, count};
    if (temporary.failed)
        return gsc_no_memory(error);

    evaluate(space, coder->dictionary, scratch, g.data);
    if (!gsc_view_is_finite(gsc_matrix_view(g)))
        return GSC_FAIL(error, GSC_INVALID, "the words' kernel values overflow single precision");
    equilibrate(g, lengths);
    GSC_CHECK(gsc_eigenvectors(g.data, count, eigenvalues, error));
    if (!split(space, gsc_matrix_view(g), eigenvalues, lengths, &coder->arena, &w))
        return gsc_no_memory(error);
    gsc_coding_options options = coder->options;
    options.mercer = GSC_MERCER_NONE;
    return gsc_coder_new(&coder->inner, gsc_matrix_view(w), &options, error);
}

static gsc_status prepare(gsc_coder *coder, gsc_error *error) {
    const gsc_mercer mercer = coder->options.mercer;
    if (mercer != GSC_MERCER_LINEAR && mercer != GSC_MERCER_RBF)
        return GSC_FAIL(error, GSC_INVALID, "there is no Mercer kernel %d", (int)mercer);
    feature_space *space = coder->prepared = gsc_arena_take(&coder->arena, 1, sizeof *space);
    if (!space)
        return gsc_no_memory(error);
    *space = (feature_space){
        .rbf = mercer == GSC_MERCER_RBF, .width = coder->options.width, .words = coder->dictionary};
    if (space->rbf)
        GSC_CHECK(prepare_rbf(space, &coder->arena, error));
    return make_inner_coder(coder, error);
}

static gsc_status solve(gsc_code *code, gsc_view group, gsc_error *error) {
    const feature_space *space = code->coder->prepared;
    const size_t words = space->words.rows, rank = space->map.rows;
    float *scratch = gsc_arena_take(&code->arena, BATCH, group.cols * sizeof *scratch);
    float *values = gsc_arena_take(&code->arena, BATCH, words * sizeof *values);
    float *y = gsc_arena_take(&code->arena, group.rows, rank * sizeof *y);
    if (code->arena.failed)
        return gsc_no_memory(error);

    double beyond = 0;
    for (size_t first = 0; first < group.rows; first += BATCH) {
        const size_t count = gsc_min(BATCH, group.rows - first);
        float *part = y + first * rank;
        beyond += evaluate(space, gsc_view_rows(group, first, count), scratch, values);
        gsc_inner_products((gsc_view){values, count, words}, space->map, part);
        beyond -= gsc_dot(part, part, count * rank);
    }
    if (!isfinite(beyond))
        return GSC_FAIL(error, GSC_INVALID,
                        "the descriptors' kernel values overflow single precision");

    const gsc_status status =
        gsc_code_solve_from(code->inner, (gsc_view){y, group.rows, rank}, code->guess, error);
    if (status != GSC_OK && status != GSC_UNCERTIFIED)
        return status;
    const gsc_code_summary *inner = gsc_code_summarise(code->inner);
    const double objective = fmax(inner->objective + beyond / 2, 0);
    memcpy(code->norms, inner->norms, words * sizeof *code->norms);
    code->summary.objective = objective;
    code->summary.gap = inner->gap * (beyond > 0 ? inner->objective / objective : 1);
    return GSC_OK;
}

static void visit(gsc_code *code, gsc_tile_visitor *visitor, void *context) {
    gsc_code_visit(code->inner, visitor, context);
}

const gsc_algorithm gsc_mercer_algorithm = {prepare, solve, visit};
