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
#include "formats/text.h"
#include "system/file.h"

#define LISTS "ImageSets/Main"

typedef struct {
    gsc_reading *reading;
    const char *root, *lists;
    gsc_split split;
    const char *word; /* for the split in the names of its lists */
    bool has_id_list, has_class_lists;
} split_reader;

/* CVAT exports the folder with one list, default.txt, which says nothing of splits. */
static bool has_lists(const char *root) {
    g_autofree char *lists = g_build_filename(root, LISTS, NULL);
    g_auto(GStrv) names = gsc_file_list(lists, NULL);
    for (size_t i = 0; names && names[i]; i++)
        if (gsc_matches(names[i], "(train|val|test)\\.txt$"))
            return true;
    return gsc_folder_holds(root, LISTS) && !(names && gsc_folder_holds(root, "Annotations"));
}

/* A split's lists may call it "valid" or "Test". Failing those, trainval is train and eval test. */
static int rank_of(const char *word, gsc_split split) {
    if (gsc_is_split_name(word) && gsc_name_split(word) == split)
        return 2 + g_str_equal(word, gsc_split_name(split));
    return split != GSC_SPLIT_VAL && g_str_equal(word, split ? "eval" : "trainval");
}

/* Notes which lists the split has among `names`, and adds their classes. */
static void find_lists(split_reader *r, char *const *names) {
    for (char *const *name = names; *name; name++) {
        char *word = gsc_keep(r->reading->owner, gsc_replace(*name, "^.*_|\\.txt$", ""));
        if (g_str_has_suffix(*name, ".txt") &&
            rank_of(word, r->split) > (r->word ? rank_of(r->word, r->split) : 0))
            r->word = word;
    }
    r->word = r->word ? r->word : gsc_split_name(r->split);
    g_autofree char *suffix = g_strdup_printf("_%s.txt", r->word);
    r->has_id_list = g_strv_contains((const char *const *)names, suffix + 1);
    for (; *names; names++)
        if (g_str_has_suffix(*names + 1, suffix)) {
            /* The list of a class whose name is not UTF-8 is then missed, which is a fault. */
            g_autofree char *class = g_utf8_make_valid(*names, strlen(*names) - strlen(suffix));
            gsc_reading_class(r->reading, class);
            r->has_class_lists = true;
        }
}

/* A list such as val2014.txt or minitest.txt may be the split that is missing. */
static void check_missing(const split_reader *r, const char *test, char *const *names) {
    g_autofree char *known = g_strdup_printf("((^|_)(trainval|%s)|_train|_val)\\.txt$", test);
    if (r->split == GSC_SPLIT_TRAIN && !r->reading->options->optional[GSC_SPLIT_TRAIN])
        gsc_fault(r->reading, r->lists, 0, "no train split: no train.txt or <class>_train.txt");
    for (; *names && r->split != GSC_SPLIT_TRAIN; names++)
        if (strstr(*names, r->word) && !g_regex_match_simple(known, *names, G_REGEX_RAW, 0))
            gsc_fault(r->reading, r->lists, 0,
                      "%s may be the %s split; name it so, or move it away", *names, r->word);
}

static void read_annotations(const split_reader *r) {
    gsc_reading *reading = r->reading;
    g_autofree char *folder = g_build_filename(r->root, "Annotations", NULL);
    const gsc_file_index *all = gsc_inventory_below(reading->inventory, folder);
    const gsc_file_index *files = gsc_file_index_of(all, GSC_FILE_XML, false);
    /* The challenge gave out its test lists without their XML. */
    bool unlabelled = r->split == GSC_SPLIT_TEST && !reading->is_partial;
    GSC_EACH(gsc_entry, item, reading->items)
        unlabelled &= item->split != r->split || !gsc_file_index_first(files, item->id);
    if (!gsc_folder_holds(folder, "."))
        gsc_fault(reading, r->root, 0,
                  "no labels: there is neither Annotations nor " LISTS "/<class>_%s.txt", r->word);
    else
        GSC_EACH(gsc_entry, item, reading->items)
            if (item->split == r->split && !(item->unlabelled = unlabelled))
                gsc_voc_annotation_read(files, reading, item);
}

/* Reads "id label" for a class, or "id" if that is NULL. */
static void read_line(const split_reader *r, const char *class, char *line, const char *path,
                      size_t number) {
    gsc_reading *reading = r->reading;
    const char *field = class ? gsc_lines_cut_last_field(line) : "0";
    const char *id = gsc_keep(reading->owner, gsc_id_of(line));
    gsc_entry *item = NULL;
    double value = 0;
    if (!field || !gsc_parse_number(field, &value) || (fabs(value) != 1 && value != 0))
        gsc_fault(reading, path, number, "expected an id, a space and 1, -1 or 0, and not '%s'",
                  field ? field : line);
    else if (class && r->has_id_list && !g_hash_table_contains(reading->item_of_id, id))
        gsc_fault(reading, path, number, "'%s' is not in %s.txt", id, r->word);
    else if ((item = gsc_reading_add(reading, id, NULL, r->split, path, number)) && class) {
        int *label = gsc_reading_label(reading, item, class);
        if (*label != GSC_NO_LABEL && *label != (int)value)
            gsc_fault(reading, path, number, "'%s' is listed twice, with different labels", id);
        *label = (int)value;
    }
}

