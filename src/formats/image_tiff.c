/* TIFF, through libtiff. Its one call for a whole picture keeps only the top 8 bits of a sample,
 * refuses floats and takes any fourth band for alpha. So grey and RGB samples are read as they are
 * stored, and that call serves the other kinds: palettes, fewer than 8 bits, YCbCr and CMYK.
 */
#include <math.h>
#include <string.h>

#include <tiffio.h>
#include <zlib.h>

#include "core/memory.h"
#include "formats/binary.h"
#include "formats/image_format.h"

enum {
    BAND_LIMIT = 8,
    DIRECTORY_LIMIT = 100, /* a slide scanner's pyramid has about ten */
    ANY_TILE = 1 << 24,    /* the pixels that a tile may have, however small the picture */
    MESSAGE_SIZE = 1024,   /* which libtiff prescribes */
};

/* A file in memory as libtiff sees it, with libtiff's messages kept from stderr. */
typedef struct {
    const gsc_image_file *file;
    TIFF *tiff;
    uint64_t at;
    bool cut;      /* libtiff asked for more than the file holds */
    bool decoding; /* set it before reading pixels, where a warning means damage */
    char *problem; /* libtiff's first complaint, or NULL */
} reader;

static void reader_clear(reader *source) {
    g_clear_pointer(&source->tiff, TIFFClose);
    g_clear_pointer(&source->problem, g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(reader, reader_clear)

static bool refuse(const reader *source, GError **error) {
    if (source->cut)
        return gsc_image_refuse_cut(source->file, error);
    return gsc_refuse(error, GSC_FAILURE_DATA, "%s: cannot decode the TIFF image (%s)",
                      source->file->path,
                      source->problem ? source->problem : "its tags are invalid");
}

static tmsize_t feed(thandle_t handle, void *bytes, tmsize_t wanted) {
    reader *source = handle;
    const uint64_t at = MIN(source->at, source->file->size);
    const size_t count = MIN((size_t)wanted, source->file->size - at);
    memcpy(bytes, source->file->bytes + at, count);
    source->at += count;
    source->cut |= count < (size_t)wanted;
    return (tmsize_t)count;
}

static toff_t size_of(thandle_t handle) {
    return ((reader *)handle)->file->size;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    reader *source = handle;
    if (whence != SEEK_SET)
        offset += whence == SEEK_CUR ? source->at : size_of(source);
    return source->at = offset;
}

static tmsize_t write_nothing(thandle_t handle G_GNUC_UNUSED, void *bytes G_GNUC_UNUSED,
                              tmsize_t size G_GNUC_UNUSED) {
    return -1;
}

static int close_nothing(thandle_t handle G_GNUC_UNUSED) {
    return 0;
}

/* Both handlers return 1, which tells libtiff not to print the message. */
static G_GNUC_PRINTF(4, 0) int hear_error(TIFF *tiff G_GNUC_UNUSED, void *handle,
                                          const char *module G_GNUC_UNUSED, const char *format,
                                          va_list arguments) {
    reader *source = handle;
    if (!source->problem) {
        g_autofree char *text = g_strdup_vprintf(format, arguments);
        source->problem = g_strdelimit(g_utf8_make_valid(text, -1), "\n", ' ');
    }
    return 1;
}

/* Warnings about tags are common and harmless. Those about pixels mean that the decoder made some
 * up, apart from these remarks on old or unusual ways of writing a whole picture. */
static G_GNUC_PRINTF(4, 0) int hear_warning(TIFF *tiff, void *handle, const char *module,
                                            const char *format, va_list arguments) {
    static const char *const harmless[] = {"Old-style LZW", "old-style JPEG",
                                           "progressive",   "JPEG strip size exceeds",
                                           "Subsampling",   "8-bit colormap"};
    for (size_t i = 0; i < G_N_ELEMENTS(harmless); i++)
        if (strstr(format, harmless[i]))
            return 1;
    return !((reader *)handle)->decoding || hear_error(tiff, handle, module, format, arguments);
}

static uint16_t short_tag(TIFF *tiff, uint32_t tag, uint16_t absent) {
    TIFFGetField(tiff, tag, &absent);
    return absent;
}

static uint32_t long_tag(TIFF *tiff, uint32_t tag, uint32_t absent) {
    TIFFGetField(tiff, tag, &absent);
    return absent;
}

/* ImageJ and tifffile can put a stack's other frames after the first, with no directories. A frame
 * that was saved alone may still have the stack's description. */
static bool hides_frames(const reader *source) {
    const char *text = "";
    TIFFGetField(source->tiff, TIFFTAG_IMAGEDESCRIPTION, &text);
    const uint32_t height = long_tag(source->tiff, TIFFTAG_IMAGELENGTH, 0);
    return g_regex_match_simple("(?s)^ImageJ=.*\\simages=(?!1\\b)|^{.*\"truncated\": true", text,
                                G_REGEX_RAW, 0) &&
           source->file->size / 2 >= TIFFScanlineSize64(source->tiff) * height;
}

static bool find_picture(reader *source, GError **error) {
    tdir_t pictures = 0, picture = 0;
    for (tdir_t i = 0;; i++) {
        if (!(long_tag(source->tiff, TIFFTAG_SUBFILETYPE, 0) &
              (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK))) {
            pictures++;
            picture = i;
        }
        if (pictures > 1 || hides_frames(source) || i == DIRECTORY_LIMIT)
            return gsc_image_refuse_feature(source->file, error, "more than one page");
        if (TIFFLastDirectory(source->tiff))
            break;
        if (!TIFFReadDirectory(source->tiff))
            return refuse(source, error);
    }
    if (!pictures)
        return gsc_image_refuse_feature(source->file, error,
                                        "only a preview as their page, such as cameras' raw files");
    if (source->cut ||
        (picture != TIFFCurrentDirectory(source->tiff) && !TIFFSetDirectory(source->tiff, picture)))
        return refuse(source, error);
    g_clear_pointer(&source->problem, g_free); /* libtiff has recovered from these */
    return true;
}

/* Opens the file at its picture, and refuses a file that has several. Thumbnails, reduced copies
 * and masks do not count. */
static bool open_picture(reader *source, GError **error) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return gsc_image_refuse_memory(source->file, error);
    TIFFOpenOptionsSetErrorHandlerExtR(options, hear_error, source);
    TIFFOpenOptionsSetWarningHandlerExtR(options, hear_warning, source);
    source->tiff = TIFFClientOpenExt("TIFF", "rm", source, feed, write_nothing, seek, close_nothing,
                                     size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return source->tiff ? find_picture(source, error) : refuse(source, error);
}

typedef struct {
    uint16_t bits, format, bands, photometric, planar;
    uint32_t block_width, block_height; /* of a tile or a strip */
    gsc_channels channels;              /* the bands that are kept */
    bool premultiplied;
    bool plain; /* grey or RGB, in whole bytes */
} layout;

static layout layout_of(TIFF *tiff) {
    layout l = {.bits = short_tag(tiff, TIFFTAG_BITSPERSAMPLE, 1),
                .format = short_tag(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT),
                .bands = short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL, 1),
                .planar = short_tag(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG)};
    l.photometric = short_tag(tiff, TIFFTAG_PHOTOMETRIC,
                              l.bands < GSC_RGB ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    const uint32_t width = long_tag(tiff, TIFFTAG_IMAGEWIDTH, 0);
    const uint32_t height = long_tag(tiff, TIFFTAG_IMAGELENGTH, 0);
    const uint32_t rows = long_tag(tiff, TIFFTAG_ROWSPERSTRIP, height);
    l.block_width = TIFFIsTiled(tiff) ? long_tag(tiff, TIFFTAG_TILEWIDTH, 0) : width;
    l.block_height = TIFFIsTiled(tiff) ? long_tag(tiff, TIFFTAG_TILELENGTH, 0) : MIN(rows, height);
    l.plain = l.photometric <= PHOTOMETRIC_RGB && l.bits >= 8;
    l.channels = l.photometric == PHOTOMETRIC_RGB ? GSC_RGB : GSC_GREY;
    uint16_t extras = 0, *meanings = NULL;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extras, &meanings);
    if (extras && meanings[0] != EXTRASAMPLE_UNSPECIFIED) {
        l.premultiplied = meanings[0] == EXTRASAMPLE_ASSOCALPHA;
        l.channels++;
    }
    return l;
}

static bool check_plain(const gsc_image_file *file, layout l, GError **error) {
    const bool is_float = l.format == SAMPLEFORMAT_IEEEFP;
    if (l.format > SAMPLEFORMAT_VOID)
        return gsc_image_refuse_feature(file, error, "complex numbers");
    if (l.bits != 16 && l.bits != 32 && l.bits != 64 && (l.bits != 8 || is_float))
        return gsc_image_refuse_feature(file, error, "%d bits a sample", l.bits);
    if (l.bands < l.channels)
        return gsc_image_refuse_damage(file, error, "its pixels have too few samples");
    return (l.bands <= BAND_LIMIT && (l.channels >= GSC_RGB || l.bands == l.channels)) ||
           gsc_image_refuse_feature(file, error, "%d bands that are not marked as RGB", l.bands);
}

static const char *colour_model(layout l) {
    static const char *const names[] = {"grey", "grey", "RGB", "palette", "mask", "CMYK", "YCbCr"};
    return l.photometric < G_N_ELEMENTS(names) ? names[l.photometric] : "Lab or other";
}

/* libtiff would drop the alpha of these kinds, and turn the white of Lab yellow. */
static bool check_other(const reader *source, layout l, GError **error) {
    char reason[MESSAGE_SIZE] = "";
    TIFFRGBAImage image;
    const bool has_alpha = l.channels == GSC_GREY_ALPHA || l.channels == GSC_RGB_ALPHA;
    if (has_alpha || l.photometric > PHOTOMETRIC_YCBCR || l.bands > BAND_LIMIT ||
        !TIFFRGBAImageBegin(&image, source->tiff, 1, reason))
        return gsc_image_refuse_feature(source->file, error, "%s pixels of %d x %d bits%s",
                                        colour_model(l), l.bands, l.bits,
                                        has_alpha ? " that include alpha" : "");
    TIFFRGBAImageEnd(&image);
    return true;
}

static uint32_t block_count(TIFF *tiff) {
    return TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
}

static bool check_blocks(const reader *source, layout l, GError **error) {
    TIFF *tiff = source->tiff;
    const gsc_image_file *file = source->file;
    if ((uint64_t)l.block_width * l.block_height > MAX(4 * file->width * file->height, ANY_TILE))
        return gsc_image_refuse_feature(file, error, "tiles that are far larger than the picture");
    const uint32_t count = block_count(tiff);
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t at = TIFFGetStrileOffset(tiff, i), size = TIFFGetStrileByteCount(tiff, i);
        if (at > file->size || size > file->size - at)
            return gsc_image_refuse_cut(file, error);
        if (!size)
            return gsc_image_refuse_feature(file, error, "strips or tiles that are left out");
    }
    return (count && l.block_width && l.block_height) || refuse(source, error);
}

