/* Classes are dealt out one at a time, the rarest first, since an image with several labels serves
 * them all and common classes have images to spare. A class's images that no rarer class has placed
 * go, in a seeded order, to the splits that still lack their part of it. */
#include "dataset/draw_splits.h"

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    const int8_t *labels;
    gsc_hash order;
    gsc_split *split; /* GSC_NO_SPLIT until the item is placed */
} candidate;

typedef struct {
    const char *name;
    GPtrArray *members; /* candidates, in their seeded order */
} stratum;

static int compare_candidates(const void *a, const void *b) {
    return strcmp(((const candidate *)a)->order.hex, ((const candidate *)b)->order.hex);
}

static int rarest_first(const void *first, const void *second) {
    const stratum *a = first, *b = second;
    if (a->members->len != b->members->len)
        return a->members->len < b->members->len ? -1 : 1;
    return strcmp(a->name, b->name);
}

/* A split gets at least one image of a class, as long as one is left for train. */
static size_t part_of(size_t total, double share, size_t available) {
    if (share == 0 || available < 2)
        return 0;
    const size_t part = (size_t)lround(share * total);
    return CLAMP(part, 1, available - 1);
}

static void deal(const GPtrArray *members, double val_share, double test_share) {
    candidate *const *pool = (candidate **)members->pdata;
    const size_t total = members->len, test = part_of(total, test_share, total);
    const size_t val = part_of(total, val_share, total - test);
    size_t lacking[GSC_SPLIT_KINDS] = {total - test - val, val, test, 0};
    for (size_t i = 0; i < total; i++)
        if (lacking[*pool[i]->split])
            lacking[*pool[i]->split]--;
    for (size_t i = 0; i < total; i++) {
        if (*pool[i]->split != GSC_NO_SPLIT)
            continue;
        gsc_split split = lacking[GSC_SPLIT_TEST] ? GSC_SPLIT_TEST : GSC_SPLIT_VAL;
        if (lacking[GSC_SPLIT_TRAIN])
            split = GSC_SPLIT_TRAIN;
        lacking[split]--;
        *pool[i]->split = split;
    }
}

gsc_hash gsc_draw_order(const gsc_item *item, uint64_t seed) {
    g_autofree char *seeded = g_strdup_printf("%" G_GUINT64_FORMAT " %s", seed, item->id);
    return gsc_hash_bytes(seeded, strlen(seeded));
}

/* Deals out the items that lead their groups. `labels` has a row for each item. */
static void draw(const gsc_dataset *train, const size_t *leaders, const int8_t *labels,
                 const gsc_dataset_options *options, gsc_split *splits) {
    const size_t classes = train->class_count;
    g_autofree candidate *pool = g_new(candidate, train->item_count + 1);
    size_t count = 0;
    for (size_t i = 0; i < train->item_count; i++) {
        splits[i] = GSC_NO_SPLIT;
        if (!leaders || leaders[i] == i)
            pool[count++] =
                (candidate){labels + i * classes,
                            gsc_draw_order(&train->items[i], options->split_seed), &splits[i]};
    }
    qsort(pool, count, sizeof *pool, compare_candidates);

    /* The last stratum holds the images with no class. */
    g_autofree stratum *strata = g_new0(stratum, classes + 1);
    for (size_t c = 0; c <= classes; c++)
        strata[c] = (stratum){train->classes[c], g_ptr_array_new()};
    for (size_t i = 0; i < count; i++) {
        const int8_t *row = pool[i].labels, *at = memchr(row, 1, classes);
        if (!at)
            g_ptr_array_add(strata[classes].members, &pool[i]);
        for (; at; at = memchr(at + 1, 1, classes - (size_t)(at + 1 - row)))
            g_ptr_array_add(strata[at - row].members, &pool[i]);
    }
    qsort(strata, classes, sizeof *strata, rarest_first);
    for (size_t c = 0; c <= classes; c++) {
        deal(strata[c].members, options->val_share, options->test_share);
        g_ptr_array_unref(strata[c].members);
    }
}

static size_t first_of(size_t *firsts, size_t item) {
    while (firsts[item] != item)
        item = firsts[item] = firsts[firsts[item]];
    return item;
}

/* Joins the item's group to that of the last item with this key, which it takes over. */
static void join(size_t *firsts, size_t item, GHashTable *seen, char *key) {
    const size_t *other = g_hash_table_lookup(seen, key);
    const size_t a = first_of(firsts, item),
                 b = other ? first_of(firsts, (size_t)(other - firsts)) : a;
    firsts[MAX(a, b)] = MIN(a, b);
    g_hash_table_insert(seen, key, &firsts[item]);
}

