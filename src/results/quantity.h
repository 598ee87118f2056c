/* The numbers that a result holds. Everywhere, a quantity is named by its field in result.json, or
 * by a config key. */
#pragma once

#include <stdbool.h>

typedef enum { GSC_ON_TRAIN, GSC_ON_VAL, GSC_ON_TEST, GSC_ON_COUNT } gsc_measured_on;

typedef struct {
    const char *name;
    const char *label; /* for an axis or a card */
    const char *words; /* within a sentence */
    int decimals;      /* for people, or GSC_SHORTEST */
    gsc_measured_on split;
    const char *heading;  /* of a column, or NULL for a score, whose words serve */
    const char *by_class; /* the field with each class's value, if the quantity is their mean */
} gsc_quantity;

/* The last has no name. */
extern const gsc_quantity gsc_quantities[];

/* For any other name, such as a key, it is that last one. */
const gsc_quantity *gsc_quantity_of(const char *name);

/* Whether it is an AP or an accuracy. */
bool gsc_names_a_score(const char *name);

/* The same quantity on val, such as "val_map" for "map", or NULL. */
const char *gsc_on_val(const char *name);
