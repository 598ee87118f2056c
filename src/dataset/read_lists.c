/* Label files: each row names an image, and gives its labels and perhaps its split. */
#include "dataset/label_cells.h"
#include "dataset/readers.h"

#define PRESENCE "^(is )?(confidence|present|presence|positive|value|score)$"
#define LIST "write a list as ['a', 'b'] or a;b, or set dataset.label_separator=none"
#define ABSENT "that this label is absent; remove such rows, or that column"
#define UNSURE "unsure, beside 0; write 0 or 1, or name such classes in a column left_out"

/* How one reading takes the labels from the cells of all the files. */
typedef struct {
    gsc_reading *reading;
    size_t pick;
    size_t vector_length; /* 0 unless the cells are vectors of 0 and 1 */
} reader;

/* The first column that is read, or the only one. */
static gsc_column *picked(const reader *r, const gsc_sheet *sheet) {
    return sheet->labels->pdata[sheet->is_in_doubt ? MIN(r->pick, sheet->labels->len - 1) : 0];
}

static bool set_names(const reader *r, gsc_entry *item, const char *cell, const char *by,
                      int label) {
    g_auto(GStrv) names = gsc_labels_parse(cell, by);
    for (char **name = names; name && *name; name++)
        *gsc_reading_label(r->reading, item, *name) = label;
    return names != NULL;
}

/* A class without a heading goes by its number. */
static void set_flag(const reader *r, gsc_entry *item, const char *heading, size_t number) {
    g_autofree char *name = *heading ? g_strdup(heading) : g_strdup_printf("%zu", number);
    set_names(r, item, name, "none", 1);
}

/* Returns false if the cell is not sound. */
static bool read_cell(const reader *r, const gsc_sheet *sheet, gsc_entry *item, const char *cell,
                      size_t k) {
    if (sheet->is_one_hot && gsc_truth_of(cell) > 0)
        set_flag(r, item, ((gsc_column *)sheet->labels->pdata[k])->heading, k);
    if (sheet->is_one_hot || (r->vector_length && !*cell))
        return gsc_truth_of(cell) >= 0;
    if (!r->vector_length)
        return set_names(r, item, cell, sheet->options->label_separator, 1);
    g_autofree char *digits = gsc_labels_vector(cell);
    for (size_t i = 0; digits && digits[i]; i++)
        if (digits[i] == '1')
            set_flag(r, item, "", i);
    return digits && strlen(digits) == r->vector_length;
}

static void set_labels(const reader *r, const gsc_sheet *sheet, const gsc_row *row,
                       gsc_entry *item) {
    const char *advice =
        sheet->is_one_hot || r->vector_length ? "give 0 or 1 for each class" : LIST;
    const char *cell = gsc_cell(row, sheet->left_out);
    bool is_sound = set_names(r, item, cell, NULL, 0);
    for (size_t k = 0; is_sound && k < (sheet->is_in_doubt ? 1 : sheet->labels->len); k++) {
        cell = gsc_cell(row, k ? sheet->labels->pdata[k] : picked(r, sheet));
        is_sound = read_cell(r, sheet, item, cell, k);
    }
    if (!is_sound)
        gsc_fault(r->reading, sheet->path, row->line, "cannot read '%s' in the row of '%s'; %s",
                  *cell ? cell : "NaN", row->name, advice);
    g_autoptr(GString) text = g_string_new(NULL);
    GSC_EACH(gsc_mark, mark, item->marks)
        g_string_append_printf(text, "%zu:%d ", mark->class->index, mark->value);
    item->row = gsc_format(sheet->owner, "%s", text->str);
}

