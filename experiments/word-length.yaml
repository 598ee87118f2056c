# Words of length at most 1, beside the free lengths of the paper's Eq. 11.
title: Bounded and free word lengths
curves:
  - name: l1/l2 by image
    config: ../configs/group-image.yaml
    vary: {dictionary.norm: [ball, free]}
