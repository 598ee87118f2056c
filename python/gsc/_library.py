"""The declarations of include/gsc, for ctypes. Each class mirrors the C struct of its name."""

from __future__ import annotations

import ctypes
import os
from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_float,
    c_int,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from typing import Any

import numpy as np  # noqa: F401 - If it shares OpenBLAS, it loads that first, with its threads.


def _load() -> ctypes.CDLL:
    """OpenBLAS would start a pool that libgsc never uses, and that hangs under `ulimit -v`."""
    name = "OPENBLAS_NUM_THREADS"
    os.putenv(name, "1")
    try:
        return ctypes.CDLL(
            os.path.join(os.path.dirname(os.path.abspath(__file__)), "lib", "libgsc.so.1")
        )
    finally:
        if name in os.environ:
            os.putenv(name, os.environ[name])
        else:
            os.unsetenv(name)


lib = _load()

# The names of each enum's values, in order.
METHODS = ("l1l2", "l1", "vq", "gain-shape", "omp", "lars")
SOLVERS = ("fast", "coordinate")
MERCER_KERNELS = (None, "linear", "rbf")
WORD_NORMS = ("ball", "free")
VALUE_TYPES = ("uint8", "uint16", "float32")

# The exception for each status but GSC_OK.
EXCEPTIONS = {
    1: ValueError,
    2: MemoryError,
    3: RuntimeError,
    4: RuntimeError,
    5: ValueError,
    6: RuntimeError,
}

THREAD_LIMIT = 1024


class Error(Structure):
    _fields_ = (("status", c_int), ("message", c_char * 1024))


Requested = CFUNCTYPE(c_bool, c_void_p)


class Cancel(Structure):
    _fields_ = (("requested", Requested), ("context", c_void_p), ("interval", c_double))


class Matrix(Structure):
    """A gsc_view too, which has the same layout."""

    _fields_ = (("data", c_void_p), ("rows", c_size_t), ("cols", c_size_t))


class CodingOptions(Structure):
    _fields_ = (
        ("method", c_int),
        ("solver", c_int),
        ("kernel", c_int),
        ("scale_lambda", c_bool),
        ("lambda_", c_double),
        ("gap", c_double),
        ("nonzeros", c_size_t),
        ("mercer", c_int),
        ("width", c_double),
        ("cancel", Cancel),
    )


class SparseMatrix(Structure):
    _fields_ = (
        ("starts", POINTER(c_size_t)),
        ("columns", POINTER(c_uint32)),
        ("values", POINTER(c_float)),
        ("rows", c_size_t),
        ("cols", c_size_t),
    )


OnRows = CFUNCTYPE(None, c_size_t, c_void_p)


class CoderOutputs(Structure):
    _fields_ = (
        ("codes", c_void_p),
        ("norms", c_void_p),
        ("sparse", POINTER(SparseMatrix)),
        ("pooled", c_bool),
        ("on_rows", OnRows),
        ("context", c_void_p),
    )


class Round(Structure):
    _fields_ = (
        ("round", c_size_t),
        ("objective", c_double),
        ("nonzeros", c_double),
        ("worst_gap", c_double),
        ("dictionary", Matrix),
    )


OnGroup = CFUNCTYPE(c_bool, c_size_t, c_void_p)
OnRound = CFUNCTYPE(c_bool, POINTER(Round), c_void_p)


class LearningOptions(Structure):
    _fields_ = (
        ("coding", CodingOptions),
        ("gamma", c_double),
        ("norm", c_int),
        ("rounds", c_size_t),
        ("threads", c_size_t),
        ("on_group", OnGroup),
        ("on_round", OnRound),
        ("context", c_void_p),
    )


class Tree(Structure):
    _fields_ = (("centres", Matrix), ("children", Matrix), ("leaves", c_size_t))


class HkmeansOptions(Structure):
    _fields_ = (
        ("branching", c_size_t),
        ("depth", c_size_t),
        ("iterations", c_size_t),
        ("seed", c_uint64),
        ("threads", c_int),
        ("kernel", c_int),
        ("cancel", Cancel),
    )


class Input(Structure):
    _fields_ = (
        ("path", c_char_p),
        ("values", c_void_p),
        ("type", c_int),
        ("axes", c_size_t),
        ("shape", c_size_t * 3),
    )


OnProgress = CFUNCTYPE(c_bool, c_char_p, c_size_t, c_size_t, c_void_p)
OnWarning = CFUNCTYPE(None, c_char_p, c_void_p)


