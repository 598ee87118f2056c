#!/usr/bin/env python3
"""Saves a pretrained network's descriptors of a data set. It needs torch and transformers.

    network_descriptors.py data/VOCdevkit/VOC2007 data/dinov2-small
    gsc run dinov2 -o out/dinov2

OUTPUT/patches gets each image's last feature map, and OUTPUT/class its one vector. Each is a value
for the key descriptor.path. A stopped run resumes.
"""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

import torch
from transformers import AutoImageProcessor, AutoModel

import gsc


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("dataset", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--model", default="facebook/dinov2-small", help="a name or a folder")
    parser.add_argument("--size", type=int, default=224, help="images are squeezed to this square")
    parser.add_argument("--bfloat16", action="store_true", help="faster on recent processors")
    arguments = parser.parse_args()

    torch.set_grad_enabled(False)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    precision = torch.bfloat16 if arguments.bfloat16 else torch.float32
    processor = AutoImageProcessor.from_pretrained(arguments.model)
    network = AutoModel.from_pretrained(arguments.model).to(device, precision).eval()
    mean, std = (torch.tensor(v).view(3, 1, 1) for v in (processor.image_mean, processor.image_std))

    # The model's own processor would crop, and a map should cover the whole image.
    def squeeze(image: Any) -> Any:
        planes = torch.from_numpy(image).permute(2, 0, 1)[None]
        return torch.nn.functional.interpolate(
            planes, arguments.size, mode="bicubic", antialias=True
        )

    def describe(images: list[Any]) -> tuple[Any, Any]:
        batch = (torch.cat([squeeze(image) for image in images]) / 255 - mean) / std
        states = network(batch.to(device, precision)).last_hidden_state.half()
        if states.ndim == 4:  # a convolutional network gives a map, with its channels first
            return states.permute(0, 2, 3, 1), states.mean((2, 3))
        side = arguments.size // network.config.patch_size
        return states[:, -side * side :].unflatten(1, (side, side)), states[:, 0]

    folders = [arguments.output / "patches", arguments.output / "class"]
    gsc.save_descriptors(arguments.dataset, describe, folders)


if __name__ == "__main__":
    main()
