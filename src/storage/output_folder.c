/* The ledger maps each file's name to the hashes that gsc may have left under it. While files are
 * being moved in, it lists both the old and the new, so a kill at any moment leaves it true. */
#include "storage/output_folder.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "system/file.h"

enum { FORMAT = 1 };

typedef struct {
    const char *lock, *staging, *ledger, *field;
} own_names;

/* A report's ledger is not hidden, so that it goes along when the report is copied or committed. */
static own_names names_of(const gsc_output *output) {
    return output->is_report ? (own_names){".gsc/report.lock", ".gsc/report",
                                           GSC_FIGURE_FOLDER "/checksums.json", "report_files"}
                             : (own_names){".gsc/lock", ".gsc/partial", ".gsc/files.json", "files"};
}

static char *path_in(const gsc_output *output, const char *name) {
    return g_build_filename(output->folder.path, name, NULL);
}

static bool move(const char *from, const char *to, GError **error) {
    g_autofree char *parent = g_path_get_dirname(to);
    return gsc_folder_make(parent, error) &&
           (rename(from, to) == 0 || gsc_file_refuse(error, "write", to));
}

bool gsc_output_json(const char *path, const char *staging, const json_t *value, GError **error) {
    g_autofree char *staged = g_build_filename(staging, ".file.json", NULL);
    return gsc_folder_make(staging, error) && gsc_json_write(staged, value, error) &&
           move(staged, path, error);
}

/* An entry in the ledger is a list of hashes, or one hash. */
static bool matches(const char *path, const json_t *entry) {
    gsc_hash hash;
    if (!entry || g_file_test(path, G_FILE_TEST_IS_SYMLINK) || !gsc_hash_file(path, &hash, NULL))
        return false;
    for (size_t i = 0; i < json_array_size(entry); i++)
        if (!g_strcmp0(json_string_value(json_array_get(entry, i)), hash.hex))
            return true;
    return !g_strcmp0(json_string_value(entry), hash.hex);
}

static bool is_ours(const gsc_output *output, const char *name) {
    g_autofree char *path = path_in(output, name);
    return !strstr(name, "../") && matches(path, json_object_get(output->ledger, name));
}

/* Refuses, or else renames, whatever is under this name and is not gsc's. */
static bool make_way(const gsc_output *output, const char *name, bool renames, GError **error) {
    g_autofree char *path = path_in(output, name);
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT || gsc_file_refuse(error, "write", path);
    if (is_ours(output, name))
        return true;
    if (!renames)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "%s %s; move it, or choose another -o", path,
                          json_object_get(output->ledger, name) ? "has changed since gsc wrote it"
                                                                : "was not written by gsc");
    for (int number = 1;; number++) {
        g_autofree char *kept = g_strdup_printf("%s.~%d~", path, number);
        if (lstat(kept, &status) == 0)
            continue;
        if (rename(path, kept) != 0)
            return gsc_file_refuse(error, "rename", path);
        gsc_warn(output->context, "%s was edited, or not written by gsc; it is kept as %s", path,
                 kept);
        return true;
    }
}

static bool read_ledger(gsc_output *output, GError **error) {
    g_autofree char *path = path_in(output, names_of(output).ledger);
    output->ledger = json_object();
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(json_t) file = gsc_json_read(path, FORMAT, output->is_report ? NULL : error);
    const bool read =
        json_object_update(output->ledger, json_object_get(file, names_of(output).field)) == 0;
    if (output->is_report)
        return read || make_way(output, names_of(output).ledger, true, error);
    if (read && g_str_equal(gsc_json_get_text(file, "command"), output->folder.command))
        return true;
    return file &&
           gsc_refuse(error, GSC_FAILURE_USAGE,
                      "%s holds the output of another command than 'gsc %s'; choose another -o",
                      output->folder.path, output->folder.command);
}

