#include "dataset/label_cells.h"

#include "dataset/words.h"
#include "formats/text.h"
#include "system/file.h"

#define SEPARATORS ";|,\n"
#define MARKS SEPARATORS "\\"
#define OPENERS "[({"

/* Empties `text`. */
static void add_label(GStrvBuilder *labels, GString *text) {
    g_autofree char *name = g_utf8_normalize(g_strstrip(text->str), -1, G_NORMALIZE_NFC);
    if (name && *name)
        g_strv_builder_add(labels, name);
    g_string_truncate(text, 0);
}

/* Returns what follows a Python string or a whole number, or NULL if neither is there. */
static const char *read_literal(const char *at, GString *name) {
    const char quote = *at;
    if (quote != '\'' && quote != '"') {
        const size_t digits = strspn(at, "0123456789");
        g_string_append_len(name, at, (gssize)digits);
        at += digits;
        return digits ? at + (*at == '.' ? 1 + strspn(at + 1, "0") : 0) : NULL;
    }
    for (at++; *at != quote; at++) {
        if (!*at || (*at == '\\' && !strspn(++at, "\\'\"")))
            return NULL;
        g_string_append_c(name, *at);
    }
    return at + 1;
}

/* NumPy prints no commas. */
static GStrv parse_list(const char *cell) {
    g_autofree char *inside = g_strndup(cell + 1, strlen(cell) - 2);
    g_autoptr(GStrvBuilder) labels = g_strv_builder_new();
    g_autoptr(GString) name = g_string_new(NULL);
    for (const char *at = inside; *(at += strspn(at, ", \r\n")); add_label(labels, name))
        if (!(at = read_literal(at, name)) || g_ascii_isdigit(*at))
            return NULL;
    return g_strv_builder_end(labels);
}

/* A list, a tuple or a set, but not a name such as "(other)". */
static bool is_list(const char *cell) {
    if (*cell == '[')
        return g_str_has_suffix(cell, "]");
    return strspn(cell, OPENERS) &&
           g_regex_match_simple("^[({](['\"].*|\\d+,.*)?[)}]$", cell, G_REGEX_DOTALL, 0);
}

static GStrv part_at_marks(const char *cell, const char *marks) {
    g_autoptr(GStrvBuilder) labels = g_strv_builder_new();
    g_autoptr(GString) name = g_string_new(NULL);
    for (const char *at = cell; *at; at++) {
        if (strchr(marks, *at)) {
            add_label(labels, name);
            continue;
        }
        at += *at == '\\' && strspn(at + 1, MARKS OPENERS);
        g_string_append_c(name, *at);
    }
    add_label(labels, name);
    return g_strv_builder_end(labels);
}

static GStrv part_at(const char *cell, const char *separator) {
    g_autofree char *plain = g_str_equal(separator, " ") ? gsc_plain_spelling(cell, false) : NULL;
    g_auto(GStrv) parts =
        g_strsplit(plain ? plain : cell, separator, gsc_is_none(separator) ? 1 : 0);
    g_autoptr(GStrvBuilder) labels = g_strv_builder_new();
    g_autoptr(GString) name = g_string_new(NULL);
    for (char **part = parts; *part; part++)
        add_label(labels, g_string_assign(name, *part));
    return g_strv_builder_end(labels);
}

GStrv gsc_labels_parse(const char *cell, const char *separator) {
    GStrv list = is_list(cell) ? parse_list(cell) : NULL;
    if (list || (is_list(cell) && !gsc_is_none(separator)))
        return list;
    if (!gsc_is_set(separator))
        return part_at_marks(cell, SEPARATORS);
    if (g_str_equal(separator, "comma"))
        return part_at(cell, ",");
    return part_at(cell, g_str_equal(separator, "space") ? " " : separator);
}

void gsc_labels_append(GString *cell, const char *name) {
    if (cell->len)
        g_string_append_c(cell, ';');
    else if (strspn(name, OPENERS))
        g_string_append_c(cell, '\\');
    for (; *name; name++)
        g_string_append_printf(cell, strchr(MARKS, *name) ? "\\%c" : "%c", *name);
}

