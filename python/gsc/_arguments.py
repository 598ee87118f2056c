"""From what users pass to what libgsc takes: arrays, groups, numbers, names and overrides."""

from __future__ import annotations

import ctypes
import decimal
import numbers
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Union

import numpy as np
from numpy.typing import NDArray

from ._library import THREAD_LIMIT, Matrix, lib

Floats = NDArray[np.float32]
PathLike = Union[str, "os.PathLike[str]"]
Overrides = Mapping[str, Any]

_FLOAT32 = np.dtype(np.float32)


def real_array(values: Any, name: str) -> NDArray[Any]:
    """An array of booleans, integers or floats, without a copy if `values` is one."""
    if hasattr(values, "toarray"):
        raise TypeError(f"{name} is a sparse matrix; make it dense with toarray()")
    if hasattr(values, "mask") and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values")
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} is not a rectangular array: {error}") from None
    if array.dtype.kind in "biuf":
        return array
    if array.dtype.kind != "O":
        kind = ValueError if array.dtype.kind == "c" else TypeError
        raise kind(f"{name} must hold real numbers, not {array.dtype.name}")
    for value in array.flat:
        if not isinstance(value, (numbers.Real, decimal.Decimal, np.bool_)):
            raise TypeError(f"{name} must hold real numbers, not {value!r:.60}")
    return array.astype(np.float64)


def as_floats(array: NDArray[Any], name: str) -> Floats:
    """Aligned float32 in C order. Such an array is not copied."""
    if array.dtype == _FLOAT32 and array.flags.c_contiguous and array.flags.aligned:
        return array
    try:
        with np.errstate(over="raise", under="ignore", invalid="ignore"):
            return np.array(array, dtype=np.float32, order="C")
    except FloatingPointError:
        raise ValueError(f"{name} has values too large for float32") from None


def as_matrix(values: Any, name: str) -> Floats:
    array = real_array(values, name)
    if array.ndim != 2:
        raise ValueError(f"{name} must have 2 dimensions, but its shape is {array.shape}")
    return as_floats(array, name)


def address(array: NDArray[Any]) -> int:
    try:  # This takes a quarter of the time, but only for an array that has values to write to.
        return ctypes.addressof(ctypes.c_char.from_buffer(array.data))
    except (TypeError, ValueError):
        return array.ctypes.data


def view(matrix: Floats) -> Matrix:
    """The caller keeps the array alive."""
    return Matrix(address(matrix), *matrix.shape)


def copy_of(matrix: Matrix) -> Floats:
    array = np.empty((matrix.rows, matrix.cols), np.float32)
    if array.size:
        ctypes.memmove(array.ctypes.data, matrix.data, array.nbytes)
    return array


def take(matrix: Matrix) -> Floats:
    """Turns a matrix that libgsc made into an array, and frees it."""
    try:
        return copy_of(matrix)
    finally:
        lib.gsc_matrix_free(matrix)


class Groups:
    """An array of gsc_group. The groups take their `sizes` of rows from `order`, in turn."""

    def __init__(self, sizes: Any, order: Any = None) -> None:
        sizes = np.asarray(sizes, np.uintp)
        ends = np.cumsum(sizes)
        self._rows = np.asarray(np.arange(int(sizes.sum())) if order is None else order, np.uintp)
        self._table = np.empty((len(sizes), 2), np.uintp)
        self._table[:, 0] = (ends - sizes) * self._rows.itemsize + self._rows.ctypes.data
        self._table[:, 1] = sizes
        self.address, self.count = self._table.ctypes.data, len(sizes)

    def means(self, values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
        """Returns each group's mean of the rows' values, and the number of each row's group."""
        sizes = self._table[:, 1].astype(np.intp)
        numbers = np.empty(len(values), np.intp)
        numbers[self._rows] = np.repeat(np.arange(self.count), sizes)
        return np.bincount(numbers, values, self.count) / np.maximum(sizes, 1), numbers

    @classmethod
    def from_labels(cls, groups: Any, rows: int) -> Groups:
        labels = np.asarray(groups)
        if labels.shape != (rows,):
            raise ValueError(
                f"groups needs a label for each of the {rows} rows of X, "
                f"but its shape is {labels.shape}"
            )
        try:
            order = np.argsort(labels, kind="stable")
            labels = labels[order]
            if np.any(labels != labels):
                raise ValueError("groups holds NaN")
        except TypeError as error:
            raise TypeError(f"groups has missing or mixed labels: {error}") from None
        starts = np.flatnonzero(labels[1:] != labels[:-1]) + 1
        return cls(np.diff(starts, prepend=0, append=rows), order)


def real(value: Any, name: str) -> float:
    if type(value) is not float and not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)


