/* The layout of the PASCAL VOC challenge:
 *
 *     JPEGImages/<id>.jpg                   or Descriptors/<id>.npy
 *     ImageSets/Main/<split>.txt            an id a line
 *     ImageSets/Main/<class>_<split>.txt    an id and 1, -1 or 0 a line
 *     Annotations/<id>.xml                  the objects in the image
 *
 * A split takes its labels from its class lists, or from the XML if it has none. It takes its ids
 * from its own list, or from its class lists if it has none. */
#include <math.h>

#include "dataset/readers.h"
#include "dataset/voc_annotation.h"
#include "dataset/words.h"
#include "formats/text.h"
#include "system/file.h"

#define LISTS "ImageSets/Main"

typedef struct {
    gsc_reading *reading;
    const char *root, *lists;
    gsc_split split;
    char word[16]; /* for the split in the names of its lists */
    bool has_id_list, has_class_lists;
} split_reader;

/* CVAT exports the folder with one list, default.txt, which says nothing of splits. */
static bool has_lists(const char *root) {
    g_autofree char *lists = g_build_filename(root, LISTS, NULL);
    g_auto(GStrv) names = gsc_file_list(lists, NULL);
    for (size_t i = 0; names && names[i]; i++)
        if (g_regex_match_simple("(train|val|test)\\.txt$", names[i], G_REGEX_RAW, 0))
            return true;
    return gsc_folder_holds(root, LISTS) && !(names && gsc_folder_holds(root, "Annotations"));
}

/* A split's lists may call it "valid" or "Test". Failing those, trainval is train and eval test. */
static void find_word(split_reader *reader, char *const *names) {
    int best = 0;
    g_strlcpy(reader->word, gsc_split_name(reader->split), sizeof reader->word);
    for (; *names; names++) {
        g_autofree char *stem = gsc_name_stem(*names);
        const char *word = strrchr(stem, '_') ? strrchr(stem, '_') + 1 : stem;
        const bool is_eval = g_str_equal(word, "eval");
        const int rank = (is_eval || g_str_equal(word, "trainval")) + 2 * gsc_is_split_name(word) +
                         g_str_equal(word, gsc_split_name(reader->split));
        if (rank > best && (is_eval ? GSC_SPLIT_TEST : gsc_name_split(word)) == reader->split &&
            g_str_has_suffix(*names, ".txt")) {
            best = rank;
            g_strlcpy(reader->word, word, sizeof reader->word);
        }
    }
}

/* Notes which lists the split has among `names`, and adds their classes. */
static void find_lists(split_reader *reader, char *const *names) {
    find_word(reader, names);
    g_autofree char *suffix = g_strdup_printf("_%s.txt", reader->word);
    reader->has_id_list = g_strv_contains((const char *const *)names, suffix + 1);
    for (; *names; names++) {
        if (!g_str_has_suffix(*names, suffix) || g_str_equal(*names, suffix))
            continue;
        reader->has_class_lists = true;
        g_autofree char *class = g_strndup(*names, strlen(*names) - strlen(suffix));
        if (g_utf8_validate(class, -1, NULL))
            gsc_reading_class(reader->reading, class);
        else
            gsc_problems_add(&reader->reading->faults, reader->lists, 0,
                             "the name '%s' is not UTF-8", *names);
    }
}

/* A list such as val2014.txt or minitest.txt may be the split that is missing. */
static void check_missing(const split_reader *reader, const split_reader *test,
                          char *const *names) {
    gsc_problems *faults = &reader->reading->faults;
    g_autofree char *known = g_strdup_printf("(^|_)(trainval|%s)\\.txt$", test->word);
    if (reader->split == GSC_SPLIT_TRAIN && !reader->reading->options->optional[GSC_SPLIT_TRAIN])
        gsc_problems_add(faults, reader->lists, 0,
                         "no train split: there is neither train.txt nor <class>_train.txt");
    for (; *names && reader->split != GSC_SPLIT_TRAIN; names++)
        if (strstr(*names, reader->word) && !g_regex_match_simple(known, *names, G_REGEX_RAW, 0) &&
            !g_regex_match_simple("_(train|val)\\.txt$", *names, G_REGEX_RAW, 0))
            gsc_problems_add(
                faults, reader->lists, 0,
                "%s may be the %s split; name it %s.txt, or move it away and the split is drawn",
                *names, reader->word, reader->word);
}

