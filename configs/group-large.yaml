# Group sparse coding from the paper's tree of 10,000 leaves, of which gamma leaves about 2,000.
extends: base.yaml
tree: {branching: 10, depth: 4}
coding: {method: l1l2, lambda: 0.06}
dictionary: {group: image, start: unit, gamma: 3.5e-5, share: 0.25}
