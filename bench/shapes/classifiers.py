"""EM, PCA, the SVMs and scoring, beside scikit-learn and NumPy.

A stage's time is that of a run of the program that computes it, less that of the same run once it
is cached. The caller limits the peers' BLAS to one thread.
"""

from __future__ import annotations

import json
import resource
import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve_triangular
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from sklearn.svm import LinearSVC

import gsc
from gsc.__main__ import PROGRAM
from shapes.timing import timed

Floats = NDArray[np.float32]
Row = tuple[str, str, str, float, float, str]

CLASSES = 20
SIZE = 108  # values in a descriptor
ROWS = 40  # descriptors in an image
OWN_ROWS = 6  # of which so many are typical of its class
GAUSSIANS = 64
EM_STEPS = 10
RESAMPLES = 1000


class Project:
    """A data set of descriptors in class folders, and runs of Fisher vectors on it."""

    def __init__(self, folder: Path, pool: Floats, images: int):
        self.folder = folder
        random = np.random.default_rng(0)
        anchors = pool[random.choice(len(pool), CLASSES, replace=False)]
        typical = np.argsort(-anchors @ pool.T)[:, : len(pool) // CLASSES]
        self.labels = np.arange(images) * CLASSES // images
        for split, step in ("test", 1), ("val", 10), ("train", 1):
            groups = []
            for number, label in enumerate(self.labels[::step]):
                chosen = random.choice(len(pool), ROWS)
                chosen[:OWN_ROWS] = random.choice(typical[label], OWN_ROWS)
                path = folder / "data" / split / f"{label:02}" / f"{number:05}.npy"
                path.parent.mkdir(parents=True, exist_ok=True)
                groups.append(pool[chosen])
                np.save(path, groups[-1])
        self.train = np.concatenate(groups)
        config = {
            "dataset": {"path": str(folder / "data")},
            "descriptor": {"type": "npy"},
            "sample": {"share": 1},
            "coding": {"method": "fisher"},
            "dictionary": {
                "source": "random",
                "size": GAUSSIANS,
                "share": 1,
                "iterations": EM_STEPS,
            },
            "svm": {"c": [1]},
        }
        (folder / "config.yaml").write_text(json.dumps(config))

    def run(self, *arguments: str) -> float:
        """Runs the program, and returns its CPU time."""
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [str(PROGRAM), "run", "config.yaml", "--cache=cache", "--threads=1", "-q"]
        subprocess.run(
            [*command, *arguments], cwd=self.folder, check=True, stdout=subprocess.DEVNULL
        )
        return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)

    def stage(self, earlier: str, stage: str, *keys: str) -> float:
        self.run(f"--until={earlier}", *keys)
        return self.run(f"--until={stage}", *keys) - self.run(f"--until={stage}", *keys)

    def array(self, name: str) -> Floats:
        return np.asarray(np.load(self.folder / f"{name}.npy"), np.float32)

    def vectors(self, run: str, split: str) -> Floats:
        """The split's vectors as that run's SVMs see them."""
        paths = sorted((self.folder / "data" / split).glob("*/*.npy"))
        return np.asarray(gsc.Model.load(self.folder / run).transform(paths), np.float32)


def log_likelihood(X: Floats, means: Floats, variances: Floats, priors: Floats) -> float:
    mixture = GaussianMixture(len(means), covariance_type="diag")
    mixture.means_, mixture.weights_ = means, np.maximum(priors.ravel(), 1e-30)
    mixture.precisions_cholesky_ = variances**-0.5
    return float(mixture.score(X))


def em_row(project: Project, ours: float) -> Row:
    X = project.train - project.train.mean(0)
    X /= np.linalg.norm(X, axis=1).mean()
    peer = GaussianMixture(
        GAUSSIANS,
        covariance_type="diag",
        init_params="random_from_data",
        precisions_init=np.full((GAUSSIANS, SIZE), 2 / np.mean(X**2), np.float32),
        reg_covar=0.01 * float(np.mean(X**2)),
        max_iter=EM_STEPS,
        tol=0,
        random_state=0,
    )
    seconds, _ = timed(partial(peer.fit, X))
    arrays = (project.array(f"plain/model/{name}") for name in ("words", "variances", "priors"))
    note = f"log likelihood {log_likelihood(X, *arrays):.2f} and {peer.score(X):.2f}"
    return "EM", f"{len(X)} x {SIZE}, {GAUSSIANS} Gaussians", "GaussianMixture", ours, seconds, note


def linear_svc(X: Floats, labels: NDArray[Any]) -> NDArray[Any]:
    """The weights of each class, with the bias last."""
    svc = LinearSVC(C=1, tol=1e-2, random_state=0).fit(X, labels)
    return np.column_stack([svc.coef_, svc.intercept_])


def gram_svc(X: Floats, labels: NDArray[Any]) -> NDArray[Any]:
    """The rows of the Gram matrix's Cholesky factor have the vectors' inner products."""
    factor = cholesky(X @ X.T + 1e-5 * np.eye(len(X)), lower=True)
    weights = linear_svc(factor, labels)
    multiples = solve_triangular(factor, weights[:, :-1].T, trans="T", lower=True)
    return np.column_stack([multiples.T.astype(np.float32) @ X, weights[:, -1]])


