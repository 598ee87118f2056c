#include "results/quantity.h"

#include "formats/table.h"

const gsc_quantity gsc_quantities[] = {
    {"map", "Test mAP", "test mAP", 4, GSC_ON_TEST, .by_class = "ap"},
    {"map_area", "Test mAP by area", "test mAP by area", 4, GSC_ON_TEST, .by_class = "ap_area"},
    {"val_map", "Val mAP", "val mAP", 4, GSC_ON_VAL, .by_class = "val_ap"},
    {"accuracy", "Test accuracy", "test accuracy", 4, .split = GSC_ON_TEST},
    {"mean_class_accuracy", "Test mean class accuracy", "test mean class accuracy", 4, GSC_ON_TEST,
     .by_class = "recall"},
    {"val_accuracy", "Val accuracy", "val accuracy", 4, .split = GSC_ON_VAL},
    {"val_mean_class_accuracy", "Val mean class accuracy", "val mean class accuracy", 4,
     .split = GSC_ON_VAL},
    {"dictionary_size", "Dictionary size", "dictionary size", 0, .heading = "words"},
    {"found_gamma", "Gamma found", "gamma found", GSC_SHORTEST, .heading = "gamma"},
    {"mean_nonzeros", "Non-zeros per image", "non-zeros per test image", 1, GSC_ON_TEST,
     .heading = "non-zeros"},
    {"val_mean_nonzeros", "Non-zeros per val image", "non-zeros per val image", 1, GSC_ON_VAL,
     .heading = "val non-zeros"},
    {"mean_bytes", "Bytes per image", "bytes per test image", 1, GSC_ON_TEST, .heading = "bytes"},
    {"val_mean_bytes", "Bytes per val image", "bytes per val image", 1, GSC_ON_VAL,
     .heading = "bytes"},
    {"c", "C", "C", GSC_SHORTEST, .heading = "C"},
    {"skipped_images", "Images skipped", "images skipped", 0, .heading = "skipped"},
    {"val_error", "Share of energy left", "share of energy left", 4, GSC_ON_VAL,
     .heading = "error"},
    {"seconds", "Seconds", "seconds", 1, .heading = "seconds"},
    {"dictionary_seconds", "Seconds to make the dictionary", "seconds to make the dictionary", 1,
     .heading = "seconds"},
    {"effective_lambda", "Effective lambda", "effective lambda", GSC_SHORTEST, .heading = "lambda"},
    {"effective_gamma", "Effective gamma", "effective gamma", GSC_SHORTEST, .heading = "gamma"},
    {.decimals = GSC_SHORTEST},
};

const gsc_quantity *gsc_quantity_of(const char *name) {
    const gsc_quantity *quantity = gsc_quantities;
    while (quantity->name && g_strcmp0(quantity->name, name) != 0)
        quantity++;
    return quantity;
}

bool gsc_names_a_score(const char *name) {
    const gsc_quantity *quantity = gsc_quantity_of(name);
    return quantity->name && !quantity->heading;
}

const char *gsc_on_val(const char *name) {
    g_autofree char *twin = g_strconcat("val_", name, NULL);
    return gsc_quantity_of(twin)->name;
}
