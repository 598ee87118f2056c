#include "inputs/checked_dataset.h"

#include <sys/stat.h>

#include "core/memory.h"
#include "dataset/draw_splits.h"

typedef struct {
    gsc_hash hash, source_hash;
    char source[];
} item_files;

bool gsc_checked_find(gsc_checked_dataset *checked, const char *path, const gsc_config *config,
                      GError **error) {
    *checked = (gsc_checked_dataset){.path = gsc_path_expand(path), .config = *config};
    return g_file_test(checked->path, G_FILE_TEST_EXISTS) ||
           gsc_refuse(error, GSC_FAILURE_DATA,
                      "there is no data set at %s; put one there, or set dataset.path",
                      checked->path);
}

bool gsc_checked_serves(const gsc_checked_dataset *checked, const gsc_config *config) {
    const gsc_config *a = &checked->config, *b = config;
    return g_str_equal(a->dataset.path, b->dataset.path) && gsc_configs_agree(a, b, "dataset.") &&
           gsc_config_reads_images(a) == gsc_config_reads_images(b) &&
           !g_strcmp0(gsc_config_array_folder(a), gsc_config_array_folder(b)) &&
           a->descriptor.channels == b->descriptor.channels &&
           gsc_config_needs_maps(a) == gsc_config_needs_maps(b) && !a->svm.folds == !b->svm.folds;
}

void gsc_checked_drop_lists(gsc_checked_dataset *checked) {
    g_free(checked->paths);
    g_free(checked->hashes);
    g_free(checked->sources);
    g_free(checked->source_hashes);
}

static void make_lists(gsc_checked_dataset *checked) {
    const size_t count = checked->dataset->item_count;
    checked->paths = g_new(const char *, count);
    checked->hashes = g_new(gsc_hash, count);
    checked->sources = g_new(const char *, count);
    checked->source_hashes = g_new(gsc_hash, count);
    for (size_t i = 0; i < count; i++) {
        static const item_files unchecked;
        const item_files *files =
            g_hash_table_lookup(checked->files, checked->dataset->items[i].id);
        checked->paths[i] = checked->dataset->items[i].path;
        checked->hashes[i] = (files ? files : &unchecked)->hash;
        checked->sources[i] = files ? files->source : NULL;
        checked->source_hashes[i] = (files ? files : &unchecked)->source_hash;
    }
}

void gsc_checked_reassign(gsc_checked_dataset *checked, const gsc_split *splits) {
    gsc_dataset_reassign(checked->dataset, splits);
    gsc_checked_drop_lists(checked);
    make_lists(checked);
}

void gsc_checked_clear(gsc_checked_dataset *checked) {
    g_clear_pointer(&checked->dataset, gsc_dataset_free);
    json_decref(checked->skipped);
    g_free(checked->path);
    gsc_checked_drop_lists(checked);
    g_clear_pointer(&checked->files, g_hash_table_unref);
    g_free(checked->levels);
    *checked = (gsc_checked_dataset){0};
}

static bool read_labels(gsc_checked_dataset *checked, const gsc_context *context, GError **error) {
    gsc_dataset_options options = gsc_dataset_options_of(&checked->config);
    memcpy(options.optional, checked->optional, sizeof options.optional);
    options.keeps_unlabelled = checked->keeps_unlabelled;
    g_auto(gsc_problems) problems = {0};
    gsc_dataset *dataset = gsc_dataset_survey(checked->path, &options, &problems);
    g_auto(GStrv) summary = gsc_dataset_summary(dataset);
    for (char **line = summary; *line; line++)
        gsc_say(context, "%s", *line);
    for (char **warning = dataset->warnings; *warning; warning++)
        gsc_warn(context, "%s", *warning);
    if (!gsc_problems_none(&problems, error)) {
        if (options.npy)
            gsc_say(context,
                    "for a data set of images, set descriptor.path to their arrays' folder");
        gsc_dataset_free(dataset);
        return false;
    }
    checked->dataset = dataset;
    checked->files = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    checked->skipped = json_array();
    make_lists(checked);
    return true;
}

static void note_skipped(gsc_checked_dataset *checked, const gsc_context *context,
                         const gsc_item *item, const char *source, const GError *fault) {
    gsc_warn(context, "skipping %s", fault->message);
    /* The result may be shared, so it names the image by its id and its extension. */
    const char *dot = strrchr(item->path, '.');
    g_autofree char *name = g_strconcat(item->id, dot && !strchr(dot, '/') ? dot : "", NULL);
    g_autoptr(GString) text = g_string_new(fault->message);
    g_string_replace(text, item->path, name, 1);
    if (gsc_config_array_folder(&checked->config))
        g_string_replace(text, source, "its array", 1);
    g_autofree char *reason = g_utf8_make_valid(text->str, -1);
    json_array_append_new(checked->skipped,
                          json_pack("{ssssss}", "id", item->id, "split",
                                    gsc_split_name(item->split), "reason", reason));
}

