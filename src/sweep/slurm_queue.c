#include "sweep/slurm_queue.h"

enum { FORMAT = 1 };

/* Variables such as SQUEUE_PARTITION would hide tasks, and SLURM_CLUSTERS would redirect the query.
 */
static GStrv unfiltered_environment(void) {
    GStrv environment = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "SQUEUE_") || g_str_equal(*name, "SLURM_CLUSTERS"))
            environment = g_environ_unsetenv(environment, *name);
    return environment;
}

/* The ids of the user's tasks in a cluster, where "" is the local one. squeue's own messages go to
 * stderr. */
static GStrv ask_for_tasks(const char *cluster, GError **error) {
    g_autofree char *answer = NULL;
    g_autofree char *where = *cluster ? g_strconcat("--clusters=", cluster, NULL) : NULL;
    const char *command[] = {"squeue",     "--me",        "--all", "--array",
                             "--noheader", "--format=%i", where,   NULL};
    g_auto(GStrv) environment = unfiltered_environment();
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (g_spawn_sync(NULL, (char **)command, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &answer,
                     NULL, &status, &cause) &&
        g_spawn_check_wait_status(status, &cause))
        return g_strsplit(answer, "\n", 0);
    gsc_refuse(error, GSC_FAILURE_WORK, "squeue did not say which points are queued%s%s: %s",
               where ? " in " : "", cluster, cause->message);
    return NULL;
}

bool gsc_queue_read(gsc_queue *queue, const gsc_sweep *sweep, GError **error) {
    *queue =
        (gsc_queue){g_build_filename(sweep->folder, ".gsc", "slurm.json", NULL), json_object()};
    if (!g_file_test(queue->path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(json_t) record = gsc_json_read(queue->path, FORMAT, error);
    g_autoptr(GHashTable) answers =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev);
    const char *name = NULL;
    json_t *task = NULL;
    json_object_foreach(json_object_get(record, "tasks"), name, task) {
        const char *text = json_is_string(task) ? json_string_value(task) : "";
        const size_t length = strcspn(text, ";");
        const char *cluster = text[length] ? text + length + 1 : "";
        g_autofree char *id = g_strndup(text, length);
        if (!g_hash_table_contains(answers, cluster))
            g_hash_table_insert(answers, g_strdup(cluster), ask_for_tasks(cluster, error));
        const char *const *live = g_hash_table_lookup(answers, cluster);
        if (!live)
            return false;
        if (*id && g_strv_contains(live, id))
            json_object_set(queue->tasks, name, task);
    }
    return record;
}

const char *gsc_queue_find(const gsc_queue *queue, const char *name) {
    return json_string_value(json_object_get(queue->tasks, name));
}

bool gsc_queue_is_followed(const gsc_queue *queue, const char *name) {
    g_autofree char *follower = g_strconcat("after ", gsc_queue_find(queue, name), NULL);
    return gsc_queue_find(queue, follower);
}

/* A job's number means nothing in another cluster, so only the last task's cluster counts. */
void gsc_queue_await(const gsc_queue *queue, const GPtrArray *names, GPtrArray *words) {
    const char *cluster = NULL;
    g_autoptr(GString) jobs = g_string_new(":");
    for (size_t i = names->len; i-- > 0;) {
        const char *task = gsc_queue_find(queue, names->pdata[i]);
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

void gsc_queue_add(gsc_queue *queue, const gsc_job *job, const char *number, const char *cluster) {
    const char *mark = *cluster ? ";" : "";
    for (size_t i = 0; i < job->tasks->len; i++)
        json_object_set_new(queue->tasks, job->tasks->pdata[i],
                            json_sprintf("%s_%zu%s%s", number, i + 1, mark, cluster));
    for (size_t i = 0; !job->tasks->len && i < job->awaited->len; i++) {
        g_autofree char *follower =
            g_strconcat("after ", gsc_queue_find(queue, job->awaited->pdata[i]), NULL);
        json_object_set_new(queue->tasks, follower, json_sprintf("%s%s%s", number, mark, cluster));
    }
}

bool gsc_queue_save(const gsc_queue *queue, GError **error) {
    g_autoptr(json_t) record = json_pack("{sisO}", "format", FORMAT, "tasks", queue->tasks);
    return gsc_json_write(queue->path, record, error);
}

void gsc_queue_clear(gsc_queue *queue) {
    g_free(queue->path);
    json_decref(queue->tasks);
}
