#include "dataset/folder_tree.h"

#define PART                                                                                       \
    "(images?|imgs?|pics|photos|data|dataset|sets?|files|part|batch|fold|shard|chunk|subset|"      \
    "split|folder)"
#define NAME_OF_A_PART                                                                             \
    "^(images|imgs?|jpeg ?images|annotations|gt|ground ?truth|thumbnails|query|unlabell?ed|"       \
    "unsorted|dataset|data|(part|batch|fold|set|subset|shard) [a-z])$|(^| )" PART " \\d+$|"        \
    "^pred(ict)? ?(" PART "|\\d+)$|^" PART " pred(ict)?$"
/* Many folders may have such a class, but hardly two or three. */
#define FORM "^(rgb|depth|masks|labels|seg|segmentations?|inputs?|outputs?|targets|hr|lr)$"
#define BESIDE_TRAIN                                                                               \
    "^(to "                                                                                        \
    ")?(pred\\w*|inference|submission|unseen|samples?|extra|public|private|final|new|check|exam)$"
#define HOLDS_CLASSES                                                                              \
    "^([a-z]|[a-z] (to )?[a-z]|(group|vol|volume|dis[ck]|archive|zip) \\d+)$|\\b(" PART            \
    "|classes|categories|base|novel|(un)?seen|eval)\\b|. (train|val|test)\\w*$|" GSC_VAGUE_SPLIT
#define DIGITS "0123456789"
#define FILE_AT(ids, i) (strrchr((char *)(ids)->pdata[i] - 1, '/') + 1)
#define OCCASION                                                                                   \
    "^(19|20)\\d\\d(\\d{4}|( \\d\\d?){0,2})$|^\\d{3} (canon|nikon|apple|msdcf|media|gopro)$|"      \
    "^(cam|camera|session|day|week|take|run|trial|video|clip|seq|user|batch|part) \\d+$"
#define LABEL_AND_NUMBER "(?i)(^|/)(?!ima?g|dsc|pic|photo|download)[a-z ._-]{3,}\\d+$"

static size_t count_named(const gsc_folder *folder, const char *pattern) {
    size_t count = 0;
    GSC_EACH(gsc_folder, f, folder->inner)
        count += gsc_name_matches(f->name, pattern);
    return count;
}

/* Such as "images", "test1" and "part_2". Two classes may be valid and invalid, or test and
 * control. */
static bool is_named_like_a_part(const char *name, size_t classes, bool has_train) {
    g_autofree char *rest = gsc_name_without_split(name);
    if (gsc_is_split_name(name))
        return classes > 2 && !gsc_name_matches(name, "^(train|valid$)");
    return gsc_name_matches(name, NAME_OF_A_PART) ||
           (has_train && gsc_name_matches(name, BESIDE_TRAIN)) ||
           (gsc_name_split(name) <= GSC_SPLIT_TEST && gsc_name_matches(rest, "^" PART "? ?\\d*$"));
}

/* A class may hold subfolders, as in cat/rex and cat/2019. They may be the classes only if names
 * come back among them or among the outer ones, if those are not like the names of classes, or if a
 * few folders with subfolders dwarf the others. `depth` counts the subfolders that only wrap
 * others, as "images" does in webcam/images/mug. */
static bool may_hold_the_classes(const gsc_folder *train, int depth) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    size_t nested = 0, holders = 0, subfolders = 0, outer = 0, timed = 0;
    GSC_EACH(const gsc_folder, f, train->inner) {
        for (int k = 0; k < depth && f->inner->len; k++)
            f = f->inner->pdata[0];
        nested += f->nested;
        holders += f->nested > 0;
        subfolders += f->inner->len;
        timed += count_named(f, OCCASION);
        GSC_EACH(gsc_folder, inner, f->inner) {
            g_hash_table_add(names, (char *)inner->name);
            outer += g_hash_table_contains(train->by_name, inner->name) && f->inner->len > 1;
        }
    }
    if (nested && nested == train->nested && subfolders == holders)
        return may_hold_the_classes(train, depth + 1);
    const size_t count = train->inner->len, different = g_hash_table_size(names);
    const bool is_odd = 4 * subfolders >= 5 * different || 2 * holders <= count ||
                        2 * count_named(train, HOLDS_CLASSES) >= count;
    return outer > 1 ||
           (is_odd && 2 * nested > train->nested && different > 1 && timed < subfolders);
}

/* One folder may have labels in its files' names, as cat.1 and dog.1, and the other none. */
static bool has_labels_in_names(const gsc_folder *one, const gsc_folder *other) {
    const GPtrArray *ids = one->ids;
    return ids->len > 5 && strncmp(FILE_AT(ids, 0), FILE_AT(ids, ids->len - 1), 3) != 0 &&
           gsc_count_matches(ids, LABEL_AND_NUMBER) == ids->len &&
           gsc_count_matches(other->ids, "(^|/)\\d+$") == other->ids->len;
}

/* Classes often number their images alike, as image_0001 or "download (1)". And many folders with
 * the same files are classes, such as letters with an image for each font. */
static bool hold_the_same_pictures(const gsc_folder *train, const GPtrArray *first) {
    enum { FEW = 5, FORM_LIMIT = 3 };
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    size_t repeats = 0, numbered = gsc_count_matches(first, "(^|/)[^/]{1,3}$");
    GSC_EACH(gsc_folder, f, train->inner)
        GSC_EACH(char, id, f->ids)
            repeats += !g_hash_table_add(names, strrchr(id - 1, '/')) && f->ids != first;
    for (size_t i = 1; i < first->len; i++) {
        const char *name = FILE_AT(first, i), *last = FILE_AT(first, i - 1);
        const size_t word = strcspn(name, DIGITS);
        numbered += name[word] && strncmp(name, last, strcspn(name, DIGITS " (")) == 0 &&
                    labs(atol(name + word) - atol(last + strcspn(last, DIGITS))) < 10;
    }
    const bool are_classes = train->inner->len > FORM_LIMIT || 2 * numbered > first->len;
    return first->len >= FEW && (!are_classes || count_named(train, FORM)) &&
           10 * repeats >= 9 * MAX(train->nested - first->len, first->len);
}

const char *gsc_folders_doubt(gsc_owner *owner, const gsc_folder *train, bool hold_splits) {
    gsc_folder **both = (gsc_folder **)train->inner->pdata;
    const bool has_train = count_named(train, "^train(ing)?$");
    const guint count = train->inner->len;
    if (!hold_splits && count > 1 && may_hold_the_classes(train, 0))
        return "the folders' subfolders may be the classes";
    GSC_EACH(gsc_folder, f, train->inner) {
        const bool is_class = train->start && count > 2 && g_str_equal(f->name, "data");
        if (!is_class && is_named_like_a_part(f->name, count, has_train))
            return gsc_format(owner, "the folder '%s' looks like a part of the data set", f->name);
        if (count == 2 && has_labels_in_names(f, both[f == both[0]]))
            return gsc_format(owner, "the files in '%s' seem to be named for labels", f->name);
    }
    const bool are_forms = count > 1 && hold_the_same_pictures(train, both[0]->ids);
    return are_forms ? "the folders hold files of the same names, as images and masks do" : NULL;
}
