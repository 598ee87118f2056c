#include "dataset/choose.h"

#include "dataset/label_cells.h"
#include "dataset/label_files.h"
#include "dataset/readers.h"
#include "dataset/unread_files.h"

static bool allows(const gsc_dataset_options *options, gsc_layout layout) {
    if (options->layout == GSC_LAYOUT_AUTO &&
        (gsc_is_set(options->path_column) || gsc_is_set(options->label_column)))
        return layout == GSC_LAYOUT_LISTS;
    return options->layout == GSC_LAYOUT_AUTO || options->layout == layout;
}

/* Asks the readers that the keys allow. If those ask for label files, and the files give only
 * splits, folders or XML may give the labels. A file that was named is read in any layout. */
static void gather(const gsc_inventory *inventory, const GPtrArray *files, GPtrArray *readings) {
    const gsc_dataset_options *options = inventory->options;
    const bool wants_lists =
        inventory->named || (allows(options, GSC_LAYOUT_LISTS) && !allows(options, GSC_LAYOUT_XML));
    bool has_splits = false;
    for (size_t i = 0; i < files->len; i++)
        has_splits |= ((const gsc_label_file *)files->pdata[i])->has_splits;
    if (wants_lists || allows(options, GSC_LAYOUT_LISTS))
        gsc_read_lists(inventory, files, readings);
    if (wants_lists && (readings->len || !has_splits || gsc_is_set(options->label_column)))
        return;
    if (allows(options, GSC_LAYOUT_XML))
        gsc_read_xml(inventory, readings);
    if (options->layout != GSC_LAYOUT_VOC && options->layout != GSC_LAYOUT_XML)
        gsc_read_folders(inventory, readings);
}

/* Whether the rows of label files sort their images as the class folders do. Counts in `shared` the
 * images that both label, and sets `moves` if the files hold some out that the folders do not. */
static bool agree(const gsc_reading *lists, const gsc_reading *folders, size_t *shared,
                  bool *moves) {
    g_auto(gsc_pairing) pairing = gsc_pairing_new();
    g_autofree bool *trained = g_new0(bool, folders->classes->len + 1);
    GSC_EACH_ITEM(item, folders)
        if (item->marks->len && item->split == GSC_SPLIT_TRAIN)
            trained[gsc_mark_at(item, 0).class] = true;
    ptrdiff_t lead[GSC_SPLIT_KINDS] = {0}; /* of the shared images over the others */
    GSC_EACH_ITEM(item, lists) {
        const gsc_reading_item *twin =
            item->listed ? gsc_reading_item_at(folders, item->path) : NULL;
        const bool is_shared = twin && twin->marks->len && trained[gsc_mark_at(twin, 0).class];
        lead[item->split] += is_shared ? 1 : -(item->listed && item->path);
        if (!is_shared) /* as in test/images */
            continue;
        g_autofree char *labels = gsc_item_labels_text(item);
        gsc_pairing_add(&pairing, labels, folders->classes->pdata[gsc_mark_at(twin, 0).class]);
        ++*shared;
        *moves |= item->split != twin->split && item->split != GSC_SPLIT_TRAIN;
    }
    for (gsc_split split = 0; split < GSC_SPLIT_KINDS; split++)
        pairing.holds &= lead[split] >= 0;
    return pairing.holds && *shared;
}

/* Files that only repeat the class folders are the same reading. Files that differ from them
 * overrule them if they are headed as labels and list most images. So does a standard CSV whose
 * classes are not the folders, however few it lists. Otherwise both remain. */
static gsc_reading *weigh(const GPtrArray *readings) {
    gsc_reading *lists = readings->pdata[0], *folders = readings->pdata[readings->len - 1];
    if (lists == folders || folders->layout != GSC_LAYOUT_FOLDERS || folders->doubts.count ||
        folders->faults.count)
        return lists;
    size_t shared = 0;
    bool moves = false;
    for (size_t i = 0; i + 1 < readings->len; i++) {
        shared = 0;
        if (agree(readings->pdata[i], folders, &shared, &moves))
            return readings->len > 2 || !(moves || lists->support == GSC_BY_STANDARD) ? folders
                                                                                      : lists;
    }
    bool overrules = lists->support == GSC_BY_STANDARD;
    for (size_t k = 0; k < lists->classes->len; k++)
        overrules &= !g_hash_table_contains(folders->class_of_name, lists->classes->pdata[k]);
    if (shared && !overrules &&
        (lists->support == GSC_BY_LOOKS || 2 * shared < folders->items->len))
        gsc_problems_add(&lists->doubts, lists->inventory->folder, 0,
                         "the folders may be the classes, but %s sorts the images in another way; "
                         "set dataset.layout=folders or dataset.layout=lists",
                         lists->description->str);
    return lists;
}

