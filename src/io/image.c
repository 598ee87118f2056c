#include "io/image.h"

#include <limits.h>
#include <stdlib.h>

#include <libexif/exif-data.h>
#include <stb_image.h>

#include "core/memory.h"
#include "features/resample.h"
#include "io/file.h"
#include "io/image_format.h"

/* A file that has passed every check short of decoding. */
typedef struct {
    const char *path;
    uint8_t *bytes;
    size_t size;
    gsc_image_format format;
    int width, height;
} image_file;

static void image_file_clear(image_file *file) {
    g_free(file->bytes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(image_file, image_file_clear)

static bool load(const char *path, image_file *file, GError **error) {
    file->path = path;
    file->bytes = (uint8_t *)gsc_file_read(path, INT_MAX, &file->size, error);
    if (!file->bytes || !gsc_image_identify(file->bytes, file->size, path, &file->format, error))
        return false;
    const bool has_size =
        stbi_info_from_memory(file->bytes, (int)file->size, &file->width, &file->height, NULL);
    const int64_t pixels = llabs((int64_t)file->width * file->height);
    if (!has_size || pixels == 0)
        return gsc_refuse(error, GSC_FAILURE_DATA,
                          "%s: the image's header is damaged, or asks for a size or a compression "
                          "that is not supported",
                          path);
    if (pixels > GSC_IMAGE_PIXEL_LIMIT)
        return gsc_refuse(error, GSC_FAILURE_DATA,
                          "%s: the image has %" G_GINT64_FORMAT " pixels, and the limit is %d",
                          path, pixels, GSC_IMAGE_PIXEL_LIMIT);
    return true;
}

bool gsc_image_measure(const char *path, gsc_hash *hash, size_t *width, size_t *height,
                       GError **error) {
    g_auto(image_file) file = {0};
    if (!load(path, &file, error))
        return false;
    *hash = gsc_hash_bytes(file.bytes, file.size);
    *width = (size_t)abs(file.width);
    *height = (size_t)abs(file.height);
    return true;
}

/* Gives pixels to an image that has its shape. */
static bool allocate(gsc_image *image, GError **error) {
    image->pixels =
        gsc_alloc(gsc_image_planes(image) * image->width * image->height, sizeof(float));
    return image->pixels ||
           gsc_refuse(error, GSC_FAILURE_WORK, "out of memory for a %zu x %zu image", image->width,
                      image->height);
}

static void replace(gsc_image *image, gsc_image *successor) {
    gsc_image_free(image);
    *image = *successor;
    *successor = (gsc_image){0};
}

/* Each of these fills a plane with one of the `channels` in a decoded pixel. */
static inline void convert_opaque(const uint8_t *decoded, size_t channels, size_t channel,
                                  gsc_image plane) {
    for (size_t i = 0; i < plane.width * plane.height; i++)
        plane.pixels[i] = (float)decoded[channels * i + channel] / UINT8_MAX;
}

/* What is transparent shows white, whatever colour the file keeps there. */
static void convert_with_alpha(const uint16_t *decoded, size_t channels, size_t channel,
                               gsc_image plane) {
    for (size_t i = 0; i < plane.width * plane.height; i++) {
        const float level = (float)decoded[channels * i + channel] / UINT16_MAX;
        const float alpha = (float)decoded[channels * i + channels - 1] / UINT16_MAX;
        plane.pixels[i] = level * alpha + (1 - alpha);
    }
}

/* stb_image's own reason may be left over from another format or file. */
static bool refuse_decoding(const image_file *file, GError **error) {
    return gsc_refuse(error, GSC_FAILURE_DATA,
                      "%s: cannot decode the image: it is damaged, of a kind that is not "
                      "supported, or too large for the memory",
                      file->path);
}

/* Asked for one channel, stb_image gives a JPEG's luma as it is, with no work on the colours. It
 * converts those with vector instructions only if it is asked for four. */
static bool decode(const image_file *file, bool colour, gsc_image *image, GError **error) {
    const bool is_jpeg = file->format == GSC_IMAGE_JPEG;
    const int size = (int)file->size, channels = colour    ? STBI_rgb_alpha
                                                 : is_jpeg ? STBI_grey
                                                           : STBI_grey_alpha;
    int width = 0, height = 0;
    void *decoded =
        is_jpeg
            ? (void *)stbi_load_from_memory(file->bytes, size, &width, &height, NULL, channels)
            : (void *)stbi_load_16_from_memory(file->bytes, size, &width, &height, NULL, channels);
    if (!decoded)
        return refuse_decoding(file, error);
    *image = (gsc_image){NULL, (size_t)width, (size_t)height, colour};
    const bool allocated = allocate(image, error);
    for (size_t c = 0; allocated && c < gsc_image_planes(image); c++)
        if (!is_jpeg)
            convert_with_alpha(decoded, (size_t)channels, c, gsc_image_plane(image, c));
        else if (colour) /* a constant number of channels lets the compiler use vectors */
            convert_opaque(decoded, STBI_rgb_alpha, c, gsc_image_plane(image, c));
        else
            convert_opaque(decoded, STBI_grey, c, *image);
    stbi_image_free(decoded);
    return allocated;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExifData, exif_data_unref)

/* libexif's own search gives up at segments that it does not expect, such as a comment. */
static ExifData *find_exif(const image_file *file) {
    enum { PREFIX = 0xFF, APP1 = 0xE1, SCAN = 0xDA, HEAD = 4 };
    static const char name[] = "Exif\0";
    for (size_t at = 2; at + HEAD + sizeof name <= file->size;) {
        const uint8_t *segment = file->bytes + at;
        if (segment[0] != PREFIX || segment[1] == SCAN)
            break;
        if (segment[1] == APP1 && memcmp(segment + HEAD, name, sizeof name) == 0)
            return exif_data_new_from_data(segment + HEAD, (unsigned)(file->size - at - HEAD));
        at += segment[1] == PREFIX
                  ? 1
                  : 2 + (size_t)exif_get_short(segment + 2, EXIF_BYTE_ORDER_MOTOROLA);
    }
    return NULL;
}

/* From 1, for upright, to 8. */
static int exif_orientation(const image_file *file) {
    if (file->format != GSC_IMAGE_JPEG)
        return 1;
    g_autoptr(ExifData) exif = find_exif(file);
    const ExifEntry *entry =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : NULL;
    if (!entry || entry->format != EXIF_FORMAT_SHORT || entry->size < sizeof(ExifShort))
        return 1;
    const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif));
    return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

/* Copies `width` x `height` pixels of `size` bytes each, upright, and sets the two to the copy's.
 */
static void turn(const void *stored, void *upright, size_t size, size_t *width, size_t *height,
                 int orientation) {
    /* The stored image is mirrored, and then its rows and columns are swapped. */
    static const struct {
        bool mirror_x, mirror_y, swap;
    } turns[] = {[2] = {true, false, false}, [3] = {true, true, false}, [4] = {false, true, false},
                 [5] = {false, false, true}, [6] = {false, true, true}, [7] = {true, true, true},
                 [8] = {true, false, true}};
    const size_t columns = *width, rows = *height;
    const bool swap = turns[orientation].swap;
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++) {
            const size_t x = turns[orientation].mirror_x ? columns - 1 - column : column;
            const size_t y = turns[orientation].mirror_y ? rows - 1 - row : row;
            memcpy((char *)upright + (swap ? x * rows + y : y * columns + x) * size,
                   (const char *)stored + (row * columns + column) * size, size);
        }
    *width = swap ? rows : columns;
    *height = swap ? columns : rows;
}

