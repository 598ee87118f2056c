#include "inputs/voc_results.h"

#include <math.h>
#include <stdlib.h>

#include "core/matrix.h"
#include "dataset/file_index.h"
#include "formats/text.h"
#include "system/file.h"

/* File systems allow 255 bytes, of which the prefix and a temporary suffix need some. */
enum { NAME_LIMIT = 200 };

static char *file_name(gsc_split split, const char *class_part) {
    return g_strdup_printf("comp1_cls_%s_%s.txt", gsc_split_name(split), class_part);
}

char *gsc_voc_results_name(gsc_split split, const char *class_name) {
    g_autoptr(GString) safe = g_string_new("");
    g_string_append_uri_escaped(safe, class_name, " ", true);
    if (safe->len > NAME_LIMIT) {
        const gsc_hash hash = gsc_hash_bytes(class_name, strlen(class_name));
        const char *cut = g_utf8_find_prev_char(safe->str, safe->str + NAME_LIMIT - sizeof hash);
        g_string_truncate(safe, (size_t)(cut - safe->str));
        g_string_append_printf(safe, "~%s", hash.hex);
    }
    return file_name(split, safe->str);
}

bool gsc_voc_results_write(const char *folder, const gsc_dataset *dataset, gsc_split split,
                           gsc_view scores, GError **error) {
    const gsc_item *items = dataset->items + gsc_dataset_split(dataset, split).first;
    for (size_t c = 0; c < scores.cols; c++) {
        g_autoptr(GString) text = g_string_new("");
        for (size_t i = 0; i < scores.rows; i++) {
            const float score = gsc_view_row(scores, i)[c];
            char digits[G_ASCII_DTOSTR_BUF_SIZE];
            if (!isnan(score))
                g_string_append_printf(text, "%s %s\n", items[i].id,
                                       g_ascii_formatd(digits, sizeof digits, "%.9g", score));
        }
        g_autofree char *name = gsc_voc_results_name(split, dataset->classes[c]);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!gsc_file_write(path, &(gsc_file_part){text->str, text->len}, 1, error))
            return false;
    }
    return true;
}

typedef struct {
    double score; /* NaN until a line gives it */
    size_t place;
} entry;

typedef struct {
    gsc_split split;
    const gsc_item *items;
    entry *entries; /* one for each item of the split */
    size_t count;
    GHashTable *entry_of_id;
    gsc_problems *problems;
    const gsc_dataset *dataset;
} results_reader;

static void read_score(const results_reader *reader, char *line, const char *field,
                       const char *path, size_t number) {
    double score = 0;
    if (!field || !gsc_parse_number(field, &score)) {
        gsc_problems_add(
            reader->problems, path, number,
            "expected an id, a space and a score such as 0.25, but the line ends in '%s'",
            field ? field : line);
        return;
    }
    g_autofree char *id = gsc_id_of(line);
    entry *found = g_hash_table_lookup(reader->entry_of_id, gsc_dataset_id(reader->dataset, id));
    if (!found)
        gsc_problems_add(reader->problems, path, number, "'%s' is not an id of the %s split", id,
                         gsc_split_name(reader->split));
    else if (!isnan(found->score) && found->score != score)
        gsc_problems_add(reader->problems, path, number,
                         "'%s' is listed twice, with different scores", id);
    else
        found->score = score;
}

/* Other programs put the class in the file's name as it is. */
static char *find_file(const char *folder, gsc_split split, const char *class_name) {
    g_autofree char *safe = gsc_voc_results_name(split, class_name);
    g_autofree char *plain = file_name(split, class_name);
    const bool only_plain =
        !gsc_file_exists(folder, safe) && !strchr(plain, '/') && gsc_file_exists(folder, plain);
    return g_build_filename(folder, only_plain ? plain : safe, NULL);
}

/* An image that is left out of the class's scoring needs no line. */
static void check_whole(const results_reader *reader, size_t class, const char *path) {
    size_t missing = 0, scored = 0;
    const char *first = NULL;
    for (size_t i = 0; i < reader->count; i++)
        if (!isnan(reader->entries[i].score))
            scored++;
        else if (reader->items[i].labels[class] && !missing++)
            first = reader->items[i].id;
    if (scored && missing)
        gsc_problems_add(reader->problems, path, 0,
                         "it lacks %zu of the %zu ids of the %s split, the first '%s'", missing,
                         reader->count, gsc_split_name(reader->split), first);
}

