/* Coding many groups in parallel. A method that codes each row on its own has its one large group
 * cut into blocks of a fixed size, so that threads can share it. */
#include "coding/many_groups.h"

#include <string.h>

#include "coding/coder.h"
#include "core/blas.h"
#include "core/error.h"
#include "core/matrix.h"

enum { BLOCK_ROWS = 1024 };

typedef struct {
    const gsc_coder *coder;
    gsc_view descriptors;
    const gsc_group *groups; /* NULL if the pieces are blocks of consecutive rows */
    size_t block_rows;
    float *codes, *norms;
} batch;

/* Where the rows of one piece's code go. */
typedef struct {
    gsc_matrix codes;
    const size_t *rows; /* NULL if they follow `first` in order */
    size_t first;
} destination;

gsc_status gsc_groups_check(gsc_view descriptors, const gsc_group *groups, size_t count,
                            gsc_error *error) {
    for (size_t g = 0; g < count; g++)
        for (size_t i = 0; i < groups[g].count; i++)
            if (groups[g].rows[i] >= descriptors.rows)
                return GSC_FAIL(error, GSC_INVALID, "group %zu names row %zu of %zu descriptors", g,
                                groups[g].rows[i], descriptors.rows);
    return GSC_OK;
}

gsc_view gsc_group_gather(gsc_view descriptors, gsc_group group, gsc_arena *arena) {
    size_t consecutive = 0;
    while (consecutive < group.count && group.rows[consecutive] == group.rows[0] + consecutive)
        consecutive++;
    if (consecutive == group.count)
        return gsc_view_rows(descriptors, group.count ? group.rows[0] : 0, group.count);
    const size_t row_bytes = descriptors.cols * sizeof(float);
    float *rows = gsc_arena_take(arena, group.count, row_bytes);
    for (size_t i = 0; rows && i < group.count; i++)
        memcpy(rows + i * descriptors.cols, gsc_view_row(descriptors, group.rows[i]), row_bytes);
    return (gsc_view){rows, group.count, descriptors.cols};
}

static void copy_tile(const gsc_tile *tile, void *context) {
    const destination *to = context;
    for (size_t i = 0; i < tile->rows; i++) {
        const size_t place = tile->first_row + i;
        float *row = gsc_matrix_row(to->codes, to->rows ? to->rows[place] : to->first + place);
        for (size_t j = 0; j < tile->word_count; j++)
            row[tile->words[j]] = tile->values[j * tile->stride + i];
    }
}

gsc_status gsc_code_expand(gsc_code *code, gsc_matrix *a, gsc_error *error) {
    const gsc_status status = gsc_matrix_new(a, code->summary.rows, code->summary.words, error);
    if (status == GSC_OK)
        gsc_code_visit(code, copy_tile, &(destination){.codes = *a});
    return status;
}

/* `*code` and `arena` are the calling thread's workspace. */
static gsc_status code_piece(const batch *b, size_t piece, gsc_code **code, gsc_arena *arena,
                             gsc_error *error) {
    const size_t words = b->coder->dictionary.rows, first = piece * b->block_rows;
    gsc_arena_reset(arena);
    const gsc_view x = b->groups
                           ? gsc_group_gather(b->descriptors, b->groups[piece], arena)
                           : gsc_view_rows(b->descriptors, first,
                                           gsc_min(b->block_rows, b->descriptors.rows - first));
    if (arena->failed || (!*code && gsc_code_new(code, b->coder, error) != GSC_OK))
        return gsc_no_memory(error);
    const gsc_status status = gsc_code_solve(*code, x, error);
    if (status != GSC_OK)
        return status;
    destination to = {
        {b->codes, b->descriptors.rows, words}, b->groups ? b->groups[piece].rows : NULL, first};
    if (b->codes)
        gsc_code_visit(*code, copy_tile, &to);
    if (b->norms)
        memcpy(b->norms + piece * words, (*code)->norms, words * sizeof *b->norms);
    return GSC_OK;
}

static gsc_status code_pieces(const batch *b, size_t count, size_t threads, gsc_error *error) {
    gsc_error failure = {.status = GSC_OK}; /* the first */
    size_t taken = 0;
#pragma omp parallel num_threads(gsc_min(threads, gsc_max(count, 1)))
    {
        gsc_code *code = NULL;
        gsc_arena arena = {0};
        gsc_error outcome = {.status = GSC_OK};
        for (size_t piece = 0; piece < count;) {
#pragma omp critical(gsc_many_groups)
            {
                if (outcome.status != GSC_OK && failure.status == GSC_OK)
                    failure = outcome;
                piece = failure.status == GSC_OK ? taken++ : count;
            }
            if (piece < count)
                code_piece(b, piece, &code, &arena, &outcome);
        }
        gsc_code_free(code);
        gsc_arena_free(&arena);
    }
    if (failure.status != GSC_OK && error)
        *error = failure;
    return failure.status;
}

gsc_status gsc_coder_apply(const gsc_coder *coder, gsc_view descriptors, const gsc_group *groups,
                           size_t group_count, size_t threads, float *codes, float *norms,
                           gsc_error *error) {
    const gsc_status status = gsc_threads_check(threads, error);
    if (status != GSC_OK)
        return status;
    threads = gsc_blas_threads(threads);
    if (groups && gsc_groups_check(descriptors, groups, group_count, error) != GSC_OK)
        return GSC_INVALID;
    const bool grouped = gsc_methods[coder->options.method].grouped;
    const bool whole = norms || grouped || !descriptors.rows;
    batch b = {coder, descriptors, groups, .block_rows = whole ? descriptors.rows : BLOCK_ROWS};
    b.codes = codes;
    b.norms = norms;
    const size_t blocks = whole ? 1 : (descriptors.rows - 1) / BLOCK_ROWS + 1;
    return code_pieces(&b, groups ? group_count : blocks, threads, error);
}
