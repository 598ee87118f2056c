/* The input is the text files of a data set, as VOC's lists or as a CSV, and results to score. Each
 * file starts with a line
 * "#NAME", where NAME is one of `files`. The images a to f are there already. */
#include "harness.h"
#include "inputs/voc_results.h"

static const char *const files[] = {"ImageSets/Main/train.txt",   "ImageSets/Main/val.txt",
                                    "ImageSets/Main/test.txt",    "ImageSets/Main/cat_train.txt",
                                    "ImageSets/Main/cat_val.txt", "ImageSets/Main/cat_test.txt",
                                    "Annotations/a.xml",          "Annotations/b.xml",
                                    "Annotations/c.xml",          "list.csv",
                                    "comp1_cls_test_cat.txt",     NULL};

static const char *line_after(const char *at, const char *end) {
    const char *newline = memchr(at, '\n', (size_t)(end - at));
    return newline ? newline + 1 : end;
}

static void lay_out(const char *at, const char *end) {
    for (char image[] = "JPEGImages/a.jpg", *id = strchr(image, '/') + 1; *id <= 'f'; ++*id)
        scratch_write(image, "", 0);
    while (at < end) {
        const char *start = line_after(at, end);
        g_autofree char *name = g_strchomp(g_strndup(at + 1, (size_t)(start - at) - 1));
        for (at = start; at < end && *at != '#';)
            at = line_after(at, end);
        if (g_strv_contains(files, name))
            scratch_write(name, start, (size_t)(at - start));
    }
}

static void check_dataset(const gsc_dataset *dataset) {
    g_assert_true(dataset->class_count && dataset->item_count);
    for (size_t c = 0; c < dataset->class_count; c++) {
        g_autofree char *file = gsc_voc_results_name(GSC_SPLIT_TEST, dataset->classes[c]);
        g_assert_true(*dataset->classes[c] && g_utf8_validate(dataset->classes[c], -1, NULL));
        g_assert_true(!strchr(file, '/') && strlen(file) < 240);
    }
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (const gsc_item *item = dataset->items; item < dataset->items + dataset->item_count;
         item++) {
        g_assert_true(g_utf8_validate(item->id, -1, NULL) && g_hash_table_add(ids, item->id));
        g_assert_true(item == dataset->items || item[-1].split <= item->split);
        for (size_t c = 0; c < dataset->class_count; c++)
            g_assert_cmpint(ABS(item->labels[c]), <=, 1);
    }
}

static void score(const char *path, const char *results) {
    GError *error = NULL;
    g_autoptr(gsc_dataset) labels = gsc_dataset_read_labels(path, NULL, GSC_SPLIT_TEST, &error);
    if (!verdict(labels, &error))
        return;
    check_dataset(labels);
    g_auto(gsc_matrix) ranks = {0};
    verdict(gsc_voc_results_read(results, labels, GSC_SPLIT_TEST, &ranks, &error), &error);
}

bool fuzz(const char *bytes, size_t size) {
    lay_out(bytes, bytes + size);
    g_autofree char *folder = scratch_path("");
    g_autofree char *csv = scratch_path("list.csv");
    const char *path = g_file_test(csv, G_FILE_TEST_EXISTS) ? csv : folder;
    score(path, folder);
    GError *error = NULL;
    g_autoptr(gsc_dataset) dataset = gsc_dataset_open(
        path, &(gsc_dataset_options){.val_share = GSC_USUAL_SHARE, .test_share = GSC_USUAL_SHARE},
        &error);
    if (dataset)
        check_dataset(dataset);
    return verdict(dataset, &error);
}
