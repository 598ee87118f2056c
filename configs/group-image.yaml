# Group sparse coding, where a group is an image.
extends: base.yaml
tree: {branching: 16, depth: 2}
coding: {method: l1l2, lambda: 0.06}
dictionary: {group: image, start: unit, rounds: 15}
