/* Each stage's settings, as the types that its work takes. They are made from gsc_config_seen_by,
 * so no key that is missing from a stage's cache key can reach the stage. */
#pragma once

#include "classify/compression.h"
#include "classify/svm.h"
#include "config/methods.h"
#include "dataset/dataset.h"
#include "features/whitening.h"
#include "learning/sources.h"
#include "pooling/pooling.h"
#include <gsc/tree.h>

#include <gsc/learning.h>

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

/* A seeded draw of a share of each image's descriptors. */
typedef struct {
    double share;
    size_t seed;
    gsc_stage stage; /* each has random numbers of its own */
} gsc_draw_options;

typedef struct {
    gsc_describe_options describe;
    gsc_draw_options draw;
    size_t min, max; /* of the whole sample */
    gsc_whitening_options whitening;
} gsc_sample_options;

typedef struct {
    gsc_draw_options draw;
    const gsc_source *source;
    gsc_hkmeans_options kmeans;
} gsc_tree_options;

typedef struct {
    gsc_encoder_id encoder;
    gsc_start start;
    gsc_draw_options draw;
    gsc_learning_options learning; /* its gamma is for one descriptor, and its rounds may be 0 */
    bool by_class;                 /* a group in learning is a class, and not an image */
    size_t target;                 /* the number of words to find a gamma for, or 0 */
    size_t em_steps;
} gsc_dictionary_options;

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

/* For the stages classify and score. */
typedef struct {
    gsc_vector_options vector;
    gsc_svm_loss loss;
    gsc_list c;
    bool retrain;
    size_t folds;
    gsc_metric metric;
} gsc_classify_options;

gsc_sample_options gsc_sample_options_of(const gsc_config *config);
gsc_tree_options gsc_tree_options_of(const gsc_config *config);
gsc_dictionary_options gsc_dictionary_options_of(const gsc_config *config);
gsc_encode_options gsc_encode_options_of(const gsc_config *config);
gsc_vector_options gsc_vector_options_of(const gsc_config *config);
gsc_classify_options gsc_classify_options_of(const gsc_config *config);

/* The most first words that the tree or a flat source can give. It may be past any integer. */
double gsc_config_most_words(const gsc_config *config);

/* Whether the files are arrays under a pyramid, which needs the positions of a feature map. */
bool gsc_config_needs_maps(const gsc_config *config);
