/* From a builder to a data set: the checks and the draw that are the same for every layout. */
#include "dataset/builder.h"
#include "dataset/draw_splits.h"
#include "dataset/names.h"
#include "dataset/short_ids.h"
#include "system/file.h"

static gsc_builder_item *item_at(const gsc_builder *builder, size_t index) {
    return builder->items->pdata[index];
}

static gsc_builder_mark mark_at(const gsc_builder_item *item, size_t index) {
    return g_array_index(item->labels, gsc_builder_mark, index);
}

static GStrv warnings_of(gsc_builder *builder, size_t *left_out) {
    for (size_t i = 0; i < builder->omissions->len; i++) {
        const gsc_omission o = g_array_index(builder->omissions, gsc_omission, i);
        *left_out += o.count;
        gsc_add_warning(builder->warnings, "files %s are left out: %zu, the first %s", o.where,
                        o.count, o.first);
    }
    return g_strv_builder_end(builder->warnings);
}

/* Names that differ only in case are likely typing errors. They would also share a results file on
 * macOS and Windows. */
static void check_class_names(gsc_builder *builder, char **classes, const char *path) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *classes; classes++) {
        char *name = *classes;
        g_autofree char *folded = g_utf8_casefold(name, -1);
        char *key = g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
        const char *other = g_hash_table_lookup(seen, key);
        if (other)
            gsc_problems_add(builder->problems, path, 0,
                             "the classes '%s' and '%s' differ only in case, or in the encoding of "
                             "an accent",
                             other, name);
        g_hash_table_insert(seen, key, name);
    }
}

static void check_not_empty(gsc_builder *builder, const gsc_dataset *dataset, const char *path) {
    for (gsc_split split = GSC_SPLIT_TRAIN; split <= GSC_SPLIT_TEST; split++)
        if (builder->wants_split[split] && !builder->options.optional[split] &&
            (split != GSC_SPLIT_VAL || !builder->options.without_val) &&
            !gsc_dataset_split(dataset, split).count)
            gsc_problems_add(
                builder->problems, path, 0, "the %s split has no images%s", gsc_split_name(split),
                dataset->drawn[split] ? ", and no class has enough different images to give it one"
                                      : "");
    if (dataset->class_count == 0)
        gsc_problems_add(builder->problems, path, 0, "no image is labelled with any class");
}

/* For each class, how many images of a split hold it. With GSC_NO_SPLIT, of any split. */
static size_t *positives_in(const gsc_builder *builder, gsc_split split) {
    size_t *counts = g_new0(size_t, builder->classes->len + 1);
    for (size_t i = 0; i < builder->items->len; i++) {
        const gsc_builder_item *item = item_at(builder, i);
        for (size_t k = 0; (split == GSC_NO_SPLIT || item->split == split) && k < item->labels->len;
             k++)
            counts[mark_at(item, k).class_index] += mark_at(item, k).value == 1;
    }
    return counts;
}

/* A split that shares no class with train has no labels, or has others than train. */
static void settle_unlabelled(gsc_builder *builder, gsc_split split, const char *path) {
    g_autofree size_t *train = positives_in(builder, GSC_SPLIT_TRAIN),
                      *own = positives_in(builder, split);
    const char *trained = NULL, *foreign = NULL;
    bool has_labels = false;
    for (size_t c = 0; c < builder->classes->len; c++) {
        if (train[c] && own[c])
            return;
        has_labels |= own[c] > 0;
        trained = train[c] ? builder->classes->pdata[c] : trained;
        if (own[c] && !gsc_is_placeholder(builder->classes->pdata[c]))
            foreign = builder->classes->pdata[c];
    }
    if (trained && foreign && split == GSC_SPLIT_TEST && builder->wants_files)
        gsc_problems_add(builder->problems, path, 0,
                         "the test split shares no class with train: it has '%s' where train has "
                         "'%s'. Give the classes the same names or, if the test images have no "
                         "labels, name their class 'unknown', and a test split is drawn from train",
                         foreign, trained);
    /* A small val split may hold only negatives. */
    for (size_t i = 0; trained && !foreign && i < builder->items->len; i++) {
        gsc_builder_item *item = item_at(builder, i);
        if (item->split == split && (split == GSC_SPLIT_TEST || has_labels || item->unlabelled))
            gsc_builder_drop(builder, item,
                             split == GSC_SPLIT_TEST ? "of the test split, which has no labels,"
                                                     : "of the val split, which has no labels,");
    }
}

