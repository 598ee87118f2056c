# The large code to compare with: VLFeat's Fisher vector, of 128 Gaussians.
extends: base.yaml
descriptor: {colour: true, position: 0.4, scales: [1, 0.707, 0.5]}
whitening: {method: pca, size: 64}
coding: {method: fisher}
dictionary: {source: kmeans, size: 128}
svm: {retrain: true}
