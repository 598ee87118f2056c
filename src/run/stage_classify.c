/* Classifying: one SVM for each class on the training vectors, with C chosen on val or by folds.
 * With svm.retrain they are then trained again on train and val, after val has been scored.
 *
 * Makes "weights", and the metadata "classes" (each one's name and whether it is trained),
 * "calibration", "c", "c_at_edge", "val_map_by_c", "mean_bytes" (of the vectors that chose C) and
 * "val" (see evaluation.h). */
#include <math.h>

#include "classify/compression.h"
#include "classify/svm.h"
#include "inputs/evaluation.h"
#include "model/model.h"
#include "run/stages.h"

static bool put_classifier(const gsc_dataset *dataset, const gsc_svm *svm, gsc_array_set *output,
                           GError **error) {
    json_t *classes = json_array();
    for (size_t k = 0; k < dataset->class_count; k++) {
        json_array_append_new(
            classes, json_pack("{sssb}", "name", dataset->classes[k], "trained", svm->trained[k]));
        if (!svm->trained[k])
            gsc_array_set_warn(output,
                               "the class '%s' lacks training positives or negatives, so it "
                               "has no classifier and no AP",
                               dataset->classes[k]);
    }
    gsc_array_set_note(output, "classes", classes);
    gsc_array_set_note(output, "calibration",
                       gsc_calibration_to_json(svm->calibration, dataset->classes));
    return gsc_array_set_put_copy(output, "weights", gsc_matrix_view(svm->weights), error);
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
    return !below != !above && svm->trials[svm->chosen].metric > svm->trials[next].metric;
}

static void note_choice(const gsc_config *config, const gsc_svm *svm, gsc_array_set *output) {
    const gsc_list *c = &config->svm.c;
    g_autofree char *metric = g_strconcat("val_", gsc_metric_names[config->metric], NULL);
    json_t *trials = json_array();
    for (const gsc_trial *t = svm->trials; t < svm->trials + c->count; t++) {
        json_array_append_new(trials,
                              json_pack("{sfsoso}", "c", t->c, "val_map", gsc_json_number(t->map),
                                        metric, gsc_json_number(t->metric)));
        if (!t->converged)
            gsc_array_set_warn(
                output, "the SVMs do not converge with C = %g, so it is not a candidate", t->c);
    }
    gsc_array_set_note(output, "val_map_by_c", trials);
    gsc_array_set_note(output, "c", json_real(c->values[svm->chosen]));
    gsc_array_set_note(output, "c_at_edge", json_boolean(is_at_edge(c, svm)));
}

bool gsc_stage_classify(const gsc_stage_job *job, GError **error) {
    const gsc_config *config = &job->config;
    const gsc_dataset *dataset = job->labelled;
    g_auto(gsc_folds) folds = {0};
    g_auto(gsc_vectors) vectors = {0};
    gsc_compression compression;
    if ((config->svm.folds && !gsc_run_folds_make(&folds, job, error)) ||
        !gsc_stage_vectors(job, GSC_SPLIT_TRAIN, job->step->split, &vectors, &compression, error))
        return false;
    const size_t count = gsc_dataset_split(dataset, GSC_SPLIT_TRAIN).count;
    const gsc_examples own = {gsc_vectors_part(vectors, 0, count),
                              gsc_split_labels(dataset, GSC_SPLIT_TRAIN)};
    const gsc_examples val = {gsc_vectors_part(vectors, count, vectors.count - count),
                              gsc_split_labels(dataset, GSC_SPLIT_VAL)};
    const gsc_svm_options choice = {dataset->class_count, config->svm.c.values,
                                    config->svm.c.count,  job->context->threads,
                                    config->metric,       folds,
                                    config->svm.loss,     config->svm.retrain};
    gsc_auto(gsc_svm) svm = {0};
    const gsc_status status = gsc_svm_train(&svm, own, val, &choice, gsc_cause());
    if (status == GSC_UNCERTIFIED)
        return gsc_refuse(error, GSC_FAILURE_WORK,
                          "%s; set vector.normalise=l2, or add smaller values to svm.c",
                          gsc_cause()->message);
    if (!gsc_succeeded(status, error))
        return false;
    const gsc_trial *best = &svm.trials[svm.chosen];
    json_t *scored =
        gsc_evaluate(dataset, folds.count ? GSC_SPLIT_TRAIN : GSC_SPLIT_VAL,
                     gsc_matrix_view(best->scores), gsc_matrix_view(best->probabilities), error);
    if (!scored)
        return false;
    gsc_array_set_note(job->output, "val", scored);
    gsc_array_set_note(
        job->output, "mean_bytes",
        gsc_json_number(gsc_mean_bytes(&compression, folds.count ? own.vectors : val.vectors)));
    note_choice(config, &svm, job->output);
    return put_classifier(dataset, &svm, job->output, error);
}
