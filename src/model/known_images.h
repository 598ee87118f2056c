/* The images that a model's run read, known by their content. They keep a training image from ever
 * being exported as a test image, however the data set has grown or been renamed. */
#pragma once

#include "inputs/checked_dataset.h"
#include "model/model.h"

/* The field "images" of model.json, for the checked splits up to `last`. */
json_t *gsc_known_images_of(const gsc_checked_dataset *checked, gsc_split last);

/* Whether the checked files include every image of a run that went on to test. */
bool gsc_known_images_are_all_in(const gsc_model *model, const gsc_checked_dataset *checked);

/* Where splits are drawn, moves each known image to the split that it had in the run. Refuses a
 * given test split that holds one of the model's training images. Files that are not checked count
 * as unknown. */
bool gsc_known_images_apply(const gsc_model *model, gsc_checked_dataset *checked, GError **error);

/* Moves images in the same way, but counts where that refuses. `counts` receives how many images of
 * `split` the model's run had in "train" and in "val", and nothing if the model lists no images. */
bool gsc_known_images_count(const gsc_model *model, gsc_checked_dataset *checked, gsc_split split,
                            json_t *counts, GError **error);
