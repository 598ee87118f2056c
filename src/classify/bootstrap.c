/* Resampling does not reorder images, so each class is ranked once, and a resample just gives each
 * image a weight. The copies of a positive are adjacent in the ranking. The last copy has the best
 * precision and recall, so only it affects the envelope. The same holds for tied positives. */
#include "classify/bootstrap.h"

#include <math.h>
#include <omp.h>
#include <string.h>

#include "classify/ap.h"
#include "core/memory.h"
#include "core/random.h"

static const uint64_t seed = 2007;

enum { BATCH = 32 }; /* resamples that go down a ranking together */

typedef struct {
    gsc_ranked_image *images;
    size_t count;
} ranking;

void gsc_bootstrap_weights(size_t replicate, size_t images, uint32_t *weights) {
    gsc_random random = gsc_random_stream(seed, replicate);
    memset(weights, 0, images * sizeof *weights);
    for (size_t i = 0; i < images; i++)
        weights[gsc_random_below(&random, images)]++;
}

/* Writes the AP of BATCH resamples, in which image i has the weights from weights[i * BATCH] on. */
static void weighted_ap(ranking r, const uint32_t *restrict weights, double *ap) {
    uint32_t positives[BATCH] = {0}, seen[BATCH] = {0}, hits[BATCH] = {0};
    for (size_t i = 0; i < r.count; i++)
        for (size_t b = 0; r.images[i].positive && b < BATCH; b++)
            positives[b] += weights[r.images[i].row * BATCH + b];

    double best[BATCH][GSC_RECALL_STEPS + 1] = {0}; /* the best precision between recall levels */
    for (size_t i = 0; i < r.count; i++) {
        const uint32_t *weight = weights + r.images[i].row * BATCH;
        for (size_t b = 0; b < BATCH; b++)
            seen[b] += weight[b];
        for (size_t b = 0; r.images[i].positive && b < BATCH; b++) {
            hits[b] += weight[b];
            double *most =
                &best[b][hits[b] ? GSC_RECALL_STEPS * (size_t)hits[b] / positives[b] : 0];
            const double precision = hits[b] ? (double)hits[b] / seen[b] : 0;
            *most = precision > *most ? precision : *most;
        }
    }
    for (size_t b = 0; b < BATCH; b++) {
        double envelope = 0, sum = 0;
        for (int level = GSC_RECALL_STEPS; level >= 0; level--) {
            envelope = fmax(envelope, best[b][level]);
            sum += envelope;
        }
        ap[b] = positives[b] ? sum / (GSC_RECALL_STEPS + 1) : NAN;
    }
}

gsc_status gsc_bootstrap_ap(gsc_view scores, const int8_t *labels, size_t replicates, int threads,
                            double *ap, gsc_error *error) {
    gsc_auto(gsc_arena) arena = {0};
    const size_t room = scores.rows * (BATCH + 1); /* a thread's: one draw, and a batch's weights */
    threads = (int)gsc_min((size_t)threads, replicates / BATCH + 1);
    ranking *rankings = gsc_arena_take(&arena, scores.cols, sizeof *rankings);
    gsc_ranked_image *images = gsc_arena_take(&arena, scores.rows * scores.cols, sizeof *images);
    uint32_t *rooms = gsc_arena_take(&arena, room * (size_t)threads, sizeof *rooms);
    if (arena.failed)
        return gsc_no_memory(error);
#pragma omp parallel for num_threads(threads)
    for (size_t k = 0; k < scores.cols; k++) {
        gsc_ranked_image *first = images + k * scores.rows;
        const size_t count = gsc_rank_images(scores, labels, k, first);
        rankings[k] = (ranking){first, count && !isnan(first->score) ? count : 0};
    }
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (size_t r = 0; r < replicates; r += BATCH) {
        uint32_t *drawn = rooms + room * (size_t)omp_get_thread_num(),
                 *weights = drawn + scores.rows;
        for (size_t b = 0; b < BATCH; b++) {
            gsc_bootstrap_weights(r + b, scores.rows, drawn);
            for (size_t i = 0; i < scores.rows; i++)
                weights[i * BATCH + b] = drawn[i];
        }
        for (size_t k = 0; k < scores.cols; k++) {
            double batch[BATCH];
            weighted_ap(rankings[k], weights, batch);
            for (size_t b = 0; b < BATCH && r + b < replicates; b++)
                ap[(r + b) * scores.cols + k] = batch[b];
        }
    }
    return GSC_OK;
}

static double defined_mean(const double *values, size_t count, size_t stride) {
    double sum = 0;
    size_t defined = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i * stride])) {
            sum += values[i * stride];
            defined++;
        }
    return defined ? sum / (double)defined : NAN;
}

gsc_status gsc_bootstrap_map(gsc_view scores, const int8_t *labels, size_t replicates, int threads,
                             double *map, gsc_error *error) {
    gsc_auto(gsc_arena) arena = {0};
    double *ap = gsc_arena_take(&arena, replicates * scores.cols, sizeof *ap);
    GSC_CHECK(arena.failed ? gsc_no_memory(error)
                           : gsc_bootstrap_ap(scores, labels, replicates, threads, ap, error));
    for (size_t r = 0; r < replicates; r++)
        map[r] = defined_mean(ap + r * scores.cols, scores.cols, 1);
    return GSC_OK;
}

double gsc_bootstrap_sd(const double *values, size_t count, size_t stride) {
    const double mean = defined_mean(values, count, stride);
    double squares = 0;
    size_t defined = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i * stride])) {
            squares += (values[i * stride] - mean) * (values[i * stride] - mean);
            defined++;
        }
    return defined > 1 ? sqrt(squares / (double)(defined - 1)) : NAN;
}
