#include "dataset/words.h"

enum { TRAIN = 1 << GSC_SPLIT_TRAIN, VAL = 1 << GSC_SPLIT_VAL, TEST = 1 << GSC_SPLIT_TEST };
enum { EVAL = 1 << GSC_SPLIT_EVAL };

static const struct {
    const char *word;
    unsigned splits;
    bool is_plain; /* it could hardly mean anything else */
} split_words[] = {
    {"train", TRAIN, true}, {"training", TRAIN, true},   {"trainval", TRAIN | VAL, false},
    {"val", VAL, true},     {"valid", VAL, true},        {"validation", VAL, true},
    {"dev", VAL, false},    {"test", TEST, true},        {"testing", TEST, true},
    {"eval", EVAL, false},  {"evaluation", EVAL, false},
};

/* Where a header has several of a column's names, the earliest here wins. */
static const char *const usual_headings[][8] = {
    {"path", "filepath", "imagepath", "filename", "file", "image", "imageid"},
    {"labels", "label", "classes", "class", "category", "tags"},
    {"split", "subset", "set", "partition"},
    {"left_out"},
    {"gsc_id"},
    {"gsc_group"},
};

static char *words_of(const char *name) {
    GString *words = g_string_new(NULL);
    char last = ' ';
    for (const char *at = name; *at; last = *at++) {
        if (!g_ascii_isalnum(*at) && (guchar)*at < 0x80)
            continue;
        const bool goes_on = (g_ascii_isalnum(last) || (guchar)last >= 0x80) &&
                             g_ascii_isdigit(last) == g_ascii_isdigit(*at) &&
                             !(g_ascii_islower(last) && g_ascii_isupper(*at));
        if (!goes_on && words->len)
            g_string_append_c(words, ' ');
        g_string_append_c(words, g_ascii_tolower(*at));
    }
    return g_string_free(words, false);
}

bool gsc_name_matches(const char *name, const char *pattern) {
    g_autofree char *words = words_of(name);
    return g_regex_match_simple(pattern, words, G_REGEX_RAW, 0);
}

char *gsc_name_stem(const char *path) {
    char *stem = g_path_get_basename(path), *dot = strrchr(stem, '.');
    if (dot)
        *dot = '\0';
    return stem;
}

bool gsc_stem_matches(const char *path, const char *pattern) {
    g_autofree char *stem = gsc_name_stem(path);
    return gsc_name_matches(stem, pattern);
}

/* A bit for each split that the name mentions. Sets `rest` to its other words. */
static unsigned splits_in(const char *name, char **rest) {
    static const char *const endings[] = {"",     "set",  "data",   "dataset", "images",
                                          "imgs", "list", "labels", NULL};
    g_autofree char *text = words_of(name);
    g_auto(GStrv) words = g_strsplit(text, " ", 0);
    unsigned splits = 0;
    for (char **word = words; *word; word++)
        for (size_t i = 0; i < G_N_ELEMENTS(split_words); i++)
            if (g_str_has_prefix(*word, split_words[i].word) &&
                g_strv_contains(endings, *word + strlen(split_words[i].word))) {
                splits |= split_words[i].splits;
                **word = '\0';
            }
    *rest = g_strjoinv(" ", words);
    return splits;
}

gsc_split gsc_name_split(const char *name) {
    g_autofree char *rest = NULL;
    const unsigned splits = splits_in(name, &rest), plain = splits & ~EVAL;
    if (splits == EVAL) /* but a list_eval_partition gives every image's split */
        return strstr(rest, "partition") ? GSC_NO_SPLIT : GSC_SPLIT_EVAL;
    if (plain == TRAIN || plain == (TRAIN | VAL))
        return GSC_SPLIT_TRAIN;
    return plain == VAL || plain == TEST ? (gsc_split)g_bit_nth_lsf(plain, -1) : GSC_NO_SPLIT;
}

bool gsc_is_split_name(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(split_words); i++)
        if (g_ascii_strcasecmp(name, split_words[i].word) == 0)
            return split_words[i].is_plain;
    return false;
}

gsc_split gsc_path_split(const char *path) {
    g_auto(GStrv) parts = g_strsplit(path, "/", 0);
    gsc_split split = GSC_NO_SPLIT;
    for (char **part = parts; split == GSC_NO_SPLIT && part[0] && part[1]; part++)
        split = gsc_name_split(*part);
    return split;
}

char *gsc_name_without_split(const char *name) {
    char *rest = NULL;
    splits_in(name, &rest);
    return rest;
}

bool gsc_is_placeholder(const char *name) {
    return g_str_equal(name, "-1") || gsc_name_split(name) != GSC_NO_SPLIT ||
           gsc_name_matches(name,
                            "^(|unknown|unlabell?ed|unsorted|none|null|nan|n ?a|no (label|class)|"
                            "dummy|all|images?|imgs?|data|pred\\w*)( (images|class|classes))?$");
}

gsc_purpose gsc_purpose_of(const char *path) {
    g_autofree char *stem = gsc_name_stem(path), *rest = NULL;
    const bool has_split = splits_in(stem, &rest) || strstr(rest, "split");
    const bool has_labels = gsc_name_matches(stem, "label|anno|truth|target|\\bgt\\b");
    if (!(has_split || has_labels) ||
        !gsc_name_matches(rest, "^((label|anno|annotation|target|split|image|img|class|classe|file|"
                                "list|set|id)s?|ground ?truth|gt|data|all|official|\\d| )*$"))
        return GSC_FOR_ANYTHING;
    return has_labels ? GSC_FOR_LABELS : GSC_FOR_SPLITS;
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

const char *gsc_column_name(gsc_column column) {
    return usual_headings[column][0];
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

int gsc_column_find(char *const *headings, gsc_column column) {
    int found = -1;
    for (const char *const *name = usual_headings[column]; found < 0 && *name; name++)
        found = gsc_heading_find(headings, *name);
    return found;
}
