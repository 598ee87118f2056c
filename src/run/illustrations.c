#include "run/illustrations.h"

#include "features/mosaic.h"
#include "formats/result_files.h"
#include "formats/thumbnail.h"

/* Raise the version whenever the same scores would get other illustrations. */
enum { VERSION = 4, MOSAIC_WORDS = 400 };

static bool make(const gsc_run *run, gsc_array_set *output, GError **error) {
    const gsc_plan *plan = run->plan;
    const gsc_outputs outputs = gsc_outputs_of(run, ~0U);
    json_t *details = json_pack("{si}", "format", GSC_DETAILS_FORMAT);
    gsc_array_set_note(output, "details", details);
    const gsc_view scores = gsc_array_set_view(outputs.score, "scores");
    g_auto(gsc_encoder) encoder = {0};
    if (!gsc_encoder_prepare(&encoder, gsc_encode_options_of(&plan->config), outputs.vocabulary,
                             plan->context->kernel, error))
        return false;
    /* Figure 3 needs the use of words, so a failure of the thumbnails does not stop it. */
    gsc_scored_split scored =
        gsc_scored_split_of(plan->context, plan->checked, GSC_SPLIT_TEST, scores);
    scored.scale = plan->config.image.scale;
    const bool shown = gsc_illustrate_classes(&scored, details, error);
    if (!encoder.coder)
        return shown;
    g_auto(gsc_vectors) train = {0};
    return gsc_illustrate_word_use(plan, &encoder, output, shown ? error : NULL) && shown &&
           (!gsc_config_has_pictures(&plan->config) ||
            (gsc_vectors_append(&train, outputs.vectors[GSC_SPLIT_TRAIN], GSC_VECTOR_RAW,
                                plan->context->threads, error) &&
             gsc_illustrate_words(plan, &encoder, train, details, error)));
}

/* They are cached beside the score, under a key that is made from its own. */
static bool illustrate_score(gsc_run *run, GError **error) {
    const gsc_plan *plan = run->plan;
    const size_t score = plan->count - 1;
    g_autoptr(json_t) recipe = json_pack("[si]", plan->steps[score].key.hex, VERSION);
    g_autoptr(json_t) inputs = gsc_input_digests(run, score);
    const gsc_cache_entry entry = {plan->context, gsc_stage_names[GSC_STAGE_SCORE],
                                   gsc_json_hash(recipe), inputs};
    gsc_array_set *output = &run->illustrations;
    g_auto(gsc_lock) lock = {0};
    return gsc_cache_claim(&entry, true, output, &lock, error) &&
           (!lock.open || (make(run, output, error) && gsc_cache_store(&entry, output, error)));
}

static void add_sizes(gsc_run *run, gsc_view scores) {
    const gsc_scored_split scored =
        gsc_scored_split_of(run->plan->context, run->plan->checked, GSC_SPLIT_TEST, scores);
    gsc_illustrate_sizes(&scored, json_object_get(run->illustrations.metadata, "details"));
}

/* Words that are patches themselves are drawn as one picture. */
static bool add_mosaic(gsc_run *run, const gsc_array_set *vocabulary, GError **error) {
    const gsc_sample_options sample = gsc_sample_options_of(&run->plan->config);
    const gsc_descriptor_options *options = &sample.describe.descriptor;
    if (options->type != GSC_DESCRIPTOR_PATCHES || !vocabulary ||
        !gsc_config_most_words(&run->plan->config))
        return true;
    const gsc_view pca = sample.whitening.method == GSC_WHITENING_PCA
                             ? gsc_array_set_view(vocabulary, "whitening")
                             : (gsc_view){0};
    g_auto(gsc_matrix) words = {0};
    gsc_mosaic mosaic;
    if (!gsc_vocabulary_words(vocabulary, &words, error))
        return false;
    words.rows = MIN(words.rows, MOSAIC_WORDS);
    if (!gsc_try(error, gsc_mosaic_draw, &mosaic, gsc_matrix_view(words), pca, options))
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
    const bool shown = !outputs.score || illustrate_score(run, &cause);
    if (shown && outputs.score)
        add_sizes(run, gsc_array_set_view(outputs.score, "scores"));
    if (shown && add_mosaic(run, outputs.vocabulary, &cause))
        return;
    gsc_warn(run->plan->context, "the report may lack pictures: %s", cause->message);
    gsc_array_set_warn(&run->illustrations, "some pictures could not be made");
}
