/* A data set's images, for descriptors that are computed elsewhere. */
#include "api/call.h"
#include "core/error.h"
#include "formats/image.h"
#include "inputs/checked_dataset.h"

struct gsc_collection {
    gsc_checked_dataset checked;
};

static bool open_images(gsc_checked_dataset *checked, const gsc_context *context,
                        const gsc_config *config, GError **error) {
    gsc_config of_images = gsc_config_defaults();
    of_images.dataset = config->dataset;
    of_images.image = config->image;
    if (!gsc_checked_find(checked, config->dataset.path, &of_images, error))
        return false;
    checked->keeps_unlabelled = true;
    memset(checked->optional, true, sizeof checked->optional);
    return gsc_checked_extend(checked, context, GSC_SPLIT_TEST, error) &&
           gsc_checked_complete(checked, context, &checked->config, error);
}

gsc_status gsc_collection_open(gsc_collection **collection, const gsc_settings *settings,
                               const gsc_work_options *options, gsc_error *error) {
    g_autoptr(GError) failure = NULL;
    g_auto(gsc_call) call = {0};
    *collection = g_new0(gsc_collection, 1);
    if (!gsc_call_start(&call, NULL, 0, options, &failure) ||
        !open_images(&(*collection)->checked, &call.context, &settings->config, &failure))
        g_clear_pointer(collection, gsc_collection_free);
    return gsc_status_of(&call, failure, error);
}

void gsc_collection_free(gsc_collection *collection) {
    if (collection)
        gsc_checked_clear(&collection->checked);
    g_free(collection);
}

const char *gsc_collection_id(const gsc_collection *collection, size_t index, const char **hash) {
    const gsc_checked_dataset *checked = &collection->checked;
    *hash = index < checked->count ? checked->hashes[index].hex : NULL;
    return *hash ? checked->dataset->items[index].id : NULL;
}

gsc_status gsc_collection_read(const gsc_collection *collection, size_t index, gsc_input *pixels,
                               gsc_error *error) {
    const gsc_checked_dataset *checked = &collection->checked;
    g_autoptr(GError) failure = NULL;
    g_auto(gsc_image_file) file = {0};
    gsc_picture picture = {0};
    if (index >= checked->count)
        return GSC_FAIL(error, GSC_INVALID, "there is no image %zu", index);
    if (gsc_image_open(&file, checked->paths[index], &checked->hashes[index], &failure))
        gsc_image_decode_picture(&file, checked->config.image.scale, MAX(file.width, file.height),
                                 &picture, &failure);
    *pixels = (gsc_input){
        NULL, picture.pixels, GSC_UINT8, 3, {picture.height, picture.width, GSC_PICTURE_CHANNELS}};
    return gsc_status_of(NULL, failure, error);
}
