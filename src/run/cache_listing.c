#include "run/cache_listing.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model/encoder.h"
#include "storage/cache.h"
#include "system/file.h"

/* A pattern for the names of the files in an entry. */
static char *entry_files(void) {
    GString *names = g_string_new("output\\.json|(descriptors|mean|scale|whitening|"
                                  "vectors|counts|values|indices|projection|levels|weights|scores");
    for (const gsc_encoder_kind *const *kind = gsc_encoder_kinds; *kind; kind++)
        for (const char *const *array = (*kind)->arrays; *array; array++)
            g_string_append_printf(names, "|%s", *array);
    return g_string_free(g_string_append(names, ")\\.npy"), false);
}

/* What gsc_file_write leaves if it is killed. */
static const char temporary[] = "(\\.[A-Z0-9]{6})?";

static const char *const folders[] = {"", GSC_CACHE_PARTIAL, GSC_CACHE_CHECKPOINT, NULL};

static void free_item(void *data) {
    gsc_cache_item *item = data;
    g_free(item->path);
    g_free(item->lock);
    g_ptr_array_unref(item->files);
    g_free(item);
}

static double age_of(const struct stat *status) {
    return MAX(difftime(time(NULL), status->st_mtime), 0);
}

/* Links are skipped, since gsc makes none. So is a file that another process has just removed. */
static void add_files(gsc_cache_item *item, const char *suffix) {
    g_autofree char *folder = g_strconcat(item->path, suffix, NULL);
    const bool pieces = g_str_equal(suffix, GSC_CACHE_CHECKPOINT);
    g_autofree char *own = entry_files();
    g_autofree char *pattern =
        g_strdup_printf("^(%s)%s\\z", pieces ? "[0-9]+\\.piece" : own, *suffix ? temporary : "");
    g_auto(GStrv) names =
        g_file_test(folder, G_FILE_TEST_IS_SYMLINK) ? NULL : gsc_file_list(folder, NULL);
    for (char **name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        struct stat status;
        if (!g_regex_match_simple(pattern, *name, G_REGEX_RAW, 0) || lstat(path, &status) != 0 ||
            !S_ISREG(status.st_mode))
            continue;
        item->age = item->files->len ? MIN(item->age, age_of(&status)) : age_of(&status);
        item->bytes += (uint64_t)status.st_size;
        item->stored |= !*suffix;
        g_ptr_array_add(item->files, g_steal_pointer(&path));
    }
}

/* gsc's locks are empty files. */
static bool has_lock(const gsc_cache_item *item, struct stat *status) {
    return lstat(item->lock, status) == 0 && S_ISREG(status->st_mode) && !status->st_size;
}

/* Returns whether anything of gsc's is there. */
static bool survey(gsc_cache_item *item) {
    struct stat lock;
    const bool locked = has_lock(item, &lock);
    g_ptr_array_set_size(item->files, 0);
    item->stored = false;
    item->bytes = 0;
    item->age = locked ? age_of(&lock) : 0;
    for (const char *const *suffix = folders; *suffix; suffix++)
        add_files(item, *suffix);
    return locked || item->files->len;
}

/* `names` are sorted, so those of one key are adjacent. */
static void add_items(GPtrArray *items, gsc_stage stage, const char *folder, char **names) {
    for (gsc_hash key = {0}; *names; names++) {
        const size_t length = sizeof key.hex - 1;
        if (strspn(*names, "0123456789abcdef") != length || !strncmp(*names, key.hex, length))
            continue;
        memcpy(key.hex, *names, length);
        gsc_cache_item *item = g_new(gsc_cache_item, 1);
        *item = (gsc_cache_item){stage, key, g_build_filename(folder, key.hex, NULL),
                                 .files = g_ptr_array_new_with_free_func(g_free)};
        item->lock = g_strconcat(item->path, GSC_CACHE_LOCK, NULL);
        if (survey(item))
            g_ptr_array_add(items, item);
        else
            free_item(item);
    }
}

static int by_stage_and_age(const void *first, const void *second) {
    const gsc_cache_item *a = *(void *const *)first, *b = *(void *const *)second;
    if (a->stage != b->stage)
        return a->stage < b->stage ? -1 : 1;
    return (a->age < b->age) - (a->age > b->age);
}

GPtrArray *gsc_cache_items(const char *cache, GError **error) {
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(free_item);
    for (gsc_stage stage = 0; stage <= GSC_STAGE_SCORE; stage++) {
        g_autofree char *folder = g_build_filename(cache, gsc_stage_names[stage], NULL);
        if (access(folder, F_OK) != 0 && errno == ENOENT)
            continue;
        g_auto(GStrv) names = gsc_file_list(folder, error);
        if (!names)
            return NULL;
        add_items(items, stage, folder, names);
    }
    g_ptr_array_sort(items, by_stage_and_age);
    return g_steal_pointer(&items);
}

