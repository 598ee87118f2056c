"""Tables and figures as a report stores them, and their short forms as text and HTML."""

from __future__ import annotations

import base64
import csv
import html
import io
import math
import re
from collections.abc import Container, Sequence
from typing import Any

Row = dict[str, Any]

_SHOWN_ROWS = 10
_TEXT_WIDTH, _CELL_WIDTH = 100, 30


def is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _shown(value: Any) -> str:
    text = "" if is_empty(value) else f"{value:.4g}" if isinstance(value, float) else str(value)
    return "".join(letter if letter.isprintable() else " " for letter in text)


class Table(list[Row]):
    """A list of rows, each a dict, which `pandas.DataFrame` reads. An empty cell is NaN."""

    def _cells(self) -> list[list[str]]:
        """The titles and the first rows, without the columns that are empty in those."""
        rows = self[:_SHOWN_ROWS]
        titles = [t for t in (rows[0] if rows else ()) if not all(is_empty(r[t]) for r in rows)]
        return [list(map(_shown, titles)), *([_shown(row[t]) for t in titles] for row in rows)]

    def _rest(self) -> str:
        return f"and {len(self) - _SHOWN_ROWS} more rows" if len(self) > _SHOWN_ROWS else ""

    def __repr__(self) -> str:
        if not self:
            return "(no rows)"
        lines = [""] * (len(self[:_SHOWN_ROWS]) + 1)
        for column in zip(*self._cells()):
            cells = [c if len(c) <= _CELL_WIDTH else c[: _CELL_WIDTH - 3] + "..." for c in column]
            width = max(map(len, cells))
            if len(lines[0]) + width + len("  ...") > _TEXT_WIDTH:
                lines[0] += "..."
                break
            lines = [line + cell.ljust(width + 2) for line, cell in zip(lines, cells)]
        return "\n".join([*map(str.rstrip, lines), self._rest()]).rstrip()

    def _repr_html_(self) -> str:
        lines = (
            "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells)
            for tag, cells in zip(["th"] + ["td"] * _SHOWN_ROWS, self._cells())
        )
        body = "".join(f"<tr>{line}</tr>" for line in lines)
        return as_plain_html(f"<table>{body}</table>{self._rest()}")


def as_plain_html(markup: str) -> str:
    """Keeps a notebook from reading the dollar signs in a name as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{markup}</div>'


def _unguarded(text: str) -> str:
    """Takes off the apostrophe that keeps a spreadsheet from reading a formula."""
    return re.sub(r"^'(?= *[=+\-@\t\r])", "", text)


def _typed(cells: Sequence[str], is_text: bool) -> list[Any]:
    filled = [] if is_text else [cell for cell in cells if cell]
    kind: Any = _unguarded
    if filled and all(re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", cell) for cell in filled):
        kind = int if all(cell.lstrip("-").isdigit() for cell in filled) else float
    elif filled and set(filled) <= {"true", "false"}:
        kind = "true".__eq__
    return [kind(cell) if cell else math.nan for cell in cells]


def parse_table(content: bytes, text_titles: Container[str] = ()) -> Table:
    """A column holds numbers if all its cells do, unless it is the first or is in `text_titles`."""
    lines = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    columns: dict[str, list[Any]] = {}
    for number, (heading, *cells) in enumerate(zip(*filter(None, lines))):
        title = _unguarded(heading)
        while title in columns:  # a class may have the name of another column
            title += ".1"
        columns[title] = _typed(cells, number == 0 or title in text_titles)
    return Table(dict(zip(columns, row)) for row in zip(*columns.values()))


class Figure:
    """A figure of a report, which a notebook shows. `png` holds its bytes."""

    def __init__(self, name: str, png: bytes) -> None:
        self.name, self.png = name, png

    def __repr__(self) -> str:
        return f"<gsc figure {self.name}>"

    def _repr_png_(self) -> bytes:
        return self.png

    def as_html(self) -> str:
        source = "data:image/png;base64," + base64.b64encode(self.png).decode()
        return f'<img src="{source}" alt="{html.escape(self.name)}" width="480">'
