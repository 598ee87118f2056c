#include "support/scenes.h"

#include <math.h>

#include "config/options.h"
#include "core/matrix.h"
#include "core/memory.h"
#include "core/random.h"
#include "support/check.h"

gsc_image flat_scene(size_t width, size_t height, float grey) {
    const gsc_image image = {gsc_alloc(width * height, sizeof(float)), width, height, false};
    assert_non_null(image.pixels);
    for (size_t i = 0; i < width * height; i++)
        image.pixels[i] = grey;
    return image;
}

static void paint_disc(const gsc_image *image, gsc_random *random) {
    const double centre_x = gsc_random_uniform(random) * (double)image->width;
    const double centre_y = gsc_random_uniform(random) * (double)image->height;
    const double radius = 2 + 30 * pow(gsc_random_uniform(random), 4);
    const float grey = (float)(0.9 * gsc_random_uniform(random));
    for (size_t y = 0; y < image->height; y++)
        for (size_t x = 0; x < image->width; x++)
            if (hypot((double)x - centre_x, (double)y - centre_y) < radius)
                image->pixels[y * image->width + x] = grey;
}

gsc_image disc_scene(size_t width, size_t height, uint64_t seed) {
    gsc_random random = gsc_random_stream(seed, 0);
    const gsc_image image = flat_scene(width, height, 0.5f);
    for (size_t i = 0; i < 40; i++)
        paint_disc(&image, &random);
    for (size_t i = 0; i < width * height; i++)
        image.pixels[i] += (float)(0.1 * gsc_random_uniform(&random));
    return image;
}

gsc_image wave_scene(size_t side, double wavelength, double angle, double amplitude) {
    const gsc_image image = flat_scene(side, side, 0.5f);
    for (size_t y = 0; y < side; y++)
        for (size_t x = 0; x < side; x++) {
            const double along = (double)x * cos(angle) + (double)y * sin(angle);
            image.pixels[y * side + x] += (float)(amplitude * sin(2 * M_PI * along / wavelength));
        }
    return image;
}

gsc_matrix describe_scene(const gsc_descriptor_options *options, const gsc_image *image) {
    gsc_auto(gsc_extractor) extractor = {0};
    gsc_descriptors descriptors;
    gsc_matrix copy;
    assert_int_equal(gsc_extractor_run(&extractor, options, image, &descriptors, NULL), GSC_OK);
    assert_int_equal(gsc_matrix_copy(&copy, gsc_matrix_view(descriptors.values), NULL), GSC_OK);
    return copy;
}

gsc_descriptor_options default_descriptor(void) {
    const gsc_config config = gsc_config_defaults();
    return gsc_describe_options_of(&config).descriptor;
}
