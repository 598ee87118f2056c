#include "dataset/label_cells.h"
#include "dataset/readers.h"
#include "formats/csv.h"
#include "system/file.h"

#define UNREAD_FORMAT "(?i)\\.(mat|xlsx?|ods|parquet|feather|xml)$"
#define UNREAD_TEXT "(?i)(/[^./]*|\\.(flist|files|dat|data|tab|labels?|ids|split))$"
#define EXPORTED_LABELS "(?i)label|class|categor|annotat|region|<tag|\"tags?\""
/* YOLO, KITTI and labelme keep a file for each image. Captions and cameras' notes do no harm. */
#define LABELS_OF_ONE_IMAGE                                                                        \
    "(?i)\"(shapes|objects|annotations?|labels?|class(es)?|category)\"\\s*:|"                      \
    "\\A\\s*\\S+([ \\t,]+-?[\\d.e-]+){4}|\\A\\s*\\w+\\s*\\z"
#define LIKE_VAL GSC_VAGUE_SPLIT "|\\b(e?val|dev)"
#define ONE_CLASS "\\A(\\w+)(?: .*(?:\\n\\1 .*)*)?\\s*\\z|(?s).*"
/* macOS keeps a folder's icon in a file named "Icon" and a carriage return. */
#define HARMLESS "(?i)^(?!.*[ct]sv$)[^/]*$|\\.(md|db|ini|ya?ml|txt|li?st|\\w*jsonl?)$|/Icon\\r?$"

static char *text_of(const gsc_sheet *sheet) {
    char *text = gsc_file_read(sheet->path, GSC_CSV_LIMIT, &(size_t){0}, NULL);
    return text ? text : g_strdup("");
}

/* How many images have a file of their own with labels. None count if, as YOLO's may, those name
 * one class for each folder. */
static size_t count_sidecars(gsc_owner *owner, const GPtrArray *sheets) {
    GPtrArray *classes = gsc_pile(owner), *folders = gsc_pile(owner);
    bool has_labels = false;
    GSC_EACH(gsc_sheet, sheet, sheets)
        if (sheet->is_sidecar) {
            g_autofree char *text = text_of(sheet);
            has_labels |= gsc_matches(text, LABELS_OF_ONE_IMAGE);
            g_ptr_array_add(classes, gsc_keep(owner, gsc_replace(text, ONE_CLASS, "\\1")));
            g_ptr_array_add(folders, gsc_keep(owner, g_path_get_basename(sheet->folder)));
        }
    const bool vary = has_labels && !gsc_count_matches(classes, "^$") &&
                      strcmp(folders->pdata[0], folders->pdata[folders->len - 1]) != 0;
    return !has_labels || (vary && gsc_sort_alike(classes, folders)) ? 0 : classes->len;
}

/* What an unused file seems to be for. It must be named for that, and have a row for many of the
 * images, unless gsc cannot look into it. The export of a labelling tool may have any name. */
static gsc_purpose purpose_of(const gsc_sheet *sheet, size_t sidecars) {
    const char *path = sheet->path;
    const gsc_purpose purpose = gsc_purpose_of(path);
    const size_t rows = sheet->rows->len;
    if ((sheet->found && gsc_stem_matches(path, GSC_VAGUE_SPLIT "|partition|split")) ||
        (purpose == GSC_FOR_SPLITS && rows + (sheet->headings != NULL) > 1))
        return GSC_FOR_SPLITS;
    if (sheet->inventory->named)
        return GSC_FOR_ANYTHING;
    const size_t half = (gsc_inventory_images(sheet->inventory)->ids->len + 1) / 2;
    if (purpose && ((sheet->columns->len > 1 && rows >= half) || gsc_matches(path, UNREAD_FORMAT) ||
                    (gsc_matches(path, UNREAD_TEXT) && gsc_images_mentioned(sheet))))
        return purpose;
    if (sheet->is_sidecar || !gsc_matches(path, GSC_XML "|" GSC_JSON))
        return sheet->is_sidecar && sidecars >= half ? GSC_FOR_LABELS : GSC_FOR_ANYTHING;
    g_autofree char *text = text_of(sheet);
    const bool has_labels = gsc_matches(text, EXPORTED_LABELS);
    return has_labels && gsc_images_mentioned(sheet) >= half ? GSC_FOR_LABELS : GSC_FOR_ANYTHING;
}

