# Five methods with 256 and with 1,024 words, and three seeds. Each chooses its normalisation on val,
# and each sparse method also chooses among three lambdas.
title: Five methods at equal dictionary sizes, on VOC2007
baseline: curve=l1,tree.branching=16
while_tuning: {descriptor.step: 20, coding.gap: 0.02}
tune: {vector.normalise: [sqrt-l2, l2]}
curves:
  - name: tree
    config: ../configs/base.yaml
    set: {descriptor.step: 10, coding.method: tree, tree.depth: 2}
    vary: &trees {tree.branching: [16, 32], seed: [0, 1, 2]}

  - name: flat VQ
    config: ../configs/base.yaml
    set: {descriptor.step: 10, coding.method: vq, dictionary.source: kmeans}
    vary: {dictionary.size: [256, 1024], seed: [0, 1, 2]}

  - name: l1
    latex: $\ell_1$
    config: ../configs/base.yaml
    set: {descriptor.step: 10, coding.method: l1, tree.depth: 2}
    vary: *trees
    tune: {coding.lambda: [0.05, 0.1, 0.2]}

  - name: l1/l2 by image
    latex: $\ell_1/\ell_2$ by image
    config: ../configs/base.yaml
    set: {descriptor.step: 10, tree.depth: 2}
    vary: *trees
    tune: {coding.lambda: [0.02, 0.04, 0.08]}

  # Twenty groups use only a third of their first words. So learning starts from four times as many,
  # with a lambda that keeps enough of them, and gamma is steered to the size.
  - name: l1/l2 by class
    latex: $\ell_1/\ell_2$ by class
    config: ../configs/base.yaml
    set: {descriptor.step: 10, dictionary.group: class}
    points:
      - {<<: &small {tree: {branching: 32, depth: 2}, dictionary: {lambda: 0.04, target: 256}}, seed: 0}
      - {<<: *small, seed: 1}
      - {<<: *small, seed: 2}
      - {<<: &large {tree: {branching: 16, depth: 3}, dictionary: {lambda: 0.06, target: 1024}}, seed: 0}
      - {<<: *large, seed: 1}
      - {<<: *large, seed: 2}
    tune: {coding.lambda: [0.02, 0.04, 0.08]}

figures:
  - {name: map-by-size, type: curves, x: dictionary_size, y: map}
  - {name: map-by-nonzeros, type: curves, x: mean_nonzeros, y: map}
  - {name: classes, type: classes}
