/* Which words the Newton solver looks at.
 *
 * A word belongs in the code when its score |z_j| is above lambda, but measuring thousands of
 * words costs more than all else. So each unused word keeps its last score, with a doubt for how
 * far that may have moved, and is measured again only while the two together could reach lambda.
 * The doubts are guesses, and only set the speed. The certificate rests on a scan of every word. */
#include <math.h>
#include <string.h>

#include "coding/newton.h"

enum { LEAST_ENTERING = 64 };

static const double entry_score = 0.97; /* of lambda: such words often rise above it in a step */

/* How far a score may still move on the way from this gap to the optimum, as a share of it. */
static double drift(double gap) {
    return 1.5 * gap + 0.2 * sqrt(gap);
}

/* A word that is above lambda by less than the gap would not change the gap much, and can wait. */
void gsc_newton_watch(gsc_newton *s, double gap) {
    const double lambda = s->level.lambda;
    gsc_word_list *watched = &s->watched;
    watched->count = 0;
    for (uint32_t j = 0; j < s->words; j++)
        if (!s->is_used[j] && s->scores[j] + s->doubts[j] >= lambda * (1 + gap))
            watched->words[watched->count++] = j;
    gsc_newton_measure(s, s->kernel, *watched);
    for (size_t i = 0; i < watched->count; i++)
        s->doubts[watched->words[i]] = drift(gap) * fmax(lambda, s->scores[watched->words[i]]);
}

/* No word is longer than 1, so the rough kernel's error in a score is at most a share of |R|. */
void gsc_newton_watch_all(gsc_newton *s) {
    const double error = gsc_rough_error(s->level.rank) * sqrt(s->sums.r);
    gsc_word_list *watched = &s->watched;
    watched->count = 0;
    for (uint32_t j = 0; j < s->words; j++)
        if (!s->is_used[j])
            watched->words[watched->count++] = j;
    gsc_newton_measure(s, s->kernel->rough, *watched);

    size_t close = 0;
    for (size_t i = 0; i < watched->count; i++) {
        const uint32_t word = watched->words[i];
        s->doubts[word] = 2 * error;
        if (!(s->scores[word] + error < s->level.lambda))
            watched->words[close++] = word;
    }
    watched->count = close;
    gsc_newton_measure(s, s->kernel, *watched);
}

double gsc_newton_best_score(const gsc_newton *s) {
    double best = 0;
    for (size_t i = 0; i < s->used.count; i++)
        best = fmax(best, s->scores[s->used.words[i]]);
    for (size_t i = 0; i < s->watched.count; i++)
        best = fmax(best, s->scores[s->watched.words[i]]);
    return best;
}

/* The best scores belong to near copies of one word, of which a code wants one. Similar leaves of a
 * tree are neighbours, so the best of each stretch of the candidates is a more varied choice. */
void gsc_enter_words(gsc_word_list *working, size_t count, const double *scores) {
    uint32_t *candidates = working->words + working->count;
    const size_t entering = gsc_min(count, gsc_max(LEAST_ENTERING, working->count / 2));
    for (size_t e = 0; e < entering; e++) {
        size_t best = e * count / entering;
        for (size_t i = best + 1; i < (e + 1) * count / entering; i++)
            if (scores[candidates[i]] > scores[candidates[best]])
                best = i;
        candidates[e] = candidates[best];
    }
    working->count += entering;
}

void gsc_newton_working_set(const gsc_newton *s, gsc_word_list *working) {
    memcpy(working->words, s->used.words, s->used.count * sizeof *working->words);
    working->count = s->used.count;
    size_t count = 0;
    for (size_t i = 0; i < s->watched.count; i++)
        if (s->scores[s->watched.words[i]] > entry_score * s->level.lambda)
            working->words[working->count + count++] = s->watched.words[i];
    gsc_enter_words(working, count, s->scores);
}
