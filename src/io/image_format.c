#include "io/image_format.h"

#include <stdlib.h>
#include <string.h>

static uint32_t big_endian(const uint8_t *bytes, size_t count) {
    uint32_t value = 0;
    for (size_t i = 0; i < count; i++)
        value = value << 8 | bytes[i];
    return value;
}

static uint32_t little_endian(const uint8_t *bytes, size_t count) {
    uint32_t value = 0;
    while (count--)
        value = value << 8 | bytes[count];
    return value;
}

/* Looks for the end marker, and steps over segments, since a thumbnail in one has its own. */
static bool jpeg_is_whole(const uint8_t *bytes, size_t size) {
    enum { FIRST_SEGMENT = 0xC0, FIRST_RESTART = 0xD0, END = 0xD9, PREFIX = 0xFF };
    for (size_t at = 0; at + 1 < size;) {
        const uint8_t *prefix = memchr(bytes + at, PREFIX, size - 1 - at);
        if (!prefix)
            break;
        at = (size_t)(prefix - bytes) + 1;
        const uint8_t marker = bytes[at];
        if (marker == END)
            return true;
        const bool has_length = (marker >= FIRST_SEGMENT && marker < FIRST_RESTART) ||
                                (marker > END && marker < PREFIX);
        if (has_length && at + 2 < size)
            at += 1 + big_endian(bytes + at + 1, 2);
    }
    return false;
}

/* After the signature come chunks: a length, a type, the data and a checksum. */
static bool png_is_whole(const uint8_t *bytes, size_t size) {
    enum { SIGNATURE = 8, FRAME = 12 };
    for (uint64_t at = SIGNATURE; at + FRAME <= size; at += big_endian(bytes + at, 4), at += FRAME)
        if (memcmp(bytes + at + 4, "IEND", 4) == 0)
            return true;
    return false;
}

/* Rows are padded to 4 bytes. A negative height means that the top row comes first. */
static bool bmp_is_whole(const uint8_t *bytes, size_t size) {
    enum { PIXELS_AT = 10, HEADER_SIZE_AT = 14, WIDTH_AT = 18, COMPRESSION_AT = 30, OS2_SIZE = 12 };
    if (size < COMPRESSION_AT + 4)
        return false;
    const size_t field = little_endian(bytes + HEADER_SIZE_AT, 4) == OS2_SIZE ? 2 : 4;
    const uint64_t start = little_endian(bytes + PIXELS_AT, 4);
    const uint64_t width = little_endian(bytes + WIDTH_AT, field);
    const uint64_t height = llabs((int32_t)little_endian(bytes + WIDTH_AT + field, field));
    const uint64_t depth = little_endian(bytes + WIDTH_AT + 2 * field + 2, 2);
    const uint64_t row = (width * depth + 31) / 32 * 4;
    const bool run_lengths =
        field == 4 && (bytes[COMPRESSION_AT] == 1 || bytes[COMPRESSION_AT] == 2);
    /* stb_image refuses run lengths by name. */
    return run_lengths || (start <= size && (row == 0 || (size - start) / row >= height));
}

/* The first rows are in the order of gsc_image_format; the others serve to name what is refused. */
static const struct {
    const char *name, *magic;
    size_t magic_at;
    bool (*is_whole)(const uint8_t *bytes, size_t size);
} formats[] = {
    {"JPEG", "\xFF\xD8", 0, jpeg_is_whole},
    {"PNG", "\x89PNG", 0, png_is_whole},
    {"BMP", "BM", 0, bmp_is_whole},
    {"WebP", "WEBP", 8, NULL},
    {"HEIC or AVIF", "ftyp", 4, NULL},
    {"TIFF", "II*", 0, NULL},
    {"TIFF", "MM", 0, NULL},
    {"PGM", "P5", 0, NULL},
    {"PPM", "P6", 0, NULL},
    {"GIF", "GIF8", 0, NULL},
};

bool gsc_image_identify(const uint8_t *bytes, size_t size, const char *path,
                        gsc_image_format *format, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        const size_t at = formats[i].magic_at, length = strlen(formats[i].magic);
        if (size < at + length || memcmp(bytes + at, formats[i].magic, length) != 0)
            continue;
        if (!formats[i].is_whole)
            return gsc_refuse(error, GSC_FAILURE_DATA,
                              "%s: this is a %s image; convert it to JPEG, PNG or BMP", path,
                              formats[i].name);
        *format = (gsc_image_format)i;
        return formats[i].is_whole(bytes, size) ||
               gsc_refuse(error, GSC_FAILURE_DATA, "%s: the %s image is cut short", path,
                          formats[i].name);
    }
    return gsc_refuse(error, GSC_FAILURE_DATA, "%s: %s", path,
                      size == 0 ? "the file is empty" : "not a JPEG, PNG or BMP image");
}
