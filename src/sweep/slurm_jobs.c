#include "sweep/slurm_jobs.h"

#include "formats/result_files.h"
#include "kernels/cpu.h"
#include "system/installed.h"

char *gsc_job_path(const char *path) {
    g_autofree char *here = g_get_current_dir();
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(here, path, NULL);
}

static void append_path(GString *script, const char *variable, const char *path) {
    g_autofree char *absolute = gsc_job_path(path);
    g_autofree char *quoted = g_shell_quote(absolute);
    g_string_append_printf(script, "%s=%s\n", variable, quoted);
}

/* Users' text enters a script only here, quoted, and after the first command, at which sbatch stops
 * looking for options. */
static char *preamble_of(const gsc_sweep *sweep, const char *program) {
    GString *script = g_string_new(GSC_JOB_START);
    append_path(script, "gsc", program);
    append_path(script, "sweep", sweep->folder);
    append_path(script, "cache", sweep->context->cache);
    append_path(script, "start", "");
    g_string_append(script, "cd \"$start\"\n");
    return g_string_free(script, false);
}

static gsc_job job_new(const char *name, const char *preamble, const char *start) {
    return (gsc_job){name, g_ptr_array_new_with_free_func(g_free),
                     g_ptr_array_new_with_free_func(g_free),
                     g_string_append(g_string_new(preamble), start)};
}

static void job_clear(gsc_job *job) {
    g_ptr_array_unref(job->tasks);
    g_ptr_array_unref(job->awaited);
    g_string_free(job->script, true);
}

/* Makes the next job wait for the work of that name, and adds a task for it unless there is one in
 * the queue. Returns whether it did. */
static bool add_task(const gsc_queue *queue, gsc_job *job, gsc_job *next, const char *name,
                     const gsc_point *point, gsc_stage until) {
    if (g_ptr_array_find_with_equal_func(next->awaited, name, g_str_equal, NULL))
        return false;
    const bool queued = gsc_queue_find(queue, name);
    g_ptr_array_insert(next->awaited, queued ? 0 : -1, g_strdup(name));
    if (queued)
        return false;
    g_ptr_array_add(job->tasks, g_strdup(name));
    g_string_append_printf(job->script, "%u) point=%s until=%s ;;\n", job->tasks->len, point->name,
                           gsc_stage_names[until]);
    return true;
}

static bool is_shared(const GPtrArray *points, const gsc_point *point, const gsc_step *step) {
    for (size_t i = 0; i < points->len; i++) {
        const gsc_point *other = points->pdata[i];
        for (size_t k = 0; other != point && k < other->plan.count; k++)
            if (gsc_hash_equal(other->plan.steps[k].key, step->key))
                return true;
    }
    return false;
}

/* A task for the last step that each point shares with another. No --until stops at the test
 * vectors, so those are left to the points, which take turns at the cache's lock. */
static void add_shared(const gsc_jobs *jobs, gsc_job *shared, gsc_job *next) {
    for (size_t i = 0; i < jobs->points->len; i++) {
        const gsc_point *point = jobs->points->pdata[i];
        for (size_t k = point->plan.count; k-- > 0;) {
            const gsc_step *step = &point->plan.steps[k];
            if (step->split == GSC_SPLIT_TEST || !is_shared(jobs->points, point, step) ||
                gsc_step_status_of(&point->plan, k) != GSC_WILL_RUN)
                continue;
            add_task(&jobs->queue, shared, next, step->key.hex, point, step->stage);
            break;
        }
    }
}

/* The script records a failure, because gsc cannot do so if it is killed for lack of memory. */
static const char point_ending[] =
    " -o \"$sweep/$point\" || {\n"
    "    echo \"exit status $? in Slurm's task ${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID;"
    " see its log\" \\\n"
    "        >\"$sweep/$point/" GSC_FAILURE_FILE "\"\n"
    "    exit 1\n"
    "}";

static void end_array(const gsc_job *job, gsc_kernel kernel, const char *ending) {
    g_string_append_printf(job->script,
                           "esac\n"
                           "\"$gsc\" run \"$sweep/" GSC_SLURM_FOLDER "/$point.yaml\" "
                           "--until \"$until\" --cache \"$cache\" \\\n"
                           "    --kernel %s --threads \"$SLURM_CPUS_ON_NODE\"%s\n",
                           gsc_kernel_names[kernel], ending);
}

static void keep_job(gsc_jobs *jobs, gsc_job job, bool needed) {
    if (needed)
        jobs->list[jobs->count++] = job;
    else
        job_clear(&job);
}

bool gsc_jobs_plan(gsc_jobs *jobs, const gsc_sweep *sweep, gsc_kernel kernel, GError **error) {
    if (!gsc_queue_read(&jobs->queue, sweep, error))
        return false;
    g_autofree char *program = gsc_installed_program(error);
    if (!program)
        return false;
    g_autofree char *preamble = preamble_of(sweep, program);
    gsc_job shared = job_new("shared", preamble, "case $SLURM_ARRAY_TASK_ID in\n"),
            own = job_new("points", shared.script->str, ""),
            report = job_new("report", preamble, "\"$gsc\" report \"$sweep\"\n");
    bool followed = true;
    jobs->points = g_ptr_array_new();
    for (size_t i = 0; i < sweep->points->len; i++) {
        const gsc_point *point = gsc_sweep_point(sweep, i);
        const gsc_stage until = point->plan.until;
        g_autofree char *name = g_strjoin(" ", point->name, gsc_stage_names[until], NULL);
        if (!gsc_point_needs_run(point))
            continue;
        followed &= gsc_queue_is_followed(&jobs->queue, name);
        if (add_task(&jobs->queue, &own, &report, name, point, until))
            g_ptr_array_add(jobs->points, (void *)point);
        else
            jobs->queued++;
    }
    add_shared(jobs, &shared, &own);
    end_array(&shared, kernel, "");
    end_array(&own, kernel, point_ending);
    keep_job(jobs, shared, shared.tasks->len);
    keep_job(jobs, own, own.tasks->len);
    keep_job(jobs, report, !followed || !jobs->queued);
    return true;
}

void gsc_jobs_clear(gsc_jobs *jobs) {
    gsc_queue_clear(&jobs->queue);
    g_clear_pointer(&jobs->points, g_ptr_array_unref);
    for (size_t i = 0; i < jobs->count; i++)
        job_clear(&jobs->list[i]);
}
