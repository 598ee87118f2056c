#include "dataset/words.h"

#include "system/file.h"

#define TRAIN "train|training|trainval"
#define VAL "val|valid|validation|dev"
#define TEST "test|testing"
#define EVAL "eval|evaluation"
#define WORD(words) "(?<![^ ])(" words ")(set|data|dataset|images|imgs|list|labels)?(?![^ ])"
#define LETTER "A-Za-z\\x80-\\xff"
#define GAP                                                                                        \
    "[^0-9" LETTER "]+|(?<=[a-z])(?=[A-Z])|(?<=\\d)(?=[" LETTER "])|(?<=[" LETTER "])(?=\\d)"
#define ANY_SPLIT WORD(TRAIN "|" VAL "|" TEST "|" EVAL)

const char *const gsc_usual_headings[][8] = {
    {"path", "filepath", "imagepath", "filename", "file", "image", "imageid"},
    {"labels", "label", "classes", "class", "category", "tags"},
    {"split", "subset", "set", "partition"},
    {"left_out"},
    {"gsc_id"},
    {"gsc_group"},
};

/* Each pattern is compiled once, and kept. */
static const GRegex *compiled(const char *pattern) {
    static GMutex lock;
    static GHashTable *known;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    known = known ? known : g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(known, pattern))
        g_hash_table_insert(known, (char *)pattern, g_regex_new(pattern, G_REGEX_RAW, 0, NULL));
    return g_hash_table_lookup(known, pattern);
}

bool gsc_matches(const char *text, const char *pattern) {
    return g_regex_match(compiled(pattern), text, 0, NULL);
}

size_t gsc_count_matches(const GPtrArray *texts, const char *pattern) {
    size_t count = 0;
    for (guint i = 0; i < texts->len; i++)
        count += gsc_matches(texts->pdata[i], pattern);
    return count;
}

char *gsc_replace(const char *text, const char *pattern, const char *by) {
    return g_regex_replace(compiled(pattern), text, -1, 0, by, 0, NULL);
}

static char *words_of(const char *name) {
    g_autofree char *words = gsc_replace(name, GAP, " ");
    return g_ascii_strdown(g_strstrip(words), -1);
}

bool gsc_name_matches(const char *name, const char *pattern) {
    g_autofree char *words = words_of(name);
    return gsc_matches(words, pattern);
}

bool gsc_stem_matches(const char *path, const char *pattern) {
    g_autofree char *stem = gsc_file_stem(path);
    return gsc_name_matches(stem, pattern);
}

gsc_split gsc_name_split(const char *name) {
    gsc_split plain = GSC_NO_SPLIT; /* Most names are settled quickly. */
    if (gsc_split_parse(name, &plain) || !gsc_matches(name, "(?i)train|val|dev|test"))
        return plain;
    if (gsc_name_matches(name, WORD(TEST)))
        return gsc_name_matches(name, WORD(TRAIN "|" VAL)) ? GSC_NO_SPLIT : GSC_SPLIT_TEST;
    if (gsc_name_matches(name, WORD(TRAIN "|" VAL)))
        return gsc_name_matches(name, WORD(TRAIN)) ? GSC_SPLIT_TRAIN : GSC_SPLIT_VAL;
    /* A list_eval_partition gives every image's split. */
    return gsc_name_matches(name, "^(?!.*partition).*" WORD(EVAL)) ? GSC_SPLIT_EVAL : GSC_NO_SPLIT;
}

bool gsc_is_split_name(const char *name) {
    return gsc_matches(name, "(?i)^(train|training|val|valid|validation|test|testing)\\z");
}

gsc_split gsc_path_split(const char *path) {
    g_auto(GStrv) parts = g_strsplit(path, "/", 0);
    gsc_split split = GSC_NO_SPLIT;
    for (char **part = parts; split == GSC_NO_SPLIT && part[0] && part[1]; part++)
        split = gsc_name_split(*part);
    return split;
}

char *gsc_name_without_split(const char *name) {
    g_autofree char *words = words_of(name);
    return gsc_replace(words, ANY_SPLIT, "");
}

bool gsc_is_placeholder(const char *name) {
    return g_str_equal(name, "-1") || gsc_name_split(name) != GSC_NO_SPLIT ||
           gsc_name_matches(name,
                            "^(|unknown|unlabell?ed|unsorted|none|null|nan|n ?a|no (label|class)|"
                            "dummy|all|images?|imgs?|data|pred\\w*)( (images|class|classes))?$");
}

gsc_purpose gsc_purpose_of(const char *path) {
    if (!gsc_stem_matches(
            path, "^(" ANY_SPLIT "|ground ?truth|gt|data|all|official|\\d| |"
                  "(label|anno|annotation|target|split|image|img|classe?|file|list|set|id)s?)*$"))
        return GSC_FOR_ANYTHING;
    if (gsc_stem_matches(path, "label|anno|truth|target|\\bgt\\b"))
        return GSC_FOR_LABELS;
    return gsc_stem_matches(path, "train|val|dev|test|split") ? GSC_FOR_SPLITS : GSC_FOR_ANYTHING;
}

char *gsc_plain_spelling(const char *name, bool as_number) {
    GString *plain = g_string_new(NULL);
    for (const char *at = name; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        if (g_unichar_isspace(character) && !g_str_has_suffix(plain->str, " "))
            g_string_append_c(plain, ' ');
        else if (!g_unichar_isspace(character) && character != 0x200B && character != 0xFEFF)
            g_string_append_unichar(plain, character); /* those two are spaces without width */
    }
    char *text = g_strstrip(g_string_free(plain, false)), *end = text + strspn(text, "-0123456789");
    if (as_number && end > text && *end == '.' && !end[1 + strspn(end + 1, "0")])
        *end = '\0';
    return text;
}

/* "File name" is "filename". */
static bool is_named(const char *heading, const char *name) {
    for (;; heading++, name++) {
        heading += strspn(heading, " _-#");
        name += strspn(name, " _-#");
        if (g_ascii_tolower(*heading) != g_ascii_tolower(*name) || !*name)
            return !*heading && !*name;
    }
}

int gsc_heading_find(char *const *headings, const char *name) {
    int found = -1;
    for (int i = 0; headings && gsc_is_set(name) && headings[i]; i++)
        if (g_str_equal(headings[i], name))
            return i;
        else if (found < 0 && is_named(headings[i], name))
            found = i;
    return found;
}

int gsc_role_find(char *const *headings, gsc_role role) {
    int found = -1;
    for (const char *const *name = gsc_usual_headings[role]; found < 0 && *name; name++)
        found = gsc_heading_find(headings, *name);
    return found;
}
