/* Each class's precision-recall curve, its best and worst images, and what its mistakes hold. */
#include <math.h>

#include "classify/ap.h"
#include "classify/bootstrap.h"
#include "formats/image.h"
#include "inputs/voc_results.h"
#include "run/illustrations.h"

enum {
    CURVE_POINTS = 100,
    TOP_IMAGES = 8,
    WORST_IMAGES = 4,
    MISTAKES = 100,
    COMPANIONS = 3,
    THUMBNAIL_SIDE = 128
};

/* Images with one score enter together, so a tie gives one point, at its end. */
static void add_curve(json_t *class, const gsc_ranked_image *ranking, size_t count,
                      size_t positives) {
    json_t *recall = json_array(), *precision = json_array();
    const size_t points = MIN(positives, CURVE_POINTS);
    for (size_t point = 0, rank = 0, hits = 0; point < points; point++) {
        const size_t wanted = 1 + (point ? point * (positives - 1) / (points - 1) : 0);
        if (hits >= wanted)
            continue;
        while (hits < wanted || (rank < count && ranking[rank].score == ranking[rank - 1].score))
            hits += ranking[rank++].positive;
        json_array_append_new(recall, gsc_json_rounded((double)hits / (double)positives));
        json_array_append_new(precision, gsc_json_rounded((double)hits / (double)rank));
    }
    json_object_set_new(class, "recall", recall);
    json_object_set_new(class, "precision", precision);
}

typedef struct {
    const gsc_scored_split *scored;
    const gsc_item *items;
    size_t class;
    const gsc_ranked_image *ranking;
    size_t count, positives;
    bool *shown; /* for each image, whether some class lists it */
} ranked_class;

static json_t *listed_image(const ranked_class *c, size_t place) {
    const gsc_ranked_image image = c->ranking[place];
    c->shown[image.row] = true;
    return json_pack("{sssosbso}", "id", c->items[image.row].id, "score",
                     gsc_json_rounded(image.score), "correct", image.positive, "rank",
                     gsc_json_size(place + 1));
}

static void add_images(json_t *class, const ranked_class *c) {
    json_t *top = json_array(), *worst = json_array();
    for (size_t i = 0; c->positives && i < MIN(c->count, TOP_IMAGES); i++)
        json_array_append_new(top, listed_image(c, i));
    for (size_t i = c->count; c->positives && i-- && json_array_size(worst) < WORST_IMAGES;)
        if (c->ranking[i].positive)
            json_array_append_new(worst, listed_image(c, i));
    json_object_set_new(class, "top", top);
    json_object_set_new(class, "worst", worst);
}

/* The classes that the best-ranked negatives hold most above their usual share. They are at most a
 * tenth of the negatives, since all of them would only show the usual shares. */
static json_t *false_positives_of(const ranked_class *c) {
    const gsc_dataset *dataset = c->scored->dataset;
    const size_t negatives = c->count - c->positives,
                 examined = MIN(MISTAKES, (negatives + 9) / 10);
    g_autofree size_t *top = g_new0(size_t, dataset->class_count);
    g_autofree size_t *all = g_new0(size_t, dataset->class_count);
    for (size_t i = 0, seen = 0; i < c->count; i++) {
        if (c->ranking[i].positive)
            continue;
        const int8_t *labels = c->items[c->ranking[i].row].labels;
        for (size_t k = 0; k < dataset->class_count; k++) {
            all[k] += labels[k] > 0;
            top[k] += labels[k] > 0 && seen < examined;
        }
        seen++;
    }
    g_autofree double *excess = g_new0(double, dataset->class_count);
    for (size_t k = 0; examined && k < dataset->class_count; k++)
        excess[k] = (double)top[k] / (double)examined - (double)all[k] / (double)negatives;
    json_t *held = json_array();
    while (json_array_size(held) < COMPANIONS) {
        size_t most = 0;
        for (size_t k = 1; k < dataset->class_count; k++)
            most = excess[k] > excess[most] ? k : most;
        if (excess[most] <= 0)
            break;
        json_array_append_new(held,
                              json_pack("{sssoso}", "class", dataset->classes[most], "images",
                                        gsc_json_size(top[most]), "usual_share",
                                        gsc_json_rounded((double)all[most] / (double)negatives)));
        excess[most] = 0;
    }
    return json_pack("{soso}", "examined", gsc_json_size(examined), "hold", held);
}

