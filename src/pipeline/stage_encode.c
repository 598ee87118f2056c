/* Encoding: each image of a split is described, normalised, coded and pooled on its own.
 *
 * Makes "vectors", a row an image and not yet normalised, and the facts "mean_nonzeros", "lambda"
 * (Eq. 1's, on average) and "worst_gap". It reads no label. */
#include <math.h>

#include "pipeline/describer.h"
#include "pipeline/encoding.h"
#include "pipeline/methods.h"
#include "pipeline/steps.h"

typedef struct {
    gsc_normaliser normaliser;
    GPtrArray *codes; /* a thread */
    gsc_encoding *encoding;
} encoder;

static bool encode_image(size_t image, gsc_descriptors descriptors, int thread, void *context,
                         GError **error) {
    const encoder *e = context;
    gsc_code *code = e->codes->pdata[thread];
    gsc_error cause;
    gsc_normaliser_apply(&e->normaliser, descriptors.values);
    return gsc_succeeded(gsc_code_solve(code, gsc_matrix_view(descriptors.values), &cause), &cause,
                         error) &&
           gsc_encoding_add(e->encoding, e->encoding->resumed + image, code, error);
}

static void summarise(const gsc_encoded_image *summaries, const char *const *paths, size_t count,
                      gsc_bundle *output) {
    double nonzeros = 0, lambda = 0, worst_gap = 0;
    size_t empty = 0, first_empty = 0;
    for (size_t i = 0; i < count; i++) {
        nonzeros += summaries[i].used_words;
        lambda += summaries[i].lambda;
        worst_gap = fmax(worst_gap, summaries[i].gap);
        if (!summaries[i].rows && !empty++)
            first_empty = i;
    }
    gsc_bundle_note(output, "mean_nonzeros", json_real(nonzeros / count));
    gsc_bundle_note(output, "lambda", json_real(lambda / count));
    gsc_bundle_note(output, "worst_gap", json_real(worst_gap));
    if (empty)
        gsc_step_warn(output,
                      "images too small for a descriptor have a zero vector: %zu, the first %s",
                      empty, paths[first_empty]);
    if (nonzeros == 0 && empty < count)
        gsc_step_warn(output, "no image uses any word; lower coding.lambda");
}

static void free_code(void *code) {
    gsc_code_free(code);
}

static GPtrArray *make_codes(const gsc_coder *coder, int count, GError **error) {
    g_autoptr(GPtrArray) codes = g_ptr_array_new_with_free_func(free_code);
    for (int i = 0; i < count; i++) {
        gsc_code *code = NULL;
        gsc_error cause;
        if (!gsc_succeeded(gsc_code_new(&code, coder, &cause), &cause, error))
            return NULL;
        g_ptr_array_add(codes, code);
    }
    return g_steal_pointer(&codes);
}

bool gsc_stage_encode(const gsc_run *run, const gsc_step *step, gsc_bundle *output,
                      GError **error) {
    const gsc_bundle *vocabulary = gsc_run_vocabulary(run);
    const gsc_item_range range = gsc_dataset_split(run->corpus->dataset, step->split);
    const char *const *paths = run->corpus->paths + range.first;
    g_autoptr(gsc_coder) coder =
        gsc_vocabulary_coder(vocabulary, &run->config, run->session->kernel, error);
    g_autoptr(GPtrArray) codes = coder ? make_codes(coder, run->session->threads, error) : NULL;
    if (!codes)
        return false;

    const size_t words = gsc_code_summarise(codes->pdata[0])->words;
    g_auto(gsc_encoding) encoding = {0};
    if (!gsc_encoding_start(&encoding, run->checkpoint, range.count, words, error))
        return false;
    if (encoding.resumed)
        gsc_say(run->session, "%s: resuming after %zu of %zu images", step->name, encoding.resumed,
                range.count);
    encoder e = {gsc_vocabulary_normaliser(vocabulary), codes, &encoding};
    if (!gsc_describe_images(run->session, &run->config, step->name, paths + encoding.resumed,
                             range.count - encoding.resumed, encode_image, &e, error))
        return false;
    summarise(encoding.images, paths, range.count, output);
    gsc_bundle_put(output, "vectors", &encoding.vectors);
    return true;
}
