/* Classes are dealt out one at a time, the rarest first, since an image with several labels serves
 * them all and common classes have images to spare. A class's images that no rarer class has placed
 * go, in a seeded order, to the splits that still lack their part of it. */
#include "dataset/draw_splits.h"

#include <math.h>
#include <sys/stat.h>

#include "dataset/owner.h"

/* The sort is stable, so the classes' names settle ties. */
static int rarest_first(const void *a, const void *b, void *unused G_GNUC_UNUSED) {
    return (int)(*(GPtrArray *const *)a)->len - (int)(*(GPtrArray *const *)b)->len;
}

/* A split gets at least one image of a class, as long as one is left for train. */
static size_t part_of(size_t total, double share, size_t available) {
    if (share == 0 || available < 2)
        return 0;
    const size_t part = (size_t)lround(share * total);
    return CLAMP(part, 1, available - 1);
}

static void deal(const GPtrArray *members, double val_share, double test_share) {
    const size_t total = members->len, test = part_of(total, test_share, total);
    const size_t val = part_of(total, val_share, total - test);
    size_t lacking[GSC_SPLIT_KINDS] = {total - test - val, val, test, 0};
    GSC_EACH(gsc_split, split, members)
        lacking[*split] -= lacking[*split] > 0;
    GSC_EACH(gsc_split, split, members)
        if (*split == GSC_NO_SPLIT) {
            const gsc_split held_out = lacking[GSC_SPLIT_TEST] ? GSC_SPLIT_TEST : GSC_SPLIT_VAL;
            lacking[ *split = lacking[GSC_SPLIT_TRAIN] ? GSC_SPLIT_TRAIN : held_out]--;
        }
}

static int by_hash(const void *a, const void *b, void *hashes) {
    const gsc_hash *all = hashes;
    return strcmp(all[*(const size_t *)a].hex, all[*(const size_t *)b].hex);
}

size_t *gsc_draw_order(const gsc_dataset *dataset, uint64_t seed) {
    g_autofree gsc_hash *hashes = g_new(gsc_hash, dataset->item_count);
    size_t *order = g_new(size_t, dataset->item_count);
    for (size_t i = 0; i < dataset->item_count; i++) {
        g_autofree char *text = g_strdup_printf("%ju %s", (uintmax_t)seed, dataset->items[i].id);
        hashes[order[i] = i] = gsc_hash_bytes(text, strlen(text));
    }
    g_qsort_with_data(order, (int)dataset->item_count, sizeof *order, by_hash, hashes);
    return order;
}

/* Deals out the items that lead their groups. `labels` has a row for each item. */
static void draw(const gsc_dataset *train, const size_t *leaders, const int8_t *labels,
                 const gsc_dataset_options *options) {
    const size_t classes = train->class_count;
    g_autofree size_t *order = gsc_draw_order(train, options->split_seed);
    /* Each class's members, and last those of none. A split is GSC_NO_SPLIT until it is dealt. */
    g_autoptr(GArray) owner = gsc_owner_new();
    GPtrArray **strata = gsc_keep(owner, g_new(GPtrArray *, classes + 1));
    for (size_t c = 0; c <= classes; c++)
        strata[c] = gsc_pile(owner);
    for (const size_t *i = order; i < order + train->item_count; i++) {
        train->items[*i].split = GSC_NO_SPLIT;
        if (leaders && leaders[*i] != *i)
            continue;
        const int8_t *row = labels + *i * classes, *at = memchr(row, 1, classes);
        if (!at)
            g_ptr_array_add(strata[classes], &train->items[*i].split);
        for (; at; at = memchr(at + 1, 1, classes - (size_t)(at + 1 - row)))
            g_ptr_array_add(strata[at - row], &train->items[*i].split);
    }
    g_qsort_with_data(strata, (int)classes, sizeof(GPtrArray *), rarest_first, NULL);
    for (size_t c = 0; c <= classes; c++)
        deal(strata[c], options->val_share, options->test_share);
}

