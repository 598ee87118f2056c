/* From the chosen reading to a data set: the checks and the draw that are the same for every
 * layout. */
#include <unistd.h>

#include "dataset/draw_splits.h"
#include "dataset/readers.h"
#include "system/file.h"

/* A split that shares no class with train has no labels, or has others than train. */
static void settle_unlabelled(gsc_reading *reading, gsc_split split) {
    const char *trained = NULL, *foreign = NULL;
    bool has_labels = false;
    GSC_EACH(gsc_class, class, reading->classes) {
        const bool in_train = class->positives[GSC_SPLIT_TRAIN], in_split = class->positives[split];
        if (in_train && in_split)
            return;
        has_labels |= in_split;
        trained = in_train ? class->name : trained;
        foreign = in_split && !gsc_is_placeholder(class->name) ? class->name : foreign;
    }
    if (trained && foreign && split == GSC_SPLIT_TEST && !reading->options->without_files)
        gsc_flaw(reading,
                 "the test split shares no class with train: it has '%s' where train has "
                 "'%s'. Give the classes the same names or, if the test images have no "
                 "labels, name their class 'unknown', and a test split is drawn from train",
                 foreign, trained);
    const char *why =
        gsc_format(reading->owner, "of the %s split, which has no labels,", gsc_split_name(split));
    /* A small val split may hold only negatives. */
    GSC_EACH(gsc_entry, item, reading->items)
        if (trained && !foreign && item->split == split &&
            (split == GSC_SPLIT_TEST || has_labels || item->unlabelled))
            gsc_reading_drop(reading, item, why);
}

/* Labels that do not recur are ids or measurements, and their table would be huge. */
static bool check_classes_recur(gsc_reading *reading) {
    enum { MANY = 100 };
    size_t lonely = 0;
    GSC_EACH(gsc_entry, item, reading->items) /* by its oldest class */
        lonely += item->marks->len && ((gsc_mark *)item->marks->pdata[0])->class->total == 1;
    if (lonely < MANY || 10 * lonely < 9 * (size_t)reading->items->len)
        return true;
    gsc_flaw(reading,
             "%zu of the %u images have a label that no other has, such as '%s', so these "
             "are not classes; dataset.%s decides where labels are read",
             lonely, reading->items->len, ((gsc_class *)reading->classes->pdata[0])->name,
             reading->layout == GSC_LAYOUT_LISTS ? "label_column" : "layout");
    return false;
}

/* An id that has too few names gets a made-up first one, which holds its `number`. */
static char *last_names(const char *id, size_t shared, guint count, guint number) {
    const char *start = id + strlen(id);
    for (; count && (!shared || start > id + shared); count--) {
        const char *slash = g_strrstr_len(id, start - id, "/");
        if (!slash || g_str_has_prefix(slash, "/../"))
            return g_strdup_printf("%u-%u%s", count, number, start);
        start = slash;
    }
    return g_strdup(start + 1);
}

/* Ids go into results that are shared. So this maps each that is absolute, or climbs with "..", to
 * its last names: as few as tell all the ids apart, and none of a folder that they all share. */
static GHashTable *short_ids_of(const GPtrArray *items) {
    GHashTable *short_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    const size_t shared = gsc_shared_length(items);
    bool distinct = false;
    for (guint count = 1; !distinct; count++) {
        g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
        distinct = true;
        for (guint i = 0; distinct && i < items->len; i++) {
            char *id = (char *)((gsc_entry *)items->pdata[i])->id, *own = id;
            if (*id == '/' || g_str_has_prefix(id, "../"))
                g_hash_table_insert(short_ids, g_strdup(id),
                                    own = last_names(id, shared, count, i));
            distinct = g_hash_table_add(taken, own);
        }
    }
    return short_ids;
}

/* Names that differ only in case are likely typing errors. They would also share a results file on
 * macOS and Windows. */
