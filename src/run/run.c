#include "run/run.h"

#include <malloc.h>

static gsc_cache_entry entry_of(const gsc_plan *plan, size_t index, json_t *inputs) {
    const gsc_step *step = &plan->steps[index];
    return (gsc_cache_entry){plan->context, gsc_stage_names[step->stage], step->key, inputs};
}

static bool is_wanted(const gsc_plan *plan, size_t step) {
    return !plan->steps[step].transient || step + 1 == plan->count;
}

gsc_step_status gsc_step_status_of(const gsc_plan *plan, size_t step) {
    const gsc_cache_entry entry = entry_of(plan, step, NULL);
    if (gsc_cache_holds(&entry))
        return GSC_CACHED;
    bool needed = is_wanted(plan, step);
    for (size_t user = step + 1; !needed && user < plan->count; user++)
        needed = gsc_step_takes(plan, user, step) && gsc_step_status_of(plan, user) == GSC_WILL_RUN;
    return needed ? GSC_WILL_RUN : GSC_NOT_NEEDED;
}

gsc_outputs gsc_outputs_of(const gsc_run *run, unsigned steps) {
    gsc_outputs outputs = {0};
    for (size_t i = 0; i < run->plan->count; i++) {
        const gsc_step *step = &run->plan->steps[i];
        const gsc_array_set **places[] = {
            [GSC_STAGE_SAMPLE] = &outputs.sample,
            [GSC_STAGE_TREE] = &outputs.vocabulary,
            [GSC_STAGE_DICTIONARY] = &outputs.vocabulary,
            [GSC_STAGE_ENCODE] = &outputs.vectors[step->split],
            [GSC_STAGE_COMPRESS] = &outputs.compression,
            [GSC_STAGE_CLASSIFY] = &outputs.classifier,
            [GSC_STAGE_SCORE] = &outputs.score,
        };
        if (steps >> i & 1)
            *places[step->stage] = &run->steps[i].output;
    }
    return outputs;
}

/* Two CPU kernels can build different trees from one recipe, so an entry also records which
 * inputs it was made from. Transient inputs are left out, since they may not be loaded. */
json_t *gsc_input_digests(const gsc_run *run, size_t step) {
    json_t *digests = json_object();
    for (size_t input = 0; input < step; input++)
        if (gsc_step_takes(run->plan, step, input) && !run->plan->steps[input].transient) {
            const gsc_hash digest = gsc_array_set_digest(&run->steps[input].output);
            json_object_set_new(digests, run->plan->steps[input].name, json_string(digest.hex));
        }
    return digests;
}

/* A key covers the content of images and not their names, so a cached output gives only a row. */
json_t *gsc_run_warnings(const gsc_run *run, size_t step) {
    const json_t *metadata = run->steps[step].output.metadata;
    json_t *warnings = json_array();
    json_array_extend(warnings, json_object_get(metadata, "warnings"));
    static const struct {
        const char *count, *first, *text;
    } kinds[] = {{"too_small", "first_too_small", "too small for a descriptor have a zero vector"},
                 {"blank", "first_blank", "that are blank, with one colour all over"}};
    const gsc_dataset *dataset = run->plan->checked->dataset;
    const gsc_split split = run->plan->steps[step].split;
    const gsc_item_range range = gsc_dataset_split(dataset, split);
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        const size_t count = (size_t)json_integer_value(json_object_get(metadata, kinds[k].count));
        const size_t row = (size_t)json_integer_value(json_object_get(metadata, kinds[k].first));
        if (count && row < range.count)
            json_array_append_new(
                warnings, json_sprintf("%s images %s: %zu, the first '%s'", gsc_split_name(split),
                                       kinds[k].text, count, dataset->items[range.first + row].id));
    }
    return warnings;
}

void gsc_run_warn(const gsc_run *run, size_t step) {
    g_autoptr(json_t) warnings = gsc_run_warnings(run, step);
    for (size_t i = 0; i < json_array_size(warnings); i++)
        gsc_warn(run->plan->context, "%s", json_string_value(json_array_get(warnings, i)));
}

gsc_stage_job gsc_job_of(gsc_run *run, size_t step) {
    const gsc_plan *plan = run->plan;
    return (gsc_stage_job){plan->context,
                           &plan->steps[step],
                           gsc_config_seen_by(&plan->config, plan->steps[step].stage),
                           gsc_outputs_of(run, plan->steps[step].inputs),
                           .output = &run->steps[step].output,
                           .plan = plan};
}

