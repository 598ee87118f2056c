import base64
import json
import os
import pickle
import shutil
from pathlib import Path
from typing import Any

import joblib
import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageOps

import gsc
from support import CLASSES, SMALL, SOURCE, Array, grating, program, python

RGB = grating("diagonal", np.random.default_rng(3))
ALPHA = np.linspace(0, 255, RGB.size // 3).reshape(64, 72, 1).astype(np.uint8)
PIXELS: dict[str, Array] = {
    "grey": RGB[..., 0],
    "faint": RGB[..., 0] // 20,
    "grey and alpha": np.dstack([RGB[..., 0], ALPHA]),
    "rgb": RGB,
    "rgba": np.dstack([RGB, ALPHA]),
    "16 bits": RGB[..., 0].astype(np.uint16) * 200 + RGB[..., 1],
}


def test_patches_are_the_pixels_around_their_positions() -> None:
    grey = PIXELS["grey"]
    keys = {"descriptor": {"type": "patches", "patch": 5, "step": 10, "margin": 4}}
    patches, positions = gsc.extract(grey, None, keys, return_positions=True)
    points = [(x, y) for y in range(4, 60, 10) for x in range(4, 68, 10)]
    assert_allclose(positions * (72, 64) - 0.5, points, atol=1e-4)
    truth = [grey[y - 2 : y + 3, x - 2 : x + 3].ravel() / 255 for x, y in points]
    assert_allclose(patches, truth, atol=1e-6)


@pytest.mark.parametrize("keys", [[], ["descriptor.colour=true", "image.resize=50"]], ids=str)
@pytest.mark.parametrize("name", PIXELS)
def test_an_array_gives_what_its_png_gives(name: str, keys: list[str], tmp_path: Path) -> None:
    pixels, png, saved = PIXELS[name], tmp_path / "é.png", tmp_path / "x.npy"
    Image.fromarray(pixels).save(png)
    program("extract", "base", png, *keys, "-o", saved)
    white = np.iinfo(pixels.dtype).max
    with Image.open(png) as opened:
        forms = [png, str(png), bytes(png), opened, pixels, np.asfortranarray(pixels)]
        forms += [pixels.tolist(), pixels.astype(">i4"), pixels.astype(float), pixels / white]
        forms += [(pixels / white).astype("f2") if white == 255 else pixels.astype(">u2")]
        for form in forms:
            found = gsc.extract(form, "base", dict(key.split("=") for key in keys))
            assert_array_equal(found, np.load(saved))


@pytest.mark.parametrize("mode", ["P", "1", "turned", "keyed"])
def test_a_pil_image_gives_what_its_file_gives(mode: str, tmp_path: Path) -> None:
    image, exif, png = Image.fromarray(RGB), Image.Exif(), tmp_path / "a.png"
    exif[0x0112] = 6
    if mode == "turned":
        image.save(png, exif=exif)
    elif mode == "keyed":
        ImageOps.posterize(image, 1).save(png, transparency=(0, 0, 0))
    else:
        image.convert(mode).save(png)
    with Image.open(png) as opened:
        assert_array_equal(gsc.extract(opened), gsc.extract(png))


def test_overshoot_from_resampling_is_clipped() -> None:
    floats = PIXELS["grey"] / 210 - 0.1
    assert floats.min() < 0 < 1 < floats.max()
    assert_array_equal(gsc.extract(floats), gsc.extract(floats.clip(0, 1)))


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"coding.method": "tree", "pooling.rows": [1, 2]},
        {"coding.method": "fisher", "whitening.method": "pca", "whitening.size": 4},
        {"dictionary.group": "class"},
        {"vector.pca": 5, "vector.bits": 3},
        {"vector.keep": 2},
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_models_and_features_give_a_runs_own_numbers(
    keys: dict[str, Any], photos: Path, cache: Path, tmp_path: Path
) -> None:
    keys = {**SMALL, **keys}
    run = gsc.run("group-image", {"dataset.path": photos, **keys}, output=tmp_path, cache=cache)
    split = pd.read_csv(tmp_path / "split.csv")
    split = split.assign(file=[tmp_path / path for path in split.path])
    train, test = split[split.split == "train"], split[split.split == "test"]

    model = pickle.loads(pickle.dumps(gsc.Model.load(run)))
    scores, vectors = model.decision_function(test.file, n_jobs=2), model.transform(test.file)
    for column, name in enumerate(model.classes_):
        written = np.loadtxt(tmp_path / f"comp1_cls_test_{name}.txt", np.float32, usecols=1)
        assert_array_equal(scores[:, column], written)
    weights = np.load(tmp_path / "model" / "weights.npy")
    assert vectors.shape[1] == model.vector_size == keys.get("vector.pca", vectors.shape[1])
    assert_array_equal(np.c_[model.weights, model.biases], weights)
    assert_allclose(vectors @ model.weights.T + model.biases, scores, atol=1e-5)
    assert {key: model.config[key] for key in keys} == keys
    assert len(model.words) == run.summary["dictionary_size"]
    if (tmp_path / "model" / "words.npy").exists():
        assert_array_equal(model.words, np.load(tmp_path / "model" / "words.npy"))

    arrays = np.stack([np.asarray(Image.open(file)) for file in train.file])
    features = gsc.ImageFeatures("group-image", keys).fit(arrays, train.labels)
    assert_array_equal(pickle.loads(pickle.dumps(features)).transform(test.file), vectors)


