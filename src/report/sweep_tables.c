/* The tables with a row for each point, setting or candidate: the CSV files and the overview. */
#include <math.h>

#include "page/paths.h"
#include "report/sweep_sections.h"

/* A row is a point, which may stand for its setting. */
typedef struct {
    gsc_table *table;
    const gsc_result_set *set;
    const gsc_set_curve *curve;
    const gsc_result *point;
    const GPtrArray *keys, *replicates;
    const char *metric, *score; /* the latter is that on val, if no point reached test */
} row;

static void add_keys(const row *r) {
    for (size_t k = 0; k < r->keys->len; k++)
        gsc_table_value(r->table, r->keys->pdata[k], gsc_result_key(r->point, r->keys->pdata[k]));
}

/* A NULL quantity has no column. */
static void add_mean(const row *r, const char *title, int decimals, const char *quantity) {
    if (quantity)
        gsc_table_number(r->table, title, decimals, gsc_mean(r->replicates, quantity));
}

static void add_own(const row *r, int decimals, const char *quantity) {
    if (quantity)
        gsc_table_number(r->table, quantity, decimals, gsc_result_value(r->point, quantity, NULL));
}

static void add_and_free(const row *r, const char *title, char *text) {
    gsc_table_text(r->table, title, text);
    g_free(text);
}

static void add_data(const row *r, const char *title) {
    const bool numbered = r->point->setting && r->set->data_count > 1;
    gsc_table_number(r->table, title, 0, numbered ? (double)r->point->setting->data : NAN);
}

static char *status_of(const gsc_result *point, const char *done) {
    const char *until = gsc_json_get_text(point->json, "until");
    if (point->failure || !point->json)
        return g_strdup(point->failure ? "failed" : "unfinished");
    return *until && !g_str_equal(until, "score") ? g_strconcat("until ", until, NULL)
                                                  : g_strdup(done);
}

static bool is(const row *r, const gsc_setting *setting) {
    return setting && r->point->setting == setting;
}

static gsc_estimate less_baseline(const row *r) {
    const gsc_setting *base = r->set->baseline;
    return base && !is(r, base) ? gsc_estimate_of(r->replicates, base->results, r->score, NULL)
                                : gsc_estimate_around(NAN, NAN);
}

/* Each of these three returns the first column that is left out if it is empty. sweep.csv holds
 * nothing that changes between runs. */
static size_t add_point(const row *r) {
    const gsc_estimate map = gsc_estimate_of(r->point->alone, NULL, "map", NULL);
    gsc_table_text(r->table, "curve", r->curve->name);
    gsc_table_text(r->table, "point", r->point->name);
    add_and_free(r, "status", status_of(r->point, "done"));
    add_keys(r);
    add_own(r, 0, "dictionary_size");
    add_own(r, 3, "mean_nonzeros");
    add_own(r, GSC_SHORTEST, "c");
    add_own(r, 6, "val_map");
    add_own(r, 6, "map_area");
    gsc_table_estimate(r->table, "map", "map_", map);
    gsc_table_number(r->table, "replicates", 0, r->point->setting ? r->replicates->len + 0.0 : NAN);
    for (int test = 0; test < 2; test++) {
        const gsc_estimate all =
            gsc_estimate_of(r->replicates, NULL, test ? "map" : "val_map", NULL);
        gsc_table_number(r->table, test ? "map_mean" : "val_map_mean", 6, all.mean);
        gsc_table_number(r->table, test ? "map_sd" : "val_map_sd", 6, all.sd);
    }
    gsc_table_number(r->table, "best", 0, is(r, r->set->best));
    const size_t fixed = r->table->titles->len;
    add_own(r, GSC_SHORTEST, "val_accuracy");
    add_own(r, GSC_SHORTEST, "accuracy");
    add_own(r, 0, "skipped_images");
    add_own(r, GSC_SHORTEST, gsc_bytes_field(r->set));
    add_and_free(r, "val_map_over", gsc_coverage_text(r->point->alone, "val_map"));
    add_and_free(r, "map_over", gsc_coverage_text(r->point->alone, "map"));
    add_data(r, "data_group");
    add_own(r, 6, "val_mean_class_accuracy");
    add_own(r, 6, "mean_class_accuracy");
    return fixed;
}

