/* .npy files, against bytes laid out by hand as NumPy's format describes them. */
#include <math.h>
#include <string.h>

#include "formats/npy.h"
#include "support/check.h"
#include "support/folder.h"
#include "support/refusal.h"
#include "system/file.h"

#define PLAIN_HEADER "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }"

static GByteArray *start_file(uint8_t version, const char *header) {
    GByteArray *file = g_byte_array_new();
    const size_t length = strlen(header);
    const uint8_t start[] = {0x93, 'N', 'U', 'M', 'P', 'Y', version, 0, length, length >> 8, 0, 0};
    g_byte_array_append(file, start, version == 1 ? 10 : 12);
    return g_byte_array_append(file, (const uint8_t *)header, length);
}

/* A float16 is given by its bits. */
static void append_value(GByteArray *file, const char *type, double value) {
    const union {
        float value;
        uint32_t bits;
    } single = {(float)value};
    const union {
        double value;
        uint64_t bits;
    } twice = {value};
    const size_t width = type[2] - '0';
    uint64_t bits = width == 4 ? single.bits : twice.bits;
    if (type[1] != 'f' || width == 2)
        bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
    for (size_t i = 0; i < width; i++) {
        const uint8_t byte = bits >> 8 * (type[0] == '<' ? i : width - 1 - i);
        g_byte_array_append(file, &byte, 1);
    }
}

static GByteArray *start_array(const char *type, bool by_column, const char *shape) {
    g_autofree char *header = g_strdup_printf("{'descr': '%s', 'fortran_order': %s, 'shape': %s}",
                                              type, by_column ? "True" : "False", shape);
    return start_file(1, header);
}

static bool parse(const uint8_t *bytes, size_t size, gsc_matrix *matrix, GError **error) {
    gsc_npy_descriptors array;
    const bool parsed = gsc_npy_parse(bytes, size, "x.npy", false, &array, error);
    *matrix = array.values;
    return parsed;
}

/* Six values, the last of them given. */
static GByteArray *small_file(const char *header, const char *type, double last) {
    GByteArray *file = start_file(1, header);
    for (int i = 0; i < 6; i++)
        append_value(file, type, i < 5 ? i : last);
    return file;
}

static void check_form(uint8_t version, const char *type, bool by_column) {
    enum { ROWS = 131, COLS = 37, COUNT = ROWS * COLS }; /* more than one chunk */
    g_autofree char *header =
        g_strdup_printf("{'descr': '%s', 'fortran_order': %s, 'shape': (%d, %d), }   \n", type,
                        by_column ? "True" : "False", ROWS, COLS);
    g_autoptr(GByteArray) file = start_file(version, header);
    for (int i = 0; i < COUNT; i++) {
        const int place = by_column ? i % ROWS * COLS + i / ROWS : i;
        append_value(file, type, place - 0.25);
    }
    g_auto(gsc_matrix) matrix = {0};
    assert_true(parse(file->data, file->len, &matrix, NULL));
    assert_int_equal(matrix.rows, ROWS);
    assert_int_equal(matrix.cols, COLS);
    for (int i = 0; i < COUNT; i++)
        assert_near(matrix.data[i], i - 0.25, 0);
}

static void every_version_type_and_order_reads_the_same(void **state) {
    (void)state;
    const char *const types[] = {"<f4", ">f4", "<f8", ">f8"};
    for (uint8_t version = 1; version <= 3; version++)
        for (size_t t = 0; t < G_N_ELEMENTS(types); t++) {
            check_form(version, types[t], false);
            check_form(version, types[t], true);
        }
}

