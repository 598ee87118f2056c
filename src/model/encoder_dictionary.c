/* The dictionary encoder: a sparse code over the words, pooled. A penalised method learns its words
 * on groups of the sample, and notes "rounds" (the learning curve), "gamma" (Eq. 8's) and
 * "worst_gap". A search for a number of words adds "found_gamma". */
#include <math.h>

#include "core/matrix.h"
#include "learning/gamma_search.h"
#include "model/dictionary_checkpoint.h"
#include "model/encoder.h"
#include "model/sample.h"

/* Fills `groups` with those that are not empty, and returns the rows that they point into. */
static GArray *make_groups(const gsc_fit_job *job, GArray *groups) {
    g_autoptr(GArray) ends = g_array_new(false, false, sizeof(size_t));
    g_autoptr(GArray) drawn =
        gsc_sample_select(job->sample, job->config, GSC_STAGE_DICTIONARY, ends);
    const bool by_class = gsc_conditions_of(job->config).learns_by_class;
    const size_t count = by_class ? job->labelled->class_count : ends->len;
    GArray *rows = g_array_new(false, false, sizeof(size_t));
    for (size_t g = 0; g < count; g++) {
        const size_t before = rows->len;
        for (size_t i = by_class ? 0 : g; i < (by_class ? ends->len : g + 1); i++) {
            const size_t first = i ? g_array_index(ends, size_t, i - 1) : 0;
            if (!by_class || job->labelled->labels[i * count + g] > 0)
                g_array_append_vals(rows, &g_array_index(drawn, size_t, first),
                                    g_array_index(ends, size_t, i) - first);
        }
        if (rows->len > before)
            g_array_append_vals(groups, &(gsc_group){.count = rows->len - before}, 1);
    }
    for (size_t g = 0, first = 0; g < groups->len; g++) {
        gsc_group *group = &g_array_index(groups, gsc_group, g);
        group->rows = &g_array_index(rows, size_t, first);
        first += group->count;
    }
    return rows;
}

static bool on_group(size_t done G_GNUC_UNUSED, void *progress) {
    return gsc_progress_count(progress, NULL);
}

static bool run_round(const gsc_fit_job *job, size_t trial, gsc_learner *learner,
                      gsc_past_round *history, GError **error) {
    gsc_round round;
    if (!gsc_try(error, gsc_learner_round, learner, &round))
        return false;
    history[round.round - 1] =
        (gsc_past_round){round.dictionary.rows, round.objective, round.nonzeros, round.worst_gap};
    if (!gsc_learning_save(job->checkpoint, trial, learner, history, error))
        return false;
    gsc_tell(job->context, GSC_LEVEL_DETAIL,
             "dictionary: round %zu of %zu: objective %.7g, %zu words, %.1f non-zeros per group",
             round.round, learner->options->rounds, round.objective, round.dictionary.rows,
             round.nonzeros);
    return true;
}

static void note_history(const gsc_past_round *history, size_t rounds, gsc_array_set *output) {
    json_t *curve = json_array();
    double worst_gap = 0;
    for (size_t r = 0; r < rounds; r++) {
        json_array_append_new(curve, json_pack("{sosososo}", "round", gsc_json_size(r + 1),
                                               "objective", gsc_json_number(history[r].objective),
                                               "words", gsc_json_size(history[r].words), "nonzeros",
                                               gsc_json_number(history[r].nonzeros)));
        worst_gap = fmax(worst_gap, history[r].worst_gap);
    }
    gsc_array_set_note(output, "rounds", curve);
    gsc_array_set_note(output, "worst_gap", json_real(worst_gap));
}

/* Learns from the first words with a gamma for one descriptor. `learned` stays empty on failure,
 * and `emptied` then tells whether gamma left no word. */
