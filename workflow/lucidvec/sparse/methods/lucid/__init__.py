"""Lucid, the recommended method: readable dimensions that keep the base's similarities.

A dimension is read by its top words, but a similarity is a sum over all dimensions. So the two get separate values.
Each dimension stands for a cluster of words (`clusters.py`). Its *head* is fixed to the core of that cluster
(`heads.py`), and the smaller values below it, the *tail*, are fitted so that the codes' cosines match the dense ones
(`tails.py`).

`encode` takes the same steps with the vocabulary held as it was, so the weights are these:

    to_clusters, to_targets   (width, width)         the two whitenings
    meanings, smoothed        (words, width)         the vocabulary whitened for clustering, and then smoothed once
    endings                   (words, ENDING_DIMS)   with no columns if a plain array was fitted
    familiarities             (words,)               each word's factor for its frequency
    centres, starts           (dims, width)          each cluster's centre among the meanings, and among the targets
    floors, tops              (dims,)                the range of closeness that each head covers
    mean, covariance, cross   (geometries, ...)      the fields of each `Geometry` that the tails were fitted to
"""

import numpy as np
from pydantic import Field

from lucidvec.compute.arrays import Array, dense, unit_rows
from lucidvec.compute.progress import track
from lucidvec.sparse.methods.base import Context, MethodSettings, Weights
from lucidvec.sparse.methods.lucid import clusters
from lucidvec.sparse.methods.lucid.heads import head_floors, head_values

CLUSTER_WHITENING = 0.05  # the power of the whitening for the vectors that are clustered
TARGET_WHITENING = 0.35  # and for those whose cosines the codes match
ACTIVE_SHARE = 0.095  # of the dimensions, unless `active` is given
MIN_ACTIVE = 3  # or half the dimensions, if that is fewer
STEPS_PER_GEOMETRY = 3  # measuring one costs about as much as a step, and each is stored


class Settings(MethodSettings):
    """The settings of the lucid method."""

    active: int | None = Field(None, ge=1, description="Active dimensions per word; by default 9.5% of them.")
    neighbours: int = Field(15, ge=1, description="Neighbours that a word is smoothed over before clustering.")
    head: int = Field(120, ge=1, description="Top words of each dimension that the clustering alone decides.")
    epochs: int = Field(12, ge=1, description="Steps of fitting the other values to the base's similarities.")


def fit(vectors: Array, settings: Settings, context: Context) -> tuple[Array, Weights]:
    """Fit codes (words, dims) of unit length to `vectors` (words, width)."""
    weights, closeness = _fit_clusters(vectors, settings, context)
    floors = head_floors(closeness, settings.head)
    tops = closeness.max(axis=0)
    heads = head_values(closeness, floors, tops, _active(settings))

    to_targets = clusters.whitening(vectors, TARGET_WHITENING)
    targets = unit_rows(vectors @ to_targets)
    starts = clusters.centroids(targets, closeness.argmax(axis=1), settings.dims)
    codes, geometries = _fit_tails(heads, targets, starts, settings, context.threads)
    weights |= {"floors": floors, "tops": tops, "to_targets": to_targets, "starts": starts}
    return codes, weights | geometries


def _fit_clusters(vectors: Array, settings: Settings, context: Context) -> tuple[Weights, Array]:
    """Cluster the smoothed words. Returns the weights so far, and the words' closeness (words, dims) to the centres."""
    count = len(vectors)
    if context.words:
        endings = clusters.ending_vectors(context.words)
        familiarities = clusters.familiarity_factors(count)
    else:
        endings = np.zeros((count, 0), np.float32)
        familiarities = np.ones(count, np.float32)
    to_clusters = clusters.whitening(vectors, CLUSTER_WHITENING)
    meanings = unit_rows(vectors @ to_clusters)
    points = clusters.with_endings(meanings, endings)
    neighbours = clusters.neighbourhoods(points, points, _neighbourhood_size(settings, count), context.threads)
    smoothed_once = clusters.smooth(meanings, neighbours, meanings)
    smoothed_twice = clusters.smooth(meanings, neighbours, smoothed_once)
    centres = clusters.spherical_kmeans(smoothed_twice, settings.dims, np.random.default_rng(context.seed))
    closeness = smoothed_twice @ centres.T * familiarities[:, None]
    weights = {
        "meanings": meanings.astype(np.float16),  # half precision for the three that grow with the vocabulary
        "endings": endings.astype(np.float16),
        "smoothed": smoothed_once.astype(np.float16),
        "to_clusters": to_clusters,
        "familiarities": familiarities,
        "centres": centres,
    }
    return weights, closeness


