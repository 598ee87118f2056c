// A tree of FAISS k-means, with FAISS's own subsampling of 256 descriptors a centre.
#include <algorithm>
#include <queue>
#include <vector>

#include <faiss/Clustering.h>
#include <faiss/IndexFlat.h>
#include <omp.h>

#include "peers/trees.h"

extern "C" {
#include "support/timing.h"
}

namespace {

// A node's descriptors, side by side as FAISS needs them.
struct node {
    std::vector<float> values;
    size_t level;
};

class grower {
  public:
    grower(size_t cols, const gsc_hkmeans_options &wanted)
        : n(cols), options(wanted), centres(cols) {}

    gsc_status grow(gsc_tree *tree, double *seconds, gsc_view descriptors, gsc_error *error) {
        const double start = bench_now();
        split(descriptors.data, descriptors.rows, 0);
        for (; !waiting.empty(); waiting.pop())
            split(waiting.front().values.data(), waiting.front().values.size() / n,
                  waiting.front().level);
        *seconds = bench_now() - start;
        return gsc_tree_from_arrays(tree, {centres.data(), children.size(), n},
                                    {children.data(), children.size(), 1}, error);
    }

  private:
    void split(const float *x, size_t count, size_t level) {
        const size_t k = count < 2 ? 0 : std::min(options.branching, count);
        children.push_back(static_cast<float>(k));
        if (k == 0)
            return;
        faiss::Clustering kmeans(static_cast<int>(n), static_cast<int>(k));
        kmeans.niter = static_cast<int>(options.iterations);
        kmeans.seed = static_cast<int>(options.seed + children.size());
        kmeans.min_points_per_centroid = 1; // only silences a warning
        faiss::IndexFlatL2 index(n);
        kmeans.train(count, x, index);
        centres.insert(centres.end(), kmeans.centroids.begin(), kmeans.centroids.end());

        // The last level's descriptors need no labels: its children wait empty, and become leaves.
        std::vector<node> parts(k, node{{}, level + 1});
        if (level + 1 < options.depth)
            deal(x, count, index, parts);
        for (node &part : parts)
            waiting.push(std::move(part));
    }

    void deal(const float *x, size_t count, faiss::Index &index, std::vector<node> &parts) const {
        std::vector<int64_t> labels(count);
        index.assign(count, x, labels.data());
        for (size_t j = 0; j < parts.size(); j++)
            parts[j].values.reserve(n * std::count(labels.begin(), labels.end(), j));
        for (size_t i = 0; i < count; i++) {
            std::vector<float> &values = parts[labels[i]].values;
            values.insert(values.end(), x + i * n, x + (i + 1) * n);
        }
    }

    size_t n;
    gsc_hkmeans_options options;
    std::vector<float> centres, children;
    std::queue<node> waiting;
};

} // namespace

gsc_status bench_faiss_tree(gsc_tree *tree, double *seconds, gsc_view descriptors,
                            const gsc_hkmeans_options *options, gsc_error *error) {
    omp_set_num_threads(1);
    return grower(descriptors.cols, *options).grow(tree, seconds, descriptors, error);
}
