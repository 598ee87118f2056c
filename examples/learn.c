/* Makes descriptors from four hidden words, learns the words back, and codes a group with them.
 *
 *     cc learn.c $(pkg-config --cflags --libs gsc) -o learn
 */
#include <stdio.h>
#include <stdlib.h>

#include <gsc/gsc.h>

enum { HIDDEN = 4, VALUES = 2 * HIDDEN, GROUPS = 40, GROUP_SIZE = 20, ROWS = GROUPS * GROUP_SIZE };

static float descriptors[ROWS][VALUES];
static size_t rows[ROWS];
static gsc_group groups[GROUPS];

static float uniform(void) {
    return (float)rand() / (float)RAND_MAX;
}

/* Some of hidden word j, which is 0.6 and 0.8 at the places 2j and 2j + 1, and noise. */
static void make_descriptor(size_t j, float *descriptor) {
    const float amount = 1 + uniform();
    for (size_t v = 0; v < VALUES; v++)
        descriptor[v] = 0.2f * (uniform() - 0.5f);
    descriptor[2 * j] += 0.6f * amount;
    descriptor[2 * j + 1] += 0.8f * amount;
}

/* The descriptors of a group come from two of the words. */
static void make_groups(void) {
    for (size_t g = 0; g < GROUPS; g++) {
        groups[g] = (gsc_group){&rows[g * GROUP_SIZE], GROUP_SIZE};
        for (size_t i = g * GROUP_SIZE; i < (g + 1) * GROUP_SIZE; i++) {
            rows[i] = i;
            make_descriptor((g + i % 2) % HIDDEN, descriptors[i]);
        }
    }
}

static void print_row(const char *title, const float *values, size_t count) {
    printf("%-7s", title);
    for (size_t i = 0; i < count; i++)
        printf(" %4.1f", values[i]);
    putchar('\n');
}

static gsc_status learn(gsc_matrix *dictionary, const gsc_coding_options *coding,
                        gsc_error *error) {
    float start[2 * HIDDEN][VALUES]; /* too many words: a descriptor from each of 8 groups */
    const size_t words = sizeof start / sizeof *start;
    for (size_t j = 0; j < words; j++)
        for (size_t v = 0; v < VALUES; v++)
            start[j][v] = descriptors[j * GROUP_SIZE][v];

    gsc_learning_options options = gsc_learning_defaults();
    options.coding = *coding;
    options.gamma = 10; /* drops the words that earn too little */
    options.rounds = 50;
    options.threads = 2;
    return gsc_learn(dictionary, (gsc_view){*start, words, VALUES},
                     (gsc_view){*descriptors, ROWS, VALUES}, groups, GROUPS, &options, error);
}

int main(void) {
    make_groups();
    gsc_coding_options options = gsc_coding_defaults();
    options.lambda = 0.5;

    gsc_matrix dictionary = {0};
    gsc_coder *coder = NULL;
    gsc_code *code = NULL;
    gsc_error error;
    const bool done =
        learn(&dictionary, &options, &error) == GSC_OK &&
        gsc_coder_new(&coder, gsc_matrix_view(dictionary), &options, &error) == GSC_OK &&
        gsc_code_new(&code, coder, &error) == GSC_OK &&
        gsc_code_solve(code, (gsc_view){*descriptors, GROUP_SIZE, VALUES}, &error) == GSC_OK;
    if (done) {
        const gsc_code_summary *summary = gsc_code_summarise(code);
        for (size_t j = 0; j < dictionary.rows; j++)
            print_row("word", dictionary.data + j * VALUES, VALUES);
        print_row("vector", summary->norms, summary->words);
        printf("The first group uses %zu of %zu words.\n", summary->used_words, summary->words);
    } else {
        fprintf(stderr, "learn: %s\n", error.message);
    }
    gsc_code_free(code);
    gsc_coder_free(coder);
    gsc_matrix_free(&dictionary);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