def _fit_tails(heads: Array, targets: Array, starts: Array, settings: Settings, threads: int) -> tuple[Array, Weights]:
    """Fit the values under the `heads` (words, dims). Returns the whole codes, and the geometries as weights."""
    from lucidvec.sparse.methods.lucid.tails import Geometry, Refinement

    refinement = Refinement(heads, targets, starts, _active(settings), threads)
    geometries = []
    for step in track(range(settings.epochs), "refinement steps"):
        if step % STEPS_PER_GEOMETRY == 0:
            geometries.append(Geometry.of(refinement.codes, targets))
        refinement.step(geometries[-1])
    weights = {
        "mean": np.stack([geometry.mean for geometry in geometries]),
        "covariance": np.stack([geometry.covariance for geometry in geometries]),
        "cross": np.stack([geometry.cross for geometry in geometries]),
    }
    return refinement.codes, weights


def encode(vectors: Array, settings: Settings, weights: Weights) -> Array:
    """The codes (rows, dims) of `vectors` (rows, width), by the fit's steps with the stored centres and geometries."""
    from lucidvec.sparse.methods.lucid.tails import Geometry, Refinement

    active = _active(settings)
    heads = head_values(_closeness(vectors, settings, weights), weights["floors"], weights["tops"], active)
    targets = unit_rows(vectors @ weights["to_targets"])
    refinement = Refinement(heads, targets, weights["starts"], active, threads=1)
    for step in range(settings.epochs):
        at = step // STEPS_PER_GEOMETRY
        refinement.step(Geometry(weights["mean"][at], weights["covariance"][at], weights["cross"][at]))
    return refinement.codes


def _closeness(vectors: Array, settings: Settings, weights: Weights) -> Array:
    """The closeness (rows, dims) of `vectors` (rows, width) to the fitted centres.

    A vector has no ending or frequency, so it takes those of the nearest fitted word.
    """
    known_meanings = dense(weights["meanings"])
    known_endings = dense(weights["endings"])
    known_points = clusters.with_endings(known_meanings, known_endings)
    meanings = unit_rows(vectors @ weights["to_clusters"])
    nearest = clusters.neighbourhoods(meanings, known_meanings, 1, threads=1)[:, 0]
    points = clusters.with_endings(meanings, known_endings[nearest])
    size = _neighbourhood_size(settings, len(known_points))
    neighbours = clusters.neighbourhoods(points, known_points, size, threads=1)
    smoothed = clusters.smooth(meanings, neighbours, dense(weights["smoothed"]))
    closeness: Array = smoothed @ weights["centres"].T
    closeness *= weights["familiarities"][nearest, None]
    return closeness


def _active(settings: Settings) -> int:
    """The number of active dimensions per word. At least one is always inactive."""
    fewest = min(MIN_ACTIVE, settings.dims // 2)
    default = max(round(ACTIVE_SHARE * settings.dims), fewest)
    return min(settings.active or default, settings.dims - 1)


def _neighbourhood_size(settings: Settings, words: int) -> int:
    """The number of words that one is smoothed over, itself included.

    Its neighbours are no more than a cluster's mean size, or a small vocabulary would blur into a few clusters.
    """
    cluster_size = max(1, words // settings.dims)
    return 1 + min(settings.neighbours, cluster_size)
