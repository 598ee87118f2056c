/* GIF, through giflib. An animation gives its first frame. DGifSlurp would decode every frame
 * before their sizes could be checked, so the file is read a record at a time. */
#include <string.h>

#include <gif_lib.h>

#include "core/memory.h"
#include "formats/image_format.h"

typedef struct {
    const gsc_image_file *file;
    GifFileType *gif;
    size_t at;
    bool cut;        /* giflib asked for more than the file holds */
    int problem;     /* why giflib could not open the file */
    int transparent; /* the index of that colour in the next frame */
} reader;

static void reader_clear(reader *r) {
    if (r->gif)
        DGifCloseFile(r->gif, NULL);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(reader, reader_clear)

static int feed(GifFileType *gif, GifByteType *bytes, int wanted) {
    reader *r = gif->UserData;
    const size_t count = gsc_min((size_t)wanted, r->file->size - r->at);
    memcpy(bytes, r->file->bytes + r->at, count);
    r->at += count;
    r->cut |= count < (size_t)wanted;
    return (int)count;
}

static bool refuse(const reader *r, GError **error) {
    const int problem = r->gif ? r->gif->Error : r->problem;
    const char *reason = GifErrorString(problem);
    if (r->cut)
        return gsc_image_refuse_cut(r->file, error);
    if (problem == D_GIF_ERR_NOT_ENOUGH_MEM)
        return gsc_image_refuse_memory(r->file, error);
    return gsc_image_refuse_damage(r->file, error, reason ? reason : "it has no picture");
}

static bool read_extension(reader *r) {
    int code = 0;
    GifByteType *block = NULL;
    GraphicsControlBlock control;
    if (!DGifGetExtension(r->gif, &code, &block))
        return false;
    if (code == GRAPHICS_EXT_FUNC_CODE && block &&
        DGifExtensionToGCB(block[0], block + 1, &control))
        r->transparent = control.TransparentColor;
    while (block)
        if (!DGifGetExtensionNext(r->gif, &block))
            return false;
    return true;
}

/* Reads up to the pixels of the next frame. At the end of the file or at an error, it returns false
 * and `ended` tells which. */
static bool find_frame(reader *r, bool *ended) {
    for (GifRecordType type; DGifGetRecordType(r->gif, &type);) {
        *ended = type == TERMINATE_RECORD_TYPE;
        if (type == IMAGE_DESC_RECORD_TYPE)
            return DGifGetImageHeader(r->gif) && !r->cut;
        if (*ended || !read_extension(r))
            break;
    }
    return false;
}

static bool open_first_frame(reader *r) {
    bool ended = false;
    r->transparent = NO_TRANSPARENT_COLOR;
    r->gif = DGifOpen(r, feed, &r->problem);
    return r->gif && find_frame(r, &ended);
}

static bool skip_pixels(reader *r) {
    int code_size = 0;
    GifByteType *block = NULL;
    bool read = DGifGetCode(r->gif, &code_size, &block);
    while (read && block)
        read = DGifGetCodeNext(r->gif, &block);
    return read;
}

/* As in browsers, the picture grows to hold a first frame that reaches beyond the stated size. */
bool gsc_gif_survey(gsc_image_file *file, GError **error) {
    g_auto(reader) r = {.file = file};
    if (!open_first_frame(&r))
        return refuse(&r, error);
    const GifImageDesc frame = r.gif->Image;
    if (!frame.Width || !frame.Height || (!frame.ColorMap && !r.gif->SColorMap))
        return gsc_image_refuse_damage(file, error, "its first frame has no pixels or no palette");
    if (!gsc_image_set_size(file, MAX(r.gif->SWidth, frame.Left + frame.Width),
                            MAX(r.gif->SHeight, frame.Top + frame.Height), error))
        return false;
    bool ended = false;
    /* Some programs leave out the byte that ends the file. */
    while (skip_pixels(&r) && !(ended = r.at == file->size && !r.cut) && find_frame(&r, &ended))
        continue;
    return ended || refuse(&r, error);
}

/* A transparent pixel, like one outside the frame, stays at zero. */
static bool read_row(reader *r, int y, GifPixelType *indices, gsc_raster *raster, GError **error) {
    const GifImageDesc frame = r->gif->Image;
    const ColorMapObject *palette = frame.ColorMap ? frame.ColorMap : r->gif->SColorMap;
    if (!DGifGetLine(r->gif, indices, frame.Width))
        return refuse(r, error);
    uint8_t *pixel =
        (uint8_t *)raster->samples + ((frame.Top + y) * raster->width + frame.Left) * GSC_RGB_ALPHA;
    for (int x = 0; x < frame.Width; x++, pixel += GSC_RGB_ALPHA) {
        if (indices[x] == r->transparent)
            continue;
        if (indices[x] >= palette->ColorCount)
            return gsc_image_refuse_damage(r->file, error,
                                           "a pixel's colour is not in the palette");
        const GifColorType colour = palette->Colors[indices[x]];
        memcpy(pixel, (uint8_t[]){colour.Red, colour.Green, colour.Blue, UINT8_MAX}, GSC_RGB_ALPHA);
    }
    return true;
}

bool gsc_gif_decode(const gsc_image_file *file, gsc_image_need need G_GNUC_UNUSED,
                    gsc_raster *raster, GError **error) {
    /* An interlaced frame has four passes over its rows. The last entry serves any other frame. */
    static const struct { int first, step; } passes[] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}, {0, 1}};
    g_auto(reader) r = {.file = file};
    if (!open_first_frame(&r))
        return refuse(&r, error);
    const GifImageDesc frame = r.gif->Image;
    g_autofree GifPixelType *indices = g_malloc0((size_t)frame.Width);
    for (size_t pass = frame.Interlace ? 0 : 4; pass < (frame.Interlace ? 4 : 5); pass++)
        for (int y = passes[pass].first; y < frame.Height; y += passes[pass].step)
            if (!read_row(&r, y, indices, raster, error))
                return false;
    return true;
}
