"""The one type that goes between all stages, its files, and the tokenisers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lucidvec.embedding.core import Embedding, UnknownWordError
    from lucidvec.embedding.store import load, provenance, save

__all__ = ["Embedding", "UnknownWordError", "load", "provenance", "save"]
_HOMES = {"Embedding": "core", "UnknownWordError": "core", "load": "store", "provenance": "store", "save": "store"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that what only tokenises starts without numpy and scipy."""
    if name not in __all__:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
