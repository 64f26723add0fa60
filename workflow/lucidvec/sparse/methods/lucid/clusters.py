"""The first steps of the lucid method: smoothing words over their neighbours, and clustering them."""

import re
from functools import cache

import numpy as np
from scipy import sparse

from lucidvec.compute.arrays import Array, blocks, nearest_rows, unit_rows
from lucidvec.compute.threads import in_blas_threads

MIN_VARIANCE = 1e-2  # as a share of the mean; whitening treats a weaker direction as this strong
SMOOTHING = 0.7  # the neighbours' share of a smoothed word
KMEANS_ROUNDS = 6
BLOCK_WORDS = 512  # that a thread takes at a time

# The use of endings and frequency was chosen on GloVe and Skip-gram vectors, with MeSH and MedMentions as categories.
ENDING_WEIGHT = 0.45  # of a word's ending, beside 1 for its meaning, in choosing its neighbours
ENDING_DIMS = 128
LONG_WORD = 5  # from this many letters, length no longer tells words apart
FAMILIARITY = 0.03  # what a word gains in closeness for each factor of e in its frequency rank


def whitening(vectors: Array, power: float) -> Array:
    """A map (width, width) that divides each principal axis of `vectors` (words, width) by its variance ** `power`.

    That damps the few directions that all words share, which carry frequency more than meaning. A power of 0.5
    would whiten in full.
    """
    variances, axes = np.linalg.eigh(vectors.T.astype(np.float64) @ vectors)
    relative = np.maximum(variances / variances.mean(), MIN_VARIANCE)
    damping: Array = (axes * relative**-power).astype(np.float32)
    return damping


def ending_vectors(words: list[str]) -> Array:
    """Unit vectors (words, ENDING_DIMS) that are alike where words end alike, or are equally short.

    Drugs, enzymes and parts of speech have telling endings. Each feature of a word adds a random direction.
    """

    @cache
    def direction(feature: str) -> Array:
        return np.random.default_rng(list(feature.encode())).standard_normal(ENDING_DIMS, np.float32)

    sums = np.array([sum(map(direction, _ending_features(word))) for word in words])
    return unit_rows(sums - sums.mean(axis=0))


def _ending_features(word: str) -> tuple[str, ...]:
    """The last one, two and three letters of a word, and its length. Case is ignored, and all digits are alike."""
    shape = re.sub(r"\d", "0", word.lower())
    return shape[-1:], shape[-2:], shape[-3:], f"#{min(len(shape), LONG_WORD)}"


def with_endings(meanings: Array, endings: Array) -> Array:
    """Unit rows (words, width + ENDING_DIMS) among which to seek neighbours. Endings have no other part in a fit."""
    return unit_rows(np.hstack([meanings, ENDING_WEIGHT * endings]))


def familiarity_factors(count: int) -> Array:
    """A factor (count,) within a few percent of 1 for each frequency rank, so that a head begins with known words."""
    ranks = np.arange(count, dtype=np.float32)
    rarity = np.log(ranks + count / 100)  # the offset makes the most frequent 1% about equal
    return np.asarray(1 - FAMILIARITY * (rarity - rarity.mean()))


def neighbourhoods(points: Array, vocabulary: Array, count: int, threads: int) -> Array:
    """For each of the unit `points`, the numbers (points, count) of the nearest rows of `vocabulary`.

    For a word of the vocabulary, the first is itself.
    """

    def nearest(block: slice) -> Array:
        rows, _ = nearest_rows(points[block], vocabulary, count)
        return rows

    return np.concatenate(in_blas_threads(nearest, blocks(len(points), BLOCK_WORDS), threads))


def smooth(points: Array, neighbours: Array, vocabulary: Array) -> Array:
    """Move the unit `points` (points, width) towards their neighbours, which leaves what a kind of word has in common.

    `neighbours` (points, count) numbers rows of `vocabulary` (words, width).
    """
    ones = np.ones(neighbours.size, np.float32)
    row_starts = np.arange(0, neighbours.size + 1, neighbours.shape[1])
    adjacency = sparse.csr_array((ones, neighbours.ravel(), row_starts), (len(points), len(vocabulary)))
    surroundings = unit_rows(adjacency @ vocabulary)
    return unit_rows((1 - SMOOTHING) * points + SMOOTHING * surroundings)


def centroids(points: Array, labels: Array, count: int) -> Array:
    """The unit mean (count, width) of the `points` (points, width) of each label; zeros for a label that has none."""
    ones = np.ones(len(labels), np.float32)
    members = sparse.csr_array((ones, (labels, np.arange(len(labels)))), (count, len(labels)))
    return unit_rows(members @ points)


def spherical_kmeans(points: Array, count: int, rng: np.random.Generator) -> Array:
    """Unit centres (count, width) for the unit `points` (points, width). One that loses all its points stays put."""
    centres = points[rng.choice(len(points), count, replace=False)]
    for _ in range(KMEANS_ROUNDS):
        labels = (points @ centres.T).argmax(axis=1)
        moved = centroids(points, labels, count)
        has_points = moved.any(axis=1, keepdims=True)
        centres = np.where(has_points, moved, centres)
    return centres
