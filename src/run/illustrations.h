/* What a run gathers for its report, once the numbers are safe. docs/files.md describes each part.
 */
#pragma once

#include "formats/thumbnail.h"
#include "model/encode_images.h"
#include "run/run.h"
#include "run/scored_split.h"

/* Fills the run's illustrations with the metadata "details", "word_use" and "mosaic", as far as the
 * run has got. What cannot be made is left out, with a warning. */
void gsc_run_illustrate(gsc_run *run);

/* The parts, each in a file illustrate_NAME.c. */

/* Adds "classes" to the details, and "thumbnails" if there are images. */
bool gsc_illustrate_classes(const gsc_scored_split *scored, json_t *details, GError **error);

/* Adds "sizes" to each of the details' classes that has boxes. No cache key covers the boxes, so
 * this is never cached. */
void gsc_illustrate_sizes(const gsc_scored_split *scored, json_t *details);

/* Adds "words" to the details. The encoder has a coder, and reads images. */
bool gsc_illustrate_words(const gsc_plan *plan, const gsc_encoder *encoder, gsc_vectors train,
                          json_t *details, GError **error);
