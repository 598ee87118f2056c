/* PNG, through stb_image. It checks no checksum and decodes some cut files, so the chunks are
 * checked here first. An animated PNG gives the picture that it holds for plain readers. */
#include <string.h>

#include <stb_image.h>
#include <zlib.h>

#include "formats/binary.h"
#include "formats/image_format.h"

enum { SIGNATURE = 8, FIELD = 4, FRAME = 3 * FIELD, HEADER_SIZE = 13, COLOUR_TYPE = 25 };

/* The first chunk is IHDR, which starts with the width and the height. */
static bool read_size(gsc_image_file *file, GError **error) {
    const uint8_t *chunk = file->bytes + SIGNATURE, *type = chunk + FIELD, *width = type + FIELD;
    if (memcmp(type, "CgBI", FIELD) == 0)
        return gsc_image_refuse_feature(file, error, "Apple's changes for iOS apps (CgBI)");
    if (memcmp(type, "IHDR", FIELD) != 0 || gsc_big_endian(chunk, FIELD) != HEADER_SIZE)
        return gsc_image_refuse_damage(file, error, "it has no header");
    if (!gsc_image_set_size(file, gsc_big_endian(width, FIELD),
                            gsc_big_endian(width + FIELD, FIELD), error))
        return false;
    file->deep = stbi_is_16_bit_from_memory(file->bytes, (int)file->size);
    if (MAX(file->width, file->height) > 1 << 24) /* stb_image's limit */
        return gsc_image_refuse_feature(file, error, "a side of more than 2^24 pixels");
    return stbi_info_from_memory(file->bytes, (int)file->size, NULL, NULL, NULL) ||
           gsc_image_refuse_damage(file, error, "its header is invalid");
}

/* After the signature come chunks: a length, a type, the data, and a checksum of the last two. */
bool gsc_png_survey(gsc_image_file *file, GError **error) {
    for (size_t at = SIGNATURE; at + FRAME <= file->size;) {
        const size_t length = gsc_big_endian(file->bytes + at, FIELD);
        if (length > file->size - at - FRAME)
            break;
        const uint8_t *type = file->bytes + at + FIELD, *data = type + FIELD;
        if (crc32_z(0, type, FIELD + length) != gsc_big_endian(data + length, FIELD)) {
            g_autofree char *cause =
                g_strdup_printf("the chunk at byte %zu fails its checksum", at);
            return gsc_image_refuse_damage(file, error, cause);
        }
        if (memcmp(type, "eXIf", FIELD) == 0)
            file->orientation = gsc_exif_orientation(data, length);
        if (memcmp(type, "IEND", FIELD) == 0)
            return read_size(file, error);
        at += FRAME + length;
    }
    return gsc_image_refuse_cut(file, error);
}

/* stb_image's own reason for a failure may be left over from another file. */
bool gsc_png_decode(const gsc_image_file *file, gsc_image_need need, gsc_raster *raster,
                    GError **error) {
    /* Grey is made of deep colours only after they have been scaled. */
    const gsc_channels channels = need.colour || (file->deep && file->bytes[COLOUR_TYPE] & 2)
                                      ? GSC_RGB_ALPHA
                                      : GSC_GREY_ALPHA;
    int width = 0, height = 0;
    const int size = (int)file->size;
    void *samples =
        file->deep ? (void *)stbi_load_16_from_memory(file->bytes, size, &width, &height, NULL,
                                                      (int)channels)
                   : stbi_load_from_memory(file->bytes, size, &width, &height, NULL, (int)channels);
    *raster = (gsc_raster){samples, file->width, file->height, channels,
                           .type = file->deep ? GSC_UINT16 : GSC_UINT8};
    return samples ||
           gsc_refuse(error, GSC_FAILURE_DATA,
                      "%s: cannot decode the PNG image: its compressed pixels are invalid",
                      file->path);
}
