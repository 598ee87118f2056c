/* Times the fast solvers beside coordinate descent and outside peers, on a table of cases.
 * support/coding_cases.h describes the table, and support/coding_solvers.h what is timed. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support/coding_solvers.h"

typedef struct {
    char *method, *dictionary;
    double min_lambda;
    gboolean coordinate;
    GStrv peers;
} settings;

typedef struct {
    const char *name;
    const char *command; /* NULL for coordinate descent */
} rival;

/* Over some cases, the logarithms of one rival's time over ours. */
typedef struct {
    double sum;
    size_t count;
} log_ratios;

typedef struct {
    GArray *rivals;
    GTree *means; /* "method dictionary" -> log_ratios for each rival, then for the fastest */
} benchmark;

static void settings_clear(settings *s) {
    g_free(s->method);
    g_free(s->dictionary);
    g_strfreev(s->peers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(settings, settings_clear)

static bool parse_arguments(settings *s, int *argc, char ***argv, GError **error) {
    const GOptionEntry entries[] = {
        {"method", 0, 0, G_OPTION_ARG_STRING, &s->method, "Only this method", "l1l2|l1|omp|lars"},
        {"dictionary", 0, 0, G_OPTION_ARG_FILENAME, &s->dictionary,
         "Only this dictionary, with or without its .npy", "NAME"},
        {"min-lambda", 0, 0, G_OPTION_ARG_DOUBLE, &s->min_lambda, "No lambda below this", "L"},
        {"coordinate", 0, 0, G_OPTION_ARG_NONE, &s->coordinate, "Time coordinate descent too", 0},
        {"peer", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &s->peers,
         "Time COMMAND X.npy D.npy METHOD LAMBDA TARGET A.npy too", "NAME=COMMAND"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("CASES.csv");
    g_option_context_set_summary(context, "Times coding to within 1e-4 of each case's optimum.");
    g_option_context_add_main_entries(context, entries, NULL);
    return g_option_context_parse(context, argc, argv, error) &&
           (*argc == 2 || gsc_refuse(error, GSC_FAILURE_USAGE, "name one table of cases"));
}

static bool list_rivals(const settings *s, GArray *rivals, GError **error) {
    if (s->coordinate)
        g_array_append_vals(rivals, &(rival){"coordinate", NULL}, 1);
    for (char **peer = s->peers; peer && *peer; peer++) {
        char *equals = strchr(*peer, '=');
        if (!equals)
            return gsc_refuse(error, GSC_FAILURE_USAGE, "--peer %s is not NAME=COMMAND", *peer);
        *equals = '\0';
        g_array_append_vals(rivals, &(rival){*peer, equals + 1}, 1);
    }
    return true;
}

static char *stem_of(const char *path) {
    char *name = g_path_get_basename(path);
    if (g_str_has_suffix(name, ".npy"))
        *strrchr(name, '.') = '\0';
    return name;
}

static bool is_wanted(const settings *s, const bench_case *about) {
    g_autofree char *dictionary = stem_of(about->dictionary);
    g_autofree char *wanted = stem_of(s->dictionary ? s->dictionary : about->dictionary);
    return (!s->method || g_str_equal(s->method, bench_method_names[about->method])) &&
           g_str_equal(dictionary, wanted) && about->lambda >= s->min_lambda;
}

/* Counts a ratio towards its dictionary's mean and its method's. */
static void record(const benchmark *b, const bench_case *about, size_t column, double ratio) {
    g_autofree char *dictionary = stem_of(about->dictionary);
    const char *const groups[] = {dictionary, "(all)"};
    for (size_t g = 0; g < G_N_ELEMENTS(groups); g++) {
        char *key = g_strdup_printf("%-6s %-12s", bench_method_names[about->method], groups[g]);
        log_ratios *means = g_tree_lookup(b->means, key);
        if (means) {
            g_free(key);
        } else {
            means = g_new0(log_ratios, b->rivals->len + 1);
            g_tree_insert(b->means, key, means);
        }
        means[column].sum += log(ratio);
        means[column].count++;
    }
}

static bool time_rivals(const benchmark *b, const bench_problem *problem, double ours,
                        GError **error) {
    double fastest = NAN;
    g_autoptr(GString) notes = g_string_new(NULL);
    for (size_t k = 0; k < b->rivals->len; k++) {
        const rival *r = &g_array_index(b->rivals, rival, k);
        double seconds;
        bench_agreement found = {0};
        if (!(r->command ? bench_time_peer(problem, r->command, &seconds, &found, error)
                         : bench_time_coordinate(problem, &seconds, error))) {
            g_prefix_error(error, "%s: ", r->name);
            return false;
        }
        if (isnan(seconds)) {
            printf(" %12s %8s", "-", "-");
            continue;
        }
        printf(" %12.1f %7.1fx", 1e3 * seconds, seconds / ours);
        record(b, problem->about, k, seconds / ours);
        fastest = fmin(fastest, seconds);
        if (bench_case_is_signed(problem->about))
            g_string_append_printf(notes,
                                   "\n       %s has our words in %.2f%% of rows, their values "
                                   "within %.0e, and our objective within %.0e",
                                   r->name, 100 * found.same_words, found.values,
                                   fabs(found.objective));
    }
    printf("%s", notes->str);
    if (!isnan(fastest))
        record(b, problem->about, b->rivals->len, fastest / ours);
    return true;
}

static bool time_case(const benchmark *b, const bench_case *about, GError **error) {
    g_auto(bench_problem) problem = {0};
    g_autofree char *dictionary = stem_of(about->dictionary);
    g_autofree char *descriptors = stem_of(about->descriptors);
    double seconds, gap;
    printf("%-6s %-12s %-12s %6g", bench_method_names[about->method], dictionary, descriptors,
           about->lambda);
    bool timed = bench_problem_load(&problem, about, error) &&
                 bench_time_fast(&problem, &seconds, &gap, error);
    if (timed) {
        printf(" %6g %9.1f", gap, 1e3 * seconds);
        timed = time_rivals(b, &problem, seconds, error);
    }
    printf("\n");
    fflush(stdout);
    return timed;
}

static void print_heading(const GArray *rivals) {
    printf("Milliseconds on one thread, and each rival's time over ours\n");
    printf("%-6s %-12s %-12s %6s %6s %9s", "method", "dictionary", "descriptors", "lambda", "gap",
           "gsc");
    for (size_t k = 0; k < rivals->len; k++)
        printf(" %12s %8s", g_array_index(rivals, rival, k).name, "ratio");
    printf("\n");
}

static gboolean print_means(void *key, void *value, void *context) {
    const GArray *rivals = context;
    const log_ratios *means = value;
    printf("%s", (const char *)key);
    for (size_t k = 0; k < rivals->len + (rivals->len > 1); k++)
        if (means[k].count)
            printf("  %s %.1fx", k < rivals->len ? g_array_index(rivals, rival, k).name : "fastest",
                   exp(means[k].sum / (double)means[k].count));
    printf("\n");
    return false;
}

static int compare_keys(const void *a, const void *b, void *context) {
    (void)context;
    return strcmp(a, b);
}

static bool run(const settings *s, const char *table, GError **error) {
    g_autoptr(GArray) cases = bench_cases_read(table, error);
    g_autoptr(GArray) rivals = g_array_new(false, false, sizeof(rival));
    g_autoptr(GTree) means = g_tree_new_full(compare_keys, NULL, g_free, g_free);
    if (!cases || !list_rivals(s, rivals, error))
        return false;
    for (guint k = cases->len; k--;)
        if (!is_wanted(s, &g_array_index(cases, bench_case, k)))
            g_array_remove_index(cases, k);
    if (!cases->len)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "no case in %s fits the options", table);

    print_heading(rivals);
    for (size_t k = 0; k < cases->len; k++)
        if (!time_case(&(benchmark){rivals, means}, &g_array_index(cases, bench_case, k), error))
            return false;
    if (g_tree_nnodes(means))
        printf("\nGeometric means of the ratios\n");
    g_tree_foreach(means, print_means, rivals);
    return true;
}

int main(int argc, char **argv) {
    g_auto(settings) s = {0};
    g_autoptr(GError) error = NULL;
    if (parse_arguments(&s, &argc, &argv, &error) && run(&s, argv[1], &error))
        return 0;
    fprintf(stderr, "bench_coding: %s\n", error->message);
    return 1;
}
