/* A table of points or settings is a list of columns. Each shows a statistic of a quantity, or one
 * of the facts of its row. */
#include <math.h>

#include "page/paths.h"
#include "report/sweep_sections.h"

enum { WIDE_TABLE = 10 };

typedef enum { MEAN, SD, LOW, HIGH, COUNT, INTERVAL, COVERAGE, FACT, KEYS } content;
typedef enum { OF_SETTING, OF_POINT, LESS_BASELINE } subject;

typedef struct {
    const char *title; /* "" for that of its quantity */
    const char *name;  /* of a fact, of a quantity, or of a fact that names a quantity */
    content shows;
    subject of;
    int decimals;  /* in CSV, or 0 for those of its quantity */
    bool optional; /* CSV has it only if some row does. Other forms leave out every empty column. */
    const char *in_print; /* its title for people, if that is another, or "-" for no column */
} column;

/* sweep.csv holds nothing that changes between runs. */
static const column points_csv[] = {
    {"curve", "curve", .shows = FACT},
    {"point", "point", .shows = FACT},
    {"status", "status", .shows = FACT},
    {"", "", KEYS, .of = OF_POINT},
    {"", "dictionary_size", .of = OF_POINT},
    {"", "mean_nonzeros", MEAN, OF_POINT, .decimals = 3},
    {"", "c", .of = OF_POINT},
    {"", "val_map", MEAN, OF_POINT, .decimals = 6},
    {"", "map_area", MEAN, OF_POINT, .decimals = 6},
    {"", "map", MEAN, OF_POINT, .decimals = 6},
    {"map_low", "map", LOW, OF_POINT, .decimals = 6},
    {"map_high", "map", HIGH, OF_POINT, .decimals = 6},
    {"replicates", "replicates", .shows = FACT},
    {"val_map_mean", "val_map", .decimals = 6},
    {"val_map_sd", "val_map", SD, .decimals = 6},
    {"map_mean", "map", .decimals = 6},
    {"map_sd", "map", SD, .decimals = 6},
    {"best", "best", .shows = FACT},
    {"", "val_accuracy", MEAN, OF_POINT, GSC_SHORTEST, .optional = true},
    {"", "accuracy", MEAN, OF_POINT, GSC_SHORTEST, .optional = true},
    {"", "skipped_images", MEAN, OF_POINT, .optional = true},
    {"", "bytes", MEAN, OF_POINT, GSC_SHORTEST, .optional = true},
    {"val_map_over", "val_map", COVERAGE, OF_POINT, .optional = true},
    {"map_over", "map", COVERAGE, OF_POINT, .optional = true},
    {"data_group", "data", FACT, .optional = true},
    {"", "val_mean_class_accuracy", MEAN, OF_POINT, .decimals = 6},
    {"", "mean_class_accuracy", MEAN, OF_POINT, .decimals = 6},
    {0},
};

static const column summary[] = {
    {"curve", "curve", .shows = FACT},
    {"", "", .shows = KEYS},
    {"replicates", "score", .shows = COUNT},
    {"mean", "score", .decimals = 6, .in_print = ""},
    {"sd", "score", SD, .decimals = 6},
    {"low", "score", LOW, .decimals = 6},
    {"high", "score", HIGH, .decimals = 6},
    {"words", "dictionary_size", .decimals = 1},
    {"nonzeros", "nonzeros", .decimals = 3, .in_print = "non-zeros"},
    {"bytes", "bytes", .decimals = 3, .optional = true},
    {"seconds", "seconds", .decimals = 3},
    {"metric", "metric", FACT, .in_print = "-"},
    {"scored_on", "scored on", FACT, .in_print = "-"},
    {"val_mean", "val", .decimals = 6, .in_print = "-"},
    {"best", "best", FACT, .in_print = "-"},
    {"edge", "edge", FACT, .in_print = "at edge"},
    {"baseline", "baseline", FACT, LESS_BASELINE, .in_print = "-"},
    {"pairs", "score", COUNT, .of = LESS_BASELINE},
    {"difference", "score", MEAN, LESS_BASELINE, .decimals = 6},
    {"difference_low", "score", LOW, LESS_BASELINE, 6, .in_print = "low"},
    {"difference_high", "score", HIGH, LESS_BASELINE, 6, .in_print = "high"},
    {"", "found_gamma", .optional = true, .in_print = "-"},
    {"mean_over", "score", COVERAGE, .optional = true, .in_print = "over"},
    {"data_group", "data", FACT, .optional = true, .in_print = "data"},
    {"-", "role", FACT, .in_print = "note"},
    {0},
};

