#include "sweep/slurm.h"

#include "sweep/slurm_jobs.h"
#include "system/file.h"
#include "system/folder.h"

static bool add_option(gsc_slurm *slurm, const char *word, GError **error) {
    if (g_regex_match_simple("^--array=%[1-9][0-9]*$", word, 0, 0)) {
        g_free(slurm->throttle);
        slurm->throttle = g_strdup(strchr(word, '%'));
        return true;
    }
    if (g_regex_match_simple("^(-a|--ar|--wr)", word, G_REGEX_RAW, 0))
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "--sbatch: gsc writes the scripts and sets the array, so '%s' cannot be "
                          "given; --array=%%N runs at most N tasks at a time",
                          word);
    g_ptr_array_add(slurm->options, g_strdup(word));
    return true;
}

bool gsc_slurm_parse(gsc_slurm *slurm, char *const *texts, GError **error) {
    slurm->options = g_ptr_array_new_with_free_func(g_free);
    for (; texts && *texts; texts++) {
        g_auto(GStrv) words = NULL;
        if (!g_shell_parse_argv(*texts, NULL, &words, NULL) || words[0][0] != '-')
            return gsc_refuse(error, GSC_FAILURE_USAGE,
                              "--sbatch takes options as a shell would, such as '--time=60 "
                              "--mem=4G', not '%s'",
                              *texts);
        for (char **word = words; *word; word++)
            if (!add_option(slurm, *word, error))
                return false;
    }
    return true;
}

void gsc_slurm_clear(gsc_slurm *slurm) {
    g_clear_pointer(&slurm->options, g_ptr_array_unref);
    g_clear_pointer(&slurm->throttle, g_free);
}

/* Slurm reads a log's path as a pattern, in which a backslash turns off the tasks' numbers. */
static char *slurm_folder(const gsc_sweep *sweep, GError **error) {
    g_autofree char *sweep_path = gsc_job_path(sweep->folder);
    if (!strchr(sweep_path, '\\'))
        return g_build_filename(sweep_path, GSC_SLURM_FOLDER, NULL);
    gsc_refuse(error, GSC_FAILURE_USAGE,
               "Slurm cannot write logs under %s, which holds a backslash; choose another -o",
               sweep_path);
    return NULL;
}

static char *log_option(const char *folder, const gsc_job *job) {
    g_autoptr(GString) pattern = g_string_new(folder);
    g_string_replace(pattern, "%", "%%", 0);
    return g_strdup_printf("--output=%s/%s-%s.log", pattern->str, job->name,
                           job->tasks->len ? "%A_%a" : "%j");
}

/* Of two options the later wins, so the user's replace the name and the log, and a dependency of
 * theirs holds back the first job. With afterany, no failure strands the jobs that follow. */
static GStrv command_of(const gsc_slurm *slurm, const char *folder, const gsc_job *job,
                        const gsc_queue *queue) {
    GPtrArray *words = g_ptr_array_new();
    g_ptr_array_add(words, g_strdup("sbatch"));
    g_ptr_array_add(words, g_strdup("--parsable"));
    g_ptr_array_add(words, g_strconcat("--job-name=gsc-", job->name, NULL));
    g_ptr_array_add(words, log_option(folder, job));
    for (size_t i = 0; i < slurm->options->len; i++)
        g_ptr_array_add(words, g_strdup(slurm->options->pdata[i]));
    if (job->tasks->len)
        g_ptr_array_add(words, g_strdup_printf("--array=1-%u%s", job->tasks->len,
                                               slurm->throttle ? slurm->throttle : ""));
    gsc_queue_await(queue, job->awaited, words);
    g_ptr_array_add(words, g_strdup_printf("%s/%s.sh", folder, job->name));
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, false);
}

static void append_queued(GString *text, const gsc_jobs *jobs) {
    if (jobs->queued)
        g_string_append_printf(text, "points already in the queue: %zu\n", jobs->queued);
}

