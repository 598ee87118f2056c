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
static gsc_job job_new(const char *name, const gsc_sweep *sweep, const char *program,
                       const char *first_line) {
    GString *script = g_string_new(GSC_JOB_START);
    append_path(script, "gsc", program);
    append_path(script, "sweep", sweep->folder);
    append_path(script, "cache", sweep->context->cache);
    append_path(script, "start", "");
    g_string_append_printf(script, "cd \"$start\"\n%s\n", first_line);
    return (gsc_job){name, .work = g_ptr_array_new_with_free_func(g_free), .script = script};
}

/* Adds the work of that name, with a task unless one is in the queue. Returns whether it got one.
 */
static bool add_work(const json_t *queue, gsc_job *job, const char *name, const gsc_point *point,
                     gsc_stage until) {
    if (g_ptr_array_find_with_equal_func(job->work, name, g_str_equal, NULL))
        return false;
    const bool queued = json_object_get(queue, name);
    g_ptr_array_insert(job->work, queued ? 0 : -1, g_strdup(name));
    if (!queued)
        g_string_append_printf(job->script, "%zu) point=%s until=%s ;;\n", ++job->tasks,
                               point->name, gsc_stage_names[until]);
    return !queued;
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
static void add_shared(const gsc_jobs *jobs, gsc_job *shared) {
    for (size_t i = 0; i < jobs->points->len; i++) {
        const gsc_point *point = jobs->points->pdata[i];
        for (size_t k = point->plan.count; k-- > 0;) {
            const gsc_step *step = &point->plan.steps[k];
            if (step->split == GSC_SPLIT_TEST || !is_shared(jobs->points, point, step) ||
                gsc_step_status_of(&point->plan, k) != GSC_WILL_RUN)
                continue;
            add_work(jobs->queue, shared, step->key.hex, point, step->stage);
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

static void end_array(gsc_job *job, gsc_kernel kernel, const char *ending) {
    job->needed = job->tasks;
    g_string_append_printf(job->script,
                           "esac\n"
                           "\"$gsc\" run \"$sweep/" GSC_SLURM_FOLDER "/$point.yaml\" "
                           "--until \"$until\" --cache \"$cache\" \\\n"
                           "    --kernel %s --threads \"$SLURM_CPUS_ON_NODE\"%s\n",
                           gsc_kernel_names[kernel], ending);
}

bool gsc_jobs_plan(gsc_jobs *jobs, const gsc_sweep *sweep, gsc_kernel kernel, GError **error) {
    g_autofree char *program = gsc_installed_program(error);
    json_t *queue = program ? gsc_queue_read(sweep->folder, error) : NULL;
    if (!queue)
        return false;
    *jobs = (gsc_jobs){queue,
                       g_ptr_array_new(),
                       {job_new("shared", sweep, program, "case $SLURM_ARRAY_TASK_ID in"),
                        job_new("points", sweep, program, "case $SLURM_ARRAY_TASK_ID in"),
                        job_new("report", sweep, program, "\"$gsc\" report \"$sweep\"")}};
    gsc_job *own = &jobs->list[GSC_JOB_POINTS], *report = &jobs->list[GSC_JOB_REPORT];
    for (size_t i = 0; i < sweep->points->len; i++) {
        const gsc_point *point = gsc_sweep_point(sweep, i);
        if (!gsc_point_needs_run(point))
            continue;
        g_autofree char *name =
            g_strjoin(" ", point->name, gsc_stage_names[point->plan.until], NULL);
        g_autofree char *follower = g_strconcat("after ", gsc_json_get_text(queue, name), NULL);
        report->needed |= !json_object_get(queue, follower);
        if (add_work(queue, own, name, point, point->plan.until))
            g_ptr_array_add(jobs->points, (void *)point);
    }
    report->needed |= !own->work->len;
    add_shared(jobs, &jobs->list[GSC_JOB_SHARED]);
    end_array(&jobs->list[GSC_JOB_SHARED], kernel, "");
    end_array(own, kernel, point_ending);
    return true;
}

void gsc_jobs_clear(gsc_jobs *jobs) {
    for (size_t i = 0; jobs->queue && i < GSC_JOB_COUNT; i++) {
        g_ptr_array_unref(jobs->list[i].work);
        g_string_free(jobs->list[i].script, true);
    }
    g_clear_pointer(&jobs->points, g_ptr_array_unref);
    json_decref(jobs->queue);
}
