#include "io/dataset.h"

#include "io/layout.h"

static const gsc_dataset_options defaults = {.val_share = 0.2, .test_share = 0.2};

static const char *const split_names[GSC_SPLIT_COUNT] = {"train", "val", "test"};

const char *gsc_split_name(gsc_split split) {
    return split_names[split];
}

bool gsc_split_parse(const char *name, gsc_split *split) {
    for (int i = 0; i < GSC_SPLIT_COUNT; i++)
        if (g_str_equal(name, split_names[i])) {
            *split = (gsc_split)i;
            return true;
        }
    return false;
}

bool gsc_split_recognise(const char *name, gsc_split *split) {
    static const char *const names[GSC_SPLIT_COUNT][4] = {
        {"train", "training"}, {"val", "valid", "validation"}, {"test", "testing"}};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (int i = 0; i < GSC_SPLIT_COUNT; i++)
        if (g_strv_contains(names[i], lower)) {
            *split = (gsc_split)i;
            return true;
        }
    return false;
}

gsc_dataset *gsc_dataset_survey(const char *path, const gsc_dataset_options *options,
                                gsc_problems *problems) {
    g_auto(gsc_draft) draft = gsc_draft_new(options, problems);
    for (int split = 0; split < GSC_SPLIT_COUNT; split++)
        draft.wants_split[split] = true;
    draft.wants_files = true;
    gsc_layout_read(path, &draft);
    return gsc_draft_finish(&draft, path);
}

gsc_dataset *gsc_dataset_open(const char *path, const gsc_dataset_options *options,
                              GError **error) {
    g_auto(gsc_problems) problems = {0};
    g_autoptr(gsc_dataset) dataset = gsc_dataset_survey(path, options, &problems);
    return gsc_problems_none(&problems, error) ? g_steal_pointer(&dataset) : NULL;
}

gsc_dataset *gsc_dataset_read(const char *path, GError **error) {
    return gsc_dataset_open(path, &defaults, error);
}

gsc_dataset *gsc_dataset_read_labels(const char *path, gsc_split split, GError **error) {
    g_auto(gsc_problems) problems = {0};
    g_auto(gsc_draft) draft = gsc_draft_new(&defaults, &problems);
    draft.wants_split[split] = true;
    gsc_layout_read(path, &draft);
    g_autoptr(gsc_dataset) dataset = gsc_draft_finish(&draft, path);
    return gsc_problems_none(&problems, error) ? g_steal_pointer(&dataset) : NULL;
}

void gsc_dataset_free(gsc_dataset *dataset) {
    if (!dataset)
        return;
    for (size_t i = 0; i < dataset->item_count; i++) {
        g_free(dataset->items[i].id);
        g_free(dataset->items[i].path);
    }
    g_strfreev(dataset->classes);
    g_strfreev(dataset->warnings);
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

void gsc_dataset_remove(gsc_dataset *dataset, const bool *unwanted) {
    size_t kept = 0;
    for (size_t i = 0; i < dataset->item_count; i++) {
        gsc_item item = dataset->items[i];
        if (unwanted[i]) {
            g_free(item.id);
            g_free(item.path);
            continue;
        }
        item.labels = memmove(dataset->labels + kept * dataset->class_count, item.labels,
                              dataset->class_count);
        dataset->items[kept++] = item;
    }
    dataset->item_count = kept;
}
