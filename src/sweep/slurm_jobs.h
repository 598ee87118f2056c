/* A sweep's jobs, for slurm.c. Their scripts call `gsc run` on a saved config for each point, so
 * that a file edited while the jobs wait changes nothing. */
#pragma once

#include "sweep/sweep.h"

#define GSC_SLURM_FOLDER "slurm"
#define GSC_JOB_START "#!/bin/sh\nset -eu\n"

/* Each waits for the work of the one before. */
enum { GSC_JOB_SHARED, GSC_JOB_POINTS, GSC_JOB_REPORT, GSC_JOB_COUNT };

typedef struct {
    const char *name;
    bool needed;
    GPtrArray *work; /* a name for each piece, starting with those that are in the queue already */
    size_t tasks;    /* the number of the others; 0 if the job is no array */
    GString *script;
} gsc_job;

typedef struct {
    json_t *queue;
    GPtrArray *points; /* those that get a task */
    gsc_job list[GSC_JOB_COUNT];
} gsc_jobs;

bool gsc_jobs_plan(gsc_jobs *jobs, const gsc_sweep *sweep, gsc_kernel kernel, GError **error);

/* An absolute path. Any ".." stays, since it may follow a link. The caller frees it. */
char *gsc_job_path(const char *path);

void gsc_jobs_clear(gsc_jobs *jobs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_jobs, gsc_jobs_clear)

/* The queue has the folder's tasks that wait or run, such as "123_4" or "123_4;cluster", by the
 * name of their work. "after TASK" names the report that waits for a task. Slurm is asked only if
 * the folder has a record. */
json_t *gsc_queue_read(const char *folder, GError **error);
bool gsc_queue_save(const char *folder, json_t *queue, GError **error);
