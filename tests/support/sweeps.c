#include "support/sweeps.h"

#include "report/sweep_report.h"
#include "support/check.h"
#include "support/program.h"

json_t *sweep_read(const char *folder, const char *sweep) {
    g_autofree char *path = g_build_filename(folder, sweep, GSC_SWEEP_FILE, NULL);
    json_t *file = gsc_json_read(path, GSC_SWEEP_FORMAT, NULL);
    assert_non_null(file);
    return file;
}

static const json_t *points_of(const json_t *file, size_t curve) {
    return json_object_get(json_array_get(json_object_get(file, "curves"), curve), "points");
}

size_t sweep_size(const char *folder, const char *sweep, size_t curve) {
    g_autoptr(json_t) file = sweep_read(folder, sweep);
    return json_array_size(points_of(file, curve));
}

char *sweep_point(const char *folder, const char *sweep, size_t curve, size_t point) {
    g_autoptr(json_t) file = sweep_read(folder, sweep);
    const char *name = json_string_value(json_array_get(points_of(file, curve), point));
    assert_non_null(name);
    return g_build_filename(sweep, name, NULL);
}

size_t sweep_computations(const char *folder, const char *sweep, const char *step) {
    size_t count = 0;
    for (size_t i = 0; i < sweep_size(folder, sweep, 0); i++) {
        g_autofree char *point = sweep_point(folder, sweep, 0, i);
        g_autoptr(json_t) result = result_read(folder, point);
        const json_t *stages = json_object_get(result, "stages");
        for (size_t s = 0; s < json_array_size(stages); s++) {
            const json_t *stage = json_array_get(stages, s);
            count += g_str_equal(json_string_value(json_object_get(stage, "name")), step) &&
                     json_is_false(json_object_get(stage, "cached"));
        }
    }
    return count;
}

void assert_same_file(const char *folder, const char *a, const char *b, const char *name) {
    g_autofree char *path_a = g_build_filename(a, name, NULL);
    g_autofree char *path_b = g_build_filename(b, name, NULL);
    g_autofree char *text_a = file_text(folder, path_a), *text_b = file_text(folder, path_b);
    assert_string_equal(text_a, text_b);
}

bool entry_exists(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}
