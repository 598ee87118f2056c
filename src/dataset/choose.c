#include "dataset/label_cells.h"
#include "dataset/readers.h"

/* A key for a column asks for label files. */
static gsc_layout layout_of(const gsc_dataset_options *options) {
    const bool has_column = gsc_is_set(options->path_column) || gsc_is_set(options->label_column);
    return !options->layout && has_column ? GSC_LAYOUT_LISTS : options->layout;
}

/* Whether label files sort their images as the class folders do, in every split. Counts the images
 * that both label, and sets `moves` if the files hold some out that the folders do not. */
static bool agree(const gsc_reading *lists, const gsc_reading *folders, size_t *shared,
                  bool *moves) {
    GPtrArray *rows = gsc_pile(lists->owner), *classes = gsc_pile(lists->owner);
    ptrdiff_t lead[GSC_SPLIT_KINDS] = {0}; /* of the shared images over the others */
    GSC_EACH(gsc_entry, item, lists->items) {
        const gsc_entry *twin = item->row ? gsc_reading_item_at(folders, item->path) : NULL;
        const gsc_class *class = twin ? gsc_class_of(twin) : NULL;
        const bool is_shared = class && class->is_trained; /* unlike test/images */
        lead[item->split] += is_shared ? 1 : -(item->row && item->path);
        if (!is_shared)
            continue;
        g_ptr_array_add(rows, (char *)item->row);
        g_ptr_array_add(classes, (char *)class->name);
        *moves |= item->split != twin->split && item->split != GSC_SPLIT_TRAIN;
    }
    bool holds = (*shared = rows->len) && gsc_sort_alike(rows, classes);
    for (gsc_split split = 0; split < GSC_SPLIT_KINDS; split++)
        holds &= lead[split] >= 0;
    return holds;
}

/* Files that only repeat the class folders are the same reading. Files that differ from them
 * overrule them if they are headed as labels and list most images. So does a standard CSV or JSON
 * whose classes are not the folders, however few it lists. Otherwise both remain. */
static gsc_reading *weigh(gsc_reading *lists, gsc_reading *folders, GPtrArray *sheets) {
    enum { PICK_LIMIT = 16 };
    const gsc_sheet *first = sheets->pdata[0];
    size_t shared = 0;
    bool moves = false, overrules = first->is_standard || (first->is_headed && !first->delimiter);
    const size_t picks = first->is_in_doubt ? MIN(first->labels->len, PICK_LIMIT) : 1;
    for (size_t k = 0; k < picks; k++)
        if (agree(k ? gsc_read_lists(lists->inventory, sheets, k) : lists, folders, &shared,
                  &moves))
            return first->is_in_doubt || !(moves || first->is_standard) ? folders : lists;
    GSC_EACH(gsc_class, class, lists->classes)
        overrules &= !g_hash_table_contains(folders->class_of_name, class->name);
    if (shared && !overrules && (!first->is_headed || 2 * shared < folders->items->len))
        gsc_doubt(lists, first->path,
                  "it sorts the images in another way than their folders do; "
                  "set dataset.layout=folders or dataset.layout=lists");
    return lists;
}

/* Asks the readers that the keys allow. If those ask for label files, and the files give only
 * splits, folders or XML may give the labels. A file that was named is read in any layout. */
static gsc_reading *ask(const gsc_inventory *inventory, const GPtrArray *sheets) {
    const gsc_dataset_options *options = inventory->options;
    const gsc_layout key = layout_of(options);
    const bool wants_lists = inventory->named || key == GSC_LAYOUT_LISTS;
    GPtrArray *labelled = gsc_pile(inventory->owner);
    bool has_splits = false;
    GSC_EACH(gsc_sheet, sheet, sheets) {
        has_splits |= sheet->has_splits;
        if (sheet->has_labels)
            g_ptr_array_add(labelled, sheet);
    }
    gsc_reading *lists =
        labelled->len && (wants_lists || !key) ? gsc_read_lists(inventory, labelled, 0) : NULL;
    if (wants_lists && (lists || !has_splits || gsc_is_set(options->label_column)))
        return lists;
    gsc_reading *xml = !key || key == GSC_LAYOUT_XML ? gsc_read_xml(inventory) : NULL;
    if (xml || key == GSC_LAYOUT_VOC || key == GSC_LAYOUT_XML)
        return xml;
    gsc_reading *folders = gsc_read_folders(inventory);
    if (!lists || !folders || folders->doubts->count || folders->faults->count)
        return lists ? lists : folders;
    return weigh(lists, folders, labelled);
}

