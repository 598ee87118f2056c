/* Made-up images, and their descriptors. */
#pragma once

#include "features/extractor.h"

gsc_image flat_scene(size_t width, size_t height, float grey);

/* Overlapping discs of all sizes, with grain: edges and contrast much as in a photograph. */
gsc_image disc_scene(size_t width, size_t height, uint64_t seed);

/* A wave that runs at `angle` radians from the x axis towards the y axis. */
gsc_image wave_scene(size_t side, double wavelength, double angle, double amplitude);

/* From a new extractor. The caller frees the matrix. */
gsc_matrix describe_scene(const gsc_descriptor_options *options, const gsc_image *image);

/* From the table of keys. */
gsc_descriptor_options default_descriptor(void);
