"""One row or a few, by l1, LARS, OMP and VQ, beside SPAMS, FAISS and NumPy.

Every call starts from the dictionary alone, and its time includes what Python adds. The caller
limits the peers' BLAS to one thread.
"""

from __future__ import annotations

import importlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import gsc
from shapes.timing import race

Floats = NDArray[np.float32]
Row = tuple[str, str, str, float, float, str]

ALPHA = 0.15
NONZEROS = 10
# Rows, values and words.
QUICK = [(1, 108, 256), (4, 108, 1024), (1, 384, 8192), (32, 384, 1024)]
SHAPES = [
    *QUICK,
    *[(32, 108, 256), (256, 108, 1024), (1, 108, 8192), (4, 384, 8192), (32, 384, 8192)],
    *[(256, 384, 8192), (1, 2048, 256), (256, 2048, 1024), (4, 2048, 4096)],
]


def numpy_omp(X: Floats, D: Floats) -> Floats:
    """OMP for words of length 1, with one matrix product for a step of all the rows."""
    chosen, residuals = np.empty((len(X), 0), np.intp), X
    for _ in range(NONZEROS):
        chosen = np.column_stack([chosen, np.abs(residuals @ D.T).argmax(axis=1)])
        words = D[chosen]
        values = np.linalg.solve(words @ words.swapaxes(1, 2), words @ X[:, :, None])
        residuals = X - (values * words).sum(axis=1)
    code = np.zeros((len(X), len(D)), np.float32)
    np.put_along_axis(code, chosen, values[:, :, 0], axis=1)
    return code


def peers(method: str, X: Floats, D: Floats) -> dict[str, Callable[[], Any]]:
    spams, faiss = importlib.import_module("spams"), importlib.import_module("faiss")
    faiss.omp_set_num_threads(1)
    if method == "vq":
        return {"FAISS": lambda: faiss.knn(X, D, 1)[1][:, 0]}
    if method == "omp":
        return {
            "SPAMS": partial(spams.omp, X.T, D.T, L=NONZEROS, numThreads=1),
            "NumPy": partial(numpy_omp, X, D),
        }
    lasso = partial(spams.lasso, X.T, D.T, lambda1=ALPHA, mode=2, numThreads=1)
    return {"SPAMS": partial(lasso, pos=method == "l1")}


def objective(X: Floats, D: Floats, result: Any, alpha: float) -> float:
    """Takes a code, SPAMS's sparse transpose of one, or each row's word."""
    if result.ndim == 1:
        return float(np.square(X - D[result], dtype=np.float64).sum() / 2)
    code = result.T.toarray() if hasattr(result, "toarray") else result
    return float(np.square(X - code @ D, dtype=np.float64).sum() / 2 + alpha * abs(code).sum())


def rows(quick: bool, descriptors: Callable[[int, int], Floats]) -> Iterator[Row]:
    """Yields the work, its shape, the faster peer, our time and its, and the two objectives."""
    for count, size, words in QUICK if quick else SHAPES:
        data = descriptors(words + count, size)
        data = data[np.random.default_rng(0).permutation(len(data))]
        X, D = data[:count], data[count:]
        D = D / np.maximum(np.linalg.norm(D, axis=1, keepdims=True), np.float32(1e-30))
        for method in ("l1", "lars", "omp", "vq"):
            nonzeros = NONZEROS if method == "omp" else None
            ours = partial(gsc.sparse_encode, X, D, ALPHA, method, nonzeros=nonzeros)
            others = peers(method, X, D)
            (seconds, code), *theirs = race(ours, *others.values())
            name, (least, result) = min(zip(others, theirs), key=lambda peer: peer[1][0])
            alpha = ALPHA if method in ("l1", "lars") else 0
            own, other = (objective(X, D, found, alpha) for found in (code, result))
            shape = f"{count} x {size}, {words:,} words"
            yield f"Few rows, {method}", shape, name, seconds, least, f"{own:.6g} and {other:.6g}"
