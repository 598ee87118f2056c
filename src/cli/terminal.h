/* Shows a context's messages and progress on stderr. A terminal gets one live line, which is
 * redrawn in place. A log gets a line a stage. */
#pragma once

#include "system/context.h"

/* Sets the context's callbacks. Messages below the level `least` are not shown. With `lines`,
 * progress is given as "progress DONE TOTAL LABEL". */
void gsc_terminal_attach(gsc_context *context, bool lines, gsc_level least);

/* Erases the live line. Call it before printing results. */
void gsc_terminal_erase(void);

/* For --json: gathers the warnings, errors and result into one object. */
void gsc_terminal_start_answer(void);

/* Shows any error and prints any such object. Sets `error` if stdout could not be written. */
void gsc_terminal_end(GError **error);

/* Prints the text, or adds it to the answer. `folder` is the one that was written, or NULL. */
void gsc_terminal_result(const char *folder, const char *text);