/* Such labels are ids or measurements, and a table of images by classes would be huge. */
static bool check_classes_recur(gsc_builder *builder, const char *path) {
    enum { MANY = 100 };
    g_autofree size_t *counts = positives_in(builder, GSC_NO_SPLIT);
    size_t lonely = 0;
    for (size_t i = 0; i < builder->items->len; i++) {
        const gsc_builder_item *item = item_at(builder, i);
        bool alone = item->labels->len > 0;
        for (size_t k = 0; k < item->labels->len; k++)
            alone &= counts[mark_at(item, k).class_index] == 1;
        lonely += alone;
    }
    if (lonely < MANY || 10 * lonely < 9 * (size_t)builder->items->len)
        return true;
    gsc_problems_add(builder->problems, path, 0,
                     "%zu of the %u images have a label that no other has, such as '%s', so these "
                     "are not classes; dataset.%s decides where labels are read",
                     lonely, builder->items->len, (char *)builder->classes->pdata[0],
                     builder->listed ? "label_column" : "layout");
    return false;
}

/* A class that only dropped items have goes with them. */
static void copy_classes(const gsc_builder *builder, gsc_dataset *dataset) {
    enum { KEPT = 1, DROPPED = 2 };
    g_autofree uint8_t *seen = g_new0(uint8_t, builder->classes->len + 1);
    for (size_t i = 0; i < builder->items->len; i++) {
        const gsc_builder_item *item = item_at(builder, i);
        for (size_t k = 0; k < item->labels->len; k++)
            seen[mark_at(item, k).class_index] |= item->split == GSC_NO_SPLIT ? DROPPED : KEPT;
    }
    for (size_t c = 0; c < builder->classes->len; c++)
        if (seen[c] != DROPPED)
            dataset->classes[dataset->class_count++] = g_strdup(builder->classes->pdata[c]);
    gsc_sort_names(dataset->classes);
}

static void copy_items(gsc_builder *builder, gsc_dataset *dataset) {
    const size_t classes = dataset->class_count;
    g_autofree size_t *column_of = g_new0(size_t, builder->classes->len + 1);
    for (size_t c = 0; c < classes; c++)
        column_of[gsc_builder_class(builder, dataset->classes[c])] = c;
    dataset->items = g_new(gsc_item, builder->items->len);
    dataset->labels = g_malloc_n(builder->items->len, MAX(classes, 1)); /* never NULL for an item */
    for (size_t i = 0; i < builder->items->len; i++) {
        const gsc_builder_item *item = item_at(builder, i);
        if (item->split == GSC_NO_SPLIT)
            continue;
        int8_t *labels = memset(dataset->labels + dataset->item_count * classes, -1, classes);
        for (size_t k = 0; k < item->labels->len; k++)
            labels[column_of[mark_at(item, k).class_index]] = mark_at(item, k).value;
        const bool redrawn = gsc_is_none(builder->options.split_column) && !builder->is_exact;
        dataset->items[dataset->item_count++] =
            (gsc_item){g_strdup(item->id), g_strdup(item->path),
                       redrawn ? GSC_SPLIT_TRAIN : item->split, labels};
    }
}

/* Draws val and test from train by their shares, which may be 0, and puts the splits in order. */
static void draw_shares(gsc_dataset *dataset, const gsc_dataset_options *options) {
    g_autofree gsc_split *splits = g_new(gsc_split, dataset->item_count);
    g_autofree size_t *train = g_new(size_t, dataset->item_count);
    size_t count = 0;
    for (size_t i = 0; i < dataset->item_count; i++)
        if ((splits[i] = dataset->items[i].split) == GSC_SPLIT_TRAIN)
            train[count++] = i;
    if (options->val_share > 0 || options->test_share > 0)
        gsc_draw_keeping_copies(dataset, train, count, options, splits);
    gsc_dataset_reassign(dataset, splits);
}

