"""The work of a run on an image's Gabor descriptors: l1/l2, l1 and the tree.

Each time includes preparing the dictionary. The caller limits the peers' BLAS to one thread.
"""

from __future__ import annotations

import importlib
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.blas import sger

import gsc
from shapes.few_rows import objective, peers
from shapes.timing import race
from shapes.wide_groups import lengths

Floats = NDArray[np.float32]
Row = tuple[str, str, str, float, float, str]

ROWS, SIZE = 3200, 108
GAP = 5e-4


def block_descent(X: Floats, D: Floats, penalty: float, goal: float) -> float:
    """Eq. 7 on the residuals, for words of length 1, until the objective is down to `goal`.

    Every fourth sweep takes the 40 best unused words into the working set.
    """
    residuals = np.asfortranarray(X.T).copy("F")
    code: dict[int, Floats] = {}
    for sweep in range(10_000):
        if sweep % 4 == 0:
            scores = lengths(np.maximum(D @ residuals, 0))
            scores[list(code)] = 0
            for j in np.argsort(-scores)[:40]:
                if scores[j] > penalty:
                    code[int(j)] = np.zeros(len(X), np.float32)
        for j, old in list(code.items()):
            new = np.maximum(D[j] @ residuals + old, 0)
            new *= 1 - penalty / max(float(np.linalg.norm(new)), penalty)
            residuals = sger(1, D[j], old - new, a=residuals, overwrite_a=True)
            code[j] = new
        code = {j: row for j, row in code.items() if row.any()}
        value = np.square(residuals).sum(dtype=float) / 2
        value += penalty * sum(float(np.linalg.norm(row)) for row in code.values())
        if value <= goal:
            break
    return float(value)


def group_row(X: Floats, D: Floats, alpha: float) -> Row:
    penalty = alpha * len(X) ** 0.5
    code = gsc.sparse_encode(X, D, penalty, gap=GAP)
    own = np.square(X - code @ D).sum(dtype=float) / 2 + penalty * lengths(code.T).sum(dtype=float)
    coder = gsc.SparseCoder(D, alpha=penalty, gap=GAP)
    (ours, _), (theirs, other) = race(
        partial(coder.transform, [X]), partial(block_descent, X, D, penalty, own * (1 + 1e-4))
    )
    shape = f"{len(X)} x {SIZE}, {len(D)} words, lambda {alpha}"
    return (
        "l1/l2, an image",
        shape,
        "NumPy block descent",
        ours,
        theirs,
        f"{own:.2f} and {other:.2f}",
    )


def lasso_row(X: Floats, D: Floats) -> Row:
    alpha = 0.15
    (ours, code), (theirs, result) = race(
        partial(gsc.sparse_encode, X, D, alpha, "l1"), peers("l1", X, D)["SPAMS"]
    )
    note = f"{objective(X, D, code, alpha):.2f} and {objective(X, D, result, alpha):.2f}"
    return "l1, an image", f"{len(X)} x {SIZE}, {len(D)} words", "SPAMS", ours, theirs, note


def faiss_tree(X: Floats, branching: int, depth: int) -> float:
    """Clusters each node with FAISS's defaults, and returns the leaves' total energy."""
    if not depth or len(X) <= branching:
        return float(np.square(X - X.mean(axis=0)).sum(dtype=float)) if len(X) and not depth else 0
    kmeans = importlib.import_module("faiss").Kmeans(SIZE, branching, min_points_per_centroid=1)
    kmeans.train(X)
    distances, nearest = kmeans.assign(X)
    if depth == 1:
        return float(distances.sum(dtype=float))
    return sum(faiss_tree(X[nearest == k], branching, depth - 1) for k in range(branching))


def tree_row(X: Floats, branching: int, depth: int) -> Row:
    tree = gsc.VocabularyTree(branching, depth, random_state=0)
    (ours, _), (theirs, energy) = race(
        partial(tree.fit, X), partial(faiss_tree, X, branching, depth)
    )
    some = X[::20]
    own = np.square(some - tree.transform(some) @ tree.components_).sum(axis=1).mean()
    note = f"energy {own:.4f} and {energy / len(X):.4f}"
    return "Tree", f"{len(X)} x {SIZE}, {branching}^{depth} leaves", "FAISS", ours, theirs, note


def rows(quick: bool, descriptors: Callable[[int, int], Floats]) -> Iterator[Row]:
    data = descriptors(200_000, SIZE)
    X = data[:ROWS]
    for branching in (6,) if quick else (6, 10):
        D = gsc.VocabularyTree(branching, 3, random_state=0).fit(data[ROWS::4]).components_
        D = D / lengths(D)[:, None]
        for alpha in (0.04,) if quick else (0.1, 0.04, 0.01):
            yield group_row(X, D, alpha)
        yield lasso_row(X, D)
    yield tree_row(data, 10, 3)
