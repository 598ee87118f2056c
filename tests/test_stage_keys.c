/* Stage keys name cache entries and tell whether a sweep's point is finished, so a change to any of
 * these makes stored work stale. Change them only together with a stage's version. */
#include "support/check.h"
#include "support/program.h"

#define CONFIG GSC_SOURCE_DIR "/tests/fixtures/format-1/config.yaml"

/* The key of score, which covers those of all earlier steps. */
static const struct {
    const char *overrides, *key;
} known[] = {
    {"", "3789234700e6b43bd7cb014a751dcf94"},
    {"coding.method=tree", "f7032f3a87b835bca3bd7dd61a5e1de5"},
    {"coding.method=l1 dictionary.rounds=0 svm.retrain=true", "c80171c3f4ecc54ad90004ddaaccbce8"},
    {"coding.method=omp dictionary.source=random descriptor.type=patches",
     "15fd6d9b4d8376588375aed12c298563"},
    {"coding.method=fisher whitening.method=pca pooling.rows=[1,2]",
     "efb5547b2de5fc8fed5f9d06620df9be"},
    {"dictionary.group=class image.max_side=40 report.image=val_001",
     "45bf948b9ebed56400252af22ab2a121"},
    {"vector.pca=3 vector.bits=2 svm.loss=hinge", "9067f8bb4a642f0585a2afe0216897b7"},
};

static void stage_keys_are_the_known_ones(void **state) {
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        g_autofree char *plan =
            program_output(*state, 0, "run '%s' --dry-run %s", CONFIG, known[i].overrides);
        assert_contains(plan, known[i].key);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {project_test(stage_keys_are_the_known_ones)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
