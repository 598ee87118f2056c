/* gsc sweep: many runs into one folder, here or through Slurm, and their report. */
#include "cli/command.h"
#include "formats/result_files.h"
#include "report/sweep_report.h"
#include "sweep/choice.h"
#include "sweep/slurm.h"
#include "system/file.h"

static bool parse_shard(const char *text, gsc_shard *shard, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, "/", 0);
    guint64 number = 0, count = 0;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, G_MAXINT, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &number, NULL))
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "--shard must be I/N with I from 1 to N, such as 2/4, not '%s'", text);
    *shard = (gsc_shard){number - 1, count};
    return true;
}

/* Returns the table of the report, and counts the points that failed. */
static char *run_here(const gsc_sweep *sweep, gsc_shard shard, size_t *failed, GError **error) {
    g_auto(gsc_lock) lock = {0};
    if (!gsc_sweep_file_update(sweep, &lock, error))
        return NULL;
    gsc_lock_release(&lock);

    *failed = gsc_sweep_execute(sweep, shard);
    g_autoptr(json_t) defaults = gsc_config_defaults_as_json();
    const gsc_report_options options = {sweep->folder, sweep->context, .defaults = defaults};
    return gsc_sweep_report_write((const char *[]){sweep->folder, NULL}, &options, error);
}

/* How the points are to be run. */
typedef struct {
    gboolean dry_run;
    gsc_shard shard;
    const gsc_slurm *slurm; /* or NULL */
} manner;

static bool carry_out(const gsc_sweep *sweep, manner how, GError **error) {
    gsc_terminal_erase();
    if (how.dry_run || how.slurm) {
        g_autoptr(GString) text = g_string_new(NULL);
        if (how.dry_run)
            gsc_sweep_dry_run(sweep, how.shard, text);
        const bool done =
            !how.slurm || gsc_slurm_submit(how.slurm, sweep, how.dry_run, text, error);
        if (done || !how.dry_run)
            gsc_terminal_result(how.dry_run ? NULL : sweep->folder, text->str);
        return done;
    }
    size_t failed = 0;
    g_autofree char *table = run_here(sweep, how.shard, &failed, error);
    if (!table)
        return false;
    gsc_say(sweep->context, "results are in %s", sweep->folder);
    gsc_terminal_result(sweep->folder, table);
    return !failed || gsc_refuse(error, GSC_FAILURE_WORK,
                                 "%zu of %u points failed; the same command tries them again",
                                 failed, sweep->points->len);
}

static bool all_were_tried(const gsc_sweep *sweep) {
    for (size_t i = 0; i < sweep->points->len; i++) {
        const gsc_point_state state = gsc_point_state_of(gsc_sweep_point(sweep, i));
        if (state != GSC_POINT_FINISHED && state != GSC_POINT_FAILED)
            return false;
    }
    return true;
}

/* Plans an experiment again, with the data sets that `sweep` has checked. */
static bool plan_like(gsc_sweep *other, const gsc_sweep *sweep, const char *folder, gsc_stage until,
                      const gsc_experiment *experiment, GError **error) {
    *other = (gsc_sweep){sweep->context, folder, until, experiment,
                         .datasets = g_ptr_array_ref(sweep->datasets)};
    return gsc_sweep_plan(other, error);
}

/* `sweep` has checked the experiment before tuning. The winners run only once every candidate has
 * been tried, which for a dry run, a shard or Slurm takes a second command. */
static bool tune_and_carry_out(const gsc_sweep *sweep, gsc_experiment *experiment, manner how,
                               GError **error) {
    g_autofree char *folder = g_build_filename(sweep->folder, GSC_TUNING_FOLDER, NULL);
    g_auto(gsc_experiment) candidates = {0};
    g_auto(gsc_sweep) trials = {0}, winners = {0};
    if (!gsc_tuning_gather(experiment, sweep->folder, error) ||
        !gsc_tuning_candidates(experiment, &candidates, error))
        return false;
    size_t count = 0;
    for (size_t c = 0; c < candidates.curves->len; c++)
        count += gsc_experiment_curve(&candidates, c)->configs->len;
    if (!count)
        return carry_out(sweep, how, error);
    if (!plan_like(&trials, sweep, folder, GSC_STAGE_CLASSIFY, &candidates, error))
        return false;

    if (!how.dry_run && !how.slurm && how.shard.step == 1) {
        gsc_say(sweep->context, "tuning with %u candidate points", trials.points->len);
        g_autofree char *table = run_here(&trials, how.shard, &(size_t){0}, error);
        if (!table)
            return false;
    } else if (!all_were_tried(&trials)) {
        gsc_say(sweep->context, "the candidates of tuning come first; once they are finished, the "
                                "same command goes on to the winners");
        return carry_out(&trials, how, error);
    }
    g_autoptr(json_t) records = json_array();
    if (!gsc_tuning_choose(experiment, &trials, records, error) ||
        !plan_like(&winners, sweep, sweep->folder, sweep->until, experiment, error))
        return false;
    gsc_sweep_note_tuning(&winners, records);
    return carry_out(&winners, how, error);
}

