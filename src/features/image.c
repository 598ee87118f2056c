#include "features/image.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void gsc_image_free(gsc_image *image) {
    free(image->pixels);
    *image = (gsc_image){0};
}

gsc_image gsc_image_plane(const gsc_image *image, size_t colour) {
    const size_t first = image->colour ? colour * image->width * image->height : 0;
    return (gsc_image){image->pixels + first, image->width, image->height, false};
}

/* Uses JPEG's luma weights, arranged so that a grey pixel keeps its exact level. */
void gsc_image_grey(const gsc_image *image, float *grey) {
    const float *red = gsc_image_plane(image, 0).pixels, *green = gsc_image_plane(image, 1).pixels;
    const float *blue = gsc_image_plane(image, 2).pixels;
    for (size_t i = 0; i < image->width * image->height; i++)
        grey[i] = green[i] + 0.299f * (red[i] - green[i]) + 0.114f * (blue[i] - green[i]);
}

gsc_image gsc_image_shape(size_t width, size_t height, size_t longer_side) {
    const double factor = (double)longer_side / (double)gsc_max(width, height);
    return (gsc_image){.width = (size_t)fmax(1, round(factor * (double)width)),
                       .height = (size_t)fmax(1, round(factor * (double)height))};
}

/* The mirrored image repeats after twice its size. */
static size_t within_period(ptrdiff_t index, size_t size) {
    const ptrdiff_t period = 2 * (ptrdiff_t)size, rest = index % period;
    return (size_t)(rest < 0 ? rest + period : rest);
}

void gsc_image_mirrored_row(const gsc_image *image, ptrdiff_t x, ptrdiff_t y, size_t count,
                            float *pixels) {
    const size_t width = image->width, down = within_period(y, image->height);
    const float *row = image->pixels + gsc_min(down, 2 * image->height - 1 - down) * width;
    for (size_t at = within_period(x, width); count;) {
        const bool forwards = at < width;
        const size_t run = gsc_min(count, (forwards ? width : 2 * width) - at);
        if (forwards)
            memcpy(pixels, row + at, run * sizeof(float));
        else
            for (size_t i = 0; i < run; i++)
                pixels[i] = row[2 * width - 1 - at - i];
        pixels += run;
        count -= run;
        at = forwards ? width : 0;
    }
}

bool gsc_image_is_blank(const gsc_image *image) {
    for (size_t c = 0; c < gsc_image_planes(image); c++) {
        const float *plane = gsc_image_plane(image, c).pixels;
        float low = 1, high = 0;
        for (size_t i = 0; i < image->width * image->height; i++) {
            low = plane[i] < low ? plane[i] : low;
            high = plane[i] > high ? plane[i] : high;
            if (high - low > 1.5f / 255)
                return false;
        }
    }
    return true;
}
