#!/usr/bin/env python3
"""The Python package beside C and beside scikit-learn, on one thread.

    python_speed.py BENCH_CALL IMAGES [calls|coding|learning]...

BENCH_CALL is the program build/bench/bench_call, and IMAGES is a folder of JPEG photographs. The
data are their Gabor descriptors, normalised as the shipped model does.
"""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn import decomposition
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

import gsc
from peers.sklearn_lasso import Matrix, objective, time_l1, timed

MODEL = Path(gsc.__file__).parent / "share/gsc/results/group-image/model"
ALPHA = 0.2
EXCESS = 1e-4  # scikit-learn's objective may be above ours by this share
ROUNDS = (5, 10, 20, 40)
LEARNING_SECONDS = 12  # for each of scikit-learn's settings


def descriptors(image: Path) -> Matrix:
    values: Matrix = gsc.extract(image) - np.load(MODEL / "mean.npy")
    values *= np.load(MODEL / "scale.npy")
    return values


def compare_call(name: str, work: Callable[[], object], command: list[object]) -> None:
    """The two sides take turns, so that both meet the same disturbances."""
    ours: list[float] = []
    in_c: list[float] = []
    arguments = [str(argument) for argument in command]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as c:
        assert c.stdin
        assert c.stdout
        while len(ours) < 15 or sum(ours) < 2:
            c.stdin.write(b"\n")
            in_c.append(float(c.stdout.readline()))
            start = time.perf_counter()
            work()
            ours.append(time.perf_counter() - start)
    c_ms, python_ms = 1e3 * np.median(in_c), 1e3 * np.median(ours)
    print(f"| {name} | {c_ms:.3f} | {python_ms:.3f} | {python_ms / c_ms - 1:+.1%} |")


def time_calls(program: str, images: list[Path]) -> None:
    print("| Call | C, ms | Python, ms | Difference |\n|---|---|---|---|")
    image, words = descriptors(images[0]), np.load(MODEL / "words.npy")
    with tempfile.TemporaryDirectory() as folder:
        for method, rows in (("l1", 10), ("l1", 300), ("l1", len(image)), ("l1l2", len(image))):
            x, alpha = image[:rows], ALPHA if method == "l1" else 0.04 * rows**0.5
            np.save(f"{folder}/x.npy", x)
            compare_call(
                f"`sparse_encode`, {method}, {rows} rows",
                partial(gsc.sparse_encode, x, words, alpha, method),
                [program, "code", f"{folder}/x.npy", MODEL / "words.npy", method, alpha],
            )
    model = gsc.Model.load(MODEL)
    for count in (1, 10):
        work = partial(model.predict, images[:count])
        compare_call(f"`predict`, {count}", work, [program, "predict", MODEL, *images[:count]])


def time_coding(image: Matrix, sample: Matrix) -> None:
    print("| Words | gsc, s | lasso_cd, s | lasso_lars, s | Ratio |\n|---|---|---|---|---|")
    for count in (256, 1024):
        learner = gsc.DictionaryLearning(count, alpha=ALPHA, max_iter=5, init="random")
        words = learner.set_params(random_state=0).fit(sample).components_
        work = partial(gsc.sparse_encode, image, words, ALPHA, "l1")
        ours, code = min((timed(work) for _ in range(5)), key=lambda result: result[0])
        target = objective(image, words, ALPHA, code) * (1 + EXCESS)
        lars = partial(decomposition.sparse_encode, image, words, alpha=ALPHA, positive=True)
        theirs = [
            seconds if objective(image, words, ALPHA, code) <= target else np.inf
            for seconds, code in (time_l1(image, words, ALPHA, target), timed(lars))
        ]
        cells = f"{ours:.3f} | {theirs[0]:.2f} | {theirs[1]:.2f} | {min(theirs) / ours:.0f}"
        print(f"| {len(words)} | {cells} |")


