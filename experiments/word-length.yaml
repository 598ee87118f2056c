# Words of length at most 1, beside the free lengths of the paper's Eq. 11.
title: Bounded and free word lengths
curves:
  - name: l1/l2 by image
    config: ../configs/base.yaml
    set: {coding.method: l1l2, coding.lambda: 0.08, tree.branching: 6, tree.depth: 3}
    vary: {dictionary.norm: [ball, free]}
