/* The folds of a run's training images. They hold nothing that their models have seen. */
#include "classify/folds.h"
#include "dataset/draw_splits.h"
#include "model/vector_arrays.h"
#include "run/run.h"

/* A word that is made from fewer descriptors than this lies near each of them. */
enum { DESCRIPTORS_A_WORD = 20 };

/* Why a held fold's images would not look like new ones to the run's own words, or NULL. */
static const char *why_words_remember(const gsc_stage_job *job, size_t images) {
    const gsc_config *config = &job->config;
    const double words = gsc_json_get_number(job->inputs.vocabulary->metadata, "words");
    const json_t *encoded = job->inputs.vectors[GSC_SPLIT_TRAIN]->metadata;
    if (gsc_conditions_of(config).reads_words && !gsc_conditions_of(config).reads_sample)
        return NULL;
    if (gsc_conditions_of(config).learns_by_class)
        return "are learned by class";
    if (words > (double)images)
        return "outnumber the images";
    return words * DESCRIPTORS_A_WORD > gsc_json_get_number(encoded, "descriptors")
               ? "have few descriptors each"
               : NULL;
}

/* A run of its own, whose val split is the fold. `all` has only the training images. */
static bool encode_without(const gsc_plan *outer, const gsc_dataset *all, const size_t *fold_of,
                           size_t fold, gsc_vectors *vectors, GError **error) {
    const size_t count = all->item_count;
    g_autofree gsc_item *items = g_memdup2(all->items, count * sizeof *items);
    g_autofree int8_t *labels = g_memdup2(all->labels, count * all->class_count);
    g_autofree gsc_split *splits = g_new(gsc_split, count);
    for (size_t i = 0; i < count; i++)
        splits[i] = fold_of[i] == fold ? GSC_SPLIT_VAL : GSC_SPLIT_TRAIN;
    gsc_dataset dataset = *all;
    dataset.items = items;
    dataset.labels = labels;
    gsc_checked_dataset checked = *outer->checked;
    checked.dataset = &dataset;
    checked.paths = checked.sources = NULL;
    checked.hashes = checked.source_hashes = NULL;
    checked.longest_side[GSC_SPLIT_VAL] = checked.longest_side[GSC_SPLIT_TRAIN];
    checked.decoded[GSC_SPLIT_VAL] = true;
    gsc_checked_reassign(&checked, splits);

    gsc_plan plan = *outer;
    plan.checked = &checked;
    plan.config.svm.folds = 0;
    plan.until = GSC_STAGE_COMPRESS;
    gsc_plan_lay_out(&plan);
    g_auto(gsc_run) run = {.plan = &plan};
    const bool done = gsc_run_execute(&run, error);
    gsc_checked_drop_lists(&checked);
    if (!done)
        return false;
    const gsc_stage_job job = {plan.context, .config = plan.config, gsc_outputs_of(&run, ~0U)};
    gsc_compression compression;
    if (!gsc_stage_vectors(&job, GSC_SPLIT_TRAIN, GSC_SPLIT_VAL, vectors, &compression, error))
        return false;
    g_autofree gsc_vector *rows = g_memdup2(vectors->rows, count * sizeof *rows);
    size_t next[] = {0, gsc_dataset_split(&dataset, GSC_SPLIT_VAL).first};
    for (size_t i = 0; i < count; i++)
        vectors->rows[i] = rows[next[fold_of[i] == fold]++];
    return true;
}

/* No fold is empty, and no class lies in one fold alone, whose SVM would then have no positives. */
static bool check_spread(const gsc_dataset *train, const gsc_folds *folds, GError **error) {
    for (size_t fold = 0; fold < folds->count; fold++) {
        g_autofree size_t *outside = g_new0(size_t, train->class_count);
        size_t held = 0;
        for (size_t i = 0; i < train->item_count; i++) {
            held += folds->of[i] == fold;
            for (size_t k = 0; folds->of[i] != fold && k < train->class_count; k++)
                outside[k] += train->items[i].labels[k] > 0;
        }
        if (!held)
            return gsc_refuse(error, GSC_FAILURE_DATA,
                              "train has too few groups or distinct images for svm.folds %zu",
                              folds->count);
        for (size_t k = 0; k < train->class_count; k++)
            if (!outside[k])
                return gsc_refuse(error, GSC_FAILURE_DATA,
                                  "the training images of the class '%s' all share a fold, as one "
                                  "group or copies do; set svm.folds=0, or add the class to "
                                  "dataset.exclude",
                                  train->classes[k]);
    }
    return true;
}

bool gsc_run_folds_make(gsc_folds *folds, const gsc_stage_job *job, GError **error) {
    gsc_dataset train = *job->labelled;
    train.item_count = gsc_dataset_split(&train, GSC_SPLIT_TRAIN).count;
    g_autofree size_t *groups = gsc_find_originals(&train);
    size_t *fold_of = g_new(size_t, train.item_count);
    *folds = (gsc_folds){job->config.svm.folds, fold_of, NULL};
    if (!gsc_try(error, gsc_deal_folds, train.labels, groups, train.item_count, train.class_count,
                 folds->count, fold_of) ||
        !check_spread(&train, folds, error))
        return false;
    const char *why = why_words_remember(job, train.item_count);
    gsc_vectors *vectors = why ? g_new0(gsc_vectors, folds->count) : NULL;
    folds->vectors = vectors;
    for (size_t fold = 0; why && fold < folds->count; fold++) {
        gsc_say(job->context, "fold %zu of %zu learns its own words, because they %s", fold + 1,
                folds->count, why);
        if (!encode_without(job->plan, &train, fold_of, fold, &vectors[fold], error))
            return gsc_blame(error, "in fold %zu of svm.folds: ", fold + 1);
    }
    return true;
}

void gsc_run_folds_clear(gsc_folds *folds) {
    for (size_t fold = 0; folds->vectors && fold < folds->count; fold++)
        gsc_vectors_clear((gsc_vectors *)&folds->vectors[fold]);
    g_free((void *)folds->vectors);
    g_free((void *)folds->of);
}