static void copy_classes(gsc_reading *reading, gsc_dataset *dataset) {
    GHashTable *seen = gsc_map(reading->owner);
    GSC_EACH(gsc_class, class, reading->classes)
        if (!class->is_dropped)
            dataset->classes[dataset->class_count++] = g_strdup(class->name);
    gsc_sort_names(dataset->classes);
    for (size_t k = 0; k < dataset->class_count; k++) {
        gsc_reading_class(reading, dataset->classes[k])->index = k;
        g_autofree char *folded = g_utf8_casefold(dataset->classes[k], -1);
        char *key = gsc_keep(reading->owner, g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC));
        if (g_hash_table_contains(seen, key))
            gsc_flaw(reading, "the classes '%s' and '%s' differ only in case or encoding",
                     (char *)g_hash_table_lookup(seen, key), dataset->classes[k]);
        g_hash_table_insert(seen, key, dataset->classes[k]);
    }
}

/* A label that was never set is -1. A group is filed under both forms of an id. */
static void copy_items(gsc_reading *reading, gsc_dataset *dataset) {
    const size_t classes = dataset->class_count;
    const bool redrawn = gsc_is_none(reading->options->split_column) && !reading->is_exact;
    g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    dataset->short_ids = short_ids_of(reading->items);
    dataset->items = g_new(gsc_item, reading->items->len + 1);
    dataset->labels = g_malloc_n(reading->items->len, MAX(classes, 1)); /* never NULL for an item */
    GSC_EACH(gsc_entry, item, reading->items) {
        if (item->split == GSC_NO_SPLIT)
            continue;
        int8_t *labels = memset(dataset->labels + dataset->item_count * classes, -1, classes);
        GSC_EACH(gsc_mark, mark, item->marks)
            if (!mark->class->is_dropped)
                labels[mark->class->index] = (int8_t)MAX(mark->value, -1);
        item->split = redrawn ? GSC_SPLIT_TRAIN : item->split;
        dataset->items[dataset->item_count++] =
            (gsc_item){g_strdup(item->id), g_strdup(item->path), item->split, labels};
        for (int k = 0; gsc_is_set(item->group) && k < 2; k++)
            g_hash_table_insert(groups, g_strdup(k ? gsc_dataset_id(dataset, item->id) : item->id),
                                g_strdup(item->group));
    }
    dataset->groups = g_hash_table_size(groups) ? g_steal_pointer(&groups) : NULL;
    gsc_dataset_reassign(dataset, NULL);
}

/* Draws the missing splits, and drops the unwanted ones. Ids are shortened last, since the draw
 * must not depend on how many names tell the images apart. */
static void arrange(gsc_reading *reading, gsc_dataset *dataset) {
    gsc_dataset_options options = *reading->options;
    bool *drawn = dataset->drawn;
    for (gsc_split s = GSC_SPLIT_VAL; s <= GSC_SPLIT_TEST; s++)
        drawn[s] = !reading->is_partial && !gsc_dataset_split(dataset, s).count;
    drawn[GSC_SPLIT_VAL] &= !options.without_val;
    options.val_share *= drawn[GSC_SPLIT_VAL];
    options.test_share *= drawn[GSC_SPLIT_TEST] && !options.train_per_class;
    gsc_draw_per_class(reading, dataset, GSC_SPLIT_TRAIN, options.train_per_class);
    gsc_draw_shares(dataset, &options);
    gsc_draw_per_class(reading, dataset, GSC_SPLIT_TEST, options.test_per_class);
    for (gsc_item *item = dataset->items; item < dataset->items + dataset->item_count; item++) {
        item->id = g_strdup(gsc_dataset_id(dataset, gsc_keep(reading->owner, item->id)));
        item->split = options.unwanted[item->split] ? GSC_NO_SPLIT : item->split;
    }
    gsc_dataset_reassign(dataset, NULL);
}

