#include "dataset/sheet.h"

#include "dataset/words.h"
#include "formats/text.h"

static void clear_row(void *pointer) {
    gsc_row *row = pointer;
    g_strfreev(row->cells);
    g_free(row->id);
    g_free(row->path);
    g_free(row->fault);
}

gsc_sheet gsc_sheet_new(const char *path) {
    GArray *rows = g_array_sized_new(false, false, sizeof(gsc_row), 1);
    g_array_set_clear_func(rows, clear_row);
    return (gsc_sheet){g_strdup(path), .rows = rows, .path_column = -1, .rival_column = -1,
                       .faults.show_all = true};
}

void gsc_sheet_clear(gsc_sheet *sheet) {
    g_free(sheet->path);
    g_free(sheet->start);
    g_strfreev(sheet->headings);
    g_array_unref(sheet->rows);
    gsc_problems_clear(&sheet->faults);
}

void gsc_sheet_add(gsc_sheet *sheet, GStrv cells, size_t line) {
    gsc_row row = {cells, g_strv_length(cells), line, .split = GSC_NO_SPLIT};
    while (row.count && !*cells[row.count - 1])
        row.count--;
    g_array_append_val(sheet->rows, row);
}

int gsc_sheet_column(const gsc_sheet *sheet, const char *name) {
    const int found = gsc_heading_find(sheet->headings, name);
    guint64 number = 0;
    if (found < 0 && sheet->width && gsc_is_set(name) &&
        g_ascii_string_to_unsigned(name, 10, 1, sheet->width, &number, NULL))
        return (int)number - 1;
    return found;
}

char *gsc_sheet_title(const gsc_sheet *sheet, int column) {
    return sheet->headings && *sheet->headings[column]
               ? g_strdup_printf("'%s'", sheet->headings[column])
               : g_strdup_printf("column %d", column + 1);
}

char *gsc_sheet_show(const gsc_sheet *sheet) {
    enum { SHOWN = 12 };
    if (!sheet->headings && !sheet->rows->len)
        return g_strdup("it has no rows");
    GString *text = g_string_new(sheet->headings ? "its headings are" : "its first row is");
    char **cells = sheet->headings ? sheet->headings : gsc_sheet_row(sheet, 0)->cells;
    for (size_t i = 0; cells[i] && i <= SHOWN; i++) {
        g_autofree char *flat = gsc_text_flat(cells[i]);
        g_string_append_printf(text, i < SHOWN ? "%s '%.60s'" : "%s ...", i ? "," : "", flat);
    }
    return g_string_free(text, false);
}
