#include "config/keys.h"

#include "classify/compression.h"
#include "classify/pca.h"
#include "classify/svm.h"
#include "config/methods.h"
#include "dataset/dataset.h"
#include "features/extractor.h"
#include "features/whitening.h"
#include "learning/sources.h"
#include "pooling/pooling.h"

const char *const gsc_stage_names[] = {"sample",   "tree",     "dictionary", "encode",
                                       "compress", "classify", "score",      NULL};

enum {
    SAMPLE = 1U << GSC_STAGE_SAMPLE,
    TREE = 1U << GSC_STAGE_TREE,
    DICTIONARY = 1U << GSC_STAGE_DICTIONARY,
    ENCODE = 1U << GSC_STAGE_ENCODE,
    COMPRESS = 1U << GSC_STAGE_COMPRESS,
    CLASSIFY = 1U << GSC_STAGE_CLASSIFY,
    SCORE = 1U << GSC_STAGE_SCORE,
    DESCRIBE = SAMPLE | ENCODE,
    DATA = GSC_KEY_SHAPES_DATA,
};

/* The descriptors that gsc computes from images, followed by npy. */
static const char *descriptor_types(size_t index) {
    if (gsc_descriptor_name(index))
        return gsc_descriptor_name(index);
    return gsc_descriptor_name(index - 1) ? "npy" : NULL;
}

static const char *sources(size_t index) {
    return gsc_sources[index].name;
}

bool gsc_config_reads_images(const gsc_config *config) {
    return gsc_descriptor_name(config->descriptor.type) != NULL;
}

const char *gsc_config_array_folder(const gsc_config *config) {
    return *config->descriptor.path && !gsc_config_reads_images(config) ? config->descriptor.path
                                                                        : NULL;
}

/* Square roots suit pooled codes, which are like counts, and harm a network's signed values. */
int gsc_config_vector_norm(const gsc_config *config) {
    if (config->vector.normalise <= GSC_VECTOR_RAW)
        return config->vector.normalise;
    return gsc_traits_of(config)->word_limit ? GSC_VECTOR_SQRT_L2 : GSC_VECTOR_L2;
}

gsc_conditions gsc_conditions_of(const gsc_config *config) {
    const bool images = gsc_config_reads_images(config);
    const int type = config->descriptor.type;
    const gsc_source *source = &gsc_sources[config->dictionary.source];
    const gsc_method_row *method = gsc_method_of(config);
    const bool words = gsc_traits_of(config)->word_limit;
    const bool learns = method->penalised && config->dictionary.rounds > 0;
    const bool mixture = gsc_traits_of(config)->id == GSC_ENCODER_MIXTURE;
    return (gsc_conditions){
        .always = true,
        .draws_val = !config->svm.folds,
        .images = images,
        .arrays = !images,
        .keeps_size = images && !config->image.resize,
        .gabor = type == GSC_DESCRIPTOR_GABOR,
        .sift = type == GSC_DESCRIPTOR_SIFT,
        .patches = type == GSC_DESCRIPTOR_PATCHES,
        .appends_colour = images && config->descriptor.colour && type != GSC_DESCRIPTOR_PATCHES,
        .whitens = config->whitening.method,
        .pca = config->whitening.method == GSC_WHITENING_PCA,
        .has_pictures = images || *config->descriptor.path,
        .has_words = words,
        .deep = words && !source->flat,
        .sized = words && source->flat && !source->given,
        .reads_words = words && source->given,
        .runs_kmeans = words && source->iterates,
        .penalised = method->penalised,
        .grouped = method->grouped,
        .counted = method->counted,
        .equation_1 = method->equation_1,
        .rbf = method->equation_1 && config->coding.mercer == GSC_MERCER_RBF,
        .pools = !mixture,
        .runs_em = mixture,
        .learns = learns,
        .learns_from_groups = learns && method->grouped,
        .learns_by_class = learns && method->grouped && config->dictionary.group == GSC_GROUP_CLASS,
        .given_gamma = learns && !config->dictionary.target,
        .reads_sample = learns || mixture,
    };
}

