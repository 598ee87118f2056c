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
    DATA = GSC_KEY_SHAPES_DATA,
};

/* Choices, each in the order of the enum that it stands for. */

/* The descriptors that gsc computes from images, followed by npy. */
static const char *descriptor_types(size_t index) {
    if (gsc_descriptor_name(index))
        return gsc_descriptor_name(index);
    return gsc_descriptor_name(index - 1) ? "npy" : NULL;
}

static const char *channel_places(size_t index) {
    return (const char *[]){"auto", "last", "first", NULL}[index];
}

static const char *layouts(size_t index) {
    return gsc_layout_names[index];
}

static const char *whitenings(size_t index) {
    return gsc_whitening_names[index];
}

static const char *metrics(size_t index) {
    return gsc_metric_names[index];
}

static const char *losses(size_t index) {
    return (const char *[]){
        [GSC_SQUARED_HINGE] = "squared-hinge", [GSC_HINGE] = "hinge", NULL}[index];
}

static const char *solvers(size_t index) {
    return (const char *[]){"fast", "coordinate", NULL}[index];
}

static const char *mercers(size_t index) {
    return (const char *[]){"none", "linear", "rbf", NULL}[index];
}

static const char *sources(size_t index) {
    return gsc_sources[index].name;
}

static const char *poolings(size_t index) {
    return gsc_pooling_names[index];
}

static const char *groups(size_t index) {
    return (const char *[]){"image", "class", NULL}[index];
}

static const char *word_norms(size_t index) {
    return (const char *[]){"ball", "free", NULL}[index];
}

static const char *starts(size_t index) {
    return (const char *[]){"unit", "centroids", "plain", NULL}[index];
}

static const char *vector_norms(size_t index) {
    return gsc_vector_norm_names[index];
}

/* The conditions under which keys are read. */

bool gsc_config_reads_images(const gsc_config *config) {
    return gsc_descriptor_name(config->descriptor.type) != NULL;
}

static bool is_npy(const gsc_config *config) {
    return !gsc_config_reads_images(config);
}

static bool keeps_size(const gsc_config *config) {
    return gsc_config_reads_images(config) && !config->image.resize;
}

static bool is_gabor(const gsc_config *config) {
    return config->descriptor.type == GSC_DESCRIPTOR_GABOR;
}

static bool is_sift(const gsc_config *config) {
    return config->descriptor.type == GSC_DESCRIPTOR_SIFT;
}

static bool is_patches(const gsc_config *config) {
    return config->descriptor.type == GSC_DESCRIPTOR_PATCHES;
}

static bool appends_colour(const gsc_config *config) {
    return gsc_config_reads_images(config) && config->descriptor.colour && !is_patches(config);
}

static bool whitens(const gsc_config *config) {
    return config->whitening.method;
}

static bool is_pca(const gsc_config *config) {
    return config->whitening.method == GSC_WHITENING_PCA;
}

static bool is_flat(const gsc_config *config) {
    return gsc_sources[config->dictionary.source].flat;
}

bool gsc_config_reads_words(const gsc_config *config) {
    return gsc_sources[config->dictionary.source].given;
}

static bool is_sized(const gsc_config *config) {
    return is_flat(config) && !gsc_config_reads_words(config);
}

static bool draws_val(const gsc_config *config) {
    return !config->svm.folds;
}

static bool is_deep(const gsc_config *config) {
    return !is_flat(config);
}

static bool runs_kmeans(const gsc_config *config) {
    return gsc_sources[config->dictionary.source].iterates;
}

static bool is_penalised(const gsc_config *config) {
    return gsc_method_of(config)->penalised;
}

static bool solves_equation_1(const gsc_config *config) {
    return gsc_method_of(config)->equation_1;
}

static bool is_rbf(const gsc_config *config) {
    return solves_equation_1(config) && config->coding.mercer == GSC_MERCER_RBF;
}

static bool is_counted(const gsc_config *config) {
    return gsc_method_of(config)->counted;
}

static bool runs_em(const gsc_config *config) {
    return gsc_traits_of(config)->id == GSC_ENCODER_MIXTURE;
}

