/* BMP. No usual library reads it, and stb_image misreads OS/2's palettes and lacks run lengths.
 * A file has 14 bytes that say where its pixels start, a header of one of several sizes, a palette
 * or colour masks, and then rows that are padded to 4 bytes, usually from the bottom up. */
#include <stdlib.h>
#include <string.h>

#include "formats/binary.h"
#include "formats/image_format.h"

enum { START_AT = 10, HEADER_AT = 14, WIDTH_AT = 18, METHOD_AT = 30, SIZE_AT = 34, MASKS_AT = 54 };
enum { OS2_HEADER = 12, ALPHA_HEADER = 56, OS2_LONG_HEADER = 64 };
enum { PLAIN, RUNS_OF_8, RUNS_OF_4, MASKS }; /* the methods of compression */
enum { END_OF_ROW, END_OF_IMAGE, JUMP };     /* the commands between runs */
enum { ALPHA = 3 };

typedef struct {
    const gsc_image_file *file;
    size_t header, start, depth, method;
    int64_t width, height; /* a negative height means that the top row comes first */
    size_t stride;         /* the bytes in a row */
    size_t entry, colours; /* the bytes in an entry of the palette, and the number of entries */
    uint32_t masks[GSC_RGB_ALPHA];
} bitmap;

/* A field beyond the end of the file is 0. */
static uint32_t field(const gsc_image_file *file, size_t at, size_t size) {
    return at + size <= file->size ? gsc_little_endian(file->bytes + at, size) : 0;
}

static bitmap read_header(const gsc_image_file *file) {
    bitmap b = {file, .header = field(file, HEADER_AT, 4), .start = field(file, START_AT, 4)};
    const size_t side = b.header == OS2_HEADER ? 2 : 4, palette_at = HEADER_AT + b.header;
    b.width = field(file, WIDTH_AT, side);
    b.height = (int32_t)field(file, WIDTH_AT + side, side);
    b.depth = field(file, WIDTH_AT + 2 * side + 2, 2);
    b.method = palette_at > METHOD_AT ? field(file, METHOD_AT, 4) : PLAIN;
    b.stride = (b.width * b.depth + 31) / 32 * 4;
    b.entry = b.header == OS2_HEADER ? 3 : 4;
    b.colours = b.start > palette_at ? (b.start - palette_at) / b.entry : 0;
    static const uint32_t of_16[] = {0x7C00, 0x3E0, 0x1F, 0};
    static const uint32_t of_32[] = {0xFF0000, 0xFF00, 0xFF, 0xFF000000};
    for (size_t c = 0; c < GSC_RGB_ALPHA; c++)
        if (b.method != MASKS)
            b.masks[c] = b.depth == 16 ? of_16[c] : of_32[c];
        else if (c < ALPHA || b.header >= ALPHA_HEADER)
            b.masks[c] = field(file, MASKS_AT + 4 * c, 4);
    return b;
}

static bool has_runs(const bitmap *b) {
    return b->method == RUNS_OF_8 || b->method == RUNS_OF_4;
}

static bool is_consistent(const bitmap *b) {
    if (b->header < OS2_HEADER || b->start < HEADER_AT + b->header)
        return false;
    if (has_runs(b))
        return b->colours && b->depth == (b->method == RUNS_OF_8 ? 8 : 4);
    if (b->method == MASKS)
        return (b->depth == 16 || b->depth == 32) && (b->masks[0] | b->masks[1] | b->masks[2]);
    return b->depth == 16 || b->depth == 24 || b->depth == 32 ||
           (b->colours && b->depth && 8 % b->depth == 0);
}

bool gsc_bmp_survey(gsc_image_file *file, GError **error) {
    const bitmap b = read_header(file);
    if (file->size < WIDTH_AT || file->size < b.start)
        return gsc_image_refuse_cut(file, error);
    if (b.method > (b.header == OS2_LONG_HEADER ? RUNS_OF_4 : MASKS) || b.depth == 64)
        return gsc_image_refuse_feature(file, error, "compression method %zu and %zu bits a pixel",
                                        b.method, b.depth);
    if (!is_consistent(&b))
        return gsc_image_refuse_damage(file, error, "its header is invalid");
    if (!gsc_image_set_size(file, (uint32_t)b.width, (uint32_t)llabs(b.height), error))
        return false;
    const size_t size = has_runs(&b) ? field(file, SIZE_AT, 4) : b.stride * file->height;
    return size <= file->size - b.start || gsc_image_refuse_cut(file, error);
}

/* `row` counts in the file's order. */
static uint8_t *pixel_at(const bitmap *b, const gsc_raster *raster, size_t row, size_t x) {
    const size_t y = b->height < 0 ? row : raster->height - 1 - row;
    return (uint8_t *)raster->samples + (y * raster->width + x) * GSC_RGB_ALPHA;
}

