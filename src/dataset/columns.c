#include <math.h>

#include "dataset/label_cells.h"
#include "dataset/sheet.h"
#include "formats/text.h"

#define LABEL_HEADING                                                                              \
    "^((true|gt|image) )?(label|class|categor(y|ie)|target|ground truth)e?s?( "                    \
    "?(id|name|idx|index))?$"
#define SECOND_LABEL_HEADING "^(labels?|class(es)?|category|tags)( \\d+)*$"
#define BOX "b ?box\\w*|[xy] ?(min|max|center|[012])"
/* These count or measure, so they are never labels. */
#define MEASURE_HEADING                                                                            \
    "^(|unnamed.*|index|id|x|w|h|left|top|right|bottom)$|"                                         \
    "\\b(width|height|channels|bytes|file ?size|k?fold|" BOX ")\\b"
/* These may be labels, but are not taken for them without a key. */
#define FACT_HEADING                                                                               \
    "^(size|text|source|camera|format|mode)$|\\b(url|link|author|photographer|owner|licen[cs]e|"   \
    "credits?|date|time|timestamp|caption|prompt|description|comments?|notes?|hash|md 5|"          \
    "(patient|user|subject) ?id)\\b"
#define FLAG_HEADING "^((is|in|for|use) )*[a-z]+( (set|split|im(age|g)|data|flag))?$"
#define VAGUE_HEADING                                                                              \
    GSC_VAGUE_SPLIT "|\\beval(uation)?\\b|^is (train|val|test)\\w*$"                               \
                    "|\\b(split|subset|partition)( id)?$|\\btrain\\b.*\\btest\\b"

static void profile(const gsc_sheet *sheet, gsc_column *c, const GPtrArray *rows) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    size_t strays = 0;
    bool counts = false, fractional = false, nested = false;
    c->cells = gsc_pile(sheet->owner);
    GSC_EACH(gsc_row, row, rows) {
        char *cell = gsc_cell(row, c);
        const int truth = gsc_truth_of(cell);
        g_ptr_array_add(c->cells, cell);
        c->filled += *cell != '\0';
        c->yes += truth > 0;
        strays += truth < 0 && *cell && g_ascii_strcasecmp(cell, "NaN") != 0;
        if (!g_hash_table_add(seen, cell) || !*cell)
            continue;
        double number = 0;
        const bool is_number = gsc_parse_number(cell, &number);
        c->has_text |= !is_number;
        counts |= is_number && truth < 0 && !isinf(number);
        fractional |= is_number && number != floor(number);
        nested |= strspn(cell, "{[") && gsc_matches(cell, "^(\\{.*\":|\\[[[{])");
        const gsc_split split =
            strlen(cell) < 24 && !strpbrk(cell, "/\\.") ? gsc_name_split(cell) : GSC_NO_SPLIT;
        c->others += split == GSC_NO_SPLIT;
        c->splits |= split == GSC_NO_SPLIT ? 0 : 1U << split;
    }
    c->distinct = g_hash_table_size(seen);
    c->is_binary = c->filled && !counts && 16 * strays <= c->filled;
    c->flag = c->is_binary ? gsc_name_split(c->heading) : GSC_NO_SPLIT;
    c->may_be_binary = c->is_binary || !c->filled ||
                       (c->yes && (!counts || fractional) && 2 * strays <= rows->len);
    c->sorts = c->distinct > 1 && c->distinct < rows->len && !fractional && !nested &&
               (rows->len < 20 || 5 * c->distinct < 4 * (size_t)rows->len);
}

static gsc_column *take(gsc_column *column) {
    if (column)
        column->is_taken = true;
    return column;
}

static size_t count_binary(const gsc_sheet *sheet) {
    size_t count = 0;
    GSC_EACH(gsc_column, c, sheet->columns)
        count += !c->is_taken && c->is_binary;
    return count;
}

/* The signs that a column gives the splits, from the weakest. The error about the cells of a vague
 * one, such as holdout, is better than a new draw. */
typedef enum { NO_SIGN, VAGUE, FLAG, IN_CELLS, USUAL_HEADING, KEY } sign;

static sign sign_of(const gsc_sheet *sheet, const gsc_column *c) {
    const char *key = sheet->options->split_column;
    if (gsc_is_set(key) && !gsc_is_none(key))
        return c == gsc_sheet_column(sheet, key) ? KEY : NO_SIGN;
    if (c->is_taken || c == gsc_usual_column(sheet, GSC_SPLITS))
        return c->is_taken ? NO_SIGN : USUAL_HEADING;
    /* One name of a split may be a class, such as train, unless another column has the labels. */
    const bool has_train = c->splits & 1U << GSC_SPLIT_TRAIN;
    const bool is_plain = !c->others && sheet->columns->len > 2 && (has_train || !sheet->headings);
    if ((c->splits & (c->splits - 1) ? 2 * c->others < c->distinct : c->splits && is_plain) ||
        (has_train && c->others == 1 && sheet->is_headed))
        return IN_CELLS;
    if (c->flag != GSC_NO_SPLIT && gsc_name_matches(c->heading, FLAG_HEADING))
        return FLAG;
    const bool has_few = c->distinct > 1 && c->distinct <= GSC_SPLIT_COUNT;
    return has_few && gsc_name_matches(c->heading, VAGUE_HEADING) ? VAGUE : NO_SIGN;
}

