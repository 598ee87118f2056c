#include "dataset/label_cells.h"

#include "dataset/words.h"
#include "formats/text.h"

#define SEPARATORS ";|,\n"
#define MARKS SEPARATORS "\\"
#define OPENERS "[({"
/* The next whole number or Python string in a list. NumPy prints no commas. */
#define QUOTED(quote) quote "((?:\\\\[\\\\'\"]|[^\\\\" quote "])*+)" quote
#define LITERAL "\\G[, \r\n]*(?|(\\d++)(?:\\.0*+)?(?![\\d.])|" QUOTED("'") "|" QUOTED("\"") ")"

char gsc_nan_cell[] = "";

/* A list, a tuple or a set, but not a name such as "(other)". */
static bool is_list(const char *cell) {
    return strspn(cell, OPENERS) &&
           gsc_matches(cell, "(?s)^\\[.*\\]$|^[({](['\"].*|\\d+,.*)?[)}]$");
}

/* At any of the `marks`, which a backslash protects, or else at the whole `separator`. */
static GStrv part(const char *cell, const char *marks, const char *separator) {
    g_autoptr(GStrvBuilder) labels = g_strv_builder_new();
    g_autoptr(GString) name = g_string_new(NULL);
    for (const char *at = cell, *end = cell + strlen(cell); at <= end; at++) {
        if (*at &&
            !(marks ? strchr(marks, *at) != NULL : *separator && g_str_has_prefix(at, separator))) {
            at += marks && *at == '\\' && strspn(at + 1, MARKS OPENERS);
            g_string_append_c(name, *at);
            continue;
        }
        g_autofree char *plain = g_utf8_normalize(g_strstrip(name->str), -1, G_NORMALIZE_NFC);
        if (gsc_is_set(plain))
            g_strv_builder_add(labels, plain);
        g_string_truncate(name, 0);
        at += marks || !*at ? 0 : strlen(separator) - 1;
    }
    return g_strv_builder_end(labels);
}

/* Each literal becomes its text and a unit separator, after which only the bracket may be left. */
static GStrv parse_list(const char *cell) {
    g_autofree char *items = gsc_replace(cell + 1, LITERAL, "\\1\x1F");
    g_autofree char *plain = gsc_replace(items, "(?s)\\\\(.)|[, \r\n]*.\\z", "\\1");
    return gsc_matches(items, "(^|\x1F)[, \r\n]*.\\z") ? part(plain, NULL, "\x1F") : NULL;
}

GStrv gsc_labels_parse(const char *cell, const char *separator) {
    GStrv list = is_list(cell) ? parse_list(cell) : NULL;
    if (list || (is_list(cell) && !gsc_is_none(separator)))
        return list;
    if (!gsc_is_set(separator) || gsc_is_none(separator))
        return part(cell, gsc_is_set(separator) ? NULL : SEPARATORS, "");
    if (!gsc_matches(separator, "^(space| )$"))
        return part(cell, NULL, g_str_equal(separator, "comma") ? "," : separator);
    g_autofree char *plain = gsc_plain_spelling(cell, false);
    return part(plain, NULL, " ");
}

void gsc_labels_append(GString *cell, const char *name) {
    g_autofree char *text = gsc_replace(name, "[" MARKS "\\]", "\\\\\\0");
    const char *start = strspn(name, OPENERS) ? "\\" : "";
    g_string_append_printf(cell, "%s%s", cell->len ? ";" : start, text);
}

int gsc_truth_of(const char *cell) {
    double number = 0;
    if (gsc_parse_number(cell, &number))
        return number == 0 || number == 1 || number == -1 ? number == 1 : -1;
    /* Spreadsheets save these words in their own language. */
    const char *yes[] = {"true", "yes", "t", "y", "x", "wahr", "vrai", "verdadero", NULL};
    const char *no[] = {"false", "no", "f", "n", "", "falsch", "faux", "falso", NULL};
    g_autofree char *word = g_strchomp(g_ascii_strdown(cell, -1));
    const bool is_no = cell != gsc_nan_cell && g_strv_contains(no, word);
    return is_no ? 0 : g_strv_contains(yes, word) ? 1 : -1;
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
    GSC_EACH(char, cell, cells) {
        g_autofree char *digits = gsc_labels_vector(cell);
        const size_t own = digits ? strlen(digits) : 0;
        filled += *cell != '\0';
        g_array_set_size(counts, MAX(counts->len, own + 1));
        if (own && ++g_array_index(counts, size_t, own) > most)
            most = g_array_index(counts, size_t, length = own);
    }
    /* "0;1" beside "0" and "1" is an image with both classes. */
    return (length == 2 ? most == filled : 5 * most >= 4 * filled) ? length : 0;
}

bool gsc_sort_alike(const GPtrArray *one, const GPtrArray *other) {
    g_autoptr(GHashTable) partners = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < one->len; i++) {
        const char *partner = g_hash_table_lookup(partners, one->pdata[i]);
        if (partner ? !g_str_equal(partner, other->pdata[i])
                    : !g_hash_table_add(taken, other->pdata[i]))
            return false;
        g_hash_table_insert(partners, one->pdata[i], other->pdata[i]);
    }
    return true;
}

