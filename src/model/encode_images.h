/* From many files to their vectors. One pass decodes and describes each image once, and encodes it
 * for any number of encoders. Each gets the very vectors that it would get alone. */
#pragma once

#include "inputs/file_check.h"
#include "model/encoder.h"
#include "model/vector_arrays.h"

/* One encoder's part in a pass. The caller sets the first two fields and zeroes the rest. */
typedef struct {
    const gsc_encoder *encoder;
    gsc_checkpoint *checkpoint; /* to resume from, and to save each batch to; or NULL */

    gsc_vectors vectors; /* a row for each image, not yet normalised */
    gsc_encoded_image *images;
    size_t done;     /* the images before this one are encoded */
    size_t saved;    /* and those before this one are in the checkpoint */
    double seconds;  /* the threads' total time in its encoder, during this batch */
    GError *failure; /* if it is set, the pass goes on without this encoding */
} gsc_encoding;

/* Refuses a split whose vectors are nearly all zero, since its scores would mean nothing. */
bool gsc_encoding_check(const gsc_encoding *encoding, gsc_split split, GError **error);

void gsc_encoding_clear(gsc_encoding *encoding);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_encoding, gsc_encoding_clear)

typedef struct {
    gsc_encoding *encodings; /* their encoders describe images alike */
    size_t count;
    size_t skipped;      /* the images that every checkpoint held */
    gsc_image_list rest; /* and those after them */
    gsc_progress progress;
    bool *unread; /* as in gsc_descriptor_stream, for `rest` */
} gsc_pass;

/* Shows progress under `label`. */
gsc_pass gsc_pass_start(const gsc_context *context, const char *label, gsc_image_list images,
                        gsc_encoding *encodings, size_t count);

/* Encodes the next batch of images. Once it returns false, each encoding is complete or has a
 * failure. */
bool gsc_pass_next(gsc_pass *pass);
