# Sparse coding of each descriptor on its own.
extends: base.yaml
tree: {branching: 10, depth: 3}
coding: {method: l1, lambda: 0.3}
