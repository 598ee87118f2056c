/* A trained model: all that it takes to go from an image to its class scores. */
#pragma once

#include "model/encode_images.h"

/* A zeroed struct is empty. */
struct gsc_model {
    gsc_kernel kernel; /* for its encoder; set it before reading */
    gsc_config config;
    gsc_array_set arrays; /* a vocabulary, the SVMs' "weights", and the metadata "classes" */
    gsc_encoder encoder;
    gsc_vector_norm norm;
    gsc_compression compression;
    GStrv classes;       /* their names */
    json_t *calibration; /* in the metadata, or NULL; see evaluation.h */
    char *folder;        /* that it was read from, or NULL */
    gsc_model_summary summary;
};

#define GSC_MODEL_MANIFEST "model.json"

/* The names of the arrays in a model of this config. The caller frees them. */
GStrv gsc_model_arrays(const gsc_config *config);

/* The two halves of making a model. The first fills its `arrays` from the stages' outputs, of which
 * `compression` may be NULL. The second checks them, and fills the rest of the model. */
void gsc_model_assemble(gsc_array_set *arrays, const gsc_config *config,
                        const gsc_array_set *vocabulary, const gsc_array_set *compression,
                        const gsc_array_set *classifier);
bool gsc_model_prepare(gsc_model *model, GError **error);

/* Takes a model's folder or its run's. If a file is damaged or too new, the error names it. */
bool gsc_model_read(gsc_model *model, const char *folder, GError **error);

/* Writes a row of class scores for each vector, from a model's arrays or the classify
 * stage's output. A zero vector and a class that is not trained score NaN. */
void gsc_classifier_score(const gsc_array_set *classifier, gsc_vectors vectors, float *scores);

void gsc_model_clear(gsc_model *model);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_model, gsc_model_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsc_model, gsc_model_free)

/* What a model makes of some images, a batch at a time. A zeroed struct is empty. */
typedef struct {
    const gsc_model *model;
    gsc_pass pass;
    gsc_encoding encoding;
    gsc_vectors batch; /* of consecutive images, normalised and compressed as the SVMs see them */
    gsc_matrix scores; /* their rows; see gsc_classifier_score */
    size_t first;      /* the batch's first image */
    size_t earlier;    /* the number of images in the batches before it */
} gsc_prediction;

/* Shows progress under `label`. If it `skips` bad files, they get a warning and are in no batch. */
void gsc_prediction_start(gsc_prediction *prediction, const gsc_context *context,
                          const gsc_model *model, const char *label, gsc_image_list images,
                          bool skips);

/* Encodes and scores the next batch, if there is one and nothing has failed. */
bool gsc_prediction_next(gsc_prediction *prediction);

/* After the last batch: hands over any failure, or warns of the images with a zero vector. */
bool gsc_prediction_finish(gsc_prediction *prediction, GError **error);

void gsc_prediction_clear(gsc_prediction *prediction);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_prediction, gsc_prediction_clear)
