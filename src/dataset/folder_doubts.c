#include "dataset/folder_doubts.h"

#include "dataset/reading.h"
#include "dataset/words.h"

#define PART                                                                                       \
    "(images?|imgs?|pics|photos|data|dataset|sets?|files|part|batch|fold|shard|chunk|subset|"      \
    "split|folder)"
#define NAME_OF_A_PART                                                                             \
    "^(images|imgs?|jpeg ?images|annotations|gt|ground ?truth|thumbnails|query|unlabell?ed|"       \
    "unsorted|dataset|data|(part|batch|fold|set|subset|shard) [a-z])$|(^| )" PART " \\d+$|"        \
    "^pred(ict)? ?(" PART "|\\d+)$|^" PART " pred(ict)?$"
/* Many folders may have such a class, but hardly two or three. */
#define NAME_OF_A_FORM                                                                             \
    "^(rgb|depth|masks|labels|seg|segmentations?|inputs?|outputs?|targets|hr|lr)$"
#define BESIDE_TRAIN                                                                               \
    "^(to )?(pred|predict|predictions?|inference|submission|unseen|samples?|extra|public|"         \
    "private|final|new|check|exam)$"
#define HOLDS_CLASSES                                                                              \
    "^([a-z]|[a-z] (to )?[a-z]|(group|vol|volume|dis[ck]|archive|zip) \\d+)$|\\b(" PART            \
    "|classes|categories|base|novel|(un)?seen|eval)\\b|. (train|val|test)\\w*$|" GSC_VAGUE_SPLIT

static size_t count_named(const gsc_folder *folder, const char *pattern) {
    size_t count = 0;
    for (size_t i = 0; i < folder->inner->len; i++)
        count += gsc_name_matches(gsc_subfolder(folder, i)->name, pattern);
    return count;
}

/* Such as "images", "test1" and "part_2". Two classes may be valid and invalid, or test and
 * control. */
static char *named_like_parts(const gsc_folder *train) {
    const bool has_train = count_named(train, "^train(ing)?$");
    for (size_t i = 0; i < train->inner->len; i++) {
        const char *name = gsc_subfolder(train, i)->name;
        g_autofree char *rest = gsc_name_without_split(name);
        if (gsc_is_split_name(name)
                ? train->inner->len > 2 && !gsc_name_matches(name, "^(train|valid$)")
                : gsc_name_matches(name, NAME_OF_A_PART) ||
                      (has_train && gsc_name_matches(name, BESIDE_TRAIN)) ||
                      (gsc_name_split(name) <= GSC_SPLIT_TEST &&
                       gsc_name_matches(rest, "^" PART "? ?\\d*$")))
            return g_strdup_printf(
                "the folder '%s' looks like a part of the data set, and not like a class. If one "
                "folder holds the "
                "classes' folders, set dataset.images to it. " GSC_FOLDERS_OR_CSV,
                name);
    }
    return NULL;
}

/* A class may hold subfolders, as in cat/rex and cat/tom. They may be the classes only if names
 * come back among them or among the outer ones, if those are not like the names of classes, or if a
 * few folders with subfolders dwarf the others. `depth` counts the subfolders that only wrap
 * others, as "images" does in webcam/images/mug. */
static char *further_down(const gsc_folder *train, int depth) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    size_t nested = 0, holders = 0, subfolders = 0, outer = 0, splits = 0;
    const char *example = NULL;
    for (size_t i = 0; i < train->inner->len; i++) {
        const gsc_folder *f = gsc_subfolder(train, i);
        for (int k = 0; k < depth; k++)
            f = gsc_subfolder(f, 0);
        nested += f->nested;
        holders += f->nested > 0;
        for (size_t k = 0; k < f->inner->len; k++, subfolders++) {
            const gsc_folder *inner = gsc_subfolder(f, k);
            g_hash_table_add(names, inner->name);
            outer += g_hash_table_contains(train->by_name, inner->name) && f->inner->len > 1;
            splits += gsc_name_split(inner->name) != GSC_NO_SPLIT;
            example = example ? example : inner->ids[0] + train->start;
        }
    }
    if (nested && nested == train->nested && subfolders == holders)
        return further_down(train, depth + 1);
    const size_t count = train->inner->len, different = g_hash_table_size(names);
    const bool mirrored = outer > 1 || (2 * nested > train->nested && different > 1 &&
                                        4 * subfolders >= 5 * different);
    const bool odd = different > 1 && 2 * nested > train->nested &&
                     (2 * splits > subfolders || 2 * holders <= count ||
                      2 * count_named(train, HOLDS_CLASSES) >= count);
    if (count < 2 || !(mirrored || odd))
        return NULL;
    return g_strdup_printf(
        "%s, as in '%s'. Set dataset.layout=folders if the outer folders are the classes, "
        "dataset.layout=subfolders if the inner ones are, or dataset.images to the one outer "
        "folder that is meant",
        mirrored ? "the folders hold subfolders of the same names"
                 : "the subfolders may be the classes",
        example);
}

