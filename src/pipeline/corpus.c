#include "pipeline/corpus.h"

bool gsc_corpus_read(gsc_corpus *corpus, const char *path, GError **error) {
    g_autofree char *folder = g_str_has_prefix(path, "~/")
                                  ? g_build_filename(g_get_home_dir(), path + 2, NULL)
                                  : g_strdup(path);
    if (!g_file_test(folder, G_FILE_TEST_EXISTS))
        return gsc_refuse(error, GSC_FAILURE_DATA,
                          "there is no data set at %s; put one there, or set dataset.path", folder);
    gsc_dataset *dataset = gsc_dataset_read(folder, error);
    if (!dataset)
        return false;
    *corpus = (gsc_corpus){.dataset = dataset,
                           .paths = g_new(const char *, dataset->item_count),
                           .hashes = g_new0(gsc_hash, dataset->item_count)};
    for (size_t i = 0; i < dataset->item_count; i++)
        corpus->paths[i] = dataset->items[i].path;
    return true;
}

void gsc_corpus_clear(gsc_corpus *corpus) {
    g_clear_pointer(&corpus->dataset, gsc_dataset_free);
    g_free(corpus->paths);
    g_free(corpus->hashes);
    *corpus = (gsc_corpus){0};
}

bool gsc_corpus_check(gsc_corpus *corpus, const gsc_session *session, gsc_split last,
                      GError **error) {
    const gsc_item_range range = gsc_dataset_split(corpus->dataset, last);
    const size_t end = range.first + range.count;
    if (end <= corpus->checked)
        return true;
    gsc_dataset rest = *corpus->dataset;
    rest.items += corpus->checked;
    rest.item_count = end - corpus->checked;
    gsc_say(session, "checking %zu images of %zu classes", rest.item_count, rest.class_count);
    if (!gsc_dataset_check_images(&rest, session->threads, corpus->hashes + corpus->checked, error))
        return false;
    corpus->checked = end;
    return true;
}

gsc_hash gsc_corpus_hash_images(const gsc_corpus *corpus, gsc_split split) {
    const gsc_item_range range = gsc_dataset_split(corpus->dataset, split);
    return gsc_hash_bytes(corpus->hashes + range.first, range.count * sizeof *corpus->hashes);
}

gsc_hash gsc_corpus_hash_ids(const gsc_corpus *corpus, gsc_split split) {
    const gsc_item_range range = gsc_dataset_split(corpus->dataset, split);
    g_autoptr(GString) bytes = g_string_new(NULL);
    for (size_t i = 0; i < range.count; i++) {
        const char *id = corpus->dataset->items[range.first + i].id;
        g_string_append_len(bytes, id, strlen(id) + 1);
    }
    return gsc_hash_bytes(bytes->str, bytes->len);
}

gsc_hash gsc_corpus_hash_labels(const gsc_corpus *corpus, gsc_split split) {
    const gsc_dataset *dataset = corpus->dataset;
    g_autofree int8_t *labels = gsc_split_labels(dataset, split);
    g_autoptr(GString) bytes = g_string_new_len(
        (const char *)labels, gsc_dataset_split(dataset, split).count * dataset->class_count);
    for (char **name = dataset->classes; *name; name++)
        g_string_append_len(bytes, *name, strlen(*name) + 1);
    return gsc_hash_bytes(bytes->str, bytes->len);
}

int8_t *gsc_split_labels(const gsc_dataset *dataset, gsc_split split) {
    const gsc_item_range range = gsc_dataset_split(dataset, split);
    const size_t classes = dataset->class_count;
    int8_t *labels = g_malloc_n(range.count, classes);
    for (size_t i = 0; i < range.count; i++)
        memcpy(labels + i * classes, dataset->items[range.first + i].labels, classes);
    return labels;
}
