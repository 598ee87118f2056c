/* The input is the label files of a data set: CSV, lists, JSON and JSON Lines. Each file starts
 * with a line "#NAME", where NAME is one of `files`, and a line "#KEY" sets an option in set_key. A
 * few images are there already. */
#include "dataset/dataset.h"
#include "harness.h"

static const char *const images[] = {"train/cat/a.jpg", "train/cat/b.jpg",    "train/cat/1.jpg",
                                     "train/dog/c.jpg", "train/dog/my d.png", "val/e.jpg",
                                     "test/f.jpg",      "test/1.jpg",         NULL};
static const char *const files[] = {"labels.csv",
                                    "train.csv",
                                    "test.csv",
                                    "train.txt",
                                    "val.txt",
                                    "test.txt",
                                    "labels.json",
                                    "train/metadata.jsonl",
                                    "test/metadata.jsonl",
                                    NULL};

static void set_key(gsc_dataset_options *options, const char *key) {
    if (g_str_equal(key, "space"))
        options->label_separator = "space";
    else if (g_str_equal(key, "columns"))
        options->label_column = "2+3";
    else if (g_str_equal(key, "first"))
        options->path_column = "1";
    else if (g_str_equal(key, "third"))
        options->split_column = "3";
    else if (g_str_equal(key, "lists"))
        options->layout = GSC_LAYOUT_LISTS;
    else if (g_str_equal(key, "groups"))
        options->group_column = "3";
    else if (g_str_equal(key, "draw"))
        options->split_column = "none";
}

static const char *line_after(const char *at, const char *end) {
    const char *newline = memchr(at, '\n', (size_t)(end - at));
    return newline ? newline + 1 : end;
}

static bool try_reading(const char *name, const gsc_dataset_options *options) {
    g_autofree char *path = scratch_path(name);
    GError *error = NULL;
    g_autoptr(gsc_dataset) dataset = gsc_dataset_open(path, options, &error);
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; dataset && i < dataset->item_count; i++) {
        const gsc_item *item = &dataset->items[i];
        g_assert_true(g_utf8_validate(item->id, -1, NULL) && g_hash_table_add(ids, item->id));
        g_assert_true(g_file_test(item->path, G_FILE_TEST_IS_REGULAR));
    }
    for (size_t c = 0; dataset && c < dataset->class_count; c++)
        g_assert_true(*dataset->classes[c] && g_utf8_validate(dataset->classes[c], -1, NULL));
    if (dataset)
        g_strfreev(gsc_dataset_summary(dataset));
    return verdict(dataset, &error);
}

bool fuzz(const char *bytes, size_t size) {
    gsc_dataset_options options = {.val_share = GSC_USUAL_SHARE,
                                   .test_share = GSC_USUAL_SHARE,
                                   .optional = {false, true, true}};
    g_autofree char *last = g_strdup("");
    for (const char *const *image = images; *image; image++)
        scratch_write(*image, "", 0);
    for (const char *at = bytes, *end = bytes + size; at < end;) {
        const char *start = line_after(at, end);
        g_autofree char *name = g_strchomp(g_strndup(at + 1, (size_t)(start - at) - 1));
        for (at = start; at < end && *at != '#';)
            at = line_after(at, end);
        set_key(&options, name);
        if (g_strv_contains(files, name)) {
            scratch_write(name, start, (size_t)(at - start));
            g_free(last);
            last = g_steal_pointer(&name);
        }
    }
    try_reading(last, &options);
    return try_reading("", &options);
}
