#include "results/estimate.h"

#include <math.h>

#include "classify/bootstrap.h"
#include "core/blas.h"

gsc_observations gsc_observe(const GPtrArray *results, const char *quantity, const char *class) {
    gsc_observations all = {g_new(gsc_observation, results->len),
                            .on = gsc_quantity_of(quantity)->split, .of_class = class,
                            .of_score = gsc_names_a_score(quantity)};
    for (size_t i = 0; i < results->len; i++) {
        const gsc_result *result = results->pdata[i];
        gsc_observation o = {result, .value = gsc_result_value(result, quantity, class)};
        if (isnan(o.value))
            continue;
        if (!class || !g_strcmp0(quantity, result->resampled))
            o.resamples = g_hash_table_lookup(class ? result->class_resamples : result->resamples,
                                              class ? class : quantity);
        while (o.split < all.count && (all.list[o.split].split != o.split ||
                                       !gsc_same_images(all.list[o.split].result, result, all.on)))
            o.split++;
        all.splits += o.split == all.count;
        all.list[all.count++] = o;
    }
    return all;
}

/* Summing the distances from the first value makes the mean of equal values exact. */
static double mean_of(const gsc_observations *all) {
    double sum = 0;
    for (size_t i = 0; i < all->count; i++)
        sum += all->list[i].value - all->list->value;
    return all->count ? all->list->value + sum / (double)all->count : NAN;
}

double gsc_mean(const GPtrArray *results, const char *quantity) {
    g_auto(gsc_observations) all = {.list = g_new(gsc_observation, results->len)};
    for (size_t i = 0; i < results->len; i++) {
        all.list[all.count].value = gsc_result_value(results->pdata[i], quantity, NULL);
        all.count += !isnan(all.list[all.count].value);
    }
    return mean_of(&all);
}

/* Fills `a` and `b` with the observations of one split, and returns the number of pairs that they
 * could form. Without a reference, each of them counts. */
static size_t pair_up(const gsc_observations *own, const gsc_observations *reference, size_t split,
                      gsc_observations *a, gsc_observations *b) {
    a->count = b->count = 0;
    for (size_t i = split; i < own->count; i++)
        if (own->list[i].split == split)
            a->list[a->count++] = own->list[i];
    for (size_t j = 0; reference && j < reference->count; j++)
        if (gsc_same_images(own->list[split].result, reference->list[j].result, own->on))
            b->list[b->count++] = reference->list[j];
    return reference ? MIN(a->count, b->count) : a->count;
}

/* Values that all agree, as when a few images are all ranked right, do not make an estimate
 * certain, unless it is known to be `exact`. A score's interval stays between 0 and 1. */
static void set_margin(gsc_estimate *estimate, double margin, bool exact, bool is_score) {
    if (margin >= 1e-7 || exact) {
        estimate->low = MAX(is_score ? 0 : -INFINITY, estimate->mean - margin);
        estimate->high = MIN(is_score ? 1 : INFINITY, estimate->mean + margin);
    }
}

static const double normal_quantile = 1.96;

/* The 97.5th percentile of Student's t. Past the table, its series in 1 / n is right to 0.0002. */
static double t_quantile(size_t freedom) {
    static const double table[] = {12.706205, 4.302653, 3.182446, 2.776445, 2.570582,
                                   2.446912,  2.364624, 2.306004, 2.262157, 2.228139};
    const double n = (double)freedom;
    return freedom <= G_N_ELEMENTS(table)
               ? table[freedom - 1]
               : 1.959964 + (2.372272 + (2.822499 + 2.555850 / n) / n) / n;
}

gsc_estimate gsc_estimate_around(double mean, double sd) {
    gsc_estimate estimate = {mean, NAN, NAN, NAN, mean, NAN, NAN, 0, 0};
    set_margin(&estimate, normal_quantile * sd, false, true);
    return estimate;
}