/* Returns the `i`th of the palette indices that are packed into `bytes`. */
static size_t index_at(const bitmap *b, const uint8_t *bytes, size_t i) {
    const size_t bit = i * b->depth;
    return bytes[bit / 8] >> (8 - b->depth - bit % 8) & ((1U << b->depth) - 1);
}

static bool paint(const bitmap *b, size_t index, uint8_t *pixel, GError **error) {
    if (index >= b->colours)
        return gsc_image_refuse_damage(b->file, error, "a pixel's colour is not in the palette");
    const uint8_t *blue = b->file->bytes + HEADER_AT + b->header + index * b->entry;
    memcpy(pixel, (uint8_t[]){blue[2], blue[1], blue[0], UINT8_MAX}, GSC_RGB_ALPHA);
    return true;
}

/* Returns the bits under a mask as a byte. Fewer than 8 bits are repeated to fill it. */
static uint8_t unmask(uint32_t value, uint32_t mask) {
    if (!mask)
        return 0;
    const int above = __builtin_clz(mask);
    uint32_t bits = (value & mask) << above;
    for (int filled = 32 - above - __builtin_ctz(mask); filled < 8; filled *= 2)
        bits |= bits >> filled;
    return bits >> 24;
}

/* Many programs leave the fourth byte of each pixel at zero, and mean no transparency by it. */
static bool read_rows(const bitmap *b, gsc_raster *raster, GError **error) {
    bool has_alpha = false;
    for (size_t row = 0; row < raster->height; row++)
        for (size_t x = 0; x < raster->width; x++) {
            const uint8_t *bytes = b->file->bytes + b->start + row * b->stride;
            uint8_t *pixel = pixel_at(b, raster, row, x);
            if (b->depth > 8) {
                const uint32_t value = gsc_little_endian(bytes + x * b->depth / 8, b->depth / 8);
                for (size_t c = 0; c < GSC_RGB_ALPHA; c++)
                    pixel[c] = unmask(value, b->masks[c]);
            } else if (!paint(b, index_at(b, bytes, x), pixel, error))
                return false;
            has_alpha |= pixel[ALPHA] != 0;
        }
    for (size_t i = 0; !has_alpha && i < raster->width * raster->height; i++)
        ((uint8_t *)raster->samples)[i * GSC_RGB_ALPHA + ALPHA] = UINT8_MAX;
    return true;
}

/* Paints `count` pixels whose indices repeat after `period`. A run may cover a row's padding. */
static bool paint_run(const bitmap *b, gsc_raster *raster, size_t row, size_t x, size_t count,
                      const uint8_t *indices, size_t period, GError **error) {
    if (row >= raster->height || x + count > b->stride * 8 / b->depth)
        return gsc_image_refuse_damage(b->file, error, "a run of pixels leaves the picture");
    for (size_t i = 0; i < count && x + i < raster->width; i++)
        if (!paint(b, index_at(b, indices, i % period), pixel_at(b, raster, row, x + i), error))
            return false;
    return true;
}

/* Returns the number of bytes in the run or command that starts with this pair. */
static size_t code_size(const bitmap *b, const uint8_t *pair) {
    if (pair[0] || pair[1] < JUMP)
        return 2;
    return pair[1] == JUMP ? 4 : 2 + (pair[1] * b->depth + 15) / 16 * 2;
}

/* Each pair of bytes is a count and the indices to repeat. After a count of 0 comes a command, or
 * the number of indices that follow as they are. Skipped pixels have the palette's first colour. */
static bool read_runs(const bitmap *b, gsc_raster *raster, GError **error) {
    for (size_t i = 0; i < raster->width * raster->height; i++)
        paint(b, 0, (uint8_t *)raster->samples + i * GSC_RGB_ALPHA, NULL);
    for (size_t at = b->start, row = 0, x = 0; at + 2 <= b->file->size;) {
        const uint8_t *pair = b->file->bytes + at;
        const size_t count = pair[0] ? pair[0] : pair[1];
        at += code_size(b, pair);
        if (at > b->file->size)
            break;
        if (pair[0] || count > JUMP) {
            if (!paint_run(b, raster, row, x, count, pair + (pair[0] ? 1 : 2),
                           pair[0] ? 8 / b->depth : count, error))
                return false;
            x += count;
        } else if (count == JUMP) {
            x += pair[2];
            row += pair[3];
        } else if (count == END_OF_ROW) {
            x = 0;
            row++;
        } else
            return true;
    }
    return gsc_image_refuse_cut(b->file, error);
}

bool gsc_bmp_decode(const gsc_image_file *file, gsc_image_need need G_GNUC_UNUSED,
                    gsc_raster *raster, GError **error) {
    const bitmap b = read_header(file);
    return has_runs(&b) ? read_runs(&b, raster, error) : read_rows(&b, raster, error);
}
