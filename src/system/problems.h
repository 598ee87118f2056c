/* Problems gathered from many files, so that their owner can mend them all in one go. */
#pragma once

#include "system/errors.h"

/* A zeroed struct holds no problem. */
typedef struct {
    size_t count;
    bool show_all;
    GPtrArray *shown; /* or else only the first few of each file */
    char *last_file;
    size_t in_last_file;
} gsc_problems;

/* Adds "file:line: message", or "file: message" if `line` is 0. */
void gsc_problems_add(gsc_problems *problems, const char *file, size_t line, const char *format,
                      ...) G_GNUC_PRINTF(4, 5);

/* Adds an error that names its file already, and clears it. */
void gsc_problems_take(gsc_problems *problems, GError **error);

/* Adds the problems of another list, as if they were those of one file. */
void gsc_problems_copy(gsc_problems *problems, const gsc_problems *from);

/* True if there is no problem; otherwise `error` lists them. */
bool gsc_problems_none(const gsc_problems *problems, GError **error);

void gsc_problems_clear(gsc_problems *problems);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_problems, gsc_problems_clear)

/* Adds a line of valid UTF-8, about something that does not stop the work. */
void gsc_add_warning(GStrvBuilder *warnings, const char *format, ...) G_GNUC_PRINTF(2, 3);
