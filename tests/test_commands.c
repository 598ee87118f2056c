/* gsc code, extract and score, usage errors, and the files that version 1 of each format wrote. */
#include <math.h>

#include "core/matrix.h"
#include "formats/npy.h"
#include "model/model.h"
#include "report/results.h"
#include "support/check.h"
#include "support/program.h"

#define FIXTURE GSC_SOURCE_DIR "/tests/fixtures/format-1"

static void write_matrix(const char *folder, const char *name, gsc_view matrix) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    assert_true(gsc_npy_write(path, matrix, NULL));
}

static gsc_matrix read_matrix(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    gsc_matrix matrix = {0};
    assert_true(gsc_npy_read(path, &matrix, NULL));
    return matrix;
}

/* On orthonormal words, l1l2 shortens each column of [X]+ by lambda, and l1 lowers each entry. */
static void code_solves_a_worked_example(void **state) {
    write_matrix(*state, "X.npy", (gsc_view){(float[]){3, 0.5f, 4, -2}, 2, 2});
    write_matrix(*state, "D.npy", (gsc_view){(float[]){1, 0, 0, 1}, 2, 2});
    static const struct {
        const char *flags;
        float a[4];
    } cases[] = {{"", {2.4f, 0, 3.2f, 0}},
                 {"--solver coordinate --kernel portable", {2.4f, 0, 3.2f, 0}},
                 {"--method l1", {2, 0, 3, 0}}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = program_output(
            *state, 0, "code X.npy --dictionary D.npy --lambda 1 --gap 1e-5 -o A.npy %s",
            cases[i].flags);
        assert_contains(text, "1 of 2");
        g_auto(gsc_matrix) a = read_matrix(*state, "A.npy");
        for (size_t k = 0; k < 4; k++)
            assert_near(a.data[k], cases[i].a[k], 2e-2);
    }
    program_fails(*state, 2, "code X.npy --dictionary D.npy --lambda 1 -o ./X.npy", "an input");
    program_fails(*state, 2, "code X.npy --dictionary D.npy --lambda -1", "--lambda");
    program_fails(*state, 2, "code X.npy --dictionary D.npy --lambda 1 --method tree", "tree");
}

/* The words are (2, 0) and (0, -1), and the descriptor is (3, 0.5). */
static void code_takes_the_other_coders(void **state) {
    write_matrix(*state, "X.npy", (gsc_view){(float[]){3, 0.5f}, 1, 2});
    write_matrix(*state, "D.npy", (gsc_view){(float[]){2, 0, 0, -1}, 2, 2});
    static const struct {
        const char *flags;
        float a[2];
    } cases[] = {{"vq", {1, 0}},
                 {"gain-shape", {1.5f, 0}},
                 {"omp --nonzeros 1", {1.5f, 0}},
                 {"omp --nonzeros 2", {1.5f, -0.5f}},
                 {"lars --lambda 0.2", {1.45f, -0.3f}},
                 {"l1 --lambda 0.2 --mercer linear", {1.45f, 0}}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        program_succeeds(*state, "code X.npy --dictionary D.npy -o A.npy --method %s",
                         cases[i].flags);
        g_auto(gsc_matrix) a = read_matrix(*state, "A.npy");
        assert_near(a.data[0], cases[i].a[0], 1e-4);
        assert_near(a.data[1], cases[i].a[1], 1e-4);
    }
    program_fails(*state, 2, "code X.npy --dictionary D.npy --method omp", "needs --nonzeros");
    program_fails(*state, 2, "code X.npy --dictionary D.npy --method vq --lambda 1", "no effect");
    program_fails(*state, 2, "code X.npy --dictionary D.npy --lambda 1 --width 2", "--mercer rbf");
}

