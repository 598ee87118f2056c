/* Data sets without lists: a folder for each class, and images with their XML. */
#include <unistd.h>

#include "support/check.h"
#include "support/datasets.h"
#include "support/folder.h"
#include "support/program.h"

#define OBJECT(name, difficult)                                                                    \
    "<object><name>" name "</name><difficult>" difficult "</difficult></object>"
#define ANNOTATION(objects) "<annotation>" objects "</annotation>"

/* Makes empty files. `names` are parted by bars. */
static void touch(const char *folder, const char *names) {
    g_auto(GStrv) list = g_strsplit(names, "|", 0);
    for (char **name = list; *name; name++)
        folder_write(folder, *name, "", -1);
}

static void put_class(const char *folder, const char *prefix, size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("%s/%zu.jpg", prefix, i);
        touch(folder, name);
    }
}

/* `wanted` has each class's name and its positives in train, val and test. */
static void assert_counts(const char *path, const char *wanted) {
    g_autoptr(GError) error = NULL;
    g_autoptr(gsc_dataset) dataset = read_dataset(path, &error);
    g_autoptr(GString) found = g_string_new(error ? error->message : "");
    for (size_t k = 0; dataset && k < dataset->class_count; k++) {
        size_t counts[GSC_SPLIT_COUNT] = {0};
        for (size_t i = 0; i < dataset->item_count; i++)
            counts[dataset->items[i].split] += dataset->items[i].labels[k] > 0;
        g_string_append_printf(found, "%s%s %zu %zu %zu", k ? ", " : "", dataset->classes[k],
                               counts[0], counts[1], counts[2]);
    }
    assert_string_equal(found->str, wanted);
}

static void split_folders_hold_class_folders(void **state) {
    static const char wanted[] = "café,dog; train Train/café/a +-; train Train/dog/a -+; "
                                 "val valid/dog/day 1/v1.2 -+; test test/café/a +-";
    g_autofree char *root = g_build_filename(*state, "my pets/pets", NULL);
    touch(root,
          "Train/cafe\xCC\x81/a.JPG|Train/dog/a.png|valid/dog/day 1/v1.2.jpeg|test/café/a.bmp");
    assert_reads(root, wanted);
    touch(root, ".DS_Store|Train/dog/._a.png|Train/dog/Thumbs.db|__MACOSX/test/dog/a.jpg|"
                "README.txt|test/empty/.keep|out/.gsc/lock|out/figures/ap.png");
    folder_write(root, "sizes.csv", "name,bytes\na,1\n", -1);
    assert_reads(root, wanted);
    assert_reads(*state, wanted);
    touch(root, "preview.png|unsorted/b.jpg");
    assert_reads(root, wanted);
    assert_warns(root, "outside the splits' folders are left out: 2, the first");
}

static void missing_splits_are_drawn(void **state) {
    put_class(*state, "train/cat", 10);
    put_class(*state, "train/dog", 20);
    assert_counts(*state, "cat 6 2 2, dog 12 4 4");
    put_class(*state, "test/cat", 7);
    assert_counts(*state, "cat 8 2 7, dog 16 4 0");
    folder_remove_entry(*state, "test");
    put_class(*state, "validation/dog", 1);
    assert_counts(*state, "cat 8 0 2, dog 16 1 4");
    folder_remove_entry(*state, "train");
    assert_refuses(*state, "the train split has no images");
}

static void class_folders_may_stand_alone(void **state) {
    put_class(*state, "car", 5);
    assert_refuses(*state, "not a data set", "two or more classes");
    put_class(*state, "train", 3);
    put_class(*state, "car park", 2);
    put_class(*state, "bus", 1);
    assert_counts(*state, "bus 1 0 0, car 3 1 1, car park 1 0 1, train 1 1 1");

    g_autoptr(gsc_dataset) whole = read_dataset(*state, NULL);
    g_autoptr(gsc_dataset) val = gsc_dataset_read_labels(*state, NULL, GSC_SPLIT_VAL, NULL);
    g_autofree char *all = dataset_text(whole), *part = dataset_text(val);
    assert_int_equal(val->item_count, 2);
    assert_contains(all, strchr(part, ';'));
}