static bool turn_upright(gsc_image *image, int orientation, GError **error) {
    if (orientation == 1)
        return true;
    gsc_image upright = *image;
    if (!allocate(&upright, error))
        return false;
    for (size_t c = 0; c < gsc_image_planes(image); c++) {
        gsc_image plane = gsc_image_plane(image, c);
        turn(plane.pixels, gsc_image_plane(&upright, c).pixels, sizeof(float), &plane.width,
             &plane.height, orientation);
        upright.width = plane.width;
        upright.height = plane.height;
    }
    replace(image, &upright);
    return true;
}

static bool read_upright(const char *path, bool colour, gsc_image *image, GError **error) {
    *image = (gsc_image){0};
    g_auto(image_file) file = {0};
    if (load(path, &file, error) && decode(&file, colour, image, error) &&
        turn_upright(image, exif_orientation(&file), error))
        return true;
    gsc_image_free(image);
    return false;
}

bool gsc_image_read(const char *path, gsc_image *image, GError **error) {
    return read_upright(path, false, image, error);
}

bool gsc_image_read_planes(const char *path, gsc_image *image, GError **error) {
    return read_upright(path, true, image, error);
}

/* Turns red, green, blue and alpha into the first three, packed, on white. */
static void flatten(uint8_t *bytes, size_t pixels) {
    for (size_t i = 0; i < pixels; i++) {
        const int alpha = bytes[4 * i + 3];
        for (size_t c = 0; c < GSC_PICTURE_CHANNELS; c++)
            bytes[GSC_PICTURE_CHANNELS * i + c] =
                (uint8_t)(UINT8_MAX - (UINT8_MAX - bytes[4 * i + c]) * alpha / UINT8_MAX);
    }
}

bool gsc_image_read_colour(const char *path, gsc_picture *picture, GError **error) {
    g_auto(image_file) file = {0};
    if (!load(path, &file, error))
        return false;
    int width = 0, height = 0;
    uint8_t *decoded = stbi_load_from_memory(file.bytes, (int)file.size, &width, &height, NULL, 4);
    if (!decoded)
        return refuse_decoding(&file, error);
    const size_t pixels = (size_t)width * (size_t)height;
    flatten(decoded, pixels);
    *picture =
        (gsc_picture){g_malloc_n(pixels, GSC_PICTURE_CHANNELS), (size_t)width, (size_t)height};
    turn(decoded, picture->pixels, GSC_PICTURE_CHANNELS, &picture->width, &picture->height,
         exif_orientation(&file));
    stbi_image_free(decoded);
    return true;
}

bool gsc_image_scale(gsc_image *image, size_t longer_side, GError **error) {
    if (longer_side == gsc_max(image->width, image->height))
        return true;
    g_auto(gsc_image) scaled = gsc_image_shape(image->width, image->height, longer_side);
    scaled.colour = image->colour;
    if (scaled.width > GSC_IMAGE_PIXEL_LIMIT / scaled.height)
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "cannot scale an image to %zu x %zu: the limit is %d pixels",
                          scaled.width, scaled.height, GSC_IMAGE_PIXEL_LIMIT);
    if (!allocate(&scaled, error))
        return false;
    gsc_arena arena = {0};
    gsc_resample(image, &scaled, &arena);
    const bool failed = arena.failed;
    gsc_arena_free(&arena);
    if (failed)
        return gsc_refuse(error, GSC_FAILURE_WORK, "out of memory while scaling an image");
    replace(image, &scaled);
    return true;
}
