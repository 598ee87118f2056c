"""What the scikit-learn transformers share."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from ._arguments import Floats, Groups, as_floats, as_matrix, real_array, threads_for
from ._coding import Batch

Self = TypeVar("Self", bound="DescriptorTransformer")


def seed_from(random_state: Any) -> int:
    if isinstance(random_state, (int, np.integer)):
        check_random_state(random_state)
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))


class Transformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    _fitted_with: dict[str, Any]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        tags.input_tags.three_d_array = True
        return tags

    def _learning_parameters(self) -> dict[str, Any]:
        """The parameters that only `fit` reads. `transform` reads the others at every call."""
        return {}

    def _check_fitted(self) -> None:
        if "_fitted_with" not in vars(self):
            check_is_fitted(self)
            return
        for name, value in self._learning_parameters().items():
            old = self._fitted_with[name]
            if value is not old and not np.array_equal(value, old):
                raise NotFittedError(f"{name} was changed after fit, so call fit again")

    def _named(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names}


def _depth(value: Any) -> int:
    if isinstance(value, (list, tuple)):
        return 1 + (_depth(value[0]) if value else 0)
    return len(getattr(value, "shape", ()))


def _holds_matrices(X: Any) -> bool:
    """One matrix among the items decides it, so that an error can name any item that is not one."""
    dimensions = 1 if isinstance(X, (list, tuple)) else getattr(X, "ndim", 0)
    return dimensions == 3 or (
        dimensions == 1 and any(part is None or _depth(part) >= 2 for part in X)
    )


def _join(X: Any) -> tuple[Floats, Groups]:
    if getattr(X, "ndim", 0) == 3:
        stack = as_floats(real_array(X, "X"), "X")
        count, rows, width = stack.shape
        return stack.reshape(count * rows, width), Groups(np.full(count, rows))
    parts = [as_matrix(part, f"X[{number}]") for number, part in enumerate(X)]
    for number, part in enumerate(parts):
        if part.shape[1] != parts[0].shape[1]:
            raise ValueError(
                f"X[{number}] has {part.shape[1]} columns, but X[0] has {parts[0].shape[1]}"
            )
    return np.concatenate(parts), Groups([len(part) for part in parts])


class DescriptorTransformer(Transformer):
    """Reads X in the two forms that SparseCoder describes."""

    sparse_output = False  # for a pickle of gsc 0.2, which lacks it
    n_jobs: int | None
    _fitted_on_groups = False

    def _fit(self, samples: Batch) -> None:
        raise NotImplementedError

    def _transform(self, samples: Batch) -> Any:
        raise NotImplementedError

    def _read(self, X: Any, groups: ArrayLike | None, reset: bool) -> Batch:
        """Without groups, each row stands alone."""
        sparse, threads = bool(self.sparse_output), threads_for(self.n_jobs)
        if _holds_matrices(X):
            if groups is not None:
                raise ValueError("X is a list of groups already, so it takes no groups argument")
            rows, table = _join(X)
            validate_data(self, rows, reset=reset, skip_check_array=True)
            return Batch(rows, table, True, sparse, threads)
        # scikit-learn's checks take longer than coding a row, and libgsc checks the values.
        plain = type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind == "f" and len(X) > 0
        known = plain and X.shape[1] == getattr(self, "n_features_in_", X.shape[1])
        if reset or not known or hasattr(self, "feature_names_in_"):
            X = validate_data(self, X, reset=reset, dtype=np.float32, order="C")
        rows = as_matrix(X, "X")
        labelled = None if groups is None else Groups.from_labels(groups, len(rows))
        return Batch(rows, labelled, False, sparse, threads)

    def fit(self: Self, X: Any, y: object = None, groups: ArrayLike | None = None) -> Self:
        """Learns from a matrix of rows, or from a list of matrices. It ignores y."""
        samples = self._read(X, groups, reset=True)
        self._fit(samples)
        self._fitted_with = self._learning_parameters()
        self._fitted_on_groups = samples.groups is not None
        return self

    def transform(self, X: Any, groups: ArrayLike | None = None) -> Any:
        """Returns a row of float32 for each sample, with a value for each word."""
        self._check_fitted()
        samples = self._read(X, groups, reset=False)
        if self._fitted_on_groups and not samples.groups and getattr(self, "method", "") == "l1l2":
            raise ValueError(
                "fit had groups, but transform has none and would code each row alone; pass "
                "groups to it too, or in a Pipeline give X as a list with a matrix for each group"
            )
        return self._transform(samples)

    def fit_transform(self, X: Any, y: object = None, groups: ArrayLike | None = None) -> Any:
        """Fits and transforms, with the same groups."""
        return self.fit(X, y, groups).transform(X, groups)

    def inverse_transform(self, X: Any) -> Floats:
        """Returns the descriptors that rows' codes stand for. The codes may be sparse.

        A group's vector holds only the norms of its code, so it cannot give the group back.
        """
        self._check_fitted()
        if getattr(self, "mercer", None) == "rbf":
            raise ValueError("an RBF code stands for a point in feature space, not a descriptor")
        codes = check_array(X, accept_sparse="csr", dtype=np.float32, ensure_min_samples=0)
        words = as_matrix(self.components_, "components_")
        if codes.shape[1] != len(words):
            raise ValueError(f"X has {codes.shape[1]} columns, but there are {len(words)} words")
        return np.asarray(codes @ words)

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)
