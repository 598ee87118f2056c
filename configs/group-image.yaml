# Group sparse coding, where a group is an image.
extends: base.yaml
tree: {branching: 6, depth: 3}
coding: {method: l1l2, lambda: 0.04}
dictionary: {group: image, start: unit}
