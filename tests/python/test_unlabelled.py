"""gsc predict and gsc encode on images without labels, read back by pandas and NumPy."""

import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import gsc
from gsc.__main__ import PROGRAM
from support import CLASSES, SMALL, SOURCE, grating


def command(*arguments: object, given: bytes = b"", status: int = 0) -> tuple[str, str]:
    line = [PROGRAM, *map(str, arguments)]
    done = subprocess.run(line, input=given, capture_output=True, timeout=120, check=False)
    assert done.returncode == status, done.stderr
    return done.stdout.decode(), done.stderr.decode()


def table(*arguments: object, given: bytes = b"") -> pd.DataFrame:
    return pd.read_csv(io.StringIO(command("predict", *arguments, "--csv", given=given)[0]))


@pytest.fixture
def new(paths: list[Path], tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> list[str]:
    """The folder "new" in the working directory, with an image of each class."""
    monkeypatch.chdir(tmp_path)
    Path("new").mkdir()
    names = ["new/a, b.png", "new/b.PNG", "new/é.png"]
    for name, source in zip(names, paths[::10]):
        shutil.copy(source, name)
    return names


def spoil(folder: str) -> list[str]:
    """Adds files that fail at opening, at decoding, and on the model's scale of levels."""
    Path(folder, "a.png").write_text("no image")
    png = bytearray(Path(folder, "b.PNG").read_bytes())
    png[41:200] = bytes(159)
    Path(folder, "c.png").write_bytes(png)
    Image.fromarray(np.float32(np.eye(64) * 1e7 - 1e6)).save(Path(folder, "d.tif"))
    return [f"{folder}/{name}" for name in ("a.png", "c.png", "d.tif")]


def test_a_folder_gives_a_row_of_probabilities_for_each_image(
    trained: gsc.Results, photos: Path, paths: list[Path]
) -> None:
    rows = table(trained.folder, photos)
    assert list(rows.columns) == ["image", "class", *CLASSES]
    assert list(rows["image"]) == list(map(str, paths))
    assert list(rows["class"]) == [path.parent.name for path in paths]
    truth = gsc.Model.load(trained).predict_proba(paths)
    assert_array_equal(rows[list(CLASSES)].to_numpy(np.float32), truth)


@pytest.mark.parametrize(
    ("form", "encoding"),
    [("{}\n", "utf-8"), ('"{}"\r\n\r\n', "utf-8-sig"), (" '{}' \r\n", "utf-16"), ("url", "ascii")],
)
def test_a_list_may_be_saved_in_any_usual_way(
    form: str, encoding: str, trained: gsc.Results, new: list[str]
) -> None:
    urls = (Path(name).absolute().as_uri() + "\n" for name in new)
    text = "".join(urls if form == "url" else map(form.format, new))
    rows = table(trained.folder, new[2], "-", given=text.encode(encoding))
    assert [os.path.relpath(name) for name in rows["image"]] == [new[2], *new]
    assert list(rows["class"]) == ["vertical", *CLASSES]


def test_bad_files_stop_the_command_unless_it_skips_them(
    trained: gsc.Results, new: list[str]
) -> None:
    truth, bad = table(trained.folder, "new"), spoil("new")
    output, said = command("predict", trained.folder, "new", "--csv", status=1)
    assert (output, "--skip-unreadable" in said, bad[0] in said) == ("", True, True)
    assert command("predict", trained.folder, new[0], bad[1], "--json", status=1)[0] == ""

    output, said = command("predict", trained.folder, "new", "gone", "--csv", "--skip-unreadable")
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(output)), truth)
    assert [said.count(name) for name in (*bad, "gone")] == [1, 1, 1, 1]
    output, _ = command("predict", trained.folder, "new", "--json", "--skip-unreadable")
    assert [entry["image"] for entry in json.loads(output)["images"]] == new
    assert "none of" in command("predict", trained.folder, *bad, "--skip-unreadable", status=1)[1]


def test_many_batches_keep_their_order(trained: gsc.Results, new: list[str]) -> None:
    names = [[*new, "gone.png"][n] for n in np.random.default_rng(0).integers(4, size=300)]
    flags = ["--skip-unreadable", "--threads=2", "-"]
    given, kept = "\n".join(names).encode(), [name for name in names if name in new]
    rows = table(trained.folder, *flags, given=given)
    assert list(zip(rows["image"], rows["class"])) == [(n, [*CLASSES][new.index(n)]) for n in kept]
    command("encode", trained.folder, *flags, "-o", "e", given=given)
    model, order = gsc.Model.load(trained), [new.index(name) for name in kept]
    assert Path("e/ids.txt").read_text("utf-8").splitlines() == kept
    assert_array_equal(np.load("e/vectors.npy"), model.transform(new)[order])
    assert_array_equal(np.load("e/scores.npy"), model.decision_function(new)[order])


