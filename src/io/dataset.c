#include "io/dataset.h"

#include <unistd.h>

#include "io/draft.h"
#include "io/file.h"
#include "io/image.h"
#include "io/voc.h"

/* The first layout that recognises a path reads it. */
static const struct {
    const char *description;
    /* False, with the draft untouched, if the path is not in this layout. */
    bool (*read)(const char *path, gsc_draft *draft);
} layouts[] = {
    {"a VOC folder, which holds ImageSets/Main and JPEGImages", gsc_voc_read},
};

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

static gsc_dataset *read_layout(const char *path, gsc_draft *draft, GError **error) {
    if (access(path, R_OK) != 0) {
        gsc_file_refuse(error, "read the data set", path);
        return NULL;
    }
    g_autoptr(GString) expected = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        if (layouts[i].read(path, draft))
            return gsc_draft_finish(draft, path, error);
        g_string_append_printf(expected, "%s%s", i ? "; or " : "", layouts[i].description);
    }
    gsc_refuse(error, GSC_FAILURE_DATA, "%s: not a data set: expected %s", path, expected->str);
    return NULL;
}

gsc_dataset *gsc_dataset_read(const char *path, GError **error) {
    g_auto(gsc_draft) draft = gsc_draft_new();
    for (int split = 0; split < GSC_SPLIT_COUNT; split++)
        draft.wants_split[split] = true;
    draft.wants_images = true;
    return read_layout(path, &draft, error);
}

gsc_dataset *gsc_dataset_read_labels(const char *path, gsc_split split, GError **error) {
    g_auto(gsc_draft) draft = gsc_draft_new();
    draft.wants_split[split] = true;
    return read_layout(path, &draft, error);
}

void gsc_dataset_free(gsc_dataset *dataset) {
    if (!dataset)
        return;
    for (size_t i = 0; i < dataset->item_count; i++) {
        g_free(dataset->items[i].id);
        g_free(dataset->items[i].path);
    }
    g_strfreev(dataset->classes);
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

bool gsc_dataset_check_images(const gsc_dataset *dataset, int threads, gsc_hash *hashes,
                              GError **error) {
    g_autofree GError **faults = g_new0(GError *, dataset->item_count);
#pragma omp parallel for num_threads(threads) schedule(dynamic, 16)
    for (size_t i = 0; i < dataset->item_count; i++)
        gsc_image_check(dataset->items[i].path, &hashes[i], &faults[i]);
    g_auto(gsc_problems) problems = {0};
    for (size_t i = 0; i < dataset->item_count; i++)
        if (faults[i])
            gsc_problems_take(&problems, &faults[i]);
    return gsc_problems_none(&problems, error);
}