/* Keeps what is known of the next items, and removes those that were skipped. */
static void admit(gsc_checked_dataset *checked, const gsc_file_check *check) {
    g_autofree gsc_split *splits = g_new(gsc_split, checked->dataset->item_count);
    for (size_t i = 0; i < checked->dataset->item_count; i++)
        splits[i] = checked->dataset->items[i].split;
    for (size_t i = 0, index = checked->count; i < check->count; i++, index++) {
        const gsc_checked_file *file = &check->files[i];
        const gsc_item *item = &checked->dataset->items[index];
        size_t *side = &checked->longest_side[item->split];
        if (!file->width) {
            splits[index] = GSC_NO_SPLIT;
            continue;
        }
        item_files *files = g_malloc(sizeof *files + strlen(check->paths[i]) + 1);
        files->hash = (check->own_hashes ? check->own_hashes : check->hashes)[i];
        files->source_hash = check->hashes[i];
        g_stpcpy(files->source, check->paths[i]);
        g_hash_table_insert(checked->files, item->id, files);
        checked->count++;
        checked->deep[item->split] |= file->deep;
        *side = gsc_max(*side, gsc_max(file->width, file->height));
    }
    g_clear_pointer(&checked->levels, g_free);
    gsc_checked_reassign(checked, splits);
}

static bool check_files(gsc_checked_dataset *checked, const gsc_context *context, size_t count,
                        GError **error) {
    const bool skips = checked->config.dataset.skip_unreadable;
    gsc_tell(context, GSC_LEVEL_DETAIL, "checking %zu images of %zu classes", count,
             checked->dataset->class_count);
    const gsc_item *items = checked->dataset->items + checked->count;
    g_auto(gsc_file_check) check = gsc_check_items(context, &checked->config, items, count, skips);
    g_auto(gsc_problems) problems = {0};
    if (!gsc_progress_end(&check.progress, error))
        return false;
    for (size_t i = 0; skips && i < count; i++)
        if (check.files[i].fault) {
            note_skipped(checked, context, &items[i], check.paths[i], check.files[i].fault);
            g_error_free(check.files[i].fault);
            check.files[i] = (gsc_checked_file){0};
        }
    if (gsc_file_check_conclude(&check, &checked->config, &checked->descriptor_size, &problems))
        gsc_say(context, "dataset.skip_unreadable=true would leave out the unreadable files");
    if (!problems.count)
        admit(checked, &check);
    return gsc_problems_none(&problems, error);
}

bool gsc_checked_extend(gsc_checked_dataset *checked, const gsc_context *context, gsc_split last,
                        GError **error) {
    if (!checked->dataset && !read_labels(checked, context, error))
        return false;
    const gsc_item_range range = gsc_dataset_split(checked->dataset, last);
    const size_t end = range.first + range.count;
    const size_t known = checked->count;
    if (end > known && !check_files(checked, context, end - known, error))
        return false;
    for (gsc_split split = GSC_SPLIT_VAL; split <= last; split++) {
        g_autofree char *warning = NULL;
        if (gsc_dataset_split(checked->dataset, split).first >= known &&
            gsc_count_parted(checked->dataset, checked->hashes, split, &warning))
            gsc_warn(context, "%s", warning);
    }
    for (gsc_split split = GSC_SPLIT_TRAIN; split <= last; split++)
        if (!checked->optional[split] && (split != GSC_SPLIT_VAL || !checked->config.svm.folds) &&
            !gsc_dataset_split(checked->dataset, split).count)
            return gsc_refuse(error, GSC_FAILURE_DATA, "%s: no file of the %s split can be read",
                              checked->path, gsc_split_name(split));
    return true;
}

/* Also names, before any long work, each checked image that does not fit the scale. */
static bool find_scale(gsc_checked_dataset *checked, const gsc_context *context, gsc_config *config,
                       GError **error) {
    const gsc_image_list all = {checked->paths, checked->hashes, checked->count, NULL};
    const size_t train = gsc_checked_images(checked, GSC_SPLIT_TRAIN).count;
    gsc_pixel_scale *scale = &config->image.scale;
    const bool measures = memchr(checked->deep, true, sizeof checked->deep) && !checked->levels;
    if ((measures && !(checked->levels = gsc_measure_images(context, all, error))) ||
        !gsc_pixel_scale_find(scale, config->image.white, checked->levels, all.paths,
                              checked->levels ? train : 0, error))
        return false;
    if (measures && scale->black < scale->white)
        gsc_say(context, "in images that are not 8-bit, %g is black and %g is white (image.white)",
                scale->black, scale->white);
    g_auto(gsc_problems) problems = {0};
    for (size_t i = 0; checked->levels && i < all.count; i++) {
        gsc_pixel_scale own = *scale;
        g_autoptr(GError) misfit = NULL;
        if (!gsc_pixel_scale_adapt(&own, checked->levels[i], &misfit))
            gsc_problems_add(&problems, all.paths[i], 0, "%s", misfit->message);
    }
    return gsc_problems_none(&problems, error);
}

