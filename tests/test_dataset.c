/* VOC folders in the forms that people bring. Each test changes one small, clean data set. */
#include "io/dataset.h"
#include "support/check.h"
#include "support/folder.h"
#include "support/gratings.h"
#include "support/refusal.h"

#define MAIN "ImageSets/Main/"
#define OBJECT(name, rest) "<object><name>" name "</name>" rest "</object>"
#define DIFFICULT(value) "<difficult>" value "</difficult>"
#define ANNOTATION(objects) "<annotation>" objects "</annotation>"
#define OBJECTS_OF_B OBJECT("dog", DIFFICULT("0")) OBJECT("cat", DIFFICULT("1"))

/* The classes, and then each item's split, id and labels. */
#define CLEAN "cat,dog; train b 0+; train a +-; val c --; test d ++"

static const char *const id_lists[] = {
    MAIN "train.txt", "b\na\n", MAIN "val.txt", "c\n", MAIN "test.txt", "d\n", NULL};
static const char *const class_lists[] = {MAIN "cat_train.txt",
                                          "b  0\na  1\n",
                                          MAIN "dog_train.txt",
                                          "b  1\na -1\n",
                                          MAIN "cat_val.txt",
                                          "c -1\n",
                                          MAIN "dog_val.txt",
                                          "c -1\n",
                                          MAIN "cat_test.txt",
                                          "d  1\n",
                                          MAIN "dog_test.txt",
                                          "d  1\n",
                                          NULL};
static const char *const annotations[] = {
    "Annotations/a.xml",
    ANNOTATION(OBJECT("cat", DIFFICULT("0")) OBJECT("cat", DIFFICULT("1"))),
    "Annotations/b.xml",
    ANNOTATION(OBJECTS_OF_B),
    "Annotations/c.xml",
    ANNOTATION(""),
    "Annotations/d.xml",
    ANNOTATION(OBJECT("cat", DIFFICULT("1")) OBJECT("cat", "") OBJECT("dog", "")),
    NULL};
static const char *const images[] = {"JPEGImages/a.jpg",
                                     "",
                                     "JPEGImages/b.jpg",
                                     "",
                                     "JPEGImages/c.jpg",
                                     "",
                                     "JPEGImages/d.jpg",
                                     "",
                                     NULL};

/* Names and contents, in turn. */
static void write_files(const char *folder, const char *const *files) {
    for (; *files; files += 2)
        folder_write(folder, files[0], files[1], -1);
}
#define WRITE(folder, ...) write_files(folder, (const char *const[]){__VA_ARGS__, NULL})

static void write_with(const char *folder, const char *const *labels) {
    write_files(folder, images);
    write_files(folder, id_lists);
    write_files(folder, labels);
}

static char *describe(const gsc_dataset *dataset) {
    g_autofree char *classes = g_strjoinv(",", dataset->classes);
    GString *text = g_string_new(classes);
    for (size_t i = 0; i < dataset->item_count; i++) {
        const gsc_item *item = &dataset->items[i];
        assert_ptr_equal(item->labels, dataset->labels + i * dataset->class_count);
        g_string_append_printf(text, "; %s %s ", gsc_split_name(item->split), item->id);
        for (size_t c = 0; c < dataset->class_count; c++)
            g_string_append_c(text, "-0+"[item->labels[c] + 1]);
    }
    return g_string_free(text, false);
}

static void assert_reads(const char *path, const char *wanted) {
    g_autoptr(GError) error = NULL;
    g_autoptr(gsc_dataset) dataset = gsc_dataset_read(path, &error);
    g_autofree char *found = dataset ? describe(dataset) : g_strdup(error->message);
    assert_string_equal(found, wanted);
    for (size_t i = 0; dataset && i < dataset->item_count; i++)
        assert_true(g_file_test(dataset->items[i].path, G_FILE_TEST_IS_REGULAR));
}

#define assert_refuses(path, ...)                                                                  \
    do {                                                                                           \
        GError *refusal = NULL;                                                                    \
        assert_null(gsc_dataset_read(path, &refusal));                                             \
        assert_says(refusal, __VA_ARGS__);                                                         \
    } while (0)

static void any_folder_on_the_way_to_the_data_will_do(void **state) {
    g_autofree char *parent = g_build_filename(*state, "mes données", NULL);
    g_autofree char *devkit = g_build_filename(parent, "VOCdevkit/", NULL);
    g_autofree char *root = g_build_filename(devkit, "VOC2007", NULL);
    write_with(root, class_lists);
    WRITE(parent, "other/" MAIN "train.txt", "", "VOCdevkit/VOCcode/VOCinit.m", "");
    assert_reads(root, CLEAN);
    assert_reads(devkit, CLEAN);
    assert_reads(parent, CLEAN);
    WRITE(devkit, "VOC2012/" MAIN "train.txt", "");
    assert_refuses(devkit, "several", "VOC2007", "VOC2012");
    assert_refuses(*state, *state, "not a data set", "ImageSets/Main");
    folder_remove(root);
    assert_refuses(root, root, "No such file");
}

