/* The splits that are drawn for a data set that lacks them. */
#include "core/random.h"
#include "dataset/draw_splits.h"
#include "support/check.h"

enum { ITEMS = 1000, CLASSES = 5 };

/* Class k is in about one image in 2, 4, 8, 16 or 32, whatever else is in it. */
static bool holds(size_t item, size_t class) {
    gsc_random random = gsc_random_stream(class, item);
    return gsc_random_below(&random, (size_t)2 << class) == 0;
}

/* Writes each item's split as a digit. */
static void draw(uint64_t seed, bool backwards, size_t count, char *splits) {
    const gsc_dataset_options options = {.val_share = 0.1, .test_share = 0.3, .split_seed = seed};
    g_autoptr(gsc_dataset) dataset = g_new(gsc_dataset, 1);
    *dataset = (gsc_dataset){g_strsplit("a b c d e", " ", 0), CLASSES, g_new(gsc_item, count),
                             count, .labels = g_new(int8_t, count * CLASSES)};
    for (size_t step = 0; step < count; step++) {
        const size_t i = backwards ? count - 1 - step : step;
        int8_t *labels = dataset->labels + step * CLASSES;
        dataset->items[step] = (gsc_item){g_strdup_printf("%zu", i), NULL, GSC_SPLIT_TRAIN, labels};
        for (size_t k = 0; k < CLASSES; k++)
            labels[k] = holds(i, k) ? 1 : -1;
    }
    gsc_draw_shares(dataset, &options);
    for (const gsc_item *item = dataset->items; item < dataset->items + count; item++)
        splits[strtoul(item->id, NULL, 10)] = (char)('0' + item->split);
}

static void each_class_is_parted_by_the_shares(void **state G_GNUC_UNUSED) {
    char splits[ITEMS];
    for (uint64_t seed = 0; seed < 5; seed++) {
        draw(seed, false, ITEMS, splits);
        for (size_t k = 0; k < CLASSES; k++) {
            double counts[GSC_SPLIT_COUNT] = {0};
            for (size_t i = 0; i < ITEMS; i++)
                counts[splits[i] - '0'] += holds(i, k);
            const double total = counts[0] + counts[1] + counts[2];
            assert_near(counts[GSC_SPLIT_VAL], 0.1 * total, 0.501);
            assert_near(counts[GSC_SPLIT_TEST], 0.3 * total, 0.501);
        }
    }
}

static size_t differences(const char *a, const char *b, size_t count) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += a[i] != b[i];
    return found;
}

/* Two independent draws differ for 1 - 0.6^2 - 0.1^2 - 0.3^2 = 54% of the images. */
static void the_seed_decides_and_the_order_does_not(void **state G_GNUC_UNUSED) {
    char first[ITEMS], second[ITEMS];
    draw(0, false, ITEMS, first);
    draw(0, true, ITEMS, second);
    assert_int_equal(differences(first, second, ITEMS), 0);
    draw(1, false, ITEMS, second);
    assert_near(differences(first, second, ITEMS), 0.54 * ITEMS, 60);
    draw(0, false, ITEMS - 1, second);
    assert_at_most(differences(first, second, ITEMS - 1), 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_class_is_parted_by_the_shares),
        cmocka_unit_test(the_seed_decides_and_the_order_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
