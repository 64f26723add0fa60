"""The first steps of the lucid method: smoothing words over their neighbours, and clustering them."""

import numpy as np
from scipy import sparse

from lucidvec.compute.arrays import Array, blocks, nearest_rows, unit_rows
from lucidvec.compute.threads import in_blas_threads

MIN_VARIANCE = 1e-2  # as a share of the mean; whitening treats a weaker direction as this strong
KMEANS_ROUNDS = 10
BLOCK_WORDS = 512  # that a thread takes at a time
FAMILIARITY = 0.075  # the share of its closeness that a word gains for each factor of e in its frequency rank


def whitening(vectors: Array, power: float) -> Array:
    """A map (width, width) that divides each principal axis of `vectors` (words, width) by its variance ** `power`.

    That damps the few directions that all words share, which carry frequency more than meaning. A power of 0.5
    would whiten in full.
    """
    variances, axes = np.linalg.eigh(vectors.T.astype(np.float64) @ vectors)
    relative = np.maximum(variances / variances.mean(), MIN_VARIANCE)
    damping: Array = (axes * relative**-power).astype(np.float32)
    return damping


def familiarity_factors(count: int) -> Array:
    """A factor (count,) near 1 for each frequency rank, so that a dimension begins with words that people know."""
    ranks = np.arange(count, dtype=np.float32)
    rarity = np.log(ranks + count / 100)  # the offset makes the most frequent 1% about equal
    return np.asarray(np.exp(-FAMILIARITY * (rarity - rarity.mean())))


def neighbourhood_size(neighbours: int, words: int, dims: int) -> int:
    """The number of words that one is smoothed over, itself included.

    Its `neighbours` are no more than a cluster's mean size, or a small vocabulary would blur into a few clusters.
    """
    cluster_size = max(1, words // dims)
    return 1 + min(neighbours, cluster_size)


def neighbourhoods(points: Array, vocabulary: Array, count: int, threads: int) -> Array:
    """For each of the unit `points`, the numbers (points, count) of the nearest rows of `vocabulary`.

    For a word of the vocabulary, the first is itself.
    """

    def nearest(block: slice) -> Array:
        rows, _ = nearest_rows(points[block], vocabulary, count)
        return rows

    return np.concatenate(in_blas_threads(nearest, blocks(len(points), BLOCK_WORDS), threads))


def smooth(points: Array, neighbours: Array, vocabulary: Array, share: float) -> Array:
    """Move the unit `points` (points, width) towards their neighbours, which leaves what a kind of word has in common.

    `neighbours` (points, count) numbers rows of `vocabulary` (words, width), which get this `share` of the result.
    """
    ones = np.ones(neighbours.size, np.float32)
    row_starts = np.arange(0, neighbours.size + 1, neighbours.shape[1])
    adjacency = sparse.csr_array((ones, neighbours.ravel(), row_starts), (len(points), len(vocabulary)))
    surroundings = unit_rows(adjacency @ vocabulary)
    return unit_rows((1 - share) * points + share * surroundings)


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
