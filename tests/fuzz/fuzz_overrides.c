/* Each line of the input is a key=value of a command line, for gsc run and for gsc sweep. */
#include "harness.h"
#include "sweep/experiment.h"

static bool run_accepts(char *const *overrides) {
    gsc_config config = gsc_config_defaults();
    GError *error = NULL;
    while (*overrides && gsc_config_override(&config, *overrides, &error))
        overrides++;
    if (!verdict(!*overrides && gsc_config_check(&config, &error), &error))
        return false;
    check_saved_forms(&config);
    return true;
}

static bool sweep_accepts(char *const *overrides) {
    g_autofree char *path = scratch_path("empty.yaml");
    g_auto(gsc_experiment) experiment = {0};
    GError *error = NULL;
    scratch_write("empty.yaml", "{}", 2);
    return verdict(gsc_experiment_load(&experiment, path, overrides, NULL, &error), &error);
}

bool fuzz(const char *bytes, size_t size) {
    g_autofree char *text = g_strchomp(g_strndup(bytes, size));
    g_auto(GStrv) overrides = g_strsplit(text, "\n", 0);
    const bool by_run = run_accepts(overrides);
    return sweep_accepts(overrides) || by_run;
}
