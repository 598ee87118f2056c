"""k-means and the nearest word against FAISS, in CPU seconds on one thread."""

from collections.abc import Callable, Iterator
from functools import partial

import faiss
import numpy as np
from numpy.typing import NDArray

import gsc
from shapes.timing import race

Floats = NDArray[np.float32]
Row = tuple[str, str, str, float, float, str]

STEPS = 10
# Rows, values and centres. A quick run takes the first two.
KMEANS_SHAPES = [
    (70_475, 128, 256),
    (16_384, 384, 2048),
    (70_475, 128, 2048),
    (50_000, 108, 1000),
    (32_768, 384, 256),
    (40_000, 108, 4096),
]


def _energy(X: Floats, centres: object) -> float:
    return float(faiss.knn(X, np.asarray(centres, np.float32), 1)[0].mean(dtype=np.float64))


def _kmeans(X: Floats, count: int) -> Row:
    ours = gsc.VocabularyTree(count, 1, iterations=STEPS, random_state=0, n_jobs=1)
    peer = faiss.Kmeans(X.shape[1], count, niter=STEPS, min_points_per_centroid=1)
    calls = partial(ours.fit, X), partial(peer.train, X)
    (own, _), (theirs, _) = race(*calls, turns=3 if count < 1000 else 1, seconds=0)
    note = f"energy {_energy(X, ours.components_):.5f} against {_energy(X, peer.centroids):.5f}"
    return "k-means", f"{len(X)} x {X.shape[1]}, {count} centres", "FAISS", own, theirs, note


def _nearest(work: str, X: Floats, D: Floats, fitted: bool) -> Row:
    """Both sides count how many rows each word is nearest to."""
    coder = gsc.SparseCoder(D, method="vq", n_jobs=1)
    index = faiss.IndexFlatL2(D.shape[1])
    index.add(D)

    def ours() -> object:
        if fitted:
            return coder.transform([X])[0]
        return gsc.sparse_encode(X, D, method="vq", n_jobs=1).sum(axis=0)

    def peer() -> NDArray[np.int64]:
        return np.asarray((index.search(X, 1) if fitted else faiss.knn(X, D, 1))[1][:, 0])

    if fitted:
        coder.fit([X])
    (own, _), (theirs, _) = race(ours, peer, turns=5 if len(X) > 100 else 40, seconds=0)
    words = D[gsc.sparse_encode(X, D, method="vq").argmax(axis=1)], D[peer()]
    energies = [np.square(X - nearest, dtype=np.float64).sum(axis=1).mean() for nearest in words]
    note = f"energy {energies[0]:.5f} against {energies[1]:.5f}"
    return work, f"{len(X)} x {X.shape[1]}, {len(D)} words", "FAISS", own, theirs, note


def rows(quick: bool, descriptors: Callable[[int, int], Floats]) -> Iterator[Row]:
    """Yields the work, its shape, the peer, gsc's time, the peer's time and the two energies."""
    faiss.omp_set_num_threads(1)
    for count, size, centres in KMEANS_SHAPES[: 2 if quick else None]:
        yield _kmeans(descriptors(count, size), centres)

    sample = descriptors(12_000, 128)
    distinct = np.random.default_rng(0).permutation(np.unique(sample, axis=0))
    X, D = distinct[:3400], distinct[3400:5448]
    D /= np.linalg.norm(D, axis=1, keepdims=True)
    blank = X.copy()
    blank[::2] = 0
    yield _nearest("VQ", X, D, True)
    yield _nearest("VQ, half of the rows blank", blank, D, True)
    yield _nearest("VQ, blank rows tie with every word", blank, np.sign(D) / 16, True)
    yield _nearest("VQ, each word 4 times", X, np.tile(D[:510], (4, 1)), True)

    for size, count in [(384, 8192), (128, 1024)][: 1 if quick else None]:
        sample = descriptors(count + 32, size)
        for few in (1, 8, 32):
            yield _nearest("VQ, fitted coder", sample[:few], sample[32:], True)
            yield _nearest("VQ, one call", sample[:few], sample[32:], False)
