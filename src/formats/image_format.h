/* The table of image formats, and what the reader of a format provides and may use. */
#pragma once

#include "formats/image.h"

/* Sets the file's size and any orientation, and refuses the damage that shows without decoding. */
typedef bool gsc_image_surveyor(gsc_image_file *file, GError **error);

/* The least that the caller of a decoder needs. The decoder may return more. */
typedef struct {
    bool colour;
    size_t longer_side;
} gsc_image_need;

/* Fills the raster with the pixels as stored. It has the file's `form` and size, with zeroed
 * samples. If the form has no channels, the decoder makes a raster of its own. */
typedef bool gsc_image_decoder(const gsc_image_file *file, gsc_image_need need, gsc_raster *raster,
                               GError **error);

struct gsc_image_format {
    const char *name;
    const char *magic; /* a regular expression for the start of the file */
    gsc_image_surveyor *survey;
    gsc_image_decoder *decode;
    gsc_channels channels; /* of the file's `form`, unless they depend on the file */
};

/* Each format has a file of its own, such as image_jpeg.c. */
gsc_image_surveyor gsc_jpeg_survey, gsc_png_survey, gsc_bmp_survey, gsc_tiff_survey,
    gsc_webp_survey, gsc_gif_survey, gsc_pnm_survey;
gsc_image_decoder gsc_jpeg_decode, gsc_png_decode, gsc_bmp_decode, gsc_tiff_decode, gsc_webp_decode,
    gsc_gif_decode, gsc_pnm_decode;

/* Sets the format of a file from its bytes. If it has no reader, the error says what it is. */
bool gsc_image_identify(gsc_image_file *file, GError **error);

/* Sets the size of a file, and refuses one that has no pixels or too many. */
bool gsc_image_set_size(gsc_image_file *file, uint32_t width, uint32_t height, GError **error);

/* Returns the orientation in a block of EXIF data, or 0. The block may lack its "Exif" prefix. */
int gsc_exif_orientation(const uint8_t *exif, size_t size);

/* These set an error that names the file and its format, and return false. `feature` completes
 * the sentence "gsc does not read TIFF images with ...". */
bool gsc_image_refuse_cut(const gsc_image_file *file, GError **error);
bool gsc_image_refuse_damage(const gsc_image_file *file, GError **error, const char *cause);
bool gsc_image_refuse_feature(const gsc_image_file *file, GError **error, const char *feature, ...)
    G_GNUC_PRINTF(3, 4);
bool gsc_image_refuse_memory(const gsc_image_file *file, GError **error);
