#include "io/csv_columns.h"

#include "io/ids.h"

#define SEPARATORS ";|,\n"
#define MARKS SEPARATORS "[\\"

/* Titles and Excel's "sep=;" may stand above the header. */
enum { TITLE_LIMIT = 20 };

/* Where a header has several of a column's names, the earliest here wins. */
static const char *const names[GSC_COLUMN_COUNT][10] = {
    {"path", "filepath", "imagepath", "filename", "file", "image", "imageid"},
    {"labels", "label", "classes", "class", "category", "tags"},
    {"split", "subset", "set"},
    {"left_out"},
    {"gsc_id"},
};

const char *gsc_column_name(gsc_column column) {
    return names[column][0];
}

/* "File name" is "filename". */
static bool is_named(const char *title, const char *name) {
    for (;; title++, name++) {
        title += strspn(title, " _-#");
        name += strspn(name, "_");
        if (g_ascii_tolower(*title) != *name || !*name)
            return !*title && !*name;
    }
}

static int field_named(char **header, const char *const *choices) {
    for (; *choices; choices++)
        for (int i = 0; header[i]; i++)
            if (is_named(header[i], *choices))
                return i;
    return -1;
}

static bool read_header(gsc_columns *columns, gsc_csv *csv) {
    g_auto(gsc_problems) unheard = {0};
    for (size_t i = 0; i <= TITLE_LIMIT; i++) {
        g_auto(GStrv) row = gsc_csv_next(csv, &unheard);
        if (!row)
            break;
        columns->width = g_strv_length(row);
        for (gsc_column column = 0; column <= GSC_COLUMN_ID; column++)
            columns->field_of[column] = field_named(row, names[column]);
        if (columns->field_of[GSC_COLUMN_PATH] >= 0 && columns->field_of[GSC_COLUMN_LABELS] >= 0)
            return true;
    }
    return false;
}

static bool starts_without_header(gsc_columns *columns, gsc_csv *csv) {
    g_auto(gsc_problems) unheard = {0};
    g_auto(GStrv) row = gsc_csv_next(csv, &unheard);
    gsc_csv_rewind(csv, csv->delimiter);
    *columns = (gsc_columns){{0, 1, 2, -1, -1}, 3};
    return row && row[1] &&
           (gsc_id_kind_fits(GSC_ID_IMAGES, row[0]) || gsc_id_kind_fits(GSC_ID_ARRAYS, row[0]));
}

bool gsc_columns_find(gsc_columns *columns, gsc_csv *csv) {
    for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
        gsc_csv_rewind(csv, *delimiter);
        if (starts_without_header(columns, csv) || read_header(columns, csv))
            return true;
    }
    return false;
}

const char *gsc_columns_cell(const gsc_columns *columns, char **row, gsc_column column) {
    const int field = columns->field_of[column];
    return field >= 0 && (guint)field < g_strv_length(row) ? row[field] : "";
}

static void add_label(GStrvBuilder *labels, char *text, bool in_list) {
    const size_t length = strlen(g_strstrip(text));
    const size_t quotes = in_list && length >= 2 && strchr("'\"", text[0]) ? 1 : 0;
    g_autofree char *name =
        g_utf8_normalize(text + quotes, (gssize)(length - 2 * quotes), G_NORMALIZE_NFC);
    if (name && *name)
        g_strv_builder_add(labels, name);
}

GStrv gsc_labels_parse(const char *cell) {
    const bool is_list = g_str_has_prefix(cell, "[") && g_str_has_suffix(cell, "]");
    const char *end = cell + strlen(cell) - is_list;
    g_autoptr(GStrvBuilder) labels = g_strv_builder_new();
    g_autoptr(GString) name = g_string_new(NULL);
    for (const char *at = cell + is_list; at <= end; at++) {
        if (at == end || strchr(SEPARATORS, *at)) {
            add_label(labels, name->str, is_list);
            g_string_truncate(name, 0);
            continue;
        }
        at += *at == '\\' && at + 1 < end && strchr(MARKS, at[1]);
        g_string_append_c(name, *at);
    }
    return g_strv_builder_end(labels);
}

void gsc_labels_append(GString *cell, const char *name) {
    if (cell->len)
        g_string_append_c(cell, ';');
    for (; *name; name++)
        g_string_append_printf(cell, strchr(MARKS, *name) ? "\\%c" : "%c", *name);
}
