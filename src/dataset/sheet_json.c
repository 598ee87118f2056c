/* json-c reads the NaN that Python writes, which Jansson cannot. Both have a json_object_get, and
 * the linker takes Jansson's, so this file must not call it. */
#include "dataset/sheet.h"

#include <errno.h>
#include <json-c/json.h>
#include <math.h>

#include "dataset/words.h"
#include "formats/text.h"

enum { COLUMN_LIMIT = 1024, SIZE_LIMIT = 1 << 29, DEPTH_LIMIT = 256 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

typedef struct {
    gsc_sheet *sheet;
    GPtrArray *headings, *cells;
    const char *group;
} tabulator;

static json_object *field(const json_object *record, const char *name) {
    return json_object_object_get(record, name);
}

static bool is_record(const json_object *value) {
    return json_object_is_type(value, json_type_object);
}

static bool is_list(const json_object *value) {
    return json_object_is_type(value, json_type_array);
}

/* NULL beyond the end, and for anything but a list. */
static json_object *entry(const json_object *list, size_t index) {
    return is_list(list) ? json_object_array_get_idx(list, index) : NULL;
}

static size_t length_of(const json_object *list) {
    return is_list(list) ? json_object_array_length(list) : 0;
}

/* NaN is how pandas writes an empty cell. */
static char *text_of(json_object *value) {
    if (!value ||
        (json_object_is_type(value, json_type_double) && isnan(json_object_get_double(value))))
        return g_strdup("");
    if (json_object_is_type(value, json_type_string))
        return g_strstrip(g_strdup(json_object_get_string(value)));
    return g_strdup(json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE));
}

/* Takes over `text`. */
static void set_cell(tabulator *t, const char *heading, char *text) {
    guint column = t->headings->len;
    if (!g_ptr_array_find_with_equal_func(t->headings, heading, g_str_equal, &column) &&
        column < COLUMN_LIMIT)
        g_ptr_array_add(t->headings, g_strdup(heading));
    while (t->cells->len <= column)
        g_ptr_array_add(t->cells, g_strdup(""));
    g_free(t->cells->pdata[column]);
    t->cells->pdata[column] = text;
}

static void end_row(tabulator *t, size_t line) {
    g_ptr_array_add(t->cells, NULL);
    gsc_sheet_add(t->sheet, (GStrv)g_ptr_array_steal(t->cells, NULL), line);
}

/* Adds a value's text to the list that `lists` has under this key. */
static void gather(json_object *lists, const char *key, json_object *value) {
    g_autofree char *text = text_of(value);
    if (!field(lists, key))
        json_object_object_add(lists, key, json_object_new_array());
    json_object_array_add(field(lists, key), json_object_new_string(text));
}

/* The field b of a record in the field a is the column "a.b". So is that of a list of records. */
static void set_fields(tabulator *t, const char *prefix, json_object *record) {
    json_object_object_foreach(record, key, value) {
        g_autofree char *heading = prefix ? g_strconcat(prefix, ".", key, NULL) : g_strdup(key);
        g_autoptr(json_object) lists =
            !prefix && is_record(entry(value, 0)) ? json_object_new_object() : NULL;
        for (size_t i = 0; lists && is_record(entry(value, i)); i++) {
            json_object_object_foreach(entry(value, i), name, inner)
                gather(lists, name, inner);
        }
        t->sheet->lists_records |= lists != NULL;
        if (lists || (!prefix && is_record(value)))
            set_fields(t, heading, lists ? lists : value);
        else if (!is_list(value) || length_of(value))
            set_cell(t, heading, text_of(value));
    }
}

static void add_record(tabulator *t, json_object *record, size_t line) {
    if (is_record(record))
        set_fields(t, NULL, record);
    else if (!is_list(record))
        set_cell(t, "entry", text_of(record));
    for (size_t i = 0; i < length_of(record); i++) {
        g_autofree char *heading = g_strdup_printf("entry %zu", i + 1);
        set_cell(t, heading, text_of(entry(record, i)));
    }
    end_row(t, line);
}

/* Each key gets a row for each of its entries. A list of numbers is one entry, since it may be a
 * vector of 0 and 1. */
static void add_map(tabulator *t, json_object *map) {
    json_object_object_foreach(map, key, value) {
        const json_type first = json_object_get_type(entry(value, 0));
        const bool several =
            first == json_type_string || first == json_type_object || first == json_type_array;
        t->sheet->row_per_label |= several;
        for (size_t i = 0; i < (several ? length_of(value) : 1); i++) {
            set_cell(t, "key", g_strdup(key));
            if (several || !is_list(value)) {
                add_record(t, several ? entry(value, i) : value, 0);
            } else {
                set_cell(t, "entry", text_of(value));
                end_row(t, 0);
            }
        }
    }
}

/* Adds the entries of a list, or the values of a map, and those of any lists among them. */
static GPtrArray *add_values(GPtrArray *values, json_object *all) {
    for (size_t i = 0; i < length_of(all); i++)
        g_ptr_array_add(values, entry(all, i));
    for (struct lh_entry *at = is_record(all) ? lh_table_head(json_object_get_object(all)) : NULL;
         at; at = at->next)
        if (is_list(lh_entry_v(at)))
            add_values(values, lh_entry_v(at));
        else
            g_ptr_array_add(values, lh_entry_v(at));
    return values;
}