bool gsc_checked_complete(gsc_checked_dataset *checked, const gsc_context *context,
                          gsc_config *config, GError **error) {
    if (gsc_config_reads_images(config))
        return find_scale(checked, context, config, error);
    const size_t asked = config->descriptor.size, found = checked->descriptor_size;
    config->descriptor.size = found;
    if (asked && asked != found)
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "descriptor.size is %zu, but the data set's descriptors have %zu values",
                          asked, found);
    return gsc_config_check(config, error);
}

bool gsc_checked_decode(gsc_checked_dataset *checked, const gsc_context *context, gsc_split split,
                        GError **error) {
    const gsc_config *config = &checked->config;
    if (checked->decoded[split] || config->dataset.skip_unreadable ||
        !gsc_config_reads_images(config))
        return true;
    const gsc_image_list images = gsc_checked_images(checked, split);
    checked->decoded[split] = gsc_files_are_usable(context, config, images, true, NULL, error);
    return checked->decoded[split];
}

/* Whether `folder` is the file's own, or one between that and the data set's. */
static bool lies_in(const gsc_checked_dataset *checked, const char *file,
                    const struct stat *folder) {
    g_autofree char *parent = g_path_get_dirname(file);
    struct stat status;
    if (stat(parent, &status) == 0 && status.st_dev == folder->st_dev &&
        status.st_ino == folder->st_ino)
        return true;
    const char *slash = strrchr(parent, '/');
    return !checked->dataset->listed && slash && (size_t)(slash - parent) > strlen(checked->path) &&
           lies_in(checked, parent, folder);
}

bool gsc_checked_admits_output(const gsc_checked_dataset *checked, const char *folder,
                               GError **error) {
    struct stat status;
    if (stat(folder, &status) != 0)
        return true;
    for (size_t i = 0; i < checked->dataset->item_count; i++)
        if (lies_in(checked, checked->paths[i], &status))
            return gsc_refuse(error, GSC_FAILURE_USAGE,
                              "%s holds the data set's %s; choose another -o", folder,
                              checked->paths[i]);
    return true;
}

gsc_image_list gsc_checked_images(const gsc_checked_dataset *checked, gsc_split split) {
    const gsc_item_range range = gsc_dataset_split(checked->dataset, split);
    return (gsc_image_list){checked->sources + range.first, checked->source_hashes + range.first,
                            range.count, NULL};
}

gsc_image_list gsc_checked_own_files(const gsc_checked_dataset *checked, gsc_split split) {
    const gsc_item_range range = gsc_dataset_split(checked->dataset, split);
    return (gsc_image_list){checked->paths + range.first, checked->hashes + range.first,
                            range.count, NULL};
}

gsc_hash gsc_hash_ids(const gsc_dataset *dataset, gsc_split split) {
    const gsc_item_range range = gsc_dataset_split(dataset, split);
    g_autoptr(GString) bytes = g_string_new(NULL);
    for (size_t i = 0; i < range.count; i++) {
        const char *id = dataset->items[range.first + i].id;
        g_string_append_len(bytes, id, strlen(id) + 1);
    }
    return gsc_hash_bytes(bytes->str, bytes->len);
}

gsc_hash gsc_hash_labels(const gsc_dataset *dataset, gsc_split split) {
    const int8_t *labels = gsc_split_labels(dataset, split);
    g_autoptr(GString) bytes = g_string_new_len(
        (const char *)labels, gsc_dataset_split(dataset, split).count * dataset->class_count);
    for (char **name = dataset->classes; *name; name++)
        g_string_append_len(bytes, *name, strlen(*name) + 1);
    return gsc_hash_bytes(bytes->str, bytes->len);
}

gsc_hash gsc_hash_split(const gsc_dataset *dataset, gsc_split split, gsc_image_list files) {
    const gsc_hash parts[] = {gsc_hash_bytes(files.hashes, files.count * sizeof *files.hashes),
                              gsc_hash_labels(dataset, split)};
    return gsc_hash_bytes(parts, sizeof parts);
}

gsc_hash gsc_checked_hash_split(const gsc_checked_dataset *checked, gsc_split split) {
    return gsc_hash_split(checked->dataset, split, gsc_checked_own_files(checked, split));
}
