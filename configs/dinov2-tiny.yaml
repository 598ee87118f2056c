# The same in at most 32 bytes an image: the 26 largest values, of 2 bits each, with their indices.
# The settings were chosen on val.
extends: dinov2.yaml
coding: {lambda: 0.08}
vector: {normalise: sqrt-l2, keep: 26, bits: 2}
