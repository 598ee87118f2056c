/* An encoder turns one image's descriptors into its vector. It normalises them, and then its kind
 * makes the values of each cell of the pyramid. The kinds are a tree, a dictionary, a mixture and
 * plain pooling. */
#pragma once

#include "config/options.h"
#include "model/vocabulary.h"
#include "storage/checkpoint.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsc_code, gsc_code_free)

/* What is known of an image besides its vector. */
typedef struct {
    uint64_t rows, nonzeros;
    uint64_t blank; /* 1 if the image has one colour all over */
    double lambda, gap;
    double residual, energy; /* |X - A D|^2 and |X|^2, or 0 where they do not apply */
} gsc_encoded_image;

/* A prepared encoder is read-only, so threads share it. A zeroed struct is empty. */
typedef struct {
    gsc_encode_options options;
    const gsc_array_set *vocabulary; /* borrowed */
    gsc_coder *coder;                /* NULL for a kind that makes no code */
    size_t size;                     /* of a vector */
} gsc_encoder;

/* One image at work. */
typedef struct {
    gsc_view descriptors; /* normalised */
    gsc_cells cells;
    gsc_code *code; /* the thread's workspace, if there is a coder */
    float *vector;
    gsc_encoded_image *summary;
} gsc_image_job;

/* What an encoder is fitted to. */
typedef struct {
    const gsc_config *config; /* as the dictionary stage sees it */
    const gsc_context *context;
    gsc_checkpoint *checkpoint;  /* or NULL */
    const gsc_array_set *sample; /* NULL if the config leaves nothing to learn */
    const gsc_dataset *labelled; /* NULL unless groups are classes */
} gsc_fit_job;

typedef struct {
    const char *arrays[4]; /* the names of those that it stores in a vocabulary, and then NULL */

    /* Replaces the first words by its own, and adds its other arrays and metadata to `output`.
     * NULL if the tree stage's output serves as it is. */
    bool (*fit)(const gsc_fit_job *job, gsc_matrix *words, gsc_array_set *output, GError **error);

    /* Checks the vocabulary's arrays. Makes a coder, or else sets `size` to that of one cell. */
    gsc_status (*prepare)(gsc_encoder *encoder, gsc_error *error);

    /* NULL if it has a coder, whose code is pooled. */
    gsc_status (*encode)(const gsc_encoder *encoder, const gsc_image_job *job, gsc_error *error);

    int version; /* raise it whenever `fit` or `encode` would give another output */
} gsc_encoder_kind;

/* Each is in encoder_NAME.c. The table is indexed by gsc_encoder_id, and ends in NULL. */
extern const gsc_encoder_kind gsc_tree_encoder, gsc_dictionary_encoder, gsc_mixture_encoder,
    gsc_plain_encoder;
extern const gsc_encoder_kind *const gsc_encoder_kinds[];

bool gsc_check_vector_size(size_t size, GError **error);

bool gsc_encoder_prepare(gsc_encoder *encoder, gsc_encode_options options,
                         const gsc_array_set *vocabulary, gsc_kernel kernel, GError **error);

/* Changes the descriptors. `*code` is the calling thread's workspace, which starts as NULL. If the
 * encoder has a coder, the image's code is left there. */
bool gsc_encode(const gsc_encoder *encoder, gsc_code **code, gsc_descriptors descriptors,
                float *vector, gsc_encoded_image *summary, GError **error);

void gsc_encoder_clear(gsc_encoder *encoder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_encoder, gsc_encoder_clear)
