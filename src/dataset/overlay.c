#include "dataset/readers.h"

/* Lists can move an image from train to a split that the layout lacks. Where they differ from the
 * layout in another way, that is a fault, unless the layout `wins`. Returns whether the sheet
 * changes a split, or might. With `listed`, which gets the items that it names, it is applied. */
static bool lay_over(gsc_reading *reading, const gsc_sheet *sheet, const bool *given,
                     GHashTable *listed) {
    const bool wins = reading->layout == GSC_LAYOUT_LISTS || reading->options->layout;
    bool matters = false;
    GSC_EACH(gsc_row, row, sheet->rows) {
        gsc_entry *item = gsc_reading_item_at(reading, row->path);
        if (listed && row->fault)
            gsc_fault(reading, sheet->path, row->line, "%s", row->fault);
        else if (listed && !item)
            gsc_reading_leave_out(reading, row->path, "that are listed but have no labels");
        if (!item || row->split == GSC_NO_SPLIT) {
            matters |= (item || (row->files && !row->path)) && !given[GSC_NO_SPLIT];
            continue;
        }
        const bool is_new = !listed || g_hash_table_add(listed, item);
        const bool moves = is_new && item->split == GSC_SPLIT_TRAIN && !given[row->split];
        const bool clashes = !moves && item->split != row->split && !(is_new && wins);
        matters |= moves || clashes;
        if (listed && moves)
            item->split = row->split;
        if (listed && clashes)
            gsc_fault(reading, sheet->path, row->line, "'%s' is in both %s and %s%s", item->id,
                      gsc_split_name(item->split), gsc_split_name(row->split),
                      is_new ? "; set dataset.layout=folders to go by the folders" : "");
    }
    return matters;
}

void gsc_overlay_splits(gsc_reading *reading, const GPtrArray *sheets) {
    /* The splits that the layout has. GSC_NO_SPLIT stands for any but train. */
    bool given[GSC_SPLIT_KINDS] = {true}, matters = false, lists_train = false;
    for (gsc_split split = GSC_SPLIT_VAL; split < GSC_SPLIT_KINDS; split++)
        given[GSC_NO_SPLIT] |=
            split != GSC_NO_SPLIT && (given[split] = gsc_reading_has_split(reading, split));
    GPtrArray *used = gsc_pile(reading->owner);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    GSC_EACH(gsc_sheet, sheet, sheets)
        if (sheet->has_splits && sheet->found && !sheet->is_used) {
            matters |= lay_over(reading, sheet, given, NULL);
            g_ptr_array_add(used, sheet);
        }
    /* With a list for train alone, the other images may be unwanted, or may be the test split. */
    const gsc_sheet *lone = used->len == 1 && !given[GSC_NO_SPLIT] ? used->pdata[0] : NULL;
    if (!matters && lone && reading->layout != GSC_LAYOUT_LISTS &&
        lone->found < reading->items->len)
        gsc_fault(reading, lone->path, 0,
                  "it lists %zu of the %u images for train, and no list has the others; list "
                  "them in test.txt, or set dataset.split_column=none to draw all splits",
                  lone->found, reading->items->len);
    if (!matters)
        return;
    gsc_cite(reading, ", with the splits of %s", gsc_label_files_named(reading, used));
    GSC_EACH(gsc_sheet, sheet, used) {
        gsc_problems_copy(reading->faults, sheet->faults);
        lay_over(reading, sheet, given, listed);
        GSC_EACH(gsc_row, row, sheet->rows)
            lists_train |= row->split == GSC_SPLIT_TRAIN && gsc_reading_item_at(reading, row->path);
    }
    GSC_EACH(gsc_entry, item, reading->items)
        if (lists_train && item->split == GSC_SPLIT_TRAIN && !g_hash_table_contains(listed, item))
            gsc_reading_drop(reading, item, "that no split's list names");
}

void gsc_overlay_groups(gsc_reading *reading, const GPtrArray *sheets) {
    GSC_EACH(gsc_sheet, sheet, sheets)
        for (size_t i = 0; sheet->groups && i < sheet->rows->len; i++) {
            const gsc_row *row = sheet->rows->pdata[i];
            gsc_entry *item = row->path ? gsc_reading_item_at(reading, row->path)
                                        : g_hash_table_lookup(reading->item_of_id, row->id);
            char *group = gsc_plain_spelling(gsc_cell(row, sheet->groups), true);
            gsc_keep(sheet->owner, group);
            if (item && !gsc_is_set(item->group))
                item->group = group;
            else if (item && *group && !g_str_equal(item->group, group))
                gsc_fault(reading, sheet->path, row->line,
                          "'%s' is in both the groups '%s' and '%s'", item->id, item->group, group);
        }
    /* Only train is drawn from, and dealt into folds. */
    const char *key = reading->options->group_column;
    GSC_EACH(gsc_entry, item, reading->items)
        if (gsc_is_set(key) && !item->group && item->split == GSC_SPLIT_TRAIN &&
            !reading->faults->count)
            gsc_flaw(reading, "dataset.group_column: '%s' has no column '%s'", item->id, key);
}
