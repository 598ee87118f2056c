#include "dataset/columns.h"

#include <math.h>

#include "dataset/label_cells.h"
#include "dataset/locate.h"
#include "dataset/words.h"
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

enum {
    BINARY = 1,        /* a rare "N/A" among 0 and 1 is a fault of its row, and is reported there */
    MOSTLY_BINARY = 2, /* so are its other cells, such as "?" or 0.5, if a key says so */
    TEXT = 4,
    SORTS = 8, /* it sorts the images into groups, as labels do */
    FACT = 16,
};

typedef struct {
    size_t filled, distinct, yes, splits[GSC_SPLIT_KINDS];
    unsigned traits;
    bool binary, taken;
} profile;

typedef struct {
    gsc_sheet *sheet;
    GPtrArray *rows; /* those that name an image, which a row of totals does not */
    profile *profiles;
    gsc_columns columns;
    gsc_problems *doubts; /* about the splits */
} chooser;

static const char *heading_of(const chooser *c, int column) {
    return c->sheet->headings ? c->sheet->headings[column] : "";
}

static bool is_headed(const chooser *c, int column, const char *pattern) {
    return c->sheet->headings && gsc_name_matches(c->sheet->headings[column], pattern);
}

/* Of the fields of a list of records, such as an image's objects, few can be its labels. */
static bool is_fact(const chooser *c, int column) {
    return is_headed(c, column, FACT_HEADING) ||
           (c->sheet->lists_records && strchr(heading_of(c, column), '.') &&
            !is_headed(c, column, "label|class|categor|name$"));
}

static profile profile_of(const chooser *c, int column) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const size_t rows = c->rows->len;
    profile p = {0};
    size_t strays = 0;
    bool counts = false, fractional = false, nested = false;
    for (size_t i = 0; i < rows; i++) {
        char *cell = gsc_cell(c->rows->pdata[i], column);
        const int truth = gsc_truth_of(cell);
        p.filled += *cell != '\0';
        p.yes += truth > 0;
        strays += truth < 0;
        if (!g_hash_table_add(seen, cell) || !*cell)
            continue;
        double number = 0;
        const bool is_number = gsc_parse_number(cell, &number);
        p.traits |= is_number ? 0 : TEXT;
        counts |= is_number && truth < 0 && !isinf(number);
        fractional |= is_number && number != floor(number);
        nested |=
            *cell == '{' ? strstr(cell, "\":") != NULL : *cell == '[' && strspn(cell + 1, "[{");
        p.splits[strlen(cell) < 24 && !strpbrk(cell, "/\\.") ? gsc_name_split(cell)
                                                             : GSC_NO_SPLIT]++;
    }
    p.distinct = g_hash_table_size(seen);
    p.binary = p.filled && !counts && 16 * strays <= p.filled;
    if (p.binary || !p.filled)
        p.traits |= BINARY | MOSTLY_BINARY;
    if (p.yes && (!counts || fractional) && 2 * strays <= rows)
        p.traits |= MOSTLY_BINARY;
    if (p.distinct > 1 && p.distinct < rows && (rows < 20 || 5 * p.distinct < 4 * rows) &&
        !fractional && !nested)
        p.traits |= SORTS;
    p.traits |= is_fact(c, column) ? FACT : 0;
    return p;
}

static int take(chooser *c, int column) {
    if (column >= 0)
        c->profiles[column].taken = true;
    return column;
}

static size_t count_binary(const chooser *c) {
    size_t count = 0;
    for (size_t k = 0; k < c->sheet->width; k++)
        count += !c->profiles[k].taken && c->profiles[k].binary;
    return count;
}

/* As a class's name and its number do. */
static bool say_the_same(const chooser *c, int first, int second) {
    g_auto(gsc_pairing) pairing = gsc_pairing_new();
    for (size_t i = 0; i < c->rows->len; i++)
        gsc_pairing_add(&pairing, gsc_cell(c->rows->pdata[i], first),
                        gsc_cell(c->rows->pdata[i], second));
    return pairing.holds;
}

/* One name of a split may be a class, such as train. Two are not. */
static bool names_splits(const chooser *c, int column) {
    const size_t *counts = c->profiles[column].splits, others = counts[GSC_NO_SPLIT];
    size_t splits = 0, named = 0;
    for (gsc_split split = 0; split < GSC_SPLIT_KINDS; split++) {
        splits += split != GSC_NO_SPLIT && counts[split];
        named += split != GSC_NO_SPLIT ? counts[split] : 0;
    }
    if (splits != 1 || c->sheet->width < 3)
        return splits > 1 && named > others;
    if (!others)
        return !c->sheet->headings || counts[GSC_SPLIT_TRAIN];
    /* Such as train and holdout: the error about the second is better than a new draw. */
    return others == 1 && counts[GSC_SPLIT_TRAIN] && c->columns.certain &&
           !is_headed(c, column, "type|kind|class|name");
}

