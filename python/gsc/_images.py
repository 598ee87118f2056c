"""Images as the library takes them, and their descriptors."""

from __future__ import annotations

import contextlib
import errno
import os
import sys
import tempfile
import warnings
import weakref
from collections.abc import Callable, Iterable
from ctypes import c_char_p, c_void_p
from pathlib import Path
from typing import Any, Literal, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from ._arguments import (
    Floats,
    Overrides,
    PathLike,
    as_floats,
    assignments,
    c_text,
    is_list,
    real_array,
    take,
    threads_for,
)
from ._calling import call_aside
from ._library import (
    VALUE_TYPES,
    Cancel,
    Error,
    Input,
    Matrix,
    OnProgress,
    OnWarning,
    WorkOptions,
    lib,
)
from ._progress import Progress

T = TypeVar("T")

_PATH_TYPES = (str, bytes, os.PathLike)
_BITS_PER_SAMPLE, _SAMPLE_FORMAT = 258, 339  # TIFF tags


def _is_pil(image: object) -> bool:
    return "PIL.Image" in sys.modules and isinstance(image, sys.modules["PIL.Image"].Image)


def _file_of_pil(image: Any) -> Any:
    """The path of a deep or paletted file that the image is unchanged from, or else the image.

    Pillow keeps 8 bits of deep colours, and ignores the tags that say what the values mean.
    """
    from PIL import Image

    path = getattr(image, "filename", "")
    if image.format not in ("PNG", "PPM", "TIFF") or not os.path.isfile(path):
        return image
    with contextlib.suppress(OSError), Image.open(path) as file:
        tags = getattr(file, "tag_v2", {})
        layout: Any = file.tile[0][3] if file.tile else ""
        deep = ";16" in str(layout) or max(tags.get(_BITS_PER_SAMPLE, (8,))) > 8
        deep |= file.format == "PPM" and isinstance(layout[-1], int) and layout[-1] > 255
        tagged = bool(tags) and (file.mode == "P" or 2 in tags.get(_SAMPLE_FORMAT, ()))
        if (deep or tagged) and getattr(file, "n_frames", 1) == 1:
            forms = [(x.mode, x.size, x.getpalette(), x.tobytes()) for x in (file, image)]
            return path if forms[0] == forms[1] else image
    return image


def _pixels_of_pil(image: Any) -> Any:
    """Turns the image upright and resolves its palette, as gsc does with a file."""
    from PIL import ImageOps

    image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):
        return image
    if image.mode in ("P", "PA", "RGBa") or "transparency" in image.info:
        return image.convert("RGBA")
    return image if image.mode in ("1", "L", "LA", "RGB", "RGBA") else image.convert("RGB")


def _array_of(image: Any, name: str, pixels: bool) -> NDArray[Any]:
    array = real_array(_pixels_of_pil(image) if _is_pil(image) else image, name)
    if array.ndim == 1 and not pixels:
        array = array[None]
    if array.ndim not in (2, 3):
        raise ValueError(f"{name} must have 2 or 3 dimensions, but its shape is {array.shape}")
    if pixels and array.dtype.kind == "b":
        array = array * np.uint8(255)
    if pixels and array.dtype.name in ("uint8", "uint16"):
        return np.require(array, array.dtype.name, ["C", "A"])
    return as_floats(array, name)


def list_of(images: Any, pixels: bool) -> list[Any]:
    """Refuses one image in place of a list, whose rows or letters would be taken for images."""
    shape: tuple[int, ...] = getattr(images, "shape", ())
    if len(shape) == 2 and shape[1] == 1 and np.asarray(images).dtype.kind in "OSU":
        return list(np.asarray(images)[:, 0])
    coloured = pixels and len(shape) == 3 and (shape[2] <= 4 or shape[0] in (3, 4))
    vector = isinstance(images, np.ndarray) and images.ndim == 1 and images.dtype.kind == "f"
    if not is_list(images) or len(shape) == 2 or coloured or vector:
        found = f"an array of shape {shape}" if shape else type(images).__name__
        raise TypeError(
            f"expected a list of images, not {found}; put a single image in a list, "
            "with its channels last, and give a stack of grey images or of vectors as list(stack)"
        )
    return list(images)


