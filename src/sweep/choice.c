#include "sweep/choice.h"

#include <math.h>

#include "results/result_set.h"
#include "system/file.h"

static gsc_config *config_at(const GArray *configs, size_t index) {
    return &g_array_index(configs, gsc_config, index);
}

/* The point for a curve's config. */
static const gsc_point *point_at(const gsc_sweep *sweep, size_t curve, size_t config) {
    const json_t *listed = json_array_get(json_object_get(sweep->listing, "curves"), curve);
    const json_t *name = json_array_get(json_object_get(listed, "points"), config);
    size_t i = 0;
    while (!g_str_equal(gsc_sweep_point(sweep, i)->name, json_string_value(name)))
        i++;
    return gsc_sweep_point(sweep, i);
}

/* The same for replicates on one data set, whatever their values of the keys in `tune`. */
static gsc_hash setting_of(const gsc_config *config, json_t *tune) {
    g_autoptr(json_t) keys = gsc_config_in_effect(config), defaults = gsc_config_defaults_as_json();
    json_object_set_new(keys, "dataset.path", json_string(config->dataset.path));
    for (void *key = json_object_iter(tune); key; key = json_object_iter_next(tune, key))
        json_object_del(keys, json_object_iter_key(key));
    return gsc_setting_id(keys, defaults);
}

static size_t index_at(const json_t *indices, size_t i) {
    return (size_t)json_integer_value(json_array_get(indices, i));
}

/* A config's values of the tuned keys that it reads. */
static json_t *tuned_values(const gsc_config *config, json_t *tune) {
    g_autoptr(json_t) settings = gsc_config_in_effect(config);
    json_t *values = json_object();
    for (void *key = json_object_iter(tune); key; key = json_object_iter_next(tune, key)) {
        json_t *value = json_object_get(settings, json_object_iter_key(key));
        if (value)
            json_object_set(values, json_object_iter_key(key), value);
    }
    return values;
}

/* The number of a config's candidates. */
static size_t candidate_count(const gsc_config *config, json_t *tune) {
    g_autoptr(json_t) values = tuned_values(config, tune);
    size_t count = json_object_size(values) > 0;
    for (void *key = json_object_iter(tune); key; key = json_object_iter_next(tune, key))
        count *= json_array_size(json_object_iter_value(key));
    return count;
}

/* `stored` may be NULL. */
static void gather_replicates(gsc_curve *curve, const gsc_curve *stored) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) all = curve->configs;
    const size_t asked = all->len;
    if (stored)
        g_array_append_vals(all, stored->configs->data, stored->configs->len);
    curve->configs = g_array_new(false, false, sizeof(gsc_config));
    for (size_t i = 0; i < all->len; i++) {
        const gsc_config *config = config_at(all, i);
        const gsc_hash setting = setting_of(config, curve->tune);
        if (i < asked)
            g_hash_table_add(seen, g_strdup(setting.hex));
        if (g_hash_table_contains(seen, setting.hex) &&
            g_hash_table_add(seen, g_strdup_printf("%s %zu %zu", setting.hex, config->seed,
                                                   config->dataset.split_seed)))
            g_array_append_vals(curve->configs, config, 1);
    }
}

bool gsc_tuning_gather(gsc_experiment *experiment, const char *folder, GError **error) {
    g_auto(gsc_experiment) stored = gsc_experiment_new(folder);
    for (size_t c = 0; c < experiment->curves->len; c++) {
        gsc_curve *curve = gsc_experiment_curve(experiment, c);
        if (!json_object_size(curve->tune))
            continue;
        if (!stored.curves->len && gsc_file_exists(folder, GSC_SWEEP_FILE) &&
            !gsc_experiment_read_folder(&stored, folder, error))
            return false;
        gather_replicates(curve, gsc_experiment_find(&stored, curve->name));
    }
    return true;
}

bool gsc_tuning_candidates(const gsc_experiment *experiment, gsc_experiment *candidates,
                           GError **error) {
    *candidates = gsc_experiment_new("Candidates of tuning");
    for (size_t c = 0, total = 0; c < experiment->curves->len; c++) {
        const gsc_curve *curve = gsc_experiment_curve(experiment, c);
        GArray *configs = gsc_experiment_add(candidates, curve->name)->configs;
        for (size_t i = 0; i < curve->configs->len; i++) {
            gsc_config config = *config_at(curve->configs, i);
            if (!gsc_config_from_json(&config, curve->while_tuning, error))
                return false;
            if (candidate_count(config_at(curve->configs, i), curve->tune))
                g_array_append_val(configs, config);
        }
        if (!gsc_axes_multiply(curve->tune, configs, error) ||
            !gsc_point_count_check(total += configs->len, error))
            return false;
        for (size_t i = 0; i < configs->len; i++)
            if (!gsc_config_check(config_at(configs, i), error))
                return false;
    }
    return true;
}

