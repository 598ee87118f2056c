/* The dictionary: learned on groups of the sample, from the tree's leaves.
 *
 * Makes a vocabulary, and the facts "words", "rounds" (the learning curve), "gamma" (Eq. 8's) and
 * "worst_gap". */
#include <math.h>

#include <gsc/learning.h>

#include "learning/first_words.h"
#include "pipeline/methods.h"
#include "pipeline/steps.h"

/* The groups that are not empty. Their rows lie one after another. */
typedef struct {
    GArray *rows, *groups;
} grouping;

static void clear_grouping(grouping *g) {
    g_array_unref(g->rows);
    g_array_unref(g->groups);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(grouping, clear_grouping)

bool gsc_groups_are_classes(const gsc_config *config) {
    return gsc_method_of(config)->grouped && config->dictionary.rounds &&
           config->dictionary.group == GSC_GROUP_CLASS;
}

static size_t add_image(grouping *g, const gsc_selection *selection, size_t image) {
    const size_t first = selection->starts[image], count = selection->starts[image + 1] - first;
    g_array_append_vals(g->rows, selection->rows + first, count);
    return count;
}

static size_t add_class(grouping *g, const gsc_selection *selection, const gsc_item *images,
                        size_t class) {
    size_t count = 0;
    for (size_t i = 0; i < selection->images; i++)
        if (images[i].labels[class] > 0)
            count += add_image(g, selection, i);
    return count;
}

static grouping make_groups(const gsc_run *run) {
    const gsc_dataset *dataset = run->corpus->dataset;
    const gsc_item *images = dataset->items + gsc_dataset_split(dataset, GSC_SPLIT_TRAIN).first;
    g_auto(gsc_selection) selection =
        gsc_select_sample(run, GSC_STAGE_DICTIONARY, run->config.dictionary.share);
    const bool by_class = gsc_groups_are_classes(&run->config);
    grouping g = {g_array_new(false, false, sizeof(size_t)),
                  g_array_new(false, false, sizeof(gsc_group))};
    for (size_t i = 0; i < (by_class ? dataset->class_count : selection.images); i++) {
        const gsc_group group = {.count = by_class ? add_class(&g, &selection, images, i)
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

typedef struct {
    const gsc_run *run;
    gsc_progress progress;
    json_t *curve;
    double worst_gap;
} observer;

static bool on_group(size_t done G_GNUC_UNUSED, void *context) {
    observer *o = context;
    gsc_progress_tick(&o->progress);
    return true;
}

static bool on_round(const gsc_round *round, void *context) {
    observer *o = context;
    gsc_say(o->run->session,
            "dictionary: round %zu of %zu: objective %.7g, %zu words, %.1f non-zeros a group",
            round->round, o->run->config.dictionary.rounds, round->objective,
            round->dictionary.rows, round->nonzeros);
    json_array_append_new(o->curve, json_pack("{sosososo}", "round", gsc_json_size(round->round),
                                              "objective", gsc_json_number(round->objective),
                                              "words", gsc_json_size(round->dictionary.rows),
                                              "nonzeros", gsc_json_number(round->nonzeros)));
    o->worst_gap = fmax(o->worst_gap, round->worst_gap);
    return true;
}

/* Replaces `words` by what is learned from them. */
static bool learn(const gsc_run *run, const gsc_step *step, gsc_matrix *words, gsc_bundle *output,
                  GError **error) {
    const gsc_config *config = &run->config;
    g_auto(grouping) g = make_groups(run);
    g_autoptr(json_t) curve = json_array();
    const size_t work = g.groups->len * config->dictionary.rounds;
    observer o = {run, gsc_progress_start(run->session, step->name, work), curve, 0};

    gsc_learning_options options = gsc_learning_defaults();
    options.coding = gsc_coding_options_of(config, run->session->kernel);
    options.gamma = config->dictionary.gamma * g.rows->len;
    options.norm = (gsc_word_norm)config->dictionary.norm;
    options.rounds = config->dictionary.rounds;
    options.threads = (size_t)run->session->threads;
    options.on_group = on_group;
    options.on_round = on_round;
    options.context = &o;

    g_auto(gsc_matrix) start = *words;
    *words = (gsc_matrix){0};
    const gsc_view sample = gsc_bundle_view(gsc_run_output(run, GSC_STEP_SAMPLE), "descriptors");
    gsc_error cause;
    const gsc_status status =
        gsc_learn(words, gsc_matrix_view(start), sample, &g_array_index(g.groups, gsc_group, 0),
                  g.groups->len, &options, &cause);
    gsc_bundle_note(output, "rounds", json_incref(curve));
    gsc_bundle_note(output, "gamma", json_real(options.gamma));
    gsc_bundle_note(output, "worst_gap", json_real(o.worst_gap));
    return gsc_succeeded(status, &cause, error);
}

static bool first_words(const gsc_bundle *vocabulary, gsc_start start, gsc_matrix *words,
                        GError **error) {
    g_auto(gsc_tree) tree = {0};
    g_auto(gsc_matrix) leaves = {0};
    gsc_error cause;
    return gsc_succeeded(gsc_vocabulary_tree(vocabulary, &tree, &cause), &cause, error) &&
           gsc_succeeded(gsc_tree_leaves(&tree, &leaves, &cause), &cause, error) &&
           gsc_succeeded(gsc_first_words(words, gsc_matrix_view(leaves), start, &cause), &cause,
                         error);
}

bool gsc_stage_dictionary(const gsc_run *run, const gsc_step *step, gsc_bundle *output,
                          GError **error) {
    const gsc_bundle *tree = gsc_run_output(run, GSC_STEP_TREE);
    g_auto(gsc_matrix) words = {0};
    if (!first_words(tree, (gsc_start)run->config.dictionary.start, &words, error) ||
        (run->config.dictionary.rounds && !learn(run, step, &words, output, error)))
        return false;
    gsc_bundle_note(output, "words", gsc_json_size(words.rows));
    gsc_bundle_put(output, "words", &words);
    return gsc_vocabulary_put_normaliser(output, gsc_vocabulary_normaliser(tree), error);
}
