/* Finding a key by name, and the one that a misspelt name was meant for. */
#include "config/keys.h"
#include "core/memory.h"

/* Levenshtein's distance, ignoring case. */
static size_t edit_distance(const char *a, const char *b) {
    const size_t length = strlen(b);
    g_autofree size_t *row = g_new(size_t, length + 1);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t swap = diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));
            diagonal = row[j];
            row[j] = gsc_min(swap, gsc_min(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

static const char *last_part(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

/* A correct name in the wrong section counts as a close match. */
static size_t distance(const char *name, const gsc_key *key) {
    return gsc_min(edit_distance(name, key->name),
                   2 * edit_distance(last_part(name), last_part(key->name)) + 2);
}

const gsc_key *gsc_key_in_section(const char *name) {
    for (const gsc_key *key = gsc_keys; key->name; key++)
        if (g_str_has_prefix(key->name, name) && key->name[strlen(name)] == '.')
            return key;
    return NULL;
}

const gsc_key *gsc_key_find(const char *name, GError **error) {
    const gsc_key *nearest = gsc_keys;
    for (const gsc_key *key = gsc_keys; key->name; key++)
        if (g_str_equal(key->name, name))
            return key;
    for (const gsc_key *key = gsc_keys; key->name; key++)
        if (distance(name, key) < distance(name, nearest))
            nearest = key;

    const gsc_key *inside = gsc_key_in_section(name);
    if (inside)
        gsc_refuse(error, GSC_FAILURE_USAGE, "'%s' is a section; set a key in it, such as '%s'",
                   name, inside->name);
    else
        gsc_refuse(error, GSC_FAILURE_USAGE, "unknown key '%s'; the nearest is '%s'", name,
                   nearest->name);
    return NULL;
}

/* Hydra's "+key" and "++key" mean the same here, since every key has a value already. */
const gsc_key *gsc_key_assigned(const char *assignment, const char *form, const char **text,
                                GError **error) {
    const char *start = assignment + strspn(assignment, "+"), *sign = strchr(start, '=');
    if (!sign) {
        gsc_refuse(error, GSC_FAILURE_USAGE, "'%s' is not of the form %s", assignment, form);
        return NULL;
    }
    g_autofree char *name = g_strstrip(g_strndup(start, (size_t)(sign - start)));
    *text = sign + 1;
    return gsc_key_find(name, error);
}
