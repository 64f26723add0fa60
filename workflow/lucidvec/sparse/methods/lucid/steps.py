"""The steps of the lucid method.

A dimension is read by its top words, but a similarity is a sum over all dimensions. So the two get separate values:
each dimension's *head* is fixed to the core of a cluster, and the smaller values below it, the *tail*, are fitted
so that the codes' cosines match the dense ones.
"""

import math
import re
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse

from lucidvec.compute.arrays import Array, blocks, nearest_rows, unit_rows
from lucidvec.compute.kernels import kernel
from lucidvec.compute.threads import in_blas_threads
from lucidvec.sparse.activity import keep_strongest

CEILING = 1.3  # of the tails, as a multiple of a word's values if all its active ones were equal
HEAD_RISE = 1.0  # a dimension's first word stands this many ceilings above it
HEAD_SHARE = 0.8  # most of a word's squared length that its heads may take
MATCHED_SHARE = 0.9  # of the codes' covariance that follows the dense one; the rest is left to the heads
MOMENTUM = 0.8
ENDING_DIMS, SHORT_WORD = 128, 5
FAMILIARITY = 0.03


def whitening(vectors: Array, power: float) -> Array:
    """Damps the few directions that all words share, which carry frequency more than meaning."""
    variances, axes = np.linalg.eigh(vectors.T.astype(np.float64) @ vectors)
    damping: Array = (axes * np.maximum(variances / variances.mean(), 1e-2) ** -power).astype(np.float32)
    return damping


def endings(words: list[str]) -> Array:
    """Unit vectors that are alike where words end alike, as drugs, enzymes and parts of speech do, or are short."""

    @cache
    def direction(ending: str) -> Array:
        return np.random.default_rng(list(ending.encode())).standard_normal(ENDING_DIMS, np.float32)

    shapes = (re.sub(r"\d", "0", word.lower()) for word in words)
    marks = ((shape[-1:], shape[-2:], shape[-3:], f"#{min(len(shape), SHORT_WORD)}") for shape in shapes)
    sums = np.array([sum(map(direction, of_word)) for of_word in marks])
    return unit_rows(sums - sums.mean(axis=0))


def familiarities(count: int) -> Array:
    """A few percent for or against each word by its frequency rank, so that a head begins with words one knows."""
    rarity = np.log(np.arange(count, dtype=np.float32) + count / 100)
    return np.asarray(1 - FAMILIARITY * (rarity - rarity.mean()))


def neighbourhoods(points: Array, vocabulary: Array, count: int, threads: int) -> Array:
    """The nearest rows of the vocabulary. For a word of the vocabulary, the first is itself."""
    parts = in_blas_threads(
        lambda block: nearest_rows(points[block], vocabulary, count)[0], blocks(len(points), 512), threads
    )
    return np.concatenate(parts)


def smooth(points: Array, neighbours: Array, their_vectors: Array, share: float) -> Array:
    """Move each point towards its neighbours, which leaves what a kind of word has in common."""
    starts = np.arange(0, neighbours.size + 1, neighbours.shape[1])
    sums = sparse.csr_array(
        (np.ones(neighbours.size, np.float32), neighbours.ravel(), starts), (len(points), len(their_vectors))
    )
    return unit_rows((1 - share) * points + share * unit_rows(sums @ their_vectors))


def centres_of(points: Array, labels: Array, count: int) -> Array:
    return unit_rows(
        sparse.csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))), (count, len(labels)))
        @ points
    )


def cluster(points: Array, count: int, rng: np.random.Generator, rounds: int = 6) -> Array:
    """Spherical k-means. A centre that loses all its words stays where it was."""
    centres = points[rng.choice(len(points), count, replace=False)]
    for _ in range(rounds):
        moved = centres_of(points, (points @ centres.T).argmax(axis=1), count)
        centres = np.where(moved.any(axis=1, keepdims=True), moved, centres)
    return centres


def memberships(points: Array, centres: Array, count: int) -> Array:
    """By how much a point's `count` nearest centres are nearer than the next, at unit length."""
    cosines = points @ centres.T
    cosines -= np.partition(cosines, -count - 1, axis=1)[:, -count - 1, None]
    return unit_rows(np.maximum(cosines, 0, out=cosines))