bool gsc_key_is_read(const gsc_key *key, const gsc_config *config, unsigned stages) {
    const gsc_conditions all = gsc_conditions_of(config);
    return (key->stages & stages) && *((const char *)&all + key->condition);
}

/* A row that names no condition gets the first. */
#define WHEN(name) .condition = offsetof(gsc_conditions, name)

/* In the order of the enum that they stand for. */
#define CHOICES(...) .names = ((const char *const[]){__VA_ARGS__, NULL})

/* A key's name is that of its field. */
#define KEY(field, kind, value)                                                                    \
    .name = #field, .offset = offsetof(gsc_config, field), .size = sizeof((gsc_config *)0)->field, \
    .type = GSC_KEY_##kind, .standard = (value)

const gsc_key gsc_keys[] = {
    {KEY(dataset.path, PATH, "data/VOCdevkit/VOC2007"),
     .help = "The data set's folder, or a label file, relative to the working directory."},
    {KEY(dataset.layout, CHOICE, "auto"), .names = gsc_layout_names, .stages = DATA,
     .help = "Where the labels are: VOC's layout, an XML file for each image, label files (lists), "
             "the outermost folders' names, or their subfolders'."},
    {KEY(dataset.images, TEXT, "\"\""), .stages = DATA,
     .help = "The images' folder, relative to the data set's. If empty, gsc looks for it."},
    {KEY(dataset.path_column, TEXT, "\"\""), .stages = DATA,
     .help =
         "A label file's column of images, by heading or number from 1. If empty, gsc finds it."},
    {KEY(dataset.label_column, TEXT, "\"\""), .stages = DATA,
     .help = "The column of labels, likewise. Write several as a+b."},
    {KEY(dataset.split_column, TEXT, "\"\""), .stages = DATA,
     .help = "The column of splits, likewise. With none, any layout's splits are drawn anew."},
    {KEY(dataset.group_column, TEXT, "\"\""), .stages = DATA,
     .help = "A column, such as a patient, whose images no drawn split or fold may part."},
    {KEY(dataset.label_separator, TEXT, "\"\""), .stages = DATA,
     .help = "What parts a cell's labels: space, comma, other text, or none for a single name. "
             "Empty means a semicolon, a bar or a comma."},
    {KEY(dataset.classes, NAMES, "[]"), .stages = DATA,
     .help = "The only classes to use, such as [cat, dog]. Empty means all. With one class an "
             "image, the other classes' images are left out."},
    {KEY(dataset.exclude, NAMES, "[]"), .stages = DATA,
     .help = "Classes to leave out, in the same way."},
    {KEY(dataset.train_per_class, INTEGER, "0"), .max = 1e9, .stages = DATA,
     .help = "Draws this many training images of each class, including any drawn for val. Without "
             "a test split, the rest become it. 0 takes all."},
    {KEY(dataset.test_per_class, INTEGER, "0"), .max = 1e9, .stages = DATA,
     .help = "Draws at most this many test images of each class. 0 takes all."},
    {KEY(dataset.val_share, NUMBER, "0.2"), WHEN(draws_val), .above_min = true, .max = 0.9,
     .stages = DATA,
     .help = "The share of each class in train that becomes val, if there is no val split."},
    {KEY(dataset.test_share, NUMBER, "0.2"), .above_min = true, .max = 0.9, .stages = DATA,
     .help = "The share of each class in train that becomes test, if there is no test split."},
    {KEY(dataset.split_seed, INTEGER, "0"), .max = UINT32_MAX, .stages = DATA,
     .help = "Seeds the drawn splits, which the key seed does not."},
    {KEY(dataset.skip_unreadable, FLAG, "false"), .stages = DATA,
     .help = "Decodes every image first, and leaves out and counts the unreadable files."},

    {KEY(image.resize, INTEGER, "0"), .max = 16384, .stages = DESCRIBE, WHEN(images),
     .help = "Scales each image's longer side to this many pixels. 0 keeps its size."},
    {KEY(image.max_side, INTEGER, "500"), .max = 16384, .stages = DATA, WHEN(keeps_size),
     .help = "Without image.resize: shrinks a longer side to this many pixels, but keeps room for "
             "a descriptor. 0 sets no limit."},
    {KEY(image.white, NUMBER, "0"), .max = 1e30, .stages = DESCRIBE, WHEN(images), .optional = true,
     .help = "The value of white, such as 4095 for 12 bits, and at most 255 in an 8-bit image. 0 "
             "finds it from the training images."},

    {KEY(descriptor.type, CHOICE, "gabor"), .choice = descriptor_types, .stages = DESCRIBE,
     .help = "The descriptor at each grid point. With npy, each image has an array: one vector, N "
             "x n descriptors or an H x W x C feature map."},
    {KEY(descriptor.path, TEXT, "\"\""), .stages = DATA, WHEN(arrays),
     .help =
         "npy: the folder with each image's ID.npy, relative to the working directory. Empty means "
         "that the data set holds arrays in place of images."},
    {KEY(descriptor.step, INTEGER, "7"), .min = 1, .max = 1024, .stages = DESCRIBE, WHEN(images),
     .help = "Pixels between grid points."},
    {KEY(descriptor.margin, INTEGER, "13"), .max = 1024, .stages = DESCRIBE, WHEN(images),
     .help = "Pixels left free of grid points along each edge."},
    {KEY(descriptor.scales, LIST, "[1]"), .min = 0.1, .max = 4, .stages = DESCRIBE, WHEN(images),
     .optional = true, .help = "Resizes the image by each factor, and joins the descriptors."},
    {KEY(descriptor.wavelengths, LIST, "[4, 8, 16]"), .min = 2, .max = 256, .stages = DESCRIBE,
     WHEN(gabor),
     .help = "Gabor: the wavelength of each scale, in pixels. A scale adds 36 values."},
    {KEY(descriptor.blurs, LIST, "[2, 3.5, 6]"), .min = 0.5, .max = 256, .stages = DESCRIBE,
     WHEN(gabor), .help = "Gabor: the sigma that blurs each scale's magnitudes."},
    {KEY(descriptor.radii, LIST, "[4, 8, 14]"), .max = 256, .stages = DESCRIBE, WHEN(gabor),
     .help = "Gabor: the radius of each scale's ring of 8 offsets."},
    {KEY(descriptor.bin, INTEGER, "8"), .min = 2, .max = 256, .stages = DESCRIBE, WHEN(sift),
     .help = "SIFT: pixels across each of the 4 x 4 cells; an even number."},
    {KEY(descriptor.root, FLAG, "false"), .stages = DESCRIBE, WHEN(sift), .optional = true,
     .help = "SIFT: takes the square roots of the histogram, as RootSIFT does."},
    {KEY(descriptor.patch, INTEGER, "8"), .min = 1, .max = 64, .stages = DESCRIBE, WHEN(patches),
     .help = "Patches: pixels across."},
    {KEY(descriptor.colour, FLAG, "false"), .stages = DESCRIBE, WHEN(images), .optional = true,
     .help = "Patches hold red, green and blue, and other descriptors gain colour statistics."},
    {KEY(descriptor.colour_weight, NUMBER, "1"), .above_min = true, .max = 100, .stages = DESCRIBE,
     WHEN(appends_colour), .help = "Scales the colour statistics."},
    {KEY(descriptor.contrast, FLAG, "false"), .stages = DESCRIBE, WHEN(images), .optional = true,
     .help = "Subtracts each descriptor's own mean, and divides it by its own spread."},
    {KEY(descriptor.position, NUMBER, "0"), .max = 100, .stages = DESCRIBE, WHEN(images),
     .optional = true,
     .help = "Appends x and y, from -0.5 to 0.5, times this weight. 0 appends nothing."},
    {KEY(descriptor.size, INTEGER, "0"), .max = GSC_DESCRIPTOR_SIZE_LIMIT, .stages = DESCRIBE,
     WHEN(arrays), .help = "npy: the values in a descriptor. 0 takes it from the files."},
    {KEY(descriptor.channels, CHOICE, "auto"), CHOICES("auto", "last", "first"), .stages = DESCRIBE,
     WHEN(arrays), .optional = true,
     .help = "npy: a feature map is H x W x C (last) or C x H x W (first). auto means last, but "
             "stops if the shapes suggest first."},

    {KEY(whitening.method, CHOICE, "none"), .names = gsc_whitening_names, .stages = SAMPLE,
     .optional = true,
     .help = "Equalises the variance along the principal axes. zca then rotates back."},
    {KEY(whitening.size, INTEGER, "0"), .max = GSC_DESCRIPTOR_SIZE_LIMIT, .stages = SAMPLE,
     WHEN(pca), .help = "pca: the leading axes to keep. 0 keeps all."},
    {KEY(whitening.floor, NUMBER, "0.1"), .max = 1e6, .stages = SAMPLE, WHEN(whitens),
     .help = "Added to each axis's variance, as a share of their mean. More whitens less."},

    {KEY(sample.share, NUMBER, "0.125"), .above_min = true, .max = 1, .stages = SAMPLE,
     .help = "The share of each training image's descriptors that the sample keeps."},
    {KEY(sample.min, INTEGER, "100000"), .max = 1e8, .stages = SAMPLE,
     .help = "Each of M images gives at least sample.min / M descriptors, if it has them."},
    {KEY(sample.max, INTEGER, "1000000"), .min = 1, .max = 1e8, .stages = SAMPLE,
     .help = "Each gives at most sample.max / M, or else one. It overrules sample.min."},

    {KEY(tree.branching, INTEGER, "10"), .min = 2, .max = 65536, .stages = TREE, WHEN(deep),
     .help = "The children of each node. The tree has up to branching ^ depth leaves."},
    {KEY(tree.depth, INTEGER, "3"), .min = 1, .max = 16, .stages = TREE, WHEN(deep),
     .help = "The levels below the root."},
    {KEY(tree.iterations, INTEGER, "30"), .min = 1, .max = 10000, .stages = TREE, WHEN(runs_kmeans),
     .help = "The most k-means steps at each node."},
    {KEY(tree.share, NUMBER, "1"), .above_min = true, .max = 1, .stages = TREE, WHEN(has_words),
     .help = "The share of the sample that the first words are made from."},

    {KEY(coding.method, CHOICE, "l1l2"), .choice = gsc_method_name, .stages = DICTIONARY | ENCODE,
     .help = "How an image becomes a vector. The paper compares a histogram of leaves (tree) with "
             "sparse coding of each descriptor (l1) and of the whole image (l1l2). none pools the "
             "descriptors themselves."},
    {KEY(coding.lambda, NUMBER, "0.04"), .above_min = true, .max = 1e12,
     .stages = DICTIONARY | ENCODE, WHEN(penalised),
     .help = "The weight of the code's penalty in Eq. 1. Try 0.005 to 0.15 for l1l2, and 0.1 to "
             "0.6 for l1 and lars."},
    {KEY(coding.scale_lambda, FLAG, "true"), .stages = DICTIONARY | ENCODE, WHEN(grouped),
     .help = "l1l2: multiplies lambda by the square root of the group's size."},
    {KEY(coding.solver, CHOICE, "fast"), CHOICES("fast", "coordinate"),
     .stages = DICTIONARY | ENCODE, WHEN(equation_1),
     .help = "fast is Newton's method for l1l2 and an active set method for l1. coordinate is the "
             "paper's much slower descent."},
    {KEY(coding.gap, NUMBER, "0.0005"), .above_min = true, .max = 0.5, .stages = ENCODE,
     WHEN(penalised),
     .help = "The relative duality gap to which an image is coded. A looser gap is faster, but "
             "makes scores depend on the CPU."},
    {KEY(coding.nonzeros, INTEGER, "5"), .min = 1, .max = 65536, .stages = ENCODE, WHEN(counted),
     .help = "omp: the most words that a descriptor uses."},
    {KEY(coding.mercer, CHOICE, "none"), CHOICES("none", "linear", "rbf"), .stages = ENCODE,
     WHEN(equation_1), .optional = true,
     .help = "l1 and l1l2: encodes, but does not learn, in this kernel's feature space."},
    {KEY(coding.width, NUMBER, "1"), .min = 1e-3, .max = 1e3, .stages = ENCODE, WHEN(rbf),
     .help = "rbf: the kernel's sigma. In a run it must be at least 0.02."},

    {KEY(dictionary.source, CHOICE, "tree"), .choice = sources, .stages = TREE, WHEN(has_words),
     .optional = true,
     .help = "The first words: the tree's leaves, flat k-means, k-means on descriptors of length "
             "1, random descriptors, or the file dictionary.path."},
    {KEY(dictionary.size, INTEGER, "256"), .min = 2, .max = 32768, .stages = TREE, WHEN(sized),
     .help = "The number of first words from kmeans, spherical or random."},
    {KEY(dictionary.path, TEXT, "\"\""), .stages = DATA, WHEN(reads_words),
     .help = "file: a K x n .npy array of first words, for normalised descriptors. To keep them "
             "unchanged, set dictionary.rounds=0 and dictionary.start=plain."},
    {KEY(dictionary.start, CHOICE, "unit"), CHOICES("unit", "centroids", "plain"),
     .stages = DICTIONARY, WHEN(penalised),
     .help = "Scales each first word to length 1 (unit), all by one factor so that the longest has "
             "length 1 (centroids), or none (plain)."},
    {KEY(dictionary.rounds, INTEGER, "5"), .max = 10000, .stages = DICTIONARY, WHEN(penalised),
     .help = "Rounds of learning. 0 keeps the first words."},
    {KEY(dictionary.lambda, NUMBER, "0"), .max = 1e12, .stages = DICTIONARY, WHEN(learns),
     .optional = true,
     .help = "The lambda of learning. 0 takes coding.lambda. Set it so that one dictionary serves "
             "a sweep of coding.lambda."},
    {KEY(dictionary.gap, NUMBER, "0.02"), .above_min = true, .max = 0.5, .stages = DICTIONARY,
     WHEN(learns), .help = "The relative duality gap to which learning codes its groups."},
    {KEY(dictionary.group, CHOICE, "image"), CHOICES("image", "class"), .stages = DICTIONARY,
     WHEN(learns_from_groups),
     .help = "l1l2: a group in learning is one image, or all the images of a class."},
    {KEY(dictionary.gamma, NUMBER, "0"), .max = 1e6, .stages = DICTIONARY, WHEN(given_gamma),
     .help = "The weight of the words' penalty in Eq. 8. More leaves fewer words. Try 1e-6 to 1e-4 "
             "for thousands of words and up to 1e-2 for a hundred."},
    {KEY(dictionary.target, INTEGER, "0"), .max = 32768, .stages = DICTIONARY, WHEN(penalised),
     .optional = true,
     .help = "Searches for the gamma that leaves this many words, to within 2%, by learning once "
             "for each trial. 0 uses dictionary.gamma."},
    {KEY(dictionary.norm, CHOICE, "ball"), CHOICES("ball", "free"), .stages = DICTIONARY,
     WHEN(learns), .help = "Keeps each word's length at most 1, or leaves it free as Eq. 11 does."},
    {KEY(dictionary.share, NUMBER, "0.1"), .above_min = true, .max = 1, .stages = DICTIONARY,
     WHEN(reads_sample),
     .help = "The share of the sample that learning uses. Raise it for few images or many words."},
    {KEY(dictionary.iterations, INTEGER, "20"), .min = 1, .max = 10000, .stages = DICTIONARY,
     WHEN(runs_em), .help = "fisher: the most EM steps, from one Gaussian at each first word."},

    {KEY(pooling.method, CHOICE, "norm"), .names = gsc_pooling_names, .stages = ENCODE, WHEN(pools),
     .optional = true,
     .help = "Pools a word's coefficients in a cell by their norm, as in the paper, or their "
             "maximum. With coding.method none, norm takes the descriptors' mean."},
    {KEY(pooling.rows, LIST, "[1]"), .min = 1, .max = 16, .whole = true, .stages = ENCODE,
     .optional = true,
     .help = "The rows of cells at each level of a pyramid. [1, 3] adds three bands."},
    {KEY(pooling.columns, LIST, "[1]"), .min = 1, .max = 16, .whole = true, .stages = ENCODE,
     .optional = true,
     .help = "The columns, likewise. In either list, one value serves all levels."},

    {KEY(vector.normalise, CHOICE, "auto"), CHOICES("sqrt-l2", "l2", "none", "auto"),
     .automatic = gsc_config_vector_norm, .stages = COMPRESS | CLASSIFY,
     .help = "Before the SVM: square roots and then unit length, unit length alone, or nothing. "
             "auto is l2 for coding.method none, and otherwise sqrt-l2."},
    {KEY(vector.pca, INTEGER, "0"), .max = GSC_PCA_AXES, .stages = COMPRESS, .optional = true,
     .help = "Projects onto this many principal axes of the training vectors. 0 does not."},
    {KEY(vector.keep, INTEGER, "0"), .max = 1 << 24, .stages = COMPRESS, .optional = true,
     .help = "Keeps this many values of the largest magnitude, after any PCA. 0 keeps all."},
    {KEY(vector.bits, INTEGER, "0"), .max = GSC_MOST_BITS, .stages = COMPRESS, .optional = true,
     .help = "The bits for each value, whose levels are fitted to train. 0 stores floats."},

    {KEY(svm.loss, CHOICE, "squared-hinge"),
     CHOICES([GSC_SQUARED_HINGE] = "squared-hinge", [GSC_HINGE] = "hinge"), .stages = CLASSIFY,
     .optional = true, .help = "The SVM's loss. The plain hinge is slower to fit."},
    {KEY(svm.c, LIST, "[0.015625, 0.0625, 0.25, 1, 4, 16, 64]"), .min = 1e-9, .max = 1e9,
     .stages = CLASSIFY, .help = "The candidates for C. The best on val serves all classes."},
    {KEY(svm.folds, INTEGER, "0"), .max = 100, .stages = CLASSIFY, .optional = true,
     .help = "Chooses C by this many stratified folds of train, whose scores stand in for val's. "
             "No val split is drawn. 0 uses val."},
    {KEY(svm.retrain, FLAG, "false"), .stages = CLASSIFY, .optional = true,
     .help = "Once C is chosen and val is scored, trains again on train and val together."},

    {KEY(report.image, TEXT, "\"\""), .stages = SCORE,
     .help = "The id of the image in the paper's Figure 3. Empty means the first test image."},

    {KEY(metric, CHOICE, "map"), .names = gsc_metric_names, .stages = CLASSIFY, .optional = true,
     .help = "The score that chooses C and the best setting, and that reports show. The accuracies "
             "need one class for each image."},
    {KEY(seed, INTEGER, "0"), .max = UINT32_MAX, .stages = SAMPLE | TREE | DICTIONARY,
     .help = "Seeds the sample and the tree."},
    {0},
};
