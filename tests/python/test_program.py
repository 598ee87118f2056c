import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gsc
from support import CLASSES, SMALL, python


def test_a_run_is_a_table_of_its_classes(trained: gsc.Results) -> None:
    table = pd.DataFrame(pickle.loads(pickle.dumps(trained)))
    assert list(table["class"]) == list(CLASSES)
    pd.testing.assert_frame_equal(table, pd.read_csv(trained.folder / "ap.csv"))
    assert trained.summary["map"] == 1


def test_values_arrive_as_they_were_given(photos: Path, cache: Path, tmp_path: Path) -> None:
    names = ['12" pizza, hot', "[it's] 14\""]
    for name, source in zip(names, CLASSES):
        shutil.copytree(photos / source, tmp_path / "-data" / name)
    keys = {
        "dataset.path": str(tmp_path / "-data"),
        "dataset.classes": names,
        "dataset.label_separator": "'\",",
        "svm.c": [1, 5e-5],
        "svm.retrain": True,
    }
    output = tmp_path / "run"
    run = gsc.run("hkmeans", {**keys, **SMALL}, output=output, cache=cache, until="classify")
    assert {key: run.summary["config"][key] for key in keys} == keys
    assert [row["class"] for row in run if np.isnan(row["ap"])] == names

    grid = {**{key: [value] for key, value in keys.items()}, "svm.c": [[1, 5e-5], [4]], **SMALL}
    sweep = gsc.sweep("hkmeans", grid, output=tmp_path / "sweep", cache=cache, until="classify")
    assert [row["svm.c"] for row in sweep] == [[1, 5e-5], [4]]
    config = json.loads((sweep.folder / sweep[0]["point"] / "result.json").read_text())["config"]
    assert {key: config[key] for key in keys} == keys


def test_a_sweep_is_a_table_of_its_points(
    photos: Path, cache: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    grid = {"dataset.path": photos, "coding.lambda": "log:0.02:0.08:2", "seed": np.arange(2)}
    sweep = gsc.sweep("group-image", {**grid, **SMALL}, cache=cache, n_jobs=1)
    table = pd.DataFrame(sweep)
    assert sweep.folder == tmp_path / "out/group-image-sweep"
    points = sorted(zip(table["coding.lambda"], table["seed"]))
    assert points == [(0.02, 0), (0.02, 1), (0.08, 0), (0.08, 1)]
    pd.testing.assert_frame_equal(table, pd.read_csv(sweep.folder / "sweep.csv"), check_dtype=False)


def test_a_list_for_a_key_that_takes_one_is_one_value(
    photos: Path, cache: Path, tmp_path: Path
) -> None:
    lists = {
        "pooling.rows": [1, 2],
        "pooling.columns": [1, 2],
        "svm.c": [1, 4],
        "descriptor.scales": [1, 0.5],
        "dataset.classes": ["diagonal", "vertical"],
    }
    keys = {**lists, **SMALL, "dataset.path": photos, "seed": [0, 1]}
    sweep = gsc.sweep("hkmeans", keys, output=tmp_path, cache=cache, until="sample")
    assert [row["seed"] for row in sweep] == [0, 1]
    config = json.loads((sweep.folder / sweep[0]["point"] / "result.json").read_text())["config"]
    assert {key: config[key] for key in lists} == lists


def test_the_program_chooses_the_folder(
    photos: Path, cache: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    keys = {"dataset.path": photos, **SMALL}
    Path("e.yaml").write_text("curves: [{name: tree, config: hkmeans}]")
    assert gsc.run("hkmeans", keys, cache=cache, until="sample").folder == tmp_path / "out/hkmeans"
    assert gsc.sweep("e.yaml", keys, cache=cache, until="sample").folder == tmp_path / "out/e"
    assert gsc.sweep("out/e", cache=cache).folder == tmp_path / "out/e"


def test_failures_and_warnings_carry_the_programs_words(
    photos: Path, cache: Path, tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    with pytest.raises(ValueError, match=r"^tree\.depth must be a whole number"):
        gsc.run("hkmeans", {"tree.depth": 0.5}, output=tmp_path, cache=cache)
    with pytest.raises(TypeError, match="seed must be text, a number"):
        gsc.run("hkmeans", {"seed": None}, output=tmp_path, cache=cache)
    with pytest.raises(RuntimeError, match="no data set at"):
        gsc.run("hkmeans", {"dataset.path": tmp_path / "absent"}, output=tmp_path, cache=cache)
    assert capsys.readouterr() == ("", "")
    keys = {"dataset.path": photos}
    with pytest.warns(UserWarning, match="^the tree has"):
        gsc.run("hkmeans", keys, output=tmp_path, cache=cache, until="tree", verbose=True)
    assert "results are in" in capsys.readouterr().err


def test_the_command_starts_without_numpy() -> None:
    script = """
        import sys, gsc.__main__
        assert "numpy" not in sys.modules
        gsc.__main__.main()
    """
    assert python(script, "--version") == f"gsc {gsc.__version__}\n"
