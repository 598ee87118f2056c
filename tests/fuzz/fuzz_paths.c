/* The list of paths that gsc predict and gsc encode read from the standard input. */
#include "harness.h"
#include "model/unlabelled.h"

bool fuzz(const char *bytes, size_t size) {
    g_autoptr(GString) text = g_string_new_len(bytes, (gssize)size);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_auto(gsc_problems) problems = {0};
    gsc_paths_parse(text->str, text->len, paths, &problems);
    g_assert_true(!problems.count || !paths->len);
    g_assert_cmpuint(paths->len, <=, size);
    GError *error = NULL;
    return verdict(gsc_problems_none(&problems, &error), &error);
}
