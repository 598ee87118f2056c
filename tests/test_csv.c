/* Lists of path,labels,split as spreadsheets save them, and split.csv. */
#include "dataset/label_cells.h"
#include "dataset/split_file.h"
#include "support/check.h"
#include "support/datasets.h"
#include "support/folder.h"
#include "support/program.h"

#define HEADER "path,labels,split\n"
#define ROWS "x/b.jpg,thé vert,train\na.jpg,cat;thé vert,train\nc.jpg,,val\nd.jpg,cat,test\n"
#define CLEAN "cat,thé vert; train x/b -+; train a ++; val c --; test d +-"

static int images_setup(void **state) {
    const int status = folder_setup(state);
    for (char **name = (char *[]){"a.jpg", "x/b.jpg", "c.jpg", "d.jpg", NULL}; *name; name++)
        folder_write(*state, *name, "", -1);
    return status;
}
#define images_test(test) cmocka_unit_test_setup_teardown(test, images_setup, folder_teardown)

static void forms_of_a_list_read_the_same(void **state) {
    static const char *const forms[] = {
        HEADER ROWS,
        ROWS,
        "\uFEFF" HEADER ROWS "\n,,\n",
        "Pets, 2024\n\n" HEADER ROWS "./a.jpg,thé vert|cat,train",
        "sep=;\r\nPath;Labels;Split\r\nx\\b.jpg;thé vert;Train\r\na.jpg;\"cat;thé vert\";TRAIN\r\n"
        ";;\r\nc.jpg;;valid\r\nd.jpg;cat;test\r\n",
        "x/b.jpg;thé vert;train\ra.jpg;cat, thé vert;train\rc.jpg;;val\rd.jpg;cat;test",
        "set\tid\tFile name\tlabel\t\ntrain\t1\tx/b\tthe\xCC\x81 vert\ntrain\t1\ta.JPG\tcat|thé "
        "vert\n"
        "val\t2\tc\ntest\t2\td\tcat\t\t\n",
        "\"path\",\"labels\",\"split\",\"note\"\n\"x/b.jpg\",\"thé vert\",\"train\",\"a "
        "\"\"b\"\",\nc\"\n"
        " a.jpg , \"cat, thé vert\" , train\nc.jpg,\"\",val\nd.jpg,cat\u00A0,test\n",
        ",path,labels,split\n0,x/b.jpg,['thé vert'],train\n1,a.jpg,\"['cat', 'thé vert']\",train\n"
        "2,c.jpg,[],val\n3,d.jpg,['cat'],test\n",
    };
    g_autofree char *list = g_build_filename(*state, "pets.csv", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        folder_write(*state, "pets.csv", forms[i], -1);
        assert_reads(list, CLEAN);
        assert_reads(*state, CLEAN);
    }
    for (char **code = (char *[]){"UTF-16LE", "UTF-16BE", NULL}; *code; code++) {
        size_t size = 0;
        g_autofree char *bytes = g_convert(forms[2], -1, *code, "UTF-8", NULL, &size, NULL);
        folder_write(*state, "pets.csv", bytes, (gssize)size);
        assert_reads(list, CLEAN);
    }
}

static void splits_are_optional(void **state) {
    folder_write(*state, "pets.csv", "path,labels\na.jpg,cat\nc.jpg,cat\nd.jpg,cat\nx/b.jpg,dog",
                 -1);
    g_autoptr(gsc_dataset) dataset = read_dataset(*state, NULL);
    assert_int_equal(gsc_dataset_split(dataset, GSC_SPLIT_TRAIN).count, 2);
    assert_int_equal(gsc_dataset_split(dataset, GSC_SPLIT_VAL).count, 1);
    assert_int_equal(gsc_dataset_split(dataset, GSC_SPLIT_TEST).count, 1);
}

