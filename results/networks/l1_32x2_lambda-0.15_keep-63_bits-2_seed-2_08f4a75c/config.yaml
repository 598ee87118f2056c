dataset:
  path: "data/VOCdevkit/VOC2007"
  layout: auto
  images: ""
  path_column: ""
  label_column: ""
  split_column: ""
  group_column: ""
  label_separator: ""
  classes: []
  exclude: []
  train_per_class: 0
  test_per_class: 0
  val_share: 0.2
  test_share: 0.2
  split_seed: 0
  skip_unreadable: false
image:
  resize: 0
  max_side: 500
  white: 0.0
descriptor:
  type: npy
  path: "data/dinov2-small/patches"
  step: 7
  margin: 13
  scales: [1.0]
  wavelengths: [4.0, 8.0, 16.0]
  blurs: [2.0, 3.5, 6.0]
  radii: [4.0, 8.0, 14.0]
  bin: 8
  root: false
  patch: 8
  colour: false
  colour_weight: 1.0
  contrast: false
  position: 0.0
  size: 384
  channels: auto
whitening:
  method: none
  size: 0
  floor: 0.1
sample:
  share: 0.125
  min: 100000
  max: 1000000
tree:
  branching: 32
  depth: 2
  iterations: 30
  share: 1.0
coding:
  method: l1
  lambda: 0.15
  scale_lambda: true
  solver: fast
  gap: 0.01
  nonzeros: 5
  mercer: none
  width: 1.0
dictionary:
  source: tree
  size: 256
  path: ""
  start: unit
  rounds: 5
  lambda: 0.0
  gap: 0.02
  group: image
  gamma: 0.0
  target: 0
  norm: ball
  share: 0.5
  iterations: 20
pooling:
  method: norm
  rows: [1.0]
  columns: [1.0]
vector:
  normalise: sqrt-l2
  pca: 0
  keep: 63
  bits: 2
svm:
  loss: squared-hinge
  c: [0.015625, 0.0625, 0.25, 1.0, 4.0, 16.0, 64.0]
  folds: 0
  retrain: true
report:
  image: ""
metric: map
seed: 2
