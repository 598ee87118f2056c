#include "config/options.h"

#include <assert.h>
#include <math.h>

#include "learning/sources.h"

static_assert((int)GSC_LIST_LIMIT <= (int)GSC_DESCRIPTOR_MAX_SCALES, "any list of scales fits");

gsc_dataset_options gsc_dataset_options_of(const gsc_config *config) {
    return (gsc_dataset_options){.npy = !gsc_conditions_of(config).has_pictures,
                                 .val_share = config->dataset.val_share,
                                 .test_share = config->dataset.test_share,
                                 .split_seed = config->dataset.split_seed,
                                 .classes = config->dataset.classes,
                                 .exclude = config->dataset.exclude,
                                 .train_per_class = config->dataset.train_per_class,
                                 .test_per_class = config->dataset.test_per_class,
                                 .without_val = config->svm.folds > 0,
                                 .layout = (gsc_layout)config->dataset.layout,
                                 .images = config->dataset.images,
                                 .path_column = config->dataset.path_column,
                                 .label_column = config->dataset.label_column,
                                 .split_column = config->dataset.split_column,
                                 .group_column = config->dataset.group_column,
                                 .label_separator = config->dataset.label_separator};
}

static gsc_descriptor_options descriptor_of(const gsc_config *config) {
    gsc_descriptor_options options = {0};
    options.type = (gsc_descriptor_type)config->descriptor.type;
    options.step = config->descriptor.step;
    options.margin = config->descriptor.margin;
    options.scales.count = config->descriptor.scales.count;
    memcpy(options.scales.factors, config->descriptor.scales.values,
           options.scales.count * sizeof(double));
    options.contrast = config->descriptor.contrast;
    options.colour = config->descriptor.colour;
    options.colour_weight = config->descriptor.colour_weight;
    options.position = config->descriptor.position;
    options.sift = (gsc_sift_options){config->descriptor.bin, config->descriptor.root};
    options.patches.side = config->descriptor.patch;
    options.gabor.scales = MIN(config->descriptor.wavelengths.count, GSC_GABOR_MAX_SCALES);
    for (size_t s = 0; s < options.gabor.scales; s++) {
        options.gabor.wavelengths[s] = config->descriptor.wavelengths.values[s];
        options.gabor.blurs[s] = config->descriptor.blurs.values[s];
        options.gabor.radii[s] = config->descriptor.radii.values[s];
    }
    return options;
}

gsc_describe_options gsc_describe_options_of(const gsc_config *config) {
    const gsc_config seen = gsc_config_seen_by(config, GSC_STAGE_SAMPLE);
    gsc_describe_options options = {gsc_config_reads_images(&seen),
                                    seen.image.resize,
                                    seen.image.max_side,
                                    descriptor_of(&seen),
                                    seen.descriptor.size,
                                    seen.descriptor.channels == GSC_CHANNELS_FIRST,
                                    seen.image.scale};
    options.scale.given = seen.image.white;
    if (options.images)
        options.size = gsc_descriptor_size(&options.descriptor);
    return options;
}

static size_t count_at(const gsc_describe_options *options, size_t width, size_t height,
                       size_t side) {
    const gsc_image shape = gsc_image_shape(width, height, side);
    return gsc_descriptor_count(&options->descriptor, shape.width, shape.height);
}

size_t gsc_described_side(const gsc_describe_options *options, size_t width, size_t height) {
    if (options->resize)
        return options->resize;
    size_t low = options->max_side, high = MAX(width, height);
    if (!low || high <= low)
        return high;
    if (count_at(options, width, height, low) || !count_at(options, width, height, high))
        return low;
    while (high - low > 1) { /* `high` leaves a descriptor, and `low` leaves none */
        const size_t middle = low + (high - low) / 2;
        if (count_at(options, width, height, middle))
            high = middle;
        else
            low = middle;
    }
    return high;
}

size_t gsc_described_count(const gsc_describe_options *options, size_t width, size_t height) {
    if (!options->images)
        return height;
    return count_at(options, width, height, gsc_described_side(options, width, height));
}

gsc_whitening_options gsc_whitening_options_of(const gsc_config *config) {
    const gsc_config seen = gsc_config_seen_by(config, GSC_STAGE_SAMPLE);
    return (gsc_whitening_options){
        (gsc_whitening_method)seen.whitening.method, seen.whitening.size, seen.whitening.floor,
        seen.descriptor.position > 0 ? GSC_POSITION_SIZE : 0, .threads = 1};
}

double gsc_config_most_words(const gsc_config *config) {
    if (!gsc_conditions_of(config).has_words)
        return 0;
    return gsc_sources[config->dictionary.source].flat
               ? (double)config->dictionary.size
               : pow(config->tree.branching, config->tree.depth);
}

/* A list of one value serves every level. */
static size_t at_level(const gsc_list *list, size_t level) {
    return (size_t)list->values[list->count > 1 ? level : 0];
}

gsc_encode_options gsc_encode_options_of(const gsc_config *config) {
    const gsc_config seen = gsc_config_seen_by(config, GSC_STAGE_ENCODE);
    gsc_pyramid pyramid = {.levels = MAX(seen.pooling.rows.count, seen.pooling.columns.count)};
    for (size_t level = 0; level < pyramid.levels; level++) {
        pyramid.rows[level] = at_level(&seen.pooling.rows, level);
        pyramid.columns[level] = at_level(&seen.pooling.columns, level);
    }
    return (gsc_encode_options){gsc_describe_options_of(&seen), gsc_traits_of(&seen)->id,
                                seen.coding, (gsc_pooling)seen.pooling.method, pyramid};
}

gsc_vector_options gsc_vector_options_of(const gsc_config *config) {
    const gsc_config seen = gsc_config_seen_by(config, GSC_STAGE_COMPRESS);
    const gsc_vector_norm norm = gsc_config_vector_norm(&seen);
    return (gsc_vector_options){norm,
                                {seen.vector.pca, seen.vector.keep, seen.vector.bits,
                                 .unit = norm != GSC_VECTOR_RAW,
                                 .sparse = gsc_traits_of(&seen)->makes_code}};
}

bool gsc_config_needs_maps(const gsc_config *config) {
    const gsc_pyramid pyramid = gsc_encode_options_of(config).pyramid;
    return !gsc_config_reads_images(config) && gsc_pyramid_cells(&pyramid) > pyramid.levels;
}
