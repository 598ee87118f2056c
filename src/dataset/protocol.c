/* The parts of a benchmark's protocol that choose classes, and so many images of each. */
#include "dataset/draw_splits.h"
#include "dataset/reading.h"

static void mark_classes(gsc_reading *reading, const char *key, const char *lines, bool drops) {
    GHashTable *classes = gsc_map(reading->owner);
    GSC_EACH(gsc_class, class, reading->classes) {
        char *name = gsc_keep(reading->owner, g_utf8_normalize(class->name, -1, G_NORMALIZE_NFC));
        g_hash_table_insert(classes, name, class->is_dropped ? NULL : class);
        class->is_dropped |= !drops && gsc_is_set(lines);
    }
    g_auto(GStrv) names = g_strsplit(lines ? lines : "", "\n", 0);
    for (char **name = names; *name && **name; name++) {
        g_autofree char *plain = g_utf8_normalize(*name, -1, G_NORMALIZE_NFC);
        gsc_class *class = plain ? g_hash_table_lookup(classes, plain) : NULL;
        if (class)
            class->is_dropped = drops;
        else if (reading->classes->len)
            gsc_flaw(reading, "dataset.%s: there is no class '%s'; %s", key, *name,
                     strchr(*name, ',') ? "write several classes as [a,b]"
                                        : "gsc check lists the classes");
    }
}

bool gsc_choose_classes(gsc_reading *reading) {
    bool single = true;
    GSC_EACH(gsc_entry, item, reading->items)
        single &= item->split == GSC_NO_SPLIT || gsc_class_of(item);
    mark_classes(reading, "classes", reading->options->classes, false);
    mark_classes(reading, "exclude", reading->options->exclude, true);
    GSC_EACH(gsc_entry, item, reading->items)
        if (single && gsc_class_of(item) && gsc_class_of(item)->is_dropped)
            item->split = GSC_NO_SPLIT;
    return gsc_is_set(reading->options->classes) || gsc_is_set(reading->options->exclude);
}

/* The items without a split become test, unless one of their group has a split. */
static void pass_rest_to_test(gsc_dataset *dataset) {
    g_autofree size_t *originals = gsc_find_originals(dataset);
    g_autofree bool *trained = g_new0(bool, dataset->item_count);
    for (size_t i = 0; i < dataset->item_count; i++)
        trained[originals[i]] |= dataset->items[i].split != GSC_NO_SPLIT;
    for (size_t i = 0; i < dataset->item_count; i++)
        if (!trained[originals[i]])
            dataset->items[i].split = GSC_SPLIT_TEST;
}

void gsc_draw_per_class(gsc_reading *reading, gsc_dataset *dataset, gsc_split split, size_t limit) {
    const size_t classes = dataset->class_count;
    const bool rest_to_test = split == GSC_SPLIT_TRAIN && dataset->drawn[GSC_SPLIT_TEST];
    if (!limit || !gsc_dataset_split(dataset, split).count)
        return;
    g_autofree size_t *order = gsc_draw_order(dataset, reading->options->split_seed);
    g_autofree size_t *counts = g_new0(size_t, classes);
    bool single = true;
    for (size_t i = 0; i < dataset->item_count; i++) {
        gsc_item *item = &dataset->items[order[i]];
        const int8_t *own = memchr(item->labels, 1, classes);
        single &= own && !memchr(own + 1, 1, classes - (size_t)(own + 1 - item->labels));
        if (single && item->split == split && ++counts[own - item->labels] > limit)
            item->split = GSC_NO_SPLIT;
    }
    if (!single)
        gsc_flaw(reading, "dataset.%s_per_class needs exactly one class for each image",
                 gsc_split_name(split));
    for (size_t k = 0; single && split == GSC_SPLIT_TRAIN && k < classes; k++)
        if (counts[k] < limit + rest_to_test)
            gsc_flaw(reading,
                     "the class '%s' has %zu images, too few for dataset.train_per_class "
                     "%zu%s; lower that, or add the class to dataset.exclude",
                     dataset->classes[k], counts[k], limit,
                     rest_to_test ? " and a test image" : "");
    if (rest_to_test)
        pass_rest_to_test(dataset);
    gsc_dataset_reassign(dataset, NULL);
    dataset->thinned = true;
}
