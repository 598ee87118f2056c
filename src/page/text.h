/* Users' text, in UTF-8, kept as text wherever it is shown. */
#pragma once

#include "formats/text.h"

/* The files head.html and preamble.gp of this folder, which the build turns into strings. */
extern const char gsc_head_html[], gsc_preamble_gp[];

/* The columns that gsc_append_padded takes on a terminal before it pads. */
size_t gsc_text_width(const char *text);

/* For a terminal: control characters become '?', and spaces fill it out to `width`. */
void gsc_append_padded(GString *line, const char *text, size_t width);

/* As printf, but every argument is escaped for HTML. */
void gsc_append_html(GString *html, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* No less than a text's width in Computer Modern, if a character that it lacks takes `foreign`. */
double gsc_text_ems(const char *text, double foreign);

/* A character that pdfTeX lacks shows there as its code point, and as itself in XeTeX and LuaTeX.
 */
void gsc_append_latex_text(GString *latex, const char *text);

void gsc_append_markdown_text(GString *markdown, const char *text);

/* A string constant, with its quotes, for a gnuplot terminal that is `noenhanced`. */
void gsc_append_gnuplot_text(GString *script, const char *text);
