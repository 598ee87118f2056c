"""One scale of pixels for a data set, whatever the form of an image."""

import base64
import io
import json
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import gsc
from support import CLASSES, SMALL, SOURCE, Array, grating

RANDOM = np.random.default_rng(5)
GREYS = [grating(name, RANDOM)[..., 0] for name in CLASSES for _ in range(6)]
GREY = GREYS[0]
KEYS = {**SMALL, "coding.method": "fisher", "descriptor.type": "patches", "descriptor.patch": 2}
PIXELS = {"descriptor": {"type": "patches", "patch": 1, "step": 1, "margin": 0}}
GDAL_NODATA = 42113


def deep(grey: Array, gain: int = 16) -> Array:
    return grey.astype(np.uint16) * gain


def fitted(images: list[Array], **keys: Any) -> gsc.ImageFeatures:
    return gsc.ImageFeatures("group-image", {**KEYS, **keys}).fit(images)


def lay_out(folder: Path, convert: Callable[[Array], Array], suffix: str = ".tif") -> list[Path]:
    """Each class has four images in train, one in val and one in test."""
    paths = []
    for i, grey in enumerate(GREYS):
        split = ["test", "val", "train"][min(i % 6, 2)]
        paths.append(folder / "data" / split / f"c{i // 6}" / f"{i:02}{suffix}")
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(convert(grey)).save(paths[-1])
    return paths


def run(folder: Path, **keys: Any) -> tuple[float, float]:
    """Returns the black and the white that the run's model stores."""
    keys = {"dataset.path": folder / "data", **KEYS, **keys}
    gsc.run("group-image", keys, output=folder / "out", cache=folder / "cache")
    scale = json.loads((folder / "out/model/model.json").read_text())["pixels"]
    return scale["black"], scale["white"]


@pytest.mark.parametrize(
    ("convert", "suffix", "ends"),
    [
        (deep, ".tif", (0, 4095)),
        (deep, ".png", (0, 4095)),
        (deep, ".pgm", (0, 4095)),
        (lambda grey: deep(grey, 257), ".png", (0, 65535)),
        (lambda grey: deep(grey, 1), ".png", (0, 255)),
        (lambda grey: grey / np.float32(255), ".tif", (0, 1)),
        (lambda grey: grey * np.float32(2**-28), ".tif", (0, 2**-20)),
        (lambda grey: grey.clip(60, 200).astype(np.int32) * 10 - 1600, ".tif", (-1000, 400)),
        (lambda grey: deep(grey.clip(60, 200), 1) + 29000, ".png", (29060, 29200)),
    ],
)
def test_a_file_gives_one_answer_in_every_form(
    convert: Callable[[Array], Array], suffix: str, ends: tuple[float, float], tmp_path: Path
) -> None:
    paths = lay_out(tmp_path, convert, suffix)
    assert run(tmp_path) == pytest.approx(ends)
    model, array = gsc.Model.load(tmp_path / "out"), convert(GREY)
    with Image.open(paths[0]) as opened:
        scores = model.decision_function([paths[0], opened, opened.copy(), array, array * 1.0])
    written = np.loadtxt(tmp_path / "out/comp1_cls_test_c0.txt", np.float32, usecols=1)
    assert_array_equal(scores, scores[[0] * 5])
    assert scores[0, 0] == written[0]

    features = fitted([convert(grey) for i, grey in enumerate(GREYS) if i % 6 > 1])
    vectors = pickle.loads(pickle.dumps(features)).transform(paths[:1])
    assert_array_equal(vectors, model.transform(paths[:1]))


def test_only_train_sets_the_level_and_a_key_overrules_it(tmp_path: Path) -> None:
    paths = lay_out(tmp_path, deep)
    Image.fromarray(deep(GREY, 24)).save(paths[0])
    Image.fromarray(deep(GREY, 24)).save(paths[1].with_suffix(".png").with_stem("brighter"))
    hot = deep(GREYS[2])
    hot[0, 0] = 65535
    Image.fromarray(hot).save(paths[2])
    assert run(tmp_path) == (0, 4095)
    assert run(tmp_path, **{"image.white": 6000}) == (0, 6000)


def test_a_new_level_reaches_cached_stages_and_pictures(tmp_path: Path) -> None:
    lay_out(tmp_path, deep)
    for white in (0, 16383):
        run(tmp_path, **{"image.white": white})
        pictures = json.loads((tmp_path / "out/details.json").read_text())["thumbnails"]
        for text in pictures.values():
            with Image.open(io.BytesIO(base64.b64decode(text))) as picture:
                assert np.asarray(picture).mean() == pytest.approx(32 if white else 128, abs=5)
        assert pictures