bool gsc_stage_run(const gsc_stage_job *job, GError **error) {
    static gsc_stage_function *const stages[] = {
        gsc_stage_sample,   gsc_stage_tree,     gsc_stage_dictionary, gsc_stage_encode,
        gsc_stage_compress, gsc_stage_classify, gsc_stage_score};
    return stages[job->step->stage](job, error);
}

/* A step that has to be computed, for as long as its cache entry is locked. */
typedef struct {
    gsc_run *run;
    size_t step;
    gsc_cache_entry entry;
    gsc_lock lock;
    char *folder; /* of the checkpoint */
    gsc_checkpoint checkpoint;
    gsc_dataset labelled; /* without the items of the splits after the step's */
} task;

static void clear_task(task *t) {
    json_decref(t->entry.inputs);
    gsc_lock_release(&t->lock);
    g_free(t->folder);
    *t = (task){0};
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(task, clear_task)

/* Loads the step's output, or else locks its entry; see gsc_cache_claim. */
static bool claim(task *t, gsc_run *run, size_t step, bool wait, GError **error) {
    *t = (task){run, step, .entry = entry_of(run->plan, step, gsc_input_digests(run, step))};
    t->folder = gsc_cache_path(&t->entry, GSC_CACHE_CHECKPOINT);
    const double started = gsc_seconds();
    const bool done = gsc_cache_claim(&t->entry, wait, &run->steps[step].output, &t->lock, error);
    run->steps[step].seconds += gsc_seconds() - started;
    return done;
}

/* Starts the step's clock, and returns its stage's job. Its inputs must have been obtained. */
static gsc_stage_job begin(task *t) {
    const gsc_plan *plan = t->run->plan;
    const gsc_step *step = &plan->steps[t->step];
    t->run->steps[t->step].computed = true;
    t->checkpoint = (gsc_checkpoint){plan->context, t->folder, gsc_cache_origin(&t->entry),
                                     .since = gsc_seconds()};
    gsc_stage_job job = gsc_job_of(t->run, t->step);
    job.checkpoint = &t->checkpoint;
    if (step->images)
        job.images = gsc_checked_images(plan->checked, step->split);
    if (step->labels) {
        const gsc_item_range last = gsc_dataset_split(plan->checked->dataset, step->split);
        t->labelled = *plan->checked->dataset;
        t->labelled.item_count = last.first + last.count;
        job.labelled = &t->labelled;
    }
    return job;
}

/* Stores the output, or else moves the stage's failure to `error`. */
static bool finish(const task *t, GError *failure, GError **error) {
    gsc_step_state *state = &t->run->steps[t->step];
    if (failure) {
        g_propagate_prefixed_error(error, failure, "%s: ", t->run->plan->steps[t->step].name);
        return false;
    }
    const double seconds = gsc_checkpoint_seconds(&t->checkpoint);
    state->seconds += seconds - t->checkpoint.resumed;
    gsc_array_set_note(&state->output, "seconds", json_real(seconds));
    gsc_array_set_note(&state->output, "recipe", gsc_step_recipe(t->run->plan, t->step));
    return gsc_cache_store(&t->entry, &state->output, error);
}

static bool obtain(gsc_run *run, size_t step, GError **error) {
    if (run->steps[step].output.metadata)
        return true;
    g_auto(task) t = {0};
    if (!claim(&t, run, step, true, error))
        return false;
    if (t.lock.open) {
        for (size_t input = 0; input < step; input++)
            if (gsc_step_takes(run->plan, step, input) && !obtain(run, input, error))
                return false;
        const gsc_stage_job job = begin(&t);
        gsc_tell(job.context, GSC_LEVEL_DETAIL, "%s: started", job.step->name);
        GError *failure = gsc_progress_start(job.context, job.step->name, 0).failure;
        if (!failure)
            gsc_stage_run(&job, &failure);
        if (!finish(&t, failure, error))
            return false;
    }
    gsc_run_warn(run, step);
    gsc_tell(run->plan->context, GSC_LEVEL_STAGE,
             run->steps[step].computed ? "%s: done in %.1f s" : "%s: cached",
             run->plan->steps[step].name, run->steps[step].seconds);
    return true;
}

/* A damaged image should stop a run before learning and coding. Sampling decodes the training
 * images at once, and a run without a dictionary does little more than decode. */
static bool decode_ahead(const gsc_plan *plan, GError **error) {
    bool slow = false;
    for (size_t i = 0; i < plan->count; i++) {
        const gsc_step *step = &plan->steps[i];
        slow |= step->stage == GSC_STAGE_DICTIONARY;
        if (slow && step->images && step->split != GSC_SPLIT_TRAIN &&
            gsc_step_status_of(plan, i) == GSC_WILL_RUN &&
            !gsc_checked_decode(plan->checked, plan->context, step->split, error))
            return false;
    }
    return true;
}

/* Whether the matrices of step `earlier` are large, and of no more use once step `done` is. The
 * pictures of words are made from the training vectors. */
static bool is_spent(const gsc_plan *plan, size_t earlier, size_t done) {
    const gsc_step *step = &plan->steps[earlier];
    if (step->transient)
        return !gsc_step_takes(plan, done + 1, earlier);
    return step->stage == GSC_STAGE_ENCODE && plan->steps[done].stage == GSC_STAGE_CLASSIFY &&
           (step->split != GSC_SPLIT_TRAIN || !gsc_traits_of(&plan->config)->makes_code);
}

static bool execute(gsc_run *run, size_t steps, GError **error) {
    const gsc_plan *plan = run->plan;
    if (run->failure) {
        g_propagate_error(error, g_steal_pointer(&run->failure));
        return false;
    }
    if (!decode_ahead(plan, error))
        return false;
    for (size_t i = 0; i < steps; i++) {
        if (is_wanted(plan, i) && !obtain(run, i, error))
            return false;
        for (size_t earlier = 0; i + 1 < plan->count && earlier < i; earlier++)
            if (is_spent(plan, earlier, i))
                gsc_array_set_drop_matrices(&run->steps[earlier].output);
        malloc_trim(0); /* the heap would keep the memory of a stage's many vectors */
    }
    return true;
}

bool gsc_run_execute(gsc_run *run, GError **error) {
    return execute(run, run->plan->count, error);
}

/* The index of the step that encodes a split, or the plan's count if it stops before that. */
static size_t encode_step(const gsc_plan *plan, gsc_split split) {
    size_t i = 0;
    while (i < plan->count &&
           (plan->steps[i].stage != GSC_STAGE_ENCODE || plan->steps[i].split != split))
        i++;
    return i;
}

bool gsc_run_prepare_pass(gsc_run *run, GError **error) {
    return execute(run, encode_step(run->plan, GSC_SPLIT_TRAIN), error);
}

/* A step that another process or an earlier run has locked is left for gsc_run_execute. */
void gsc_runs_share_pass(gsc_run *const *runs, size_t count, gsc_split split) {
    g_autofree task *tasks = g_new0(task, count);
    g_autofree gsc_stage_job *jobs = g_new(gsc_stage_job, count);
    g_autofree GError **failures = g_new0(GError *, count);
    size_t taken = 0;
    for (size_t i = 0; i < count; i++) {
        gsc_run *run = runs[i];
        const size_t step = encode_step(run->plan, split);
        if (run->failure || step == run->plan->count)
            continue;
        if (claim(&tasks[taken], run, step, false, &run->failure) && tasks[taken].lock.open) {
            taken++;
        } else {
            clear_task(&tasks[taken]);
            gsc_array_set_clear(&run->steps[step].output);
        }
    }
    for (size_t first = 0, end = 0; first < taken;) {
        for (size_t i = first; i < taken; i++)
            jobs[i] = begin(&tasks[i]);
        end += gsc_encode_jobs(jobs + first, taken - first, failures + first);
        for (; first < end; first++) {
            finish(&tasks[first], failures[first], &tasks[first].run->failure);
            gsc_array_set_clear(jobs[first].output);
            clear_task(&tasks[first]);
        }
    }
}

void gsc_run_clear(gsc_run *run) {
    for (size_t i = 0; i < GSC_STEP_LIMIT; i++)
        gsc_array_set_clear(&run->steps[i].output);
    gsc_array_set_clear(&run->illustrations);
    g_clear_error(&run->failure);
}
