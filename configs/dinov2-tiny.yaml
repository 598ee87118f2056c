# The same in at most 32 bytes an image: the 38 largest of 256 values, of 2 bits each, with their indices.
# The settings were chosen on val.
extends: dinov2.yaml
tree: {branching: 16, depth: 2}
vector: {keep: 38, bits: 2}
