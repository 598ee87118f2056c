"""The scikit-learn transformer of images."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import Floats, Overrides, PathLike, assignments, flatten
from ._images import Settings, list_of
from ._model import learn_model
from ._program import key_defaults
from ._transformers import Transformer, seed_from

# The parameters that stand for keys.
_KEYS_OF = {
    "descriptor": ("descriptor.type",),
    "method": ("coding.method",),
    "alpha": ("coding.lambda",),
    "gamma": ("dictionary.gamma",),
    "n_components": ("dictionary.size", "dictionary.source"),
    "random_state": ("seed",),
}


def _label_table(y: ArrayLike, count: int) -> NDArray[np.int8]:
    labels = np.asarray(y)
    if labels.ndim not in (1, 2) or len(labels) != count:
        raise ValueError(
            f"y needs a label or a row for each of {count} images, but its shape is {labels.shape}"
        )
    if labels.ndim == 2 and labels.shape[1] > 1:
        return np.ascontiguousarray(labels > 0, np.int8)
    return np.ascontiguousarray(labels.reshape(count, 1) == np.unique(labels), np.int8)


class ImageFeatures(Transformer):
    """Turns images into vectors, exactly as a run does before its SVMs.

    `fit` learns the descriptors' normalisation, the words and any compression from a list of
    paths, PIL images or arrays of pixels. It keeps everything in memory, and uses no cache.

    `set_params`, and so a grid search, also takes any key of the config, such as "pooling.rows".

    Parameters
    ----------
    config : A stock config's name, or a YAML file.
    overrides : Keys to change, such as {"tree.depth": 2}. The parameters below overrule them, and
        each leaves its key alone if it is None.
    descriptor : The key descriptor.type.
    method : The key coding.method.
    alpha : The key coding.lambda, which "l1l2" multiplies by the root of an image's descriptors.
    gamma : The key dictionary.gamma. More leaves fewer words.
    n_components : Starts from this many k-means words, in place of the tree's leaves.
    random_state : The key seed.
    n_jobs : The number of threads, or -1 for every core. It does not change the result.

    Attributes
    ----------
    model_ : A `Model` without classes.
    """

    gamma: float | None = None  # for a pickle of gsc 0.2, which lacks it

    def __init__(
        self,
        config: PathLike | None = "group-image",
        overrides: Overrides | None = None,
        *,
        descriptor: str | None = None,
        method: str | None = None,
        alpha: float | None = None,
        gamma: float | None = None,
        n_components: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.config = config
        self.overrides = overrides
        self.descriptor = descriptor
        self.method = method
        self.alpha = alpha
        self.gamma = gamma
        self.n_components = n_components
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.string = True
        return tags

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """With `deep`, this also lists each key of `overrides`, as in "tree__depth"."""
        keys = flatten(self.overrides) if deep and isinstance(self.overrides, Mapping) else {}
        nested = {key.replace(".", "__"): value for key, value in keys.items()}
        return {**nested, **super().get_params(deep)}

    def set_params(self, **params: Any) -> ImageFeatures:
        """Also takes any key, as "tree.depth" or "tree__depth", and puts it in `overrides`."""
        own = self._get_param_names()
        dotted = {name: name.replace("__", ".") for name in params if name not in own}
        keys = {key: params.pop(name) for name, key in dotted.items() if key in key_defaults()}
        super().set_params(**params)
        if keys:
            # A parameter would overrule its key, so it moves into the overrides first.
            moved = [name for name, named in _KEYS_OF.items() if keys.keys() & named]
            self.overrides = {**flatten(self.overrides), **self._keys(moved), **keys}
            super().set_params(**dict.fromkeys(moved))
        return self

    def _learning_parameters(self) -> dict[str, Any]:
        return {
            **self._named("config", *_KEYS_OF),
            "overrides": sorted(assignments(self.overrides)),
        }

    def _keys(self, names: Iterable[str]) -> dict[str, Any]:
        """The keys that these parameters set."""
        keys: dict[str, Any] = {}
        for name, value in self._named(*names).items():
            if value is not None:
                first = seed_from(value) if name == "random_state" else value
                keys.update(zip(_KEYS_OF[name], (first, "kmeans")))
        return keys

    def _settings(self) -> Settings:
        return Settings(self.config, {**flatten(self.overrides), **self._keys(_KEYS_OF)})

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
