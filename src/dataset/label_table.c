#include "dataset/label_table.h"

#include "dataset/names.h"
#include "formats/csv.h"
#include "formats/lines.h"
#include "formats/text.h"

enum {
    TITLE_LIMIT = 20, /* titles and Excel's "sep=;" may stand above the header */
    SAMPLE = 200,     /* the lines from which the delimiter and the images' column are judged */
    COLUMN_SAMPLE = 64,
    SHOWN_COLUMNS = 12,
    JSON_LIMIT = 1 << 29,
};

/* Where a header has several of a column's names, the earliest here wins. */
static const char *const usual_names[][8] = {
    {"path", "filepath", "imagepath", "filename", "file", "image", "imageid"},
    {"labels", "label", "classes", "class", "category", "tags"},
    {"split", "subset", "set", "partition"},
    {"left_out"},
    {"gsc_id"},
};

const char *gsc_column_name(gsc_column column) {
    return usual_names[column][0];
}

/* "File name" is "filename". */
static bool is_named(const char *heading, const char *name) {
    for (;; heading++, name++) {
        heading += strspn(heading, " _-#");
        name += strspn(name, " _-#");
        if (g_ascii_tolower(*heading) != g_ascii_tolower(*name) || !*name)
            return !*heading && !*name;
    }
}

static int find_heading(char *const *headings, const char *name) {
    int found = -1;
    for (int i = 0; headings && gsc_is_set(name) && headings[i]; i++)
        if (g_str_equal(headings[i], name))
            return i;
        else if (found < 0 && is_named(headings[i], name))
            found = i;
    return found;
}

int gsc_column_find(char *const *headings, gsc_column column) {
    int found = -1;
    for (const char *const *name = usual_names[column]; found < 0 && *name; name++)
        found = find_heading(headings, *name);
    return found;
}

int gsc_label_table_column(const gsc_label_table *table, const char *name) {
    const int found = find_heading(table->headings, name);
    guint64 number = 0;
    if (found < 0 && table->width &&
        g_ascii_string_to_unsigned(name, 10, 1, table->width, &number, NULL))
        return (int)number - 1;
    return found;
}

static gsc_table_line *line_at(const gsc_label_table *table, size_t line) {
    return &g_array_index(table->lines, gsc_table_line, line);
}

const char *gsc_label_table_cell(const gsc_label_table *table, size_t line, int column) {
    const gsc_table_line *at = line_at(table, line);
    return column >= 0 && (size_t)column < at->count ? at->cells[column] : "";
}

char *gsc_label_table_title(const gsc_label_table *table, int column) {
    return table->headings && *table->headings[column]
               ? g_strdup_printf("'%s'", table->headings[column])
               : g_strdup_printf("column %d", column + 1);
}

char *gsc_label_table_show(const gsc_label_table *table) {
    if (!table->headings && !table->lines->len)
        return g_strdup("it has no rows");
    GString *text = g_string_new(table->headings ? "its headings are" : "its first row is");
    char **cells = table->headings ? table->headings : line_at(table, 0)->cells;
    for (size_t i = 0; cells[i] && i <= SHOWN_COLUMNS; i++) {
        g_autofree char *flat = gsc_text_flat(cells[i]);
        g_string_append_printf(text, i < SHOWN_COLUMNS ? "%s '%.60s'" : "%s ...", i ? "," : "",
                               flat);
    }
    return g_string_free(text, false);
}

void gsc_label_table_add(gsc_label_table *table, GStrv cells, size_t line) {
    gsc_table_line added = {cells, g_strv_length(cells), line};
    while (added.count && !*cells[added.count - 1])
        added.count--;
    g_array_append_val(table->lines, added);
}

static void clear_line(void *line) {
    g_strfreev(((gsc_table_line *)line)->cells);
}

void gsc_label_table_clear(gsc_label_table *table) {
    g_free(table->path);
    g_strfreev(table->headings);
    g_array_unref(table->lines);
}