static bool learn(const gsc_fit_job *job, size_t trial, double gamma, gsc_view first,
                  gsc_matrix *learned, gsc_array_set *output, bool *emptied, GError **error) {
    g_autoptr(GArray) groups = g_array_new(false, false, sizeof(gsc_group));
    g_autoptr(GArray) rows = make_groups(job, groups);
    gsc_progress progress;
    gsc_learning_options options = {job->config->coding,
                                    .gamma = gamma * rows->len,
                                    .norm = (gsc_word_norm)job->config->dictionary.norm,
                                    .rounds = job->config->dictionary.rounds,
                                    .threads = (size_t)job->context->threads,
                                    .on_group = on_group,
                                    .context = &progress};
    options.coding.gap = job->config->dictionary.gap;
    options.coding.kernel = job->context->kernel;

    g_autofree gsc_past_round *history = g_new0(gsc_past_round, options.rounds);
    gsc_auto(gsc_learner) learner = {0};
    if (!gsc_try(error, gsc_learner_new, &learner, first,
                 gsc_array_set_view(job->sample, "descriptors"),
                 &g_array_index(groups, gsc_group, 0), groups->len, &options) ||
        !gsc_learning_resume(job->checkpoint, trial, &learner, history, error))
        return false;
    if (learner.rounds)
        gsc_say(job->context, "dictionary: resuming after round %zu", learner.rounds);
    progress = gsc_progress_start(job->context, "dictionary",
                                  groups->len * (options.rounds - learner.rounds));
    GError *failure = NULL;
    while (learner.rounds < options.rounds && !progress.failure)
        if (!run_round(job, trial, &learner, history, &failure))
            gsc_progress_count(&progress, failure);
    *emptied = gamma > 0 && !learner.words.rows;
    if (!gsc_progress_end(&progress, error))
        return false;

    note_history(history, options.rounds, output);
    gsc_array_set_note(output, "gamma", json_real(options.gamma));
    return gsc_try(error, gsc_matrix_copy, learned, gsc_matrix_view(learner.words));
}

static bool refuse_target(const gsc_gamma_search *s, GError **error) {
    if (s->most < s->target)
        return gsc_refuse(error, GSC_FAILURE_WORK,
                          "dictionary.target %zu cannot be reached: these settings can give from 1 "
                          "to %zu words. For more, take more first words, lower lambda, or raise "
                          "dictionary.share",
                          s->target, s->most);
    return gsc_refuse(error, GSC_FAILURE_WORK,
                      "dictionary.target %zu cannot be reached: these settings can give up to %zu "
                      "words, but the number jumps from %zu to %zu near dictionary.gamma %g",
                      s->target, s->most, s->low.words, s->high.words, s->gamma);
}

static bool fit(const gsc_fit_job *job, gsc_matrix *learned, gsc_array_set *output,
                GError **error) {
    if (!gsc_conditions_of(job->config).learns)
        return true;
    g_auto(gsc_matrix) start = *learned;
    *learned = (gsc_matrix){0};
    const gsc_view first = gsc_matrix_view(start);
    gsc_gamma_search s = {.target = job->config->dictionary.target};
    if (!s.target)
        return learn(job, 0, job->config->dictionary.gamma, first, learned, output, &(bool){0},
                     error);
    gsc_search_state state = GSC_SEARCH_GOES_ON;
    while (state == GSC_SEARCH_GOES_ON) {
        g_autoptr(GError) cause = NULL;
        bool emptied = false;
        gsc_matrix_free(learned);
        if (!learn(job, s.trials, s.gamma, first, learned, output, &emptied, &cause) && !emptied) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        gsc_tell(job->context, GSC_LEVEL_DETAIL, "dictionary: gamma %g leaves %zu words", s.gamma,
                 learned->rows);
        state = gsc_gamma_search_next(&s, learned->rows);
    }
    gsc_array_set_note(output, "found_gamma", json_real(s.gamma));
    return state == GSC_SEARCH_FOUND || refuse_target(&s, error);
}

static gsc_status prepare(gsc_encoder *encoder, gsc_error *error) {
    return gsc_coder_new(&encoder->coder, gsc_array_set_view(encoder->vocabulary, "words"),
                         &encoder->options.coding, error);
}

const gsc_encoder_kind gsc_dictionary_encoder = {{"words"}, fit, prepare, .version = 1};
