#include "formats/tiff_source.h"

#include <stdio.h>
#include <string.h>

/* A slide scanner's pyramid has about ten. */
enum { DIRECTORY_LIMIT = 100 };

static tmsize_t feed(thandle_t handle, void *bytes, tmsize_t wanted) {
    gsc_tiff *source = handle;
    const uint64_t at = MIN(source->at, source->file->size);
    const size_t count = MIN((size_t)wanted, source->file->size - at);
    memcpy(bytes, source->file->bytes + at, count);
    source->at += count;
    source->cut |= count < (size_t)wanted;
    return (tmsize_t)count;
}

static toff_t size_of(thandle_t handle) {
    return ((gsc_tiff *)handle)->file->size;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    gsc_tiff *source = handle;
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
    gsc_tiff *source = handle;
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
    return !((gsc_tiff *)handle)->decoding || hear_error(tiff, handle, module, format, arguments);
}

static bool is_picture(TIFF *tiff) {
    uint32_t type = 0;
    TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &type);
    return !(type & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
}

/* ImageJ and tifffile can put a stack's other frames after the first, with no directories. A frame
 * that was saved alone may still have the stack's description. */
static bool hides_frames(const gsc_tiff *source) {
    const char *text = "";
    uint32_t height = 0;
    TIFFGetField(source->tiff, TIFFTAG_IMAGEDESCRIPTION, &text);
    TIFFGetField(source->tiff, TIFFTAG_IMAGELENGTH, &height);
    return g_regex_match_simple("(?s)^ImageJ=.*\\simages=(?!1\\b)|^{.*\"truncated\": true", text,
                                G_REGEX_RAW, 0) &&
           source->file->size / 2 >= TIFFScanlineSize64(source->tiff) * height;
}

static bool find_picture(gsc_tiff *source, GError **error) {
    tdir_t pictures = 0, picture = 0;
    for (tdir_t i = 0;; i++) {
        if (is_picture(source->tiff)) {
            pictures++;
            picture = i;
        }
        if (pictures > 1 || hides_frames(source) || i == DIRECTORY_LIMIT)
            return gsc_image_refuse_feature(source->file, error, "more than one page");
        if (TIFFLastDirectory(source->tiff))
            break;
        if (!TIFFReadDirectory(source->tiff))
            return gsc_tiff_refuse(source, error);
    }
    if (!pictures)
        return gsc_image_refuse_feature(source->file, error,
                                        "only a preview as their page, such as cameras' raw files");
    if (source->cut ||
        (picture != TIFFCurrentDirectory(source->tiff) && !TIFFSetDirectory(source->tiff, picture)))
        return gsc_tiff_refuse(source, error);
    g_clear_pointer(&source->problem, g_free); /* libtiff has recovered from these */
    return true;
}

bool gsc_tiff_open(gsc_tiff *source, GError **error) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return gsc_image_refuse_memory(source->file, error);
    TIFFOpenOptionsSetErrorHandlerExtR(options, hear_error, source);
    TIFFOpenOptionsSetWarningHandlerExtR(options, hear_warning, source);
    source->tiff = TIFFClientOpenExt("TIFF", "rm", source, feed, write_nothing, seek, close_nothing,
                                     size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return source->tiff ? find_picture(source, error) : gsc_tiff_refuse(source, error);
}

bool gsc_tiff_refuse(const gsc_tiff *source, GError **error) {
    if (source->cut)
        return gsc_image_refuse_cut(source->file, error);
    return gsc_refuse(error, GSC_FAILURE_DATA, "%s: cannot decode the TIFF image (%s)",
                      source->file->path,
                      source->problem ? source->problem : "its tags are invalid");
}

void gsc_tiff_close(gsc_tiff *source) {
    g_clear_pointer(&source->tiff, TIFFClose);
    g_clear_pointer(&source->problem, g_free);
}