def judge(x: Matrix, words: Matrix) -> float:
    """A dictionary's objective for each descriptor, with the best codes."""
    code = gsc.sparse_encode(x, words, ALPHA, "l1", gap=1e-4)
    return objective(x, words, ALPHA, code) / len(x)


def online(x: Matrix, start: Matrix, batch: int, passes: int) -> Iterator[tuple[float, Matrix]]:
    """Gives the seconds so far and the words, twice in each pass over the data."""
    learner = decomposition.MiniBatchDictionaryLearning(
        len(start),
        alpha=ALPHA,
        fit_algorithm="cd",
        transform_algorithm="lasso_cd",
        transform_max_iter=passes,
        positive_code=True,
        dict_init=start.copy(),
        random_state=0,
    )
    random, seconds = np.random.default_rng(0), 0.0
    while True:
        for half in np.split(x[random.permutation(len(x))], 2):
            for rows in np.split(half, len(half) // batch):
                seconds += timed(partial(learner.partial_fit, rows))[0]
            yield seconds, learner.components_


def batch_wise(x: Matrix, start: Matrix, passes: int) -> Iterator[tuple[float, Matrix]]:
    """Each round starts from the last one's codes, as it does inside dict_learning."""
    code, words, seconds = np.zeros((len(x), len(start)), np.float32), start.copy(), 0.0
    settings = {"alpha": ALPHA, "method": "cd", "method_max_iter": passes, "positive_code": True}
    while True:
        began = time.perf_counter()
        code, words, _ = decomposition.dict_learning(
            x, len(start), max_iter=1, dict_init=words, code_init=code, random_state=0, **settings
        )
        seconds += time.perf_counter() - began
        yield seconds, words


def time_learning(x: Matrix) -> None:
    start = x[:256] / np.linalg.norm(x[:256], axis=1, keepdims=True)
    ours = []
    for rounds in ROUNDS:
        learner = gsc.DictionaryLearning(alpha=ALPHA, method="l1", max_iter=rounds, init=start)
        seconds = timed(partial(learner.fit, x))[0]
        ours.append((seconds, judge(x, learner.components_)))

    peers = {"batch, 10 passes": batch_wise(x, start, 10)}
    for batch, passes in ((256, 10), (256, 30), (1024, 10), (1024, 30), (1024, 100)):
        peers[f"mini-batches of {batch}, {passes} passes"] = online(x, start, batch, passes)
    reached = []
    for name, steps in peers.items():
        for seconds, words in steps:
            reached.append((seconds, judge(x, words), name))
            if seconds > LEARNING_SECONDS or reached[-1][1] <= ours[-1][1]:
                break
        print(f"{name}: {reached[-1][1]:.5f} after {seconds:.1f} s", file=sys.stderr)

    print(
        "| Rounds | Objective | gsc, s | scikit-learn, s | Its best setting |\n" + "|---" * 5 + "|"
    )
    for rounds, (seconds, value) in zip(ROUNDS, ours):
        wins = [(took, name) for took, found, name in reached if found <= value * (1 + EXCESS)]
        theirs = "{:.1f} | {}".format(*min(wins)) if wins else f"over {LEARNING_SECONDS} |"
        print(f"| {rounds} | {value:.5f} | {seconds:.2f} | {theirs} |")


def main(program: str, folder: str, *parts: str) -> None:
    images = sorted(Path(folder).rglob("*.jpg"))[:101]
    random = np.random.default_rng(0)
    pool = np.vstack([descriptors(image) for image in images[1:]])
    sample = pool[random.choice(len(pool), 20480, replace=False)]
    work: dict[str, Callable[[], None]] = {
        "calls": lambda: time_calls(program, images),
        "coding": lambda: time_coding(descriptors(images[0]), sample),
        "learning": lambda: time_learning(sample),
    }
    for part in parts or work:
        work[part]()


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    warnings.simplefilter("ignore", ConvergenceWarning)
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})  # bench_call inherits the core
    with threadpool_limits(1):
        main(*sys.argv[1:])
