/* The jobs' scripts call `gsc run` on a saved config for each point, so that a file edited while
 * the jobs wait changes nothing. */
#include "sweep/slurm.h"

#include "formats/result_files.h"
#include "kernels/cpu.h"
#include "system/file.h"

#define SLURM_FOLDER "slurm"
#define JOB_START "#!/bin/sh\nset -eu\n"

/* Each waits for the work of the one before. */
enum { JOB_SHARED, JOB_POINTS, JOB_REPORT, JOB_COUNT };

typedef struct {
    const char *name;
    bool needed;
    GPtrArray *work; /* a name for each piece, starting with those that are in the queue already */
    size_t tasks;    /* the number of the others; 0 if the job is no array */
    GString *script;
} slurm_job;

typedef struct {
    json_t *queue;
    GPtrArray *points; /* those that get a task */
    slurm_job list[JOB_COUNT];
} job_set;

static void job_set_clear(job_set *jobs) {
    for (size_t i = 0; jobs->queue && i < JOB_COUNT; i++) {
        g_ptr_array_unref(jobs->list[i].work);
        g_string_free(jobs->list[i].script, true);
    }
    g_clear_pointer(&jobs->points, g_ptr_array_unref);
    json_decref(jobs->queue);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job_set, job_set_clear)

/* Any ".." stays, since it may follow a link. */
static char *absolute_path(const char *path) {
    g_autofree char *here = g_get_current_dir();
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(here, path, NULL);
}

static void append_path(GString *script, const char *variable, const char *path) {
    g_autofree char *absolute = absolute_path(path);
    g_autofree char *quoted = g_shell_quote(absolute);
    g_string_append_printf(script, "%s=%s\n", variable, quoted);
}

/* Users' text enters a script only here, quoted, and after the first command, at which sbatch stops
 * looking for options. */
static slurm_job job_new(const char *name, const gsc_sweep *sweep, const char *program,
                         const char *first_line) {
    GString *script = g_string_new(JOB_START);
    append_path(script, "gsc", program);
    append_path(script, "sweep", sweep->folder);
    append_path(script, "cache", sweep->context->cache);
    append_path(script, "start", "");
    g_string_append_printf(script, "cd \"$start\"\n%s\n", first_line);
    return (slurm_job){name, .work = g_ptr_array_new_with_free_func(g_free), .script = script};
}

/* Adds the work of that name, with a task unless one is in the queue. Returns whether it got one.
 */
static bool add_work(const json_t *queue, slurm_job *job, const char *name, const gsc_point *point,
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
static void add_shared(const job_set *jobs, slurm_job *shared) {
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

static void end_array(slurm_job *job, gsc_kernel kernel, const char *ending) {
    job->needed = job->tasks;
    g_string_append_printf(job->script,
                           "esac\n"
                           "\"$gsc\" run \"$sweep/" SLURM_FOLDER "/$point.yaml\" "
                           "--until \"$until\" --cache \"$cache\" \\\n"
                           "    --kernel %s --threads \"$SLURM_CPUS_ON_NODE\"%s\n",
                           gsc_kernel_names[kernel], ending);
}

static bool plan_jobs(job_set *jobs, const gsc_sweep *sweep, gsc_kernel kernel, GError **error) {
    g_autofree char *program = gsc_installed_program(error);
    json_t *queue = program ? gsc_queue_read(sweep->folder, error) : NULL;
    if (!queue)
        return false;
    *jobs = (job_set){queue,
                      g_ptr_array_new(),
                      {job_new("shared", sweep, program, "case $SLURM_ARRAY_TASK_ID in"),
                       job_new("points", sweep, program, "case $SLURM_ARRAY_TASK_ID in"),
                       job_new("report", sweep, program, "\"$gsc\" report \"$sweep\"")}};
    slurm_job *own = &jobs->list[JOB_POINTS], *report = &jobs->list[JOB_REPORT];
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
    add_shared(jobs, &jobs->list[JOB_SHARED]);
    end_array(&jobs->list[JOB_SHARED], kernel, "");
    end_array(own, kernel, point_ending);
    return true;
}

static bool is_throttle(const char *word) {
    return g_regex_match_simple("^--array=%[1-9][0-9]*$", word, G_REGEX_RAW, 0);
}

static bool add_options(GStrvBuilder *options, const char *text, GError **error) {
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(text, NULL, &words, NULL) || words[0][0] != '-')
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "--sbatch takes options as a shell would, such as '--time=60 --mem=4G', "
                          "not '%s'",
                          text);
    for (char **word = words; *word; word++)
        if (g_regex_match_simple("^(-a|--ar|--wr)", *word, G_REGEX_RAW, 0) && !is_throttle(*word))
            return gsc_refuse(error, GSC_FAILURE_USAGE,
                              "--sbatch: gsc writes the scripts and sets the array, so '%s' cannot "
                              "be given; --array=%%N runs at most N tasks at a time",
                              *word);
    g_strv_builder_addv(options, (const char **)words);
    return true;
}

