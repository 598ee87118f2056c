/* Coding many groups in parallel. A method that codes each row on its own has its one large group
 * cut into blocks of a fixed size, so that threads can share it. */
#include "coding/many_groups.h"

#include <stdlib.h>
#include <string.h>

#include "coding/coder.h"
#include "core/blas.h"
#include "core/error.h"
#include "core/matrix.h"

enum { BLOCK_ROWS = 1024 };

typedef struct {
    size_t row;
    uint32_t column;
    float value;
} entry;

/* The non-zeros that the threads have found. A row's come from one thread, in a fixed order. */
typedef struct {
    entry *at;
    size_t count, capacity;
    bool failed;
} entries;

typedef struct {
    const gsc_coder *coder;
    gsc_view descriptors;
    const gsc_group *groups; /* NULL if the pieces are blocks of consecutive rows */
    size_t block_rows;
    const gsc_coder_outputs *outputs;
    entries *list; /* NULL without a sparse output */
} batch;

/* Where the rows of one piece's code go. */
typedef struct {
    gsc_matrix codes;   /* may be empty */
    entries *list;      /* may be NULL */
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

/* Adds those of `count` values that are not zero. Without `columns`, they are a whole row. */
static void add_row(entries *list, size_t row, const uint32_t *columns, const float *values,
                    size_t count, size_t stride) {
#pragma omp critical(gsc_entries)
    {
        if (list->count + count > list->capacity) {
            entry *more =
                reallocarray(list->at, list->capacity = 2 * (list->count + count), sizeof *more);
            list->at = more ? more : list->at;
            list->failed |= !more;
        }
        for (uint32_t j = 0; j < count && !list->failed; j++)
            if (values[j * stride] != 0)
                list->at[list->count++] =
                    (entry){row, columns ? columns[j] : j, values[j * stride]};
    }
}

static void copy_tile(const gsc_tile *tile, void *context) {
    const destination *to = context;
    for (size_t i = 0, place = tile->first_row; i < tile->rows; i++, place++) {
        const size_t row = to->rows ? to->rows[place] : to->first + place;
        for (size_t j = 0; to->codes.data && j < tile->word_count; j++)
            gsc_matrix_row(to->codes, row)[tile->words[j]] = tile->values[j * tile->stride + i];
        if (to->list)
            add_row(to->list, row, tile->words, tile->values + i, tile->word_count, tile->stride);
    }
}

gsc_status gsc_code_expand(gsc_code *code, gsc_matrix *a, gsc_error *error) {
    GSC_CHECK(gsc_matrix_new(a, code->summary.rows, code->summary.words, error));
    gsc_code_visit(code, copy_tile, &(destination){.codes = *a});
    return GSC_OK;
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
    GSC_CHECK(gsc_code_solve(*code, x, error));
    const gsc_coder_outputs *out = b->outputs;
    destination to = {{out->codes, b->descriptors.rows, words},
                      out->pooled ? NULL : b->list,
                      b->groups ? b->groups[piece].rows : NULL,
                      first};
    if (out->codes || to.list)
        gsc_code_visit(*code, copy_tile, &to);
    if (out->norms)
        memcpy(out->norms + piece * words, (*code)->norms, words * sizeof *out->norms);
    if (out->pooled && b->list)
        add_row(b->list, piece, NULL, (*code)->norms, words, 1);
    return GSC_OK;
}

static gsc_status code_pieces(const batch *b, size_t count, size_t threads, gsc_error *error) {
    gsc_error failure = {.status = GSC_OK}; /* the first */
    size_t taken = 0, rows = 0;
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
                if (code && b->outputs->on_rows)
                    b->outputs->on_rows(rows += code->summary.rows, b->outputs->context);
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

/* A counting sort, which keeps the order within each row. */
static gsc_status sort_by_row(entries list, size_t rows, size_t cols, gsc_sparse_matrix *m,
                              gsc_error *error) {
    *m = (gsc_sparse_matrix){calloc(rows + 2, sizeof(size_t)),
                             gsc_alloc(list.count, sizeof(uint32_t)),
                             gsc_alloc(list.count, sizeof(float)), rows, cols};
    if (list.failed || !m->starts || !m->columns || !m->values) {
        gsc_sparse_matrix_free(m);
        return gsc_no_memory(error);
    }
    for (size_t k = 0; k < list.count; k++)
        m->starts[list.at[k].row + 2]++;
    for (size_t row = 2; row < rows + 2; row++)
        m->starts[row] += m->starts[row - 1];
    for (size_t k = 0; k < list.count; k++) {
        const size_t place = m->starts[list.at[k].row + 1]++;
        m->columns[place] = list.at[k].column;
        m->values[place] = list.at[k].value;
    }
    return GSC_OK;
}

void gsc_sparse_matrix_free(gsc_sparse_matrix *matrix) {
    free(matrix->starts);
    free(matrix->columns);
    free(matrix->values);
    *matrix = (gsc_sparse_matrix){0};
}

gsc_status gsc_coder_encode(const gsc_coder *coder, gsc_view descriptors, const gsc_group *groups,
                            size_t group_count, size_t threads, const gsc_coder_outputs *outputs,
                            gsc_error *error) {
    if (outputs->sparse)
        *outputs->sparse = (gsc_sparse_matrix){0};
    GSC_CHECK(gsc_threads_check(threads, error));
    GSC_CHECK(gsc_groups_check(descriptors, groups, groups ? group_count : 0, error));
    const bool grouped = gsc_methods[coder->options.method].grouped;
    const bool whole = outputs->norms || outputs->pooled || grouped || !descriptors.rows;
    entries list = {0};
    const batch b = {coder,   descriptors,
                     groups,  whole ? descriptors.rows : BLOCK_ROWS,
                     outputs, outputs->sparse ? &list : NULL};
    const size_t blocks = whole ? 1 : (descriptors.rows - 1) / BLOCK_ROWS + 1;
    const size_t pieces = groups ? group_count : blocks;
    gsc_status status = code_pieces(&b, pieces, gsc_blas_threads(threads), error);
    if (outputs->sparse && status == GSC_OK)
        status = sort_by_row(list, outputs->pooled ? pieces : descriptors.rows,
                             coder->dictionary.rows, outputs->sparse, error);
    free(list.at);
    return status;
}

gsc_status gsc_coder_apply(const gsc_coder *coder, gsc_view descriptors, const gsc_group *groups,
                           size_t group_count, size_t threads, float *codes, float *norms,
                           gsc_error *error) {
    gsc_coder_outputs outputs = {0};
    outputs.codes = codes;
    outputs.norms = norms;
    return gsc_coder_encode(coder, descriptors, groups, group_count, threads, &outputs, error);
}
