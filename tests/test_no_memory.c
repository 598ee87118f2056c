/* Each allocation that the numerics make is failed in turn. The call must say so, and leak nothing.
 *
 * The linker sends gsc's own calls of malloc and its kin here (see CMakeLists.txt). Allocations
 * inside OpenBLAS, VLFeat and LIBLINEAR are not seen. */
#include <stdatomic.h>
#include <stdlib.h>

#include <gsc/learning.h>

#include "classify/ap.h"
#include "classify/bootstrap.h"
#include "classify/svm.h"
#include "features/mosaic.h"
#include "features/normalise.h"
#include "learning/sources.h"
#include "pooling/mixture.h"
#include "support/check.h"
#include "support/problems.h"
#include "support/scenes.h"
#include "system/errors.h"
#include <gsc/tree.h>

static atomic_long calls, doomed, live;

#define WRAP(function, parameters, arguments)                                                      \
    void *real_##function parameters __asm__("__real_" #function);                                 \
    void *wrap_##function parameters __asm__("__wrap_" #function);                                 \
    void *wrap_##function parameters {                                                             \
        void *block = ++calls == doomed ? NULL : real_##function arguments;                        \
        live += block != NULL;                                                                     \
        return block;                                                                              \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))

void *real_reallocarray(void *old, size_t count, size_t size) __asm__("__real_reallocarray");
void *wrap_reallocarray(void *old, size_t count, size_t size) __asm__("__wrap_reallocarray");
void *wrap_reallocarray(void *old, size_t count, size_t size) {
    void *block = ++calls == doomed ? NULL : real_reallocarray(old, count, size);
    live += block && !old;
    return block;
}

void real_free(void *block) __asm__("__real_free");
void wrap_free(void *block) __asm__("__wrap_free");
void wrap_free(void *block) {
    live -= block != NULL;
    real_free(block);
}

/* Does some work in one of its variants, and frees all that it made. */
typedef gsc_status work(size_t variant, gsc_error *error);

static void fail_each_allocation(work *attempt, size_t variants) {
    for (size_t variant = 0; variant < variants; variant++)
        for (long nth = 1;; nth++) {
            gsc_error error = {0};
            calls = live = 0;
            doomed = nth;
            const gsc_status status = attempt(variant, &error);
            doomed = 0;
            const bool failed = calls >= nth;
            if (status != (failed ? GSC_NO_MEMORY : GSC_OK) || live || (failed && !*error.message))
                fail_msg("variant %zu, allocation %ld: status %d, %ld blocks leaked, message '%s'",
                         variant, nth, (int)status, (long)live, error.message);
            if (!failed) {
                assert_true(nth > 1);
                break;
            }
        }
}

enum { ROWS = 48, WORDS = 12, COLS = 9, CLASSES = 2 };
static problem data, wide;
static gsc_view group, words;
static gsc_image scene;
static int8_t labels[ROWS][CLASSES];

static int make_data(void **state G_GNUC_UNUSED) {
    data = problem_new(1, ROWS, WORDS, COLS);
    wide = problem_new(1, 2, WORDS, 600);
    group = gsc_matrix_view(data.group);
    words = gsc_matrix_view(data.dictionary);
    scene = disc_scene(48, 48, 1);
    for (size_t i = 0; i < ROWS; i++)
        for (size_t k = 0; k < CLASSES; k++)
            labels[i][k] = i % CLASSES == k ? 1 : -1;
    return 0;
}

static int free_data(void **state G_GNUC_UNUSED) {
    problem_free(&data);
    problem_free(&wide);
    gsc_image_free(&scene);
    return 0;
}