def test_several_labels_give_the_classes_that_are_found(cache: Path, new: list[str]) -> None:
    random, rows = np.random.default_rng(0), ["image,labels"]
    for number in range(60):
        kind = [*CLASSES][number % 3]
        Image.fromarray(grating(kind, random)).save(f"{number}.png")
        rows.append(f"{number}.png," + ["=1+1;slant", "=1+1", ""][number % 3])
    Path("labels.csv").write_text("\n".join(rows))
    run = gsc.run("hkmeans", {"dataset.path": "labels.csv", **SMALL}, output="run", cache=cache)
    shutil.copy(new[1], "@x.png")
    found = table(run.folder, new[0], "@x.png", new[2]).fillna("")
    assert list(found.columns) == ["image", "class", "'=1+1", "slant"]
    assert found["image"][1] == "'@x.png"
    labels = [sorted(cell.lstrip("'").split(";")) for cell in found["class"]]
    assert labels == [["=1+1", "slant"], ["=1+1"], [""]]
    assert found["class"][1] == "'=1+1"


def test_a_model_without_calibration_gives_scores_and_says_so(new: list[str]) -> None:
    folder = SOURCE / "tests/fixtures/format-1"
    Image.new("L", (2, 2)).save("new/ÿ.png")
    output, said = command("predict", folder, "new", "--csv")
    rows = pd.read_csv(io.StringIO(output), index_col="image")
    assert "no probabilities" in said
    assert list(rows.columns) == ["class", *(f"{name} score" for name in CLASSES)]
    truth = gsc.Model.load(folder).decision_function(new)
    assert_array_equal(rows.iloc[:3, 1:].to_numpy(np.float32), truth)
    assert list(rows["class"][:3]) == [[*CLASSES][best] for best in truth.argmax(axis=1)]
    assert rows.iloc[3].isna().all()


def test_encode_tells_images_from_a_data_set(
    trained: gsc.Results, photos: Path, paths: list[Path], new: list[str]
) -> None:
    def ids(*arguments: object, name: str = "ids.txt") -> list[str]:
        command("encode", trained.folder, *arguments, "-o", "e")
        return Path("e", name).read_text("utf-8").splitlines()

    assert ids("new") == ids(*new) == new
    assert ids(new[1], "--bytes") == new[1:2]
    assert json.loads(Path("e/encoding.json").read_text())["images"] == {"unlabelled": 1}
    assert Path("e/vectors.bin").stat().st_size > 0
    for _ in range(2):
        assert "3 vectors" in command("encode", trained.folder, "new", "-o", "new/e")[0]
    assert ids(photos, "--unlabelled") == list(map(str, paths))
    assert len(ids(photos, name="test_ids.txt")) == 6
    Path("new/notes.txt").write_text("These are new.")
    assert "--unlabelled" in command("encode", trained.folder, "new", "-o", "e", status=1)[1]


@pytest.mark.parametrize(
    ("arguments", "given", "status", "cause"),
    [
        ("predict -", b"\n", 1, "no image"),
        ("predict - --skip-unreadable", b"a.png\ncaf\xe9.png", 1, "standard input:2: this is not"),
        ("predict new --csv --top=1", b"", 2, "--top"),
        ("encode new --split=test -o e", b"", 2, "need a data set"),
        ("encode new -o new", b"", 2, "choose another -o"),
    ],
)
@pytest.mark.usefixtures("new")
def test_mistakes_are_named(
    arguments: str, given: bytes, status: int, cause: str, trained: gsc.Results
) -> None:
    name, *rest = arguments.split()
    assert cause in command(name, trained.folder, *rest, given=given, status=status)[1]


def test_the_manuals_lines_find_similar_images(
    trained: gsc.Results, photos: Path, new: list[str], capsys: pytest.CaptureFixture[str]
) -> None:
    command("encode", trained.folder, photos, "--unlabelled", "-o", "vectors")
    manual = (SOURCE / "docs/commands.md").read_text("utf-8")
    exec(re.findall(r"Finding similar images.*?```python\n(.*?)```", manual, re.S)[0], {})
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 5
    assert all("/diagonal/" in line and "/0.png" not in line for line in lines)
