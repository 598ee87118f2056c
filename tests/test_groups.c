/* dataset.group_column, and the copies that share its mechanism. */
#include "dataset/draw_splits.h"
#include "dataset/split_file.h"
#include "support/check.h"
#include "support/datasets.h"
#include "support/folder.h"
#include "support/program.h"

enum { IMAGES = 120, A_PATIENT = 5, PATIENTS = IMAGES / A_PATIENT };

/* Image i is patient i / 5's, who has both classes. Image 5 is a copy of 4, and image 10 of 9. */
static void write_patients(const char *folder, bool backwards, bool with_labels) {
    g_autoptr(GString) csv = g_string_new(with_labels ? "path,patient,label\n" : "path,patient\n");
    for (int step = 0; step < IMAGES; step++) {
        const int i = backwards ? IMAGES - 1 - step : step;
        const char *class = i % 2 ? "dog" : "cat";
        g_autofree char *name = g_strdup_printf("%s/%03d.jpg", class, i);
        g_autofree char *content = g_strdup_printf("%03d", i - (i == 5 || i == 10));
        folder_write(folder, name, content, -1);
        g_string_append_printf(csv, "%s,%d%s%s%s\n", name, i / A_PATIENT, i % 3 ? "" : ".0",
                               with_labels ? "," : "", with_labels ? class : "");
    }
    folder_write(folder, "visits.csv", csv->str, -1);
}

static gsc_dataset *open_with(const char *path, const char *column, uint64_t seed, GError **error) {
    const gsc_dataset_options options = {
        .val_share = 0.2, .test_share = 0.2, .split_seed = seed, .group_column = column};
    return gsc_dataset_open(path, &options, error);
}

static long patient_of(const gsc_item *item) {
    return strtol(item->id + strlen("cat/"), NULL, 10) / A_PATIENT;
}

/* Writes each patient's split as a digit. */
static void draw(const char *folder, uint64_t seed, char *splits) {
    g_autoptr(gsc_dataset) dataset = open_with(folder, "patient", seed, NULL);
    memset(splits, 0, PATIENTS + 1);
    for (const gsc_item *item = dataset->items; item < dataset->items + IMAGES; item++) {
        char *split = &splits[patient_of(item)];
        assert_true(!*split || *split == '0' + (char)item->split);
        *split = (char)('0' + item->split);
    }
    assert_true(splits[0] == splits[1] && splits[1] == splits[2]);
    for (gsc_split split = GSC_SPLIT_VAL; split <= GSC_SPLIT_TEST; split++)
        assert_near(gsc_dataset_split(dataset, split).count, 0.2 * IMAGES, 2 * A_PATIENT);
}

static void a_draw_parts_no_group_whatever_gives_the_labels(void **state) {
    char first[PATIENTS + 1], second[PATIENTS + 1];
    for (uint64_t seed = 0; seed < 4; seed++) {
        write_patients(*state, false, true);
        draw(*state, seed, first);
        write_patients(*state, true, false);
        draw(*state, seed, second);
        assert_string_equal(first, second);
    }
}

static void groups_and_copies_form_chains_that_split_csv_keeps(void **state) {
    write_patients(*state, true, true);
    g_autoptr(gsc_dataset) drawn = open_with(*state, "patient", 0, NULL);
    assert_true(gsc_split_file_stage(*state, *state, drawn, NULL));
    g_autofree char *list = g_build_filename(*state, GSC_SPLIT_FILE, NULL);
    g_autoptr(gsc_dataset) dataset = read_dataset(list, NULL);
    g_autofree size_t *originals = gsc_find_originals(dataset);
    for (size_t i = 0; i < IMAGES; i++) {
        size_t first = 0;
        while (MAX(patient_of(&dataset->items[first]), 2) != MAX(patient_of(&dataset->items[i]), 2))
            first++;
        assert_int_equal(originals[i], first);
    }
}

static void write_list(const char *folder, const char *text) {
    for (char name[] = "a.jpg"; *name <= 'e'; ++*name)
        folder_write(folder, name, name, -1);
    folder_write(folder, "l.csv", text, -1);
}

static void groups_that_given_splits_part_are_counted(void **state) {
    write_list(*state, "path,label,site,split\na,cat,p,train\nb,cat,,train\nc,cat,,val\nd,cat,p,"
                       "test\ne,cat,p,test\n");
    g_autoptr(gsc_dataset) dataset = open_with(*state, "site", 0, NULL);
    assert_int_equal(gsc_count_parted(dataset, NULL, GSC_SPLIT_VAL, NULL), 0);
    assert_int_equal(gsc_count_parted(dataset, NULL, GSC_SPLIT_TEST, NULL), 2);
    assert_contains(dataset->warnings[0], "2 test images have the group of training images");
    assert_contains(dataset->warnings[0], "the first is 'd', in one group with 'a'");
}

static void groups_that_cannot_be_followed_are_refused(void **state) {
    static const char *const cases[][2] = {
        {"path,label\na,cat\nb,cat\nc,cat\n", "dataset.group_column: 'a' has no column 'site'"},
        {"path,label,site\na,cat,p\na,cat,q\nb,cat,q\n", "l.csv:3: 'a' is in both the groups"},
        {"path,label,site\na,cat,p\nb,cat,p\nc,cat,p\n", "without parting a group"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        write_list(*state, cases[i][0]);
        assert_null(open_with(*state, "site", 0, &error));
        assert_says(error, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_draw_parts_no_group_whatever_gives_the_labels),
        folder_test(groups_and_copies_form_chains_that_split_csv_keeps),
        folder_test(groups_that_given_splits_part_are_counted),
        folder_test(groups_that_cannot_be_followed_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
