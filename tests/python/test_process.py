"""Signals, threads, forks and the binary interface. Work that must be stopped would otherwise take
far longer than the limit of `python`."""

import ctypes
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import gsc
from gsc import _library
from support import SOURCE, problem, python

INTERRUPTED = """
    import os, signal, sys, threading
    import numpy as np
    import gsc

    signal.signal(signal.SIGINT, signal.default_int_handler)
    random = np.random.default_rng(0)
    X, D = (random.random((rows, 100), np.float32) for rows in (4000, 2000))
    gsc.sparse_encode(X[:2], D), gsc.DictionaryLearning
    work = eval("lambda: " + sys.argv[1])
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        work()
    except KeyboardInterrupt:
        print(gsc.sparse_encode([[3]], [[1]], alpha=1, method="l1"))
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        print("no child")
"""


@pytest.mark.parametrize(
    "work",
    [
        "gsc.sparse_encode(X, D, 1e-6, gap=1e-9)",
        "gsc.sparse_encode(X, D, 1e-6, gap=1e-9, groups=np.arange(4000) % 2, n_jobs=2)",
        "gsc.DictionaryLearning(init=D, max_iter=10**6).fit(X)",
        "gsc.ImageFeatures(None, {'dictionary.rounds': 10000}, n_components=200).fit([X] * 9)",
        "gsc.run('l1', {'dataset.path': sys.argv[2], 'dictionary.rounds': 10000, "
        "'image.resize': 500}, output=sys.argv[3] + '/run', cache=sys.argv[3] + '/cache')",
    ],
)
def test_ctrl_c_stops_the_work(work: str, photos: Path, tmp_path: Path) -> None:
    assert python(INTERRUPTED, work, photos, tmp_path) == "[[2.]]\nno child\n"


@pytest.mark.parametrize("spare_mib", [40, 200, 600])
def test_little_memory_gives_an_answer_or_an_error(spare_mib: int) -> None:
    script = """
        import os, resource, sys
        import numpy as np
        import gsc

        threads = len(os.listdir("/proc/self/task"))
        X = np.random.default_rng(0).random((2000, 100), np.float32)
        gsc.sparse_encode
        print(len(os.listdir("/proc/self/task")) - threads, os.getenv("OPENBLAS_NUM_THREADS"))
        with open("/proc/self/statm") as file:
            limit = int(file.read().split()[0]) * resource.getpagesize() + (int(sys.argv[1]) << 20)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
        try:
            print(gsc.sparse_encode(X, X[:200], 1, "l1", n_jobs=8).shape)
        except MemoryError as error:
            print("ulimit" in str(error))
    """
    pool, outcome = python(script, spare_mib).splitlines()
    assert pool == f"0 {os.getenv('OPENBLAS_NUM_THREADS')}"
    assert outcome in {40: ["True"], 200: ["True", "(2000, 200)"], 600: ["(2000, 200)"]}[spare_mib]


def test_other_threads_run_during_a_call() -> None:
    """With this switch interval, the other thread gets a turn only if the GIL is released."""
    X, D = problem(rows=20000, words=200, width=20)
    go, ran = threading.Event(), threading.Event()

    def run() -> None:
        go.wait()
        ran.set()

    other = threading.Thread(target=run)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        gsc.sparse_encode(X, D, 0.1, "l1")
        assert ran.is_set()
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_a_forked_child_can_use_threads_after_its_parent() -> None:
    script = """
        import multiprocessing, warnings
        import numpy as np
        import gsc

        def work(_):
            X = np.random.default_rng(0).normal(size=(3000, 8))
            return gsc.DictionaryLearning(8, random_state=0, n_jobs=2).fit_transform(X).sum()

        warnings.simplefilter("ignore", DeprecationWarning)
        first = work(0)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(work, range(2)) == [first, first])
    """
    assert python(script) == "True\n"


def test_every_thread_pool_keeps_its_size() -> None:
    script = """
        import numpy as np
        import threadpoolctl
        import gsc

        X = np.random.default_rng(0).random((300, 200))
        gsc.DictionaryLearning
        threadpoolctl.threadpool_limits(3)
        before = threadpoolctl.threadpool_info()
        gsc.sparse_encode(X, X[:9])
        gsc.DictionaryLearning(4, n_jobs=2).fit(X)
        gsc.extract(X)
        print(threadpoolctl.threadpool_info() == before, {pool["num_threads"] for pool in before})
    """
    assert python(script) == "True {3}\n"


def test_the_structs_match_the_headers(tmp_path: Path) -> None:
    lines = ["#include <gsc/gsc.h>", "#define SAME(a, b) _Static_assert(a == b, #a);"]
    for name, struct in vars(_library).items():
        if type(struct) is not type(ctypes.Structure) or struct is ctypes.Structure:
            continue
        c_name = "gsc" + "".join(f"_{c.lower()}" if c.isupper() else c for c in name)
        lines.append(f"SAME(sizeof({c_name}), {ctypes.sizeof(struct)})")
        for field, *_ in struct._fields_:
            place, member = getattr(struct, field), field.rstrip("_")
            lines.append(f"SAME(offsetof({c_name}, {member}), {place.offset})")
            lines.append(f"SAME(sizeof((({c_name} *)0)->{member}), {place.size})")
    enums = {
        "METHOD_": _library.METHODS,
        "SOLVER_": _library.SOLVERS,
        "MERCER_": _library.MERCER_KERNELS,
        "WORDS_": _library.WORD_NORMS,
        "": _library.VALUE_TYPES,
    }
    for prefix, names in enums.items():
        for value, label in enumerate(names):
            lines.append(f"SAME(GSC_{prefix}{str(label).upper().replace('-', '_')}, {value})")
    lines.append(f"SAME(GSC_FAILED, {max(_library.EXCEPTIONS)})")
    lines.append(f"SAME(GSC_THREAD_LIMIT, {_library.THREAD_LIMIT})")
    assert len(lines) > 100
    (tmp_path / "same.c").write_text("\n".join(lines))
    command = ["cc", "-fsyntax-only", f"-I{SOURCE}/include", "same.c"]
    subprocess.run(command, cwd=tmp_path, check=True)
