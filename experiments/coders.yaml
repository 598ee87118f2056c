# The coders that the paper does not measure, on Gabor descriptors.
title: Other coders, on VOC2007
curves:
  - name: VQ
    config: ../configs/base.yaml
    set: {coding.method: vq, dictionary.source: kmeans, tree.share: 0.25}
    vary: {dictionary.size: [256, 1024]}

  - name: gain-shape VQ
    config: ../configs/base.yaml
    set: {coding.method: gain-shape, dictionary.source: spherical, tree.share: 0.25}
    vary: {dictionary.size: [256, 1024]}

  - name: OMP
    config: ../configs/base.yaml
    set: {coding.method: omp, coding.nonzeros: 2, dictionary.source: spherical, tree.share: 0.25}

  - name: LARS
    config: ../configs/base.yaml
    set: {coding.method: lars, coding.lambda: 0.3, dictionary.source: spherical, tree.share: 0.25}

  # Both over the leaves of one tree. In the RBF's feature space every word has length 1.
  - name: l1/l2, not learned
    config: ../configs/base.yaml
    set: {tree.branching: 16, tree.depth: 2, dictionary.rounds: 0}

  - name: l1/l2, RBF kernel
    config: ../configs/base.yaml
    set:
      {tree.branching: 16, tree.depth: 2, dictionary.rounds: 0, dictionary.start: plain,
       coding.mercer: rbf}

figures:
  - {name: map-by-nonzeros, type: curves, x: mean_nonzeros, y: map, xscale: log}
