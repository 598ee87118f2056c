/* Each class's AP for small, medium and large objects. A positive's size is the share of its image
 * that the class's largest box covers. A band's AP ranks its positives against all the negatives,
 * and leaves the other positives out. */
#include <libxml/parser.h>
#include <math.h>

#include "classify/ap.h"
#include "classify/metric.h"
#include "core/matrix.h"
#include "dataset/voc_annotation.h"
#include "run/illustrations.h"

static const struct {
    const char *name;
    double from, below;
} bands[] = {{"small", 0, 0.05}, {"medium", 0.05, 0.25}, {"large", 0.25, INFINITY}};

static int rising(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static json_t *band_of(const gsc_scored_split *scored, const double *shares, size_t class,
                       size_t band) {
    const size_t rows = scored->scores.rows;
    const gsc_item *items = gsc_scored_items(scored);
    g_autofree float *scores = g_new(float, rows);
    g_autofree int8_t *labels = g_new(int8_t, rows);
    size_t positives = 0;
    for (size_t i = 0; i < rows; i++) {
        const double share = shares[i * scored->scores.cols + class];
        const bool within = share >= bands[band].from && share < bands[band].below;
        scores[i] = gsc_view_row(scored->scores, i)[class];
        labels[i] = (int8_t)(items[i].labels[class] > 0 ? within : items[i].labels[class]);
        positives += labels[i] > 0;
    }
    const gsc_view column = {scores, rows, 1};
    gsc_ap ap = {NAN, NAN};
    if (gsc_has_a_score(column, 0))
        gsc_average_precision(column, labels, &ap, NULL);
    return json_pack("{soso}", "positives", gsc_json_size(positives), "ap",
                     gsc_json_rounded(ap.eleven_point));
}

/* NULL if none of the class's positives has a box. */
static json_t *sizes_of(const gsc_scored_split *scored, const double *shares, size_t class) {
    const gsc_item *items = gsc_scored_items(scored);
    g_autofree double *known = g_new(double, scored->scores.rows);
    size_t count = 0;
    for (size_t i = 0; i < scored->scores.rows; i++)
        if (items[i].labels[class] > 0 && !isnan(shares[i * scored->scores.cols + class]))
            known[count++] = shares[i * scored->scores.cols + class];
    if (!count)
        return NULL;
    qsort(known, count, sizeof *known, rising);
    json_t *sizes = json_pack("{so}", "median",
                              gsc_json_rounded((known[count / 2] + known[(count - 1) / 2]) / 2));
    for (size_t band = 0; band < G_N_ELEMENTS(bands); band++)
        json_object_set_new(sizes, bands[band].name, band_of(scored, shares, class, band));
    return sizes;
}

void gsc_illustrate_sizes(const gsc_scored_split *scored, json_t *details) {
    const size_t classes = scored->scores.cols;
    const gsc_item *items = gsc_scored_items(scored);
    g_autofree double *shares = g_new(double, classes * scored->scores.rows);
    xmlInitParser();
#pragma omp parallel for num_threads(scored->context->threads) schedule(dynamic, 16)
    for (size_t i = 0; i < scored->scores.rows; i++)
        gsc_voc_box_shares(scored->dataset, &items[i], scored->root, shares + i * classes);
    const json_t *listed = json_object_get(details, "classes");
#pragma omp parallel for num_threads(scored->context->threads) schedule(dynamic)
    for (size_t k = 0; k < classes; k++)
        json_object_set_new(json_array_get(listed, k), "sizes", sizes_of(scored, shares, k));
}
