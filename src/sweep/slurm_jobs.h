/* The scripts of a sweep's jobs. They call `gsc run` on a saved config for each point, so that a
 * file edited while the jobs wait changes nothing. */
#pragma once

#include "sweep/slurm_queue.h"

#define GSC_SLURM_FOLDER "slurm"
#define GSC_JOB_START "#!/bin/sh\nset -eu\n"

enum { GSC_JOB_LIMIT = 3 };

typedef struct {
    gsc_queue queue;
    size_t queued;               /* the number of unfinished points in the queue */
    GPtrArray *points;           /* the other unfinished ones, in the order of their tasks */
    gsc_job list[GSC_JOB_LIMIT]; /* the work that is neither done nor in the queue */
    size_t count;
} gsc_jobs;

bool gsc_jobs_plan(gsc_jobs *jobs, const gsc_sweep *sweep, gsc_kernel kernel, GError **error);

/* An absolute path. Any ".." stays, since it may follow a link. The caller frees it. */
char *gsc_job_path(const char *path);

void gsc_jobs_clear(gsc_jobs *jobs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_jobs, gsc_jobs_clear)