/* Returns its path if it has no faults, or else NULL. */
static char *read_list(const split_reader *r, const char *class) {
    const size_t earlier = r->reading->faults->count;
    char *path = gsc_format(r->reading->owner, "%s/%s%s%s.txt", r->lists, class ? class : "",
                            class ? "_" : "", r->word);
    g_auto(gsc_lines) lines = {0};
    if (gsc_lines_open(&lines, path, r->reading->faults))
        for (char *line; (line = gsc_lines_next(&lines));)
            read_line(r, class, line, path, lines.number);
    return r->reading->faults->count == earlier ? path : NULL;
}

static void read_class_lists(const split_reader *r) {
    GPtrArray *paths = gsc_pile(r->reading->owner);
    GSC_EACH(gsc_class, class, r->reading->classes)
        g_ptr_array_add(paths, read_list(r, class->name));
    GSC_EACH(gsc_class, class, r->reading->classes)
        GSC_EACH(gsc_entry, item, r->reading->items)
            if (item->split == r->split && paths->pdata[class->index] &&
                *gsc_reading_label(r->reading, item, class->name) == GSC_NO_LABEL)
                gsc_fault(r->reading, paths->pdata[class->index], 0, "there is no line for '%s'",
                          item->id);
}

static void find_files(const char *root, gsc_reading *reading) {
    const gsc_dataset_options *options = reading->options;
    const bool apart =
        gsc_folder_holds(root, "Descriptors") || !gsc_folder_holds(root, "JPEGImages");
    const char *name = options->npy && apart ? "Descriptors" : "JPEGImages";
    g_autofree char *usual = g_build_filename(root, name, NULL);
    const char *folder = gsc_is_set(options->images) ? reading->inventory->image_folder : usual;
    const gsc_file_index *files = gsc_inventory_below(reading->inventory, folder);
    if (!options->without_files)
        gsc_problems_copy(reading->faults, &files->faults);
    const bool are_needed = !options->without_files && !files->faults.count;
    GSC_EACH(gsc_entry, item, reading->items)
        if (gsc_count_under(files->paths, item->id) == 1 ||
            (are_needed && (!item->unlabelled || options->keeps_unlabelled)))
            gsc_reading_add_file(reading, item->id, files, item->id, item->split);
}

static void read_root(const char *root, gsc_reading *reading) {
    const gsc_dataset_options *options = reading->options;
    g_autofree char *lists = g_build_filename(root, LISTS, NULL);
    gsc_cite(reading, "VOC's layout, by the lists in %s/" LISTS,
             gsc_inventory_name(reading->inventory, root));
    GError *error = NULL;
    g_auto(GStrv) names = gsc_file_list(lists, &error);
    if (!names) {
        gsc_problems_take(reading->faults, &error);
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
    for (split_reader *r = readers; r < end; r++) {
        if (reading->is_partial && options->unwanted[r->split])
            r->has_id_list = r->has_class_lists = false;
        else if (!r->has_id_list && !r->has_class_lists)
            check_missing(r, readers[GSC_SPLIT_TEST].word, names);
        if (r->has_id_list)
            read_list(r, NULL);
        if (r->has_id_list && !r->has_class_lists)
            read_annotations(r);
    }
    /* Class lists come last, when the file names and the XML have given all the classes. */
    for (const split_reader *r = readers; r < end; r++)
        if (r->has_class_lists)
            read_class_lists(r);
    if (!reading->is_partial)
        find_files(root, reading);
}

/* The VOC folder may be the data set's own, a subfolder, or one in its VOCdevkit. */
gsc_reading *gsc_read_voc(const gsc_inventory *inventory) {
    const char *folder = inventory->folder, *root = has_lists(folder) ? folder : NULL;
    const char *kit = gsc_folder_holds(folder, "VOCdevkit") ? "VOCdevkit" : NULL;
    g_autofree char *parent = g_build_filename(folder, kit, NULL);
    g_auto(GStrv) names = root ? NULL : gsc_file_list(parent, NULL);
    gsc_reading *reading = gsc_reading_new(inventory, GSC_LAYOUT_VOC);
    for (char **name = names; name && *name; name++) {
        const char *child = gsc_keep(inventory->owner, g_build_filename(parent, *name, NULL));
        if (root && has_lists(child))
            gsc_doubt(reading, folder, "several data sets are here; set dataset.path to %s or %s",
                      root, child);
        root = !root && has_lists(child) ? child : root;
    }
    if (root && !reading->doubts->count)
        read_root(root, reading);
    return root ? reading : NULL;
}
