#include "model/descriptor_stream.h"

#include "core/blas.h"
#include "formats/array_input.h"
#include "formats/image.h"

/* Each of a feature map's descriptors counts as one pixel. */
static void place_descriptors(gsc_descriptor_stream *s) {
    const gsc_npy_descriptors *map = &s->array;
    s->positions = g_renew(gsc_position, s->positions, map->height * map->width);
    for (size_t i = 0; i < map->height * map->width; i++) {
        const size_t row = i / map->width, column = i % map->width;
        s->positions[i] = (gsc_position){(float)column, (float)row};
    }
    s->descriptors = (gsc_descriptors){.values = map->values,
                                       .positions = s->positions,
                                       .width = map->width,
                                       .height = map->height};
}

/* The latest image if it is an array in memory, and otherwise NULL. */
static const gsc_input *array_in_memory(const gsc_descriptor_stream *s) {
    const gsc_input *input = s->images.inputs ? &s->images.inputs[s->image] : NULL;
    return input && !input->path ? input : NULL;
}

static bool read_descriptors(gsc_descriptor_stream *s, const char *path, const gsc_hash *hash) {
    const gsc_input *array = array_in_memory(s);
    size_t size = 0;
    g_autofree char *bytes =
        array ? NULL : gsc_source_read(path, hash, G_MAXSSIZE, &size, &s->failure);
    gsc_npy_descriptors_clear(&s->array);
    if (bytes)
        gsc_npy_parse(bytes, size, path, s->options->channels_first, &s->array, &s->failure);
    else if (array && gsc_array_check(array, false, &s->failure))
        gsc_array_to_descriptors(array, s->options->channels_first, &s->array, &s->failure);
    if (s->failure)
        return array && gsc_blame(&s->failure, "%s: ", path);
    const gsc_matrix values = s->array.values;
    if (!values.cols || (s->options->size && values.cols != s->options->size))
        return gsc_refuse(&s->failure, GSC_FAILURE_DATA,
                          "%s: the shape is %zu x %zu, but a descriptor is a row of %zu values",
                          path, values.rows, values.cols, MAX(s->options->size, 1));
    place_descriptors(s);
    return true;
}

static bool describe_image(gsc_descriptor_stream *s, const char *path, const gsc_hash *hash) {
    gsc_descriptor_options options = s->options->descriptor;
    options.kernel = s->progress->context->kernel;
    g_auto(gsc_image) image = {0};
    g_auto(gsc_image_file) file = {0};
    if (!gsc_image_open_input(&file, array_in_memory(s), path, hash, &s->failure))
        return false;
    const size_t side = gsc_described_side(s->options, file.width, file.height);
    if (gsc_image_decode(&file, s->options->scale, options.colour, side, &image, &s->failure)) {
        gsc_image_file_clear(&file);
        if (gsc_try(&s->failure, gsc_extractor_run, &s->extractor, &options, &image,
                    &s->descriptors))
            s->descriptors.blank = gsc_image_is_blank(&image);
        g_prefix_error(&s->failure, "%s: ", path);
    }
    if (g_error_matches(s->failure, GSC_FAILURE, GSC_FAILURE_WORK)) { /* for want of memory */
        g_autoptr(GError) cause = g_steal_pointer(&s->failure);
        gsc_refuse(&s->failure, GSC_FAILURE_WORK,
                   "%s; each thread describes an image at %zu pixels on its longer side, so lower "
                   "image.%s or --threads",
                   cause->message, side, s->options->resize ? "resize" : "max_side");
    }
    return !s->failure;
}

bool gsc_stream_next(gsc_descriptor_stream *s) {
    if (s->started) {
        g_prefix_error(&s->failure, "%s: ", s->images.paths[s->image]);
        gsc_progress_count(s->progress, g_steal_pointer(&s->failure));
    }
    s->started = true;
    if (!gsc_progress_next(s->progress, &s->image))
        return false;
    gsc_blas_serial();
    const gsc_hash *hash = s->images.hashes ? &s->images.hashes[s->image] : NULL;
    const char *path = s->images.paths[s->image];
    if ((s->options->images ? describe_image : read_descriptors)(s, path, hash))
        return true;
    if (!s->unread || !g_error_matches(s->failure, GSC_FAILURE, GSC_FAILURE_DATA))
        return gsc_progress_count(s->progress, g_steal_pointer(&s->failure));
    gsc_warn(s->progress->context, "skipping %s", s->failure->message);
    g_clear_error(&s->failure);
    s->unread[s->image] = true;
    return gsc_stream_next(s);
}

void gsc_stream_clear(gsc_descriptor_stream *s) {
    gsc_extractor_free(&s->extractor);
    gsc_npy_descriptors_clear(&s->array);
    g_free(s->positions);
}