static void bad_lists_are_named_with_their_line_and_cause(void **state) {
    static const char *const cases[][2] = {
        {"", "pets.csv: no column names the images"},
        {"photo,animal\na.jpg", "no column seems to hold their labels (its headings are 'photo', "},
        {HEADER ROWS "e.jpg,caf\xE9 noir,test\n", "pets.csv:6: this is not UTF-8"},
        {HEADER ROWS "e.jpg,cat,test\n", "pets.csv:6: there is no image"},
        {HEADER ROWS ",cat,test\n", "pets.csv:6: the row has no path"},
        {HEADER ROWS "d.jpg,\"cat,test\n", "pets.csv:6: a quote is never closed; no later row"},
        {HEADER ROWS "d.jpg,[cat],test\n", "pets.csv:6: cannot read '[cat]' in the row of 'd.jpg'"},
        {HEADER ROWS "d.jpg,\"cat\"s,test\n", "pets.csv:6: text follows a closing quote"},
        {HEADER ROWS "d.jpg,cat,dog,test\n", "pets.csv:6: the row has 4 fields, not 3"},
        {HEADER ROWS "\r\n\"\n\"\nd.jpg,cat,later\n", "pets.csv:9: the split is 'later'"},
        {HEADER ROWS "x/../d.jpg,cat,train\n", "pets.csv:6: 'd' is in both test and train"},
        {HEADER ROWS "d.jpg,dog,test\n", "pets.csv:6: 'd' is listed twice, with different"},
        {HEADER ROWS "d.png,cat,test\n", "pets.csv:6: more than one image has the id 'd'"},
        {HEADER "a.jpg,cat,test\nc.jpg,cat\n", "pets.csv:3: the split is ''"},
        {HEADER "a.jpg,cat,train\nc.jpg,Cat,val\n", "'Cat' and 'cat' differ only in case"},
        {"a.jpg,cat\nc.jpg,dog\nd.jpg,cat dog\n", "'cat dog' may be one class or several"},
    };
    g_autofree char *list = g_build_filename(*state, "pets.csv", NULL);
    folder_write(*state, "d.png", "", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        folder_write(*state, "pets.csv", cases[i][0], -1);
        assert_refuses(list, cases[i][1]);
    }
    folder_write(*state, "more.csv", HEADER ROWS, -1);
    assert_refuses(*state, "several lists", "more.csv", "pets.csv");
}

static void split_csv_keeps_any_text_and_reads_back(void **state) {
    char *classes[] = {"=1+1", "[a\\]", "a", "a b", "b", "tench, \"Tinca\"; <|>", NULL};
    int8_t labels[][6] = {{1, -1, -1, 1, -1, -1}, {-1, 1, 0, -1, 0, -1}, {1, -1, -1, -1, -1, 1}};
    g_autofree char *image = g_build_filename(*state, "a.jpg", NULL);
    gsc_item items[] = {{"=cmd|'x'", image, GSC_SPLIT_TRAIN, labels[0]},
                        {"b, \"c\"", image, GSC_SPLIT_VAL, labels[1]},
                        {"'=007", image, GSC_SPLIT_TEST, labels[2]}};
    const gsc_dataset dataset = {classes, 6, items, 3, .labels = labels[0]};
    g_autofree char *folder = g_build_filename(*state, "x", NULL), *wanted = dataset_text(&dataset);
    assert_true(gsc_split_file_stage(folder, folder, &dataset, NULL));
    g_autofree char *list = g_build_filename(folder, GSC_SPLIT_FILE, NULL);
    assert_reads(list, wanted);
    g_autofree char *text = file_text(folder, GSC_SPLIT_FILE);
    assert_contains(text, ",\"'=1+1;a b\",train,,\"'=cmd|'x'\"\n");
}

static void cells_give_their_names(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"['a', 'tench, Tinca']", "a/tench, Tinca"},
        {"['a' 'b c'\n 'd']", "a/b c/d"},
        {"('a',)", "a"},
        {"{\"it's\", 'a\\'b\\\\'}", "it's/a'b\\"},
        {"[3 14]", "3/14"},
        {"(3, 14)", "3/14"},
        {"()", ""},
        {"(other)", "(other)"},
        {"['a', None]", NULL},
        {"['a]", NULL},
        {"['a\\]", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) names = gsc_labels_parse(cases[i][0], NULL);
        g_autofree char *found = names ? g_strjoinv("/", names) : g_strdup("refused");
        assert_string_equal(found, cases[i][1] ? cases[i][1] : "refused");

        g_autoptr(GString) cell = g_string_new(NULL);
        gsc_labels_append(cell, cases[i][0]);
        g_auto(GStrv) again = gsc_labels_parse(cell->str, NULL);
        assert_string_equal(again[0], cases[i][0]);
    }
}

