#include "inputs/file_check.h"

#include <errno.h>

#include "config/options.h"
#include "formats/array_input.h"
#include "formats/image.h"
#include "formats/npy.h"
#include "system/file.h"

static void note_shape(gsc_checked_file *file, gsc_npy_descriptors array) {
    file->width = array.values.cols;
    file->height = array.values.rows;
    file->map_height = array.height;
    file->map_width = array.width;
    if (!file->width || file->width > GSC_DESCRIPTOR_SIZE_LIMIT)
        gsc_refuse(&file->fault, GSC_FAILURE_DATA,
                   "a descriptor has %zu values, and needs from 1 to %d", file->width,
                   GSC_DESCRIPTOR_SIZE_LIMIT);
}

static void inspect_array(const char *path, bool channels_first, gsc_checked_file *file,
                          gsc_hash *hash) {
    g_auto(gsc_npy_descriptors) array = {0};
    size_t size = 0;
    errno = 0;
    g_autofree char *bytes = gsc_file_read(path, G_MAXSSIZE, &size, &file->fault);
    if (!bytes || !gsc_npy_parse(bytes, size, path, channels_first, &array, &file->fault)) {
        gsc_blame_memory(path, &file->fault);
        return;
    }
    *hash = gsc_hash_bytes(bytes, size);
    note_shape(file, array);
    g_prefix_error(&file->fault, "%s: ", path);
}

static void inspect_image(const char *path, bool decode, gsc_checked_file *file, gsc_hash *hash) {
    g_auto(gsc_image_file) image = {0};
    bool blank = false;
    if (!gsc_image_open(&image, path, NULL, &file->fault) ||
        (decode && !gsc_image_verify(&image, &blank, &file->fault)))
        return;
    *file = (gsc_checked_file){image.width, image.height, .blank = blank, .deep = image.deep};
    *hash = gsc_hash_bytes(image.bytes, image.size);
}

gsc_file_check gsc_check_files(const gsc_context *context, const gsc_config *config,
                               gsc_image_list images, bool decode) {
    const bool pixels = gsc_config_reads_images(config);
    const bool channels_first = config->descriptor.channels == GSC_CHANNELS_FIRST;
    gsc_checked_file *files = g_new0(gsc_checked_file, images.count);
    gsc_hash *hashes = g_new0(gsc_hash, images.count);
    gsc_progress progress = gsc_progress_start(context, "check", images.count);
#pragma omp parallel num_threads(context->threads)
    for (size_t i; gsc_progress_next(&progress, &i);) {
        if (images.inputs && !images.inputs[i].path) {
            if (gsc_array_check(&images.inputs[i], pixels, &files[i].fault) && !pixels)
                note_shape(&files[i], gsc_array_shape(&images.inputs[i], channels_first));
            g_prefix_error(&files[i].fault, "%s: ", images.paths[i]);
        } else if (images.paths[i] && pixels) {
            inspect_image(images.paths[i], decode, &files[i], &hashes[i]);
        } else if (images.paths[i]) {
            inspect_array(images.paths[i], channels_first, &files[i], &hashes[i]);
        }
        /* A lack of memory is no fault of the file's, and no reason to skip it. */
        const bool stops = g_error_matches(files[i].fault, GSC_FAILURE, GSC_FAILURE_WORK);
        gsc_progress_count(&progress, stops ? g_steal_pointer(&files[i].fault) : NULL);
    }
    return (gsc_file_check){images.paths, hashes, NULL, files, images.count, progress, NULL};
}

gsc_levels *gsc_measure_images(const gsc_context *context, gsc_image_list images, GError **error) {
    g_autofree gsc_levels *levels = g_new0(gsc_levels, images.count + 1);
    gsc_progress progress = gsc_progress_start(context, "check", images.count);
#pragma omp parallel num_threads(context->threads)
    for (size_t i; gsc_progress_next(&progress, &i);) {
        g_auto(gsc_image_file) file = {0};
        GError *failure = NULL;
        if (gsc_image_open_input(&file, images.inputs ? &images.inputs[i] : NULL, images.paths[i],
                                 images.hashes ? &images.hashes[i] : NULL, &failure))
            gsc_image_measure(&file, &levels[i], &failure);
        gsc_progress_count(&progress, failure);
    }
    return gsc_progress_end(&progress, error) ? g_steal_pointer(&levels) : NULL;
}

/* Boyer and Moore's vote: the path of a file with the width that most have, if there is one. */
static const char *vote_on_width(const gsc_file_check *check, size_t *width) {
    const char *path = NULL;
    for (size_t i = 0, lead = 0; i < check->count; i++) {
        if (!check->files[i].width)
            continue;
        if (!lead) {
            *width = check->files[i].width;
            path = check->paths[i];
        }
        lead = check->files[i].width == *width ? lead + 1 : lead - 1;
    }
    return path;
}

