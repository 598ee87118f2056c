/* The manifest holds the metadata, "format", "arrays" (each one's shape, and the hash of its
 * values), and "checksum" (the hash of all the rest). */
#include "storage/array_set.h"

#include "core/matrix.h"
#include "formats/npy.h"

enum { FORMAT = 2 };

/* Counted by g_rc_box. */
typedef struct {
    char *name;
    gsc_matrix matrix;
} array;

static void clear_array(void *data) {
    array *item = data;
    g_free(item->name);
    gsc_matrix_free(&item->matrix);
}

static void release_array(void *item) {
    g_rc_box_release_full(item, clear_array);
}

static size_t array_count(const gsc_array_set *set) {
    return set && set->arrays ? set->arrays->len : 0;
}

static void add_array(gsc_array_set *set, array *item) {
    if (!set->arrays)
        set->arrays = g_ptr_array_new_with_free_func(release_array);
    g_ptr_array_add(set->arrays, item);
}

void gsc_array_set_drop_matrices(gsc_array_set *set) {
    g_clear_pointer(&set->arrays, g_ptr_array_unref);
}

void gsc_array_set_clear(gsc_array_set *set) {
    json_decref(set->metadata);
    gsc_array_set_drop_matrices(set);
    *set = (gsc_array_set){0};
}

void gsc_array_set_put(gsc_array_set *set, const char *name, gsc_matrix *matrix) {
    array *item = g_rc_box_new(array);
    *item = (array){g_strdup(name), *matrix};
    *matrix = (gsc_matrix){0};
    add_array(set, item);
}

bool gsc_array_set_put_copy(gsc_array_set *set, const char *name, gsc_view matrix, GError **error) {
    gsc_matrix copy = {0};
    if (!gsc_try(error, gsc_matrix_copy, &copy, matrix))
        return false;
    gsc_array_set_put(set, name, &copy);
    return true;
}

void gsc_array_set_share(gsc_array_set *set, const gsc_array_set *source) {
    for (size_t i = 0; i < array_count(source); i++)
        add_array(set, g_rc_box_acquire(source->arrays->pdata[i]));
}

gsc_matrix gsc_array_set_matrix(const gsc_array_set *set, const char *name) {
    for (size_t i = 0; i < array_count(set); i++) {
        const array *item = set->arrays->pdata[i];
        if (g_str_equal(item->name, name))
            return item->matrix;
    }
    return (gsc_matrix){0};
}

void gsc_array_set_note(gsc_array_set *set, const char *name, json_t *value) {
    if (!set->metadata)
        set->metadata = json_pack("{si}", "format", FORMAT);
    json_object_set_new(set->metadata, name, value);
}

void gsc_array_set_warn(gsc_array_set *set, const char *format, ...) {
    GSC_FORMATTED(text, format);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if (!json_object_get(set->metadata, "warnings"))
        gsc_array_set_note(set, "warnings", json_array());
    json_array_append_new(json_object_get(set->metadata, "warnings"), json_string(valid));
}

gsc_hash gsc_array_set_digest(const gsc_array_set *set) {
    return gsc_json_hash(json_object_get(set->metadata, "arrays"));
}

static json_t *describe(gsc_matrix matrix) {
    const gsc_hash hash = gsc_hash_bytes(matrix.data, matrix.rows * matrix.cols * sizeof(float));
    return json_pack("{s[oo]ss}", "shape", gsc_json_size(matrix.rows), gsc_json_size(matrix.cols),
                     "checksum", hash.hex);
}

static char *array_path(const char *folder, const char *name) {
    return g_strdup_printf("%s/%s.npy", folder, name);
}

static json_t *checksum(const json_t *metadata) {
    g_autoptr(json_t) rest = json_copy((json_t *)metadata);
    json_object_del(rest, "checksum");
    const gsc_hash hash = gsc_json_hash(rest);
    return json_string(hash.hex);
}

bool gsc_array_set_write(gsc_array_set *set, const char *folder, const char *manifest,
                         GError **error) {
    g_autoptr(json_t) arrays = json_object();
    for (size_t i = 0; i < array_count(set); i++) {
        const array *item = set->arrays->pdata[i];
        g_autofree char *path = array_path(folder, item->name);
        if (!gsc_npy_write(path, gsc_matrix_view(item->matrix), error))
            return false;
        json_object_set_new(arrays, item->name, describe(item->matrix));
    }
    gsc_array_set_note(set, "arrays", json_incref(arrays));
    gsc_array_set_note(set, "checksum", checksum(set->metadata));
    g_autofree char *path = g_build_filename(folder, manifest, NULL);
    return gsc_json_write(path, set->metadata, error);
}

static bool refuse_damaged(const char *path, GError **error) {
    return gsc_refuse(error, GSC_FAILURE_DATA, "%s: damaged or edited; its checksum is wrong",
                      path);
}

bool gsc_array_set_read_metadata(gsc_array_set *set, const char *folder, const char *manifest,
                                 GError **error) {
    g_autofree char *path = g_build_filename(folder, manifest, NULL);
    g_autoptr(json_t) metadata = gsc_json_read(path, FORMAT, error);
    if (!metadata)
        return false;
    g_autoptr(json_t) sum = checksum(metadata);
    if (!json_equal(sum, json_object_get(metadata, "checksum")))
        return refuse_damaged(path, error);
    set->metadata = g_steal_pointer(&metadata);
    return true;
}

static bool read_array(gsc_array_set *set, const char *folder, const char *name,
                       const json_t *wanted, GError **error) {
    g_autofree char *path = array_path(folder, name);
    if (strchr(name, '/'))
        return gsc_refuse(error, GSC_FAILURE_DATA, "%s lies outside %s", path, folder);
    g_auto(gsc_matrix) matrix = {0};
    if (!gsc_npy_read(path, &matrix, error))
        return false;
    g_autoptr(json_t) found = describe(matrix);
    if (!json_equal(found, wanted))
        return refuse_damaged(path, error);
    gsc_array_set_put(set, name, &matrix);
    return true;
}

bool gsc_array_set_read(gsc_array_set *set, const char *folder, const char *manifest,
                        GError **error) {
    if (!gsc_array_set_read_metadata(set, folder, manifest, error))
        return false;
    json_t *arrays = json_object_get(set->metadata, "arrays");
    GSC_EACH_KEY(arrays, name)
        if (!read_array(set, folder, name, json_object_get(arrays, name), error)) {
            gsc_array_set_clear(set);
            return false;
        }
    return true;
}
