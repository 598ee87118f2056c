#include "run/plan.h"

#include "classify/pca.h"
#include "formats/npy.h"
#include "inputs/label_check.h"
#include "model/encoder.h"

enum { ENCODE_VERSION = 6 };

/* Returns the step's bit, for the inputs of later steps, or 0 if the plan stops before it. Only
 * scoring needs the test split, so --until encode stops after val. */
static unsigned add(gsc_plan *plan, gsc_step step) {
    if (plan->until < (step.split == GSC_SPLIT_TEST ? GSC_STAGE_SCORE : step.stage))
        return 0;
    plan->steps[plan->count] = step;
    return 1U << plan->count++;
}

static const gsc_encoder_kind *kind_of(const gsc_plan *plan) {
    return gsc_encoder_kinds[gsc_traits_of(&plan->config)->id];
}

static unsigned add_encode(gsc_plan *plan, const char *name, gsc_split split, unsigned inputs) {
    const int version = ENCODE_VERSION + kind_of(plan)->version;
    return add(plan, (gsc_step){name, GSC_STAGE_ENCODE, split, version, inputs, .images = true});
}

void gsc_plan_list_steps(gsc_plan *plan) {
    const gsc_config *config = &plan->config;
    const gsc_conditions run = gsc_conditions_of(config);
    plan->count = 0;
    const unsigned sample = add(plan, (gsc_step){"sample", GSC_STAGE_SAMPLE, .version = 4,
                                                 .images = true, .transient = true});
    unsigned words = 0;
    if (run.has_words)
        words = add(plan, (gsc_step){"tree", GSC_STAGE_TREE, .version = 3, sample});
    if (kind_of(plan)->fit || !run.has_words)
        words |= add(plan, (gsc_step){run.has_words ? "dictionary" : "normaliser",
                                      GSC_STAGE_DICTIONARY, .version = 3 + kind_of(plan)->version,
                                      words | (run.reads_sample || !run.has_words ? sample : 0),
                                      .labels = run.learns_by_class});
    const unsigned train = add_encode(plan, "encode train", GSC_SPLIT_TRAIN, words);
    /* With folds, a given val split serves only for training again. */
    const bool reads_val = gsc_dataset_split(plan->checked->dataset, GSC_SPLIT_VAL).count &&
                           (!config->svm.folds || config->svm.retrain);
    const unsigned val = reads_val ? add_encode(plan, "encode val", GSC_SPLIT_VAL, words) : 0;
    unsigned compression = 0;
    if (gsc_compresses(gsc_vector_options_of(config).compression))
        compression = add(plan, (gsc_step){"compress", GSC_STAGE_COMPRESS, .version = 2, train});
    const unsigned classifier =
        add(plan,
            (gsc_step){"classify", GSC_STAGE_CLASSIFY, reads_val ? GSC_SPLIT_VAL : GSC_SPLIT_TRAIN,
                       .version = 6, (config->svm.folds ? words : 0) | train | val | compression,
                       .labels = true});
    const unsigned test = add_encode(plan, "encode test", GSC_SPLIT_TEST, words);
    add(plan, (gsc_step){"score", GSC_STAGE_SCORE, GSC_SPLIT_TEST, .version = 6,
                         words | compression | classifier | test, .labels = true});
}

static void add_source(json_t *sources, const char *name, gsc_hash hash) {
    json_object_set_new(sources, name, json_string(hash.hex));
}

/* image.max_side counts only where it scales something, and the scale of pixels only for deep
 * images. */
static void add_images(const gsc_plan *plan, gsc_split split, json_t *sources) {
    const gsc_image_list files = gsc_checked_images(plan->checked, split);
    add_source(sources, "images", gsc_hash_bytes(files.hashes, files.count * sizeof *files.hashes));
    const gsc_describe_options options = gsc_describe_options_of(&plan->config);
    const size_t longest = plan->checked->longest_side[split];
    if (options.images && !options.resize &&
        gsc_described_side(&options, longest, longest) < longest)
        json_object_set_new(sources, "scaled to", gsc_json_size(options.max_side));
    if (plan->checked->deep[split])
        json_object_set_new(sources, "pixels", gsc_config_scale(&plan->config));
}

static void add_labels(const gsc_plan *plan, gsc_split split, json_t *sources) {
    g_autofree char *name = g_strconcat(gsc_split_name(split), " labels", NULL);
    add_source(sources, name, gsc_hash_labels(plan->checked->dataset, split));
}

/* The groups of the training images decide their folds. */
static void add_groups(const gsc_dataset *dataset, json_t *sources) {
    g_autoptr(GString) cells = g_string_new(NULL);
    for (size_t i = 0; i < dataset->item_count && dataset->items[i].split == GSC_SPLIT_TRAIN; i++) {
        const char *cell = g_hash_table_lookup(dataset->groups, dataset->items[i].id);
        g_string_append_c(g_string_append(cells, cell ? cell : ""), '\0');
    }
    add_source(sources, "groups", gsc_hash_bytes(cells->str, cells->len));
}

