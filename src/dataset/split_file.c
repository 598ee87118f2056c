#include "dataset/split_file.h"

#include <stdlib.h>

#include "dataset/file_index.h"
#include "dataset/label_cells.h"
#include "formats/csv.h"
#include "formats/text.h"
#include "system/file.h"

static char *classes_with(const gsc_dataset *dataset, const gsc_item *item, int label) {
    GString *cell = g_string_new(NULL);
    for (size_t k = 0; k < dataset->class_count; k++)
        if (item->labels[k] == label)
            gsc_labels_append(cell, dataset->classes[k]);
    return g_string_free(cell, false);
}

static void append_row(GString *csv, const char *const *cells, gsc_role last) {
    for (gsc_role column = 0; column <= last; column++) {
        const char *cell = cells ? cells[column] : gsc_usual_headings[column][0];
        /* The reader takes one apostrophe off. */
        g_autofree char *text =
            g_strconcat(*cell == '\'' && gsc_csv_is_formula(cell) ? "'" : "", cell, NULL);
        gsc_append_csv_text(csv, text);
        g_string_append_c(csv, column < last ? ',' : '\n');
    }
}

/* A link may lie on the way to the image. Of the way through it and the way round it, the one that
 * climbs less says less about the machine. The file is UTF-8, and a URL can spell any other path.
 */
static char *name_from(const char *place, const char *image) {
    g_autofree char *folder = g_path_get_dirname(image), *name = g_path_get_basename(image);
    g_autofree char *spelt = g_canonicalize_filename(image, NULL), *real = realpath(folder, NULL);
    g_autofree char *found = real ? g_build_filename(real, name, NULL) : g_strdup(spelt);
    g_autofree char *through = gsc_way_between(place, spelt);
    g_autofree char *round = gsc_way_between(place, found);
    const bool keeps_links =
        strspn(through, "./") <= strspn(round, "./") && gsc_file_same(spelt, image);
    const char *best = keeps_links ? through : round;
    g_autofree char *way = g_strconcat(g_str_has_prefix(best, "../") ? "" : "./", best, NULL);
    g_autofree char *escaped = g_uri_escape_string(way, "/", false);
    return g_utf8_validate(way, -1, NULL) ? g_strdup(way) : g_strconcat("file:", escaped, NULL);
}

bool gsc_split_file_stage(const char *staging, const char *place, const gsc_dataset *dataset,
                          GError **error) {
    g_autoptr(GString) csv = g_string_new(NULL);
    g_autofree char *real = realpath(place, NULL);
    if (!real)
        return gsc_file_refuse(error, "write", place);
    const gsc_role last = dataset->groups ? GSC_GROUPS : GSC_IDS;
    append_row(csv, NULL, last);
    for (size_t i = 0; i < dataset->item_count; i++) {
        const gsc_item *item = &dataset->items[i];
        g_autofree char *name = name_from(real, item->path);
        g_autofree char *labels = classes_with(dataset, item, 1);
        g_autofree char *left_out = classes_with(dataset, item, 0);
        const char *group = dataset->groups ? g_hash_table_lookup(dataset->groups, item->id) : NULL;
        const char *split = gsc_split_name(item->split), *cell = group ? group : "";
        append_row(csv, (const char *[]){name, labels, split, left_out, item->id, cell}, last);
    }
    g_autofree char *path = g_build_filename(staging, GSC_SPLIT_FILE, NULL);
    return gsc_file_write(path, &(gsc_file_part){csv->str, csv->len}, 1, error);
}

bool gsc_split_file_apply(const char *path, gsc_dataset *dataset, GError **error) {
    g_autoptr(gsc_dataset) listed = gsc_dataset_read_labels(path, NULL, GSC_NO_SPLIT, error);
    if (!listed)
        return false;
    g_autoptr(GHashTable) item_of_id = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree size_t *order = g_new(size_t, listed->item_count);
    for (size_t i = 0; i < dataset->item_count; i++)
        g_hash_table_insert(item_of_id, dataset->items[i].id, &dataset->items[i]);
    /* An earlier gsc wrote whole paths as ids, which the two data sets may shorten differently. */
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter shortened;
    g_hash_table_iter_init(&shortened, listed->short_ids);
    for (void *whole, *id; g_hash_table_iter_next(&shortened, &whole, &id);)
        g_hash_table_insert(ids, id, (char *)gsc_dataset_id(dataset, whole));
    for (size_t i = 0; i < listed->item_count; i++) {
        const char *id = listed->items[i].id, *own = g_hash_table_lookup(ids, id);
        gsc_item *item = g_hash_table_lookup(item_of_id, own ? own : id);
        if (!item || !g_hash_table_remove(item_of_id, item->id))
            return gsc_refuse(error, GSC_FAILURE_DATA,
                              "%s lists '%s', which the data set lacks; to score with the labels "
                              "that the run had, name that file as the data set",
                              path, id);
        item->split = listed->items[i].split;
        order[i] = (size_t)(item - dataset->items);
    }
    gsc_dataset_select(dataset, order, listed->item_count);
    return true;
}