/* The columns with the best sign. Among a column for each class, one that is headed just "train" or
 * "valid" may be a class too. And a flag is doubted if it leaves less than half in train. */
static GPtrArray *take_split_columns(gsc_sheet *sheet) {
    const bool ignores = gsc_is_none(sheet->options->split_column);
    GPtrArray *found = gsc_pile(sheet->owner);
    sign best = VAGUE;
    unsigned flagged = 0;
    GSC_EACH(gsc_column, c, sheet->columns) {
        const sign own = sign_of(sheet, c);
        if (own > best)
            g_ptr_array_set_size(found, 0);
        if (own >= best)
            g_ptr_array_add(found, c);
        best = MAX(best, own);
    }
    GSC_EACH(gsc_column, c, found) {
        const bool is_train = c->flag == GSC_SPLIT_TRAIN;
        const size_t held_out = is_train ? c->cells->len - c->yes : c->yes;
        const bool is_odd = 2 * held_out > c->cells->len && c->flag != sheet->split;
        const bool is_bare = best == FLAG && gsc_name_matches(c->heading, "^[a-z]+$");
        const bool may_be_class =
            is_bare && found->len == 1 && !sheet->is_headed && count_binary(sheet) > 1;
        if (may_be_class && (ignores || (is_train && 2 * c->yes <= c->cells->len)))
            break;
        const bool is_unclear =
            best == FLAG ? flagged & 1U << c->flag || may_be_class || is_odd : flagged;
        flagged |= 1U << c->flag;
        if (!ignores && is_unclear)
            gsc_sheet_fault(sheet, 0,
                            "it is not clear whether %s gives the splits; set "
                            "dataset.split_column=%s if so, or else dataset.split_column=none",
                            c->title, c->key);
        sheet->splits = take(c);
    }
    sheet->splits = ignores ? NULL : sheet->splits;
    return found;
}

/* A row that says no to every flag is in train, or in test if the only flag is train's. */
static gsc_split split_by_flags(const GPtrArray *flags, const gsc_row *row, const char **cell) {
    gsc_split rest = GSC_SPLIT_TRAIN;
    unsigned said = 0;
    GSC_EACH(gsc_column, c, flags) {
        const int truth = gsc_truth_of(*cell = gsc_cell(row, c));
        if (truth < 0)
            return GSC_NO_SPLIT;
        if (c->flag == GSC_SPLIT_TRAIN)
            rest = flags->len == 1 ? GSC_SPLIT_TEST : GSC_NO_SPLIT;
        said |= (unsigned)truth << c->flag;
    }
    return said ? (gsc_split)g_bit_nth_msf(said, -1) : rest;
}

static void read_splits(gsc_sheet *sheet) {
    const GPtrArray *columns = take_split_columns(sheet);
    for (size_t i = 0; sheet->splits && sheet->splits->filled && i < sheet->rows->len; i++) {
        gsc_row *row = sheet->rows->pdata[i];
        const char *cell = gsc_cell(row, sheet->splits);
        row->split = sheet->splits->flag == GSC_NO_SPLIT ? gsc_name_split(cell)
                                                         : split_by_flags(columns, row, &cell);
        if (row->split == GSC_NO_SPLIT)
            gsc_sheet_fault(sheet, row->line,
                            "the split is '%s'; write train, val or test, or set "
                            "dataset.split_column=none to draw the splits",
                            cell);
    }
}

static void add_label(gsc_sheet *sheet, gsc_column *column) {
    if (take(column))
        g_ptr_array_add(sheet->labels, column);
}

/* The key may name several columns, as "a+b". */
static void labels_by_key(gsc_sheet *sheet, const char *key) {
    g_auto(GStrv) names = g_strsplit(key, "+", gsc_sheet_column(sheet, key) ? 1 : 0);
    for (char **name = names; *name; name++)
        add_label(sheet, gsc_sheet_column(sheet, *name));
    if (sheet->labels->len < g_strv_length(names))
        g_ptr_array_set_size(sheet->labels, 0);
    sheet->is_one_hot = sheet->labels->len > 1;
    GSC_EACH(gsc_column, c, sheet->labels)
        sheet->is_one_hot &= c->may_be_binary;
}

/* Among columns that say the same, names are better than numbers. Others leave a doubt. */
static void keep_one(gsc_sheet *sheet, bool prefers_names) {
    gsc_column *best = NULL;
    GSC_EACH(gsc_column, c, sheet->labels) {
        sheet->is_in_doubt |= best && !gsc_sort_alike(best->cells, c->cells);
        best = !best || (prefers_names && c->has_text && !best->has_text) ? c : best;
    }
    if (!sheet->is_in_doubt) {
        g_ptr_array_set_size(sheet->labels, 0);
        add_label(sheet, best);
    }
}

