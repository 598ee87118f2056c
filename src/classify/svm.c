#include "classify/svm.h"

#include <math.h>
#include <string.h>

#include "classify/svm_fit.h"
#include "core/blas.h"
#include "core/matrix.h"

/* These are far beyond any useful C. LIBLINEAR hangs if its squares overflow or underflow. */
static const double LEAST_C = 1e-12, MOST_C = 1e12;

static bool are_finite(gsc_vectors vectors) {
    for (size_t i = 0; i < vectors.count; i++)
        if (!gsc_view_is_finite((gsc_view){vectors.rows[i].values, 1, vectors.rows[i].count}))
            return false;
    return true;
}

static gsc_status check(gsc_vectors train, gsc_vectors val, const gsc_svm_options *options,
                        gsc_error *error) {
    if (!options->classes || !options->c_count || options->threads < 1)
        return GSC_FAIL(error, GSC_INVALID, "the SVM needs a class, a value of C and a thread");
    for (size_t i = 0; i < options->c_count; i++)
        if (!(options->c[i] >= LEAST_C && options->c[i] <= MOST_C))
            return GSC_FAIL(error, GSC_INVALID, "the SVM's C must be from %g to %g, not %g",
                            LEAST_C, MOST_C, options->c[i]);
    if (!train.count)
        return GSC_FAIL(error, GSC_INVALID, "the SVM has no training vectors");
    if (val.count && val.size != train.size)
        return GSC_FAIL(error, GSC_INVALID, "the train vectors have %zu values, but val's have %zu",
                        train.size, val.size);
    if (!are_finite(train) || !are_finite(val))
        return GSC_FAIL(error, GSC_INVALID, "the SVM's vectors hold NaN or infinity");
    return GSC_OK;
}

/* Allocates its arrays in `arena`, for vectors of `size` values. */
static gsc_trial new_trial(double c, size_t classes, size_t size, size_t held_out,
                           gsc_arena *arena) {
    gsc_trial t = {c, .converged = true, .map = NAN, .metric = NAN, .accuracy = NAN, .loss = NAN};
    t.weights = gsc_arena_matrix(arena, classes, size + 1);
    t.standard = gsc_arena_zeros(arena, classes, sizeof(gsc_line));
    t.scores = gsc_arena_matrix(arena, held_out, classes);
    t.standard_scores = gsc_arena_matrix(arena, held_out, classes);
    t.probabilities = gsc_arena_matrix(arena, held_out, classes);
    t.calibration.lines = gsc_arena_zeros(arena, classes, sizeof(gsc_line));
    return t;
}

/* Calibrates and scores a trial whose scores are complete. It fails only for want of memory. */
static gsc_status judge(gsc_trial *t, gsc_metric metric, const int8_t *labels,
                        const double *shares) {
    const gsc_view standard = gsc_matrix_view(t->standard_scores);
    const gsc_view probabilities = gsc_matrix_view(t->probabilities);
    GSC_CHECK(gsc_calibrate(t->calibration, standard, labels, shares, &t->loss, NULL));
    gsc_probabilities(t->calibration, standard, t->probabilities.data);
    GSC_CHECK(gsc_metric_of(GSC_METRIC_MAP, gsc_matrix_view(t->scores), labels, &t->map, NULL));
    if (t->calibration.exclusive)
        GSC_CHECK(gsc_metric_of(GSC_METRIC_ACCURACY, probabilities, labels, &t->accuracy, NULL));
    t->metric = t->map;
    return metric == GSC_METRIC_MAP
               ? GSC_OK
               : gsc_metric_of(metric, probabilities, labels, &t->metric, NULL);
}

/* By the metric, then accuracy, then the lower loss, and then the smaller C. */
static bool is_better(const gsc_trial *a, const gsc_trial *b) {
    const double merits[][2] = {{a->converged, b->converged},
                                {a->metric, b->metric},
                                {a->accuracy, b->accuracy},
                                {-a->loss, -b->loss}};
    for (size_t i = 0; i < sizeof merits / sizeof *merits; i++)
        if (fabs(merits[i][0] - merits[i][1]) > 1e-12) /* a mean's rounding decides nothing */
            return merits[i][0] > merits[i][1];
    return a->c < b->c;
}