size_t *gsc_find_originals(const gsc_dataset *dataset) {
    const size_t count = dataset->item_count;
    size_t *firsts = g_new(size_t, count);
    /* Only files that share their size are read. */
    g_autofree gint64 *sizes = g_new(gint64, count);
    g_autoptr(GHashTable) once = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) twice = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; i < count; i++) {
        struct stat status;
        sizes[i] = dataset->items[i].path && stat(dataset->items[i].path, &status) == 0
                       ? status.st_size
                       : 0;
        if (sizes[i] && !g_hash_table_add(once, &sizes[i]))
            g_hash_table_add(twice, &sizes[i]);
    }
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < count; i++) {
        const char *group =
            dataset->groups ? g_hash_table_lookup(dataset->groups, dataset->items[i].id) : NULL;
        gsc_hash hash;
        firsts[i] = i;
        if (group)
            join(firsts, i, seen, g_strconcat("group ", group, NULL));
        if (g_hash_table_contains(twice, &sizes[i]) &&
            gsc_hash_file(dataset->items[i].path, &hash, NULL))
            join(firsts, i, seen, g_strdup(hash.hex));
    }
    for (size_t i = 0; i < count; i++)
        firsts[i] = first_of(firsts, i);
    return firsts;
}

void gsc_draw_shares(gsc_dataset *dataset, const gsc_dataset_options *options) {
    gsc_dataset train = *dataset;
    const size_t count = train.item_count = gsc_dataset_split(dataset, GSC_SPLIT_TRAIN).count,
                 classes = train.class_count;
    if (!count || (options->val_share == 0 && options->test_share == 0))
        return;
    g_autofree gsc_split *splits = g_new(gsc_split, dataset->item_count);
    for (size_t i = 0; i < dataset->item_count; i++)
        splits[i] = dataset->items[i].split;
    draw(&train, NULL, train.labels, options, splits);
    /* A group is led by its least id, which the order of the rows does not change. The leader of a
     * patient or a site stands for all the classes that it has. */
    g_autofree size_t *firsts = gsc_find_originals(&train),
                      *leaders = g_memdup2(firsts, count * sizeof *firsts);
    g_autofree int8_t *labels = g_memdup2(train.labels, count * MAX(classes, 1));
    bool parted = false;
    for (size_t i = 0; i < count; i++)
        if (strcmp(train.items[i].id, train.items[leaders[firsts[i]]].id) < 0)
            leaders[firsts[i]] = i;
    for (size_t i = 0; i < count; i++) {
        parted |= splits[i] != splits[leaders[i] = leaders[firsts[i]]];
        for (size_t k = 0; train.groups && k < classes; k++)
            labels[leaders[i] * classes + k] =
                MAX(labels[leaders[i] * classes + k], train.items[i].labels[k]);
    }
    if (parted)
        draw(&train, leaders, labels, options, splits);
    for (size_t i = 0; i < count; i++)
        splits[i] = splits[leaders[i]];
    gsc_dataset_reassign(dataset, splits);
}

size_t gsc_count_parted(const gsc_dataset *dataset, const gsc_hash *hashes, gsc_split split,
                        char **warning) {
    const gsc_item_range range = gsc_dataset_split(dataset, split);
    if (!range.count || (!hashes && !dataset->groups))
        return 0;
    g_autoptr(GHashTable) earlier = g_hash_table_new(g_str_hash, g_str_equal);
    const gsc_item *first = NULL, *partner = NULL;
    size_t count = 0, of_train = 0;
    for (size_t i = 0; i < range.first + range.count; i++) {
        gsc_item *item = &dataset->items[i];
        const char *key = hashes ? hashes[i].hex : g_hash_table_lookup(dataset->groups, item->id);
        const gsc_item *twin = gsc_is_set(key) ? g_hash_table_lookup(earlier, key) : NULL;
        if (i < range.first && key && !twin)
            g_hash_table_insert(earlier, (char *)key, item);
        if (i < range.first || !twin)
            continue;
        of_train += twin->split == GSC_SPLIT_TRAIN;
        if (!count++) {
            first = item;
            partner = twin;
        }
    }
    if (!first || !warning)
        return count;
    const char *sources = of_train ? "training or val" : "val";

    *warning = g_strdup_printf("%zu %s %s the %s of %s images, so the %s scores are too high; the "
                               "first is '%s', %s '%s'",
                               count, gsc_split_name(split),
                               count == 1 ? "image has" : "images have", hashes ? "bytes" : "group",
                               of_train == count ? "training" : sources, gsc_split_name(split),
                               first->id, hashes ? "a copy of" : "in one group with", partner->id);
    return count;
}
