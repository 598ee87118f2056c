#!/usr/bin/env python3
"""Times each job beside its strongest peer, on one thread, and prints a Markdown table.

    speed.py IMAGES FEATURES [--quick] [--only MODULE]...

IMAGES is a folder of JPEG photographs. FEATURES is a folder of .npy files, each of which holds a
network's descriptors as images x rows x values. docs/performance.md gives the results.
"""

import argparse
import importlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

import gsc

Floats = NDArray[np.float32]

MODULES = ("images", "wide_groups", "few_rows", "clustering", "classifiers")
TYPES = {108: "gabor", 128: "sift"}


class Descriptors:
    """Gives real descriptors of any size that is at hand, normalised as in a run."""

    def __init__(self, images: Path, features: Path) -> None:
        self.images = sorted(images.glob("*.jpg"))
        self.arrays = [np.load(path, mmap_mode="r") for path in sorted(features.glob("*.npy"))]
        self.arrays.sort(key=lambda array: -len(array))

    def _groups(self, size: int) -> Iterator[Floats]:
        if size in TYPES:
            for path in self.images:
                yield gsc.extract(path, None, {"descriptor.type": TYPES[size]})
        for array in self.arrays:
            if array.shape[-1] == size:
                yield from array

    def __call__(self, count: int, size: int) -> Floats:
        groups, rows = [], 0
        for group in self._groups(size):
            groups.append(group)
            rows += len(group)
            if rows >= count:
                X = np.concatenate(groups, dtype=np.float32)[:count]
                X -= X.mean(axis=0)
                return np.asarray(X / np.linalg.norm(X, axis=1).mean(), np.float32)
        raise SystemExit(f"this needs {count} descriptors of {size} values, and there are {rows}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("images", type=Path)
    parser.add_argument("features", type=Path)
    parser.add_argument("--quick", action="store_true", help="only a few shapes of each job")
    parser.add_argument("--only", action="append", choices=MODULES)
    arguments = parser.parse_args()
    descriptors = Descriptors(arguments.images, arguments.features)
    print("| Work | Shape | Peer | gsc (ms) | Peer (ms) | Ratio | Objectives |")
    print("|---|---|---|---|---|---|---|")
    for name in arguments.only or MODULES:
        module = importlib.import_module(f"shapes.{name}")
        with threadpool_limits(1):
            for work, shape, peer, ours, theirs, note in module.rows(arguments.quick, descriptors):
                times = f"{1e3 * ours:.2f} | {1e3 * theirs:.2f} | {theirs / ours:.2f}"
                print(f"| {work} | {shape} | {peer} | {times} | {note} |", flush=True)


if __name__ == "__main__":
    main()
