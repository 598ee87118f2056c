import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import decomposition

import gsc
from support import Array, group_code, objective, problem, program, python

X, D = problem()


@pytest.mark.parametrize("solver", ["fast", "coordinate"])
def test_the_group_code_is_the_optimum(solver: str) -> None:
    A = gsc.sparse_encode(X, D, alpha=4, method="l1l2", gap=1e-5, solver=solver)
    truth = group_code(X, D, 4)
    assert A.dtype == np.float32
    assert A.min() == 0
    assert objective(X, D, A, 4, 2) <= objective(X, D, truth, 4, 2) * (1 + 1e-5)
    assert_allclose(A, truth, atol=0.02)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"method": "l1"}, {"algorithm": "lasso_cd", "positive": True}),
        ({"method": "lars"}, {"algorithm": "lasso_lars"}),
        ({"method": "omp", "nonzeros": 3}, {"algorithm": "omp", "n_nonzero_coefs": 3}),
        ({"method": "gain-shape"}, {"algorithm": "omp", "n_nonzero_coefs": 1}),
    ],
)
def test_row_codes_are_those_of_scikit_learn(ours: dict[str, Any], theirs: dict[str, Any]) -> None:
    truth = decomposition.sparse_encode(X.astype(float), D.astype(float), alpha=0.5, **theirs)
    assert_allclose(gsc.sparse_encode(X, D, alpha=0.5, gap=1e-6, **ours), truth, atol=2e-3)


def test_many_rows_keep_their_places_on_any_threads() -> None:
    rows, words = problem(rows=2500)
    nearest = np.linalg.norm(rows[:, None] - words, axis=2).argmin(axis=1)
    assert_array_equal(gsc.sparse_encode(rows, words, method="vq", n_jobs=2), np.eye(25)[nearest])
    one, three = (gsc.sparse_encode(rows, words, 0.5, "l1", n_jobs=jobs) for jobs in (1, 3))
    assert_array_equal(one, three)


def test_the_program_gives_the_same_bits(tmp_path: Path) -> None:
    x, d, a = (tmp_path / f"{name}.npy" for name in "xda")
    np.save(x, X)
    np.save(d, D)
    program("code", x, "--dictionary", d, "--lambda", 2.5, "-o", a)
    assert_array_equal(gsc.sparse_encode(X, D, alpha=2.5, method="l1l2"), np.load(a))