static void integers_and_half_floats_keep_their_values(void **state) {
    (void)state;
    const struct {
        const char *type;
        double stored, wanted;
    } cases[] = {
        {"|b1", 1, 1},           {"|u1", 255, 255},        {"|i1", -128, -128},
        {"<u2", 65534, 65534},   {">i2", -300, -300},      {">u4", 0xFF000000, 0xFF000000},
        {"<i4", -70000, -70000}, {"<u8", 0x1p63, 0x1p63},  {">i8", -0x1p40, -0x1p40},
        {"<f2", 0x3C00, 1},      {">f2", 0xC100, -2.5},    {"<f2", 0x7BFF, 65504},
        {"<f2", 1, 0x1p-24},     {"<f2", 0x0400, 0x1p-14},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GByteArray) file = start_array(cases[i].type, false, "(1, 2)");
        append_value(file, cases[i].type, 0);
        append_value(file, cases[i].type, cases[i].stored);
        g_auto(gsc_matrix) matrix = {0};
        assert_true(parse(file->data, file->len, &matrix, NULL));
        assert_near(matrix.data[0], 0, 0);
        assert_near(matrix.data[1], cases[i].wanted, 0);
    }
}

/* The map has 2 rows, 3 columns and 4 channels, and each value's digits are those three indices. */
static void check_map(const char *shape, bool channels_first, bool by_column) {
    const int sizes[] = {2, 3, 4}, digits[] = {100, 10, 1};
    g_autoptr(GByteArray) file = start_array("<f4", by_column, shape);
    for (int i = 0; i < 24; i++) {
        int value = 0;
        for (int k = 0, rest = i; k < 3; k++) {
            const int axis = ((by_column ? k : 2 - k) + (channels_first ? 2 : 0)) % 3;
            value += rest % sizes[axis] * digits[axis];
            rest /= sizes[axis];
        }
        append_value(file, "<f4", value);
    }
    g_auto(gsc_npy_descriptors) map = {0};
    assert_true(gsc_npy_parse(file->data, file->len, "x.npy", channels_first, &map, NULL));
    assert_true(map.height == 2 && map.width == 3 && map.values.rows == 6 && map.values.cols == 4);
    for (int i = 0; i < 24; i++)
        assert_int_equal(map.values.data[i], i / 12 * 100 + i / 4 % 3 * 10 + i % 4);
}

static void a_feature_map_gives_its_descriptors_row_by_row(void **state) {
    (void)state;
    for (int by_column = 0; by_column <= 1; by_column++) {
        check_map("(2, 3, 4)", false, by_column);
        check_map("(1, 2, 3, 4)", false, by_column);
        check_map("(4, 2, 3)", true, by_column);
        check_map("(1, 4, 2, 3)", true, by_column);
    }
}

static void a_batch_of_one_set_has_no_positions_and_is_no_matrix(void **state) {
    g_autoptr(GByteArray) file =
        small_file("{'descr': '<f4', 'fortran_order': False, 'shape': (1, 2, 3)}", "<f4", 5);
    g_auto(gsc_npy_descriptors) set = {0};
    assert_true(gsc_npy_parse(file->data, file->len, "x.npy", false, &set, NULL));
    assert_true(set.values.rows == 2 && set.values.cols == 3 && !set.height && !set.width);

    folder_write(*state, "x.npy", file->data, file->len);
    g_autofree char *path = g_build_filename(*state, "x.npy", NULL);
    gsc_matrix matrix;
    GError *error = NULL;
    assert_false(gsc_npy_read(path, &matrix, &error));
    assert_says(error, "(1, 2, 3)", "two dimensions");
}

static void an_oversize_header_and_an_archive_are_named(void **state) {
    (void)state;
    gsc_matrix matrix;
    GError *error = NULL;
    assert_false(parse((const uint8_t *)"\x93NUMPY\2\0\0\0\1\0{", 13, &matrix, &error));
    assert_says(error, "has 65536 bytes, and the limit is 65535");
    assert_false(parse((const uint8_t *)"PK\3\4....", 8, &matrix, &error));
    assert_says(error, "numpy.savez");
}

static void other_writers_headers_are_read(void **state) {
    (void)state;
    g_autoptr(GByteArray) file =
        small_file("{\"shape\":(2L,3L),\"fortran_order\":False,\"descr\":\"<f4\"}", "<f4", 5);
    g_auto(gsc_matrix) matrix = {0};
    assert_true(parse(file->data, file->len, &matrix, NULL));
    assert_int_equal(matrix.cols, 3);
    assert_near(matrix.data[5], 5, 0);
}

