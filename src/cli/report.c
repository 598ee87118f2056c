/* gsc report: tables, figures and a page from results alone. */
#include <stdio.h>

#include "cli/command.h"
#include "page/figure_spec.h"
#include "report/run_report.h"
#include "report/sweep_report.h"
#include "system/file.h"

/* A flag that sets a field of the figures' specs. */
typedef struct {
    const char *flag, *field, *separator, *help, *value;
} style_flag;

static const style_flag style_flags[] = {
    {"size", "size", "x", "The figures' width and height in inches", "WxH"},
    {"font", "font", NULL, "Their font (default: Helvetica)", "NAME"},
    {"font-size", "font_size", NULL, "Its size in points", "N"},
    {"xrange", "xrange", ":", "The ends of the x axis, each a number or auto", "LOW:HIGH"},
    {"yrange", "yrange", ":", "The ends of the y axis", "LOW:HIGH"},
    {"legend", "legend", NULL, "below, right, none, or a corner such as top-left", "PLACE"},
};

enum { STYLE_FLAGS = G_N_ELEMENTS(style_flags) };

static bool add_style(json_t *style, const style_flag *flag, const char *typed, GError **error) {
    g_autofree char *text = g_utf8_make_valid(typed, -1);
    json_t *value = flag->separator ? json_array() : json_string(text);
    g_auto(GStrv) parts = flag->separator ? g_strsplit(text, flag->separator, -1) : NULL;
    for (char **part = parts; part && *part; part++)
        json_array_append_new(value, json_string(*part));
    json_object_set_new(style, flag->field, value);
    gsc_figure_spec spec = gsc_figure_spec_defaults(GSC_FIGURE_CURVES);
    if (gsc_figure_spec_read(&spec, style, error))
        return true;
    g_prefix_error(error, "--%s %s: ", flag->flag, flag->value);
    return false;
}

static bool parse(gsc_invocation *call, json_t *style, char **figure, char **baseline,
                  char **figures, GError **error) {
    char *typed[STYLE_FLAGS] = {0};
    GOptionEntry flags[STYLE_FLAGS + 4] = {
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, baseline,
         "Compare with this curve, label or KEY=VALUE", "NAME"},
        {"figures", 0, 0, G_OPTION_ARG_FILENAME, figures,
         "Make the figures and tables that this file lists", "FILE"},
        {"figure", 0, 0, G_OPTION_ARG_FILENAME, figure,
         "Apply the next six flags to this figure alone", "NAME"}};
    for (size_t i = 0; i < STYLE_FLAGS; i++)
        flags[i + 3] = (GOptionEntry){.long_name = style_flags[i].flag,
                                      .arg = G_OPTION_ARG_FILENAME,
                                      .arg_data = &typed[i],
                                      .description = style_flags[i].help,
                                      .arg_description = style_flags[i].value};
    bool valid = gsc_parse_flags(call, flags, 1, SIZE_MAX, error);
    for (size_t i = 0; i < STYLE_FLAGS; i++) {
        valid = valid && (!typed[i] || add_style(style, &style_flags[i], typed[i], error));
        g_free(typed[i]);
    }
    return valid;
}

static bool has_results(const char *folder) {
    return gsc_file_exists(folder, GSC_RESULT_FILE) || gsc_file_exists(folder, GSC_SWEEP_FILE);
}

/* Parts each NAME=DIR. A folder's own name may hold '=' too, so a folder that exists comes first.
 */
static void part_names(char *const *arguments, GPtrArray *folders, GPtrArray *names) {
    for (; *arguments; arguments++) {
        char *folder = *arguments;
        while (!has_results(folder) && strchr(folder, '='))
            folder = strchr(folder, '=') + 1;
        if (!has_results(folder))
            folder = *arguments;
        const gssize length = folder - *arguments - 1;
        g_ptr_array_add(names, length > 0 ? g_utf8_make_valid(*arguments, length) : NULL);
        g_ptr_array_add(folders, folder);
    }
    g_ptr_array_add(folders, NULL);
}

static bool check_folders(const char *const *sources, const char *output, bool as_sweep,
                          GError **error) {
    if (sources[1] && !output)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "a report on several folders needs -o DIR");
    const bool own_folder = !output || (!sources[1] && gsc_file_same(*sources, output));
    for (const char *const *source = sources; *source; source++)
        if (!has_results(*source))
            return gsc_refuse(error, GSC_FAILURE_DATA,
                              "%s is not the folder of a run or a sweep: it has no " GSC_RESULT_FILE
                              " or " GSC_SWEEP_FILE,
                              *source);
    if (as_sweep && own_folder && gsc_file_exists(*sources, GSC_RESULT_FILE))
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "with a name or --figures, a run is drawn as a sweep of one point, "
                          "which needs another folder as -o DIR");
    return own_folder || !has_results(output) ||
           gsc_refuse(error, GSC_FAILURE_USAGE,
                      "%s has results and a report of its own; choose another -o", output);
}

static bool report(gsc_invocation *call, GError **error) {
    g_autoptr(json_t) style = json_object();
    g_autofree char *figure = NULL;
    g_autofree char *baseline = NULL;
    g_autofree char *figures_file = NULL;
    if (!parse(call, style, &figure, &baseline, &figures_file, error))
        return false;
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    part_names(call->arguments + 1, folders, names);
    const char *const *sources = (const char *const *)folders->pdata;
    const bool as_sweep = figures_file || names->pdata[0];
    if (!check_folders(sources, call->output, as_sweep, error))
        return false;
    g_autoptr(json_t) figures = figures_file ? gsc_figure_specs_load(figures_file, error) : NULL;
    if (figures_file && !figures)
        return false;
    const bool one_run = !sources[1] && !as_sweep && gsc_file_exists(*sources, GSC_RESULT_FILE);
    if (one_run && baseline)
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "--baseline needs a sweep or several folders, and %s is one run",
                          *sources);
    bool all_drawn = false;
    g_autoptr(json_t) defaults = gsc_config_defaults_as_json();
    const gsc_report_options options = {call->output ? call->output : *sources,
                                        &call->context,
                                        style,
                                        figure,
                                        &all_drawn,
                                        defaults,
                                        baseline,
                                        (const char *const *)names->pdata,
                                        figures,
                                        figures_file};
    g_autofree char *text = one_run ? gsc_run_report_write(*sources, &options, error)
                                    : gsc_sweep_report_write(sources, &options, error);
    if (!text)
        return false;
    g_autofree char *page = g_build_filename(options.folder, GSC_REPORT_FILE, NULL);
    gsc_say(&call->context, "the report is %s", page);
    fputs(text, stdout);
    return all_drawn || gsc_refuse(error, GSC_FAILURE_WORK, "gnuplot did not draw every figure");
}

const gsc_command gsc_report_command = {
    .name = "report",
    .arguments = "[NAME=]DIR [MORE... -o DIR]",
    .summary = "Draw the tables, figures and page of a run or a sweep again",
    .details = "Reads the results in the folder of a run or a sweep, and needs no data set and no\n"
               "cache. It writes there, or to -o. Several folders give one report on them all,\n"
               "in which NAME stands for the results in DIR.",
    .run = report,
};
