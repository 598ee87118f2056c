/* json-c reads the NaN that Python writes, which Jansson cannot. Both have a json_object_get, and
 * the linker takes Jansson's, so this file must not call it. */
#include <errno.h>
#include <json-c/json.h>
#include <math.h>

#include "dataset/label_cells.h"
#include "dataset/sheet.h"
#include "formats/text.h"

enum { COLUMN_LIMIT = 1024, SIZE_LIMIT = 1 << 29, DEPTH_LIMIT = 256 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

typedef struct {
    gsc_sheet *sheet;
    GPtrArray *headings, *cells;
} tabulator;

static json_object *field(const json_object *record, const char *name) {
    return json_object_object_get(record, name);
}

static bool is_record(const json_object *value) {
    return json_object_is_type(value, json_type_object);
}

/* 0 for anything but a list. */
static size_t length_of(const json_object *list) {
    return json_object_is_type(list, json_type_array) ? json_object_array_length(list) : 0;
}

static json_object *entry(const json_object *list, size_t index) {
    return index < length_of(list) ? json_object_array_get_idx(list, index) : NULL;
}

static char *text_of(const tabulator *t, json_object *value) {
    if (json_object_is_type(value, json_type_double) && isnan(json_object_get_double(value)))
        return gsc_nan_cell;
    const char *text = json_object_is_type(value, json_type_string)
                           ? json_object_get_string(value)
                           : json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE);
    return value ? g_strstrip(gsc_keep(t->sheet->owner, g_utf8_make_valid(text, -1))) : "";
}

static void set_cell(tabulator *t, const char *heading, char *text) {
    guint column = t->headings->len;
    if (!g_ptr_array_find_with_equal_func(t->headings, heading, g_str_equal, &column) &&
        column < COLUMN_LIMIT)
        g_ptr_array_add(t->headings, gsc_format(t->sheet->owner, "%s", heading));
    while (t->cells->len <= column)
        g_ptr_array_add(t->cells, "");
    t->cells->pdata[column] = text;
}

static void end_row(tabulator *t, size_t line) {
    gsc_sheet_add(t->sheet, (char **)t->cells->pdata, t->cells->len, line);
    t->cells = gsc_pile(t->sheet->owner);
}

/* Adds a value's text to the list that `lists` has under this key. */
static void gather(const tabulator *t, json_object *lists, const char *key, json_object *value) {
    if (!field(lists, key))
        json_object_object_add(lists, key, json_object_new_array());
    json_object_array_add(field(lists, key), json_object_new_string(text_of(t, value)));
}

/* The field b of a record in the field a is the column "a.b". So is that of a list of records. */
static void set_fields(tabulator *t, const char *prefix, json_object *record) {
    json_object_object_foreach(record, key, value) {
        g_autofree char *heading = prefix ? g_strconcat(prefix, ".", key, NULL) : g_strdup(key);
        g_autoptr(json_object) lists =
            !prefix && is_record(entry(value, 0)) ? json_object_new_object() : NULL;
        for (size_t i = 0; lists && is_record(entry(value, i)); i++) {
            json_object_object_foreach(entry(value, i), name, inner)
                gather(t, lists, name, inner);
        }
        t->sheet->lists_records |= lists != NULL;
        if (lists || (!prefix && is_record(value)))
            set_fields(t, heading, lists ? lists : value);
        else if (length_of(value) || !json_object_is_type(value, json_type_array))
            set_cell(t, heading, text_of(t, value));
    }
}

/* With `spreads`, a list such as ["a.jpg", "cat"] is a record too. */
static void add_record(tabulator *t, json_object *record, bool spreads, size_t line) {
    const size_t width = spreads ? length_of(record) : 0;
    for (size_t i = 0; i < width; i++)
        set_cell(t, gsc_format(t->sheet->owner, "entry %zu", i + 1), text_of(t, entry(record, i)));
    if (is_record(record))
        set_fields(t, NULL, record);
    else if (!width)
        set_cell(t, "entry", text_of(t, record));
    end_row(t, line);
}

/* Each key gets a row for each of its entries. A list of numbers is one entry, since it may be a
 * vector of 0 and 1. */
static void add_map(tabulator *t, json_object *map) {
    json_object_object_foreach(map, key, value) {
        const bool several = json_object_get_type(entry(value, 0)) >= json_type_object;
        t->sheet->has_boxes |= several;
        for (size_t i = 0; i < (several ? length_of(value) : 1); i++) {
            set_cell(t, "key", gsc_format(t->sheet->owner, "%s", key));
            add_record(t, several ? entry(value, i) : value, several, 0);
        }
    }
}

/* Adds the entries of a list, or the values of a map, and those of any lists among them. */
static GPtrArray *add_values(GPtrArray *values, json_object *all) {
    for (size_t i = 0; i < length_of(all); i++)
        g_ptr_array_add(values, entry(all, i));
    const struct lh_table *map = json_object_get_object(all);
    for (const struct lh_entry *at = map ? map->head : NULL; at; at = at->next)
        if (is_record(lh_entry_v(at)))
            g_ptr_array_add(values, lh_entry_v(at));
        else
            add_values(values, lh_entry_v(at));
    return values;
}

