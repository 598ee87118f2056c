# The baseline: a histogram of the leaves of a hierarchical k-means tree.
extends: base.yaml
tree: {branching: 13, depth: 3}
coding: {method: tree}