GStrv gsc_slurm_options(char *const *texts, GError **error) {
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    for (; texts && *texts; texts++)
        if (!add_options(options, *texts, error))
            return NULL;
    return g_strv_builder_end(options);
}

/* A job's number means nothing in another cluster, so only the last task's cluster counts. With
 * afterany, no failure strands the jobs that follow. */
static void await(const json_t *queue, const GPtrArray *work, GPtrArray *words) {
    const char *cluster = NULL;
    g_autoptr(GString) jobs = g_string_new(":");
    for (size_t i = work->len; i-- > 0;) {
        const char *task = gsc_json_get_text(queue, work->pdata[i]);
        const char *place = task + strcspn(task, ";");
        const char *end = g_strrstr_len(task, place - task, "_");
        g_autofree char *job = g_strdup_printf(":%.*s:", (int)((end ? end : place) - task), task);
        cluster = cluster ? cluster : place;
        if (g_str_equal(place, cluster) && !strstr(jobs->str, job))
            g_string_append(jobs, job + 1);
    }
    if (cluster && *cluster)
        g_ptr_array_add(words, g_strconcat("--clusters=", cluster + 1, NULL));
    if (cluster)
        g_ptr_array_add(
            words, g_strdup_printf("--dependency=afterany%.*s", (int)jobs->len - 1, jobs->str));
}

/* Of two options the later wins, so the user's replace the name and the log, and a dependency of
 * theirs holds back the first job. */
static GStrv command_of(const job_set *jobs, const slurm_job *job, GStrv options,
                        const char *folder) {
    g_autoptr(GString) logs = g_string_new(folder);
    g_string_replace(logs, "%", "%%", 0);
    GPtrArray *words = g_ptr_array_new();
    g_ptr_array_add(words, g_strdup("sbatch"));
    g_ptr_array_add(words, g_strdup("--parsable"));
    g_ptr_array_add(words, g_strconcat("--job-name=gsc-", job->name, NULL));
    g_ptr_array_add(words, g_strdup_printf("--output=%s/%s-%s.log", logs->str, job->name,
                                           job->tasks ? "%A_%a" : "%j"));
    const char *throttle = "";
    for (; *options; options++)
        if (is_throttle(*options))
            throttle = strchr(*options, '%');
        else
            g_ptr_array_add(words, g_strdup(*options));
    if (job->tasks)
        g_ptr_array_add(words, g_strdup_printf("--array=1-%zu%s", job->tasks, throttle));
    if (job > jobs->list)
        await(jobs->queue, job[-1].work, words);
    g_ptr_array_add(words, g_strdup_printf("%s/%s.sh", folder, job->name));
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, false);
}

/* `place` is ";CLUSTER", or "" for the local one. */
static void enqueue(json_t *queue, const slurm_job *job, const char *number, const char *place) {
    for (size_t i = 0; i < job->tasks; i++)
        json_object_set_new(queue, job->work->pdata[job->work->len - job->tasks + i],
                            json_sprintf("%s_%zu%s", number, i + 1, place));
    for (size_t i = 0; !job->tasks && i < job[-1].work->len; i++) {
        g_autofree char *follower =
            g_strconcat("after ", gsc_json_get_text(queue, job[-1].work->pdata[i]), NULL);
        json_object_set_new(queue, follower, json_sprintf("%s%s", number, place));
    }
}

static void show(GStrv command, const slurm_job *job, json_t *queue, GString *text) {
    g_string_append(text, "\n$");
    for (; *command; command++) {
        const bool plain =
            g_regex_match_simple("^[-A-Za-z0-9_=%:,./]+\\z", *command, G_REGEX_RAW, 0);
        g_autofree char *shown = plain ? g_strdup(*command) : g_shell_quote(*command);
        g_string_append_printf(text, " %s", shown);
    }
    g_string_append_printf(text, "\n%s", job->script->str);
    enqueue(queue, job, "JOB_ABOVE", "");
}

/* Refuses to overwrite a script that gsc did not write, since users have slurm folders too. */
static bool check_replaceable(const char *folder, const slurm_job *job, GError **error) {
    g_autofree char *path = g_strdup_printf("%s/%s.sh", folder, job->name);
    size_t size = 0;
    g_autofree char *script = gsc_file_read(path, G_MAXINT, &size, NULL);
    return !g_file_test(path, G_FILE_TEST_EXISTS) ||
           (script && g_str_has_prefix(script, JOB_START "gsc='")) ||
           gsc_refuse(error, GSC_FAILURE_USAGE,
                      "%s was not written by gsc; move it, or choose another -o", path);
}

