"""How general a term is, as far as its name tells: a parent is worded as many other terms are."""

import numpy as np

from lucidvec.compute.arrays import Array, Matrix, blocks
from lucidvec.phenotypes.similarity.matcher import Phrases

GENERALITY_SIGNALS = 3
MIN_CONTAINED = 0.75  # the share of a name's weight that another must hold to contain it
BLOCK_NAMES = 500


def generality(names: Phrases) -> Array:
    """Three signals for each name, (3, names), each the logarithm of a number of names.

    They count the names that have its commonest word, those that have its rarest, and those that contain it.
    """
    names_with_word = np.bincount(names.literal.indices, minlength=len(names.words))
    of_each_name = np.split(names_with_word[names.literal.indices], names.literal.indptr[1:-1])
    commonest = [max(each, default=1) for each in of_each_name]
    rarest = [min(each, default=1) for each in of_each_name]
    counts = np.array([commonest, rarest, _containing(names.glossed)], np.float32)
    return np.asarray(np.log(counts.clip(min=1)))


def _containing(shares: Matrix) -> Array:
    """How many names (names,) contain each. `shares` is CSR (names, words): each word's share of its name's weight."""
    holders = (shares > 0).astype(np.float32).T.tocsr()  # (words, names)
    held = (shares[block] @ holders for block in blocks(shares.shape[0], BLOCK_NAMES))
    return np.concatenate([(part > MIN_CONTAINED).sum(axis=1) for part in held])
