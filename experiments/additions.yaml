# What each addition is worth to group coding. It is for choosing settings: run it with
# --until classify, which reads no test image.
title: Additions to group coding, on val
curves:
  - name: plain
    config: ../configs/base.yaml
    set: {tree.branching: 16, tree.depth: 2}

  - name: one change
    config: ../configs/base.yaml
    set: {tree.branching: 16, tree.depth: 2}
    points:
      - {descriptor.colour: true}
      - {descriptor.colour: true, descriptor.colour_weight: 0.7}
      - {descriptor.scales: [1, 0.707, 0.5]}
      - {descriptor.position: 0.4}
      - {pooling.rows: [1, 3]}
      - {pooling.method: max}
      - {whitening.method: pca, whitening.size: 64, whitening.floor: 1}
      - {descriptor.step: 4}
      - {descriptor.type: sift, descriptor.root: true}
      - {tree.branching: 32}

  # The same descriptors, with the non-zeros spent on cells or on words.
  - name: colour and position
    config: ../configs/base.yaml
    set: {descriptor.colour: true, descriptor.position: 0.4}
    points:
      - {tree.branching: 16, tree.depth: 2, pooling.rows: [1, 3]}
      - {tree.branching: 13, tree.depth: 3, dictionary.share: 0.25}

  - name: compact
    config: ../configs/compact.yaml

  # The baselines, on the compact config's descriptors.
  - name: compact, by the tree
    config: ../configs/compact.yaml
    set: {coding.method: tree}
    vary: {tree.branching: [10, 16]}

  - name: compact, by VQ
    config: ../configs/compact.yaml
    set: {coding.method: vq, dictionary.source: kmeans, dictionary.size: 2048, tree.share: 0.25}

  - name: compact, by l1
    config: ../configs/compact.yaml
    set: {coding.method: l1}
    vary: {tree.branching: [10, 16], coding.lambda: [0.15, 0.3, 0.5]}

figures:
  - {name: classes, type: classes}
