#include "model/known_images.h"

#include "formats/result_files.h"
#include "system/file.h"

/* The digits kept of each file's hash. 64 bits are enough to tell images apart. */
enum { DIGITS = 16 };

/* Sorted, so that a list says nothing of the images' names or classes. */
json_t *gsc_known_images_of(const gsc_checked_dataset *checked, gsc_split last) {
    json_t *images = json_object();
    for (gsc_split split = GSC_SPLIT_TRAIN; split <= last; split++) {
        const gsc_item_range range = gsc_dataset_split(checked->dataset, split);
        g_auto(GStrv) hashes = g_new0(char *, range.count + 1);
        for (size_t i = 0; i < range.count; i++)
            hashes[i] = g_strndup(checked->hashes[range.first + i].hex, DIGITS);
        gsc_sort_names(hashes);
        json_t *list = json_array();
        for (char **hash = hashes; *hash; hash++)
            json_array_append_new(list, json_string(*hash));
        json_object_set_new(images, gsc_split_name(split), list);
    }
    return images;
}

/* By hash, a bit for each of the run's splits that held that content. NULL if the model lists no
 * images. */
static json_t *table_of(const gsc_model *model) {
    const json_t *images = json_object_get(model->arrays.metadata, "images");
    json_t *table = images ? json_object() : NULL;
    for (gsc_split split = GSC_SPLIT_TRAIN; split <= GSC_SPLIT_TEST; split++) {
        const json_t *list = json_object_get(images, gsc_split_name(split));
        for (size_t i = 0; i < json_array_size(list); i++) {
            const char *hash = json_string_value(json_array_get(list, i));
            const json_int_t bits = json_integer_value(json_object_get(table, hash));
            json_object_set_new(table, hash, json_integer(bits | 1 << split));
        }
    }
    return table;
}

static unsigned splits_of(const json_t *table, gsc_hash hash) {
    hash.hex[DIGITS] = '\0';
    return (unsigned)json_integer_value(json_object_get(table, hash.hex));
}

static gsc_split first_split_of(const json_t *table, gsc_hash hash) {
    return (gsc_split)g_bit_nth_lsf(splits_of(table, hash) | 1U << GSC_NO_SPLIT, -1);
}

bool gsc_known_images_are_all_in(const gsc_model *model, const gsc_checked_dataset *checked) {
    g_autoptr(json_t) table = table_of(model);
    for (size_t i = 0; i < checked->count; i++) {
        gsc_hash hash = checked->hashes[i];
        hash.hex[DIGITS] = '\0';
        json_object_del(table, hash.hex);
    }
    return !json_object_size(table) &&
           json_object_get(json_object_get(model->arrays.metadata, "images"), "test");
}

/* A training image is allowed if the run's own test split held it too, so that the run can be
 * reproduced. */
static bool check_given_test(const json_t *table, const gsc_checked_dataset *checked,
                             GError **error) {
    const gsc_image_list test = gsc_checked_own_files(checked, GSC_SPLIT_TEST);
    g_auto(gsc_problems) problems = {0};
    for (size_t i = 0; i < test.count; i++)
        if (first_split_of(table, test.hashes[i]) < GSC_SPLIT_TEST &&
            !(splits_of(table, test.hashes[i]) >> GSC_SPLIT_TEST))
            gsc_problems_add(&problems, test.paths[i], 0,
                             "the model had this test image in its %s split; move it out of test",
                             gsc_split_name(first_split_of(table, test.hashes[i])));
    return gsc_problems_none(&problems, error);
}

static bool is_drawn_from(const gsc_dataset *dataset, gsc_split split) {
    return split == GSC_SPLIT_TRAIN || (split != GSC_NO_SPLIT && dataset->drawn[split]);
}

