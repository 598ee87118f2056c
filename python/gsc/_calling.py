"""Calling libgsc so that Ctrl-C stops it, forking stays safe and NumPy keeps its threads.

ctypes releases the GIL for every call. Python runs a signal's handler only in the main thread, and
only while that thread runs Python code.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Generator
from typing import TypeVar

from ._library import Cancel, Requested, lib
from ._progress import POLL_SECONDS, Progress

T = TypeVar("T")

_GRACE_SECONDS = 0.4  # for which cancelled work is awaited


class _BlasThreads:
    """Gives OpenBLAS its number of threads back when the last of the running calls ends.

    libgsc sets that number to 1, and a NumPy from the system shares the same OpenBLAS.
    """

    def __init__(self) -> None:
        self._own_pool = lib.openblas_get_parallel() == 1  # libgsc restores the OpenMP flavour
        self.reset()

    def reset(self) -> None:
        self._lock = threading.Lock()
        self._calls = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._calls:
                self._threads = lib.openblas_get_num_threads()
            self._calls += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._calls -= 1
            if not self._calls and self._own_pool and self._threads != 1:
                lib.openblas_set_num_threads(self._threads)


_blas_threads = _BlasThreads()
os.register_at_fork(after_in_child=_blas_threads.reset)


def _watch_signals(raised: list[BaseException]) -> Generator[bool, object, None]:
    """Says whether a signal's handler has raised an exception.

    A function would run the handler before it reached its `try`. A generator resumes inside it.
    """
    try:
        yield False
        while True:
            yield False
    except GeneratorExit:
        return
    except BaseException as exception:
        raised.append(exception)
    while True:
        yield True


# Watchers that no call is using and no signal has reached. A new one takes as long as coding a row.
_watchers: list[tuple[Cancel, list[BaseException]]] = []


def call_here(work: Callable[[Cancel], T]) -> T:
    """Runs work that uses one thread and has no long step. This adds only microseconds."""
    try:
        cancel, raised = _watchers.pop()
    except IndexError:
        raised = []
        watch = _watch_signals(raised)
        next(watch)
        cancel = Cancel(Requested(watch.send), None, POLL_SECONDS)
    try:
        with _blas_threads:
            result = work(cancel)
    except Exception:
        if not raised:
            raise
    if raised:
        raise raised.pop()
    _watchers.append((cancel, raised))
    return result


def call_aside(work: Callable[[Cancel], T], progress: Progress) -> T:
    """Runs any work on a new thread, and draws its progress while it waits.

    OpenMP's threads end with that thread, so a forked child does not wait for threads that it
    lacks. After Ctrl-C, a step that cannot be cancelled finishes in the background.
    """
    results: list[T] = []
    failures: list[BaseException] = []
    done = threading.Event()
    stop = False

    def target() -> None:
        try:
            with _blas_threads:
                results.append(work(Cancel(Requested(lambda _: stop), None, POLL_SECONDS)))
        except BaseException as exception:
            failures.append(exception)
        done.set()

    thread = threading.Thread(target=target, name="gsc")
    try:
        with progress:
            thread.start()
            while not done.wait(POLL_SECONDS):
                progress.draw()
    except BaseException:
        stop = True
        done.wait(_GRACE_SECONDS)
        raise
    thread.join()
    if failures:
        raise failures.pop()
    return results.pop()
