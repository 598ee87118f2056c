#include "formats/image_format.h"

#include <libexif/exif-data.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExifData, exif_data_unref)

#define READABLE "JPEG, PNG, BMP, TIFF, WebP, GIF or PNM"

/* Text may start with a byte order mark and white space, and is matched in any case. */
#define TEXT "(?i)(\\xEF\\xBB\\xBF)?\\s*"

enum { MAGIC_LIMIT = 1024 };

/* The first row that matches counts. Rows without a reader let the error say what a file is. */
static const gsc_image_format formats[] = {
    {.name = "a JPEG-LS image", "\\xFF\\xD8\\xFF\\xF7"},
    {"JPEG", "\\xFF\\xD8", gsc_jpeg_survey, .decode = gsc_jpeg_decode},
    {"PNG", "\\x89PNG", gsc_png_survey, .decode = gsc_png_decode},
    {"BMP", "BM", gsc_bmp_survey, gsc_bmp_decode, GSC_RGB_ALPHA},
    {.name = "a DICOM image", ".{128}DICM"},
    {.name = "a camera's raw image", "II\\*\\0....CR|IIRO|IIU\\0|FUJIFILM|....ftypcrx"},
    {"TIFF", "II[*+]\\0|MM\\0[*+]", gsc_tiff_survey, .decode = gsc_tiff_decode},
    {"WebP", "RIFF....WEBP", gsc_webp_survey, gsc_webp_decode, GSC_RGB_ALPHA},
    {"GIF", "GIF8", gsc_gif_survey, gsc_gif_decode, GSC_RGB_ALPHA},
    {"PNM", "P[1-6][\\s#]", gsc_pnm_survey, .decode = gsc_pnm_decode},
    {.name = "an AVIF image", "....ftyp(....){0,8}avi[fs]"},
    {.name = "a HEIC image", "....ftyp(he[iv].|m[is]f1)"},
    {.name = "a video", "....ftyp|RIFF....AVI |\\x1A\\x45\\xDF\\xA3"},
    {.name = "a JPEG 2000 image", "\\0\\0\\0\\x0CjP  |\\xFF\\x4F\\xFF\\x51"},
    {.name = "a JPEG XL image", "\\0\\0\\0\\x0CJXL |\\xFF\\x0A"},
    {.name = "a Photoshop document", "8BPS"},
    {.name = "an OpenEXR image", "\\x76\\x2F\\x31\\x01"},
    {.name = "a Radiance HDR image", "#\\?(RADIANCE|RGBE)"},
    {.name = "a FITS image", "SIMPLE  ="},
    {.name = "a PAM image", "P7\\s"},
    {.name = "a PFM image", "P[Ff]\\s"},
    {.name = "a Windows icon", "\\0\\0\\x01\\0[^\\0]\\0"},
    {.name = "a PDF document", "%PDF"},
    {.name = "a PostScript document", "%!PS|\\xC5\\xD0\\xD3\\xC6"},
    {.name = "a NumPy array, which needs descriptor.type=npy", "\\x93NUMPY"},
    {.name = "a ZIP archive", "PK\\x03\\x04"},
    {.name = "a file compressed with gzip", "\\x1F\\x8B"},
    {.name = "macOS's metadata for another file", "\\0\\x05\\x16\\x07"},
    {.name = "a Git LFS pointer, which 'git lfs pull' replaces with the image",
     "version https://git-lfs"},
    {.name = "an HTML page, which a failed download may have left",
     TEXT "(?=<).*<(!doctype html|html|head|body)\\b"},
    {.name = "an SVG drawing", TEXT "(?=<).*<(!doctype )?svg\\b"},
    {.name = "an XML document", TEXT "<\\?xml"},
    {.name = "JSON text", TEXT "[{[]\\s*[\"{]"},
    {.name = "plain text", TEXT "[\\s -~]+\\z"},
};

static void *compile_magic(void *unused G_GNUC_UNUSED) {
    static GRegex *patterns[G_N_ELEMENTS(formats)];
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        patterns[i] =
            g_regex_new(formats[i].magic, G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_ANCHORED, 0, NULL);
    return patterns;
}

bool gsc_image_identify(gsc_image_file *file, GError **error) {
    static GOnce once = G_ONCE_INIT;
    GRegex *const *patterns = g_once(&once, compile_magic, NULL);
    if (!file->size)
        return gsc_refuse(error, GSC_FAILURE_DATA, "%s: the file is empty", file->path);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (!patterns[i])
            return gsc_refuse(error, GSC_FAILURE_WORK, "%s: out of memory", file->path);
        if (!g_regex_match_full(patterns[i], (const char *)file->bytes,
                                (gssize)MIN(file->size, MAGIC_LIMIT), 0, 0, NULL, NULL))
            continue;
        file->format = &formats[i];
        file->form.channels = formats[i].channels;
        return formats[i].decode ||
               gsc_refuse(error, GSC_FAILURE_DATA, "%s: this is %s; an image must be " READABLE,
                          file->path, formats[i].name);
    }
    return gsc_refuse(error, GSC_FAILURE_DATA, "%s: not a " READABLE " image", file->path);
}

bool gsc_image_set_size(gsc_image_file *file, uint32_t width, uint32_t height, GError **error) {
    const uint64_t pixels = (uint64_t)width * height;
    if (pixels > GSC_IMAGE_PIXEL_LIMIT)
        return gsc_refuse(error, GSC_FAILURE_DATA,
                          "%s: the image has %" G_GUINT64_FORMAT " pixels, and the limit is %d",
                          file->path, pixels, GSC_IMAGE_PIXEL_LIMIT);
    file->width = width;
    file->height = height;
    return pixels || gsc_image_refuse_damage(file, error, "it has no pixels");
}

int gsc_exif_orientation(const uint8_t *exif, size_t size) {
    static const uint8_t prefix[] = "Exif\0";
    g_autoptr(GByteArray) block = g_byte_array_new();
    if (size < sizeof prefix || memcmp(exif, prefix, sizeof prefix) != 0)
        g_byte_array_append(block, prefix, sizeof prefix);
    g_byte_array_append(block, exif, (guint)size);
    g_autoptr(ExifData) data = exif_data_new_from_data(block->data, block->len);
    const ExifEntry *entry =
        data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : NULL;
    if (!entry || entry->format != EXIF_FORMAT_SHORT || entry->size < sizeof(ExifShort))
        return 0;
    return exif_get_short(entry->data, exif_data_get_byte_order(data));
}

bool gsc_image_refuse_cut(const gsc_image_file *file, GError **error) {
    return gsc_refuse(error, GSC_FAILURE_DATA, "%s: the %s image is cut short", file->path,
                      file->format->name);
}

bool gsc_image_refuse_damage(const gsc_image_file *file, GError **error, const char *cause) {
    return gsc_refuse(error, GSC_FAILURE_DATA, "%s: the %s image is damaged (%s)", file->path,
                      file->format->name, cause);
}

bool gsc_image_refuse_feature(const gsc_image_file *file, GError **error, const char *feature,
                              ...) {
    GSC_FORMATTED(text, feature);
    return gsc_refuse(
        error, GSC_FAILURE_DATA,
        "%s: gsc does not read %s images with %s; save the picture as an ordinary PNG", file->path,
        file->format->name, text);
}

bool gsc_image_refuse_memory(const gsc_image_file *file, GError **error) {
    return gsc_refuse(error, GSC_FAILURE_WORK, "%s: out of memory for a %zu x %zu image",
                      file->path, file->width, file->height);
}
