#include "dataset/readers.h"

#include "dataset/label_files.h"
#include "dataset/words.h"

typedef struct {
    gsc_reading *reading;
    bool given[GSC_SPLIT_KINDS]; /* the splits that the layout has */
    bool has_splits;             /* any but train */
    bool overruled;              /* where the lists differ from the layout's splits, those win */
    bool lists_train;
} overlay;

/* Lists can move an image from train to a split that the layout lacks. */
static bool can_move(const overlay *o, const gsc_reading_item *item, gsc_split split) {
    return item->split == GSC_SPLIT_TRAIN && split != GSC_SPLIT_TRAIN && !o->given[split];
}

/* Whether a file would change a split, or might. Adds the items that it names to `named`. */
static bool differs(const overlay *o, const gsc_label_file *file, GHashTable *named) {
    bool found = false;
    GSC_EACH_ROW(row, &file->sheet) {
        gsc_reading_item *item = gsc_reading_item_at(o->reading, row->path);
        if (item)
            g_hash_table_add(named, item);
        if (!item || row->split == GSC_NO_SPLIT)
            found |= (item || row->ambiguous) && !o->has_splits;
        else if (row->split != item->split)
            found |= can_move(o, item, row->split) || !o->overruled;
    }
    return found;
}

static void apply(overlay *o, const gsc_label_file *file, GHashTable *listed) {
    gsc_problems *faults = &o->reading->faults;
    const char *path = file->sheet.path;
    gsc_problems_copy(faults, &file->sheet.faults);
    GSC_EACH_ROW(row, &file->sheet) {
        gsc_reading_item *item = gsc_reading_item_at(o->reading, row->path);
        if (row->fault)
            gsc_problems_add(faults, path, row->line, "%s", row->fault);
        else if (!item)
            gsc_reading_leave_out(o->reading, row->path,
                                  "that a split's list names but that have no labels");
        if (!item || row->split == GSC_NO_SPLIT)
            continue;
        o->lists_train |= row->split == GSC_SPLIT_TRAIN;
        const bool is_new = g_hash_table_add(listed, item);
        if (is_new && can_move(o, item, row->split))
            item->split = row->split;
        else if (item->split != row->split && !(is_new && o->overruled))
            gsc_problems_add(faults, path, row->line, "'%s' is in both %s and %s%s", item->id,
                             gsc_split_name(item->split), gsc_split_name(row->split),
                             is_new ? "; set dataset.layout=folders to go by the folders" : "");
    }
}

void gsc_overlay_splits(gsc_reading *reading, const GPtrArray *files) {
    const bool is_listed = reading->layout == GSC_LAYOUT_LISTS;
    overlay o = {reading, .overruled = is_listed || reading->options->layout != GSC_LAYOUT_AUTO};
    for (gsc_split split = GSC_SPLIT_VAL; split < GSC_SPLIT_KINDS; split++)
        o.has_splits |= o.given[split] = gsc_reading_has_split(reading, split);
    g_autoptr(GPtrArray) used = g_ptr_array_new();
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    bool matters = false;
    for (size_t i = 0; i < files->len; i++) {
        gsc_label_file *file = files->pdata[i];
        g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
        if (!file->has_splits || g_hash_table_contains(reading->files, file))
            continue;
        const bool changes = differs(&o, file, named);
        matters |= changes;
        if (changes || g_hash_table_size(named))
            g_ptr_array_add(used, file);
    }
    if (!matters && used->len == 1 && !o.has_splits && !is_listed) {
        /* With a list for train alone, the other images may be unwanted, or may be the test split.
         */
        differs(&o, used->pdata[0], listed);
        if (g_hash_table_size(listed) < reading->items->len)
            gsc_problems_add(
                &reading->faults, ((gsc_label_file *)used->pdata[0])->sheet.path, 0,
                "it lists %u of the %u images for train, and no list has the others; list "
                "them in test.txt, or set dataset.split_column=none to draw all splits",
                g_hash_table_size(listed), reading->items->len);
    }
    if (!matters || !gsc_label_files_are_distinct(reading->inventory, used, &reading->faults))
        return;
    for (size_t i = 0; i < used->len; i++)
        apply(&o, used->pdata[i], listed);
    GSC_EACH_ITEM(item, reading)
        if (o.lists_train && item->split == GSC_SPLIT_TRAIN && !g_hash_table_contains(listed, item))
            gsc_reading_drop(reading, item, "that no split's list names");
    g_autofree char *paths = gsc_label_files_text(reading->inventory, used);
    g_string_append_printf(reading->description, ", with the splits of %s", paths);
}

static void take_groups(gsc_reading *reading, const gsc_label_file *file) {
    GSC_EACH_ROW(row, &file->sheet) {
        gsc_reading_item *item = row->path ? gsc_reading_item_at(reading, row->path)
                                           : g_hash_table_lookup(reading->item_of_id, row->id);
        g_autofree char *group = gsc_plain_spelling(gsc_cell(row, file->columns.group), true);
        if (item && !gsc_is_set(item->group)) {
            g_free(item->group);
            item->group = g_steal_pointer(&group);
        } else if (item && *group && !g_str_equal(item->group, group)) {
            gsc_problems_add(&reading->faults, file->sheet.path, row->line,
                             "'%s' is in both the groups '%s' and '%s'", item->id, item->group,
                             group);
        }
    }
}

void gsc_overlay_groups(gsc_reading *reading, const GPtrArray *files) {
    const char *key = reading->options->group_column;
    for (size_t i = 0; i < files->len; i++)
        if (((const gsc_label_file *)files->pdata[i])->columns.group >= 0)
            take_groups(reading, files->pdata[i]);
    /* Only train is drawn from, and dealt into folds. */
    GSC_EACH_ITEM(item, reading)
        if (gsc_is_set(key) && !item->group && item->split == GSC_SPLIT_TRAIN &&
            !reading->faults.count)
            gsc_problems_add(
                &reading->faults, reading->inventory->folder, 0,
                "no label file with the column '%s', which dataset.group_column names, "
                "has a row for '%s'",
                key, item->id);
}
