"""Coding, dictionary learning and trees, on arrays."""

from __future__ import annotations

from collections.abc import Callable
from ctypes import c_void_p, pointer
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import (
    Floats,
    Groups,
    address,
    as_matrix,
    choice,
    copy_of,
    real,
    take,
    threads_for,
    view,
    whole,
)
from ._calling import call_aside, call_here
from ._library import (
    MERCER_KERNELS,
    METHODS,
    SOLVERS,
    Cancel,
    CoderOutputs,
    CodingOptions,
    Error,
    LearningOptions,
    Matrix,
    OnGroup,
    OnRound,
    OnRows,
    SparseMatrix,
    Tree,
    lib,
)
from ._progress import Progress, is_watched

# glibc keeps freed memory in proportion to the largest block that was ever freed. This block is
# never touched, and saves each call from getting the solver's workspace from the system again.
np.empty(2**24, np.uint8)

# The alpha for rows and words of length 1, when none is given. Groups scale it by their size.
DEFAULT_ALPHA = 0.05
PENALISED = ("l1l2", "l1", "lars")

# Coding with fewer products of a row and a word is over before a progress bar would show.
_INSTANT_PRODUCTS = 2**24

# Makes a coder with these options, in the handle.
CoderMaker = Callable[[c_void_p, CodingOptions], object]


def coding_options(
    alpha: float | None,
    method: str,
    gap: float,
    scale_alpha: bool,
    nonzeros: int | None = None,
    solver: str = "fast",
    mercer: str | None = None,
    width: float = 1.0,
) -> CodingOptions:
    options: CodingOptions = lib.gsc_coding_defaults()
    options.method = choice(method, "method", METHODS)
    options.solver = choice(solver, "solver", SOLVERS)
    options.mercer = choice(mercer, "mercer", MERCER_KERNELS)
    options.lambda_ = DEFAULT_ALPHA if alpha is None else real(alpha, "alpha")
    options.gap = real(gap, "gap")
    options.width = real(width, "width")
    options.scale_lambda = alpha is None or bool(scale_alpha)
    if method == "omp":
        if nonzeros is None:
            raise ValueError("the method 'omp' needs nonzeros, the most words that a row may use")
        options.nonzeros = whole(nonzeros, "nonzeros")
    elif nonzeros is not None:
        raise ValueError(f"nonzeros is for the method 'omp', and {method!r} would ignore it")
    return options


def _in_python_terms(error: Exception) -> Exception:
    return type(error)(str(error).replace("lambda", "alpha"))


class Batch(NamedTuple):
    """Rows to code, and the form of their result."""

    rows: Floats
    groups: Groups | None = None
    pooled: bool = False  # the result has each group's norms of its code's columns
    sparse: bool = False
    threads: int = 1


def _take_sparse(matrix: SparseMatrix) -> Any:
    """Turns a matrix that libgsc made into one of SciPy's, and frees it."""
    from scipy.sparse import csr_matrix

    try:
        starts = np.ctypeslib.as_array(matrix.starts, (matrix.rows + 1,)).astype(np.int64)
        shape = (int(starts[-1]),)
        columns = np.ctypeslib.as_array(matrix.columns, shape).astype(np.int32)
        values = np.ctypeslib.as_array(matrix.values, shape).copy()
        result = csr_matrix((values, columns, starts), (matrix.rows, matrix.cols))
    finally:
        lib.gsc_sparse_matrix_free(matrix)
    if result.nnz > 32 * result.shape[0]:  # This sorts long rows in half the time.
        return result.tocsc().tocsr()
    result.sort_indices()
    return result