static void labels_by_heading(gsc_sheet *sheet) {
    gsc_column *usual = gsc_usual_column(sheet, GSC_LABELS);
    add_label(sheet, usual);
    GSC_EACH(gsc_column, c, sheet->columns)
        if (!c->is_taken && c->filled &&
            gsc_name_matches(c->heading, usual ? SECOND_LABEL_HEADING : LABEL_HEADING))
            add_label(sheet, c);
    keep_one(sheet, !usual);
}

/* Without headings, two columns of 0 and 1 are classes only if one follows from the other. */
static bool are_classes(const gsc_sheet *sheet, const GPtrArray *columns) {
    gsc_column *const *c = (gsc_column **)columns->pdata;
    bool all = columns->len > 1;
    GSC_EACH(gsc_column, column, columns)
        all &= column->is_binary;
    return all && (sheet->headings || columns->len > 2 || gsc_sort_alike(c[0]->cells, c[1]->cells));
}

/* The columns that are left when those with other uses are set aside. The labels of a small file
 * that `follows` another need not recur. */
static void labels_by_cells(gsc_sheet *sheet, bool follows) {
    GPtrArray *left = gsc_pile(sheet->owner);
    const size_t binary = count_binary(sheet);
    size_t numbers = 0, sorting = 0;
    GSC_EACH(gsc_column, c, sheet->columns) {
        const bool is_serial = c->index < sheet->paths->index && !c->has_text && !c->sorts;
        const bool measures =
            sheet->headings ? gsc_name_matches(c->heading, MEASURE_HEADING) : is_serial;
        if (c->is_taken || !c->filled || (measures && !(binary > 1 && *c->heading && c->is_binary)))
            continue;
        g_ptr_array_add(left, c);
        numbers += !c->has_text;
        sorting += c->sorts;
    }
    /* In a file without a header, four numbers beside at most one name are a box. */
    const bool keeps_all = are_classes(sheet, left);
    const bool is_box = !keeps_all && !sheet->headings && left->len <= 5 && numbers == 4;
    const bool any_will_do =
        sheet->headings ? follows && !sorting : follows || sheet->is_standard || sorting;
    bool only_facts = true;
    GSC_EACH(gsc_column, c, left)
        if ((c->has_text || !is_box) && (c->sorts || keeps_all || any_will_do)) {
            add_label(sheet, c);
            /* Of the fields of a list of records, such as an image's objects, few can be labels. */
            only_facts &= sheet->lists_records && strchr(c->heading, '.')
                              ? !gsc_name_matches(c->heading, "label|class|categor|name$")
                              : gsc_name_matches(c->heading, FACT_HEADING);
        }
    sheet->has_boxes |= is_box;
    if ((sheet->is_one_hot = are_classes(sheet, sheet->labels)))
        return;
    if (only_facts)
        g_ptr_array_set_size(sheet->labels, 0);
    keep_one(sheet, true);
}

void gsc_choose_columns(gsc_sheet *sheet, bool follows) {
    const char *key = sheet->options->label_column;
    GPtrArray *named = gsc_pile(sheet->owner); /* a row of totals names no image */
    GSC_EACH(gsc_row, row, sheet->rows)
        if (strchr(row->name, '/') || gsc_weigh(sheet, row->name))
            g_ptr_array_add(named, row);
    GSC_EACH(gsc_column, c, sheet->columns) {
        profile(sheet, c, 2 * named->len > sheet->rows->len ? named : sheet->rows);
        c->is_taken = c == sheet->paths || c == sheet->rival;
        sheet->has_boxes |=
            gsc_name_matches(c->heading, "\\b(" BOX "|box(es)?|left|roi|polygon|objects)\\b");
    }
    sheet->ids = take(gsc_usual_column(sheet, GSC_IDS));
    sheet->left_out = take(gsc_usual_column(sheet, GSC_LEFT_OUT));
    sheet->groups = take(gsc_sheet_column(sheet, sheet->options->group_column));
    if (gsc_is_set(key))
        labels_by_key(sheet, key);
    else
        labels_by_heading(sheet);
    sheet->is_headed = sheet->labels->len > 0;
    read_splits(sheet);
    if (!gsc_is_set(key) && !sheet->is_headed && sheet->model) {
        GSC_EACH(gsc_column, c, sheet->model->labels)
            add_label(sheet, gsc_sheet_column(sheet, c->key));
        sheet->is_one_hot = sheet->model->is_one_hot;
        sheet->is_in_doubt = sheet->model->is_in_doubt;
        sheet->has_boxes |= sheet->model->has_boxes;
    } else if (!gsc_is_set(key) && !sheet->is_headed) {
        labels_by_cells(sheet, follows);
    }
}
