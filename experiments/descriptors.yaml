# Section 5 of the paper says that the two descriptors perform alike.
title: Gabor and SIFT descriptors
curves:
  - name: tree
    config: ../configs/hkmeans.yaml
    vary: {descriptor.type: [gabor, sift]}
  - name: l1/l2 by image
    config: ../configs/group-image.yaml
    vary: {descriptor.type: [gabor, sift]}
figures:
  - {name: by-descriptor, type: curves, x: descriptor.type, y: map, xlabel: Descriptor}
  - {name: classes, type: classes}