static size_t add_setting(const row *r) {
    const gsc_estimate own = gsc_estimate_of(r->replicates, NULL, r->score, NULL),
                       less = less_baseline(r);
    gsc_table_text(r->table, "curve", r->curve->name);
    add_keys(r);
    gsc_table_number(r->table, "replicates", 0,
                     (double)(own.count ? own.count : r->replicates->len));
    gsc_table_number(r->table, "mean", 6, own.mean);
    gsc_table_number(r->table, "sd", 6, own.sd);
    gsc_table_estimate(r->table, NULL, "", own);
    add_mean(r, "words", 1, "dictionary_size");
    add_mean(r, "nonzeros", 3, gsc_furthest(r->set, "mean_nonzeros"));
    add_mean(r, "bytes", 3, gsc_bytes_field(r->set));
    add_mean(r, "seconds", 3, "seconds");
    gsc_table_text(r->table, "metric", r->metric);
    gsc_table_text(r->table, "scored_on", r->score == r->metric ? "test" : "val");
    add_mean(r, "val_mean", 6, gsc_on_val(r->metric));
    gsc_table_number(r->table, "best", 0, is(r, r->set->best));
    add_and_free(r, "edge", gsc_setting_edge(r->point->setting));
    if (r->set->baseline) {
        gsc_table_number(r->table, "baseline", 0, is(r, r->set->baseline));
        gsc_table_number(r->table, "pairs", 0, less.count ? (double)less.count : NAN);
        gsc_table_estimate(r->table, "difference", "difference_", less);
    }
    const size_t fixed = r->table->titles->len;
    add_mean(r, "found_gamma", GSC_SHORTEST, "found_gamma");
    add_and_free(r, "mean_over", gsc_coverage_text(r->replicates, r->score));
    add_data(r, "data_group");
    return fixed;
}

/* For the terminal and the page. */
static size_t add_overview(const row *r) {
    static const char *const roles[] = {NULL, "best", "baseline", "best, baseline"};
    const gsc_result_set *set = r->set;
    const gsc_setting *setting = r->point->setting;
    gsc_table_text(r->table, "curve",
                   set->curves->len > 1 || !r->curve->keys->len ? r->curve->name : NULL);
    add_and_free(r, "point",
                 setting ? gsc_keys_text(setting->first, r->curve->keys, NULL)
                         : g_strdup(r->point->name));
    add_data(r, "data");
    gsc_table_text(r->table, "gsc",
                   set->mixed_versions ? gsc_json_get_text(r->point->json, "version") : NULL);
    gsc_table_number(r->table, gsc_replicates_word(set), 0,
                     r->replicates->len > 1 ? r->replicates->len + 0.0 : NAN);
    const char *const shown[] = {
        "dictionary_size",    gsc_furthest(set, "mean_nonzeros"),
        gsc_bytes_field(set), gsc_on_val(set->metric),
        set->metric,          g_str_equal(set->metric, "map") ? "accuracy" : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++) {
        const gsc_quantity *q = gsc_quantity_of(shown[i]);
        add_mean(r, i == 5 ? "accuracy" : q->heading ? q->heading : q->words, q->decimals, q->name);
        if (q->name && (!i || !q->heading))
            gsc_table_number(r->table, i ? "sd" : "words sd", MAX(q->decimals, 1),
                             gsc_estimate_of(r->replicates, NULL, q->name, NULL).sd);
        add_and_free(r, "over", gsc_coverage_text(r->replicates, q->name));
    }
    add_and_free(r, "95% interval",
                 gsc_interval_text(gsc_estimate_of(r->replicates, NULL, r->score, NULL)));
    gsc_table_number(r->table, "less baseline", 4, less_baseline(r).mean);
    add_and_free(r, "95% interval", gsc_interval_text(less_baseline(r)));
    add_and_free(r, "at edge", setting ? gsc_setting_edge(setting) : NULL);
    add_and_free(r, "status", status_of(r->point, NULL));
    gsc_table_text(r->table, "", roles[is(r, set->best) + 2 * is(r, set->baseline)]);
    if (is(r, set->best) && !r->table->marked)
        r->table->marked = gsc_table_rows(r->table);
    return SIZE_MAX;
}

static void drop_if_empty(gsc_table *table, size_t index) {
    for (size_t i = 1; i <= gsc_table_rows(table); i++)
        if (!json_is_null(gsc_table_cell(table, i, index)))
            return;
    g_ptr_array_remove_index(table->titles, index);
    g_array_remove_index(table->decimals, index);
    for (size_t i = 0; i < gsc_table_rows(table); i++)
        json_array_remove(json_array_get(table->rows, i), index);
}

/* sweep.csv has a row for each point of each curve. The overview has just one for a setting's
 * points in each curve, and the summary has one for each setting. */
static gsc_table table_of(const gsc_result_set *set, size_t (*add)(const row *),
                          const GPtrArray *keys) {
    gsc_table table = gsc_table_new();
    const bool tested = gsc_result_set_has(set, set->metric);
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    size_t fixed = SIZE_MAX;
    for (size_t c = 0; c < set->curves->len; c++) {
        const gsc_set_curve *curve = set->curves->pdata[c];
        if (add != add_setting)
            g_hash_table_remove_all(shown);
        for (size_t i = 0; i < curve->points->len; i++) {
            const gsc_result *point = curve->points->pdata[i];
            if (point->setting ? !g_hash_table_add(shown, point->setting) && add != add_point
                               : add == add_setting)
                continue;
            const char *metric = add == add_setting ? point->metric : set->metric;
            gsc_table_row(&table);
            const size_t first = add(&(row){&table, set, curve, point, keys,
                                            point->setting ? point->setting->results : point->alone,
                                            metric, tested ? metric : gsc_on_val(metric)});
            fixed = MIN(fixed, first);
        }
    }
    for (size_t i = table.titles->len; i-- > fixed;)
        drop_if_empty(&table, i);
    return table;
}

