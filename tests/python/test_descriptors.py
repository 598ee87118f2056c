"""The three ways in for a user's own work: descriptors, vectors, and their folder from Python."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageOps

import gsc
from support import SMALL, SOURCE


def feature_map(image):
    """Signed products of the gradients, in 4 x 4 cells."""
    dy, dx = np.gradient(image.mean(axis=2) / 20)
    planes = np.stack([dx * dx - 1, dy * dy - 1, dx * dy, dx, dy, dx * dx - dy * dy], axis=-1)
    return planes.reshape(4, 16, 4, 18, 6).mean(axis=(1, 3)).astype(np.float32)


def maps(images):
    return [feature_map(image) for image in images]


def array_of(folder, path):
    return folder / path.parent.name / f"{path.stem}.npy"


@pytest.fixture(scope="module")
def arrays(photos, tmp_path_factory):
    folder = tmp_path_factory.mktemp("arrays")
    gsc.save_descriptors(photos, maps, folder, batch_size=7)
    return folder


@pytest.fixture
def own(photos, arrays, tmp_path):
    """Copies that a test may change."""
    return shutil.copytree(photos, tmp_path / "p"), shutil.copytree(arrays, tmp_path / "a")


def run(photos, arrays, tmp_path, **keys):
    keys = {name.replace("_", ".", 1): value for name, value in keys.items()}
    keys |= {"dataset.path": photos, "descriptor.type": "npy", "descriptor.path": arrays}
    gsc.run("group-image", SMALL | keys, output=tmp_path / "run", cache=tmp_path / "cache")
    return json.loads((tmp_path / "run/result.json").read_text())


def test_each_image_gets_the_array_of_its_pixels(arrays, paths):
    assert len(list(arrays.rglob("*.npy"))) == len(paths)
    for path in paths:
        wanted = feature_map(np.asarray(Image.open(path)))
        np.testing.assert_array_equal(np.load(array_of(arrays, path)), wanted)


def test_images_come_upright_and_in_colour(own, tmp_path):
    photos, _ = own
    exif = Image.Exif()
    exif[0x112] = 6
    Image.open(photos / "vertical/0.png").convert("L").save(photos / "vertical/t.jpg", exif=exif)
    gsc.save_descriptors(photos, lambda images: images, tmp_path / "new")
    wanted = ImageOps.exif_transpose(Image.open(photos / "vertical/t.jpg")).convert("RGB")
    np.testing.assert_allclose(np.load(tmp_path / "new/vertical/t.npy"), wanted, atol=1)


def test_a_run_has_the_data_and_the_pictures_of_its_images(photos, arrays, trained, tmp_path):
    result = run(photos, arrays, tmp_path)
    assert result["map"] == 1
    assert result["data"] == json.loads((trained.folder / "result.json").read_text())["data"]
    words = json.loads((tmp_path / "run/details.json").read_text())["words"]
    assert all(word["patches"] for word in words) and words
    assert "Top-ranked" in (tmp_path / "run/pictures.html").read_text()
    assert str(arrays) not in (tmp_path / "run/model/model.json").read_text()


@pytest.mark.parametrize(("pooling", "pool"), [("norm", np.mean), ("max", np.max)])
def test_pooling_without_coding_keeps_the_signs(photos, arrays, paths, tmp_path, pooling, pool):
    keys = {"coding_method": "none", "pooling_method": pooling, "pooling_rows": [1, 2]}
    run(photos, arrays, tmp_path, svm_folds=2, **keys)
    given = [np.load(array_of(arrays, path)) for path in paths]
    wanted = np.array([np.r_[tuple(pool(p, (0, 1)) for p in (m, m[:2], m[2:]))] for m in given])
    assert (wanted < 0).any()
    wanted /= np.linalg.norm(wanted, axis=1, keepdims=True)
    np.testing.assert_allclose(gsc.Model.load(tmp_path / "run").transform(given), wanted, atol=1e-6)


def test_a_vector_is_used_as_it_is(photos, paths, tmp_path):
    def vectors(images):
        return np.mean(maps(images), axis=(1, 2)).astype(np.float16)

    gsc.save_descriptors(photos, vectors, tmp_path / "v")
    run(photos, tmp_path / "v", tmp_path, coding_method="none", vector_normalise="none")
    given = list(vectors([np.asarray(Image.open(path)) for path in paths]))
    model = gsc.Model.load(tmp_path / "run")
    np.testing.assert_array_equal(model.transform(given), np.float32(given))
    assert list(model.predict(given)) == [path.parent.name for path in paths]
    with pytest.raises(TypeError, match="put a single image in a list"):
        model.predict(given[0])


def test_every_half_precision_number_is_read_exactly(tmp_path):
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    halves = halves[np.isfinite(halves)]
    for order in "<>":
        np.save(tmp_path / "h.npy", halves.astype(f"{order}f2"))
        read = gsc.extract(tmp_path / "h.npy", None, {"descriptor.type": "npy"})
        assert read.tobytes() == halves.astype(np.float32).tobytes()


def test_it_resumes_and_leaves_no_half_file(own, tmp_path):
    photos, _ = own
    folder, seen = tmp_path / "new", []

    def counting(images):
        seen.append(len(images))
        if seen == [1, 8, 8]:
            raise KeyboardInterrupt
        return maps(images)

    with pytest.raises(KeyboardInterrupt):
        gsc.save_descriptors(photos, counting, folder, batch_size=8)
    written = sorted(folder.rglob("*.npy"))
    assert [np.load(path).shape for path in written] == [(4, 4, 6)] * 9
    written[3].write_bytes(written[3].read_bytes()[:-4])
    changed = photos / written[5].relative_to(folder).with_suffix(".png")
    ImageOps.invert(Image.open(changed)).save(changed)
    seen.clear()
    gsc.save_descriptors(photos, counting, folder, batch_size=100)
    assert seen == [1, 21 + 2]
    np.testing.assert_array_equal(np.load(written[5]), feature_map(np.asarray(Image.open(changed))))


def test_no_arrays_are_mixed_or_overwritten(own):
    photos, arrays = own
    before = (arrays / "vertical/0.npy").read_bytes()
    with pytest.raises(ValueError, match="another array"):
        gsc.save_descriptors(photos, lambda images: [1.01 * m for m in maps(images)], arrays)
    (arrays / ".images.json").unlink()
    with pytest.raises(ValueError, match="holds other arrays"):
        gsc.save_descriptors(photos, maps, arrays)
    assert (arrays / "vertical/0.npy").read_bytes() == before


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda images: maps(images)[1:], "which is 1, but gave 0"),
        (lambda images: None, "but gave NoneType"),
        (lambda images: np.zeros(len(images)), r"has the shape \(\)"),
        (lambda images: np.full((len(images), 3), np.nan), "holds NaN"),
    ],
)
def test_a_wrong_result_is_named_and_not_saved(photos, tmp_path, function, message):
    with pytest.raises(ValueError, match=message):
        gsc.save_descriptors(photos, function, tmp_path)
    assert not list(tmp_path.rglob("*.npy"))


def test_all_bad_arrays_are_named_before_the_work(own, tmp_path):
    photos, arrays = own
    (arrays / "vertical/1.npy").unlink()
    np.save(arrays / "vertical/2.npy", np.ones((4, 4, 5)))
    np.save(arrays / "vertical/3.npy", np.full((4, 4, 6), np.inf))
    ImageOps.invert(Image.open(photos / "vertical/4.png")).save(photos / "vertical/4.png")
    with pytest.raises(RuntimeError) as caught:
        run(photos, arrays, tmp_path)
    for name, cause in [(1, "No such"), (2, "5 channels"), (3, "infinite"), (4, "stale")]:
        lines = str(caught.value).splitlines()
        assert any(f"vertical/{name}.npy" in line and cause in line for line in lines), lines
    assert not list(tmp_path.glob("cache/*/*"))
    with pytest.raises(RuntimeError, match="no folder of arrays"):
        run(photos, tmp_path / "absent", tmp_path)


def test_without_a_record_the_times_tell_what_is_stale(own, tmp_path):
    photos, arrays = own
    later = (arrays / "vertical/4.npy").stat().st_mtime + 100
    os.utime(photos / "vertical/4.png", (later, later))
    assert run(photos, arrays, tmp_path)["map"] == 1
    (arrays / ".images.json").unlink()
    with pytest.raises(RuntimeError, match=r"vertical/4\.npy is stale"):
        run(photos, arrays, tmp_path)


def test_the_example_gives_the_networks_own_tokens(photos, paths, tmp_path):
    """scripts/test-network runs this. The README's test command leaves PyTorch out."""
    torch = pytest.importorskip("torch")
    from transformers import AutoImageProcessor, AutoModel

    for path in paths[::3]:
        (tmp_path / "few" / path.parent.name).mkdir(parents=True, exist_ok=True)
        shutil.copy(path, tmp_path / "few" / path.parent.name)
    example = SOURCE / "examples/network_descriptors.py"
    subprocess.run([sys.executable, example, tmp_path / "few", tmp_path / "out"], check=True)

    name = "facebook/dinov2-small"
    inputs = AutoImageProcessor.from_pretrained(name)(
        Image.open(paths[0]),
        size={"height": 224, "width": 224},
        do_center_crop=False,
        return_tensors="pt",
    )
    with torch.no_grad():
        tokens = AutoModel.from_pretrained(name)(**inputs).last_hidden_state[0].numpy()
    for part, wanted in [("class", tokens[0]), ("patches", tokens[1:].reshape(16, 16, -1))]:
        np.testing.assert_allclose(
            np.load(array_of(tmp_path / "out" / part, paths[0])), wanted, atol=0.05
        )
    result = run(tmp_path / "few", tmp_path / "out/patches", tmp_path)
    assert result["config"]["descriptor.size"] == 384
