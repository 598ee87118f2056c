/* Runs a sweep's points in batches. The points of a batch have the same descriptors. Each learns
 * its words, they share one pass over the images, and then several at a time are scored and
 * written, since much of that work cannot be split among threads. */
#include "run/result.h"
#include "sweep/sweep.h"
#include "sweep/wave.h"

/* Larger batches would save little more, and would delay the first results. */
enum { BATCH_POINTS = 8 };

typedef struct {
    const gsc_sweep *sweep;
    GHashTable *failures; /* the error of each step that has failed, by the step's key */
    size_t failed;

    gsc_run *runs[BATCH_POINTS]; /* the batch */
    size_t points[BATCH_POINTS], count;
    size_t announced; /* the point of the latest heading */
} execution;

static void announce(execution *x, size_t index, const char *ending) {
    x->announced = index;
    gsc_tell(x->sweep->context, GSC_LEVEL_HEADING, "point %zu of %u: %s%s", index + 1,
             x->sweep->points->len, gsc_sweep_point(x->sweep, index)->name, ending);
}

/* A step that many points share fails only once. */
static bool avoids_failures(const execution *x, const gsc_plan *plan, GError **error) {
    for (size_t i = 0; i < plan->count; i++) {
        const char *message = g_hash_table_lookup(x->failures, plan->steps[i].key.hex);
        if (message && gsc_step_status_of(plan, i) == GSC_WILL_RUN)
            return gsc_refuse(error, GSC_FAILURE_WORK, "%s", message);
    }
    return true;
}

/* Frees the run, and records its failure unless that is NULL. */
static void close_run(execution *x, const gsc_point *point, gsc_run *run, const GError *failure) {
    for (size_t i = 0; failure && i < run->plan->count; i++)
        if (run->steps[i].computed && gsc_step_status_of(run->plan, i) != GSC_CACHED)
            g_hash_table_insert(x->failures, g_strdup(run->plan->steps[i].key.hex),
                                g_strdup(failure->message));
    gsc_run_clear(run);
    g_free(run);
    if (!failure)
        return;
    gsc_point_record_failure(point, failure);
    gsc_tell(x->sweep->context, GSC_LEVEL_ERROR, "%s failed: %s", point->name, failure->message);
    x->failed++;
}

static void finish_batch(execution *x) {
    if (x->count > 1) {
        gsc_tell(x->sweep->context, GSC_LEVEL_HEADING,
                 "%zu points: they share one pass over the images", x->count);
        x->announced = SIZE_MAX;
        for (gsc_split split = GSC_SPLIT_TRAIN; split <= GSC_SPLIT_TEST; split++)
            gsc_runs_share_pass(x->runs, x->count, split);
    }
    for (size_t first = 0, end = 0; first < x->count; first = end) {
        gsc_wave_member wave[BATCH_POINTS] = {0};
        end = first + gsc_wave_size(x->runs + first, x->count - first);
        for (size_t i = first; i < end; i++) {
            wave[i - first] = (gsc_wave_member){.point = *gsc_sweep_point(x->sweep, x->points[i]),
                                                .run = x->runs[i]};
            avoids_failures(x, x->runs[i]->plan, &wave[i - first].failure);
        }
        if (x->announced != x->points[first])
            announce(x, x->points[first], "");
        gsc_wave_start(wave, end - first);
        for (size_t i = first; i < end; i++) {
            if (i > first)
                announce(x, x->points[i], "");
            g_autoptr(GError) failure = gsc_wave_join(&wave[i - first], x->sweep->context);
            close_run(x, gsc_sweep_point(x->sweep, x->points[i]), x->runs[i], failure);
        }
    }
    x->count = 0;
}

static void add_point(execution *x, size_t index) {
    const gsc_point *point = gsc_sweep_point(x->sweep, index);
    const bool finished = !gsc_point_needs_run(point);
    announce(x, index, finished ? " is finished" : "");
    if (finished) {
        gsc_point_mend_report(point);
        return;
    }
    const gsc_run_folder folder = gsc_run_folder_at(&point->plan, point->folder);
    g_autoptr(GError) failure = NULL;
    gsc_run *run = g_new0(gsc_run, 1);
    run->plan = &point->plan;
    if (!gsc_point_make_way(point, &failure) || !gsc_run_folder_prepare(&folder, &failure) ||
        !avoids_failures(x, run->plan, &failure) || !gsc_run_prepare_pass(run, &failure)) {
        close_run(x, point, run, failure);
        return;
    }
    x->runs[x->count] = run;
    x->points[x->count++] = index;
    if (x->count == BATCH_POINTS || point->plan.until < GSC_STAGE_ENCODE)
        finish_batch(x);
}

size_t gsc_sweep_execute(const gsc_sweep *sweep, gsc_shard shard) {
    g_autoptr(GHashTable) failures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree bool *added = g_new0(bool, sweep->points->len);
    execution x = {.sweep = sweep, .failures = failures};
    for (size_t first = shard.first; first < sweep->points->len; first += shard.step) {
        const gsc_plan *leader = &gsc_sweep_point(sweep, first)->plan;
        if (added[first])
            continue;
        for (size_t i = first; i < sweep->points->len; i += shard.step) {
            const gsc_plan *plan = &gsc_sweep_point(sweep, i)->plan;
            if (plan->checked == leader->checked &&
                gsc_hash_equal(plan->describing, leader->describing)) {
                added[i] = true;
                add_point(&x, i);
            }
        }
        finish_batch(&x);
    }
    return x.failed;
}
