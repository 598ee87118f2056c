/* VOC folders in the forms that people bring. Each test changes one small, clean data set. */
#include "support/check.h"
#include "support/datasets.h"
#include "support/folder.h"
#include "support/gratings.h"

#define MAIN "ImageSets/Main/"
#define OBJECT(name, rest) "<object><name>" name "</name>" rest "</object>"
#define DIFFICULT(value) "<difficult>" value "</difficult>"
#define ANNOTATION(objects) "<annotation>" objects "</annotation>"
#define HARD_CAT OBJECT("cat", DIFFICULT("1"))
#define OBJECTS_OF_B OBJECT("dog", DIFFICULT("0")) HARD_CAT

/* The classes, and then each item's split, id and labels. */
#define CLEAN "cat,dog; train b 0+; train a +-; val c --; test d ++"

static void put(const char *folder, const char *name, const char *text) {
    folder_write(folder, name, text, -1);
}

static void put_class_lists(const char *folder) {
    put(folder, MAIN "cat_train.txt", "b  0\na  1\n");
    put(folder, MAIN "dog_train.txt", "b  1\na -1\n");
    put(folder, MAIN "cat_val.txt", "c -1\n");
    put(folder, MAIN "dog_val.txt", "c -1\n");
    put(folder, MAIN "cat_test.txt", "d  1\n");
    put(folder, MAIN "dog_test.txt", "d  1\n");
}

static void put_annotations(const char *folder) {
    put(folder, "Annotations/a.xml", ANNOTATION(OBJECT("cat", DIFFICULT("0")) HARD_CAT));
    put(folder, "Annotations/b.xml", ANNOTATION(OBJECTS_OF_B));
    put(folder, "Annotations/c.xml", ANNOTATION(""));
    put(folder, "Annotations/d.xml", ANNOTATION(HARD_CAT OBJECT("cat", "") OBJECT("dog", "")));
}

static void put_with(const char *folder, void (*put_labels)(const char *folder)) {
    put(folder, "JPEGImages/a.jpg", "");
    put(folder, "JPEGImages/b.jpg", "");
    put(folder, "JPEGImages/c.jpg", "");
    put(folder, "JPEGImages/d.jpg", "");
    put(folder, MAIN "train.txt", "b\na\n");
    put(folder, MAIN "val.txt", "c\n");
    put(folder, MAIN "test.txt", "d\n");
    put_labels(folder);
}

static void any_folder_on_the_way_to_the_data_will_do(void **state) {
    g_autofree char *parent = g_build_filename(*state, "mes données", NULL);
    g_autofree char *devkit = g_build_filename(parent, "VOCdevkit/", NULL);
    g_autofree char *root = g_build_filename(devkit, "VOC2007", NULL);
    put_with(root, put_class_lists);
    put(parent, "other/" MAIN "train.txt", "");
    put(parent, "VOCdevkit/VOCcode/VOCinit.m", "");
    assert_reads(root, CLEAN);
    assert_reads(devkit, CLEAN);
    assert_reads(parent, CLEAN);
    put(devkit, "VOC2012/" MAIN "train.txt", "");
    assert_refuses(devkit, "several", "VOC2007", "VOC2012");
    folder_remove(devkit);
    folder_remove_entry(parent, "other");
    assert_refuses(*state, *state, "not a data set", "ImageSets/Main");
    assert_refuses(root, root, "No such file");
}

static void labels_may_be_in_the_xml_the_lists_or_both(void **state) {
    put_with(*state, put_annotations);
    assert_reads(*state, CLEAN);
    put_class_lists(*state);
    put(*state, MAIN "trainval.txt", "a\nb\nc\n");
    put(*state, MAIN "cat_trainval.txt", "a 1\nb 0\nc -1\n");
    assert_reads(*state, CLEAN);
    folder_remove_entry(*state, MAIN "cat_test.txt");
    assert_refuses(*state, "cat_test.txt", "No such file");
    folder_remove_entry(*state, MAIN "dog_test.txt");
    assert_reads(*state, CLEAN);
    folder_remove_entry(*state, "Annotations");
    assert_refuses(*state, "no labels", "<class>_test.txt");
    put_class_lists(*state);
    folder_remove_entry(*state, MAIN "train.txt");
    folder_remove_entry(*state, MAIN "val.txt");
    folder_remove_entry(*state, MAIN "test.txt");
    assert_reads(*state, CLEAN);
}

