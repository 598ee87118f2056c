/* The stages. Each is in the file stage_NAME.c, which says what it makes. A stage is given its own
 * options and its step's inputs, and so can read nothing that its cache key does not cover. */
#pragma once

#include "config/options.h"
#include "inputs/checked_dataset.h"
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
    const char *name;
    gsc_split split;
    gsc_outputs inputs;
    gsc_image_list images;       /* empty unless the step reads them */
    const gsc_dataset *labelled; /* up to its split; NULL unless the step reads labels */
    const char *words;           /* the file of first words, if the step reads it, */
    gsc_hash words_hash;         /* and the content that it must still have */
    gsc_checkpoint *checkpoint;
    gsc_array_set *output;
    const struct gsc_plan *plan; /* only for folds.h, which runs the earlier stages again */
} gsc_stage_job;

bool gsc_stage_sample(gsc_sample_options options, const gsc_stage_job *job, GError **error);
bool gsc_stage_tree(gsc_tree_options options, const gsc_stage_job *job, GError **error);
bool gsc_stage_dictionary(gsc_dictionary_options options, const gsc_stage_job *job, GError **error);
bool gsc_stage_compress(gsc_vector_options options, const gsc_stage_job *job, GError **error);
bool gsc_stage_classify(gsc_classify_options options, const gsc_stage_job *job, GError **error);
bool gsc_stage_score(gsc_classify_options options, const gsc_stage_job *job, GError **error);

/* One pass over the images serves several jobs, which have the same images and describe them alike.
 * Each job has its own options, and its own place in `errors`. It does as many of the first jobs as
 * fit in its memory budget, and at least one, and returns their number. */
size_t gsc_stage_encode(const gsc_encode_options *options, const gsc_stage_job *jobs, size_t count,
                        GError **errors);

/* Reads the vectors of the splits from `first` to `last` as the SVMs see them, and gives the
 * compression that they have been through. */
bool gsc_stage_vectors(gsc_vector_options options, const gsc_stage_job *job, gsc_split first,
                       gsc_split last, gsc_vectors *vectors, gsc_compression *compression,
                       GError **error);
