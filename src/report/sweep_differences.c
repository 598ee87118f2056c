/* differences.csv. A sweep of 1,000 points has half a million pairs, so whatever depends on one
 * side is worked out once, and the rows go straight to the file. */
#include <math.h>

#include "formats/text.h"
#include "report/sweep_sections.h"
#include "system/file.h"

/* A setting or a point. The texts are CSV fields. */
typedef struct {
    gsc_observations scores;
    size_t results;
    const char *name, *label, *coverage;
} side;

static const char *as_field(GStringChunk *texts, const char *text) {
    g_autofree char *flat = gsc_text_flat(text ? text : "");
    g_autoptr(GString) field = g_string_new(NULL);
    gsc_append_csv_text(field, flat);
    return g_string_chunk_insert(texts, field->str);
}

static side side_of(GStringChunk *texts, const GPtrArray *results, const char *name,
                    const char *label, const char *metric) {
    g_autofree char *coverage = gsc_coverage_text(results, metric);
    return (side){gsc_observe(results, metric, NULL), results->len, as_field(texts, name),
                  as_field(texts, label), as_field(texts, coverage)};
}

/* Writes each pair that shares test images and has at least `least` results. Returns their number,
 * and clears the sides. */
static size_t write_pairs(FILE *file, side *sides, size_t count, size_t least, bool partial) {
    size_t rows = 0;
    for (side *a = sides; a < sides + count; gsc_observations_clear(&a++->scores))
        for (const side *b = a + 1; b < sides + count; b++) {
            if (a->results + b->results < least)
                continue;
            const gsc_estimate found = gsc_estimate_from(&a->scores, &b->scores);
            if (!found.count)
                continue;
            fprintf(file, "%s,%s,%.6f,%.6f,%.6f,", a->name, b->name, found.own, found.other,
                    found.mean);
            fprintf(file, isnan(found.low) ? ",," : "%.6f,%.6f,", found.low, found.high);
            fprintf(file, isnan(found.above) ? "," : "%.3f,", found.above);
            fprintf(file, partial ? "%s,%s,%s,%s\n" : "%s,%s\n", a->label, b->label, a->coverage,
                    b->coverage);
            rows++;
        }
    return rows;
}

static size_t write_rows(FILE *file, const gsc_result_set *set) {
    const char *metric = set->metric;
    g_autofree char *partial = gsc_coverage_text(set->points, metric);
    fprintf(file, "a,b,%s_a,%s_b,difference,low,high,share_a_above_b,label_a,label_b", metric,
            metric);
    fprintf(file, partial ? ",%s_a_over,%s_b_over\n" : "\n", metric, metric);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
    g_autofree side *sides = g_new(side, set->points->len + 1);
    for (size_t i = 0; i < set->settings->len; i++) {
        const gsc_setting *setting = set->settings->pdata[i];
        sides[i] = side_of(texts, setting->results, "mean", setting->label, metric);
    }
    const size_t means = write_pairs(file, sides, set->settings->len, 3, partial);
    g_autoptr(GPtrArray) seeds = g_ptr_array_new();
    for (size_t i = 0; i < set->all_keys->len; i++)
        if (gsc_is_seed_key(set->all_keys->pdata[i]))
            g_ptr_array_add(seeds, set->all_keys->pdata[i]);
    for (size_t i = 0; i < set->points->len; i++) {
        const gsc_result *point = set->points->pdata[i];
        g_autofree char *own = gsc_keys_text(point, seeds, NULL);
        g_autofree char *label =
            g_strjoin(" ", point->setting ? point->setting->label : "", *own ? own : NULL, NULL);
        sides[i] = side_of(texts, point->alone, point->name, label, metric);
    }
    return means + write_pairs(file, sides, set->points->len, 2, partial);
}

void gsc_report_differences(gsc_report *report, const gsc_result_set *set) {
    if (report->error)
        return;
    g_autofree char *path = g_build_filename(report->output.staging, "differences.csv", NULL);
    FILE *file = fopen(path, "we");
    const size_t pairs = file ? write_rows(file, set) : 0;
    const bool failed = file && ferror(file);
    if (!file || fclose(file) != 0 || failed || (!pairs && remove(path) != 0))
        gsc_file_refuse(&report->error, "write", path);
}