class WorkOptions(Structure):
    _fields_ = (
        ("threads", c_size_t),
        ("kernel", c_int),
        ("cancel", Cancel),
        ("on_progress", OnProgress),
        ("on_warning", OnWarning),
        ("context", c_void_p),
    )


class SettingsSummary(Structure):
    _fields_ = (("reads_pixels", c_bool), ("reads_labels", c_bool))


class ModelSummary(Structure):
    _fields_ = (
        ("vector_size", c_size_t),
        ("class_count", c_size_t),
        ("classes", POINTER(c_char_p)),
        ("reads_pixels", c_bool),
        ("calibrated", c_bool),
        ("exclusive", c_bool),
    )


class ModelOutputs(Structure):
    _fields_ = (
        ("vectors", c_void_p),
        ("scores", c_void_p),
        ("descriptors", c_void_p),
        ("nonzeros", c_void_p),
    )


def _declare(name: str, result: Any, *arguments: Any) -> None:
    function = getattr(lib, name)
    function.restype, function.argtypes = result, arguments


def _checked(status: int, function: Any, arguments: tuple[Any, ...]) -> int:
    if status:
        raise EXCEPTIONS[status](arguments[-1].message.decode(errors="replace"))
    return status


def _fallible(name: str, *arguments: Any) -> None:
    """Declares a function whose last argument is an Error. It raises an exception on failure."""
    _declare(name, c_int, *arguments, POINTER(Error))
    getattr(lib, name).errcheck = _checked


_handle, _new, _array, _size = c_void_p, POINTER(c_void_p), c_void_p, c_size_t
_matrix, _tree, _work = POINTER(Matrix), POINTER(Tree), POINTER(WorkOptions)

_declare("gsc_version", c_char_p)
_declare("gsc_matrix_free", None, _matrix)

_declare("gsc_coding_defaults", CodingOptions)
_fallible("gsc_coder_borrow", _new, Matrix, POINTER(CodingOptions))
_fallible("gsc_coder_encode", _handle, Matrix, _array, _size, _size, POINTER(CoderOutputs))
_declare("gsc_sparse_matrix_free", None, POINTER(SparseMatrix))
_declare("gsc_coder_free", None, _handle)

_declare("gsc_learning_defaults", LearningOptions)
_fallible("gsc_learn", _matrix, Matrix, Matrix, _array, _size, POINTER(LearningOptions))

_declare("gsc_hkmeans_defaults", HkmeansOptions)
_fallible("gsc_hkmeans", _tree, Matrix, POINTER(HkmeansOptions))
_fallible("gsc_tree_from_arrays", _tree, Matrix, Matrix)
_fallible("gsc_coder_from_tree", _new, _tree, POINTER(CodingOptions))
_fallible("gsc_first_words", _matrix, Matrix, c_int)
_declare("gsc_tree_free", None, _tree)

_declare("gsc_work_defaults", WorkOptions)
_fallible("gsc_settings_new", _new, c_char_p, POINTER(c_char_p))
_declare("gsc_settings_summarise", POINTER(SettingsSummary), _handle)
_declare("gsc_settings_free", None, _handle)
_fallible("gsc_describe", _matrix, _matrix, POINTER(Input), _handle, _work)
_fallible("gsc_collection_open", _new, _handle, _work)
_declare("gsc_collection_id", c_char_p, _handle, _size, POINTER(c_char_p))
_fallible("gsc_collection_read", _handle, _size, POINTER(Input))
_declare("gsc_collection_free", None, _handle)
_declare("free", None, _array)
_fallible("gsc_model_load", _new, c_char_p, c_int)
_fallible("gsc_model_learn", _new, POINTER(Input), _size, _array, _size, _handle, _work)
_fallible("gsc_model_save", _handle, c_char_p)
_declare("gsc_model_summarise", POINTER(ModelSummary), _handle)
_fallible("gsc_model_apply", _handle, POINTER(Input), _size, POINTER(ModelOutputs), _work)
_declare("gsc_model_decide", None, _handle, _array, _size, _array, _array)
_declare("gsc_model_free", None, _handle)

# These are found in the OpenBLAS that libgsc itself uses.
_declare("openblas_get_parallel", c_int)
_declare("openblas_get_num_threads", c_int)
_declare("openblas_set_num_threads", None, c_int)

__version__: str = lib.gsc_version().decode()