/* Parts a line at spaces, but not at those inside the name of an image at its start. */
static GStrv words_of(char *line, const char *path, gsc_survey *survey) {
    enum { SPACES_IN_A_NAME = 16 };
    char *end = line + strcspn(line, " \t"), *at = end;
    for (int i = 0; *at && i < SPACES_IN_A_NAME; i++) {
        at += strspn(at, " \t");
        at += strcspn(at, " \t");
        g_autofree char *name = g_strndup(line, (size_t)(at - line));
        if (gsc_survey_weigh(survey, path, name) == GSC_AN_IMAGE)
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

/* Replaces the table's lines by the first `limit` of the text. */
static void part(gsc_label_table *table, gsc_csv *csv, char delimiter, size_t limit,
                 gsc_survey *survey, gsc_problems *problems) {
    g_array_set_size(table->lines, 0);
    table->delimiter = delimiter;
    if (delimiter == ' ') {
        g_auto(gsc_lines) lines = {.text = g_strdup(csv->text)};
        lines.rest = lines.text;
        for (char *line; table->lines->len < limit && (line = gsc_lines_next(&lines));)
            if (*line != '#')
                gsc_label_table_add(table, words_of(line, table->path, survey), lines.number);
        return;
    }
    gsc_csv_rewind(csv, delimiter);
    for (GStrv cells; table->lines->len < limit && (cells = gsc_csv_next(csv, problems));)
        gsc_label_table_add(table, cells, csv->line);
}

static bool starts_with_an_image(const gsc_label_table *table) {
    return table->lines->len && line_at(table, 0)->cells[1] &&
           gsc_file_is_item(line_at(table, 0)->cells[0]);
}

/* The line with the usual headings, or with one that a key names. -1 if there is none. */
static int known_header(const gsc_label_table *table, const gsc_dataset_options *options) {
    for (guint i = 0; i < table->lines->len && i <= TITLE_LIMIT; i++) {
        char **cells = line_at(table, i)->cells;
        if (!cells[0] || gsc_file_is_item(cells[0]))
            break;
        if ((gsc_column_find(cells, GSC_COLUMN_PATH) >= 0 &&
             gsc_column_find(cells, GSC_COLUMN_LABELS) >= 0) ||
            (gsc_is_set(options->path_column) && !g_ascii_isdigit(*options->path_column) &&
             find_heading(cells, options->path_column) >= 0))
            return (int)i;
    }
    return -1;
}

/* How well a delimiter frees the images' names from the rest of their lines. If there are no such
 * names, how many lines it parts. */
static size_t merit(const gsc_label_table *table, gsc_survey *survey) {
    size_t sum = 0;
    for (size_t i = 0; i < table->lines->len; i++) {
        const gsc_table_line *line = line_at(table, i);
        gsc_evidence best = GSC_NO_IMAGE;
        for (size_t k = 0; k < MIN(line->count, COLUMN_SAMPLE) && best != GSC_AN_IMAGE; k++) {
            const gsc_evidence evidence = gsc_survey_weigh(survey, table->path, line->cells[k]);
            best = MAX(best, evidence);
        }
        sum += (size_t)4 * SAMPLE * best * MIN(line->count, 2) +
               (table->delimiter == ' ' ? line->count == 2 : 2 * (size_t)(line->count > 1));
    }
    return sum;
}

static char choose_delimiter(gsc_label_table *table, gsc_csv *csv, gsc_survey *survey) {
    g_auto(gsc_problems) unheard = {0};
    for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
        part(table, csv, *delimiter, TITLE_LIMIT + 1, survey, &unheard);
        table->standard = starts_with_an_image(table) || known_header(table, survey->options) >= 0;
        if (table->standard)
            return *delimiter;
    }
    char best = ',';
    size_t most = 0;
    for (const char *delimiter = "\t,;| "; *delimiter; delimiter++) {
        part(table, csv, *delimiter, SAMPLE, survey, &unheard);
        const size_t found = merit(table, survey);
        if (found > most)
            best = *delimiter;
        most = MAX(most, found);
    }
    return best;
}

/* How many different images a sample of the column names, or 0 if most of its cells name none. A
 * name with an extension or a folder counts double, since a bare one can match by chance. */
static size_t images_in(const gsc_label_table *table, int column, gsc_survey *survey) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    size_t tried = 0, hits = 0, sum = 0;
    for (size_t i = 0; i < table->lines->len; i += 1 + table->lines->len / SAMPLE) {
        const char *cell = gsc_label_table_cell(table, i, column);
        const gsc_evidence evidence = gsc_survey_weigh(survey, table->path, cell);
        tried += *cell != '\0';
        hits += evidence != GSC_NO_IMAGE;
        if (evidence && g_hash_table_add(seen, (char *)cell))
            sum += (size_t)evidence * (gsc_file_is_item(cell) || strchr(cell, '/') ? 2 : 1);
    }
    return 2 * hits >= tried ? sum : 0;
}

