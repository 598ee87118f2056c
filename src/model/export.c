#include "model/export.h"

#include "classify/compression.h"
#include "core/matrix.h"
#include "formats/npy.h"
#include "formats/text.h"
#include "kernels/cpu.h"
#include "storage/output_folder.h"
#include "system/file.h"

#define MANIFEST_FILE "encoding.json"
#define CLASSES_FILE "classes.txt"
#define MODEL_CLASSES_FILE "model_classes.txt"
#define LEVELS_FILE "levels.npy"

enum { FORMAT = 1 };

/* A split's files. After these comes one for each class. Those from LABELS on need labels. */
enum { BYTES, IDS, VECTORS, SCORES, LABELS, LIBSVM, FIRST_CLASS };

static size_t file_count(const gsc_export *job) {
    return job->paths ? LABELS
                      : FIRST_CLASS + (job->per_class ? job->checked->dataset->class_count : 0);
}

static char *split_path(const char *folder, gsc_split split, size_t file) {
    static const char *const endings[] = {"_vectors.bin", "_ids.txt",    "_vectors.npy",
                                          "_scores.npy",  "_labels.npy", ".libsvm"};
    if (split == GSC_NO_SPLIT)
        return g_build_filename(folder, endings[file] + 1, NULL);
    g_autofree char *name =
        file < FIRST_CLASS
            ? g_strconcat(gsc_split_name(split), endings[file], NULL)
            : g_strdup_printf("%s_class_%zu.libsvm", gsc_split_name(split), file - FIRST_CLASS + 1);
    return g_build_filename(folder, name, NULL);
}

static void append_line(GString *text, const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1), *line = gsc_text_flat(valid);
    g_string_append_printf(text, "%s\n", line);
}

/* Returns room for that many more bytes. */
static void *grow(GString *bytes, size_t size) {
    g_string_set_size(bytes, bytes->len + size);
    return bytes->str + bytes->len - size;
}

/* The number, from 1, of the one class that an item holds. It is 0 for none or several. */
static int sole_class(const gsc_item *item, size_t classes) {
    size_t held = 0, last = 0;
    for (size_t k = 0; k < classes; k++)
        if (item->labels[k] > 0) {
            held++;
            last = k;
        }
    return held == 1 ? (int)last + 1 : 0;
}

/* The length of a row, in a file that is an array, and otherwise a number of classes. */
static size_t width_of(const gsc_export *job, size_t file) {
    if (file >= LABELS)
        return job->checked->dataset->class_count;
    return file == VECTORS ? job->model->summary.vector_size : job->model->summary.class_count;
}

/* LIBSVM's "INDEX:VALUE ...", whose indices start at 1 and whose values read back exactly. */
static char *features_of(gsc_vector vector) {
    GString *text = g_string_new(NULL);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t k = 0; k < vector.count; k++)
        if (vector.values[k] != 0)
            g_string_append_printf(
                text, " %zu:%s", gsc_vector_index(vector, k) + 1,
                g_ascii_formatd(digits, sizeof digits, "%.9g", vector.values[k]));
    return g_string_free(text, false);
}

/* Adds the batch's image `i` to the bytes of a file. `item` is NULL if it has no labels. */
static void append_image(const gsc_export *job, const gsc_prediction *p, size_t i,
                         const gsc_item *item, const char *features, size_t file, GString *bytes) {
    const gsc_compression *compression = &job->model->compression;
    const gsc_vector vector = p->batch.rows[i];
    const size_t width = width_of(job, file);
    if (file == IDS)
        append_line(bytes, item ? item->id : job->paths[p->first + i]);
    else if (file == BYTES)
        gsc_pack_vector(compression, vector,
                        grow(bytes, gsc_pack_vector(compression, vector, NULL)));
    else if (file == VECTORS)
        gsc_vector_to_dense(vector, grow(bytes, width * sizeof(float)), width);
    else if (file == SCORES)
        g_string_append_len(bytes, (const char *)gsc_matrix_row(p->scores, i),
                            (gssize)(width * sizeof(float)));
    else if (file == LABELS)
        for (size_t k = 0; k < width; k++)
            *(float *)grow(bytes, sizeof(float)) = item->labels[k];
    else if (file == LIBSVM || item->labels[file - FIRST_CLASS])
        g_string_append_printf(
            bytes, "%d%s\n",
            file == LIBSVM ? sole_class(item, width) : item->labels[file - FIRST_CLASS], features);
}

/* `paths` has the split's files, and `items` is NULL or has the batch's. */
static bool append_batch(const gsc_export *job, const gsc_prediction *p, const gsc_item *items,
                         char **paths, GError **error) {
    g_auto(GStrv) features = g_new0(char *, p->batch.count + 1);
    for (size_t i = 0; items && i < p->batch.count; i++)
        features[i] = features_of(p->batch.rows[i]);
    for (size_t file = job->bytes ? BYTES : IDS; paths[file]; file++) {
        g_autoptr(GString) bytes = g_string_new(NULL);
        for (size_t i = 0; i < p->batch.count; i++)
            append_image(job, p, i, items ? items + i : NULL, features[i], file, bytes);
        if (!gsc_file_append(paths[file], (gsc_file_part){bytes->str, bytes->len}, error))
            return false;
    }
    return true;
}

static bool write_shapes(const gsc_export *job, char **paths, size_t rows, GError **error) {
    for (size_t file = VECTORS; paths[file] && file <= LABELS; file++)
        if (!gsc_npy_write_shape(paths[file], rows, width_of(job, file), error))
            return false;
    return true;
}