/* The first four suit learning too. */
static const gsc_coding_options coders[] = {
    {.method = GSC_METHOD_L1L2},
    {.method = GSC_METHOD_L1},
    {.method = GSC_METHOD_LARS},
    {.method = GSC_METHOD_L1L2, .solver = GSC_SOLVER_COORDINATE},
    {.method = GSC_METHOD_L1, .solver = GSC_SOLVER_COORDINATE},
    {.method = GSC_METHOD_VQ},
    {.method = GSC_METHOD_GAIN_SHAPE},
    {.method = GSC_METHOD_OMP},
    {.method = GSC_METHOD_L1L2, .mercer = GSC_MERCER_RBF},
    {.method = GSC_METHOD_L1, .mercer = GSC_MERCER_LINEAR},
};

static gsc_coding_options coding_options(size_t variant) {
    gsc_coding_options options = coders[variant];
    options.lambda = 0.2;
    options.gap = 0.01;
    options.nonzeros = 3;
    options.width = 1;
    return options;
}

/* Frees the coder. */
static gsc_status use_coder(gsc_coder *coder, gsc_error *error) {
    gsc_code *code = NULL;
    g_auto(gsc_matrix) a = {0};
    gsc_status status = gsc_code_new(&code, coder, error);
    status = status ? status : gsc_code_solve(code, group, error);
    status = status ? status : gsc_code_expand(code, &a, error);
    gsc_code_free(code);
    gsc_coder_free(coder);
    return status;
}

static gsc_status code(size_t variant, gsc_error *error) {
    const gsc_coding_options options = coding_options(variant);
    gsc_coder *coder = NULL;
    const gsc_status status = gsc_coder_new(&coder, words, &options, error);
    return status ? status : use_coder(coder, error);
}

/* Wide descriptors have a solver of their own. */
static gsc_status code_wide(size_t variant G_GNUC_UNUSED, gsc_error *error) {
    const gsc_coding_options options = coding_options(0);
    const gsc_view pair = gsc_matrix_view(wide.group);
    gsc_coder *coder = NULL;
    gsc_status status = gsc_coder_new(&coder, gsc_matrix_view(wide.dictionary), &options, error);
    gsc_sparse_matrix sparse = {0};
    const gsc_coder_outputs outputs = {.sparse = &sparse};
    status = status ? status : gsc_coder_encode(coder, pair, NULL, 0, 1, &outputs, error);
    gsc_sparse_matrix_free(&sparse);
    gsc_coder_free(coder);
    return status;
}

