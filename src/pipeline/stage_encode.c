/* Encoding: each image of a split is described, normalised, coded and pooled on its own.
 *
 * Makes "vectors", a row an image and not yet normalised, and the facts "mean_nonzeros", "lambda"
 * (Eq. 1's, on average), "worst_gap" and "error" (the share of the descriptors' energy that their
 * codes leave). It reads no label. */
#include <math.h>

#include "pipeline/encoder.h"
#include "pipeline/steps.h"

static void summarise(const gsc_encoded_image *summaries, const char *const *paths, size_t count,
                      gsc_bundle *output) {
    double nonzeros = 0, lambda = 0, worst_gap = 0, residual = 0, energy = 0;
    size_t empty = 0, first_empty = 0;
    for (size_t i = 0; i < count; i++) {
        nonzeros += summaries[i].nonzeros;
        lambda += summaries[i].lambda;
        residual += summaries[i].residual;
        energy += summaries[i].energy;
        worst_gap = fmax(worst_gap, summaries[i].gap);
        if (!summaries[i].rows && !empty++)
            first_empty = i;
    }
    gsc_bundle_note(output, "mean_nonzeros", json_real(nonzeros / count));
    gsc_bundle_note(output, "lambda", json_real(lambda / count));
    gsc_bundle_note(output, "worst_gap", json_real(worst_gap));
    if (energy > 0)
        gsc_bundle_note(output, "error", json_real(residual / energy));
    if (empty)
        gsc_step_warn(output,
                      "images too small for a descriptor have a zero vector: %zu, the first %s",
                      empty, paths[first_empty]);
    if (nonzeros == 0 && empty < count)
        gsc_step_warn(
            output, "no image uses any word; lower coding.lambda, or raise an RBF's coding.width");
}

bool gsc_stage_encode(const gsc_run *run, const gsc_step *step, gsc_bundle *output,
                      GError **error) {
    const gsc_encoder encoder = {run->session, &run->config, gsc_run_vocabulary(run),
                                 run->checkpoint};
    const gsc_item_range range = gsc_dataset_split(run->corpus->dataset, step->split);
    const char *const *paths = run->corpus->paths + range.first;
    g_auto(gsc_encoding) encoding = {0};
    if (!gsc_encode_images(&encoder, step->name, paths, range.count, &encoding, error))
        return false;
    summarise(encoding.images, paths, range.count, output);
    gsc_bundle_put(output, "vectors", &encoding.vectors);
    return true;
}
