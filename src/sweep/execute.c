/* Runs a sweep's points in batches. The points of a batch have the same descriptors. Each learns
 * its words, and they share one pass over the images. They are then scored and written in waves of
 * several at a time, since much of that work cannot be split among threads. */
#include "run/result.h"
#include "sweep/sweep.h"

/* Larger batches would save little more, and would delay the first results. */
enum { BATCH_POINTS = 8 };

/* A wave's memory grows with its threads, of which a limit on memory leaves fewer. */
static const double THREAD_BYTES = 125e6, WAVE_BYTES = 2e9;

/* A point in a batch. It is a copy, so that its plan can have a context of its own. */
typedef struct {
    size_t index;
    gsc_point point;
    gsc_context context;
    gsc_run run;
    GError *failure;
    GThread *thread; /* or NULL */
} member;

typedef struct {
    const gsc_sweep *sweep;
    GHashTable *failures; /* the error of each step that has failed, by the step's key */
    size_t failed;
    member batch[BATCH_POINTS];
    size_t count;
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

/* Frees the run, and records any failure. */
static void close_member(execution *x, member *m) {
    const gsc_plan *plan = m->run.plan;
    g_autoptr(GError) failure = m->failure;
    for (size_t i = 0; failure && i < plan->count; i++)
        if (m->run.steps[i].computed && gsc_step_status_of(plan, i) != GSC_CACHED)
            g_hash_table_insert(x->failures, g_strdup(plan->steps[i].key.hex),
                                g_strdup(failure->message));
    gsc_run_clear(&m->run);
    if (!failure)
        return;
    gsc_point_record_failure(&m->point, failure);
    gsc_tell(x->sweep->context, GSC_LEVEL_ERROR, "%s failed: %s", m->point.name, failure->message);
    x->failed++;
}

/* Rough: the copies of the vectors, and the products of all pairs where a solver would keep them.
 */
static double bytes_of(const gsc_plan *plan) {
    enum { NONZERO_BYTES = 64, PAIRED_IMAGES = 8192 };
    double bytes = 0;
    for (const gsc_step *step = plan->steps; step < plan->steps + plan->count; step++) {
        if (step->stage != GSC_STAGE_ENCODE)
            continue;
        const gsc_cache_entry entry = {plan->context, gsc_stage_names[step->stage], step->key,
                                       NULL};
        g_autofree char *folder = gsc_cache_path(&entry, "");
        g_auto(gsc_array_set) found = {0};
        if (!gsc_array_set_read_metadata(&found, folder, GSC_CACHE_MANIFEST, NULL))
            return WAVE_BYTES;
        const double images = (double)gsc_dataset_split(plan->checked->dataset, step->split).count;
        bytes += NONZERO_BYTES * images * gsc_json_get_number(found.metadata, "mean_nonzeros") +
                 sizeof(double) * images * MIN(images, PAIRED_IMAGES);
    }
    return bytes;
}

static bool share_work(const gsc_plan *a, const gsc_plan *b) {
    for (size_t i = 0; i < MIN(a->count, b->count); i++)
        if (gsc_hash_equal(a->steps[i].key, b->steps[i].key) &&
            gsc_step_status_of(a, i) == GSC_WILL_RUN)
            return true;
    return false;
}

/* How many of the first members make a wave, from 1. They fit in memory together, and none would
 * wait for a step of another. */
static size_t wave_size(const member *members, size_t count, size_t threads) {
    double room = MIN(WAVE_BYTES, THREAD_BYTES * threads);
    for (size_t size = 0; size < MIN(count, threads); size++) {
        room -= bytes_of(members[size].run.plan);
        for (size_t i = 0; i < size; i++)
            if (room <= 0 || share_work(members[i].run.plan, members[size].run.plan))
                return size;
    }
    return MIN(count, threads);
}

static void keep_message(gsc_level level, const char *text, void *messages) {
    json_array_append_new(messages, json_pack("[io]", level, json_string_nocheck(text)));
}

static void *finish(void *argument) {
    member *m = argument;
    if (!m->failure && gsc_run_execute(&m->run, &m->failure))
        gsc_point_write(&m->point, &m->run, &m->failure);
    return NULL;
}

/* Each member has a share of the threads, so together they call OpenBLAS no more often than one
 * would. The first shows its progress, and the others' messages wait for their turn. A member that
 * is refused a thread runs in its turn. */
static void run_wave(execution *x, member *wave, size_t count) {
    const gsc_context *context = x->sweep->context;
    for (size_t i = 0; i < count; i++) {
        member *m = &wave[i];
        avoids_failures(x, m->run.plan, &m->failure);
        m->context.threads = (int)(((size_t)context->threads + i) / count);
        if (!i)
            continue;
        m->context.on_message = keep_message;
        m->context.on_progress = NULL;
        m->context.listener = json_array();
        m->thread = g_thread_try_new("point", finish, m, NULL);
    }
    for (member *m = wave; m < wave + count; m++) {
        if (x->announced != m->index)
            announce(x, m->index, "");
        if (m->thread)
            g_thread_join(m->thread);
        else
            finish(m);
        g_autoptr(json_t) messages = m == wave ? NULL : m->context.listener;
        for (size_t i = 0; i < json_array_size(messages); i++) {
            const json_t *message = json_array_get(messages, i);
            gsc_tell(context, (gsc_level)json_integer_value(json_array_get(message, 0)), "%s",
                     json_string_value(json_array_get(message, 1)));
        }
        close_member(x, m);
    }
}

static void finish_batch(execution *x) {
    if (x->count > 1) {
        gsc_tell(x->sweep->context, GSC_LEVEL_HEADING,
                 "%zu points: they share one pass over the images", x->count);
        x->announced = SIZE_MAX;
        gsc_run *runs[BATCH_POINTS];
        for (size_t i = 0; i < x->count; i++)
            runs[i] = &x->batch[i].run;
        for (gsc_split split = GSC_SPLIT_TRAIN; split <= GSC_SPLIT_TEST; split++)
            gsc_runs_share_pass(runs, x->count, split);
    }
    for (size_t first = 0, size = 0; first < x->count; first += size) {
        size = wave_size(x->batch + first, x->count - first, (size_t)x->sweep->context->threads);
        run_wave(x, x->batch + first, size);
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
    member *m = &x->batch[x->count];
    *m = (member){index, *point, *x->sweep->context, .run.plan = &m->point.plan};
    m->point.plan.context = &m->context;
    if (!gsc_point_make_way(point, &m->failure) ||
        !gsc_run_folder_prepare(&point->plan, point->folder, &m->failure) ||
        !avoids_failures(x, m->run.plan, &m->failure) ||
        !gsc_run_prepare_pass(&m->run, &m->failure))
        close_member(x, m);
    else if (++x->count == BATCH_POINTS || point->plan.until < GSC_STAGE_ENCODE)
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
                gsc_configs_agree(&plan->config, &leader->config, "image.") &&
                gsc_configs_agree(&plan->config, &leader->config, "descriptor.")) {
                added[i] = true;
                add_point(&x, i);
            }
        }
        finish_batch(&x);
    }
    return x.failed;
}
