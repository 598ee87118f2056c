dataset:
  path: "data/VOCdevkit/VOC2007"
  val_share: 0.2
  test_share: 0.2
  split_seed: 0
  skip_unreadable: false
image:
  resize: 0
  max_side: 500
descriptor:
  type: gabor
  step: 7
  margin: 13
  wavelengths: [4.0, 8.0, 16.0]
  blurs: [2.0, 3.5, 6.0]
  radii: [4.0, 8.0, 14.0]
  bin: 8
  size: 0
sample:
  share: 0.125
  min: 100000
  max: 1000000
tree:
  branching: 6
  depth: 3
  iterations: 30
  share: 1.0
coding:
  method: l1l2
  lambda: 0.16
  scale_lambda: true
  solver: fast
  gap: 0.02
dictionary:
  start: unit
  rounds: 5
  group: image
  gamma: 0.0001
  norm: ball
  share: 0.1
vector:
  normalise: sqrt-l2
svm:
  c: [0.0625, 0.25, 1.0, 4.0, 16.0]
report:
  image: ""
seed: 0
