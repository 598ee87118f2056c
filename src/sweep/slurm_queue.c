/* A sweep's folder records the tasks that were submitted, and squeue says which are still there. */
#include "sweep/slurm.h"
#include "system/file.h"

#define RECORD ".gsc/slurm.json"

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

json_t *gsc_queue_read(const char *folder, GError **error) {
    if (!gsc_file_exists(folder, RECORD))
        return json_object();
    g_autoptr(json_t) record = gsc_json_read_in(folder, RECORD, FORMAT, error);
    g_autoptr(json_t) queue = record ? json_object() : NULL;
    g_autoptr(GHashTable) answers =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev);
    json_t *tasks = json_object_get(record, "tasks");
    GSC_EACH_KEY(tasks, name) {
        g_auto(GStrv) parts = g_strsplit(gsc_json_get_text(tasks, name), ";", 2);
        const char *id = parts[0], *cluster = id && parts[1] ? parts[1] : "";
        if (!g_hash_table_contains(answers, cluster))
            g_hash_table_insert(answers, g_strdup(cluster), ask_for_tasks(cluster, error));
        const char *const *live = g_hash_table_lookup(answers, cluster);
        if (!live)
            return NULL;
        if (id && *id && g_strv_contains(live, id))
            json_object_set(queue, name, json_object_get(tasks, name));
    }
    return g_steal_pointer(&queue);
}

bool gsc_queue_save(const char *folder, json_t *queue, GError **error) {
    g_autofree char *path = g_build_filename(folder, RECORD, NULL);
    g_autoptr(json_t) record = json_pack("{sisO}", "format", FORMAT, "tasks", queue);
    return gsc_json_write(path, record, error);
}
