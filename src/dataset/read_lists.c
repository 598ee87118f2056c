/* Label files: each row names an image, and gives its labels and perhaps its split. */
#include "dataset/label_cells.h"
#include "dataset/label_files.h"
#include "dataset/readers.h"
#include "dataset/words.h"
#include "formats/text.h"

/* How one reading takes the labels from the cells of all the files. */
typedef struct {
    gsc_reading *reading;
    const GPtrArray *files;
    size_t pick; /* among columns that are in doubt */
    const char *separator;
    size_t vector_length; /* 0 unless the cells are vectors of 0 and 1 */
} reader;

static size_t count_columns(const gsc_label_file *file) {
    return file->columns.in_doubt ? 1 : file->columns.labels->len;
}

static int column_at(const reader *r, const gsc_label_file *file, size_t index) {
    return gsc_label_column(&file->columns, file->columns.in_doubt
                                                ? MIN(r->pick, file->columns.labels->len - 1)
                                                : index);
}

static void set_number(const reader *r, gsc_reading_item *item, size_t number) {
    g_autofree char *name = g_strdup_printf("%zu", number);
    gsc_item_set_label(item, gsc_reading_class(r->reading, name), 1);
}

static bool set_names(const reader *r, gsc_reading_item *item, const char *cell,
                      const char *separator, int label) {
    g_auto(GStrv) names = gsc_labels_parse(cell, separator);
    for (char **name = names; name && *name; name++)
        gsc_item_set_label(item, gsc_reading_class(r->reading, *name), label);
    return names != NULL;
}

static bool set_vector(const reader *r, gsc_reading_item *item, const char *cell) {
    g_autofree char *digits = gsc_labels_vector(cell);
    for (size_t k = 0; digits && digits[k]; k++)
        if (digits[k] == '1')
            set_number(r, item, k);
    return !*cell || (digits && strlen(digits) == r->vector_length);
}

static void set_labels(const reader *r, const gsc_label_file *file, const gsc_row *row,
                       gsc_reading_item *item) {
    const gsc_sheet *sheet = &file->sheet;
    gsc_problems *faults = &r->reading->faults;
    if (!set_names(r, item, gsc_cell(row, file->columns.left_out), NULL, 0))
        gsc_problems_add(faults, sheet->path, row->line, "cannot read the list in left_out");
    for (size_t k = 0; k < count_columns(file); k++) {
        const char *cell = gsc_cell(row, column_at(r, file, k));
        const int truth = file->columns.one_hot ? gsc_truth_of(cell) : 0;
        if (truth > 0 && sheet->headings)
            set_names(r, item, sheet->headings[column_at(r, file, k)], "none", 1);
        else if (truth > 0)
            set_number(r, item, k);
        else if (file->columns.one_hot ? truth < 0 : r->vector_length && !set_vector(r, item, cell))
            gsc_problems_add(faults, sheet->path, row->line,
                             "'%s' does not give 0 or 1 for each class, as the other rows do",
                             cell);
        else if (!file->columns.one_hot && !r->vector_length &&
                 !set_names(r, item, cell, r->separator, 1))
            gsc_problems_add(faults, sheet->path, row->line,
                             "cannot read the list %s; write it as ['a', 'b'] or as a;b, or "
                             "set dataset.label_separator=none if it is one name",
                             cell);
    }
}

/* In columns for classes, -1 means no, unless 0 does. Then one of them means "unsure". */
static void check_flags(const reader *r, const gsc_label_file *file) {
    size_t lines[2] = {0}; /* after those of the first 0 and the first -1 */
    GSC_EACH_ROW(row, &file->sheet)
        for (size_t k = 0; k < file->columns.labels->len; k++) {
            double number = 1;
            if (gsc_parse_number(gsc_cell(row, column_at(r, file, k)), &number) && number <= 0 &&
                !lines[number < 0])
                lines[number < 0] = row->line + 1;
        }
    if (lines[0] && lines[1])
        gsc_problems_add(&r->reading->faults, file->sheet.path, lines[1] - 1,
                         "the classes' columns hold 1, 0 and -1, and -1 may mean unsure; write 0 "
                         "or 1 in its place, or list such classes in a column left_out");
}

