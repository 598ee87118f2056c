/* gsc check: what a data set holds, and all that is wrong with it. */
#include <math.h>
#include <stdio.h>

#include "cli/command.h"
#include "inputs/checked_dataset.h"
#include "inputs/evaluation.h"
#include "inputs/label_check.h"
#include "page/table.h"

static void add_class(gsc_table *table, const gsc_dataset *dataset, size_t class) {
    size_t all = 0, difficult = 0;
    gsc_table_row(table);
    gsc_table_text(table, "class", dataset->classes[class]);
    for (gsc_split split = GSC_SPLIT_TRAIN; split <= GSC_SPLIT_TEST; split++) {
        const size_t count = gsc_dataset_count(dataset, split, class, 1);
        gsc_table_number(table, gsc_split_name(split), 0, count);
        all += count;
        difficult += gsc_dataset_count(dataset, split, class, 0);
    }
    gsc_table_number(table, "all", 0, all);
    gsc_table_number(table, "difficult", 0, difficult ? (double)difficult : NAN);
}

static void print_counts(const gsc_dataset *dataset) {
    g_auto(GStrv) summary = gsc_dataset_summary(dataset);
    g_autoptr(GString) text = g_string_new(NULL);
    for (char **line = summary; *line; line++)
        g_string_append_printf(text, line[1] ? "%s\n" : "%s\n\n", *line);
    g_auto(gsc_table) table = gsc_table_new();
    for (size_t k = 0; k < dataset->class_count; k++)
        add_class(&table, dataset, k);
    bool single_label = true;
    gsc_table_row(&table);
    gsc_table_text(&table, "class", "images");
    for (gsc_split split = GSC_SPLIT_TRAIN; split <= GSC_SPLIT_TEST; split++) {
        const size_t count = gsc_dataset_split(dataset, split).count;
        gsc_table_number(&table, gsc_split_name(split), 0, count);
        single_label &= !count || gsc_is_single_label(dataset, split);
    }
    gsc_table_number(&table, "all", 0, dataset->item_count);
    gsc_table_append_text(text, &table);
    printf("%s\n%zu classes, %s.\n", text->str, dataset->class_count,
           single_label ? "single-label" : "multi-label");
}

static void check_files(const gsc_context *context, const gsc_config *config,
                        const gsc_dataset *dataset, gsc_problems *problems) {
    g_auto(gsc_file_check) check =
        gsc_check_items(context, config, dataset->items, dataset->item_count, true);
    gsc_file_check_conclude(&check, config, &(size_t){config->descriptor.size}, problems);
    gsc_warn_of_labels(context, dataset, config, &check);
}

bool gsc_override_data_keys(gsc_config *config, char *const *overrides, GError **error) {
    for (; *overrides; overrides++) {
        if (g_regex_match_simple("^\\+*\\s*dataset\\.path\\s*=", *overrides, G_REGEX_RAW, 0))
            return gsc_refuse(error, GSC_FAILURE_USAGE,
                              "'%s': give the data set as an argument, and not as a key",
                              *overrides);
        if (!gsc_config_override(config, *overrides, error))
            return false;
    }
    return gsc_config_check(config, error);
}

static bool check(gsc_invocation *call, GError **error) {
    gsc_config config = gsc_config_defaults();
    if (!gsc_parse_flags(call, NULL, 1, SIZE_MAX, error))
        return false;
    if (!gsc_override_data_keys(&config, call->arguments + 2, error))
        return false;

    const gsc_dataset_options options = gsc_dataset_options_of(&config);
    g_auto(gsc_problems) problems = {.show_all = true};
    g_autoptr(gsc_dataset) dataset = gsc_dataset_survey(call->arguments[1], &options, &problems);
    if (dataset->item_count) {
        print_counts(dataset);
        fflush(stdout);
        check_files(&call->context, &config, dataset, &problems);
        gsc_terminal_erase();
    }
    for (char **warning = dataset->warnings; *warning; warning++)
        gsc_warn(&call->context, "%s", *warning);
    if (!gsc_problems_none(&problems, error) || !gsc_labels_suffice(dataset, &config, error))
        return false;
    puts("No problems.");
    return true;
}

const gsc_command gsc_check_command = {
    .name = "check",
    .arguments = "DATASET [KEY=VALUE...]",
    .summary = "Count a data set's images by class and split, and list every problem",
    .details = "Says how the data set is read, and decodes every image. DATASET is a folder with\n"
               "class folders, label files (CSV, lists, JSON), XML files or VOC's layout, or is a\n"
               "label file. The dataset, image and descriptor keys apply as in a run. It exits\n"
               "with 1 if there is a problem; a warning is none.",
    .takes_keys = true,
    .why_no_o = "it writes no files",
    .run = check,
};
