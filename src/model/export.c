#include "model/export.h"

#include "classify/compression.h"
#include "formats/libsvm.h"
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

/* A split's files. After these comes one for each class. */
enum { IDS, VECTORS, LABELS, SCORES, BYTES, LIBSVM, FIRST_CLASS };

static size_t file_count(const gsc_export *job) {
    return FIRST_CLASS + (job->per_class ? job->checked->dataset->class_count : 0);
}

static char *split_path(const char *folder, gsc_split split, size_t file) {
    static const char *const endings[] = {"_ids.txt",    "_vectors.npy", "_labels.npy",
                                          "_scores.npy", "_vectors.bin", ".libsvm"};
    g_autofree char *name =
        file < FIRST_CLASS
            ? g_strconcat(gsc_split_name(split), endings[file], NULL)
            : g_strdup_printf("%s_class_%zu.libsvm", gsc_split_name(split), file - FIRST_CLASS + 1);
    return g_build_filename(folder, name, NULL);
}

static bool write_lines(const char *path, const char *const *names, size_t count, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *valid = g_utf8_make_valid(names[i], -1), *line = gsc_text_flat(valid);
        g_string_append_printf(text, "%s\n", line);
    }
    return gsc_file_write(path, &(gsc_file_part){text->str, text->len}, 1, error);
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

/* Some of a data set's items. */
typedef struct {
    const gsc_item *items;
    size_t count, classes;
} part;

static bool write_ids(const part *p, const char *path, GError **error) {
    g_autofree const char **ids = g_new(const char *, p->count);
    for (size_t i = 0; i < p->count; i++)
        ids[i] = p->items[i].id;
    return write_lines(path, ids, p->count, error);
}

static bool write_labels(const part *p, const char *path, GError **error) {
    g_autofree float *labels = g_new(float, p->count * p->classes);
    for (size_t i = 0; i < p->count; i++)
        for (size_t k = 0; k < p->classes; k++)
            labels[i * p->classes + k] = p->items[i].labels[k];
    return gsc_npy_write(path, (gsc_view){labels, p->count, p->classes}, error);
}

static int libsvm_label(const gsc_item *item, size_t classes, size_t file) {
    if (file == LIBSVM)
        return sole_class(item, classes);
    return item->labels[file - FIRST_CLASS] ? item->labels[file - FIRST_CLASS]
                                            : GSC_LIBSVM_LEFT_OUT;
}

static bool append_dense(gsc_vectors vectors, const char *path, GError **error) {
    g_auto(gsc_matrix) dense = {0};
    if (!gsc_try(error, gsc_matrix_new, &dense, vectors.count, vectors.size))
        return false;
    for (size_t i = 0; i < vectors.count; i++)
        gsc_vector_to_dense(vectors.rows[i], dense.data + i * dense.cols, dense.cols);
    const gsc_file_part bytes = {dense.data, dense.rows * dense.cols * sizeof(float)};
    return gsc_file_append(path, bytes, error);
}

static bool append_bytes(const gsc_compression *compression, gsc_vectors vectors, const char *path,
                         GError **error) {
    size_t size = 0;
    for (size_t i = 0; i < vectors.count; i++)
        size += gsc_pack_vector(compression, vectors.rows[i], NULL);
    g_autofree uint8_t *bytes = g_malloc(size);
    for (size_t i = 0, at = 0; i < vectors.count; i++)
        at += gsc_pack_vector(compression, vectors.rows[i], bytes + at);
    return gsc_file_append(path, (gsc_file_part){bytes, size}, error);
}

/* `paths` has the split's files, and `items` those of the vectors. */
static bool append_batch(gsc_vectors vectors, const gsc_item *items, size_t classes, char **paths,
                         GError **error) {
    g_auto(GStrv) features = gsc_libsvm_features(vectors);
    g_autofree int *labels = g_new(int, vectors.count);
    for (size_t file = LIBSVM; paths[file]; file++) {
        for (size_t i = 0; i < vectors.count; i++)
            labels[i] = libsvm_label(&items[i], classes, file);
        if (!gsc_libsvm_append(paths[file], labels, features, error))
            return false;
    }
    return append_dense(vectors, paths[VECTORS], error);
}