char *gsc_slurm_dry_run(const gsc_slurm *slurm, const gsc_sweep *sweep, GError **error) {
    g_auto(gsc_jobs) jobs = {0};
    g_autofree char *folder = slurm_folder(sweep, error);
    if (!folder || !gsc_jobs_plan(&jobs, sweep, slurm->kernel, error))
        return NULL;
    GString *text = g_string_new(NULL);
    append_queued(text, &jobs);
    for (size_t i = 0; i < jobs.count; i++) {
        g_auto(GStrv) command = command_of(slurm, folder, &jobs.list[i], &jobs.queue);
        gsc_queue_add(&jobs.queue, &jobs.list[i], "JOB_ABOVE", "");
        g_string_append(text, "\n$");
        for (char **word = command; *word; word++) {
            const bool plain =
                g_regex_match_simple("^[-A-Za-z0-9_=%:,./]+\\z", *word, G_REGEX_RAW, 0);
            g_autofree char *shown = plain ? g_strdup(*word) : g_shell_quote(*word);
            g_string_append_printf(text, " %s", shown);
        }
        g_string_append_printf(text, "\n%s", jobs.list[i].script->str);
    }
    return g_string_free(text, false);
}

/* Refuses to overwrite a script that gsc did not write, since users have slurm folders too. */
static bool check_replaceable(const char *folder, const gsc_job *job, GError **error) {
    g_autofree char *path = g_strdup_printf("%s/%s.sh", folder, job->name);
    size_t size = 0;
    g_autofree char *script = gsc_file_read(path, G_MAXINT, &size, NULL);
    return !g_file_test(path, G_FILE_TEST_EXISTS) ||
           (script && g_str_has_prefix(script, GSC_JOB_START "gsc='")) ||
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
static bool submit(GStrv command, const gsc_job *job, gsc_queue *queue, GString *submitted,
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
    g_autoptr(GRegex) last = g_regex_new("\\A.*^ *([0-9]+)(?|;([!-~]+)|())[ \r]*$",
                                         G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(last, answer, 0, &match))
        return gsc_refuse(error, GSC_FAILURE_WORK,
                          "sbatch gave no number for the %s job; look for it with squeue before "
                          "you try again",
                          job->name);
    g_autofree char *number = g_match_info_fetch(match, 1), *cluster = g_match_info_fetch(match, 2);
    g_string_append_printf(submitted, "%s: job %s%s%s, tasks: %u\n", job->name, number,
                           *cluster ? " in " : "", cluster, MAX(job->tasks->len, 1));
    gsc_queue_add(queue, job, number, cluster);
    return gsc_queue_save(queue, error);
}

bool gsc_slurm_submit(const gsc_slurm *slurm, const gsc_sweep *sweep, GString *submitted,
                      GError **error) {
    g_auto(gsc_jobs) jobs = {0};
    g_autofree char *folder = slurm_folder(sweep, error);
    if (!folder || !gsc_jobs_plan(&jobs, sweep, slurm->kernel, error) ||
        !gsc_folder_make(folder, error))
        return false;
    for (size_t i = 0; i < jobs.count; i++)
        if (!check_replaceable(folder, &jobs.list[i], error))
            return false;
    append_queued(submitted, &jobs);
    for (size_t i = 0; i < sweep->points->len; i++)
        if (!gsc_point_needs_run(gsc_sweep_point(sweep, i)))
            gsc_point_mend_report(gsc_sweep_point(sweep, i));
    for (size_t i = 0; i < jobs.points->len; i++) {
        const gsc_point *point = jobs.points->pdata[i];
        g_autofree char *yaml = gsc_config_to_yaml(&point->plan.config);
        if (!gsc_point_make_way(point, error) || !save(folder, point->name, "yaml", yaml, error))
            return false;
    }
    for (const gsc_job *job = jobs.list; job < jobs.list + jobs.count; job++) {
        g_auto(GStrv) command = command_of(slurm, folder, job, &jobs.queue);
        if (!save(folder, job->name, "sh", job->script->str, error) ||
            !submit(command, job, &jobs.queue, submitted, error))
            return false;
    }
    return true;
}