static void check_splits(gsc_reading *reading, const gsc_dataset *dataset, GStrvBuilder *warnings) {
    const gsc_dataset_options *options = reading->options;
    const double shares[] = {GSC_USUAL_SHARE, options->val_share, options->test_share};
    for (gsc_split split = GSC_SPLIT_TRAIN; split <= GSC_SPLIT_TEST; split++) {
        const char *name = gsc_split_name(split);
        const bool is_empty = !gsc_dataset_split(dataset, split).count,
                   drawn = dataset->drawn[split],
                   is_needed = !options->optional[split] && !options->unwanted[split];
        if (is_needed && is_empty && (split != GSC_SPLIT_VAL || !options->without_val))
            gsc_flaw(reading, "the %s split has no images%s%s", name,
                     drawn ? ", and no class has enough different images to give it one" : "",
                     drawn && dataset->groups ? " without parting a group of dataset.group_column"
                                              : "");
        if (is_needed && !is_empty && !drawn && shares[split] != GSC_USUAL_SHARE)
            gsc_add_warning(warnings,
                            "the given %s split is used, so dataset.%s_share has no effect", name,
                            name);
        g_autofree char *parted = NULL;
        if (gsc_count_parted(dataset, NULL, split, &parted))
            g_strv_builder_add(warnings, parted);
    }
    if (dataset->class_count == 0)
        gsc_flaw(reading, "no image is labelled with any class");
    if (options->split_seed && !gsc_split_seed_matters(dataset, options))
        gsc_add_warning(warnings, "the given splits are used, so dataset.split_seed has no effect");
}

static gsc_dataset *finish(gsc_reading *reading) {
    gsc_dataset *dataset = g_new0(gsc_dataset, 1);
    g_autoptr(GStrvBuilder) warnings = g_strv_builder_new();
    dataset->classes = g_new0(char *, reading->classes->len + 1);
    dataset->listed = reading->layout == GSC_LAYOUT_LISTS;
    dataset->layout = *reading->description ? g_utf8_make_valid(reading->description, -1) : NULL;
    GSC_EACH(gsc_entry, item, reading->items)
        GSC_EACH(gsc_mark, mark, item->marks)
            mark->class->positives[item->split] += mark->value == 1;
    for (gsc_split split = GSC_SPLIT_VAL; split <= GSC_SPLIT_TEST; split++)
        if (!reading->options->keeps_unlabelled && !reading->is_partial && !reading->faults->count)
            settle_unlabelled(reading, split);
    if (check_classes_recur(reading)) {
        dataset->thinned = gsc_choose_classes(reading);
        copy_classes(reading, dataset);
        copy_items(reading, dataset);
        arrange(reading, dataset);
    }
    /* An earlier error can empty a split; do not report that too. */
    if (!reading->faults->count)
        check_splits(reading, dataset, warnings);
    g_autofree char **reasons = (char **)g_hash_table_get_keys_as_array(reading->omissions, NULL);
    gsc_sort_names(reasons);
    for (char **why = reasons; *why; why++) {
        const GPtrArray *files = g_hash_table_lookup(reading->omissions, *why);
        gsc_add_warning(warnings, "files %s are left out: %u, the first %s", *why, files->len,
                        gsc_inventory_name(reading->inventory, files->pdata[0]));
        dataset->left_out += files->len;
    }
    dataset->warnings = g_strv_builder_end(warnings);
    return dataset;
}

gsc_dataset *gsc_dataset_survey(const char *path, const gsc_dataset_options *options,
                                gsc_problems *problems) {
    g_autoptr(GArray) owner = gsc_owner_new();
    const gsc_inventory inventory = gsc_inventory_new(owner, path, options, problems->show_all);
    GError *error = NULL;
    gsc_reading *reading = gsc_reading_new(&inventory, GSC_LAYOUT_AUTO);
    if (access(path, R_OK) == 0 || gsc_file_refuse(&error, "read the data set", path))
        reading = gsc_choose_reading(&inventory);
    else
        gsc_problems_take(reading->faults, &error);
    gsc_dataset *dataset = finish(reading);
    *problems = *reading->faults;
    *reading->faults = (gsc_problems){0};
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
