#include "dataset/reading.h"

#include "dataset/words.h"

static void free_item(void *pointer) {
    gsc_reading_item *item = pointer;
    g_free(item->id);
    g_free(item->path);
    g_free(item->group);
    g_array_unref(item->marks);
    g_free(item);
}

gsc_reading *gsc_reading_new(const gsc_inventory *inventory, gsc_layout layout, gsc_support support,
                             GPtrArray *readings) {
    gsc_reading *reading = g_new(gsc_reading, 1);
    *reading = (gsc_reading){
        inventory,
        inventory->options,
        layout,
        support,
        g_string_new(NULL),
        .doubts.show_all = inventory->show_all,
        .faults.show_all = inventory->show_all,
        .files = g_hash_table_new(NULL, NULL),
        .classes = g_ptr_array_new_with_free_func(g_free),
        .items = g_ptr_array_new_full(1, free_item),
        .class_of_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .item_of_id = g_hash_table_new(g_str_hash, g_str_equal),
        .item_of_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .omissions = g_ptr_array_new()};
    if (readings)
        g_ptr_array_add(readings, reading);
    return reading;
}

void gsc_reading_free(gsc_reading *reading) {
    g_string_free(reading->description, true);
    gsc_problems_clear(&reading->doubts);
    gsc_problems_clear(&reading->faults);
    g_hash_table_unref(reading->files);
    g_hash_table_unref(reading->class_of_name);
    g_hash_table_unref(reading->item_of_id);
    g_hash_table_unref(reading->item_of_path);
    g_ptr_array_unref(reading->classes);
    g_ptr_array_unref(reading->items);
    g_ptr_array_unref(reading->omissions);
    g_free(reading);
}

/* The folders 1 and 1.0 are two classes, but in a file those are one number. */
size_t gsc_reading_class(gsc_reading *reading, const char *name) {
    char *plain = reading->is_exact
                      ? g_strdup(name)
                      : gsc_plain_spelling(name, reading->layout != GSC_LAYOUT_FOLDERS);
    const size_t *known = g_hash_table_lookup(reading->class_of_name, plain);
    const size_t index = known ? *known : reading->classes->len;
    g_hash_table_insert(reading->class_of_name, plain, g_memdup2(&index, sizeof index));
    if (index == reading->classes->len)
        g_ptr_array_add(reading->classes, g_strdup(name));
    char **kept = (char **)&reading->classes->pdata[index];
    if (strlen(name) < strlen(*kept) || (strlen(name) == strlen(*kept) && strcmp(name, *kept) < 0))
        g_strlcpy(*kept, name, strlen(name) + 1);
    return index;
}

gsc_reading_item *gsc_reading_item_at(const gsc_reading *reading, const char *path) {
    g_autofree char *whole = path ? g_canonicalize_filename(path, reading->inventory->here) : NULL;
    return whole ? g_hash_table_lookup(reading->item_of_path, whole) : NULL;
}

gsc_reading_item *gsc_reading_add(gsc_reading *reading, const char *id, const char *path,
                                  gsc_split split, const char *file, size_t line) {
    const size_t earlier = reading->faults.count;
    gsc_reading_item *item = g_hash_table_lookup(reading->item_of_id, id);
    if (!g_utf8_validate(id, -1, NULL) || strpbrk(id, "\r\n"))
        gsc_problems_add(&reading->faults, file, line, "the name '%s' is not one line of UTF-8",
                         id);
    else if (item && item->split != split)
        gsc_problems_add(&reading->faults, file, line, "'%s' is in both %s and %s", id,
                         gsc_split_name(item->split), gsc_split_name(split));
    else if (item && item->path && path && gsc_reading_item_at(reading, path) != item)
        gsc_problems_add(&reading->faults, file, line,
                         "more than one image has the id '%s': %s and %s", id, item->path, path);
    if (reading->faults.count > earlier)
        return NULL;
    if (!item) {
        item = g_new(gsc_reading_item, 1);
        *item = (gsc_reading_item){g_strdup(id), .split = split,
                                   .marks = g_array_new(false, false, sizeof(gsc_mark))};
        g_ptr_array_add(reading->items, item);
        g_hash_table_insert(reading->item_of_id, item->id, item);
    }
    if (path && !item->path) {
        item->path = g_strdup(path);
        g_hash_table_insert(reading->item_of_path,
                            g_canonicalize_filename(path, reading->inventory->here), item);
    }
    return item;
}

bool gsc_reading_has_split(const gsc_reading *reading, gsc_split split) {
    GSC_EACH_ITEM(item, reading)
        if (item->split == split && !item->unlabelled)
            return true;
    return false;
}

/* The item's mark for the class, or NULL. Sets `place` to where that is, or would go. */
static gsc_mark *mark_of(const gsc_reading_item *item, size_t class, guint *place) {
    gsc_mark *marks = (gsc_mark *)item->marks->data;
    for (guint high = item->marks->len; *place < high;) {
        const guint middle = *place + (high - *place) / 2;
        if (marks[middle].class == class)
            return &marks[middle];
        if (marks[middle].class < class)
            *place = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

int gsc_item_label(const gsc_reading_item *item, size_t class) {
    const gsc_mark *mark = mark_of(item, class, &(guint){0});
    return mark ? mark->value : GSC_NO_LABEL;
}

void gsc_item_set_label(gsc_reading_item *item, size_t class, int label) {
    guint place = 0;
    gsc_mark mark = {(uint32_t) class, (int8_t)label}, *earlier = mark_of(item, class, &place);
    if (earlier)
        *earlier = mark;
    else
        g_array_insert_val(item->marks, place, mark);
}

char *gsc_item_labels_text(const gsc_reading_item *item) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < item->marks->len; i++)
        g_string_append_printf(text, "%u:%d ", gsc_mark_at(item, i).class,
                               gsc_mark_at(item, i).value);
    return g_string_free(text, false);
}

void gsc_reading_leave_out(gsc_reading *reading, const char *path, const char *why) {
    g_ptr_array_add(reading->omissions, (char *)why);
    g_ptr_array_add(reading->omissions, (char *)gsc_inventory_name(reading->inventory, path));
}

void gsc_reading_drop(gsc_reading *reading, gsc_reading_item *item, const char *why) {
    gsc_reading_leave_out(reading, item->path ? item->path : item->id, why);
    item->split = GSC_NO_SPLIT;
}
