/* Which words the Newton solver looks at.
 *
 * A word belongs in the code when its score |z_j| is above lambda, but measuring thousands of
 * words costs more than all else. Between full scans only the most promising ones are watched. */
#include <math.h>
#include <string.h>

#include "coding/newton.h"

enum { LEAST_WATCHED = 256, LEAST_ENTERING = 64 };

static const double watched_per_used = 2;
static const double entering_per_used = 0.5;
static const double entry_score = 0.97; /* of lambda: such words often rise above it in a step */
static const double strat = 1;

/* Puts the `wanted` best first, in no particular order (Hoare's selection). */
static void select_best(struct gsc_ranked_word *ranking, ptrdiff_t count, ptrdiff_t wanted) {
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        const double pivot = ranking[wanted].score;
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (ranking[i].score > pivot)
                i++;
            while (ranking[j].score < pivot)
                j--;
            if (i <= j) {
                const struct gsc_ranked_word held = ranking[i];
                ranking[i++] = ranking[j];
                ranking[j--] = held;
            }
        }
        low = j < wanted ? i : low;
        high = wanted < i ? j : high;
    }
}

/* The lowest of the `wanted` best scores in a list that is longer than that. */
static double cutoff(const gsc_newton *s, gsc_word_list list, size_t wanted) {
    for (size_t i = 0; i < list.count; i++)
        s->ranking[i] = (struct gsc_ranked_word){s->scores[list.words[i]], list.words[i]};
    select_best(s->ranking, (ptrdiff_t)list.count, (ptrdiff_t)wanted);
    return s->ranking[wanted].score;
}

void gsc_newton_watch(gsc_newton *s, bool all) {
    gsc_word_list *watched = &s->watched;
    watched->count = 0;
    for (uint32_t j = 0; j < s->basis->words.rows; j++)
        if (s->weights[j] == 0)
            watched->words[watched->count++] = j;

    const size_t wanted = gsc_max(LEAST_WATCHED, (size_t)(watched_per_used * s->used.count));
    s->watching_all = all || watched->count <= wanted;
    if (!s->watching_all) {
        const double lowest = cutoff(s, *watched, wanted);
        size_t kept = 0;
        for (size_t i = 0; i < watched->count; i++)
            if (s->scores[watched->words[i]] >= lowest)
                watched->words[kept++] = watched->words[i];
        watched->count = kept;
    }
    gsc_newton_measure(s, *watched);
}

double gsc_newton_best_score(const gsc_newton *s) {
    double best = 0;
    for (size_t i = 0; i < s->used.count; i++)
        best = fmax(best, s->scores[s->used.words[i]]);
    for (size_t i = 0; i < s->watched.count; i++)
        best = fmax(best, s->scores[s->watched.words[i]]);
    return best;
}

/* The best scores belong to near copies of one word, of which a code wants one. A tree's leaves lie
 * beside their like, so the best of each stretch of the candidates is a more varied choice. */
void gsc_newton_working_set(const gsc_newton *s, gsc_word_list *working) {
    memcpy(working->words, s->used.words, s->used.count * sizeof *working->words);
    uint32_t *candidates = working->words + s->used.count;
    size_t count = 0;
    for (size_t i = 0; i < s->watched.count; i++)
        if (s->scores[s->watched.words[i]] > entry_score * s->level.lambda)
            candidates[count++] = s->watched.words[i];

    const size_t entering =
        gsc_min(count, gsc_max(LEAST_ENTERING, (size_t)(entering_per_used * s->used.count)));
    if (!strat && entering < count) {
        cutoff(s, (gsc_word_list){candidates, count}, entering);
        for (size_t e = 0; e < entering; e++)
            candidates[e] = s->ranking[e].word;
    } else
        for (size_t e = 0; e < entering; e++) {
            size_t best = e * count / entering;
            for (size_t i = best + 1; i < (e + 1) * count / entering; i++)
                if (s->scores[candidates[i]] > s->scores[candidates[best]])
                    best = i;
            candidates[e] = candidates[best];
        }
    working->count = s->used.count + entering;
}