/* `keys` are those that were tuned. */
static void add_candidates(gsc_table *table, const gsc_result *point, const GPtrArray *keys) {
    const json_t *record = point->tuning, *candidates = json_object_get(record, "candidates");
    g_autofree char *edge = point->setting ? gsc_setting_edge(point->setting) : NULL;
    for (size_t c = 0; c < json_array_size(candidates); c++) {
        const json_t *candidate = json_array_get(candidates, c);
        g_autoptr(json_t) values = json_deep_copy(json_object_get(candidate, "settings"));
        const bool chosen = json_equal(values, json_object_get(record, "chosen"));
        gsc_clean_result(values, NULL, NULL);
        gsc_table_row(table);
        gsc_table_text(table, "curve", gsc_json_get_text(record, "curve"));
        gsc_table_text(table, "setting", point->setting ? point->setting->label : NULL);
        for (size_t i = 0; i < keys->len; i++)
            gsc_table_value(table, keys->pdata[i], json_object_get(values, keys->pdata[i]));
        gsc_table_number(table, "replicates", 0, gsc_json_get_number(candidate, "replicates"));
        gsc_table_number(table, "val", 6, gsc_json_get_number(candidate, "val"));
        gsc_table_number(table, "chosen", 0, chosen);
        gsc_table_text(table, "edge", chosen ? edge : NULL);
    }
}

/* A row for each setting, and a column for each class. */
static void add_ap(gsc_report *report, const gsc_result_set *set, const char *mean,
                   const char *name) {
    g_autoptr(GPtrArray) classes = gsc_classes_of(set->points, mean);
    g_auto(gsc_table) table = gsc_table_new();
    for (size_t i = 0; i < set->settings->len; i++) {
        const gsc_setting *setting = set->settings->pdata[i];
        const row r = {&table, .replicates = setting->results};
        if (isnan(gsc_mean(r.replicates, mean)))
            continue;
        gsc_table_row(&table);
        gsc_table_text(&table, "point", setting->label);
        add_mean(&r, *mean == 'm' ? "mAP" : "val mAP", 6, mean);
        for (size_t k = 0; k < classes->len; k++)
            gsc_table_number(&table, classes->pdata[k], 6,
                             gsc_estimate_of(r.replicates, NULL, mean, classes->pdata[k]).mean);
        add_and_free(&r, "mean over", gsc_coverage_text(r.replicates, mean));
    }
    if (gsc_table_rows(&table))
        drop_if_empty(&table, table.titles->len - 1);
    gsc_report_csv(report, name, &table);
}

static GPtrArray *keys_without(GPtrArray *keys, const char *key) {
    GPtrArray *others = g_ptr_array_new();
    for (size_t i = 0; i < keys->len; i++)
        gsc_add_once(others, g_str_equal(keys->pdata[i], key) ? NULL : keys->pdata[i]);
    return others;
}

void gsc_report_tables(gsc_report *report, const gsc_result_set *set, GString *text) {
    g_autoptr(GPtrArray) point_keys = keys_without(set->all_keys, "seed");
    g_ptr_array_add(point_keys, "seed");
    g_autoptr(GPtrArray) keys = keys_without(set->keys, "metric"), tuned = g_ptr_array_new();
    for (size_t i = 0; i < set->points->len; i++) {
        const json_t *record = ((gsc_result *)set->points->pdata[i])->tuning;
        const json_t *candidates = json_object_get(record, "candidates");
        gsc_add_names(keys, json_object_get(record, "chosen"));
        for (size_t c = 0; c < json_array_size(candidates); c++)
            gsc_add_names(tuned, json_object_get(json_array_get(candidates, c), "settings"));
    }
    g_auto(gsc_table) points = table_of(set, add_point, point_keys),
                      summary = table_of(set, add_setting, keys),
                      overview = table_of(set, add_overview, NULL), tuning = gsc_table_new();
    g_autoptr(GHashTable) records = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < set->points->len; i++)
        if (g_hash_table_add(records, (void *)((gsc_result *)set->points->pdata[i])->tuning))
            add_candidates(&tuning, set->points->pdata[i], tuned);
    gsc_report_csv(report, "sweep.csv", &points);
    gsc_report_csv(report, "summary.csv", &summary);
    gsc_report_csv(report, "tuning.csv", &tuning);
    add_ap(report, set, gsc_furthest(set, "map"), "ap.csv");
    if (gsc_is_partly_tested(set))
        add_ap(report, set, "val_map", "ap-val.csv");
    gsc_table_append_text(text, &overview);
    gsc_report_table(report, "Points", &overview, 4,
                     "Points that differ only in their seeds share a row, with their mean and "
                     "standard deviation (sd).");
    gsc_report_table(report, "Tuning", &tuning, 4,
                     "Each candidate with its mean val score. Where a winner lies at the edge "
                     "of its range, a wider range may do better.");
}
