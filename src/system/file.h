/* Whole files in and out, and folders, with errors that name them. */
#pragma once

#include <stdio.h>

#include "system/errors.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

bool gsc_file_exists(const char *folder, const char *name);

/* The last part of a path, without its extension. The caller frees it. */
char *gsc_file_stem(const char *path);

/* Whether both paths exist, and lead to one file or folder. */
bool gsc_file_same(const char *a, const char *b);

/* Opens a regular file for reading, and gives its size. */
FILE *gsc_file_open(const char *path, size_t *size, GError **error);

/* The bytes of a regular file of at most `limit` bytes, and a NUL that `size` does not count.
 * Release them with g_free. */
char *gsc_file_read(const char *path, size_t limit, size_t *size, GError **error);

typedef struct {
    const void *data;
    size_t size;
} gsc_file_part;

/* Writes the parts one after another under a temporary name, and renames that to `path`. */
bool gsc_file_write(const char *path, const gsc_file_part *parts, size_t count, GError **error);

/* Copies a regular file with its permissions and times, as gsc_file_write would write it. */
bool gsc_file_copy(const char *from, const char *to, GError **error);

/* Adds to the end of a file, which it makes if need be. It suits only files that are staged. */
bool gsc_file_append(const char *path, gsc_file_part part, GError **error);

/* Sorts by bytes, so that the order is the same in every locale. */
void gsc_sort_names(GStrv names);

/* The sorted names in a folder, without hidden files, zip's __MACOSX and Synology's @eaDir. */
GStrv gsc_file_list(const char *folder, GError **error);

/* Sets `error` to "cannot VERB PATH" and the reason in errno, and returns false. */
bool gsc_file_refuse(GError **error, const char *verb, const char *path);

/* Whether parent/name is a folder, or a link to one. */
bool gsc_folder_holds(const char *parent, const char *name);

/* Makes a folder and its parents. It may exist already. */
bool gsc_folder_make(const char *path, GError **error);

/* Removes whatever is at `path`, with all that it holds. It follows no link. */
bool gsc_folder_remove(const char *path, GError **error);

/* installed.c: the files that were installed with the program. They are found from the place of the
 * program's or the library's own file, so the tree can be moved, and the program can be reached by
 * a symbolic link. */

/* The program's own file, with every link resolved. The caller frees it. */
char *gsc_installed_program(GError **error);

/* The path of share/gsc/NAME, such as "configs", or NULL if it is not there. The caller frees it.
 */
char *gsc_installed_file(const char *name);
