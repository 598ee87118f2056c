/* The input is an image file in any format. */
#include "formats/image.h"
#include "harness.h"

/* A few bytes can describe a picture that takes seconds to decode. */
enum { PIXEL_LIMIT = 1 << 16 };

bool fuzz(const char *bytes, size_t size) {
    scratch_write("input", bytes, size);
    g_autofree char *path = scratch_path("input");
    g_auto(gsc_image_file) file = {0};
    GError *error = NULL;
    if (!verdict(gsc_image_open(&file, path, NULL, &error), &error))
        return false;
    g_assert_true(file.width && file.height && file.width * file.height <= GSC_IMAGE_PIXEL_LIMIT);
    bool blank = false;
    if (file.width * file.height > PIXEL_LIMIT ||
        !verdict(gsc_image_verify(&file, &blank, &error), &error))
        return false;
    g_auto(gsc_image) image = {0};
    if (!verdict(gsc_image_decode(&file, (gsc_pixel_scale){0}, true, MAX(file.width, file.height),
                                  &image, &error),
                 &error))
        return false;
    g_assert_cmpuint(image.width * image.height, ==, file.width * file.height);
    for (size_t i = 0; i < GSC_COLOURS * image.width * image.height; i++)
        g_assert_true(image.pixels[i] >= 0 && image.pixels[i] <= 1);
    return true;
}