/* How many different words the files' names start with, or 0 if a name does not match. Sets
 * `in_a_row` if they are numbered so, as image_0001 is, or as a browser does with "download (1)".
 */
static size_t count_starts(const gsc_folder *folder, const char *pattern, bool *in_a_row) {
    g_autoptr(GHashTable) starts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint64 least = G_MAXUINT64, most = 0;
    size_t longest = 0;
    for (size_t i = 0; i < folder->count; i++) {
        const char *name = strrchr(folder->ids[i], '/') + 1;
        const guint64 number = g_ascii_strtoull(name + strcspn(name, "0123456789"), NULL, 10);
        if (pattern && !gsc_name_matches(name, pattern))
            return 0;
        g_hash_table_add(starts, g_strchomp(g_strndup(name, strcspn(name, "0123456789("))));
        longest = MAX(longest, strlen(name));
        least = MIN(least, number);
        most = MAX(most, number);
    }
    const size_t count = g_hash_table_size(starts);
    *in_a_row = longest < 4 || (2 * count < folder->count && most - least < 10 * folder->count);
    return count;
}

/* Of two folders, one may have labels in its files' names, as cat.1 and dog.1, and the other none.
 */
static char *labels_in_names(const gsc_folder *train) {
    for (size_t k = 0; train->inner->len == 2 && k < 2; k++) {
        const gsc_folder *f = gsc_subfolder(train, k);
        const size_t words =
            count_starts(f, "^(?!ima?g|dsc|pic|photo|download)[a-z ]{3,} \\d+$", &(bool){0});
        if (words > 1 && 3 * words <= f->count &&
            count_starts(gsc_subfolder(train, 1 - k), "^\\d+$", &(bool){0}))
            return g_strdup_printf(
                "the names of the files in '%s' seem to hold their labels. " GSC_FOLDERS_OR_CSV,
                f->name);
    }
    return NULL;
}

/* Classes often number their images alike. And many folders with the same files are classes, such
 * as letters with an image for each font. */
static char *same_pictures(const gsc_folder *train) {
    enum { FEW = 5, FORM_LIMIT = 3 };
    const gsc_folder *first = train->inner->len > 1 ? gsc_subfolder(train, 0) : NULL;
    bool in_a_row = false;
    if (!first || first->count < FEW || !count_starts(first, NULL, &in_a_row) ||
        ((train->inner->len > FORM_LIMIT || in_a_row) && !count_named(train, NAME_OF_A_FORM)))
        return NULL;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    size_t repeats = 0;
    for (char *const *id = first->ids; id < train->ids + train->count; id++)
        if (strchr(*id + train->start, '/'))
            repeats +=
                !g_hash_table_add(names, strrchr(*id, '/') + 1) && id >= first->ids + first->count;
    if (10 * repeats < 9 * MAX(train->nested - first->count, first->count))
        return NULL;
    return g_strdup_printf("the folders '%s' and '%s' hold files of the same names, as two forms "
                           "of the same pictures do. " GSC_FOLDERS_OR_CSV,
                           first->name, gsc_subfolder(train, 1)->name);
}

char *gsc_folders_doubt(const gsc_folder *train, bool splits_in_classes) {
    char *doubt = splits_in_classes ? NULL : further_down(train, 0);
    doubt = doubt ? doubt : named_like_parts(train);
    doubt = doubt ? doubt : labels_in_names(train);
    return doubt ? doubt : same_pictures(train);
}