static bool write_split(const gsc_export *job, gsc_split split, const char *folder,
                        GError **error) {
    const gsc_dataset *dataset = job->checked->dataset;
    const gsc_item_range range = gsc_dataset_split(dataset, split);
    const part p = {dataset->items + range.first, range.count, dataset->class_count};
    g_auto(GStrv) paths = g_new0(char *, file_count(job) + 1);
    for (size_t file = 0; file < file_count(job); file++)
        paths[file] = split_path(folder, split, file);

    const gsc_compression *compression = &job->model->compression;
    g_auto(gsc_prediction) prediction = {0};
    if (!gsc_npy_write(paths[VECTORS], (gsc_view){NULL, p.count, gsc_compressed_size(compression)},
                       error) ||
        !gsc_prediction_start(&prediction, job->context, job->model, gsc_split_name(split),
                              gsc_checked_images(job->checked, split), error))
        return false;
    while (gsc_prediction_next(&prediction))
        if (!append_batch(prediction.batch, p.items + prediction.first, p.classes, paths, error) ||
            (job->bytes && !append_bytes(compression, prediction.batch, paths[BYTES], error)))
            return false;
    return gsc_prediction_finish(&prediction, error) &&
           gsc_encoding_check(&prediction.encoding, split, error) &&
           write_ids(&p, paths[IDS], error) && write_labels(&p, paths[LABELS], error) &&
           gsc_npy_write(paths[SCORES], gsc_matrix_view(prediction.scores), error);
}

/* Writes the names to a file, one on each line, and adds their exact text to the manifest's list.
 */
static bool write_names(const char *folder, const char *file, char **names, json_t *list,
                        GError **error) {
    g_autofree char *path = g_build_filename(folder, file, NULL);
    for (char **name = names; *name; name++)
        json_array_append_new(list, json_string(*name));
    return write_lines(path, (const char *const *)names, g_strv_length(names), error);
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

static bool write_contents(const char *folder, const gsc_export *job, GError **error) {
    const gsc_model *model = job->model;
    const gsc_dataset *dataset = job->checked->dataset;
    json_t *images = json_object(), *classes = json_array(), *model_classes = json_array();
    g_autoptr(json_t) manifest =
        json_pack("{sisssssOsosososo}", "format", FORMAT, "version", gsc_version(), "kernel",
                  gsc_kernel_names[job->context->kernel], "model_checksum",
                  json_object_get(model->arrays.metadata, "checksum"), "words",
                  gsc_json_size(gsc_compressed_size(&model->compression)), "images", images,
                  "classes", classes, "model_classes", model_classes);
    for (gsc_split split = job->first; split <= job->last; split++) {
        json_object_set_new(images, gsc_split_name(split),
                            gsc_json_size(gsc_dataset_split(dataset, split).count));
        if (!write_split(job, split, folder, error))
            return false;
    }
    g_autofree char *path = g_build_filename(folder, MANIFEST_FILE, NULL);
    return write_names(folder, CLASSES_FILE, dataset->classes, classes, error) &&
           write_names(folder, MODEL_CLASSES_FILE, model->classes, model_classes, error) &&
           (!job->bytes || describe_packing(folder, job, manifest, error)) &&
           gsc_json_write(path, manifest, error);
}

static bool prepare(const gsc_export *job, gsc_output_folder folder, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, MANIFEST_FILE, CLASSES_FILE, MODEL_CLASSES_FILE, NULL);
    if (writes_levels(job))
        g_strv_builder_add(builder, LEVELS_FILE);
    for (gsc_split split = job->first; split <= job->last; split++)
        for (size_t file = 0; file < file_count(job); file++) {
            g_autofree char *name = split_path("", split, file);
            if (file != BYTES || job->bytes)
                g_strv_builder_add(builder, name);
        }
    g_auto(GStrv) names = g_strv_builder_end(builder);
    return gsc_checked_admits_output(job->checked, folder.path, error) &&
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

bool gsc_export_write(const gsc_export *job, const char *folder, GError **error) {
    const gsc_output_folder output = {folder, "encode"};
    if (!prepare(job, output, error))
        return false;
    if (!job->per_class)
        warn_of_label_0(job);
    g_auto(gsc_output) out = {.folder = output, .context = job->context};
    return gsc_output_open(&out, error) && write_contents(out.staging, job, error) &&
           gsc_output_finish(&out, MANIFEST_FILE, error);
}
