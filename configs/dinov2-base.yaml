# What the methods on DINOv2-small's patch tokens share. examples/network_descriptors.py saves those.
extends: base.yaml
descriptor: {type: npy, path: data/dinov2-small/patches}
tree: {branching: 32, depth: 2}
coding: {gap: 0.01}
dictionary: {share: 0.5}
svm: {retrain: true}
