/* A .npy file is a magic string, a version, the length of the header, the header, and the values.
 * The header is a Python dictionary, padded so that the values start at a multiple of 64 bytes:
 *
 *     {'descr': '<f4', 'fortran_order': False, 'shape': (3, 2), }
 */
#include "formats/npy.h"

#include <math.h>
#include <string.h>

#include "core/matrix.h"
#include "formats/binary.h"
#include "system/file.h"

#define MAGIC "\x93NUMPY"
#define OWN_BYTE_ORDER (G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>')

enum { MAGIC_SIZE = 6, HEADER_LIMIT = UINT16_MAX, CHUNK = 4096, AXIS_LIMIT = 4, MAP_AXES = 3 };

typedef struct {
    gsc_binary_type type;
    bool by_column;
    size_t axes, shape[AXIS_LIMIT]; /* `axes` may be above the limit */
    char shape_text[128];           /* for messages */
} npy_format;

static bool refuse(GError **error, const char *name, const char *cause) {
    return gsc_refuse(error, GSC_FAILURE_DATA, "%s: %s", name, cause);
}

/* `header` starts as zeros. */
static bool read_header(FILE *file, const char *name, char header[HEADER_LIMIT + 1],
                        GError **error) {
    unsigned char start[MAGIC_SIZE + 2] = {0};
    if (fread(start, sizeof start, 1, file) != 1 || memcmp(start, MAGIC, MAGIC_SIZE) != 0)
        return refuse(
            error, name,
            memcmp(start, "PK\3\4", 4) == 0
                ? "this is a ZIP archive, as numpy.savez and torch.save write; use numpy.save"
                : "not a NumPy .npy file");
    const int version = start[MAGIC_SIZE];
    if (version < 1 || version > 3)
        return gsc_refuse(error, GSC_FAILURE_DATA, "%s: .npy version %d is not one of 1 to 3", name,
                          version);
    uint32_t stored = 0;
    const bool has_length = fread(&stored, version == 1 ? 2 : 4, 1, file) == 1;
    const size_t length = has_length ? GUINT32_FROM_LE(stored) : 0;
    if (length > HEADER_LIMIT)
        return gsc_refuse(error, GSC_FAILURE_DATA,
                          "%s: the .npy header has %zu bytes, and the limit is %d", name, length,
                          HEADER_LIMIT);
    return (has_length && fread(header, 1, length, file) == length) ||
           refuse(error, name, "the .npy header is cut short");
}

