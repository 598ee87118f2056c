# Group coding of DINOv2-small's patch tokens, with about 1,000 words. The settings were chosen on val.
extends: dinov2-base.yaml
coding: {method: l1l2, lambda: 0.02}
dictionary: {group: class}
pooling: {method: max}
vector: {normalise: l2}
