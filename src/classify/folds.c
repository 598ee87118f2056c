#include "classify/folds.h"

#include <stdlib.h>

#include "core/memory.h"
#include "core/random.h"

typedef struct {
    size_t stratum; /* its rarest class, or the number of classes if it has none */
    size_t size, number;
    double order;
} group;

static int by_stratum(const void *first, const void *second) {
    const group *a = first, *b = second;
    if (a->stratum != b->stratum)
        return a->stratum < b->stratum ? -1 : 1;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* The images that a fold has, of the stratum that is being dealt and in all. */
typedef struct {
    size_t stratum, total;
} load;

static void deal(const group *sorted, size_t count, load *loads, size_t folds, size_t *fold_of) {
    for (const group *g = sorted; g < sorted + count; g++) {
        load *least = loads;
        for (load *l = loads; l < loads + folds; l++) {
            l->stratum = g > sorted && g->stratum == g[-1].stratum ? l->stratum : 0;
            if (l->stratum != least->stratum ? l->stratum < least->stratum
                                             : l->total < least->total)
                least = l;
        }
        *least = (load){least->stratum + g->size, least->total + g->size};
        fold_of[g->number] = (size_t)(least - loads);
    }
}

gsc_status gsc_deal_folds(const int8_t *labels, const size_t *groups, size_t images, size_t classes,
                          size_t folds, size_t *fold_of, gsc_error *error) {
    gsc_auto(gsc_arena) arena = {0};
    size_t *counts = gsc_arena_zeros(&arena, classes, sizeof *counts);
    size_t *fold_of_group = gsc_arena_take(&arena, images, sizeof *fold_of_group);
    group *all = gsc_arena_take(&arena, images, sizeof *all);
    load *loads = gsc_arena_zeros(&arena, folds, sizeof *loads);
    if (arena.failed)
        return gsc_no_memory(error);
    gsc_random random = gsc_random_stream(0, 0);
    for (size_t i = 0; i < images * classes; i++)
        counts[i % classes] += labels[i] > 0;
    for (size_t i = 0; i < images; i++)
        all[i] = (group){classes, 0, i, gsc_random_uniform(&random)};
    for (size_t i = 0; i < images; i++) {
        group *g = &all[groups[i]];
        g->size++;
        for (size_t k = 0; k < classes; k++)
            if (labels[i * classes + k] > 0 &&
                (g->stratum == classes || counts[k] < counts[g->stratum]))
                g->stratum = k;
    }
    qsort(all, images, sizeof *all, by_stratum);
    deal(all, images, loads, folds, fold_of_group);
    for (size_t i = 0; i < images; i++)
        fold_of[i] = fold_of_group[groups[i]];
    return GSC_OK;
}
