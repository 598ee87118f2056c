/* The rows lie end to end in a list of chunks that double in size, so nothing is ever moved. */
#include "coding/coder.h"

#include <math.h>

#include "core/error.h"

enum { FIRST_CAPACITY = 1 << 14 };

typedef struct chunk {
    struct chunk *next;
    size_t rows, filled, capacity;
    uint32_t *words;
    float *values;
} chunk;

typedef struct {
    chunk first, *last;
    size_t rows;
    uint32_t *counts; /* the words in each row */
    double *norms;
} sparse_rows;

gsc_status gsc_sparse_rows_start(gsc_code *code, gsc_error *error) {
    sparse_rows *list = gsc_arena_zeros(&code->arena, 1, sizeof *list);
    uint32_t *counts = gsc_arena_take(&code->arena, code->summary.rows, sizeof *counts);
    double *norms = gsc_arena_zeros(&code->arena, code->summary.words, sizeof *norms);
    if (!list || code->arena.failed)
        return gsc_no_memory(error);
    *list = (sparse_rows){.last = &list->first, .counts = counts, .norms = norms};
    code->solution = list;
    return GSC_OK;
}

static bool make_room(sparse_rows *list, size_t count, gsc_arena *arena) {
    if (list->last->filled + count <= list->last->capacity)
        return true;
    const size_t capacity = gsc_max(gsc_max(count, FIRST_CAPACITY), 2 * list->last->capacity);
    chunk *added = gsc_arena_take(arena, 1, sizeof *added);
    uint32_t *words = gsc_arena_take(arena, capacity, sizeof *words);
    float *values = gsc_arena_take(arena, capacity, sizeof *values);
    if (!added || !words || !values)
        return false;
    *added = (chunk){.capacity = capacity, .words = words, .values = values};
    list->last->next = added;
    list->last = added;
    return true;
}

gsc_status gsc_sparse_rows_append(gsc_code *code, const uint32_t *words, const float *values,
                                  size_t count, gsc_error *error) {
    sparse_rows *list = code->solution;
    if (gsc_code_stops(code))
        return GSC_STOPPED;
    if (!make_room(list, count, &code->arena))
        return gsc_no_memory(error);
    chunk *last = list->last;
    for (size_t k = 0; k < count; k++) {
        last->words[last->filled + k] = words[k];
        last->values[last->filled + k] = values[k];
        code->norms[words[k]] = (float)(list->norms[words[k]] += fabsf(values[k]));
    }
    last->filled += count;
    last->rows++;
    list->counts[list->rows++] = (uint32_t)count;
    return GSC_OK;
}

void gsc_sparse_rows_visit(gsc_code *code, gsc_tile_visitor *visitor, void *context) {
    const sparse_rows *list = code->solution;
    gsc_tile tile = {.rows = 1, .stride = 1};
    for (const chunk *part = &list->first; part; part = part->next) {
        size_t offset = 0;
        for (size_t i = 0; i < part->rows; i++, tile.first_row++) {
            tile.word_count = list->counts[tile.first_row];
            if (!tile.word_count)
                continue;
            tile.words = part->words + offset;
            tile.values = part->values + offset;
            visitor(&tile, context);
            offset += tile.word_count;
        }
    }
}
