/* Temporary folders for tests. Every call fails the test if it cannot do its work. */
#pragma once

#include <glib.h>

/* A new, empty folder. */
char *folder_new(void);

/* Removes a file, or a folder with all that it holds. */
void folder_remove(const char *path);

/* Writes folder/name, and makes the folders on the way. A `size` of -1 means a string. */
void folder_write(const char *folder, const char *name, const void *bytes, gssize size);

/* Removes folder/name. */
void folder_remove_entry(const char *folder, const char *name);

/* cmocka's setup and teardown, for a test whose state is the path of a new folder. */
int folder_setup(void **state);
int folder_teardown(void **state);
#define folder_test(test) cmocka_unit_test_setup_teardown(test, folder_setup, folder_teardown)