static bool write_ledger(const gsc_output *output, json_t *files, GError **error) {
    g_autofree char *path = path_in(output, names_of(output).ledger);
    g_autoptr(json_t) file = json_pack("{siss*sO}", "format", FORMAT, "command",
                                       output->folder.command, names_of(output).field, files);
    return gsc_output_json(path, output->staging, file, error);
}

bool gsc_output_open(gsc_output *output, GError **error) {
    const char *path = output->folder.path;
    g_autofree char *lock = path_in(output, names_of(output).lock);
    if (!gsc_folder_make(path, error) ||
        (access(path, W_OK) != 0 && !gsc_file_refuse(error, "write", path)) ||
        !gsc_lock_take(&output->lock, lock, NULL, NULL, error))
        return false;
    output->staging = path_in(output, names_of(output).staging);
    return read_ledger(output, error) && gsc_folder_remove(output->staging, error) &&
           gsc_folder_make(output->staging, error);
}

void gsc_output_close(gsc_output *output) {
    if (output->staging)
        gsc_folder_remove(output->staging, NULL);
    g_clear_pointer(&output->staging, g_free);
    g_clear_pointer(&output->ledger, json_decref);
    gsc_lock_release(&output->lock);
}

/* Adds to `entries` each file at or below `name` in `folder`, with its hash as `form` packs it. */
static bool list_files(const char *folder, const char *name, const char *form, json_t *entries,
                       GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    gsc_hash hash;
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return gsc_hash_file(path, &hash, error) &&
               json_object_set_new(entries, name, json_pack(form, hash.hex)) == 0;
    g_auto(GStrv) children = gsc_file_list(path, error);
    for (char **child = children; children && *child; child++) {
        g_autofree char *inner = g_build_filename(name, *child, NULL);
        if (!list_files(folder, inner, form, entries, error))
            return false;
    }
    return children;
}

static void add_hashes(json_t *list, json_t *entry) {
    if (json_is_string(entry))
        json_array_append(list, entry);
    json_array_extend(list, entry);
}

/* Enters the staged files in the ledger beside the earlier ones, once nothing is in their way. A
 * report need not rename a file that it would only write again. */
static bool claim(gsc_output *output, json_t *staged, GError **error) {
    GSC_EACH_KEY(staged, name) {
        json_t *entry = json_object_get(staged, name);
        g_autofree char *path = path_in(output, name);
        if (!(output->is_report && matches(path, entry)) &&
            !make_way(output, name, output->is_report, error))
            return false;
        json_t *both = json_array();
        add_hashes(both, entry);
        add_hashes(both, json_object_get(output->ledger, name));
        json_object_set_new(output->ledger, name, both);
    }
    return write_ledger(output, output->ledger, error);
}

/* Moves a file in if it is staged, and otherwise removes the earlier output's. */
static bool update(const gsc_output *output, const char *name, bool staged, GError **error) {
    g_autofree char *from = g_build_filename(output->staging, name, NULL);
    g_autofree char *to = path_in(output, name);
    return staged ? move(from, to, error) : !is_ours(output, name) || gsc_folder_remove(to, error);
}

bool gsc_output_commit(gsc_output *output, const char *seal, GError **error) {
    g_autoptr(json_t) staged = json_object();
    if (!list_files(output->staging, "", output->is_report ? "s" : "[s]", staged, error) ||
        !claim(output, staged, error) || !update(output, seal, false, error))
        return false;
    GSC_EACH_KEY(output->ledger, name)
        if (!g_str_equal(name, seal) && !update(output, name, json_object_get(staged, name), error))
            return false;
    if (!update(output, seal, true, error))
        return false;
    /* The output is whole. The ledger that was written for the move covers it, as after a kill. */
    write_ledger(output, staged, NULL);
    return true;
}

bool gsc_output_finish(gsc_output *output, const char *seal, GError **error) {
    return (!gsc_output_would_lose(output, seal) || gsc_output_set_aside(output, NULL, error)) &&
           gsc_output_commit(output, seal, error);
}

