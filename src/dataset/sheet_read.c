#include "dataset/sheet_read.h"

#include "dataset/locate.h"
#include "dataset/words.h"
#include "formats/csv.h"
#include "formats/text.h"

enum {
    TITLE_LIMIT = 20, /* titles and Excel's "sep=;" may stand above the header */
    SAMPLE = 200,     /* the rows from which the delimiter and the images' column are judged */
    COLUMN_SAMPLE = 64,
};

/* Parts a line at spaces, but not at those inside the name of an image at its start. */
static GStrv words_of(const gsc_inventory *inventory, const gsc_sheet *sheet, char *line) {
    enum { SPACES_IN_A_NAME = 16 };
    char *end = line + strcspn(line, " \t"), *at = end;
    for (int i = 0; *at && i < SPACES_IN_A_NAME; i++) {
        at += strspn(at, " \t");
        at += strcspn(at, " \t");
        g_autofree char *name = g_strndup(line, (size_t)(at - line));
        if (gsc_weigh(inventory, sheet, name) == GSC_AN_IMAGE)
            end = at;
    }
    if (*line == '"' && strchr(line + 1, '"'))
        *(end = strchr(++line, '"')) = ' ';
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (; *line; end = line + strcspn(line, " \t")) {
        g_autofree char *word = g_strndup(line, (size_t)(end - line));
        g_strv_builder_add(words, word);
        line = end + strspn(end, " \t");
    }
    return g_strv_builder_end(words);
}

/* Replaces the sheet's rows and faults by those of the first `limit` lines of the text. */
static void part(const gsc_inventory *inventory, gsc_sheet *sheet, gsc_csv *csv, char delimiter,
                 size_t limit) {
    g_array_set_size(sheet->rows, 0);
    gsc_problems_clear(&sheet->faults);
    sheet->faults.show_all = true;
    gsc_csv_rewind(csv, sheet->delimiter = delimiter);
    g_auto(gsc_lines) lines = {.text = g_strdup(delimiter == ' ' ? csv->text : "")};
    lines.rest = lines.text;
    for (char *line; sheet->rows->len < limit && (line = gsc_lines_next(&lines));)
        if (*line != '#')
            gsc_sheet_add(sheet, words_of(inventory, sheet, line), lines.number);
    for (GStrv cells; delimiter != ' ' && sheet->rows->len < limit &&
                      (cells = gsc_csv_next(csv, &sheet->faults));)
        gsc_sheet_add(sheet, cells, csv->line);
}

/* The row with the usual headings, or with one that `key` names. -1 if there is none. */
static int known_header(const gsc_sheet *sheet, const char *key) {
    for (guint i = 0; i < sheet->rows->len && i <= TITLE_LIMIT; i++) {
        char **cells = gsc_sheet_row(sheet, i)->cells;
        if (!cells[0] || gsc_file_is_item(cells[0]))
            break;
        if ((gsc_column_find(cells, GSC_COLUMN_PATH) >= 0 &&
             gsc_column_find(cells, GSC_COLUMN_LABELS) >= 0) ||
            (gsc_heading_find(cells, key) >= 0 && !g_ascii_isdigit(*key)))
            return (int)i;
    }
    return -1;
}

/* How well a delimiter frees the images' names from the rest of their rows. If there are no such
 * names, how many rows it parts. */
static size_t merit(const gsc_inventory *inventory, const gsc_sheet *sheet) {
    size_t sum = 0;
    GSC_EACH_ROW(row, sheet) {
        gsc_evidence best = GSC_NO_IMAGE;
        for (size_t k = 0; k < MIN(row->count, COLUMN_SAMPLE) && best != GSC_AN_IMAGE; k++) {
            const gsc_evidence evidence = gsc_weigh(inventory, sheet, row->cells[k]);
            best = MAX(best, evidence);
        }
        sum += (size_t)4 * SAMPLE * best * MIN(row->count, 2) +
               (sheet->delimiter == ' ' ? row->count == 2 : 2 * (size_t)(row->count > 1));
    }
    return sum;
}

static char choose_delimiter(const gsc_inventory *inventory, gsc_sheet *sheet, gsc_csv *csv) {
    for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
        part(inventory, sheet, csv, *delimiter, TITLE_LIMIT + 1);
        char **first = sheet->rows->len ? gsc_sheet_row(sheet, 0)->cells : (char *[]){"", NULL};
        sheet->standard = (first[1] && gsc_file_is_item(first[0])) ||
                          known_header(sheet, inventory->options->path_column) >= 0;
        if (sheet->standard)
            return *delimiter;
    }
    char best = ',';
    size_t most = 0;
    for (const char *delimiter = "\t,;| "; *delimiter; delimiter++) {
        part(inventory, sheet, csv, *delimiter, SAMPLE);
        const size_t found = merit(inventory, sheet);
        if (found > most)
            best = *delimiter;
        most = MAX(most, found);
    }
    return best;
}