int gsc_truth_of(const char *cell) {
    /* No and yes in turn. Spreadsheets save them in their own language. */
    static const char *const words[] = {"false", "true", "no",    "yes",      "f",      "t",
                                        "n",     "y",    "",      "x",        "falsch", "wahr",
                                        "faux",  "vrai", "falso", "verdadero"};
    double number = 0;
    if (gsc_parse_number(cell, &number))
        return number == 0 || number == 1 || number == -1 ? number == 1 : -1;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(cell, words[i]) == 0)
            return (int)(i % 2);
    return -1;
}

char *gsc_labels_vector(const char *cell) {
    g_auto(GStrv) parts = g_strsplit_set(cell, SEPARATORS " []()", 0);
    g_autoptr(GString) digits = g_string_new(NULL);
    for (char **part = parts; *part; part++) {
        if (gsc_truth_of(*part) < 0 || (g_ascii_isalpha(**part) && strlen(*part) < strlen("true")))
            return NULL;
        if (**part)
            g_string_append_c(digits, gsc_truth_of(*part) ? '1' : '0');
    }
    return digits->len > 1 ? g_strdup(digits->str) : NULL;
}

size_t gsc_labels_vector_length(const GPtrArray *cells) {
    g_autoptr(GArray) counts = g_array_new(false, true, sizeof(size_t));
    size_t filled = 0, length = 0, most = 0;
    for (size_t i = 0; i < cells->len; i++) {
        g_autofree char *digits = gsc_labels_vector(cells->pdata[i]);
        const size_t own = digits ? strlen(digits) : 0;
        filled += *(char *)cells->pdata[i] != '\0';
        g_array_set_size(counts, MAX(counts->len, own + 1));
        if (own && ++g_array_index(counts, size_t, own) > most)
            most = g_array_index(counts, size_t, length = own);
    }
    /* "0;1" beside "0" and "1" is an image with both classes. */
    return (length == 2 ? most == filled : 5 * most >= 4 * filled) ? length : 0;
}

/* The different names in the cells, and their parts under a possible separator, with their counts.
 */
typedef struct {
    GHashTable *uses_of_name, *names_with_part;
    const char *separator;
    bool are_tags;
} tally;

static size_t count_of(GHashTable *counts, const char *key) {
    return GPOINTER_TO_SIZE(g_hash_table_lookup(counts, key));
}

/* Takes over `keys`. */
static void count_up(GHashTable *counts, GStrv keys) {
    for (char **key = keys; *key; key++) {
        char *plain = gsc_plain_spelling(*key, false);
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        g_hash_table_insert(counts, plain, GSIZE_TO_POINTER(count_of(counts, plain) + 1));
    }
    g_strfreev(keys);
}

typedef enum { UNPARTED, SOUND, SUSPECT, DOUBTFUL } verdict;

/* Parts are labels if they also stand alone, or come back in other company. A comma between parts
 * that do neither may belong to a name, and a space between parts that do may be a separator. */
static verdict judge(const tally *t, const char *name) {
    g_auto(GStrv) parts = part_at(name, t->separator);
    size_t count = 0, alone = 0, recurring = 0, numbers = 0;
    for (double number = 0; parts[count]; count++) {
        alone += count_of(t->uses_of_name, parts[count]) > 0;
        recurring += count_of(t->names_with_part, parts[count]) > 1;
        numbers += gsc_parse_number(parts[count], &number);
    }
    if (count < 2)
        return UNPARTED;
    if (*t->separator == ',') {
        if (!recurring && count_of(t->uses_of_name, name) > 1)
            return DOUBTFUL;
        return alone || recurring == count ? SOUND : SUSPECT;
    }
    if (alone == count ||
        (*t->separator == ' ' && (numbers == count || (t->are_tags && recurring))))
        return DOUBTFUL;
    if (g_regex_match_simple("(^| )(of|the|not?|with(out)?) ", name, G_REGEX_CASELESS, 0))
        return SOUND; /* a phrase, such as "ace of spades" */
    return recurring == count || alone ? SUSPECT : SOUND;
}