bool gsc_tiff_survey(gsc_image_file *file, GError **error) {
    g_auto(reader) source = {.file = file};
    if (!open_picture(&source, error) ||
        !gsc_image_set_size(file, long_tag(source.tiff, TIFFTAG_IMAGEWIDTH, 0),
                            long_tag(source.tiff, TIFFTAG_IMAGELENGTH, 0), error))
        return false;
    file->orientation = short_tag(source.tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    const uint16_t compression = short_tag(source.tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (!TIFFIsCODECConfigured(compression))
        return gsc_image_refuse_feature(file, error, "compression method %d", compression);
    if (long_tag(source.tiff, TIFFTAG_IMAGEDEPTH, 1) > 1)
        return gsc_image_refuse_feature(file, error, "a volume of several slices");
    const layout l = layout_of(source.tiff);
    file->deep = l.plain && (l.bits > 8 || l.format == SAMPLEFORMAT_INT);
    file->form = (gsc_raster){.channels = l.plain ? l.channels : GSC_RGB_ALPHA,
                              .type = file->deep ? GSC_FLOAT32 : GSC_UINT8,
                              .inverted = l.plain && l.photometric == PHOTOMETRIC_MINISWHITE,
                              .premultiplied = l.premultiplied};
    return (l.plain ? check_plain(file, l, error) : check_other(&source, l, error)) &&
           check_blocks(&source, l, error);
}

/* libtiff stops inflating a block once it has enough pixels, and so may never reach the checksum.
 * Some programs pad a block with extra rows, for which the buffer has room. */
static bool check_deflate(const reader *source, GError **error) {
    TIFF *tiff = source->tiff;
    const uint16_t compression = short_tag(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if ((compression != COMPRESSION_ADOBE_DEFLATE && compression != COMPRESSION_DEFLATE) ||
        short_tag(tiff, TIFFTAG_FILLORDER, FILLORDER_MSB2LSB) != FILLORDER_MSB2LSB)
        return true;
    const size_t room =
        2 * (TIFFIsTiled(tiff) ? TIFFTileSize64(tiff) : TIFFStripSize64(tiff)) + UINT16_MAX;
    g_autofree uint8_t *block = g_try_malloc(room);
    if (!block)
        return gsc_image_refuse_memory(source->file, error);
    for (uint32_t i = 0; i < block_count(tiff); i++)
        if (uncompress(block, &(uLongf){room}, source->file->bytes + TIFFGetStrileOffset(tiff, i),
                       TIFFGetStrileByteCount(tiff, i)) != Z_OK)
            return gsc_image_refuse_damage(source->file, error, "its pixels fail their checksum");
    return true;
}

/* Copies the kept bands of the strip or tile at (`left`, `top`) to their places in `samples`. Where
 * each band has blocks of its own, it copies only `band`. */
static bool read_block(reader *source, layout l, size_t left, size_t top, uint16_t band,
                       uint8_t *block, uint8_t *samples) {
    const gsc_image_file *file = source->file;
    TIFF *tiff = source->tiff;
    const bool separate = l.planar == PLANARCONFIG_SEPARATE;
    const size_t size = l.bits / 8, stored = separate ? size : size * l.bands;
    const size_t pixel = size * l.channels, kept = separate ? size : pixel;
    const size_t rows = gsc_min(l.block_height, file->height - top);
    const size_t columns = gsc_min(l.block_width, file->width - left);
    const tmsize_t wanted = (tmsize_t)(stored * l.block_width * l.block_height);
    const tmsize_t read =
        TIFFIsTiled(tiff)
            ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, band), block, wanted)
            : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, band), block, wanted);
    if (read < (tmsize_t)(stored * l.block_width * rows) || source->problem)
        return false;
    for (size_t y = 0; y < rows; y++)
        for (size_t x = 0; x < columns; x++)
            memcpy(samples + ((top + y) * file->width + left + x) * pixel + band * size,
                   block + (y * l.block_width + x) * stored, kept);
    return true;
}