static void linked_folders_are_followed_once(void **state) {
    put_class(*state, "data/cat", 5);
    put_class(*state, "elsewhere", 5);
    g_autofree char *root = g_build_filename(*state, "data", NULL);
    g_autofree char *dog = g_build_filename(root, "dog", NULL);
    g_autofree char *loop = g_build_filename(root, "cat/up", NULL);
    assert_int_equal(symlink("../elsewhere", dog), 0);
    assert_int_equal(symlink("..", loop), 0);
    assert_counts(root, "cat 3 1 1, dog 3 1 1");
}

/* Links that fork 25 times lead to one folder by 2^25 ways. */
static void forking_links_are_no_hang(void **state) {
    enum { FORKS = 25 };
    put_class(*state, "data/cat", 5);
    put_class(*state, "data/dog", 5);
    for (int i = 0; i < 2 * FORKS; i++) {
        g_autofree char *note = g_strdup_printf("chain/%d/notes.md", i / 2);
        g_autofree char *link = g_strdup_printf("%s/chain/%d/%d", (char *)*state, i / 2, i % 2);
        g_autofree char *next = g_strdup_printf("../%d", i / 2 + 1);
        touch(*state, note);
        assert_int_equal(symlink(next, link), 0);
    }
    g_autofree char *root = g_build_filename(*state, "data", NULL);
    g_autofree char *more = g_build_filename(root, "cat/more", NULL);
    assert_int_equal(symlink("../../chain/0", more), 0);
    assert_counts(root, "cat 3 1 1, dog 3 1 1");
    touch(*state, "chain/24/a.jpg");
    assert_refuses(root, "links give it more than 64 names");
}

static void a_split_may_be_a_link_to_another(void **state) {
    put_class(*state, "train/cat", 5);
    put_class(*state, "test/cat", 2);
    g_autofree char *val = g_build_filename(*state, "val", NULL);
    assert_int_equal(symlink("test", val), 0);
    assert_counts(*state, "cat 5 2 2");
}

static void faults_in_class_folders_are_listed(void **state) {
    touch(*state, "train/cat/a.jpg|train/dog/a.jpg");
    assert_refuses(*state, "the val split has no images", "no class has enough");
    touch(*state, "train/cat/a.png|test/Cat/b.jpg|test/c.jpg|train/caf\xE9/d.jpg|"
                  "train/dog/e\nf.jpg|train/dog/test/g.jpg");
    assert_refuses(*state, "6 problems", "a.jpg and ", "'Cat' and 'cat'", "'test/c' has no label",
                   "/d' is not one line of UTF-8", "f' is not one line", "g' has a split's folder");
}

/* Five images of a cat and five of a dog, the first with a difficult cat. */
static void put_pairs(const char *folder, const char *images, const char *annotations) {
    for (int i = 0; i < 10; i++) {
        g_autofree char *image = g_strdup_printf("%s/p%d_jpg.rf.1.JPG", images, i);
        g_autofree char *xml = g_strdup_printf("%s/p%d_jpg.rf.1.xml", annotations, i);
        const char *text = i % 2 ? ANNOTATION(OBJECT("cat", "0")) : ANNOTATION(OBJECT("dog", "0"));
        touch(folder, image);
        folder_write(folder, xml, i ? text : ANNOTATION(OBJECT("dog", "0") OBJECT("cat", "1")), -1);
    }
}

