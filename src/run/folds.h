/* The folds of a run's training images. They hold nothing that their models have seen. */
#pragma once

#include "classify/vectors.h"
#include "run/stages.h"

/* As gsc_folds, but it owns its arrays. A zeroed struct is empty. */
typedef struct {
    size_t count, *of;
    gsc_vectors *vectors;
} gsc_run_folds;

/* For the classify stage's job. Where the run's words could remember an image or its label, it
 * carries out the earlier stages for each fold, on the other folds' images. */
bool gsc_run_folds_make(gsc_run_folds *folds, const gsc_stage_job *job, GError **error);

void gsc_run_folds_clear(gsc_run_folds *folds);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_run_folds, gsc_run_folds_clear)
