/* Writes a folder whole or not at all. The files are made in a staging folder and then renamed
 * into place, so a kill leaves at most that folder, which the next writer removes. */
#pragma once

#include "formats/json.h"
#include "system/context.h"
#include "system/lock.h"

#define GSC_REPLACED_FOLDER "replaced"
#define GSC_FIGURE_FOLDER "figures"

/* Writes one file by way of `staging`, which it makes if need be and leaves in place. */
bool gsc_output_json(const char *path, const char *staging, const json_t *value, GError **error);

/* A folder given by -o, which may also hold the user's files. A ledger lists the hashes of the
 * files that gsc wrote there, and gsc replaces or removes only those that are unchanged. */
typedef struct {
    const char *path;
    const char *command; /* one command never replaces another's output */
} gsc_output_folder;

/* An output that is being written. The caller sets the first three fields and zeroes the rest. */
typedef struct {
    gsc_output_folder folder;
    /* A report has its own ledger, so that it can share the folder of its results. It renames a
     * file that is in its way, with a warning. Any other output refuses to be written. */
    bool is_report;
    const gsc_context *context; /* for messages, or NULL */
    char *staging;              /* where the caller writes the files */
    json_t *ledger;
    gsc_lock lock;
} gsc_output;

/* Makes the folder, locks it, and makes an empty staging folder. */
bool gsc_output_open(gsc_output *output, GError **error);

/* Replaces the earlier output by the staged files. The file `seal` is removed first and moved in
 * last, so the output is whole whenever that file is there. */
bool gsc_output_commit(gsc_output *output, const char *seal, GError **error);

void gsc_output_close(gsc_output *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_output, gsc_output_close)

/* Commits, but first sets aside an earlier output that would be lost. */
bool gsc_output_finish(gsc_output *output, const char *seal, GError **error);

/* Makes the folder, and finds now whatever would later stop these files from being written.
 * `names` are relative to the folder, and end in NULL. */
bool gsc_output_prepare(gsc_output_folder folder, const char *const *names, GError **error);

typedef enum {
    GSC_OUTPUT_WHOLE,
    GSC_OUTPUT_CHANGED, /* a file that the ledger lists is missing, damaged or edited */
    GSC_OUTPUT_NO_LEDGER,
    GSC_OUTPUT_BAD_LEDGER,
} gsc_output_state;

/* Compares a folder with its ledger, or with that of its report. It writes nothing. */
gsc_output_state gsc_output_state_of(const char *path, bool is_report);

/* Renames each listed file that has changed, as a report would, so that it can be written again. */
bool gsc_output_rename_changed(gsc_output_folder folder, const gsc_context *context,
                               GError **error);

/* Whether a staged file is the same as that of the earlier output. */
bool gsc_output_repeats(const gsc_output *output, const char *name);

/* Stages a file of the earlier output, if it is there and unchanged. */
bool gsc_output_keep(const gsc_output *output, const char *name);

/* Whether a commit would remove or change a file of the earlier output. */
bool gsc_output_would_lose(const gsc_output *output, const char *seal);

/* Copies the earlier output to a folder in replaced/, and says so. The folder is named after its
 * content, so the same output is kept only once. `unstable` is NULL, or a file that is left out of
 * that name because it holds times. */
bool gsc_output_set_aside(const gsc_output *output, const char *unstable, GError **error);
