/* A split's vectors in the making. They are saved to the step's checkpoint as they come. */
#pragma once

#include <gsc/coding.h>

#include "pipeline/checkpoint.h"

/* What is kept of an image's gsc_code_summary. */
typedef struct {
    uint64_t rows, used_words;
    double lambda, gap;
} gsc_encoded_image;

typedef struct {
    gsc_checkpoint *checkpoint;
    gsc_matrix vectors;
    gsc_encoded_image *images;
    bool *finished;         /* an image */
    size_t resumed;         /* the images before this one came from the checkpoint, */
    size_t saved, complete; /* are in it now, and are all finished */
    double saved_at;
} gsc_encoding;

/* Starts from what the checkpoint holds. Without one, nothing is saved. */
bool gsc_encoding_start(gsc_encoding *encoding, gsc_checkpoint *checkpoint, size_t images,
                        size_t words, GError **error);

/* Pools an image's code. Threads may call it at once. */
bool gsc_encoding_add(gsc_encoding *encoding, size_t image, const gsc_code *code, GError **error);

void gsc_encoding_clear(gsc_encoding *encoding);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_encoding, gsc_encoding_clear)