/* The weights of a trial that has seen these vectors. */
static gsc_view weights_for(const gsc_trial *trial, gsc_vectors vectors) {
    return (gsc_view){trial->weights.data, trial->weights.rows, vectors.size + 1};
}

/* Fits each of the options' candidates, whose trials begin at `trials`, and standardises it. */
static gsc_status fit(gsc_svm *svm, gsc_svm_problem *p, gsc_examples examples,
                      const gsc_svm_options *options, gsc_trial *trials, gsc_error *error) {
    const size_t classes = options->classes, images = examples.vectors.count;
    GSC_CHECK(gsc_svm_pose(p, examples.vectors, options, error));
    GSC_CHECK(gsc_svm_fit(p, examples.labels, options, trials, svm->trained, error));
    for (size_t c = 0; c < options->c_count; c++) {
        trials[c].converged &= gsc_view_is_finite(weights_for(&trials[c], examples.vectors));
        gsc_standardise((gsc_view){p->scores + c * images * classes, images, classes},
                        examples.labels, trials[c].standard);
    }
    return GSC_OK;
}

/* Gives every trial the scores of the images in `fold`, which its fit has made, or of all `vectors`
 * if there are no folds. A class that is not trained scores NaN. */
static void hold_out(const gsc_svm *svm, const gsc_svm_problem *p, gsc_vectors vectors, size_t fold,
                     const gsc_svm_options *options) {
    const size_t classes = options->classes;
#pragma omp parallel for collapse(2) schedule(dynamic, 16) num_threads(options->threads)
    for (size_t c = 0; c < options->c_count; c++)
        for (size_t i = 0; i < vectors.count; i++) {
            const gsc_trial *t = &svm->trials[c];
            float *scores = gsc_matrix_row(t->scores, i);
            if (!options->folds.count)
                gsc_svm_score(weights_for(t, vectors), gsc_vectors_part(vectors, i, 1), scores);
            else if (options->folds.of[i] == fold)
                memcpy(scores, p->scores + (c * vectors.count + i) * classes,
                       classes * sizeof *scores);
            else
                continue;
            for (size_t k = 0; k < classes; k++) {
                scores[k] = svm->trained[k] ? scores[k] : NAN;
                gsc_matrix_row(t->standard_scores, i)[k] =
                    (float)gsc_line_at(t->standard[k], scores[k]);
            }
        }
}

/* Val is one fold that no fit sees. A fold of train is hidden by giving it the label 0. */
static gsc_status run_trials(gsc_svm *svm, gsc_svm_problem *p, gsc_examples train, gsc_vectors val,
                             const gsc_svm_options *options, gsc_error *error) {
    const gsc_folds folds = options->folds;
    const size_t classes = options->classes;
    int8_t *labels = gsc_arena_take(&svm->arena, train.vectors.count, classes);
    if (!labels)
        return gsc_no_memory(error);
    for (size_t fold = 0; fold < gsc_max(folds.count, 1); fold++) {
        const gsc_examples seen = {folds.vectors ? folds.vectors[fold] : train.vectors, labels};
        for (size_t i = 0; i < train.vectors.count * classes; i++)
            labels[i] =
                (int8_t)(folds.count && folds.of[i / classes] == fold ? 0 : train.labels[i]);
        GSC_CHECK(fit(svm, p, seen, options, svm->trials, error));
        hold_out(svm, p, folds.count ? seen.vectors : val, fold, options);
    }
    return GSC_OK;
}

static gsc_status choose_c(gsc_svm *svm, gsc_examples train, gsc_examples held_out,
                           const gsc_svm_options *options, gsc_error *error) {
    const size_t classes = options->classes, images = train.vectors.count;
    double *shares = gsc_arena_zeros(&svm->arena, classes, sizeof *shares);
    if (!shares)
        return gsc_no_memory(error);
    for (size_t i = 0; i < images * classes; i++)
        shares[i % classes] += train.labels[i] > 0;
    for (size_t k = 0; k < classes; k++)
        shares[k] = (shares[k] + 0.5) / ((double)images + 1);
    const bool exclusive = gsc_are_exclusive(train.labels, images, classes) &&
                           gsc_are_exclusive(held_out.labels, held_out.vectors.count, classes);
    size_t failed = 0;
#pragma omp parallel for schedule(dynamic) num_threads(options->threads) reduction(+ : failed)
    for (size_t c = 0; c < options->c_count; c++) {
        gsc_trial *trial = &svm->trials[c];
        trial->calibration.exclusive = exclusive;
        failed += trial->converged && judge(trial, options->metric, held_out.labels, shares);
    }
    for (size_t c = 0; c < options->c_count; c++)
        if (is_better(&svm->trials[c], &svm->trials[svm->chosen]))
            svm->chosen = c;
    return failed ? gsc_no_memory(error) : GSC_OK;
}

