#include "sweep/wave.h"

/* A wave's memory grows with its threads, of which a limit on memory leaves fewer. */
static const double THREAD_BYTES = 125e6, WAVE_BYTES = 2e9;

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

size_t gsc_wave_size(gsc_run *const *runs, size_t count) {
    const size_t threads = (size_t)runs[0]->plan->context->threads;
    double room = MIN(WAVE_BYTES, THREAD_BYTES * threads) - bytes_of(runs[0]->plan);
    size_t size = 1;
    for (; size < MIN(count, threads); size++) {
        room -= bytes_of(runs[size]->plan);
        bool joins = room > 0;
        for (size_t i = 0; joins && i < size; i++)
            joins = !share_work(runs[i]->plan, runs[size]->plan);
        if (!joins)
            break;
    }
    return size;
}

static void keep_message(gsc_level level, const char *text, void *messages) {
    json_array_append_new(messages, json_pack("[io]", level, json_string_nocheck(text)));
}

static void *finish(void *member) {
    gsc_wave_member *m = member;
    if (!m->failure && gsc_run_execute(m->run, &m->failure))
        gsc_point_write(&m->point, m->run, &m->failure);
    return NULL;
}

void gsc_wave_start(gsc_wave_member *members, size_t count) {
    for (size_t i = count; i-- > 0;) {
        gsc_wave_member *m = &members[i];
        m->context = *m->point.plan.context;
        m->context.threads = (int)(((size_t)m->context.threads + i) / count);
        m->point.plan.context = &m->context;
        m->run->plan = &m->point.plan;
        if (!i)
            break;
        m->context.on_message = keep_message;
        m->context.on_progress = NULL;
        m->context.listener = json_array();
        m->thread = g_thread_new("point", finish, m);
    }
    finish(members);
}

GError *gsc_wave_join(gsc_wave_member *member, const gsc_context *context) {
    if (!member->thread)
        return member->failure;
    g_thread_join(member->thread);
    g_autoptr(json_t) messages = member->context.listener;
    for (size_t i = 0; i < json_array_size(messages); i++) {
        const json_t *message = json_array_get(messages, i);
        gsc_tell(context, (gsc_level)json_integer_value(json_array_get(message, 0)), "%s",
                 json_string_value(json_array_get(message, 1)));
    }
    return member->failure;
}
