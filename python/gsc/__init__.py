"""Group sparse coding for image classification. The manual's page is docs/python.md.

The work is done by the C library libgsc and the gsc program, which are installed in this folder.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._coding import sparse_encode
    from ._descriptors import save_descriptors
    from ._estimators import DictionaryLearning, SparseCoder, VocabularyTree
    from ._image_features import ImageFeatures
    from ._images import extract
    from ._library import __version__
    from ._model import Model
    from ._program import run, sweep
    from ._results import Results, load

__all__ = [
    "DictionaryLearning",
    "ImageFeatures",
    "Model",
    "Results",
    "SparseCoder",
    "VocabularyTree",
    "__version__",
    "extract",
    "load",
    "run",
    "save_descriptors",
    "sparse_encode",
    "sweep",
]

# A name is imported at its first use, from the first of these modules that has it. The gsc command
# then starts without NumPy, and only the estimators wait for scikit-learn.
_MODULES = ("_library", "_coding", "_images", "_model", "_program", "_descriptors", "_estimators")

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module in _MODULES if name in __all__ else ():
            names = vars(importlib.import_module(f".{module}", __name__))
            if name in names:
                globals()[name] = names[name]
                return names[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
