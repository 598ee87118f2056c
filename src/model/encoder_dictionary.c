/* The dictionary encoder: a sparse code over the words, pooled. A penalised method learns its words
 * on groups of the sample, and notes "rounds" (the learning curve), "gamma" (Eq. 8's) and
 * "worst_gap". A search for a number of words adds "found_gamma". */
#include <math.h>

#include "core/matrix.h"
#include "learning/gamma_search.h"
#include "model/dictionary_checkpoint.h"
#include "model/encoder.h"
#include "model/sample.h"

/* The groups that are not empty. Their rows lie one after another. */
typedef struct {
    GArray *rows, *groups;
} grouping;

static void clear_grouping(grouping *g) {
    g_array_unref(g->rows);
    g_array_unref(g->groups);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(grouping, clear_grouping)

static size_t add_image(grouping *g, const gsc_sample_part *selection, size_t image) {
    const size_t first = selection->starts[image], count = selection->starts[image + 1] - first;
    g_array_append_vals(g->rows, selection->rows + first, count);
    return count;
}

static size_t add_class(grouping *g, const gsc_sample_part *selection, const gsc_dataset *dataset,
                        size_t class) {
    const int8_t *labels = gsc_split_labels(dataset, GSC_SPLIT_TRAIN);
    size_t count = 0;
    for (size_t i = 0; i < selection->images; i++)
        if (labels[i * dataset->class_count + class] > 0)
            count += add_image(g, selection, i);
    return count;
}

static grouping make_groups(const gsc_fit_job *job) {
    g_auto(gsc_sample_part) selection = gsc_sample_select(job->sample, job->options->draw);
    const bool by_class = job->options->by_class;
    grouping g = {g_array_new(false, false, sizeof(size_t)),
                  g_array_new(false, false, sizeof(gsc_group))};
    for (size_t i = 0; i < (by_class ? job->labelled->class_count : selection.images); i++) {
        const gsc_group group = {.count = by_class ? add_class(&g, &selection, job->labelled, i)
                                                   : add_image(&g, &selection, i)};
        if (group.count)
            g_array_append_val(g.groups, group);
    }
    for (size_t i = 0, first = 0; i < g.groups->len; i++) {
        gsc_group *group = &g_array_index(g.groups, gsc_group, i);
        group->rows = &g_array_index(g.rows, size_t, first);
        first += group->count;
    }
    return g;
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
    gsc_learning_options options = job->options->learning;
    g_auto(grouping) g = make_groups(job);
    gsc_progress progress;
    options.coding.kernel = job->context->kernel;
    options.gamma = gamma * g.rows->len;
    options.threads = (size_t)job->context->threads;
    options.on_group = on_group;
    options.context = &progress;

    g_autofree gsc_past_round *history = g_new0(gsc_past_round, options.rounds);
    g_auto(gsc_learner) learner = {0};
    if (!gsc_try(error, gsc_learner_new, &learner, first,
                 gsc_array_set_view(job->sample, "descriptors"),
                 &g_array_index(g.groups, gsc_group, 0), g.groups->len, &options) ||
        !gsc_learning_resume(job->checkpoint, trial, &learner, history, error))
        return false;
    if (learner.rounds)
        gsc_say(job->context, "dictionary: resuming after round %zu", learner.rounds);
    progress = gsc_progress_start(job->context, "dictionary",
                                  g.groups->len * (options.rounds - learner.rounds));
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

static bool search(const gsc_fit_job *job, gsc_view first, gsc_matrix *learned,
                   gsc_array_set *output, GError **error) {
    gsc_gamma_search s = {.target = job->options->target};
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

static bool fit(const gsc_fit_job *job, gsc_matrix *words, gsc_array_set *output, GError **error) {
    const gsc_learning_options *options = &job->options->learning;
    if (!options->rounds)
        return true;
    g_auto(gsc_matrix) first = *words;
    *words = (gsc_matrix){0};
    if (job->options->target)
        return search(job, gsc_matrix_view(first), words, output, error);
    return learn(job, 0, options->gamma, gsc_matrix_view(first), words, output, &(bool){0}, error);
}

static gsc_status prepare(gsc_encoder *encoder, gsc_error *error) {
    return gsc_coder_new(&encoder->coder, gsc_array_set_view(encoder->vocabulary, "words"),
                         &encoder->options.coding, error);
}

const gsc_encoder_kind gsc_dictionary_encoder = {
    {"words"}, fit, prepare, gsc_coded_size, gsc_code_and_pool, .version = 1};
