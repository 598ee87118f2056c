/* The table of configuration keys. Parsing, validation, help, the reference page, the resolved
 * configuration and the cache keys all come from it. */
#pragma once

#include "config/config.h"

typedef enum {
    GSC_KEY_PATH,    /* an array of char */
    GSC_KEY_TEXT,    /* the same, but it may be empty */
    GSC_KEY_FLAG,    /* bool */
    GSC_KEY_CHOICE,  /* int */
    GSC_KEY_NAMES,   /* an array of char, in which each name ends in a newline */
    GSC_KEY_INTEGER, /* size_t */
    GSC_KEY_NUMBER,  /* double */
    GSC_KEY_LIST,    /* gsc_list */
} gsc_key_type;

/* For `stages`: the key changes which data is read. Cache keys cover that data's content instead.
 */
enum { GSC_KEY_SHAPES_DATA = 1U << (GSC_STAGE_SCORE + 1) };

typedef struct {
    const char *name;
    size_t offset, size;  /* of its field in gsc_config */
    const char *standard; /* the default, as an override would give it */
    const char *help;
    gsc_key_type type;
    unsigned stages;                      /* bit `stage` is set for each that reads it, */
    size_t condition;                     /* provided that this field of gsc_conditions holds */
    const char *const *names;             /* of its choices, and then NULL */
    const char *(*choice)(size_t index);  /* in their place, for those that another table has */
    int (*automatic)(const gsc_config *); /* its choice, with "auto" decided by the other keys */
    double min, max;                      /* of an integer, a number or a list's items */
    bool above_min;                       /* `min` itself is out of range */
    bool whole;                           /* a list's items are whole numbers */
    bool optional; /* its default turns a feature off, and then stays out of the cache keys */
} gsc_key;

/* The table ends with a row that has no name. The keys of a section are adjacent. */
extern const gsc_key gsc_keys[];

/* Whether any of the stages whose bits are set reads the key under this config. */
bool gsc_key_is_read(const gsc_key *key, const gsc_config *config, unsigned stages);

/* The name of one of a choice key's values, or NULL just past the last. */
static inline const char *gsc_key_choice(const gsc_key *key, size_t index) {
    return key->names ? key->names[index] : key->choice(index);
}

/* The error for an unknown name suggests the nearest key. */
const gsc_key *gsc_key_find(const char *name, GError **error);

/* The key of "key=text", and where its text starts. An error gives `form` as the right form. */
const gsc_key *gsc_key_assigned(const char *assignment, const char *form, const char **text,
                                GError **error);

/* The first key whose name starts with `name` and a dot, or NULL. */
const gsc_key *gsc_key_in_section(const char *name);

/* Sets a key from the text of a single value, or of each item of a list. `items` ends in NULL. */
bool gsc_key_set_items(const gsc_key *key, gsc_config *config, const char *const *items,
                       GError **error);

/* Refuses neighbours in a list that look like one number with a comma in it, as in 0,05,
 * 2,5e-5 or 10,000. */
bool gsc_key_check_commas(const gsc_key *key, const char *const *items, GError **error);

/* Sets a key from "value" or "[a, b]". */
bool gsc_key_set(const gsc_key *key, gsc_config *config, const char *text, GError **error);

/* A key's value as it was set, and as it is stored. They differ only for an `automatic` "auto". */
json_t *gsc_key_as_set(const gsc_key *key, const gsc_config *config);
json_t *gsc_key_get(const gsc_key *key, const gsc_config *config);

bool gsc_key_is_default(const gsc_key *key, const gsc_config *config);

/* The values that a key takes, in words. The caller frees it. */
char *gsc_key_range(const gsc_key *key);