/* For the terminal and the page. */
static const column overview[] = {
    {"curve", "telling curve", .shows = FACT},
    {"point", "values", .shows = FACT},
    {"data", "data", .shows = FACT},
    {"gsc", "release", .shows = FACT},
    {"seeds", "several seeds", .shows = FACT},
    {"replicates", "several replicates", .shows = FACT},
    {"", .name = "dictionary_size"},
    {"words sd", "dictionary_size", .shows = SD},
    {"", .name = "nonzeros"},
    {"", .name = "bytes"},
    {"", .name = "val"},
    {"sd", "val", .shows = SD},
    {"over", "val", .shows = COVERAGE},
    {"", .name = "test"},
    {"sd", "test", .shows = SD},
    {"over", "test", .shows = COVERAGE},
    {"accuracy", .name = "second"},
    {"sd", "second", .shows = SD},
    {"95% interval", "score", .shows = INTERVAL},
    {"less baseline", "score", .of = LESS_BASELINE},
    {"95% interval", "score", INTERVAL, .of = LESS_BASELINE},
    {"at edge", "edge", .shows = FACT},
    {"status", "trouble", .shows = FACT},
    {"", "role", .shows = FACT},
    {0},
};

static void note(json_t *facts, const char *name, const char *text) {
    json_object_set_new(facts, name, json_string(text));
}

static void use_metric(json_t *facts, const char *metric) {
    const bool on_test = g_str_equal(gsc_json_get_text(facts, "scored on"), "test");
    note(facts, "metric", metric);
    note(facts, "val", gsc_on_val(metric));
    note(facts, "score", on_test ? metric : gsc_on_val(metric));
}

/* The quantities that stand in the tables' roles. A null leaves its column out. */
static json_t *roles_of(const gsc_result_set *set) {
    json_t *facts = json_pack("{ssss}", "test", set->metric, "scored on",
                              gsc_result_set_has(set, set->metric) ? "test" : "val");
    use_metric(facts, set->metric);
    note(facts, "second", g_str_equal(set->metric, "map") ? "accuracy" : NULL);
    note(facts, "nonzeros", gsc_furthest(set, "mean_nonzeros"));
    note(facts, "bytes", gsc_bytes_field(set));
    if (!gsc_result_set_has(set, gsc_furthest(set, "mean_class_accuracy")))
        json_object_update_new(
            facts, json_pack("{snsn}", "mean_class_accuracy", "val_mean_class_accuracy"));
    return facts;
}

/* Adds those of a point and its setting. */
static void add_facts(json_t *facts, const gsc_result_set *set, const gsc_set_curve *curve,
                      const gsc_result *point) {
    static const char *const roles[] = {NULL, "best", "baseline", "best, baseline"};
    const gsc_setting *setting = point->setting;
    const int best = setting && setting == set->best, baseline = setting == set->baseline;
    const char *until = gsc_json_get_text(point->json, "until");
    g_autofree char *trouble =
        *until && !g_str_equal(until, "score") ? g_strconcat("until ", until, NULL) : NULL;
    const char *missing = point->json ? trouble : "unfinished";
    note(facts, "trouble", point->failure ? "failed" : missing);
    note(facts, "status", point->failure || missing ? gsc_json_get_text(facts, "trouble") : "done");
    note(facts, "curve", curve->name);
    note(facts, "telling curve", set->curves->len > 1 || !curve->keys->len ? curve->name : NULL);
    json_object_update_new(facts, json_pack("{sssssisi}", "point", point->name, "values",
                                            point->name, "best", best, "baseline", baseline));
    if (!setting)
        return;
    g_autofree char *values = gsc_keys_text(setting->first, curve->keys, NULL),
                    *edge = gsc_setting_edge(setting);
    note(facts, "values", values);
    note(facts, "edge", edge);
    note(facts, "release", set->mixed_versions ? gsc_json_get_text(point->json, "version") : NULL);
    note(facts, "role", roles[best + 2 * baseline]);
    json_t *count = gsc_json_size(setting->results->len);
    json_object_set_new(facts, "replicates", count);
    g_autofree char *several = g_strconcat("several ", gsc_replicates_word(set), NULL);
    json_object_set(facts, several, setting->results->len > 1 ? count : NULL);
    json_object_set_new(facts, "data", set->data_count > 1 ? gsc_json_size(setting->data) : NULL);
}

typedef struct {
    gsc_table table;
    const gsc_result_set *set;
    const GPtrArray *keys;
    bool csv;
    GArray *optional; /* the places of those columns */
} maker;

/* A setting leaves empty the keys that its method does not read. */
static void add_keys(maker *m, const column *c, const gsc_result *point) {
    for (size_t k = 0; k < m->keys->len; k++) {
        const char *key = m->keys->pdata[k];
        const bool shown = c->of == OF_POINT || gsc_result_reads(point, key);
        gsc_table_value(&m->table, key, shown ? json_object_get(point->config, key) : NULL);
    }
}

