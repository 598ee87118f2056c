#include "formats/image.h"

#include <errno.h>
#include <limits.h>

#include "core/memory.h"
#include "formats/image_format.h"

/* A decoder can shrink an image as it reads, but with a crude filter. It must leave this many times
 * the wanted size, so that our own filter does the last step. */
enum { OVERSAMPLING = 2 };

void gsc_image_file_clear(gsc_image_file *file) {
    g_free(file->bytes);
    *file = (gsc_image_file){0};
}

/* Most libraries report a failed allocation as they would a bad file, so errno has to tell. */
bool gsc_blame_memory(const char *path, GError **error) {
    if (errno != ENOMEM)
        return false;
    g_clear_error(error);
    return gsc_refuse(error, GSC_FAILURE_WORK, "%s: out of memory while reading it", path);
}

bool gsc_image_open(gsc_image_file *file, const char *path, const gsc_hash *expected,
                    GError **error) {
    *file = (gsc_image_file){.path = path};
    errno = 0;
    file->bytes = (uint8_t *)gsc_source_read(path, expected, INT_MAX, &file->size, error);
    return (file->bytes && gsc_image_identify(file, error) && file->format->survey(file, error)) ||
           gsc_blame_memory(path, error);
}

static bool decode(const gsc_image_file *file, gsc_image_need need, gsc_raster *raster,
                   GError **error) {
    *raster = file->form;
    raster->width = file->width;
    raster->height = file->height;
    if (raster->channels && !gsc_raster_allocate(raster))
        return gsc_image_refuse_memory(file, error);
    errno = 0;
    return file->format->decode(file, need, raster, error) || gsc_blame_memory(file->path, error);
}

/* Decodes a file and turns it upright. The image may be larger than is needed. */
static bool decode_upright(const gsc_image_file *file, gsc_pixel_scale scale, gsc_image_need need,
                           gsc_image *image, GError **error) {
    g_auto(gsc_raster) raster = {0};
    if (!decode(file, need, &raster, error))
        return false;
    if (raster.type == GSC_FLOAT32 && scale.source == GSC_SCALE_UNRECORDED && !file->array)
        return gsc_refuse(
            error, GSC_FAILURE_DATA,
            "%s: the model has no white level, since its gsc scaled each deep %s image by "
            "itself; train it again, or convert the image to 8 bits",
            file->path, file->format->name);
    if (!gsc_raster_rescale(&raster, scale, error))
        return gsc_blame(error, "%s: ", file->path);
    return (gsc_raster_turn_upright(&raster, file->orientation) &&
            gsc_raster_to_image(&raster, need.colour, image)) ||
           gsc_image_refuse_memory(file, error);
}

bool gsc_image_measure(const gsc_image_file *file, gsc_levels *levels, GError **error) {
    g_auto(gsc_raster) raster = {0};
    if (file->deep && !decode(file, (gsc_image_need){0}, &raster, error))
        return false;
    *levels = file->deep ? gsc_raster_levels(&raster) : (gsc_levels){0};
    return true;
}

/* The cheapest decoding finds all damage. Only an image that it shows blank needs a closer look. */
bool gsc_image_verify(const gsc_image_file *file, bool *blank, GError **error) {
    const gsc_image_need needs[] = {{false, 1}, {true, gsc_max(file->width, file->height)}};
    *blank = true;
    for (size_t i = 0; *blank && i < G_N_ELEMENTS(needs); i++) {
        g_auto(gsc_image) image = {0};
        if (!decode_upright(file, (gsc_pixel_scale){0}, needs[i], &image, error))
            return false;
        *blank = gsc_image_is_blank(&image);
    }
    return true;
}

bool gsc_image_resize(gsc_image *image, gsc_image shape, GError **error) {
    if (shape.width == image->width && shape.height == image->height)
        return true;
    g_auto(gsc_image) scaled = {NULL, shape.width, shape.height, image->colour};
    if (scaled.width > GSC_IMAGE_PIXEL_LIMIT / scaled.height)
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "cannot scale an image to %zu x %zu: the limit is %d pixels",
                          scaled.width, scaled.height, GSC_IMAGE_PIXEL_LIMIT);
    scaled.pixels =
        gsc_alloc(gsc_image_planes(&scaled) * scaled.width * scaled.height, sizeof(float));
    gsc_auto(gsc_arena) arena = {0};
    if (scaled.pixels)
        gsc_resample(image, &scaled, &arena);
    if (!scaled.pixels || arena.failed)
        return gsc_refuse(error, GSC_FAILURE_WORK, "out of memory for a %zu x %zu image",
                          scaled.width, scaled.height);
    gsc_image_free(image);
    *image = scaled;
    scaled = (gsc_image){0};
    return true;
}

bool gsc_image_decode(const gsc_image_file *file, gsc_pixel_scale scale, bool colour,
                      size_t longer_side, gsc_image *image, GError **error) {
    *image = (gsc_image){0};
    if (!decode_upright(file, scale, (gsc_image_need){colour, OVERSAMPLING * longer_side}, image,
                        error))
        return false;
    /* Use the file's size for the shape, because a decoder that shrinks rounds the sides. */
    const gsc_image shape = gsc_orientation_swaps(file->orientation)
                                ? gsc_image_shape(file->height, file->width, longer_side)
                                : gsc_image_shape(file->width, file->height, longer_side);
    if (gsc_image_resize(image, shape, error))
        return true;
    gsc_image_free(image);
    return gsc_blame(error, "%s: ", file->path);
}

bool gsc_image_decode_picture(const gsc_image_file *file, gsc_pixel_scale scale, size_t longer_side,
                              gsc_picture *picture, GError **error) {
    g_auto(gsc_image) image = {0};
    if (!decode_upright(file, scale, (gsc_image_need){true, OVERSAMPLING * longer_side}, &image,
                        error))
        return false;
    const size_t pixels = image.width * image.height;
    *picture = (gsc_picture){g_malloc_n(pixels, GSC_PICTURE_CHANNELS), image.width, image.height};
    for (size_t i = 0; i < pixels; i++)
        for (size_t c = 0; c < GSC_PICTURE_CHANNELS; c++)
            picture->pixels[GSC_PICTURE_CHANNELS * i + c] =
                (uint8_t)(UINT8_MAX * image.pixels[c * pixels + i] + 0.5f);
    return true;
}
