/* JPEG, through libjpeg-turbo. libjpeg decodes a damaged file as best it can and only warns, so
 * every warning that is not known to be harmless is an error here. */
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>

#include "core/memory.h"
#include "formats/image_format.h"

/* Every scan is a pass over the whole image, however few bytes it has. Encoders write about ten. */
enum { SCAN_LIMIT = 500 };

enum { EXIF_MARKER = JPEG_APP0 + 1, INKS = 4 };

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr handlers;
    jmp_buf escape; /* libjpeg's handlers must not return from an error */
    const gsc_image_file *file;
    GError **error;
    size_t fed;   /* the bytes that libjpeg has been given */
    size_t zeros; /* padding before restart markers, which libjpeg may report later */
    bool in_scan; /* the last marker was followed by compressed pixels */
} reader;

static void reader_clear(reader *r) {
    jpeg_destroy_decompress(&r->jpeg);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(reader, reader_clear)

static G_GNUC_NORETURN void fail(j_common_ptr jpeg) {
    reader *r = jpeg->client_data;
    char reason[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, reason);
    switch (jpeg->err->msg_code) {
    case JWRN_JPEG_EOF:
        gsc_image_refuse_cut(r->file, r->error);
        break;
    case JERR_OUT_OF_MEMORY:
        gsc_image_refuse_memory(r->file, r->error);
        break;
    case JERR_BAD_PRECISION:
        gsc_image_refuse_feature(r->file, r->error, "%d bits a sample", jpeg->err->msg_parm.i[0]);
        break;
    case JERR_SOF_UNSUPPORTED:
        gsc_image_refuse_feature(r->file, r->error, "lossless or hierarchical coding");
        break;
    case JERR_IMAGE_TOO_BIG:
    case JERR_EMPTY_IMAGE:
    case JERR_CONVERSION_NOTIMPL:
    case JERR_FRACT_SAMPLE_NOTIMPL:
        gsc_image_refuse_feature(r->file, r->error, "this header (%s)", reason);
        break;
    default:
        gsc_image_refuse_damage(r->file, r->error, reason);
    }
    longjmp(r->escape, 1);
}

/* Counts the zeros before the marker that starts at or just before `end`. A zero that follows 0xFF
 * is part of the compressed pixels, and is not counted. */
static size_t zeros_before(const reader *r, const uint8_t *end) {
    const uint8_t *first = r->file->bytes;
    while (end > first && end[-1] == 0xFF)
        end--;
    size_t count = 0;
    for (; end - first >= 2 && end[-1] == 0 && end[-2] != 0xFF; end--)
        count++;
    return count;
}

/* Stray bytes between two segments are padding. After compressed pixels they can also be data that
 * was left over because the decoder lost its place, so only zeros count as padding there. */
static bool is_harmless(const reader *r) {
    switch (r->handlers.msg_code) {
    case JWRN_EXTRANEOUS_DATA:
        return !r->in_scan || (size_t)r->handlers.msg_parm.i[0] <=
                                  r->zeros + zeros_before(r, r->jpeg.src->next_input_byte);
    case JWRN_JFIF_MAJOR:
    case JWRN_ADOBE_XFORM:
    case JWRN_NOT_SEQUENTIAL: /* some cameras leave a sequential scan's unused fields at zero */
        return true;
    default:
        return false;
    }
}

/* A negative level is a warning. The other messages trace the markers as they are read. */
static void hear(j_common_ptr jpeg, int level) {
    reader *r = jpeg->client_data;
    const int code = jpeg->err->msg_code;
    if (level >= 0)
        r->in_scan = code == JTRC_SOS_PARAMS || code == JTRC_RST;
    else if (!is_harmless(r))
        fail(jpeg);
    if (code == JTRC_RST)
        r->zeros += zeros_before(r, r->jpeg.src->next_input_byte - 1);
    else if (code == JWRN_EXTRANEOUS_DATA)
        r->zeros = 0;
    if (r->jpeg.input_scan_number > SCAN_LIMIT) {
        gsc_refuse(r->error, GSC_FAILURE_DATA, "%s: the JPEG image has more than %d scans",
                   r->file->path, SCAN_LIMIT);
        longjmp(r->escape, 1);
    }
}

/* Gives libjpeg-turbo the file in small portions. With 512 bytes or more in its buffer, it takes a
 * shortcut that ignores invalid codes. */
static boolean feed(j_decompress_ptr jpeg) {
    enum { PORTION = 511 };
    reader *r = jpeg->client_data;
    if (r->fed == r->file->size)
        ERREXIT(jpeg, JWRN_JPEG_EOF);
    jpeg->src->next_input_byte = r->file->bytes + r->fed;
    jpeg->src->bytes_in_buffer = gsc_min(PORTION, r->file->size - r->fed);
    r->fed += jpeg->src->bytes_in_buffer;
    return TRUE;
}

static void read_header(reader *r) {
    r->jpeg.err = jpeg_std_error(&r->handlers);
    r->jpeg.client_data = r;
    r->handlers.error_exit = fail;
    r->handlers.emit_message = hear;
    jpeg_create_decompress(&r->jpeg);
    jpeg_mem_src(&r->jpeg, r->file->bytes, r->file->size);
    r->jpeg.src->bytes_in_buffer = 0;
    r->jpeg.src->fill_input_buffer = feed;
    jpeg_save_markers(&r->jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_read_header(&r->jpeg, TRUE);
}

/* Returns the EXIF orientation, or 0 if the file has none. */
static int orientation_of(const reader *r) {
    static const char name[] = "Exif\0";
    jpeg_saved_marker_ptr marker = r->jpeg.marker_list;
    while (marker &&
           (marker->data_length < sizeof name || memcmp(marker->data, name, sizeof name) != 0))
        marker = marker->next;
    return marker ? gsc_exif_orientation(marker->data, marker->data_length) : 0;
}

/* Whether an end marker follows the header. This finds a cut file without decoding it. */
static bool has_end(const reader *r) {
    const uint8_t *rest = r->jpeg.src->next_input_byte;
    for (const uint8_t *end = r->file->bytes + r->file->size; end - rest >= 2; end--)
        if (end[-2] == 0xFF && end[-1] == JPEG_EOI)
            return true;
    return false;
}

/* libjpeg does not warn when a file ends before its last scans. A component gets its table with its
 * first scan, and `coef_bits` counts the bits of each coefficient that are still to come. */
static bool has_every_scan(const struct jpeg_decompress_struct *jpeg) {
    for (int c = 0; c < jpeg->num_components; c++) {
        if (!jpeg->comp_info[c].quant_table)
            return false;
        for (size_t k = 0; jpeg->progressive_mode && k < DCTSIZE2; k++)
            if (jpeg->coef_bits[c][k])
                return false;
    }
    return true;
}

/* Turns CMYK into grey or RGB. JPEG files store each ink inverted, as Photoshop does. */
static void remove_inks(const uint8_t *inks, size_t count, gsc_channels channels, uint8_t *pixel) {
    for (; count--; inks += INKS, pixel += channels) {
        uint8_t rgb[GSC_RGB];
        for (size_t c = 0; c < GSC_RGB; c++)
            rgb[c] = (uint8_t)((inks[c] * inks[INKS - 1] + UINT8_MAX / 2) / UINT8_MAX);
        if (channels == GSC_GREY)
            rgb[0] = (uint8_t)((299 * rgb[0] + 587 * rgb[1] + 114 * rgb[2] + 500) / 1000);
        memcpy(pixel, rgb, channels);
    }
}

/* Returns the largest of 1, 2, 4 and 8 that leaves at least `least_side` pixels on the longer side.
 */
static unsigned divisor_for(const gsc_image_file *file, size_t least_side) {
    unsigned divisor = DCTSIZE;
    while (divisor > 1 && gsc_max(file->width, file->height) / divisor < least_side)
        divisor /= 2;
    return divisor;
}

static bool read_pixels(reader *r, gsc_image_need need, gsc_raster *raster) {
    struct jpeg_decompress_struct *jpeg = &r->jpeg;
    if (jpeg->out_color_space != JCS_CMYK)
        jpeg->out_color_space = need.colour ? JCS_RGB : JCS_GRAYSCALE;
    jpeg->scale_num = 1;
    jpeg->scale_denom = divisor_for(r->file, need.longer_side);
    jpeg_start_decompress(jpeg);
    if (!has_every_scan(jpeg))
        return gsc_image_refuse_damage(r->file, r->error, "some of its scans are missing");
    *raster = (gsc_raster){.width = jpeg->output_width,
                           .height = jpeg->output_height,
                           .channels = need.colour ? GSC_RGB : GSC_GREY};
    if (!gsc_raster_allocate(raster))
        ERREXIT(jpeg, JERR_OUT_OF_MEMORY);
    JSAMPARRAY inks =
        jpeg->out_color_space == JCS_CMYK
            ? jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, INKS * jpeg->output_width, 1)
            : NULL;
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row =
            (uint8_t *)raster->samples + jpeg->output_scanline * raster->width * raster->channels;
        jpeg_read_scanlines(jpeg, inks ? inks : &row, 1);
        if (inks)
            remove_inks(inks[0], raster->width, raster->channels, row);
    }
    return jpeg_finish_decompress(jpeg);
}

/* Reads the header, and then the pixels if there is a raster. */
static bool read_file(reader *r, gsc_image_need need, gsc_raster *raster) {
    if (setjmp(r->escape))
        return false;
    read_header(r);
    return !raster || read_pixels(r, need, raster);
}

bool gsc_jpeg_survey(gsc_image_file *file, GError **error) {
    g_auto(reader) r = {.file = file, .error = error};
    if (!read_file(&r, (gsc_image_need){0}, NULL))
        return false;
    file->orientation = orientation_of(&r);
    return gsc_image_set_size(file, r.jpeg.image_width, r.jpeg.image_height, error) &&
           (has_end(&r) || gsc_image_refuse_cut(file, error));
}

bool gsc_jpeg_decode(const gsc_image_file *file, gsc_image_need need, gsc_raster *raster,
                     GError **error) {
    g_auto(reader) r = {.file = file, .error = error};
    return read_file(&r, need, raster);
}
