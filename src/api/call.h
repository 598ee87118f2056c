/* The border between gsc/images.h and the pipeline. A call turns the public options and inputs into
 * a context and a list of images, and a GError back into a status. */
#pragma once

#include <gsc/images.h>

#include "inputs/file_check.h"

struct gsc_settings {
    gsc_config config;
    gsc_settings_summary summary;
};

/* It points into itself, so it must not be copied. A zeroed struct is empty. */
typedef struct {
    gsc_work_options options;
    gsc_context context;
    gsc_image_list images;
    GStrv names;        /* of the images, in messages */
    int openmp_default; /* of the calling thread, which gets it back */
} gsc_call;

/* `options` may be NULL for the defaults. It borrows the images. */
bool gsc_call_start(gsc_call *call, const gsc_input *images, size_t count,
                    const gsc_work_options *options, GError **error);

void gsc_call_clear(gsc_call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_call, gsc_call_clear)

/* GSC_OK if `failure` is NULL. `call` may be NULL. */
gsc_status gsc_status_of(const gsc_call *call, const GError *failure, gsc_error *error);
