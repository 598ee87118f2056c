#include "dataset/sheet.h"
#include "formats/text.h"

/* How many different images a sample of the column names, or 0 if most of its cells name none. A
 * name with an extension or a folder counts double, since a bare one can match by chance. */
static size_t images_in(const gsc_sheet *sheet, const gsc_column *column) {
    GHashTable *seen = gsc_map(sheet->owner);
    size_t tried = 0, hits = 0, sum = 0;
    for (size_t i = 0; i < sheet->rows->len; i += 1 + sheet->rows->len / GSC_SAMPLE) {
        char *cell = gsc_cell(sheet->rows->pdata[i], column);
        const gsc_evidence evidence = gsc_weigh(sheet, cell);
        tried += *cell != '\0';
        hits += evidence != GSC_NO_IMAGE;
        if (evidence && g_hash_table_add(seen, cell))
            sum += (size_t)evidence * (gsc_file_is_item(cell) || strchr(cell, '/') ? 2 : 1);
    }
    return 2 * hits >= tried ? sum : 0;
}

/* Any numbers can match images named 1.jpg, 2.jpg and so on. A heading must show them to be ids. */
static bool holds_other_numbers(const gsc_sheet *sheet, const gsc_column *column) {
    gsc_row **rows = (gsc_row **)sheet->rows->pdata;
    const char *heading = sheet->headings ? column->heading : NULL;
    if (!gsc_parse_number(gsc_cell(rows[sheet->rows->len - 1], column), &(double){0}))
        return false;
    for (; !sheet->headings && !gsc_parse_number(gsc_cell(*rows, column), &(double){0}); rows++)
        heading = gsc_cell(*rows, column); /* it may stand below titles */
    return heading &&
           (!gsc_name_matches(heading, "(\\b|image|img)(id|name)|image|img|file|path|photo|pic") ||
            gsc_name_matches(heading, "class|label|categor|unnamed"));
}

void gsc_guess_path_column(gsc_sheet *sheet) {
    size_t most = 0, second = 0;
    GSC_EACH(gsc_column, column, sheet->columns) {
        const size_t found = column->index < GSC_COLUMN_SAMPLE ? images_in(sheet, column) : 0;
        if (found <= second || holds_other_numbers(sheet, column))
            continue;
        sheet->rival = found > most ? sheet->paths : column;
        sheet->paths = found > most ? column : sheet->paths;
        second = MIN(found, most);
        most = MAX(found, most);
    }
    if (!second || 4 * second < 3 * most)
        sheet->rival = NULL;
}

#define ZEROS "0000000000000000"
/* A spreadsheet saves the id 000123 as 123. Names the rows, if every cell is a number that names an
 * image once zeros fill it to this many digits. */
static bool restore_zeros(gsc_sheet *sheet, const gsc_column *column, size_t digits) {
    GSC_EACH(gsc_row, row, sheet->rows) {
        const char *cell = gsc_cell(row, column), *number = cell + strspn(cell, "0");
        const int zeros = (int)(digits - MIN(digits, strlen(number)));
        row->name = gsc_format(sheet->owner, "%.*s%s", zeros, ZEROS, number);
        if (!*cell || cell[strspn(cell, "0123456789")] ||
            !gsc_inventory_match(sheet->inventory, row->name, 0))
            return false;
    }
    return true;
}

void gsc_choose_path_column(gsc_sheet *sheet) {
    const char *key = sheet->model ? sheet->model->paths->key : sheet->options->path_column;
    sheet->paths = gsc_usual_column(sheet, GSC_PATHS);
    if (gsc_is_set(key))
        sheet->paths = gsc_sheet_column(sheet, key);
    else if (!sheet->headings && sheet->is_standard)
        sheet->paths = gsc_column_at(sheet, 0);
    else if (!sheet->is_exact && !images_in(sheet, sheet->paths))
        gsc_guess_path_column(sheet);
    GSC_EACH(gsc_column, column, sheet->columns) {
        if (!sheet->headings || !sheet->rows->len ||
            (sheet->paths ? column != sheet->paths : holds_other_numbers(sheet, column)))
            continue;
        for (size_t digits = 1; digits <= strlen(ZEROS); digits++)
            if (restore_zeros(sheet, column, digits)) {
                sheet->paths = column;
                return;
            }
    }
    GSC_EACH(gsc_row, row, sheet->rows)
        row->name = gsc_cell(row, sheet->paths);
}
