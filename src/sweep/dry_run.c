/* The text of a sweep's --dry-run. Points are numbered from 1, as its progress lines are. */
#include "config/keys.h"
#include "sweep/sweep.h"

typedef struct {
    const gsc_sweep *sweep;
    GString *text;
    GHashTable *makers; /* the number of the first point to run each step, by the step's key */
    size_t last_makers[GSC_STAGE_SCORE + 1][GSC_SPLIT_COUNT];
} dry_run;

static size_t maker_of(const dry_run *o, const gsc_plan *plan, size_t step) {
    return GPOINTER_TO_SIZE(g_hash_table_lookup(o->makers, plan->steps[step].key.hex));
}

/* Names the settings that the step reads and that differ from `other`'s. False if there is none. */
static bool append_differences(GString *text, const gsc_plan *plan, const gsc_plan *other,
                               size_t step) {
    const size_t before = text->len;
    const gsc_stage stage = plan->steps[step].stage;
    const gsc_config a = gsc_config_seen_by(&plan->config, stage);
    const gsc_config b = gsc_config_seen_by(&other->config, stage);
    for (const gsc_key *key = gsc_keys; key->name; key++) {
        g_autoptr(json_t) ours = gsc_key_get(key, &a), theirs = gsc_key_get(key, &b);
        if (gsc_key_is_read(key, &a, 1U << stage) && gsc_key_is_read(key, &b, 1U << stage) &&
            !json_equal(ours, theirs))
            g_string_append_printf(text, "%s%s", text->len > before ? ", " : "", key->name);
    }
    return text->len > before;
}

/* `other` is the number of the latest point to run a step of this kind, or 0. */
static void append_reason(dry_run *o, const gsc_plan *plan, size_t step, size_t other) {
    for (size_t input = step; input-- > 0;)
        if (gsc_step_takes(plan, step, input) && !plan->steps[input].transient &&
            maker_of(o, plan, input) == maker_of(o, plan, step)) {
            g_string_append_printf(o->text, "its input '%s' is new\n", plan->steps[input].name);
            return;
        }
    if (other &&
        append_differences(o->text, plan, &gsc_sweep_point(o->sweep, other - 1)->plan, step))
        g_string_append_printf(o->text, " not as in point %zu\n", other);
    else
        g_string_append(o->text, "not in the cache\n");
}

static void append_step(dry_run *o, size_t number, const gsc_plan *plan, size_t step) {
    const gsc_step_status fate = gsc_step_status_of(plan, step);
    g_string_append_printf(o->text, "  %-14s", plan->steps[step].name);
    if (fate != GSC_WILL_RUN) {
        g_string_append(o->text, fate == GSC_CACHED ? "cached\n" : "not needed\n");
    } else if (maker_of(o, plan, step)) {
        g_string_append_printf(o->text, "shared with point %zu\n", maker_of(o, plan, step));
    } else {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): GLib's way to store a number
        g_hash_table_insert(o->makers, (void *)plan->steps[step].key.hex, GSIZE_TO_POINTER(number));
        g_string_append(o->text, "will run: ");
        size_t *last = &o->last_makers[plan->steps[step].stage][plan->steps[step].split];
        append_reason(o, plan, step, *last);
        *last = number;
    }
}

void gsc_sweep_dry_run(const gsc_sweep *sweep, gsc_shard shard, GString *text) {
    static const char *const states[] = {
        [GSC_POINT_NEW] = "has no result yet",
        [GSC_POINT_FAILED] = "failed, and will be tried again",
        [GSC_POINT_STOPPED] = "stopped early, and will go on",
        [GSC_POINT_STALE] = "will be redone: its result is not from this data and these stages",
        [GSC_POINT_FINISHED] = "will be mended: a file is missing or has changed",
    };
    g_autoptr(GHashTable) makers = g_hash_table_new(g_str_hash, g_str_equal);
    dry_run o = {.sweep = sweep, .text = text, .makers = makers};
    size_t finished = 0, unfinished = 0;
    for (size_t i = shard.first; i < sweep->points->len; i += shard.step) {
        const gsc_point *point = gsc_sweep_point(sweep, i);
        const bool runs = gsc_point_needs_run(point);
        g_string_append_printf(text, "point %zu: %s %s\n", i + 1, point->name,
                               runs ? states[gsc_point_state_of(point)] : "is finished");
        ++*(runs ? &unfinished : &finished);
        for (size_t step = 0; runs && step < point->plan.count; step++)
            append_step(&o, i + 1, &point->plan, step);
    }
    g_string_append_printf(text, "points finished: %zu; points to run: %zu; steps to run: %u\n",
                           finished, unfinished, g_hash_table_size(makers));
}