static void add_statistic(maker *m, const column *c, const char *title, const char *name,
                          const gsc_result *point) {
    const GPtrArray *results =
        point->setting && c->of != OF_POINT ? point->setting->results : point->alone;
    const GPtrArray *reference = c->of == LESS_BASELINE ? m->set->baseline->results : NULL;
    const gsc_estimate e =
        gsc_estimate_of(results, reference, results == reference ? "" : name, NULL);
    const gsc_quantity *quantity = gsc_quantity_of(name);
    const char *words = quantity->heading ? quantity->heading : quantity->words;
    if (!*title)
        title = m->csv || !words ? name : words;
    const double unscored = reference ? NAN : (double)results->len;
    const double numbers[] = {e.mean, e.sd, e.low, e.high, e.count ? (double)e.count : unscored};
    int decimals = c->decimals && m->csv ? c->decimals : quantity->decimals;
    if (c->shows == SD || c->shows == COUNT)
        decimals = c->shows == SD ? MAX(decimals, 1) : 0;
    g_autofree char *text =
        c->shows == COVERAGE ? gsc_coverage_text(results, name) : gsc_interval_text(e);
    if (c->shows <= COUNT)
        gsc_table_number(&m->table, title, decimals, numbers[c->shows]);
    else
        gsc_table_text(&m->table, title, text);
}

static void add_row(maker *m, const column *columns, const json_t *facts, const gsc_result *point) {
    gsc_table *table = &m->table;
    gsc_table_row(table);
    for (const column *c = columns; c->title; c++) {
        const char *title = c->in_print && !m->csv ? c->in_print : c->title;
        const json_t *fact = json_object_get(facts, c->name);
        if (g_str_equal(title, "-") || json_is_null(fact) ||
            (c->of == LESS_BASELINE && !m->set->baseline))
            continue;
        if (c->shows == KEYS)
            add_keys(m, c, point);
        else if (c->shows == FACT)
            gsc_table_value(table, title, fact);
        else
            add_statistic(m, c, title, fact ? json_string_value(fact) : c->name, point);
        if (c->optional && gsc_table_rows(table) == 1)
            g_array_append_vals(m->optional, &(size_t){table->titles->len - 1}, 1);
    }
    if (point->setting && point->setting == m->set->best && !table->marked)
        table->marked = gsc_table_rows(table);
}

static void drop_if_empty(gsc_table *table, size_t index) {
    for (size_t row = 1; row <= gsc_table_rows(table); row++)
        if (!json_is_null(gsc_table_cell(table, row, index)))
            return;
    g_ptr_array_remove_index(table->titles, index);
    g_array_remove_index(table->decimals, index);
    for (size_t row = 0; row < gsc_table_rows(table); row++)
        json_array_remove(json_array_get(table->rows, row), index);
}

/* sweep.csv has a row for each point of each curve. The overview has just one for a setting's
 * points in each curve, and the summary has one for each setting. */
static gsc_table table_of(const gsc_result_set *set, const column *columns, const GPtrArray *keys,
                          bool csv) {
    g_autoptr(GArray) optional = g_array_new(false, false, sizeof(size_t));
    g_autoptr(json_t) roles = roles_of(set);
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    maker m = {gsc_table_new(), set, keys, csv, optional};
    for (size_t c = 0; c < set->curves->len; c++) {
        const gsc_set_curve *curve = set->curves->pdata[c];
        if (columns != summary)
            g_hash_table_remove_all(shown);
        for (size_t i = 0; i < curve->points->len; i++) {
            const gsc_result *point = curve->points->pdata[i];
            if (point->setting ? !g_hash_table_add(shown, point->setting) && columns != points_csv
                               : columns == summary)
                continue;
            g_autoptr(json_t) facts = json_copy(roles);
            add_facts(facts, set, curve, point);
            if (csv && set->mixed_metrics)
                use_metric(facts, point->metric);
            add_row(&m, columns, facts, point);
        }
    }
    for (size_t i = optional->len; i--;)
        drop_if_empty(&m.table, g_array_index(optional, size_t, i));
    return m.table;
}

static void add_candidates(gsc_table *table, const gsc_result *point, const GPtrArray *keys) {
    const gsc_setting *winner = point->setting;
    const json_t *record = point->tuning, *candidates = json_object_get(record, "candidates");
    g_autofree char *edge = winner ? gsc_setting_edge(winner) : NULL;
    for (size_t c = 0; c < json_array_size(candidates); c++) {
        const json_t *candidate = json_array_get(candidates, c);
        const json_t *values = json_object_get(candidate, "settings");
        const bool chosen = json_equal(values, json_object_get(record, "chosen"));
        g_autoptr(json_t) shown = json_deep_copy(values);
        gsc_clean_result(shown, NULL, NULL);
        gsc_table_row(table);
        gsc_table_text(table, "curve", gsc_json_get_text(record, "curve"));
        gsc_table_text(table, "setting", winner ? winner->label : NULL);
        for (size_t i = 0; i < keys->len; i++)
            gsc_table_value(table, keys->pdata[i], json_object_get(shown, keys->pdata[i]));
        gsc_table_number(table, "replicates", 0, gsc_json_get_number(candidate, "replicates"));
        gsc_table_number(table, "val", 6, gsc_json_get_number(candidate, "val"));
        gsc_table_number(table, "chosen", 0, chosen);
        gsc_table_text(table, "edge", chosen ? edge : NULL);
    }
}