static gsc_status learn(size_t variant, gsc_error *error) {
    size_t rows[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        rows[i] = i;
    const gsc_group groups[] = {{rows, ROWS / 2}, {rows + ROWS / 2, ROWS / 2}};
    gsc_learning_options options = gsc_learning_defaults();
    options.coding = coding_options(variant / 2);
    options.threads = 1 + variant % 2;
    options.rounds = 2;
    g_auto(gsc_matrix) learned = {0};
    return gsc_learn(&learned, words, group, groups, 2, &options, error);
}

static gsc_status grow_tree(size_t source, gsc_error *error) {
    gsc_hkmeans_options options = gsc_hkmeans_defaults();
    options.branching = 3;
    options.depth = gsc_sources[source].flat ? 1 : 2;
    gsc_tree tree = {0}, copy = {0};
    gsc_coder *coder = NULL;
    g_auto(gsc_matrix) leaves = {0}, first = {0};
    gsc_status status = gsc_sources[source].make(&tree, group, &options, error);
    status = status ? status
                    : gsc_tree_from_arrays(&copy, gsc_matrix_view(tree.centres),
                                           gsc_matrix_view(tree.children), error);
    status = status ? status : gsc_tree_leaves(&copy, &leaves, error);
    status =
        status ? status : gsc_first_words(&first, gsc_matrix_view(leaves), GSC_START_UNIT, error);
    status = status ? status : gsc_coder_from_tree(&coder, &copy, &(gsc_coding_options){0}, error);
    status = status ? status : use_coder(coder, error);
    gsc_tree_free(&tree);
    gsc_tree_free(&copy);
    return status;
}

static gsc_status describe(size_t type, gsc_error *error) {
    gsc_descriptor_options options = default_descriptor();
    options.type = (gsc_descriptor_type)type;
    options.colour = options.contrast = true;
    options.position = 1;
    options.scales.factors[options.scales.count++] = 0.8;
    gsc_auto(gsc_extractor) extractor = {0};
    gsc_descriptors descriptors;
    return gsc_extractor_run(&extractor, &options, &scene, &descriptors, error);
}

static gsc_status normalise(size_t method, gsc_error *error) {
    const gsc_whitening_options whitening = {.method = (gsc_whitening_method)method, .floor = 0.1};
    gsc_normaliser normaliser = {0};
    const gsc_status status = gsc_normaliser_fit(&normaliser, group, whitening, error);
    gsc_normaliser_free(&normaliser);
    return status;
}

static gsc_status draw(size_t variant G_GNUC_UNUSED, gsc_error *error) {
    gsc_descriptor_options options = default_descriptor();
    options.type = GSC_DESCRIPTOR_PATCHES;
    options.patches.side = 3;
    gsc_mosaic mosaic = {0};
    const gsc_status status = gsc_mosaic_draw(&mosaic, words, (gsc_view){0}, &options, error);
    free(mosaic.pixels);
    return status;
}

static gsc_status pool_fisher(size_t variant G_GNUC_UNUSED, gsc_error *error) {
    static const uint32_t cells[ROWS];
    float vector[2 * 2 * COLS];
    gsc_mixture mixture = {0};
    gsc_status status =
        gsc_mixture_fit(&mixture, group, (gsc_view){words.data, 2, COLS}, 2, 1, error);
    status = status ? status : gsc_mixture_check(&mixture, error);
    status =
        status ? status : gsc_fisher_pool(&mixture, group, (gsc_cells){1, 1, cells}, vector, error);
    gsc_mixture_free(&mixture);
    return status;
}

static gsc_status classify(size_t variant, gsc_error *error) {
    gsc_vector rows[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        rows[i] = (gsc_vector){(float *)group.data + i * COLS, NULL, COLS};
    const gsc_examples examples = {{rows, ROWS, COLS}, labels[0]};
    const gsc_svm_options options = {CLASSES, (double[]){1, 4}, 2, .threads = 1 + (int)variant};
    const gsc_view scores = {group.data, ROWS, CLASSES};
    gsc_ap ap[CLASSES];
    double map[3];
    gsc_svm svm = {0};
    gsc_status status = gsc_svm_train(&svm, examples, examples, &options, error);
    gsc_svm_free(&svm);
    status = status ? status : gsc_average_precision(scores, labels[0], ap, error);
    return status ? status : gsc_bootstrap_map(scores, labels[0], 3, 1, map, error);
}

static void in_coding(void **state G_GNUC_UNUSED) {
    fail_each_allocation(code, G_N_ELEMENTS(coders));
    fail_each_allocation(code_wide, 1);
}

static void in_learning(void **state G_GNUC_UNUSED) {
    size_t sources = 0;
    while (gsc_sources[sources].name)
        sources++;
    fail_each_allocation(grow_tree, sources);
    fail_each_allocation(learn, 8);
}

static void in_features(void **state G_GNUC_UNUSED) {
    size_t types = 0;
    while (gsc_descriptor_name(types))
        types++;
    fail_each_allocation(describe, types);
    fail_each_allocation(normalise, GSC_WHITENING_ZCA + 1);
    fail_each_allocation(draw, 1);
}

static void in_pooling(void **state G_GNUC_UNUSED) {
    fail_each_allocation(pool_fisher, 1);
}

static void in_classifying(void **state G_GNUC_UNUSED) {
    fail_each_allocation(classify, 2);
}

/* Pooling comes before features, since SIFT makes VLFeat's later allocations pass through gsc. */
int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_coding),      cmocka_unit_test(in_learning),
        cmocka_unit_test(in_pooling),     cmocka_unit_test(in_features),
        cmocka_unit_test(in_classifying),
    };
    return cmocka_run_group_tests(tests, make_data, free_data);
}
