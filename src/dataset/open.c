/* From the chosen reading to a data set: the checks and the draw that are the same for every
 * layout. */
#include <unistd.h>

#include "dataset/choose.h"
#include "dataset/draw_splits.h"
#include "dataset/words.h"
#include "system/file.h"

/* For each class, how many images of a split hold it. With GSC_NO_SPLIT, of any split. */
static size_t *positives_in(const gsc_reading *reading, gsc_split split) {
    size_t *counts = g_new0(size_t, reading->classes->len + 1);
    GSC_EACH_ITEM(item, reading)
        for (size_t k = 0; (split == GSC_NO_SPLIT || item->split == split) && k < item->marks->len;
             k++)
            counts[gsc_mark_at(item, k).class] += gsc_mark_at(item, k).value == 1;
    return counts;
}

/* A split that shares no class with train has no labels, or has others than train. */
static void settle_unlabelled(gsc_reading *reading, gsc_split split, const char *path) {
    g_autofree size_t *train = positives_in(reading, GSC_SPLIT_TRAIN),
                      *own = positives_in(reading, split);
    const char *trained = NULL, *foreign = NULL;
    bool has_labels = false;
    for (size_t c = 0; c < reading->classes->len; c++) {
        if (train[c] && own[c])
            return;
        has_labels |= own[c] > 0;
        trained = train[c] ? reading->classes->pdata[c] : trained;
        if (own[c] && !gsc_is_placeholder(reading->classes->pdata[c]))
            foreign = reading->classes->pdata[c];
    }
    if (trained && foreign && split == GSC_SPLIT_TEST && !reading->options->without_files)
        gsc_problems_add(&reading->faults, path, 0,
                         "the test split shares no class with train: it has '%s' where train has "
                         "'%s'. Give the classes the same names or, if the test images have no "
                         "labels, name their class 'unknown', and a test split is drawn from train",
                         foreign, trained);
    /* A small val split may hold only negatives. */
    GSC_EACH_ITEM(item, reading)
        if (trained && !foreign && item->split == split &&
            (split == GSC_SPLIT_TEST || has_labels || item->unlabelled))
            gsc_reading_drop(reading, item,
                             split == GSC_SPLIT_TEST ? "of the test split, which has no labels,"
                                                     : "of the val split, which has no labels,");
}

/* Labels that do not recur are ids or measurements, and a table of images by classes would be huge.
 */
static bool check_classes_recur(gsc_reading *reading, const char *path) {
    enum { MANY = 100 };
    g_autofree size_t *counts = positives_in(reading, GSC_NO_SPLIT);
    size_t lonely = 0;
    GSC_EACH_ITEM(item, reading) {
        bool alone = item->marks->len > 0;
        for (size_t k = 0; k < item->marks->len; k++)
            alone &= counts[gsc_mark_at(item, k).class] == 1;
        lonely += alone;
    }
    if (lonely < MANY || 10 * lonely < 9 * (size_t)reading->items->len)
        return true;
    gsc_problems_add(&reading->faults, path, 0,
                     "%zu of the %u images have a label that no other has, such as '%s', so these "
                     "are not classes; dataset.%s decides where labels are read",
                     lonely, reading->items->len, (char *)reading->classes->pdata[0],
                     reading->layout == GSC_LAYOUT_LISTS ? "label_column" : "layout");
    return false;
}

/* A class that only dropped items have goes with them. */
static void copy_classes(const gsc_reading *reading, gsc_dataset *dataset) {
    enum { KEPT = 1, DROPPED = 2 };
    g_autofree uint8_t *seen = g_new0(uint8_t, reading->classes->len + 1);
    GSC_EACH_ITEM(item, reading)
        for (size_t k = 0; k < item->marks->len; k++)
            seen[gsc_mark_at(item, k).class] |= item->split == GSC_NO_SPLIT ? DROPPED : KEPT;
    for (size_t c = 0; c < reading->classes->len; c++)
        if (seen[c] != DROPPED)
            dataset->classes[dataset->class_count++] = g_strdup(reading->classes->pdata[c]);
    gsc_sort_names(dataset->classes);
}

/* An id that has too few names gets a made-up first one, which holds its `number`. */
static char *last_names(const char *id, guint count, guint number) {
    const char *start = id + strlen(id);
    for (; count; count--) {
        const char *slash = g_strrstr_len(id, start - id, "/");
        if (!slash || g_str_has_prefix(slash, "/../"))
            return g_strdup_printf("%u-%u%s", count, number, start);
        start = slash;
    }
    return g_strdup(start + 1);
}

/* Ids go into results that are shared. So this maps each that is absolute, or climbs with "..", to
 * its last names: as few as tell all the ids apart, and the same number for each. */
