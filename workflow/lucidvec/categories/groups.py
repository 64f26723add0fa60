"""Finished categories, and the split of words that supervised methods and the held-out score agree on."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.io.files import read_json, write_json

Groups = dict[str, list[str]]


def write_groups(groups: Groups, folder: Path) -> None:
    write_json(folder / "groups.json", groups)


def read_groups(folder: Path) -> Groups:
    groups: Groups = read_json(folder / "groups.json")
    return groups


def is_held_out(words: Sequence[str]) -> Array:
    """Half of all words, told by their spelling alone, so that no seed or vocabulary can move one across."""
    return np.array([hashlib.sha256(word.lower().encode()).digest()[0] % 2 == 1 for word in words], dtype=bool)
