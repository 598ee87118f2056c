#include "run/result.h"

#include <math.h>
#include <sys/resource.h>

#include "core/blas.h"
#include "dataset/draw_splits.h"
#include "formats/result_files.h"
#include "kernels/cpu.h"
#include "model/encoder.h"
#include "run/illustrations.h"

json_t *gsc_result_new(void) {
    return json_pack("{siss}", "format", GSC_RESULT_FORMAT, "version", gsc_version());
}

static json_t *metadata_of(const gsc_array_set *output) {
    return output ? output->metadata : NULL;
}

/* Does nothing if the source lacks the field. */
static void copy(json_t *result, const char *name, const json_t *source, const char *field) {
    json_object_set(result, name, json_object_get(source, field));
}

static void add_accuracy(json_t *result, gsc_outputs outputs) {
    const json_t *classifier = metadata_of(outputs.classifier);
    const json_t *val = json_object_get(classifier, "val");
    json_object_update(result, json_object_get(metadata_of(outputs.score), "test"));
    copy(result, "val_map", val, "map");
    copy(result, "val_ap", val, "ap");
    copy(result, "val_accuracy", val, "accuracy");
    copy(result, "val_mean_class_accuracy", val, "mean_class_accuracy");
    copy(result, "c", classifier, "c");
    copy(result, "c_at_edge", classifier, "c_at_edge");
    copy(result, "val_map_by_c", classifier, "val_map_by_c");
}

static void add_coding(json_t *result, const gsc_run *run, gsc_outputs outputs) {
    const json_t *vocabulary = metadata_of(outputs.vocabulary);
    const json_t *val =
        metadata_of(outputs.vectors[run->plan->config.svm.folds ? GSC_SPLIT_TRAIN : GSC_SPLIT_VAL]);
    double seconds = 0, worst_gap = 0; /* from the sample to the words, when they were computed */
    for (size_t i = 0; i < run->plan->count; i++) {
        const gsc_stage stage = run->plan->steps[i].stage;
        const json_t *metadata = run->steps[i].output.metadata;
        if (stage == GSC_STAGE_TREE || stage == GSC_STAGE_DICTIONARY)
            seconds += gsc_json_get_number(metadata, "seconds");
        worst_gap = fmax(worst_gap, gsc_json_get_number(metadata, "worst_gap"));
    }
    copy(result, "dictionary_size", vocabulary, "words");
    copy(result, "mean_nonzeros", metadata_of(outputs.vectors[GSC_SPLIT_TEST]), "mean_nonzeros");
    copy(result, "val_mean_nonzeros", val, "mean_nonzeros");
    copy(result, "mean_bytes", metadata_of(outputs.score), "mean_bytes");
    copy(result, "val_mean_bytes", metadata_of(outputs.classifier), "mean_bytes");
    copy(result, "val_error", val, "error");
    if (vocabulary)
        json_object_set_new(result, "dictionary_seconds", json_real(seconds));
    if (run->plan->until < GSC_STAGE_DICTIONARY || !gsc_method_of(&run->plan->config)->penalised)
        return;
    copy(result, "effective_lambda", metadata_of(outputs.vectors[GSC_SPLIT_TRAIN]), "lambda");
    copy(result, "found_gamma", vocabulary, "found_gamma");
    copy(result, "effective_gamma", vocabulary, "gamma");
    json_object_set_new(result, "worst_gap", json_real(worst_gap));
    copy(result, "learning_curve", vocabulary, "rounds");
}

/* Copies are counted in the splits that the run reads. The data set's own warnings already speak of
 * the groups. */
static void add_parted(json_t *result, const gsc_plan *plan, json_t *warnings) {
    const gsc_dataset *dataset = plan->checked->dataset;
    g_autoptr(json_t) copies = json_object(), groups = dataset->groups ? json_object() : NULL;
    for (gsc_split split = GSC_SPLIT_VAL; split <= GSC_SPLIT_TEST; split++) {
        g_autofree char *warning = NULL;
        const char *name = gsc_split_name(split);
        if (groups)
            json_object_set_new(groups, name,
                                gsc_json_size(gsc_count_parted(dataset, NULL, split, NULL)));
        if (split <= plan->steps[plan->count - 1].split)
            json_object_set_new(
                copies, name,
                gsc_json_size(gsc_count_parted(dataset, plan->checked->hashes, split, &warning)));
        json_array_append_new(warnings, json_string(warning));
    }
    json_object_set(result, "copies", copies);
    json_object_set(result, "parted_groups", groups);
}

