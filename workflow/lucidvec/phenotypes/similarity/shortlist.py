"""The few best of very many scores."""

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.compute.kernels import kernel

_FLOOR = np.float32(-1e30)  # finite, since kernels are compiled to assume that there are no infinities
EXCLUDED = np.float32(-2e30)  # a score that is never listed
GROUPS_PER_PLACE = 8  # with this many, few of the best scores share a group


def best_of(scores: Array, count: int) -> Array:
    """Positions of the `count` highest of `scores` [n], best first, without any that are `EXCLUDED`.

    The scores are dealt into groups. At least `count` of them reach the `count`-th highest of the groups' maxima, and
    hardly more, so only those are sorted.
    """
    groups = GROUPS_PER_PLACE * count
    rounds = len(scores) // groups
    if not rounds:
        return _sorted_best(scores, count)
    maxima = scores[: rounds * groups].reshape(rounds, groups).max(axis=0)
    maxima.partition(groups - count)
    contenders = np.flatnonzero(scores >= maxima[groups - count])
    best: Array = contenders[_sorted_best(scores[contenders], count)]
    return best


@kernel
def _sorted_best(scores: Array, count: int) -> Array:
    """`best_of` in one pass of insertion sort. Of equal scores, the earlier comes first."""
    positions = np.zeros(count, np.int64)
    values = np.full(count, _FLOOR, np.float32)
    lowest = values[-1]
    for position, score in enumerate(scores):
        if score > lowest:
            at = count - 1
            while at and values[at - 1] < score:
                positions[at] = positions[at - 1]
                values[at] = values[at - 1]
                at -= 1
            positions[at] = position
            values[at] = score
            lowest = values[-1]
    found: Array = positions[values > _FLOOR]
    return found
