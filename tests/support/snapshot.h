/* All that a folder holds, hidden files too, in a form that two runs can be compared by. */
#pragma once

#include <glib.h>

/* The sorted paths, from `folder`, of the files below folder/name. */
GStrv files_below(const char *folder, const char *name);

/* A line for each file and folder below folder/name, with a hash of whatever in it does not depend
 * on times. The caller frees the text. */
char *snapshot_of(const char *folder, const char *name);

/* Shows the lines that differ. */
void assert_snapshot(const char *folder, const char *name, const char *wanted);
