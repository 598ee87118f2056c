/* The part of coding that all methods share. */
#include "coding/coder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/blas.h"
#include "core/matrix.h"
#include "kernels/cpu.h"
#include "kernels/pursuit.h"

gsc_status gsc_words_not_finite(gsc_error *error) {
    return GSC_FAIL(error, GSC_INVALID, "the dictionary holds NaN or infinity");
}

static gsc_status prepare(gsc_coder *coder, gsc_view words, bool borrow, gsc_error *error) {
    if (!words.rows || !words.cols)
        return GSC_FAIL(error, GSC_INVALID, "the dictionary is empty");
    if (words.rows > INT32_MAX || words.cols > INT32_MAX)
        return GSC_FAIL(error, GSC_INVALID, "the dictionary is too large");
    GSC_CHECK(gsc_kernel_resolve(&coder->options.kernel, error));
    const size_t values = borrow ? 0 : words.rows * words.cols;
    float *copy = gsc_arena_take(&coder->arena, values, sizeof *copy);
    coder->lengths = gsc_arena_take(&coder->arena, words.rows, sizeof *coder->lengths);
    if (!copy || !coder->lengths)
        return gsc_no_memory(error);
    memcpy(copy, words.data, values * sizeof *copy);
    coder->dictionary = (gsc_view){borrow ? words.data : copy, words.rows, words.cols};

    /* VQ needs no lengths, and checks the words in the one pass that a few rows take. */
    if (borrow && coder->algorithm == gsc_methods[GSC_METHOD_VQ].algorithm)
        words.rows = 0;
    GSC_VARIANT(gsc_pursuit, coder->options.kernel)->lengths(words, coder->lengths);
    for (size_t j = 0; j < words.rows; j++) {
        if (!isfinite(coder->lengths[j]))
            return gsc_words_not_finite(error);
        coder->longest = coder->lengths[j] > coder->longest ? coder->lengths[j] : coder->longest;
    }
    GSC_SERIAL_BLAS;
    return coder->algorithm->prepare ? coder->algorithm->prepare(coder, error) : GSC_OK;
}

gsc_status gsc_coder_make(gsc_coder **coder, const gsc_algorithm *algorithm, void *argument,
                          gsc_view dictionary, bool borrow, const gsc_coding_options *options,
                          gsc_error *error) {
    *coder = NULL;
    GSC_CHECK(gsc_blas_check(error));
    gsc_coder *made = malloc(sizeof *made);
    if (!made)
        return gsc_no_memory(error);
    *made = (gsc_coder){.algorithm = algorithm, .options = *options, .prepared = argument};
    const gsc_status status = prepare(made, dictionary, borrow, error);
    if (status == GSC_OK)
        *coder = made;
    else
        gsc_coder_free(made);
    return status;
}

void gsc_coder_free(gsc_coder *coder) {
    if (!coder)
        return;
    gsc_coder_free(coder->inner);
    gsc_coder_free(coder->lone);
    gsc_arena_free(&coder->arena);
    free(coder);
}

/* For a group of one row, l1/l2 is the same problem as l1, whose solver is faster. This gives an
 * l1/l2 coder's l1 twin, which is made at its first use, or NULL if memory runs out. */
static const gsc_coder *lone_twin(const gsc_coder *coder, gsc_error *error) {
    gsc_coding_options options = coder->options;
    options.method = GSC_METHOD_L1;
    const gsc_coder *lone;
#pragma omp critical(gsc_lone_rows)
    {
        if (!coder->lone)
            gsc_coder_borrow(&((gsc_coder *)coder)->lone, coder->dictionary, &options, error);
        lone = coder->lone;
    }
    return lone;
}

static void clear(gsc_code *code) {
    const size_t words = code->coder->dictionary.rows;
    memset(code->norms, 0, words * sizeof *code->norms);
    code->summary = (gsc_code_summary){.words = words, .norms = code->norms};
    code->solution = NULL;
    code->stopped = false;
    code->visit = code->coder->algorithm->visit;
    gsc_arena_reset(&code->arena);
}

