#include "system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool gsc_file_refuse(GError **error, const char *verb, const char *path) {
    return gsc_refuse(error, GSC_FAILURE_DATA, "cannot %s %s: %s", verb, path, g_strerror(errno));
}

bool gsc_file_exists(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

char *gsc_file_stem(const char *path) {
    char *name = g_path_get_basename(path), *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = '\0';
    return name;
}

bool gsc_file_same(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

FILE *gsc_file_open(const char *path, size_t *size, GError **error) {
    struct stat status = {0};
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        gsc_refuse(error, GSC_FAILURE_DATA, "cannot read %s: it is %s", path,
                   S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
        return NULL;
    }
    FILE *file = fopen(path, "rbe");
    if (!file)
        gsc_file_refuse(error, "read", path);
    *size = (size_t)status.st_size;
    return file;
}

char *gsc_file_read(const char *path, size_t limit, size_t *size, GError **error) {
    g_autoptr(FILE) file = gsc_file_open(path, size, error);
    if (!file)
        return NULL;
    if (*size > limit) {
        gsc_refuse(error, GSC_FAILURE_DATA, "%s: the file has %zu bytes, and the limit is %zu",
                   path, *size, limit);
        return NULL;
    }
    g_autofree char *bytes = g_try_malloc(*size + 1);
    if (bytes)
        *size = fread(bytes, 1, *size, file);
    if (!bytes || ferror(file)) {
        gsc_file_refuse(error, "read", path);
        return NULL;
    }
    bytes[*size] = '\0';
    return g_steal_pointer(&bytes);
}

/* GLib's g_file_set_contents takes one buffer, so it would need a second copy of every array. */
bool gsc_file_write(const char *path, const gsc_file_part *parts, size_t count, GError **error) {
    g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
    const int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!file)
        return gsc_file_refuse(error, "write", path);
    bool written = true;
    for (size_t i = 0; written && i < count; i++)
        written = !parts[i].size || fwrite(parts[i].data, parts[i].size, 1, file) == 1;
    if (fclose(file) == 0 && written && rename(temporary, path) == 0)
        return true;
    gsc_file_refuse(error, "write", path);
    unlink(temporary);
    return false;
}

bool gsc_file_copy(const char *from, const char *to, GError **error) {
    struct stat status;
    if (stat(from, &status) != 0)
        return gsc_file_refuse(error, "read", from);
    g_autoptr(GMappedFile) file = g_mapped_file_new(from, false, error);
    if (!file)
        return false;
    const gsc_file_part all = {g_mapped_file_get_contents(file), g_mapped_file_get_length(file)};
    if (!gsc_file_write(to, &all, 1, error))
        return false;
    /* Some file systems keep neither. */
    chmod(to, status.st_mode & ACCESSPERMS);
    utimensat(AT_FDCWD, to, (struct timespec[]){status.st_atim, status.st_mtim}, 0);
    return true;
}

bool gsc_file_append(const char *path, gsc_file_part part, GError **error) {
    FILE *file = fopen(path, "abe");
    const bool written = file && (!part.size || fwrite(part.data, part.size, 1, file) == 1);
    return (file && fclose(file) == 0 && written) || gsc_file_refuse(error, "write", path);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void gsc_sort_names(GStrv names) {
    qsort(names, g_strv_length(names), sizeof *names, compare_names);
}

GStrv gsc_file_list(const char *folder, GError **error) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    if (!entries)
        return NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const char *name; (name = g_dir_read_name(entries));)
        if (name[0] != '.' && strcmp(name, "__MACOSX") != 0 && strcmp(name, "@eaDir") != 0)
            g_strv_builder_add(builder, name);
    GStrv names = g_strv_builder_end(builder);
    gsc_sort_names(names);
    return names;
}

bool gsc_folder_holds(const char *parent, const char *name) {
    g_autofree char *path = g_build_filename(parent, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

bool gsc_folder_make(const char *path, GError **error) {
    return g_mkdir_with_parents(path, 0777) == 0 || gsc_file_refuse(error, "make the folder", path);
}

bool gsc_folder_remove(const char *path, GError **error) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT || gsc_file_refuse(error, "remove", path);
    g_autoptr(GDir) entries = S_ISDIR(status.st_mode) ? g_dir_open(path, 0, NULL) : NULL;
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *entry = g_build_filename(path, name, NULL);
        if (!gsc_folder_remove(entry, error))
            return false;
    }
    return remove(path) == 0 || gsc_file_refuse(error, "remove", path);
}
