"""Encoding with a lucid model that 0.1.0 stored. No fit makes one, and its arithmetic must never change.

A code of that kind has *heads*, fixed values above a ceiling for the centres that a word is closest to, and a *tail*
under the ceiling, fitted to the dense cosines. The weights are these:

    to_clusters, to_targets   (width, width)         the two whitenings
    meanings, smoothed        (words, width)         the vocabulary whitened for clustering, and then smoothed once
    endings                   (words, 128)           alike for words that end alike; no columns for a plain array
    familiarities             (words,)               each word's factor for its frequency
    centres, starts           (dims, width)          each cluster's centre among the meanings, and among the targets
    floors, tops              (dims,)                the range of closeness that each head covers
    mean, covariance, cross   (geometries, ...)      as in `refinement.Geometry`, with `cross` transposed
"""

import math
from typing import TYPE_CHECKING

import numpy as np

from lucidvec.compute.arrays import Array, blocks, dense, unit_rows
from lucidvec.compute.kernels import kernel
from lucidvec.compute.threads import in_blas_threads
from lucidvec.sparse.activity import keep_strongest
from lucidvec.sparse.methods.base import Weights
from lucidvec.sparse.methods.lucid import clusters

if TYPE_CHECKING:
    from lucidvec.sparse.methods.lucid import Settings

ACTIVE_SHARE = 0.095  # of the dimensions, unless `active` is given
MIN_ACTIVE = 3  # or half the dimensions, if that is fewer
SMOOTHING = 0.7  # the neighbours' share of a smoothed word
ENDING_WEIGHT = 0.45  # of a word's ending, beside 1 for its meaning, in choosing its neighbours

CEILING = 1.3  # of the tails, as a multiple of a word's values if all its active ones were equal
MAX_CEILING = 0.7
HEAD_SHARE = 0.8  # most of a word's squared length that its heads may take
ACTIVE_PER_HEAD = 3  # at most one in this many of a word's active dimensions is a head

MOMENTUM = 0.8
STEPS_PER_GEOMETRY = 3
KNEE = 0.85  # share of the ceiling up to which a tail's value is not bent
RESCALING_ROUNDS = 4  # bending shortens a tail, so it is scaled to length several times
MAX_SCALE = 1e6  # keeps finite a tail that has too few values to reach its length
BLOCK_WORDS = 512


def encode(vectors: Array, settings: "Settings", weights: Weights) -> Array:
    """The codes (rows, dims) of `vectors` (rows, width)."""
    default = max(round(ACTIVE_SHARE * settings.dims), min(MIN_ACTIVE, settings.dims // 2))
    active = min(settings.active or default, settings.dims - 1)
    heads = _heads(_closeness(vectors, settings, weights), weights, active)
    targets = unit_rows(vectors @ weights["to_targets"])
    cosines = targets @ weights["starts"].T
    cosines -= np.partition(cosines, -active - 1, axis=1)[:, -active - 1, None]
    starts = unit_rows(np.maximum(cosines, 0))
    _project(starts, heads, active)

    def refine(block: slice) -> Array:
        """Projected gradient descent on the tails, with Nesterov's momentum."""
        codes = previous = starts[block]
        for step in range(settings.epochs):
            at = step // STEPS_PER_GEOMETRY
            moved = (1 + MOMENTUM) * codes - MOMENTUM * previous
            attraction = targets[block] @ weights["cross"][at]
            repulsion = (moved - weights["mean"][at]) @ weights["covariance"][at]
            moved += attraction - repulsion
            _project(moved, heads[block], active)
            previous, codes = codes, moved
        return codes

    return np.concatenate(in_blas_threads(refine, blocks(len(vectors), BLOCK_WORDS), threads=1))


def _closeness(vectors: Array, settings: "Settings", weights: Weights) -> Array:
    """The closeness (rows, dims) of `vectors` to the centres. Each takes its nearest word's ending and frequency."""
    known_meanings = dense(weights["meanings"])
    endings = ENDING_WEIGHT * dense(weights["endings"])
    known_points = unit_rows(np.hstack([known_meanings, endings]))
    meanings = unit_rows(vectors @ weights["to_clusters"])
    nearest = clusters.neighbourhoods(meanings, known_meanings, 1, threads=1)[:, 0]
    points = unit_rows(np.hstack([meanings, endings[nearest]]))
    size = clusters.neighbourhood_size(settings.neighbours, len(known_points), settings.dims)
    neighbours = clusters.neighbourhoods(points, known_points, size, threads=1)
    smoothed = clusters.smooth(meanings, neighbours, dense(weights["smoothed"]), SMOOTHING)
    closeness: Array = smoothed @ weights["centres"].T
    closeness *= weights["familiarities"][nearest, None]
    return closeness


def _ceiling(active: int) -> float:
    """The value that divides heads from tails, in a code of unit length with `active` non-zeros."""
    return min(CEILING / math.sqrt(active), MAX_CEILING)


def _heads(closeness: Array, weights: Weights, active: int) -> Array:
    """The values (words, dims) of the words whose `closeness` (words, dims) passes a dimension's floor, else zeros.

    A word's rise r goes from 0 at a dimension's floor to 1 at its top, and its value is ceiling × (1 + s r). The
    scale s is 1, or less for a word near so many centres that its n heads would take over HEAD_SHARE of its squared
    length. Setting ceiling² Σ (1 + s r)² = HEAD_SHARE gives a quadratic in s, with one positive root:

        s² Σr² + 2 s Σr = room,  where room = HEAD_SHARE / ceiling² − n
        s = (√((Σr)² + room Σr²) − Σr) / Σr²
    """
    ceiling = _ceiling(active)
    floors = weights["floors"]
    rises = np.clip((closeness - floors) / (weights["tops"] - floors + 1e-9), 0, 1)
    rises = keep_strongest(rises, max(1, active // ACTIVE_PER_HEAD))
    is_head = rises > 0

    head_count = is_head.sum(axis=1, keepdims=True, dtype=np.float32)
    rise_sum = rises.sum(axis=1, keepdims=True, dtype=np.float32)
    square_sum = (rises * rises).sum(axis=1, keepdims=True, dtype=np.float32)
    room = np.maximum(HEAD_SHARE / ceiling**2 - head_count, 1e-3)
    root = (np.sqrt(rise_sum * rise_sum + square_sum * room) - rise_sum) / (square_sum + 1e-12)
    return np.where(is_head, ceiling * (1 + np.minimum(root, 1) * rises), np.float32(0))


def _project(codes: Array, heads: Array, active: int) -> None:
    """Make each row of `codes` (words, dims) a unit row of `active` values: its `heads` and its largest others."""
    codes *= heads == 0
    tail_sizes = active - np.count_nonzero(heads, axis=1)
    largest_dropped = np.sort(codes)[np.arange(len(codes)), -tail_sizes - 1]
    _fill(codes, heads, largest_dropped.clip(0), np.float32(_ceiling(active)))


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
