#define _GNU_SOURCE /* NOLINT: for dladdr1 */
#include "system/file.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

char *gsc_installed_program(GError **error) {
    return g_file_read_link("/proc/self/exe", error);
}

/* The shared library that holds this code, or NULL if the program itself does. */
static char *own_library(void) {
    static const char here = 0;
    Dl_info info;
    struct link_map *object = NULL;
    const bool found = dladdr1(&here, &info, (void **)&object, RTLD_DL_LINKMAP);
    return found && *object->l_name ? realpath(object->l_name, NULL) : NULL;
}

/* cmake/install.cmake defines the folders, relative to the program's or the library's. */
char *gsc_installed_file(const char *name) {
    g_autofree char *library = own_library();
    g_autofree char *program = library ? NULL : gsc_installed_program(NULL);
    const char *own = library ? library : program;
    const char *shares[] = {GSC_SHARE_IN_BUILD, GSC_SHARE_INSTALLED};
    if (library)
        shares[1] = GSC_SHARE_FROM_LIBRARY;
    g_autofree char *folder = own ? g_path_get_dirname(own) : NULL;
    for (size_t i = 0; folder && i < G_N_ELEMENTS(shares); i++) {
        g_autofree char *share = g_canonicalize_filename(shares[i], folder);
        g_autofree char *path = g_build_filename(share, name, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}
