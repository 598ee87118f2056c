"""A lack of memory never makes a good file look like a bad one."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from gsc.__main__ import PROGRAM


@pytest.mark.parametrize("suffix", ["png", "jpg", "bmp", "tif", "webp", "gif", "ppm", "npy"])
def test_a_good_file_is_not_skipped(suffix: str, tmp_path: Path) -> None:
    for name in [f"{split}/{kind}" for split in ("train", "val", "test") for kind in "ab"]:
        path = tmp_path / "data" / name / f"0.{suffix}"
        path.parent.mkdir(parents=True)
        side = 1800 if name == "train/a" else 40
        if suffix == "npy":
            np.save(path, np.ones((side * side, 2), np.float32))
        else:
            Image.new("RGB", (side, side), "red").save(path, compression="tiff_lzw", method=0)
    words = ["run", "hkmeans", "dataset.path=data", "dataset.skip_unreadable=true", "--dry-run"]
    words += ["--threads", "1", "--cache", "cache", *["descriptor.type=npy"] * (suffix == "npy")]
    named = 0
    for mib in range(100, 1000, 6):
        limited = ["sh", "-c", f'ulimit -d {mib * 1024}; exec "$@"', "sh", PROGRAM, *words]
        done = subprocess.run(limited, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert "skipping" not in done.stderr
        if not done.returncode:
            break
        assert "memory" in done.stderr
        named += f"0.{suffix}: out of memory" in done.stderr
    assert named
    assert not done.returncode