/* Any numbers can match images named 1.jpg, 2.jpg and so on. A heading must show them to be ids. */
static bool holds_other_numbers(const gsc_label_table *table, int column) {
    double number = 0;
    const char *heading =
        table->headings ? table->headings[column] : gsc_label_table_cell(table, 0, column);
    return gsc_parse_number(gsc_label_table_cell(table, table->lines->len - 1, column), &number) &&
           (table->headings || !gsc_parse_number(heading, &number)) &&
           (!gsc_name_matches(heading, "(\\b|image|img)(id|name)|image|img|file|path|photo|pic") ||
            gsc_name_matches(heading, "class|label|categor|unnamed"));
}

static void find_path_column(gsc_label_table *table, gsc_survey *survey) {
    size_t most = 0, second = 0;
    table->path_column = table->rival_column = -1;
    for (int k = 0; table->lines->len && k < (int)MIN(table->width, COLUMN_SAMPLE); k++) {
        const size_t found = images_in(table, k, survey);
        if (found <= second || holds_other_numbers(table, k))
            continue;
        table->rival_column = found > most ? table->path_column : k;
        table->path_column = found > most ? k : table->path_column;
        second = MIN(found, most);
        most = MAX(found, most);
    }
    if (4 * second < 3 * most)
        table->rival_column = -1;
}

static void measure(gsc_label_table *table) {
    table->width = table->headings ? g_strv_length(table->headings) : 0;
    for (size_t i = 0; !table->headings && i < table->lines->len; i++)
        table->width = MAX(table->width, line_at(table, i)->count);
}

static void take_header(gsc_label_table *table, size_t line) {
    table->headings = g_steal_pointer(&line_at(table, line)->cells);
    g_array_remove_range(table->lines, 0, (guint)line + 1);
}

/* R and some lists of attributes leave the first column without a heading. */
static void add_first_heading(gsc_table_line *line) {
    line->cells = g_renew(char *, line->cells, line->count + 2);
    memmove(line->cells + 1, line->cells, ++line->count * sizeof *line->cells);
    line->cells[0] = g_strdup("");
}

/* Headings that gsc does not know stand above the first line that names an image. */
static void find_header(gsc_label_table *table, gsc_survey *survey) {
    const int column = table->path_column;
    size_t first = 0;
    while (first < table->lines->len &&
           !gsc_survey_weigh(survey, table->path, gsc_label_table_cell(table, first, column)))
        first++;
    if (first == table->lines->len) {
        if (first && table->delimiter != ' ')
            take_header(table, 0);
        return;
    }
    const size_t width = line_at(table, first)->count;
    int header = -1;
    for (size_t i = 0; i < MIN(first, TITLE_LIMIT + 1); i++) {
        gsc_table_line *line = line_at(table, i);
        if (table->delimiter == ' ' && width > 3 && line->count + 1 == width)
            add_first_heading(line);
        if (line->count != width && (line->count < width || table->delimiter == ' '))
            continue;
        /* A row of units below the header has no word above the images. */
        const char *heading = line->cells[column];
        if (!strpbrk(heading, "0123456789") && (header < 0 || gsc_name_matches(heading, "\\S")))
            header = (int)i;
    }
    if (header >= 0) {
        take_header(table, (size_t)header);
        return;
    }
    while (first-- &&
           (line_at(table, 0)->count != width ||
            !strpbrk(gsc_label_table_cell(table, 0, column), "0123456789")) &&
           line_at(table, 0)->line <= TITLE_LIMIT)
        g_array_remove_index(table->lines, 0);
}

/* In a list with lines of different lengths, all that follows the image's name is one cell. */
static void join_rest(gsc_label_table *table, const gsc_dataset_options *options) {
    bool ragged = gsc_is_set(options->label_separator) && !gsc_is_set(options->label_column);
    for (size_t i = 0; i < table->lines->len; i++)
        ragged |= line_at(table, i)->count > 1 && line_at(table, i)->count != table->width;
    if (!ragged || table->path_column != 0 || (table->headings && table->width != 2))
        return;
    for (size_t i = 0; i < table->lines->len; i++) {
        gsc_table_line *line = line_at(table, i);
        if (line->count <= 2)
            continue;
        char *rest = g_strjoinv(" ", line->cells + 1);
        while (line->count > 1)
            g_clear_pointer(&line->cells[--line->count], g_free);
        line->cells[line->count++] = rest;
    }
    measure(table);
}