static double aspect(size_t a, size_t b) {
    return (double)MAX(a, b) / (double)MIN(a, b);
}

/* A map's height and width are more alike than either is to its number of channels. The benefit of
 * the doubt goes to a map of ordinary proportions whose last axis is its longest. */
static bool looks_channels_first(const gsc_checked_file *file) {
    const size_t a = file->map_height, b = file->map_width, c = file->width;
    return aspect(b, c) < aspect(a, b) && (c <= MAX(a, b) || aspect(a, b) > 2);
}

/* All maps have the same number of channels, so an axis whose length varies is not that one. Where
 * neither the first nor the last varies, the shapes are the only evidence. */
static bool doubt_channels(const gsc_file_check *check, gsc_problems *problems) {
    const gsc_checked_file *model = NULL;
    size_t maps = 0, same_first = 0, same_last = 0, suspects = 0;
    for (size_t i = 0; i < check->count; i++) {
        const gsc_checked_file *file = &check->files[i];
        if (!check->files[i].width || !file->map_height || !file->map_width)
            continue;
        model = model ? model : file;
        maps++;
        same_first += file->map_height == model->map_height;
        same_last += file->width == model->width;
        suspects += looks_channels_first(file);
    }
    if (!model || same_first < maps || (2 * same_last > maps && 2 * suspects <= maps))
        return false;
    gsc_problems_add(problems, check->paths[model - check->files], 0,
                     "the shape is %zu x %zu x %zu, and the feature maps may have their channels "
                     "first; set descriptor.channels=first for C x H x W, as PyTorch gives, or "
                     "descriptor.channels=last for H x W x C",
                     model->map_height, model->map_width, model->width);
    return true;
}

static void require_positions(const gsc_file_check *check, gsc_problems *problems) {
    size_t count = 0, first = 0;
    for (size_t i = 0; i < check->count; i++)
        if (check->files[i].width && check->files[i].height && !check->files[i].map_width &&
            !count++)
            first = i;
    if (count)
        gsc_problems_add(
            problems, check->paths[first], 0,
            "N x n descriptors have no positions (in %zu of %zu files); save H x W x C "
            "feature maps, or leave pooling.rows and pooling.columns at 1",
            count, check->count);
}

static void match_shapes(const gsc_file_check *check, const gsc_config *config, size_t *size,
                         gsc_problems *problems) {
    if (!*size && config->descriptor.channels == GSC_CHANNELS_AUTO &&
        doubt_channels(check, problems))
        return;
    const char *standard = *size ? NULL : vote_on_width(check, size);
    for (size_t i = 0; i < check->count; i++) {
        const gsc_checked_file *file = &check->files[i];
        if (!check->files[i].width || file->width == *size)
            continue;
        g_autofree char *found =
            file->map_width ? g_strdup_printf("the %zu x %zu feature map has %zu channels",
                                              file->map_height, file->map_width, file->width)
                            : g_strdup_printf("the shape is %zu x %zu", file->height, file->width);
        gsc_problems_add(problems, check->paths[i], 0,
                         "%s, but a descriptor is a row of %zu values%s%s", found, *size,
                         standard ? ", as in " : "", standard ? standard : "");
    }
    if (gsc_config_needs_maps(config))
        require_positions(check, problems);
}

bool gsc_file_check_conclude(gsc_file_check *check, const gsc_config *config, size_t *size,
                             gsc_problems *problems) {
    const size_t earlier = problems->count;
    for (size_t i = 0; i < check->count; i++)
        if (check->files[i].fault) {
            gsc_problems_take(problems, &check->files[i].fault);
            check->files[i] = (gsc_checked_file){0};
        }
    const bool any = problems->count > earlier;
    if (check->progress.failure)
        gsc_problems_take(problems, &(GError *){g_error_copy(check->progress.failure)});
    if (!gsc_config_reads_images(config))
        match_shapes(check, config, size, problems);
    return any;
}

bool gsc_files_are_usable(const gsc_context *context, const gsc_config *config,
                          gsc_image_list images, bool decode, size_t *size, GError **error) {
    g_auto(gsc_problems) problems = {0};
    g_auto(gsc_file_check) check = gsc_check_files(context, config, images, decode);
    gsc_file_check_conclude(&check, config, size, &problems);
    return gsc_progress_end(&check.progress, error) && gsc_problems_none(&problems, error);
}

void gsc_file_check_clear(gsc_file_check *check) {
    for (size_t i = 0; i < check->count; i++)
        g_clear_error(&check->files[i].fault);
    gsc_progress_end(&check->progress, NULL);
    g_clear_pointer(&check->owned, g_ptr_array_unref);
    g_free(check->files);
    g_free(check->hashes);
    g_free(check->own_hashes);
}
