#include <math.h>

#include "page/text.h"
#include "report/sweep_sections.h"

/* The highest in `field`, of the settings other than `rival`, which may be NULL. */
static const gsc_setting *highest(const gsc_result_set *set, const char *field,
                                  const gsc_setting *rival, bool other_curve) {
    const gsc_setting *found = NULL;
    double most = -INFINITY;
    for (size_t i = 0; i < set->settings->len; i++) {
        const gsc_setting *setting = set->settings->pdata[i];
        const double value = gsc_mean(setting->results, field);
        if (rival && (g_str_equal(setting->label, rival->label) ||
                      (other_curve && setting->curve == rival->curve)))
            continue;
        if (value > most) {
            most = value;
            found = setting;
        }
    }
    return found;
}

/* The test score is the judge if both have it, because the winner leads on val by being chosen. */
static void add_margin(gsc_report *report, const gsc_result_set *set, const gsc_setting *winner,
                       const gsc_setting *other, const char *role) {
    if (!other || other == winner)
        return;
    const bool test = gsc_estimate_of(winner->results, other->results, set->metric, NULL).count;
    const char *quantity = test ? set->metric : gsc_on_val(set->metric);
    const gsc_estimate found = gsc_estimate_of(winner->results, other->results, quantity, NULL);
    if (!found.count)
        return;
    GString *body = report->body;
    gsc_append_html(body, "<p class=\"answer\">Against %s (%s), its %s differs by <b>%+.4f</b>",
                    role, other->label, gsc_quantity_of(quantity)->words, found.mean);
    g_autofree char *interval = gsc_interval_text(found);
    const char *unclear = found.high < 0 ? "it is clearly behind" : "the two cannot be told apart";
    if (interval)
        gsc_append_html(body, ". The paired 95%% interval is %s, so <b>%s</b>%s.", interval,
                        found.low > 0 ? "the lead is clear" : unclear,
                        test ? "" : " on val, where it was chosen");
    else
        g_string_append(body, ". That has no interval, so it may be chance.");
    if (!isnan(found.sd))
        gsc_append_html(body, " Its own %s have a standard deviation of %.4f.",
                        gsc_replicates_word(set), found.sd);
    g_string_append(body, "</p>\n");
}

void gsc_report_answer(gsc_report *report, const gsc_result_set *set) {
    const char *test = set->metric, *val = gsc_on_val(test);
    const bool no_val = set->data_count == 1 && !gsc_result_set_has(set, val);
    const gsc_setting *winner = no_val ? highest(set, test, NULL, false) : set->best;
    if (!winner)
        return;
    gsc_append_html(report->body, "<p class=\"answer\">%s %s is <b>%s</b>.</p>\n",
                    no_val ? "No result has a val score to be chosen by. The one with the highest"
                           : "The best point by",
                    gsc_quantity_of(no_val ? test : val)->words, winner->label);
    const gsc_setting *next = highest(set, val, winner, false);
    const gsc_setting *outsider = highest(set, val, winner, true);
    if (!next)
        next = highest(set, test, winner, false);
    if (next != set->baseline)
        add_margin(report, set, winner, next, "the runner-up");
    if (outsider != next && outsider != set->baseline)
        add_margin(report, set, winner, outsider, "the best of the other curves");
    add_margin(report, set, winner, set->baseline, "the baseline");
    gsc_report_cards(report, winner->results);
}
