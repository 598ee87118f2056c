"""Writing a folder of arrays for descriptor.path."""

from __future__ import annotations

import contextlib
import ctypes
import fcntl
import json
import os
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ._arguments import Overrides, PathLike, c_text, real_array, whole
from ._images import Inputs, Settings, blame_missing
from ._library import Error, Input, WorkOptions, lib
from ._progress import Progress

Pixels = NDArray[np.uint8]

_RECORD = ".images.json"  # src/inputs/item_check.c reads it
_RECORD_FORMAT = 1
_RECORD_SECONDS = 5.0
# How far one function's arrays may differ between devices, in full and in half precision.
_TOLERANCE, _HALF_TOLERANCE = 0.002, 0.1


class _Collection:
    """A gsc_collection. `images` has each one's id, and the hash of its file."""

    def __init__(self, dataset: PathLike, overrides: Overrides | None) -> None:
        settings = Settings(None, {**(overrides or {}), "dataset.path": dataset})
        self._handle = ctypes.c_void_p()

        def job(options: WorkOptions) -> None:
            lib.gsc_collection_open(self._handle, settings.handle, options, Error())

        try:
            Inputs([], True).work(-1, job)
        except ValueError as error:
            raise blame_missing(error, [c_text(os.path.expanduser(dataset))]) from None
        weakref.finalize(self, lib.gsc_collection_free, self._handle).atexit = False
        self.images: list[tuple[str, str]] = []
        digest = ctypes.c_char_p()
        while name := lib.gsc_collection_id(self._handle, len(self.images), digest):
            self.images.append((name.decode(), (digest.value or b"").decode()))

    def read(self, index: int) -> Pixels:
        image = Input()
        lib.gsc_collection_read(self._handle, index, image, Error())
        pixels = np.empty(tuple(image.shape), np.uint8)
        ctypes.memmove(pixels.ctypes.data, image.values, pixels.size)
        lib.free(image.values)
        return pixels


class _Folder:
    """The arrays, and the record of the image that each was made from."""

    def __init__(self, path: PathLike, stack: contextlib.ExitStack) -> None:
        self.path = Path(path).expanduser()
        self.path.mkdir(parents=True, exist_ok=True)
        lock = os.open(self.path, os.O_RDONLY)
        stack.callback(os.close, lock)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ValueError(f"{self.path} is being written already") from None
        self.made_from = self._read_record()
        self.save_record()
        stack.callback(self.save_record)

    def _read_record(self) -> dict[str, str]:
        path = self.path / _RECORD
        if not path.exists():
            if any(self.path.rglob("*.npy")):
                raise ValueError(f"{self.path} holds other arrays; choose a new folder")
            return {}
        with contextlib.suppress(ValueError, TypeError, KeyError):
            record = json.loads(path.read_bytes())
            if record["format"] == _RECORD_FORMAT:
                return dict(record["images"])
        raise ValueError(f"{path} is damaged, or from a later gsc; choose a new folder")

    @contextlib.contextmanager
    def _replacing(self, path: Path) -> Iterator[BinaryIO]:
        partial = self.path / ".partial"
        try:
            with partial.open("wb") as file:
                yield file
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    def save_record(self) -> None:
        with self._replacing(self.path / _RECORD) as file:
            file.write(json.dumps({"format": _RECORD_FORMAT, "images": self.made_from}).encode())

    def stored(self, name: str, digest: str) -> NDArray[Any] | None:
        """The array of this very image, if it is there and whole."""
        with contextlib.suppress(OSError, ValueError, EOFError):
            if self.made_from.get(name) == digest:
                array: NDArray[Any] = np.load(self.path / f"{name}.npy", mmap_mode="r")
                return array
        return None

    def save(self, name: str, digest: str, array: NDArray[Any]) -> None:
        path = self.path / f"{name}.npy"
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._replacing(path) as file:
            np.save(file, array)
        self.made_from[name] = digest