/* Hugging Face's name for the images that are held out. They are test, or else val. */
static void settle_eval(gsc_reading *reading) {
    bool has[GSC_SPLIT_KINDS] = {false};
    GSC_EACH(gsc_entry, item, reading->items)
        has[item->split] = true;
    GSC_EACH(gsc_entry, item, reading->items)
        if (item->split == GSC_SPLIT_EVAL && !(has[GSC_SPLIT_TEST] && has[GSC_SPLIT_VAL]))
            item->split = has[GSC_SPLIT_TEST] ? GSC_SPLIT_VAL : GSC_SPLIT_TEST;
        else if (item->split == GSC_SPLIT_EVAL)
            gsc_reading_drop(reading, item, "of eval, beside val and test,");
}

static void complete(gsc_reading *reading, const GPtrArray *sheets) {
    const gsc_dataset_options *options = reading->options;
    const bool takes_splits = reading->layout != GSC_LAYOUT_VOC && !reading->is_exact;
    const char *key = reading->is_exact ? NULL : options->split_column;
    bool has_column = !gsc_is_set(key) || gsc_is_none(key);
    GSC_EACH(gsc_sheet, sheet, sheets) {
        has_column |= sheet->splits != NULL;
        /* Labels that the folders repeat, or that a key overrules, are accounted for too. */
        const bool is_passed =
            reading->layout == GSC_LAYOUT_FOLDERS && (!sheet->has_splits || options->layout);
        sheet->is_used = sheet->has_labels && (reading->layout == GSC_LAYOUT_LISTS || is_passed);
    }
    if (takes_splits && !reading->faults->count && !reading->doubts->count && !gsc_is_none(key))
        gsc_overlay_splits(reading, sheets);
    settle_eval(reading);
    gsc_overlay_groups(reading, sheets);
    if (takes_splits && !reading->faults->count)
        gsc_check_unread_files(reading, sheets);
    if (!has_column && !reading->faults->count && reading->items->len)
        gsc_flaw(reading, "dataset.split_column: the label files have no column '%s'", key);
}

gsc_reading *gsc_choose_reading(const gsc_inventory *inventory) {
    const gsc_dataset_options *options = inventory->options;
    const bool may_be_voc = !inventory->named && layout_of(options) <= GSC_LAYOUT_VOC;
    gsc_reading *voc = may_be_voc ? gsc_read_voc(inventory) : NULL;
    /* No other reading could overrule VOC's, so its many lists are not read a second time. */
    const bool needs_sheets = !voc || gsc_is_set(options->group_column);
    const GPtrArray *sheets =
        needs_sheets ? gsc_label_files(inventory) : gsc_pile(inventory->owner);
    gsc_reading *none = gsc_reading_new(inventory, GSC_LAYOUT_AUTO);
    gsc_reading *reading = voc ? voc : ask(inventory, sheets);
    complete(reading = reading ? reading : none, sheets);
    if (reading == none && !none->doubts->count && options->layout)
        gsc_doubt(none, inventory->folder, "it does not fit dataset.layout=%s",
                  gsc_layout_names[options->layout]);
    if (reading == none && !none->doubts->count)
        gsc_doubt(none, inventory->folder,
                  "not a data set of %s: expected a folder for each of two or more classes, a "
                  "label file, an XML file for each image, or VOC's ImageSets/Main. For any other "
                  "layout, " GSC_WRITE_A_CSV,
                  options->npy ? ".npy files" : "images (for .npy files, set descriptor.type=npy)");
    if (reading->doubts->count) {
        none->faults = reading->doubts;
        reading = none;
    }
    /* A folder that cannot be read does not matter if label files have named all the images. */
    if (!voc && (reading->faults->count ? !inventory->named : reading->layout != GSC_LAYOUT_LISTS))
        gsc_problems_copy(reading->faults, &gsc_inventory_images(inventory)->faults);
    return reading;
}
