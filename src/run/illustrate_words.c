/* The most used words, each shown by the image patches whose descriptors point most nearly its way.
 * Each of a few training images offers its best patch for every word, and the best offers win. */
#include <math.h>

#include "core/blas.h"
#include "core/matrix.h"
#include "core/random.h"
#include "formats/image.h"
#include "model/descriptor_stream.h"
#include "run/illustrations.h"

enum { WORD_LIMIT = 96, IMAGE_LIMIT = 64, PATCHES = 6, PATCH_SIDE = 40, PATCH_CELLS = 3 };

typedef struct {
    size_t word, images;
} word_count;

typedef struct {
    float match;       /* the cosine, times the word's length; 0 for no offer */
    double x, y, side; /* as shares of the image's width, height and longer side */
    json_t *patch;     /* if it won: the string that is to hold the picture */
} offer;

typedef struct {
    gsc_normaliser normaliser;
    gsc_view words; /* those that are shown */
    offer *offers;  /* a row an image and a column a word */
    const char *paths[IMAGE_LIMIT];
    gsc_hash hashes[IMAGE_LIMIT];
    size_t chosen[IMAGE_LIMIT], images;
} search;

static int most_used_first(const void *first, const void *second) {
    const word_count *a = first, *b = second;
    if (a->images != b->images)
        return a->images < b->images ? 1 : -1;
    return (a->word > b->word) - (a->word < b->word);
}

/* A vector has one value for each word in each cell. */
static word_count *rank_words(gsc_vectors vectors, size_t words) {
    word_count *counts = g_new0(word_count, words);
    g_autofree size_t *counted = g_new0(size_t, words); /* 1 + the last image counted for a word */
    for (size_t j = 0; j < words; j++)
        counts[j] = (word_count){j, 0};
    for (size_t i = 0; i < vectors.count; i++)
        for (size_t k = 0; k < vectors.rows[i].count; k++) {
            const size_t word = gsc_vector_index(vectors.rows[i], k) % words;
            if (vectors.rows[i].values[k] != 0 && counted[word] <= i) {
                counted[word] = i + 1;
                counts[word].images++;
            }
        }
    qsort(counts, words, sizeof *counts, most_used_first);
    return counts;
}

static void choose_images(search *s, const gsc_plan *plan) {
    const gsc_image_list train = gsc_checked_images(plan->checked, GSC_SPLIT_TRAIN);
    gsc_random random = gsc_random_stream(plan->config.seed, (uint64_t)(GSC_STAGE_SCORE + 1) << 48);
    s->images = MIN(train.count, IMAGE_LIMIT);
    gsc_random_subset(&random, train.count, s->images, s->chosen);
    for (size_t i = 0; i < s->images; i++) {
        s->paths[i] = train.paths[s->chosen[i]];
        s->hashes[i] = train.hashes[s->chosen[i]];
    }
}

/* A feature map is taken to cover the whole image. */
static offer offer_of(float match, const gsc_describe_options *options, gsc_descriptors all,
                      size_t i) {
    const bool is_patch = options->descriptor.type == GSC_DESCRIPTOR_PATCHES;
    const double seen =
        !options->images
            ? PATCH_CELLS
            : (is_patch ? (double)options->descriptor.patches.side : PATCH_SIDE) / all.factors[i];
    return (offer){match, (all.positions[i].x + 0.5) / (double)all.width,
                   (all.positions[i].y + 0.5) / (double)all.height,
                   seen / (double)MAX(all.width, all.height), NULL};
}

static void make_offers(const search *s, size_t image, const gsc_describe_options *options,
                        gsc_descriptors descriptors) {
    gsc_matrix x = descriptors.values;
    const size_t words = s->words.rows;
    offer *offers = s->offers + image * words;
    if (!words)
        return;
    gsc_normaliser_apply(&s->normaliser, &x);
    g_autofree float *products = g_new(float, x.rows *words);
    gsc_inner_products(gsc_matrix_view(x), s->words, products);
    for (size_t i = 0; i < x.rows; i++) {
        const float *row = gsc_matrix_row(x, i);
        const float length = (float)sqrt(gsc_dot(row, row, x.cols));
        for (size_t j = 0; length > 0 && j < words; j++) {
            const float match = products[i * words + j] / length;
            if (match > offers[j].match)
                offers[j] = offer_of(match, options, descriptors, i);
        }
    }
}