json_t *gsc_step_recipe(const gsc_plan *plan, size_t index) {
    const gsc_step *step = &plan->steps[index];
    json_t *sources = json_object();
    for (size_t input = 0; input < index; input++)
        if (gsc_step_takes(plan, index, input))
            add_source(sources, plan->steps[input].name, plan->steps[input].key);
    if (step->images)
        add_images(plan, step->split, sources);
    if (step->stage == GSC_STAGE_TREE && gsc_conditions_of(&plan->config).reads_words)
        add_source(sources, "words", plan->words);
    if (step->stage == GSC_STAGE_CLASSIFY)
        add_labels(plan, GSC_SPLIT_TRAIN, sources);
    if (step->stage == GSC_STAGE_CLASSIFY && plan->config.svm.folds &&
        plan->checked->dataset->groups)
        add_groups(plan->checked->dataset, sources);
    if (step->labels)
        add_labels(plan, step->split, sources);
    if (step->stage == GSC_STAGE_SCORE) { /* report.image may name an image of any split */
        add_source(sources, "ids", gsc_hash_ids(plan->checked->dataset, step->split));
        add_source(sources, "report image", plan->checked->source_hashes[plan->report_item]);
        if (gsc_config_array_folder(&plan->config))
            add_source(sources, "pictures", gsc_checked_hash_split(plan->checked, step->split));
    }
    return json_pack("{sssisoso}", "stage", gsc_stage_names[step->stage], "version", step->version,
                     "settings", gsc_config_read_by(&plan->config, step->stage), "sources",
                     sources);
}

static bool find_report_item(gsc_plan *plan, GError **error) {
    const gsc_dataset *dataset = plan->checked->dataset;
    g_autofree char *id = g_utf8_normalize(plan->config.report.image, -1, G_NORMALIZE_NFC);
    plan->report_item = *id ? 0 : gsc_dataset_split(dataset, GSC_SPLIT_TEST).first;
    for (; plan->report_item < dataset->item_count; plan->report_item++)
        if (!*id || g_str_equal(dataset->items[plan->report_item].id, id))
            return true;
    return gsc_refuse(error, GSC_FAILURE_USAGE,
                      "report.image: no image has the id '%s'; ids look like '%s'",
                      plan->config.report.image, dataset->items[0].id);
}

static bool count_given_words(const gsc_config *config, size_t size, gsc_hash *hash, size_t *count,
                              GError **error) {
    const char *path = config->dictionary.path;
    g_auto(gsc_matrix) words = {0};
    if (!gsc_hash_file(path, hash, error) || !gsc_npy_read(path, &words, error))
        return false;
    const size_t limit = (size_t)gsc_traits_of(config)->word_limit;
    *count = words.rows;
    return (words.cols == size && words.rows >= 2 && words.rows <= limit) ||
           gsc_refuse(
               error, GSC_FAILURE_DATA,
               "%s: the shape is %zu x %zu, but a dictionary has from 2 to %zu words, each a "
               "row of %zu values%s",
               path, words.rows, words.cols, limit, size,
               words.rows == size ? "; if its words are columns, transpose it" : "");
}

/* A vector's size is taken from the first words, although learning may drop some. */
bool gsc_check_words(const gsc_config *config, size_t images, gsc_hash *hash, GError **error) {
    const gsc_whitening_options whitening = gsc_whitening_options_of(config);
    const size_t axes = gsc_whitened_size(&whitening, gsc_describe_options_of(config).size);
    size_t words = (size_t)MAX(gsc_config_most_words(config), 1);
    if (gsc_conditions_of(config).reads_words &&
        !count_given_words(config, axes, hash, &words, error))
        return false;
    const gsc_pyramid pyramid = gsc_encode_options_of(config).pyramid;
    const size_t size =
        gsc_pyramid_cells(&pyramid) * words * MAX(gsc_traits_of(config)->values_per_axis * axes, 1);
    return gsc_check_vector_size(size, error) &&
           (gsc_pca_check(images, size, config->vector.pca, gsc_cause()) == GSC_OK ||
            gsc_refuse(error, GSC_FAILURE_USAGE, "vector.pca: %s", gsc_cause()->message));
}

void gsc_plan_lay_out(gsc_plan *plan) {
    gsc_plan_list_steps(plan);
    for (size_t i = 0; i < plan->count; i++) {
        g_autoptr(json_t) recipe = gsc_step_recipe(plan, i);
        plan->steps[i].key = gsc_json_hash(recipe);
    }
}

bool gsc_plan_make(gsc_plan *plan, const gsc_context *context, gsc_checked_dataset *checked,
                   const gsc_config *config, gsc_stage until, GError **error) {
    *plan = (gsc_plan){.context = context, .checked = checked, .config = *config, .until = until};
    const gsc_split last = until == GSC_STAGE_SCORE    ? GSC_SPLIT_TEST
                           : until >= GSC_STAGE_ENCODE ? GSC_SPLIT_VAL
                                                       : GSC_SPLIT_TRAIN;
    if (!gsc_checked_extend(checked, context, last, error) || !find_report_item(plan, error) ||
        !gsc_checked_complete(checked, context, &plan->config, error) ||
        !gsc_check_words(&plan->config, gsc_dataset_split(checked->dataset, GSC_SPLIT_TRAIN).count,
                         &plan->words, error) ||
        (until >= GSC_STAGE_CLASSIFY && !gsc_labels_suffice(checked->dataset, config, error)))
        return false;
    if (config->dictionary.target && !gsc_method_of(config)->penalised)
        gsc_warn(context,
                 "dictionary.target has no effect on the method %s, which drops no words; set the "
                 "number of its first words instead",
                 gsc_method_of(config)->name);
    if (*config->descriptor.path && gsc_config_reads_images(config))
        gsc_warn(context, "descriptor.path has no effect without descriptor.type=npy");
    gsc_plan_lay_out(plan);
    return true;
}
