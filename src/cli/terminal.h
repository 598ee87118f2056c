/* Shows a context's messages and progress on stderr. A terminal gets one live line, which is
 * redrawn in place. A log gets a line a stage. */
#pragma once

#include <gsc/images.h>

#include "system/context.h"

/* Sets the context's callbacks. Messages below the level `least` are not shown. */
void gsc_terminal_attach(gsc_context *context, gsc_level least);

/* Erases the live line. Call it before printing results. */
void gsc_terminal_erase(void);

void gsc_terminal_error(const GError *error);

/* For --json. Between these calls, the warnings, errors and result are gathered into one object,
 * which the second call prints. Without the first, it does nothing. */
void gsc_terminal_start_answer(void);
void gsc_terminal_end_answer(void);

/* Prints the text, or adds it to the answer. `folder` is the one that was written, or NULL. */
void gsc_terminal_result(const char *folder, const char *text);

/* Options for the calls of gsc/images.h, which show on the terminal, with the threads and kernel of
 * `context`. */
gsc_work_options gsc_work_options_of(const gsc_context *context);
