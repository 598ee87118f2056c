#include "dataset/unread_files.h"

#include "dataset/label_files.h"
#include "dataset/words.h"
#include "system/file.h"

enum { TEXT_LIMIT = 1 << 28 };

static bool matches(const char *pattern, const char *text) {
    return text && g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool holds(const char *path, const char *pattern) {
    g_autofree char *text = gsc_file_read(path, TEXT_LIMIT, &(size_t){0}, NULL);
    return matches(pattern, text);
}

/* What an unused file seems to be for. It must be named for that, and have a row for many of the
 * images, unless gsc cannot look into it. The export of a labelling tool may have any name. */
static gsc_purpose purpose_of(const gsc_inventory *inventory, const char *path,
                              const gsc_label_file *file) {
    const gsc_file_kind kind = gsc_kind_of(path);
    const gsc_purpose purpose = gsc_purpose_of(path);
    const size_t rows = file ? file->sheet.rows->len : 0;
    if (file && file->found && gsc_stem_matches(path, GSC_VAGUE_SPLIT "|partition|split"))
        return GSC_FOR_SPLITS;
    if (file && purpose == GSC_FOR_SPLITS)
        return rows + (file->sheet.headings != NULL) > 1 ? purpose : GSC_FOR_ANYTHING;
    if (inventory->named)
        return GSC_FOR_ANYTHING;
    const size_t images = gsc_inventory_images(inventory)->ids->len;
    if (purpose != GSC_FOR_ANYTHING &&
        (file ? file->sheet.width > 1 && 2 * rows >= images
              : matches("\\.(mat|xlsx?|ods|parquet|feather|xml)$", path) ||
                    (matches("(/[^./]*|\\.(flist|files|dat|data|tab|labels?|ids|split))$", path) &&
                     gsc_images_mentioned(inventory, path))))
        return purpose;
    return (kind == GSC_FILE_XML || kind == GSC_FILE_JSON) &&
                   holds(path, "label|class|categor|annotat|region|<tag|\"tags?\"") &&
                   2 * gsc_images_mentioned(inventory, path) >= images
               ? GSC_FOR_LABELS
               : GSC_FOR_ANYTHING;
}

/* With a test split given, only a file that may be val counts. Beside train.csv, a test.csv without
 * labels may name images that are not here. */
static void check_for_split(gsc_reading *reading, const char *path, const gsc_label_file *file) {
    const bool has_test = gsc_reading_has_split(reading, GSC_SPLIT_TEST);
    const bool may_be_val = gsc_stem_matches(path, GSC_VAGUE_SPLIT "|\\b(e?val|dev)") &&
                            reading->options->layout == GSC_LAYOUT_AUTO;
    if (gsc_is_none(reading->options->split_column) ||
        (has_test && (!may_be_val || gsc_reading_has_split(reading, GSC_SPLIT_VAL))) ||
        (reading->layout == GSC_LAYOUT_LISTS && (!file || file->split != GSC_NO_SPLIT)))
        return;
    gsc_problems_add(
        &reading->doubts, path, 0,
        "it seems to give a split, but gsc cannot tell which, or of which images. "
        "Name such files for train, val or test, with an image on each line, or set %s",
        has_test ? "dataset.layout to pass it over"
                 : "dataset.split_column=none to draw the splits");
}

/* Why a file gives no labels. */
static void explain(gsc_reading *reading, const char *path, const gsc_label_file *file) {
    const gsc_dataset_options *options = reading->options;
    const bool has_images =
        file && file->columns.labels && (file->found || !file->columns.labels->len);
    const char *key = has_images ? options->label_column : options->path_column;
    g_autofree char *shown = file ? gsc_sheet_show(&file->sheet) : NULL;
    if (!file)
        gsc_problems_add(
            &reading->doubts, path, 0,
            "it seems to hold labels, in a form that gsc does not read. " GSC_FOLDERS_OR_CSV);
    else if (gsc_is_set(key))
        gsc_problems_add(&reading->doubts, path, 0,
                         "it has no column '%s', which dataset.%s_column names (%s)", key,
                         has_images ? "label" : "path", shown);
    else
        gsc_problems_add(&reading->doubts, path, 0,
                         "no column %s (%s); set %sdataset.label_column%s",
                         has_images ? "seems to hold their labels" : "names the images", shown,
                         has_images ? "" : "dataset.images, dataset.path_column and ",
                         reading->doubts.count ? "" : ". " GSC_FOLDERS_OR_CSV);
}

/* YOLO, KITTI and labelme keep a file for each image. Captions and cameras' notes do no harm. */
static void check_sidecars(gsc_reading *reading, const GPtrArray *sidecars) {
    enum { SAMPLE = 200 };
    for (size_t i = 0; i < sidecars->len && !reading->doubts.count &&
                       2 * sidecars->len >= gsc_inventory_images(reading->inventory)->ids->len;
         i += 1 + sidecars->len / SAMPLE)
        if (holds(sidecars->pdata[i],
                  "\"(shapes|objects|annotations?|labels?|class(es)?|category)\"\\s*:|"
                  "\\A\\s*\\S+([ \\t,]+-?[\\d.e-]+){4}|\\A\\s*\\w+\\s*\\z"))
            gsc_problems_add(
                &reading->doubts, sidecars->pdata[i], 0,
                "the labels seem to be in a file for each image, as in YOLO's layout, and gsc "
                "reads such files only as VOC's XML. " GSC_FOLDERS_OR_CSV);
}

static void check_file(gsc_reading *reading, const char *path, const gsc_label_file *file,
                       bool lacks_labels) {
    const gsc_inventory *inventory = reading->inventory;
    const gsc_file_kind kind = gsc_kind_of(path);
    const bool is_stuck = reading->layout == GSC_LAYOUT_AUTO,
               is_used = file && (file->has_splits || file->columns.group >= 0);
    const gsc_purpose purpose =
        is_used && kind != GSC_FILE_JSON ? GSC_FOR_ANYTHING : purpose_of(inventory, path, file);
    const bool is_table = file && file->sheet.width > 1 && (file->found || kind == GSC_FILE_TABLE);
    if ((purpose == GSC_FOR_LABELS && lacks_labels) ||
        (is_stuck && (inventory->named ? path == inventory->named : is_table)))
        explain(reading, path, file);
    else if (purpose == GSC_FOR_SPLITS && !is_used && !is_stuck)
        check_for_split(reading, path, file);
    if (kind == GSC_FILE_TABLE && !is_used && !inventory->named &&
        reading->options->layout == GSC_LAYOUT_AUTO)
        gsc_reading_leave_out(reading, path, "that are tables but give no labels");
    /* macOS keeps a folder's icon in a file named "Icon" and a carriage return. */
    if (kind == GSC_FILE_OTHER && reading->layout != GSC_LAYOUT_LISTS &&
        strchr(gsc_inventory_name(inventory, path), '/') &&
        !matches("\\.(md|db|ini|ya?ml)$|/Icon\\r?$", path))
        gsc_reading_leave_out(reading, path, "without a known extension");
}

void gsc_check_unread_files(gsc_reading *reading, const GPtrArray *files) {
    const gsc_inventory *inventory = reading->inventory;
    const bool lacks_labels =
        reading->options->layout == GSC_LAYOUT_AUTO &&
        (reading->layout == GSC_LAYOUT_AUTO || reading->layout == GSC_LAYOUT_FOLDERS);
    for (size_t i = 0; i < files->len; i++) {
        const gsc_label_file *file = files->pdata[i];
        if (!g_hash_table_contains(reading->files, file) && !(file->has_labels && file->has_splits))
            check_file(reading, file->is_named ? inventory->named : file->sheet.path, file,
                       lacks_labels);
    }
    g_autoptr(GPtrArray) others = gsc_inventory_others(inventory);
    g_autoptr(GPtrArray) sidecars = g_ptr_array_new();
    for (size_t i = 0; !inventory->named && i < others->len; i++) {
        char *path = others->pdata[i];
        if (gsc_kind_of(path) == GSC_FILE_OTHER || !gsc_is_sidecar(inventory, path)) {
            if (!gsc_file_is_sheet(path))
                check_file(reading, path, NULL, lacks_labels);
        } else if (gsc_file_is_sheet(path)) {
            g_ptr_array_add(sidecars, path);
        } else if (reading->layout != GSC_LAYOUT_XML &&
                   reading->options->layout == GSC_LAYOUT_AUTO) {
            gsc_reading_leave_out(reading, path, "of XML that most images lack in VOC's form");
        }
    }
    if (lacks_labels)
        check_sidecars(reading, sidecars);
}