static GHashTable *short_ids_of(const GPtrArray *items) {
    GHashTable *short_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    bool distinct = false;
    for (guint count = 1; !distinct; count++) {
        g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
        distinct = true;
        for (guint i = 0; distinct && i < items->len; i++) {
            char *id = ((gsc_reading_item *)items->pdata[i])->id, *own = id;
            if (*id == '/' || g_str_has_prefix(id, "../"))
                g_hash_table_insert(short_ids, g_strdup(id), own = last_names(id, count, i));
            distinct = g_hash_table_add(taken, own);
        }
    }
    return short_ids;
}

/* A label that was never set is -1. A group is filed under both forms of an id. */
static void copy_items(gsc_reading *reading, gsc_dataset *dataset) {
    const size_t classes = dataset->class_count;
    const bool redrawn = gsc_is_none(reading->options->split_column) && !reading->is_exact;
    g_autofree size_t *column_of = g_new0(size_t, reading->classes->len + 1);
    g_autofree gsc_split *splits = g_new(gsc_split, reading->items->len);
    g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t c = 0; c < classes; c++)
        column_of[gsc_reading_class(reading, dataset->classes[c])] = c;
    dataset->short_ids = short_ids_of(reading->items);
    dataset->items = g_new(gsc_item, reading->items->len);
    dataset->labels = g_malloc_n(reading->items->len, MAX(classes, 1)); /* never NULL for an item */
    GSC_EACH_ITEM(item, reading) {
        if (item->split == GSC_NO_SPLIT)
            continue;
        int8_t *labels = memset(dataset->labels + dataset->item_count * classes, -1, classes);
        for (size_t k = 0; k < item->marks->len; k++)
            labels[column_of[gsc_mark_at(item, k).class]] = gsc_mark_at(item, k).value;
        splits[dataset->item_count] = redrawn ? GSC_SPLIT_TRAIN : item->split;
        dataset->items[dataset->item_count++] =
            (gsc_item){g_strdup(item->id), g_strdup(item->path), item->split, labels};
        for (int k = 0; gsc_is_set(item->group) && k < 2; k++)
            g_hash_table_insert(groups, g_strdup(k ? gsc_dataset_id(dataset, item->id) : item->id),
                                g_strdup(item->group));
    }
    dataset->groups = g_hash_table_size(groups) ? g_steal_pointer(&groups) : NULL;
    gsc_dataset_reassign(dataset, splits);
}

/* Chooses the classes, draws the missing splits, and drops the unwanted ones. Ids are shortened
 * last, since the draw must not depend on how many names tell the images apart. */
static void arrange(gsc_reading *reading, gsc_dataset *dataset, const char *path) {
    gsc_dataset_options options = *reading->options;
    bool *drawn = dataset->drawn;
    gsc_choose_classes(dataset, &options, path, &reading->faults);
    for (gsc_split s = GSC_SPLIT_VAL; s <= GSC_SPLIT_TEST; s++)
        drawn[s] = !reading->is_partial && !gsc_dataset_split(dataset, s).count;
    drawn[GSC_SPLIT_VAL] &= !options.without_val;
    options.val_share *= drawn[GSC_SPLIT_VAL];
    options.test_share *= drawn[GSC_SPLIT_TEST] && !options.train_per_class;
    gsc_draw_per_class(dataset, GSC_SPLIT_TRAIN, options.train_per_class, drawn[GSC_SPLIT_TEST],
                       options.split_seed, path, &reading->faults);
    gsc_draw_shares(dataset, &options);
    gsc_draw_per_class(dataset, GSC_SPLIT_TEST, options.test_per_class, false, options.split_seed,
                       path, &reading->faults);

    g_autofree gsc_split *splits = g_new(gsc_split, dataset->item_count);
    for (size_t i = 0; i < dataset->item_count; i++) {
        gsc_item *item = &dataset->items[i];
        g_autofree char *id = item->id;
        item->id = g_strdup(gsc_dataset_id(dataset, id));
        splits[i] = options.unwanted[item->split] ? GSC_NO_SPLIT : item->split;
    }
    gsc_dataset_reassign(dataset, splits);
}

/* Names that differ only in case are likely typing errors. They would also share a results file on
 * macOS and Windows. */
static void check_class_names(char **classes, const char *path, gsc_problems *problems) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *classes; classes++) {
        g_autofree char *folded = g_utf8_casefold(*classes, -1);
        char *key = g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
        const char *other = g_hash_table_lookup(seen, key);
        if (other)
            gsc_problems_add(
                problems, path, 0,
                "the classes '%s' and '%s' differ only in case, or in the encoding of an accent",
                other, *classes);
        g_hash_table_insert(seen, key, *classes);
    }
}

