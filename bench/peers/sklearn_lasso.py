#!/usr/bin/python3
"""scikit-learn's sparse_encode as a peer of bench_coding, in float32 on one thread.

    sklearn_lasso.py X.npy D.npy METHOD LAMBDA TARGET A.npy

It uses lasso_cd, which is several times faster than lasso_lars on descriptors, with the fewest
passes on a ladder that reach the target objective. A sample of the rows finds the rung to start on.
"""

import sys
import time
import warnings

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import sparse_encode  # type: ignore[import]
from threadpoolctl import threadpool_limits  # type: ignore[import]

Matrix = NDArray[np.float32]

PASSES = (10, 15, 20, 30, 45, 70, 100, 150, 200, 300, 450, 700, 1000, 3000)
SAMPLE_STEP = 64
SAMPLE_EXCESS = 1e-4


def encode(x: Matrix, d: Matrix, penalty: float, passes: int) -> Matrix:
    code: Matrix = sparse_encode(
        x, d, algorithm="lasso_cd", alpha=penalty, max_iter=passes, positive=True, check_input=False
    )
    return code


def objective(x: Matrix, d: Matrix, penalty: float, code: Matrix) -> float:
    values = code.astype(np.float64)
    return float(np.square(x - values @ d).sum() / 2 + penalty * values.sum())


def first_rung(x: Matrix, d: Matrix, penalty: float) -> int:
    sample = x[::SAMPLE_STEP].copy()

    def reached(passes: int) -> float:
        return objective(sample, d, penalty, encode(sample, d, penalty, passes))

    target = reached(PASSES[-1]) * (1 + SAMPLE_EXCESS)
    return next(rung for rung, passes in enumerate(PASSES) if reached(passes) <= target)


def main(arguments: list[str]) -> None:
    x_path, d_path, method, *numbers, out = arguments
    penalty, target = map(float, numbers)
    if method != "l1":
        return
    x, d = (np.ascontiguousarray(np.load(path), np.float32) for path in (x_path, d_path))
    for passes in PASSES[first_rung(x, d, penalty):]:
        start = time.perf_counter()
        code = encode(x, d, penalty, passes)
        seconds = time.perf_counter() - start
        if objective(x, d, penalty, code) <= target:
            break
    np.save(out, code)
    print(seconds)


if __name__ == "__main__":
    if len(sys.argv) != 7:
        sys.exit(__doc__)
    warnings.filterwarnings("ignore", message="Objective did not converge")
    with threadpool_limits(1):
        main(sys.argv[1:])
