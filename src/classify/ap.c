/* The precision envelope at a recall is the best precision at that recall or above. Precision peaks
 * only at positives, so both measures of AP need the envelope only at each positive.
 *
 * Images with equal scores enter the ranking together, so only the precision after the last of them
 * counts. Listing a tie's negatives first achieves this: precision then rises with each of its
 * positives, so the envelope at all of them equals the envelope at the last. */
#include "classify/ap.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"

static int by_rank(const void *first, const void *second) {
    const gsc_ranked_image *a = first, *b = second;
    if (!isnan(a->score) != !isnan(b->score))
        return isnan(a->score) ? 1 : -1;
    if (islessgreater(a->score, b->score))
        return a->score < b->score ? 1 : -1;
    if (a->positive != b->positive)
        return a->positive ? 1 : -1;
    return (a->row > b->row) - (a->row < b->row);
}

size_t gsc_rank_images(gsc_view scores, const int8_t *labels, size_t column,
                       gsc_ranked_image *ranking) {
    size_t count = 0;
    for (size_t row = 0; row < scores.rows; row++) {
        const size_t at = row * scores.cols + column;
        if (labels[at])
            ranking[count++] = (gsc_ranked_image){scores.data[at], labels[at] > 0, row};
    }
    qsort(ranking, count, sizeof *ranking, by_rank);
    return count;
}

static gsc_ap ranking_ap(const gsc_ranked_image *ranking, size_t count) {
    size_t positives = 0;
    for (size_t i = 0; i < count; i++)
        positives += ranking[i].positive;
    if (!positives)
        return (gsc_ap){NAN, NAN};

    /* From the last rank to the first, so that the envelope is a running maximum. */
    double envelope = 0, area = 0, at_level[GSC_RECALL_STEPS + 1] = {0};
    for (size_t rank = count, hits = positives; hits; rank--) {
        if (!ranking[rank - 1].positive)
            continue;
        envelope = fmax(envelope, (double)hits / (double)rank);
        area += envelope;
        /* Compare in integers, because in floating point 3 * 0.1 exceeds a recall of 3 / 10. */
        for (size_t level = 0; level * positives <= GSC_RECALL_STEPS * hits; level++)
            at_level[level] = envelope;
        hits--;
    }
    double sum = 0;
    for (size_t level = 0; level <= GSC_RECALL_STEPS; level++)
        sum += at_level[level];
    return (gsc_ap){sum / (GSC_RECALL_STEPS + 1), area / (double)positives};
}

gsc_status gsc_average_precision(gsc_view scores, const int8_t *labels, gsc_ap *ap,
                                 gsc_error *error) {
    gsc_ranked_image *ranking = gsc_alloc(scores.rows, sizeof *ranking);
    if (!ranking)
        return gsc_no_memory(error);
    for (size_t column = 0; column < scores.cols; column++)
        ap[column] = ranking_ap(ranking, gsc_rank_images(scores, labels, column, ranking));
    free(ranking);
    return GSC_OK;
}

gsc_ap gsc_mean_ap(const gsc_ap *ap, size_t classes, size_t *averaged) {
    gsc_ap sum = {0, 0};
    size_t count = 0;
    for (size_t i = 0; i < classes; i++)
        if (!isnan(ap[i].eleven_point)) {
            sum.eleven_point += ap[i].eleven_point;
            sum.area += ap[i].area;
            count++;
        }
    if (averaged)
        *averaged = count;
    if (!count)
        return (gsc_ap){NAN, NAN};
    return (gsc_ap){sum.eleven_point / (double)count, sum.area / (double)count};
}
