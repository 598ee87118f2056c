/* From files or arrays to descriptors: decode, resize and extract, or read an array that holds
 * them. Threads share the files through a gsc_progress, and each has a stream of its own:
 *
 *     #pragma omp parallel
 *     for (g_auto(gsc_descriptor_stream) s = {&options, images, .progress = &progress};
 *          gsc_stream_next(&s);)
 *         use(s.image, s.descriptors, &s.failure); */
#pragma once

#include "config/options.h"
#include "formats/npy.h"
#include "inputs/file_check.h"

typedef struct {
    const gsc_describe_options *options;
    gsc_image_list images;
    gsc_progress *progress;
    bool *unread; /* optional: a bad file is then marked here, named in a warning and passed over */

    size_t image; /* the latest one's place in `images` */
    gsc_descriptors
        descriptors; /* which the caller may change; an N x n array's have no positions */
    GError *failure; /* the caller sets it to end the work of all threads */

    bool started;
    gsc_extractor extractor;
    gsc_npy_descriptors array;
    gsc_position *positions; /* in a feature map */
} gsc_descriptor_stream;

/* Counts the latest image as done, and describes the next that no thread has taken. Returns false
 * at the end, and after a failure, which gsc_progress_end hands over with the file's name. */
bool gsc_stream_next(gsc_descriptor_stream *stream);

void gsc_stream_clear(gsc_descriptor_stream *stream);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_descriptor_stream, gsc_stream_clear)
