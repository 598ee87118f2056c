# Group sparse coding, where a group in learning is all the images that hold a class.
extends: group-image.yaml
dictionary: {group: class}
