/* The stages. Each is in the file stage_NAME.c, which says what it makes. A stage is given its own
 * view of the config and its step's inputs, and so can read nothing that its cache key does not
 * cover. */
#pragma once

#include "classify/svm.h"
#include "run/plan.h"
#include "storage/array_set.h"
#include "storage/checkpoint.h"

/* The outputs of some steps. Each of the others is NULL. */
typedef struct {
    const gsc_array_set *sample;
    const gsc_array_set *vocabulary; /* the dictionary's, or else the tree's; see vocabulary.h */
    const gsc_array_set *vectors[GSC_SPLIT_COUNT];
    const gsc_array_set *compression, *classifier, *score;
} gsc_outputs;

typedef struct {
    const gsc_context *context;
    const gsc_step *step;
    gsc_config config; /* see gsc_config_seen_by */
    gsc_outputs inputs;
    gsc_image_list images;       /* empty unless the step reads them */
    const gsc_dataset *labelled; /* up to its split; NULL unless the step reads labels */
    gsc_checkpoint *checkpoint;  /* or NULL */
    gsc_array_set *output;
    const gsc_plan *plan; /* only for its `words`, and for folds, which run earlier stages again */
} gsc_stage_job;

typedef bool gsc_stage_function(const gsc_stage_job *job, GError **error);
gsc_stage_function gsc_stage_sample, gsc_stage_tree, gsc_stage_dictionary, gsc_stage_encode,
    gsc_stage_compress, gsc_stage_classify, gsc_stage_score;

/* One pass over the images serves several jobs, which have the same images and describe them alike.
 * Each job has its own place in `errors`. It does as many of the first jobs as
 * fit in its memory budget, and at least one, and returns their number. */
size_t gsc_encode_jobs(const gsc_stage_job *jobs, size_t count, GError **errors);

/* Reads the vectors of the splits from `first` to `last` as the SVMs see them, and gives the
 * compression that they have been through. */
bool gsc_stage_vectors(const gsc_stage_job *job, gsc_split first, gsc_split last,
                       gsc_vectors *vectors, gsc_compression *compression, GError **error);

/* folds.c: the folds for the classify stage's job. Where the run's words could remember an image or
 * its label, it carries out the earlier stages for each fold, on the other folds' images. */
bool gsc_run_folds_make(gsc_folds *folds, const gsc_stage_job *job, GError **error);
void gsc_run_folds_clear(gsc_folds *folds);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_folds, gsc_run_folds_clear)
