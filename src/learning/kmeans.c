/* k-means lowers the energy, the sum of squared distances from descriptors to their centres.
 *
 * The first centres come from greedy k-means++: each is the best of a few descriptors, drawn in
 * proportion to their squared distance from the centres before. A Lloyd step then moves each centre
 * to the mean of its descriptors, and each descriptor to its nearest centre. The clusters' sums are
 * kept in double precision, so a step need only correct them for the descriptors that moved.
 *
 * With many centres, the cost is in comparing every descriptor with every centre. So the draws are
 * taken as they come, in growing rounds, and most steps look only at a shortlist that the last full
 * step made for each descriptor. The centres also overshoot their means until the last step, which
 * lowers the energy in fewer steps.
 *
 * The mean of m of a cluster's descriptors gives it only 1 + 1/m times its least energy, so the
 * steps run on a sample, and the other descriptors are labelled once at the end. */
#include "learning/kmeans.h"

#include <math.h>
#include <string.h>

#include "core/blas.h"
#include "core/matrix.h"

enum {
    MANY = GSC_KMEANS_MANY,
    SEEDING_SAMPLE = 32,      /* descriptors a centre for k-means++ to choose from */
    LEAST_SEEDING_SAMPLE = 4, /* what that falls to with many centres */
    DRAWS = 4,                /* tried for each centre; a single draw is often an outlier */
    GROWTH = 4,               /* a round of draws adds a centre for this many that there are */
    FIRST_FULL = 3,           /* the step that first renews the shortlists */
    FULL_EVERY = 8,
    BLOCK = 960, /* descriptors that a thread labels at a time */
};

/* A share of a centre's way to its mean. Below 1, the centre ends nearer to it than it began. */
static const double OVERSHOOT = 0.9;

typedef struct {
    const gsc_kmeans_options *options;
    gsc_random *random;
    gsc_matrix centres;
    float *panels;
    double *sums;  /* of each cluster's descriptors */
    size_t *sizes; /* of the clusters */
    /* These have an entry for each descriptor of the sample. */
    uint32_t *rows, *labels, *new_labels;
    gsc_shortlist *shortlists; /* only with many centres */
    float *distances, *tried, *spare;
    double *totals; /* of the distances up to each one */
    bool stopped;
} kmeans;

static bool stops(kmeans *self) {
    self->stopped = self->stopped || gsc_cancelled(self->options->cancel);
    return self->stopped;
}

/* One descriptor from each of `count` equal stretches, or all of them if there are no more. */
static gsc_selection draw_sample(kmeans *self, gsc_selection all, size_t count) {
    if (count >= all.count)
        return all;
    for (size_t i = 0; i < count; i++) {
        const size_t first = (uint64_t)i * all.count / count;
        const size_t end = (uint64_t)(i + 1) * all.count / count;
        self->rows[i] = all.rows[first + gsc_random_below(self->random, end - first)];
    }
    return (gsc_selection){all.matrix, self->rows, count};
}

/* `shortlists` and `distances` are optional outputs. */
static void label(const kmeans *self, gsc_view centres, gsc_selection descriptors, uint32_t *labels,
                  gsc_shortlist *shortlists, float *distances) {
    const gsc_panels panels = gsc_panels_pack(self->options->kernel, centres, self->panels);
#pragma omp parallel for num_threads(self->options->threads)                                       \
    schedule(dynamic) if (descriptors.count > BLOCK)
    for (size_t first = 0; first < descriptors.count; first += BLOCK) {
        const size_t count = gsc_min(BLOCK, descriptors.count - first);
        gsc_nearest(panels, gsc_selection_part(descriptors, first, count), labels + first,
                    shortlists ? shortlists + first : NULL);
        for (size_t i = first; distances && i < first + count; i++)
            distances[i] = gsc_rough_distance(gsc_selection_row(descriptors, i),
                                              gsc_view_row(centres, labels[i]), centres.cols);
    }
}

/* Lowers the distances to those that were tried, and returns the energy. */
static double take_tried(kmeans *self, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        self->distances[i] = gsc_lower(self->tried[i], self->distances[i]);
        self->totals[i] = total += self->distances[i];
    }
    return total;
}