/* How many different images a sample of the column names, or 0 if most of its cells name none. A
 * name with an extension or a folder counts double, since a bare one can match by chance. */
static size_t images_in(const gsc_inventory *inventory, const gsc_sheet *sheet, int column) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    size_t tried = 0, hits = 0, sum = 0;
    for (size_t i = 0; i < sheet->rows->len; i += 1 + sheet->rows->len / SAMPLE) {
        char *cell = gsc_cell(gsc_sheet_row(sheet, i), column);
        const gsc_evidence evidence = gsc_weigh(inventory, sheet, cell);
        tried += *cell != '\0';
        hits += evidence != GSC_NO_IMAGE;
        if (evidence && g_hash_table_add(seen, cell))
            sum += (size_t)evidence * (gsc_file_is_item(cell) || strchr(cell, '/') ? 2 : 1);
    }
    return 2 * hits >= tried ? sum : 0;
}

/* Any numbers can match images named 1.jpg, 2.jpg and so on. A heading must show them to be ids. */
static bool holds_other_numbers(const gsc_sheet *sheet, int column) {
    double number = 0;
    const char *heading =
        sheet->headings ? sheet->headings[column] : gsc_cell(gsc_sheet_row(sheet, 0), column);
    return gsc_parse_number(gsc_cell(gsc_sheet_row(sheet, sheet->rows->len - 1), column),
                            &number) &&
           (sheet->headings || !gsc_parse_number(heading, &number)) &&
           (!gsc_name_matches(heading, "(\\b|image|img)(id|name)|image|img|file|path|photo|pic") ||
            gsc_name_matches(heading, "class|label|categor|unnamed"));
}

static void measure(gsc_sheet *sheet) {
    sheet->width = sheet->headings ? g_strv_length(sheet->headings) : 0;
    for (size_t i = 0; !sheet->headings && i < sheet->rows->len; i++)
        sheet->width = MAX(sheet->width, gsc_sheet_row(sheet, i)->count);
}

static void find_path_column(const gsc_inventory *inventory, gsc_sheet *sheet) {
    size_t most = 0, second = 0;
    for (int k = 0; sheet->rows->len && k < (int)MIN(sheet->width, COLUMN_SAMPLE); k++) {
        const size_t found = images_in(inventory, sheet, k);
        if (found <= second || holds_other_numbers(sheet, k))
            continue;
        sheet->rival_column = found > most ? sheet->path_column : k;
        sheet->path_column = found > most ? k : sheet->path_column;
        second = MIN(found, most);
        most = MAX(found, most);
    }
    if (!second || 4 * second < 3 * most)
        sheet->rival_column = -1;
}

/* Headings that gsc does not know stand above the first row that names an image. Returns their row,
 * or removes the titles and returns -1. */
static int other_header(const gsc_inventory *inventory, gsc_sheet *sheet) {
    measure(sheet);
    find_path_column(inventory, sheet);
    const int column = sheet->path_column;
    const bool by_spaces = sheet->delimiter == ' ';
    size_t first = 0;
    while (first < sheet->rows->len &&
           !gsc_weigh(inventory, sheet, gsc_cell(gsc_sheet_row(sheet, first), column)))
        first++;
    if (first == sheet->rows->len)
        return first && !by_spaces ? 0 : -1;
    const size_t width = gsc_sheet_row(sheet, first)->count;
    int header = -1;
    for (size_t i = 0; i < MIN(first, TITLE_LIMIT + 1); i++) {
        gsc_row *row = gsc_sheet_row(sheet, i);
        /* R and some lists of attributes leave the first column without a heading. */
        if (by_spaces && width > 3 && row->count + 1 == width) {
            row->cells = g_renew(char *, row->cells, row->count + 2);
            memmove(row->cells + 1, row->cells, ++row->count * sizeof *row->cells);
            row->cells[0] = g_strdup("");
        }
        /* A row of units below the header has no word above the images. */
        const char *heading = gsc_cell(row, column);
        if ((by_spaces ? row->count == width : row->count >= width) &&
            !strpbrk(heading, "0123456789") && (header < 0 || gsc_name_matches(heading, "\\S")))
            header = (int)i;
    }
    const gsc_row *top = gsc_sheet_row(sheet, 0);
    while (header < 0 && first-- && top->line <= TITLE_LIMIT &&
           (top->count != width || !strpbrk(gsc_cell(top, column), "0123456789")))
        g_array_remove_index(sheet->rows, 0);
    return header;
}

