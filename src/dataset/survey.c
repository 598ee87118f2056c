#include "dataset/survey.h"

#include "dataset/names.h"
#include "system/file.h"
#include "system/folder.h"

gsc_survey gsc_survey_new(const char *path, const gsc_dataset_options *options) {
    gsc_survey survey = {.options = options,
                         .kind = options->npy ? GSC_FILES_ARRAYS : GSC_FILES_IMAGES,
                         .named = g_file_test(path, G_FILE_TEST_IS_DIR) ? NULL : g_strdup(path),
                         .outer_files = g_ptr_array_new_with_free_func(g_free),
                         .sidecars = g_ptr_array_new_with_free_func(g_free),
                         .other_files = g_ptr_array_new_with_free_func(g_free),
                         .listings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                           (GDestroyNotify)gsc_file_index_free)};
    g_autofree char *folder = survey.named ? g_path_get_dirname(path) : g_strdup(path);
    gsc_survey_move(&survey, folder);
    return survey;
}

static void forget_images(gsc_survey *survey) {
    g_clear_pointer(&survey->endings, g_hash_table_unref);
    g_clear_pointer(&survey->ids, g_strfreev);
    g_clear_pointer(&survey->index, gsc_file_index_free);
    g_clear_pointer(&survey->image_folder, g_free);
}

void gsc_survey_clear(gsc_survey *survey) {
    forget_images(survey);
    g_clear_pointer(&survey->label_files, g_ptr_array_unref);
    g_ptr_array_unref(survey->sidecars);
    g_ptr_array_unref(survey->other_files);
    g_ptr_array_unref(survey->outer_files);
    g_hash_table_unref(survey->listings);
    gsc_problems_clear(&survey->problems);
    g_free(survey->named);
    g_free(survey->folder);
}

void gsc_survey_move(gsc_survey *survey, const char *folder) {
    const char *images = survey->options->images;
    g_free(survey->folder);
    survey->folder = g_strdup(folder);
    if (gsc_is_set(images) && survey->image_folder &&
        g_file_test(survey->image_folder, G_FILE_TEST_IS_DIR))
        return;
    forget_images(survey);
    if (!gsc_is_set(images))
        survey->image_folder = g_strdup(folder);
    else if (g_str_has_prefix(images, "~/"))
        survey->image_folder = g_build_filename(g_get_home_dir(), images + 2, NULL);
    else if (!g_path_is_absolute(images) && gsc_folder_holds(folder, images))
        survey->image_folder = g_build_filename(folder, images, NULL);
    else
        survey->image_folder = g_strdup(images);
}

bool gsc_survey_unwrap(gsc_survey *survey) {
    g_auto(GStrv) names = survey->named ? NULL : gsc_file_list(survey->folder, NULL);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *only = NULL;
    gsc_split split;
    for (size_t i = 0; names && names[i]; i++) {
        const bool is_folder = gsc_folder_holds(survey->folder, names[i]);
        if (is_folder ? only || gsc_split_recognise(names[i], &split) : gsc_file_is_data(names[i]))
            return false;
        if (is_folder)
            only = g_build_filename(survey->folder, names[i], NULL);
        else
            g_ptr_array_add(files, g_build_filename(survey->folder, names[i], NULL));
    }
    if (!only)
        return false;
    g_ptr_array_extend_and_steal(survey->outer_files, g_steal_pointer(&files));
    gsc_survey_move(survey, only);
    return true;
}

char *gsc_survey_parent(const gsc_survey *survey, char **name) {
    g_autofree char *whole = g_canonicalize_filename(survey->folder, NULL);
    g_autofree char *last = g_path_get_basename(survey->folder);
    *name = g_path_get_basename(whole);
    return g_path_get_dirname(g_str_equal(last, *name) ? survey->folder : whole);
}

/* A label file that was named may lie in a folder for such files, beside that of the images. */
static bool look_higher(gsc_survey *survey) {
    g_autofree char *name = NULL, *parent = gsc_survey_parent(survey, &name);
    if (!survey->named || gsc_is_set(survey->options->images) ||
        !gsc_name_matches(name, "\\b(anns?|anno\\w*|gt|meta\\w*|labels?|lists?|splits?|csv)$"))
        return false;
    forget_images(survey);
    survey->image_folder = g_steal_pointer(&parent);
    return true;
}

static void walk(gsc_survey *survey) {
    survey->index =
        gsc_file_index_new(survey->image_folder, survey->kind, GSC_INDEX_DEEP, &survey->problems);
    survey->ids = gsc_file_index_list(survey->index);
}

