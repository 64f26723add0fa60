"""The heads of the lucid method: fixed values, above a ceiling, for the words nearest each cluster's centre."""

import math

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.sparse.activity import keep_strongest

CEILING = 1.3  # of the tails, as a multiple of a word's values if all its active ones were equal
MAX_CEILING = 0.7  # leaves a head room above it when few dimensions are active
HEAD_RISE = 1.0  # a dimension's first word stands this many ceilings above it
HEAD_SHARE = 0.8  # most of a word's squared length that its heads may take
ACTIVE_PER_HEAD = 3  # at most one in this many of a word's active dimensions is a head
MAX_HEAD_CLUSTERS = 10  # a head has at most as many words as this many clusters of mean size


def tail_ceiling(active: int) -> float:
    """The value that divides heads from tails, in a code of unit length with `active` non-zeros."""
    return min(CEILING / math.sqrt(active), MAX_CEILING)


def head_floors(closeness: Array, head_words: int) -> Array:
    """For each dimension, the closeness (dims,) of the first word outside its head. `closeness` is (words, dims)."""
    words, dims = closeness.shape
    size = min(head_words, max(1, MAX_HEAD_CLUSTERS * words // dims), words - 1)
    by_dimension = closeness.T.copy()  # contiguous rows are quicker to partition
    by_dimension.partition(-size - 1)
    return by_dimension[:, -size - 1].copy()


def head_values(closeness: Array, floors: Array, tops: Array, active: int) -> Array:
    """The values (words, dims) of the words whose `closeness` (words, dims) passes a dimension's floor, else zeros.

    A word's rise r goes from 0 at a dimension's floor to 1 at its top, both (dims,), and its value is

        ceiling × (1 + s r).

    The scale s is HEAD_RISE, or less for a word near so many centres that its n heads would take over HEAD_SHARE of
    its squared length. Setting ceiling² Σ (1 + s r)² = HEAD_SHARE gives a quadratic in s, with one positive root:

        s² Σr² + 2 s Σr = room,  where room = HEAD_SHARE / ceiling² − n
        s = (√((Σr)² + room Σr²) − Σr) / Σr²
    """
    ceiling = tail_ceiling(active)
    rises = np.clip((closeness - floors) / (tops - floors + 1e-9), 0, 1)
    rises = keep_strongest(rises, max(1, active // ACTIVE_PER_HEAD))
    is_head = rises > 0

    head_count = is_head.sum(axis=1, keepdims=True, dtype=np.float32)
    rise_sum = rises.sum(axis=1, keepdims=True, dtype=np.float32)
    square_sum = (rises * rises).sum(axis=1, keepdims=True, dtype=np.float32)
    room = np.maximum(HEAD_SHARE / ceiling**2 - head_count, 1e-3)
    root = (np.sqrt(rise_sum * rise_sum + square_sum * room) - rise_sum) / (square_sum + 1e-12)
    scale = np.minimum(root, HEAD_RISE)
    return np.where(is_head, ceiling * (1 + scale * rises), np.float32(0))
