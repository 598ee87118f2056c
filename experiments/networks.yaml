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

  # Each method's best in at most 8, 16, 32 and 64 bytes, as networks-search.yaml found on val.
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
      - &tree8 {tree.branching: 32, vector: {pca: 32, bits: 2}}
      - {<<: *tree8, seed: 1}
      - {<<: *tree8, seed: 2}
      - &tree16 {tree.branching: 16, vector: {keep: 18, bits: 1}}
      - {<<: *tree16, seed: 1}
      - {<<: *tree16, seed: 2}
      - &tree32 {tree.branching: 16, vector: {keep: 38, bits: 2}}
      - {<<: *tree32, seed: 1}
      - {<<: *tree32, seed: 2}
      - &tree64 {tree.branching: 16, vector: {pca: 128, bits: 4}}
      - {<<: *tree64, seed: 1}
      - {<<: *tree64, seed: 2}
  - name: "l1, small"
    config: *config
    set: *l1
    points:
      - &l18 {tree.branching: 16, coding.lambda: 0.3, vector: {pca: 32, bits: 2}}
      - {<<: *l18, seed: 1}
      - {<<: *l18, seed: 2}
      - &l116 {tree.branching: 16, coding.lambda: 0.15, pooling.method: max, vector: {keep: 18, bits: 1}}
      - {<<: *l116, seed: 1}
      - {<<: *l116, seed: 2}
      - &l132 {tree.branching: 16, coding.lambda: 0.3, pooling.method: max, vector: {keep: 38, bits: 2}}
      - {<<: *l132, seed: 1}
      - {<<: *l132, seed: 2}
      - &l164 {tree.branching: 16, coding.lambda: 0.3, pooling.method: max, vector: {keep: 123, bits: 2}}
      - {<<: *l164, seed: 1}
      - {<<: *l164, seed: 2}
  - name: "l1/l2 by image, small"
    config: *config
    set: *image
    points:
      - &image8 {tree.branching: 16, coding.lambda: 0.08, pooling.method: max, vector: {keep: 6, bits: 2}}
      - {<<: *image8, seed: 1}
      - {<<: *image8, seed: 2}
      - &image16 {tree.branching: 16, coding.lambda: 0.04, pooling.method: max, vector: {keep: 18, bits: 1}}
      - {<<: *image16, seed: 1}
      - {<<: *image16, seed: 2}
      - &image32 {tree.branching: 32, coding.lambda: 0.04, pooling.method: max, vector: {keep: 30, bits: 1}}
      - {<<: *image32, seed: 1}
      - {<<: *image32, seed: 2}
      - &image64 {tree.branching: 32, coding.lambda: 0.04, pooling.method: max, vector: {keep: 63, bits: 2}}
      - {<<: *image64, seed: 1}
      - {<<: *image64, seed: 2}
  - name: "l1/l2 by class, small"
    config: *config
    set: *class
    points:
      - &class8 {tree.branching: 16, coding.lambda: 0.08, pooling.method: max, vector: {keep: 6, bits: 2}}
      - {<<: *class8, seed: 1}
      - {<<: *class8, seed: 2}
      - &class16 {tree.branching: 16, coding.lambda: 0.08, pooling.method: max, vector: {keep: 18, bits: 1}}
      - {<<: *class16, seed: 1}
      - {<<: *class16, seed: 2}
      - &class32 {tree.branching: 32, coding.lambda: 0.08, pooling.method: max, vector: {keep: 26, bits: 2}}
      - {<<: *class32, seed: 1}
      - {<<: *class32, seed: 2}
      - &class64 {tree.branching: 32, coding.lambda: 0.04, pooling.method: max, vector: {keep: 63, bits: 2}}
      - {<<: *class64, seed: 1}
      - {<<: *class64, seed: 2}

figures:
  - {name: by-size, type: curves, x: dictionary_size, xscale: log,
     curves: [tree, l1, l1/l2 by image, l1/l2 by class]}
  - name: by-bytes
    type: curves
    x: mean_bytes
    xscale: log
    curves: &small ["class token, small", "mean, small", "maximum, small", "tree, small", "l1, small",
                    "l1/l2 by image, small", "l1/l2 by class, small"]
tables:
  - name: by-size
    curves: &whole [class token, mean, maximum, tree, l1, l1/l2 by image, l1/l2 by class]
    columns: [dictionary_size, mean_nonzeros, score, difference]
  - {name: by-bytes, curves: *small, x: mean_bytes, best: [8, 16, 32, 64]}
  - {name: by-class, curves: *whole, best: true, columns: [classes, score]}
