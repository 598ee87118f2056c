# Accuracy against the bytes that an image's vector takes. Every method has the descriptors of
# compact.yaml, and the first three start from its tree of 4,096 leaves.
# The lambdas of group coding and l1 were chosen on val, with that config and no compression.
title: Accuracy for each stored byte, on VOC2007
baseline: curve=group coding by PCA,vector.pca=512
curves:
  # Principal components of 4 bits each, for 64 to 512 bytes.
  - name: tree by PCA
    config: ../configs/compact.yaml
    set: &tree {coding.method: tree}
    vary: &components {vector.pca: [128, 256, 512, 1024], vector.bits: [4]}
  - name: l1 by PCA
    latex: $\ell_1$ by PCA
    config: ../configs/compact.yaml
    set: &l1 {coding.method: l1, coding.lambda: 0.1}
    vary: *components
  - name: group coding by PCA
    config: ../configs/compact.yaml
    vary: *components
  - name: Fisher by PCA
    config: ../configs/compact.yaml
    set: &fisher
      {coding.method: fisher, whitening: {method: pca, size: 96}, tree.share: 0.2,
       dictionary: {source: kmeans, size: 128}}
    vary: *components

  # The largest values, with their indices and 2 bits each, for about the same sizes.
  - name: tree, largest values
    config: ../configs/compact.yaml
    set: {<<: *tree, vector.bits: 2}
    vary: &largest {vector.keep: [48, 112, 264, 672]}
  - name: l1, largest values
    latex: $\ell_1$, largest values
    config: ../configs/compact.yaml
    set: {<<: *l1, vector.bits: 2}
    vary: *largest
  - name: group coding, largest values
    config: ../configs/compact.yaml
    set: {vector.bits: 2}
    vary: *largest

  - {name: "tree, whole", config: ../configs/compact.yaml, set: *tree}
  - {name: "l1, whole", latex: '$\ell_1$, whole', config: ../configs/compact.yaml, set: *l1}
  - {name: "group coding, whole", config: ../configs/compact.yaml}
  - {name: "Fisher, whole", config: ../configs/compact.yaml, set: *fisher}

figures:
  - name: by-pca
    type: curves
    x: mean_bytes
    xscale: log
    xrange: [50, 650]
    curves: [tree by PCA, l1 by PCA, group coding by PCA, Fisher by PCA]
  - name: by-largest-values
    type: curves
    x: mean_bytes
    xscale: log
    xrange: [50, 650]
    curves: ["tree, largest values", "l1, largest values", "group coding, largest values"]

tables:
  - {name: by-bytes, x: mean_bytes, best: [64, 128, 256, 512]}