static void choose_style(reader *r) {
    const gsc_label_file *first = r->files->pdata[0];
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    for (size_t f = 0; f < r->files->len; f++) {
        const gsc_label_file *file = r->files->pdata[f];
        if (file->columns.one_hot)
            check_flags(r, file);
        for (size_t k = 0; !file->columns.one_hot && k < count_columns(file); k++)
            GSC_EACH_ROW(row, &file->sheet)
                g_ptr_array_add(cells, gsc_cell(row, column_at(r, file, k)));
    }
    const bool are_tags =
        first->sheet.headings && gsc_name_matches(first->sheet.headings[column_at(r, first, 0)],
                                                  "\\b(tags|keywords|attributes)$");
    r->separator = r->reading->options->label_separator;
    r->vector_length = gsc_is_none(r->separator) ? 0 : gsc_labels_vector_length(cells);
    g_autofree char *doubt = gsc_is_set(r->separator)
                                 ? NULL
                                 : gsc_labels_doubt(cells, are_tags, first->columns.has_boxes);
    if (doubt)
        gsc_problems_add(&r->reading->faults, first->sheet.path, 0, "%s", doubt);
}

/* A few images with two different rows are more likely a mistake than a row for each label. */
static bool has_row_per_label(const reader *r, const gsc_label_file *file) {
    if (file->sheet.row_per_label || file->columns.has_boxes ||
        gsc_is_set(r->reading->options->label_column))
        return true;
    g_autoptr(GHashTable) cell_of_id = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) repeated = g_hash_table_new(g_str_hash, g_str_equal);
    GSC_EACH_ROW(row, &file->sheet) {
        char *cell = gsc_cell(row, column_at(r, file, 0)),
             *earlier = g_hash_table_lookup(cell_of_id, row->id);
        if (earlier && !g_str_equal(earlier, cell))
            g_hash_table_add(repeated, row->id);
        g_hash_table_insert(cell_of_id, row->id, cell);
    }
    const size_t count = g_hash_table_size(repeated);
    return !file->columns.one_hot && count > 1 && 20 * count >= g_hash_table_size(cell_of_id);
}

/* Some files with a row for each label also have rows for labels that are absent. */
static void check_denials(const reader *r, const gsc_label_file *file) {
    const gsc_sheet *sheet = &file->sheet;
    for (int k = 0; sheet->headings && !file->columns.one_hot && sheet->headings[k]; k++) {
        if (k == column_at(r, file, 0) ||
            !gsc_name_matches(sheet->headings[k],
                              "^(is )?(confidence|present|presence|positive|value|score)$"))
            continue;
        GSC_EACH_ROW(row, sheet)
            if (*gsc_cell(row, k) && gsc_truth_of(gsc_cell(row, k)) == 0) {
                gsc_problems_add(
                    &r->reading->faults, sheet->path, row->line,
                    "the column '%s' seems to say that this label is absent; remove such "
                    "rows, or that column",
                    sheet->headings[k]);
                return;
            }
    }
}

static void add_row(const reader *r, const gsc_label_file *file, const gsc_row *row, bool adds) {
    const gsc_sheet *sheet = &file->sheet;
    gsc_problems *faults = &r->reading->faults;
    const bool is_clear = *gsc_cell(row, sheet->path_column) && !row->ambiguous;
    if (row->count > sheet->width)
        gsc_problems_add(
            faults, sheet->path, row->line,
            "the row has %zu fields, not %zu; put quotes round a field that holds '%c'", row->count,
            sheet->width, sheet->delimiter);
    else if (row->fault && (!r->reading->options->without_files || !is_clear))
        gsc_problems_add(faults, sheet->path, row->line, "%s", row->fault);
    gsc_reading_item *item =
        is_clear && row->count <= sheet->width
            ? gsc_reading_add(r->reading, row->id, row->path,
                              row->split == GSC_NO_SPLIT ? GSC_SPLIT_TRAIN : row->split,
                              sheet->path, row->line)
            : NULL;
    if (!item)
        return;
    g_autofree char *before = item->listed && !adds ? gsc_item_labels_text(item) : NULL;
    g_array_set_size(item->marks, before ? 0 : item->marks->len);
    set_labels(r, file, row, item);
    item->listed = true;
    g_autofree char *after = before ? gsc_item_labels_text(item) : NULL;
    if (g_strcmp0(before, after) != 0)
        gsc_problems_add(faults, sheet->path, row->line,
                         "'%s' is listed twice, with different labels; remove one row or, if an "
                         "image has a row for each label, set dataset.label_column",
                         row->id);
}

