/* Scoring: the only stage that reads the test labels. Makes the fact "test" (see evaluation.h). */
#include "pipeline/evaluation.h"
#include "pipeline/steps.h"

bool gsc_stage_score(const gsc_run *run, const gsc_step *step, gsc_bundle *output, GError **error) {
    const gsc_bundle *classifier = gsc_run_output(run, GSC_STEP_CLASSIFY);
    g_auto(gsc_matrix) scores = {0};
    if (!gsc_class_scores(run, classifier, GSC_STEP_ENCODE_TEST, &scores, error))
        return false;
    json_t *test = gsc_evaluate(run->corpus->dataset, step->split, gsc_matrix_view(scores), error);
    if (test)
        gsc_bundle_note(output, "test", test);
    return test;
}