/* How far a number is written out. Digits after a point outrank those before it. An exponent of two
 * digits, which a cut would have taken first, and the word inf outrank both. */
static size_t extent_of(const char *number) {
    const char *point = strchr(number, '.'), *exponent = strpbrk(number, "eE");
    if (strpbrk(number, "iI") || (exponent && strlen(exponent) >= strlen("e-05")))
        return SIZE_MAX;
    return point ? G_MAXINT + strlen(point) : strlen(number + strspn(number, "+-"));
}

static void read_scores(const results_reader *reader, size_t class, const char *path) {
    const size_t earlier_problems = reader->problems->count;
    for (size_t i = 0; i < reader->count; i++)
        reader->entries[i] = (entry){NAN, i};
    g_auto(gsc_lines) lines = {0};
    if (!gsc_lines_open(&lines, path, reader->problems))
        return;
    const bool open_end = *lines.text && !g_ascii_isspace(lines.text[strlen(lines.text) - 1]);
    size_t least = SIZE_MAX, earlier = 0;
    for (char *line; (line = gsc_lines_next(&lines)); earlier++) {
        const char *field = gsc_lines_cut_last_field(line);
        const size_t extent = field ? extent_of(field) : SIZE_MAX;
        if (open_end && !*lines.rest && earlier && extent < least)
            gsc_problems_add(reader->problems, path, lines.number,
                             "the file seems cut short: '%s' has fewer digits than every other "
                             "score, and no newline; if it is whole, end it with a newline",
                             field);
        else
            read_score(reader, line, field, path, lines.number);
        least = MIN(least, extent);
    }
    if (reader->problems->count == earlier_problems)
        check_whole(reader, class, path);
}

/* Rising, with NaN last. */
static int compare_entries(const void *a, const void *b) {
    const double x = ((const entry *)a)->score, y = ((const entry *)b)->score;
    return isnan(x) || isnan(y) ? !isnan(y) - !isnan(x) : (x > y) - (x < y);
}

/* Scores that single precision would tie are moved apart by its smallest step. The limit leaves
 * room for that. */
static void narrow(entry *entries, size_t count, float *scores) {
    static const double limit = 1e30;
    qsort(entries, count, sizeof *entries, compare_entries);
    float last = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        const double score = entries[i].score;
        if (!isnan(score) && (!i || score > entries[i - 1].score))
            last = fmaxf((float)CLAMP(score, -limit, limit), nextafterf(last, INFINITY));
        scores[entries[i].place] = isnan(score) ? NAN : last;
    }
}

bool gsc_voc_results_read(const char *folder, const gsc_dataset *dataset, gsc_split split,
                          gsc_matrix *scores, GError **error) {
    const gsc_item_range range = gsc_dataset_split(dataset, split);
    const size_t classes = dataset->class_count;
    g_autofree entry *entries = g_new(entry, range.count);
    g_autofree entry *all = g_new(entry, classes * range.count);
    g_autoptr(GHashTable) entry_of_id = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < range.count; i++)
        g_hash_table_insert(entry_of_id, dataset->items[range.first + i].id, &entries[i]);
    g_auto(gsc_problems) problems = {0};
    const results_reader reader = {
        split, dataset->items + range.first, entries, range.count, entry_of_id, &problems, dataset};
    for (size_t c = 0; c < classes; c++) {
        g_autofree char *path = find_file(folder, split, dataset->classes[c]);
        read_scores(&reader, c, path);
        for (size_t i = 0; i < range.count; i++)
            all[i * classes + c] = (entry){entries[i].score, i * classes + c};
    }
    *scores = (gsc_matrix){0};
    if (!gsc_problems_none(&problems, error) ||
        !gsc_try(error, gsc_matrix_new, scores, range.count, classes))
        return false;
    if (all)
        narrow(all, range.count * classes, scores->data);
    return true;
}
