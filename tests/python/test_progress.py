"""Progress bars, on a stand-in for a terminal and without the delay."""

import io
import sys
import threading
from collections.abc import Callable

import pytest

from gsc import _progress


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


def test_short_calls_logs_and_workers_get_no_bar() -> None:
    worker = threading.Thread(target=count)
    assert drawn(count, delay=3600) == ""
    assert drawn(count, kind=io.StringIO) == ""
    assert drawn(lambda: (worker.start(), worker.join())) == ""
