/* At a pipeline's default gap, an image's vector hardly depends on the CPU kernel. */
#include <math.h>

#include "config/config.h"
#include "core/matrix.h"
#include "features/normalise.h"
#include "support/check.h"
#include "support/kernels.h"
#include "support/scenes.h"
#include "system/errors.h"

#include <gsc/learning.h>

enum { WORDS = 128, IMAGES = 4, GROUPS = 8 };

static gsc_matrix describe(uint64_t seed) {
    const gsc_descriptor_options options = default_descriptor();
    gsc_image scene = disc_scene(280, 240, seed);
    const gsc_matrix descriptors = describe_scene(&options, &scene);
    gsc_image_free(&scene);
    return descriptors;
}

/* Learned words resemble each other, which is what makes their norms slow to settle. */
static gsc_matrix learn(gsc_view descriptors, const gsc_coding_options *coding) {
    const size_t size = descriptors.rows / GROUPS;
    g_autofree size_t *rows = g_new(size_t, descriptors.rows);
    gsc_group groups[GROUPS];
    for (size_t i = 0; i < descriptors.rows; i++)
        rows[i] = i;
    for (size_t g = 0; g < GROUPS; g++)
        groups[g] = (gsc_group){rows + g * size, size};
    gsc_learning_options options = gsc_learning_defaults();
    options.coding = *coding;
    options.rounds = 5;
    gsc_matrix words;
    assert_int_equal(gsc_learn(&words, gsc_view_rows(descriptors, 0, WORDS), descriptors, groups,
                               GROUPS, &options, NULL),
                     GSC_OK);
    return words;
}

/* Writes the vector as the SVMs see it by default, and returns its non-zeros. */
static size_t encode(gsc_matrix words, gsc_matrix x, const gsc_coding_options *options,
                     float vector[WORDS]) {
    gsc_coder *coder;
    gsc_code *code;
    assert_int_equal(gsc_coder_new(&coder, gsc_matrix_view(words), options, NULL), GSC_OK);
    assert_int_equal(gsc_code_new(&code, coder, NULL), GSC_OK);
    assert_int_equal(gsc_code_solve(code, gsc_matrix_view(x), NULL), GSC_OK);
    const gsc_code_summary *summary = gsc_code_summarise(code);
    double sum = 0;
    for (size_t j = 0; j < words.rows; j++)
        sum += summary->norms[j];
    for (size_t j = 0; j < WORDS; j++)
        vector[j] = j < words.rows ? (float)sqrt(summary->norms[j] / sum) : 0;
    const size_t nonzeros = summary->used_words;
    gsc_code_free(code);
    gsc_coder_free(coder);
    return nonzeros;
}

static void check_method(gsc_method method, double lambda) {
    gsc_coding_options options = gsc_coding_defaults();
    options.method = method;
    options.lambda = lambda;
    options.scale_lambda = true;
    g_auto(gsc_matrix) sample = describe(0);
    gsc_normaliser normaliser;
    assert_int_equal(
        gsc_normaliser_fit(&normaliser, gsc_matrix_view(sample), (gsc_whitening_options){0}, NULL),
        GSC_OK);
    gsc_normaliser_apply(&normaliser, &sample);
    g_auto(gsc_matrix) words = learn(gsc_matrix_view(sample), &options);

    double found = 0, wanted = 0, apart = 0, off = 0;
    for (uint64_t image = 1; image <= IMAGES; image++) {
        g_auto(gsc_matrix) x = describe(image);
        gsc_normaliser_apply(&normaliser, &x);
        float optimum[WORDS], vectors[GSC_KERNEL_AVX512 + 1][WORDS];
        options.kernel = GSC_KERNEL_AUTO;
        options.gap = 2e-5;
        const size_t nonzeros = encode(words, x, &options, optimum);
        options.gap = gsc_config_defaults().coding.gap;
        for (gsc_kernel k = GSC_KERNEL_PORTABLE; k <= tested_kernel; k++) {
            options.kernel = k;
            found += (double)encode(words, x, &options, vectors[k]);
            wanted += (double)nonzeros;
            off = fmax(off, sqrt(gsc_squared_distance(vectors[k], optimum, WORDS)));
            for (gsc_kernel other = GSC_KERNEL_PORTABLE; other < k; other++)
                apart = fmax(apart, sqrt(gsc_squared_distance(vectors[k], vectors[other], WORDS)));
        }
    }
    gsc_normaliser_free(&normaliser);
    assert_at_most(apart, 0.025);
    assert_at_most(off, 0.04);
    assert_near(found / wanted, 1, 0.01);
}

static void group_codes_agree(void **state G_GNUC_UNUSED) {
    check_method(GSC_METHOD_L1L2, 0.06);
}

static void l1_codes_agree(void **state G_GNUC_UNUSED) {
    check_method(GSC_METHOD_L1, 0.3);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {kernel_tests(group_codes_agree),
                                       kernel_tests(l1_codes_agree)};
    return run_kernel_tests(tests, argc > 1 ? argv[1] : NULL);
}
