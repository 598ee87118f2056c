#include "run/illustrations.h"

#include "features/mosaic.h"
#include "formats/result_files.h"
#include "model/descriptor_stream.h"

/* Raise the version whenever the same scores would get other illustrations. */
enum { VERSION = 4, MOSAIC_WORDS = 400 };

static void count_uses(const gsc_tile *tile, void *argument) {
    size_t *counts = argument;
    for (size_t j = 0; j < tile->word_count; j++)
        for (size_t i = 0; i < tile->rows; i++)
            counts[tile->words[j]] += tile->values[j * tile->stride + i] != 0;
}

/* The paper's Figure 3: how many of one image's descriptors use each word. */
static bool add_word_use(const gsc_plan *plan, const gsc_encoder *encoder, gsc_array_set *output,
                         GError **error) {
    const gsc_checked_dataset *checked = plan->checked;
    const size_t item = plan->report_item;
    const gsc_image_list image = {checked->sources + item, checked->source_hashes + item, 1, NULL};
    g_autofree float *vector = g_new(float, encoder->size);
    g_autoptr(gsc_code) code = NULL;
    gsc_progress progress = gsc_progress_start(plan->context, "pictures", 1);
    g_auto(gsc_descriptor_stream) s = {&encoder->options.describe, image, .progress = &progress};
    while (gsc_stream_next(&s))
        gsc_encode(encoder, &code, s.descriptors, vector, &(gsc_encoded_image){0}, &s.failure);
    if (!gsc_progress_end(&progress, error))
        return false;

    const gsc_code_summary *summary = gsc_code_summarise(code);
    g_autofree size_t *counts = g_new0(size_t, summary->words);
    gsc_code_visit(code, count_uses, counts);
    json_t *list = json_array();
    for (size_t j = 0; j < summary->words; j++)
        json_array_append_new(list, gsc_json_size(counts[j]));
    gsc_array_set_note(output, "word_use",
                       json_pack("{sssoso}", "image", checked->dataset->items[item].id,
                                 "descriptors", gsc_json_size(summary->rows), "counts", list));
    return true;
}

static bool make(const gsc_run *run, const gsc_scored_split *scored, gsc_array_set *output,
                 GError **error) {
    const gsc_plan *plan = run->plan;
    const gsc_outputs outputs = gsc_outputs_of(run, ~0U);
    json_t *details = json_pack("{si}", "format", GSC_DETAILS_FORMAT);
    gsc_array_set_note(output, "details", details);
    g_auto(gsc_encoder) encoder = {0};
    if (!gsc_encoder_prepare(&encoder, gsc_encode_options_of(&plan->config), outputs.vocabulary,
                             plan->context->kernel, error))
        return false;
    /* Figure 3 needs the use of words, so a failure of the thumbnails does not stop it. */
    const bool shown = gsc_illustrate_classes(scored, details, error);
    if (!encoder.coder)
        return shown;
    g_auto(gsc_vectors) train = {0};
    return add_word_use(plan, &encoder, output, shown ? error : NULL) && shown &&
           (!gsc_conditions_of(&plan->config).has_pictures ||
            (gsc_vectors_append(&train, outputs.vectors[GSC_SPLIT_TRAIN], GSC_VECTOR_RAW,
                                plan->context->threads, error) &&
             gsc_illustrate_words(plan, &encoder, train, details, error)));
}

/* They are cached beside the score, under a key that is made from its own. */
static bool illustrate_score(gsc_run *run, gsc_view scores, GError **error) {
    const gsc_plan *plan = run->plan;
    const size_t score = plan->count - 1;
    g_autoptr(json_t) recipe = json_pack("[si]", plan->steps[score].key.hex, VERSION);
    g_autoptr(json_t) inputs = gsc_input_digests(run, score);
    const gsc_cache_entry entry = {plan->context, gsc_stage_names[GSC_STAGE_SCORE],
                                   gsc_json_hash(recipe), inputs};
    gsc_scored_split scored =
        gsc_scored_split_of(plan->context, plan->checked, GSC_SPLIT_TEST, scores);
    scored.scale = plan->config.image.scale;
    gsc_array_set *output = &run->illustrations;
    g_auto(gsc_lock) lock = {0};
    if (!gsc_cache_claim(&entry, true, output, &lock, error) ||
        (lock.open &&
         !(make(run, &scored, output, error) && gsc_cache_store(&entry, output, error))))
        return false;
    gsc_illustrate_sizes(&scored, json_object_get(output->metadata, "details"));
    return true;
}

/* Words that are patches themselves are drawn as one picture. */
static bool add_mosaic(gsc_run *run, const gsc_array_set *vocabulary, GError **error) {
    const gsc_config *config = &run->plan->config;
    const gsc_descriptor_options options = gsc_describe_options_of(config).descriptor;
    if (options.type != GSC_DESCRIPTOR_PATCHES || !vocabulary || !gsc_config_most_words(config))
        return true;
    const gsc_view pca = config->whitening.method == GSC_WHITENING_PCA
                             ? gsc_array_set_view(vocabulary, "whitening")
                             : (gsc_view){0};
    g_auto(gsc_matrix) words = {0};
    gsc_mosaic mosaic;
    if (!gsc_vocabulary_words(vocabulary, &words, error))
        return false;
    words.rows = MIN(words.rows, MOSAIC_WORDS);
    if (!gsc_try(error, gsc_mosaic_draw, &mosaic, gsc_matrix_view(words), pca, &options))
        return false;
    g_autofree char *text =
        gsc_thumbnail_png(mosaic.pixels, mosaic.width, mosaic.height, mosaic.channels, error);
    free(mosaic.pixels);
    if (text)
        gsc_array_set_note(&run->illustrations, "mosaic", json_string(text));
    return text;
}

/* The cause may name a path, so only the terminal gets it. */
void gsc_run_illustrate(gsc_run *run) {
    const gsc_outputs outputs = gsc_outputs_of(run, ~0U);
    g_autoptr(GError) cause = NULL;
    if ((!outputs.score ||
         illustrate_score(run, gsc_array_set_view(outputs.score, "scores"), &cause)) &&
        add_mosaic(run, outputs.vocabulary, &cause))
        return;
    gsc_warn(run->plan->context, "the report may lack pictures: %s", cause->message);
    gsc_array_set_warn(&run->illustrations, "some pictures could not be made");
}