/* Chooses the classes, draws the missing splits, and drops the unwanted ones. */
static void arrange(const gsc_builder *builder, gsc_dataset *dataset, const char *path) {
    gsc_dataset_options options = builder->options;
    bool *drawn = dataset->drawn;
    draw_shares(dataset, &(gsc_dataset_options){0});
    gsc_choose_classes(dataset, &options, path, builder->problems);
    for (gsc_split s = GSC_SPLIT_VAL; s <= GSC_SPLIT_TEST; s++)
        drawn[s] = !builder->is_partial && !gsc_dataset_split(dataset, s).count;
    drawn[GSC_SPLIT_VAL] &= !options.without_val;
    options.val_share *= drawn[GSC_SPLIT_VAL];
    options.test_share *= drawn[GSC_SPLIT_TEST] && !options.train_per_class;
    gsc_draw_per_class(dataset, GSC_SPLIT_TRAIN, options.train_per_class, drawn[GSC_SPLIT_TEST],
                       options.split_seed, path, builder->problems);
    draw_shares(dataset, &options);
    gsc_draw_per_class(dataset, GSC_SPLIT_TEST, options.test_per_class, false, options.split_seed,
                       path, builder->problems);

    g_autofree gsc_split *splits = g_new(gsc_split, dataset->item_count);
    for (size_t i = 0; i < dataset->item_count; i++)
        splits[i] =
            builder->wants_split[dataset->items[i].split] ? dataset->items[i].split : GSC_NO_SPLIT;
    gsc_dataset_reassign(dataset, splits);
}

/* This comes after the draw, which must not depend on how many names tell the images apart. */
static void shorten_ids(const gsc_builder *builder, gsc_dataset *dataset) {
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    for (size_t i = 0; i < builder->items->len; i++)
        g_ptr_array_add(ids, item_at(builder, i)->id);
    dataset->short_ids = gsc_short_ids(ids);
    for (size_t i = 0; i < dataset->item_count; i++) {
        g_autofree char *id = dataset->items[i].id;
        dataset->items[i].id = g_strdup(gsc_dataset_id(dataset, id));
    }
}

static void warn_of_idle_keys(gsc_builder *builder, const gsc_dataset *dataset) {
    const bool *drawn = dataset->drawn;
    const gsc_dataset_options *options = &builder->options;
    for (gsc_split split = GSC_SPLIT_VAL; split <= GSC_SPLIT_TEST; split++)
        if (!drawn[split] && !options->optional[split] && gsc_dataset_split(dataset, split).count &&
            (split == GSC_SPLIT_VAL ? options->val_share : options->test_share) != GSC_USUAL_SHARE)
            gsc_add_warning(builder->warnings,
                            "the given %s split is used, so dataset.%s_share has no effect",
                            gsc_split_name(split), gsc_split_name(split));
    if (options->split_seed && !gsc_split_seed_matters(dataset, options))
        gsc_add_warning(builder->warnings,
                        "the given splits are used, so dataset.split_seed has no effect");
}

gsc_dataset *gsc_builder_finish(gsc_builder *builder, const char *path) {
    gsc_dataset *dataset = g_new0(gsc_dataset, 1);
    dataset->classes = g_new0(char *, builder->classes->len + 1);
    for (gsc_split split = GSC_SPLIT_VAL; split <= GSC_SPLIT_TEST; split++)
        if (!builder->options.keeps_unlabelled && !builder->is_partial && !builder->problems->count)
            settle_unlabelled(builder, split, path);
    if (check_classes_recur(builder, path)) {
        copy_classes(builder, dataset);
        copy_items(builder, dataset);
        arrange(builder, dataset, path);
        shorten_ids(builder, dataset);
    }
    /* An earlier error can empty a split; do not report that too. */
    if (builder->problems->count == 0) {
        check_not_empty(builder, dataset, path);
        warn_of_idle_keys(builder, dataset);
    }
    check_class_names(builder, dataset->classes, path);
    dataset->listed = builder->listed;
    dataset->layout = builder->layout->len ? g_utf8_make_valid(builder->layout->str, -1) : NULL;
    dataset->warnings = warnings_of(builder, &dataset->left_out);
    return dataset;
}