static void images_are_paired_with_xml_by_stem(void **state) {
    g_autofree char *side = g_build_filename(*state, "side", NULL);
    put_pairs(side, ".", ".");
    touch(side, "._p1_jpg.rf.1.xml|classes.txt");
    assert_counts(side, "cat 3 1 1, dog 3 1 1");
    g_autoptr(gsc_dataset) dataset = read_dataset(side, NULL);
    g_autofree char *wanted = dataset_text(dataset);
    assert_contains(wanted, " p0_jpg.rf.1 0+");
    assert_contains(wanted, " p1_jpg.rf.1 +-");

    g_autofree char *sisters = g_build_filename(*state, "sisters", NULL);
    put_pairs(sisters, "images", "annotations");
    assert_reads(sisters, wanted);

    g_autofree char *cvat = g_build_filename(*state, "cvat", NULL);
    put_pairs(cvat, "JPEGImages", "Annotations");
    touch(cvat, "ImageSets/Main/default.txt|SegmentationClass/p0_jpg.rf.1.png");
    assert_reads(cvat, wanted);
    assert_warns(cvat, "in folders without XML are left out: 1");
}

static void pairs_may_lie_in_split_folders(void **state) {
    put_pairs(*state, "train", "train");
    put_pairs(*state, "valid/images", "valid/labels");
    assert_counts(*state, "cat 4 5 1, dog 4 5 1");
}

static void faults_in_pairs_are_listed(void **state) {
    put_pairs(*state, ".", ".");
    touch(*state, "bare.jpg|p1_jpg.rf.1.png|p2_jpg.rf.1.xml");
    folder_write(*state, "lost.xml", ANNOTATION(""), -1);
    assert_refuses(*state, "4 problems", "no XML file has the id 'bare'", "more than one image",
                   "p2_jpg.rf.1.xml: bad XML", "no image has the id 'lost'");
}

static void other_files_do_not_change_the_layout(void **state) {
    static const char *const cases[][3] = {
        {"labels.csv", "photo,species\ncat/0.jpg,lynx\n", "neither images nor labels"},
        {"expenses.csv", "item,price\ncaf\xE9 noir,2\n", "expenses.csv"},
        {"cat/0.xml", ANNOTATION(OBJECT("boat", "0")), "the first cat/0.xml"},
        {"owl/0.jpg.xml", "<PAMDataset/>", "the first owl/0.jpg.xml"},
        {"cat/Icon\r", "", NULL},
        {"emu/0.CR2", "", "neither images nor labels are left out: 1"},
        {"cat/download", "", "cat/download"},
        {"cat/Thumbs.db", "", NULL},
        {"cat/@eaDir/0.jpg/THUMB.jpg", "", NULL},
        {"cat/album.jpg/notes.txt", "", NULL},
        {"split.csv", "path,labels\ncat/0.jpg,cat\n", NULL},
        {"figures/ap.png", "", NULL},
    };
    put_class(*state, "cat", 5);
    put_class(*state, "owl", 1);
    touch(*state, ".gsc/lock");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        folder_write(*state, cases[i][0], cases[i][1], -1);
        assert_counts(*state, "cat 3 1 1, owl 1 0 0");
        assert_warns(*state, cases[i][2]);
        folder_remove_entry(*state, cases[i][0]);
    }
    touch(*state, " /0.jpg");
    assert_refuses(*state, "its folder's name is blank");
}

static void a_class_may_be_named_train(void **state) {
    put_class(*state, "bus", 5);
    put_class(*state, "train", 5);
    put_class(*state, "train/2024", 5);
    assert_counts(*state, "bus 3 1 1, train 6 2 2");
    folder_remove_entry(*state, "bus");
    folder_remove_entry(*state, "train");
    put_pairs(*state, "bus", "bus");
    put_pairs(*state, "train", "train");
    assert_counts(*state, "cat 6 2 2, dog 6 2 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(split_folders_hold_class_folders),
        folder_test(missing_splits_are_drawn),
        folder_test(class_folders_may_stand_alone),
        folder_test(linked_folders_are_followed_once),
        folder_test(forking_links_are_no_hang),
        folder_test(a_split_may_be_a_link_to_another),
        folder_test(faults_in_class_folders_are_listed),
        folder_test(images_are_paired_with_xml_by_stem),
        folder_test(pairs_may_lie_in_split_folders),
        folder_test(faults_in_pairs_are_listed),
        folder_test(other_files_do_not_change_the_layout),

        folder_test(a_class_may_be_named_train),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