static void choose_style(reader *r, const GPtrArray *sheets) {
    const gsc_sheet *first = sheets->pdata[0];
    const char *key = first->options->label_separator, *heading = picked(r, first)->heading;
    GPtrArray *cells = gsc_pile(first->owner);
    GSC_EACH(gsc_sheet, sheet, sheets)
        GSC_EACH(gsc_column, column, sheet->labels)
            if (!sheet->is_one_hot && (!sheet->is_in_doubt || column == picked(r, sheet)))
                g_ptr_array_extend(cells, column->cells, NULL, NULL);
    r->vector_length = gsc_is_none(key) ? 0 : gsc_labels_vector_length(cells);
    const char *doubt = gsc_labels_doubt(first->owner, cells, heading, first->has_boxes);
    if (doubt && !gsc_is_set(key))
        gsc_fault(r->reading, first->path, 0, "%s", doubt);
}

/* Some files with a row for each label also have rows for labels that are absent. And in columns
 * for classes, -1 means no, unless 0 does. Then one of them means "unsure". */
static void check_noes(const reader *r, const gsc_sheet *sheet, bool repeats) {
    size_t zeros = 0;
    GSC_EACH(gsc_column, column, sheet->labels)
        zeros += sheet->is_one_hot && gsc_count_matches(column->cells, "^0(\\.0*)?$");
    GSC_EACH(gsc_column, column, sheet->columns) {
        const bool is_label = g_ptr_array_find(sheet->labels, column, NULL);
        const bool denies = repeats && !is_label && gsc_name_matches(column->heading, PRESENCE);
        GSC_EACH(gsc_row, row, sheet->rows) {
            const char *cell = gsc_cell(row, column);
            if ((denies ? *cell : zeros && is_label && *cell == '-') && !gsc_truth_of(cell))
                gsc_fault(r->reading, sheet->path, row->line, "'%s' in %s may mean %s", cell,
                          column->title, denies ? ABSENT : UNSURE);
        }
    }
}

/* With `adds`, a second row for an image adds to its labels. Without, it must repeat them. */
static void add_row(const reader *r, const gsc_sheet *sheet, const gsc_row *row, bool adds) {
    gsc_reading *reading = r->reading;
    const gsc_split split = row->split == GSC_NO_SPLIT ? GSC_SPLIT_TRAIN : row->split;
    gsc_entry *item = NULL;
    if (row->count > sheet->columns->len)
        gsc_fault(reading, sheet->path, row->line,
                  "the row has %zu fields, not %u; put quotes round a field that holds '%c'",
                  row->count, sheet->columns->len, sheet->delimiter);
    else if (row->fault && (!reading->options->without_files || !*row->name || row->files))
        gsc_fault(reading, sheet->path, row->line, "%s", row->fault);
    else
        item = gsc_reading_add(reading, row->id, row->path, split, sheet->path, row->line);
    const char *before = item && !adds ? item->row : NULL;
    while (before && item->marks->len)
        ((gsc_mark *)g_ptr_array_steal_index(item->marks, 0))->class->total--;
    if (item)
        set_labels(r, sheet, row, item);
    if (before && !g_str_equal(before, item->row))
        gsc_fault(reading, sheet->path, row->line,
                  "'%s' is listed twice, with different labels; remove one row or, if an "
                  "image has a row for each label, set dataset.label_column",
                  row->id);
}

