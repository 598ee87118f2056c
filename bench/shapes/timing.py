"""CPU time, as every job of the benchmark measures it."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")


def timed(call: Callable[[], Result]) -> tuple[float, Result]:
    start = time.process_time()
    result = call()
    return time.process_time() - start, result


def race(
    *calls: Callable[[], Any], turns: int = 2, seconds: float = 0.2
) -> list[tuple[float, Any]]:
    """The least time of each call, and its result.

    The calls alternate, so that all meet the same load, for at least so many turns and seconds.
    """
    best: list[tuple[float, Any]] = [(math.inf, None)] * len(calls)
    deadline = time.process_time() + seconds
    while turns > 0 or time.process_time() < deadline:
        turns -= 1
        for number, call in enumerate(calls):
            taken, result = timed(call)
            best[number] = min(best[number][0], taken), result
    return best