static void add_rows(const reader *r, const gsc_label_file *file) {
    enum { FEW = 5 };
    const gsc_sheet *sheet = &file->sheet;
    const bool adds = has_row_per_label(r, file);
    const size_t earlier = r->reading->items->len;
    const char *only =
        sheet->rows->len < FEW ? "" : gsc_cell(gsc_sheet_row(sheet, 0), column_at(r, file, 0));
    GSC_EACH_ROW(row, sheet) {
        add_row(r, file, row, adds);
        only = g_str_equal(only, gsc_cell(row, column_at(r, file, 0))) ? only : "";
    }
    if (adds && r->reading->items->len - earlier < sheet->rows->len)
        check_denials(r, file);
    /* Competitions fill the label column of their test file with one value. */
    if (r->files->len > 1 && file->split >= GSC_SPLIT_TEST && file->split != GSC_NO_SPLIT &&
        !file->columns.one_hot && !r->reading->options->keeps_unlabelled &&
        !gsc_is_placeholder(only))
        gsc_problems_add(&r->reading->faults, sheet->path, 0,
                         "every test image has the label '%s', which looks like a placeholder; "
                         "remove that column, and a test split is drawn from train",
                         only);
}

static void describe(const reader *r) {
    const gsc_label_file *file = r->files->pdata[0];
    GString *text = r->reading->description;
    g_autofree char *paths = gsc_label_files_text(r->reading->inventory, r->files);
    g_autofree char *images = gsc_sheet_title(&file->sheet, file->sheet.path_column);
    g_autofree char *splits =
        file->columns.split < 0 ? NULL : gsc_sheet_title(&file->sheet, file->columns.split);
    g_string_printf(text, "%s, %s (images in %s, labels in %s",
                    r->files->len > 1 ? "label files" : "a label file", paths, images,
                    file->columns.one_hot ? "a column for each class" : "");
    for (size_t k = 0; !file->columns.one_hot && k < count_columns(file); k++) {
        g_autofree char *title = gsc_sheet_title(&file->sheet, column_at(r, file, k));
        g_string_append_printf(text, "%s%s", k ? " and " : "", title);
    }
    g_string_append_printf(text, "%s%s%s)", r->vector_length ? " as a 0 or 1 for each class" : "",
                           splits ? ", splits in " : "", splits ? splits : "");
}

/* If the file gives no splits, the folders that the images lie in may. */
static void take_splits_from_paths(gsc_reading *reading, const char *file) {
    size_t counts[GSC_SPLIT_KINDS] = {0}, all = reading->items->len;
    /* The folders that all ids share are the machine's, or the data set's own. */
    const char *first = all ? ((gsc_reading_item *)reading->items->pdata[0])->id : "";
    size_t shared = strlen(first);
    GSC_EACH_ITEM(item, reading)
        while (shared && (first[shared - 1] != '/' || strncmp(first, item->id, shared) != 0))
            shared--;
    GSC_EACH_ITEM(item, reading)
        counts[gsc_path_split(item->id + shared)]++;
    if (!counts[GSC_SPLIT_TRAIN] || counts[GSC_SPLIT_TRAIN] + counts[GSC_NO_SPLIT] == all ||
        2 * counts[GSC_NO_SPLIT] >= all)
        return;
    if (counts[GSC_NO_SPLIT])
        gsc_problems_add(
            &reading->faults, file, 0,
            "most of the images lie in folders named for splits, but %zu do not; add a "
            "column headed 'split', or set dataset.split_column=none to draw the splits",
            counts[GSC_NO_SPLIT]);
    GSC_EACH_ITEM(item, reading)
        item->split = gsc_path_split(item->id + shared);
    g_string_append(reading->description, ", with the splits of the images' folders");
}

/* A split that no file lists may have a folder for each of the same classes: half of its images
 * must have one, at one depth. */
