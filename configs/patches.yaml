# The k-means recipe of Coates and Ng: whitened patches, k-means words and a nearest-word histogram.
extends: base.yaml
descriptor: {type: patches, patch: 8, contrast: true}
whitening: {method: zca}
sample: {max: 200000}
dictionary: {source: kmeans, size: 256}
coding: {method: vq}
