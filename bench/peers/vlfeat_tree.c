/* VLFeat's hierarchical k-means, by Lloyd's method, the faster of its two. It takes bytes, so the
 * descriptors are spread over 0 to 255 by one factor, which keeps their geometry. */
#include <glib.h>
#include <math.h>
#include <vl/hikmeans.h>

#include "peers/trees.h"
#include "support/timing.h"

typedef struct {
    float least, step;
} byte_scale;

static byte_scale quantise(gsc_view x, uint8_t *bytes) {
    float least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < x.rows * x.cols; i++) {
        least = MIN(least, x.data[i]);
        most = MAX(most, x.data[i]);
    }
    const byte_scale scale = {least, most > least ? (most - least) / 255 : 1};
    for (size_t i = 0; i < x.rows * x.cols; i++)
        bytes[i] = (uint8_t)lrintf((x.data[i] - least) / scale.step);
    return scale;
}

/* VLFeat rounds its means down, so half a step is added to give it back the bias. */
static gsc_status convert(gsc_tree *tree, const VlHIKMTree *peer, byte_scale scale,
                          gsc_error *error) {
    const size_t n = peer->M;
    g_autoptr(GArray) centres = g_array_new(FALSE, TRUE, sizeof(float));
    g_autoptr(GArray) children = g_array_new(FALSE, TRUE, sizeof(float));
    g_autoptr(GPtrArray) nodes = g_ptr_array_new(); /* NULL for a leaf */
    g_array_set_size(centres, n);
    g_ptr_array_add(nodes, peer->root);
    for (size_t i = 0; i < nodes->len; i++) {
        const VlHIKMNode *node = nodes->pdata[i];
        const size_t k = node ? vl_ikm_get_K(node->filter) : 0;
        g_array_append_vals(children, &(float){(float)k}, 1);
        for (size_t v = 0; v < k * n; v++) {
            const float byte = (float)vl_ikm_get_centers(node->filter)[v] + 0.5F;
            g_array_append_vals(centres, &(float){scale.least + scale.step * byte}, 1);
        }
        for (size_t j = 0; j < k; j++)
            g_ptr_array_add(nodes, node->children ? node->children[j] : NULL);
    }
    return gsc_tree_from_arrays(tree, (gsc_view){(float *)centres->data, nodes->len, n},
                                (gsc_view){(float *)children->data, nodes->len, 1}, error);
}

gsc_status bench_vlfeat_tree(gsc_tree *tree, double *seconds, gsc_view descriptors,
                             const gsc_hkmeans_options *options, gsc_error *error) {
    g_autofree uint8_t *bytes = g_malloc_n(descriptors.rows, descriptors.cols);
    const byte_scale scale = quantise(descriptors, bytes);
    vl_set_num_threads(1);
    vl_rand_seed(vl_get_rand(), (vl_uint32)options->seed);
    VlHIKMTree *peer = vl_hikm_new(VL_IKM_LLOYD);
    vl_hikm_set_max_niters(peer, (int)options->iterations);

    const double start = bench_now();
    vl_hikm_init(peer, descriptors.cols, options->branching, options->depth);
    vl_hikm_train(peer, bytes, descriptors.rows);
    *seconds = bench_now() - start;

    const gsc_status status = convert(tree, peer, scale, error);
    vl_hikm_delete(peer);
    return status;
}
