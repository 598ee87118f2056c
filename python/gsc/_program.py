"""Runs and sweeps, through the gsc program."""

from __future__ import annotations

import functools
import json
import os
import re
import select
import subprocess
import tempfile
import warnings
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any

from .__main__ import PROGRAM
from ._arguments import Overrides, PathLike, assignments, flatten, is_list, threads_for, value_text
from ._progress import POLL_SECONDS, Progress
from ._results import Results, load

_USAGE_STATUS = 2


def _lines(pipe: IO[bytes], progress: Progress) -> Iterator[str]:
    """Keeps the bar's clock going while the program is silent."""
    rest = b""
    waiter = select.poll()
    waiter.register(pipe)
    while True:
        if waiter.poll(1000 * POLL_SECONDS):
            chunk = os.read(pipe.fileno(), 1 << 16)
            if not chunk:
                return
            *lines, rest = (rest + chunk).split(b"\n")
            yield from (line.decode(errors="replace") + "\n" for line in lines)
        progress.draw()


def _ask(command: str, arguments: list[str], verbose: bool = False) -> tuple[int, dict[str, Any]]:
    """Runs the program, and returns its status and answer. It never outlives this call."""
    said = []
    with (
        Progress(command) as progress,
        tempfile.TemporaryFile() as answer,
        subprocess.Popen(
            [PROGRAM, command, "--json", "--progress", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=answer,
            stderr=subprocess.PIPE,
        ) as child,
    ):
        try:
            assert child.stderr
            for line in _lines(child.stderr, progress):
                if step := re.fullmatch(r"progress (\d+) (\d+) (.*)\n", line):
                    progress.step = step[3], int(step[1]), int(step[2])
                    continue
                said.append(line)
                if verbose:
                    progress.write(line)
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
            raise RuntimeError(f"{''.join(said)}gsc {command} ended with {ending}") from None


@functools.cache
def key_defaults() -> Mapping[str, Any]:
    return _ask("run", ["--help"])[1]


def _start(
    command: str, flags: dict[str, Any], arguments: list[str], n_jobs: int | None, verbose: bool
) -> Results:
    """A flag's value is a switch, a text or a list of texts."""
    threads = None if n_jobs is None else str(threads_for(n_jobs))
    options = []
    for flag, values in {**flags, "threads": threads, "quiet": not verbose}.items():
        for value in values if is_list(values) else [values]:
            if value is not None and value is not False:
                options.append(f"--{flag}" + ("" if value is True else f"={os.fsdecode(value)}"))
    status, answer = _ask(command, [*options, "--", *arguments], verbose)
    for warning in answer["warnings"]:
        warnings.warn(warning, stacklevel=3)
    if status:
        raise (ValueError if status == _USAGE_STATUS else RuntimeError)("\n".join(answer["errors"]))
    folder = answer["folder"] or ""
    if "\ufffd" in folder:  # JSON holds only UTF-8 names
        folder = os.fsdecode(flags["output"] or folder)
    folder = Path(folder).absolute()
    results = Results(folder) if flags["dry-run"] or flags.get("slurm") else load(folder)
    results.text = answer["text"]
    return results


def run(
    config: PathLike,
    overrides: Overrides | None = None,
    *,
    output: PathLike | None = None,
    cache: PathLike | None = None,
    until: str | None = None,
    dry_run: bool = False,
    kernel: str | None = None,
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
    dry_run : Runs nothing. The result has no rows, and its `text` says what would run.
    kernel : The CPU kernel: "auto", "portable", "avx2" or "avx512".
    n_jobs : The number of threads. The default is the program's, which is every core.
    verbose : Shows the program's messages on sys.stderr.
    """
    flags = {"output": output, "cache": cache, "until": until, "dry-run": dry_run, "kernel": kernel}
    return _start("run", flags, [os.fsdecode(config), *assignments(overrides)], n_jobs, verbose)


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


def _plain(value: Any) -> Any:
    """What JSON can hold of a path, a NumPy value or a range."""
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if is_list(value):
        return list(value)
    raise TypeError(f"an experiment holds text, numbers, paths, lists and dicts, not {value!r}")


def _experiment_file(experiment: Mapping[str, Any], folder: str) -> Path:
    """JSON is YAML too. A config's path must no longer start from the file's folder."""
    fields = json.loads(json.dumps(dict(experiment), default=_plain))
    for curve in fields.get("curves", ()):
        if isinstance(curve, dict) and os.path.isfile(str(curve.get("config"))):
            curve["config"] = os.path.abspath(curve["config"])
    path = Path(folder, "experiment.yaml")
    path.write_text(json.dumps(fields, ensure_ascii=False, indent=1), "utf-8")
    return path


def sweep(
    config: PathLike | Mapping[str, Any],
    overrides: Overrides | None = None,
    *,
    output: PathLike | None = None,
    cache: PathLike | None = None,
    tune: Overrides | None = None,
    baseline: str | None = None,
    curve: str | Iterable[str] | None = None,
    until: str | None = None,
    test_best: bool = False,
    dry_run: bool = False,
    shard: str | None = None,
    slurm: bool = False,
    sbatch: str | Iterable[str] | None = None,
    kernel: str | None = None,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Results:
    """Does `gsc sweep`, and returns a row for each point with the columns of sweep.csv.

    Parameters
    ----------
    config : A stock config's or experiment's name, a config or experiment file, a dict with the
        fields of an experiment file, or an earlier sweep or its folder.
    overrides : For each key, one value, a list of values to try, or a range such as
        "log:0.01:0.16:5". If the key takes a list, such as "pooling.rows", a list is one value, as
        in `run`. Several values are then a list of lists: {"svm.c": [[1], [4, 16]]}.
    output : The folder to write. The default is the program's.
    tune : Keys to choose on val for each setting, with values in the same forms. Here every
        list holds candidates, so a pyramid goes inside another list.
    baseline : The curve, label or "KEY=VALUE" that the other settings are compared with.
    curve : The only curve to run, or a list of them.
    test_best : Takes each curve's best setting in an earlier sweep on to test.
    shard : "I/N" runs every Nth point, starting from the Ith.
    slurm : Submits the points, and returns at once. The result has no rows, and its `text` names
        the jobs. `load` opens the folder once they are done.
    sbatch : Options for sbatch.
    cache, until, dry_run, kernel, n_jobs, verbose : See `run`.
    """
    axes = _axes(overrides, [key for key, value in key_defaults().items() if is_list(value)])
    flags = {
        **{"output": output, "cache": cache, "until": until, "dry-run": dry_run, "kernel": kernel},
        **{"tune": _axes(tune), "baseline": baseline, "curve": curve, "test-best": test_best},
        **{"shard": shard, "slurm": slurm, "sbatch": sbatch},
    }
    with tempfile.TemporaryDirectory() as scratch:
        source = _experiment_file(config, scratch) if isinstance(config, Mapping) else config
        return _start("sweep", flags, [os.fsdecode(source), *axes], n_jobs, verbose)
