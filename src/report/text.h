/* Users' text, in UTF-8, kept as text wherever it is shown. */
#pragma once

#include <glib.h>

/* One field. If a spreadsheet would take it for a formula, an apostrophe goes before it. */
void gsc_append_csv_text(GString *csv, const char *text);

/* The columns that gsc_append_padded takes on a terminal before it pads. */
size_t gsc_text_width(const char *text);

/* For a terminal: control characters become '?', and spaces fill it out to `width`. */
void gsc_append_padded(GString *line, const char *text, size_t width);
