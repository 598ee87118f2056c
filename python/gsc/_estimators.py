"""scikit-learn transformers of descriptors."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import NotFittedError

from . import _coding
from ._arguments import Floats, Groups, as_matrix, choice, real, whole
from ._coding import Batch, leaves_of
from ._image_features import ImageFeatures as ImageFeatures  # where gsc 0.2's pickles look for it
from ._library import METHODS, WORD_NORMS, CodingOptions, lib
from ._transformers import DescriptorTransformer, seed_from

_BLOCK_ROWS = 256  # rows that are coded on their own are shared among threads in such blocks
_KMEANS_STEPS = 10  # for the first words, which learning moves anyway


class SparseCoder(DescriptorTransformer):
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
    alpha, method, gap, scale_alpha, nonzeros, solver, mercer, width, sparse_output, n_jobs : See
        `sparse_encode`.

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
        sparse_output: bool = False,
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
        self.sparse_output = sparse_output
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

    def _fit(self, samples: Batch) -> None:
        self._options()
        self.__dict__["components_"] = samples.rows.copy() if self.dictionary is None else None
        _words_for(self, samples)

    def _transform(self, samples: Batch) -> Any:
        return _encode(self, samples)


def _words_for(coder: SparseCoder | DictionaryLearning, samples: Batch) -> Floats:
    words = as_matrix(coder.components_, "components_")
    if words.shape[1] != samples.rows.shape[1]:
        raise ValueError(
            f"X has {samples.rows.shape[1]} columns, but the dictionary has {words.shape[1]}"
        )
    return words


def _encode(coder: SparseCoder | DictionaryLearning, samples: Batch) -> Any:
    options = coder._options()
    if not samples.groups and coder.method == "l1l2":
        options.method = METHODS.index("l1")  # which is the same for groups of one row
    return _coding.encode(samples, _words_for(coder, samples), options, coder.alpha is None)


class DictionaryLearning(DescriptorTransformer):
    """Learns a dictionary by the paper's Eqs. 8 to 11, and codes with it.

    It minimises the groups' coding objectives plus gamma times the sum of the words' lengths. X has
    either of the forms that `SparseCoder` describes. Descriptors are used as they are, so subtract
    their mean first if you want that.

    Parameters
    ----------
    n_components : The number of first words. Learning drops those that fall out of use.
    alpha, gap, scale_alpha, sparse_output, n_jobs : See `sparse_encode`. With the default alpha,
        learning sees each sample scaled so that its rows' mean square length is 1.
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
        sparse_output: bool = False,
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
        self.sparse_output = sparse_output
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
        count, seed = whole(self.n_components, "n_components"), seed_from(self.random_state)
        if self.init == "random":
            centroids = rows[np.random.RandomState(seed).permutation(len(rows))[:count]]
        else:
            tree = _coding.grow_tree(rows, max(count, 2), 1, _KMEANS_STEPS, seed, threads)
            centroids = leaves_of(*tree)
        return _coding.unit_words(centroids)[:count]

    def _fit(self, samples: Batch) -> None:
        options = lib.gsc_learning_defaults()
        options.coding = self._options()
        if not samples.groups and self.method == "l1l2":
            options.coding.method = METHODS.index("l1")  # which keeps a block's rows apart
        options.gamma = real(self.gamma, "gamma")
        options.norm = choice(self.word_norm, "word_norm", WORD_NORMS)
        options.rounds = whole(self.max_iter, "max_iter", 0)
        options.threads = samples.threads
        rows = samples.rows
        if self.alpha is None:
            together = samples.pooled or self.method == "l1l2"
            rows = _coding.unit_samples(rows, samples.groups if together else None)[0]
        groups = samples.groups or Groups(np.bincount(np.arange(len(rows)) // _BLOCK_ROWS))
        start = self._first_words(rows, options.threads)
        self.components_, objectives = _coding.learn(rows, start, groups, options)
        self.objective_ = np.array(objectives)
        self.n_iter_ = len(objectives)

    def _transform(self, samples: Batch) -> Any:
        return _encode(self, samples)


class VocabularyTree(DescriptorTransformer):
    """Hierarchical k-means, the paper's baseline.

    X has either of the forms that `SparseCoder` describes. A row becomes a 1 at its leaf, and a
    matrix becomes the histogram of its rows' leaves.

    Parameters
    ----------
    branching, depth : The tree has up to branching ** depth leaves.
    iterations : The most k-means steps at each node.
    random_state : Seeds k-means.
    sparse_output, n_jobs : See `sparse_encode`.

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
        sparse_output: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.branching = branching
        self.depth = depth
        self.iterations = iterations
        self.random_state = random_state
        self.sparse_output = sparse_output
        self.n_jobs = n_jobs

    def _learning_parameters(self) -> dict[str, Any]:
        return self._named("branching", "depth", "iterations", "random_state")

    def _fit(self, samples: Batch) -> None:
        self.centres_, self.children_ = _coding.grow_tree(
            samples.rows,
            whole(self.branching, "branching", 2),
            whole(self.depth, "depth"),
            whole(self.iterations, "iterations"),
            seed_from(self.random_state),
            samples.threads,
        )

    @property
    def components_(self) -> Floats:
        """A read-only copy, because rows go down the tree by `centres_`."""
        leaves = leaves_of(self.centres_, self.children_)
        leaves.flags.writeable = False
        return leaves

    def _transform(self, samples: Batch) -> Any:
        tree = as_matrix(self.centres_, "centres_"), as_matrix(self.children_, "children_")
        return _coding.descend_tree(samples, *tree)