/* The first name, by its bytes, that casts doubt on how the separator is taken. */
static const char *doubtful_name(GHashTable *uses_of_name, const char *separator, bool are_tags) {
    g_autoptr(GHashTable) names_with_part =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const tally t = {uses_of_name, names_with_part, separator, are_tags};
    g_autofree char **names = (char **)g_hash_table_get_keys_as_array(uses_of_name, NULL);
    gsc_sort_names(names);
    for (char **name = names; *name; name++)
        count_up(names_with_part, part_at(*name, separator));
    size_t counts[DOUBTFUL] = {0};
    const char *suspect = NULL;
    for (char **name = names; *name; name++) {
        const verdict found = judge(&t, *name);
        if (found == DOUBTFUL)
            return *name;
        if (!counts[found]++ && found == SUSPECT)
            suspect = *name;
    }
    if (*separator == ',')
        return counts[SUSPECT] >= counts[SOUND] ? suspect : NULL;
    /* One "hot dog" beside "dog" is no reason to think that spaces part labels. */
    return counts[SUSPECT] > MAX(2 * counts[SOUND], 1) ? suspect : NULL;
}

static bool all_match(const GPtrArray *cells, const char *pattern) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    for (size_t i = 0; i < cells->len; i++)
        if (!g_regex_match(regex, cells->pdata[i], 0, NULL))
            return false;
    return true;
}

/* Beside boxes, [0, 1] may be the classes of two objects. And flags that are all alike in every
 * row would tell no class from another. */
static char *doubt_of_vectors(const GPtrArray *cells, bool has_boxes) {
    for (size_t i = 0; !has_boxes && i < cells->len; i++) {
        g_autofree char *digits = gsc_labels_vector(cells->pdata[i]);
        if (digits && strchr(digits, '0') && strchr(digits, '1'))
            return NULL;
    }
    return g_strdup_printf(
        "'%s' may list classes by number, or give a 0 or 1 for each class; set "
        "dataset.label_separator=none for the first, or dataset.label_separator=comma",
        (char *)cells->pdata[0]);
}

char *gsc_labels_doubt(const GPtrArray *cells, bool are_tags, bool has_boxes) {
    const char *first = cells->len ? cells->pdata[0] : NULL;
    if (!first || gsc_labels_vector_length(cells))
        return first ? doubt_of_vectors(cells, has_boxes) : NULL;
    g_autofree char *bits = g_strdup_printf("^[01]{%zu}$", MIN(strlen(first), 9999));
    if (all_match(cells, bits) && !all_match(cells, "^(?!0+1[01])"))
        return g_strdup_printf(
            "'%s' may be a 0 or 1 for each class; put spaces between the digits, "
            "or set dataset.label_separator=none if it is one class",
            first);
    if (all_match(cells, "^([\\d.]+,){4}[^,]+( |$)"))
        return g_strdup_printf("'%s' may be a box and its class; write the classes alone, or set "
                               "dataset.label_separator=comma if these are all labels",
                               first);
    g_autoptr(GHashTable) uses_of_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool is_parted = false;
    for (size_t i = 0; i < cells->len; i++) {
        const char *cell = cells->pdata[i];
        is_parted |= is_list(cell) || strpbrk(cell, SEPARATORS);
        if (!is_list(cell) && !strstr(cell, "\\,"))
            count_up(uses_of_name, part_at_marks(cell, ";|\n"));
    }
    static const char *const separators[][2] = {
        {",", "comma"}, {" ", "space"}, {"+", "+"}, {"/", "/"}, {"&", "'&'"}};
    for (size_t i = 0; i < (is_parted ? 1 : G_N_ELEMENTS(separators)); i++) {
        const char *name = doubtful_name(uses_of_name, separators[i][0], are_tags);
        if (name)
            return g_strdup_printf("'%s' may be one class or several; set "
                                   "dataset.label_separator=none if it is one, or "
                                   "dataset.label_separator=%s if it is several",
                                   name, separators[i][1]);
    }
    return NULL;
}

gsc_pairing gsc_pairing_new(void) {
    return (gsc_pairing){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), true};
}

void gsc_pairing_add(gsc_pairing *pairing, const char *one, const char *other) {
    char *partner = g_hash_table_lookup(pairing->forth, one);
    pairing->holds &=
        partner ? g_str_equal(partner, other) : !g_hash_table_contains(pairing->back, other);
    if (!partner && pairing->holds) {
        g_hash_table_add(pairing->back, partner = g_strdup(other));
        g_hash_table_insert(pairing->forth, g_strdup(one), partner);
    }
}

void gsc_pairing_clear(gsc_pairing *pairing) {
    g_hash_table_unref(pairing->forth);
    g_hash_table_unref(pairing->back);
}