def _apply_coder(make: CoderMaker, words: int, options: CodingOptions, batch: Batch) -> Any:
    X, groups, pooled, sparse, threads = batch
    outputs = CoderOutputs()

    def work(cancel: Cancel) -> Any:
        options.cancel = cancel
        table, count = (groups.address, groups.count) if groups else (None, 0)
        result: Any
        if sparse:
            result = SparseMatrix()
            outputs.sparse, outputs.pooled = pointer(result), pooled
        else:
            result = np.zeros((count if groups and pooled else len(X), words), np.float32)
            setattr(outputs, "norms" if pooled else "codes", address(result))
        coder = c_void_p()
        try:
            make(coder, options)
            lib.gsc_coder_encode(coder, view(X), table, count, threads, outputs, Error())
        except (ValueError, RuntimeError) as error:
            raise _in_python_terms(error) from None
        finally:
            lib.gsc_coder_free(coder)
        return _take_sparse(result) if sparse else result

    # Within these sizes, no step between two chances to stop is long.
    products = X.size * max(words, 128)
    short_steps = words <= 4096 and X.shape[1] <= 512 and products <= 2**31
    few_rows = products <= 2**26 and METHODS[options.method] != "l1l2"
    here = threads == 1 and (short_steps or few_rows) and not options.mercer
    if here and (products <= _INSTANT_PRODUCTS or not is_watched()):
        return call_here(work)
    progress = Progress("code")
    if progress.watched:
        outputs.on_rows = OnRows(lambda done, _: setattr(progress, "step", ("code", done, len(X))))
    return call_aside(work, progress)


def _squares(rows: Floats) -> NDArray[np.float64]:
    squares: NDArray[np.float64] = np.einsum("ij,ij->i", rows, rows, dtype=np.float64)
    return squares


def _usable_roots(squares: NDArray[Any]) -> NDArray[Any]:
    """Zeros need no scaling, and libgsc refuses what is not finite."""
    roots: NDArray[Any] = np.sqrt(np.where(np.isfinite(squares) & (squares > 0), squares, 1))
    return roots


def unit_samples(X: Floats, groups: Groups | None) -> tuple[Floats, NDArray[Any], NDArray[Any]]:
    """Scales each group, or else each row, so that its rows' mean square length is 1. Returns the
    scaled rows, and columns with the divisor of each row and of each group."""
    squares, numbers = groups.means(_squares(X)) if groups else (_squares(X), slice(None))
    lengths = _usable_roots(squares)[:, None]
    return np.divide(X, lengths[numbers], out=np.empty_like(X)), lengths[numbers], lengths


def encode(batch: Batch, D: Floats, options: CodingOptions, default_alpha: bool) -> Any:
    def make(coder: c_void_p, options: CodingOptions) -> None:
        lib.gsc_coder_borrow(coder, view(D), options, Error())

    method = METHODS[options.method]
    if not default_alpha or method not in PENALISED:
        return _apply_coder(make, len(D), options, batch)

    X, groups, pooled, sparse, threads = batch
    if method == "l1l2" and not groups:
        groups = Groups([len(X)])
    rbf = MERCER_KERNELS[options.mercer] == "rbf"  # which gives everything length 1
    if rbf:
        result = _apply_coder(make, len(D), options, Batch(X, groups, pooled, sparse, threads))
    else:
        unit, of_rows, of_groups = unit_samples(X, groups if pooled or method == "l1l2" else None)
        squares = _squares(D)
        options.lambda_ *= float(_usable_roots(squares.sum() / max(np.sum(squares > 0), 1)))
        result = _apply_coder(make, len(D), options, Batch(unit, groups, pooled, sparse, threads))
        lengths = of_groups if pooled else of_rows
        if sparse:
            result.data *= np.repeat(lengths, np.diff(result.indptr))
        else:
            result *= lengths
    zero = not (result.nnz if sparse else result.any())
    if len(X) and zero and (rbf or _some_word_responds(X, D, method == "lars")):
        raise ValueError(
            "the default alpha gives a code of zeros, because no word is like these rows; "
            "pass other words, or a small alpha"
        )
    return result


def _some_word_responds(X: Floats, D: Floats, signed: bool) -> bool:
    """If none does, the code is zero for any alpha."""
    words = D.astype(np.float64)
    return any(np.any(words @ row != 0 if signed else words @ row > 0) for row in X)


