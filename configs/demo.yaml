# Group sparse coding of Fashion-MNIST. Add coding.method=tree for the baseline.
extends: base.yaml
dataset: {path: data/fashion-mnist}
image: {resize: 84}
descriptor: {step: 4}
tree: {branching: 6, depth: 3}
coding: {method: l1l2, lambda: 0.04}
dictionary: {share: 1}  # the sample is small already
