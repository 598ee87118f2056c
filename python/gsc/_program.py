"""Runs and sweeps, through the gsc program."""

from __future__ import annotations

import csv
import json
import math
import os
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Container, Iterable
from pathlib import Path
from typing import Any

from .__main__ import PROGRAM
from ._arguments import Overrides, PathLike, assignments, flatten, is_list, threads_for, value_text

_USAGE_STATUS = 2


class Results(list[dict[str, Any]]):
    """A list of rows, which `pandas.DataFrame` reads. It also serves as the path of its folder.

    Attributes
    ----------
    folder : The output folder.
    summary : The content of a run's result.json, or of a sweep's sweep.json.
    """

    def __init__(self, rows: Iterable[dict[str, Any]], folder: Path, summary: dict[str, Any]):
        super().__init__(rows)
        self.folder = folder
        self.summary = summary

    def __fspath__(self) -> str:
        return str(self.folder)


def _ask(arguments: list[str], verbose: bool = False) -> tuple[int, dict[str, Any]]:
    """Runs the program, and returns its status and answer. It never outlives this call."""
    said = []
    with (
        tempfile.TemporaryFile() as answer,
        subprocess.Popen(
            [PROGRAM, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=answer,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as child,
    ):
        try:
            for line in child.stderr or ():
                said.append(line)
                if verbose:
                    sys.stderr.write(line)
            status = child.wait()
        except BaseException:
            child.kill()
            child.wait()
            raise
        answer.seek(0)
        try:
            return status, json.load(answer)
        except ValueError:
            ending = f"signal {-status}" if status < 0 else f"status {status}"
            raise RuntimeError(f"{''.join(said)}gsc {arguments[0]} ended with {ending}") from None


def _start(
    command: str, flags: dict[str, Any], arguments: list[str], n_jobs: int | None, verbose: bool
) -> Path:
    """Returns the folder that the command wrote."""
    flags = {**flags, "threads": None if n_jobs is None else str(threads_for(n_jobs))}
    options = ["--json"] if verbose else ["--json", "--quiet"]
    for flag, values in flags.items():
        for value in values if isinstance(values, list) else [values]:
            options += [] if value is None else [f"--{flag}={os.fsdecode(value)}"]
    status, answer = _ask([command, *options, "--", *arguments], verbose)
    for warning in answer["warnings"]:
        warnings.warn(warning, stacklevel=3)
    if status:
        raise (ValueError if status == _USAGE_STATUS else RuntimeError)("\n".join(answer["errors"]))
    return Path(flags["output"] or answer["folder"]).absolute()  # JSON holds only UTF-8 names


def _read_json(path: Path) -> dict[str, Any]:
    content: dict[str, Any] = json.loads(path.read_bytes())
    return content


def _ap(summary: dict[str, Any], kind: str, name: str) -> float:
    value = summary.get(kind, {}).get(name)
    return math.nan if value is None else float(value)


def run(
    config: PathLike,
    overrides: Overrides | None = None,
    *,
    output: PathLike | None = None,
    cache: PathLike | None = None,
    until: str | None = None,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Results:
    """Does `gsc run`, and returns a row for each class with its "ap", "ap_area" and "val_ap".

    The result's `summary` has every figure, such as "map". `Model.load` takes the result too.
    A bad setting raises ValueError, and any other failure raises RuntimeError.

    Parameters
    ----------
    config : A stock config's name, such as "hkmeans", or a YAML file.
    overrides : Keys to change, such as {"dataset.path": "photos", "svm.c": [1, 4]}.
    output : The folder to write. The default is out/NAME, after the config.
    cache : The folder of the stage cache. The default is the program's.
    until : The last stage to run.
    n_jobs : The number of threads. The default is the program's, which is every core.
    verbose : Shows the program's progress on sys.stderr.
    """
    flags = {"output": output, "cache": cache, "until": until}
    folder = _start("run", flags, [os.fsdecode(config), *assignments(overrides)], n_jobs, verbose)
    summary = _read_json(folder / "result.json")
    rows = (
        {"class": name, **{kind: _ap(summary, kind, name) for kind in ("ap", "ap_area", "val_ap")}}
        for name in summary.get("ap") or summary.get("val_ap", ())
    )
    return Results(rows, folder, summary)


def _is_range(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"(log|lin)(:[\w.+-]+){3}", value))


def _axes(grid: Overrides | None, list_keys: Container[str] = ()) -> list[str]:
    """For each of `list_keys`, a list that holds no list and no range is one value."""
    texts = []
    for key, given in flatten(grid).items():
        values = list(given) if is_list(given) else [given]
        if (
            key in list_keys
            and is_list(given)
            and not any(is_list(v) or _is_range(v) for v in values)
        ):
            values = [values]
        if not values:
            raise ValueError(f"{key} has no values to try")
        texts.append(
            f"{key}=" + ",".join(v if _is_range(v) else value_text(key, v) for v in values)
        )
    return texts


def _cell(text: str) -> Any:
    if re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", text):
        return int(text) if text.lstrip("-").isdigit() else float(text)
    return text or math.nan


def _point_row(cells: dict[str, str], folder: Path) -> dict[str, Any]:
    """A point's keys come from its result, where lists and text keep their types."""
    result = folder / cells["point"] / "result.json"
    config = _read_json(result)["config"] if result.exists() else {}
    row = {name: config.get(name, _cell(text)) for name, text in cells.items()}
    return {**row, "curve": cells["curve"]}


def sweep(
    config: PathLike,
    overrides: Overrides | None = None,
    *,
    output: PathLike | None = None,
    cache: PathLike | None = None,
    tune: Overrides | None = None,
    until: str | None = None,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Results:
    """Does `gsc sweep`, and returns a row for each point with the columns of sweep.csv.

    Parameters
    ----------
    config : A stock config's name, a config or experiment file, or an earlier sweep's folder.
    overrides : For each key, one value, a list of values to try, or a range such as
        "log:0.01:0.16:5". If the key takes a list, such as "pooling.rows", a list is one value, as
        in `run`. Several values are then a list of lists: {"svm.c": [[1], [4, 16]]}.
    output : The folder to write. The default is the program's.
    tune : Keys to choose on val for each setting, with values in the same forms. Here every
        list holds candidates, so a pyramid goes inside another list.
    cache, until, n_jobs, verbose : See `run`.
    """
    _, defaults = _ask(["sweep", "--help", "--json"])
    axes = _axes(overrides, [key for key, value in defaults.items() if isinstance(value, list)])
    flags = {"output": output, "cache": cache, "until": until, "tune": _axes(tune)}
    folder = _start("sweep", flags, [os.fsdecode(config), *axes], n_jobs, verbose)
    with open(folder / "sweep.csv", encoding="utf-8-sig", newline="") as file:
        rows = [_point_row(cells, folder) for cells in csv.DictReader(file)]
    return Results(rows, folder, _read_json(folder / "sweep.json"))
