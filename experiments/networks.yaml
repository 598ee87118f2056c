# The paper's two questions, asked of DINOv2-small's tokens. examples/network_descriptors.py saves them.
title: Coding a network's descriptors, on VOC2007
baseline: mean
tune: {vector.normalise: [sqrt-l2, l2]}
curves:
  - name: class token
    config: &config ../configs/dinov2.yaml
    set: &token {coding.method: none, pooling.method: norm, descriptor.path: data/dinov2-small/class}
  - {name: mean, config: *config, set: &mean {coding.method: none, pooling.method: norm}}
  - {name: maximum, config: *config, set: &maximum {coding.method: none}}

  - name: tree
    config: *config
    set: &tree {coding.method: tree}
    vary: {tree.branching: [8, 16, 32, 64], seed: [0, 1, 2]}
    tune: {pooling.method: [norm, max]}
  - name: l1
    config: *config
    set: &l1 {coding.method: l1}
    vary: &sizes {tree.branching: [8, 16, 32], seed: [0, 1, 2]}
    tune: {coding.lambda: [0.075, 0.15, 0.3], pooling.method: [norm, max]}
  - name: l1/l2 by image
    config: *config
    vary: *sizes
    tune: &grouped {coding.lambda: [0.02, 0.04, 0.08], pooling.method: [norm, max]}
  - name: l1/l2 by class
    config: *config
    set: &class {dictionary.group: class}
    vary: *sizes
    tune: *grouped
