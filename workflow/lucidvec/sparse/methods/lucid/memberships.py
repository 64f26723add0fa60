"""Where a word's code starts in the lucid method: how much it belongs to each of the clusters nearest to it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lucidvec.compute.arrays import Array, row_norms, unit_rows
from lucidvec.sparse.methods.lucid.dimensions import Dimensions

CLOSENESS_IN_CHOICE = 0.2  # its weight, beside 1 for affinity, in choosing the dimensions that a word may use
CLOSENESS_IN_VALUE = 0.5  # and in their first values
ACTIVE_PER_MEMBERSHIP = 3  # a word starts on one in this many of those dimensions
MIN_MEMBERSHIPS = 3
MIN_MARGIN = 1e-3  # of its best dimension over the cut, so that no word is left empty

TOP_CAP = 0.65  # on the value of a dimension's first word, in a code of unit length
CAP_DECAY = 0.4  # the power of the rank by which the cap falls
CLUSTER_WORDS = 20  # ranks are scaled as if there were this many words to a dimension

FILLING_ROUNDS = 6
OVERSHOOT = 1.5  # capped values no longer grow, so each round scales by this power of what is missing
MAX_SCALE = 50  # for a code whose caps allow no unit length


@dataclass
class Memberships:
    """The dimensions that each word may use, with its first values and their caps. Each is (words, active)."""

    dims: int
    columns: Array
    values: Array
    caps: Array

    @classmethod
    def of(
        cls, vectors: Array, closeness: Array, familiarities: Array, dimensions: Dimensions, active: int, head: int
    ) -> Self:
        """Place `vectors` (words, width), which have this `closeness` (words, dims), among the `dimensions`."""
        dims = closeness.shape[1]
        affinity = dimensions.affinity(vectors)
        suitability = affinity + CLOSENESS_IN_CHOICE * closeness
        columns = np.sort(np.argpartition(suitability, -active)[:, -active:])

        ranks = np.take_along_axis(dimensions.ranks(closeness, familiarities), columns, axis=1)
        caps = rank_caps(ranks * CLUSTER_WORDS * dims / len(dimensions.landmarks), head)

        scores = affinity + CLOSENESS_IN_VALUE * closeness
        count = min(max(active // ACTIVE_PER_MEMBERSHIP, MIN_MEMBERSHIPS), active)
        own_scores = np.take_along_axis(scores, columns, axis=1)
        next_best = np.partition(scores, -count - 1)[:, -count - 1]
        cuts = np.minimum(next_best, own_scores.max(axis=1) - MIN_MARGIN)
        margins = np.maximum(own_scores - cuts[:, None], 0)
        return cls(dims, columns, fill(margins, caps), caps)


def rank_caps(ranks: Array, head: int) -> Array:
    """The largest value for a word at each of these `ranks` in a dimension.

    Without it, a dimension would be led by words that belong nowhere else, and not by those that are most typical.

    >>> rank_caps(np.array([0, 120]), head=120) / TOP_CAP
    array([1. , 0.5], dtype=float32)
    """
    growth = (2 ** (1 / CAP_DECAY) - 1) / head
    return np.asarray(TOP_CAP * (1 + growth * ranks) ** -CAP_DECAY, np.float32)


def fill(values: Array, caps: Array) -> Array:
    """Scale each row of `values` (words, active) to unit length, with what passes its `caps` spread over the rest."""
    scales = 1 / (row_norms(values) + 1e-9)
    for _ in range(FILLING_ROUNDS):
        capped = np.minimum(scales[:, None] * values, caps)
        scales = np.minimum(scales / (row_norms(capped) + 1e-9) ** OVERSHOOT, MAX_SCALE)
    return unit_rows(capped)
