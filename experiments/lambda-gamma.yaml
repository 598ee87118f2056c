# Both penalties, from a tree of 1,000 leaves.
title: Lambda and gamma, with groups by image
curves:
  - name: l1/l2 by image
    config: ../configs/base.yaml
    set: {coding.method: l1l2, tree.branching: 10, tree.depth: 3}
    vary: {coding.lambda: [0.04, 0.06, 0.1], dictionary.gamma: [2e-5, 6e-5, 1.8e-4]}
