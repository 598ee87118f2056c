/* Groups are coded in batches, which bounds the memory of their records. A thread that finds no
 * more groups in a batch adds up records of the batch before, and so seldom waits for the others.
 */
#include "learning/round.h"

#include <omp.h>
#include <stdlib.h>

#include "coding/coder.h"
#include "coding/many_groups.h"
#include "core/error.h"

enum { GROUPS_A_THREAD = 24 }; /* in a batch */

typedef struct {
    size_t group, rows;
} job;

typedef struct {
    gsc_code *code;
    gsc_arena arena;
} worker;

typedef struct {
    const gsc_training_set *set;
    const gsc_learning_options *options;
    gsc_coder *coder;
    worker *workers;
    job *jobs;
    size_t batch;        /* groups */
    gsc_record *records; /* of two batches */
    size_t done;
    gsc_error failure; /* the first */
} round_work;

static gsc_status keep_state(gsc_group_state *state, const gsc_code_summary *summary,
                             gsc_error *error) {
    gsc_word_use *uses = gsc_alloc(summary->used_words, sizeof *uses);
    if (!uses)
        return gsc_no_memory(error);
    free(state->uses);
    *state = (gsc_group_state){uses, 0, summary->objective, summary->gap};
    for (uint32_t j = 0; j < summary->words; j++)
        if (summary->norms[j] != 0)
            uses[state->count++] = (gsc_word_use){j, summary->norms[j]};
    return GSC_OK;
}

static gsc_record *record_of(const round_work *work, size_t group) {
    return &work->records[group % (2 * work->batch)];
}

static gsc_status code_group(const round_work *work, worker *w, size_t index, gsc_error *error) {
    const gsc_view descriptors = work->set->descriptors;
    const gsc_group group = work->set->groups[index];
    gsc_group_state *state = &work->set->states[index];
    gsc_record *record = record_of(work, index);
    gsc_record_free(record);
    gsc_arena_reset(&w->arena);
    const gsc_view x = gsc_group_gather(descriptors, group, &w->arena);
    float *guess = gsc_arena_zeros(&w->arena, work->coder->dictionary.rows, sizeof *guess);
    if (w->arena.failed)
        return gsc_no_memory(error);
    for (size_t i = 0; i < state->count; i++)
        guess[state->uses[i].word] = state->uses[i].norm;

    GSC_CHECK(w->code ? GSC_OK : gsc_code_new(&w->code, work->coder, error));
    GSC_CHECK(gsc_code_solve_from(w->code, x, state->count ? guess : NULL, error));
    GSC_CHECK(gsc_record_code(record, w->code, x, error));
    return keep_state(state, gsc_code_summarise(w->code), error);
}

/* Returns whether to go on. */
static bool report(round_work *work, const gsc_error *outcome) {
    bool go_on;
#pragma omp critical(gsc_round_report)
    {
        const gsc_learning_options *options = work->options;
        if (work->failure.status == GSC_OK && outcome->status != GSC_OK)
            work->failure = *outcome;
        if (work->failure.status == GSC_OK && options->on_group &&
            !options->on_group(++work->done, options->context))
            gsc_error_set(&work->failure, GSC_STOPPED, "learning was stopped");
        go_on = work->failure.status == GSC_OK;
    }
    return go_on;
}

static int largest_first(const void *a, const void *b) {
    const job *left = a, *right = b;
    return (left->rows < right->rows) - (left->rows > right->rows);
}

/* Codes the groups from `first` up to `end`, and adds those from `before` up to `first`. */
static void code_batch(round_work *work, size_t before, size_t first, size_t end,
                       gsc_moments *moments) {
    const gsc_training_set *set = work->set;
    const size_t count = end - first, threads = work->options->threads;
    for (size_t i = 0; i < count; i++)
        work->jobs[i] = (job){first + i, set->groups[first + i].count};
    qsort(work->jobs, count, sizeof *work->jobs, largest_first);

    bool go_on = true;
#pragma omp parallel for schedule(dynamic) firstprivate(go_on) num_threads(threads)
    for (size_t i = 0; i < count + threads; i++) {
        if (i >= count) {
            for (size_t g = before; g < first; g++)
                gsc_moments_add(moments, record_of(work, g), set->descriptors, set->groups[g],
                                i - count, threads);
        } else if (go_on) {
            gsc_error outcome = {0};
            code_group(work, &work->workers[omp_get_thread_num()], work->jobs[i].group, &outcome);
            go_on = report(work, &outcome);
        }
    }
}

gsc_status gsc_code_groups(const gsc_training_set *set, gsc_view words,
                           const gsc_learning_options *options, gsc_moments *moments,
                           gsc_error *error) {
    const size_t threads = options->threads, batch = threads * GROUPS_A_THREAD;
    gsc_auto(gsc_arena) arena = {0};
    round_work work = {.set = set, .options = options, .batch = batch};
    work.workers = gsc_arena_zeros(&arena, threads, sizeof *work.workers);
    work.jobs = gsc_arena_take(&arena, batch, sizeof *work.jobs);
    work.records = gsc_arena_zeros(&arena, 2 * batch, sizeof *work.records);
    if (arena.failed)
        return gsc_no_memory(error);
    GSC_CHECK(gsc_coder_new(&work.coder, words, &options->coding, error));

    for (size_t before = 0, first = 0; before < set->count && !work.failure.status;) {
        const size_t end = gsc_min(first + batch, set->count);
        code_batch(&work, before, first, end, moments);
        before = first;
        first = end;
    }

    for (size_t i = 0; i < 2 * batch; i++)
        gsc_record_free(&work.records[i]);
    for (size_t t = 0; t < threads; t++) {
        gsc_code_free(work.workers[t].code);
        gsc_arena_free(&work.workers[t].arena);
    }
    gsc_coder_free(work.coder);
    if (work.failure.status != GSC_OK && error)
        *error = work.failure;
    return work.failure.status;
}
