/* The checks on keys that must fit together. */
#include "config/options.h"

/* Below it, the RBF's values at words of length 1 have too few correct digits. */
static const double LEAST_WIDTH = 0.02;

static bool check_descriptor(const gsc_config *config, GError **error) {
    const size_t scales = config->descriptor.wavelengths.count;
    const size_t blurs = config->descriptor.blurs.count, radii = config->descriptor.radii.count;
    const gsc_descriptor_options options = gsc_describe_options_of(config).descriptor;
    if (options.type == GSC_DESCRIPTOR_GABOR &&
        (scales > GSC_GABOR_MAX_SCALES || blurs != scales || radii != scales))
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "descriptor.wavelengths, descriptor.blurs and descriptor.radii need a "
                          "value each for up to %d scales, but have %zu, %zu and %zu",
                          GSC_GABOR_MAX_SCALES, scales, blurs, radii);
    if (options.sift.bin % 2) /* the descriptor's centre would lie between pixels */
        return gsc_refuse(error, GSC_FAILURE_USAGE, "descriptor.bin must be even, not %zu",
                          options.sift.bin);
    const size_t side = config->image.resize ? config->image.resize : config->image.max_side;
    const bool is_scaled = options.scales.count > 1 || options.scales.factors[0] != 1;
    if (side && !gsc_descriptor_count(&options, side, side))
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "image.%s %zu leaves no room for a descriptor with "
                          "descriptor.margin %zu%s",
                          config->image.resize ? "resize" : "max_side", side, options.margin,
                          is_scaled ? " at any of descriptor.scales" : "");
    return true;
}

bool gsc_config_check(const gsc_config *config, GError **error) {
    if (config->dataset.val_share + config->dataset.test_share >= 1)
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "dataset.val_share and dataset.test_share leave nothing for training");
    if (gsc_config_seen_by(config, GSC_STAGE_ENCODE).coding.width < LEAST_WIDTH)
        return gsc_refuse(
            error, GSC_FAILURE_USAGE,
            "coding.width must be at least %g for descriptors of mean length 1, not %g",
            LEAST_WIDTH, config->coding.width);
    if (config->svm.folds == 1)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "svm.folds must be 0, or at least 2");
    if (gsc_conditions_of(config).reads_words && !*config->dictionary.path)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "dictionary.source file needs dictionary.path");
    if (gsc_method_of(config)->penalised && config->dictionary.target && !config->dictionary.rounds)
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "dictionary.target needs learning, but dictionary.rounds is 0");
    if (gsc_config_most_words(config) > gsc_traits_of(config)->word_limit)
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "tree.branching %zu and tree.depth %zu give %.15g words; the limit for "
                          "coding.method %s is %d",
                          config->tree.branching, config->tree.depth, gsc_config_most_words(config),
                          gsc_method_of(config)->name, gsc_traits_of(config)->word_limit);
    if (gsc_config_reads_images(config) && !check_descriptor(config, error))
        return false;
    const gsc_whitening_options whitening = gsc_whitening_options_of(config);
    const size_t size = gsc_describe_options_of(config).size;
    if (gsc_whitening_check(&whitening, size ? size : MAX(whitening.size, 1), gsc_cause()))
        return gsc_refuse(error, GSC_FAILURE_USAGE, "%s", gsc_cause()->message);
    const size_t rows = config->pooling.rows.count, columns = config->pooling.columns.count;
    if (MAX(rows, columns) > GSC_PYRAMID_MAX_LEVELS || (rows != columns && MIN(rows, columns) > 1))
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "pooling.rows and pooling.columns need a value each for up to %d levels, "
                          "or one for all, but have %zu and %zu",
                          GSC_PYRAMID_MAX_LEVELS, rows, columns);
    return true;
}