/* With a test split given, only a file that may be val counts. Beside train.csv, a test.csv without
 * labels may name images that are not here. */
static void check_for_split(gsc_reading *reading, const gsc_sheet *sheet) {
    const bool has_test = gsc_reading_has_split(reading, GSC_SPLIT_TEST);
    const bool may_be_val = !reading->options->layout && gsc_stem_matches(sheet->path, LIKE_VAL) &&
                            !gsc_reading_has_split(reading, GSC_SPLIT_VAL);
    if (!gsc_is_none(reading->options->split_column) && (!has_test || may_be_val) &&
        (reading->layout != GSC_LAYOUT_LISTS || (sheet->rows->len && sheet->split == GSC_NO_SPLIT)))
        gsc_doubt(reading, sheet->path,
                  "it seems to give a split. Name it for train, val or test, with an image on each "
                  "line, or set dataset.%s",
                  has_test ? "layout" : "split_column=none");
}

/* Why a file gives no labels. */
static void explain(gsc_reading *reading, const gsc_sheet *sheet) {
    const bool has_images = sheet->paths && (sheet->found || !sheet->labels->len);
    const char *key = has_images ? sheet->options->label_column : sheet->options->path_column;
    const char *why = "it seems to hold labels, but gsc reads only CSV, lists and JSON, and a file "
                      "for each image only as VOC's XML";
    if (sheet->is_named || (gsc_file_is_sheet(sheet->path) && !sheet->is_sidecar))
        why = gsc_format(sheet->owner, "no column %s%s (%s); set dataset.%s",
                         gsc_is_set(key) ? gsc_format(sheet->owner, "'%s' ", key) : "",
                         has_images ? "seems to hold their labels" : "names the images",
                         gsc_sheet_show(sheet),
                         has_images ? "label_column" : "images or dataset.path_column");
    gsc_problems_copy(reading->doubts, sheet->faults);
    gsc_doubt(reading, sheet->path, "%s. " GSC_FOLDERS_OR_CSV, why);
}

void gsc_check_unread_files(gsc_reading *reading, const GPtrArray *sheets) {
    const gsc_inventory *inventory = reading->inventory;
    const gsc_layout layout = reading->layout;
    const bool is_stuck = layout == GSC_LAYOUT_AUTO;
    const bool lacks_labels =
        !reading->options->layout && (is_stuck || layout == GSC_LAYOUT_FOLDERS);
    const size_t sidecars = lacks_labels ? count_sidecars(reading->owner, sheets) : 0;
    GSC_EACH(gsc_sheet, sheet, sheets) {
        const bool has_use = sheet->has_splits || sheet->groups;
        if (sheet->is_used || reading->doubts->count ||
            (sheet->is_sidecar && layout == GSC_LAYOUT_XML))
            continue;
        const bool is_known = has_use && (sheet->has_labels || !gsc_matches(sheet->path, GSC_JSON));
        const gsc_purpose purpose = is_known ? GSC_FOR_ANYTHING : purpose_of(sheet, sidecars);
        const bool is_table = sheet->found || gsc_matches(sheet->path, GSC_CSV);
        if ((purpose == GSC_FOR_LABELS && lacks_labels) ||
            (is_stuck && (inventory->named ? sheet->is_named : is_table)))
            explain(reading, sheet);
        else if (purpose == GSC_FOR_SPLITS && !has_use && !is_stuck)
            check_for_split(reading, sheet);
        if (!has_use && !inventory->named &&
            !gsc_matches(gsc_inventory_name(inventory, sheet->path), HARMLESS))
            gsc_reading_leave_out(reading, sheet->path, "that give neither images nor labels");
    }
}