static size_t first_of(size_t *firsts, size_t item) {
    while (firsts[item] != item)
        item = firsts[item] = firsts[firsts[item]];
    return item;
}

/* Joins the item's group to that of the last item with this key, which it takes over. */
static void join(size_t *firsts, size_t item, GHashTable *seen, char *key) {
    const size_t *other = g_hash_table_lookup(seen, key);
    const size_t a = first_of(firsts, item), b = other ? first_of(firsts, other - firsts) : a;
    firsts[MAX(a, b)] = MIN(a, b);
    g_hash_table_insert(seen, key, &firsts[item]);
}

size_t *gsc_find_originals(const gsc_dataset *dataset) {
    const size_t count = dataset->item_count;
    size_t *firsts = g_new(size_t, count);
    /* Only files that share their size are read. `twin` is NULL for a size that only one has. */
    g_autofree gint64 *sizes = g_new(gint64, count);
    g_autoptr(GHashTable) twin = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; i < count; i++) {
        const char *path = dataset->items[i].path;
        struct stat status;
        sizes[i] = path && stat(path, &status) == 0 ? status.st_size : 0;
        g_hash_table_insert(twin, &sizes[i], g_hash_table_contains(twin, &sizes[i]) ? sizes : NULL);
    }
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < count; i++) {
        const char *group =
            dataset->groups ? g_hash_table_lookup(dataset->groups, dataset->items[i].id) : NULL;
        gsc_hash hash;
        firsts[i] = i;
        if (group)
            join(firsts, i, seen, g_strconcat("group ", group, NULL));
        if (sizes[i] && g_hash_table_lookup(twin, &sizes[i]) &&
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
    draw(&train, NULL, train.labels, options);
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
        parted |= train.items[i].split != train.items[leaders[i] = leaders[firsts[i]]].split;
        for (size_t k = 0; train.groups && k < classes; k++)
            labels[leaders[i] * classes + k] =
                MAX(labels[leaders[i] * classes + k], train.items[i].labels[k]);
    }
    if (parted)
        draw(&train, leaders, labels, options);
    for (size_t i = 0; i < count; i++)
        train.items[i].split = train.items[leaders[i]].split;
    gsc_dataset_reassign(dataset, NULL);
}

size_t gsc_count_parted(const gsc_dataset *dataset, const gsc_hash *hashes, gsc_split split,
                        char **warning) {
    const gsc_item_range range = gsc_dataset_split(dataset, split);
    if (!range.count || (!hashes && !dataset->groups))
        return 0;
    g_autoptr(GHashTable) earlier = g_hash_table_new(g_str_hash, g_str_equal);
    const char *how = hashes ? "a copy of" : "in one group with";
    g_autofree char *example = NULL;
    size_t count = 0, of_train = 0;
    for (size_t i = 0; i < range.first + range.count; i++) {
        gsc_item *item = &dataset->items[i];
        const char *key = hashes ? hashes[i].hex : g_hash_table_lookup(dataset->groups, item->id);
        const gsc_item *twin = gsc_is_set(key) ? g_hash_table_lookup(earlier, key) : NULL;
        if (i < range.first && key && !twin)
            g_hash_table_insert(earlier, (char *)key, item);
        of_train += i >= range.first && twin && twin->split == GSC_SPLIT_TRAIN;
        if (i >= range.first && twin && !count++)
            example = g_strdup_printf("'%s', %s '%s'", item->id, how, twin->id);
    }
    const char *sources = of_train ? "training or val" : "val", *name = gsc_split_name(split);
    if (count && warning)
        *warning = g_strdup_printf(
            "%zu %s %s the %s of %s images, so the %s scores are too high; the first is %s", count,
            name, count == 1 ? "image has" : "images have", hashes ? "bytes" : "group",
            of_train == count ? "training" : sources, name, example);
    return count;
}
