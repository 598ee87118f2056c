"""From images to vectors and classes."""

from __future__ import annotations

import io
import json
import tempfile
import weakref
from collections.abc import Callable, Iterable
from ctypes import c_void_p
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import Floats, PathLike, c_text
from ._calling import call_aside
from ._coding import leaves_of
from ._images import Inputs, Settings, _model_from_files, blame_missing, list_of
from ._library import Cancel, Error, ModelOutputs, WorkOptions, lib
from ._progress import Progress


class Model:
    """A trained model, which `Model.load` reads.

    Its methods take a list of paths, PIL images or arrays of pixels. A model of precomputed
    descriptors takes .npy files or arrays of descriptors instead. Their `n_jobs` is the number of
    threads, or -1 for every core. Threads may share a model, and its pickle holds all its files.

    Attributes
    ----------
    classes_ : The names of the classes, in the order of the scores.
    vector_size : The number of values in an image's vector.
    words : A word in each row, for descriptors as the model normalises them. They are the leaves of
        a tree, and the means of a mixture. A model that pools descriptors uncoded has none.
    weights, biases : A row and a number for each class. The scores are
        `transform(images) @ weights.T + biases`.
    config : A dict of the run's keys, by their dotted names.
    """

    def __init__(self, handle: c_void_p) -> None:
        if not isinstance(handle, c_void_p):
            raise TypeError("use Model.load(path) to read a model")
        self._handle = handle
        # At exit, a daemon thread may still be using it.
        weakref.finalize(self, lib.gsc_model_free, handle).atexit = False
        summary = lib.gsc_model_summarise(handle).contents
        names = [name.decode() for name in summary.classes[: summary.class_count]]
        self.classes_: NDArray[np.object_] = np.array(names, dtype=object)
        self.vector_size: int = summary.vector_size
        self._reads_pixels: bool = summary.reads_pixels
        self._calibrated: bool = summary.calibrated

    @classmethod
    def load(cls, path: PathLike) -> Model:
        """Reads a run's folder or a model's folder."""
        folder = c_text(path)

        def work(_: Cancel) -> Model:
            handle = c_void_p()
            lib.gsc_model_load(handle, folder, 0, Error())
            return cls(handle)

        try:
            return call_aside(work, Progress("load"))
        except ValueError as error:
            raise blame_missing(error, [folder]) from None

    def _apply(self, images: Iterable[Any], n_jobs: int | None, output: str, size: int) -> Floats:
        """Returns one field of the model's outputs, which has `size` values for each image."""
        inputs = Inputs(list_of(images, self._reads_pixels), self._reads_pixels)

        def job(options: WorkOptions) -> Floats:
            rows = np.empty((inputs.count, size), np.float32)
            outputs = ModelOutputs(**{output: rows.ctypes.data})
            lib.gsc_model_apply(self._handle, inputs.table, inputs.count, outputs, options, Error())
            return rows

        return inputs.work(n_jobs, job)

    def transform(self, images: Iterable[Any], *, n_jobs: int | None = None) -> Floats:
        """Returns each image's vector, as the model's SVMs see it."""
        return self._apply(images, n_jobs, "vectors", self.vector_size)

    def decision_function(self, images: Iterable[Any], *, n_jobs: int | None = None) -> Floats:
        """Returns a row of class scores for each image.

        A class without an SVM scores NaN, and so does an image whose vector is zero.
        """
        return self._apply(images, n_jobs, "scores", len(self.classes_))

    def predict_proba(self, images: Iterable[Any], *, n_jobs: int | None = None) -> Floats:
        """Returns a row of class probabilities for each image, with NaN where there is no score.

        A row sums to 1 if each training image had exactly one class. Otherwise a class is found
        in an image if its probability is at least a half.
        """
        if not self._calibrated:
            raise ValueError("the model has no calibration, so no probabilities; train it again")
        scores = self._apply(images, n_jobs, "scores", len(self.classes_))
        rows = np.empty_like(scores)
        lib.gsc_model_decide(self._handle, scores.ctypes.data, len(scores), rows.ctypes.data, None)
        return rows

    def predict(self, images: Iterable[Any], *, n_jobs: int | None = None) -> NDArray[np.object_]:
        """Returns each image's most probable class. A zero vector gets None and a warning."""
        scores = self._apply(images, n_jobs, "scores", len(self.classes_))
        best = np.empty(len(scores), np.uintp)
        lib.gsc_model_decide(self._handle, scores.ctypes.data, len(scores), None, best.ctypes.data)
        return np.array([*self.classes_, None], dtype=object)[best]

    def __repr__(self) -> str:
        return f"<gsc.Model of {len(self.classes_)} classes and {self.vector_size} values>"

    def _files(self) -> dict[str, bytes]:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "model")
            lib.gsc_model_save(self._handle, c_text(folder), Error())
            return {file.name: file.read_bytes() for file in folder.iterdir()}

    def __reduce__(self) -> tuple[Callable[[dict[str, bytes]], Model], tuple[dict[str, bytes]]]:
        return _model_from_files, (self._files(),)

    @cached_property
    def _contents(self) -> tuple[Floats, Floats, bytes]:
        """The arrays are read-only, because a change would not reach the library's own."""
        files = self._files()

        def array(name: str) -> Floats:
            file = files.get(f"{name}.npy")
            return np.load(io.BytesIO(file)) if file else np.empty((0, 0), np.float32)

        tree = "words.npy" not in files and "centres.npy" in files
        words = leaves_of(array("centres"), array("children")) if tree else array("words")
        weights = array("weights")
        words.flags.writeable = weights.flags.writeable = False
        return words, weights, files["model.json"]

    @property
    def words(self) -> Floats:
        return self._contents[0]

    @property
    def weights(self) -> Floats:
        return self._contents[1][:, :-1]

    @property
    def biases(self) -> Floats:
        return self._contents[1][:, -1]

    @property
    def config(self) -> dict[str, Any]:
        return dict(json.loads(self._contents[2])["config"])


def learn_model(
    images: list[Any], labels: NDArray[np.int8] | None, settings: Settings, n_jobs: int | None
) -> Model:
    """Returns a model without classes. `labels` has a row for each image, in C order."""
    inputs = Inputs(images, settings.reads_pixels)

    def job(options: WorkOptions) -> Model:
        handle = c_void_p()
        table, classes = (None, 0) if labels is None else (labels.ctypes.data, labels.shape[1])
        lib.gsc_model_learn(
            handle, inputs.table, inputs.count, table, classes, settings.handle, options, Error()
        )
        return Model(handle)

    return inputs.work(n_jobs, job)
