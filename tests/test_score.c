/* gsc score. */
#include <math.h>

#include "formats/json.h"
#include "support/check.h"
#include "support/gratings.h"
#include "support/process.h"
#include "support/program.h"

/* Two words cannot tell three classes apart, so the APs are not all 1. */
#define RUN "run c.yaml coding.method=tree tree.depth=1 tree.branching=2 -o o "

static double field_of(const char *folder, const char *field) {
    g_autoptr(json_t) result = result_read(folder, "s");
    return gsc_json_get_number(result, field);
}

static void assert_scores_as_the_run(const char *folder, const char *dataset) {
    program_succeeds(folder, "score %s o --split test -o s", dataset);
    g_autoptr(json_t) run = result_read(folder, "o");
    g_autoptr(json_t) scored = result_read(folder, "s");
    assert_at_most(gsc_json_get_number(run, "map"), 0.99);
    static const char *const fields[] = {"map", "map_area", "ap", "ap_area", "classes_averaged"};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        assert_true(
            json_equal(json_object_get(run, fields[i]), json_object_get(scored, fields[i])));
}

static void it_reproduces_a_run(void **state) {
    program_succeeds(*state, RUN);
    assert_scores_as_the_run(*state, "data");
}

static void it_takes_the_split_beside_the_results(void **state) {
    g_autofree char *photos = g_build_filename(*state, "photos", NULL);
    gratings_write_folders(photos, 10);
    program_succeeds(*state, RUN "dataset.path=photos dataset.test_share=0.4 dataset.split_seed=3");
    assert_scores_as_the_run(*state, "photos");
    assert_scores_as_the_run(*state, "o/split.csv");
    gratings_write_folders(photos, 12);
    assert_scores_as_the_run(*state, "photos");
    program_fails(*state, 1, "score data o", "which the data set lacks");
    folder_remove_entry(*state, "o/split.csv");
    program_fails(*state, 1, "score photos o", "is not an id of the test split");
}

static void a_file_that_lacks_ids_is_refused(void **state) {
    program_succeeds(*state, RUN);
    g_autofree char *text = file_text(*state, "o/comp1_cls_test_diagonal.txt");
    *strstr(text, "test_007") = '\0';
    folder_write(*state, "o/comp1_cls_test_diagonal.txt", text, -1);
    program_fails(*state, 1, "score data o", "diagonal.txt: it lacks 5 of the 12 ids");
    folder_write(*state, "o/comp1_cls_test_diagonal.txt", "", -1);
    program_fails(*state, 1, "score data o", "diagonal.txt is empty: it lacks 12 of the 12 ids");
}

/* A run writes an empty file for such a class. A difficult image needs no score. */
static void a_class_that_cannot_be_trained_is_left_out(void **state) {
    folder_write(*state, "l.csv",
                 "path,labels,split,left_out\na,cat,train\nb,,train\nc,cat,val\n"
                 "d,cat,test\ne,dog,test\nf,,test,cat\n",
                 -1);
    folder_write(*state, "r/comp1_cls_test_cat.txt", "d 0\ne 1\n", -1);
    folder_write(*state, "r/comp1_cls_test_dog.txt", "", -1);
    program_succeeds(*state, "score l.csv r -o s");
    assert_near(field_of(*state, "classes_averaged"), 1, 0);
    assert_near(field_of(*state, "map"), 0.5, 1e-12);
}

static void one_score_for_all_is_chance(void **state) {
    folder_write(*state, "l.csv", "a.jpg,x,test\nb.jpg,y,test\nc.jpg,z,test\n", -1);
    for (const char *class = "xyz"; *class; class ++) {
        g_autofree char *name = g_strdup_printf("r/comp1_cls_test_%c.txt", *class);
        folder_write(*state, name, "a 1\nb 1\nc 1\n", -1);
    }
    program_succeeds(*state, "score l.csv r -o s");
    assert_near(field_of(*state, "map"), 1.0 / 3, 1e-12);
    assert_near(field_of(*state, "map_area"), 1.0 / 3, 1e-12);

    folder_write(*state, "r/comp1_cls_test_x.txt", "a 2\nb 1\nc 1\n", -1);
    process_says(*state, NULL, 0, "score l.csv r -o s",
                 "the earlier results are now in s/replaced/");
}

/* By hand: a is right, b and c are taken for dog (c by 1e-12), d is right on a tie with a later
 * class, and e is taken for emu. Ranks within a class would give other winners. */
static void accuracy_follows_the_highest_score(void **state) {
    folder_write(*state, "l.csv",
                 "a.jpg,=cat,test\nb.jpg,=cat,test\nc.jpg,=cat,test\n"
                 "d.jpg,dog,test\ne.jpg,dog,test\nf.jpg,<owl>,train\ng.jpg,emu,val\n",
                 -1);
    folder_write(*state, "r/comp1_cls_test_=cat.txt", "a 1\nb 5\nc 3\nd -9\ne 0\n", -1);
    folder_write(*state, "r/comp1_cls_test_dog.txt", "a 0\nb 6\nc 3.000000000001\nd -2\ne 0\n", -1);
    folder_write(*state, "r/comp1_cls_test_emu.txt", "a -3\nb -3\nc -3\nd -2\ne 1\n", -1);
    folder_write(*state, "r/comp1_cls_test_<owl>.txt", "", -1);
    program_succeeds(*state, "score l.csv r -o s");
    assert_near(field_of(*state, "accuracy"), 2.0 / 5, 1e-12);
    assert_near(field_of(*state, "mean_class_accuracy"), (1.0 / 3 + 1.0 / 2) / 2, 1e-12);
    g_autofree char *confusion = file_text(*state, "s/confusion.csv");
    assert_contains(
        confusion,
        "class,<owl>,\"'=cat\",dog,emu\n<owl>,0,0,0,0\n\"'=cat\",0,1,2,0\ndog,0,0,1,1\n");
    program_succeeds(*state, "report s");
    g_autofree char *page = file_text(*state, "s/report.html");
    assert_contains(page, "<td>&lt;owl&gt;</td>");
    assert_null(strstr(page, "<owl>"));

    folder_write(*state, "l.csv",
                 "a.jpg,=cat;dog,test\nb.jpg,dog,test\nc.jpg,dog,test\n"
                 "d.jpg,dog,test\ne.jpg,dog,test\nf.jpg,dog,train\ng.jpg,dog,val\n",
                 -1);
    g_autofree char *text = program_output(*state, 0, "score l.csv r -o s");
    assert_null(strstr(text, "accuracy"));
    assert_true(isnan(field_of(*state, "accuracy")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        project_test(it_reproduces_a_run),
        project_test(it_takes_the_split_beside_the_results),
        project_test(a_file_that_lacks_ids_is_refused),
        folder_test(a_class_that_cannot_be_trained_is_left_out),
        folder_test(one_score_for_all_is_chance),
        folder_test(accuracy_follows_the_highest_score),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