static void doubt_flag(chooser *c, int column, const char *why) {
    gsc_problems_add(c->doubts, c->sheet->path, 0,
                     "the column '%s' %s; set dataset.split_column=%s if it gives the splits, or "
                     "else dataset.split_column=none",
                     heading_of(c, column), why, heading_of(c, column));
}

/* Such as is_valid. Among a column for each class, one that is headed just "train" or "valid" may
 * be a class too. */
static void find_flags(chooser *c) {
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(int));
    for (int k = 0; k < (int)c->sheet->width; k++)
        if (!c->profiles[k].taken && c->profiles[k].binary &&
            gsc_name_split(heading_of(c, k)) != GSC_NO_SPLIT &&
            is_headed(c, k, "^((is|in|for|use) )*[a-z]+( (set|split|im(age|g)|data|flag))?$"))
            g_array_append_val(found, k);
    for (size_t i = 0; i < found->len; i++) {
        const int k = g_array_index(found, int, i);
        const gsc_split split = gsc_name_split(heading_of(c, k));
        const size_t yes = c->profiles[k].yes, all = c->rows->len;
        if (found->len == 1 && !c->columns.certain && count_binary(c) > 1 &&
            is_headed(c, k, "^[a-z]+$")) {
            if (split != GSC_SPLIT_TRAIN || 2 * yes > all)
                doubt_flag(c, k, "may be a class or a split");
            return;
        }
        take(c, k);
        if (yes < all || all == 1 || !is_headed(c, k, "\\bvalid$")) /* else in the everyday sense */
            c->columns.split = c->columns.flags[split] = k;
        if (yes < all && (split == GSC_SPLIT_TRAIN ? 2 * yes < all : 2 * yes > all))
            doubt_flag(c, k, "would leave less than half of the images in train");
    }
}

static void choose_splits(chooser *c, const char *key) {
    gsc_sheet *sheet = c->sheet;
    int *split = &c->columns.split;
    if (gsc_is_set(key) && !gsc_is_none(key)) {
        if (take(c, *split = gsc_sheet_column(sheet, key)) >= 0 && c->profiles[*split].binary)
            c->columns.flags[gsc_name_split(heading_of(c, *split))] = *split;
        return;
    }
    const int usual = gsc_column_find(sheet->headings, GSC_COLUMN_SPLIT);
    for (int k = 0; k < (int)sheet->width; k++) {
        if (c->profiles[k].taken || (usual < 0 ? !names_splits(c, k) : k != usual))
            continue;
        if (*split >= 0)
            gsc_problems_add(c->doubts, sheet->path, 0,
                             "columns %d and %d both name splits; set dataset.split_column",
                             *split + 1, k + 1);
        *split = take(c, k);
    }
    if (*split < 0)
        find_flags(c);
    /* The error about its cells is better than a new draw. */
    for (int k = 0; *split < 0 && k < (int)sheet->width; k++)
        if (!c->profiles[k].taken && c->profiles[k].distinct > 1 &&
            c->profiles[k].distinct <= GSC_SPLIT_COUNT &&
            is_headed(c, k,
                      GSC_VAGUE_SPLIT
                      "|\\beval(uation)?\\b|^is (train|val|test)\\w*$"
                      "|\\b(split|subset|partition)( id)?$|\\btrain\\b.*\\btest\\b"))
            *split = take(c, k);
}

/* A row that says no to every flag is in the split that has none. */
static gsc_split split_by_flags(const chooser *c, const gsc_row *row) {
    const int *flags = c->columns.flags;
    for (gsc_split split = GSC_SPLIT_KINDS; split-- > GSC_SPLIT_TRAIN;) {
        const char *cell = split == GSC_NO_SPLIT ? "" : gsc_cell(row, flags[split]);
        if (gsc_truth_of(cell) < 0)
            gsc_problems_add(c->doubts, c->sheet->path, row->line,
                             "'%s' says neither yes nor no to the %s split", cell,
                             gsc_split_name(split));
        if (gsc_truth_of(cell) > 0)
            return split;
    }
    if (flags[GSC_SPLIT_TRAIN] < 0 || flags[GSC_SPLIT_TEST] < 0)
        return flags[GSC_SPLIT_TRAIN] < 0 ? GSC_SPLIT_TRAIN : GSC_SPLIT_TEST;
    return flags[GSC_SPLIT_VAL] < 0 ? GSC_SPLIT_VAL : row->split;
}

