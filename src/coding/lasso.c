/* Non-negative l1 coding. Each descriptor is a problem of its own, solved by an active set
 * (active_set.c): the word with the largest response to the residual enters, until none exceeds
 * lambda by enough to matter to the duality gap (lasso_row.c). Three stages find those words:
 *
 *  1. lasso_core.c works on a Gram matrix. That is the fastest way while the matrix stays in cache,
 *     so it covers a "core" of bounded size: all of a small dictionary, a sample of a large one.
 *  2. lasso_scan.c brings in the rest of a large dictionary by matrix products with the residuals.
 *  3. lasso_exact.c redoes in double precision the rows that are still not certified.
 *
 * Memory is linear in the number of words, and rows are taken a block at a time. */
#include "coding/lasso.h"

#include "core/matrix.h"

enum {
    SAMPLED_CORE = 1024, /* the most words in the core of a large dictionary */
    BLOCK_ROWS = 4096,   /* enough to keep the scans' panels full */
    ROWS_FETCHED = 48,   /* about this many rows of the Gram matrix for a descriptor */
};

/* Every `spacing`-th word, with zeros up to `width`. It is a copy only if it has to be. */
static gsc_view lay_out(gsc_view words, size_t spacing, size_t width, gsc_arena *arena) {
    if (spacing == 1 && width == words.cols)
        return words;
    const size_t count = (words.rows - 1) / spacing + 1;
    float *copy = gsc_arena_take(arena, count, width * sizeof *copy);
    for (size_t j = 0; copy && j < count; j++) {
        memcpy(copy + j * width, gsc_view_row(words, j * spacing), words.cols * sizeof *copy);
        memset(copy + j * width + words.cols, 0, (width - words.cols) * sizeof *copy);
    }
    return (gsc_view){copy, count, width};
}

gsc_status gsc_lasso_prepare(gsc_coder *coder, size_t spacing, bool opposites, gsc_error *error) {
    const gsc_view words = coder->dictionary;
    gsc_arena *arena = &coder->arena;
    gsc_lasso_dictionary *dictionary = gsc_arena_take(arena, 1, sizeof *dictionary);
    if (!dictionary)
        return gsc_no_memory(error);
    *dictionary = (gsc_lasso_dictionary){
        .kernels = GSC_VARIANT(gsc_pursuit, coder->options.kernel),
        .words = words,
        .padded_words = lay_out(words, 1, gsc_round_up(words.cols, GSC_PURSUIT_PADDING), arena),
        .lengths = coder->lengths,
        .longest = coder->longest,
        .spacing = spacing,
        .opposites = opposites,
        .core = gsc_gram_new(lay_out(words, spacing, words.cols, arena), coder->options.kernel,
                             true, arena)};
    coder->prepared = dictionary;
    return arena->failed ? gsc_no_memory(error) : GSC_OK;
}

static gsc_status prepare(gsc_coder *coder, gsc_error *error) {
    const size_t words = coder->dictionary.rows;
    const size_t spacing = words <= GSC_LASSO_WHOLE_CORE ? 1 : (words - 1) / SAMPLED_CORE + 1;
    return gsc_lasso_prepare(coder, spacing, false, error);
}

gsc_lasso gsc_lasso_new(gsc_code *code) {
    gsc_lasso_dictionary *dictionary = code->coder->prepared;
    gsc_gram_expect(&dictionary->core, ROWS_FETCHED * code->summary.rows);
    const size_t cols = dictionary->padded_words.cols, buckets = gsc_lasso_buckets(dictionary);
    gsc_arena *arena = &code->arena;
    gsc_lasso lasso = {.code = code,
                       .dictionary = dictionary,
                       .lambda = code->summary.lambda,
                       .gap = code->coder->options.gap};
    lasso.set = gsc_active_set_new(gsc_min(dictionary->words.rows, dictionary->words.cols),
                                   dictionary->kernels, arena);
    lasso.x = gsc_arena_zeros(arena, cols, sizeof(float));
    lasso.r = gsc_arena_take(arena, cols, sizeof(float));
    lasso.exact_r = gsc_arena_take(arena, cols, sizeof(double));
    lasso.core_responses =
        gsc_arena_take(arena, dictionary->core.stride, GSC_GRAM_BATCH * sizeof(float));
    lasso.promise = gsc_arena_take(arena, dictionary->core.width, sizeof(float));
    lasso.panel = gsc_arena_take(arena, cols, GSC_PURSUIT_PANEL * sizeof(float));
    if (dictionary->spacing == 1)
        return lasso;
    lasso.product = gsc_arena_zeros(arena, GSC_LASSO_BUCKET, GSC_PURSUIT_PANEL * sizeof(float));
    lasso.keys = gsc_arena_take(arena, buckets, GSC_PURSUIT_PANEL * sizeof(int32_t));
    lasso.pool = gsc_arena_take(arena, buckets, sizeof(uint32_t));
    lasso.responses = gsc_arena_take(arena, buckets, sizeof(double));
    return lasso;
}

gsc_lasso_row *gsc_lasso_new_rows(const gsc_lasso *lasso, size_t count, gsc_arena *arena) {
    const size_t capacity = lasso->set.capacity;
    gsc_lasso_row *rows = gsc_arena_take(arena, count, sizeof *rows);
    uint32_t *words = gsc_arena_take(arena, count, capacity * sizeof *words);
    float *values = gsc_arena_take(arena, count, capacity * sizeof *values);
    for (size_t i = 0; i < count && rows && words && values; i++)
        rows[i] = (gsc_lasso_row){.words = words + i * capacity, .values = values + i * capacity};
    return rows;
}

gsc_status gsc_lasso_append(gsc_lasso *lasso, const gsc_lasso_row *row, gsc_blend a,
                            gsc_error *error) {
    gsc_code_summary *summary = &lasso->code->summary;
    summary->objective += row->objective;
    lasso->bound += row->bound;
    summary->gap = lasso->bound >= summary->objective ? 0 : 1 - lasso->bound / summary->objective;
    return gsc_sparse_rows_append(lasso->code, a.words, a.values, a.count, error);
}

static void code_block(gsc_lasso *lasso, gsc_view block, gsc_lasso_row *rows) {
    for (size_t i = 0; i < block.rows; i++)
        rows[i].x = gsc_view_row(block, i);
    gsc_lasso_code_on_core(lasso, rows, block.rows);
    if (lasso->dictionary->spacing > 1)
        gsc_lasso_scan(lasso, rows, block.rows);
    gsc_lasso_finish_exactly(lasso, rows, block.rows);
}

static gsc_status solve(gsc_code *code, gsc_view group, gsc_error *error) {
    gsc_lasso lasso = gsc_lasso_new(code);
    const size_t block_rows =
        gsc_min(group.rows, lasso.dictionary->spacing > 1 ? BLOCK_ROWS : GSC_GRAM_BATCH);
    gsc_lasso_row *rows = gsc_lasso_new_rows(&lasso, block_rows, &code->arena);
    gsc_status status = gsc_sparse_rows_start(code, error);
    for (size_t first = 0; status == GSC_OK && first < group.rows; first += block_rows) {
        const size_t count = gsc_min(block_rows, group.rows - first);
        code_block(&lasso, gsc_view_rows(group, first, count), rows);
        for (size_t i = 0; status == GSC_OK && i < count; i++)
            status = gsc_lasso_append(&lasso, rows + i, gsc_lasso_mixture(rows + i), error);
    }
    return status;
}

const gsc_algorithm gsc_lasso_algorithm = {prepare, solve, gsc_sparse_rows_visit};
