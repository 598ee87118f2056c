# Seven points along the curves of experiments/figures-1-2.yaml, in about its proportions.
curves:
  - name: tree
    config: ../configs/hkmeans.yaml
    vary: {tree.branching: [8, 12]}
  - name: l1
    config: ../configs/group-large.yaml
    set: {coding.method: l1, dictionary.start: centroids, dictionary.gamma: 0, coding.lambda: 0.45}
  - name: l1/l2
    config: ../configs/group-large.yaml
    points:
      - {dictionary.start: centroids, dictionary.gamma: 0, coding.lambda: 0.07}
      - {dictionary.gamma: 1e-4}
      - {dictionary.group: class, dictionary.start: centroids, dictionary.gamma: 0, coding.lambda: 0.04}
      - {dictionary.group: class, coding.lambda: 0.06, dictionary.gamma: 2e-5}