/* The first class's score for the first test image, from gsc extract, gsc code and the weights. */
static double score_by_hand(const char *folder, const char *run, double p) {
    program_succeeds(folder, "extract '%s/config.yaml' data/JPEGImages/test_000.png -o X.npy", run);
    program_succeeds(folder, "code X.npy --model '%s/model' -o A.npy", run);
    g_autofree char *model = g_canonicalize_filename(run, folder);
    g_auto(gsc_matrix) a = read_matrix(folder, "A.npy");
    g_auto(gsc_matrix) weights = read_matrix(model, "model/weights.npy");
    double product = 0, squares = 0;
    for (size_t j = 0; j < a.cols; j++) {
        double sum = 0;
        for (size_t i = 0; i < a.rows; i++)
            sum += pow(gsc_matrix_row(a, i)[j], p);
        const double norm = pow(sum, 1 / p);
        product += weights.data[j] * sqrt(norm);
        squares += norm;
    }
    return product / sqrt(squares) + weights.data[a.cols];
}

static void the_model_alone_gives_the_runs_scores(void **state) {
    static const char *const methods[] = {"tree", "l1", "l1l2"};
    g_autofree char *run = g_build_filename(*state, "o", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++) {
        program_succeeds(*state, "run c.yaml coding.method=%s image.resize=90 -o o", methods[i]);
        folder_remove_entry(*state, "cache");
        const double p = g_str_equal(methods[i], "l1l2") ? 2 : 1;
        assert_near(score_by_hand(*state, "o", p), recorded_score(run, "diagonal", 0), 1e-5);
    }
    file_damage(*state, "o/model/words.npy");
    program_fails(*state, 1, "code X.npy --model o/model", "words.npy: damaged");
    folder_write(*state, "o/model/model.json", "{\"format\": 3}", -1);
    program_fails(*state, 1, "code X.npy --model o", "model.json: its format is version 3");
}