static void xml_forms_give_the_same_labels(void **state) {
    static const char *const forms[] = {
        ANNOTATION(OBJECT("dog", "") OBJECT("cat", DIFFICULT("true"))),
        ANNOTATION(OBJECT("dog", "<difficult/>") OBJECT("cat", DIFFICULT(" True\n"))),
        ANNOTATION(OBJECT("dog", DIFFICULT("Unspecified")) HARD_CAT),
        ANNOTATION(OBJECT("\r\n\tdog ", DIFFICULT("false"))
                       OBJECT("<![CDATA[cat]]>", DIFFICULT("1"))),
        ANNOTATION("<owner><name>Ann</name></owner><filename>x.png</filename><path>C:\\x</path>"
                   "<size><width>0</width><height>0</height></size><!-- note -->"
                   "<object><part><name>head</name>" DIFFICULT(
                       "1") "</part><mood/>"
                            "<bndbox><ymax>2.5</ymax><xmin>1e1</xmin></bndbox><name>dog</name></"
                            "object>" HARD_CAT),
        "\xEF\xBB\xBF" ANNOTATION(OBJECTS_OF_B),
        "<?xml version='1.0' encoding='GB2312'?>" ANNOTATION(
            "<folder>\xC3\xA8</folder>" OBJECTS_OF_B),
        "<annotation verified='yes' xmlns='urn:voc'>" OBJECTS_OF_B "</annotation>",
    };
    put_with(*state, put_annotations);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        put(*state, "Annotations/b.xml", forms[i]);
        assert_reads(*state, CLEAN);
    }
    glong units = 0;
    g_autofree gunichar2 *utf16 = g_utf8_to_utf16(forms[5], -1, NULL, &units, NULL);
    folder_write(*state, "Annotations/b.xml", utf16, 2 * units);
    assert_reads(*state, CLEAN);
}

static void bad_xml_is_named_with_its_line_and_cause(void **state) {
    static const char *const cases[][2] = {
        {ANNOTATION("\n<folder>caf\xE9 noir</folder>"),
         "b.xml:2: bad XML: Input is not proper UTF-8"},
        {ANNOTATION("\n\n<folder>cats & dogs</folder>"), "b.xml:3: bad XML: xmlParseEntityRef"},
        {"<annotation>" OBJECTS_OF_B, "b.xml:1: bad XML: Premature end"},
        {"", "b.xml: bad XML: the file is empty"},
        {"<annotations/>", "b.xml:1: the root is <annotations>"},
        {ANNOTATION("\n" OBJECT(" ", "")), "b.xml:2: the object has no <name>"},
        {ANNOTATION(OBJECT("dog", DIFFICULT("maybe"))), "<difficult> is 'maybe'"},
        {ANNOTATION(OBJECT("Cat", "")), "'Cat' and 'cat' differ only in case"},
    };
    put_with(*state, put_annotations);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        put(*state, "Annotations/b.xml", cases[i][0]);
        assert_refuses(*state, cases[i][1]);
    }
    folder_remove_entry(*state, "Annotations/b.xml");
    assert_refuses(*state, "no XML file has the id 'b'");
}

static void xml_pulls_in_no_other_file(void **state) {
    put_with(*state, put_annotations);
    g_autofree char *xml =
        g_strdup_printf("<!DOCTYPE annotation [<!ENTITY other SYSTEM '%s/other'>]>" ANNOTATION(
                            OBJECT("dog&other;", "") HARD_CAT),
                        (const char *)*state);
    put(*state, "other", "text");
    put(*state, "Annotations/b.xml", xml);
    assert_reads(*state, CLEAN);
}

