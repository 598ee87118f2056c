/* An image at another size. */
#pragma once

#include "core/memory.h"
#include "features/image.h"

/* Fills the pixels of `target`, which has the planes of `source`. Neither is empty. Scratch memory
 * comes from `arena`, and failure shows there. */
void gsc_resample(const gsc_image *source, const gsc_image *target, gsc_arena *arena);
