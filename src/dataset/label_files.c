#include "dataset/readers.h"
#include "formats/csv.h"
#include "system/file.h"

/* Files with such names are read only if dataset.path names them. */
#define NO_LABELS                                                                                  \
    "\\b(read ?me|licen[cs]es?|credits?|attributions?|copyright|checksums?|md 5|sha \\d+|"         \
    "pred(s|ict\\w*)?)\\b|submi(ssion|t)|^notes$"

size_t gsc_images_mentioned(const gsc_sheet *sheet) {
    size_t size = 0, count = 0;
    g_autofree char *bytes = gsc_file_read(sheet->path, GSC_CSV_LIMIT, &size, NULL);
    for (char *at = bytes, *end = NULL; bytes && at < bytes + size; at = end + 1) {
        *(end = at + strcspn(at, " \t\r\n,;|\"'<>=/\\")) = '\0';
        count += (gsc_file_is_item(at) || at[strspn(at, "0123456789")]) &&
                 gsc_inventory_match(sheet->inventory, at, 0);
    }
    return count;
}

static gsc_sheet *read_sheet(const gsc_inventory *inventory, const char *path) {
    gsc_owner *owner = inventory->owner;
    const char *folder = gsc_keep(owner, g_path_get_dirname(path));
    const char *name = gsc_inventory_name(inventory, path);
    g_autofree char *stem = gsc_file_stem(path);
    const gsc_split own = path == inventory->named ? inventory->named_split : gsc_name_split(stem);
    gsc_sheet *sheet = GSC_NEW(
        owner, gsc_sheet, owner, inventory, inventory->options, NULL, path, folder,
        gsc_is_set(inventory->options->images) ? inventory->image_folder : folder,
        own == GSC_NO_SPLIT ? gsc_path_split(name) : own, gsc_new_problems(owner, true),
        .rows = gsc_pile(owner), .labels = gsc_pile(owner), .is_named = path == inventory->named);
    sheet->is_sidecar = !inventory->named &&
                        (gsc_file_is_sheet(path) || gsc_matches(path, GSC_XML)) &&
                        gsc_inventory_match(inventory, stem, 0) && !gsc_purpose_of(path);
    if (sheet->is_named ||
        (gsc_file_is_sheet(path) && !sheet->is_sidecar && !gsc_stem_matches(path, NO_LABELS)))
        (gsc_matches(path, GSC_JSON) ? gsc_sheet_read_json : gsc_sheet_read_text)(sheet);
    gsc_sheet_measure(sheet);
    sheet->is_broken = sheet->faults->count;
    sheet->is_standard &= inventory->named || gsc_matches(name, "(?i)^[^/]*\\.[ct]sv$");
    if ((sheet->is_exact = gsc_usual_column(sheet, GSC_IDS))) {
        /* A run's earlier output is set aside in replaced/HASH, with the names that it had. */
        g_autofree char *whole = g_canonicalize_filename(folder, inventory->here);
        const bool moved = gsc_matches(whole, "/replaced/[0-9a-f]{12}$");
        sheet->start = gsc_format(owner, "%s%s", folder, moved ? "/../.." : "");
        sheet->options =
            GSC_NEW(owner, gsc_dataset_options, .group_column = *gsc_usual_headings[GSC_GROUPS]);
    }
    return sheet;
}

/* A short table that gives each number another name lists the classes, though 1.jpg may exist. */
static bool is_legend(const gsc_sheet *sheet, const gsc_column *labels) {
    return !sheet->is_named && !sheet->has_splits && !sheet->paths->has_text &&
           labels->distinct == sheet->rows->len &&
           2 * labels->distinct < gsc_inventory_images(sheet->inventory)->ids->len;
}

/* The sheet has the leader's column of labels, or none that the leader lacks. */
static bool is_model_of(const gsc_sheet *leader, const gsc_sheet *sheet) {
    if (!leader || !leader->headings != !sheet->headings ||
        !gsc_sheet_column(sheet, leader->paths->key))
        return false;
    bool fits = sheet->headings || leader->columns->len == sheet->columns->len;
    GSC_EACH(gsc_column, column, sheet->columns)
        fits &= gsc_sheet_column(leader, column->key) != NULL;
    const gsc_column *labels = leader->labels->pdata[0];
    return fits || (!leader->is_one_hot && gsc_heading_find(sheet->headings, labels->heading) >= 0);
}

