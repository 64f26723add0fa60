"""The tails of the lucid method: the values under the ceiling, fitted so that the codes keep the dense cosines.

With Z (words, dims) the centred codes, T (words, width) the targets and m = MATCHED_SHARE, they minimise

    ¼ ‖Z Zᵀ − m T Tᵀ‖²,  whose gradient in Z is  Z (ZᵀZ) − m T (TᵀZ).

That needs only the two small matrices in brackets, and never the pairs of words.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lucidvec.compute.arrays import Array, blocks, unit_rows
from lucidvec.compute.kernels import kernel
from lucidvec.compute.threads import in_blas_threads
from lucidvec.sparse.methods.lucid.heads import tail_ceiling

MATCHED_SHARE = 0.9  # of the codes' covariance that follows the dense one; the rest is left to the heads
MOMENTUM = 0.8
STEP_SIZE = 1.5  # as a multiple of 1 / the largest eigenvalue of ZᵀZ
POWER_ITERATIONS = 30  # to estimate that eigenvalue
KNEE = 0.85  # share of the ceiling up to which a tail's value is not bent
RESCALING_ROUNDS = 4  # bending shortens a tail, so it is scaled to length several times
MAX_SCALE = 1e6  # keeps finite a tail that has too few values to reach its length
BLOCK_WORDS = 512  # that a thread takes at a time


@dataclass
class Geometry:
    """What the gradient needs to know of all the words' codes, with the step size η multiplied in."""

    mean: Array  # of the codes, (dims,)
    covariance: Array  # η ZᵀZ, (dims, dims)
    cross: Array  # η m TᵀZ, (width, dims)

    @classmethod
    def of(cls, codes: Array, targets: Array) -> Self:
        """Measure `codes` (words, dims) against `targets` (words, width)."""
        mean = codes.mean(axis=0)
        centred = codes - mean
        covariance = centred.T @ centred
        cross = targets.T @ centred
        step = np.float32(STEP_SIZE / (_largest_eigenvalue(covariance) + 1e-20))
        return cls(mean, step * covariance, step * MATCHED_SHARE * cross)


def _largest_eigenvalue(covariance: Array) -> np.floating:
    """Estimate it for a `covariance` (dims, dims) by power iteration."""
    vector = np.ones(len(covariance), np.float32)
    for _ in range(POWER_ITERATIONS):
        vector = covariance @ vector / (np.linalg.norm(vector) + 1e-20)
    return np.linalg.norm(vector)


class Refinement:
    """Projected gradient descent on the tails, with Nesterov's momentum. Given a geometry, words are independent.

    `heads` and the resulting `codes` are (words, dims), and `targets` is (words, width). The tails start from each
    target's cosines with the `centres` (dims, width).
    """

    def __init__(self, heads: Array, targets: Array, centres: Array, active: int, threads: int) -> None:
        self._heads = heads
        self._targets = targets
        self._active = active
        self._threads = threads
        self.codes = _memberships(targets, centres, active)
        _project(self.codes, heads, active)
        self._previous = self.codes.copy()

    def step(self, geometry: Geometry) -> None:
        """Take one step for every word, changing `codes` in place."""

        def update(block: slice) -> None:
            moved = (1 + MOMENTUM) * self.codes[block] - MOMENTUM * self._previous[block]
            attraction = self._targets[block] @ geometry.cross
            repulsion = (moved - geometry.mean) @ geometry.covariance
            moved += attraction - repulsion
            _project(moved, self._heads[block], self._active)
            self._previous[block] = self.codes[block]
            self.codes[block] = moved

        in_blas_threads(update, blocks(len(self.codes), BLOCK_WORDS), self._threads)


def _memberships(points: Array, centres: Array, count: int) -> Array:
    """Unit rows (points, centres) of how much nearer a point's `count` nearest centres are than the next one."""
    cosines = points @ centres.T
    cosines -= np.partition(cosines, -count - 1, axis=1)[:, -count - 1, None]
    return unit_rows(np.maximum(cosines, 0, out=cosines))


def _project(codes: Array, heads: Array, active: int) -> None:
    """Make each row of `codes` (words, dims) a unit row of `active` values: its `heads` and its largest others."""
    codes *= heads == 0
    tail_sizes = active - np.count_nonzero(heads, axis=1)
    largest_dropped = np.sort(codes)[np.arange(len(codes)), -tail_sizes - 1]
    _fill(codes, heads, largest_dropped.clip(0), np.float32(tail_ceiling(active)))


@kernel
def _fill(codes: Array, heads: Array, cuts: Array, ceiling: np.float32) -> None:
    """Replace each row of `codes` (words, dims) by its heads, and its values above its cut (words,) as its tail.

    The tail is scaled to the length that the heads leave, and bent under the ceiling.
    """
    dims = codes.shape[1]
    tail = np.empty(dims + 1, np.float32)
    columns = np.empty(dims + 1, np.int64)
    for word in range(len(codes)):
        size = 0
        room = 1.0  # the squared length that is left for the tail
        for column in range(dims):
            # Every value is written, and kept by moving on: a branch here could not be predicted.
            columns[size] = column
            tail[size] = codes[word, column]
            size += codes[word, column] > cuts[word]
            codes[word, column] = heads[word, column]
            room -= heads[word, column] ** 2
        squares = 0.0
        for at in range(size):
            squares += tail[at] ** 2
        scale = 1.0
        for _ in range(RESCALING_ROUNDS):
            scale *= np.sqrt(max(room, 0) / (squares + 1e-20))
            squares = 0.0
            for at in range(size):
                codes[word, columns[at]] = _bent(np.float32(min(scale, MAX_SCALE)) * tail[at], ceiling)
                squares += codes[word, columns[at]] ** 2


@kernel
def _bent(value: np.float32, ceiling: np.float32) -> np.float32:
    """The value up to a knee, and past it a curve that nears the ceiling. Clipping would lose the values' order."""
    knee = np.float32(KNEE) * ceiling
    excess = max(value - knee, np.float32(0))
    return min(value, knee) + (ceiling - knee) * excess / (excess + ceiling - knee)
