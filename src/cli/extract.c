/* gsc extract: the descriptors of one image. */
#include <stdio.h>

#include "cli/command.h"
#include "model/descriptor_stream.h"

static bool extract(gsc_invocation *call, GError **error) {
    if (!gsc_parse_flags(call, NULL, 2, SIZE_MAX, error))
        return false;
    if (!call->output)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "name the file to write with -o X.npy");
    const char *const images[] = {call->arguments[2], NULL};
    const char *const *overrides = (const char *const *)call->arguments + 3;
    gsc_config config;
    if (!gsc_config_load(&config, call->arguments[1], overrides, error) ||
        !gsc_check_array_output(call->output, images, error))
        return false;
    const gsc_describe_options options = gsc_describe_options_of(&config);
    gsc_progress progress = gsc_progress_start(&call->context, "extract", 1);
    g_auto(gsc_descriptor_stream) stream = {&options, {images, .count = 1}, .progress = &progress};
    gsc_stream_next(&stream);
    const gsc_view descriptors = gsc_matrix_view(stream.descriptors.values);
    if (!gsc_progress_end(&progress, error) || !gsc_npy_write(call->output, descriptors, error))
        return false;
    if (!descriptors.rows)
        gsc_warn(&call->context, "the image is too small for a descriptor");
    gsc_terminal_erase();
    printf("%zu descriptors of %zu values\n", descriptors.rows, descriptors.cols);
    return true;
}

const gsc_command gsc_extract_command = {
    .name = "extract",
    .arguments = "CONFIG IMAGE [KEY=VALUE...] -o X.npy",
    .summary = "Write the descriptors of one image",
    .details =
        "Writes N x n descriptors, scale by scale and row by row, as the config's image and\n"
        "descriptor keys define them. 'gsc code --model' whitens and normalises them.",
    .takes_keys = true,
    .run = extract,
};
