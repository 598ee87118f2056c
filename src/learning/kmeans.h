/* k-means: Lloyd's algorithm from a k-means++ start. */
#pragma once

#include "core/random.h"
#include "kernels/nearest.h"

/* From this many centres on, k-means takes the shorter ways that kmeans.c describes. */
enum { GSC_KMEANS_MANY = 96 };

typedef struct {
    size_t centres;    /* k, 1 or more */
    size_t iterations; /* the most Lloyd steps */
    double tolerance;  /* stop once a step moves at most this share of the descriptors */
    size_t sample;     /* fit on at most this many descriptors a centre, 1 or more */
    int threads;       /* 1 or more. The result does not depend on it. */
    gsc_kernel kernel; /* resolved */
    gsc_cancel cancel;
} gsc_kmeans_options;

/* Clusters one finite descriptor or more. Makes at most k centres, which the caller frees, and
 * writes the number of each descriptor's nearest one to `labels`, unless that is NULL. Centres
 * that end without a descriptor are dropped.
 * Errors: GSC_NO_MEMORY and GSC_STOPPED, which leave `centres` empty. */
gsc_status gsc_kmeans(gsc_matrix *centres, uint32_t *labels, gsc_selection descriptors,
                      const gsc_kmeans_options *options, gsc_random *random, gsc_error *error);
