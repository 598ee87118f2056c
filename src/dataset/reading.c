#include "dataset/reading.h"

gsc_reading *gsc_reading_new(const gsc_inventory *inventory, gsc_layout layout) {
    gsc_owner *owner = inventory->owner;
    return GSC_NEW(owner, gsc_reading, owner, inventory, inventory->options, layout, "",
                   .doubts = gsc_new_problems(owner, inventory->show_all),
                   .faults = gsc_new_problems(owner, inventory->show_all),
                   .classes = gsc_pile(owner), .items = gsc_pile(owner),
                   .class_of_name = gsc_map(owner), .item_of_id = gsc_map(owner),
                   .item_of_path = gsc_map(owner), .omissions = gsc_map(owner));
}

/* The folders 1 and 1.0 are two classes, but in a file those are one number. */
gsc_class *gsc_reading_class(gsc_reading *reading, const char *name) {
    gsc_owner *owner = reading->owner;
    const bool is_cell = reading->layout != GSC_LAYOUT_FOLDERS;
    const bool is_plain = reading->is_exact || g_hash_table_contains(reading->class_of_name, name);
    g_autofree char *plain = is_plain ? g_strdup(name) : gsc_plain_spelling(name, is_cell);
    gsc_class *class = g_hash_table_lookup(reading->class_of_name, plain);
    if (!class) {
        class = GSC_NEW(owner, gsc_class, .index = reading->classes->len);
        g_hash_table_insert(reading->class_of_name, gsc_format(owner, "%s", plain), class);
        g_ptr_array_add(reading->classes, class);
    }
    if (!class->name || strlen(name) < strlen(class->name) ||
        (strlen(name) == strlen(class->name) && strcmp(name, class->name) < 0))
        class->name = gsc_format(owner, "%s", name);
    return class;
}

int *gsc_reading_label(gsc_reading *reading, gsc_entry *item, const char *name) {
    gsc_class *class = gsc_reading_class(reading, name);
    int place = (int)item->marks->len;
    for (gsc_mark **marks = (gsc_mark **)item->marks->pdata;
         place && marks[place - 1]->class->index >= class->index; place--)
        if (marks[place - 1]->class == class)
            return &marks[place - 1]->value;
    gsc_mark *mark = GSC_NEW(reading->owner, gsc_mark, class, GSC_NO_LABEL);
    g_ptr_array_insert(item->marks, place, mark);
    class->total++;
    return &mark->value;
}

gsc_entry *gsc_reading_item_at(const gsc_reading *reading, const char *path) {
    g_autofree char *whole = path ? g_canonicalize_filename(path, reading->inventory->here) : NULL;
    return whole ? g_hash_table_lookup(reading->item_of_path, whole) : NULL;
}

gsc_entry *gsc_reading_add(gsc_reading *reading, const char *id, const char *path, gsc_split split,
                           const char *file, size_t line) {
    gsc_owner *owner = reading->owner;
    const size_t earlier = reading->faults->count;
    gsc_entry *item = g_hash_table_lookup(reading->item_of_id, id);
    if (!g_utf8_validate(id, -1, NULL) || strpbrk(id, "\r\n"))
        gsc_fault(reading, file, line, "the name '%s' is not one line of UTF-8", id);
    else if (item && item->split != split)
        gsc_fault(reading, file, line, "'%s' is in both %s and %s", id, gsc_split_name(item->split),
                  gsc_split_name(split));
    else if (item && item->path && path && gsc_reading_item_at(reading, path) != item)
        gsc_fault(reading, file, line, "more than one image has the id '%s': %s and %s", id,
                  item->path, path);
    if (reading->faults->count > earlier)
        return NULL;
    if (!item) {
        item = GSC_NEW(owner, gsc_entry, id, .split = split, .marks = gsc_pile(owner));
        g_ptr_array_add(reading->items, item);
        g_hash_table_insert(reading->item_of_id, (char *)id, item);
    }
    if (path && !item->path) {
        char *whole = g_canonicalize_filename(item->path = path, reading->inventory->here);
        g_hash_table_insert(reading->item_of_path, gsc_keep(owner, whole), item);
    }
    return item;
}

gsc_entry *gsc_reading_add_file(gsc_reading *reading, const char *id, const gsc_file_index *index,
                                const char *key, gsc_split split) {
    const char *path = gsc_file_index_find(index, key, reading->faults);
    return gsc_reading_add(reading, id, path, split, index->folder, 0);
}

gsc_class *gsc_class_of(const gsc_entry *item) {
    gsc_class *class = NULL;
    size_t count = 0;
    GSC_EACH(gsc_mark, mark, item->marks)
        if (mark->value == 1 && !count++)
            class = mark->class;
    return count == 1 ? class : NULL;
}

size_t gsc_shared_length(const GPtrArray *items) {
    const char *first = items->len ? ((gsc_entry *)items->pdata[0])->id : "";
    size_t length = strlen(first);
    GSC_EACH(gsc_entry, item, items)
        while (length && (first[length] != '/' || strncmp(first, item->id, length + 1) != 0))
            length--;
    return length;
}

bool gsc_reading_has_split(const gsc_reading *reading, gsc_split split) {
    GSC_EACH(gsc_entry, item, reading->items)
        if (item->split == split && !item->unlabelled)
            return true;
    return false;
}

void gsc_reading_drop(gsc_reading *reading, gsc_entry *item, const char *why) {
    gsc_reading_leave_out(reading, item->path ? item->path : item->id, why);
    item->split = GSC_NO_SPLIT;
    GSC_EACH(gsc_mark, mark, item->marks) /* a class that only such items have goes with them */
        mark->class->is_dropped = --mark->class->total == 0;
}