static bool read_blocks(reader *source, layout l, uint8_t *samples, GError **error) {
    const size_t planes = l.planar == PLANARCONFIG_SEPARATE ? l.channels : 1;
    g_autofree uint8_t *block =
        g_try_malloc0_n((size_t)l.block_width * l.block_height, (size_t)l.bands * l.bits / 8);
    if (!block || !samples)
        return gsc_image_refuse_memory(source->file, error);
    for (size_t band = 0; band < planes; band++)
        for (size_t top = 0; top < source->file->height; top += l.block_height)
            for (size_t left = 0; left < source->file->width; left += l.block_width)
                if (!read_block(source, l, left, top, band, block, samples))
                    return refuse(source, error);
    return true;
}

/* The value that GDAL's tag declares missing, or NaN. Only some versions of libtiff know the tag.
 */
static float no_data_of(TIFF *tiff) {
    const TIFFField *field = TIFFFindField(tiff, TIFFTAG_GDAL_NODATA, TIFF_ASCII);
    const char *text = NULL;
    if (field && TIFFFieldPassCount(field))
        TIFFGetField(tiff, TIFFTAG_GDAL_NODATA, &(uint32_t){0}, &text);
    else if (field)
        TIFFGetField(tiff, TIFFTAG_GDAL_NODATA, &text);
    return text && *text ? (float)g_ascii_strtod(text, NULL) : NAN;
}

