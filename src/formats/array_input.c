#include "formats/array_input.h"

#include <math.h>

#include "core/matrix.h"
#include "formats/image_format.h"

static size_t channels_of(const gsc_input *array) {
    return array->axes == 3 ? array->shape[2] : 1;
}

static size_t count_of(const gsc_input *array) {
    return array->shape[0] * array->shape[1] * channels_of(array);
}

static char *shape_text(const gsc_input *array) {
    const size_t *shape = array->shape;
    return array->axes == 3 ? g_strdup_printf("%zu x %zu x %zu", shape[0], shape[1], shape[2])
                            : g_strdup_printf("%zu x %zu", shape[0], shape[1]);
}

bool gsc_array_check(const gsc_input *array, bool pixels, GError **error) {
    if ((size_t)array->type > GSC_FLOAT32)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "there is no type %d", (int)array->type);
    if (array->axes != 2 && array->axes != 3)
        return gsc_refuse(error, GSC_FAILURE_DATA, "an array needs 2 or 3 axes, not %zu",
                          array->axes);
    g_autofree char *shape = shape_text(array);
    const double area = (double)array->shape[0] * (double)array->shape[1];
    const size_t channels = channels_of(array);
    if (pixels && (channels < GSC_GREY || channels > GSC_RGB_ALPHA))
        return gsc_refuse(error, GSC_FAILURE_DATA,
                          "the shape is %s, but pixels are height x width, or height x width x 1 "
                          "to 4 channels",
                          shape);
    if (pixels && (area == 0 || area > GSC_IMAGE_PIXEL_LIMIT))
        return gsc_refuse(error, GSC_FAILURE_DATA,
                          "the shape is %s, but an image has from 1 to %d pixels", shape,
                          GSC_IMAGE_PIXEL_LIMIT);
    if (area * (double)channels > (double)(G_MAXSSIZE / sizeof(float)))
        return gsc_refuse(error, GSC_FAILURE_DATA, "the shape %s is too large", shape);
    return array->values || !count_of(array) ||
           gsc_refuse(error, GSC_FAILURE_USAGE, "it has neither a path nor values");
}

static bool copy_pixels(const gsc_image_file *file, gsc_image_need need G_GNUC_UNUSED,
                        gsc_raster *raster, GError **error) {
    const gsc_input *array = file->array;
    memcpy(raster->samples, array->values,
           file->width * file->height * gsc_raster_pixel_size(raster));
    for (size_t i = 0; i < count_of(array); i++)
        if (isfinite(gsc_value_at(array->type, array->values, i)))
            return true;
    return gsc_refuse(error, GSC_FAILURE_DATA, "%s: the pixels hold NaN or infinity, and no number",
                      file->path);
}

bool gsc_image_open_input(gsc_image_file *file, const gsc_input *input, const char *name,
                          const gsc_hash *expected, GError **error) {
    static const gsc_image_format format = {"array", .decode = copy_pixels};
    if (!input || input->path)
        return gsc_image_open(file, name, expected, error);
    *file = (gsc_image_file){name,
                             .array = input,
                             .format = &format,
                             input->shape[1],
                             input->shape[0],
                             .deep = input->type != GSC_UINT8,
                             {.channels = channels_of(input), input->type}};
    return gsc_array_check(input, true, error) || gsc_blame(error, "%s: ", name);
}

gsc_npy_descriptors gsc_array_shape(const gsc_input *array, bool channels_first) {
    const size_t *shape = array->shape;
    if (array->axes == 2)
        return (gsc_npy_descriptors){.values = {NULL, shape[0], shape[1]}};
    const size_t height = shape[channels_first], width = shape[channels_first + 1];
    return (gsc_npy_descriptors){
        {NULL, height * width, shape[channels_first ? 0 : 2]}, height, width};
}

bool gsc_array_to_descriptors(const gsc_input *array, bool channels_first,
                              gsc_npy_descriptors *descriptors, GError **error) {
    *descriptors = gsc_array_shape(array, channels_first);
    const size_t rows = descriptors->values.rows, cols = descriptors->values.cols;
    const bool transposed = channels_first && array->axes == 3;
    if (!gsc_try(error, gsc_matrix_new, &descriptors->values, rows, cols))
        return false;
    for (size_t i = 0; i < rows; i++)
        for (size_t k = 0; k < cols; k++)
            gsc_matrix_row(descriptors->values, i)[k] =
                gsc_value_at(array->type, array->values, transposed ? k * rows + i : i * cols + k);
    return gsc_view_is_finite(gsc_matrix_view(descriptors->values)) ||
           gsc_refuse(error, GSC_FAILURE_DATA, "the descriptors hold NaN or infinity");
}
