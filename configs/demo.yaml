# Group sparse coding of Fashion-MNIST. Add coding.method=tree for the baseline.
extends: group-image.yaml
dataset: {path: data/fashion-mnist}
image: {resize: 84}
descriptor: {step: 4}