bool gsc_output_prepare(gsc_output_folder folder, const char *const *names, GError **error) {
    g_auto(gsc_output) output = {.folder = folder};
    bool ready = gsc_output_open(&output, error);
    for (; ready && *names; names++)
        ready = make_way(&output, *names, false, error);
    return ready;
}

gsc_output_state gsc_output_state_of(const char *path, bool is_report) {
    gsc_output output = {.folder.path = path, .is_report = is_report};
    const own_names names = names_of(&output);
    g_autoptr(json_t) file = gsc_json_read_in(path, names.ledger, FORMAT, NULL);
    output.ledger = json_object_get(file, names.field);
    if (!json_object_size(output.ledger))
        return gsc_file_exists(path, names.ledger) ? GSC_OUTPUT_BAD_LEDGER : GSC_OUTPUT_NO_LEDGER;
    GSC_EACH_KEY(output.ledger, name)
        if (!is_ours(&output, name))
            return GSC_OUTPUT_CHANGED;
    return GSC_OUTPUT_WHOLE;
}

bool gsc_output_rename_changed(gsc_output_folder folder, const gsc_context *context,
                               GError **error) {
    g_auto(gsc_output) output = {.folder = folder, .context = context};
    bool done = gsc_output_open(&output, error);
    GSC_EACH_KEY(output.ledger, name)
        done = done && (strstr(name, "../") || make_way(&output, name, true, error));
    return done;
}

/* After a kill the entry is a list, and it is unknown which output the other files came from. */
bool gsc_output_repeats(const gsc_output *output, const char *name) {
    g_autofree char *staged = g_build_filename(output->staging, name, NULL);
    const json_t *entry = json_object_get(output->ledger, name);
    return json_array_size(entry) < 2 && matches(staged, entry);
}

static bool copy_file(const gsc_output *output, const char *name, const char *folder,
                      GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *from = path_in(output, name);
    return gsc_folder_make(parent, error) && gsc_file_copy(from, path, error);
}

bool gsc_output_keep(const gsc_output *output, const char *name) {
    g_autofree char *path = path_in(output, name);
    g_autofree char *staged = g_build_filename(output->staging, name, NULL);
    return is_ours(output, name) && link(path, staged) == 0;
}

bool gsc_output_would_lose(const gsc_output *output, const char *seal) {
    /* A commit was killed half way. It had already set aside whatever it was replacing. */
    if (!is_ours(output, seal) && json_array_size(json_object_get(output->ledger, seal)) > 1)
        return false;
    GSC_EACH_KEY(output->ledger, name) {
        g_autofree char *path = path_in(output, name);
        g_autofree char *staged = g_build_filename(output->staging, name, NULL);
        gsc_hash before, after;
        if (is_ours(output, name) &&
            !(gsc_hash_file(path, &before, NULL) && gsc_hash_file(staged, &after, NULL) &&
              gsc_hash_equal(before, after)))
            return true;
    }
    return false;
}

bool gsc_output_set_aside(const gsc_output *output, const char *unstable, GError **error) {
    g_autofree char *copy = g_build_filename(output->staging, ".replaced", NULL);
    GSC_EACH_KEY(output->ledger, name)
        if (is_ours(output, name) && !copy_file(output, name, copy, error))
            return false;
    g_autoptr(json_t) copied = json_object();
    if (!copy_file(output, names_of(output).ledger, copy, error) ||
        !list_files(copy, "", "[s]", copied, error))
        return false;
    json_object_del(copied, unstable);
    const gsc_hash hash = gsc_json_hash(copied);
    g_autofree char *parent = path_in(output, GSC_REPLACED_FOLDER);
    g_autofree char *place = g_strdup_printf("%s/%.12s", parent, hash.hex);
    g_auto(GStrv) kept = gsc_file_list(place, NULL);
    if (!(kept && *kept) && !move(copy, place, error))
        return false;
    gsc_say(output->context, "the earlier results are now in %s", place);
    return true;
}