static void class_names_are_kept_as_typed(void **state) {
    put_with(*state, put_annotations);
    put(*state, "Annotations/c.xml",
        ANNOTATION(OBJECT("猫", "") OBJECT("../T-shirt/top \"&lt;1&gt;\"", "")));
    assert_reads(*state, "../T-shirt/top \"<1>\",cat,dog,猫; train b -0+-; train a -+--; "
                         "val c +--+; test d -++-");
}

static void a_class_may_be_named_like_a_split(void **state) {
    put_with(*state, put_class_lists);
    put(*state, MAIN "toy_train_train.txt", "a 1\nb -1");
    put(*state, MAIN "toy_train_val.txt", "c 1");
    put(*state, MAIN "toy_train_test.txt", "d 0");
    assert_reads(*state, "cat,dog,toy_train; train b 0+-; train a +-+; val c --+; test d ++0");
}

static void list_forms_give_the_same_labels(void **state) {
    static const char *const forms[][2] = {
        {"b\r\na\r\n", "b 1\r\na -1\r\n"},
        {"b\ra", "b 1\ra -1"},
        {"\xEF\xBB\xBF"
         "b\na",
         "\xEF\xBB\xBF"
         "b 1\n\xEF\xBB\xBF"
         "a -1"},
        {"\n b\t\n\n  \na  \n\n", "\n\tb\t1 \n \na \t -1\t\n\n"},
        {"b.jpg\na.JPEG\n", "b.png +1\na.jpg -1.0\n"},
        {"b\na\nb\n", "a -1\nb 1\na -1\n"},
    };
    put_with(*state, put_class_lists);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        put(*state, MAIN "train.txt", forms[i][0]);
        put(*state, MAIN "dog_train.txt", forms[i][1]);
        assert_reads(*state, CLEAN);
    }
}

static void ids_find_their_files_and_junk_is_ignored(void **state) {
    put_with(*state, put_annotations);
    put(*state, MAIN "val.txt", "my photo 1\nv1.2_jpg.rf.3\nday 1/c\ncafé\n");
    put(*state, "JPEGImages/my photo 1.JPG", "");
    put(*state, "Annotations/my photo 1.XML", ANNOTATION(""));
    put(*state, "JPEGImages/v1.2_jpg.rf.3.jpeg", "");
    put(*state, "Annotations/v1.2_jpg.rf.3.jpeg.xml", ANNOTATION(""));
    put(*state, "JPEGImages/day 1/c.bmp", "");
    put(*state, "Annotations/day 1/c.xml", ANNOTATION(OBJECT("dog", "")));
    put(*state, "JPEGImages/cafe\xCC\x81.png", "");
    put(*state, "Annotations/café.xml", ANNOTATION(""));
    put(*state, MAIN "._cat_train.txt", "\xFF");
    put(*state, MAIN ".DS_Store", "");
    put(*state, "Annotations/._a.xml", "");
    put(*state, "JPEGImages/._a.jpg", "");
    put(*state, "JPEGImages/Thumbs.db", "");
    put(*state, "JPEGImages/__MACOSX/a.jpg", "");
    put(*state, "JPEGImages/a.txt", "");
    put(*state, "JPEGImages/unlisted.jpg", "");
    put(*state, "Annotations/unlisted.xml", "<");
    assert_reads(*state, "cat,dog; train b 0+; train a +-; val my photo 1 --; "
                         "val v1.2_jpg.rf.3 --; val day 1/c -+; val café --; test d ++");
}

