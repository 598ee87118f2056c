/* Memory for the numerics: aligned for vector loads, and checked for overflow. */
#pragma once

#include "core/error.h"

enum { GSC_ALIGNMENT = 64 };

/* Returns `data`. A large array is new to the process, and faulting it in by small pages takes
 * longer than most passes over it. */
void *gsc_prefer_huge_pages(void *data, size_t bytes);

/* Uninitialised memory that `free` releases, or NULL. A count of 0 is not a failure. */
void *gsc_alloc(size_t count, size_t size);

/* Many arrays with one check and one release. Start from a zeroed struct, usually a
 * gsc_auto(gsc_arena), take the arrays, and test `failed` once. */
typedef struct {
    struct gsc_arena_block *blocks;
    bool failed;
} gsc_arena;

/* Uninitialised memory that lasts until the arena is reset or freed; NULL sets `failed`. */
void *gsc_arena_take(gsc_arena *arena, size_t count, size_t size);

/* The same, filled with zeros. */
void *gsc_arena_zeros(gsc_arena *arena, size_t count, size_t size);

static inline gsc_matrix gsc_arena_matrix(gsc_arena *arena, size_t rows, size_t cols) {
    return (gsc_matrix){gsc_arena_zeros(arena, rows, cols * sizeof(float)), rows, cols};
}

/* Takes back every array but keeps the memory for the next ones, as a workspace should. */
void gsc_arena_reset(gsc_arena *arena);

/* The memory that it holds. */
size_t gsc_arena_bytes(const gsc_arena *arena);

void gsc_arena_free(gsc_arena *arena);

static inline size_t gsc_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t gsc_max(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t gsc_round_up(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}