/* Files one of COCO's records by a field that no two may share. */
static void file_under(const tabulator *t, GHashTable *map, json_object *record, const char *noun,
                       const char *name) {
    char *key =
        gsc_keep(t->sheet->owner, gsc_plain_spelling(text_of(t, field(record, name)), true));
    json_object *earlier = g_hash_table_lookup(map, key);
    if (!*key || (earlier && !json_object_equal(earlier, record)))
        gsc_sheet_fault(t->sheet, 0, "%s %s has the %s '%s'", *key ? "more than one" : "one", noun,
                        name, key);
    g_hash_table_insert(map, key, record);
}

static json_object *named_by(tabulator *t, json_object *object, const char *name, GHashTable *map) {
    g_autofree char *id = gsc_plain_spelling(text_of(t, field(object, name)), true);
    if (!g_hash_table_contains(map, id))
        gsc_sheet_fault(t->sheet, 0, "an object has the %s '%s', which is not listed", name, id);
    return g_hash_table_lookup(map, id);
}

/* A file of captions, or one without annotations, gives only the images' names. In a panoptic file
 * an annotation lists its segments. An image's other fields are no columns, unless a key asks. */
static void add_coco(tabulator *t, const json_object *file, const GPtrArray *images) {
    gsc_owner *owner = t->sheet->owner;
    GPtrArray *categories = add_values(gsc_pile(owner), field(file, "categories"));
    GPtrArray *annotations = gsc_pile(owner);
    add_values(annotations, field(file, "categories") ? field(file, "annotations") : NULL);
    GHashTable *image_of = gsc_map(owner), *category_of = gsc_map(owner), *used = gsc_map(owner);
    for (size_t i = 0; i < images->len; i++)
        file_under(t, image_of, images->pdata[i], "image", "id");
    for (size_t i = 0; i < categories->len; i++)
        file_under(t, category_of, categories->pdata[i], "category", "id");
    for (size_t i = 0; i < annotations->len && !t->sheet->faults->count; i++) {
        json_object *object = annotations->pdata[i], *segments = field(object, "segments_info");
        json_object *image = named_by(t, object, "image_id", image_of);
        for (size_t k = 0; image && k < (segments ? length_of(segments) : 1); k++) {
            json_object *category =
                named_by(t, segments ? entry(segments, k) : object, "category_id", category_of);
            if (category)
                file_under(t, used, category, "category", "name");
            gather(t, image, "gsc labels", field(category, "name"));
        }
    }
    const char *const names[] = {"file_name", "split", t->sheet->options->group_column, NULL};
    GSC_EACH(json_object, image, images) {
        for (const char *const *name = names; *name; name++)
            if (field(image, *name))
                set_cell(t, *name, text_of(t, field(image, *name)));
        if (annotations->len)
            set_cell(t, "labels", text_of(t, field(image, "gsc labels")));
        end_row(t, 0);
    }
}

/* `line` is that of the text's start. */
static json_object *parse(gsc_sheet *sheet, const char *text, size_t line) {
    json_tokener *tokener = json_tokener_new_ex(DEPTH_LIMIT);
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    errno = 0;
    g_autoptr(json_object) value = json_tokener_parse_ex(tokener, text, (int)strlen(text) + 1);
    const bool ran_out = errno == ENOMEM;
    const enum json_tokener_error cause = json_tokener_get_error(tokener);
    const char *end = text + MIN(json_tokener_get_parse_end(tokener), strlen(text));
    json_tokener_free(tokener);
    if (!ran_out && cause == json_tokener_success)
        return g_steal_pointer(&value);
    g_clear_pointer(&value, json_object_put);
    gsc_sheet_fault(sheet, ran_out ? 0 : line + gsc_text_line_ends(text, end), "%s: %s",
                    ran_out ? "there is not enough memory to read it" : "bad JSON",
                    ran_out ? "JSON takes about 20 times its size, and a CSV far less"
                            : json_tokener_error_desc(cause));
    return NULL;
}

void gsc_sheet_read_json(gsc_sheet *sheet) {
    tabulator t = {sheet, gsc_pile(sheet->owner), gsc_pile(sheet->owner)};
    g_auto(gsc_lines) lines = {.text = gsc_text_read(sheet->path, SIZE_LIMIT, sheet->faults)};
    const bool has_lines = !gsc_matches(sheet->path, GSC_KIND("json"));
    g_autoptr(json_object) file = lines.text && !has_lines ? parse(sheet, lines.text, 1) : NULL;
    GPtrArray *images = add_values(gsc_pile(sheet->owner), field(file, "images"));
    if (images->len && field(images->pdata[0], "file_name") && field(images->pdata[0], "id"))
        add_coco(&t, file, images);
    else if (is_record(file))
        add_map(&t, file);
    for (size_t i = 0; i < length_of(file); i++)
        add_record(&t, entry(file, i), true, 0);
    lines.rest = has_lines ? lines.text : NULL;
    for (const char *line; lines.rest && (line = gsc_lines_next(&lines));) {
        g_autoptr(json_object) record = parse(sheet, line, lines.number);
        add_record(&t, record, true, lines.number);
    }
    if (t.headings->len == COLUMN_LIMIT)
        gsc_sheet_fault(sheet, 0, "the records have %d or more different fields", COLUMN_LIMIT);
    g_ptr_array_add(t.headings, NULL);
    sheet->headings = (GStrv)t.headings->pdata;
}
