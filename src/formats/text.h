/* Text files, and single values as text. */
#pragma once

#include "system/problems.h"

/* A file's text as UTF-8, without a byte order mark. It is stored as UTF-8, or as UTF-16 with a
 * mark. Anything else adds a problem and gives NULL. The caller frees the text. */
char *gsc_text_read(const char *path, size_t limit, gsc_problems *problems);

/* The same for bytes that a NUL follows. `path` names them in the problem. */
char *gsc_text_decode(const char *bytes, size_t size, const char *path, gsc_problems *problems);

/* A file's lines, with any line ends, a byte order mark, padding and empty lines. */
typedef struct {
    char *text, *rest;
    size_t number; /* of the line that gsc_lines_next gave last, from 1 */
} gsc_lines;

/* A file that cannot be read as text adds a problem. */
bool gsc_lines_open(gsc_lines *lines, const char *path, gsc_problems *problems);

/* The next line that is not blank, without its padding, or NULL. The caller may change it. */
char *gsc_lines_next(gsc_lines *lines);

/* Cuts the last field off a line and returns it. NULL if the line has only one field. */
char *gsc_lines_cut_last_field(char *line);

void gsc_lines_close(gsc_lines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_lines, gsc_lines_close)

/* How many lines end between the two places. */
size_t gsc_text_line_ends(const char *from, const char *to);

/* Whether all of `text` is a number other than NaN, in C's notation whatever the locale. */
bool gsc_parse_number(const char *text, double *number);

/* UTF-8 text on one line: control characters become spaces. The caller frees it. */
char *gsc_text_flat(const char *text);

/* One CSV field. If a spreadsheet would take it for a formula, an apostrophe goes before it. */
void gsc_append_csv_text(GString *csv, const char *text);
