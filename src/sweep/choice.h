/* Choosing between settings by their val scores. Neither choice reads a test label. */
#pragma once

#include "sweep/sweep.h"

/* The folder, within a sweep's, of the sweep of its candidates. */
#define GSC_TUNING_FOLDER "tuning"

/* Gives each tuned setting all its replicates, each once, including those that the sweep's folder
 * has already. So a setting is always tuned as a whole. */
bool gsc_tuning_gather(gsc_experiment *experiment, const char *folder, GError **error);

/* Makes the experiment that tries every combination of the tuned keys on every config that reads
 * any of them. It has no configs if there is nothing to tune. */
bool gsc_tuning_candidates(const gsc_experiment *experiment, gsc_experiment *candidates,
                           GError **error);

/* Gives each setting of the experiment the candidate with the best mean val score over its
 * replicates, from the planned sweep of the candidates. Adds a record of each choice to `records`,
 * in which "points" has the indices of the setting's configs in its curve. */
bool gsc_tuning_choose(gsc_experiment *experiment, const gsc_sweep *candidates, json_t *records,
                       GError **error);

/* Keeps only the best setting of each curve, from the planned sweep of the experiment. A curve
 * whose val scores are from different images keeps the best on each. */
bool gsc_keep_best(gsc_experiment *experiment, const gsc_sweep *sweep, GError **error);
