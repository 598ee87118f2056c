/* Classifying: one SVM a class on the training vectors, with C chosen on val.
 *
 * Makes "weights", and the facts "classes" (each one's name and whether it is trained), "c",
 * "val_map_by_c", and "val" (see evaluation.h). */
#include "classify/svm.h"
#include "coding/pooling.h"
#include "core/matrix.h"
#include "pipeline/evaluation.h"
#include "pipeline/model.h"
#include "pipeline/steps.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_svm, gsc_svm_free)

static bool normalised_vectors(const gsc_run *run, gsc_step_id encoded, gsc_matrix *vectors,
                               GError **error) {
    const gsc_view pooled = gsc_bundle_view(gsc_run_output(run, encoded), "vectors");
    gsc_error cause;
    if (!gsc_succeeded(gsc_matrix_copy(vectors, pooled, &cause), &cause, error))
        return false;
    gsc_normalise_vectors(*vectors, (gsc_vector_norm)run->config.vector.normalise);
    return true;
}

static bool train(const gsc_run *run, gsc_svm *svm, GError **error) {
    const gsc_dataset *dataset = run->corpus->dataset;
    g_auto(gsc_matrix) train_vectors = {0};
    g_auto(gsc_matrix) val_vectors = {0};
    if (!normalised_vectors(run, GSC_STEP_ENCODE_TRAIN, &train_vectors, error) ||
        !normalised_vectors(run, GSC_STEP_ENCODE_VAL, &val_vectors, error))
        return false;
    g_autofree int8_t *train_labels = gsc_split_labels(dataset, GSC_SPLIT_TRAIN);
    g_autofree int8_t *val_labels = gsc_split_labels(dataset, GSC_SPLIT_VAL);
    const gsc_examples examples = {gsc_matrix_view(train_vectors), train_labels};
    const gsc_examples val = {gsc_matrix_view(val_vectors), val_labels};
    const gsc_svm_options options = {.classes = dataset->class_count,
                                     .c = run->config.svm.c.values,
                                     .c_count = run->config.svm.c.count,
                                     .threads = run->session->threads};
    gsc_error cause;
    return gsc_succeeded(gsc_svm_train(svm, examples, val, &options, &cause), &cause, error);
}

static void note_classes(const gsc_dataset *dataset, const gsc_svm *svm, gsc_bundle *output) {
    json_t *classes = json_array();
    for (size_t k = 0; k < dataset->class_count; k++) {
        const char *name = dataset->classes[k];
        json_array_append_new(classes,
                              json_pack("{sssb}", "name", name, "trained", svm->trained[k]));
        if (!svm->trained[k])
            gsc_step_warn(output,
                          "the class '%s' lacks training positives or negatives, so it "
                          "has no classifier and no AP",
                          name);
    }
    gsc_bundle_note(output, "classes", classes);
}

static void note_choice(const gsc_list *c, const gsc_svm *svm, gsc_bundle *output) {
    json_t *trials = json_array();
    for (size_t i = 0; i < c->count; i++)
        json_array_append_new(trials, json_pack("{sfso}", "c", c->values[i], "val_map",
                                                gsc_json_number(svm->val_map[i])));
    gsc_bundle_note(output, "val_map_by_c", trials);
    gsc_bundle_note(output, "c", json_real(c->values[svm->chosen]));
    if (svm->unconverged)
        gsc_step_warn(output, "%zu SVM fits stopped before they converged; lower svm.c",
                      svm->unconverged);
}

bool gsc_stage_classify(const gsc_run *run, const gsc_step *step, gsc_bundle *output,
                        GError **error) {
    g_auto(gsc_svm) svm = {0};
    if (!train(run, &svm, error))
        return false;
    note_classes(run->corpus->dataset, &svm, output);
    note_choice(&run->config.svm.c, &svm, output);
    gsc_bundle_put(output, "weights", &svm.weights);

    g_auto(gsc_matrix) scores = {0};
    if (!gsc_class_scores(run, output, GSC_STEP_ENCODE_VAL, &scores, error))
        return false;
    json_t *val = gsc_evaluate(run->corpus->dataset, step->split, gsc_matrix_view(scores), error);
    if (val)
        gsc_bundle_note(output, "val", val);
    return val;
}

bool gsc_class_scores(const gsc_run *run, const gsc_bundle *classifier, gsc_step_id encoded,
                      gsc_matrix *scores, GError **error) {
    g_auto(gsc_matrix) vectors = {0};
    return normalised_vectors(run, encoded, &vectors, error) &&
           gsc_classifier_score(classifier, gsc_matrix_view(vectors), scores, error);
}
