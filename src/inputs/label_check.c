#include "inputs/label_check.h"

#include "config/options.h"
#include "dataset/draw_splits.h"
#include "inputs/evaluation.h"

static void check_class(const gsc_context *context, const gsc_dataset *dataset, size_t class) {
    const char *name = dataset->classes[class];
    for (gsc_split split = GSC_SPLIT_TRAIN; split <= GSC_SPLIT_TEST; split++)
        if (gsc_dataset_split(dataset, split).count && !gsc_dataset_count(dataset, split, class, 1))
            gsc_warn(context, "the class '%s' has no %s image, so it has no %s", name,
                     gsc_split_name(split),
                     split == GSC_SPLIT_VAL ? "say in the choice of C" : "AP");
    if (gsc_dataset_count(dataset, GSC_SPLIT_TRAIN, class, 1) &&
        !gsc_dataset_count(dataset, GSC_SPLIT_TRAIN, class, -1))
        gsc_warn(context, "the class '%s' is in every train image, so it has no AP", name);
}

void gsc_warn_of_labels(const gsc_context *context, const gsc_dataset *dataset,
                        const gsc_config *config, const gsc_file_check *check) {
    for (size_t k = 0; k < dataset->class_count; k++)
        check_class(context, dataset, k);
    const gsc_describe_options describe = gsc_describe_options_of(config);
    g_autoptr(GHashTable) item_of_hash = g_hash_table_new(g_str_hash, g_str_equal);
    gsc_hash *hashes = check->own_hashes ? check->own_hashes : check->hashes;
    size_t blank = 0, first_blank = 0;
    for (size_t i = 0; i < check->count; i++) {
        gsc_checked_file *file = &check->files[i];
        gsc_item *item = &dataset->items[i];
        if (!file->width)
            continue;
        if (file->blank && !blank++)
            first_blank = i;
        if (!gsc_described_count(&describe, file->width, file->height))
            gsc_warn(context, "%s is too small for a descriptor, so its vector is zero",
                     item->path);
        const gsc_item *twin = g_hash_table_lookup(item_of_hash, hashes[i].hex);
        if (!twin)
            g_hash_table_insert(item_of_hash, hashes[i].hex, item);
        else if (twin->split != item->split)
            gsc_warn(context, "%s in %s is a copy of %s in %s", item->path,
                     gsc_split_name(item->split), twin->path, gsc_split_name(twin->split));
    }
    if (blank)
        gsc_warn(context, "images that are blank, with one colour all over: %zu, the first %s",
                 blank, dataset->items[first_blank].path);
    for (gsc_split split = GSC_SPLIT_VAL; hashes && split <= GSC_SPLIT_TEST; split++) {
        g_autofree char *warning = NULL;
        if (gsc_count_parted(dataset, hashes, split, &warning))
            gsc_warn(context, "%s", warning);
    }
}

bool gsc_labels_suffice(const gsc_dataset *dataset, const gsc_config *config, GError **error) {
    for (gsc_split split = GSC_SPLIT_TRAIN; split <= GSC_SPLIT_TEST; split++)
        if (config->metric != GSC_METRIC_MAP && gsc_dataset_split(dataset, split).count &&
            !gsc_is_single_label(dataset, split))
            return gsc_refuse(error, GSC_FAILURE_DATA,
                              "the metric %s needs exactly one class for each image, which the %s "
                              "split does not have; use metric=map",
                              gsc_metric_names[config->metric], gsc_split_name(split));
    for (size_t k = 0; config->svm.folds && k < dataset->class_count; k++) {
        const size_t count = gsc_dataset_count(dataset, GSC_SPLIT_TRAIN, k, 1);
        if (count < config->svm.folds)
            return gsc_refuse(error, GSC_FAILURE_DATA,
                              "the class '%s' has %zu training images, too few for svm.folds %zu; "
                              "lower that, or add the class to dataset.exclude",
                              dataset->classes[k], count, config->svm.folds);
    }
    bool trains = false, chooses = config->svm.c.count == 1 || config->svm.folds;
    for (size_t k = 0; k < dataset->class_count; k++)
        if (gsc_dataset_count(dataset, GSC_SPLIT_TRAIN, k, 1) &&
            gsc_dataset_count(dataset, GSC_SPLIT_TRAIN, k, -1)) {
            trains = true;
            chooses = chooses || gsc_dataset_count(dataset, GSC_SPLIT_VAL, k, 1);
        }
    if (!trains)
        return gsc_refuse(error, GSC_FAILURE_DATA,
                          "no class can be trained: none has both a train image that holds it and "
                          "one that does not");
    return chooses || gsc_refuse(error, GSC_FAILURE_DATA,
                                 "C cannot be chosen: no val image holds a class that can be "
                                 "trained; add such images, or give svm.c one value");
}
