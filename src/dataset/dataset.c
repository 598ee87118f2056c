#include "dataset/dataset.h"

#include "formats/text.h"

const char *const gsc_layout_names[] = {"auto",    "voc",        "xml", "lists",
                                        "folders", "subfolders", NULL};

static const char *const split_names[GSC_SPLIT_KINDS] = {"train", "val", "test", "none", "eval"};

const char *gsc_split_name(gsc_split split) {
    return split_names[split];
}

bool gsc_split_parse(const char *name, gsc_split *split) {
    for (*split = GSC_SPLIT_TRAIN; *split < GSC_NO_SPLIT; (*split)++)
        if (g_str_equal(name, split_names[*split]))
            return true;
    return false;
}

GStrv gsc_dataset_summary(const gsc_dataset *dataset) {
    enum { SHOWN = 8 };
    if (!dataset->layout || !dataset->item_count)
        return g_new0(char *, 1);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *layout = gsc_text_flat(dataset->layout);
    g_string_printf(text, "Read as %s.\n%zu class%s:", layout, dataset->class_count,
                    dataset->class_count == 1 ? "" : "es");
    for (size_t k = 0; k < MIN(dataset->class_count, SHOWN); k++) {
        g_autofree char *name = gsc_text_flat(dataset->classes[k]);
        g_string_append_printf(text, "%s '%s'", k ? "," : "", name);
    }
    if (dataset->class_count > SHOWN)
        g_string_append_printf(text, " and %zu more", dataset->class_count - SHOWN);
    g_string_append(text, ".\nImages:");
    for (gsc_split split = GSC_SPLIT_TRAIN; split <= GSC_SPLIT_TEST; split++)
        g_string_append_printf(text, " %zu %s%s%c", gsc_dataset_split(dataset, split).count,
                               gsc_split_name(split),
                               dataset->drawn[split] ? " (drawn from train)" : "",
                               split == GSC_SPLIT_TEST ? '.' : ',');
    if (dataset->left_out)
        g_string_append_printf(text, " Files left out: %zu (see the warnings).", dataset->left_out);
    if (dataset->thinned)
        g_string_append(text, " Only the chosen classes and images are used.");
    else if (!dataset->left_out)
        g_string_append(text, " Nothing is left out.");
    return g_strsplit(text->str, "\n", 0);
}

const char *gsc_dataset_id(const gsc_dataset *dataset, const char *id) {
    const char *own = dataset->short_ids ? g_hash_table_lookup(dataset->short_ids, id) : NULL;
    return own ? own : id;
}

void gsc_dataset_free(gsc_dataset *dataset) {
    for (size_t i = 0; i < dataset->item_count; i++) {
        g_free(dataset->items[i].id);
        g_free(dataset->items[i].path);
    }
    g_strfreev(dataset->classes);
    g_strfreev(dataset->warnings);
    g_clear_pointer(&dataset->short_ids, g_hash_table_unref);
    g_clear_pointer(&dataset->groups, g_hash_table_unref);
    g_free(dataset->layout);
    g_free(dataset->items);
    g_free(dataset->labels);
    g_free(dataset);
}

gsc_item_range gsc_dataset_split(const gsc_dataset *dataset, gsc_split split) {
    gsc_item_range range = {0};
    for (size_t i = 0; i < dataset->item_count; i++) {
        range.first += dataset->items[i].split < split;
        range.count += dataset->items[i].split == split;
    }
    return range;
}

size_t gsc_dataset_count(const gsc_dataset *dataset, gsc_split split, size_t class, int label) {
    size_t count = 0;
    for (size_t i = 0; i < dataset->item_count; i++)
        count += dataset->items[i].split == split && dataset->items[i].labels[class] == label;
    return count;
}

void gsc_dataset_select(gsc_dataset *dataset, const size_t *order, size_t count) {
    const size_t all = dataset->item_count, classes = dataset->class_count;
    g_autofree gsc_item *items = g_memdup2(dataset->items, all * sizeof *items);
    g_autofree int8_t *labels = g_memdup2(dataset->labels, all * MAX(classes, 1));
    for (size_t i = 0; i < count; i++) {
        gsc_item *item = &items[order[i]];
        int8_t *row = memcpy(dataset->labels + i * classes, labels + order[i] * classes, classes);
        dataset->items[i] =
            (gsc_item){g_steal_pointer(&item->id), g_steal_pointer(&item->path), item->split, row};
    }
    for (size_t i = 0; i < all; i++) {
        g_free(items[i].id);
        g_free(items[i].path);
    }
    dataset->item_count = count;
}

void gsc_dataset_reassign(gsc_dataset *dataset, const gsc_split *splits) {
    g_autofree size_t *order = g_new(size_t, dataset->item_count);
    size_t count = 0;
    for (gsc_split split = GSC_SPLIT_TRAIN; split <= GSC_SPLIT_TEST; split++)
        for (size_t i = 0; i < dataset->item_count; i++)
            if ((splits ? dataset->items[i].split = splits[i] : dataset->items[i].split) == split)
                order[count++] = i;
    gsc_dataset_select(dataset, order, count);
}
