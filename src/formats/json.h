/* JSON files, by Jansson. Numbers are written with 15 digits, which reading preserves. */
#pragma once

#include <jansson.h>

#include "system/hash.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* A loop over the keys of an object, which may be NULL. It declares `key`. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define GSC_EACH_KEY(object, key)                                                                  \
    for (const char *key = json_object_iter_key(json_object_iter(object)); key;                    \
         key = json_object_iter_key(json_object_iter_next(object, json_object_key_to_iter(key))))
// NOLINTEND(bugprone-macro-parentheses)

/* Reads a file that holds an object whose "format" is from 1 to `newest`. */
json_t *gsc_json_read(const char *path, int newest, GError **error);
json_t *gsc_json_read_in(const char *folder, const char *name, int newest, GError **error);

/* Refuses only a file of a later format: one that is missing or damaged passes. */
bool gsc_json_check_not_newer(const char *path, int newest, GError **error);

/* Indented, but with each array of numbers on one line. */
bool gsc_json_write(const char *path, const json_t *value, GError **error);

/* Any value on one line, with its keys sorted. The caller frees it. */
char *gsc_json_line(const json_t *value);

/* The same for equal values, whatever the order of their keys. */
gsc_hash gsc_json_hash(const json_t *value);

/* NaN becomes null. */
json_t *gsc_json_number(double number);

/* The same, to 5 decimals. */
json_t *gsc_json_rounded(double number);

/* NaN if the field is missing or is not a number. */
double gsc_json_get_number(const json_t *object, const char *field);

/* "" if the field is missing or is not a string. */
const char *gsc_json_get_text(const json_t *object, const char *field);

/* The first object in a list whose `field` equals `value`, or NULL. */
json_t *gsc_json_find(const json_t *list, const char *field, const json_t *value);

static inline json_t *gsc_json_size(size_t size) {
    return json_integer((json_int_t)size);
}
