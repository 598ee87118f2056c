/* Settings, and the descriptors of one image. */
#include "api/call.h"
#include "core/matrix.h"
#include "model/descriptor_stream.h"

gsc_status gsc_settings_new(gsc_settings **settings, const char *config,
                            const char *const *overrides, gsc_error *error) {
    g_autoptr(GError) failure = NULL;
    g_autofree gsc_settings *made = g_new(gsc_settings, 1);
    *settings = NULL;
    if (gsc_config_load(&made->config, config, overrides, &failure)) {
        made->summary = (gsc_settings_summary){gsc_config_reads_images(&made->config),
                                               gsc_conditions_of(&made->config).learns_by_class};
        *settings = g_steal_pointer(&made);
    }
    return gsc_status_of(NULL, failure, error);
}

void gsc_settings_free(gsc_settings *settings) {
    g_free(settings);
}

const gsc_settings_summary *gsc_settings_summarise(const gsc_settings *settings) {
    return &settings->summary;
}

static bool list_positions(const gsc_descriptors *found, gsc_matrix *positions, GError **error) {
    const size_t rows = found->width ? found->values.rows : 0;
    if (!gsc_try(error, gsc_matrix_new, positions, rows, GSC_POSITION_SIZE))
        return false;
    for (size_t i = 0; i < rows; i++) {
        gsc_matrix_row(*positions, i)[0] = (found->positions[i].x + 0.5F) / (float)found->width;
        gsc_matrix_row(*positions, i)[1] = (found->positions[i].y + 0.5F) / (float)found->height;
    }
    return true;
}

gsc_status gsc_describe(gsc_matrix *descriptors, gsc_matrix *positions, const gsc_input *image,
                        const gsc_settings *settings, const gsc_work_options *options,
                        gsc_error *error) {
    g_autoptr(GError) failure = NULL;
    g_auto(gsc_call) call = {0};
    *descriptors = (gsc_matrix){0};
    if (positions)
        *positions = (gsc_matrix){0};
    if (!gsc_call_start(&call, image, 1, options, &failure))
        return gsc_status_of(&call, failure, error);
    const gsc_describe_options how = gsc_describe_options_of(&settings->config);
    gsc_progress progress = gsc_progress_start(&call.context, "extract", 1);
    g_auto(gsc_descriptor_stream) stream = {&how, call.images, .progress = &progress};
    gsc_stream_next(&stream);
    if (!gsc_progress_end(&progress, &failure) ||
        !gsc_try(&failure, gsc_matrix_copy, descriptors,
                 gsc_matrix_view(stream.descriptors.values)) ||
        (positions && !list_positions(&stream.descriptors, positions, &failure)))
        gsc_matrix_free(descriptors);
    return gsc_status_of(&call, failure, error);
}