static void faults_are_named(void **state) {
    (void)state;
    const struct {
        const char *type, *shape;
        double last;
        const char *cause;
    } cases[] = {
        {"<f4", "(2, 3)", NAN, "[1, 2] is NaN"},
        {"<f4", "(3, 2)", -INFINITY, "[2, 1] is infinite"},
        {"<f8", "(2, 3)", 1e300, "too large for float32"},
        {"<f4", "(1, 2, 1, 3)", NAN, "[0, 1, 0, 2] is NaN"},
        {"<f2", "(2, 3)", 0x7C00, "[1, 2] is infinite"},
        {">f2", "(2, 3)", 0x7E00, "[1, 2] is NaN"},
        {"<c8", "(2, 3)", 0, "'<c8'"},
        {"<f4", "()", 0, "N x n descriptors"},
        {"<f4", "(2, 1, 1, 3)", 0, "(2, 1, 1, 3)"},
        {"<f4", "(1, 1, 1, 1, 2, 3)", 0, "(1, 1, 1, 1, 2, 3)"},
        {"<f4", "(-2, -3)", 0, "header"},
        {"<f4", "(1, 3)", 0, "too long"},
        {"<f4", "(4611686018427387910, 1)", 0, "cut short"}, /* 24 bytes, modulo 2^64 */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *header = g_strdup_printf(
            "{'descr': '%s', 'fortran_order': False, 'shape': %s}", cases[i].type, cases[i].shape);
        g_autoptr(GByteArray) file = small_file(header, cases[i].type, cases[i].last);
        gsc_matrix matrix;
        GError *error = NULL;
        assert_false(parse(file->data, file->len, &matrix, &error));
        assert_says(error, "x.npy", cases[i].cause);
        assert_null(matrix.data);
    }
}

static void every_cut_and_a_later_version_are_refused(void **state) {
    (void)state;
    g_autoptr(GByteArray) file = small_file(PLAIN_HEADER, "<f4", 5);
    gsc_matrix matrix;
    GError *error = NULL;
    for (size_t size = 0; size < file->len; size++) {
        assert_false(parse(file->data, size, &matrix, &error));
        assert_says(error, "x.npy", size < 8 ? "not a NumPy" : "cut short");
    }
    file->data[6] = 4;
    assert_false(parse(file->data, file->len, &matrix, &error));
    assert_says(error, "version 4");
}

static void a_written_file_is_what_numpy_writes(void **state) {
    g_autofree char *path = g_build_filename(*state, "x.npy", NULL);
    assert_true(gsc_npy_write(path, (gsc_view){(const float[]){0, 1, 2, 3, 4, 5}, 2, 3}, NULL));
    g_autofree char *header = g_strdup_printf("%-117s\n", PLAIN_HEADER);
    g_autoptr(GByteArray) wanted = small_file(header, "<f4", 5);
    size_t size = 0;
    g_autofree char *bytes = gsc_file_read(path, 1000, &size, NULL);
    assert_int_equal(size, wanted->len);
    assert_memory_equal(bytes, wanted->data, size);
}

static void a_matrix_without_rows_keeps_its_columns(void **state) {
    g_autofree char *path = g_build_filename(*state, "x.npy", NULL);
    g_auto(gsc_matrix) matrix = {0};
    assert_true(gsc_npy_write(path, (gsc_view){NULL, 0, 108}, NULL));
    assert_true(gsc_npy_read(path, &matrix, NULL));
    assert_int_equal(matrix.rows, 0);
    assert_int_equal(matrix.cols, 108);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_version_type_and_order_reads_the_same),
        cmocka_unit_test(integers_and_half_floats_keep_their_values),
        cmocka_unit_test(a_feature_map_gives_its_descriptors_row_by_row),
        folder_test(a_batch_of_one_set_has_no_positions_and_is_no_matrix),
        cmocka_unit_test(an_oversize_header_and_an_archive_are_named),
        cmocka_unit_test(other_writers_headers_are_read),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(every_cut_and_a_later_version_are_refused),
        folder_test(a_written_file_is_what_numpy_writes),
        folder_test(a_matrix_without_rows_keeps_its_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