static void read_splits(const chooser *c) {
    gsc_sheet *sheet = c->sheet;
    const int column = c->columns.split;
    const gsc_split flagged = gsc_name_split(heading_of(c, column));
    bool told = !c->profiles[column].filled;
    GSC_EACH_ROW(row, sheet) {
        const char *name = gsc_cell(row, column);
        if (flagged != GSC_NO_SPLIT && c->columns.flags[flagged] == column)
            row->split = split_by_flags(c, row);
        else if (*name && (row->split = gsc_name_split(name)) == GSC_NO_SPLIT)
            gsc_problems_add(c->doubts, sheet->path, row->line,
                             "the split is '%s'; write train, val or test, or set "
                             "dataset.split_column=none to draw the splits",
                             name);
        else if (!*name && !told && (told = true))
            gsc_problems_add(c->doubts, sheet->path, row->line,
                             "the row has no split, and others have; give one to all or to none");
    }
}

static void add_label(chooser *c, int column) {
    if (take(c, column) >= 0)
        g_array_append_val(c->columns.labels, column);
}

static const profile *label_profile(const chooser *c, size_t index) {
    return &c->profiles[gsc_label_column(&c->columns, index)];
}

static guint count_labels(const chooser *c, unsigned trait) {
    guint count = 0;
    for (size_t i = 0; i < c->columns.labels->len; i++)
        count += (label_profile(c, i)->traits & trait) != 0;
    return count;
}

static void keep_labels(chooser *c, unsigned trait) {
    for (guint i = c->columns.labels->len; i-- > 0;)
        if (!(label_profile(c, i)->traits & trait))
            g_array_remove_index(c->columns.labels, i);
}

/* The key may name several columns, as "a+b". */
static void labels_by_key(chooser *c, const char *key) {
    g_auto(GStrv) names = g_strsplit(key, "+", gsc_sheet_column(c->sheet, key) < 0 ? 0 : 1);
    for (char **name = names; *name; name++)
        add_label(c, gsc_sheet_column(c->sheet, *name));
    if (c->columns.labels->len < g_strv_length(names))
        g_array_set_size(c->columns.labels, 0);
    c->columns.one_hot =
        c->columns.labels->len > 1 && count_labels(c, MOSTLY_BINARY) == c->columns.labels->len;
}

/* Among columns that say the same, names are better than numbers. Others leave a doubt. */
static void keep_one(chooser *c, bool prefers_names) {
    int best = c->columns.labels->len ? gsc_label_column(&c->columns, 0) : -1;
    for (size_t i = 1; i < c->columns.labels->len; i++) {
        const int k = gsc_label_column(&c->columns, i);
        c->columns.in_doubt |= !say_the_same(c, best, k);
        if (prefers_names && (c->profiles[k].traits & ~c->profiles[best].traits & TEXT))
            best = k;
    }
    if (!c->columns.in_doubt) {
        g_array_set_size(c->columns.labels, 0);
        add_label(c, best);
    }
}

static void labels_by_heading(chooser *c) {
    const int usual = gsc_column_find(c->sheet->headings, GSC_COLUMN_LABELS);
    add_label(c, usual);
    for (int k = 0; k < (int)c->sheet->width; k++)
        if (!c->profiles[k].taken && c->profiles[k].filled &&
            is_headed(c, k, usual < 0 ? LABEL_HEADING : SECOND_LABEL_HEADING))
            add_label(c, k);
    keep_one(c, usual < 0);
}

/* Without headings, two columns of 0 and 1 are classes only if each is the other's opposite. */
static bool is_one_hot(const chooser *c) {
    const gsc_columns *columns = &c->columns;
    return columns->labels->len > 1 && count_labels(c, BINARY) == columns->labels->len &&
           (c->sheet->headings || columns->labels->len > 2 ||
            (say_the_same(c, gsc_label_column(columns, 0), gsc_label_column(columns, 1)) &&
             label_profile(c, 0)->yes + label_profile(c, 1)->yes == c->rows->len));
}

