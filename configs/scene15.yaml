# Group sparse coding of the 15 scene categories, as train/<class> and test/<class>.
# Val is drawn from train. Add coding.method=tree for the baseline.
extends: group-image.yaml
dataset: {path: data/scene15}
descriptor: {step: 4}  # the images are about half the size of VOC's each way