const gsc_file_index *gsc_survey_index(gsc_survey *survey) {
    if (!survey->index) {
        walk(survey);
        if (!survey->ids[0] && look_higher(survey))
            walk(survey);
    }
    return survey->index;
}

char *const *gsc_survey_ids(gsc_survey *survey) {
    gsc_survey_index(survey);
    return survey->ids;
}

const GPtrArray *gsc_survey_match(gsc_survey *survey, const char *ending) {
    if (survey->endings)
        return g_hash_table_lookup(survey->endings, ending);
    char *const *ids = gsc_survey_ids(survey);
    survey->endings =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (; *ids; ids++)
        for (char *at = *ids; at; at = strchr(at, '/') ? strchr(at, '/') + 1 : NULL) {
            GPtrArray *matches = g_hash_table_lookup(survey->endings, at);
            if (!matches)
                g_hash_table_insert(survey->endings, at, matches = g_ptr_array_new());
            g_ptr_array_add(matches, *ids);
        }
    return g_hash_table_lookup(survey->endings, ending);
}

char *gsc_survey_path(const gsc_survey *survey, const char *file, const char *name) {
    char *path = g_str_has_prefix(name, "file://") ? g_filename_from_uri(name, NULL, NULL) : NULL;
    if (path)
        return path;
    const bool is_ours = survey->is_exact;
    g_autofree char *folder = gsc_is_set(survey->options->images) && !is_ours
                                  ? g_strdup(survey->image_folder)
                                  : g_path_get_dirname(file);
    g_autofree char *whole = is_ours ? g_canonicalize_filename(folder, NULL) : NULL;
    g_autofree char *plain =
        g_str_has_prefix(name, "file:.") ? g_uri_unescape_string(name + strlen("file:"), "") : NULL;
    name = plain ? plain : name;
    /* A run's earlier output is set aside in replaced/HASH, with the names that it had. */
    if (whole && *name == '.' &&
        g_regex_match_simple("/replaced/[0-9a-f]{12}$", whole, G_REGEX_RAW, 0))
        return g_build_filename(folder, "../..", name, NULL);
    path = g_build_filename(g_path_is_absolute(name) ? "" : folder, name, NULL);
    if (strchr(name, '\\') && !g_file_test(path, G_FILE_TEST_EXISTS))
        g_strdelimit(path + strlen(path) - MIN(strlen(path), strlen(name)), "\\", '/');
    return path;
}

GPtrArray *gsc_survey_files_at(gsc_survey *survey, const char *path) {
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    if ((survey->kind == GSC_FILES_IMAGES || gsc_file_kind_fits(survey->kind, path)) &&
        g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_ptr_array_add(found, g_strdup(path));
        return found;
    }
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *id = gsc_id_of(name);
    g_auto(gsc_problems) unheard = {0};
    gsc_file_index *listing = g_hash_table_lookup(survey->listings, folder);
    if (!listing && g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        listing = gsc_file_index_new(folder, survey->kind, GSC_INDEX_FLAT, &unheard);
        g_hash_table_insert(survey->listings, g_strdup(folder), listing);
    }
    const GPtrArray *paths = listing ? gsc_file_index_all(listing, id) : NULL;
    for (size_t i = 0; paths && i < paths->len; i++)
        g_ptr_array_add(found, g_strdup(paths->pdata[i]));
    return found;
}

char *gsc_survey_ending(const char *name) {
    return g_strdelimit(gsc_id_of(name), "\\", '/');
}

gsc_evidence gsc_survey_weigh(gsc_survey *survey, const char *file, const char *cell) {
    if (!*cell)
        return GSC_NO_IMAGE;
    const bool has_extension = gsc_file_is_item(cell);
    if (has_extension || strpbrk(cell, "/\\")) {
        g_autofree char *path = gsc_survey_path(survey, file, cell);
        g_autoptr(GPtrArray) files = gsc_survey_files_at(survey, path);
        if (files->len && gsc_file_is_item(files->pdata[0]))
            return GSC_AN_IMAGE;
    }
    g_autofree char *ending = gsc_survey_ending(cell);
    const char *slash = strrchr(ending, '/');
    if (gsc_survey_match(survey, ending))
        return GSC_AN_IMAGE;
    return has_extension || (slash && gsc_survey_match(survey, slash + 1)) ? GSC_LIKE_AN_IMAGE
                                                                           : GSC_NO_IMAGE;
}
