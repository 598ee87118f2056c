/* The parts of a benchmark's protocol that choose classes, and so many images of each. */
#include <stdlib.h>

#include "dataset/draw_splits.h"

/* The item's class, or the number of classes if it does not have exactly one. */
static size_t class_of(const gsc_dataset *dataset, size_t item) {
    const int8_t *row = dataset->items[item].labels;
    const size_t classes = dataset->class_count;
    const int8_t *first = memchr(row, 1, classes);
    const size_t class = first ? (size_t)(first - row) : classes;
    return first && memchr(first + 1, 1, classes - class - 1) ? classes : class;
}

static bool has_single_labels(const gsc_dataset *dataset) {
    for (size_t i = 0; i < dataset->item_count; i++)
        if (class_of(dataset, i) == dataset->class_count)
            return false;
    return true;
}

static bool is_same_name(const char *a, const char *b) {
    g_autofree char *one = g_utf8_normalize(a, -1, G_NORMALIZE_NFC);
    g_autofree char *other = g_utf8_normalize(b, -1, G_NORMALIZE_NFC);
    return g_strcmp0(one, other) == 0;
}

static void mark_classes(const gsc_dataset *dataset, const char *key, const char *lines, bool mark,
                         bool *kept, const char *path, gsc_problems *problems) {
    g_auto(GStrv) names = g_strsplit(lines ? lines : "", "\n", 0);
    for (char **name = names; *name && **name; name++) {
        size_t k = 0;
        while (k < dataset->class_count && !is_same_name(dataset->classes[k], *name))
            k++;
        if (k < dataset->class_count)
            kept[k] = mark;
        else
            gsc_problems_add(problems, path, 0, "dataset.%s: there is no class '%s'; %s", key,
                             *name,
                             strchr(*name, ',') ? "write several classes as [a,b]"
                                                : "gsc check lists the classes");
    }
}

void gsc_choose_classes(gsc_dataset *dataset, const gsc_dataset_options *options, const char *path,
                        gsc_problems *problems) {
    const size_t classes = dataset->class_count;
    if (!classes || (!gsc_is_set(options->classes) && !gsc_is_set(options->exclude)))
        return;
    g_autofree bool *kept = g_new(bool, classes);
    memset(kept, !gsc_is_set(options->classes), classes * sizeof *kept);
    mark_classes(dataset, "classes", options->classes, true, kept, path, problems);
    mark_classes(dataset, "exclude", options->exclude, false, kept, path, problems);

    const bool single = has_single_labels(dataset);
    g_autofree gsc_split *splits = g_new(gsc_split, dataset->item_count);
    for (size_t i = 0; i < dataset->item_count; i++)
        splits[i] = single && !kept[class_of(dataset, i)] ? GSC_NO_SPLIT : dataset->items[i].split;
    gsc_dataset_reassign(dataset, splits);

    int8_t *label = dataset->labels;
    for (gsc_item *item = dataset->items; item < dataset->items + dataset->item_count; item++) {
        const int8_t *row = item->labels;
        item->labels = label;
        for (size_t k = 0; k < classes; k++)
            if (kept[k])
                *label++ = row[k];
    }
    dataset->class_count = 0;
    for (size_t k = 0; k < classes; k++) {
        g_autofree char *name = g_steal_pointer(&dataset->classes[k]);
        if (kept[k])
            dataset->classes[dataset->class_count++] = g_steal_pointer(&name);
    }
    dataset->thinned = true;
}

typedef struct {
    gsc_hash order;
    size_t item;
} ticket;

static int by_order(const void *a, const void *b) {
    return strcmp(((const ticket *)a)->order.hex, ((const ticket *)b)->order.hex);
}

/* No image in the group of a training image becomes a test image. */
static void pass_rest_to_test(const gsc_dataset *dataset, gsc_split *splits) {
    g_autofree size_t *originals = gsc_find_originals(dataset);
    g_autofree bool *trained = g_new0(bool, dataset->item_count);
    for (size_t i = 0; i < dataset->item_count; i++)
        trained[originals[i]] |= splits[i] != GSC_NO_SPLIT;
    for (size_t i = 0; i < dataset->item_count; i++)
        if (!trained[originals[i]])
            splits[i] = GSC_SPLIT_TEST;
}

void gsc_draw_per_class(gsc_dataset *dataset, gsc_split split, size_t limit, bool rest_to_test,
                        uint64_t seed, const char *path, gsc_problems *problems) {
    const gsc_item_range range = gsc_dataset_split(dataset, split);
    if (!limit || !range.count)
        return;
    if (!has_single_labels(dataset)) {
        gsc_problems_add(problems, path, 0,
                         "dataset.%s_per_class needs exactly one class for each image",
                         gsc_split_name(split));
        return;
    }
    g_autofree ticket *tickets = g_new(ticket, range.count);
    for (size_t i = 0, item = range.first; i < range.count; i++, item++)
        tickets[i] = (ticket){gsc_draw_order(&dataset->items[item], seed), item};
    qsort(tickets, range.count, sizeof *tickets, by_order);

    g_autofree gsc_split *splits = g_new(gsc_split, dataset->item_count);
    g_autofree size_t *counts = g_new0(size_t, dataset->class_count + 1);
    for (size_t i = 0; i < dataset->item_count; i++)
        splits[i] = dataset->items[i].split;
    for (size_t i = 0; i < range.count; i++)
        if (++counts[class_of(dataset, tickets[i].item)] > limit)
            splits[tickets[i].item] = GSC_NO_SPLIT;
    for (size_t k = 0; split == GSC_SPLIT_TRAIN && k < dataset->class_count; k++)
        if (counts[k] < limit + rest_to_test)
            gsc_problems_add(problems, path, 0,
                             "the class '%s' has %zu images, too few for dataset.train_per_class "
                             "%zu%s; lower that, or add the class to dataset.exclude",
                             dataset->classes[k], counts[k], limit,
                             rest_to_test ? " and a test image" : "");
    if (rest_to_test)
        pass_rest_to_test(dataset, splits);
    gsc_dataset_reassign(dataset, splits);
    dataset->thinned = true;
}