/* The mean on each resample, or NULL if an observation lacks them. `made` is set if it had to be
 * computed. */
static const double *resampled(const gsc_observations *all, size_t count, double **made) {
    for (size_t i = 0; i < all->count; i++)
        if (!all->list[i].resamples || all->list[i].resamples->len != count)
            return NULL;
    if (all->count == 1)
        return &g_array_index(all->list->resamples, double, 0);
    *made = g_new0(double, count);
    for (size_t i = 0; i < all->count; i++)
        cblas_daxpy((int)count, 1.0 / (double)all->count,
                    &g_array_index(all->list[i].resamples, double, 0), 1, *made, 1);
    return *made;
}

/* Returns the standard deviation of a's mean less b's over the resamples that have both. */
static double resample(const gsc_observations *a, const gsc_observations *b, double *above) {
    const size_t count = a->list->resamples ? a->list->resamples->len : 0;
    g_autofree double *made = NULL, *other_made = NULL;
    const double *x = resampled(a, count, &made), *y = resampled(b, count, &other_made);
    if (!count || !x || !y)
        return NAN;
    const double origin = isnan(*x - *y) ? 0 : *x - *y; /* so that equal values give exactly 0 */
    double n = 0, positive = 0, sum = 0, squares = 0;
#pragma omp simd reduction(+ : n, positive, sum, squares)
    for (size_t i = 0; i < count; i++) {
        const double difference = x[i] - y[i], known = isnan(difference) ? origin : difference;
        n += isnan(difference) ? 0 : 1.0;
        positive += difference > 0 ? 1.0 : 0;
        sum += known - origin;
        squares += (known - origin) * (known - origin);
    }
    *above = positive / n;
    return n > 1 ? sqrt(fmax(squares - sum * sum / n, 0) / (n - 1)) : NAN;
}

gsc_estimate gsc_estimate_from(const gsc_observations *own, const gsc_observations *reference) {
    gsc_estimate found = gsc_estimate_around(NAN, NAN);
    g_autofree double *values = g_new(double, own->count);
    for (size_t i = 0; i < own->count; i++)
        values[i] = own->list[i].value;
    found.sd = gsc_bootstrap_sd(values, own->count, 1);
    const size_t room = MAX(own->count, reference ? reference->count : 0);
    g_auto(gsc_observations) a = {.list = g_new(gsc_observation, room)},
                             b = {.list = g_new(gsc_observation, room)};
    double sum = 0, other = 0, margin = NAN, above = NAN;
    for (size_t s = 0; s < own->count; s++) {
        const size_t count = own->list[s].split == s ? pair_up(own, reference, s, &a, &b) : 0;
        if (!count)
            continue;
        if (!found.splits)
            margin = normal_quantile * resample(&a, &b, &above);
        const double mean = mean_of(&a), less = reference ? mean_of(&b) : 0;
        sum += mean;
        other += less;
        values[found.splits++] = mean - less;
        found.count += count;
    }
    const double n = (double)found.splits;
    found.own = reference ? sum / n : mean_of(own);
    found.other = reference ? other / n : NAN;
    found.mean = found.own - other / n;
    if (found.splits > 1)
        margin = t_quantile(found.splits - 1) * gsc_bootstrap_sd(values, found.splits, 1) / sqrt(n);
    /* Results that agree on every resample are identical, but two classes may just be easy. */
    set_margin(&found, margin, reference && !own->of_class && found.mean == 0,
               own->of_score && !reference);
    found.above = isnan(found.low) || found.splits > 1 ? NAN : above;
    return found;
}

gsc_estimate gsc_estimate_of(const GPtrArray *results, const GPtrArray *reference,
                             const char *quantity, const char *class) {
    g_auto(gsc_observations) own = gsc_observe(results, quantity, class), other = {0};
    if (reference)
        other = gsc_observe(reference, quantity, class);
    return gsc_estimate_from(&own, reference ? &other : NULL);
}