static json_t *rows_labelled(const ranked_class *c, int label) {
    json_t *rows = json_array();
    for (size_t i = 0; i < c->scored->scores.rows; i++)
        if (c->items[i].labels[c->class] == label)
            json_array_append_new(rows, gsc_json_size(i));
    return rows;
}

static json_t *class_of(ranked_class c, double sd) {
    const char *name = c.scored->dataset->classes[c.class];
    g_autofree char *file = gsc_voc_results_name(c.scored->split, name);
    json_t *positives = rows_labelled(&c, 1);
    const size_t count = json_array_size(positives);
    json_t *class = json_pack("{sssssosososo}", "name", name, "file", file, "positive_rows",
                              positives, "left_out_rows", rows_labelled(&c, 0), "chance",
                              gsc_json_rounded(count ? (double)count / (double)c.count : NAN),
                              "ap_sd", gsc_json_rounded(sd));
    c.positives = count && !isnan(c.ranking->score) ? count : 0;
    add_curve(class, c.ranking, c.count, c.positives);
    add_images(class, &c);
    if (c.positives)
        json_object_set_new(class, "false_positives", false_positives_of(&c));
    return class;
}

static char *thumbnail_of(const char *path, const gsc_hash *hash, gsc_pixel_scale scale,
                          GError **error) {
    g_auto(gsc_picture) picture = {0};
    g_auto(gsc_image_file) file = {0};
    if (!gsc_image_open(&file, path, hash, error) ||
        !gsc_image_decode_picture(&file, scale, THUMBNAIL_SIDE, &picture, error))
        return NULL;
    const gsc_window whole = {0, 0, picture.width, picture.height};
    return gsc_thumbnail_jpeg(picture, whole, THUMBNAIL_SIDE, error);
}

static bool add_thumbnails(const gsc_scored_split *scored, const bool *shown, json_t *details,
                           GError **error) {
    const gsc_image_list images = scored->files;
    const gsc_item *items = gsc_scored_items(scored);
    g_autofree char **texts = g_new0(char *, images.count);
    gsc_progress progress = gsc_progress_start(scored->context, "pictures", images.count);
#pragma omp parallel num_threads(scored->context->threads)
    for (size_t i; gsc_progress_next(&progress, &i);) {
        GError *failure = NULL;
        texts[i] = shown[i]
                       ? thumbnail_of(images.paths[i], &images.hashes[i], scored->scale, &failure)
                       : NULL;
        gsc_progress_count(&progress, failure);
    }

    json_t *thumbnails = json_object();
    for (size_t i = 0; i < images.count; g_free(texts[i++]))
        if (texts[i])
            json_object_set_new(thumbnails, items[i].id, json_string(texts[i]));
    json_object_set_new(details, "thumbnails", thumbnails);
    return gsc_progress_end(&progress, error);
}

bool gsc_illustrate_classes(const gsc_scored_split *scored, json_t *details, GError **error) {
    const gsc_view scores = scored->scores;
    const int8_t *labels = gsc_split_labels(scored->dataset, scored->split);
    g_autofree double *resampled = g_new(double, scores.cols *GSC_RESAMPLES);
    if (!gsc_try(error, gsc_bootstrap_ap, scores, labels, GSC_RESAMPLES, scored->context->threads,
                 resampled))
        return false;
    g_autofree gsc_ranked_image *rankings = g_new(gsc_ranked_image, scores.rows * scores.cols);
    g_autofree size_t *counts = g_new(size_t, scores.cols);
#pragma omp parallel for num_threads(scored->context->threads)
    for (size_t k = 0; k < scores.cols; k++)
        counts[k] = gsc_rank_images(scores, labels, k, rankings + k * scores.rows);
    g_autofree bool *shown = g_new0(bool, scores.rows);
    json_t *classes = json_array();
    for (size_t k = 0; k < scores.cols; k++) {
        const ranked_class c = {
            scored, gsc_scored_items(scored), k, rankings + k * scores.rows, counts[k], 0, shown};
        json_array_append_new(
            classes, class_of(c, gsc_bootstrap_sd(resampled + k, GSC_RESAMPLES, scores.cols)));
    }
    json_object_set_new(details, "classes", classes);
    return !scored->has_pictures || add_thumbnails(scored, shown, details, error);
}
