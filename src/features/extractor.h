/* Descriptors of an image, one at each point of a dense grid. */
#pragma once

#include "features/image.h"

typedef enum {
    GSC_DESCRIPTOR_GABOR,
    GSC_DESCRIPTOR_SIFT,
    GSC_DESCRIPTOR_PATCHES
} gsc_descriptor_type;

/* NULL past the last type. */
const char *gsc_descriptor_name(size_t type);

enum { GSC_GABOR_MAX_SCALES = 8, GSC_DESCRIPTOR_MAX_SCALES = 32, GSC_POSITION_SIZE = 2 };

/* All lengths are in pixels. Each scale adds 36 values to the descriptor. */
typedef struct {
    size_t scales; /* 1 to GSC_GABOR_MAX_SCALES */
    double wavelengths[GSC_GABOR_MAX_SCALES];
    double blurs[GSC_GABOR_MAX_SCALES]; /* the pooling sigma */
    double radii[GSC_GABOR_MAX_SCALES]; /* of the ring */
} gsc_gabor_options;

typedef struct {
    size_t bin; /* pixels across each of the 4 x 4 cells, even */
    bool root;  /* RootSIFT */
} gsc_sift_options;

typedef struct {
    size_t side; /* pixels across */
} gsc_patches_options;

/* A descriptor holds the type's own values, then any colour statistics, then any position. The
 * table of keys has the options' defaults and ranges, and nothing here checks them again. */
typedef struct {
    gsc_descriptor_type type;
    size_t step;   /* pixels between grid points */
    size_t margin; /* pixels left free along each edge */
    struct {
        size_t count;                              /* 1 to GSC_DESCRIPTOR_MAX_SCALES */
        double factors[GSC_DESCRIPTOR_MAX_SCALES]; /* times the image's size */
    } scales;
    bool contrast;        /* normalises the mean and spread of the type's own values */
    bool colour;          /* appends colour statistics to a type that sees only grey */
    double colour_weight; /* the weight of those statistics */
    double position;      /* the weight of the position; 0 for none */
    gsc_gabor_options gabor;
    gsc_sift_options sift;
    gsc_patches_options patches;
    gsc_kernel kernel;
} gsc_descriptor_options;

/* The number of values in one descriptor. */
size_t gsc_descriptor_size(const gsc_descriptor_options *options);

/* The number of descriptors that an image of this size has, over all scales. */
size_t gsc_descriptor_count(const gsc_descriptor_options *options, size_t width, size_t height);

/* In pixels from the centre of the top left pixel, in the image as it was given. */
typedef struct {
    float x, y;
} gsc_position;

/* An image's descriptors, scale by scale and row by row. The extractor owns the memory, which stays
 * valid until its next run. Until then, the caller may change the values in place. */
typedef struct {
    gsc_matrix values; /* N x n; never pass it to gsc_matrix_free */
    const gsc_position *positions;
    size_t width, height; /* the size of the image that the positions refer to */
    const float *factors; /* each descriptor's scale factor */
    bool blank; /* the image has one colour all over; the extractor leaves this to its caller */
} gsc_descriptors;

/* A workspace. Start from a zeroed one for each thread, and reuse it. */
typedef struct {
    gsc_arena results, scratch;
} gsc_extractor;

/* The image may be grey or in colour, whatever the options. If it is too small for a grid point, it
 * gives no rows. Errors: GSC_NO_MEMORY; GSC_INVALID if it is too large for the type or a scale. */
gsc_status gsc_extractor_run(gsc_extractor *extractor, const gsc_descriptor_options *given,
                             const gsc_image *image, gsc_descriptors *descriptors,
                             gsc_error *error);

void gsc_extractor_free(gsc_extractor *extractor);
