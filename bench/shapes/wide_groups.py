"""l1/l2 on a network's descriptors, and learning from them, beside a strong solver in NumPy.

Each side codes a batch of groups, and its time includes preparing the dictionary once. The caller
limits NumPy's BLAS to one thread.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

import gsc
from shapes.timing import timed

Floats = NDArray[np.float32]
Words = NDArray[np.intp]
Row = tuple[str, str, str, float, float, str]

PEER = "NumPy FISTA"
# Groups, their rows, values, words, a run's lambda and the gap.
QUICK = [
    (60, 20, 384, 1024, 0.08, 0.02),
    (12, 256, 384, 256, 0.04, 5e-4),
    (40, 49, 2048, 1024, 0.04, 5e-4),
]
SHAPES = [
    *QUICK,
    (30, 20, 384, 1024, 0.02, 5e-4),
    (10, 256, 384, 1024, 0.02, 5e-4),
    (8, 1400, 384, 256, 0.08, 0.02),
    (2, 1400, 384, 1024, 0.04, 5e-4),
    (20, 196, 768, 1024, 0.04, 5e-4),
    (60, 20, 384, 8192, 0.08, 0.02),
    (8, 256, 384, 8192, 0.04, 5e-4),
    (1, 1400, 384, 8192, 0.08, 0.02),
    (40, 49, 2048, 8192, 0.08, 0.02),
    (100, 20, 2048, 8192, 0.08, 0.02),
]


def lengths(matrix: Floats) -> Floats:
    squares: Floats = np.einsum("ij,ij->i", matrix, matrix)
    return np.sqrt(squares)


def accelerate(gram: Floats, target: Floats, code: Floats, penalty: float) -> Floats:
    """A burst of proximal gradient steps with momentum, which restarts when it points uphill."""
    direction = gram.sum(axis=1)
    for _ in range(7):
        direction = gram @ (direction / np.linalg.norm(direction))
    rate = 0.9 / float(np.linalg.norm(direction))
    keep, pull = -rate * gram, rate * target
    keep[np.diag_indices(len(keep))] += 1
    ahead, run = code, 0
    for _ in range(15):
        moved = keep @ ahead
        moved += pull
        np.maximum(moved, 0, out=moved)
        moved *= 1 - rate * penalty / np.maximum(lengths(moved), rate * penalty)[:, None]
        change = moved - code
        run = run + 1 if np.vdot(moved - ahead, change) >= 0 else 0
        code, ahead = moved, moved + run / (run + 3) * change
    return code


def solve(
    X: Floats, D: Floats, gram: Floats, penalty: float, gap: float
) -> tuple[Words, Floats, float]:
    """The used words, their rows of the code and the objective, from a growing working set."""
    target, energy = D @ X.T, float(np.vdot(X, X))
    words, code = np.empty(0, np.intp), target[:0]
    while True:
        left = target - gram[words].T @ code
        overlap = energy - float(np.vdot(code, target[words]))
        residual = overlap - float(np.vdot(code, left[words]))
        objective = residual / 2 + penalty * float(lengths(code).sum())
        scores = lengths(np.maximum(left, 0, out=left))
        scale = min(1, penalty / float(scores.max()))
        if scale * overlap - scale**2 * residual / 2 >= (1 - gap) * objective:
            return words, code, objective
        scores[words] = 0
        above = np.flatnonzero(scores > penalty)
        entering = above[np.argsort(scores[above])[-max(48, len(words) // 2) :]]
        words = np.append(words, entering)
        code = np.concatenate([code, np.zeros((len(entering), len(X)), np.float32)])
        code = accelerate(gram[words[:, None], words], target[words], code, penalty)
        alive = code.any(axis=1)
        words, code = words[alive], code[alive]


def code_all(groups: Floats, D: Floats, penalty: float, gap: float) -> float:
    gram = D @ D.T
    return sum(solve(X, D, gram, penalty, gap)[2] for X in groups)


def learn(groups: Floats, D: Floats, penalty: float, gap: float, rounds: int) -> Floats:
    """Alternates coding with sweeps over the words, which stay in the unit ball."""
    for _ in range(rounds):
        gram = D @ D.T
        with_codes, with_rows = np.zeros_like(gram), np.zeros_like(D)
        for X in groups:
            words, code, _ = solve(X, D, gram, penalty, gap)
            with_codes[words[:, None], words] += code @ code.T
            with_rows[words] += code @ X
        used = with_codes.diagonal() > 0
        D, with_rows, with_codes = D[used], with_rows[used], with_codes[used][:, used]
        for j in np.tile(np.arange(len(D)), 4):
            D[j] += (with_rows[j] - with_codes[j] @ D) / with_codes[j, j]
            D[j] /= max(1, float(np.linalg.norm(D[j])))
    return D


def objective_of(groups: Floats, D: Floats, penalty: float, gap: float) -> float:
    """Eq. 1 at gsc's codes, summed over the groups."""
    labels = np.repeat(np.arange(len(groups)), groups.shape[1])
    X = np.concatenate(list(groups))
    A = gsc.sparse_encode(X, D, penalty, groups=labels, gap=gap)
    norms = np.linalg.norm(A.reshape(len(groups), -1, len(D)), axis=1)
    return float(np.square(X - A @ D).sum(dtype=float) / 2 + penalty * norms.sum(dtype=float))


def problem(
    descriptors: Callable[[int, int], Floats], count: int, size: int, values: int, words: int
) -> tuple[Floats, Floats]:
    """Groups of consecutive rows, and words that are drawn from the rows after them."""
    data = descriptors(count * size + max(words, 8192), values)
    others = data[count * size :]
    D = others[np.random.default_rng(0).permutation(len(others))[:words]]
    return data[: count * size].reshape(count, size, values), D / lengths(D)[:, None]


def compared(ours: float, theirs: float) -> str:
    return f"gsc's objective is {ours / theirs - 1:+.0e} from the peer's"


def rows(quick: bool, descriptors: Callable[[int, int], Floats]) -> Iterator[Row]:
    for count, size, values, words, alpha, gap in QUICK if quick else SHAPES:
        groups, D = problem(descriptors, count, size, values, words)
        penalty = alpha * size**0.5
        reached = objective_of(groups, D, penalty, gap)  # which also warms the libraries up
        ours, _ = timed(partial(gsc.SparseCoder(D, alpha=penalty, gap=gap).transform, groups))
        theirs, objective = timed(partial(code_all, groups, D, penalty, gap))
        shape = f"{count} x {size} x {values}, {words} words, lambda {alpha}, gap {gap}"
        yield "l1/l2 coding", shape, PEER, ours, theirs, compared(reached, objective)

    count, size, values, words, rounds, gap = 150 if quick else 500, 20, 384, 1024, 3, 0.02
    groups, D = problem(descriptors, count, size, values, words)
    for alpha in (0.08,) if quick else (0.08, 0.04):
        penalty = alpha * size**0.5
        model = gsc.DictionaryLearning(init=D, alpha=penalty, gap=gap, max_iter=rounds)
        ours, _ = timed(partial(model.fit, groups))
        theirs, learned = timed(partial(learn, groups, D, penalty, gap, rounds))
        shape = f"{count} x {size} x {values}, {words} words, lambda {alpha}, {rounds} rounds"
        note = compared(
            *(objective_of(groups, E, penalty, gap) for E in (model.components_, learned))
        )
        yield "l1/l2 learning", shape, PEER, ours, theirs, note