static void read_annotations(const split_reader *reader) {
    gsc_reading *reading = reader->reading;
    g_autofree char *folder = g_build_filename(reader->root, "Annotations", NULL);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        gsc_problems_add(&reading->faults, reader->root, 0,
                         "no labels: there is neither Annotations nor " LISTS "/<class>_%s.txt",
                         reader->word);
        return;
    }
    g_autoptr(gsc_file_index) files =
        gsc_file_index_of(gsc_inventory_below(reading->inventory, folder), GSC_FILE_XML, 0, false);
    /* The challenge gave out its test lists without their XML. */
    bool unlabelled = reader->split == GSC_SPLIT_TEST && !reading->is_partial;
    GSC_EACH_ITEM(item, reading)
        unlabelled &= item->split != reader->split || !gsc_file_index_first(files, item->id);
    GSC_EACH_ITEM(item, reading) {
        if (item->split != reader->split || (item->unlabelled = unlabelled))
            continue;
        const char *path = gsc_file_index_find(files, item->id, &reading->faults);
        if (path)
            gsc_voc_annotation_read(path, reading, item);
    }
}

static void read_id_list(const split_reader *reader) {
    g_autofree char *path = g_strdup_printf("%s/%s.txt", reader->lists, reader->word);
    g_auto(gsc_lines) lines = {0};
    if (gsc_lines_open(&lines, path, &reader->reading->faults))
        for (const char *line; (line = gsc_lines_next(&lines));) {
            g_autofree char *id = gsc_id_of(line);
            gsc_reading_add(reader->reading, id, NULL, reader->split, path, lines.number);
        }
    if (!reader->has_class_lists)
        read_annotations(reader);
}

/* Reads "id label". */
static void read_label(const split_reader *reader, size_t class, char *line, const char *path,
                       size_t number) {
    gsc_reading *reading = reader->reading;
    const char *field = gsc_lines_cut_last_field(line);
    g_autofree char *id = gsc_id_of(line);
    gsc_reading_item *item = NULL;
    double label = 0;
    if (!field || !gsc_parse_number(field, &label) || (fabs(label) != 1 && label != 0))
        gsc_problems_add(&reading->faults, path, number,
                         "expected an id, a space and 1, -1 or 0, but the line ends in '%s'",
                         field ? field : line);
    else if (reader->has_id_list && !g_hash_table_contains(reading->item_of_id, id))
        gsc_problems_add(&reading->faults, path, number, "'%s' is not in %s.txt", id, reader->word);
    else
        item = gsc_reading_add(reading, id, NULL, reader->split, path, number);
    const int earlier = item ? gsc_item_label(item, class) : GSC_NO_LABEL;
    if (earlier != GSC_NO_LABEL && earlier != (int)label)
        gsc_problems_add(&reading->faults, path, number,
                         "'%s' is listed twice, with the labels %d and %d", id, earlier,
                         (int)label);
    if (item)
        gsc_item_set_label(item, class, (int)label);
}

static void read_class_lists(const split_reader *reader) {
    gsc_reading *reading = reader->reading;
    g_autoptr(GPtrArray) sound =
        g_ptr_array_new_with_free_func(g_free); /* a path or NULL a class */
    for (size_t c = 0; c < reading->classes->len; c++) {
        const size_t earlier = reading->faults.count;
        g_autofree char *path = g_strdup_printf("%s/%s_%s.txt", reader->lists,
                                                (char *)reading->classes->pdata[c], reader->word);
        g_auto(gsc_lines) lines = {0};
        if (gsc_lines_open(&lines, path, &reading->faults))
            for (char *line; (line = gsc_lines_next(&lines));)
                read_label(reader, c, line, path, lines.number);
        g_ptr_array_add(sound, reading->faults.count == earlier ? g_steal_pointer(&path) : NULL);
    }
    for (size_t c = 0; c < sound->len; c++)
        GSC_EACH_ITEM(item, reading)
            if (sound->pdata[c] && item->split == reader->split &&
                gsc_item_label(item, c) == GSC_NO_LABEL)
                gsc_problems_add(&reading->faults, sound->pdata[c], 0, "there is no line for '%s'",
                                 item->id);
}