/* NaN unless it is a number, or a list of one, as a value of svm.c may be. */
static double number_of(const json_t *value) {
    value = json_array_size(value) == 1 ? json_array_get(value, 0) : value;
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* The keys whose chosen number is the least or the greatest that was tried, and could go further.
 */
static json_t *edges_of(json_t *chosen, const json_t *tune) {
    json_t *edges = json_array(), *value = NULL;
    const char *name = NULL;
    json_object_foreach(chosen, name, value) {
        const json_t *tried = json_object_get(tune, name);
        const gsc_key *key = gsc_key_find(name, NULL);
        bool below = false, above = false;
        for (size_t i = 0; i < json_array_size(tried); i++) {
            below |= number_of(json_array_get(tried, i)) < number_of(value);
            above |= number_of(json_array_get(tried, i)) > number_of(value);
        }
        if (below != above && number_of(value) != (above ? key->min : key->max))
            json_array_append_new(edges, json_string(name));
    }
    return edges;
}

/* Lists a setting's candidates, and returns the best, or NULL if none can be chosen. A candidate
 * that fails on any replicate has no score. `members` has the indices of the setting's configs, and
 * `firsts` each config's first candidate in the sweep. */
static json_t *list_candidates(const gsc_curve *curve, size_t c, const json_t *members,
                               const size_t *firsts, const gsc_sweep *sweep, json_t *list,
                               GPtrArray *notes) {
    g_autoptr(GArray) tried = g_array_new(false, false, sizeof(gsc_config));
    g_array_append_vals(tried, config_at(curve->configs, index_at(members, 0)), 1);
    gsc_axes_multiply(curve->tune, tried, NULL);
    const size_t replicates = json_array_size(members);
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func(gsc_result_free);
    g_autoptr(GPtrArray) settings = gsc_setting_list();
    for (size_t k = 0; k < tried->len; k++) {
        g_autoptr(json_t) values = tuned_values(config_at(tried, k), curve->tune);
        if (gsc_json_find(list, "settings", values))
            continue;
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        for (size_t r = 0; r < replicates; r++) {
            const gsc_point *point = point_at(sweep, c, firsts[index_at(members, r)] + k);
            if (gsc_point_state_of(point) == GSC_POINT_FINISHED)
                g_ptr_array_add(own, gsc_result_read(point->folder));
        }
        g_ptr_array_extend(results, own, NULL, NULL);
        double val = NAN;
        if (own->len == replicates) {
            gsc_setting *setting = gsc_setting_add(settings, own);
            setting->tuning = values;
            val = gsc_mean(own, gsc_on_val(setting->first->metric));
        }
        json_array_append_new(list,
                              json_pack("{sOsoso}", "settings", values, "val", gsc_json_number(val),
                                        "replicates", gsc_json_size(replicates)));
    }
    const gsc_setting *best = gsc_best(settings, notes);
    return best ? (json_t *)best->tuning : NULL;
}

/* A record replaces the one of its name, so a setting keeps the name that its folder has for it. */
static char *record_name(const gsc_curve *curve, const char *id, const gsc_result_set *stored) {
    for (size_t i = 0; i < stored->settings->len; i++) {
        const gsc_setting *setting = stored->settings->pdata[i];
        gsc_config config = gsc_config_defaults();
        if (!g_str_equal(gsc_json_get_text(setting->tuning, "curve"), curve->name) ||
            !gsc_config_from_json(&config, setting->first->config, NULL))
            continue;
        const gsc_hash own = setting_of(&config, curve->tune);
        if (g_str_equal(own.hex, id))
            return g_strdup(gsc_json_get_text(setting->tuning, "name"));
    }
    return g_strconcat(id, " ", curve->name, NULL);
}

static bool choose_in_curve(const gsc_curve *curve, size_t c, const gsc_sweep *sweep,
                            const gsc_result_set *stored, json_t *records, GError **error) {
    g_autoptr(json_t) settings = json_object();
    g_autofree size_t *firsts = g_new0(size_t, curve->configs->len + 1);
    for (size_t i = 0; i < curve->configs->len; i++) {
        const gsc_config *config = config_at(curve->configs, i);
        const gsc_hash setting = setting_of(config, curve->tune);
        firsts[i + 1] = firsts[i] + candidate_count(config, curve->tune);
        if (firsts[i + 1] == firsts[i])
            continue;
        json_object_update_missing_new(settings, json_pack("{s[]}", setting.hex));
        json_array_append_new(json_object_get(settings, setting.hex), gsc_json_size(i));
    }
    const char *id = NULL;
    json_t *members = NULL;
    json_object_foreach(settings, id, members) {
        g_autoptr(json_t) list = json_array();
        json_t *best = list_candidates(curve, c, members, firsts, sweep, list, stored->notes);
        if (!best)
            return gsc_refuse(error, GSC_FAILURE_WORK,
                              "curve '%s': every candidate has failed, or they were not scored on "
                              "the same images",
                              curve->name);
        for (size_t r = 0; r < json_array_size(members); r++) {
            gsc_config *config = config_at(curve->configs, index_at(members, r));
            if (!gsc_config_from_json(config, best, error) || !gsc_config_check(config, error))
                return false;
        }
        g_autofree char *name = record_name(curve, id, stored);
        json_array_append_new(records,
                              json_pack("{sssssOsOsosO}", "name", name, "curve", curve->name,
                                        "points", members, "chosen", best, "edge",
                                        edges_of(best, curve->tune), "candidates", list));
    }
    return true;
}

/* As the folder's report reads it. A folder that has no sweep.json yet gives no points. */
static gsc_result_set results_in(const char *folder) {
    gsc_result_set set = gsc_result_set_new();
    g_autoptr(json_t) defaults = gsc_config_defaults_as_json();
    gsc_result_set_add(&set, folder, "", NULL, NULL);
    gsc_result_set_group(&set, defaults);
    return set;
}

bool gsc_tuning_choose(gsc_experiment *experiment, const gsc_sweep *candidates, json_t *records,
                       GError **error) {
    g_autofree char *folder = g_path_get_dirname(candidates->folder);
    g_auto(gsc_result_set) stored = results_in(folder);
    for (size_t c = 0; c < experiment->curves->len; c++)
        if (!choose_in_curve(gsc_experiment_curve(experiment, c), c, candidates, &stored, records,
                             error))
            return false;
    return true;
}

/* Each part of a curve whose val scores can be ranked keeps its best, which is the report's own if
 * the part has that. */
static bool keep_best_of(gsc_curve *curve, size_t c, const gsc_sweep *sweep,
                         const gsc_result_set *set, GError **error) {
    g_autoptr(GArray) all = curve->configs;
    curve->configs = g_array_new(false, false, sizeof(gsc_config));
    g_autofree gsc_setting **of_config = g_new0(gsc_setting *, all->len + 1);
    g_autoptr(GPtrArray) settings = g_ptr_array_new();
    for (size_t i = 0; i < all->len; i++) {
        const gsc_point *point = point_at(sweep, c, i);
        const gsc_result *result = gsc_point_named(set, point->name);
        if (gsc_point_state_of(point) == GSC_POINT_STALE)
            return gsc_refuse(
                error, GSC_FAILURE_USAGE,
                "%s is from other data, or from another version of gsc's stages, so no "
                "best is named; first run 'gsc sweep %s'",
                point->folder, sweep->folder);
        of_config[i] = result ? result->setting : NULL;
        gsc_add_once(settings, of_config[i]);
    }
    g_autoptr(GPtrArray) parts = gsc_part_settings(settings, gsc_are_rivals),
                         winners = g_ptr_array_new();
    for (size_t i = 0; i < parts->len; i++) {
        const bool overall = g_ptr_array_find(parts->pdata[i], set->best, NULL);
        gsc_add_once(winners,
                     (void *)(overall ? set->best : gsc_best(parts->pdata[i], set->notes)));
    }
    for (size_t i = 0; i < all->len; i++)
        if (g_ptr_array_find(winners, of_config[i], NULL))
            g_array_append_vals(curve->configs, config_at(all, i), 1);
    return curve->configs->len || !all->len ||
           gsc_refuse(error, GSC_FAILURE_USAGE,
                      "curve '%s': its settings have no val scores on the same splits; first run "
                      "the sweep with --until classify",
                      curve->name);
}

bool gsc_keep_best(gsc_experiment *experiment, const gsc_sweep *sweep, GError **error) {
    g_auto(gsc_result_set) set = results_in(sweep->folder);
    for (size_t c = 0; c < experiment->curves->len; c++)
        if (!keep_best_of(gsc_experiment_curve(experiment, c), c, sweep, &set, error))
            return false;
    return true;
}