def test_brightness_compares_between_images_and_depths() -> None:
    features = fitted([*GREYS[:3], *(deep(grey) for grey in GREYS[3:])])
    usual, twelve_bits, dim, dim_8 = features.transform(
        [GREY, GREY * (4095 / 255), GREY // 3 * (4095 / 255), GREY // 3]
    )
    assert_allclose([twelve_bits, dim], [usual, dim_8], atol=1e-3)
    assert np.linalg.norm(usual - dim) > 0.1


@pytest.mark.parametrize("form", [np.uint8, np.int64, np.float32, lambda grey: grey / 255])
def test_the_usual_forms_of_a_picture_are_one(form: Callable[[Array], Array]) -> None:
    dark, mask = GREY // 20, GREY > 128
    truth = fitted(GREYS).transform([GREY] * 4 + [dark] * 2 + [mask * np.uint8(255)])
    forms = [GREY, GREY / 255, GREY * 1.000001, GREY.astype(np.int32), dark / 255, dark * 1.0, mask]
    assert_array_equal(fitted([form(grey) for grey in GREYS]).transform(forms), truth)


@pytest.mark.parametrize(
    ("gain", "image"),
    [
        (0, deep(GREY)),
        (0, GREY * 1e-6),
        (0, np.where(GREY.max() == GREY, 256, GREY.astype(int))),
        (16, deep(GREY, 257)),
        (16, GREY / 255),
        (16, deep(GREY) - 4000.0),
        (16, deep(GREY, 1) + 5000),
    ],
)
def test_an_image_in_another_unit_is_refused(gain: int, image: Array) -> None:
    features = fitted([deep(grey, gain) if gain else grey for grey in GREYS])
    with pytest.raises(ValueError, match=r"image 0: the pixels .*image\.white"):
        features.transform([image])


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("odd", [[deep(GREY, 257)] * 3, [GREY / 255], [deep(GREY // 16, 1)] * 9])
def test_training_images_in_two_units_need_the_key(odd: list[Array]) -> None:
    images = [*odd, *(deep(grey) for grey in GREYS)]
    with pytest.raises(ValueError, match=r"image \d.*image\.white"):
        fitted(images)
    assert fitted(images, **{"image.white": 4095}).transform(images).any(axis=1).all()


@pytest.mark.parametrize("unit", [1, 1 / 65535, 0.37])
def test_dark_and_bright_images_are_read_on_the_scale(unit: float) -> None:
    spots = deep(GREY)
    spots[20:30, 20:30] = 65535
    images = [deep(GREY // 8, 1), spots, np.full_like(spots, 65535), np.zeros_like(spots)]
    train = [deep(grey) * unit for grey in GREYS]
    white = {1: 4095, 1 / 65535: 1 / 16, 0.37: 4095}[unit]
    scaled = [image * unit for image in images]
    with pytest.warns(UserWarning, match="blank"):
        found = fitted(train).transform(scaled)
        clipped = [image.clip(0, white) for image in scaled]
        assert_array_equal(found, fitted(train, **{"image.white": white}).transform(clipped))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "odd", [deep(GREY, 257), np.full_like(deep(GREY), 65535), deep(GREY // 16, 1)]
)
@pytest.mark.parametrize("place", [0, 2], ids=["test", "train"])
def test_one_odd_image_does_not_move_the_scale(odd: Array, place: int, tmp_path: Path) -> None:
    Image.fromarray(odd).save(lay_out(tmp_path, deep)[place])
    if place or odd.min() == 65535 or odd.max() < 4096:
        assert run(tmp_path) == (0, 4095)
        return
    with pytest.raises(RuntimeError, match=r"test/c0/00\.tif: the pixels .*image\.white"):
        run(tmp_path)
    assert not list(tmp_path.glob("cache/**/*.npy"))


def test_the_key_serves_extract() -> None:
    found = gsc.extract(deep(GREY), None, {**PIXELS, "image.white": 8000})
    assert_allclose(found.ravel(), deep(GREY).ravel() / 8000, atol=1e-4)
    found = gsc.extract(GREY // 16, None, {**PIXELS, "image.white": 16})
    assert_allclose(found.ravel(), GREY.ravel() // 16 / 16, atol=1e-4)


@pytest.mark.parametrize("missing", [-9999, 9999, np.nan])
def test_missing_data_is_black_and_sets_no_level(missing: float, tmp_path: Path) -> None:
    values = GREY / np.float32(255)
    values[:20] = 0
    truth = gsc.extract(values, None, PIXELS)
    values[:20] = missing
    Image.fromarray(values).save(tmp_path / "a.tif", tiffinfo={GDAL_NODATA: str(missing)})
    with Image.open(tmp_path / "a.tif") as opened:
        for form in [tmp_path / "a.tif", opened, *([] if missing > 0 else [values])]:
            assert_array_equal(gsc.extract(form, None, PIXELS), truth)


def test_deep_colours_survive_pillow_unless_they_were_edited(tmp_path: Path) -> None:
    colours = deep(np.dstack(GREYS[:3]))
    (tmp_path / "a.ppm").write_bytes(b"P6 72 64 65535\n" + colours.astype(">u2").tobytes())
    with Image.open(tmp_path / "a.ppm") as opened:
        opened.load()
        assert_array_equal(gsc.extract(opened), gsc.extract(colours))
        opened.putpixel((30, 30), (255, 255, 255))
        assert_array_equal(gsc.extract(opened), gsc.extract(np.asarray(opened)))


def test_a_model_without_a_level_keeps_its_answers_or_stops(tmp_path: Path) -> None:
    model = gsc.Model.load(SOURCE / "tests/fixtures/format-1")
    for name in ("a.png", "a.tif", "a.pgm"):
        Image.fromarray(deep(GREY // 5, 257)).save(tmp_path / name)
    scores = model.decision_function([GREY // 5, tmp_path / "a.png", deep(GREY // 5, 257)])
    assert_array_equal(scores, scores[[0, 0, 0]])
    for name in ("a.tif", "a.pgm"):
        with pytest.raises(ValueError, match=r"no white level.*train it again"):
            model.decision_function([tmp_path / name])