static bool write_split(gsc_export *job, gsc_split split, const char *folder, GError **error) {
    const gsc_dataset *dataset = job->paths ? NULL : job->checked->dataset;
    const gsc_item *items =
        dataset ? dataset->items + gsc_dataset_split(dataset, split).first : NULL;
    const gsc_image_list images = dataset ? gsc_checked_images(job->checked, split)
                                          : (gsc_image_list){(const char *const *)job->paths,
                                                             .count = g_strv_length(job->paths)};
    g_auto(GStrv) paths = g_new0(char *, file_count(job) + 1);
    for (size_t file = 0; file < file_count(job); file++)
        paths[file] = split_path(folder, split, file);
    g_auto(gsc_prediction) p = {0};
    gsc_prediction_start(&p, job->context, job->model, dataset ? gsc_split_name(split) : "encode",
                         images, job->skips && !dataset);
    bool done = gsc_file_write(paths[IDS], NULL, 0, error) && write_shapes(job, paths, 0, error);
    while (done && gsc_prediction_next(&p))
        done = append_batch(job, &p, items ? items + p.first : NULL, paths, error);
    job->written[split] = p.earlier;
    return done && gsc_prediction_finish(&p, error) && write_shapes(job, paths, p.earlier, error) &&
           (!dataset || gsc_encoding_check(&p.encoding, split, error));
}

/* Writes the names to a file, one on each line, and adds their exact text to a manifest's list. */
static bool write_names(const char *folder, const char *file, char **names, json_t *list,
                        GError **error) {
    g_autofree char *path = g_build_filename(folder, file, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (; *names; names++) {
        json_array_append_new(list, json_string(*names));
        append_line(text, *names);
    }
    return gsc_file_write(path, &(gsc_file_part){text->str, text->len}, 1, error);
}

static bool writes_levels(const gsc_export *job) {
    return job->bytes && job->model->compression.options.bits;
}

/* What a reader of the packed vectors needs. */
static bool describe_packing(const char *folder, const gsc_export *job, json_t *manifest,
                             GError **error) {
    const gsc_compression *compression = &job->model->compression;
    json_object_set_new(manifest, "bits", gsc_json_size(compression->options.bits));
    json_object_set_new(manifest, "sparse", json_boolean(gsc_stores_indices(compression)));
    g_autofree char *path = g_build_filename(folder, LEVELS_FILE, NULL);
    return !writes_levels(job) || gsc_npy_write(path, compression->levels, error);
}

static bool write_contents(const char *folder, gsc_export *job, GError **error) {
    const gsc_model *model = job->model;
    json_t *images = json_object(), *classes = json_array(), *model_classes = json_array();
    g_autoptr(json_t) manifest =
        json_pack("{sisssssOsosososo}", "format", FORMAT, "version", gsc_version(), "kernel",
                  gsc_kernel_names[job->context->kernel], "model_checksum",
                  json_object_get(model->arrays.metadata, "checksum"), "words",
                  gsc_json_size(model->summary.vector_size), "images", images, "classes", classes,
                  "model_classes", model_classes);
    for (gsc_split split = job->first; split <= job->last; split++) {
        if (!write_split(job, split, folder, error))
            return false;
        json_object_set_new(images, job->paths ? "unlabelled" : gsc_split_name(split),
                            gsc_json_size(job->written[split]));
    }
    g_autofree char *path = g_build_filename(folder, MANIFEST_FILE, NULL);
    return (job->paths ||
            write_names(folder, CLASSES_FILE, job->checked->dataset->classes, classes, error)) &&
           write_names(folder, MODEL_CLASSES_FILE, model->classes, model_classes, error) &&
           (!job->bytes || describe_packing(folder, job, manifest, error)) &&
           gsc_json_write(path, manifest, error);
}

static bool prepare(const gsc_export *job, gsc_output_folder folder, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, MANIFEST_FILE, MODEL_CLASSES_FILE,
                            job->paths ? NULL : CLASSES_FILE, NULL);
    if (writes_levels(job))
        g_strv_builder_add(builder, LEVELS_FILE);
    for (gsc_split split = job->first; split <= job->last; split++)
        for (size_t file = job->bytes ? BYTES : IDS; file < file_count(job); file++) {
            g_autofree char *name = split_path("", split, file);
            g_strv_builder_add(builder, name);
        }
    g_auto(GStrv) names = g_strv_builder_end(builder);
    gsc_dataset listed = {.item_count = job->paths ? g_strv_length(job->paths) : 0, .listed = true};
    const gsc_checked_dataset unlabelled = {.dataset = &listed, .paths = (const char **)job->paths};
    return gsc_checked_admits_output(job->paths ? &unlabelled : job->checked, folder.path, error) &&
           gsc_output_prepare(folder, (const char *const *)names, error);
}

static void warn_of_label_0(const gsc_export *job) {
    const gsc_dataset *dataset = job->checked->dataset;
    size_t count = 0;
    for (const gsc_item *item = dataset->items; item < dataset->items + dataset->item_count; item++)
        count += item->split >= job->first && item->split <= job->last &&
                 !sole_class(item, dataset->class_count);
    if (count)
        gsc_warn(job->context,
                 "images with no class or several have the LIBSVM label 0: %zu; --per-class adds "
                 "a two-class file for each class",
                 count);
}

bool gsc_export_write(gsc_export *job, const char *folder, GError **error) {
    const gsc_output_folder output = {folder, "encode"};
    if (!prepare(job, output, error))
        return false;
    if (!job->per_class && !job->paths)
        warn_of_label_0(job);
    g_auto(gsc_output) out = {.folder = output, .context = job->context};
    return gsc_output_open(&out, error) && write_contents(out.staging, job, error) &&
           gsc_output_finish(&out, MANIFEST_FILE, error);
}