/* Returns an empty string for each winning offer, best first. cut_patches fills them in. */
static json_t *accept_offers(const search *s, size_t word) {
    json_t *patches = json_array();
    while (json_array_size(patches) < PATCHES) {
        offer *best = NULL;
        for (size_t i = 0; i < s->images; i++) {
            offer *o = &s->offers[i * s->words.rows + word];
            if (!o->patch && o->match > (best ? best->match : 0))
                best = o;
        }
        if (!best)
            break;
        best->patch = json_string("");
        json_array_append_new(patches, best->patch);
    }
    return patches;
}

/* The square about a descriptor, moved to lie within the picture. */
static gsc_window window_at(gsc_picture picture, const offer *o) {
    const double side = fmin(ceil(o->side * (double)MAX(picture.width, picture.height) - 1e-9),
                             MIN(picture.width, picture.height));
    const double left = round(o->x * (double)picture.width - side / 2);
    const double top = round(o->y * (double)picture.height - side / 2);
    return (gsc_window){(size_t)CLAMP(left, 0, picture.width - side),
                        (size_t)CLAMP(top, 0, picture.height - side), (size_t)side, (size_t)side};
}

static bool cut_patches(const search *s, size_t image, gsc_image_list train,
                        const gsc_describe_options *options, GError **error) {
    g_auto(gsc_picture) picture = {0};
    g_auto(gsc_image_file) file = {0};
    if (!gsc_image_open(&file, train.paths[s->chosen[image]], &train.hashes[s->chosen[image]],
                        error))
        return false;
    const size_t side = gsc_described_side(options, file.width, file.height);
    if (!gsc_image_decode_picture(&file, options->scale, side, &picture, error))
        return false;
    for (size_t j = 0; j < s->words.rows; j++) {
        const offer *o = &s->offers[image * s->words.rows + j];
        if (!o->patch)
            continue;
        g_autofree char *text =
            gsc_thumbnail_jpeg(picture, window_at(picture, o), PATCH_SIDE, error);
        if (!text)
            return false;
        json_string_set(o->patch, text);
    }
    return true;
}

bool gsc_illustrate_words(const gsc_plan *plan, const gsc_encoder *encoder, gsc_vectors vectors,
                          json_t *details, GError **error) {
    const gsc_describe_options *options = &encoder->options.describe;
    const gsc_view words = encoder->coder->dictionary;
    g_autofree word_count *counts = rank_words(vectors, words.rows);
    g_autofree float *rows = g_new(float, WORD_LIMIT *words.cols);
    g_autofree offer *offers = g_new0(offer, (size_t)IMAGE_LIMIT * WORD_LIMIT);
    size_t shown = 0;
    for (; shown < MIN(words.rows, WORD_LIMIT) && counts[shown].images; shown++)
        memcpy(rows + shown * words.cols, gsc_view_row(words, counts[shown].word),
               words.cols * sizeof *rows);

    search s = {.normaliser = gsc_vocabulary_normaliser(encoder->vocabulary),
                .words = {rows, shown, words.cols},
                .offers = offers};
    choose_images(&s, plan);
    const gsc_image_list images = {s.paths, s.hashes, s.images, NULL};
    gsc_progress progress = gsc_progress_start(plan->context, "pictures", images.count);
    bool placed = false; /* N x n arrays have no positions */
#pragma omp parallel num_threads(plan->context->threads) reduction(|| : placed)
    for (g_auto(gsc_descriptor_stream) stream = {options, images, .progress = &progress};
         gsc_stream_next(&stream);)
        if (stream.descriptors.width) {
            make_offers(&s, stream.image, options, stream.descriptors);
            placed = true;
        }
    if (!gsc_progress_end(&progress, error))
        return false;

    json_t *list = json_array();
    json_object_set_new(details, "words", list);
    for (size_t j = 0; j < shown && placed; j++)
        json_array_append_new(
            list, json_pack("{sososo}", "word", gsc_json_size(counts[j].word), "share",
                            gsc_json_rounded((double)counts[j].images / (double)vectors.count),
                            "patches", accept_offers(&s, j)));
    progress = gsc_progress_start(plan->context, "pictures", images.count);
#pragma omp parallel num_threads(plan->context->threads)
    for (size_t i; gsc_progress_next(&progress, &i);) {
        GError *failure = NULL;
        cut_patches(&s, i, gsc_checked_own_files(plan->checked, GSC_SPLIT_TRAIN), options,
                    &failure);
        gsc_progress_count(&progress, failure);
    }
    return gsc_progress_end(&progress, error);
}