/* Fits the chosen C to all of `examples`, unless its trial has. The calibration carries over to the
 * new SVMs through their standard scores. */
static gsc_status conclude(gsc_svm *svm, gsc_svm_problem *p, gsc_examples examples, bool again,
                           const gsc_svm_options *options, gsc_error *error) {
    gsc_trial *best = &svm->trials[svm->chosen];
    const gsc_svm_options last = {options->classes, &best->c, 1, .threads = options->threads,
                                  .loss = options->loss};
    if (again && best->converged)
        GSC_CHECK(fit(svm, p, examples, &last, best, error));
    if (!best->converged)
        return GSC_FAIL(error, GSC_UNCERTIFIED, "the SVMs do not converge, even with C = %g",
                        best->c);
    svm->weights = (gsc_matrix){best->weights.data, options->classes, examples.vectors.size + 1};
    svm->calibration.exclusive = best->calibration.exclusive;
    for (size_t k = 0; k < options->classes; k++) {
        const gsc_line inner = best->standard[k], outer = best->calibration.lines[k];
        svm->calibration.lines[k] =
            (gsc_line){outer.slope * inner.slope, gsc_line_at(outer, inner.intercept)};
    }
    return GSC_OK;
}

gsc_status gsc_svm_train(gsc_svm *svm, gsc_examples train, gsc_examples val,
                         const gsc_svm_options *options, gsc_error *error) {
    *svm = (gsc_svm){0};
    GSC_CHECK(check(train.vectors, val.vectors, options, error));

    const gsc_folds folds = options->folds;
    const gsc_examples held_out = folds.count ? train : val;
    gsc_examples all = train;
    all.vectors.count += options->retrain ? val.vectors.count : 0;
    size_t size = train.vectors.size;
    for (size_t fold = 0; folds.vectors && fold < folds.count; fold++)
        size = gsc_max(size, folds.vectors[fold].size);
    svm->trained = gsc_arena_zeros(&svm->arena, options->classes, sizeof *svm->trained);
    svm->calibration.lines = gsc_arena_take(&svm->arena, options->classes, sizeof(gsc_line));
    svm->trials = gsc_arena_take(&svm->arena, options->c_count, sizeof *svm->trials);
    for (size_t c = 0; !svm->arena.failed && c < options->c_count; c++)
        svm->trials[c] =
            new_trial(options->c[c], options->classes, size, held_out.vectors.count, &svm->arena);

    gsc_svm_problem p = {0};
    gsc_status status = svm->arena.failed ? gsc_no_memory(error)
                                          : run_trials(svm, &p, train, val.vectors, options, error);
    if (status == GSC_OK)
        status = choose_c(svm, train, held_out, options, error);
    if (status == GSC_OK)
        status = conclude(svm, &p, all, folds.count || all.vectors.count > train.vectors.count,
                          options, error);
    if (status != GSC_OK)
        gsc_svm_free(svm);
    gsc_arena_free(&p.arena);
    return status;
}

void gsc_svm_free(gsc_svm *svm) {
    gsc_arena_free(&svm->arena);
    *svm = (gsc_svm){0};
}

void gsc_svm_score(gsc_view weights, gsc_vectors vectors, float *scores) {
    gsc_blas_serial();
    for (size_t i = 0; i < vectors.count; i++) {
        const bool zero = gsc_vector_is_zero(vectors.rows[i]);
        for (size_t j = 0; j < weights.rows; j++) {
            const float *w = gsc_view_row(weights, j);
            scores[i * weights.rows + j] =
                zero ? NAN : gsc_vector_dot(vectors.rows[i], w) + w[vectors.size];
        }
    }
}
