#include "model/unlabelled.h"

#include <unistd.h>

#include "dataset/file_index.h"
#include "formats/text.h"

void gsc_paths_parse(const char *bytes, size_t size, GPtrArray *paths, gsc_problems *problems) {
    g_auto(gsc_lines) lines = {.text = gsc_text_decode(bytes, size, "standard input", problems)};
    lines.rest = lines.text;
    /* File managers copy a path in quotes, or as a URL. */
    for (char *line; lines.text && (line = gsc_lines_next(&lines));) {
        const size_t last = strlen(line) - 1;
        const bool quoted = last && strchr("\"'", *line) && line[last] == *line;
        char *path = quoted ? g_strndup(line + 1, last - 1) : g_filename_from_uri(line, NULL, NULL);
        g_ptr_array_add(paths, path ? path : g_strdup(line));
    }
}

static void add_list(GPtrArray *paths, gsc_problems *problems) {
    g_autoptr(GIOChannel) input = g_io_channel_unix_new(STDIN_FILENO);
    g_autofree char *bytes = NULL;
    size_t size = 0;
    g_io_channel_set_encoding(input, NULL, NULL);
    if (g_io_channel_read_to_end(input, &bytes, &size, NULL) == G_IO_STATUS_NORMAL)
        gsc_paths_parse(bytes, size, paths, problems);
    else
        gsc_problems_add(problems, "standard input", 0, "it cannot be read as a list of paths");
}

static void add_folder(const gsc_context *context, const char *folder, gsc_file_kind kind,
                       GPtrArray *paths, gsc_problems *problems) {
    /* Ids would take more memory than the paths, so it asks for those of a rare kind. */
    g_autoptr(gsc_file_index) index = gsc_file_index_new(folder, GSC_FILE_TABLE, true);
    const guint before = paths->len;
    for (guint i = 0; i < index->files->len; i++)
        if (gsc_kind_of(index->files->pdata[i]) == kind)
            g_ptr_array_add(paths, g_strdup(index->files->pdata[i]));
    gsc_problems_copy(problems, &index->faults);
    gsc_say(context, "%s: taking %u of its %u files", folder, paths->len - before,
            index->files->len);
}

GStrv gsc_unlabelled_paths(const gsc_context *context, const gsc_model *model,
                           char *const *arguments, bool skips, GError **error) {
    const bool pixels = model->summary.reads_pixels;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_auto(gsc_problems) problems = {0}, folders = {.show_all = true};
    for (; *arguments; arguments++)
        if (g_str_equal(*arguments, "-"))
            add_list(paths, &problems);
        else if (g_file_test(*arguments, G_FILE_TEST_IS_DIR))
            add_folder(context, *arguments, pixels ? GSC_FILE_IMAGE : GSC_FILE_ARRAY, paths,
                       skips ? &folders : &problems);
        else
            g_ptr_array_add(paths, g_strdup(*arguments));
    for (guint i = 0; folders.shown && i < folders.shown->len; i++)
        gsc_warn(context, "skipping %s", (char *)folders.shown->pdata[i]);
    if (!paths->len && !problems.count)
        gsc_problems_add(&problems, "nothing to do", 0, "no %s was found",
                         pixels ? "image" : ".npy file");
    if (!skips && !problems.count) {
        const gsc_image_list list = {(const char *const *)paths->pdata, .count = paths->len};
        g_auto(gsc_file_check) check = gsc_check_files(context, &model->config, list, false);
        size_t size = model->config.descriptor.size;
        gsc_file_check_conclude(&check, &model->config, &size, &problems);
        if (problems.count)
            gsc_say(context, "--skip-unreadable would go on past bad files");
    }
    g_ptr_array_add(paths, NULL);
    return gsc_problems_none(&problems, error) ? (GStrv)g_ptr_array_steal(paths, NULL) : NULL;
}