def svm_row(project: Project, run: str, X: Floats, ours: float) -> Row:
    def objective(weights: NDArray[Any]) -> float:
        signs = np.where(project.labels[:, None] == np.arange(CLASSES), 1, -1)
        slacks = np.maximum(0, 1 - signs * (X @ weights[:, :-1].T + weights[:, -1]))
        return float(np.sum(weights**2) / 2 + np.sum(slacks**2))

    long = X.shape[1] > len(X)
    seconds, weights = timed(partial(gram_svc if long else linear_svc, X, project.labels))
    own = project.array(f"{run}/model/weights")
    note = f"objective {objective(own):.1f} and {objective(weights):.1f}"
    peer = "LinearSVC on the Gram matrix's factor" if long else "LinearSVC"
    return "SVM", f"{len(X)} x {X.shape[1]}, {CLASSES} classes", peer, ours, seconds, note


def gram_pca(X: Floats, axes: int) -> Floats:
    """The axes, as columns."""
    centred = X - X.mean(0)
    values, vectors = np.linalg.eigh(centred @ centred.T)
    return np.asarray(centred.T @ (vectors[:, -axes:] / np.sqrt(values[-axes:])))


def pca_row(project: Project, X: Floats, axes: int, ours: float) -> Row:
    def kept(projection: Floats) -> float:
        return float((X @ projection).var(0).sum() / X.var(0).sum())

    peers = {
        "NumPy on the Gram matrix": timed(partial(gram_pca, X, axes)),
        "PCA": timed(lambda: PCA(axes, random_state=0).fit(X).components_.T),
    }
    peer = min(peers, key=lambda name: peers[name][0])
    seconds, projection = peers[peer]
    own = project.array("short/model/projection")[:-1]
    note = f"variance kept {kept(own):.4f} and {kept(projection):.4f}"
    return "PCA", f"{len(X)} x {X.shape[1]}, {axes} axes", peer, ours, seconds, note


def numpy_map(X: Floats, projection: Floats, weights: Floats, labels: NDArray[Any]) -> float:
    """The 11-point mAP. It scores the resamples too, as a run does."""
    short = X @ projection[:-1] + projection[-1]
    scores = short / np.linalg.norm(short, axis=1, keepdims=True) @ weights[:, :-1].T
    draws = np.random.default_rng(0).integers(len(X), size=(RESAMPLES, len(X)))
    counts = np.stack([np.ones(len(X)), *(np.bincount(d, minlength=len(X)) for d in draws)])
    counts = counts.astype(np.int32)
    total = np.zeros(len(counts))
    for label in range(CLASSES):
        order = np.argsort(-scores[:, label])
        positive = labels[order] == label
        ranked = counts[:, order]
        hits = ranked[:, positive].cumsum(1)
        precision = hits / np.maximum(ranked.cumsum(1)[:, positive], 1)
        for level in range(11):
            total += np.max(precision * (10 * hits >= level * hits[:, -1:]), axis=1)
    return float(total[0] / 11 / CLASSES)


def score_row(project: Project, X: Floats, key: str) -> Row:
    """It is timed apart from the pictures, which are cached beside the scores."""
    for path in list(project.folder.glob("cache/score/*/scores.npy")):
        shutil.rmtree(path.parent)
    ours = project.run(key, "-o", "short") - project.run(key, "-o", "short")
    projection, weights = (project.array(f"short/model/{n}") for n in ("projection", "weights"))
    seconds, theirs = timed(partial(numpy_map, X, projection, weights, project.labels))
    own = json.loads((project.folder / "short" / "result.json").read_text())["map"]
    shape = f"{len(X)} x {X.shape[1]}, {projection.shape[1]} axes, {RESAMPLES} resamples"
    return "scoring", shape, "NumPy", ours, seconds, f"mAP {own:.4f} and {theirs:.4f}"


def rows(quick: bool, descriptors: Callable[[int, int], Floats]) -> Iterator[Row]:
    """Yields the work, its shape, the peer, both CPU times, and both objectives, gsc's first."""
    warnings.simplefilter("ignore", ConvergenceWarning)
    images, axes = (600, 128) if quick else (1600, 256)
    key = f"vector.pca={axes}"
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder), descriptors(40000, SIZE), images)
        em = project.stage("tree", "dictionary")
        long_svm = project.stage("encode", "classify")
        pca = project.stage("encode", "compress", key)
        short_svm = project.stage("compress", "classify", key)
        project.run("-o", "plain")
        project.run(key, "-o", "short")
        train = project.vectors("plain", "train")
        yield em_row(project, em)
        yield svm_row(project, "plain", train, long_svm)
        yield svm_row(project, "short", project.vectors("short", "train"), short_svm)
        yield pca_row(project, train, axes, pca)
        yield score_row(project, project.vectors("plain", "test"), key)
