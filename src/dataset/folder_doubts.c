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
    const bool has_train = count_named(train, "^(train(ing)?|learn)$");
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

/* Classes often number their images alike, as image_0001 or a browser's "download (1)" do. And many
 * folders with the same files are classes, such as letters with an image for each font. */
static char *same_pictures(const gsc_folder *train) {
    enum { FEW = 5, FORM_LIMIT = 3 };
    const gsc_folder *first = train->inner->len > 1 ? gsc_subfolder(train, 0) : NULL;
    const bool has_form = count_named(train, NAME_OF_A_FORM);
    if (!first || first->count < FEW || (train->inner->len > FORM_LIMIT && !has_form))
        return NULL;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) starts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t repeats = 0, longest = 0;
    for (size_t i = 0; i < train->count; i++) {
        char *name = strrchr(train->ids[i], '/') ? strrchr(train->ids[i], '/') + 1 : "";
        repeats += !g_hash_table_add(names, name) && train->ids + i >= first->ids + first->count;
        g_hash_table_add(starts, g_strchomp(g_strndup(name, strcspn(name, "0123456789("))));
        longest = MAX(longest, strlen(name));
    }
    if (10 * repeats < 9 * MAX(train->nested - first->count, first->count) ||
        (!has_form && (longest < 4 || 2 * (size_t)g_hash_table_size(starts) < first->count)))
        return NULL;
    return g_strdup_printf("the folders '%s' and '%s' hold files of the same names, as two forms "
                           "of the same pictures do. " GSC_FOLDERS_OR_CSV,
                           first->name, gsc_subfolder(train, 1)->name);
}

char *gsc_folders_doubt(const gsc_folder *train, bool splits_in_classes) {
    char *doubt = splits_in_classes ? NULL : further_down(train, 0);
    doubt = doubt ? doubt : named_like_parts(train);
    return doubt ? doubt : same_pictures(train);
}