def test_predictions_are_the_true_classes(trained: gsc.Results, paths: list[Path]) -> None:
    model = gsc.Model.load(trained.folder / "model")
    assert list(model.classes_) == list(CLASSES)
    assert list(model.predict(paths)) == [path.parent.name for path in paths]
    assert list(model.predict(iter([RGB, paths[-1]]))) == ["diagonal", "vertical"]
    assert list(model.predict(pd.DataFrame({"path": paths[:1]}))) == ["diagonal"]
    assert model.predict([]).shape == (0,)
    with pytest.warns(UserWarning, match="image 1 is too small") as caught:
        assert list(model.predict([RGB, RGB[:5, :5]])) == ["diagonal", None]
    assert caught[0].filename == __file__
    with pytest.warns(UserWarning, match="^image 0 "):
        model.predict([np.full_like(RGB, 128)])


def test_a_model_of_the_first_release_loads(paths: list[Path]) -> None:
    folder = SOURCE / "tests/fixtures/format-1"
    model = gsc.Model.load(folder)
    ranking = json.loads(program("predict", folder, paths[0], "--json"))["images"][0]["classes"]
    printed = {entry["class"]: np.float32(entry["score"]) for entry in ranking}
    assert dict(zip(model.classes_, model.decision_function(paths[:1])[0])) == printed


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_workers_need_only_the_pickle(
    backend: str, trained: gsc.Results, paths: list[Path], tmp_path: Path
) -> None:
    model = gsc.Model.load(shutil.copytree(trained.folder / "model", tmp_path / "model"))
    shutil.rmtree(tmp_path / "model")
    jobs = (joblib.delayed(model.transform)([path], n_jobs=2) for path in paths)
    assert_array_equal(np.vstack(joblib.Parallel(2, backend=backend)(jobs)), model.transform(paths))


def test_descriptors_in_memory_are_read_as_their_files(tmp_path: Path) -> None:
    maps = np.random.default_rng(4).normal(size=(6, 5, 8, 9))
    files = [tmp_path / f"{number}.npy" for number in range(len(maps))]
    for file, values in zip(files, maps):
        np.save(file, values)
    keys = {**SMALL, "descriptor.channels": "first", "pooling.rows": 2}
    features = gsc.ImageFeatures(None, keys, descriptor="npy")
    assert_array_equal(features.fit_transform(maps), features.fit_transform(iter(files)))
    assert_allclose(
        gsc.extract(maps[0], None, {**keys, "descriptor.type": "npy"}), maps[0].reshape(5, -1).T
    )
    with pytest.raises(ValueError, match=r"image 0: .* a row of 5 values"):
        features.transform([np.ones((3, 4))])
    with pytest.raises(ValueError, match="may have their channels first"):
        gsc.ImageFeatures(None, descriptor="npy").fit([np.ones((64, 7, 7))])