static void find_files(const char *root, gsc_reading *reading) {
    const gsc_dataset_options *options = reading->options;
    const char *given = gsc_is_set(options->images) ? reading->inventory->image_folder : NULL;
    const bool apart = options->npy && (gsc_folder_holds(root, "Descriptors") ||
                                        !gsc_folder_holds(root, "JPEGImages"));
    const char *name = apart ? "Descriptors" : "JPEGImages";
    g_autofree char *folder =
        given && (gsc_folder_holds(given, ".") || !gsc_folder_holds(root, given))
            ? g_strdup(given)
            : g_build_filename(root, given ? given : name, NULL);
    const gsc_file_index *files = gsc_inventory_below(reading->inventory, folder);
    if (!options->without_files)
        gsc_problems_copy(&reading->faults, &files->faults);
    g_auto(gsc_problems) unheard = {0};
    const bool are_needed = !options->without_files && gsc_folder_holds(folder, ".");
    GSC_EACH_ITEM(item, reading) {
        const bool is_needed = are_needed && (!item->unlabelled || options->keeps_unlabelled);
        const char *path =
            gsc_file_index_find(files, item->id, is_needed ? &reading->faults : &unheard);
        gsc_reading_add(reading, item->id, path, item->split, folder, 0);
    }
}

static void read_root(const char *root, gsc_reading *reading) {
    const gsc_dataset_options *options = reading->options;
    g_autofree char *lists = g_build_filename(root, LISTS, NULL);
    g_string_printf(reading->description, "VOC's layout, by the lists in %s/" LISTS,
                    gsc_inventory_name(reading->inventory, root));
    GError *error = NULL;
    g_auto(GStrv) names = gsc_file_list(lists, &error);
    if (!names) {
        gsc_problems_take(&reading->faults, &error);
        return;
    }
    /* Scoring a split that has its lists needs no other. */
    reading->is_partial = options->without_files && !gsc_is_none(options->split_column) &&
                          !options->optional[GSC_SPLIT_TRAIN];
    split_reader readers[GSC_SPLIT_COUNT], *const end = readers + GSC_SPLIT_COUNT;
    for (split_reader *r = readers; r < end; r++) {
        *r = (split_reader){reading, root, lists, .split = (gsc_split)(r - readers)};
        find_lists(r, names);
        reading->is_partial &= r->has_id_list || r->has_class_lists || options->unwanted[r->split];
    }
    for (split_reader *r = readers; r < end; r++)
        if (reading->is_partial && options->unwanted[r->split])
            r->has_class_lists = false;
        else if (r->has_id_list)
            read_id_list(r);
        else if (!r->has_class_lists)
            check_missing(r, &readers[GSC_SPLIT_TEST], names);
    /* Class lists come last, when the file names and the XML have given all the classes. */
    for (const split_reader *r = readers; r < end; r++)
        if (r->has_class_lists)
            read_class_lists(r);
    if (!reading->is_partial)
        find_files(root, reading);
}

/* The VOC folder may be the data set's own, a subfolder, or one in its VOCdevkit. */
void gsc_read_voc(const gsc_inventory *inventory, GPtrArray *readings) {
    const char *folder = inventory->folder;
    g_autofree char *parent =
        g_build_filename(folder, gsc_folder_holds(folder, "VOCdevkit") ? "VOCdevkit" : NULL, NULL);
    g_auto(GStrv) names = has_lists(folder) ? NULL : gsc_file_list(parent, NULL);
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    if (has_lists(folder))
        g_strv_builder_add(found, folder);
    for (char **name = names; name && *name; name++) {
        g_autofree char *child = g_build_filename(parent, *name, NULL);
        if (has_lists(child))
            g_strv_builder_add(found, child);
    }
    g_auto(GStrv) roots = g_strv_builder_end(found);
    g_autofree char *choices = g_strjoinv(", ", roots);
    gsc_reading *reading =
        roots[0] ? gsc_reading_new(inventory, GSC_LAYOUT_VOC, GSC_BY_FORMAT, readings) : NULL;
    if (reading && roots[1])
        gsc_problems_add(&reading->doubts, folder, 0,
                         "several data sets are here; set dataset.path to one of %s", choices);
    else if (reading)
        read_root(roots[0], reading);
}
