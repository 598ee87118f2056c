"""scikit-learn transformers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _coding
from ._arguments import (
    Floats,
    Groups,
    Overrides,
    PathLike,
    as_floats,
    as_matrix,
    assignments,
    choice,
    flatten,
    real,
    real_array,
    threads_for,
    whole,
)
from ._images import Settings, list_of
from ._library import METHODS, WORD_NORMS, CodingOptions, lib
from ._model import learn_model

Self = TypeVar("Self", bound="_DescriptorTransformer")

_BLOCK_ROWS = 256  # rows that are coded on their own are shared among threads in such blocks
_KMEANS_STEPS = 10  # for the first words, which learning moves anyway


def _seed_from(random_state: Any) -> int:
    if isinstance(random_state, (int, np.integer)):
        check_random_state(random_state)
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))


class _Samples(NamedTuple):
    rows: Floats
    groups: Groups | None  # None if each row stands alone
    pooled: bool  # a sample is a group, and not a row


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


class _Transformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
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


class _DescriptorTransformer(_Transformer):
    """Reads X in the two forms that SparseCoder describes."""

    _fitted_on_groups = False

    def _fit(self, samples: _Samples) -> None:
        raise NotImplementedError

    def _transform(self, samples: _Samples) -> Floats:
        raise NotImplementedError

    def _read(self, X: Any, groups: ArrayLike | None, reset: bool) -> _Samples:
        if _holds_matrices(X):
            if groups is not None:
                raise ValueError("X is a list of groups already, so it takes no groups argument")
            rows, table = _join(X)
            validate_data(self, rows, reset=reset, skip_check_array=True)
            return _Samples(rows, table, pooled=True)
        # scikit-learn's checks take longer than coding a row, and libgsc checks the values.
        plain = type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind == "f" and len(X) > 0
        known = plain and X.shape[1] == getattr(self, "n_features_in_", X.shape[1])
        if reset or not known or hasattr(self, "feature_names_in_"):
            X = validate_data(self, X, reset=reset, dtype=np.float32, order="C")
        rows = as_matrix(X, "X")
        labelled = None if groups is None else Groups.from_labels(groups, len(rows))
        return _Samples(rows, labelled, pooled=False)

    def fit(self: Self, X: Any, y: object = None, groups: ArrayLike | None = None) -> Self:
        """Learns from a matrix of rows, or from a list of matrices. It ignores y."""
        samples = self._read(X, groups, reset=True)
        self._fit(samples)
        self._fitted_with = self._learning_parameters()
        self._fitted_on_groups = samples.groups is not None
        return self

    def transform(self, X: Any, groups: ArrayLike | None = None) -> Floats:
        """Returns a row of float32 for each sample, with a value for each word."""
        self._check_fitted()
        samples = self._read(X, groups, reset=False)
        if self._fitted_on_groups and not samples.groups and getattr(self, "method", "") == "l1l2":
            raise ValueError(
                "fit had groups, but transform has none and would code each row alone; pass "
                "groups to it too, or in a Pipeline give X as a list with a matrix for each group"
            )
        return self._transform(samples)

    def fit_transform(self, X: Any, y: object = None, groups: ArrayLike | None = None) -> Floats:
        """Fits and transforms, with the same groups."""
        return self.fit(X, y, groups).transform(X, groups)

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)


class SparseCoder(_DescriptorTransformer):
    """Sparse coding with a given dictionary.

    X has one of two forms, and in both a sample's result depends on no other sample.

    - A list of matrices, or an array of three dimensions. Each sample is a group of descriptors,
      such as an image's. It becomes the group's vector: the norm of each column of its code.
    - A matrix. Each sample is a row, and becomes its code. A row is a group of its own, for which
      "l1l2" equals "l1", unless you pass `groups` with a label for each row. If `fit` had groups,
      `transform` needs them too.

    Parameters
    ----------
    dictionary : K x n words, with which it needs no `fit`. By default the rows that `fit` is given
        are the words.
    alpha, method, gap, scale_alpha, nonzeros, solver, mercer, width, n_jobs : See `sparse_encode`.

    Attributes
    ----------
    components_ : The words, which follow any change to `dictionary`.
    """

    def __init__(
        self,
        dictionary: ArrayLike | None = None,
        *,
        alpha: float | None = None,
        method: str = "l1l2",
        gap: float = 1e-3,
        scale_alpha: bool = False,
        nonzeros: int | None = None,
        solver: str = "fast",
        mercer: str | None = None,
        width: float = 1.0,
        n_jobs: int | None = None,
    ) -> None:
        self.dictionary = dictionary
        self.alpha = alpha
        self.method = method
        self.gap = gap
        self.scale_alpha = scale_alpha
        self.nonzeros = nonzeros
        self.solver = solver
        self.mercer = mercer
        self.width = width
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = self.dictionary is None
        return tags

    @property
    def components_(self) -> Floats:
        words = vars(self).get("components_") if self.dictionary is None else self.dictionary
        if words is None:
            raise NotFittedError("this SparseCoder has no words; give it a dictionary, or call fit")
        return as_matrix(words, "dictionary")

    def _options(self) -> CodingOptions:
        shared = self.alpha, self.method, self.gap, self.scale_alpha
        return _coding.coding_options(*shared, self.nonzeros, self.solver, self.mercer, self.width)

    def _fit(self, samples: _Samples) -> None:
        self._options()
        self.__dict__["components_"] = samples.rows.copy() if self.dictionary is None else None
        _words_for(self, samples)

    def _transform(self, samples: _Samples) -> Floats:
        return _encode(self, samples)


def _words_for(coder: SparseCoder | DictionaryLearning, samples: _Samples) -> Floats:
    words = as_matrix(coder.components_, "components_")
    if words.shape[1] != samples.rows.shape[1]:
        raise ValueError(
            f"X has {samples.rows.shape[1]} columns, but the dictionary has {words.shape[1]}"
        )
    return words


def _encode(coder: SparseCoder | DictionaryLearning, samples: _Samples) -> Floats:
    options = coder._options()
    if not samples.groups and coder.method == "l1l2":
        options.method = METHODS.index("l1")  # which is the same for groups of one row
    return _coding.encode(
        samples.rows,
        _words_for(coder, samples),
        options,
        samples.groups,
        threads_for(coder.n_jobs),
        samples.pooled,
        coder.alpha is None,
    )


class DictionaryLearning(_DescriptorTransformer):
    """Learns a dictionary by the paper's Eqs. 8 to 11, and codes with it.

    It minimises the groups' coding objectives plus gamma times the sum of the words' lengths. X has
    either of the forms that `SparseCoder` describes. Descriptors are used as they are, so subtract
    their mean first if you want that.

    Parameters
    ----------
    n_components : The number of first words. Learning drops those that fall out of use.
    alpha, gap, scale_alpha, n_jobs : See `sparse_encode`. With the default alpha, learning sees
        each sample scaled so that its rows' mean square length is 1.
    method : "l1l2", "l1" or "lars".
    gamma : The weight of the words' penalty. More leaves fewer words.
    max_iter : The number of rounds. Each codes every group and updates every word.
    init : "kmeans" or "random" rows, scaled to length 1; or an array of first words, which
        overrules `n_components`.
    word_norm : "ball" keeps each word's length at most 1, and "free" does not.
    random_state : Seeds the first words.

    Attributes
    ----------
    components_ : The words that are left.
    objective_ : The objective after each round.
    n_iter_ : The number of rounds.
    """

    def __init__(
        self,
        n_components: int = 256,
        *,
        alpha: float | None = None,
        method: str = "l1l2",
        gamma: float = 0.0,
        max_iter: int = 10,
        init: str | ArrayLike = "kmeans",
        gap: float = 1e-3,
        scale_alpha: bool = False,
        word_norm: str = "ball",
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.method = method
        self.gamma = gamma
        self.max_iter = max_iter
        self.init = init
        self.gap = gap
        self.scale_alpha = scale_alpha
        self.word_norm = word_norm
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _learning_parameters(self) -> dict[str, Any]:
        return self._named("n_components", "gamma", "max_iter", "init", "word_norm", "random_state")

    def _options(self) -> CodingOptions:
        choice(self.method, "method", _coding.PENALISED)
        return _coding.coding_options(self.alpha, self.method, self.gap, self.scale_alpha)

    def _first_words(self, rows: Floats, threads: int) -> Floats:
        if not isinstance(self.init, str):
            return as_matrix(self.init, "init")
        choice(self.init, "init", ("kmeans", "random"))
        count, seed = whole(self.n_components, "n_components"), _seed_from(self.random_state)
        if self.init == "random":
            centroids = rows[np.random.RandomState(seed).permutation(len(rows))[:count]]
        else:
            tree = _coding.grow_tree(rows, max(count, 2), 1, _KMEANS_STEPS, seed, threads)
            centroids = _leaves(*tree)
        return _coding.unit_words(centroids)[:count]

    def _fit(self, samples: _Samples) -> None:
        options = lib.gsc_learning_defaults()
        options.coding = self._options()
        if not samples.groups and self.method == "l1l2":
            options.coding.method = METHODS.index("l1")  # which keeps a block's rows apart
        options.gamma = real(self.gamma, "gamma")
        options.norm = choice(self.word_norm, "word_norm", WORD_NORMS)
        options.rounds = whole(self.max_iter, "max_iter", 0)
        options.threads = threads_for(self.n_jobs)
        rows = samples.rows
        if self.alpha is None:
            together = samples.pooled or self.method == "l1l2"
            rows = _coding.unit_samples(rows, samples.groups if together else None)[0]
        groups = samples.groups or Groups(np.bincount(np.arange(len(rows)) // _BLOCK_ROWS))
        start = self._first_words(rows, options.threads)
        self.components_, objectives = _coding.learn(rows, start, groups, options)
        self.objective_ = np.array(objectives)
        self.n_iter_ = len(objectives)

    def _transform(self, samples: _Samples) -> Floats:
        return _encode(self, samples)


def _leaves(centres: Floats, children: Floats) -> Floats:
    leaves: Floats = centres[children[:, 0] == 0]
    return leaves


class VocabularyTree(_DescriptorTransformer):
    """Hierarchical k-means, the paper's baseline.

    X has either of the forms that `SparseCoder` describes. A row becomes a 1 at its leaf, and a
    matrix becomes the histogram of its rows' leaves.

    Parameters
    ----------
    branching, depth : The tree has up to branching ** depth leaves.
    iterations : The most k-means steps at each node.
    random_state : Seeds k-means.
    n_jobs : The number of threads, or -1 for every core. It does not change the result.

    Attributes
    ----------
    components_ : The leaves' centres.
    centres_, children_ : Each node's centre and number of children, in breadth-first order.
    """

    def __init__(
        self,
        branching: int = 10,
        depth: int = 3,
        *,
        iterations: int = 30,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.branching = branching
        self.depth = depth
        self.iterations = iterations
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _learning_parameters(self) -> dict[str, Any]:
        return self._named("branching", "depth", "iterations", "random_state")

    def _fit(self, samples: _Samples) -> None:
        self.centres_, self.children_ = _coding.grow_tree(
            samples.rows,
            whole(self.branching, "branching", 2),
            whole(self.depth, "depth"),
            whole(self.iterations, "iterations"),
            _seed_from(self.random_state),
            threads_for(self.n_jobs),
        )

    @property
    def components_(self) -> Floats:
        """A read-only copy, because rows go down the tree by `centres_`."""
        leaves = _leaves(self.centres_, self.children_)
        leaves.flags.writeable = False
        return leaves

    def _transform(self, samples: _Samples) -> Floats:
        tree = as_matrix(self.centres_, "centres_"), as_matrix(self.children_, "children_")
        threads = threads_for(self.n_jobs)
        return _coding.descend_tree(samples.rows, *tree, samples.groups, threads, samples.pooled)


def _label_table(y: ArrayLike, count: int) -> NDArray[np.int8]:
    labels = np.asarray(y)
    if labels.ndim not in (1, 2) or len(labels) != count:
        raise ValueError(
            f"y needs a label or a row for each of {count} images, but its shape is {labels.shape}"
        )
    if labels.ndim == 2 and labels.shape[1] > 1:
        return np.ascontiguousarray(labels > 0, np.int8)
    return np.ascontiguousarray(labels.reshape(count, 1) == np.unique(labels), np.int8)


class ImageFeatures(_Transformer):
    """Turns images into vectors, exactly as a run does before its SVMs.

    `fit` learns the descriptors' normalisation, the words and any compression from a list of
    paths, PIL images or arrays of pixels. It keeps everything in memory, and uses no cache.

    Parameters
    ----------
    config : A stock config's name, or a YAML file.
    overrides : Keys to change, such as {"tree.depth": 2}. The parameters below overrule them, and
        each leaves its key alone if it is None.
    descriptor : The key descriptor.type.
    method : The key coding.method.
    alpha : The key coding.lambda, which "l1l2" multiplies by the root of an image's descriptors.
    n_components : Starts from this many k-means words, in place of the tree's leaves.
    random_state : The key seed.
    n_jobs : The number of threads, or -1 for every core. It does not change the result.

    Attributes
    ----------
    model_ : A `Model` without classes.
    """

    def __init__(
        self,
        config: PathLike | None = "group-image",
        overrides: Overrides | None = None,
        *,
        descriptor: str | None = None,
        method: str | None = None,
        alpha: float | None = None,
        n_components: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.config = config
        self.overrides = overrides
        self.descriptor = descriptor
        self.method = method
        self.alpha = alpha
        self.n_components = n_components
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.string = True
        return tags

    def _learning_parameters(self) -> dict[str, Any]:
        names = "config", "descriptor", "method", "alpha", "n_components", "random_state"
        return {**self._named(*names), "overrides": sorted(assignments(self.overrides))}

    def _settings(self) -> Settings:
        keys = {
            "descriptor.type": self.descriptor,
            "coding.method": self.method,
            "coding.lambda": self.alpha,
            "dictionary.source": None if self.n_components is None else "kmeans",
            "dictionary.size": self.n_components,
            "seed": None if self.random_state is None else _seed_from(self.random_state),
        }
        given = {key: value for key, value in keys.items() if value is not None}
        return Settings(self.config, {**flatten(self.overrides), **given})

    def fit(self, X: Any, y: ArrayLike | None = None) -> ImageFeatures:
        """Learns from images. Only dictionary.group=class reads y, which has a label or a row of
        indicators for each image."""
        settings = self._settings()
        images = list_of(X, settings.reads_pixels)
        labels = _label_table(y, len(images)) if settings.reads_labels and y is not None else None
        self.model_ = learn_model(images, labels, settings, self.n_jobs)
        self._fitted_with = self._learning_parameters()
        return self

    def transform(self, X: Any) -> Floats:
        """Returns each image's vector."""
        self._check_fitted()
        return self.model_.transform(X, n_jobs=self.n_jobs)

    def fit_transform(self, X: Any, y: ArrayLike | None = None) -> Floats:
        """Fits and transforms. X may be an iterator, such as that of Path.glob."""
        images = list(X) if isinstance(X, Iterator) else X
        return self.fit(images, y).transform(images)

    @property
    def _n_features_out(self) -> int:
        return self.model_.vector_size
