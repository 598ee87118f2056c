/* Times hierarchical k-means beside VLFeat's and a tree of FAISS k-means, on one thread.
 *
 * A tree's energy is the mean squared distance from a descriptor to the leaf that it descends to.
 * It is given for the training descriptors, and for a tenth as many that were held out. */
#include <stdio.h>
#include <string.h>

#include "core/blas.h"
#include "core/matrix.h"
#include "core/memory.h"
#include "core/random.h"
#include "dataset/dataset.h"
#include "features/extractor.h"
#include "features/normalise.h"
#include "formats/image.h"
#include "formats/npy.h"
#include "kernels/cpu.h"
#include "peers/trees.h"
#include "support/timing.h"

enum { FROM_AN_IMAGE = 500, LOOKUP_ROWS = 3200 };

typedef struct {
    int descriptors, branching, depth, seed, peer_iterations;
    gboolean no_peers;
    char *kernel;
} settings;

typedef struct {
    gsc_view training, held_out;
    gsc_hkmeans_options options;
} problem;

typedef struct {
    size_t leaves;
    double seconds, energy, held_out_energy, lookup_seconds;
} result;

/* Appends some of an image's descriptors to the sample, which has room for `capacity`. */
static bool sample_image(gsc_extractor *extractor, const char *path, size_t wanted,
                         gsc_matrix *sample, size_t capacity, GError **error) {
    g_auto(gsc_image) image = {0};
    gsc_descriptors all;
    g_auto(gsc_image_file) file = {0};
    if (!gsc_image_open(&file, path, NULL, error) ||
        !gsc_image_decode(&file, (gsc_pixel_scale){0}, false, MAX(file.width, file.height), &image,
                          error) ||
        !gsc_try(error, gsc_extractor_run, extractor, &image, &all))
        return false;
    const size_t count = gsc_min(gsc_min(wanted, all.values.rows), capacity - sample->rows);
    g_autofree size_t *chosen = g_new(size_t, count);
    gsc_random random = gsc_random_stream(0, sample->rows);
    gsc_random_subset(&random, all.values.rows, count, chosen);
    for (size_t i = 0; i < count; i++)
        memcpy(gsc_matrix_row(*sample, sample->rows++), gsc_matrix_row(all.values, chosen[i]),
               sample->cols * sizeof(float));
    return true;
}

/* Up to `count` normalised Gabor descriptors, from as many of the first images as it takes. */
static bool sample_dataset(const char *path, size_t count, gsc_matrix *sample, GError **error) {
    const gsc_descriptor_options options = gsc_descriptor_defaults();
    g_autoptr(gsc_dataset) dataset = gsc_dataset_open(
        path, &(gsc_dataset_options){.val_share = GSC_USUAL_SHARE, .test_share = GSC_USUAL_SHARE},
        error);
    gsc_extractor *extractor = NULL;
    gsc_normaliser normaliser = {0};
    bool ok = dataset &&
              gsc_try(error, gsc_matrix_new, sample, count, gsc_descriptor_size(&options)) &&
              gsc_try(error, gsc_extractor_new, &extractor, &options);
    sample->rows = 0;
    for (size_t i = 0; ok && i < dataset->item_count && sample->rows < count; i++)
        ok = sample_image(extractor, dataset->items[i].path,
                          gsc_max(FROM_AN_IMAGE, count / dataset->item_count + 1), sample, count,
                          error);
    ok = ok && gsc_try(error, gsc_normaliser_fit, &normaliser, gsc_matrix_view(*sample),
                       (gsc_whitening_options){0});
    if (ok)
        gsc_normaliser_apply(&normaliser, sample);
    gsc_normaliser_free(&normaliser);
    gsc_extractor_free(extractor);
    return ok;
}

static gsc_status our_tree(gsc_tree *tree, double *seconds, gsc_view descriptors,
                           const gsc_hkmeans_options *options, gsc_error *error) {
    const double start = bench_now();
    const gsc_status status = gsc_hkmeans(tree, descriptors, options, error);
    *seconds = bench_now() - start;
    return status;
}

typedef struct {
    gsc_code *code;
    gsc_view group;
} lookup;

static void look_up(void *context) {
    const lookup *job = context;
    gsc_code_solve(job->code, job->group, NULL);
}

static gsc_status find_energy(gsc_code *code, gsc_view x, double *energy, gsc_error *error) {
    const gsc_status status = gsc_code_solve(code, x, error);
    *energy = 2 * gsc_code_summarise(code)->objective / (double)x.rows;
    return status;
}

static bool measure(bench_tree_builder *build, const problem *p, result *r, GError **error) {
    gsc_tree tree = {0};
    gsc_coder *coder = NULL;
    gsc_code *code = NULL;
    gsc_status status = build(&tree, &r->seconds, p->training, &p->options, gsc_cause());
    if (status == GSC_OK)
        status = gsc_coder_from_tree(
            &coder, &tree, &(gsc_coding_options){.kernel = p->options.kernel}, gsc_cause());
    if (status == GSC_OK)
        status = gsc_code_new(&code, coder, gsc_cause());
    if (status == GSC_OK)
        status = find_energy(code, p->training, &r->energy, gsc_cause());
    if (status == GSC_OK)
        status = find_energy(code, p->held_out, &r->held_out_energy, gsc_cause());
    if (status == GSC_OK) {
        lookup job = {code, gsc_view_rows(p->training, 0, gsc_min(LOOKUP_ROWS, p->training.rows))};
        r->lookup_seconds = bench_best(look_up, &job, 0.05);
        r->leaves = tree.leaves;
    }
    gsc_code_free(code);
    gsc_coder_free(coder);
    gsc_tree_free(&tree);
    return gsc_succeeded(status, error);
}