static void labels_may_be_in_the_xml_the_lists_or_both(void **state) {
    write_with(*state, annotations);
    assert_reads(*state, CLEAN);
    write_files(*state, class_lists);
    WRITE(*state, MAIN "trainval.txt", "a\nb\nc\n", MAIN "cat_trainval.txt", "a 1\nb 0\nc -1\n");
    assert_reads(*state, CLEAN);
    folder_remove_entry(*state, MAIN "cat_test.txt");
    assert_refuses(*state, "cat_test.txt", "No such file");
    folder_remove_entry(*state, MAIN "dog_test.txt");
    assert_reads(*state, CLEAN);
    folder_remove_entry(*state, "Annotations");
    assert_refuses(*state, "no labels", "<class>_test.txt");
    write_files(*state, class_lists);
    for (size_t i = 0; id_lists[i]; i += 2)
        folder_remove_entry(*state, id_lists[i]);
    assert_reads(*state, CLEAN);
}

static void xml_forms_give_the_same_labels(void **state) {
    static const char *const forms[] = {
        ANNOTATION(OBJECT("dog", "") OBJECT("cat", DIFFICULT("true"))),
        ANNOTATION(OBJECT("dog", "<difficult/>") OBJECT("cat", DIFFICULT(" True\n"))),
        ANNOTATION(OBJECT("dog", DIFFICULT("Unspecified")) OBJECT("cat", DIFFICULT("1"))),
        ANNOTATION(OBJECT("\r\n\tdog ", DIFFICULT("false"))
                       OBJECT("<![CDATA[cat]]>", DIFFICULT("1"))),
        ANNOTATION("<owner><name>Ann</name></owner><filename>x.png</filename><path>C:\\x</path>"
                   "<size><width>0</width><height>0</height></size><!-- note -->"
                   "<object><part><name>head</name>" DIFFICULT(
                       "1") "</part><mood/>"
                            "<bndbox><ymax>2.5</ymax><xmin>1e1</xmin></bndbox><name>dog</name></"
                            "object>" OBJECT("cat", DIFFICULT("1"))),
        "\xEF\xBB\xBF" ANNOTATION(OBJECTS_OF_B),
        "<?xml version='1.0' encoding='GB2312'?>" ANNOTATION(
            "<folder>\xC3\xA8</folder>" OBJECTS_OF_B),
        "<annotation verified='yes' xmlns='urn:voc'>" OBJECTS_OF_B "</annotation>",
    };
    write_with(*state, annotations);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        WRITE(*state, "Annotations/b.xml", forms[i]);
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
    write_with(*state, annotations);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        WRITE(*state, "Annotations/b.xml", cases[i][0]);
        assert_refuses(*state, cases[i][1]);
    }
    folder_remove_entry(*state, "Annotations/b.xml");
    assert_refuses(*state, "no XML file has the id 'b'");
}

static void xml_pulls_in_no_other_file(void **state) {
    write_with(*state, annotations);
    g_autofree char *xml =
        g_strdup_printf("<!DOCTYPE annotation [<!ENTITY other SYSTEM '%s/other'>]>" ANNOTATION(
                            OBJECT("dog&other;", "") OBJECT("cat", DIFFICULT("1"))),
                        (const char *)*state);
    WRITE(*state, "other", "text", "Annotations/b.xml", xml);
    assert_reads(*state, CLEAN);
}

static void class_names_are_kept_as_typed(void **state) {
    write_with(*state, annotations);
    WRITE(*state, "Annotations/c.xml",
          ANNOTATION(OBJECT("猫", "") OBJECT("../T-shirt/top \"&lt;1&gt;\"", "")));
    assert_reads(*state, "../T-shirt/top \"<1>\",cat,dog,猫; train b -0+-; train a -+--; "
                         "val c +--+; test d -++-");
}

static void a_class_may_be_named_like_a_split(void **state) {
    write_with(*state, class_lists);
    WRITE(*state, MAIN "toy_train_train.txt", "a 1\nb -1", MAIN "toy_train_val.txt", "c 1",
          MAIN "toy_train_test.txt", "d 0");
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
    write_with(*state, class_lists);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        WRITE(*state, MAIN "train.txt", forms[i][0], MAIN "dog_train.txt", forms[i][1]);
        assert_reads(*state, CLEAN);
    }
}

