/* gsc extract: the descriptors of one image. */
#include <stdio.h>

#include "api/call.h"
#include "cli/command.h"
#include "formats/npy.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsc_settings, gsc_settings_free)

static bool extract(gsc_invocation *call, GError **error) {
    if (!gsc_parse_flags(call, NULL, 2, SIZE_MAX, error))
        return false;
    if (!call->output)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "name the file to write with -o X.npy");
    const char *const images[] = {call->arguments[2], NULL};
    const char *const *overrides = (const char *const *)call->arguments + 3;
    g_autoptr(gsc_settings) settings = NULL;
    const gsc_work_options options = gsc_work_options_of(&call->context);
    const gsc_input image = {.path = images[0]};
    g_auto(gsc_matrix) descriptors = {0};
    if (!gsc_try_call(error, gsc_settings_new, &settings, call->arguments[1], overrides) ||
        !gsc_check_array_output(call->output, images, error) ||
        !gsc_try_call(error, gsc_describe, &descriptors, NULL, &image, settings, &options) ||
        !gsc_npy_write(call->output, gsc_matrix_view(descriptors), error))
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
