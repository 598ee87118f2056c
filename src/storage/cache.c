#include "storage/cache.h"

#include <sys/stat.h>

#include "kernels/cpu.h"
#include "system/file.h"

char *gsc_cache_default(void) {
    return g_build_filename(g_get_user_cache_dir(), "gsc", NULL);
}

/* The cache holds small copies of the images. A folder that the user named, or linked to, may be
 * meant for sharing, so only the default one is closed to others. */
static void keep_private(const char *cache) {
    g_autofree char *standard = gsc_cache_default();
    g_autofree char *a = g_canonicalize_filename(cache, NULL);
    g_autofree char *b = g_canonicalize_filename(standard, NULL);
    struct stat status;
    if (g_str_equal(a, b) && g_mkdir_with_parents(a, S_IRWXU) == 0 && lstat(a, &status) == 0 &&
        S_ISDIR(status.st_mode) && (status.st_mode & (S_IRWXG | S_IRWXO)))
        chmod(a, status.st_mode & S_IRWXU);
}

char *gsc_cache_path(const gsc_cache_entry *entry, const char *suffix) {
    return g_strdup_printf("%s/%s/%s%s", entry->context->cache, entry->stage, entry->key.hex,
                           suffix);
}

gsc_hash gsc_cache_origin(const gsc_cache_entry *entry) {
    g_autoptr(json_t) origin = json_pack("[sO?s]", entry->key.hex, entry->inputs,
                                         gsc_kernel_names[entry->context->kernel]);
    return gsc_json_hash(origin);
}

bool gsc_cache_holds(const gsc_cache_entry *entry) {
    g_autofree char *folder = gsc_cache_path(entry, "");
    g_auto(gsc_array_set) found = {0};
    return gsc_array_set_read_metadata(&found, folder, GSC_CACHE_MANIFEST, NULL);
}

/* Sets `damage` only if the entry is there and cannot be read. */
static bool load(const gsc_cache_entry *entry, gsc_array_set *output, GError **damage) {
    g_autofree char *folder = gsc_cache_path(entry, "");
    if (!g_file_test(folder, G_FILE_TEST_EXISTS) ||
        !gsc_array_set_read(output, folder, GSC_CACHE_MANIFEST, damage))
        return false;
    if (!entry->inputs || json_equal(entry->inputs, json_object_get(output->metadata, "inputs")))
        return true;
    gsc_array_set_clear(output);
    return false;
}

bool gsc_cache_store(const gsc_cache_entry *entry, gsc_array_set *output, GError **error) {
    g_autofree char *folder = gsc_cache_path(entry, "");
    g_autofree char *partial = gsc_cache_path(entry, GSC_CACHE_PARTIAL);
    g_autofree char *checkpoint = gsc_cache_path(entry, GSC_CACHE_CHECKPOINT);
    gsc_array_set_note(output, "kernel", json_string(gsc_kernel_names[entry->context->kernel]));
    if (entry->inputs)
        gsc_array_set_note(output, "inputs", json_incref(entry->inputs));
    const bool stored = gsc_folder_remove(partial, error) && gsc_folder_make(partial, error) &&
                        gsc_array_set_write(output, partial, GSC_CACHE_MANIFEST, error) &&
                        gsc_folder_remove(folder, error) &&
                        (rename(partial, folder) == 0 || gsc_file_refuse(error, "write", folder));
    gsc_folder_remove(partial, NULL);
    return stored && gsc_folder_remove(checkpoint, error);
}

/* A writer that is killed just after it has stored the entry leaves its checkpoint behind. */
static void remove_spent_checkpoint(const gsc_cache_entry *entry) {
    g_autofree char *checkpoint = gsc_cache_path(entry, GSC_CACHE_CHECKPOINT);
    g_autofree char *lock_path = gsc_cache_path(entry, GSC_CACHE_LOCK);
    g_auto(gsc_lock) lock = {0};
    if (g_file_test(checkpoint, G_FILE_TEST_EXISTS) && gsc_lock_try(&lock, lock_path, NULL) &&
        lock.open)
        gsc_folder_remove(checkpoint, NULL);
}

static void announce_wait(const void *argument) {
    const gsc_cache_entry *entry = argument;
    gsc_say(entry->context, "%s: waiting for another process that is making it", entry->stage);
}

bool gsc_cache_claim(const gsc_cache_entry *entry, bool wait, gsc_array_set *output, gsc_lock *lock,
                     GError **error) {
    keep_private(entry->context->cache);
    if (load(entry, output, NULL)) {
        remove_spent_checkpoint(entry);
        return true;
    }

    g_autofree char *lock_path = gsc_cache_path(entry, GSC_CACHE_LOCK);
    g_autofree char *folder = g_path_get_dirname(lock_path);
    if (wait ? !gsc_lock_take(lock, lock_path, announce_wait, entry, error)
             : !gsc_folder_make(folder, error) || !gsc_lock_try(lock, lock_path, error))
        return false;

    g_autoptr(GError) damage = NULL;
    if (lock->open && load(entry, output, &damage))
        gsc_lock_release(lock);
    if (damage)
        gsc_warn(entry->context, "%s; computing it again", damage->message);
    return true;
}