static void judge(gsc_sheet *sheet, const gsc_sheet *leader) {
    const bool is_meant = sheet->is_named || (gsc_purpose_of(sheet->path) &&
                                              gsc_matches(sheet->path, GSC_CSV "|" GSC_JSON));
    sheet->has_labels = sheet->is_broken && (is_meant || gsc_images_mentioned(sheet));
    sheet->model = is_model_of(leader, sheet) ? leader : NULL;
    gsc_choose_path_column(sheet);
    if (!sheet->paths)
        return;
    gsc_choose_columns(sheet, leader);
    gsc_locate(sheet);
    sheet->is_headed |= sheet->is_standard;
    /* Beside a named file, one such as holdout.csv only keeps gsc from drawing a split. */
    const bool is_vague = sheet->inventory->named && sheet->split == GSC_NO_SPLIT;
    if (sheet->is_named ||
        (!is_vague && (sheet->found || sheet->is_standard || (sheet->model && sheet->headings)))) {
        sheet->has_splits = sheet->split != GSC_NO_SPLIT || sheet->splits;
        sheet->has_labels |= sheet->labels->len && !is_legend(sheet, sheet->labels->pdata[0]);
    }
}

/* Train's files lead, and among those the longest. */
static int leader_first(const void *first, const void *second) {
    static const int places[GSC_SPLIT_KINDS] = {0, 2, 4, 1, 3};
    const gsc_sheet *a = *(gsc_sheet *const *)first, *b = *(gsc_sheet *const *)second;
    return a->split != b->split ? places[a->split] - places[b->split]
                                : (int)b->rows->len - (int)a->rows->len;
}

GPtrArray *gsc_label_files(const gsc_inventory *inventory) {
    GPtrArray *sheets = gsc_pile(inventory->owner);
    GSC_EACH(char, path, inventory->others) {
        gsc_sheet *sheet = read_sheet(inventory, path);
        g_ptr_array_add(sheets, sheet);
        if (sheet->is_named && (sheet->is_exact || (sheet->split == GSC_NO_SPLIT &&
                                                    gsc_usual_column(sheet, GSC_SPLITS))))
            break; /* it is the whole data set */
    }
    const GPtrArray *files =
        inventory->named ? NULL : gsc_inventory_below(inventory, inventory->folder)->files;
    for (guint i = 0; files && i < files->len; i++)
        if (!gsc_file_is_item(files->pdata[i]))
            g_ptr_array_add(sheets, read_sheet(inventory, files->pdata[i]));
    g_ptr_array_sort(sheets, leader_first);
    const gsc_sheet *leader = NULL;
    bool has_heading = false;
    GSC_EACH(gsc_sheet, sheet, sheets) {
        const bool is_held_out = sheet->split != GSC_SPLIT_TRAIN && sheet->split != GSC_NO_SPLIT;
        judge(sheet, is_held_out ? leader : NULL);
        leader = !leader && sheet->has_labels && !sheet->is_broken ? sheet : leader;
        has_heading |= sheet->has_labels && sheet->is_headed && !is_held_out;
    }
    /* Beside a file that is headed as labels, a table of no split that is not has other facts. */
    GSC_EACH(gsc_sheet, sheet, sheets)
        sheet->has_labels &= !has_heading || sheet->is_headed || sheet->is_broken ||
                             sheet->is_named || sheet->split != GSC_NO_SPLIT;
    return sheets;
}

/* A file that is named for no split may list train or all images. So it is read only beside files
 * of val and test, for which it must leave images. */
static gboolean competes_with(const void *first, const void *second) {
    const gsc_sheet *a = first, *b = second;
    if (a == b || b->split != GSC_NO_SPLIT)
        return a != b && a->split == b->split && g_str_equal(a->folder, b->folder);
    return a->split == GSC_NO_SPLIT ||
           (a->has_labels && (a->split == GSC_SPLIT_TRAIN ||
                              b->found == gsc_inventory_images(b->inventory)->ids->len));
}

const char *gsc_label_files_named(gsc_reading *reading, GPtrArray *sheets) {
    const char *names = "";
    bool is_crowded = false;
    GSC_EACH(gsc_sheet, sheet, sheets) {
        is_crowded |= g_ptr_array_find_with_equal_func(sheets, sheet, competes_with, NULL);
        const char *name = gsc_inventory_name(sheet->inventory, sheet->path);
        names = gsc_format(sheet->owner, "%.200s, %s", names, strlen(names) > 200 ? "..." : name);
    }
    if (is_crowded)
        gsc_doubt(reading, reading->inventory->folder,
                  "several lists are here for the same images; set dataset.path to one of %s. The "
                  "other splits' lists are then read with it, unless dataset.split_column=none",
                  names + 2);
    return names + 2;
}