static void ids_do_not_depend_on_where_the_data_lies(void **state) {
    g_autofree char *list = g_build_filename(*state, "x/l.csv", NULL);
    folder_write(*state, "x/l.csv", "../a.jpg,cat,train\n../x/b.jpg,cat,val\n../x/../c,cat,test",
                 -1);
    assert_reads(list, "cat; train a +; val b +; test c +");
    folder_write(*state, "b.jpg", "", -1);
    folder_write(*state, "x/l.csv", "../a.jpg,cat,train\nb.jpg,cat,val\n../b,cat,test", -1);
    assert_reads(list, "cat; train 1-0/a +; val b +; test 1-2/b +");
    const char *images[] = {"ann/a.jpg", "ann/p/q/b.jpg", "ann/r/q/b.jpg"};
    for (size_t i = 0; i < G_N_ELEMENTS(images); i++)
        folder_write(*state, images[i], "", -1);
    folder_write(*state, "x/l.csv",
                 "../ann/a.jpg,cat,train\n../ann/p/q/b,cat,val\n../ann/r/q/b,cat,test", -1);
    assert_reads(list, "cat; train a +; val p/q/b +; test r/q/b +");
}

/* The two places share no folder that could be left off. */
static void ids_and_split_csv_hold_no_absolute_path(void **state) {
    const char *root = *state;
    folder_write(root, "home/ann/cat/1.jpg", "", -1);
    folder_write(root, "disk/dog/1.jpg", "", -1);
    folder_write(root, "disk/dog/2.jpg", "", -1);
    g_autofree char *rows =
        g_strdup_printf("%s/home/ann/cat/1.jpg,cat,train\n%s/disk/dog/1.jpg,dog,val\n"
                        "%s/disk/dog/2.jpg,cat,test\n",
                        root, root, root);
    folder_write(root, "out/l.csv", rows, -1);
    g_autofree char *list = g_build_filename(root, "out/l.csv", NULL);
    g_autofree char *out = g_path_get_dirname(list);
    static const char wanted[] = "cat,dog; train cat/1 +-; val dog/1 -+; test dog/2 +-";
    assert_reads(list, wanted);
    g_autoptr(gsc_dataset) dataset = read_dataset(list, NULL);
    assert_true(gsc_split_file_stage(out, out, dataset, NULL));
    g_autofree char *text = file_text(out, GSC_SPLIT_FILE);
    assert_contains(text, "\n../disk/dog/1.jpg,dog,val,,dog/1\n");

    g_autofree char *of_0_2 = g_strdup_printf(
        "path,labels,split,left_out,gsc_id\n%s/disk/dog/2.jpg,cat,test,,%s/disk/dog/2\n", root,
        root);
    folder_write(root, "old/split.csv", of_0_2, -1);
    g_autofree char *old = g_build_filename(root, "old/split.csv", NULL);
    assert_true(gsc_split_file_apply(old, dataset, NULL));
    g_autofree char *found = dataset_text(dataset);
    assert_string_equal(found, "cat,dog; test dog/2 +-");

    folder_write(out, "replaced/0123456789ab/split.csv", text, -1);
    g_autofree char *moved = g_build_filename(out, "replaced/0123456789ab/split.csv", NULL);
    assert_reads(moved, wanted);
}

static void unlisted_images_get_a_warning(void **state) {
#define THREE "a.jpg,cat\nc.jpg,cat\nd.jpg,cat\n"
    folder_write(*state, "pets.csv", THREE "x/b.jpg,dog\n", -1);
    assert_warns(*state, NULL);
    folder_write(*state, "pets.csv", THREE, -1);
    assert_warns(*state, "that have no labels are left out: 1");
}

static void split_csv_names_files_whose_path_is_not_utf8(void **state) {
    for (char **name = (char *[]){"caf\xE9/cat/a.jpg", "caf\xE9/cat/b.jpg", "caf\xE9/cat/c.jpg",
                                  "caf\xE9/dog/d.jpg", NULL};
         *name; name++)
        folder_write(*state, *name, "", -1);
    g_autofree char *folder = g_build_filename(*state, "caf\xE9", NULL);
    g_autoptr(gsc_dataset) dataset = read_dataset(folder, NULL);
    assert_true(gsc_split_file_stage(*state, *state, dataset, NULL));
    g_autofree char *list = g_build_filename(*state, GSC_SPLIT_FILE, NULL),
                    *wanted = dataset_text(dataset);
    assert_reads(list, wanted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        images_test(forms_of_a_list_read_the_same),
        images_test(splits_are_optional),
        cmocka_unit_test(cells_give_their_names),
        images_test(ids_do_not_depend_on_where_the_data_lies),
        folder_test(ids_and_split_csv_hold_no_absolute_path),
        images_test(unlisted_images_get_a_warning),
        folder_test(split_csv_names_files_whose_path_is_not_utf8),
        images_test(bad_lists_are_named_with_their_line_and_cause),
        images_test(split_csv_keeps_any_text_and_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
