/* The input is a config or an experiment, in.yaml, that lies beside base.yaml. */
#include "harness.h"
#include "page/figure_spec.h"
#include "sweep/experiment.h"

bool fuzz(const char *bytes, size_t size) {
    static const char base[] = "tree: {branching: 4}\n";
    scratch_write("base.yaml", base, strlen(base));
    scratch_write("in.yaml", bytes, size);
    g_autofree char *path = scratch_path("in.yaml");
    g_autoptr(json_t) specs = gsc_figure_specs_load(path, NULL);
    gsc_figure_specs_check(specs, NULL, NULL);
    g_auto(gsc_experiment) experiment = {0};
    GError *error = NULL;
    if (!verdict(gsc_experiment_load(&experiment, path, (char *[]){NULL}, NULL, &error), &error))
        return false;
    const GArray *configs = gsc_experiment_curve(&experiment, 0)->configs;
    check_saved_forms(&g_array_index(configs, gsc_config, configs->len - 1));
    return true;
}
