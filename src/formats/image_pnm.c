/* PBM, PGM and PPM. libnetpbm handles errors for the whole process, so threads cannot share it.
 * The header is text: P and a digit, the width, the height and, except in a PBM, the value of
 * white. The samples follow as text after P1 to P3, and as bytes after P4 to P6. */
#include <math.h>

#include "formats/binary.h"
#include "formats/image_format.h"

typedef struct {
    const gsc_image_file *file;
    size_t at;
    bool text, bits; /* a PBM has a bit for each pixel, in which 1 is black */
    gsc_channels channels;
    uint32_t width, height, white;
} reader;

/* A comment runs from # to the end of its line. The NUL after the file's bytes stops every scan. */
static void skip_comment(reader *r) {
    const uint8_t *bytes = r->file->bytes;
    if (bytes[r->at] == '#')
        while (r->at < r->file->size && bytes[r->at] != '\n' && bytes[r->at] != '\r')
            r->at++;
}

static void skip_space(reader *r) {
    for (skip_comment(r); g_ascii_isspace(r->file->bytes[r->at]); skip_comment(r))
        r->at++;
}

static bool read_number(reader *r, size_t most_digits, uint32_t *number, GError **error) {
    skip_space(r);
    const size_t first = r->at;
    uint64_t value = 0;
    for (; r->at - first < most_digits && g_ascii_isdigit(r->file->bytes[r->at]); r->at++)
        value = MIN(10 * value + r->file->bytes[r->at] - '0', UINT32_MAX);
    *number = (uint32_t)value;
    if (r->at > first)
        return true;
    return r->at == r->file->size
               ? gsc_image_refuse_cut(r->file, error)
               : gsc_image_refuse_damage(r->file, error, "it has other text in place of a number");
}

static size_t sample_size(const reader *r) {
    return r->white > UINT8_MAX ? 2 : 1;
}

static size_t row_size(const reader *r) {
    return r->bits ? ((size_t)r->width + 7) / 8 : sample_size(r) * r->width * r->channels;
}

/* Leaves the reader at the first sample. */
static bool read_header(reader *r, GError **error) {
    const gsc_image_file *file = r->file;
    const int kind = file->bytes[1] - '1';
    *r = (reader){file, 2, kind < 3, kind % 3 == 0, kind % 3 == 2 ? GSC_RGB : GSC_GREY, .white = 1};
    if (!read_number(r, SIZE_MAX, &r->width, error) ||
        !read_number(r, SIZE_MAX, &r->height, error) ||
        (!r->bits && !read_number(r, SIZE_MAX, &r->white, error)))
        return false;
    skip_comment(r);
    if (r->at == file->size)
        return gsc_image_refuse_cut(file, error);
    if (!r->white || r->white > UINT16_MAX || !g_ascii_isspace(file->bytes[r->at]))
        return gsc_image_refuse_damage(file, error, "its header is invalid");
    /* One character ends the header, but some programs on Windows write two. */
    const uint8_t *end = file->bytes + r->at++;
    if (end[0] == '\r' && end[1] == '\n' && file->size - r->at > row_size(r) * r->height)
        r->at++;
    return true;
}

/* Reads the `i`th sample of a row. */
static bool read_sample(reader *r, size_t i, uint32_t *sample, GError **error) {
    const uint8_t *row = r->file->bytes + r->at;
    if (!r->text)
        *sample = r->bits ? row[i / 8] >> (7 - i % 8) & 1
                          : gsc_big_endian(row + i * sample_size(r), sample_size(r));
    else if (!read_number(r, r->bits ? 1 : SIZE_MAX, sample, error))
        return false;
    return *sample <= r->white ||
           gsc_image_refuse_damage(r->file, error, "a sample is above the header's largest value");
}

/* Stores each sample in whichever of `bytes` and `values` is not NULL. Values run to 65535. */
static bool read_samples(reader *r, uint8_t *bytes, float *values, GError **error) {
    for (size_t y = 0; y < r->height; y++, r->at += r->text ? 0 : row_size(r))
        for (size_t i = 0; i < (size_t)r->width * r->channels; i++) {
            uint32_t sample = 0;
            if (!read_sample(r, i, &sample, error))
                return false;
            if (bytes)
                *bytes++ = ((r->bits ? !sample : sample) * UINT8_MAX + r->white / 2) / r->white;
            if (values)
                *values++ = (float)rint((double)sample * UINT16_MAX / r->white);
        }
    return true;
}

bool gsc_pnm_survey(gsc_image_file *file, GError **error) {
    reader r = {.file = file};
    if (!read_header(&r, error) || !gsc_image_set_size(file, r.width, r.height, error))
        return false;
    file->deep = sample_size(&r) > 1;
    file->form = (gsc_raster){.channels = r.channels, .type = file->deep ? GSC_FLOAT32 : GSC_UINT8};
    if (!r.text)
        r.at += row_size(&r) * r.height;
    else if (!read_samples(&r, NULL, NULL, error))
        return false;
    if (r.at > file->size)
        return gsc_image_refuse_cut(file, error);
    skip_space(&r);
    if (file->bytes[r.at] == 'P' && g_ascii_isdigit(file->bytes[r.at + 1]))
        return gsc_image_refuse_feature(file, error, "more than one picture");
    return r.at == file->size ||
           gsc_image_refuse_damage(file, error, "it has more samples than its header says");
}

bool gsc_pnm_decode(const gsc_image_file *file, gsc_image_need need G_GNUC_UNUSED,
                    gsc_raster *raster, GError **error) {
    reader r = {.file = file};
    if (!read_header(&r, error))
        return false;
    return file->deep ? read_samples(&r, NULL, raster->samples, error)
                      : read_samples(&r, raster->samples, NULL, error);
}
