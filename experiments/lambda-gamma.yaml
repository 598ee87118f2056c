# Both penalties, from a tree of 216 leaves.
title: Lambda and gamma, with groups by image
curves:
  - name: l1/l2 by image
    config: ../configs/base.yaml
    set: {coding.method: l1l2, tree.branching: 6, tree.depth: 3}
    vary: {coding.lambda: [0.04, 0.08, 0.16], dictionary.gamma: [0, 1e-4, 3e-4]}
    points:  # more seeds at the best point on val
      - {coding.lambda: 0.04, dictionary.gamma: 0, seed: 1}
      - {coding.lambda: 0.04, dictionary.gamma: 0, seed: 2}