static void add_stages(json_t *result, const gsc_run *run) {
    json_t *stages = json_array(), *warnings = json_array();
    for (char **warning = run->plan->checked->dataset->warnings; *warning; warning++)
        json_array_append_new(warnings, json_string(*warning));
    add_parted(result, run->plan, warnings);
    for (size_t i = 0; i < run->plan->count; i++) {
        const gsc_step *step = &run->plan->steps[i];
        const gsc_step_state *state = &run->steps[i];
        json_t *stage = json_pack("{sssfsbss}", "name", step->name, "seconds", state->seconds,
                                  "cached", !state->computed, "key", step->key.hex);
        copy(stage, "compute_seconds", state->output.metadata, "seconds");
        copy(stage, "kernel", state->output.metadata, "kernel");
        json_array_append_new(stages, stage);
        g_autoptr(json_t) more = gsc_run_warnings(run, i);
        json_array_extend(warnings, more);
    }
    json_array_extend(warnings, json_object_get(run->illustrations.metadata, "warnings"));
    json_object_set_new(result, "stages", stages);
    json_object_set_new(result, "warnings", warnings);
}

static void add_images(json_t *result, const gsc_plan *plan) {
    const gsc_dataset *dataset = plan->checked->dataset;
    g_autoptr(json_t) drawn = json_array();
    json_t *counts = json_object();
    for (gsc_split split = GSC_SPLIT_TRAIN; split <= GSC_SPLIT_TEST; split++) {
        json_object_set_new(counts, gsc_split_name(split),
                            gsc_json_size(gsc_dataset_split(dataset, split).count));
        if (dataset->drawn[split])
            json_array_append_new(drawn, json_string(gsc_split_name(split)));
    }
    json_object_set_new(result, "images", counts);
    json_object_set_new(result, "layout", json_string(dataset->layout));
    json_object_set_new(result, "left_out_files", gsc_json_size(dataset->left_out));
    if (json_array_size(drawn))
        json_object_set(result, "drawn_splits", drawn);
    if (plan->config.dataset.skip_unreadable) {
        json_object_set_new(result, "skipped_images",
                            gsc_json_size(json_array_size(plan->checked->skipped)));
        json_object_set(result, "skipped", plan->checked->skipped);
    }
}

/* "ids" tell a report which images a run on arrays read. Those of test are in "bootstrap". */
static void add_hashes(json_t *result, const gsc_plan *plan) {
    json_t *data = json_object(), *ids = json_object();
    for (gsc_split split = GSC_SPLIT_TRAIN; split <= plan->steps[plan->count - 1].split; split++) {
        const gsc_hash parts[] = {gsc_hash_ids(plan->checked->dataset, split),
                                  gsc_hash_labels(plan->checked->dataset, split)};
        json_object_set_new(data, gsc_split_name(split),
                            json_string(gsc_checked_hash_split(plan->checked, split).hex));
        if (split != GSC_SPLIT_TEST)
            json_object_set_new(ids, gsc_split_name(split),
                                json_string(gsc_hash_bytes(parts, sizeof parts).hex));
    }
    json_object_set_new(result, "data", data);
    json_object_set_new(result, "ids", ids);
}

/* The encoder's share of a version stands apart, so that those of any two methods can be compared.
 */
static json_t *versions_of(const gsc_plan *plan) {
    const gsc_encoder_traits *traits = gsc_traits_of(&plan->config);
    const int own = gsc_encoder_kinds[traits->id]->version;
    json_t *versions = json_pack("{s+i}", traits->name, " encoder", own);
    for (const gsc_step *step = plan->steps; step < plan->steps + plan->count; step++) {
        const bool shared = step->stage == GSC_STAGE_DICTIONARY || step->stage == GSC_STAGE_ENCODE;
        json_object_set_new(versions, gsc_stage_names[step->stage],
                            json_integer(step->version - (shared ? own : 0)));
    }
    return versions;
}

json_t *gsc_result_of(gsc_run *run) {
    const gsc_plan *plan = run->plan;
    const gsc_outputs outputs = gsc_outputs_of(run, ~0U);
    gsc_run_illustrate(run);
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    json_t *result = gsc_result_new();
    json_object_set_new(result, "until", json_string(gsc_stage_names[plan->until]));
    json_object_set_new(result, "metric", json_string(gsc_metric_names[plan->config.metric]));
    add_accuracy(result, outputs);
    add_coding(result, run, outputs);
    add_stages(result, run);
    copy(result, "word_use", run->illustrations.metadata, "word_use");
    copy(result, "mosaic", run->illustrations.metadata, "mosaic");
    add_images(result, plan);
    json_object_set_new(result, "seed", gsc_json_size(plan->config.seed));
    json_object_set_new(result, "kernel", json_string(gsc_kernel_names[plan->context->kernel]));
    json_object_set_new(result, "blas", json_string(openblas_get_corename()));
    json_object_set_new(result, "threads", json_integer(plan->context->threads));
    json_object_set_new(result, "peak_memory_bytes", gsc_json_size((size_t)usage.ru_maxrss * 1024));
    json_object_set_new(result, "config", gsc_config_to_json(&plan->config));
    json_object_set_new(result, "in_effect", gsc_config_in_effect(&plan->config));
    add_hashes(result, plan);
    json_object_set_new(result, "versions", versions_of(plan));
    return result;
}