static void add_rows(const reader *r, const gsc_sheet *sheet, bool is_alone) {
    enum { FEW = 5 };
    const gsc_column *labels = picked(r, sheet);
    GHashTable *cell_of_id = gsc_map(sheet->owner), *repeated = gsc_map(sheet->owner);
    GSC_EACH(gsc_row, row, sheet->rows) {
        const char *earlier = g_hash_table_lookup(cell_of_id, row->id);
        if (earlier && !g_str_equal(earlier, gsc_cell(row, labels)))
            g_hash_table_add(repeated, (char *)row->id);
        g_hash_table_insert(cell_of_id, (char *)row->id, gsc_cell(row, labels));
    }
    /* A few images with two different rows are more likely a mistake than a row for each label. */
    const size_t count = g_hash_table_size(repeated), images = g_hash_table_size(cell_of_id);
    const bool adds = sheet->has_boxes || gsc_is_set(sheet->options->label_column) ||
                      (!sheet->is_one_hot && count > 1 && 20 * count >= images);
    GSC_EACH(gsc_row, row, sheet->rows)
        add_row(r, sheet, row, adds);
    check_noes(r, sheet, adds && images < sheet->rows->len);
    /* Competitions fill the label column of their test file with one value. */
    const char *only = labels->distinct == 1 && images >= FEW ? labels->cells->pdata[0] : "";
    if (!is_alone && (sheet->split == GSC_SPLIT_TEST || sheet->split == GSC_SPLIT_EVAL) &&
        !sheet->is_one_hot && !sheet->options->keeps_unlabelled && !gsc_is_placeholder(only))
        gsc_flaw(r->reading,
                 "every test image has the label '%s', which looks like a placeholder; remove that "
                 "column, and a test split is drawn",
                 only);
}

static void describe(const reader *r, const gsc_sheet *sheet, const char *names) {
    const char *labels = sheet->labels->len > 1 ? "several columns" : picked(r, sheet)->title;
    gsc_cite(r->reading, "%s, %s (images in %s, labels in %s%s%s%s)",
             strstr(names, ", ") ? "label files" : "a label file", names, sheet->paths->title,
             sheet->is_one_hot ? "a column for each class" : labels,
             r->vector_length ? " as a 0 or 1 for each class" : "",
             sheet->splits ? ", splits in " : "", sheet->splits ? sheet->splits->title : "");
}

/* If the file gives no splits, the folders that the images lie in may. */
static void take_splits_from_paths(gsc_reading *reading) {
    size_t counts[GSC_SPLIT_KINDS] = {0}, all = reading->items->len;
    /* The folders that all ids share are the machine's, or the data set's own. */
    const size_t shared = gsc_shared_length(reading->items);
    GSC_EACH(gsc_entry, item, reading->items)
        counts[gsc_path_split(item->id + shared)]++;
    const size_t train = counts[GSC_SPLIT_TRAIN], others = counts[GSC_NO_SPLIT];
    if (!train || train + others == all || 2 * others >= all)
        return;
    if (others)
        gsc_flaw(reading,
                 "most of the images lie in folders named for splits, but not all; add a "
                 "column headed 'split', or set dataset.split_column=none to draw the splits");
    GSC_EACH(gsc_entry, item, reading->items)
        item->split = gsc_path_split(item->id + shared);
    gsc_cite(reading, ", with the splits of %s", "the images' folders");
}

/* A split that no file lists may have a folder for each of the same classes: half of its images
 * must have one, at one depth. */
static void add_class_folders(gsc_reading *reading, const GPtrArray *ids, gsc_split split) {
    enum { DEPTH_LIMIT = 8 };
    const gsc_file_index *images = gsc_inventory_images(reading->inventory);
    const bool is_given = gsc_reading_has_split(reading, split);
    size_t counts[DEPTH_LIMIT] = {0}, depth = 0;
    GSC_EACH(char, id, ids) {
        g_auto(GStrv) parts = g_strsplit(id, "/", DEPTH_LIMIT);
        for (int k = 0; !is_given && parts[k] && parts[k + 1]; k++)
            counts[k] += g_hash_table_contains(reading->class_of_name, parts[k]);
    }
    while (depth < DEPTH_LIMIT && (!counts[depth] || 2 * counts[depth] < ids->len))
        depth++;
    split = split == GSC_NO_SPLIT ? GSC_SPLIT_TRAIN : split;
    if (depth < DEPTH_LIMIT)
        gsc_cite(reading, ", and a folder for each class in %s", gsc_split_name(split));
    GSC_EACH(char, id, ids) {
        g_auto(GStrv) parts = g_strsplit(id, "/", 0);
        gsc_entry *item = NULL;
        if (depth == DEPTH_LIMIT || g_strv_length(parts) < depth + 2)
            gsc_reading_leave_out(reading, gsc_file_index_first(images, id), "that have no labels");
        else if ((item = gsc_reading_add_file(reading, id, images, id, split)))
            *gsc_reading_label(reading, item, parts[depth]) = 1;
    }
}

