/* The paper's Figure 3: how many of one image's descriptors use each word. */
#include "model/descriptor_stream.h"
#include "run/illustrations.h"

static void count_uses(const gsc_tile *tile, void *argument) {
    size_t *counts = argument;
    for (size_t j = 0; j < tile->word_count; j++)
        for (size_t i = 0; i < tile->rows; i++)
            counts[tile->words[j]] += tile->values[j * tile->stride + i] != 0;
}

bool gsc_illustrate_word_use(const gsc_plan *plan, const gsc_encoder *encoder,
                             gsc_array_set *output, GError **error) {
    const gsc_checked_dataset *checked = plan->checked;
    const size_t item = plan->report_item;
    const gsc_image_list image = gsc_checked_item(checked, item);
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