gsc_status gsc_code_new(gsc_code **code, const gsc_coder *coder, gsc_error *error) {
    /* The norms follow the struct. */
    *code = malloc(sizeof **code + coder->dictionary.rows * sizeof(float));
    if (!*code)
        return gsc_no_memory(error);
    **code = (gsc_code){.coder = coder, .norms = (float *)(*code + 1)};
    clear(*code);
    if (!coder->inner || gsc_code_new(&(*code)->inner, coder->inner, error) == GSC_OK)
        return GSC_OK;
    gsc_code_free(*code);
    *code = NULL;
    return GSC_NO_MEMORY;
}

void gsc_code_free(gsc_code *code) {
    if (!code)
        return;
    gsc_code_free(code->inner);
    gsc_arena_free(&code->arena);
    free(code);
}

bool gsc_code_stops(gsc_code *code) {
    code->stopped = code->stopped || gsc_cancelled(code->coder->options.cancel);
    return code->stopped;
}

gsc_status gsc_code_solve_from(gsc_code *code, gsc_view group, const float *guess,
                               gsc_error *error) {
    const gsc_coder *coder = code->coder;
    const gsc_coding_options *options = &coder->options;
    gsc_code_summary *summary = &code->summary;
    clear(code);
    if (group.cols != coder->dictionary.cols)
        return GSC_FAIL(error, GSC_INVALID, "descriptors have %zu values, but words have %zu",
                        group.cols, coder->dictionary.cols);
    if (!gsc_view_is_finite(group))
        return GSC_FAIL(error, GSC_INVALID, "the descriptors hold NaN or infinity");

    const bool scaled = options->scale_lambda && gsc_methods[options->method].grouped;
    summary->rows = group.rows;
    summary->lambda = options->lambda * (scaled ? sqrt((double)group.rows) : 1);
    if (!group.rows)
        return coder->longest > 0 || gsc_view_is_finite(coder->dictionary)
                   ? GSC_OK
                   : gsc_words_not_finite(error);

    const bool lone = group.rows == 1 && coder->algorithm == gsc_methods[GSC_METHOD_L1L2].algorithm;
    const gsc_coder *used = lone ? lone_twin(coder, error) : coder;
    if (!used)
        return GSC_NO_MEMORY;
    GSC_SERIAL_BLAS;
    code->coder = used;
    code->visit = used->algorithm->visit;
    code->guess = guess;
    gsc_status status = gsc_code_stops(code) ? GSC_OK : used->algorithm->solve(code, group, error);
    code->coder = coder;
    if (code->stopped)
        status = gsc_stopped(error);
    code->guess = NULL;
    if (status == GSC_OK && summary->gap <= options->gap &&
        !(isfinite(summary->objective) &&
          gsc_view_is_finite((gsc_view){code->norms, 1, summary->words})))
        status = GSC_FAIL(error, GSC_INVALID,
                          "the code overflows single precision; scale the descriptors down");
    if (status != GSC_OK) {
        clear(code);
        return status;
    }
    double norms = 0;
    for (size_t j = 0; j < summary->words; j++)
        if (code->norms[j] != 0) {
            summary->used_words++;
            norms += code->norms[j];
        }
    summary->residual = fmax(2 * (summary->objective - summary->lambda * norms), 0);
    if (!isfinite(summary->gap))
        return GSC_FAIL(error, GSC_UNCERTIFIED,
                        "the duality gap is lost to rounding: lambda %g is too small for "
                        "descriptors and words of these lengths",
                        options->lambda);
    if (summary->gap > options->gap)
        return GSC_FAIL(error, GSC_UNCERTIFIED,
                        "the solver stopped at a duality gap of %.2g, above the %.2g asked for; "
                        "raise the gap or lambda",
                        summary->gap, options->gap);
    return GSC_OK;
}

gsc_status gsc_code_solve(gsc_code *code, gsc_view group, gsc_error *error) {
    return gsc_code_solve_from(code, group, NULL, error);
}

const gsc_code_summary *gsc_code_summarise(const gsc_code *code) {
    return &code->summary;
}

void gsc_code_visit(gsc_code *code, gsc_tile_visitor *visitor, void *context) {
    GSC_SERIAL_BLAS;
    if (code->summary.used_words)
        code->visit(code, visitor, context);
}
