/* Classifying: one SVM for each class on the training vectors, with C chosen on val or by folds.
 * With svm.retrain they are then trained again on train and val, after val has been scored.
 *
 * Makes "weights", and the metadata "classes" (each one's name and whether it is trained), "c",
 * "c_at_edge", "val_map_by_c", "mean_bytes" (of the vectors that chose C) and "val" (see
 * evaluation.h). */
#include <math.h>

#include "classify/packing.h"
#include "classify/svm.h"
#include "inputs/evaluation.h"
#include "model/model.h"
#include "run/stages.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_svm, gsc_svm_free)

static bool put_classifier(const gsc_dataset *dataset, const gsc_svm *svm, gsc_array_set *output,
                           GError **error) {
    json_t *classes = json_array();
    for (size_t k = 0; k < dataset->class_count; k++)
        json_array_append_new(
            classes, json_pack("{sssb}", "name", dataset->classes[k], "trained", svm->trained[k]));
    gsc_array_set_note(output, "classes", classes);
    return gsc_array_set_put_copy(output, "weights", gsc_matrix_view(svm->weights), error);
}

static void warn_of_fits(const gsc_dataset *dataset, const gsc_svm *svm, gsc_array_set *output) {
    for (size_t k = 0; k < dataset->class_count; k++)
        if (!svm->trained[k])
            gsc_array_set_warn(output,
                               "the class '%s' lacks training positives or negatives, so it "
                               "has no classifier and no AP",
                               dataset->classes[k]);
    if (svm->unconverged)
        gsc_array_set_warn(output, "%zu SVM fits stopped before they converged; lower svm.c",
                           svm->unconverged);
}

/* True if the chosen C is at an end of the grid, and beats the next value. */
static bool is_at_edge(const gsc_list *c, const gsc_svm *svm) {
    const double chosen = c->values[svm->chosen];
    size_t below = 0, above = 0, next = c->count;
    for (size_t i = 0; i < c->count; i++) {
        below += c->values[i] < chosen;
        above += c->values[i] > chosen;
        if (c->values[i] != chosen &&
            (next == c->count || fabs(c->values[i] - chosen) < fabs(c->values[next] - chosen)))
            next = i;
    }
    return !below != !above && svm->val_metric[svm->chosen] > svm->val_metric[next];
}

static void note_choice(const gsc_classify_options *options, const gsc_svm *svm,
                        gsc_array_set *output) {
    const gsc_list *c = &options->c;
    g_autofree char *metric = g_strconcat("val_", gsc_metric_names[options->metric], NULL);
    json_t *trials = json_array();
    for (size_t i = 0; i < c->count; i++)
        json_array_append_new(trials, json_pack("{sfsoso}", "c", c->values[i], "val_map",
                                                gsc_json_number(svm->val_map[i]), metric,
                                                gsc_json_number(svm->val_metric[i])));
    gsc_array_set_note(output, "val_map_by_c", trials);
    gsc_array_set_note(output, "c", json_real(c->values[svm->chosen]));
    gsc_array_set_note(output, "c_at_edge", json_boolean(is_at_edge(c, svm)));
}

bool gsc_stage_classify(gsc_classify_options options, const gsc_stage_job *job, GError **error) {
    const gsc_dataset *dataset = job->labelled;
    g_auto(gsc_vectors) vectors = {0};
    gsc_compression compression;
    if (!gsc_stage_vectors(options.vector, job, GSC_SPLIT_TRAIN, job->split, &vectors, &compression,
                           error))
        return false;
    const size_t count = gsc_dataset_split(dataset, GSC_SPLIT_TRAIN).count;
    const gsc_examples both = {vectors, gsc_split_labels(dataset, GSC_SPLIT_TRAIN)};
    const gsc_examples own = {gsc_vectors_part(vectors, 0, count), both.labels};
    const gsc_examples val = {gsc_vectors_part(vectors, count, vectors.count - count),
                              gsc_split_labels(dataset, GSC_SPLIT_VAL)};

    const int threads = job->context->threads;
    const gsc_svm_options choice = {
        dataset->class_count, options.c.values, options.c.count, threads,
        options.metric,       options.folds,    options.loss};
    g_auto(gsc_svm) svm = {0};
    if (!gsc_try(error, gsc_svm_train, &svm, own, val, &choice))
        return false;
    json_t *scored = gsc_evaluate(dataset, options.folds ? GSC_SPLIT_TRAIN : GSC_SPLIT_VAL,
                                  gsc_matrix_view(svm.val_scores), error);
    if (!scored)
        return false;
    gsc_array_set_note(job->output, "val", scored);
    gsc_array_set_note(
        job->output, "mean_bytes",
        gsc_json_number(gsc_mean_bytes(&compression, options.folds ? own.vectors : val.vectors)));
    note_choice(&options, &svm, job->output);
    if (options.retrain && val.vectors.count) {
        const gsc_svm_options again = {choice.classes, &choice.c[svm.chosen], 1, .threads = threads,
                                       .loss = options.loss};
        const size_t unconverged = svm.unconverged;
        gsc_svm_free(&svm);
        if (!gsc_try(error, gsc_svm_train, &svm, both, (gsc_examples){0}, &again))
            return false;
        svm.unconverged += unconverged;
    }
    warn_of_fits(dataset, &svm, job->output);
    return put_classifier(dataset, &svm, job->output, error);
}