/* Files a cell or a name under each of its parts, which it takes over. */
static void file_by_parts(gsc_owner *owner, GHashTable *map, const char *whole, GStrv parts) {
    for (char **each = parts; *each; each++)
        gsc_file_under(owner, map, gsc_keep(owner, gsc_plain_spelling(*each, false)), whole);
    g_strfreev(parts);
}

#define KEY "; set dataset.label_separator=none for the first, or else dataset.label_separator=%s"
enum { CERTAIN = 1 << 30 };

/* How much a name speaks for the other reading of a separator. Parts are labels if they also stand
 * alone, or come back in other company. A comma between parts that do neither may belong to a name,
 * and a space between parts that do may be a separator. */
static int suspicion(const char *name, const char *separator, bool are_tags, GHashTable *uses,
                     GHashTable *company) {
    g_auto(GStrv) parts = part(name, NULL, separator);
    size_t count = 0, alone = 0, recurring = 0, numbers = 0;
    for (double number = 0; parts[count]; count++) {
        alone += gsc_count_under(uses, parts[count]) > 0;
        recurring += gsc_count_under(company, parts[count]) > 1;
        numbers += gsc_parse_number(parts[count], &number);
    }
    const bool are_labels = alone || recurring == count;
    if (count < 2)
        return 0;
    if (*separator == ',')
        return !recurring && gsc_count_under(uses, name) > 1 ? CERTAIN : 1 - 2 * are_labels;
    if (alone == count || (*separator == ' ' && (numbers == count || (are_tags && recurring))))
        return CERTAIN;
    /* "ace of spades" is a phrase. */
    return are_labels && !gsc_matches(name, "(?i)(^| )(of|the|not?|with(out)?) ") ? 1 : -2;
}

/* The name that casts most doubt on how the separator is taken, if all together cast enough. */
static const char *doubtful_name(gsc_owner *owner, GHashTable *uses, const char *separator,
                                 bool are_tags) {
    GHashTable *company = gsc_map(owner);
    g_autofree char **names = (char **)g_hash_table_get_keys_as_array(uses, NULL);
    for (char **name = names; *name; name++)
        file_by_parts(owner, company, *name, part(*name, NULL, separator));
    const char *suspect = NULL;
    int64_t sum = 0, most = 0;
    for (char **name = names; *name; name++) {
        const int own = suspicion(*name, separator, are_tags, uses, company);
        suspect = own > most ? *name : suspect;
        most = MAX(most, own);
        sum += own;
    }
    /* One "hot dog" beside "dog" is no reason to think that spaces part labels. */
    return sum >= (*separator == ',' ? 0 : 2) ? suspect : NULL;
}

const char *gsc_labels_doubt(gsc_owner *owner, const GPtrArray *cells, const char *heading,
                             bool has_boxes) {
    const char *first = cells->len ? cells->pdata[0] : "";
    /* Beside boxes, [0, 1] may be the classes of two objects. And flags that are all alike in every
     * row would tell no class from another. */
    if (gsc_labels_vector_length(cells)) {
        GSC_EACH(char, cell, cells) {
            g_autofree char *digits = gsc_labels_vector(cell);
            if (!has_boxes && digits && strchr(digits, '0') && strchr(digits, '1'))
                return NULL;
        }
        return gsc_format(owner, "'%s' may list classes by number, or give a 0 or 1 for each" KEY,
                          first, "comma");
    }
    const bool are_bits = gsc_count_matches(cells, "^[01]{2,}$") == cells->len &&
                          gsc_count_matches(cells, "^0+1[01]");
    if (are_bits || (*first && gsc_count_matches(cells, "^([\\d.]+,){4}[^,]+( |$)") == cells->len))
        return gsc_format(owner, "'%s' may be %s; set dataset.label_separator if it is not", first,
                          are_bits ? "a 0 or 1 for each class" : "a box and its class");
    GHashTable *uses = gsc_map(owner);
    const bool are_tags = gsc_name_matches(heading, "\\b(tags|keywords|attributes)$");
    bool is_parted = false;
    GSC_EACH(char, cell, cells) {
        is_parted |= is_list(cell) || strpbrk(cell, SEPARATORS);
        if (!is_list(cell) && !strstr(cell, "\\,"))
            file_by_parts(owner, uses, cell, part(cell, ";|\n", NULL));
    }
    static const char *const separators[][2] = {
        {",", "comma"}, {" ", "space"}, {"+", "+"}, {"/", "/"}, {"&", "'&'"}};
    for (size_t i = 0; i < (is_parted ? 1 : G_N_ELEMENTS(separators)); i++) {
        const char *name = doubtful_name(owner, uses, separators[i][0], are_tags);
        if (name)
            return gsc_format(owner, "'%s' may be one class or several" KEY, name,
                              separators[i][1]);
    }
    return NULL;
}