static void restore_splits(const json_t *table, gsc_checked_dataset *checked) {
    const gsc_dataset *dataset = checked->dataset;
    g_autofree gsc_split *splits = g_new(gsc_split, dataset->item_count);
    for (size_t i = 0; i < dataset->item_count; i++) {
        const gsc_split now = dataset->items[i].split;
        splits[i] = first_split_of(table, checked->hashes[i]);
        if (now == GSC_SPLIT_TEST && splits[i] == GSC_SPLIT_VAL && dataset->drawn[now] &&
            !dataset->drawn[GSC_SPLIT_VAL])
            splits[i] = GSC_SPLIT_TRAIN; /* a given val split takes no more images */
        else if (!is_drawn_from(dataset, now) || !is_drawn_from(dataset, splits[i]))
            splits[i] = now;
    }
    gsc_checked_reassign(checked, splits);
}

/* Whether the result beside the model shows that its run had exactly this train and val. */
static bool is_the_runs_data(const gsc_model *model, const gsc_checked_dataset *checked) {
    g_autofree char *path = g_build_filename(model->folder, "..", GSC_RESULT_FILE, NULL);
    g_autoptr(json_t) result = gsc_json_read(path, GSC_RESULT_FORMAT, NULL);
    for (gsc_split split = GSC_SPLIT_TRAIN; split <= GSC_SPLIT_VAL; split++) {
        const json_t *had = json_object_get(json_object_get(result, "data"), gsc_split_name(split));
        const gsc_hash hash = gsc_checked_hash_split(checked, split);
        if (g_strcmp0(json_string_value(had), hash.hex) != 0)
            return false;
    }
    return true;
}

static bool may_be_its_collection(const gsc_model *model, const gsc_dataset *dataset) {
    for (char **class = dataset->classes; *class; class ++)
        if (g_strv_contains((const char *const *)model->classes, *class))
            return true;
    return g_strv_length(model->classes) == dataset->class_count;
}

/* A model from gsc 0.1 lists no images. */
static bool check_without_list(const gsc_model *model, const gsc_checked_dataset *checked,
                               GError **error) {
    return checked->optional[GSC_SPLIT_TEST] || !checked->dataset->drawn[GSC_SPLIT_TEST] ||
           !may_be_its_collection(model, checked->dataset) || is_the_runs_data(model, checked) ||
           gsc_refuse(error, GSC_FAILURE_DATA,
                      "the model does not list its training images, so a test split drawn from %s "
                      "could hold some; name its run's split.csv or another data set with a test "
                      "split of its own, or train the model again",
                      checked->path);
}

bool gsc_known_images_apply(const gsc_model *model, gsc_checked_dataset *checked, GError **error) {
    g_autoptr(json_t) table = table_of(model);
    if (!table)
        return check_without_list(model, checked, error);
    restore_splits(table, checked);
    return checked->optional[GSC_SPLIT_TEST] || check_given_test(table, checked, error);
}

bool gsc_known_images_count(const gsc_model *model, gsc_checked_dataset *checked, gsc_split split,
                            json_t *counts, GError **error) {
    g_autoptr(json_t) table = table_of(model);
    if (!table)
        return check_without_list(model, checked, error);
    /* The run's own split stays whole, even if it holds copies of training images. */
    const json_t *images = json_object_get(model->arrays.metadata, "images");
    g_autoptr(json_t) own = gsc_known_images_of(checked, split);
    if (!json_equal(json_object_get(own, gsc_split_name(split)),
                    json_object_get(images, gsc_split_name(split))))
        restore_splits(table, checked);
    const gsc_image_list files = gsc_checked_own_files(checked, split);
    for (gsc_split earlier = GSC_SPLIT_TRAIN; earlier <= GSC_SPLIT_VAL; earlier++) {
        size_t count = 0;
        for (size_t i = 0; i < files.count; i++)
            count += first_split_of(table, files.hashes[i]) == earlier;
        json_object_set_new(counts, gsc_split_name(earlier), gsc_json_size(count));
    }
    return true;
}
