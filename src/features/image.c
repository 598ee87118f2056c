#include "features/image.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

void gsc_image_free(gsc_image *image) {
    free(image->pixels);
    *image = (gsc_image){0};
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
