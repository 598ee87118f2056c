/* A learner between two rounds, to and from the step's checkpoint. */
#pragma once

#include "learning/learner.h"
#include "storage/checkpoint.h"

/* What is kept of a gsc_round. */
typedef struct {
    uint64_t words;
    double objective, nonzeros, worst_gap;
} gsc_past_round;

/* `history` has an item for each round that the learner has done. */
bool gsc_learning_save(const gsc_checkpoint *checkpoint, size_t trial, const gsc_learner *learner,
                       const gsc_past_round *history, GError **error);

/* Brings a new learner, and the history, to where the checkpoint left off, if there is one. */
bool gsc_learning_resume(gsc_checkpoint *checkpoint, size_t trial, gsc_learner *learner,
                         gsc_past_round *history, GError **error);
