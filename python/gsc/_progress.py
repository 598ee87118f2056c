"""The progress bar of a long call.

    with Progress("describe", len(paths)) as progress:
        for path in paths:
            ...
            progress.advance()

A call that ends within a second draws nothing, and does not even import tqdm.
"""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
import threading
import time
from typing import Any

DELAY_SECONDS = 1.0
POLL_SECONDS = 0.2  # between two looks at the work, for its progress and for Ctrl-C

_COUNTED = "{desc}: {percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} [{elapsed}<{remaining}]"
_UNCOUNTED = "{desc} [{elapsed}]"


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def is_watched() -> bool:
    """A log gets no bar. Nor do worker threads and processes, which would draw over each other."""
    processes = sys.modules.get("multiprocessing")
    if threading.current_thread() is not threading.main_thread() or (
        processes and processes.parent_process()
    ):
        return False
    hidden = os.environ.get("TQDM_DISABLE")  # which tqdm's own widget ignores
    return not hidden and (_in_notebook() or getattr(sys.stderr, "isatty", bool)())


def _new_bar(**options: Any) -> Any:
    # Without ipywidgets, tqdm.auto would warn before it drew the bar as text.
    widgets = _in_notebook() and importlib.util.find_spec("ipywidgets")
    base = importlib.import_module("tqdm.auto" if widgets else "tqdm").tqdm
    unmonitored = type("Bar", (base,), {"monitor_interval": 0})  # a thread makes fork unsafe
    return unmonitored(leave=False, dynamic_ncols=True, miniters=0, **options)


class Progress:
    """One bar for all the steps of a call. It is erased at the end.

    Attributes
    ----------
    step : The present step's label, its pieces that are done, and their total, or 0 if they cannot
        be counted. Any thread may set it, and the thread that made the bar draws it.
    watched : False if no bar will ever be drawn.
    """

    def __init__(self, label: str, total: int = 0) -> None:
        self.step = label, 0, total
        self.watched = is_watched()
        self._due = time.monotonic() + DELAY_SECONDS
        self._bar: Any = None
        self._drawn = self.step

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def advance(self, pieces: int = 1) -> None:
        label, done, total = self.step
        self.step = label, done + pieces, total
        self.draw()

    def draw(self) -> None:
        if not self.watched or time.monotonic() < self._due:
            return
        label, done, total = step = self.step
        form = _COUNTED if total else _UNCOUNTED
        if self._bar is None:
            self._bar = _new_bar(desc=label, total=total or 1, initial=done, bar_format=form)
        elif (label, total) != self._drawn[::2] or done < self._drawn[1]:
            self._bar.desc, self._bar.bar_format, self._bar.initial = label, form, 0
            self._bar.reset(total or 1)
        self._bar.update(done - self._bar.n)
        self._drawn = step

    def write(self, text: str) -> None:
        """Writes to sys.stderr, above the bar."""
        if self._bar is None:
            sys.stderr.write(text)
        else:
            self._bar.write(text, sys.stderr, end="")