/* `sweep` has planned the experiment as far as classify. */
static bool test_best(const gsc_sweep *sweep, gsc_experiment *experiment, manner how,
                      GError **error) {
    g_auto(gsc_sweep) winners = {0};
    return gsc_keep_best(experiment, sweep, error) &&
           plan_like(&winners, sweep, sweep->folder, GSC_STAGE_SCORE, experiment, error) &&
           carry_out(&winners, how, error);
}

static bool run_sweep(gsc_invocation *call, GError **error) {
    g_autofree char *until_name = NULL, *shard_text = NULL, *baseline = NULL;
    g_auto(GStrv) curves = NULL, sbatch = NULL, tuned = NULL;
    gboolean on_slurm = false, tests_best = false;
    manner how = {.shard = {0, 1}};
    const GOptionEntry flags[] = {
        {"curve", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &curves,
         "Run only this curve; it can be repeated", "NAME"},
        {"tune", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &tuned,
         "Choose this key on val for each setting; it can be repeated", "KEY=A,B,C"},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &baseline,
         "Compare the other settings with this one", "NAME"},
        {"test-best", 0, 0, G_OPTION_ARG_NONE, &tests_best,
         "Take each curve's best setting in a folder on to test", NULL},
        {"until", 0, 0, G_OPTION_ARG_FILENAME, &until_name,
         "Stop each point after sample, tree, dictionary, encode, compress or classify", "STAGE"},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &how.dry_run,
         "Say what is cached, what will run and why", NULL},
        {"shard", 0, 0, G_OPTION_ARG_FILENAME, &shard_text,
         "Run every Nth point, starting from the Ith", "I/N"},
        {"slurm", 0, 0, G_OPTION_ARG_NONE, &on_slurm, "Submit the unfinished points to Slurm",
         NULL},
        {"sbatch", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &sbatch,
         "Give these options to sbatch; it can be repeated", "OPTIONS"},
        GSC_JSON_FLAG(call),
        {0},
    };
    if (!gsc_parse_flags(call, flags, 1, SIZE_MAX, error))
        return false;
    if (on_slurm && shard_text)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "give either --slurm or --shard");
    if (sbatch && !on_slurm)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "--sbatch needs --slurm");
    if (tests_best && (!gsc_file_exists(call->arguments[1], GSC_SWEEP_FILE) || call->arguments[2] ||
                       call->output || tuned || until_name))
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "--test-best takes a sweep's folder, and no keys, -o, --tune or --until");

    g_auto(GStrv) options = gsc_slurm_options(sbatch, error);
    const gsc_slurm slurm = {options, call->kernel};
    g_auto(gsc_experiment) experiment = {0};
    how.slurm = on_slurm ? &slurm : NULL;
    int until = GSC_STAGE_CLASSIFY;
    if (!options ||
        (until_name && !gsc_parse_choice("--until", until_name, gsc_stage_names, &until, error)) ||
        (shard_text && !parse_shard(shard_text, &how.shard, error)) ||
        !gsc_experiment_load(&experiment, call->arguments[1], call->arguments + 2, tuned, error) ||
        (curves && !gsc_experiment_select(&experiment, (const char *const *)curves, error)))
        return false;
    if (baseline) {
        g_free(experiment.baseline);
        experiment.baseline = g_utf8_make_valid(baseline, -1);
    }

    /* out/NAME is where `gsc run` puts a config's output. */
    if (!call->output)
        call->output = experiment.from_folder
                           ? g_strdup(call->arguments[1])
                           : g_strconcat("out/", experiment.name,
                                         experiment.from_config ? "-sweep" : "", NULL);
    g_auto(gsc_sweep)
        sweep = {.context = &call->context,
                 .folder = call->output,
                 .experiment = &experiment,
                 .until = until_name || tests_best ? (gsc_stage)until : experiment.until};
    return gsc_sweep_plan(&sweep, error) &&
           (tests_best ? test_best : tune_and_carry_out)(&sweep, &experiment, how, error);
}

const gsc_command gsc_sweep_command = {
    .name = "sweep",
    .arguments = "CONFIG|EXPERIMENT|DIR [KEY=A,B,C...] [-o DIR]",
    .summary = "Run many settings, and compare them in tables and figures",
    .details =
        "Runs every combination of the values, for a config or for each curve of an experiment\n"
        "file. A value can be a list, [1,4], or a range, log:FROM:TO:COUNT or lin:FROM:TO:COUNT.\n"
        "Shared stages run once, finished points are skipped, and new points join those in DIR.\n"
        "Given a sweep's folder, it adds points with the settings that the folder was made with.\n"
        "Without -o, DIR is out/NAME for an experiment and out/NAME-sweep for a config.",
    .takes_keys = true,
    .run = run_sweep,
};