def head_values(closeness: Array, floors: Array, tops: Array, active: int) -> Array:
    """Values above the ceiling, in the order of closeness, for the words over each dimension's floor.

    A word near very many centres keeps its strongest, lowered until they fit in its unit length.
    """
    rises = keep_strongest(np.clip((closeness - floors) / (tops - floors + 1e-9), 0, 1), max(1, active // 3))
    a, b, c = (np.sum(term, axis=1, keepdims=True, dtype=np.float32) for term in (rises * rises, rises, rises > 0))
    room = np.maximum(HEAD_SHARE / _ceiling(active) ** 2 - c, 1e-3)
    scale = np.minimum((np.sqrt(b * b + a * room) - b) / (a + 1e-12), HEAD_RISE)
    return np.where(rises > 0, _ceiling(active) * (1 + scale * rises), np.float32(0))


def _ceiling(active: int) -> float:
    return min(CEILING / math.sqrt(active), 0.7)


@dataclass
class Geometry:
    """All that the gradient of ‖Z Zᵀ − T Tᵀ‖² needs, with both centred: never the word pairs themselves."""

    mean: Array
    covariance: Array  # these two are scaled by the step size
    cross: Array

    @classmethod
    def of(cls, codes: Array, targets: Array) -> "Geometry":
        centred = codes - codes.mean(axis=0)
        covariance, probe = centred.T @ centred, np.ones(codes.shape[1], np.float32)
        for _ in range(30):  # power iteration, for the largest safe step
            probe = covariance @ probe / (np.linalg.norm(probe) + 1e-20)
        step = np.float32(1.5 / (np.linalg.norm(probe) + 1e-20))
        return cls(codes.mean(axis=0), step * covariance, step * MATCHED_SHARE * (targets.T @ centred))


class Refinement:
    """Projected gradient descent on the tails, with momentum. Words do not depend on each other."""

    def __init__(self, heads: Array, start: Array, targets: Array, active: int, threads: int) -> None:
        self._heads, self._ceiling = heads, np.float32(_ceiling(active))
        self._targets, self._active, self._threads = targets, active, threads
        self.codes = start
        _project(self.codes, self._heads, self._ceiling, active)
        self._previous = self.codes.copy()

    def step(self, geometry: Geometry) -> None:
        def update(block: slice) -> None:
            moved = (1 + MOMENTUM) * self.codes[block] - MOMENTUM * self._previous[block]
            moved += self._targets[block] @ geometry.cross - (moved - geometry.mean) @ geometry.covariance
            _project(moved, self._heads[block], self._ceiling, self._active)
            self._previous[block], self.codes[block] = self.codes[block], moved

        in_blas_threads(update, blocks(len(self.codes), 512), self._threads)


@kernel
def _under(value: np.float32, ceiling: np.float32) -> np.float32:
    """Unchanged up to a knee, then bent towards the ceiling, so that a word's values keep their order."""
    knee = np.float32(0.85) * ceiling
    excess = max(value - knee, np.float32(0))
    return min(value, knee) + (ceiling - knee) * excess / (excess + ceiling - knee)


def _project(codes: Array, heads: Array, ceiling: np.float32, active: int) -> None:
    """Put each word's heads in place, and fill it to unit length with its largest other values, under the ceiling."""
    codes *= heads == 0
    slots = active - np.count_nonzero(heads, axis=1)
    _fill(codes, heads, np.sort(codes)[np.arange(len(codes)), -slots - 1].clip(0), ceiling)


@kernel
def _fill(codes: Array, heads: Array, cuts: Array, ceiling: np.float32) -> None:
    places, tail = np.empty(codes.shape[1] + 1, np.int64), np.empty(codes.shape[1] + 1, np.float32)
    for word in range(len(codes)):
        count, room, scale, squares = 0, 1.0, 1.0, 0.0
        for d in range(codes.shape[1]):
            places[count], tail[count] = d, codes[word, d]
            count += codes[word, d] > cuts[word]
            codes[word, d] = heads[word, d]
            room -= heads[word, d] ** 2
        for at in range(count):
            squares += tail[at] ** 2
        for _ in range(4):
            scale *= np.sqrt(max(room, 0) / (squares + 1e-20))
            squares = 0.0
            for at in range(count):
                codes[word, places[at]] = _under(np.float32(min(scale, 1e6)) * tail[at], ceiling)
                squares += codes[word, places[at]] ** 2