def _checked(values: Any, name: str) -> NDArray[Any]:
    if hasattr(values, "detach"):  # a tensor, on any device; NumPy has no bfloat16
        values = values.detach().cpu()
        values = values.float() if "bfloat" in str(values.dtype) else values
    array = real_array(values, f"the array of '{name}'")
    if array.ndim not in (1, 2, 3):
        raise ValueError(
            f"the array of '{name}' has the shape {array.shape}, but an image needs a vector, "
            "N x n descriptors or a feature map"
        )
    if not np.isfinite(array).all():
        raise ValueError(f"the array of '{name}' holds NaN or infinity")
    return array


def _counted(values: Any, count: int, what: str) -> Any:
    found = len(values) if hasattr(values, "__len__") else type(values).__name__
    if found != count or isinstance(values, dict):
        raise ValueError(f"the function must return {what}, which is {count}, but gave {found}")
    return values


def _is_alike(new: NDArray[Any], old: NDArray[Any]) -> bool:
    tolerance = _HALF_TOLERANCE if old.dtype == np.float16 else _TOLERANCE
    new, old = new.astype(float), old.astype(float)
    return new.shape == old.shape and bool(
        np.linalg.norm(new - old) <= tolerance * np.linalg.norm(old)
    )


def save_descriptors(
    dataset: PathLike,
    function: Callable[[list[Pixels]], Any],
    folder: PathLike | Sequence[PathLike],
    overrides: Overrides | None = None,
    *,
    batch_size: int = 16,
) -> None:
    """Writes `folder`/ID.npy for each image of a data set, for the key descriptor.path.

    A second call makes only the arrays that are missing, or whose images have changed. It first
    describes one finished image again, and refuses the folder if that array differs by over 0.2%,
    or by over 10% in float16. So choose a new folder whenever you change the function.

    Parameters
    ----------
    dataset : The data set's folder or label file, in any layout.
    function : Takes a list of upright images, each an H x W x 3 array of RGB bytes, and returns an
        array or a tensor for each: a vector, N x n descriptors or a feature map.
    folder : A folder, or a list of them. For a list, the function returns a result for each folder.
    overrides : The `dataset` keys that say how to read the data set, and `image.white`.
    batch_size : The most images in a call of the function.
    """
    batch_size = whole(batch_size, "batch_size")
    paths = [folder] if isinstance(folder, (str, os.PathLike)) else list(folder)
    collection = _Collection(dataset, overrides)
    images = collection.images

    def describe(batch: list[int], pixels: list[Pixels]) -> list[list[NDArray[Any]]]:
        result = function(pixels)
        results = [result] if isinstance(folder, (str, os.PathLike)) else result
        return [
            [
                _checked(values, images[index][0])
                for index, values in zip(batch, _counted(part, len(batch), "an array an image"))
            ]
            for part in _counted(results, len(paths), "a result for each folder")
        ]

    with contextlib.ExitStack() as stack:
        folders = [_Folder(path, stack) for path in paths]
        done = [[f.stored(*image) is not None for image in images] for f in folders]
        for index in sorted({flags.index(True) for flags in done if any(flags)}):
            for target, (new,) in zip(folders, describe([index], [collection.read(index)])):
                old = target.stored(*images[index])
                if old is not None and not _is_alike(new, old):
                    raise ValueError(
                        f"{target.path} was filled by a function that gave another array for "
                        f"'{images[index][0]}'; remove the folder, or choose a new one"
                    )

        missing = [index for index, flags in enumerate(zip(*done)) if not all(flags)]
        # A later call repeats the first image alone, and a network's rounding depends on its batch.
        batches = [[0]] if missing[:1] == [0] else []
        starts = range(len(batches), len(missing), batch_size)
        batches += [missing[at : at + batch_size] for at in starts]
        progress = stack.enter_context(Progress("describe", len(missing)))
        readers = stack.enter_context(ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), 8)))
        ahead = readers.map(collection.read, batches[0] if batches else [])
        recorded = time.monotonic()
        for batch, following in zip(batches, [*batches[1:], []]):
            pixels, ahead = list(ahead), readers.map(collection.read, following)
            for target, arrays in zip(folders, describe(batch, pixels)):
                for index, array in zip(batch, arrays):
                    target.save(*images[index], array)
            if time.monotonic() > recorded + _RECORD_SECONDS:
                for target in folders:
                    target.save_record()
                recorded = time.monotonic()
            progress.advance(len(batch))
