# The search on val that chose the compressed points of networks.yaml. Run it with
#     --until classify 'svm.c=[0.0625,0.25,1]' svm.retrain=false
# The numbers of values are the most that always fit in 8, 16, 32 and 64 bytes.
title: Small vectors from DINOv2-small's tokens, on VOC2007 val
curves:
  - {name: "tree and l1/l2, 256 words, largest of 1 bit", config: &config ../configs/dinov2-base.yaml,
     vary: {<<: &grouped {coding.method: [tree, l1l2], dictionary.group: [image, class],
                          coding.lambda: [0.04, 0.08], pooling.method: [norm, max]},
            tree.branching: [16], vector.bits: [1], vector.keep: [6, 18, 49, 247]}}
  - {name: "tree and l1/l2, 256 words, largest of 2 bits", config: *config,
     vary: {<<: *grouped, tree.branching: [16], vector.bits: [2], vector.keep: [6, 14, 38, 123]}}
  - {name: "tree and l1/l2, 1024 words, largest of 1 bit", config: *config,
     vary: {<<: *grouped, tree.branching: [32], vector.bits: [1], vector.keep: [5, 12, 30, 76]}}
  - {name: "tree and l1/l2, 1024 words, largest of 2 bits", config: *config,
     vary: {<<: *grouped, tree.branching: [32], vector.bits: [2], vector.keep: [4, 11, 26, 63]}}
  - {name: "tree and l1/l2, axes of 1 bit", config: *config,
     vary: {<<: *grouped, tree.branching: [16, 32], vector.bits: [1], vector.pca: [64, 128, 256]}}
  - {name: "tree and l1/l2, axes of 2 bits", config: *config,
     vary: {<<: *grouped, tree.branching: [16, 32], vector.bits: [2], vector.pca: [32, 64, 128, 256]}}
  - {name: "tree and l1/l2, axes of 3 bits", config: *config,
     vary: {<<: *grouped, tree.branching: [16, 32], vector.bits: [3], vector.pca: [21, 42, 85, 170]}}
  - {name: "tree and l1/l2, axes of 4 bits", config: *config,
     vary: {<<: *grouped, tree.branching: [16, 32], vector.bits: [4], vector.pca: [16, 32, 64, 128]}}
  - {name: "l1, 256 words, largest of 1 bit", config: *config,
     vary: {<<: &single {coding.method: [l1], coding.lambda: [0.15, 0.3], pooling.method: [norm, max]},
            tree.branching: [16], vector.bits: [1], vector.keep: [6, 18, 49, 247]}}
  - {name: "l1, 256 words, largest of 2 bits", config: *config,
     vary: {<<: *single, tree.branching: [16], vector.bits: [2], vector.keep: [6, 14, 38, 123]}}
  - {name: "l1, 1024 words, largest of 1 bit", config: *config,
     vary: {<<: *single, tree.branching: [32], vector.bits: [1], vector.keep: [5, 12, 30, 76]}}
  - {name: "l1, 1024 words, largest of 2 bits", config: *config,
     vary: {<<: *single, tree.branching: [32], vector.bits: [2], vector.keep: [4, 11, 26, 63]}}
  - {name: "l1, axes of 1 bit", config: *config,
     vary: {<<: *single, tree.branching: [16, 32], vector.bits: [1], vector.pca: [64, 128, 256]}}
  - {name: "l1, axes of 2 bits", config: *config,
     vary: {<<: *single, tree.branching: [16, 32], vector.bits: [2], vector.pca: [32, 64, 128, 256]}}
  - {name: "l1, axes of 3 bits", config: *config,
     vary: {<<: *single, tree.branching: [16, 32], vector.bits: [3], vector.pca: [21, 42, 85, 170]}}
  - {name: "l1, axes of 4 bits", config: *config,
     vary: {<<: *single, tree.branching: [16, 32], vector.bits: [4], vector.pca: [16, 32, 64, 128]}}
  - {name: "pooled, axes of 1 bit", config: *config,
     vary: {<<: &pooled {coding.method: [none], pooling.method: [norm, max],
                         descriptor.path: [data/dinov2-small/patches, data/dinov2-small/class]},
            vector.bits: [1], vector.pca: [64, 128, 256]}}
  - {name: "pooled, axes of 2 bits", config: *config,
     vary: {<<: *pooled, vector.bits: [2], vector.pca: [32, 64, 128, 256]}}
  - {name: "pooled, axes of 3 bits", config: *config,
     vary: {<<: *pooled, vector.bits: [3], vector.pca: [21, 42, 85, 170]}}
  - {name: "pooled, axes of 4 bits", config: *config,
     vary: {<<: *pooled, vector.bits: [4], vector.pca: [16, 32, 64, 128]}}
  - {name: "pooled, largest of 2 bits", config: *config,
     vary: {<<: *pooled, vector.bits: [2], vector.keep: [5, 13, 34, 89]}}
