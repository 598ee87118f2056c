#include "features/image.h"

#include <stdlib.h>

void gsc_image_free(gsc_image *image) {
    free(image->pixels);
    *image = (gsc_image){0};
}
