#include "results/estimate.h"

#include <math.h>

#include "classify/bootstrap.h"
#include "core/blas.h"

/* Summing the distances from the first value makes the mean of equal values exact. */
static double mean_of(const GPtrArray *results, const char *quantity, const char *class) {
    double first = NAN, sum = 0, count = 0;
    for (size_t i = 0; i < results->len; i++) {
        const double value = gsc_result_value(results->pdata[i], quantity, class);
        if (isnan(value))
            continue;
        first = count++ ? first : value;
        sum += value - first;
    }
    return first + sum / count;
}

double gsc_mean(const GPtrArray *results, const char *quantity) {
    return mean_of(results, quantity, NULL);
}

GPtrArray *gsc_by_split(const GPtrArray *results, const char *quantity, const char *class) {
    const gsc_measured_on split = gsc_quantity_of(quantity)->split;
    GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < results->len; i++) {
        gsc_result *result = results->pdata[i];
        if (isnan(gsc_result_value(result, quantity, class)))
            continue;
        size_t s = 0;
        while (s < lists->len &&
               !gsc_same_images(((GPtrArray *)lists->pdata[s])->pdata[0], result, split))
            s++;
        if (s == lists->len)
            g_ptr_array_add(lists, g_ptr_array_new());
        g_ptr_array_add(lists->pdata[s], result);
    }
    return lists;
}

/* Fills `a` and `b` with the results of one split that pair up, and returns the number of pairs.
 * Without a reference, each of them counts. */
static size_t pair_up(GPtrArray *these, const GPtrArray *reference, const char *quantity,
                      const char *class, GPtrArray *a, GPtrArray *b) {
    g_autoptr(GPtrArray) those = g_ptr_array_new();
    for (size_t j = 0; reference && j < reference->len; j++) {
        gsc_result *other = reference->pdata[j];
        if (isnan(gsc_result_value(other, quantity, class)) ||
            !gsc_same_images(these->pdata[0], other, gsc_quantity_of(quantity)->split))
            continue;
        g_ptr_array_add(those, other);
        for (size_t i = 0; i < these->len; i++) {
            gsc_result *own = these->pdata[i];
            if (own->seed == other->seed && own->split_seed == other->split_seed && own->config &&
                other->config && gsc_result_reads(own, "seed") && gsc_result_reads(other, "seed")) {
                g_ptr_array_add(a, own);
                g_ptr_array_add(b, other);
            }
        }
    }
    if (a->len || (reference && !those->len))
        return a->len;
    g_ptr_array_extend(a, these, NULL, NULL);
    g_ptr_array_extend(b, those, NULL, NULL);
    return reference ? 1 : a->len;
}

/* Values that all agree, as when a few images are all ranked right, do not make an estimate
 * certain, unless it is known to be `exact`. */
static void set_margin(gsc_estimate *estimate, double margin, bool exact) {
    if (margin >= 1e-7 || exact) {
        estimate->low = estimate->mean - margin;
        estimate->high = estimate->mean + margin;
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
    set_margin(&estimate, normal_quantile * sd, false);
    return estimate;
}

/* Adds the results' mean on each resample to `sums`. False if one of them lacks its resamples. */
static bool add_resamples(GArray *sums, const GPtrArray *results, const char *quantity,
                          const char *class) {
    for (size_t r = 0; r < results->len; r++) {
        const gsc_result *result = results->pdata[r];
        const GArray *values = class ? g_hash_table_lookup(result->class_resamples, class)
                                     : g_hash_table_lookup(result->resamples, quantity);
        if (!values || (class && !g_str_equal(quantity, "map")) ||
            (sums->len && sums->len != values->len))
            return false;
        g_array_set_size(sums, values->len);
        cblas_daxpy((int)values->len, 1.0 / results->len, &g_array_index(values, double, 0), 1,
                    &g_array_index(sums, double, 0), 1);
    }
    return sums->len;
}

/* Returns the standard deviation of a's mean less b's over the resamples. */
static double resample(const GPtrArray *a, const GPtrArray *b, const char *quantity,
                       const char *class, double *above) {
    g_autoptr(GArray) own = g_array_new(false, true, sizeof(double));
    g_autoptr(GArray) other = g_array_new(false, true, sizeof(double));
    if (!add_resamples(own, a, quantity, class) ||
        !add_resamples(g_array_set_size(other, own->len), b, quantity, class))
        return NAN;
    double *values = &g_array_index(own, double, 0);
    size_t defined = 0, positive = 0;
    for (size_t i = 0; i < own->len; i++) {
        values[i] -= g_array_index(other, double, i);
        defined += !isnan(values[i]);
        positive += values[i] > 0;
    }
    *above = (double)positive / (double)defined;
    return gsc_bootstrap_sd(values, own->len, 1);
}

gsc_estimate gsc_estimate_of(const GPtrArray *results, const GPtrArray *reference,
                             const char *quantity, const char *class) {
    gsc_estimate found = gsc_estimate_around(NAN, NAN);
    g_autoptr(GPtrArray) splits = gsc_by_split(results, quantity, class);
    g_autofree double *values = g_new(double, results->len);
    for (size_t i = 0; i < results->len; i++)
        values[i] = gsc_result_value(results->pdata[i], quantity, class);
    found.sd = gsc_bootstrap_sd(values, results->len, 1);
    g_autoptr(GPtrArray) a = g_ptr_array_new(), b = g_ptr_array_new();
    double own = 0, other = 0;
    for (size_t s = 0; s < splits->len; s++) {
        g_autoptr(GPtrArray) these = g_ptr_array_new(), those = g_ptr_array_new();
        const size_t count = pair_up(splits->pdata[s], reference, quantity, class, these, those);
        if (!count)
            continue;
        const double mean = mean_of(these, quantity, class);
        const double less = reference ? mean_of(those, quantity, class) : 0;
        own += mean;
        other += less;
        values[found.splits++] = mean - less;
        found.count += count;
        g_ptr_array_extend(a, these, NULL, NULL);
        g_ptr_array_extend(b, those, NULL, NULL);
    }
    const double n = (double)found.splits;
    found.own = reference ? own / n : mean_of(results, quantity, class);
    found.other = reference ? other / n : NAN;
    found.mean = found.own - other / n;
    const double margin =
        found.splits > 1
            ? t_quantile(found.splits - 1) * gsc_bootstrap_sd(values, found.splits, 1) / sqrt(n)
            : normal_quantile * resample(a, b, quantity, class, &found.above);
    /* Results that agree on every resample are identical, but two classes may just be easy. */
    set_margin(&found, margin, reference && !class && found.mean == 0);
    found.above = isnan(found.low) ? NAN : found.above;
    return found;
}