/* The columns that are left when those with other uses are set aside. */
static void labels_by_cells(chooser *c, bool follows) {
    const gsc_sheet *sheet = c->sheet;
    GArray *labels = c->columns.labels;
    const size_t binary = count_binary(c);
    for (int k = 0; k < (int)sheet->width; k++) {
        const profile *p = &c->profiles[k];
        const bool is_class = binary > 1 && *heading_of(c, k) && p->binary;
        const bool is_serial =
            p->distinct == c->rows->len && p->distinct > 2 &&
            (sheet->headings ? !follows : !(p->traits & TEXT) && k < sheet->path_column);
        const bool is_idle = !p->filled || is_serial || is_headed(c, k, MEASURE_HEADING) ||
                             (p->traits & (FACT | SORTS)) == FACT;
        if (!p->taken && (is_class || !is_idle))
            g_array_append_val(labels, k);
    }
    /* In a file without a header, four numbers beside at most one name are a box. */
    if (!is_one_hot(c) && !sheet->headings && labels->len <= 5 &&
        labels->len - count_labels(c, TEXT) == 4) {
        c->columns.has_boxes = true;
        keep_labels(c, TEXT);
    }
    if (!is_one_hot(c) && !follows &&
        (sheet->headings || !(sheet->standard || count_labels(c, SORTS))))
        keep_labels(c, SORTS);
    c->columns.one_hot = is_one_hot(c);
    if (!c->columns.one_hot && count_labels(c, FACT) == labels->len)
        g_array_set_size(labels, 0);
    if (!c->columns.one_hot)
        keep_one(c, true);
}

/* Takes the leader's columns of labels, if the sheet has them. It never takes its other columns. */
static void follow(chooser *c, const gsc_sheet *leader, const gsc_columns *leaders) {
    const gsc_sheet *sheet = c->sheet;
    if (!leader->headings != !sheet->headings ||
        (!sheet->headings &&
         (leader->width != sheet->width || leader->path_column != sheet->path_column)))
        return;
    for (int k = 0, next = 0; k < (int)leader->width; k++) {
        const int own = sheet->headings ? gsc_sheet_column(sheet, leader->headings[k]) : k;
        const bool is_label =
            next < (int)leaders->labels->len && gsc_label_column(leaders, next) == k;
        next += is_label;
        if (own >= 0 && is_label && !c->profiles[own].taken)
            add_label(c, own);
        take(c, own);
    }
    for (int k = 0; leaders->one_hot && k < (int)sheet->width; k++)
        if (!c->profiles[k].taken && c->profiles[k].binary)
            add_label(c, k);
    c->columns.one_hot = leaders->one_hot;
    c->columns.in_doubt = leaders->in_doubt;
    c->columns.has_boxes |= leaders->has_boxes;
}

gsc_columns gsc_columns_choose(const gsc_inventory *inventory, gsc_sheet *sheet,
                               const gsc_sheet *leader, const gsc_columns *leaders) {
    const gsc_dataset_options *keys =
        sheet->is_exact ? &(gsc_dataset_options){0} : inventory->options;
    g_autofree profile *profiles = g_new0(profile, sheet->width);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    const gsc_columns none = {g_array_new(false, false, sizeof(int)), .split = -1,
                              .flags = {-1, -1, -1, -1, -1}};
    g_auto(gsc_problems) unheard = {0};
    chooser c = {sheet, rows, profiles, none,
                 gsc_is_none(keys->split_column) ? &unheard : &sheet->faults};
    GSC_EACH_ROW(row, sheet) {
        const char *name = gsc_cell(row, sheet->path_column);
        if (gsc_file_is_item(name) || strchr(name, '/') || gsc_weigh(inventory, sheet, name))
            g_ptr_array_add(rows, row);
    }
    if (2 * rows->len <= sheet->rows->len) { /* the images are not here */
        g_ptr_array_set_size(rows, 0);
        GSC_EACH_ROW(row, sheet)
            g_ptr_array_add(rows, row);
    }
    for (int k = 0; k < (int)sheet->width; k++) {
        profiles[k] = k == sheet->path_column ? (profile){.taken = true} : profile_of(&c, k);
        c.columns.has_boxes |=
            is_headed(&c, k, "\\b(" BOX "|box(es)?|left|roi|polygon|objects)\\b");
    }
    take(&c, sheet->rival_column);
    take(&c, gsc_column_find(sheet->headings, GSC_COLUMN_ID));
    c.columns.left_out = take(&c, gsc_column_find(sheet->headings, GSC_COLUMN_LEFT_OUT));
    c.columns.group =
        take(&c, gsc_sheet_column(sheet, sheet->is_exact ? gsc_column_name(GSC_COLUMN_GROUP)
                                                         : keys->group_column));
    if (gsc_is_set(keys->label_column))
        labels_by_key(&c, keys->label_column);
    else
        labels_by_heading(&c);
    c.columns.certain = c.columns.labels->len > 0;

    choose_splits(&c, keys->split_column);
    if (gsc_is_none(keys->split_column))
        c.columns.split = -1;
    if (c.columns.split >= 0)
        read_splits(&c);
    if (!gsc_is_set(keys->label_column) && !c.columns.certain && leader)
        follow(&c, leader, leaders);
    if (!gsc_is_set(keys->label_column) && !c.columns.labels->len)
        labels_by_cells(&c, leader);
    return c.columns;
}