@pytest.mark.parametrize("labels", [np.arange(60) % 3, np.arange(60) // 25, ["b", "é", "a"] * 20])
def test_each_group_is_coded_by_itself(labels: Any) -> None:
    A = gsc.sparse_encode(X, D, alpha=0.5, groups=labels, scale_alpha=True, gap=1e-5, n_jobs=2)
    for label in set(labels):
        rows = np.array(labels) == label
        assert_allclose(A[rows], group_code(X[rows], D, 0.5 * rows.sum() ** 0.5), atol=0.02)


@pytest.mark.parametrize(("rows", "words"), [(1, 1), (1e-6, 1), (255, 1), (1, 1e-3), (1e4, 1e4)])
def test_the_default_alpha_follows_the_lengths(rows: float, words: float) -> None:
    labels = np.arange(60) % 7 > 0
    data = X * np.where(labels, rows, rows / 100)[:, None]
    A = gsc.sparse_encode(data, D * words, groups=labels, gap=1e-6)
    for part in (labels, ~labels):
        length = float(np.linalg.norm(data[part]))
        truth = group_code(data[part] / length, D, 0.05)
        assert truth.any()
        assert_allclose(A[part] * words / length, truth, atol=2e-3)
    for method in ("l1", "lars"):
        A = gsc.sparse_encode(data[:3], D * words, method=method, gap=1e-6)
        for row, code in zip(data[:3], A):
            alpha = 0.05 * words * float(np.linalg.norm(row))
            truth = gsc.sparse_encode([row], D * words, alpha, method, gap=1e-6)[0]
            assert_allclose(code, truth, atol=2e-3 * abs(truth).max())


def test_a_code_that_is_zero_for_any_alpha_is_no_error() -> None:
    assert not gsc.sparse_encode(0 * X, D).any()
    assert not gsc.sparse_encode(-abs(X), abs(D), method="l1").any()


def read_only(array: Array) -> Array:
    array = array.astype(np.float32)
    array.flags.writeable = False
    return array


def unaligned(array: Array) -> Array:
    memory = b"\0" + array.astype(np.float32).tobytes()
    return np.frombuffer(memory, np.float32, offset=1).reshape(array.shape)


FORMS: dict[str, Callable[[Array], Any]] = {
    "list": lambda a: a.tolist(),
    "frame": pd.DataFrame,
    "nullable frame": lambda a: pd.DataFrame(a).astype("Int64"),
    "fortran": lambda a: np.asfortranarray(a, np.float32),
    "strided": lambda a: np.repeat(a.astype(np.float32), 2, axis=1)[:, ::2],
    "reversed": lambda a: a[::-1].astype(np.float32)[::-1],
    "masked": np.ma.masked_array,
    "read-only": read_only,
    "unaligned": unaligned,
    **{
        name: (lambda a, name=name: a.astype(name))
        for name in ("u1", "i2", "i8", "f2", "f8", "g", ">f4", ">f8", ">i4", "O")
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_an_array_gives_the_same_bits(form: str) -> None:
    rows, words = np.round(abs(X) * 4).astype(int), np.round(abs(D) * 4).astype(int)
    truth = gsc.sparse_encode(rows.astype(np.float32), words.astype(np.float32))
    assert truth.any()
    assert_array_equal(gsc.sparse_encode(FORMS[form](rows), FORMS[form](words)), truth)


def test_contiguous_float32_is_not_copied() -> None:
    rows, words = problem(rows=20000, words=2, width=100)
    gsc.sparse_encode(rows[:1], words, method="vq")
    tracemalloc.start()
    gsc.sparse_encode(rows, words, method="vq")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < rows.nbytes / 10


@pytest.mark.parametrize("options", [{}, {"method": "l1", "alpha": 1}, {"groups": []}])
def test_no_rows_give_no_code(options: dict[str, Any]) -> None:
    assert gsc.sparse_encode(X[:0], D, **options).shape == (0, len(D))


@pytest.mark.parametrize(
    ("changes", "kind", "cause"),
    [
        ({"X": X * np.nan}, ValueError, "descriptors hold NaN"),
        ({"D": D * np.inf}, ValueError, "dictionary holds NaN or infinity"),
        ({"X": X.astype(float) * 1e60}, ValueError, "X has values too large"),
        ({"X": X + 1j}, ValueError, "X must hold real numbers, not complex"),
        ({"X": X.astype(str)}, TypeError, "X must hold real numbers"),
        ({"X": [[None] * 12]}, TypeError, "X must hold real numbers, not None"),
        ({"X": [[1, 2], [3]]}, ValueError, "X is not a rectangular array"),
        ({"X": np.ma.masked_less(X, 0)}, ValueError, "masked values"),
        ({"X": scipy.sparse.csr_matrix(X)}, TypeError, "sparse matrix"),
        ({"X": X[0]}, ValueError, r"shape is \(12,\)"),
        ({"D": D.T}, ValueError, "X has 12 columns, but D has 25"),
        ({"D": D[:0]}, ValueError, "dictionary is empty"),
        ({"alpha": 0}, ValueError, "alpha must be above 0"),
        ({"alpha": "1"}, TypeError, "alpha must be a number"),
        ({"alpha": 1e-30}, RuntimeError, "gap"),
        ({"gap": 2}, ValueError, "gap must be"),
        ({"method": "lasso"}, ValueError, "one of 'l1l2', 'l1'"),
        ({"method": "omp"}, ValueError, "needs nonzeros"),
        ({"method": "omp", "nonzeros": -1}, ValueError, "nonzeros must be from 1"),
        ({"method": "l1", "alpha": 0.2, "nonzeros": 2}, ValueError, "would ignore it"),
        ({"X": np.eye(12)[:1] + 0.01, "D": np.eye(12)[1:]}, ValueError, "default alpha gives"),
        ({"method": "vq", "mercer": "rbf"}, ValueError, "Mercer kernel needs"),
        ({"groups": [0, 1]}, ValueError, "each of the 60 rows"),
        ({"groups": [np.nan] * 60}, ValueError, "groups holds NaN"),
        ({"groups": [None, "a"] * 30}, TypeError, "missing or mixed"),
        ({"n_jobs": 0}, ValueError, "n_jobs"),
    ],
)
def test_bad_input_raises_its_cause(
    changes: dict[str, Any], kind: type[Exception], cause: str, capfd: pytest.CaptureFixture[str]
) -> None:
    arguments: dict[str, Any] = {"X": X, "D": D, **changes}
    with pytest.raises(kind, match=cause):
        gsc.sparse_encode(**arguments)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("alpha", [None, 0.5])
@pytest.mark.parametrize("method", ["l1l2", "l1", "lars", "vq"])
def test_sparse_output_has_the_dense_values_on_any_threads(method: str, alpha: Any) -> None:
    rows, words = problem(rows=2500)
    groups = np.arange(2500) % 7 if method == "l1l2" else None
    dense = gsc.sparse_encode(rows, words, alpha, method, groups=groups)
    for jobs in (1, 3):
        A = gsc.sparse_encode(
            rows, words, alpha, method, groups=groups, sparse_output=True, n_jobs=jobs
        )
        assert (A.format, A.dtype, A.nnz) == ("csr", np.float32, np.count_nonzero(dense))
        assert A.has_canonical_format
        assert_array_equal(A.toarray(), dense)
    assert gsc.sparse_encode(rows[:0], words, alpha, method, sparse_output=True).shape == (0, 25)
    assert gsc.sparse_encode(rows[:3], words, 1e6, "l1", sparse_output=True).nnz == 0


def test_sparse_output_never_makes_the_dense_code() -> None:
    """The dense code would take 800 MB, which the limit on memory refuses."""
    script = """
        import resource
        import numpy as np, scipy.sparse
        import gsc

        X = np.random.default_rng(0).normal(size=(100_000, 2))
        gsc.sparse_encode(X[:2], X[:9])
        with open("/proc/self/statm") as file:
            limit = int(file.read().split()[0]) * resource.getpagesize() + (600 << 20)
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
        print(gsc.sparse_encode(X, X[:2000], method="vq", sparse_output=True).nnz)
    """
    assert python(script) == "100000\n"
