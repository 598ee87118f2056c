/* A trained model: all that it takes to go from an image to its class scores. */
#pragma once

#include "pipeline/bundle.h"
#include "pipeline/config.h"

/* A zeroed struct is empty. */
typedef struct {
    gsc_config config;
    gsc_bundle bundle; /* a vocabulary, the SVMs' "weights", and the fact "classes" */
} gsc_model;

#define GSC_MODEL_MANIFEST "model.json"

/* `classifier` is the classify stage's output. The folder exists. */
bool gsc_model_write(const char *folder, const gsc_config *config, const gsc_bundle *vocabulary,
                     const gsc_bundle *classifier, GError **error);

/* Takes a model's folder or its run's. Refuses by name a file that is damaged or too new. */
bool gsc_model_read(gsc_model *model, const char *folder, GError **error);

void gsc_model_clear(gsc_model *model);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_model, gsc_model_clear)