@pytest.mark.parametrize(
    ("images", "kind", "cause"),
    [
        ("a.png", TypeError, "put a single image in a list"),
        (RGB, TypeError, "put a single image in a list"),
        (RGB[..., 0], TypeError, "put a single image in a list"),
        (Image.fromarray(RGB), TypeError, "put a single image in a list"),
        ([RGB, "absent é.png"], FileNotFoundError, "absent é.png"),
        ([__file__], ValueError, "test_images.py"),
        (["a\0.png"], ValueError, "null character"),
        (RGB.transpose(2, 0, 1), TypeError, "put a single image in a list"),
        ([None], TypeError, "image 0 must hold real numbers"),
        ([RGB, RGB.T], ValueError, "image 1: the shape is 3 x 72 x 64"),
        ([RGB[:0]], ValueError, "image 0: the shape is 0 x 72 x 3"),
        ([RGB[None]], ValueError, "2 or 3 dimensions"),
        ([RGB * np.nan], ValueError, "image 0: the pixels hold NaN"),
        ([(RGB - 128.0) / 60], ValueError, "scale them to match"),
        ([RGB / 60], ValueError, "scale them to match"),
        ([RGB * 1e4], ValueError, "scale them to match"),
        ([RGB.astype(int) - 128], ValueError, "run from -120 to 127"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isprintable() else "",
)
def test_bad_images_raise_their_cause(
    images: Any,
    kind: type[Exception],
    cause: str,
    trained: gsc.Results,
    capfd: pytest.CaptureFixture[str],
) -> None:
    with pytest.raises(kind, match=cause):
        gsc.Model.load(trained).predict(images)
    assert capfd.readouterr() == ("", "")


def test_bad_models_and_settings_raise_their_cause(trained: gsc.Results, tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match="there is no model"):
        gsc.Model.load(tmp_path / "absent")
    copy = shutil.copytree(trained.folder / "model", tmp_path / "model")
    np.save(copy / "weights.npy", np.load(copy / "weights.npy") * 2)
    with pytest.raises(ValueError, match=r"weights\.npy: damaged"):
        gsc.Model.load(copy)
    with pytest.raises(ValueError, match=r"nearest is 'descriptor\.step'"):
        gsc.extract(RGB, None, {"descriptor.steps": 3})
    with pytest.raises(ValueError, match=r"the stock names are .*group-image"):
        gsc.ImageFeatures("group").fit([RGB])
    with pytest.raises(ValueError, match="needs the images' labels"):
        gsc.ImageFeatures("group-class").fit([RGB])
    with pytest.raises(ValueError, match="no images"):
        gsc.ImageFeatures().fit([])


def test_the_example_goes_from_a_folder_to_a_plot(photos: Path, tmp_path: Path) -> None:
    script = "import runpy, sys; sys.argv.pop(0); runpy.run_path(sys.argv[0], run_name='__main__')"
    output = python(script, SOURCE / "examples/classify_folder.py", photos, tmp_path / "plot.png")
    assert output.endswith("accuracy 1.000\n")
    with Image.open(tmp_path / "plot.png") as plot:
        assert plot.size == (1100, 500)
        assert np.asarray(plot.convert("L")).std() > 10


def test_the_notebook_goes_from_a_folder_to_predictions(photos: Path, tmp_path: Path) -> None:
    notebook = nbformat.read(SOURCE / "examples/photos_to_predictions.ipynb", 4)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    shutil.copytree(photos, tmp_path / "photos")
    shutil.copytree(photos / "vertical", tmp_path / "new")
    settings = next(
        cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", ())
    )
    settings.source += f"\nKEYS = {SMALL}\nLAMBDAS = LAMBDAS[:2]\ngsc._progress.DELAY_SECONDS = 0"
    settings.source = "import gsc._progress\n" + settings.source
    homes = {name: str(tmp_path / name) for name in ("XDG_CACHE_HOME", "IPYTHONDIR")}
    client = nbclient.NotebookClient(notebook, timeout=120)
    client.execute(cwd=str(tmp_path), env={**os.environ, **homes})

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    results = [output.data for output in outputs if "data" in output]
    heatmap = (tmp_path / "out/grid/figures/heatmap.png").read_bytes()
    assert heatmap in [base64.b64decode(data.get("image/png", "")) for data in results]
    assert "<img" in results[0]["text/html"]
    assert any("positives" in data.get("text/html", "") for data in results)
    assert results[-1]["text/html"].count("<td>vertical</td>") == 10
    assert any("\rpoint" in output.get("text", "") for output in outputs)
