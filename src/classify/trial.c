#include "classify/trial.h"

#include <math.h>

static gsc_matrix take_matrix(gsc_arena *arena, size_t rows, size_t cols) {
    return (gsc_matrix){gsc_arena_zeros(arena, rows, cols * sizeof(float)), rows, cols};
}

gsc_trial gsc_trial_new(double c, size_t classes, size_t size, size_t held_out, gsc_arena *arena) {
    gsc_trial t = {c, .converged = true, .map = NAN, .metric = NAN, .accuracy = NAN, .loss = NAN};
    t.weights = take_matrix(arena, classes, size + 1);
    t.standard = gsc_arena_zeros(arena, classes, sizeof(gsc_line));
    t.scores = take_matrix(arena, held_out, classes);
    t.standard_scores = take_matrix(arena, held_out, classes);
    t.probabilities = take_matrix(arena, held_out, classes);
    t.calibration.lines = gsc_arena_zeros(arena, classes, sizeof(gsc_line));
    return t;
}

gsc_status gsc_trial_judge(gsc_trial *t, gsc_metric metric, const int8_t *labels,
                           const double *shares) {
    const gsc_view standard = gsc_matrix_view(t->standard_scores);
    const gsc_view probabilities = gsc_matrix_view(t->probabilities);
    if (gsc_calibrate(t->calibration, standard, labels, shares, &t->loss, NULL))
        return GSC_NO_MEMORY;
    gsc_probabilities(t->calibration, standard, t->probabilities.data);
    if (gsc_metric_of(GSC_METRIC_MAP, gsc_matrix_view(t->scores), labels, &t->map, NULL) ||
        (t->calibration.exclusive &&
         gsc_metric_of(GSC_METRIC_ACCURACY, probabilities, labels, &t->accuracy, NULL)))
        return GSC_NO_MEMORY;
    t->metric = t->map;
    return metric == GSC_METRIC_MAP
               ? GSC_OK
               : gsc_metric_of(metric, probabilities, labels, &t->metric, NULL);
}

bool gsc_trial_is_better(const gsc_trial *a, const gsc_trial *b) {
    const double merits[][2] = {{a->converged, b->converged},
                                {a->metric, b->metric},
                                {a->accuracy, b->accuracy},
                                {-a->loss, -b->loss}};
    for (size_t i = 0; i < sizeof merits / sizeof *merits; i++)
        if (fabs(merits[i][0] - merits[i][1]) > 1e-12) /* a mean's rounding decides nothing */
            return merits[i][0] > merits[i][1];
    return a->c < b->c;
}