static void add_class_folders(gsc_reading *reading, const GPtrArray *ids, gsc_split split) {
    enum { DEPTH_LIMIT = 8 };
    const gsc_file_index *images = gsc_inventory_images(reading->inventory);
    size_t counts[DEPTH_LIMIT] = {0},
           depth = gsc_reading_has_split(reading, split) ? DEPTH_LIMIT : 0;
    for (size_t i = 0; !depth && i < ids->len; i++) {
        g_auto(GStrv) parts = g_strsplit(ids->pdata[i], "/", DEPTH_LIMIT);
        for (int k = 0; parts[k] && parts[k + 1]; k++)
            counts[k] += g_hash_table_contains(reading->class_of_name, parts[k]);
    }
    while (depth < DEPTH_LIMIT && (!counts[depth] || 2 * counts[depth] < ids->len))
        depth++;
    split = split == GSC_NO_SPLIT ? GSC_SPLIT_TRAIN : split;
    if (depth < DEPTH_LIMIT)
        g_string_append_printf(reading->description, ", and a folder for each class in %s",
                               gsc_split_name(split));
    for (size_t i = 0; i < ids->len; i++) {
        const char *id = ids->pdata[i];
        g_auto(GStrv) parts = g_strsplit(id, "/", 0);
        gsc_reading_item *item = NULL;
        if (depth == DEPTH_LIMIT || g_strv_length(parts) < depth + 2)
            gsc_reading_leave_out(reading, gsc_file_index_first(images, id), "that have no labels");
        else if ((item = gsc_reading_add(reading, id,
                                         gsc_file_index_find(images, id, &reading->faults), split,
                                         images->folder, 0)))
            gsc_item_set_label(item, gsc_reading_class(reading, parts[depth]), 1);
    }
}

/* Beside a folder train, a file that lists only the images of the folder test is that split's,
 * whatever its name. */
static void take_split_of_folder(gsc_reading *reading) {
    unsigned splits = 0;
    GSC_EACH_ITEM(item, reading)
        splits |= 1U << (item->split == GSC_SPLIT_TRAIN ? gsc_path_split(item->id) : GSC_NO_SPLIT);
    GSC_EACH_ITEM(item, reading)
        if (!(splits & (splits - 1)) && splits != 1U << GSC_NO_SPLIT)
            item->split = gsc_path_split(item->id);
}

static void add_unlisted(gsc_reading *reading) {
    const gsc_file_index *images = gsc_inventory_images(reading->inventory);
    bool has_train_folder = false;
    for (gsc_split split = 0; split < GSC_SPLIT_KINDS; split++) {
        g_autoptr(GPtrArray) ids = g_ptr_array_new();
        for (size_t i = 0; i < images->ids->len; i++) {
            char *id = images->ids->pdata[i];
            if (!g_hash_table_contains(reading->item_of_id, id) && gsc_path_split(id) == split &&
                !gsc_reading_item_at(reading, gsc_file_index_first(images, id)))
                g_ptr_array_add(ids, id);
        }
        if (split == GSC_SPLIT_TRAIN && (has_train_folder = ids->len))
            take_split_of_folder(reading);
        add_class_folders(reading, ids, split);
    }
    if (has_train_folder && !gsc_reading_has_split(reading, GSC_SPLIT_TRAIN) &&
        !reading->options->optional[GSC_SPLIT_TRAIN])
        gsc_problems_add(
            &reading->faults, reading->inventory->folder, 0,
            "no file labels the training images, and their folders are not named for the "
            "classes of the other splits. " GSC_FOLDERS_OR_CSV);
}

static void read_files(reader *r) {
    gsc_reading *reading = r->reading;
    const gsc_label_file *first = r->files->pdata[0];
    const bool is_lone = r->files->len == 1 && first->columns.split < 0;
    if (!(reading->is_exact = first->sheet.is_exact))
        choose_style(r);
    describe(r);
    for (size_t f = 0; f < r->files->len; f++)
        add_rows(r, r->files->pdata[f]);
    if (is_lone && !gsc_is_none(reading->options->split_column))
        take_splits_from_paths(reading, first->sheet.path);
    if (!reading->inventory->named && !reading->faults.count && !reading->is_exact)
        add_unlisted(reading);
    /* A lone file is the whole data set, even if it is named test.csv. */
    if (is_lone && !gsc_reading_has_split(reading, GSC_SPLIT_TRAIN))
        GSC_EACH_ITEM(item, reading)
            item->split = GSC_SPLIT_TRAIN;
}

