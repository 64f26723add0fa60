"""Finished categories, and the split of words that supervised methods and the held-out score agree on."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.io.files import read_json, write_json

Groups = dict[str, list[str]]  # each category's words


def write_groups(groups: Groups, folder: Path) -> None:
    """Write categories into a folder."""
    write_json(folder / "groups.json", groups)


def read_groups(folder: Path) -> Groups:
    """Read the folder that `write_groups` wrote."""
    groups: Groups = read_json(folder / "groups.json")
    return groups


def is_held_out(words: Sequence[str]) -> Array:
    """Whether each word is in the half that supervised methods never see. Shape (words,).

    The spelling alone decides, so that no seed or vocabulary can move a word across.
    """
    first_bytes = [hashlib.sha256(word.lower().encode()).digest()[0] for word in words]
    return np.array([byte % 2 == 1 for byte in first_bytes], dtype=bool)
