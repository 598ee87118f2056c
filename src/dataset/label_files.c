#include "dataset/label_files.h"

#include "dataset/locate.h"
#include "dataset/sheet_read.h"
#include "dataset/words.h"
#include "formats/csv.h"

#include "system/file.h"

#define PAPERS                                                                                     \
    "\\b(read ?me|licen[cs]es?|credits?|attributions?|copyright|checksums?|md 5|sha \\d+)\\b"
#define GUESSES "submi(ssion|t)|\\bpred(s|ict\\w*)?\\b"

static void free_file(void *pointer) {
    gsc_label_file *file = pointer;
    g_clear_pointer(&file->columns.labels, g_array_unref);
    gsc_sheet_clear(&file->sheet);
    g_free(file);
}

bool gsc_is_sidecar(const gsc_inventory *inventory, const char *path) {
    g_autofree char *stem = gsc_name_stem(path), *id = gsc_id_of(stem);
    return gsc_inventory_match(inventory, id) && gsc_purpose_of(path) == GSC_FOR_ANYTHING;
}

size_t gsc_images_mentioned(const gsc_inventory *inventory, const char *path) {
    size_t size = 0, count = 0;
    g_autofree char *bytes = gsc_file_read(path, GSC_CSV_LIMIT, &size, NULL);
    for (char *at = bytes, *end = NULL; bytes && at < bytes + size; at = end + 1) {
        end = at + strcspn(at, " \t\r\n,;|\"'<>=/\\");
        *end = '\0';
        g_autofree char *id = gsc_id_of(at);
        count += (gsc_file_is_item(at) || at[strspn(at, "0123456789")]) &&
                 gsc_inventory_match(inventory, id);
    }
    return count;
}

static gsc_label_file *add_file(const gsc_inventory *inventory, const char *path,
                                GPtrArray *files) {
    gsc_label_file *file = g_new0(gsc_label_file, 1);
    g_autofree char *stem = gsc_name_stem(path);
    file->sheet = gsc_sheet_read(inventory, path);
    file->columns.split = file->columns.group = -1;
    file->broken = file->sheet.faults.count;
    file->is_named = path == inventory->named;
    file->split = file->is_named ? inventory->named_split : gsc_name_split(stem);
    if (file->split == GSC_NO_SPLIT)
        file->split = gsc_path_split(gsc_inventory_name(inventory, path));
    file->sheet.standard &= inventory->named || !strchr(gsc_inventory_name(inventory, path), '/');
    g_ptr_array_add(files, file);
    return file;
}

static void judge(const gsc_inventory *inventory, gsc_label_file *file,
                  const gsc_label_file *leader) {
    gsc_sheet *sheet = &file->sheet;
    gsc_columns *columns = &file->columns;
    const bool is_twin =
        leader && sheet->headings && leader->sheet.headings &&
        g_strv_equal((const char **)sheet->headings, (const char **)leader->sheet.headings);
    if (is_twin) {
        sheet->path_column = leader->sheet.path_column;
        sheet->rival_column = leader->sheet.rival_column;
    }
    file->has_labels =
        file->broken && (file->is_named || gsc_images_mentioned(inventory, sheet->path) ||
                         (gsc_purpose_of(sheet->path) != GSC_FOR_ANYTHING &&
                          gsc_kind_of(sheet->path) != GSC_FILE_LIST));
    if (sheet->path_column < 0)
        return;
    GSC_EACH_ROW(row, sheet)
        row->split = file->split;
    *columns = gsc_columns_choose(inventory, sheet, leader ? &leader->sheet : NULL,
                                  leader ? &leader->columns : NULL);
    gsc_locate(inventory, sheet, columns->labels->len == 1 ? gsc_label_column(columns, 0) : -1);
    GSC_EACH_ROW(row, sheet)
        file->found += row->path || row->ambiguous;
    /* Beside a named file, one such as holdout.csv only keeps gsc from drawing a split. */
    if (!(file->found || file->is_named || is_twin || sheet->standard) ||
        (inventory->named && !file->is_named && file->split == GSC_NO_SPLIT))
        return;
    file->has_splits = file->split != GSC_NO_SPLIT || columns->split >= 0;
    file->has_labels |= columns->labels->len > 0;
}

