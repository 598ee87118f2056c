"""The tests use the installed package. scripts/test installs the checkout with pip."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import gsc
from support import CLASSES, SMALL, grating


@pytest.fixture(scope="session")
def photos(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A folder with a subfolder of 10 images for each class. Its name needs quoting."""
    folder = tmp_path_factory.mktemp("data") / 'photos, "été" [1]'
    random = np.random.default_rng(0)
    for name in CLASSES:
        (folder / name).mkdir(parents=True)
        for number in range(10):
            Image.fromarray(grating(name, random)).save(folder / name / f"{number}.png")
    return folder


@pytest.fixture(scope="session")
def paths(photos: Path) -> list[Path]:
    return sorted(photos.glob("*/*.png"))


@pytest.fixture(scope="session")
def cache(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="session")
def trained(photos: Path, cache: Path, tmp_path_factory: pytest.TempPathFactory) -> gsc.Results:
    output = tmp_path_factory.mktemp("run") / "résultat"
    return gsc.run("group-image", {"dataset.path": photos, **SMALL}, output=output, cache=cache)
