/* gsc run: from a config to per-class average precision. */
#include "cli/command.h"
#include "report/results.h"
#include "report/run_report.h"
#include "run/result.h"
#include "system/file.h"

static void print_plan(const gsc_plan *plan) {
    static const char *const statuses[] = {
        [GSC_CACHED] = "cached", [GSC_WILL_RUN] = "will run", [GSC_NOT_NEEDED] = "not needed"};
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < plan->count; i++)
        g_string_append_printf(text, "%-14s%-12s%s\n", plan->steps[i].name,
                               statuses[gsc_step_status_of(plan, i)], plan->steps[i].key.hex);
    gsc_terminal_result(NULL, text->str);
}

/* `folder` may be NULL. */
static bool carry_out(const gsc_plan *plan, const char *folder, GError **error) {
    g_auto(gsc_run) run = {.plan = plan};
    if ((folder && !gsc_run_folder_prepare(plan, folder, error)) || !gsc_run_execute(&run, error))
        return false;
    g_autoptr(json_t) result = gsc_result_of(&run);
    g_autofree char *text = gsc_results_as_text(result);
    if (folder) {
        if (!gsc_run_folder_write(&run, result, folder, error))
            return false;
        gsc_run_report_add(folder, plan->context);
        gsc_say(plan->context, "results are in %s", folder);
    }
    gsc_terminal_result(folder, text);
    return true;
}

/* A saved config may hold the key unread, as a sweep over descriptor.type leaves it. */
static bool check_arrays_are_read(const gsc_config *config, char **overrides, GError **error) {
    for (; *overrides && *config->descriptor.path && gsc_config_reads_images(config); overrides++)
        if (strstr(*overrides, "descriptor.path"))
            return gsc_refuse(error, GSC_FAILURE_USAGE,
                              "descriptor.path needs descriptor.type=npy");
    return true;
}

static bool run_config(gsc_invocation *call, GError **error) {
    g_autofree char *until_name = NULL;
    gboolean dry_run = false;
    const GOptionEntry flags[] = {
        {"until", 0, 0, G_OPTION_ARG_FILENAME, &until_name,
         "Stop after sample, tree, dictionary, encode, compress or classify", "STAGE"},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &dry_run, "Say what is cached and what will run",
         NULL},
        GSC_JSON_FLAG(call),
        {0},
    };
    int until = GSC_STAGE_SCORE;
    gsc_config config;
    g_auto(gsc_checked_dataset) checked = {0};
    gsc_plan plan;
    if (!gsc_parse_flags(call, flags, 1, SIZE_MAX, error) ||
        (until_name && !gsc_parse_choice("--until", until_name, gsc_stage_names, &until, error)) ||
        !gsc_config_load(&config, call->arguments[1], (const char *const *)call->arguments + 2,
                         error) ||
        !check_arrays_are_read(&config, call->arguments + 2, error) ||
        !gsc_checked_find(&checked, config.dataset.path, &config, error) ||
        !gsc_plan_make(&plan, &call->context, &checked, &config, (gsc_stage)until, error))
        return false;
    if (dry_run) {
        print_plan(&plan);
        return true;
    }
    g_autofree char *name = gsc_file_stem(call->arguments[1]);
    if (!call->output && (until == GSC_STAGE_SCORE || call->json))
        call->output = g_build_filename("out", name, NULL);
    return carry_out(&plan, call->output, error);
}

const gsc_command gsc_run_command = {
    .name = "run",
    .arguments = "CONFIG [KEY=VALUE...] [-o DIR]",
    .summary = "Train on a data set and print the average precision of each class",
    .details = "Takes a data set through the stages sample, tree, dictionary, encode, compress,\n"
               "classify and score. Each is cached. Without -o, a whole run writes to out/NAME,\n"
               "after the config's name. A run that stops before score opens no test image.",
    .takes_keys = true,
    .run = run_config,
};
