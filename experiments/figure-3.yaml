# The paper's Figure 3. Both are points of figures-1-2.yaml, with about 1,200 words each.
title: The words that one image uses
curves:
  - name: l1
    config: ../configs/group-large.yaml
    set: {coding.method: l1, coding.lambda: 0.35, dictionary.start: centroids, dictionary.gamma: 0}
  - name: l1/l2
    config: ../configs/group-large.yaml
    set: {dictionary.gamma: 6e-5}
figures:
  - {name: figure-3, type: word-use}
