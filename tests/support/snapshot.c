#include "support/snapshot.h"

#include "formats/json.h"
#include "support/check.h"
#include "system/file.h"

static void add_entries(GStrvBuilder *paths, const char *folder, const char *name, bool folders) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    if (!entries || folders)
        g_strv_builder_add(paths, name);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *inner = g_build_filename(name, entry, NULL);
        add_entries(paths, folder, inner, folders);
    }
}

static GStrv entries_below(const char *folder, const char *name, bool folders) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    add_entries(builder, folder, name, folders);
    GStrv paths = g_strv_builder_end(builder);
    gsc_sort_names(paths);
    return paths;
}

GStrv files_below(const char *folder, const char *name) {
    return entries_below(folder, name, false);
}

static gsc_hash lasting_hash(const char *path) {
    static const char *const passing[] = {"seconds", "dictionary_seconds", "checksum",
                                          "stages",  "peak_memory_bytes",  "threads",
                                          "files",   "report_files"};
    gsc_hash hash = {""};
    g_autoptr(json_t) metadata =
        g_str_has_suffix(path, ".json") ? gsc_json_read(path, 2, NULL) : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(passing); i++)
        json_object_del(metadata, passing[i]);
    if (metadata)
        return gsc_json_hash(metadata);
    if (!g_str_has_suffix(path, ".html") && !strstr(path, "/summary.")) /* which hold times */
        gsc_hash_file(path, &hash, NULL);
    return hash;
}

char *snapshot_of(const char *folder, const char *name) {
    g_autofree char *top = g_build_filename(folder, name, NULL);
    g_auto(GStrv) paths = entries_below(top, ".", true);
    GString *text = g_string_new(NULL);
    for (char **inner = paths; *inner; inner++) {
        g_autofree char *path = g_build_filename(top, *inner, NULL);
        const gsc_hash hash = lasting_hash(path);
        g_string_append_printf(text, "%s %s\n", *inner, hash.hex);
    }
    return g_string_free(text, false);
}

static void show_lines_only_in(const char *a, const char *b, const char *label) {
    g_auto(GStrv) lines = g_strsplit(a, "\n", 0), others = g_strsplit(b, "\n", 0);
    for (char **line = lines; *line; line++)
        if (!g_strv_contains((const char *const *)others, *line))
            print_error("%s %s\n", label, *line);
}

void assert_snapshot(const char *folder, const char *name, const char *wanted) {
    g_autofree char *found = snapshot_of(folder, name);
    if (g_str_equal(found, wanted))
        return;
    show_lines_only_in(wanted, found, "wanted");
    show_lines_only_in(found, wanted, "found ");
    fail_msg("%s/%s is not as it should be", folder, name);
}