class Inputs:
    """An array of gsc_input, with all that it points to."""

    def __init__(self, images: list[Any], pixels: bool) -> None:
        self.count = len(images)
        self.table = (Input * self.count)()
        self._arrays = []
        for number, (entry, given) in enumerate(zip(self.table, images)):
            image = _file_of_pil(given) if pixels and _is_pil(given) else given
            if isinstance(image, _PATH_TYPES):
                entry.path = c_text(image)
                continue
            array = _array_of(image, f"image {number}", pixels)
            self._arrays.append(array)
            entry.values, entry.axes = array.ctypes.data, array.ndim
            entry.type = VALUE_TYPES.index(array.dtype.name)
            entry.shape[: array.ndim] = array.shape

    def work(self, n_jobs: int | None, job: Callable[[WorkOptions], T]) -> T:
        """Runs a job on these images, shows its progress, and passes its warnings on."""
        options = lib.gsc_work_defaults()
        options.threads = threads_for(n_jobs)
        texts: list[bytes] = []
        options.on_warning = OnWarning(lambda text, _: texts.append(text))
        progress = Progress("images")

        def on_progress(label: bytes, done: int, total: int, _: object) -> bool:
            progress.step = label.decode(), done, total
            return True

        if progress.watched:
            options.on_progress = OnProgress(on_progress)

        def work(cancel: Cancel) -> T:
            options.cancel = cancel
            return job(options)

        try:
            result = call_aside(work, progress)
        except ValueError as error:
            raise blame_missing(error, (entry.path for entry in self.table)) from None
        for text in texts:
            warnings.warn(text.decode(errors="replace"), stacklevel=4)
        return result


def blame_missing(error: ValueError, paths: Iterable[bytes | None]) -> Exception:
    if any(path is not None and not os.path.exists(path) for path in paths):
        return FileNotFoundError(errno.ENOENT, str(error))
    return error


class Settings:
    """A gsc_settings."""

    def __init__(self, config: PathLike | None, overrides: Overrides | None) -> None:
        texts = [c_text(text) for text in assignments(overrides)]
        self.handle = c_void_p()
        lib.gsc_settings_new(
            self.handle,
            None if config is None else c_text(config),
            (c_char_p * (len(texts) + 1))(*texts),
            Error(),
        )
        weakref.finalize(self, lib.gsc_settings_free, self.handle).atexit = False
        summary = lib.gsc_settings_summarise(self.handle).contents
        self.reads_pixels: bool = summary.reads_pixels
        self.reads_labels: bool = summary.reads_labels


@overload
def extract(
    image: Any,
    config: PathLike | None = ...,
    overrides: Overrides | None = ...,
    *,
    return_positions: Literal[False] = ...,
) -> Floats: ...


@overload
def extract(
    image: Any,
    config: PathLike | None = ...,
    overrides: Overrides | None = ...,
    *,
    return_positions: Literal[True],
) -> tuple[Floats, Floats]: ...


def extract(
    image: Any,
    config: PathLike | None = None,
    overrides: Overrides | None = None,
    *,
    return_positions: bool = False,
) -> Floats | tuple[Floats, Floats]:
    """Returns an image's N x n descriptors, as `gsc extract` writes them.

    Parameters
    ----------
    image : A path, a PIL image or an array of pixels.
    config : A stock config's name, or a YAML file. By default every key has its default.
    overrides : Keys to change, such as {"descriptor.type": "sift"}.
    return_positions : Also returns each descriptor's x and y, from 0 to 1 across the image.
    """
    settings = Settings(config, overrides)
    inputs = Inputs([image], settings.reads_pixels)

    def job(options: WorkOptions) -> tuple[Floats, Floats]:
        values, positions = Matrix(), Matrix()
        lib.gsc_describe(values, positions, inputs.table, settings.handle, options, Error())
        return take(values), take(positions)

    values, positions = inputs.work(None, job)
    return (values, positions) if return_positions else values


def _model_from_files(files: dict[str, bytes]) -> Any:
    """A model's pickle names this function, so it must stay in this module."""
    from ._model import Model

    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        return Model.load(folder)
