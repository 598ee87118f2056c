# The paper's two questions, asked of DINOv2-small's tokens. examples/network_descriptors.py saves them.
title: Coding a network's descriptors, on VOC2007
baseline: mean
tune: {vector.normalise: [sqrt-l2, l2]}
curves:
  - name: class token
    config: &config ../configs/dinov2-base.yaml
    set: &token {coding.method: none, descriptor.path: data/dinov2-small/class}
  - {name: mean, config: *config, set: &mean {coding.method: none}, vary: {seed: [0, 1, 2]}}
  - {name: maximum, config: *config, set: &maximum {coding.method: none, pooling.method: max}}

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
    set: &image {coding.method: l1l2}
    vary: *sizes
    tune: &grouped {coding.lambda: [0.02, 0.04, 0.08], pooling.method: [norm, max]}
  - name: l1/l2 by class
    config: *config
    set: &class {coding.method: l1l2, dictionary.group: class}
    vary: *sizes
    tune: *grouped

  # Each method's best in at most 8, 16, 32 and 64 bytes, as networks-search.yaml found on val with one
  # seed. Those with words give their best of 256 and of 1,024, and three seeds decide between the two.
  - name: "class token, small"
    config: *config
    set: *token
    points:
      - {vector: {pca: 21, bits: 3}}
      - {vector: {pca: 42, bits: 3}}
      - {vector: {pca: 85, bits: 3}}
      - {vector: {pca: 170, bits: 3}}
  - name: "mean, small"
    config: *config
    set: *mean
    points:
      - {vector: {pca: 32, bits: 2}}
      - {vector: {pca: 64, bits: 2}}
      - {vector: {pca: 85, bits: 3}}
      - {vector: {pca: 128, bits: 4}}
  - name: "maximum, small"
    config: *config
    set: *maximum
    points:
      - {vector: {pca: 32, bits: 2}}
      - {vector: {pca: 42, bits: 3}}
      - {vector: {pca: 85, bits: 3}}
      - {vector: {pca: 170, bits: 3}}
  - name: "tree, small"
    config: *config
    set: *tree
    points:
      - &tree-8-256 {tree.branching: 16, vector: {pca: 32, bits: 2}}
      - {<<: *tree-8-256, seed: 1}
      - {<<: *tree-8-256, seed: 2}
      - &tree-16-256 {tree.branching: 16, vector: {keep: 18, bits: 1}}
      - {<<: *tree-16-256, seed: 1}
      - {<<: *tree-16-256, seed: 2}
      - &tree-32-256 {tree.branching: 16, vector: {keep: 38, bits: 2}}
      - {<<: *tree-32-256, seed: 1}
      - {<<: *tree-32-256, seed: 2}
      - &tree-64-256 {tree.branching: 16, vector: {pca: 128, bits: 4}}
      - {<<: *tree-64-256, seed: 1}
      - {<<: *tree-64-256, seed: 2}
      - &tree-8-1024 {tree.branching: 32, vector: {pca: 32, bits: 2}}
      - {<<: *tree-8-1024, seed: 1}
      - {<<: *tree-8-1024, seed: 2}
      - &tree-16-1024 {tree.branching: 32, vector: {pca: 64, bits: 2}}
      - {<<: *tree-16-1024, seed: 1}
      - {<<: *tree-16-1024, seed: 2}
      - &tree-32-1024 {tree.branching: 32, vector: {keep: 30, bits: 1}}
      - {<<: *tree-32-1024, seed: 1}
      - {<<: *tree-32-1024, seed: 2}
      - &tree-64-1024 {tree.branching: 32, vector: {keep: 63, bits: 2}}
      - {<<: *tree-64-1024, seed: 1}
      - {<<: *tree-64-1024, seed: 2}
  - name: "l1, small"
    config: *config
    set: *l1
    points:
      - &l1-8-256 {tree.branching: 16, coding.lambda: 0.3, vector: {pca: 32, bits: 2}}
      - {<<: *l1-8-256, seed: 1}
      - {<<: *l1-8-256, seed: 2}
      - &l1-16-256 {tree.branching: 16, coding.lambda: 0.15, pooling.method: max, vector: {keep: 18, bits: 1}}
      - {<<: *l1-16-256, seed: 1}
      - {<<: *l1-16-256, seed: 2}
      - &l1-32-256 {tree.branching: 16, coding.lambda: 0.3, pooling.method: max, vector: {keep: 38, bits: 2}}
      - {<<: *l1-32-256, seed: 1}
      - {<<: *l1-32-256, seed: 2}
      - &l1-64-256 {tree.branching: 16, coding.lambda: 0.3, pooling.method: max, vector: {keep: 123, bits: 2}}
      - {<<: *l1-64-256, seed: 1}
      - {<<: *l1-64-256, seed: 2}
      - &l1-8-1024 {tree.branching: 32, coding.lambda: 0.3, vector: {pca: 32, bits: 2}}
      - {<<: *l1-8-1024, seed: 1}
      - {<<: *l1-8-1024, seed: 2}
      - &l1-16-1024 {tree.branching: 32, coding.lambda: 0.3, vector: {pca: 64, bits: 2}}
      - {<<: *l1-16-1024, seed: 1}
      - {<<: *l1-16-1024, seed: 2}
      - &l1-32-1024 {tree.branching: 32, coding.lambda: 0.15, pooling.method: max, vector: {keep: 26, bits: 2}}
      - {<<: *l1-32-1024, seed: 1}
      - {<<: *l1-32-1024, seed: 2}
      - &l1-64-1024 {tree.branching: 32, coding.lambda: 0.15, vector: {keep: 63, bits: 2}}
      - {<<: *l1-64-1024, seed: 1}
      - {<<: *l1-64-1024, seed: 2}
  - name: "l1/l2 by image, small"
    config: *config
    set: *image
    points:
      - &image-8-256 {tree.branching: 16, coding.lambda: 0.08, pooling.method: max, vector: {keep: 6, bits: 2}}
      - {<<: *image-8-256, seed: 1}
      - {<<: *image-8-256, seed: 2}
      - &image-16-256 {tree.branching: 16, coding.lambda: 0.04, pooling.method: max, vector: {keep: 18, bits: 1}}
      - {<<: *image-16-256, seed: 1}
      - {<<: *image-16-256, seed: 2}
      - &image-32-256 {tree.branching: 16, coding.lambda: 0.04, vector: {keep: 38, bits: 2}}
      - {<<: *image-32-256, seed: 1}
      - {<<: *image-32-256, seed: 2}
      - &image-64-256 {tree.branching: 16, coding.lambda: 0.04, pooling.method: max, vector: {pca: 170, bits: 3}}
      - {<<: *image-64-256, seed: 1}
      - {<<: *image-64-256, seed: 2}
      - &image-8-1024 {tree.branching: 32, coding.lambda: 0.08, vector: {pca: 32, bits: 2}}
      - {<<: *image-8-1024, seed: 1}
      - {<<: *image-8-1024, seed: 2}
      - &image-16-1024 {tree.branching: 32, coding.lambda: 0.08, pooling.method: max, vector: {keep: 12, bits: 1}}
      - {<<: *image-16-1024, seed: 1}
      - {<<: *image-16-1024, seed: 2}
      - &image-32-1024 {tree.branching: 32, coding.lambda: 0.04, pooling.method: max, vector: {keep: 30, bits: 1}}
      - {<<: *image-32-1024, seed: 1}
      - {<<: *image-32-1024, seed: 2}
      - &image-64-1024 {tree.branching: 32, coding.lambda: 0.04, pooling.method: max, vector: {keep: 63, bits: 2}}
      - {<<: *image-64-1024, seed: 1}
      - {<<: *image-64-1024, seed: 2}
  - name: "l1/l2 by class, small"
    config: *config
    set: *class
    points:
      - &class-8-256 {tree.branching: 16, coding.lambda: 0.08, pooling.method: max, vector: {keep: 6, bits: 2}}
      - {<<: *class-8-256, seed: 1}
      - {<<: *class-8-256, seed: 2}
      - &class-16-256 {tree.branching: 16, coding.lambda: 0.08, pooling.method: max, vector: {keep: 18, bits: 1}}
      - {<<: *class-16-256, seed: 1}
      - {<<: *class-16-256, seed: 2}
      - &class-32-256 {tree.branching: 16, coding.lambda: 0.04, vector: {keep: 38, bits: 2}}
      - {<<: *class-32-256, seed: 1}
      - {<<: *class-32-256, seed: 2}
      - &class-64-256 {tree.branching: 16, coding.lambda: 0.04, pooling.method: max, vector: {pca: 170, bits: 3}}
      - {<<: *class-64-256, seed: 1}
      - {<<: *class-64-256, seed: 2}
      - &class-8-1024 {tree.branching: 32, coding.lambda: 0.08, pooling.method: max, vector: {pca: 32, bits: 2}}
      - {<<: *class-8-1024, seed: 1}
      - {<<: *class-8-1024, seed: 2}
      - &class-16-1024 {tree.branching: 32, coding.lambda: 0.08, pooling.method: max, vector: {keep: 12, bits: 1}}
      - {<<: *class-16-1024, seed: 1}
      - {<<: *class-16-1024, seed: 2}
      - &class-32-1024 {tree.branching: 32, coding.lambda: 0.08, pooling.method: max, vector: {keep: 26, bits: 2}}
      - {<<: *class-32-1024, seed: 1}
      - {<<: *class-32-1024, seed: 2}
      - &class-64-1024 {tree.branching: 32, coding.lambda: 0.04, pooling.method: max, vector: {keep: 63, bits: 2}}
      - {<<: *class-64-1024, seed: 1}
      - {<<: *class-64-1024, seed: 2}

figures:
  - {name: by-size, type: curves, x: dictionary_size, xscale: log,
     curves: [tree, l1, l1/l2 by image, l1/l2 by class]}
  - name: by-bytes
    type: curves
    x: mean_bytes
    xscale: log
    best: [8, 16, 32, 64]
    curves: &small ["class token, small", "mean, small", "maximum, small", "tree, small", "l1, small",
                    "l1/l2 by image, small", "l1/l2 by class, small"]
tables:
  - name: by-size
    curves: &whole [class token, mean, maximum, tree, l1, l1/l2 by image, l1/l2 by class]
    columns: [dictionary_size, mean_nonzeros, score, difference]
  - {name: by-bytes, curves: *small, x: mean_bytes, best: [8, 16, 32, 64]}
  - {name: by-class, curves: *whole, best: true, columns: [classes, score]}
