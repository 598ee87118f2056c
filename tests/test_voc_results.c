/* comp1_cls_<split>_<class>.txt files, ours and other people's. */
#include <math.h>

#include "inputs/voc_results.h"
#include "support/check.h"
#include "support/folder.h"
#include "support/refusal.h"
#include "system/file.h"

#define CAT_FILE "comp1_cls_test_cat.txt"

/* The image c is difficult, so it needs no score. */
static int8_t counted[] = {1, -1}, difficult[] = {0, 0};
static gsc_item items[] = {{"t", NULL, GSC_SPLIT_TRAIN, counted},
                           {"a", NULL, GSC_SPLIT_TEST, counted},
                           {"b 2", NULL, GSC_SPLIT_TEST, counted},
                           {"c", NULL, GSC_SPLIT_TEST, difficult},
                           {"d", NULL, GSC_SPLIT_TEST, counted}};

static gsc_dataset with_classes(char **classes) {
    return (gsc_dataset){.classes = classes,
                         .class_count = g_strv_length(classes),
                         .items = items,
                         .item_count = G_N_ELEMENTS(items)};
}

/* `wanted` has a digit for each rank, or a ? where there is none, row by row. */
static void assert_ranks(const char *folder, const gsc_dataset *dataset, const char *wanted) {
    g_auto(gsc_matrix) ranks = {0};
    assert_true(gsc_voc_results_read(folder, dataset, GSC_SPLIT_TEST, &ranks, NULL));
    g_autoptr(GString) found = g_string_new("");
    for (size_t i = 0; i < ranks.rows * ranks.cols; i++) {
        int lower = 0;
        for (size_t j = i % ranks.cols; j < ranks.rows * ranks.cols; j += ranks.cols)
            lower += ranks.data[j] < ranks.data[i];
        g_string_append_c(found, isnan(ranks.data[i]) ? '?' : '0' + lower);
    }
    assert_string_equal(found->str, wanted);
}

static void written_scores_keep_every_bit(void **state) {
    const gsc_dataset dataset = with_classes((char *[]){"cat", "../dog", NULL});
    const float scores[] = {1, 4, nextafterf(1, 2), 3, NAN, 2, -0.5F, 1};
    assert_true(
        gsc_voc_results_write(*state, &dataset, GSC_SPLIT_TEST, (gsc_view){scores, 4, 2}, NULL));
    g_autofree char *path = g_build_filename(*state, CAT_FILE, NULL);
    size_t size = 0;
    g_autofree char *text = gsc_file_read(path, 100, &size, NULL);
    assert_string_equal(text, "a 1\nb 2 1.00000012\nd -0.5\n");
    assert_ranks(*state, &dataset, "1322?100");
}

static void file_names_are_safe_and_distinct(void **state) {
    const char *const cases[][2] = {{"traffic light", "comp1_cls_val_traffic light.txt"},
                                    {"猫", "comp1_cls_val_猫.txt"},
                                    {"../a\\b", "comp1_cls_val_..%2Fa%5Cb.txt"},
                                    {"%2F", "comp1_cls_val_%252F.txt"},
                                    {"<\"`$\n", "comp1_cls_val_%3C%22%60%24%0A.txt"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = gsc_voc_results_name(GSC_SPLIT_VAL, cases[i][0]);
        assert_string_equal(name, cases[i][1]);
    }
    g_autofree char *first = g_strnfill(300, 'x');
    g_autofree char *second = g_strnfill(301, 'x');
    const gsc_dataset dataset = with_classes((char *[]){first, second, NULL});
    const float scores[] = {1, 4, 2, 3, 3, 2, 4, 1};
    assert_true(
        gsc_voc_results_write(*state, &dataset, GSC_SPLIT_TEST, (gsc_view){scores, 4, 2}, NULL));
    assert_ranks(*state, &dataset, "03122130");
}

static void other_peoples_files_keep_their_order_and_ties(void **state) {
    const gsc_dataset dataset = with_classes((char *[]){"cat", "R&D", NULL});
    folder_write(*state, CAT_FILE, "d 0.9999999999\nc 0.9999999998\nb 2 -inf\na 1e-300", -1);
    folder_write(*state, "comp1_cls_test_R&D.txt",
                 "\xEF\xBB\xBF b 2.jpg\t2\r\n\r\na 2.0\r\nd -1E1\r\n", -1);
    assert_ranks(*state, &dataset, "11012?30");
}

static void faults_are_reported_together(void **state) {
    const gsc_dataset dataset = with_classes((char *[]){"cat", "dog", NULL});
    folder_write(*state, CAT_FILE, "a 1\nt 1\nc 0,5\nd nan\na 2\nd\n", -1);
    gsc_matrix ranks;
    GError *error = NULL;
    assert_false(gsc_voc_results_read(*state, &dataset, GSC_SPLIT_TEST, &ranks, &error));
    assert_says(error, "6 problems", "cat.txt:2: 't' is not an id of the test split", "'0,5'",
                "'nan'", "cat.txt:5: 'a' is listed twice", "cat.txt:6: expected",
                "dog.txt: No such file");
    assert_null(ranks.data);
}

static void a_file_cut_inside_its_last_number_is_refused(void **state) {
    static const char *const whole[] = {
        "a 0.250\nb 2 -0.125\nd 12.375", "a 10.5\r\nb 2 11.5\r\nd 10.8",
        "a 2.5e-01\nb 2 1.5e-01\nd 3.5e-01", "a 200\nb 2 100\nd 300"};
    const gsc_dataset dataset = with_classes((char *[]){"cat", NULL});
    for (size_t i = 0; i < G_N_ELEMENTS(whole); i++) {
        const char *number = strrchr(whole[i], ' ') + 1;
        for (const char *cut = number + 1; *cut; cut++) {
            folder_write(*state, CAT_FILE, whole[i], cut - whole[i]);
            gsc_matrix ranks;
            GError *error = NULL;
            assert_false(gsc_voc_results_read(*state, &dataset, GSC_SPLIT_TEST, &ranks, &error));
            assert_says(error, "cat.txt:3: the file seems cut short");
        }
        folder_write(*state, CAT_FILE, whole[i], -1);
        assert_ranks(*state, &dataset, i == 1 ? "02?1" : "10?2");
    }
    folder_write(*state, CAT_FILE, "a 0.25\nb 2 0.1\nd 0.5", -1);
    assert_ranks(*state, &dataset, "10?2");
    folder_write(*state, CAT_FILE, "a 0.25\nb 2 0.125\nd 1\n", -1);
    assert_ranks(*state, &dataset, "10?2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(written_scores_keep_every_bit),
        folder_test(file_names_are_safe_and_distinct),
        folder_test(other_peoples_files_keep_their_order_and_ties),
        folder_test(a_file_cut_inside_its_last_number_is_refused),
        folder_test(faults_are_reported_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