/* A candidate drawn in proportion to its distance. */
static size_t draw(kmeans *self, size_t count) {
    const double point = gsc_random_uniform(self->random) * self->totals[count - 1];
    size_t low = 0;
    for (size_t high = count - 1; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (self->totals[middle] > point)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* The one of a few draws that would lower the energy most. Leaves its distances in `tried`. */
static size_t draw_greedily(kmeans *self, gsc_selection candidates) {
    size_t best = 0;
    double least = INFINITY;
    for (size_t turn = 0; turn < DRAWS; turn++) {
        const size_t drawn = draw(self, candidates.count);
        const float *centre = gsc_selection_row(candidates, drawn);
        float *tried = self->spare;
        for (size_t i = 0; i < candidates.count; i++)
            tried[i] = gsc_lower(
                gsc_rough_distance(gsc_selection_row(candidates, i), centre, self->centres.cols),
                self->distances[i]);
        double energy = 0;
        for (size_t i = 0; i < candidates.count; i++)
            energy += tried[i];
        if (turn == 0 || energy < least) {
            best = drawn;
            least = energy;
            self->spare = self->tried;
            self->tried = tried;
        }
    }
    return best;
}

/* Passes over a candidate whose distance has been halved by a centre from `known` on, which the
 * draw did not know of. */
static void add_centre(kmeans *self, gsc_selection candidates, size_t i, size_t known) {
    const float *centre = gsc_selection_row(candidates, i);
    const size_t n = self->centres.cols;
    for (size_t j = known; j < self->centres.rows; j++)
        if (gsc_rough_distance(centre, gsc_matrix_row(self->centres, j), n) <=
            self->distances[i] / 2)
            return;
    memcpy(gsc_matrix_row(self->centres, self->centres.rows++), centre, n * sizeof *centre);
}

/* Makes fewer than k centres if there are fewer than k distinct candidates. */
static void seed(kmeans *self, gsc_selection candidates, size_t k) {
    for (size_t i = 0; i < candidates.count; i++)
        self->distances[i] = INFINITY;
    self->centres.rows = 0;
    add_centre(self, candidates, gsc_random_below(self->random, candidates.count), 0);
    for (size_t known = 0; self->centres.rows < k && !stops(self);) {
        if (!known || k >= MANY)
            label(self,
                  gsc_view_rows(gsc_matrix_view(self->centres), known, self->centres.rows - known),
                  candidates, self->labels, NULL, self->tried);
        if (take_tried(self, candidates.count) == 0)
            break;
        known = self->centres.rows;
        if (k < MANY)
            add_centre(self, candidates, draw_greedily(self, candidates), known);
        else
            for (size_t turn = 0; turn <= known / GROWTH && self->centres.rows < k; turn++)
                add_centre(self, candidates, draw(self, candidates.count), known);
    }
}

/* The descriptor joins the cluster if `sign` is 1, and leaves it if that is -1. */
static void tally(kmeans *self, size_t cluster, const float *descriptor, int sign) {
    double *sum = self->sums + cluster * self->centres.cols;
    for (size_t d = 0; d < self->centres.cols; d++)
        sum[d] += (float)sign * descriptor[d];
    self->sizes[cluster] += (size_t)sign;
}

/* The centre of an empty cluster stays where it is, and may win descriptors back. */
static void move_centres(kmeans *self, double beyond) {
    const size_t n = self->centres.cols;
    for (size_t j = 0; j < self->centres.rows; j++) {
        float *centre = gsc_matrix_row(self->centres, j);
        for (size_t d = 0; self->sizes[j] && d < n; d++) {
            const double mean = self->sums[j * n + d] / (double)self->sizes[j];
            const float moved = (float)(mean + beyond * (mean - centre[d]));
            centre[d] = isfinite(moved) ? moved : (float)mean;
        }
    }
}

static void label_by_shortlists(const kmeans *self, gsc_selection sample) {
#pragma omp parallel for num_threads(self->options->threads) schedule(dynamic, BLOCK)
    for (size_t i = 0; i < sample.count; i++) {
        const gsc_selection shortlist = {gsc_matrix_view(self->centres),
                                         self->shortlists[i].centres, GSC_SHORTLIST};
        self->new_labels[i] =
            gsc_nearest_among(self->options->kernel, shortlist, gsc_selection_row(sample, i));
    }
}

/* Returns how many changed cluster. */
static size_t move_descriptors(kmeans *self, gsc_selection sample) {
    size_t moved = 0;
    for (size_t i = 0; i < sample.count; i++)
        if (self->new_labels[i] != self->labels[i]) {
            tally(self, self->labels[i], gsc_selection_row(sample, i), -1);
            tally(self, self->new_labels[i], gsc_selection_row(sample, i), 1);
            self->labels[i] = self->new_labels[i];
            moved++;
        }
    return moved;
}

/* With many centres, an empty cluster starts again from the farthest of a few descriptors. */
static void refill(kmeans *self, gsc_selection sample) {
    for (uint32_t j = 0; j < self->centres.rows; j++) {
        size_t farthest = 0;
        float most = 0;
        for (size_t turn = 0; !self->sizes[j] && turn < SEEDING_SAMPLE; turn++) {
            const size_t i = gsc_random_below(self->random, sample.count);
            const float distance = gsc_rough_distance(
                gsc_selection_row(sample, i), gsc_matrix_row(self->centres, self->labels[i]),
                self->centres.cols);
            if (distance > most && self->sizes[self->labels[i]] > 1) {
                most = distance;
                farthest = i;
            }
        }
        if (most > 0) {
            const float *descriptor = gsc_selection_row(sample, farthest);
            tally(self, self->labels[farthest], descriptor, -1);
            tally(self, j, descriptor, 1);
            memcpy(gsc_matrix_row(self->centres, j), descriptor,
                   self->centres.cols * sizeof *descriptor);
            self->labels[farthest] = self->shortlists[farthest].centres[0] = j;
        }
    }
}

static void lloyd(kmeans *self, gsc_selection sample) {
    const gsc_view centres = gsc_matrix_view(self->centres);
    gsc_shortlist *shortlists = centres.rows >= MANY ? self->shortlists : NULL;
    label(self, centres, sample, self->labels, shortlists, NULL);
    for (size_t i = 0; i < sample.count; i++)
        tally(self, self->labels[i], gsc_selection_row(sample, i), 1);
    /* With shortlists, the last step follows the loop. */
    for (size_t step = shortlists != NULL; step < self->options->iterations && !stops(self);
         step++) {
        move_centres(self, shortlists && step > 1 ? OVERSHOOT : 0);
        if (!shortlists || step % FULL_EVERY == FIRST_FULL)
            label(self, centres, sample, self->new_labels, shortlists, NULL);
        else
            label_by_shortlists(self, sample);
        const size_t moved = move_descriptors(self, sample);
        if (shortlists)
            refill(self, sample);
        if ((double)moved <= self->options->tolerance * (double)sample.count)
            break;
    }
    if (shortlists)
        move_centres(self, 0);
}

static void drop_empty_clusters(kmeans *self, uint32_t *labels, size_t count) {
    size_t *numbers = self->sizes, kept = 0;
    memset(numbers, 0, self->centres.rows * sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[labels[i]] = 1;
    for (size_t j = 0; j < self->centres.rows; j++)
        if (numbers[j]) {
            memmove(gsc_matrix_row(self->centres, kept), gsc_matrix_row(self->centres, j),
                    self->centres.cols * sizeof(float));
            numbers[j] = kept++;
        }
    for (size_t i = 0; i < count; i++)
        labels[i] = (uint32_t)numbers[labels[i]];
    self->centres.rows = kept;
}

static void cluster(kmeans *self, gsc_selection all, size_t sample_size, uint32_t *labels) {
    const size_t k = self->centres.rows;
    const size_t candidates = gsc_max(gsc_min(k, MANY) * SEEDING_SAMPLE, k * LEAST_SEEDING_SAMPLE);
    seed(self, draw_sample(self, all, gsc_min(sample_size, candidates)), k);
    const gsc_selection sample = draw_sample(self, all, sample_size);
    if (self->centres.rows < k) /* most descriptors are alike: look further for the others */
        seed(self, sample, k);
    lloyd(self, sample);
    if (self->stopped)
        return;
    if (!labels) {
        drop_empty_clusters(self, self->labels, sample.count);
        return;
    }
    if (sample.count < all.count || k >= MANY)
        label(self, gsc_matrix_view(self->centres), all, labels, NULL, NULL);
    else
        memcpy(labels, self->labels, all.count * sizeof *labels);
    drop_empty_clusters(self, labels, all.count);
}

gsc_status gsc_kmeans(gsc_matrix *centres, uint32_t *labels, gsc_selection descriptors,
                      const gsc_kmeans_options *options, gsc_random *random, gsc_error *error) {
    const size_t k = gsc_min(options->centres, descriptors.count), n = descriptors.matrix.cols;
    const size_t sample_size =
        options->sample > descriptors.count / k ? descriptors.count : k * options->sample;
    *centres = (gsc_matrix){0};
    gsc_auto(gsc_arena) arena = {0};
    kmeans self = {.options = options, .random = random};
    self.panels = gsc_arena_take(&arena, gsc_panels_size(k, n), sizeof *self.panels);
    self.sums = gsc_arena_zeros(&arena, k * n, sizeof *self.sums);
    self.sizes = gsc_arena_zeros(&arena, k, sizeof *self.sizes);
    self.rows = gsc_arena_take(&arena, sample_size, sizeof *self.rows);
    self.labels = gsc_arena_take(&arena, sample_size, sizeof *self.labels);
    self.new_labels = gsc_arena_take(&arena, sample_size, sizeof *self.new_labels);
    self.distances = gsc_arena_take(&arena, sample_size, sizeof *self.distances);
    self.tried = gsc_arena_take(&arena, sample_size, sizeof *self.tried);
    self.spare = gsc_arena_take(&arena, sample_size, sizeof *self.spare);
    self.totals = gsc_arena_take(&arena, sample_size, sizeof *self.totals);
    if (k >= MANY)
        self.shortlists = gsc_arena_take(&arena, sample_size, sizeof *self.shortlists);
    self.centres = (gsc_matrix){gsc_arena_take(&arena, k, n * sizeof(float)), k, n};
    if (arena.failed)
        return gsc_no_memory(error);
    gsc_blas_serial();
    cluster(&self, descriptors, sample_size, labels);
    return self.stopped ? gsc_stopped(error)
                        : gsc_matrix_copy(centres, gsc_matrix_view(self.centres), error);
}
