"""What the dimensions of a lucid model stand for: clusters of words, and each word's standing in them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lucidvec.compute.arrays import Array, dense, top_indices, unit_rows
from lucidvec.sparse.methods.base import Context
from lucidvec.sparse.methods.lucid import clusters

SMOOTHING = 0.85  # the neighbours' share of a smoothed word
FULL_WHITENING = 0.5
CORE_CLUSTERS = 2  # a prototype leans towards a dimension's top words: as many as this many clusters of mean size
LADDER_RUNGS = 48


@dataclass
class Dimensions:
    """The clusters of the landmark words, in two views.

    *Closeness* compares a word, smoothed over its neighbours, with a centre. It tells what kind of word it is, so it
    ranks a dimension's words. *Affinity* compares the word itself, whitened, with a prototype. It tells the word from
    others of its kind, so it gives the values.
    """

    to_clusters: Array  # the whitening for closeness, (width, width)
    landmarks: Array  # so whitened, in half precision, (landmarks, width)
    familiarities: Array  # their factors for frequency, (landmarks,)
    centres: Array  # (dims, width)
    to_prototypes: Array  # the whitening for affinity, (width, width)
    prototypes: Array  # (dims, width)
    rungs: Array  # ranks, from the last to the first, (rungs,)
    ladders: Array  # the standing of the landmark at each of these ranks, (dims, rungs)

    @classmethod
    def learn(
        cls, vectors: Array, familiarities: Array, dims: int, neighbours: int, whitening: float, context: Context
    ) -> tuple[Self, Array]:
        """Cluster `vectors` (landmarks, width). Also returns their closeness (landmarks, dims) to the centres."""
        to_clusters = clusters.whitening(vectors, whitening)
        meanings = unit_rows(vectors @ to_clusters)
        size = clusters.neighbourhood_size(neighbours, len(vectors), dims)
        nearest = clusters.neighbourhoods(meanings, meanings, size, context.threads)
        smoothed = clusters.smooth(meanings, nearest, meanings, SMOOTHING)
        centres = clusters.spherical_kmeans(smoothed, dims, np.random.default_rng(context.seed))
        closeness = smoothed @ centres.T
        standings = _standings(closeness, familiarities)

        to_prototypes = clusters.whitening(vectors, FULL_WHITENING)
        whitened = unit_rows(vectors @ to_prototypes)
        centroids = clusters.centroids(whitened, closeness.argmax(axis=1), dims)
        prototypes = unit_rows(centroids + _cores(whitened, standings))

        rungs = np.unique(np.geomspace(1, len(vectors), LADDER_RUNGS).round().astype(int) - 1)[::-1]
        ladders = np.sort(standings)[:, -1 - rungs]
        landmarks = meanings.astype(np.float16)
        return cls(to_clusters, landmarks, familiarities, centres, to_prototypes, prototypes, rungs, ladders), closeness

    def closeness(self, vectors: Array, neighbours: int) -> tuple[Array, Array]:
        """The closeness (rows, dims) of any `vectors` (rows, width), and the landmark (rows,) nearest to each."""
        landmarks = dense(self.landmarks)
        meanings = unit_rows(vectors @ self.to_clusters)
        size = clusters.neighbourhood_size(neighbours, len(landmarks), len(self.centres))
        nearest = clusters.neighbourhoods(meanings, landmarks, size, threads=1)
        smoothed = clusters.smooth(meanings, nearest, landmarks, SMOOTHING)
        return smoothed @ self.centres.T, nearest[:, 0]

    def affinity(self, vectors: Array) -> Array:
        """The cosines (rows, dims) of the whitened `vectors` (rows, width) with the prototypes."""
        cosines: Array = unit_rows(vectors @ self.to_prototypes) @ self.prototypes.T
        return cosines

    def ranks(self, closeness: Array, familiarities: Array) -> Array:
        """About how many landmarks (rows, dims) stand above each word in each dimension."""
        standings = _standings(closeness, familiarities)
        for dimension, ladder in enumerate(self.ladders):
            standings[dimension] = np.interp(standings[dimension], ladder, self.rungs)
        return standings.T


def _standings(closeness: Array, familiarities: Array) -> Array:
    """What orders each dimension's words (dims, words): their `closeness` (words, dims), with known words favoured."""
    return np.ascontiguousarray(closeness.T * familiarities)


def _cores(points: Array, standings: Array) -> Array:
    """The unit mean (dims, width) of the `points` of each dimension's top words, whose weights fall with their rank."""
    dims, count = standings.shape
    size = min(CORE_CLUSTERS * count // dims, count)
    weights = np.linspace(1, 0, size, endpoint=False, dtype=np.float32)
    return unit_rows(np.stack([weights @ points[top] for top in top_indices(standings, size)]))
