/* The Gabor descriptor straight from its definition: 2-D complex filters and a 2-D blur, at every
 * pixel, in double precision. It shares no code with the library's. */
#pragma once

#include "features/extractor.h"

gsc_matrix plain_gabor(const gsc_descriptor_options *options, const gsc_image *image);