static void check_splits(gsc_reading *reading, const gsc_dataset *dataset, const char *path,
                         GStrvBuilder *warnings) {
    const gsc_dataset_options *options = reading->options;
    const double shares[] = {GSC_USUAL_SHARE, options->val_share, options->test_share};
    for (gsc_split split = GSC_SPLIT_TRAIN; split <= GSC_SPLIT_TEST; split++) {
        const char *name = gsc_split_name(split);
        const bool is_empty = !gsc_dataset_split(dataset, split).count,
                   is_needed = !options->optional[split] && !options->unwanted[split];
        if (is_needed && is_empty && (split != GSC_SPLIT_VAL || !options->without_val))
            gsc_problems_add(&reading->faults, path, 0, "the %s split has no images%s%s", name,
                             dataset->drawn[split]
                                 ? ", and no class has enough different images to give it one"
                                 : "",
                             dataset->drawn[split] && dataset->groups
                                 ? " without parting a group of dataset.group_column"
                                 : "");
        if (is_needed && !is_empty && !dataset->drawn[split] && shares[split] != GSC_USUAL_SHARE)
            gsc_add_warning(warnings,
                            "the given %s split is used, so dataset.%s_share has no effect", name,
                            name);
        g_autofree char *parted = NULL;
        if (gsc_count_parted(dataset, NULL, split, &parted))
            g_strv_builder_add(warnings, parted);
    }
    if (dataset->class_count == 0)
        gsc_problems_add(&reading->faults, path, 0, "no image is labelled with any class");
    if (options->split_seed && !gsc_split_seed_matters(dataset, options))
        gsc_add_warning(warnings, "the given splits are used, so dataset.split_seed has no effect");
}

static void warn_of_omissions(const gsc_reading *reading, GStrvBuilder *warnings) {
    char **entries = (char **)reading->omissions->pdata;
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < reading->omissions->len; i += 2) {
        if (!g_hash_table_add(told, entries[i]))
            continue;
        size_t count = 0;
        for (size_t k = i; k < reading->omissions->len; k += 2)
            count += g_str_equal(entries[k], entries[i]);
        gsc_add_warning(warnings, "files %s are left out: %zu, the first %s", entries[i], count,
                        entries[i + 1]);
    }
}

static void finish(gsc_reading *reading, gsc_dataset *dataset, const char *path,
                   GStrvBuilder *warnings) {
    for (gsc_split split = GSC_SPLIT_VAL; split <= GSC_SPLIT_TEST; split++)
        if (!reading->options->keeps_unlabelled && !reading->is_partial && !reading->faults.count)
            settle_unlabelled(reading, split, path);
    if (check_classes_recur(reading, path)) {
        copy_classes(reading, dataset);
        copy_items(reading, dataset);
        arrange(reading, dataset, path);
    }
    /* An earlier error can empty a split; do not report that too. */
    if (!reading->faults.count)
        check_splits(reading, dataset, path, warnings);
    check_class_names(dataset->classes, path, &reading->faults);
    warn_of_omissions(reading, warnings);
    dataset->left_out = reading->omissions->len / 2;
    dataset->listed = reading->layout == GSC_LAYOUT_LISTS;
    dataset->layout =
        reading->description->len ? g_utf8_make_valid(reading->description->str, -1) : NULL;
}

gsc_dataset *gsc_dataset_survey(const char *path, const gsc_dataset_options *options,
                                gsc_problems *problems) {
    g_auto(gsc_inventory) inventory = gsc_inventory_new(path, options, problems->show_all);
    g_autoptr(GPtrArray) files = NULL;
    GError *error = NULL;
    const bool exists =
        access(path, R_OK) == 0 || gsc_file_refuse(&error, "read the data set", path);
    g_autoptr(gsc_reading) reading =
        exists ? gsc_choose_reading(&inventory, &files)
               : gsc_reading_new(&inventory, GSC_LAYOUT_AUTO, GSC_BY_LOOKS, NULL);
    if (!exists)
        gsc_problems_take(&reading->faults, &error);
    gsc_dataset *dataset = g_new0(gsc_dataset, 1);
    dataset->classes = g_new0(char *, reading->classes->len + 1);
    g_autoptr(GStrvBuilder) warnings = g_strv_builder_new();
    finish(reading, dataset, path, warnings);
    dataset->warnings = g_strv_builder_end(warnings);
    *problems = reading->faults;
    reading->faults = (gsc_problems){0};
    return dataset;
}

gsc_dataset *gsc_dataset_open(const char *path, const gsc_dataset_options *options,
                              GError **error) {
    g_auto(gsc_problems) problems = {0};
    g_autoptr(gsc_dataset) dataset = gsc_dataset_survey(path, options, &problems);
    return gsc_problems_none(&problems, error) ? g_steal_pointer(&dataset) : NULL;
}

gsc_dataset *gsc_dataset_read_labels(const char *path, const gsc_dataset_options *options,
                                     gsc_split split, GError **error) {
    const gsc_dataset_options usual = {.val_share = GSC_USUAL_SHARE, .test_share = GSC_USUAL_SHARE};
    gsc_dataset_options own = options ? *options : usual;
    own.without_files = true;
    for (gsc_split s = GSC_SPLIT_TRAIN; s <= GSC_SPLIT_TEST; s++) {
        own.optional[s] = split == GSC_NO_SPLIT;
        own.unwanted[s] = split != GSC_NO_SPLIT && split != s;
    }
    return gsc_dataset_open(path, &own, error);
}