static bool makes_code(const gsc_config *config) {
    return gsc_traits_of(config)->makes_code;
}

static bool is_grouped(const gsc_config *config) {
    return gsc_method_of(config)->grouped;
}

static bool learns(const gsc_config *config) {
    return is_penalised(config) && config->dictionary.rounds > 0;
}

static bool is_given_gamma(const gsc_config *config) {
    return learns(config) && !config->dictionary.target;
}

static bool learns_from_groups(const gsc_config *config) {
    return learns(config) && is_grouped(config);
}

bool gsc_dictionary_reads_sample(const gsc_config *config) {
    return learns(config) || runs_em(config);
}

/* A key's name is that of its field. */
#define KEY(field, kind, value)                                                                    \
    .name = #field, .offset = offsetof(gsc_config, field), .size = sizeof((gsc_config *)0)->field, \
    .type = GSC_KEY_##kind, .standard = (value)

const gsc_key gsc_keys[] = {
    {KEY(dataset.path, PATH, "data/VOCdevkit/VOC2007"),
     .help = "The data set's folder, or a label file. A relative path starts from the working "
             "directory."},
    {KEY(dataset.layout, CHOICE, "auto"), .choice = layouts, .stages = DATA,
     .help = "Where the labels are: in VOC's layout, in an XML file for each image, in label files "
             "(lists), in the names of the outermost folders, or in those of their subfolders."},
    {KEY(dataset.images, TEXT, "\"\""), .stages = DATA,
     .help = "The folder that holds the images. A relative path starts from the data set's folder. "
             "Empty means that gsc looks for them."},
    {KEY(dataset.path_column, TEXT, "\"\""), .stages = DATA,
     .help = "The column of a label file that names the images, by its heading or its number from "
             "1. Empty means that gsc finds it."},
    {KEY(dataset.label_column, TEXT, "\"\""), .stages = DATA,
     .help = "The column of a label file that holds the labels, likewise. Write several as a+b."},
    {KEY(dataset.split_column, TEXT, "\"\""), .stages = DATA,
     .help = "The column of a label file that gives the splits, likewise. With none, all given "
             "splits are ignored, in any layout, and new ones are drawn."},
    {KEY(dataset.group_column, TEXT, "\"\""), .stages = DATA,
     .help = "A column of a label file, such as a patient or a video, whose images are never "
             "parted by a drawn split or a fold."},
    {KEY(dataset.label_separator, TEXT, "\"\""), .stages = DATA,
     .help =
         "What separates the labels in a cell: space, comma, any other text, or none if a cell is "
         "one name. Empty means a semicolon, a bar or a comma."},
    {KEY(dataset.classes, NAMES, "[]"), .stages = DATA,
     .help = "The only classes to use, such as [cat, dog]. Empty means all. If each image has one "
             "class, the images of the others are left out."},
    {KEY(dataset.exclude, NAMES, "[]"), .stages = DATA,
     .help = "Classes to leave out, in the same way."},
    {KEY(dataset.train_per_class, INTEGER, "0"), .max = 1e9, .stages = DATA,
     .help = "Draws this many training images of each class, including any that are drawn for val. "
             "If there is no test split, the rest become it. 0 takes all."},
    {KEY(dataset.test_per_class, INTEGER, "0"), .max = 1e9, .stages = DATA,
     .help = "Draws at most this many test images of each class. 0 takes all."},
    {KEY(dataset.val_share, NUMBER, "0.2"), .applies = draws_val, .above_min = true, .max = 0.9,
     .stages = DATA,
     .help = "The fraction of each class in train that is moved to val, if the data set has no val "
             "split."},
    {KEY(dataset.test_share, NUMBER, "0.2"), .above_min = true, .max = 0.9, .stages = DATA,
     .help = "The fraction of each class in train that is moved to test, if the data set has no "
             "test split."},
    {KEY(dataset.split_seed, INTEGER, "0"), .max = UINT32_MAX, .stages = DATA,
     .help = "Seeds the splits that are drawn. The key seed has no effect on them."},
    {KEY(dataset.skip_unreadable, FLAG, "false"), .stages = DATA,
     .help = "Leaves out and counts the files that cannot be read, instead of stopping. Every "
             "image is then decoded before the work."},

    {KEY(image.resize, INTEGER, "0"), .max = 16384, .stages = SAMPLE | ENCODE,
     .applies = gsc_config_reads_images,
     .help = "Scales each image, up or down, until its longer side has this many pixels. 0 keeps "
             "its size."},
    {KEY(image.max_side, INTEGER, "500"), .max = 16384, .stages = DATA, .applies = keeps_size,
     .help = "Without image.resize: scales a larger image down until its longer side has this many "
             "pixels, but never so far that it has no descriptor. 0 sets no limit."},
    {KEY(image.white, NUMBER, "0"), .max = 1e30, .stages = SAMPLE | ENCODE,
     .applies = gsc_config_reads_images, .optional = true,
     .help = "The pixel value that is white, such as 4095 for 12 bits. 0 finds it from the "
             "training images. In an 8-bit image it is at most 255."},

    {KEY(descriptor.type, CHOICE, "gabor"), .choice = descriptor_types, .stages = SAMPLE | ENCODE,
     .help = "The descriptor computed at each point of the grid. With npy, the data set holds an N "
             "x n array of descriptors, or an H x W x C feature map, in place of each image."},
    {KEY(descriptor.step, INTEGER, "7"), .min = 1, .max = 1024, .stages = SAMPLE | ENCODE,
     .applies = gsc_config_reads_images, .help = "Pixels between grid points."},
    {KEY(descriptor.margin, INTEGER, "13"), .max = 1024, .stages = SAMPLE | ENCODE,
     .applies = gsc_config_reads_images,
     .help = "Pixels left free of grid points along each edge."},
    {KEY(descriptor.scales, LIST, "[1]"), .min = 0.1, .max = 4, .stages = SAMPLE | ENCODE,
     .applies = gsc_config_reads_images, .optional = true,
     .help = "The image is resized by each of these factors, and the descriptors of all the sizes "
             "are joined."},
    {KEY(descriptor.wavelengths, LIST, "[4, 8, 16]"), .min = 2, .max = 256,
     .stages = SAMPLE | ENCODE, .applies = is_gabor,
     .help = "Gabor: the wavelength of each scale, in pixels. A scale adds 36 values."},
    {KEY(descriptor.blurs, LIST, "[2, 3.5, 6]"), .min = 0.5, .max = 256, .stages = SAMPLE | ENCODE,
     .applies = is_gabor, .help = "Gabor: the sigma that blurs each scale's magnitudes."},
    {KEY(descriptor.radii, LIST, "[4, 8, 14]"), .max = 256, .stages = SAMPLE | ENCODE,
     .applies = is_gabor, .help = "Gabor: the radius of each scale's ring of 8 offsets."},
    {KEY(descriptor.bin, INTEGER, "8"), .min = 2, .max = 256, .stages = SAMPLE | ENCODE,
     .applies = is_sift, .help = "SIFT: pixels across each of the 4 x 4 cells; an even number."},
    {KEY(descriptor.root, FLAG, "false"), .stages = SAMPLE | ENCODE, .applies = is_sift,
     .optional = true, .help = "SIFT: takes the square roots of the histogram, as RootSIFT does."},
    {KEY(descriptor.patch, INTEGER, "8"), .min = 1, .max = 64, .stages = SAMPLE | ENCODE,
     .applies = is_patches, .help = "Patches: pixels across."},
    {KEY(descriptor.colour, FLAG, "false"), .stages = SAMPLE | ENCODE,
     .applies = gsc_config_reads_images, .optional = true,
     .help = "Patches hold red, green and blue, and other descriptors gain colour statistics."},
    {KEY(descriptor.colour_weight, NUMBER, "1"), .above_min = true, .max = 100,
     .stages = SAMPLE | ENCODE, .applies = appends_colour, .help = "Scales the colour statistics."},
    {KEY(descriptor.contrast, FLAG, "false"), .stages = SAMPLE | ENCODE,
     .applies = gsc_config_reads_images, .optional = true,
     .help = "Local contrast normalisation: subtracts each descriptor's own mean, and divides it "
             "by its own spread."},
    {KEY(descriptor.position, NUMBER, "0"), .max = 100, .stages = SAMPLE | ENCODE,
     .applies = gsc_config_reads_images, .optional = true,
     .help = "Appends x and y, from -0.5 to 0.5 across the image, times this weight. 0 appends "
             "nothing."},
    {KEY(descriptor.size, INTEGER, "0"), .max = GSC_DESCRIPTOR_SIZE_LIMIT,
     .stages = SAMPLE | ENCODE, .applies = is_npy,
     .help = "npy: the number of values in a descriptor. 0 takes it from the files."},
    {KEY(descriptor.channels, CHOICE, "auto"), .choice = channel_places, .stages = SAMPLE | ENCODE,
     .applies = is_npy, .optional = true,
     .help =
         "npy: whether a feature map is H x W x C (last) or C x H x W (first). auto means last, "
         "but stops if the shapes suggest first."},

    {KEY(whitening.method, CHOICE, "none"), .choice = whitenings, .stages = SAMPLE,
     .optional = true,
     .help = "Gives descriptors equal variance along their principal axes. pca leaves them in "
             "those axes, and zca rotates them back."},
    {KEY(whitening.size, INTEGER, "0"), .max = GSC_DESCRIPTOR_SIZE_LIMIT, .stages = SAMPLE,
     .applies = is_pca, .help = "pca: the leading axes to keep. 0 keeps all."},
    {KEY(whitening.floor, NUMBER, "0.1"), .max = 1e6, .stages = SAMPLE, .applies = whitens,
     .help = "Added to each axis's variance, as a fraction of the mean variance. A larger value "
             "whitens less."},

    {KEY(sample.share, NUMBER, "0.125"), .above_min = true, .max = 1, .stages = SAMPLE,
     .help = "The share of each training image's descriptors that is kept as the sample."},
    {KEY(sample.min, INTEGER, "100000"), .max = 1e8, .stages = SAMPLE,
     .help = "Each of M training images gives at least sample.min / M descriptors to the sample, "
             "or all that it has."},
    {KEY(sample.max, INTEGER, "1000000"), .min = 1, .max = 1e8, .stages = SAMPLE,
     .help = "Each of M training images gives at most sample.max / M descriptors to the sample, "
             "but at least one. It overrules sample.min."},

    {KEY(tree.branching, INTEGER, "10"), .min = 2, .max = 65536, .stages = TREE, .applies = is_deep,
     .help = "The number of children of each node. The tree has up to branching ^ depth leaves."},
    {KEY(tree.depth, INTEGER, "3"), .min = 1, .max = 16, .stages = TREE, .applies = is_deep,
     .help = "The number of levels below the root."},
    {KEY(tree.iterations, INTEGER, "30"), .min = 1, .max = 10000, .stages = TREE,
     .applies = runs_kmeans, .help = "The largest number of k-means steps at each node."},
    {KEY(tree.share, NUMBER, "1"), .above_min = true, .max = 1, .stages = TREE,
     .help = "The share of the sample that the tree, or a flat source's words, are made from."},

    {KEY(coding.method, CHOICE, "l1l2"), .choice = gsc_method_name, .stages = DICTIONARY | ENCODE,
     .help = "How an image becomes a vector. The paper compares a histogram of the tree's leaves "
             "(tree), sparse coding of each descriptor (l1), and group sparse coding of the whole "
             "image (l1l2)."},
    {KEY(coding.lambda, NUMBER, "0.04"), .above_min = true, .max = 1e12,
     .stages = DICTIONARY | ENCODE, .applies = is_penalised,
     .help = "The weight of the code's penalty in Eq. 1. Try 0.005 to 0.15 for l1l2, and 0.1 to "
             "0.6 for l1 and lars."},
    {KEY(coding.scale_lambda, FLAG, "true"), .stages = DICTIONARY | ENCODE, .applies = is_grouped,
     .help = "l1l2: multiplies lambda by the square root of the group's size, so that one value "
             "suits images, classes and samples."},
    {KEY(coding.solver, CHOICE, "fast"), .choice = solvers, .stages = DICTIONARY | ENCODE,
     .applies = solves_equation_1,
     .help = "fast is Newton's method for l1l2 and an active set method for l1. coordinate is the "
             "paper's coordinate descent, which is much slower."},
    {KEY(coding.gap, NUMBER, "0.0005"), .above_min = true, .max = 0.5, .stages = ENCODE,
     .applies = is_penalised,
     .help = "The relative duality gap to which an image is coded. A looser gap is faster, but "
             "makes scores depend on the CPU."},
    {KEY(coding.nonzeros, INTEGER, "5"), .min = 1, .max = 65536, .stages = ENCODE,
     .applies = is_counted, .help = "omp: the most words that a descriptor uses."},
    {KEY(coding.mercer, CHOICE, "none"), .choice = mercers, .stages = ENCODE,
     .applies = solves_equation_1, .optional = true,
     .help =
         "l1 and l1l2: encodes images in this kernel's feature space. Learning does not use it."},
    {KEY(coding.width, NUMBER, "1"), .min = 1e-3, .max = 1e3, .stages = ENCODE, .applies = is_rbf,
     .help = "rbf: the kernel's sigma. A run's descriptors have a mean length of 1, so in a run it "
             "must be at least 0.02."},

    {KEY(dictionary.source, CHOICE, "tree"), .choice = sources, .stages = TREE, .optional = true,
     .help =
         "Where the first words come from: the tree's leaves, flat k-means, k-means on descriptors "
         "scaled to length 1, descriptors drawn at random, or the file dictionary.path."},
    {KEY(dictionary.size, INTEGER, "256"), .min = 2, .max = 32768, .stages = TREE,
     .applies = is_sized, .help = "The number of first words from kmeans, spherical or random."},
    {KEY(dictionary.path, TEXT, "\"\""), .stages = DATA, .applies = gsc_config_reads_words,
     .help = "file: a K x n .npy array of first words, for descriptors as the run normalises them. "
             "To use them as they are, set dictionary.rounds=0 and dictionary.start=plain."},
    {KEY(dictionary.start, CHOICE, "unit"), .choice = starts, .stages = DICTIONARY,
     .applies = is_penalised,
     .help = "How the first words are scaled: each to length 1 (unit), all by one factor so that "
             "the longest has length 1 (centroids), or not at all (plain)."},
    {KEY(dictionary.rounds, INTEGER, "5"), .max = 10000, .stages = DICTIONARY,
     .applies = is_penalised, .help = "Rounds of learning. 0 keeps the first words."},
    {KEY(dictionary.lambda, NUMBER, "0"), .max = 1e12, .stages = DICTIONARY, .applies = learns,
     .optional = true, .replaces = "coding.lambda",
     .help = "The lambda with which words are learned. 0 takes coding.lambda. Set it so that one "
             "dictionary serves a whole sweep of coding.lambda."},
    {KEY(dictionary.gap, NUMBER, "0.02"), .above_min = true, .max = 0.5, .stages = DICTIONARY,
     .applies = learns, .help = "The relative duality gap to which learning codes its groups."},
    {KEY(dictionary.group, CHOICE, "image"), .choice = groups, .stages = DICTIONARY,
     .applies = learns_from_groups,
     .help = "l1l2: a group in learning is one image, or all the images that hold one class."},
    {KEY(dictionary.gamma, NUMBER, "0"), .max = 1e6, .stages = DICTIONARY,
     .applies = is_given_gamma,
     .help = "The weight of the words' penalty in Eq. 8, for each descriptor in the groups. More "
             "leaves fewer words. Try 1e-6 to 1e-4 for thousands of words and up to 1e-2 for a "
             "hundred, or set dictionary.target."},
    {KEY(dictionary.target, INTEGER, "0"), .max = 32768, .stages = DICTIONARY,
     .applies = is_penalised, .optional = true,
     .help = "Searches for the dictionary.gamma that leaves this many words, to within 2%. "
             "Learning runs once for each gamma that is tried. 0 uses dictionary.gamma as it is."},
    {KEY(dictionary.norm, CHOICE, "ball"), .choice = word_norms, .stages = DICTIONARY,
     .applies = learns,
     .help = "Keeps each word's length at most 1, or leaves it free as Eq. 11 does."},
    {KEY(dictionary.share, NUMBER, "0.1"), .above_min = true, .max = 1, .stages = DICTIONARY,
     .applies = gsc_dictionary_reads_sample,
     .help = "The share of the sample that learning uses. Raise it for few images or many words."},
    {KEY(dictionary.iterations, INTEGER, "20"), .min = 1, .max = 10000, .stages = DICTIONARY,
     .applies = runs_em,
     .help =
         "fisher: the largest number of EM steps. EM starts with one Gaussian at each first word."},

    {KEY(pooling.method, CHOICE, "norm"), .choice = poolings, .stages = ENCODE,
     .applies = makes_code, .optional = true,
     .help = "How a word's coefficients in a cell become one value: their norm, as in the paper, "
             "or the largest of them."},
    {KEY(pooling.rows, LIST, "[1]"), .min = 1, .max = 16, .whole = true, .stages = ENCODE,
     .optional = true,
     .help = "The rows of cells at each level of a spatial pyramid. [1, 3] is the whole image and "
             "three bands."},
    {KEY(pooling.columns, LIST, "[1]"), .min = 1, .max = 16, .whole = true, .stages = ENCODE,
     .optional = true,
     .help =
         "The columns of cells at each level. In either list, a single value serves all levels."},

    {KEY(vector.normalise, CHOICE, "sqrt-l2"), .choice = vector_norms,
     .stages = COMPRESS | CLASSIFY,
     .help = "What is done to an image's vector before the SVM: square roots and then unit "
             "length, unit length alone, or nothing."},
    {KEY(vector.pca, INTEGER, "0"), .max = GSC_PCA_AXES, .stages = COMPRESS, .optional = true,
     .help = "Projects each vector onto this many principal axes of the training vectors. 0 does "
             "not project."},
    {KEY(vector.keep, INTEGER, "0"), .max = 1 << 24, .stages = COMPRESS, .optional = true,
     .help = "Keeps only this many of each vector's values, those of the largest magnitude, after "
             "any projection. 0 keeps all."},
    {KEY(vector.bits, INTEGER, "0"), .max = GSC_MOST_BITS, .stages = COMPRESS, .optional = true,
     .help = "Stores each value in this many bits, as the nearest of levels that are fitted to the "
             "training vectors. 0 stores 32-bit floats."},

    {KEY(svm.loss, CHOICE, "squared-hinge"), .choice = losses, .stages = CLASSIFY, .optional = true,
     .help = "The SVM's loss. The plain hinge is slower to fit."},
    {KEY(svm.c, LIST, "[0.015625, 0.0625, 0.25, 1, 4, 16, 64]"), .min = 1e-9, .max = 1e9,
     .stages = CLASSIFY,
     .help = "The candidates for the SVM's C. The one with the best val score serves all classes."},
    {KEY(svm.folds, INTEGER, "0"), .max = 100, .stages = CLASSIFY, .optional = true,
     .help = "Chooses C by this many stratified folds of train, whose scores then stand in for "
             "val's. No val split is drawn. 0 chooses C on val."},
    {KEY(svm.retrain, FLAG, "false"), .stages = CLASSIFY, .optional = true,
     .help = "Once C is chosen and val is scored, trains again on train and val together."},

    {KEY(report.image, TEXT, "\"\""), .stages = SCORE,
     .help = "The id of the image whose use of the words is recorded, as in the paper's Figure 3. "
             "Empty means the first test image."},

    {KEY(metric, CHOICE, "map"), .choice = metrics, .stages = CLASSIFY, .optional = true,
     .help = "The score that chooses C and the best setting, and that intervals and figures show. "
             "The accuracies need one class for each image."},
    {KEY(seed, INTEGER, "0"), .max = UINT32_MAX, .stages = SAMPLE | TREE | DICTIONARY,
     .help = "Seeds the sample and the tree."},
    {0},
};
