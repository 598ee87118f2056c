#include "report/sweep_report.h"

#include "page/paths.h"
#include "page/text.h"
#include "report/sweep_sections.h"

/* A sweep's own baseline may have no results yet, which must not cost it its report. */
static bool find_baseline(gsc_result_set *set, const gsc_report_options *options, GError **error) {
    const char *own = "";
    for (size_t i = 0; i < json_array_size(set->sweeps) && !*own; i++)
        own = gsc_json_get_text(json_array_get(set->sweeps, i), "baseline");
    if (options->baseline && (!*own || !g_str_equal(options->baseline, own)))
        return gsc_choose_baseline(set, options->baseline, error);
    g_autoptr(GError) cause = NULL;
    if (*own && !gsc_choose_baseline(set, own, &cause)) {
        gsc_warn(options->context, "%s", cause->message);
        gsc_note(set->notes, "Nothing is compared with the sweep's baseline, because "
                             "its name does not fit exactly one setting with results.");
    }
    return true;
}

static void append_verdict(GString *text, const gsc_result_set *set) {
    const gsc_setting *best = set->best;
    g_string_append(text, best || set->notes->len ? "\n" : "");
    if (best) {
        const char *val = gsc_on_val(set->metric);
        g_autofree char *mean =
            g_strdup_printf(", the mean of %u %s", best->results->len, gsc_replicates_word(set));
        g_autofree char *classes = gsc_coverage_text(best->results, val);
        g_autofree char *label = gsc_text_flat(best->label),
                        *name = gsc_text_flat(best->first->name);
        g_string_append_printf(text, "Best by %s (%.4f%s%s%s): %s, in %s\n",
                               gsc_quantity_of(val)->words, gsc_mean(best->results, val),
                               classes ? " over " : "", classes ? classes : "",
                               best->results->len > 1 ? mean : "", label, name);
    }
    for (size_t i = 0; i < set->notes->len; i++) {
        g_autofree char *flat = gsc_text_flat(set->notes->pdata[i]);
        g_string_append_printf(text, "%s\n", flat);
    }
}

/* Returns how many points have a result. */
static size_t add_problems(gsc_report *report, const gsc_result_set *set) {
    for (size_t i = 0; i < set->notes->len; i++)
        gsc_append_html(report->body, "<p class=\"problem\">%s</p>\n",
                        (char *)set->notes->pdata[i]);
    size_t count = 0;
    for (size_t i = 0; i < set->points->len; i++) {
        const gsc_result *point = set->points->pdata[i];
        count += point->json != NULL;
        if (point->failure)
            gsc_append_html(report->body, "<p class=\"problem\"><b>%s</b> failed: %s</p>\n",
                            point->name, point->failure);
    }
    return count;
}

/* The keys that some point reads, and in which none differ. */
static json_t *shared_config(const gsc_result_set *set) {
    json_t *shared = json_object();
    for (size_t i = 0; i < set->settings->len; i++) {
        const gsc_result *first = ((gsc_setting *)set->settings->pdata[i])->first;
        const char *key = NULL;
        json_t *value = NULL;
        json_object_foreach(first->config, key, value) {
            if (gsc_result_key(first, key) && !gsc_has_name(set->all_keys, key))
                json_object_set(shared, key, value);
        }
    }
    return shared;
}

char *gsc_sweep_report_write(const char *const *sources, const gsc_report_options *options,
                             GError **error) {
    /* The results are read under the lock, so that the last report to be written is the newest. */
    g_auto(gsc_report) report = {0};
    g_auto(gsc_result_set) set = gsc_result_set_new();
    g_autoptr(json_t) specs = json_object();
    if (!gsc_report_start(&report, options, error) ||
        !gsc_sweep_sources_read(&set, sources, options, specs, error) ||
        !find_baseline(&set, options, error))
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    gsc_report_differences(&report, &set);
    gsc_report_answer(&report, &set);
    g_autofree char *subtitle = g_strdup_printf("A sweep by gsc. Points with results: %zu of %u.",
                                                add_problems(&report, &set), set.points->len);
    gsc_report_paper_tables(&report, &set, json_object_get(specs, "tables"));
    gsc_report_figures(&report, &set, json_object_get(specs, "figures"));
    gsc_report_class_comparison(&report, &set);
    gsc_report_class_tables(&report, &set);
    gsc_report_tables(&report, &set, text);
    append_verdict(text, &set);
    g_autoptr(json_t) shared = shared_config(&set);
    gsc_report_config(&report, "Config that all points share", shared);
    const char *title =
        sources[1] ? "Comparison" : gsc_json_get_text(json_array_get(set.sweeps, 0), "title");
    g_autofree char *name = gsc_folder_title(*sources);
    return gsc_report_finish(&report, *title ? title : name, subtitle, error) ? g_strdup(text->str)
                                                                              : NULL;
}
