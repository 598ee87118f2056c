#include "system/problems.h"

/* A list that is wrong on every line must not crowd out the other files. */
enum { SHOWN_PER_FILE = 10, SHOWN_IN_ALL = 200 };

static void show(gsc_problems *problems, const char *message) {
    if (!problems->shown)
        problems->shown = g_ptr_array_new_with_free_func(g_free);
    if (problems->show_all || problems->shown->len < SHOWN_IN_ALL)
        g_ptr_array_add(problems->shown, g_utf8_make_valid(message, -1));
}

void gsc_problems_add(gsc_problems *problems, const char *file, size_t line, const char *format,
                      ...) {
    problems->count++;
    if (g_strcmp0(file, problems->last_file) != 0) {
        g_free(problems->last_file);
        problems->last_file = g_strdup(file);
        problems->in_last_file = 0;
    }
    if (++problems->in_last_file > SHOWN_PER_FILE && !problems->show_all)
        return;
    GSC_FORMATTED(text, format);
    g_autofree char *message = line ? g_strdup_printf("%s:%zu: %s", file, line, text)
                                    : g_strdup_printf("%s: %s", file, text);
    show(problems, message);
}

void gsc_problems_take(gsc_problems *problems, GError **error) {
    problems->count++;
    show(problems, (*error)->message);
    g_clear_error(error);
}

void gsc_problems_copy(gsc_problems *problems, const gsc_problems *from) {
    problems->count += from->count;
    for (size_t i = 0; from->shown && i < from->shown->len; i++)
        if (problems->show_all || i < SHOWN_PER_FILE)
            show(problems, from->shown->pdata[i]);
}

bool gsc_problems_none(const gsc_problems *problems, GError **error) {
    if (problems->count == 0)
        return true;
    const GPtrArray *shown = problems->shown;
    if (problems->count == 1)
        return gsc_refuse(error, GSC_FAILURE_DATA, "%s", (const char *)shown->pdata[0]);
    g_autoptr(GString) text = g_string_new("");
    for (size_t i = 0; i < shown->len; i++)
        g_string_append_printf(text, "\n  %s", (const char *)shown->pdata[i]);
    if (shown->len < problems->count)
        g_string_append_printf(text, "\n  and %zu more", problems->count - shown->len);
    return gsc_refuse(error, GSC_FAILURE_DATA, "%zu problems:%s", problems->count, text->str);
}

void gsc_problems_clear(gsc_problems *problems) {
    if (problems->shown)
        g_ptr_array_unref(problems->shown);
    g_free(problems->last_file);
    *problems = (gsc_problems){0};
}

void gsc_add_warning(GStrvBuilder *warnings, const char *format, ...) {
    GSC_FORMATTED(text, format);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_strv_builder_add(warnings, valid);
}