bool gsc_cache_item_is_busy(const gsc_cache_item *item) {
    struct stat status;
    return has_lock(item, &status) && gsc_lock_is_held(item->lock);
}

static bool remove_file(const char *path, GError **error) {
    return unlink(path) == 0 || errno == ENOENT || gsc_file_refuse(error, "remove", path);
}

bool gsc_cache_item_remove(gsc_cache_item *item, bool *busy, GError **error) {
    g_auto(gsc_lock) lock = {0};
    if (!gsc_lock_try(&lock, item->lock, error))
        return false;
    *busy = !lock.open;
    if (*busy)
        return true;
    survey(item); /* again, now that it cannot change */
    for (size_t i = 0; i < item->files->len; i++)
        if (!remove_file(item->files->pdata[i], error))
            return false;
    for (const char *const *suffix = folders; *suffix; suffix++) {
        g_autofree char *folder = g_strconcat(item->path, *suffix, NULL);
        rmdir(folder); /* which stays if it holds anything else */
    }
    struct stat status;
    return !has_lock(item, &status) || remove_file(item->lock, error);
}

static void append_size(GString *text, gsc_stage stage, const gsc_array_set *entry) {
    if (stage == GSC_STAGE_SAMPLE)
        g_string_append_printf(text, "%zu descriptors",
                               gsc_array_set_view(entry, "descriptors").rows);
    else if (stage == GSC_STAGE_ENCODE)
        g_string_append_printf(text, "%zu images", gsc_array_set_view(entry, "counts").rows);
    else if (stage == GSC_STAGE_COMPRESS)
        g_string_append_printf(text, "%zu axes, %zu levels",
                               gsc_array_set_view(entry, "projection").cols,
                               gsc_array_set_view(entry, "levels").cols);
    else if (stage == GSC_STAGE_CLASSIFY)
        g_string_append_printf(text, "%zu classes", gsc_array_set_view(entry, "weights").rows);
    else if (stage == GSC_STAGE_SCORE && !json_object_get(entry->metadata, "test"))
        g_string_append(text, "pictures for a report");
    else if (stage == GSC_STAGE_SCORE)
        g_string_append_printf(
            text, "mAP %.4f", gsc_json_get_number(json_object_get(entry->metadata, "test"), "map"));
    else
        g_string_append_printf(text, "%.0f words", gsc_json_get_number(entry->metadata, "words"));
}

/* From an entry's recipe, and from those of its inputs that are still there and come before
 * `stage`. */
static void gather_settings(json_t *settings, const char *cache, gsc_stage stage,
                            const json_t *metadata) {
    const json_t *recipe = json_object_get(metadata, "recipe");
    json_t *own = json_object_get(recipe, "settings");
    json_object_update_missing(settings, own);
    json_t *lambda = json_object_get(own, "coding.lambda"); /* learning may have had its own */
    if (lambda && !json_equal(lambda, json_object_get(settings, "coding.lambda")))
        json_object_set(settings, "dictionary.lambda", lambda);
    json_t *sources = json_object_get(recipe, "sources");
    GSC_EACH_KEY(sources, name) {
        const char *key = gsc_json_get_text(sources, name);
        gsc_stage earlier = 0; /* a step's name starts with its stage's */
        while (earlier < stage && !g_str_has_prefix(name, gsc_stage_names[earlier]))
            earlier++;
        if (earlier == stage || !*key)
            continue;
        g_autofree char *folder = g_build_filename(cache, gsc_stage_names[earlier], key, NULL);
        g_auto(gsc_array_set) input = {0};
        if (gsc_array_set_read_metadata(&input, folder, GSC_CACHE_MANIFEST, NULL))
            gather_settings(settings, cache, earlier, input.metadata);
    }
}

static void append_changes(GString *text, const json_t *settings) {
    g_autoptr(json_t) defaults = gsc_config_defaults_as_json();
    const char *separator = ": ";
    GSC_EACH_KEY(defaults, name) {
        const json_t *value = json_object_get(settings, name);
        if (!value || json_equal(value, json_object_get(defaults, name)))
            continue;
        g_autofree char *line = gsc_json_line(value);
        g_string_append_printf(text, "%s%s=%s", separator, name,
                               json_is_string(value) ? json_string_value(value) : line);
        separator = " ";
    }
}

const char *gsc_cache_inspect(const gsc_cache_item *item, const char *cache, GString *contents) {
    if (gsc_cache_item_is_busy(item))
        return "running";
    if (!item->stored)
        return "unfinished";
    g_auto(gsc_array_set) entry = {0};
    if (!gsc_array_set_read(&entry, item->path, GSC_CACHE_MANIFEST, NULL))
        return "damaged";
    g_autoptr(json_t) settings = json_object();
    gather_settings(settings, cache, item->stage, entry.metadata);
    append_size(contents, item->stage, &entry);
    append_changes(contents, settings);
    return "ok";
}