/* Matches `pattern` against the value of `key`, and returns its first group, or NULL. */
static char *header_value(const char *header, const char *key, const char *pattern) {
    g_autofree char *whole = g_strdup_printf("['\"]%s['\"]\\s*:\\s*%s", key, pattern);
    g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, header, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* A type is a byte order, a letter for the kind of number, and its size in bytes. */
static bool parse_type(const char *text, gsc_binary_type *type) {
    if (!g_regex_match_simple("^([<>][iu][248]|[<>]f[248]|[<>|][biu]1)$", text, 0, 0))
        return false;
    *type = (gsc_binary_type){GSC_BINARY_UNSIGNED, (size_t)(text[2] - '0'), text[0] == '>'};
    if (text[1] == 'i' || text[1] == 'f')
        type->kind = text[1] == 'i' ? GSC_BINARY_SIGNED : GSC_BINARY_FLOAT;
    return true;
}

/* Python 2 wrote an L after each size. */
static void parse_shape(npy_format *format, char *rest) {
    g_strlcpy(format->shape_text, rest, sizeof format->shape_text);
    for (; *(rest += strspn(rest, "L, ")); format->axes++) {
        const size_t size = g_ascii_strtoull(rest, &rest, 10);
        if (format->axes < AXIS_LIMIT)
            format->shape[format->axes] = size;
    }
}

static bool read_format(FILE *file, const char *name, npy_format *format, GError **error) {
    char header[HEADER_LIMIT + 1] = "";
    if (!read_header(file, name, header, error))
        return false;
    g_autofree char *type = header_value(header, "descr", "['\"]([!-~]*?)['\"]");
    g_autofree char *order = header_value(header, "fortran_order", "(True|False)");
    g_autofree char *shape = header_value(header, "shape", "\\(([0-9L, ]*)\\)");
    if (!type || !order || !shape)
        return refuse(error, name, "the .npy header does not describe an array of numbers");
    format->by_column = order[0] == 'T';
    parse_shape(format, shape);
    return parse_type(type, &format->type) ||
           gsc_refuse(error, GSC_FAILURE_DATA,
                      "%s: the values are of type '%s'; save them as integers, or as floats of up "
                      "to 64 bits",
                      name, type);
}

/* Call this before allocating, so that a damaged shape cannot ask for more than the file holds. */
static bool check_size(const npy_format *format, size_t available, const char *name,
                       GError **error) {
    size_t needed = format->type.size;
    bool enough = true;
    for (size_t axis = 0; axis < format->axes; axis++)
        enough = enough && g_size_checked_mul(&needed, needed, format->shape[axis]);
    enough = enough && needed <= available;
    return (enough && needed == available) ||
           gsc_refuse(error, GSC_FAILURE_DATA, "%s: the file is %s for its shape, (%s)", name,
                      enough ? "too long" : "cut short: it is too small", format->shape_text);
}

/* Steps through an array's indices in the order of the file, and follows where each value belongs
 * in the matrix. */
typedef struct {
    size_t index[AXIS_LIMIT];
    size_t steps[AXIS_LIMIT]; /* in the matrix, for one step along each axis */
    size_t place;
} cursor;

/* The axis `columns` runs along a row of the matrix, and the others count its rows. */
static cursor start_cursor(const npy_format *format, size_t columns) {
    cursor at = {0};
    for (size_t axis = format->axes, step = format->shape[columns]; axis--;) {
        at.steps[axis] = axis == columns ? 1 : step;
        step *= axis == columns ? 1 : format->shape[axis];
    }
    return at;
}

static inline void advance(cursor *at, const npy_format *format) {
    for (size_t i = 0; i < format->axes; i++) {
        const size_t axis = format->by_column ? i : format->axes - 1 - i;
        at->place += at->steps[axis];
        if (++at->index[axis] < format->shape[axis])
            return;
        at->place -= at->index[axis] * at->steps[axis];
        at->index[axis] = 0;
    }
}

static bool read_values(FILE *file, const npy_format *format, size_t columns, gsc_matrix matrix) {
    const size_t total = matrix.rows * matrix.cols;
    const gsc_binary_type type = format->type;
    const bool in_order = !format->by_column && columns == format->axes - 1;
    if (in_order && type.kind == GSC_BINARY_FLOAT && type.size == sizeof(float) &&
        type.big_endian == (G_BYTE_ORDER == G_BIG_ENDIAN))
        return fread(matrix.data, sizeof(float), total, file) == total;
    cursor at = start_cursor(format, columns);
    for (size_t first = 0; first < total; first += CHUNK) {
        uint8_t bytes[CHUNK * sizeof(double)];
        float values[CHUNK];
        const size_t count = gsc_min(CHUNK, total - first);
        if (fread(bytes, type.size, count, file) != count)
            return false;
        gsc_binary_to_floats(type, bytes, count, in_order ? matrix.data + first : values);
        for (size_t i = 0; !in_order && i < count; i++, advance(&at, format))
            matrix.data[at.place] = values[i];
    }
    return true;
}

static bool check_finite(const npy_format *format, size_t columns, gsc_matrix matrix,
                         const char *name, GError **error) {
    if (gsc_view_is_finite(gsc_matrix_view(matrix)))
        return true;
    cursor at = start_cursor(format, columns);
    while (isfinite(matrix.data[at.place]))
        advance(&at, format);
    g_autoptr(GString) index = g_string_new(NULL);
    for (size_t axis = 0; axis < format->axes; axis++)
        g_string_append_printf(index, "%s%zu", axis ? ", " : "", at.index[axis]);
    return gsc_refuse(error, GSC_FAILURE_DATA, "%s: the value at [%s] is %s", name, index->str,
                      isnan(matrix.data[at.place]) ? "NaN" : "infinite, or too large for float32");
}

/* Reads the rest of a file of `size` bytes. The axis `columns` gives the columns of the matrix. */
static bool read_matrix(FILE *file, size_t size, const npy_format *format, size_t columns,
                        const char *name, gsc_matrix *result, GError **error) {
    if (!check_size(format, size - (size_t)ftello(file), name, error))
        return false;
    size_t rows = 1;
    for (size_t axis = 0; axis < format->axes; axis++)
        rows *= axis == columns ? 1 : format->shape[axis];
    if (!gsc_try(error, gsc_matrix_new, result, rows, format->shape[columns]))
        return gsc_blame(error, "%s: ", name);
    if ((read_values(file, format, columns, *result) || gsc_file_refuse(error, "read", name)) &&
        check_finite(format, columns, *result, name, error))
        return true;
    gsc_matrix_free(result);
    return false;
}

bool gsc_npy_read(const char *path, gsc_matrix *matrix, GError **error) {
    *matrix = (gsc_matrix){0};
    size_t size = 0;
    g_autoptr(FILE) file = gsc_file_open(path, &size, error);
    npy_format format = {0};
    if (!file || !read_format(file, path, &format, error))
        return false;
    if (format.axes != 2)
        return gsc_refuse(error, GSC_FAILURE_DATA,
                          "%s: the shape is (%s), and a matrix needs two dimensions", path,
                          format.shape_text);
    return read_matrix(file, size, &format, 1, path, matrix, error);
}

/* 1 x N x n is a batch of one set of descriptors, unless it is a map with one channel. */
bool gsc_npy_parse(const void *bytes, size_t size, const char *name, bool channels_first,
                   gsc_npy_descriptors *descriptors, GError **error) {
    *descriptors = (gsc_npy_descriptors){0};
    g_autoptr(FILE) file = fmemopen((void *)bytes, size, "rb");
    npy_format format = {0};
    if (!file)
        return gsc_file_refuse(error, "read", name);
    if (!read_format(file, name, &format, error))
        return false;
    const size_t first = format.axes > (channels_first ? MAP_AXES : 2) && format.shape[0] == 1;
    const bool is_map = format.axes == first + MAP_AXES;
    if (!is_map && format.axes != 2 + first && format.axes != 1)
        return gsc_refuse(
            error, GSC_FAILURE_DATA,
            "%s: the shape is (%s), but one image needs a vector, N x n descriptors or "
            "an H x W x C feature map",
            name, format.shape_text);
    const size_t columns = is_map && channels_first ? first : format.axes - 1;
    if (!read_matrix(file, size, &format, columns, name, &descriptors->values, error))
        return false;
    if (is_map) {
        descriptors->height = format.shape[first + channels_first];
        descriptors->width = format.shape[first + channels_first + 1];
    }
    return true;
}

void gsc_npy_descriptors_clear(gsc_npy_descriptors *descriptors) {
    gsc_matrix_free(&descriptors->values);
}

/* The largest shape fits in 128 bytes, so every header has the same size. */
static GString *header_of(size_t rows, size_t cols) {
    enum { START_SIZE = MAGIC_SIZE + 4, TEXT_SIZE = 128 - START_SIZE };
    GString *header = g_string_new_len(MAGIC "\1\0\0", START_SIZE);
    header->str[MAGIC_SIZE + 2] = TEXT_SIZE;
    g_autofree char *fields =
        g_strdup_printf("{'descr': '%cf4', 'fortran_order': False, 'shape': (%zu, %zu), }",
                        OWN_BYTE_ORDER, rows, cols);
    g_string_append_printf(header, "%-*s\n", TEXT_SIZE - 1, fields);
    return header;
}

bool gsc_npy_write(const char *path, gsc_view matrix, GError **error) {
    g_autoptr(GString) header = header_of(matrix.rows, matrix.cols);
    const gsc_file_part parts[] = {{header->str, header->len},
                                   {matrix.data, matrix.rows * matrix.cols * sizeof(float)}};
    return gsc_file_write(path, parts, G_N_ELEMENTS(parts), error);
}

bool gsc_npy_write_shape(const char *path, size_t rows, size_t cols, GError **error) {
    g_autoptr(GString) header = header_of(rows, cols);
    g_autoptr(FILE) file = fopen(path, rows ? "r+be" : "wbe");
    return (file && fwrite(header->str, header->len, 1, file) == 1 && fflush(file) == 0) ||
           gsc_file_refuse(error, "write", path);
}
