"""Finished folders, against what pandas reads from their files."""

import base64
import json
import pickle
import re
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import gsc
from support import CLASSES, SMALL, SOURCE, program

STORED = SOURCE / "tests/fixtures/release-0.2.0"


def assert_tables_are_the_files(sweep: gsc.Results) -> None:
    tables = {"summary": sweep.summary, "sweep": sweep.points, "ap": sweep.classes}
    for name, rows in {**tables, "differences": sweep.differences}.items():
        truth = pd.read_csv(sweep.folder / f"{name}.csv")
        assert_frame_equal(pd.DataFrame(rows), truth, check_dtype=False)


@pytest.fixture(scope="module")
def sweep(photos: Path, cache: Path, tmp_path_factory: pytest.TempPathFactory) -> gsc.Results:
    experiment = {
        "curves": [
            {"name": "tree", "config": "hkmeans"},
            {"name": "group", "config": "group-image", "vary": {"coding.lambda": (0.02, 0.04)}},
            {"name": "left out", "config": "l1"},
        ]
    }
    places: dict[str, Any] = {"output": tmp_path_factory.mktemp("sweep"), "cache": cache}
    keys = {"dataset.path": photos, **SMALL}
    return gsc.sweep(experiment, keys, baseline="tree", curve=["tree", "group"], **places)


def test_a_sweep_takes_an_experiment_and_a_baseline(sweep: gsc.Results) -> None:
    assert [(row["curve"], row["baseline"]) for row in sweep.summary] == [
        ("tree", 1),
        ("group", 0),
        ("group", 0),
    ]
    assert repr(sweep).splitlines()[2].split()[:2] == ["curve", "mean"]
    assert_tables_are_the_files(sweep)
    assert_tables_are_the_files(pickle.loads(pickle.dumps(gsc.load(sweep))))


def test_results_show_briefly(sweep: gsc.Results, trained: gsc.Results) -> None:
    for results, word in ((sweep, "tree"), (trained, "diagonal")):
        assert word in repr(results)
        assert len(repr(results)) < 800
        page = results._repr_html_()
        shown = [base64.b64decode(png) for png in re.findall(r'base64,(.*?)"', page)]
        assert page.count("<tr>") == 4
        assert len(shown) == 3
        assert set(shown) <= {file.read_bytes() for file in results.folder.glob("figures/*.png")}
    assert max(map(len, repr(sweep.points).splitlines())) <= 100


def test_a_run_gives_its_classes_and_one_point(trained: gsc.Results) -> None:
    run = gsc.load(str(trained.folder))
    classes = pd.DataFrame(run.classes).set_index("class")
    assert list(classes.index) == list(CLASSES)
    assert (list(classes["ap"]), list(classes["positives"])) == ([1, 1, 1], [2, 2, 2])
    assert list(pd.DataFrame(run.points)["map"]) == [1]
    assert run.differences == []
    assert run.table("confusion")[0]["diagonal"] == 2
    with pytest.raises(KeyError, match="confusion"):
        run.table("tuning")


def test_names_stay_text(photos: Path, cache: Path, tmp_path: Path) -> None:
    names = ["007", "1e3", "<b>$", "=a"]
    for name, source in zip(names, [*CLASSES, "vertical"]):
        shutil.copytree(photos / source, tmp_path / "data" / name)
    curves = [{"name": "01", "config": "hkmeans"}, {"name": "-2", "config": "l1"}]
    keys = {"dataset.path": tmp_path / "data", **SMALL}
    sweep = gsc.sweep({"curves": curves}, keys, output=tmp_path / "out", cache=cache)
    for rows in (sweep, sweep.summary):
        assert [row["curve"] for row in rows] == ["01", "-2"]
    assert set(names) < set(sweep.classes[0])
    assert {row["class"] for row in sweep.table("class-differences")} == set(names)
    run = gsc.load(sweep.folder / sweep[0]["point"])
    assert [(row["class"], row["positives"]) for row in run.classes] == [(n, 2) for n in names]
    assert "&lt;b&gt;" in run._repr_html_()


def test_earlier_releases_folders_open(tmp_path: Path) -> None:
    sweep = gsc.load(STORED)
    assert_tables_are_the_files(sweep)
    assert [row["chosen"] for row in sweep.table("tuning")] == [1, 0]
    assert gsc.load(STORED / sweep[0]["point"]).classes[0]["positives"] == 1

    first = SOURCE / "tests/fixtures/format-1"
    result = json.loads((first / "result.json").read_text())
    assert {row["class"]: row["ap"] for row in gsc.load(first).classes} == result["ap"]
    point = json.loads((first / "sweep.json").read_text())["curves"][0]["points"][0]
    shutil.copytree(first, tmp_path / point, ignore=shutil.ignore_patterns("sweep.json"))
    shutil.copy(first / "sweep.json", tmp_path)
    sweep = gsc.load(tmp_path)
    assert [row["mean"] for row in sweep.summary] == pytest.approx([result["map"]], abs=1e-6)
    assert "size" in sweep.figures
    assert sorted(path.name for path in tmp_path.iterdir()) == [point, "sweep.json"]


def test_a_report_on_several_folders_opens(trained: gsc.Results, tmp_path: Path) -> None:
    program("report", f"a={trained.folder}", f"b={trained.folder}", "-o", tmp_path)
    assert [row["curve"] for row in gsc.load(tmp_path)] == ["a", "b"]


def test_other_folders_are_refused(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match="no finished run"):
        gsc.load(tmp_path)
    for content, cause in (('{"format": 99}', "newer gsc"), ("{", "damaged")):
        (tmp_path / "sweep.json").write_text(content)
        with pytest.raises(ValueError, match=cause):
            gsc.load(tmp_path)


def test_a_sweep_takes_every_flag_of_the_command() -> None:
    flags = set(re.findall(r"^ +(?:-\w, )?--([\w-]+)", program("sweep", "--help"), re.M))
    ours = {name.replace("_", "-") for name in gsc.sweep.__kwdefaults__ or ()}
    assert flags - ours == {"help", "json", "progress", "quiet", "threads", "version"}


def test_a_sweep_goes_on_in_steps(photos: Path, cache: Path, tmp_path: Path) -> None:
    keys = {"dataset.path": photos, **SMALL, "tree.depth": [1, 2]}
    places: dict[str, Any] = {"output": tmp_path / "out", "cache": cache}
    plan = gsc.sweep("hkmeans", keys, dry_run=True, slurm=True, sbatch="--mem=1G", **places)
    assert "--mem=1G" in repr(plan)
    assert (plan, (tmp_path / "out").exists()) == ([], False)
    half = gsc.sweep("hkmeans", keys, until="classify", shard="1/2", **places)
    assert [row["status"] for row in half] == ["until classify", "unfinished"]
    whole = gsc.sweep("hkmeans", keys, until="classify", **places)
    tested = gsc.sweep(whole, test_best=True, cache=cache)
    assert [not np.isnan(row["map"]) for row in tested] == [row["best"] == 1 for row in whole]
