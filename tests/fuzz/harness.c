#include "harness.h"

#include "system/file.h"

static char *scratch;

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz((const char *)bytes, size);
    scratch_remove();
    return 0;
}

char *scratch_path(const char *name) {
    if (!scratch) {
        g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
        scratch = g_dir_make_tmp("gsc-fuzz-XXXXXX", NULL);
    }
    g_assert_nonnull(scratch);
    return g_build_filename(scratch, name, NULL);
}

void scratch_write(const char *name, const char *bytes, size_t size) {
    g_autofree char *path = scratch_path(name);
    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_true(gsc_folder_make(folder, NULL));
    g_assert_true(gsc_file_write(path, &(gsc_file_part){bytes, size}, 1, NULL));
}

void scratch_remove(void) {
    g_assert_true(!scratch || gsc_folder_remove(scratch, NULL));
    g_clear_pointer(&scratch, g_free);
}

bool verdict(bool accepted, GError **error) {
    g_assert_true(accepted ? !*error : *error && *(*error)->message);
    g_clear_error(error);
    return accepted;
}

static void check_same(const gsc_config *config, const char *yaml) {
    g_autofree char *found = gsc_config_to_yaml(config);
    g_assert_cmpstr(found, ==, yaml);
}

void check_saved_forms(const gsc_config *config) {
    g_autofree char *yaml = gsc_config_to_yaml(config);
    g_autofree char *path = scratch_path("saved.yaml");
    g_autoptr(json_t) json = gsc_config_to_json(config);
    gsc_config from_yaml = gsc_config_defaults(), from_json = from_yaml;
    GError *error = NULL;
    scratch_write("saved.yaml", yaml, strlen(yaml));
    gsc_config_read(&from_yaml, path, &error);
    g_assert_no_error(error);
    gsc_config_from_json(&from_json, json, &error);
    g_assert_no_error(error);
    check_same(&from_yaml, yaml);
    check_same(&from_json, yaml);
}
