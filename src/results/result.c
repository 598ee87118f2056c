#include "results/result.h"

#include <math.h>

#include "system/file.h"

enum { FAILURE_SIZE_LIMIT = 1 << 16 };

static gsc_scored_images images_of(const json_t *json, const char *split, const char *field) {
    g_autoptr(json_t) covered = json_object();
    const char *class = NULL;
    json_t *ap = NULL;
    json_object_foreach(json_object_get(json, field), class, ap) {
        json_object_set_new(covered, class, json_boolean(json_is_number(ap)));
    }
    return (gsc_scored_images){gsc_json_get_text(json_object_get(json, "data"), split),
                               gsc_json_get_text(json_object_get(json, "ids"), split),
                               gsc_json_hash(covered)};
}

static GHashTable *resamples_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
}

static void parse_resamples(gsc_result *result) {
    const char *quantity = NULL;
    json_t *list = NULL;
    json_object_foreach(json_object_get(result->json, "bootstrap"), quantity, list) {
        GArray *values = g_array_new(false, false, sizeof(double));
        for (size_t i = 0; i < json_array_size(list); i++) {
            const json_t *value = json_array_get(list, i);
            g_array_append_vals(
                values, &(double){json_is_number(value) ? json_number_value(value) : NAN}, 1);
        }
        g_hash_table_insert(result->resamples, (char *)quantity, values);
    }
}

static json_t *recall_of(const json_t *confusion) {
    json_t *recall = json_object();
    for (size_t k = 0; k < json_array_size(json_object_get(confusion, "classes")); k++) {
        const json_t *row = json_array_get(json_object_get(confusion, "counts"), k);
        json_object_set_new(
            recall, json_string_value(json_array_get(json_object_get(confusion, "classes"), k)),
            gsc_json_number(json_number_value(json_array_get(row, k)) / gsc_row_total(row)));
    }
    return recall;
}

gsc_result *gsc_result_parse(const json_t *json) {
    json_t *config = json_object_get(json, "config");
    const char *metric = gsc_json_get_text(json, "metric");
    const json_t *draw = config ? config : json_object_get(json, "draw");
    gsc_result *result = g_new(gsc_result, 1);
    *result = (gsc_result){
        .json = json_incref((json_t *)json),
        .config = json_incref(config),
        .metric = gsc_on_val(metric) ? metric : "map",
        .seed = json_number_value(json_object_get(config, "seed")),
        .split_seed = json_number_value(json_object_get(draw, "dataset.split_seed")),
        .of_pictures = json_object_get(json, "data") && !json_object_get(json, "arrays") &&
                       (!g_str_equal(gsc_json_get_text(config, "descriptor.type"), "npy") ||
                        *gsc_json_get_text(config, "descriptor.path")),
        .recall = recall_of(json_object_get(json, "confusion")),
        .alone = g_ptr_array_new(),
        .resamples = resamples_new(),
        .class_resamples = resamples_new()};
    if (json_object_get(json, result->metric))
        result->last = GSC_ON_TEST;
    else if (json_object_get(json, gsc_on_val(result->metric)))
        result->last = GSC_ON_VAL;
    result->images[GSC_ON_TRAIN] = images_of(json, "train", "");
    const bool has_val = json_object_get(json_object_get(json, "data"), "val");
    result->images[GSC_ON_VAL] =
        images_of(json, has_val && !gsc_is_cross_validated(result) ? "val" : "train", "val_ap");
    result->images[GSC_ON_TEST] = images_of(json, "test", "ap");
    result->images[GSC_ON_TEST].names = gsc_json_get_text(json_object_get(json, "bootstrap"), "id");
    g_ptr_array_add(result->alone, result);
    parse_resamples(result);
    return result;
}

/* The quantity "seconds" is the time that the stages took when they were computed. */
static void add_seconds(json_t *json) {
    const json_t *stages = json_object_get(json, "stages");
    double sum = NAN;
    for (size_t i = 0; i < json_array_size(stages); i++)
        sum = fmax(sum, fmax(sum, 0) +
                            gsc_json_get_number(json_array_get(stages, i), "compute_seconds"));
    json_object_set_new(json, "seconds", gsc_json_number(sum));
}

