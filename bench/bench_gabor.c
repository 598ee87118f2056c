/* bench_gabor IMAGE... times the Gabor descriptor, with each kernel, beside VLFeat's flat-window
 * dense SIFT on the same grid and one thread. VLFeat's filter is made outside the timing, and its
 * image is not smoothed. */
#include <stdio.h>

#include <vl/dsift.h>

#include "config/options.h"
#include "features/extractor.h"
#include "formats/image.h"
#include "kernels/cpu.h"
#include "support/timing.h"

static const double SECONDS_EACH = 0.1;

typedef struct {
    const gsc_image *image;
    const gsc_descriptor_options *options;
    gsc_extractor extractor;
    VlDsiftFilter *filter;
    gsc_error error;
} trial;

static void run_gabor(void *context) {
    trial *t = context;
    gsc_descriptors descriptors;
    gsc_extractor_run(&t->extractor, t->options, t->image, &descriptors, &t->error);
}

static void run_sift(void *context) {
    const trial *t = context;
    vl_dsift_process(t->filter, t->image->pixels);
}

static double time_sift(const gsc_image *image, const gsc_descriptor_options *options) {
    const int width = (int)image->width, height = (int)image->height, bin = (int)options->sift.bin;
    const int inset = (int)options->margin - 3 * bin / 2;
    trial t = {image, .filter = vl_dsift_new_basic(width, height, (int)options->step, bin)};
    vl_dsift_set_bounds(t.filter, inset, inset, width - 1 - inset, height - 1 - inset);
    vl_dsift_set_flat_window(t.filter, VL_TRUE);
    const double seconds = bench_best(run_sift, &t, SECONDS_EACH);
    vl_dsift_delete(t.filter);
    return seconds;
}

/* Adds the seconds of each kernel to `gabor`, and VLFeat's to `sift`. */
static bool time_image(const char *path, double *gabor, double *sift) {
    const gsc_config config = gsc_config_defaults();
    gsc_descriptor_options options = gsc_describe_options_of(&config).descriptor;
    g_auto(gsc_image) image = {0};
    g_autoptr(GError) error = NULL;
    g_auto(gsc_image_file) file = {0};
    if (!gsc_image_open(&file, path, NULL, &error) ||
        !gsc_image_decode(&file, (gsc_pixel_scale){0}, false, MAX(file.width, file.height), &image,
                          &error)) {
        fprintf(stderr, "%s\n", error->message);
        return false;
    }
    if (!gsc_descriptor_count(&options, image.width, image.height)) {
        fprintf(stderr, "%s is too small for a descriptor\n", path);
        return false;
    }
    *sift += time_sift(&image, &options);
    for (options.kernel = GSC_KERNEL_PORTABLE; options.kernel <= gsc_kernel_best();
         options.kernel++) {
        trial t = {&image, .options = &options};
        gabor[options.kernel] += bench_best(run_gabor, &t, SECONDS_EACH);
        gsc_extractor_free(&t.extractor);
        if (t.error.status != GSC_OK) {
            fprintf(stderr, "%s: %s\n", path, t.error.message);
            return false;
        }
    }
    return true;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("usage: bench_gabor IMAGE...\n", stderr);
        return 2;
    }
    double gabor[GSC_KERNEL_AVX512 + 1] = {0}, sift = 0;
    for (int i = 1; i < argc; i++)
        if (!time_image(argv[i], gabor, &sift))
            return 1;

    const double to_ms_an_image = 1e3 / (argc - 1);
    printf("%-10s %10s %10s %8s\n", "kernel", "gabor ms", "vlfeat ms", "ratio");
    for (gsc_kernel kernel = GSC_KERNEL_PORTABLE; kernel <= gsc_kernel_best(); kernel++)
        printf("%-10s %10.2f %10.2f %7.1fx\n", gsc_kernel_names[kernel],
               gabor[kernel] * to_ms_an_image, sift * to_ms_an_image, sift / gabor[kernel]);
    return 0;
}
