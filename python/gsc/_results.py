"""What a run or a sweep left in its folder."""

from __future__ import annotations

import errno
import html
import json
import math
import subprocess
import tempfile
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any

from .__main__ import PROGRAM
from ._arguments import PathLike
from ._tables import Figure, Row, Table, as_plain_html, is_empty, parse_table

_NEWEST_FORMATS = {"result.json": 1, "sweep.json": 2}

# Columns of names, which stay text even if they look like numbers.
_NAMES = {"class", "curve", "point", "setting", "reference", "a", "b", "label_a", "label_b"}

# What the short forms leave out or put first.
_MINOR_COLUMNS = {"seconds", "metric", "scored_on", "best", "edge", "baseline", "pairs"}
_HEADLINES = ("map", "accuracy", "val_map", "val_accuracy", "dictionary_size")
_FIRST_FIGURES = ("heatmap", "by-setting", "ap", "confusion")
_SHOWN_FIGURES = 3


def _read_json(path: Path) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(path.read_bytes())
        newer = content["format"] > _NEWEST_FORMATS[path.name]
    except (ValueError, TypeError, KeyError):
        raise ValueError(f"{path} is damaged, or was not written by gsc") from None
    if newer:
        raise ValueError(f"{path} has the format {content['format']}, which needs a newer gsc")
    return content


def _report_files(folder: Path) -> dict[str, bytes]:
    """They are read at once, because a later run may replace them."""
    paths = [*folder.glob("*.csv"), *folder.glob("figures/*.png")]
    panels = {path for path in paths if path.suffix == ".png" and path.stem[-2:] == ".1"}
    return {path.name: path.read_bytes() for path in sorted(paths) if path not in panels}


class Results(Table):
    """A finished run or sweep. It also serves as the path of its folder.

    It is itself a table: a run's has a row for each class, and a sweep's is `points`. A table is a
    list of dicts, which `pandas.DataFrame` reads, and has no rows if the folder lacks it.

    Attributes
    ----------
    folder : The output folder.
    summary : For a sweep, the table of its settings. For a run, the dict of result.json.
    points : A row for each point. A run is one point, with all the numbers of its result.
    classes : For a run, a row for each class. For a sweep, each setting's AP by class.
    differences : The paired differences between a sweep's settings and points.
    figures : The report's figures, by name.
    text : What the command printed, if this comes from `run` or `sweep`.
    """

    text = ""
    _files: Mapping[str, bytes] = MappingProxyType({})

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._text_titles = set(_NAMES)
        self.summary: Any = Table()

    def __fspath__(self) -> str:
        return str(self.folder)

    def table(self, name: str) -> Table:
        """Returns any of the report's CSV files, such as "tuning" or "class-differences"."""
        if f"{name}.csv" not in self._files:
            names = ", ".join(file[:-4] for file in self._files if file.endswith(".csv"))
            raise KeyError(f"{self.folder} has no table {name!r}, but has: {names}")
        by_class = name in ("ap", "ap-val", "confusion")  # whose titles are the user's
        return parse_table(self._files[f"{name}.csv"], () if by_class else self._text_titles)

    def _table_or_none(self, name: str) -> Table:
        return self.table(name) if f"{name}.csv" in self._files else Table()

    @property
    def points(self) -> Table:
        return Table(self)

    @cached_property
    def classes(self) -> Table:
        return self._table_or_none("ap")

    @cached_property
    def differences(self) -> Table:
        return self._table_or_none("differences")

    @property
    def figures(self) -> dict[str, Figure]:
        pictures = (file for file in self._files if file.endswith(".png"))
        return {file[:-4]: Figure(file[:-4], self._files[file]) for file in pictures}

    def _overview(self) -> tuple[str, Table]:
        """A line of text, and the table that says most."""
        return self.text.rstrip(), Table(self)

    def __repr__(self) -> str:
        line, table = self._overview()
        return f"{line}\n{table!r}" if table else line

    def _repr_html_(self) -> str:
        line, table = self._overview()
        figures = sorted(self.figures.values(), key=lambda f: not f.name.startswith(_FIRST_FIGURES))
        others = ", ".join(figure.name for figure in figures[_SHOWN_FIGURES:])
        parts = [
            as_plain_html(f'<p style="white-space: pre-wrap">{html.escape(line)}</p>'),
            table._repr_html_() if table else "",
            *(figure.as_html() for figure in figures[:_SHOWN_FIGURES]),
            f"<p>Also in <code>.figures</code>: {html.escape(others)}</p>" if others else "",
        ]
        return "\n".join(parts)