static void add_unlisted(gsc_reading *reading) {
    const gsc_file_index *images = gsc_inventory_images(reading->inventory);
    GPtrArray *ids[GSC_SPLIT_KINDS];
    for (gsc_split split = 0; split < GSC_SPLIT_KINDS; split++)
        ids[split] = gsc_pile(reading->owner);
    GSC_EACH(char, id, images->ids)
        if (!g_hash_table_contains(reading->item_of_id, id) &&
            !gsc_reading_item_at(reading, gsc_file_index_first(images, id)))
            g_ptr_array_add(ids[gsc_path_split(id)], id);
    /* Beside a folder train, a file that lists only the images of the folder test is that split's,
     * whatever its name. */
    unsigned splits = 0;
    GSC_EACH(gsc_entry, item, reading->items)
        splits |= 1U << (item->split == GSC_SPLIT_TRAIN ? gsc_path_split(item->id) : GSC_NO_SPLIT);
    GSC_EACH(gsc_entry, item, reading->items)
        if (ids[GSC_SPLIT_TRAIN]->len && !(splits & (splits - 1)) && splits != 1U << GSC_NO_SPLIT)
            item->split = gsc_path_split(item->id);
    for (gsc_split split = 0; split < GSC_SPLIT_KINDS; split++)
        add_class_folders(reading, ids[split], split);
    if (ids[GSC_SPLIT_TRAIN]->len && !gsc_reading_has_split(reading, GSC_SPLIT_TRAIN) &&
        !reading->options->optional[GSC_SPLIT_TRAIN])
        gsc_flaw(reading, "no file labels the training images, and their folders are not named "
                          "for the other splits' classes. " GSC_FOLDERS_OR_CSV);
}

gsc_reading *gsc_read_lists(const gsc_inventory *inventory, GPtrArray *sheets, size_t pick) {
    gsc_reading *reading = gsc_reading_new(inventory, GSC_LAYOUT_LISTS);
    const char *names = gsc_label_files_named(reading, sheets);
    bool is_broken = false;
    GSC_EACH(gsc_sheet, sheet, sheets) {
        is_broken |= sheet->is_broken;
        gsc_problems_copy(sheet->is_broken ? reading->doubts : reading->faults, sheet->faults);
        if (!reading->doubts->count && (sheet->rival || sheet->is_in_doubt))
            gsc_doubt(reading, sheet->path,
                      "more than one column may hold the %s_column to a heading or a number%s (%s)",
                      sheet->rival ? "images; set dataset.path" : "labels; set dataset.label",
                      sheet->rival ? "" : ", or to several as a+b", gsc_sheet_show(sheet));
    }
    if (is_broken)
        return reading;
    const gsc_sheet *first = sheets->pdata[0];
    const bool is_lone = sheets->len == 1 && !first->splits;
    reader r = {reading, .pick = pick};
    if (!(reading->is_exact = first->is_exact))
        choose_style(&r, sheets);
    describe(&r, first, names);
    GSC_EACH(gsc_sheet, sheet, sheets)
        add_rows(&r, sheet, sheets->len == 1);
    if (is_lone && !gsc_is_none(reading->options->split_column))
        take_splits_from_paths(reading);
    if (!inventory->named && !reading->faults->count && !reading->is_exact)
        add_unlisted(reading);
    /* A lone file is the whole data set, even if it is named test.csv. */
    if (is_lone && !gsc_reading_has_split(reading, GSC_SPLIT_TRAIN))
        GSC_EACH(gsc_entry, item, reading->items)
            item->split = GSC_SPLIT_TRAIN;
    return reading;
}