gsc_result *gsc_result_read(const char *folder) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) json =
        gsc_file_exists(folder, GSC_RESULT_FILE)
            ? gsc_json_read_in(folder, GSC_RESULT_FILE, GSC_RESULT_FORMAT, &cause)
            : NULL;
    add_seconds(json);
    gsc_result *result = gsc_result_parse(json);
    result->folder = g_strdup(folder);
    g_autoptr(json_t) plan =
        json ? NULL : gsc_json_read_in(folder, GSC_PLAN_FILE, GSC_SWEEP_FORMAT, NULL);
    if (plan)
        result->config = json_incref(json_object_get(plan, "config"));
    g_autofree char *path = g_build_filename(folder, GSC_FAILURE_FILE, NULL);
    g_autofree char *said = gsc_file_read(path, FAILURE_SIZE_LIMIT, &(size_t){0}, NULL);
    if (said || cause)
        result->failure = g_strstrip(g_utf8_make_valid(said ? said : cause->message, -1));
    return result;
}

void gsc_result_free(void *pointer) {
    gsc_result *result = pointer;
    g_ptr_array_unref(result->alone);
    g_hash_table_unref(result->resamples);
    g_hash_table_unref(result->class_resamples);
    json_decref(result->json);
    json_decref(result->config);
    json_decref(result->details);
    json_decref(result->recall);
    g_free(result->folder);
    g_free(result->name);
    g_free(result->failure);
    g_free(result);
}

bool gsc_result_read_details(gsc_result *result, GError **error) {
    if (!result->details)
        result->details =
            gsc_file_exists(result->folder, GSC_DETAILS_FILE)
                ? gsc_json_read_in(result->folder, GSC_DETAILS_FILE, GSC_DETAILS_FORMAT, error)
                : json_object();
    return result->details;
}

json_t *gsc_result_classes(const gsc_result *result, const char *quantity) {
    const char *field = gsc_quantity_of(quantity)->by_class;
    return !g_strcmp0(field, "recall") ? result->recall : json_object_get(result->json, field);
}

double gsc_result_value(const gsc_result *result, const char *quantity, const char *class) {
    if (class)
        return gsc_json_get_number(gsc_result_classes(result, quantity), class);
    return gsc_json_get_number(
        json_object_get(result->config, quantity) ? result->config : result->json, quantity);
}

const json_t *gsc_result_key(const gsc_result *result, const char *key) {
    const json_t *keys = json_object_get(result->json, "in_effect");
    const bool read = !keys || json_object_get(keys, key) || g_str_equal(key, "dataset.path");
    return read ? json_object_get(result->config, key) : NULL;
}

bool gsc_is_cross_validated(const gsc_result *result) {
    return gsc_json_get_number(result->config, "svm.folds") > 0;
}

static bool known_and_equal(const char *a, const char *b) {
    return *a && g_str_equal(a, b);
}

bool gsc_same_images(const gsc_result *a, const gsc_result *b, gsc_measured_on split) {
    const gsc_scored_images *x = &a->images[split], *y = &b->images[split];
    if (!gsc_hash_equal(x->classes, y->classes))
        return false;
    if (a == b || known_and_equal(x->content, y->content))
        return true;
    /* A result without any hashes says only which test images it had. */
    if (!json_object_get(a->json, "data") || !json_object_get(b->json, "data"))
        split = GSC_ON_TEST;
    return !(a->of_pictures && b->of_pictures && *x->content && *y->content) &&
           known_and_equal(a->images[split].names, b->images[split].names);
}

/* A result that does not list its stages' versions has those of its release. */
bool gsc_same_versions(const gsc_result *a, const gsc_result *b) {
    json_t *own = json_object_get(a->json, "versions"), *version = NULL;
    const json_t *others = json_object_get(b->json, "versions");
    if (!own || !others)
        return own == others && g_str_equal(gsc_json_get_text(a->json, "version"),
                                            gsc_json_get_text(b->json, "version"));
    const char *stage = NULL;
    json_object_foreach(own, stage, version) {
        if (json_object_get(others, stage) && !json_equal(version, json_object_get(others, stage)))
            return false;
    }
    return true;
}

gsc_coverage gsc_coverage_of(const gsc_result *result, const char *quantity) {
    json_t *values = gsc_result_classes(result, quantity);
    gsc_coverage coverage = {0, json_object_size(values)};
    for (void *at = json_object_iter(values); at; at = json_object_iter_next(values, at))
        coverage.averaged += json_is_number(json_object_iter_value(at));
    return coverage;
}
