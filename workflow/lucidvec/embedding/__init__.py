"""The one type that goes between all stages, and its files."""

from lucidvec.embedding.core import Embedding, UnknownWordError
from lucidvec.embedding.store import load, provenance, save

__all__ = ["Embedding", "UnknownWordError", "load", "provenance", "save"]