/* In a list with rows of different lengths, all that follows the image's name is one cell. */
static void join_rest(gsc_sheet *sheet, const gsc_dataset_options *options) {
    bool ragged = gsc_is_set(options->label_separator) && !gsc_is_set(options->label_column);
    GSC_EACH_ROW(row, sheet)
        ragged |= row->count > 1 && row->count != sheet->width;
    if (!ragged || sheet->path_column != 0 || (sheet->headings && sheet->width != 2))
        return;
    GSC_EACH_ROW(row, sheet)
        if (row->count > 2) {
            char *rest = g_strjoinv(" ", row->cells + 1);
            while (row->count > 1)
                g_clear_pointer(&row->cells[--row->count], g_free);
            row->cells[row->count++] = rest;
        }
    measure(sheet);
}

static char *padded(const char *number, size_t digits) {
    number += strspn(number, "0");
    return g_strdup_printf("%.*s%s", (int)(digits - MIN(digits, strlen(number))),
                           "0000000000000000", number);
}

/* Whether every cell is a number that names an image once zeros fill it to this many digits. */
static bool fits(const gsc_inventory *inventory, const gsc_sheet *sheet, int column,
                 size_t digits) {
    GSC_EACH_ROW(row, sheet) {
        const char *cell = gsc_cell(row, column);
        g_autofree char *name = padded(cell, digits);
        if (!*cell || cell[strspn(cell, "0123456789")] || !gsc_inventory_match(inventory, name))
            return false;
    }
    return true;
}

/* A spreadsheet saves the id 000123 as 123. */
static void restore_zeros(const gsc_inventory *inventory, gsc_sheet *sheet, int column) {
    enum { DIGIT_LIMIT = 16 };
    size_t digits = 1;
    while (digits <= DIGIT_LIMIT && !fits(inventory, sheet, column, digits))
        digits++;
    if (digits == 1 || digits > DIGIT_LIMIT)
        return;
    GSC_EACH_ROW(row, sheet) {
        g_autofree char *number = row->cells[column];
        row->cells[column] = padded(number, digits);
    }
    sheet->path_column = column;
}

/* A key decides, and then a usual heading, unless only another column names images. */
static void settle_path_column(const gsc_inventory *inventory, gsc_sheet *sheet) {
    const char *key = inventory->options->path_column;
    sheet->path_column = gsc_column_find(sheet->headings, GSC_COLUMN_PATH);
    sheet->rival_column = -1;
    if (sheet->is_exact)
        return;
    if (gsc_is_set(key))
        sheet->path_column = gsc_sheet_column(sheet, key);
    else if (!sheet->headings && sheet->standard)
        sheet->path_column = 0;
    else if (!images_in(inventory, sheet, sheet->path_column))
        find_path_column(inventory, sheet);
    for (int k = 0; sheet->headings && sheet->rows->len && k < (int)sheet->width; k++)
        if (sheet->path_column < 0 ? !holds_other_numbers(sheet, k) : k == sheet->path_column)
            restore_zeros(inventory, sheet, k);
}

static void read_text(const gsc_inventory *inventory, gsc_sheet *sheet) {
    g_auto(gsc_csv) csv = {0};
    if (!gsc_csv_open(&csv, sheet->path, &sheet->faults))
        return;
    part(inventory, sheet, &csv, choose_delimiter(inventory, sheet, &csv), SIZE_MAX);
    int header = known_header(sheet, inventory->options->path_column);
    if (header < 0 && !sheet->standard)
        header = other_header(inventory, sheet);
    if (header >= 0) {
        sheet->headings = g_steal_pointer(&gsc_sheet_row(sheet, (size_t)header)->cells);
        g_array_remove_range(sheet->rows, 0, (guint)header + 1);
    }
    sheet->standard &= gsc_kind_of(sheet->path) == GSC_FILE_TABLE || inventory->named;
}

gsc_sheet gsc_sheet_read(const gsc_inventory *inventory, const char *path) {
    gsc_sheet sheet = gsc_sheet_new(path);
    g_autofree char *folder = g_path_get_dirname(path),
                    *whole = g_canonicalize_filename(folder, inventory->here);
    sheet.start =
        g_strdup(gsc_is_set(inventory->options->images) ? inventory->image_folder : folder);
    if (gsc_kind_of(path) == GSC_FILE_JSON)
        gsc_sheet_read_json(&sheet, inventory->options->group_column);
    else
        read_text(inventory, &sheet);
    sheet.is_exact = gsc_column_find(sheet.headings, GSC_COLUMN_ID) >= 0;
    if (sheet.is_exact) {
        /* A run's earlier output is set aside in replaced/HASH, with the names that it had. */
        const bool moved = g_regex_match_simple("/replaced/[0-9a-f]{12}$", whole, G_REGEX_RAW, 0);
        g_free(sheet.start);
        sheet.start = g_build_filename(folder, moved ? "../.." : NULL, NULL);
    }
    measure(&sheet);
    settle_path_column(inventory, &sheet);
    if (sheet.delimiter == ' ')
        join_rest(&sheet, inventory->options);
    return sheet;
}