static char *key_of(const json_object *record, const char *name) {
    g_autofree char *text = text_of(field(record, name));
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return gsc_plain_spelling(valid, true);
}

/* Files a record under one of its fields, which no other may share. */
static void file_under(gsc_sheet *sheet, GHashTable *map, json_object *record, const char *noun,
                       const char *name) {
    char *key = key_of(record, name);
    json_object *earlier = g_hash_table_lookup(map, key);
    if (!*key)
        gsc_problems_add(&sheet->faults, sheet->path, 0, "one %s has no %s", noun, name);
    else if (earlier && !json_object_equal(earlier, record))
        gsc_problems_add(&sheet->faults, sheet->path, 0, "more than one %s has the %s '%s'", noun,
                         name, key);
    g_hash_table_insert(map, key, record);
}

static json_object *named_by(gsc_sheet *sheet, const json_object *annotation, const char *name,
                             GHashTable *map) {
    g_autofree char *id = key_of(annotation, name);
    json_object *record = g_hash_table_lookup(map, id);
    if (!record)
        gsc_problems_add(&sheet->faults, sheet->path, 0,
                         *id ? "an annotation has the %s '%s', which is not listed"
                             : "an annotation has no %s%s",
                         name, id);
    return record;
}

/* A file of captions, or one without annotations, gives only the images' names. In a panoptic file
 * an annotation lists its segments. */
static void add_coco(tabulator *t, const json_object *file, const GPtrArray *images) {
    gsc_sheet *sheet = t->sheet;
    g_autoptr(GPtrArray) categories = add_values(g_ptr_array_new(), field(file, "categories"));
    g_autoptr(GPtrArray) annotations = add_values(
        g_ptr_array_new(), field(file, "categories") ? field(file, "annotations") : NULL);
    g_autoptr(GHashTable) image_of = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) category_of =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < images->len; i++)
        file_under(sheet, image_of, images->pdata[i], "image", "id");
    for (size_t i = 0; i < categories->len; i++)
        file_under(sheet, category_of, categories->pdata[i], "category", "id");
    for (size_t i = 0; i < annotations->len && !sheet->faults.count; i++) {
        json_object *annotation = annotations->pdata[i],
                    *segments = field(annotation, "segments_info");
        json_object *image = named_by(sheet, annotation, "image_id", image_of);
        for (size_t k = 0; image && k < (segments ? length_of(segments) : 1); k++) {
            json_object *category = named_by(sheet, segments ? entry(segments, k) : annotation,
                                             "category_id", category_of);
            if (category)
                file_under(sheet, used, category, "category", "name");
            gather(image, "gsc labels", field(category, "name"));
        }
    }
    for (size_t i = 0; i < images->len; i++) {
        set_cell(t, "file_name", text_of(field(images->pdata[i], "file_name")));
        if (annotations->len)
            set_cell(t, "labels", text_of(field(images->pdata[i], "gsc labels")));
        for (const char *const *name = (const char *[]){"split", t->group, NULL}; *name; name++)
            if (field(images->pdata[i], *name))
                set_cell(t, *name, text_of(field(images->pdata[i], *name)));
        end_row(t, 0);
    }
    sheet->row_per_label = true;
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
    if (ran_out)
        gsc_problems_add(&sheet->faults, sheet->path, 0,
                         "there is not enough memory to read it; JSON takes up to 16 times its "
                         "size, and a CSV far less");
    else
        gsc_problems_add(&sheet->faults, sheet->path, line + gsc_text_line_ends(text, end),
                         "bad JSON: %s", json_tokener_error_desc(cause));
    return NULL;
}

static void add_document(tabulator *t, const char *text) {
    g_autoptr(json_object) file = parse(t->sheet, text, 1);
    g_autoptr(GPtrArray) images = add_values(g_ptr_array_new(), field(file, "images"));
    if (images->len && field(images->pdata[0], "file_name") && field(images->pdata[0], "id"))
        add_coco(t, file, images);
    else if (is_record(file))
        add_map(t, file);
    for (size_t i = 0; i < length_of(file); i++)
        add_record(t, entry(file, i), 0);
}

void gsc_sheet_read_json(gsc_sheet *sheet, const char *group) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    tabulator t = {sheet, g_ptr_array_new(), cells, group};
    g_auto(gsc_lines) lines = {.text = gsc_text_read(sheet->path, SIZE_LIMIT, &sheet->faults)};
    if (lines.text && g_ascii_strcasecmp(strrchr(sheet->path, '.'), ".json") == 0)
        add_document(&t, lines.text);
    else
        lines.rest = lines.text;
    for (const char *line; lines.rest && (line = gsc_lines_next(&lines));) {
        g_autoptr(json_object) record = parse(sheet, line, lines.number);
        if (record)
            add_record(&t, record, lines.number);
    }
    if (t.headings->len == COLUMN_LIMIT)
        gsc_problems_add(&sheet->faults, sheet->path, 0,
                         "the records have %d or more different fields", COLUMN_LIMIT);
    g_ptr_array_add(t.headings, NULL);
    sheet->headings = (GStrv)g_ptr_array_free(t.headings, false);
}
