#include "dataset/sheet.h"

#include "dataset/label_cells.h"
#include "formats/text.h"

gsc_column *gsc_sheet_column(const gsc_sheet *sheet, const char *name) {
    guint64 number = gsc_heading_find(sheet->headings, name) + 1;
    if (!number && name)
        g_ascii_string_to_unsigned(name, 10, 1, G_MAXINT, &number, NULL);
    return gsc_column_at(sheet, number - 1);
}

void gsc_sheet_add(gsc_sheet *sheet, char **cells, size_t count, size_t line) {
    while (count && !*cells[count - 1] && cells[count - 1] != gsc_nan_cell)
        count--;
    g_ptr_array_add(sheet->rows,
                    GSC_NEW(sheet->owner, gsc_row, cells, count, line, .split = sheet->split));
}

void gsc_sheet_measure(gsc_sheet *sheet) {
    size_t width = sheet->headings ? g_strv_length(sheet->headings) : 0;
    GSC_EACH(gsc_row, row, sheet->rows)
        width = sheet->headings ? width : MAX(width, row->count);
    sheet->columns = gsc_pile(sheet->owner);
    sheet->paths = sheet->rival = NULL;
    for (size_t k = 0; k < width; k++) {
        const char *heading = sheet->headings ? sheet->headings[k] : "";
        const char *key = *heading ? heading : gsc_format(sheet->owner, "%zu", k + 1);
        const char *title = gsc_format(sheet->owner, *heading ? "'%s'" : "column %s", key);
        g_ptr_array_add(sheet->columns,
                        GSC_NEW(sheet->owner, gsc_column, k, heading, key, .title = title));
    }
}

const char *gsc_sheet_show(const gsc_sheet *sheet) {
    if (!sheet->columns->len)
        return "it has no rows";
    char **cells = sheet->headings ? sheet->headings : ((gsc_row *)sheet->rows->pdata[0])->cells;
    g_autofree char *all = g_strjoinv("', '", cells), *flat = gsc_text_flat(all);
    return gsc_format(sheet->owner, "its %s '%.300s'",
                      sheet->headings ? "headings are" : "first row is", flat);
}