static void bad_lists_are_named_with_their_line_and_cause(void **state) {
    static const char *const cases[][3] = {
        {"b 1\r\n\r\na 2\r\n", "dog_train.txt:3: expected", "'2'"},
        {"b,1\na,-1\n", "dog_train.txt:1: expected", "'b,1'"},
        {"b 1\na -1\nb -1\n", "dog_train.txt:3: 'b' is listed twice", "with different labels"},
        {"b 1\na -1\ne 1\n", "dog_train.txt:3: 'e'", "not in train.txt"},
        {"b 1\na -1\nd 1\n", "dog_train.txt:3: 'd'", "both test and train"},
        {"b 1\n", "dog_train.txt: ", "no line for 'a'"},
        {"b 1\ncaf\xE9 1\n", "dog_train.txt:2: ", "UTF-8"},
    };
    put_with(*state, put_class_lists);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        put(*state, MAIN "dog_train.txt", cases[i][0]);
        assert_refuses(*state, cases[i][1], cases[i][2]);
    }
}

static void all_problems_are_reported_together(void **state) {
    put_with(*state, put_annotations);
    put(*state, MAIN "test.txt", "d\na\n");
    put(*state, "JPEGImages/b.png", "");
    put(*state, "Annotations/c.xml", "<a");
    folder_remove_entry(*state, "JPEGImages/d.jpg");
    assert_refuses(*state, "4 problems", "test.txt:2: 'a' is in both train and test", "b.jpg and ",
                   "b.png", "c.xml:1", "no image has the id 'd'");
}

static void one_bad_list_does_not_hide_the_others(void **state) {
    put_with(*state, put_class_lists);
    g_autoptr(GString) list = g_string_new("");
    for (int i = 0; i < 500; i++)
        g_string_append(list, "a\n");
    put(*state, MAIN "cat_train.txt", list->str);
    put(*state, MAIN "dog_test.txt", "d 2");
    assert_refuses(*state, "501 problems", "cat_train.txt:10:", "dog_test.txt:1:", "and 490 more");
}

static void a_missing_split_is_drawn(void **state) {
    put_with(*state, put_annotations);
    put(*state, "Annotations/b.xml", ANNOTATION(OBJECT("cat", "")));
    put(*state, "Annotations/c.xml", ANNOTATION(OBJECT("dog", "")));
    folder_remove_entry(*state, MAIN "test.txt");
    g_autoptr(gsc_dataset) dataset = read_dataset(*state, NULL);
    assert_true(dataset->drawn[GSC_SPLIT_TEST] && !dataset->drawn[GSC_SPLIT_VAL]);
    assert_int_equal(dataset->item_count, 3);
    assert_string_equal(dataset->items[1].id, "c");
    g_autoptr(gsc_dataset) test = gsc_dataset_read_labels(*state, NULL, GSC_SPLIT_TEST, NULL);
    assert_string_equal(test->items[0].id, dataset->items[2].id);
    folder_remove_entry(*state, MAIN "train.txt");
    assert_refuses(*state, "no train split");
}

static void labels_need_no_images_and_no_other_split(void **state) {
    put(*state, MAIN "cat_test.txt", "d 1\ne 0\n");
    put(*state, MAIN "train.txt", "unlabelled\n");
    gsc_split split = GSC_SPLIT_TRAIN;
    assert_false(gsc_split_parse("trainval", &split));
    assert_true(gsc_split_parse("test", &split));
    g_autoptr(gsc_dataset) dataset = gsc_dataset_read_labels(*state, NULL, split, NULL);
    g_autofree char *found = dataset_text(dataset);
    assert_string_equal(found, "cat; test d +; test e 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(any_folder_on_the_way_to_the_data_will_do),
        folder_test(labels_may_be_in_the_xml_the_lists_or_both),
        folder_test(xml_forms_give_the_same_labels),
        folder_test(bad_xml_is_named_with_its_line_and_cause),
        folder_test(xml_pulls_in_no_other_file),
        folder_test(class_names_are_kept_as_typed),
        folder_test(a_class_may_be_named_like_a_split),
        folder_test(list_forms_give_the_same_labels),
        folder_test(ids_find_their_files_and_junk_is_ignored),
        folder_test(bad_lists_are_named_with_their_line_and_cause),
        folder_test(all_problems_are_reported_together),
        folder_test(one_bad_list_does_not_hide_the_others),
        folder_test(a_missing_split_is_drawn),
        folder_test(labels_need_no_images_and_no_other_split),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
