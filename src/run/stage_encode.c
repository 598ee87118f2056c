/* Encoding: each image of a split is described, normalised, coded and pooled on its own.
 *
 * Makes the vectors (see vector_arrays.h), which are not yet normalised, and the metadata
 * "descriptors" (their number), "mean_nonzeros", "lambda" (Eq. 1's, on average), "worst_gap" and
 * "error" (the share of the descriptors' energy that their codes leave). If images are too small
 * for a descriptor, "too_small" counts them and "first_too_small" is the row of the first. "blank"
 * and "first_blank" do the same for the other images that have one colour all over. It reads no
 * label, id or path. */
#include <math.h>

#include "model/encode_images.h"
#include "run/stages.h"
#include "system/file.h"

/* The memory budget of a shared pass. */
static const double PASS_BYTES = 2e9;

/* Counts an image of a kind that runs warn of, and notes the row of the first. */
static void count_odd(gsc_array_set *output, const char *kind, const char *first, size_t row) {
    const json_int_t count = json_integer_value(json_object_get(output->metadata, kind));
    gsc_array_set_note(output, kind, json_integer(count + 1));
    if (!count)
        gsc_array_set_note(output, first, gsc_json_size(row));
}

static void summarise(const gsc_encoded_image *summaries, size_t count, gsc_array_set *output) {
    double nonzeros = 0, lambda = 0, worst_gap = 0, residual = 0, energy = 0;
    size_t rows = 0;
    for (size_t i = 0; i < count; i++) {
        nonzeros += summaries[i].nonzeros;
        rows += summaries[i].rows;
        lambda += summaries[i].lambda;
        residual += summaries[i].residual;
        energy += summaries[i].energy;
        worst_gap = fmax(worst_gap, summaries[i].gap);
        if (!summaries[i].rows)
            count_odd(output, "too_small", "first_too_small", i);
        else if (summaries[i].blank)
            count_odd(output, "blank", "first_blank", i);
    }
    gsc_array_set_note(output, "mean_nonzeros", json_real(nonzeros / count));
    gsc_array_set_note(output, "descriptors", gsc_json_size(rows));
    gsc_array_set_note(output, "lambda", json_real(lambda / count));
    gsc_array_set_note(output, "worst_gap", json_real(worst_gap));
    if (energy > 0)
        gsc_array_set_note(output, "error", json_real(residual / energy));
}

/* The library's images are of no split, and may give any vectors. */
static bool finish(gsc_encoding *encoding, const gsc_stage_job *job, GError **error) {
    if (job->step->split != GSC_NO_SPLIT &&
        !gsc_encoding_check(encoding, job->step->split, error)) {
        if (job->checkpoint)
            gsc_folder_remove(job->checkpoint->folder, NULL);
        return false;
    }
    summarise(encoding->images, job->images.count, job->output);
    return gsc_vectors_put(job->output, encoding->vectors, error);
}

/* The memory of an encoder's coder, plus the most that its vectors can take. */
static double bytes_of(const gsc_encoder *encoder, size_t images) {
    return (encoder->coder ? (double)gsc_arena_bytes(&encoder->coder->arena) : 0) +
           (double)images * (double)encoder->size * sizeof(float);
}

size_t gsc_encode_jobs(const gsc_stage_job *jobs, size_t count, GError **errors) {
    g_autofree gsc_encoder *encoders = g_new0(gsc_encoder, count);
    g_autofree gsc_encoding *encodings = g_new0(gsc_encoding, count);
    double bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const double started = gsc_seconds();
        encodings[i] = (gsc_encoding){&encoders[i], .checkpoint = jobs[i].checkpoint};
        if (gsc_encoder_prepare(&encoders[i], gsc_encode_options_of(&jobs[i].config),
                                jobs[i].inputs.vocabulary, jobs->context->kernel,
                                &encodings[i].failure))
            bytes += bytes_of(&encoders[i], jobs->images.count);
        if (jobs[i]
                .checkpoint) { /* its clock stops, so that it does not count the other jobs' work */
            jobs[i].checkpoint->since = 0;
            jobs[i].checkpoint->seconds = gsc_seconds() - started;
        }
        if (i > 0 && bytes > PASS_BYTES) {
            gsc_encoding_clear(&encodings[i]);
            gsc_encoder_clear(&encoders[i]);
            count = i;
        }
    }
    gsc_pass pass = gsc_pass_start(jobs->context, jobs->step->name, jobs->images, encodings, count);
    while (gsc_pass_next(&pass))
        continue;
    for (size_t i = 0; i < count; i++) {
        if (!(errors[i] = g_steal_pointer(&encodings[i].failure)))
            finish(&encodings[i], &jobs[i], &errors[i]);
        gsc_encoding_clear(&encodings[i]);
        gsc_encoder_clear(&encoders[i]);
    }
    return count;
}

bool gsc_stage_encode(const gsc_stage_job *job, GError **error) {
    gsc_encode_jobs(job, 1, error);
    return !*error;
}