static bool save(const char *folder, const char *name, const char *extension, const char *text,
                 GError **error) {
    g_autofree char *path = g_strdup_printf("%s/%s.%s", folder, name, extension);
    return gsc_file_write(path, &(gsc_file_part){text, strlen(text)}, 1, error);
}

/* sbatch answers "NUMBER" or "NUMBER;CLUSTER", and its own messages go to stderr. A site's wrapper
 * may print other lines around that. */
static bool submit(GStrv command, const slurm_job *job, json_t *queue, GString *text,
                   GError **error) {
    g_autofree char *answer = NULL;
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &answer, NULL, &status,
                      &cause)) {
        gsc_refuse(error, GSC_FAILURE_WORK, "--slurm needs sbatch: %s", cause->message);
        return false;
    }
    if (status != 0)
        return gsc_refuse(error, GSC_FAILURE_WORK, "sbatch did not queue the %s job", job->name);
    g_autoptr(GRegex) last = g_regex_new("\\A.*^ *([0-9]+)(;[!-~]+|)[ \r]*$",
                                         G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(last, answer, 0, &match))
        return gsc_refuse(error, GSC_FAILURE_WORK,
                          "sbatch gave no number for the %s job; look for it with squeue before "
                          "you try again",
                          job->name);
    g_autofree char *number = g_match_info_fetch(match, 1), *place = g_match_info_fetch(match, 2);
    g_string_append_printf(text, "%s: job %s%s%s, tasks: %zu\n", job->name, number,
                           *place ? " in " : "", *place ? place + 1 : "", MAX(job->tasks, 1));
    enqueue(queue, job, number, place);
    return true;
}

/* Readies the points' folders, and saves the configs of those that get a task. */
static bool prepare(const gsc_sweep *sweep, const job_set *jobs, const char *folder,
                    GError **error) {
    if (!gsc_folder_make(folder, error))
        return false;
    for (size_t i = 0; i < JOB_COUNT; i++)
        if (jobs->list[i].needed && !check_replaceable(folder, &jobs->list[i], error))
            return false;
    for (size_t i = 0; i < sweep->points->len; i++)
        if (!gsc_point_needs_run(gsc_sweep_point(sweep, i)))
            gsc_point_mend_report(gsc_sweep_point(sweep, i));
    for (size_t i = 0; i < jobs->points->len; i++) {
        const gsc_point *point = jobs->points->pdata[i];
        g_autofree char *yaml = gsc_config_to_yaml(&point->plan.config);
        if (!gsc_point_make_way(point, error) || !save(folder, point->name, "yaml", yaml, error))
            return false;
    }
    return true;
}

bool gsc_slurm_submit(const gsc_slurm *slurm, const gsc_sweep *sweep, bool dry_run, GString *text,
                      GError **error) {
    g_autofree char *sweep_path = absolute_path(sweep->folder);
    g_autofree char *folder = g_build_filename(sweep_path, SLURM_FOLDER, NULL);
    /* Slurm reads a log's path as a pattern, in which a backslash turns off the tasks' numbers. */
    if (strchr(folder, '\\'))
        return gsc_refuse(
            error, GSC_FAILURE_USAGE,
            "Slurm cannot write logs under %s, which holds a backslash; choose another -o",
            sweep_path);
    g_auto(gsc_lock) lock = {0};
    g_auto(job_set) jobs = {0};
    if ((!dry_run && !gsc_sweep_file_update(sweep, &lock, error)) ||
        !plan_jobs(&jobs, sweep, slurm->kernel, error) ||
        (!dry_run && !prepare(sweep, &jobs, folder, error)))
        return false;
    const size_t queued = jobs.list[JOB_POINTS].work->len - jobs.points->len;
    if (queued)
        g_string_append_printf(text, "points already in the queue: %zu\n", queued);
    for (const slurm_job *job = jobs.list; job < jobs.list + JOB_COUNT; job++) {
        if (!job->needed)
            continue;
        g_auto(GStrv) command = command_of(&jobs, job, slurm->options, folder);
        if (dry_run)
            show(command, job, jobs.queue, text);
        else if (!save(folder, job->name, "sh", job->script->str, error) ||
                 !submit(command, job, jobs.queue, text, error) ||
                 !gsc_queue_save(sweep->folder, jobs.queue, error))
            return false;
    }
    return true;
}
