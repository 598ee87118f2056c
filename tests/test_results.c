/* ap.csv and the table on the terminal, for class names of any kind. */
#include "report/results.h"
#include "support/check.h"
#include "support/folder.h"
#include "support/program.h"

static json_t *awkward_result(void) {
    return json_pack("{sfs{sfsfsnsf}}", "map", 0.5, "ap", "=1+1", 0.25, "a,\"b\"", 0.5, "猫猫猫猫",
                     "\033[2J", 0.75);
}

static void a_spreadsheet_sees_text(void **state) {
    g_autoptr(json_t) result = awkward_result();
    assert_true(gsc_results_write(*state, result, NULL));
    g_autofree char *csv = file_text(*state, GSC_AP_FILE);
    assert_string_equal(csv, "class,ap\n"
                             "\"'=1+1\",0.250000\n"
                             "\"a,\"\"b\"\"\",0.500000\n"
                             "猫猫猫猫,\n"
                             "\033[2J,0.750000\n");
}

static void the_table_is_aligned_and_inert(void **state G_GNUC_UNUSED) {
    g_autoptr(json_t) result = awkward_result();
    g_autofree char *text = gsc_results_as_text(result);
    assert_contains(text, "class          AP\n"
                          "=1+1       0.2500\n"
                          "a,\"b\"      0.5000\n"
                          "猫猫猫猫        -\n"
                          "?[2J       0.7500\n"
                          "mean       0.5000\n"
                          "The mean is over 3 of 4 classes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_spreadsheet_sees_text),
        cmocka_unit_test(the_table_is_aligned_and_inert),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
