#include "core/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* One array. Arrays are allocated one by one, so that memory checkers see their edges. */
struct gsc_arena_block {
    struct gsc_arena_block *next;
    void *data;
    size_t bytes;
    bool taken;
};

static bool too_large(size_t count, size_t size) {
    return size && count > (PTRDIFF_MAX - GSC_ALIGNMENT) / size;
}

void *gsc_prefer_huge_pages(void *data, size_t bytes) {
    enum { HUGE_PAGE = 1 << 21 };
    const size_t skipped = -(uintptr_t)data % HUGE_PAGE;
    if (data && bytes >= 2 * (size_t)HUGE_PAGE)
        madvise((char *)data + skipped, bytes - skipped, MADV_HUGEPAGE);
    return data;
}

void *gsc_alloc(size_t count, size_t size) {
    if (too_large(count, size))
        return NULL;
    const size_t bytes = gsc_round_up(gsc_max(count * size, 1), GSC_ALIGNMENT);
    return gsc_prefer_huge_pages(aligned_alloc(GSC_ALIGNMENT, bytes), bytes);
}

/* After a reset, the i-th array taken reuses the i-th block. */
static struct gsc_arena_block *next_block(gsc_arena *arena) {
    struct gsc_arena_block **link = &arena->blocks;
    while (*link && (*link)->taken)
        link = &(*link)->next;
    if (!*link)
        *link = calloc(1, sizeof **link);
    return *link;
}

void *gsc_arena_take(gsc_arena *arena, size_t count, size_t size) {
    struct gsc_arena_block *block = too_large(count, size) ? NULL : next_block(arena);
    if (block && (!block->data || block->bytes < count * size)) {
        free(block->data);
        block->data = gsc_alloc(count, size);
        block->bytes = count * size;
    }
    if (!block || !block->data) {
        arena->failed = true;
        return NULL;
    }
    block->taken = true;
    return block->data;
}

void *gsc_arena_zeros(gsc_arena *arena, size_t count, size_t size) {
    void *data = gsc_arena_take(arena, count, size);
    return data ? memset(data, 0, count * size) : NULL;
}

void gsc_arena_reset(gsc_arena *arena) {
    for (struct gsc_arena_block *block = arena->blocks; block; block = block->next)
        block->taken = false;
    arena->failed = false;
}

size_t gsc_arena_bytes(const gsc_arena *arena) {
    size_t bytes = 0;
    for (const struct gsc_arena_block *block = arena->blocks; block; block = block->next)
        bytes += block->bytes;
    return bytes;
}

void gsc_arena_free(gsc_arena *arena) {
    while (arena->blocks) {
        struct gsc_arena_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block->data);
        free(block);
    }
    arena->failed = false;
}
