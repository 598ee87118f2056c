/* A wave: points whose vectors are made, and which do the rest of their work at the same time. Each
 * has a share of the threads, so together they call OpenBLAS no more often than one would. */
#pragma once

#include "sweep/point.h"

/* The caller sets the first two fields, and `failure` for a point that is not to run. */
typedef struct {
    gsc_point point;
    gsc_run *run;
    GError *failure;
    gsc_context context;
    GThread *thread;
} gsc_wave_member;

/* How many of the first runs make a wave, from 1. They fit in memory together, and none would wait
 * for a step of another. */
size_t gsc_wave_size(gsc_run *const *runs, size_t count);

/* Starts the members, and returns when the first has ended. Only that one shows its progress. */
void gsc_wave_start(gsc_wave_member *members, size_t count);

/* Waits for a member, passes on its messages, and hands over its failure. */
GError *gsc_wave_join(gsc_wave_member *member, const gsc_context *context);