static void doubt_columns(const gsc_label_file *file, gsc_problems *doubts) {
    const gsc_sheet *sheet = &file->sheet;
    const bool of_paths = sheet->rival_column >= 0;
    if (doubts->count || !(of_paths || file->columns.in_doubt))
        return;
    g_autofree char *shown = gsc_sheet_show(sheet);
    g_autofree char *a =
        gsc_sheet_title(sheet, of_paths ? sheet->path_column : gsc_label_column(&file->columns, 0));
    g_autofree char *b = gsc_sheet_title(
        sheet, of_paths ? sheet->rival_column
                        : gsc_label_column(&file->columns, file->columns.labels->len - 1));
    gsc_problems_add(
        doubts, sheet->path, 0,
        of_paths ? "both %s and %s name images; set dataset.path_column to the heading or number "
                   "of one (%s)"
                 : "more than one column may hold the labels, such as %s and %s; set "
                   "dataset.label_column to a heading or a number, or to several as a+b (%s)",
        a, b, shown);
}

/* A file that is named for no split may list train or all images. So it is read only beside files
 * of val and test that list other images. Returns false if one of the files cannot be read. */
static bool check_files(GPtrArray *files, gsc_reading *reading) {
    g_autoptr(GHashTable) of_whole = g_hash_table_new(g_str_hash, g_str_equal);
    bool sound = true, clashes = false;
    for (size_t i = 0; i < files->len; i++)
        g_hash_table_add(reading->files, files->pdata[i]);
    gsc_label_files_are_distinct(reading->inventory, files, &reading->doubts);
    for (size_t i = 0; i < files->len; i++) {
        const gsc_label_file *file = files->pdata[i];
        GSC_EACH_ROW(row, &file->sheet)
            if (row->id && file->split == GSC_NO_SPLIT)
                g_hash_table_add(of_whole, row->id);
            else if (row->id && g_hash_table_size(of_whole))
                clashes |=
                    file->split == GSC_SPLIT_TRAIN || g_hash_table_contains(of_whole, row->id);
        sound &= !file->broken;
        reading->support =
            MIN(reading->support,
                file->sheet.standard ? GSC_BY_STANDARD : (gsc_support)file->columns.certain);
        gsc_problems_copy(file->broken ? &reading->doubts : &reading->faults, &file->sheet.faults);
        doubt_columns(file, &reading->doubts);
    }
    if (clashes && !reading->doubts.count)
        gsc_problems_add(
            &reading->doubts, ((gsc_label_file *)files->pdata[0])->sheet.path, 0,
            "several lists are here, and it is not clear what this one is for; set "
            "dataset.path to one of them, with dataset.split_column=none to read it alone");
    return sound;
}

/* Beside a file that is headed as labels, a table that is not, and is no split's, has other facts.
 */
static bool gives_labels(const gsc_label_file *file, bool has_heading) {
    return file->has_labels && (!has_heading || file->columns.certain || file->sheet.standard ||
                                file->is_named || file->broken || file->split != GSC_NO_SPLIT);
}

void gsc_read_lists(const gsc_inventory *inventory, const GPtrArray *files, GPtrArray *readings) {
    enum { PICK_LIMIT = 16 };
    bool has_heading = false;
    for (size_t i = 0; i < files->len; i++) {
        const gsc_label_file *file = files->pdata[i];
        has_heading |= file->has_labels && (file->columns.certain || file->sheet.standard) &&
                       (file->split == GSC_NO_SPLIT || file->split == GSC_SPLIT_TRAIN);
    }
    for (size_t pick = 0, picks = 1; pick < MIN(picks, PICK_LIMIT); pick++) {
        g_autoptr(GPtrArray) used = g_ptr_array_new();
        for (size_t i = 0; i < files->len; i++)
            if (gives_labels(files->pdata[i], has_heading))
                g_ptr_array_add(used, files->pdata[i]);
        gsc_reading *reading =
            used->len ? gsc_reading_new(inventory, GSC_LAYOUT_LISTS, GSC_BY_STANDARD, readings)
                      : NULL;
        if (!reading || !check_files(used, reading))
            return;
        read_files(&(reader){reading, used, .pick = pick});
        const gsc_columns *first = &((gsc_label_file *)used->pdata[0])->columns;
        picks = first->in_doubt ? first->labels->len : 1;
    }
}
