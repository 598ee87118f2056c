/* A plan being carried out: each step is loaded from the cache, or computed and stored there. */
#pragma once

#include "run/stages.h"
#include "storage/cache.h"

typedef enum { GSC_CACHED, GSC_WILL_RUN, GSC_NOT_NEEDED } gsc_step_status;

/* What carrying out the plan now would do about a step. */
gsc_step_status gsc_step_status_of(const gsc_plan *plan, size_t step);

typedef struct {
    bool computed;
    double seconds; /* spent on it by this run */
    gsc_array_set output;
} gsc_step_state;

/* It starts zeroed, apart from the plan. */
typedef struct {
    const gsc_plan *plan;
    gsc_step_state steps[GSC_STEP_LIMIT];
    gsc_array_set illustrations; /* see illustrations.h */
    GError *failure;             /* in a shared pass; gsc_run_execute hands it over */
} gsc_run;

bool gsc_run_execute(gsc_run *run, GError **error);

/* Carries out the steps that come before encoding. */
bool gsc_run_prepare_pass(gsc_run *run, GError **error);

/* Encodes a split for several prepared runs in one pass, and leaves their vectors in the cache.
 * Their plans have the same checked data set and describe images alike. */
void gsc_runs_share_pass(gsc_run *const *runs, size_t count, gsc_split split);

/* A step's job, without its images, labels and checkpoint, and the call of its stage. */
gsc_stage_job gsc_job_of(gsc_run *run, size_t step);
gsc_stage_function gsc_stage_run;

/* The outputs of the steps whose bits are set. */
gsc_outputs gsc_outputs_of(const gsc_run *run, unsigned steps);

/* The digests of a step's inputs, for its gsc_cache_entry. */
json_t *gsc_input_digests(const gsc_run *run, size_t step);

/* The warnings about a step's output, as a new array of strings or as messages. */
json_t *gsc_run_warnings(const gsc_run *run, size_t step);
void gsc_run_warn(const gsc_run *run, size_t step);

void gsc_run_clear(gsc_run *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_run, gsc_run_clear)
