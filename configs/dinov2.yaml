# Group coding of DINOv2-small's patch tokens, which examples/network_descriptors.py saves.
# The settings were chosen on val.
extends: base.yaml
descriptor: {type: npy, path: data/dinov2-small/patches}
tree: {branching: 32, depth: 2}
coding: {method: l1l2, lambda: 0.04, gap: 0.01}
dictionary: {share: 0.5}
pooling: {method: max}
svm: {c: [0.015625, 0.0625, 0.25, 1, 4], retrain: true}
