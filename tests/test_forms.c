/* Data sets as people have them. Each case is a few empty images and their text files, with the
 * right reading, or with the words that the refusal must hold. */
#include "support/check.h"
#include "support/datasets.h"
#include "support/folder.h"
#include "support/program.h"

typedef struct {
    const char *name;
    const char *images;   /* parted by bars */
    const char *files[9]; /* a name and its text, in turn */
    const char *wanted;   /* as dataset_text gives it; after a "!", a part of the error */
    const char *path;     /* in the folder, or NULL for the folder */
    gsc_dataset_options options;
} form;

/* No split is drawn, so that the text shows what the data gave. */
static void try_forms(const char *parent, const form *forms, size_t count) {
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        const form *f = &forms[i];
        g_autofree char *folder = g_strdup_printf("%s/%zu", parent, i);
        g_auto(GStrv) images = g_strsplit(f->images, "|", 0);
        for (char **image = images; *image; image++)
            folder_write(folder, *image, "", -1);
        for (const char *const *file = f->files; *file; file += 2)
            folder_write(folder, file[0], file[1], -1);
        gsc_dataset_options options = f->options;
        options.optional[GSC_SPLIT_VAL] = options.optional[GSC_SPLIT_TEST] = true;
        g_autofree char *path = g_build_filename(folder, f->path, NULL);
        g_autoptr(GError) error = NULL;
        g_autoptr(gsc_dataset) dataset = gsc_dataset_open(path, &options, &error);
        g_autofree char *found = dataset ? dataset_text(dataset) : g_strdup(error->message);
        if (*f->wanted == '!' ? dataset || !strstr(found, f->wanted + 1)
                              : !g_str_equal(found, f->wanted)) {
            print_error("'%s' gives\n%s\nand not\n%s\n", f->name, found, f->wanted);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}
#define TRY(...)                                                                                   \
    static const form forms[] = {__VA_ARGS__};                                                     \
    try_forms(*state, forms, G_N_ELEMENTS(forms))

#define FOUR "i/a.jpg|i/b.jpg|i/c.jpg|i/d.jpg|about/notes.md"
#define WHOLE "cat,dog; train i/a +-; train i/b -+; train i/c +-; train i/d -+"
#define PARTED "cat,dog; train i/a +-; train i/b -+; val i/c +-; test i/d -+"
#define TRAIN_AND_TEST "cat,dog; train i/a +-; train i/b -+; train i/c +-; test i/d -+"
#define NUMBERED "0,1; train i/a +-; train i/b -+; train i/c +-; train i/d -+"
#define TABLE(text)                                                                                \
    FOUR, {                                                                                        \
        "l.csv", text                                                                              \
    }
#define PETS "cat/a.jpg|cat/c.jpg|dog/b.jpg|dog/d.jpg"
#define AS_FOLDERS "cat,dog; train cat/a +-; train cat/c +-; train dog/b -+; train dog/d -+"

static void splits_are_known_by_more_than_exact_names(void **state) {
    TRY({"longer names of splits",
         "TrainSet/cat/a.jpg|TrainSet/dog/b.jpg|seg_test/seg_test/cat/c.jpg|val2017/dog/d.jpg",
         .wanted = "cat,dog; train TrainSet/cat/a +-; train TrainSet/dog/b -+; val val2017/dog/d "
                   "-+; test seg_test/seg_test/cat/c +-"},
        {"classes that mention splits", "bullet_train/a.jpg|car/b.jpg|mask/c.jpg|test_tube/d.jpg",
         .wanted = "bullet_train,car,mask,test_tube; train bullet_train/a +---; train car/b -+--; "
                   "train mask/c --+-; train test_tube/d ---+"},
        {"two such classes among three", "cat/a.jpg|test_tube/b.jpg|toy_train/c.jpg",
         .wanted = "cat,test_tube,toy_train; train cat/a +--; train test_tube/b -+-; train "
                   "toy_train/c --+"},
        {"Intel's folders without classes", "seg_pred/a.jpg|seg_test/b.jpg|seg_train/c.jpg",
         .wanted = "!not in class folders"},
        {"valid and not valid", "valid/a.jpg|not_valid/b.jpg",
         .wanted = "not_valid,valid; train not_valid/b +-; train valid/a -+"},
        {"two folders for test",
         "train/cat/a.jpg|train/dog/b.jpg|test_1/cat/c.jpg|test_2/cat/d.jpg",
         .wanted = "!which split the folder 'test_2' is"},
        {"eval beside train", "train/cat/a.jpg|train/dog/b.jpg|eval/cat/c.jpg",
         .wanted = "cat,dog; train train/cat/a +-; train train/dog/b -+; test eval/cat/c +-"},
        {"a split in another language", "train/cat/a.jpg|train/dog/b.jpg|prueba/cat/c.jpg",
         .wanted = "!which split the folder 'prueba' is"});
}

static void folders_are_classes_only_if_nothing_speaks_against_it(void **state) {
#define FRUIT "fruit/fig/a.jpg|fruit/pear/b.jpg|veg/kale/c.jpg|veg/leek/d.jpg"
    TRY({"labels in the names of files", "train/cat.1.jpg|train/dog.1.jpg|test1/1.jpg",
         .wanted = "!not in class folders"},
        {"the same, wrapped twice", "train/train/cat.1.jpg|train/train/dog.1.jpg|test/test/1.jpg",
         .wanted = "!not in class folders"},
        {"the key makes them classes", "train/a.jpg|test1/b.jpg",
         .wanted = "test1,train; train test1/b +-; train train/a -+",
         .options.layout = GSC_LAYOUT_FOLDERS},
        {"learn and exam",
         "learn/cat.1.jpg|learn/cat.2.jpg|learn/cat.3.jpg|learn/dog.1.jpg|learn/dog.2.jpg|learn/"
         "dog.3.jpg|exam/1.jpg",
         .wanted = "!the files in 'learn' seem to be named for labels"},
        {"train and predict", "train/a.jpg|predict/b.jpg",
         .wanted = "!'predict' looks like a part"},
        {"a second copy beside the classes", PETS "|pets/cat/a.jpg|pets/dog/b.jpg",
         .wanted = "!subfolders may be the classes"},
        {"images and masks", "images/a.jpg|masks/a.png", .wanted = "!'images' looks like a part"},
        {"numbered parts", "skin_part_1/a.jpg|skin_part_2/b.jpg",
         .wanted = "!dataset.layout=folders"},
        {"test beside the classes", PETS "|test/e.jpg", .wanted = "!'test' looks like a part"},
        {"domains with the same classes",
         "art/cat/a.jpg|art/dog/b.jpg|photo/cat/c.jpg|photo/dog/d.jpg",
         .wanted = "!subfolders may be the classes"},
        {"one domain by its key", "art/cat/a.jpg|art/dog/b.jpg|photo/cat/c.jpg",
         .wanted = "cat,dog; train cat/a +-; train dog/b -+", .options.images = "art"},
        {"subfolders of their own", FRUIT,
         .wanted = "fruit,veg; train fruit/fig/a +-; train fruit/pear/b +-; train veg/kale/c -+; "
                   "train veg/leek/d -+"},
        {"subfolders by the key", FRUIT, .options.layout = GSC_LAYOUT_SUBFOLDERS,
         .wanted = "fig,kale,leek,pear; train fruit/fig/a +---; train fruit/pear/b ---+; train "
                   "veg/kale/c -+--; train veg/leek/d --+-"},
        {"classes under their initials", "b/barn/1.jpg|b/bog/2.jpg|c/cave/3.jpg",
         .wanted = "barn,bog,cave; train b/barn/1 +--; train b/bog/2 -+-; train c/cave/3 --+"},
        {"two forms of the same pictures",
         "dim/rome.jpg|dim/oslo.jpg|dim/bern.jpg|dim/kiev.jpg|dim/riga.jpg|lit/rome.jpg|lit/"
         "oslo.jpg|lit/bern.jpg|lit/kiev.jpg|lit/riga.jpg",
         .wanted = "!files of the same names"},
        {"a layout that does not fit", PETS, .wanted = "!does not fit dataset.layout=voc",
         .options.layout = GSC_LAYOUT_VOC});
}

static void classes_may_hold_subfolders(void **state) {
    TRY({"years in each class", "cat/2019/a.jpg|cat/2020/b.jpg|dog/2019/c.jpg|dog/2020/d.jpg",
         .wanted = "cat,dog; train cat/2019/a +-; train cat/2020/b +-; train dog/2019/c -+; train "
                   "dog/2020/d -+"},
        {"sites in each class", "cat/east/a.jpg|cat/west/b.jpg|dog/east/c.jpg|dog/west/d.jpg",
         .wanted = "!dataset.layout=folders"},
        {"the key takes them for classes",
         "cat/east/a.jpg|cat/west/b.jpg|dog/east/c.jpg|dog/west/d.jpg",
         .options.layout = GSC_LAYOUT_FOLDERS,
         .wanted = "cat,dog; train cat/east/a +-; train cat/west/b +-; train dog/east/c -+; train "
                   "dog/west/d -+"},
        {"splits in each class", "cat/train/a.jpg|cat/test/b.jpg|dog/dog_train/c.jpg|dog/val/d.jpg",
         .wanted = "cat,dog; train cat/train/a +-; train dog/dog_train/c -+; val dog/val/d -+; "
                   "test cat/test/b +-"},
        {"splits in two outer folders", "x/train/cat/a.jpg|x/test/cat/b.jpg|y/train/dog/c.jpg",
         .wanted = "!dataset.images"},
        {"shelves of the alphabet", "a-m/cat/a.jpg|a-m/dog/b.jpg|n-z/owl/c.jpg",
         .wanted = "!dataset.layout=subfolders"},
        {"figures beside the data set", "figures/a.jpg|zoo/cat/b.jpg|zoo/dog/c.jpg|zoo/fox/d.jpg",
         .wanted = "!dataset.images"},
        {"base and novel classes", "base/cat/a.jpg|base/dog/b.jpg|novel/owl/c.jpg",
         .wanted = "!dataset.layout=subfolders"},
        {"one class with subfolders", "cat/a.jpg|cat/b.jpg|dog/rex/c.jpg|dog/tom/d.jpg",
         .wanted =
             "cat,dog; train cat/a +-; train cat/b +-; train dog/rex/c -+; train dog/tom/d -+"},
        {"subfolders that partly recur", "x1/cat/a.jpg|x1/dog/b.jpg|x2/dog/c.jpg|x2/fox/d.jpg",
         .wanted = "!subfolders may be the classes"},
        {"domains that wrap their classes",
         "art/all/cat/a.jpg|art/all/dog/b.jpg|web/all/cat/c.jpg|web/all/dog/d.jpg",
         .wanted = "!subfolders may be the classes"},
        {"a class named data", "train/bus/a.jpg|train/car/b.jpg|train/data/c.jpg|test/data/d.jpg",
         .wanted = "bus,car,data; train train/bus/a +--; train train/car/b -+-; train train/data/c "
                   "--+; test test/data/d --+"},
        {"images, masks and edges",
         "train/edges/a.jpg|train/images/b.jpg|train/masks/c.jpg|test/images/d.jpg",
         .wanted = "!'images' looks like a part"});
}

/* Each folder gets the same files. */
static bool are_classes(const char *parent, const char *folders, const char *files) {
    g_autofree char *root = g_build_filename(parent, folders, NULL);
    g_auto(GStrv) outer = g_strsplit(folders, "|", 0);
    g_auto(GStrv) inner = g_strsplit(files, "|", 0);
    for (char **folder = outer; *folder; folder++)
        for (char **file = inner; *file; file++) {
            g_autofree char *name = g_strdup_printf("%s/%s.jpg", *folder, *file);
            folder_write(root, name, name, -1);
        }
    g_autoptr(gsc_dataset) dataset = read_dataset(root, NULL);
    return dataset && dataset->class_count == g_strv_length(outer);
}

static void classes_may_hold_files_of_the_same_names(void **state) {
    assert_true(
        are_classes(*state, "cat|dog", "images|images (1)|images (2)|download|download (1)"));
    assert_true(are_classes(*state, "A|B|C|D", "arial|times|courier|verdana|gothic"));
    assert_true(are_classes(*state, "mask|none", "0|1|2|3|4"));
    assert_false(are_classes(*state, "day|night", "IMG_1041|IMG_2207|IMG_4530|IMG_7002|IMG_9915"));
    assert_false(are_classes(*state, "depth|rgb", "0|1|2|3|4"));
}

static void unread_labels_keep_folders_from_being_classes(void **state) {
#define BOXES(a, b, c, d)                                                                          \
    {"cat/a.txt", a " .5 .5 .1 .1", "dog/b.txt", b " .5 .5 .1 .1",                                 \
     "cat/c.txt", c " .5 .5 .1 .1", "dog/d.txt", d " .5 .5 .1 .1"}
#define OTHER_WAY "pic,kind\na,wild\nb,wild\nc,tame\nd,tame\n"
    TRY({"YOLO's files with other classes", PETS, BOXES("0", "0", "1", "1"),
         .wanted = "!path,labels,split"},
        {"YOLO's files with the same classes", PETS, BOXES("0", "1", "0", "1"),
         .wanted = AS_FOLDERS},
        {"labelme's files",
         PETS,
         {"cat/a.json", "{\"shapes\": []}", "dog/b.json", "{\"shapes\": []}"},
         .wanted = "!a file for each image"},
        {"a list without an extension",
         PETS,
         {"test_list", "cat/a.jpg\n"},
         .wanted = "!test_list: it seems to give a split"},
        {"a short labels.csv over years",
         "2023/a.jpg|2023/b.jpg|2023/c.jpg|2023/d.jpg|2024/e.jpg|2024/f.jpg|2024/g.jpg",
         {"labels.csv", "path,label\n2023/a.jpg,cat\n2023/b.jpg,dog\n2024/e.jpg,cat\n"},
         .wanted = "cat,dog; train 2023/a +-; train 2023/b -+; train 2024/e +-"},
        {"a short labels.csv against the folders",
         PETS "|cat/e.jpg|cat/f.jpg|cat/g.jpg",
         {"labels.csv", "path,label\ncat/a.jpg,cat\ncat/c.jpg,dog\n"},
         .wanted = "!sorts the images in another way"},
        {"a table that numbers the classes",
         "cat/1.jpg|cat/2.jpg|cat/3.jpg|dog/4.jpg|dog/5.jpg",
         {"labels.csv", "id,label\n1,cat\n2,dog\n"},
         .wanted = "cat,dog; train cat/1 +-; train cat/2 +-; train cat/3 +-; train dog/4 -+; train "
                   "dog/5 -+"},
        {"notes that sort the images", PETS, {"notes.csv", OTHER_WAY}, .wanted = AS_FOLDERS},
        {"labels in a spreadsheet",
         PETS,
         {"labels.xlsx", ""},
         .wanted = "!labels.xlsx: it seems to hold labels"},
        {"a labelling tool's XML",
         PETS,
         {"job.xml", "<a><image name='a.jpg' label='x'/><image name='b.jpg'/></a>"},
         .wanted = "!job.xml"},
        {"labels.csv that names no image",
         PETS,
         {"labels.csv", "n,kind\n101,wild\n102,tame\n"},
         .wanted = "!its headings are 'n', 'kind'"},
        {"a table that is not UTF-8",
         PETS,
         {"seen.csv", "pic,kind\na.jpg,caf\xE9\n"},
         .wanted = "!seen.csv:2: this is not UTF-8"},
        {"a table against the folders",
         PETS,
         {"seen.csv", OTHER_WAY},
         .wanted = "!dataset.layout=folders or dataset.layout=lists"},
        {"the key chooses the folders",
         PETS,
         {"seen.csv", OTHER_WAY},
         .wanted = AS_FOLDERS,
         .options.layout = GSC_LAYOUT_FOLDERS},
        {"the key chooses the table",
         PETS,
         {"seen.csv", OTHER_WAY},
         .options.layout = GSC_LAYOUT_LISTS,
         .wanted = "tame,wild; train cat/a -+; train dog/b -+; train cat/c +-; train dog/d +-"},
        {"one column repeats the folders",
         PETS,
         {"seen.csv", "pic,n,site\na,0,p\nb,1,p\nc,0,q\nd,1,q\nlost,1,q\n"},
         .wanted = AS_FOLDERS},
        {"papers, sizes and predictions",
         PETS,
         {"LICENSE.txt", "cat/a.jpg Ann\ndog/b.jpg Ann\ncat/c.jpg Bo\n", "sizes.csv",
          "file,width\na,1\nb,1\nc,2\n", "labels.txt", "cat\ndog\n", "predictions.csv",
          "path,label\ncat/a.jpg,dog\n"},
         .wanted = AS_FOLDERS},
        {"a split by numbers",
         PETS,
         {"train_test_split.txt", "1 0\n2 1\n"},
         .wanted = "!dataset.split_column=none"},
        {"the key draws in its place",
         PETS,
         {"train_test_split.txt", "1 0\n2 1\n"},
         .wanted = AS_FOLDERS,
         .options.split_column = "none"});
}

static void each_split_may_have_a_file(void **state) {
#define THREE_CSVS                                                                                 \
    {"train.csv", "path,label\ni/a.jpg,cat\ni/b.jpg,dog\n",                                        \
     "val.csv",   "path,label\ni/c.jpg,cat\n",                                                     \
     "test.csv",  "path,label\ni/d.jpg,dog\n"}
#define IN_FOLDERS "train/1.jpg|train/2.jpg|train/3.jpg|test/1.jpg"
#define FROM_FOLDERS "cat,dog; train train/1 +-; train train/2 -+; train train/3 +-; test test/1 -+"
#define JSON_LINES                                                                                 \
    {                                                                                              \
        "train/m.jsonl",                                                                           \
            "{\"file_name\":\"1.jpg\",\"pet\":\"cat\"}\n{\"file_name\":\"2.jpg\",\"pet\":\"dog\"}" \
            "\n{\"pet\":\"cat\",\"file_name\":\"3.jpg\"}",                                         \
            "test/m.jsonl", "{\"file_name\":\"1.jpg\",\"pet\":\"dog\"}"                            \
    }
#define TWO_DRAWS                                                                                  \
    {                                                                                              \
        "lists/train1.txt", "cat/a\ndog/b\n", "lists/test1.txt", "cat/c\n", "lists/train2.txt",    \
            "cat/c\ndog/b\n", "lists/test2.txt", "cat/a\n"                                         \
    }
    TRY({"three CSV files", FOUR, THREE_CSVS, .wanted = PARTED},
        {"val.csv is named", FOUR, THREE_CSVS, .wanted = PARTED, .path = "val.csv"},
        {"all three are drawn anew", FOUR, THREE_CSVS, .wanted = WHOLE,
         .options.split_column = "none"},
        {"train.csv alone", FOUR, THREE_CSVS, .wanted = "cat,dog; train i/a +-; train i/b -+",
         .path = "train.csv", .options.split_column = "none"},
        {"holdout.csv beside train.csv",
         FOUR,
         {"train.csv", "i/a.jpg,cat\ni/b.jpg,dog\n", "holdout.csv", "i/c.jpg,cat\ni/d.jpg,dog\n"},
         .wanted = "!holdout.csv: it seems to give a split",
         .path = "train.csv"},
        {"lists with spaces",
         FOUR,
         {"train.txt", "# pets\ni/a.jpg cat\r\ni/b.jpg  dog\r\ni/c.jpg\tcat\r\n", "test.txt",
          "i/d.jpg dog"},
         .wanted = TRAIN_AND_TEST},
        {"files in a folder of their own",
         FOUR,
         {"ann/train.csv", "id,pet\na,cat\nb,dog\nc,cat\n", "ann/test.csv", "id,pet\nd,dog\n"},
         .wanted = TRAIN_AND_TEST,
         .path = "ann/train.csv"},
        {"JSON Lines in the splits' folders", IN_FOLDERS, JSON_LINES, .wanted = FROM_FOLDERS},
        {"one of those is named", IN_FOLDERS, JSON_LINES, .wanted = FROM_FOLDERS,
         .path = "test/m.jsonl"},
        {"ids that repeat across splits",
         IN_FOLDERS,
         {"train.csv", "id,pet\n1,cat\n2,dog\n3,cat\n", "test.csv", "id,pet\n1,dog\n"},
         .wanted = FROM_FOLDERS},
        {"no image is taken from another split",
         IN_FOLDERS "|test/4.jpg",
         {"train.csv", "id,pet\n1,cat\n2,dog\n3,cat\n4,dog\n"},
         .wanted = "!train.csv:5: there is no image '4'"},
        {"answers for the test folder",
         "train/cat/a.jpg|train/dog/b.jpg|test/c.jpg",
         {"answers.csv", "file,label\nc.jpg,dog\n"},
         .wanted = "cat,dog; train train/cat/a +-; train train/dog/b -+; test test/c -+"},
        {"answers with other classes",
         "train/cat/a.jpg|train/dog/b.jpg|test/c.jpg",
         {"test.csv", "file,label\nc.jpg,1\n"},
         .wanted = "!no file labels the training images"},
        {"a second table of facts",
         FOUR,
         {"l.csv", "image,label\na,cat\nb,dog\nc,cat\nd,dog\n", "m.csv",
          "id,site\na,p\nb,p\nc,q\nd,q\n"},
         .wanted = WHOLE},
        {"a second table with the splits",
         FOUR,
         {"l.csv", "image,label\na,cat\nb,dog\nc,cat\nd,dog\n", "m.csv",
          "id,site,use\na,p,train\nb,p,train\nc,q,val\nd,q,test\n"},
         .wanted = PARTED},
        {"all labels and a test list",
         FOUR,
         {"all.csv", "image,label\na,cat\nb,dog\nc,cat\nd,dog\n", "test.txt", "d\n"},
         .wanted = TRAIN_AND_TEST},
        {"lists in meta",
         PETS,
         {"meta/train.txt", "cat/a\ndog/b\n", "meta/test.txt", "cat/c\n"},
         .wanted = "cat,dog; train cat/a +-; train dog/b -+; test cat/c +-"},
        {"a list for train alone",
         PETS,
         {"train.txt", "cat/a\ndog/b\n"},
         .wanted = "!it lists 2 of the 4 images"},
        {"an image in two lists",
         PETS,
         {"train.txt", "cat/a\ndog/b\n", "test.txt", "cat/c\ndog/b\n"},
         .wanted = "!test.txt:2: 'dog/b' is in both"},
        {"one list in two formats",
         PETS,
         {"train.txt", "cat/a\ndog/b\n", "train.json", "[\"cat/a\",\"dog/b\"]", "test.txt",
          "cat/c\n"},
         .wanted = "!set dataset.path to one of"},
        {"one of those is named",
         PETS,
         {"train.txt", "cat/a\ndog/b\n", "train.json", "[\"cat/a\",\"dog/b\"]", "test.txt",
          "cat/c\n"},
         .path = "train.txt",
         .wanted = "cat,dog; train cat/a +-; train dog/b -+; test cat/c +-"},
        {"two draws of lists", PETS, TWO_DRAWS, .wanted = "!several lists"},
        {"one draw is named", PETS, TWO_DRAWS,
         .wanted = "cat,dog; train cat/c +-; train dog/b -+; test cat/a +-",
         .path = "lists/train2.txt"},
        {"a list beside XML",
         "a.jpg|b.jpg",
         {"a.xml", "<annotation><object><name>cat</name></object></annotation>", "b.xml",
          "<annotation><object><name>cat</name></object></annotation>", "val.txt", "b\n"},
         .wanted = "cat; train a +; val b +"});
}

static void columns_are_found_by_their_cells(void **state) {
#define TWO_WAYS TABLE("id,pet,sex\na,cat,f\nb,dog,f\nc,cat,m\nd,dog,m\n")
    TRY({"titles and German headings",
         TABLE("Tiere;;\n\nNr;Bild;Art\n1;a;cat\n2;b;dog\n3;c;cat\n4;d;dog\n"), .wanted = WHOLE},
        {"a name, a code and a width",
         TABLE("id,code,pet,width\na,7,cat,9\nb,8,dog,9\nc,7,cat,9\nd,8,dog,5\n"), .wanted = WHOLE},
        {"paths from another machine",
         TABLE("img,pet\nC:\\me\\i\\a.jpg,cat\nC:\\me\\i\\b.jpg,dog\nC:\\me\\i\\c.jpg,cat\nC:"
               "\\me\\i\\d.jpg,dog\n"),
         .wanted = WHOLE},
        {"two likely columns", TWO_WAYS,
         .wanted = "!dataset.label_column to a heading or a number, or to several as a+b "
                   "(its headings are 'id', 'pet', 'sex')"},
        {"zeros that a spreadsheet dropped",
         "i/007.jpg|i/042.jpg|i/100.jpg",
         {"l.csv", "id;label\r\n7;cat\r\n42;dog\r\n100;cat\r\n"},
         .wanted = "cat,dog; train i/007 +-; train i/042 -+; train i/100 +-"},
        {"numbers below a title",
         "i/007.jpg|i/042.jpg|i/100.jpg",
         {"l.csv", "My pets,\nid,pet\n007,cat\n042,dog\n100,cat\n"},
         .wanted = "cat,dog; train i/007 +-; train i/042 -+; train i/100 +-"},
        {"a test file with another column",
         FOUR,
         {"train.csv", "id,pet\na,cat\nb,dog\nc,cat\n", "test.csv", "id,usage,pet\nd,public,dog\n"},
         .wanted = TRAIN_AND_TEST},
        {"the labels by heading", TWO_WAYS, .wanted = WHOLE, .options.label_column = "pet"},
        {"both columns by number", TWO_WAYS, .wanted = WHOLE,
         .options = {.path_column = "1", .label_column = "2"}},
        {"two columns of labels", TWO_WAYS,
         .wanted = "cat,dog,f,m; train i/a +-+-; train i/b -++-; train i/c +--+; train i/d -+-+",
         .options.label_column = "pet+sex"},
        {"a missing column of labels", TWO_WAYS, .wanted = "!no column 'breed'",
         .options.label_column = "breed"},
        {"a missing column of splits", TWO_WAYS, .wanted = "!no column 'use'",
         .options = {.label_column = "pet", .split_column = "use"}},
        {"label and label_2", TABLE("path,label,label_2\ni/a.jpg,cat,x\ni/b.jpg,dog,x\n"),
         .wanted = "!more than one column"},
        {"two columns of images", TABLE("left,right,same\na,b,y\nb,c,n\nc,d,y\nd,a,n\n"),
         .wanted = "!dataset.path_column"},
        {"a name that fits two images",
         FOUR "|m/a.png|m/b.png",
         {"l.csv", "id,label\na,cat\nb,dog\n"},
         .wanted = "!dataset.images"},
        {"the label picks one",
         "cat/1.jpg|cat/2.jpg|dog/1.jpg",
         {"l.csv", "file,label\n1.jpg,dog\n1.jpg,cat\n2.jpg,cat\n"},
         .wanted = "cat,dog; train dog/1 -+; train cat/1 +-; train cat/2 +-"},
        {"quoted names and several labels",
         "i/my a.jpg|i/b.jpg|about/notes.md",
         {"l.txt", "image tags\n\"i/my a.jpg\" cat\ni/b.jpg cat dog\n"},
         .options.label_separator = "space",
         .wanted = "cat,dog; train i/my a +-; train i/b ++"},
        {"the key picks their folder",
         FOUR "|m/a.png|m/b.png",
         {"l.csv", "id,label\na,cat\nb,dog\n"},
         .wanted = "cat,dog; train a +-; train b -+",
         .options.images = "i"},
        {"a column for each class",
         TABLE("file,cat,dog,train\na,1,0,0\nb,0,1.0,0\nc,True,no,1\nd,,,\n"),
         .wanted = "cat,dog,train; train i/a +--; train i/b -+-; train i/c +-+; train i/d ---"},
        {"boxes without a header",
         TABLE("i/a.jpg,1,2,3,4,cat\ni/b.jpg,1,2,3,5,dog\ni/b.jpg,1,2,3,4,cat\n"),
         .wanted = "cat,dog; train i/a +-; train i/b ++"},
        {"a row for each label", TABLE("id,tag\na,cat\na,dog\nb,dog\nb,cat\nc,cat\n"),
         .wanted = "cat,dog; train i/a ++; train i/b ++; train i/c +-"},
        {"rows for absent labels", TABLE("id,label,present\na,cat,1\na,dog,0\nb,cat,0\nb,dog,1\n"),
         .wanted = "!l.csv:3: '0' in 'present' may mean that this label is absent"},
        {"other words for splits",
         TABLE("id,pet,use\na,cat,Training\nb,dog,Training\nc,cat,dev\nd,dog,PublicTest\n"),
         .wanted = PARTED},
        {"two flags",
         TABLE("id,pet,is_valid,is_test\na,cat,0,0\nb,dog,0,0\nc,cat,1,0\nd,dog,0,1\n"),
         .wanted = PARTED},
        {"is_train", TABLE("id,pet,is_train\na,cat,True\nb,dog,True\nc,cat,True\nd,dog,False\n"),
         .wanted = TRAIN_AND_TEST},
        {"a German flag",
         TABLE("id;pet;is_test\na;cat;FALSCH\nb;dog;FALSCH\nc;cat;FALSCH\nd;dog;WAHR\n"),
         .wanted = TRAIN_AND_TEST},
        {"a Dutch flag", TABLE("id,label,is_test\na,cat,nee\nb,dog,nee\nc,cat,ja\n"),
         .wanted = "!the split is 'nee'"},
        {"is_holdout", TABLE("id,label,is_holdout\na,cat,0\nb,dog,0\nc,cat,1\n"),
         .wanted = "!dataset.split_column=none"},
        {"valid among the classes", TABLE("id,valid,forged\na,1,0\nb,0,1\nc,0,1\n"),
         .wanted = "!not clear whether 'valid' gives the splits"},
        {"the key makes valid a class", TABLE("id,valid,forged\na,1,0\nb,0,1\n"),
         .options.split_column = "none", .wanted = "forged,valid; train i/a -+; train i/b +-"},
        {"a row of units", TABLE("id,cat,dog\n,-,-\na,1,0\nb,0,1\n"),
         .wanted = "!l.csv:2: the row has no path"},
        {"valid in the everyday sense",
         TABLE("id,label,valid\na,cat,1\nb,dog,1\nc,cat,1\nd,dog,0\n"),
         .wanted = "!dataset.split_column=valid"},
        {"splits from the paths",
         "train/a.jpg|test/b.jpg",
         {"l.csv", "train/a.jpg,cat\ntest/b.jpg,cat\n"},
         .wanted = "cat; train train/a +; test test/b +"});
}

static void cells_with_two_readings_need_the_separator(void **state) {
#define CELLS(a, b, c, d)                                                                          \
    TABLE("path,label\ni/a,\"" a "\"\ni/b,\"" b "\"\ni/c,\"" c "\"\ni/d,\"" d "\"\n")
#define WEATHER CELLS("dry road", "wet road", "dry sea", "wet sea")
#define LATIN CELLS("cat, Felis", "dog", "cat, Felis", "dog")
    TRY({"words that recur", WEATHER, .wanted = "!dataset.label_separator=space"},
        {"the key parts them", WEATHER, .options.label_separator = "space",
         .wanted =
             "dry,road,sea,wet; train i/a ++--; train i/b -+-+; train i/c +-+-; train i/d --++"},
        {"a Latin name", LATIN, .wanted = "!dataset.label_separator=none"},
        {"the key keeps it whole", LATIN, .options.label_separator = "none",
         .wanted = "cat, Felis,dog; train i/a +-; train i/b -+; train i/c +-; train i/d -+"},
        {"commas that may part", CELLS("pepper, sound", "pepper, spotted", "kale", "kale"),
         .wanted = "!dataset.label_separator=comma"},
        {"a plus sign", CELLS("cat", "dog", "cat+dog", "cat"),
         .wanted = "!dataset.label_separator=+"},
        {"a box in one cell", CELLS("1,2,8,9,0", "1,2,8,9,1", "1,2,8,9,0", "1,2,8,9,1"),
         .wanted = "!may be a box"},
        {"tags with spaces", TABLE("id,tags\na,haze sea\nb,dry sea\nc,cloud\n"),
         .wanted = "!label_separator=space"},
        {"negated classes", CELLS("cat", "dog", "no cat", "no dog"),
         .wanted = "cat,dog,no cat,no dog; train i/a +---; train i/b -+--; train i/c --+-; train "
                   "i/d ---+"},
        {"bits", CELLS("100", "010", "011", "100"), .wanted = "!may be a 0 or 1 for each class"},
        {"numbers with spaces", CELLS("3 14", "3", "5", "5"),
         .wanted = "!dataset.label_separator=space"},
        {"names of two words", CELLS("dog", "hot dog", "red fox", "dog"),
         .wanted =
             "dog,hot dog,red fox; train i/a +--; train i/b -+-; train i/c --+; train i/d +--"},
        {"vectors", CELLS("[1, 0]", "[0, 1]", "[1, 0]", "[0, 1]"), .wanted = NUMBERED},
        {"vectors in several spellings", CELLS("0 0 1", "[1. 0. 1.]", "0;1;0", "0 0 0"),
         .wanted = "0,1,2; train i/a --+; train i/b +-+; train i/c -+-; train i/d ---"},
        {"both of two classes", CELLS("0", "1", "0;1", "1"),
         .wanted = "0,1; train i/a +-; train i/b -+; train i/c ++; train i/d -+"});
}

static void json_is_a_table_too(void **state) {
#define COCO(annotations)                                                                          \
    FOUR, {"ann/all.json",                                                                         \
           "{\"images\":[{\"id\":7,\"file_name\":\"a.jpg\"},{\"id\":3,\"file_name\":\"b.jpg\"}],"  \
           "\"categories\":[{\"id\":1,\"name\":\"a, "                                              \
           "b\"},{\"id\":2,\"name\":\"c\"},{\"id\":0,\"name\":\"unused\"}],\"annotations\":"       \
           "[" annotations "]}"}
    TRY({"COCO",
         COCO("{\"image_id\":7,\"category_id\":1},{\"image_id\":7,\"category_id\":2},{\"image_id\":"
              "7,\"category_id\":2}"),
         .wanted = "a, b,c; train i/a ++; train i/b --"},
        {"an unlisted category", COCO("{\"image_id\":7,\"category_id\":9}"),
         .wanted = "!the category_id '9', which is not listed"},
        {"a file that is cut off", COCO("{\"image_id\":7,\n"), .wanted = "!all.json:2: bad JSON"},
        {"a map to names",
         FOUR,
         {"l.json", "{\"a.jpg\":\"cat\",\"b.jpg\":\"dog\",\"c.jpg\":\"cat\",\"d.jpg\":\"dog\"}"},
         .wanted = WHOLE},
        {"a map to vectors",
         FOUR,
         {"l.json", "{\"a.jpg\":[1,0],\"b.jpg\":[0,1],\"c.jpg\":[1,0],\"d.jpg\":[0,1]}"},
         .wanted = NUMBERED},
        {"a list of records",
         FOUR,
         {"l.json", "[{\"img\":\"a\",\"tags\":[\"x y\",\"z\"]},{\"img\":\"b\",\"tags\":[]}]"},
         .wanted = "x y,z; train i/a ++; train i/b --"},
        {"a list of pairs",
         FOUR,
         {"l.json", "[[\"a\",0],[\"b\",1],[\"c\",0],[\"d\",1]]"},
         .wanted = NUMBERED},
        {"a line that is cut off",
         FOUR,
         {"l.jsonl", "{\"file\":\"a.jpg\",\"label\":1}\n\n{\"file\":\"b.jpg\",\n"},
         .wanted = "!l.jsonl:3: bad JSON"});
}

static void eval_is_test_or_else_val(void **state) {
    TRY({"folders beside test", "train/cat/a.jpg|eval/cat/b.jpg|test/cat/c.jpg",
         .wanted = "cat; train train/cat/a +; val eval/cat/b +; test test/cat/c +"},
        {"folders beside val", "train/cat/a.jpg|evaluation/cat/b.jpg|val/cat/c.jpg",
         .wanted = "cat; train train/cat/a +; val val/cat/c +; test evaluation/cat/b +"},
        {"folders in the classes", "cat/train/a.jpg|cat/eval/b.jpg|dog/train/c.jpg",
         .wanted = "cat,dog; train cat/train/a +-; train dog/train/c -+; test cat/eval/b +-"},
        {"a column", TABLE("id,pet,use\na,cat,train\nb,dog,train\nc,cat,train\nd,dog,eval\n"),
         .wanted = TRAIN_AND_TEST},
        {"a flag", TABLE("id,pet,is_eval\na,cat,0\nb,dog,0\nc,cat,0\nd,dog,1\n"),
         .wanted = TRAIN_AND_TEST},
        {"a named file",
         FOUR,
         {"train.csv", "id,pet\na,cat\nb,dog\nc,cat\n", "eval.csv", "id,pet\nd,dog\n"},
         .path = "train.csv",
         .wanted = TRAIN_AND_TEST},
        {"a list of names",
         PETS,
         {"eval.txt", "cat/c\n"},
         .wanted = "cat,dog; train cat/a +-; train dog/b -+; train dog/d -+; test cat/c +-"},
        {"VOC's lists",
         "JPEGImages/a.jpg|JPEGImages/b.jpg",
         {"ImageSets/Main/cat_train.txt", "a 1\n", "ImageSets/Main/cat_eval.txt", "b 1\n"},
         .wanted = "cat; train a +; test b +"});
}

static void no_list_of_words_picks_the_labels(void **state) {
#define BESIDE_PET(heading) TABLE("id," heading ",pet\na,p,cat\nb,p,dog\nc,q,cat\nd,q,dog\n")
    TRY({"an author", BESIDE_PET("author"), .wanted = "!dataset.label_column"},
        {"a camera", BESIDE_PET("camera"), .wanted = "!dataset.label_column"},
        {"a patient that is the group", BESIDE_PET("patient_id"), .wanted = WHOLE,
         .options.group_column = "patient_id"},
        {"an author alone", TABLE("id,author\na,p\nb,p\nc,q\nd,q\n"),
         .wanted = "!dataset.label_column"},
        {"all images and some again",
         FOUR,
         {"all.csv", "id,pet\na,cat\nb,dog\nc,cat\nd,dog\n", "test.csv", "id,pet\nd,dog\n"},
         .wanted = "!dataset.path"});
}

static void one_class_may_have_several_spellings(void **state) {
#define TABBY "dog,tabby cat; train i/a -+; train i/b +-; train i/c -+; train i/d +-"
    TRY({"whole numbers", CELLS("0", "1.0", "0.00", "1"), .wanted = NUMBERED},
        {"whole numbers in lists", CELLS("[0.0]", "[1]", "[0]", "[1.]"), .wanted = NUMBERED},
        {"numbers that are codes", CELLS("1.1", "1.10", "01", "1"),
         .wanted = "01,1,1.1,1.10; train i/a --+-; train i/b ---+; train i/c +---; train i/d -+--"},
        {"wide letters", CELLS("cat", "dog", "\uFF43\uFF41\uFF54", "dog"),
         .wanted = "!differ only in case or encoding"},
        {"a no-break space", CELLS("tabby\u00A0cat", "dog", "tabby cat", "dog"), .wanted = TABBY},
        {"other spaces", CELLS("tabby  cat", "dog\u200B", "tabby cat", "dog"), .wanted = TABBY},
        {"a no-break space that parts", CELLS("cat\u00A0dog", "dog", "cat", "dog"),
         .options.label_separator = "space",
         .wanted = "cat,dog; train i/a ++; train i/b -+; train i/c +-; train i/d -+"});
}

static void odd_cells_among_flags_are_named(void **state) {
#define FLAGS(cell) TABLE("id,cat,dog\na,1,0\nb,0,1\nc,1," cell "\nd,,1\n")
    TRY({"unsure", FLAGS("-1.0"), .wanted = "!l.csv:4: '-1.0' in 'dog' may mean unsure"},
        {"unsure under the key", FLAGS("-1"), .options.label_column = "cat+dog",
         .wanted = "!may mean unsure"},
        {"a half under the key", FLAGS("0.5"), .options.label_column = "cat+dog",
         .wanted = "!l.csv:4: cannot read '0.5' in the row of 'c'; give 0 or 1"},
        {"a question mark under the key", FLAGS("?"), .options.label_column = "cat+dog",
         .wanted = "!l.csv:4: cannot read '?' in the row of 'c'"},
        {"NaN", FLAGS("NaN"), .wanted = "!l.csv:4: cannot read 'NaN' in the row of 'c'"},
        {"NaN in JSON",
         FOUR,
         {"l.json", "[{\"id\":\"a\",\"cat\":1,\"dog\":0},{\"id\":\"b\",\"cat\":0,\"dog\":1},{"
                    "\"id\":\"c\",\"cat\":1,\"dog\":NaN}]"},
         .wanted = "!l.json: cannot read 'NaN' in the row of 'c'"},
        {"NaN for no label",
         FOUR,
         {"l.json", "{\"a.jpg\":\"cat\",\"b.jpg\":\"cat\",\"c.jpg\":NaN}"},
         .wanted = "cat; train i/a +; train i/b +; train i/c -"},
        {"-1 for no", TABLE("id,cat,dog\na,1,-1\nb,-1,1\nc,1,-1\nd,-1,1\n"), .wanted = WHOLE},
        {"a row of totals", TABLE("id,cat,dog\na,1,0\nb,0,1\nc,1,0\nd,0,1\nTotal,2,2\n"),
         .wanted = "!l.csv:6: there is no image"},
        {"totals with a count", TABLE("id,cat,dog\na,1,0\nb,0,1\nc,1,0\nd,0,1\nAll 4,2,2\n"),
         .wanted = "!l.csv:6: there is no image"},
        {"totals without a name", TABLE("id,cat,dog\na,1,0\nb,0,1\nc,1,0\nd,0,1\n,2,2\n"),
         .wanted = "!l.csv:6: the row has no path"});
}

static void detection_files_are_read_or_refused_with_the_cause(void **state) {
#define TWO(second, annotations)                                                                   \
    FOUR, {"all.json", "{\"images\":[{\"id\":7,\"file_name\":\"a.jpg\",\"video\":1},{\"id\":3,"    \
                       "\"file_name\":\"b.jpg\",\"video\":2}],"                                    \
                       "\"categories\":[{\"id\":1,\"name\":\"cat\"},{\"id\":2,\"name\":\"" second  \
                       "\"}],\"annotations\":" annotations "}"}
#define CAT "{\"image_id\":7,\"category_id\":1.0,\"area\":NaN}"
#define DOG "{\"image_id\":3,\"category_id\":2,\"area\":-Infinity}"
#define CAT_AND_DOG "cat,dog; train i/a +-; train i/b -+"
#define OBJECTS(a, b)                                                                              \
    FOUR, {                                                                                        \
        "m.jsonl", "{\"file_name\":\"a.jpg\",\"objects\":" a                                       \
                   "}\n{\"file_name\":\"b.jpg\",\"objects\":" b "}\n"                              \
                   "{\"file_name\":\"c.jpg\",\"objects\":" a                                       \
                   "}\n{\"file_name\":\"d.jpg\",\"objects\":" b "}\n"                              \
    }
    TRY({"NaN in an unused field", TWO("dog", "[" CAT "," DOG "]"), .wanted = CAT_AND_DOG},
        {"a group for each image", TWO("dog", "[" CAT "," DOG "]"), .options.group_column = "video",
         .wanted = CAT_AND_DOG},
        {"a map of annotations", TWO("dog", "{\"1\":" CAT ",\"2\":[" DOG "]}"),
         .wanted = CAT_AND_DOG},
        {"panoptic segments",
         TWO("dog",
             "[{\"image_id\":7,\"segments_info\":[{\"category_id\":1},{\"category_id\":2}]}]"),
         .wanted = "cat,dog; train i/a ++; train i/b --"},
        {"no category", TWO("dog", "[{\"image_id\":7}]"),
         .wanted = "!the category_id '', which is not listed"},
        {"two categories with one name", TWO("cat", "[" CAT "," DOG "]"),
         .wanted = "!more than one category has the name 'cat'"},
        {"one of those is unused", TWO("cat", "[" CAT "]"),
         .wanted = "cat; train i/a +; train i/b -"},
        {"a list of objects",
         OBJECTS("[{\"category_id\":0,\"bbox\":[1,2,3,4]},{\"category_id\":0}]",
                 "[{\"category_id\":1}]"),
         .wanted = NUMBERED},
        {"a list of other records", OBJECTS("[{\"by\":0}]", "[{\"by\":1}]"),
         .wanted = "!dataset.label_column"},
        {"two objects in every image", OBJECTS("{\"categories\":[0,0]}", "{\"categories\":[0,1]}"),
         .wanted = "!dataset.label_separator=none"},
        {"the key makes them numbers", OBJECTS("{\"categories\":[0,0]}", "{\"categories\":[1,1]}"),
         .options.label_separator = "none", .wanted = NUMBERED},
        {"flags that are all alike", CELLS("[0, 0]", "[1, 1]", "[0, 0]", "[1, 1]"),
         .wanted = "!dataset.label_separator=none"});
}

static void a_test_split_needs_the_classes_of_train(void **state) {
#define TRAINED "train/cat/a.jpg|train/dog/b.jpg|"
#define TRAIN_ALONE "cat,dog; train train/cat/a +-; train train/dog/b -+"
    TRY({"test/unknown", TRAINED "test/unknown/c.jpg", .wanted = TRAIN_ALONE},
        {"flat val and test", TRAINED "test/c.jpg|val/d.jpg", .wanted = TRAIN_ALONE},
        {"unknown is kept", TRAINED "test/unknown/c.jpg", .options.keeps_unlabelled = true,
         .wanted = "cat,dog,unknown; train train/cat/a +--; train train/dog/b -+-; test "
                   "test/unknown/c --+"},
        {"other classes in test", TRAINED "test/0/c.jpg|test/1/d.jpg",
         .wanted = "!the test split shares no class with train"},
        {"empty cells in test",
         TABLE("path,label,split\ni/a,cat,train\ni/b,dog,train\ni/c,,test\n"),
         .wanted = "cat,dog; train i/a +-; train i/b -+"},
        {"one label in test",
         FOUR "|i/e.jpg|i/f.jpg|i/g.jpg",
         {"train.csv", "id,label\na,0\nb,1\n", "test.csv", "id,label\nc,0\nd,0\ne,0\nf,0\ng,0\n"},
         .wanted = "!looks like a placeholder"},
        {"trainval and Test",
         "JPEGImages/a.jpg|JPEGImages/b.jpg",
         {"ImageSets/Main/cat_trainval.txt", "a 1\n", "ImageSets/Main/cat_Test.txt", "b 1\n"},
         .wanted = "cat; train a +; test b +"},
        {"a test list without XML",
         "JPEGImages/a.jpg",
         {"ImageSets/Main/train.txt", "a\n", "ImageSets/Main/test.txt", "b\n", "Annotations/a.xml",
          "<annotation><object><name>cat</name></object></annotation>"},
         .wanted = "cat; train a +"},
        {"minitest",
         "JPEGImages/a.jpg",
         {"ImageSets/Main/cat_train.txt", "a 1\n", "ImageSets/Main/minitest.txt", "b\n"},
         .wanted = "!minitest.txt may be the test split"});
}

static void labels_that_all_differ_are_refused(void **state) {
    g_autoptr(GString) text = g_string_new("path,label\n");
    for (int i = 0; i < 20000; i++)
        g_string_append_printf(text, "%d.jpg,n%d\n", i, i);
    folder_write(*state, "l.csv", text->str, -1);
    g_autofree char *path = g_build_filename(*state, "l.csv", NULL);
    GError *error = NULL;
    assert_null(gsc_dataset_read_labels(path, NULL, GSC_SPLIT_TEST, &error));
    assert_says(error, "20000 of the 20000 images have a label that no other has",
                "dataset.label_column");
}

/* Image i has the content i / 3, so each picture is there three times. */
static void a_draw_never_parts_copies(void **state) {
    enum { IMAGES = 60 };
    for (int i = 0; i < IMAGES; i++) {
        g_autofree char *name = g_strdup_printf("%s/%d.jpg", i < IMAGES / 2 ? "cat" : "dog", i);
        g_autofree char *content = g_strdup_printf("%02d", i / 3);
        folder_write(*state, name, content, -1);
    }
    for (uint64_t seed = 0; seed < 5; seed++) {
        const gsc_dataset_options options = {
            .val_share = 0.2, .test_share = 0.2, .split_seed = seed};
        g_autoptr(gsc_dataset) dataset = gsc_dataset_open(*state, &options, NULL);
        gsc_split splits[IMAGES] = {0};
        for (size_t i = 0; i < IMAGES; i++)
            splits[strtol(dataset->items[i].id + strlen("cat/"), NULL, 10)] =
                dataset->items[i].split;
        for (int i = 0; i < IMAGES; i++)
            assert_int_equal(splits[i], splits[i - i % 3]);
        assert_int_equal(gsc_dataset_count(dataset, GSC_SPLIT_TEST, 0, 1), 6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(splits_are_known_by_more_than_exact_names),
        folder_test(folders_are_classes_only_if_nothing_speaks_against_it),
        folder_test(classes_may_hold_subfolders),
        folder_test(classes_may_hold_files_of_the_same_names),
        folder_test(unread_labels_keep_folders_from_being_classes),
        folder_test(each_split_may_have_a_file),
        folder_test(columns_are_found_by_their_cells),
        folder_test(cells_with_two_readings_need_the_separator),
        folder_test(json_is_a_table_too),
        folder_test(eval_is_test_or_else_val),
        folder_test(no_list_of_words_picks_the_labels),
        folder_test(one_class_may_have_several_spellings),
        folder_test(odd_cells_among_flags_are_named),
        folder_test(detection_files_are_read_or_refused_with_the_cause),
        folder_test(a_test_split_needs_the_classes_of_train),
        folder_test(labels_that_all_differ_are_refused),
        folder_test(a_draw_never_parts_copies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