static void mistakes_get_a_message_and_a_status(void **state) {
    static const struct {
        int status;
        const char *arguments, *message;
    } cases[] = {
        {2, "", "Usage"},
        {2, "rnu", "not a command"},
        {2, "run", "too few arguments"},
        {2, "run gone.yaml", "gone.yaml"},
        {2, "run c.yaml --fast", "--fast"},
        {2, "run c.yaml --threads 0", "--threads"},
        {2, "run c.yaml --kernel sse", "--kernel"},
        {2, "run c.yaml --until end", "--until"},
        {2, "run c.yaml seed", "key=value"},
        {2, "run c.yaml tree.dept=2", "'tree.depth'"},
        {2, "run c.yaml svm.c=1,4", "write a list as"},
        {2, "run c.yaml svm.c=[1,05]", "decimal comma"},
        {2, "sweep c.yaml dictionary.gamma=0,001", "decimal comma"},
        {2, "sweep c.yaml dictionary.gamma=1,5e-5", "decimal comma"},
        {2, "sweep c.yaml descriptor.position=0,4", "decimal comma"},
        {2, "sweep c.yaml sample.min=100,000", "thousands separator"},
        {1, "run c.yaml dataset.path=gone", "gone"},
        {1, "run c.yaml -o c.yaml/o", "c.yaml/o"},
        {1, "run c.yaml descriptor.margin=99", "too small for a descriptor"},
        {1, "run c.yaml coding.lambda=99", "lambda"},
        {2, "code X.npy", "--dictionary or --model"},
        {2, "code X.npy --dictionary D.npy", "--lambda"},
        {1, "code X.npy --dictionary D.npy --lambda 1", "D.npy"},
        {2, "extract c.yaml a.jpg", "-o"},
        {2, "extract c.yaml a.jpg -o c.yaml", "not a .npy file"},
        {1, "extract c.yaml a.jpg -o X.npy", "a.jpg"},
        {2, "score data data --split all", "--split"},
        {1, "score data data", "comp1_cls_test_diagonal.txt"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        program_fails(*state, cases[i].status, cases[i].arguments, cases[i].message);
}

static void help_and_version_are_shown(void **state) {
    g_autofree char *help = program_output(*state, 0, "run --help");
    g_autofree char *version = program_output(*state, 0, "--version");
    assert_contains(help, "--until");
    assert_contains(help, "coding.lambda=");
    assert_contains(version, gsc_version());
}

/* These fields of a result depend on the machine, on exactly where the solver stops, or on how a
 * tie is broken. */
static const char *const unstable[] = {
    "version",   "stages",   "kernel", "threads", "peak_memory_bytes",
    "worst_gap", "nonzeros", "c",      NULL};

/* `found` has all that `wanted` has, with real numbers within 1%. It may have more fields. */
static void assert_holds(const json_t *found, const json_t *wanted, const char *name) {
    if (!found || json_typeof(found) != json_typeof(wanted))
        fail_msg("%s is missing or has another type", name);
    if (g_strv_contains(unstable, name))
        return;
    const char *field = NULL;
    const json_t *item = NULL;
    size_t i = 0;
    if (json_is_object(wanted)) {
        json_object_foreach((json_t *)wanted, field, item)
            assert_holds(json_object_get(found, field), item, field);
    } else if (json_is_array(wanted)) {
        assert_int_equal(json_array_size(found), json_array_size(wanted));
        json_array_foreach(wanted, i, item) assert_holds(json_array_get(found, i), item, name);
    } else if (json_is_real(wanted)) {
        check_near(json_real_value(found), json_real_value(wanted),
                   0.01 * fabs(json_real_value(wanted)), name, __FILE__, __LINE__);
    } else if (!json_equal(found, wanted)) {
        fail_msg("%s differs", name);
    }
}

/* The fixture is a run on these gratings. Never write it again: add one for a new format. */
static void format_1_is_still_read(void **state) {
    g_auto(gsc_model) model = {0};
    assert_true(gsc_model_read(&model, FIXTURE, NULL));
    assert_near(model.config.coding.lambda, 0.05, 0);
    assert_near(score_by_hand(*state, FIXTURE, 2), recorded_score(FIXTURE, "diagonal", 0), 2e-2);

    g_autoptr(json_t) result = result_read(FIXTURE, ".");
    g_autofree char *text = gsc_results_as_text(result);
    assert_contains(text, "horizontal   1.0000");

    program_succeeds(*state, "run '%s/config.yaml' -o o", FIXTURE);
    g_autoptr(json_t) fresh = result_read(*state, "o");
    assert_holds(fresh, result, "the result");
}

/* The known scores were recorded with the portable kernel. Others change the third digit. */
static void the_shipped_model_gives_its_known_scores(void **state) {
    static const char shipped[] = GSC_SOURCE_DIR "/results/group-image";
    g_autofree char *text = program_output(
        *state, 0, "predict '%s/model' data/JPEGImages/test_000.png --json", shipped);
    g_autoptr(json_t) answer = json_loads(text, 0, NULL);
    const json_t *image = json_array_get(json_object_get(answer, "images"), 0);
    const json_t *classes = json_object_get(image, "classes"), *class = NULL;
    assert_int_equal(json_array_size(classes), 20);
    assert_string_equal(json_string_value(json_object_get(json_array_get(classes, 0), "class")),
                        "bird");
    g_autoptr(json_t) scores = json_object();
    size_t i = 0;
    json_array_foreach(classes, i, class)
        json_object_set(scores, json_string_value(json_object_get(class, "class")),
                        json_object_get(class, "score"));
    g_autoptr(json_t) known = json_pack("{sf sf sf sf}", "aeroplane", -0.948, "dog", -0.471,
                                        "person", -1.445, "chair", -1.618);
    assert_holds(scores, known, "scores");
    assert_near(score_by_hand(*state, shipped, 2),
                json_number_value(json_object_get(scores, "aeroplane")), 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(code_solves_a_worked_example),
        folder_test(code_takes_the_other_coders),
        project_test(the_model_alone_gives_the_runs_scores),
        project_test(mistakes_get_a_message_and_a_status),
        folder_test(help_and_version_are_shown),
        project_test(format_1_is_still_read),
        project_test(the_shipped_model_gives_its_known_scores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