def sparse_encode(
    X: ArrayLike,
    D: ArrayLike,
    alpha: float | None = None,
    method: str = "l1l2",
    *,
    groups: ArrayLike | None = None,
    gap: float = 1e-3,
    scale_alpha: bool = False,
    nonzeros: int | None = None,
    solver: str = "fast",
    mercer: str | None = None,
    width: float = 1.0,
    sparse_output: bool = False,
    n_jobs: int | None = None,
) -> Any:
    """Codes descriptors with a dictionary, and returns the N x K code A as float32.

    By default it minimises |X - A D|^2 / 2 + alpha sum_j |A[:, j]|_2 over A >= 0, so that the rows
    of X share few words.

    Parameters
    ----------
    X : N x n descriptors, one in each row.
    D : K x n words, one in each row.
    alpha : The weight of the penalty, which is lambda in the paper's Eq. 1. By default each group
        has its own: 0.05 times the group's Frobenius norm times the words' root mean square length.
        For "l1" and "lars", each row has its own in the same way.
    method : "l1l2"; "l1" for the non-negative lasso; "lars" for the signed lasso; or one without a
        penalty: "omp", "vq" or "gain-shape".
    groups : A label for each row. Rows with equal labels are coded together. By default all the
        rows form one group.
    gap : The relative duality gap to reach.
    scale_alpha : For "l1l2", multiplies alpha by the square root of each group's size.
    nonzeros : For "omp", the most words that a row may use.
    solver : "fast", or "coordinate" for the paper's coordinate descent.
    mercer : "linear" or "rbf", to code in that kernel's feature space.
    width : The RBF kernel's sigma.
    sparse_output : Returns a SciPy CSR matrix of the same values, and never makes the dense one.
    n_jobs : The number of threads, or -1 for every core. It does not change the result.
    """
    options = coding_options(alpha, method, gap, scale_alpha, nonzeros, solver, mercer, width)
    rows, words = as_matrix(X, "X"), as_matrix(D, "D")
    if rows.shape[1] != words.shape[1]:
        raise ValueError(
            f"X has {rows.shape[1]} columns, but D has {words.shape[1]}; "
            "both need a descriptor or a word in each row"
        )
    table = None if groups is None else Groups.from_labels(groups, len(rows))
    batch = Batch(rows, table, False, bool(sparse_output), threads_for(n_jobs))
    return encode(batch, words, options, alpha is None)


def learn(
    X: Floats, start: Floats, groups: Groups, options: LearningOptions
) -> tuple[Floats, list[float]]:
    """Returns the words, and the objective after each round."""
    objectives: list[float] = []
    progress = Progress("learn", options.rounds * groups.count)

    def on_group(done: int, _: object) -> bool:
        progress.step = "learn", len(objectives) * groups.count + done, progress.step[2]
        return True

    if progress.watched:
        options.on_group = OnGroup(on_group)

    def on_round(done: Any, _: object) -> bool:
        objectives.append(done.contents.objective)
        return True

    def work(cancel: Cancel) -> Floats:
        options.coding.cancel, options.on_round = cancel, OnRound(on_round)
        words, first = Matrix(), view(start)
        try:
            lib.gsc_learn(words, first, view(X), groups.address, groups.count, options, Error())
        except (ValueError, RuntimeError) as error:
            raise _in_python_terms(error) from None
        return take(words)

    return call_aside(work, progress), objectives


def unit_words(centroids: Floats) -> Floats:
    """Scales each row to length 1, and leaves out those that are zero."""
    words = Matrix()
    lib.gsc_first_words(words, view(centroids), 0, Error())
    return take(words)


def grow_tree(
    X: Floats, branching: int, depth: int, iterations: int, seed: int, threads: int
) -> tuple[Floats, Floats]:
    """Returns each node's centre, and a column with its number of children."""
    options = lib.gsc_hkmeans_defaults()
    options.branching, options.depth, options.iterations = branching, depth, iterations
    options.seed, options.threads = seed, threads

    def work(cancel: Cancel) -> tuple[Floats, Floats]:
        options.cancel = cancel
        tree = Tree()
        try:
            lib.gsc_hkmeans(tree, view(X), options, Error())
            return copy_of(tree.centres), copy_of(tree.children)
        finally:
            lib.gsc_tree_free(tree)

    return call_aside(work, Progress("k-means"))


def leaves_of(centres: Floats, children: Floats) -> Floats:
    leaves: Floats = centres[children[:, 0] == 0]
    return leaves


def descend_tree(batch: Batch, centres: Floats, children: Floats) -> Any:
    """Returns a 1 at each row's leaf, or if `pooled` each group's histogram of leaves."""

    def make(coder: c_void_p, options: CodingOptions) -> None:
        tree = Tree()
        try:
            lib.gsc_tree_from_arrays(tree, view(centres), view(children), Error())
            lib.gsc_coder_from_tree(coder, tree, options, Error())
        finally:
            lib.gsc_tree_free(tree)

    leaves = int(np.count_nonzero(children == 0))
    return _apply_coder(make, leaves, lib.gsc_coding_defaults(), batch)