/* Train's files lead, and among those the longest. */
static int leader_first(const void *first, const void *second) {
    static const int places[GSC_SPLIT_KINDS] = {1, 2, 4, [GSC_SPLIT_EVAL] = 3};
    const gsc_label_file *a = *(gsc_label_file *const *)first,
                         *b = *(gsc_label_file *const *)second;
    return a->split != b->split ? places[a->split] - places[b->split]
                                : (int)b->sheet.rows->len - (int)a->sheet.rows->len;
}

GPtrArray *gsc_label_files(const gsc_inventory *inventory) {
    GPtrArray *files = g_ptr_array_new_with_free_func(free_file);
    gsc_label_file *named = inventory->named ? add_file(inventory, inventory->named, files) : NULL;
    const bool is_whole =
        named &&
        (named->sheet.is_exact || (named->split == GSC_NO_SPLIT &&
                                   gsc_column_find(named->sheet.headings, GSC_COLUMN_SPLIT) >= 0));
    g_autoptr(GPtrArray) paths = gsc_inventory_others(inventory);
    for (size_t i = 0; !is_whole && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (gsc_file_is_sheet(path) && (named || !gsc_is_sidecar(inventory, path)) &&
            !gsc_stem_matches(path, PAPERS))
            add_file(inventory, path, files);
    }
    g_ptr_array_sort(files, leader_first);
    const gsc_label_file *leader = NULL;
    for (size_t i = 0; i < files->len; i++) {
        gsc_label_file *file = files->pdata[i];
        if (file->is_named || !gsc_stem_matches(file->sheet.path, GUESSES))
            judge(inventory, file,
                  file->split == GSC_SPLIT_TRAIN || file->split == GSC_NO_SPLIT ? NULL : leader);
        if (file->has_labels && !file->broken &&
            (!leader || (leader->split == GSC_NO_SPLIT && file->split == GSC_SPLIT_TRAIN)))
            leader = file;
    }
    return files;
}

char *gsc_label_files_text(const gsc_inventory *inventory, const GPtrArray *files) {
    enum { SHOWN = 6 };
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < MIN(files->len, SHOWN); i++) {
        const gsc_label_file *file = files->pdata[i];
        g_string_append_printf(text, "%s%s", i ? ", " : "",
                               gsc_inventory_name(inventory, file->sheet.path));
    }
    if (files->len > SHOWN)
        g_string_append_printf(text, " and %u more", files->len - SHOWN);
    return g_string_free(text, false);
}

static bool repeats(const void *first, const void *second) {
    const gsc_label_file *a = first, *b = second;
    if (a == b || a->split != b->split || b->is_named)
        return false;
    const size_t length = (size_t)(strrchr(b->sheet.path, '.') - b->sheet.path) + 1;
    return (strncmp(a->sheet.path, b->sheet.path, length) == 0 && a->found == b->found) ||
           (gsc_stem_matches(b->sheet.path, "train(ing)? ?val") &&
            !gsc_stem_matches(a->sheet.path, "train(ing)? ?val"));
}

bool gsc_label_files_are_distinct(const gsc_inventory *inventory, GPtrArray *files,
                                  gsc_problems *problems) {
    for (guint b = files->len; b-- > 0;)
        for (guint a = 0; a < files->len; a++)
            if (repeats(files->pdata[a], files->pdata[b])) {
                g_ptr_array_remove_index(files, b);
                break;
            }
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < files->len; i++) {
        const gsc_label_file *file = files->pdata[i];
        const bool is_whole = file->split == GSC_NO_SPLIT;
        g_autofree char *folder = g_path_get_dirname(file->sheet.path);
        if (g_hash_table_add(places, g_strdup_printf("%d %s", file->split, is_whole ? "" : folder)))
            continue;
        g_autofree char *choices = gsc_label_files_text(inventory, files);
        gsc_problems_add(problems, inventory->folder, 0,
                         "several lists are here for the %s%s; set dataset.path to one of %s. The "
                         "other splits' lists of the same kind are then read with it",
                         is_whole ? "same data set" : "split ",
                         is_whole ? "" : gsc_split_name(file->split), choices);
        return false;
    }
    return true;
}