/* `keys` are those that were tuned. */
static void add_tuning(gsc_report *report, const gsc_result_set *set, const GPtrArray *keys) {
    g_auto(gsc_table) table = gsc_table_new();
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < set->points->len; i++) {
        const gsc_result *point = set->points->pdata[i];
        if (g_hash_table_add(shown, (void *)point->tuning))
            add_candidates(&table, point, keys);
    }
    gsc_report_table_file(report, "tuning.csv", &table, gsc_table_append_csv);
    gsc_report_table(report, "Tuning", &table, 4,
                     "Each candidate with its mean val score. Where a winner lies at the edge "
                     "of its range, a wider range may do better.");
}

/* A row for each setting, and a column for each class. */
static void add_classes(gsc_report *report, const gsc_result_set *set, const char *mean,
                        const char *csv_name, GString *latex) {
    const bool test = g_str_equal(mean, "map");
    g_autoptr(GPtrArray) classes = gsc_classes_of(set->points, mean);
    g_autofree char *partial = gsc_coverage_text(set->points, mean);
    g_auto(gsc_table) table = gsc_table_new();
    for (size_t i = 0; i < set->settings->len; i++) {
        const gsc_setting *setting = set->settings->pdata[i];
        if (isnan(gsc_mean(setting->results, mean)))
            continue;
        gsc_table_row(&table);
        gsc_table_text(&table, "point", setting->label);
        gsc_table_number(&table, test ? "mAP" : "val mAP", 6, gsc_mean(setting->results, mean));
        for (size_t k = 0; k < classes->len; k++)
            gsc_table_number(&table, classes->pdata[k], 6,
                             gsc_estimate_of(setting->results, NULL, mean, classes->pdata[k]).mean);
        g_autofree char *covered = gsc_coverage_text(setting->results, mean);
        if (partial)
            gsc_table_text(&table, "mean over", covered);
        if (setting == set->best)
            table.marked = gsc_table_rows(&table);
    }
    if (!gsc_table_rows(&table))
        return;
    gsc_report_table_file(report, csv_name, &table, gsc_table_append_csv);
    g_string_append(report->body,
                    table.titles->len > WIDE_TABLE ? "<div class=\"wide\">" : "<div>");
    gsc_report_table(report, test ? "Table of AP" : "Table of val AP", &table, 3, "11-point AP.");
    g_string_append(report->body, "</div>\n");
    g_free(table.titles->pdata[0]);
    table.titles->pdata[0] = g_strdup(test ? "Test AP (%)" : "Val AP (%)");
    gsc_table_append_contest(latex, &table, set->data_count == 1 && (test || set->best));
}

static GPtrArray *keys_without(GPtrArray *keys, const char *key) {
    GPtrArray *others = g_ptr_array_copy(keys, NULL, NULL);
    guint place = 0;
    if (g_ptr_array_find_with_equal_func(keys, key, g_str_equal, &place))
        g_ptr_array_remove_index(others, place);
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
    g_auto(gsc_table) points = table_of(set, points_csv, point_keys, true);
    g_auto(gsc_table) exact = table_of(set, summary, keys, true);
    g_auto(gsc_table) rounded = table_of(set, summary, keys, false);
    gsc_report_table_file(report, "sweep.csv", &points, gsc_table_append_csv);
    gsc_report_table_file(report, "summary.csv", &exact, gsc_table_append_csv);
    gsc_report_table_file(report, "summary.tex", &rounded, gsc_table_append_latex);
    g_auto(gsc_table) table = table_of(set, overview, NULL, false);
    gsc_table_append_text(text, &table);
    gsc_report_table(report, "Points", &table, 4,
                     "Points that differ only in their seeds share a row, with their mean and "
                     "standard deviation (sd).");
    add_tuning(report, set, tuned);
    g_autoptr(GString) latex = g_string_new(NULL);
    add_classes(report, set, gsc_furthest(set, "map"), "ap.csv", latex);
    if (gsc_is_partly_tested(set))
        add_classes(report, set, "val_map", "ap-val.csv", latex);
    if (latex->len)
        gsc_report_file(report, "ap.tex", latex);
}
