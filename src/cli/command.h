/* What the commands share: the common flags, --help, and checks on arguments. */
#pragma once

#include "cli/terminal.h"
#include "config/config.h"
#include "inputs/checked_dataset.h"
#include "model/model.h"
#include "system/context.h"

typedef struct gsc_invocation gsc_invocation;

typedef struct {
    const char *name, *arguments, *summary;
    const char *details;
    bool takes_keys;      /* its help lists the configuration keys */
    const char *why_no_o; /* NULL if it takes -o */
    bool (*run)(gsc_invocation *call, GError **error);
} gsc_command;

extern const gsc_command gsc_check_command, gsc_run_command, gsc_sweep_command, gsc_code_command,
    gsc_extract_command, gsc_score_command, gsc_report_command, gsc_cache_command,
    gsc_predict_command, gsc_encode_command, gsc_evaluate_command;

struct gsc_invocation {
    const gsc_command *command;
    GStrv arguments; /* the command's name and what follows; after parsing, without the flags */
    gsc_context context;
    gsc_kernel kernel;    /* as asked for; the context has the one in use */
    gboolean json;        /* for the flag GSC_JSON_FLAG */
    char *output, *cache; /* output is NULL without -o */
};

#define GSC_JSON_FLAG(call)                                                                        \
    {                                                                                              \
        "json", 0, 0, G_OPTION_ARG_NONE, &(call)->json,                                            \
            "Answer in JSON; with --help, give every key's default", NULL                          \
    }

#define GSC_SKIP_FLAG(skips)                                                                       \
    { "skip-unreadable", 0, 0, G_OPTION_ARG_NONE, &(skips), "Go on past bad files", NULL }

/* Parses the common flags and the command's own, which may be NULL, and wants from `least` to
 * `most` arguments. --help and --version print and exit. Flags that take text must be of type
 * G_OPTION_ARG_FILENAME, which keeps the bytes as typed in any locale. */
bool gsc_parse_flags(gsc_invocation *call, const GOptionEntry *flags, size_t least, size_t most,
                     GError **error);

/* Finds a flag's value among `names`, which ends in NULL. */
bool gsc_parse_choice(const char *flag, const char *value, const char *const *names, int *choice,
                      GError **error);

/* Applies overrides for a command that takes the data set as an argument, and so refuses
 * dataset.path. In check.c. */
bool gsc_override_data_keys(gsc_config *config, char *const *overrides, GError **error);

/* For the arguments MODEL DATASET [dataset.KEY=VALUE...]: checks the splits from `first` to `last`
 * under the model's own keys. In encode.c. */
bool gsc_read_for_model(gsc_checked_dataset *checked, const gsc_invocation *call,
                        const gsc_model *model, gsc_split first, gsc_split last, GError **error);

/* Refuses an output that would replace one of `inputs`, a model's file, or anything but another
 * .npy file. */
bool gsc_check_array_output(const char *path, const char *const *inputs, GError **error);

void gsc_print_version(void);
