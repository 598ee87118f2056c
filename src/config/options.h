/* Settings that several stages share, as the types that their work takes. They are made from
 * gsc_config_seen_by, so a key that is not in effect cannot reach them. */
#pragma once

#include "classify/compression.h"
#include "config/methods.h"
#include "dataset/dataset.h"
#include "features/whitening.h"
#include "pooling/pooling.h"

/* They borrow the config's text. */
gsc_dataset_options gsc_dataset_options_of(const gsc_config *config);

/* How a file becomes descriptors. */
typedef struct {
    bool images; /* otherwise the files are arrays that hold the descriptors */
    size_t resize, max_side;
    gsc_descriptor_options descriptor;
    size_t size;         /* the values in a descriptor; for arrays, 0 until it is known */
    bool channels_first; /* a feature map is C x H x W */
    gsc_pixel_scale scale;
} gsc_describe_options;

gsc_describe_options gsc_describe_options_of(const gsc_config *config);

/* The longer side of an image of this size once it is scaled. image.max_side gives way as far as it
 * must for the image to keep a descriptor. */
size_t gsc_described_side(const gsc_describe_options *options, size_t width, size_t height);

/* The number of descriptors of an image, or of an array, of this size. */
size_t gsc_described_count(const gsc_describe_options *options, size_t width, size_t height);

typedef struct {
    gsc_describe_options describe;
    gsc_encoder_id encoder;
    gsc_coding_options coding;
    gsc_pooling pooling;
    gsc_pyramid pyramid;
} gsc_encode_options;

/* What is done to an encoder's vector before the SVM. */
typedef struct {
    gsc_vector_norm normalise;
    gsc_compression_options compression;
} gsc_vector_options;

gsc_whitening_options gsc_whitening_options_of(const gsc_config *config);
gsc_encode_options gsc_encode_options_of(const gsc_config *config);
gsc_vector_options gsc_vector_options_of(const gsc_config *config);

/* The most first words that the tree or a flat source can give. It may be past any integer. */
double gsc_config_most_words(const gsc_config *config);

/* Whether the files are arrays under a pyramid, which needs the positions of a feature map. */
bool gsc_config_needs_maps(const gsc_config *config);