/* libtiff returns samples in this machine's byte order. */
static bool read_measurements(reader *source, layout l, gsc_raster *raster, GError **error) {
    static const gsc_binary_kind kinds[SAMPLEFORMAT_VOID + 1] = {
        [SAMPLEFORMAT_INT] = GSC_BINARY_SIGNED, [SAMPLEFORMAT_IEEEFP] = GSC_BINARY_FLOAT};
    const gsc_binary_type type = {kinds[l.format], l.bits / 8, G_BYTE_ORDER == G_BIG_ENDIAN};
    const size_t count = raster->width * raster->height * l.channels;
    g_autofree uint8_t *samples = g_try_malloc_n(count, type.size);
    if (!read_blocks(source, l, samples, error))
        return false;
    float *values = raster->samples;
    gsc_binary_to_floats(type, samples, count, values);
    const float no_data = no_data_of(source->tiff);
    for (size_t i = 0; i < count; i++)
        values[i] = values[i] == no_data ? NAN : values[i];
    return true;
}

/* Asked for the file's own orientation, libtiff leaves the pixels as they are stored. It packs each
 * into an integer whose lowest byte is red. */
static bool read_other(reader *source, gsc_raster *raster, GError **error) {
    uint32_t *pixels = raster->samples;
    if (!TIFFReadRGBAImageOriented(source->tiff, raster->width, raster->height, pixels,
                                   source->file->orientation, 1) ||
        source->problem)
        return refuse(source, error);
    for (size_t i = 0; i < raster->width * raster->height; i++)
        pixels[i] = GUINT32_TO_LE(pixels[i]);
    return true;
}

bool gsc_tiff_decode(const gsc_image_file *file, gsc_image_need need G_GNUC_UNUSED,
                     gsc_raster *raster, GError **error) {
    g_auto(reader) source = {.file = file};
    if (!open_picture(&source, error) || !check_deflate(&source, error))
        return false;
    const layout l = layout_of(source.tiff);
    source.decoding = true;
    if (!l.plain)
        return read_other(&source, raster, error);
    return file->deep ? read_measurements(&source, l, raster, error)
                      : read_blocks(&source, l, raster->samples, error);
}
