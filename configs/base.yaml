# What the paper's four methods share. docs/configuration.md lists every key.
dataset: {path: data/VOCdevkit/VOC2007}
descriptor: {type: gabor, step: 7}
svm: {c: [0.0625, 0.25, 1, 4, 16]}
seed: 0
