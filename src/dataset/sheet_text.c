#include "dataset/sheet.h"
#include "formats/csv.h"
#include "formats/text.h"

/* Titles and Excel's "sep=;" may stand above the header. */
enum { TITLE_LIMIT = 20 };

/* Parts a line at spaces, but not at those inside an image's name at its start, quoted or not. */
static GStrv words_of(const gsc_sheet *sheet, const char *line) {
    enum { SPACES_IN_A_NAME = 16 };
    g_autofree char *text = gsc_replace(line + (*line == '"'), "\"?[ \t]+", "\t");
    char *gap = text;
    for (int i = 0; *text && i < SPACES_IN_A_NAME && (gap = strchr(gap + 1, '\t')); i++) {
        g_autofree char *name =
            g_strdelimit(g_strndup(text, gap + 1 - text + strcspn(gap + 1, "\t")), "\t", ' ');
        if (gsc_weigh(sheet, name) == GSC_AN_IMAGE)
            memcpy(text, name, gap + 1 - text);
    }
    return g_strsplit(text, "\t", 0);
}

/* Replaces the sheet's rows and faults by those of the first `limit` lines of the text. */
static void part(gsc_sheet *sheet, gsc_csv *csv, char delimiter, size_t limit) {
    const GPtrArray *rows = sheet->rows = gsc_pile(sheet->owner);
    sheet->faults = gsc_new_problems(sheet->owner, true);
    gsc_csv_rewind(csv, sheet->delimiter = delimiter);
    g_auto(gsc_lines) lines = {.text = g_strdup(delimiter == ' ' ? csv->text : "")};
    lines.rest = lines.text;
    while (rows->len < limit) {
        const char *line = gsc_lines_next(&lines);
        GStrv cells = line ? words_of(sheet, line) : NULL;
        if (delimiter == ' ' ? !cells : !(cells = gsc_csv_next(csv, sheet->faults)))
            return;
        gsc_own(sheet->owner, cells, (GDestroyNotify)g_strfreev);
        if (!line || *line != '#')
            gsc_sheet_add(sheet, cells, g_strv_length(cells), line ? lines.number : csv->line);
    }
}

/* The row with the usual headings, or with that of dataset.path_column. NULL if there is none. */
static gsc_row *known_header(const gsc_sheet *sheet) {
    const char *key = sheet->options->path_column;
    for (guint i = 0; i < sheet->rows->len && i <= TITLE_LIMIT; i++) {
        char **cells = ((gsc_row *)sheet->rows->pdata[i])->cells;
        if (!cells[0] || gsc_file_is_item(cells[0]))
            break;
        if ((gsc_role_find(cells, GSC_PATHS) >= 0 && gsc_role_find(cells, GSC_LABELS) >= 0) ||
            (gsc_heading_find(cells, key) >= 0 && !g_ascii_isdigit(*key)))
            return sheet->rows->pdata[i];
    }
    return NULL;
}

/* How well a delimiter frees the images' names from the rest of their rows. If there are no such
 * names, how many rows it parts. */
static size_t merit(const gsc_sheet *sheet) {
    size_t sum = 0;
    GSC_EACH(gsc_row, row, sheet->rows) {
        unsigned seen = 1; /* a bit for each kind of evidence */
        for (size_t k = 0; k < MIN(row->count, GSC_COLUMN_SAMPLE); k++)
            seen |= 1U << gsc_weigh(sheet, row->cells[k]);
        sum += (size_t)4 * GSC_SAMPLE * g_bit_nth_msf(seen, -1) * MIN(row->count, 2) +
               (sheet->delimiter == ' ' ? row->count == 2 : 2 * (size_t)(row->count > 1));
    }
    return sum;
}

/* The first that gives the usual headings or an image in the first cell, or else the best. */
static char choose_delimiter(gsc_sheet *sheet, gsc_csv *csv) {
    char best = ',';
    size_t most = 0;
    for (const char *delimiter = ",;\t| "; *delimiter && !sheet->is_standard; delimiter++) {
        part(sheet, csv, *delimiter, GSC_SAMPLE);
        char **first = sheet->rows->len ? ((gsc_row *)sheet->rows->pdata[0])->cells : NULL;
        sheet->is_standard = !strchr("| ", *delimiter) && first &&
                             ((first[1] && gsc_file_is_item(first[0])) || known_header(sheet));
        const size_t found = sheet->is_standard ? SIZE_MAX : merit(sheet);
        best = found > most ? *delimiter : best;
        most = MAX(most, found);
    }
    return best;
}

/* Headings that gsc does not know stand above the first row that names an image. Returns their row,
 * or NULL. */
static gsc_row *other_header(gsc_sheet *sheet) {
    gsc_sheet_measure(sheet);
    gsc_guess_path_column(sheet);
    gsc_row **rows = (gsc_row **)sheet->rows->pdata, *header = NULL;
    const bool by_spaces = sheet->delimiter == ' ';
    guint first = 0;
    while (first < sheet->rows->len && !gsc_weigh(sheet, gsc_cell(rows[first], sheet->paths)))
        first++;
    if (first == sheet->rows->len)
        return first && !by_spaces ? rows[0] : NULL;
    const size_t width = rows[first]->count;
    for (size_t i = 0; i < MIN(first, TITLE_LIMIT + 1); i++) {
        /* A row of units below the header has no word above the images. */
        const char *heading = gsc_cell(rows[i], sheet->paths);
        if ((by_spaces ? rows[i]->count == width : rows[i]->count >= width) &&
            !strpbrk(heading, "0123456789") && (!header || gsc_name_matches(heading, "\\S")))
            header = rows[i];
    }
    return header;
}

/* In a list with rows of different lengths, all that follows the image's name is one cell. */
static void join_rest(gsc_sheet *sheet) {
    const gsc_dataset_options *keys = sheet->options;
    bool ragged = gsc_is_set(keys->label_separator) && !gsc_is_set(keys->label_column);
    GSC_EACH(gsc_row, row, sheet->rows)
        ragged |= row->count > 1 && row->count != ((gsc_row *)sheet->rows->pdata[0])->count;
    GSC_EACH(gsc_row, row, sheet->rows)
        if (sheet->delimiter == ' ' && ragged && row->count > 2) {
            gsc_keep(sheet->owner, row->cells[1]);
            row->cells[1] = g_strjoinv(" ", row->cells + 1);
            row->count = 2;
        }
}

void gsc_sheet_read_text(gsc_sheet *sheet) {
    g_auto(gsc_csv) csv = {0};
    if (!gsc_csv_open(&csv, sheet->path, sheet->faults))
        return;
    part(sheet, &csv, choose_delimiter(sheet, &csv), SIZE_MAX);
    gsc_row *header = known_header(sheet);
    header = header || sheet->is_standard ? header : other_header(sheet);
    if (header ? header->count == 2 : sheet->paths && sheet->paths->index == 0)
        join_rest(sheet);
    guint place = 0;
    if (g_ptr_array_find(sheet->rows, header, &place)) {
        sheet->headings = header->cells;
        g_ptr_array_remove_range(sheet->rows, 0, place + 1);
    }
}