static void print_row(const char *name, result r, result ours) {
    printf("%-8s %7zu %9.3f %9.5f %9.5f %9.2f %9.4f %9.4f\n", name, r.leaves, r.seconds, r.energy,
           r.held_out_energy, r.seconds / ours.seconds, r.energy / ours.energy,
           r.held_out_energy / ours.held_out_energy);
    fflush(stdout);
}

static bool compare(problem p, const settings *s, GError **error) {
    static const struct {
        const char *name;
        bench_tree_builder *build;
    } peers[] = {
#ifdef BENCH_FAISS
        {"FAISS", bench_faiss_tree},
#endif
        {"VLFeat", bench_vlfeat_tree},
    };
    result ours = {0}, peer = {0};
    if (!measure(our_tree, &p, &ours, error))
        return false;
    printf("%zu x %zu descriptors, branching %zu, depth %zu, kernel %s, OpenBLAS %s\n",
           p.training.rows, p.training.cols, p.options.branching, p.options.depth,
           gsc_kernel_names[p.options.kernel], openblas_get_corename());
    printf("lookup of %zu descriptors: %.3f ms\n\n", gsc_min(LOOKUP_ROWS, p.training.rows),
           1e3 * ours.lookup_seconds);
    printf("%46s %29s\n", "", "as a multiple of gsc's");
    printf("%-8s %7s %9s %9s %9s %9s %9s %9s\n", "tree", "leaves", "seconds", "energy", "held out",
           "time", "energy", "held out");
    print_row("gsc", ours, ours);
    p.options.iterations = (size_t)s->peer_iterations;
    for (size_t i = 0; !s->no_peers && i < G_N_ELEMENTS(peers); i++) {
        if (!measure(peers[i].build, &p, &peer, error))
            return false;
        print_row(peers[i].name, peer, ours);
    }
    return true;
}

static bool choose_kernel(const char *name, gsc_kernel *kernel, GError **error) {
    for (*kernel = GSC_KERNEL_AUTO; gsc_kernel_names[*kernel]; ++*kernel)
        if (!name || g_str_equal(name, gsc_kernel_names[*kernel]))
            return gsc_try(error, gsc_kernel_resolve, kernel);
    return gsc_refuse(error, GSC_FAILURE_USAGE, "there is no kernel named %s", name);
}

static bool run(const char *path, const settings *s, GError **error) {
    if (s->descriptors < 10 || s->branching < 2 || s->depth < 1 || s->peer_iterations < 1)
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "it takes 10 descriptors, branching 2, depth 1 and 1 iteration, or more");
    problem p = {.options = gsc_hkmeans_defaults()};
    p.options.branching = (size_t)s->branching;
    p.options.depth = (size_t)s->depth;
    p.options.seed = (uint64_t)s->seed;
    const size_t wanted = (size_t)s->descriptors + (size_t)s->descriptors / 10;
    g_auto(gsc_matrix) sample = {0};
    if (!choose_kernel(s->kernel, &p.options.kernel, error) ||
        !(g_file_test(path, G_FILE_TEST_IS_DIR) ? sample_dataset(path, wanted, &sample, error)
                                                : gsc_npy_read(path, &sample, error)))
        return false;
    const size_t rows = gsc_min(wanted, sample.rows), held_out = rows / 11;
    if (!held_out)
        return gsc_refuse(error, GSC_FAILURE_DATA, "%s has too few descriptors", path);
    p.training = gsc_view_rows(gsc_matrix_view(sample), 0, rows - held_out);
    p.held_out = gsc_view_rows(gsc_matrix_view(sample), rows - held_out, held_out);
    return compare(p, s, error);
}

int main(int argc, char **argv) {
    settings s = {.descriptors = 1000000, .branching = 10, .depth = 4, .peer_iterations = 25};
    const GOptionEntry entries[] = {
        {"descriptors", 0, 0, G_OPTION_ARG_INT, &s.descriptors, "To train on (1000000)", "N"},
        {"branching", 0, 0, G_OPTION_ARG_INT, &s.branching, "Children of a node (10)", "N"},
        {"depth", 0, 0, G_OPTION_ARG_INT, &s.depth, "Levels below the root (4)", "N"},
        {"seed", 0, 0, G_OPTION_ARG_INT, &s.seed, "For every tree (0)", "N"},
        {"kernel", 0, 0, G_OPTION_ARG_STRING, &s.kernel, "portable, avx2 or avx512", "NAME"},
        {"peer-iterations", 0, 0, G_OPTION_ARG_INT, &s.peer_iterations,
         "The peers' Lloyd steps at a node (25, FAISS's default)", "N"},
        {"no-peers", 0, 0, G_OPTION_ARG_NONE, &s.no_peers, "Time gsc alone", NULL},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("DATASET | DESCRIPTORS.npy");
    g_autoptr(GError) error = NULL;
    g_option_context_add_main_entries(context, entries, NULL);
    const bool ok = g_option_context_parse(context, &argc, &argv, &error) &&
                    (argc == 2 ? run(argv[1], &s, &error)
                               : gsc_refuse(&error, GSC_FAILURE_USAGE,
                                            "name one data set or .npy file; see --help"));
    if (!ok)
        fprintf(stderr, "bench_tree: %s\n", error->message);
    g_free(s.kernel);
    return ok ? 0 : 1;
}
