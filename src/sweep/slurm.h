/* A sweep's unfinished points, unless they are queued, as Slurm jobs: the stages that they share,
 * an array with a task for each, and the report. */
#pragma once

#include "sweep/sweep.h"

typedef struct {
    GStrv options;     /* the user's words for sbatch */
    gsc_kernel kernel; /* as asked for, since the nodes' CPUs may differ from this one */
} gsc_slurm;

/* Splits each of `texts`, which may be NULL, into sbatch's options as a shell would. */
GStrv gsc_slurm_options(char *const *texts, GError **error);

/* Writes the scripts and the points' configs to slurm/ in the sweep's folder, and submits them.
 * Adds a line to `text` for each job, also if a later one is refused. A dry run writes nothing, and
 * adds each job's sbatch command and script. */
bool gsc_slurm_submit(const gsc_slurm *slurm, const gsc_sweep *sweep, bool dry_run, GString *text,
                      GError **error);

/* slurm_queue.c: the queue has the folder's tasks that wait or run, such as "123_4" or
 * "123_4;cluster", by the name of their work. "after TASK" names the report that waits for a task.
 * Slurm is asked only if the folder has a record. */
json_t *gsc_queue_read(const char *folder, GError **error);
bool gsc_queue_save(const char *folder, json_t *queue, GError **error);
