/* WebP, through libwebp. Its decoder of animations reads still images too, and gsc takes the first
 * frame. */
#include <string.h>

#include <webp/demux.h>

#include "formats/binary.h"
#include "formats/image_format.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WebPDemuxer, WebPDemuxDelete)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WebPAnimDecoder, WebPAnimDecoderDelete)

/* The file starts with "RIFF" and the number of bytes that follow those 8. */
bool gsc_webp_survey(gsc_image_file *file, GError **error) {
    if (gsc_little_endian(file->bytes + 4, 4) > file->size - 8)
        return gsc_image_refuse_cut(file, error);
    const WebPData data = {file->bytes, file->size};
    g_autoptr(WebPDemuxer) chunks = WebPDemux(&data);
    if (!chunks)
        return gsc_image_refuse_damage(file, error, "its chunks are invalid");
    WebPChunkIterator exif;
    if (WebPDemuxGetChunk(chunks, "EXIF", 1, &exif))
        file->orientation = gsc_exif_orientation(exif.chunk.bytes, exif.chunk.size);
    WebPDemuxReleaseChunkIterator(&exif);
    return gsc_image_set_size(file, WebPDemuxGetI(chunks, WEBP_FF_CANVAS_WIDTH),
                              WebPDemuxGetI(chunks, WEBP_FF_CANVAS_HEIGHT), error);
}

bool gsc_webp_decode(const gsc_image_file *file, gsc_image_need need G_GNUC_UNUSED,
                     gsc_raster *raster, GError **error) {
    const WebPData data = {file->bytes, file->size};
    g_autoptr(WebPAnimDecoder) decoder = WebPAnimDecoderNew(&data, NULL);
    uint8_t *frame = NULL;
    int time = 0;
    if (!decoder || !WebPAnimDecoderGetNext(decoder, &frame, &time))
        return gsc_refuse(error, GSC_FAILURE_DATA,
                          "%s: cannot decode the WebP image: its compressed pixels are invalid",
                          file->path);
    memcpy(raster->samples, frame, file->width * file->height * GSC_RGB_ALPHA);
    return true;
}