def whole(value: Any, name: str, least: int = 1) -> int:
    """ctypes would wrap a number that is out of range without a word."""
    if type(value) is not int and (type(value) is bool or not isinstance(value, numbers.Integral)):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not least <= int(value) < 2**31:
        raise ValueError(f"{name} must be from {least} to {2**31 - 1}, not {value}")
    return int(value)


def choice(value: Any, name: str, options: Sequence[str | None]) -> int:
    if not (value is None or isinstance(value, str)) or value not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}")
    return options.index(value)


def threads_for(n_jobs: int | None) -> int:
    """As in scikit-learn, None is 1, -1 is every core, and -2 is all but one."""
    if n_jobs is None:
        return 1
    count = whole(n_jobs, "n_jobs", -THREAD_LIMIT)
    if count == 0:
        raise ValueError("n_jobs must not be 0")
    if count < 0:
        count = max(len(os.sched_getaffinity(0)) + 1 + count, 1)
    return min(count, THREAD_LIMIT)


def c_text(text: str | bytes | os.PathLike[Any]) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError(f"{text!r:.60} holds a null character, so it is no path or name")
    return encoded


def is_list(value: Any) -> bool:
    return (
        isinstance(value, Iterable)
        and not isinstance(value, (str, bytes, os.PathLike, Mapping))
        and getattr(value, "ndim", 1) > 0
    )


def _item_text(key: str, value: Any) -> str:
    """Quotes keep commas and brackets from being read as a list. Numbers have no exponent, because
    gsc takes 1,5e-05 for a decimal comma."""
    if isinstance(value, (bool, np.bool_)):
        text = "true" if value else "false"
    elif isinstance(value, (int, float, np.integer, np.floating)):
        text = format(decimal.Decimal(str(value)), "f")
    elif isinstance(value, (str, bytes, os.PathLike)):
        text = os.fsdecode(value)
    else:
        raise TypeError(f"{key} must be text, a number, a path or a list of them, not {value!r}")
    return '"' + text.replace('"', '""') + '"'


def value_text(key: str, value: Any) -> str:
    if is_list(value):
        return "[" + ",".join(_item_text(key, item) for item in value) + "]"
    return _item_text(key, value)


def flatten(overrides: Overrides | None, section: str = "") -> dict[str, Any]:
    """Gives each key its dotted name, so that sections may be nested as in a config file."""
    if overrides is None:
        return {}
    if not isinstance(overrides, Mapping):
        raise TypeError(f"overrides must be a dict, such as {{'seed': 1}}, not {overrides!r}")
    flat: dict[str, Any] = {}
    for key, value in overrides.items():
        if not isinstance(key, str) or not re.fullmatch(r"[\w.]+", key):
            raise ValueError(f"{key!r} is not the name of a key")
        if isinstance(value, Mapping):
            flat.update(flatten(value, f"{section}{key}."))
        else:
            flat[section + key] = value
    return flat


def assignments(overrides: Overrides | None) -> list[str]:
    return [f"{key}={value_text(key, value)}" for key, value in flatten(overrides).items()]