static void ids_find_their_files_and_junk_is_ignored(void **state) {
    write_with(*state, annotations);
    WRITE(*state, MAIN "val.txt", "my photo 1\nv1.2_jpg.rf.3\nday 1/c\ncafé\n",
          "JPEGImages/my photo 1.JPG", "", "Annotations/my photo 1.XML", ANNOTATION(""),
          "JPEGImages/v1.2_jpg.rf.3.jpeg", "", "Annotations/v1.2_jpg.rf.3.jpeg.xml", ANNOTATION(""),
          "JPEGImages/day 1/c.bmp", "", "Annotations/day 1/c.xml", ANNOTATION(OBJECT("dog", "")),
          "JPEGImages/cafe\xCC\x81.png", "", "Annotations/café.xml", ANNOTATION(""));
    WRITE(*state, MAIN "._cat_train.txt", "\xFF", MAIN ".DS_Store", "", "Annotations/._a.xml", "",
          "JPEGImages/._a.jpg", "", "JPEGImages/Thumbs.db", "", "JPEGImages/__MACOSX/a.jpg", "",
          "JPEGImages/a.txt", "", "JPEGImages/unlisted.jpg", "", "Annotations/unlisted.xml", "<");
    assert_reads(*state, "cat,dog; train b 0+; train a +-; val my photo 1 --; "
                         "val v1.2_jpg.rf.3 --; val day 1/c -+; val café --; test d ++");
}

static void bad_lists_are_named_with_their_line_and_cause(void **state) {
    static const char *const cases[][3] = {
        {"b 1\r\n\r\na 2\r\n", "dog_train.txt:3: expected", "'2'"},
        {"b,1\na,-1\n", "dog_train.txt:1: expected", "'b,1'"},
        {"b 1\na -1\nb -1\n", "dog_train.txt:3: 'b' is listed twice", "1 and -1"},
        {"b 1\na -1\ne 1\n", "dog_train.txt:3: 'e'", "not in train.txt"},
        {"b 1\na -1\nd 1\n", "dog_train.txt:3: 'd'", "both test and train"},
        {"b 1\n", "dog_train.txt: ", "no line for 'a'"},
        {"b 1\ncaf\xE9 1\n", "dog_train.txt:2: ", "UTF-8"},
    };
    write_with(*state, class_lists);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        WRITE(*state, MAIN "dog_train.txt", cases[i][0]);
        assert_refuses(*state, cases[i][1], cases[i][2]);
    }
}

static void all_problems_are_reported_together(void **state) {
    write_with(*state, annotations);
    WRITE(*state, MAIN "test.txt", "d\na\n", "JPEGImages/b.png", "", "Annotations/c.xml", "<a");
    folder_remove_entry(*state, "JPEGImages/d.jpg");
    assert_refuses(*state, "4 problems", "test.txt:2: 'a' is in both train and test", "b.jpg and ",
                   "b.png", "c.xml:1", "no image has the id 'd'");
}

static void one_bad_list_does_not_hide_the_others(void **state) {
    write_with(*state, class_lists);
    g_autoptr(GString) list = g_string_new("");
    for (int i = 0; i < 500; i++)
        g_string_append(list, "a\n");
    WRITE(*state, MAIN "cat_train.txt", list->str, MAIN "dog_test.txt", "d 2");
    assert_refuses(*state, "501 problems", "cat_train.txt:10:", "dog_test.txt:1:", "and 490 more");
}

static void every_split_is_needed_for_a_run(void **state) {
    write_with(*state, annotations);
    WRITE(*state, MAIN "val.txt", "\n");
    assert_refuses(*state, "the val split has no images");
    folder_remove_entry(*state, MAIN "val.txt");
    assert_refuses(*state, "no val split");
}

static void labels_need_no_images_and_no_other_split(void **state) {
    WRITE(*state, MAIN "cat_test.txt", "d 1\ne 0\n", MAIN "train.txt", "unlabelled\n");
    gsc_split split = GSC_SPLIT_TRAIN;
    assert_false(gsc_split_parse("trainval", &split));
    assert_true(gsc_split_parse("test", &split));
    g_autoptr(gsc_dataset) dataset = gsc_dataset_read_labels(*state, split, NULL);
    g_autofree char *found = describe(dataset);
    assert_string_equal(found, "cat; test d +; test e 0");
}

static void every_broken_image_is_named(void **state) {
    gratings_write(*state, 1);
    g_autoptr(gsc_dataset) dataset = gsc_dataset_read(*state, NULL);
    const gsc_item_range val = gsc_dataset_split(dataset, GSC_SPLIT_VAL);
    assert_int_equal(val.first, GRATINGS_CLASSES);
    assert_int_equal(val.count, GRATINGS_CLASSES);
    gsc_hash hashes[GSC_SPLIT_COUNT * GRATINGS_CLASSES], hash;
    assert_true(gsc_dataset_check_images(dataset, 2, hashes, NULL));
    for (size_t i = 0; i < dataset->item_count; i++) {
        assert_true(gsc_hash_file(dataset->items[i].path, &hash, NULL));
        assert_string_equal(hashes[i].hex, hash.hex);
    }
    WRITE(*state, "JPEGImages/val_001.png", "", "JPEGImages/test_002.png", "\x89PNG\r\n");
    GError *error = NULL;
    assert_false(gsc_dataset_check_images(dataset, 2, hashes, &error));
    assert_says(error, "2 problems", "val_001.png: the file is empty", "test_002.png: the PNG");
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
        folder_test(every_split_is_needed_for_a_run),
        folder_test(labels_need_no_images_and_no_other_split),
        folder_test(every_broken_image_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
