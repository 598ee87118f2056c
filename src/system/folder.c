#include "system/folder.h"

#include <errno.h>
#include <sys/stat.h>

#include "system/file.h"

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