/* Whether every cell is a number that names an image once zeros fill it to this many digits. */
static bool fits_width(const gsc_label_table *table, int column, int digits, gsc_survey *survey) {
    for (size_t i = 0; i < table->lines->len; i++) {
        guint64 number = 0;
        if (!g_ascii_string_to_unsigned(gsc_label_table_cell(table, i, column), 10, 0, G_MAXUINT64,
                                        &number, NULL))
            return false;
        g_autofree char *name = g_strdup_printf("%0*" G_GUINT64_FORMAT, digits, number);
        if (!gsc_survey_match(survey, name))
            return false;
    }
    return true;
}

/* A spreadsheet saves the id 000123 as 123. */
static void restore_zeros(gsc_label_table *table, gsc_survey *survey) {
    enum { DIGIT_LIMIT = 16 };
    for (int k = 0; table->headings && table->lines->len && k < (int)table->width; k++) {
        const bool may_be_ids =
            table->path_column < 0 ? !holds_other_numbers(table, k) : k == table->path_column;
        int digits = 1;
        while (may_be_ids && digits <= DIGIT_LIMIT && !fits_width(table, k, digits, survey))
            digits++;
        if (digits == 1 || digits > DIGIT_LIMIT)
            continue;
        for (size_t i = 0; i < table->lines->len; i++) {
            char **cell = &line_at(table, i)->cells[k];
            g_autofree char *number = *cell;
            *cell =
                g_strdup_printf("%0*" G_GUINT64_FORMAT, digits, g_ascii_strtoull(number, NULL, 10));
        }
        table->path_column = k;
    }
}

/* A key decides, and then a usual heading, unless only another column names images. */
static void settle_path_column(gsc_label_table *table, gsc_survey *survey) {
    int column = gsc_column_find(table->headings, GSC_COLUMN_PATH);
    if (gsc_is_set(survey->options->path_column) &&
        gsc_column_find(table->headings, GSC_COLUMN_ID) < 0) {
        column = gsc_label_table_column(table, survey->options->path_column);
    } else if (!table->headings && table->standard) {
        column = 0;
    } else if (column < 0 || !images_in(table, column, survey)) {
        find_path_column(table, survey);
        if (table->path_column >= 0)
            return;
    }
    table->path_column = column;
    table->rival_column = -1;
}

static bool read_text(gsc_label_table *table, gsc_survey *survey, gsc_problems *problems) {
    const size_t earlier = problems->count;
    g_auto(gsc_csv) csv = {0};
    if (!gsc_csv_open(&csv, table->path, problems))
        return false;
    part(table, &csv, choose_delimiter(table, &csv, survey), SIZE_MAX, survey, problems);
    const int header = known_header(table, survey->options);
    if (header >= 0) {
        take_header(table, (size_t)header);
    } else if (!table->standard) {
        measure(table);
        find_path_column(table, survey);
        find_header(table, survey);
    }
    table->standard &= gsc_file_kind_fits(GSC_FILES_TABLES, table->path) || survey->named;
    return problems->count == earlier;
}

bool gsc_label_table_read(gsc_label_table *table, const char *path, gsc_survey *survey,
                          gsc_problems *problems) {
    *table = (gsc_label_table){.path = g_strdup(path),
                               .lines = g_array_new(false, false, sizeof(gsc_table_line)),
                               .path_column = -1,
                               .rival_column = -1};
    g_array_set_clear_func(table->lines, clear_line);
    bool sound = false;
    if (gsc_file_kind_fits(GSC_FILES_JSON, path)) {
        g_autofree char *text = gsc_text_read(path, JSON_LIMIT, problems);
        sound = text && gsc_label_json_parse(table, text, problems);
    } else {
        sound = read_text(table, survey, problems);
    }
    survey->is_exact |= survey->named && gsc_column_find(table->headings, GSC_COLUMN_ID) >= 0;
    measure(table);
    settle_path_column(table, survey);
    restore_zeros(table, survey);
    if (table->delimiter == ' ')
        join_rest(table, survey->options);
    return sound;
}