/* Takes the best of the readings out of the list. */
static gsc_reading *pick(const gsc_inventory *inventory, GPtrArray *readings) {
    gsc_reading *best =
        readings->len ? NULL : gsc_reading_new(inventory, GSC_LAYOUT_AUTO, GSC_BY_LOOKS, readings);
    for (size_t i = 0; i < readings->len; i++)
        if (((gsc_reading *)readings->pdata[i])->support == GSC_BY_FORMAT)
            best = readings->pdata[i];
    guint index = 0;
    g_ptr_array_find(readings, best ? best : weigh(readings), &index);
    return g_ptr_array_steal_index(readings, index);
}

static void refuse(gsc_reading *reading) {
    const gsc_dataset_options *options = reading->options;
    const gsc_inventory *inventory = reading->inventory;
    if (options->layout != GSC_LAYOUT_AUTO)
        gsc_problems_add(&reading->doubts, inventory->folder, 0,
                         "it does not fit dataset.layout=%s", gsc_layout_names[options->layout]);
    else
        gsc_problems_add(
            &reading->doubts, inventory->folder, 0,
            "not a data set of %s%s: expected a folder for each of two or more classes, a "
            "label file, an XML file for each image, or VOC's ImageSets/Main. For any "
            "other layout, " GSC_WRITE_A_CSV,
            options->npy ? ".npy files" : "images",
            options->npy || gsc_inventory_images(inventory)->ids->len
                ? ""
                : " (for .npy files, set descriptor.type=npy)");
}

/* Hugging Face's name for the images that are held out. They are test, or else val. */
static void settle_eval(gsc_reading *reading) {
    bool has[GSC_SPLIT_KINDS] = {false};
    GSC_EACH_ITEM(item, reading)
        has[item->split] = true;
    GSC_EACH_ITEM(item, reading)
        if (item->split == GSC_SPLIT_EVAL && !(has[GSC_SPLIT_TEST] && has[GSC_SPLIT_VAL]))
            item->split = has[GSC_SPLIT_TEST] ? GSC_SPLIT_VAL : GSC_SPLIT_TEST;
        else if (item->split == GSC_SPLIT_EVAL)
            gsc_reading_drop(reading, item, "of eval, beside val and test,");
}

static void complete(gsc_reading *reading, const GPtrArray *files) {
    const gsc_dataset_options *options = reading->options;
    const bool takes_splits = reading->layout != GSC_LAYOUT_VOC && !reading->is_exact;
    bool has_column = !gsc_is_set(options->split_column) || gsc_is_none(options->split_column) ||
                      reading->is_exact;
    for (size_t i = 0; i < files->len; i++) {
        gsc_label_file *file = files->pdata[i];
        has_column |= file->columns.split >= 0;
        /* Labels that the folders repeat, or that a key overrules, are accounted for. */
        if (file->has_labels && reading->layout == GSC_LAYOUT_FOLDERS &&
            (!file->has_splits || options->layout != GSC_LAYOUT_AUTO))
            g_hash_table_add(reading->files, file);
    }
    if (takes_splits && !reading->faults.count && !reading->doubts.count &&
        !gsc_is_none(options->split_column))
        gsc_overlay_splits(reading, files);
    settle_eval(reading);
    gsc_overlay_groups(reading, files);
    if (takes_splits && !reading->faults.count)
        gsc_check_unread_files(reading, files);
    if (!has_column && !reading->faults.count && reading->items->len)
        gsc_problems_add(&reading->faults, reading->inventory->folder, 0,
                         "the label files have no column '%s', which dataset.split_column names",
                         options->split_column);
}

gsc_reading *gsc_choose_reading(const gsc_inventory *inventory, GPtrArray **files) {
    const gsc_dataset_options *options = inventory->options;
    g_autoptr(GPtrArray) readings =
        g_ptr_array_new_with_free_func((GDestroyNotify)gsc_reading_free);
    if (!inventory->named && allows(options, GSC_LAYOUT_VOC))
        gsc_read_voc(inventory, readings);
    /* No other reading could overrule VOC's, so its many lists are not read a second time. */
    const bool is_voc = readings->len > 0;
    *files = is_voc && !gsc_is_set(options->group_column) ? g_ptr_array_new()
                                                          : gsc_label_files(inventory);
    if (!is_voc)
        gather(inventory, *files, readings);
    g_autoptr(gsc_reading) reading = pick(inventory, readings);
    complete(reading, *files);
    if (reading->layout == GSC_LAYOUT_AUTO && !reading->doubts.count)
        refuse(reading);
    if (reading->doubts.count) {
        g_autoptr(gsc_reading) doubted = reading;
        reading = gsc_reading_new(inventory, GSC_LAYOUT_AUTO, GSC_BY_LOOKS, NULL);
        gsc_problems_copy(&reading->faults, &doubted->doubts);
    }
    /* A folder that cannot be read does not matter if label files have named all the images. */
    if (!is_voc &&
        (reading->faults.count ? !inventory->named : reading->layout != GSC_LAYOUT_LISTS))
        gsc_problems_copy(&reading->faults, &gsc_inventory_images(inventory)->faults);
    return g_steal_pointer(&reading);
}
