# The paper's Figures 1 and 2. Every sparse curve starts from the tree of branching 10 and depth 4.
# A setting has two more seeds where a verdict in docs/reproduction.md rests on a small difference.
title: Figures 1 and 2 of "Group Sparse Coding", on VOC2007
curves:
  - name: tree
    config: ../configs/hkmeans.yaml
    vary: {tree.branching: "lin:6:13:8"}

  - name: l1, lambda varied
    config: ../configs/group-large.yaml
    set: {coding.method: l1, dictionary.start: centroids, dictionary.gamma: 0}
    vary: {coding.lambda: [0.2, 0.235, 0.35, 0.45, 0.6, 0.75, 0.95]}
    points:
      - {coding.lambda: 0.235, seed: 1}
      - {coding.lambda: 0.235, seed: 2}

  - name: l1/l2 by image, lambda varied
    config: ../configs/group-large.yaml
    set: {dictionary.start: centroids, dictionary.gamma: 0}
    vary: {coding.lambda: [0.03, 0.05, 0.1, 0.15]}
    points:
      - {coding.lambda: 0.03, seed: 1}
      - {coding.lambda: 0.03, seed: 2}

  - name: l1/l2 by image, gamma varied
    config: ../configs/group-large.yaml
    vary: {dictionary.gamma: [3.5e-5, 6e-5, 1e-4, 1.6e-4, 2.3e-4]}
    points:
      - {dictionary.gamma: 3.5e-5, seed: 1}
      - {dictionary.gamma: 3.5e-5, seed: 2}
      - {dictionary.gamma: 1.6e-4, seed: 1}
      - {dictionary.gamma: 1.6e-4, seed: 2}
      - {dictionary.gamma: 2.3e-4, seed: 1}
      - {dictionary.gamma: 2.3e-4, seed: 2}

  - name: l1/l2 by class, lambda varied
    config: ../configs/group-large.yaml
    set: {dictionary.group: class, dictionary.start: centroids, dictionary.gamma: 0}
    vary: {coding.lambda: [0.02, 0.04, 0.06]}
    points:
      - {coding.lambda: 0.02, seed: 1}
      - {coding.lambda: 0.02, seed: 2}
      - {coding.lambda: 0.04, seed: 1}
      - {coding.lambda: 0.04, seed: 2}

  - name: l1/l2 by class, both varied
    config: ../configs/group-large.yaml
    set: {dictionary.group: class}
    points:
      - {coding.lambda: 0.06, dictionary.gamma: 2e-5}
      - {coding.lambda: 0.05, dictionary.gamma: 5e-5}
      - {coding.lambda: 0.04, dictionary.gamma: 1.2e-4}

figures:
  - {name: figure-1, type: curves, x: dictionary_size, y: map}
  - {name: figure-2, type: curves, x: mean_nonzeros, y: map}
