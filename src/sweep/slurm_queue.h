/* Which of a sweep folder's tasks wait or run in Slurm. The folder records each by a name for its
 * work, and squeue says which are still there. */
#pragma once

#include "sweep/sweep.h"

typedef struct {
    const char *name;
    GPtrArray *tasks;   /* their names, numbered from 1; none if the job is no array */
    GPtrArray *awaited; /* the names of the tasks that must end first */
    GString *script;
} gsc_job;

typedef struct {
    char *path;    /* of the record */
    json_t *tasks; /* such as "123_4" or "123_4;cluster", by name */
} gsc_queue;

/* `queue` arrives zeroed. Slurm is asked only if the folder has a record. */
bool gsc_queue_read(gsc_queue *queue, const gsc_sweep *sweep, GError **error);

/* The task of that name, or NULL if it is not in the queue. */
const char *gsc_queue_find(const gsc_queue *queue, const char *name);

/* Whether a job that is no array waits for the task of that name. */
bool gsc_queue_is_followed(const gsc_queue *queue, const char *name);

/* Adds to `words` the options that make a job wait for these tasks, which are in the queue. */
void gsc_queue_await(const gsc_queue *queue, const GPtrArray *names, GPtrArray *words);

/* `cluster` is "" for the local one. */
void gsc_queue_add(gsc_queue *queue, const gsc_job *job, const char *number, const char *cluster);

bool gsc_queue_save(const gsc_queue *queue, GError **error);

void gsc_queue_clear(gsc_queue *queue);
