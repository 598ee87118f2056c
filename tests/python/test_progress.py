"""Progress bars, on a stand-in for a terminal and without the delay."""

import io
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pytest

import gsc
from gsc import _progress
from support import SMALL, problem


class Terminal(io.StringIO):
    def isatty(self) -> bool:
        return True


def drawn(work: Callable[[], object], delay: float = 0, kind: type[io.StringIO] = Terminal) -> str:
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stderr", screen := kind())
        patch.setattr(_progress, "DELAY_SECONDS", delay)
        work()
    return screen.getvalue()


def count() -> None:
    with _progress.Progress("first", 4) as progress:
        progress.advance()
        progress.step = "second", 0, 0
        progress.draw()


def test_the_steps_of_a_call_share_one_line_that_is_erased() -> None:
    text = drawn(count)
    assert "first:  25%" in text
    assert "\rsecond [" in text
    assert "\n" not in text
    assert text.split("\r")[-2].isspace()


def test_short_calls_logs_and_workers_get_no_bar(monkeypatch: pytest.MonkeyPatch) -> None:
    assert drawn(count, delay=3600) == ""
    assert drawn(count, kind=io.StringIO) == ""
    with ThreadPoolExecutor() as pool:
        assert drawn(lambda: pool.submit(count).result()) == ""
    monkeypatch.setenv("TQDM_DISABLE", "1")
    assert drawn(count) == ""


def test_every_kind_of_long_call_reports_its_steps(
    trained: gsc.Results,
    paths: list[Path],
    tmp_path: Path,
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    def note(progress: _progress.Progress, name: str, value: Any) -> None:
        vars(progress)[name] = value
        if name == "step":
            steps.append(value)

    def steps_of(work: Callable[[], object]) -> list[tuple[str, int, int]]:
        steps.clear()
        drawn(work)
        return steps

    steps: list[tuple[str, int, int]] = []
    monkeypatch.setattr(_progress.Progress, "__setattr__", note)
    X, D = problem(rows=3000, words=500)
    coded = steps_of(lambda: gsc.sparse_encode(X, D, method="vq"))
    assert coded[1:] == [("code", rows, 3000) for rows in (1024, 2048, 3000)]
    assert steps_of(lambda: gsc.sparse_encode(X[:1], D, method="vq")) == []
    learner = gsc.DictionaryLearning(4, max_iter=2)
    assert steps_of(lambda: learner.fit([X[:20], X[20:40]]))[-1] == ("learn", 4, 4)
    assert steps_of(lambda: gsc.Model.load(trained).predict(paths[:5]))[-1] == ("predict", 5, 5)
    keys = {"dataset.path": paths[0].parents[1], **SMALL}
    swept = steps_of(
        lambda: gsc.sweep("hkmeans", keys, output=tmp_path, cache=tmp_path / "c", until="sample")
    )
    assert ("point 1 of 1: sample", 0, 18) in swept