class RunResults(Results):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.summary = _read_json(folder / "result.json")
        self._files = _report_files(folder)
        for name in self.summary.get("ap") or self.summary.get("val_ap", ()):
            kinds = {k: self.summary.get(k, {}).get(name) for k in ("ap", "ap_area", "val_ap")}
            numbers = {k: math.nan if ap is None else float(ap) for k, ap in kinds.items()}
            self.append({"class": name, **numbers})

    @property
    def points(self) -> Table:
        return Table([{k: v for k, v in self.summary.items() if not isinstance(v, (list, dict))}])

    @cached_property
    def classes(self) -> Table:
        details = {row.pop("class"): row for row in self._table_or_none("classes")}
        titles = [title for title in next(iter(details.values()), ()) if title != "AP"]
        return Table(
            {**row, **{t: details.get(row["class"], {}).get(t, math.nan) for t in titles}}
            for row in self
        )

    def _overview(self) -> tuple[str, Table]:
        known = (name for name in _HEADLINES if self.summary.get(name) is not None)
        figures = "".join(f", {name} {round(self.summary[name], 4)}" for name in known)
        return f"Run in {self.folder}{figures}", Table(self)


def _drawn_aside(folder: Path) -> dict[str, bytes]:
    """The files of a report that the folder lacks. The folder stays as it is."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [PROGRAM, "report", "--quiet", f"--output={scratch}", "--", str(folder)]
        done = subprocess.run(command, capture_output=True, check=False)
        files = _report_files(Path(scratch))
    if "sweep.csv" not in files:  # without gnuplot it fails, but writes the tables
        raise ValueError(done.stderr.decode(errors="replace").strip())
    return files


class SweepResults(Results):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        if (folder / "sweep.json").exists():
            _read_json(folder / "sweep.json")  # refuses a later format
        self._files = _report_files(folder)
        if not {"sweep.csv", "summary.csv"} <= self._files.keys():
            self._files = _drawn_aside(folder)
        self.extend(map(self._with_exact_keys, self.table("sweep")))
        self.summary = self.table("summary")

    def _with_exact_keys(self, row: Row) -> Row:
        """A point's keys come from its result, where lists and text keep their types."""
        try:
            config = _read_json(self.folder / row["point"] / "result.json")["config"]
        except (OSError, ValueError, KeyError):  # the report says so in the point's status
            return row
        self._text_titles |= {key for key, value in config.items() if isinstance(value, str)}
        return {t: cell if is_empty(cell) else config.get(t, cell) for t, cell in row.items()}

    def _overview(self) -> tuple[str, Table]:
        def merit(row: Row) -> tuple[bool, float]:
            val = row.get("val_mean", math.nan)
            return row.get("best") == 1, -math.inf if math.isnan(val) else val

        rows = sorted(self.summary, key=merit, reverse=True)
        minor = _MINOR_COLUMNS | {
            title for title in ("curve", "replicates") if len({r.get(title) for r in rows}) == 1
        }
        scores = {f"{r.get('scored_on')} {r.get('metric')}" for r in rows if merit(r)[1] >= 0}
        line = f"Sweep of {len(self)} points in {self.folder}"
        if len(scores) == 1:
            line += f"\nThe best on val comes first, and the mean is the {scores.pop()}."
        # Text is cut at the right, and many keys would push the score out of sight.
        titles = sorted(rows[0] if rows else (), key=lambda title: title not in ("curve", "mean"))
        return line, Table({t: row[t] for t in titles if t not in minor} for row in rows)


def load(folder: PathLike) -> Results:
    """Opens the folder of a run or a sweep, or one that `gsc evaluate` or `gsc report -o` wrote.

    It needs neither the data set nor the cache, and changes nothing in the folder.
    """
    path = Path(folder).expanduser().absolute()
    if (path / "result.json").exists():
        return RunResults(path)
    if (path / "sweep.json").exists() or (path / "sweep.csv").exists():
        return SweepResults(path)
    cause = "no finished run or sweep, as there is no result.json or sweep.json"
    raise FileNotFoundError(errno.ENOENT, cause, str(path))
