"""Lucid, the recommended method: readable dimensions that keep the base's similarities. See `steps.py`."""

import numpy as np
from pydantic import Field

from lucidvec.compute.arrays import Array, dense, unit_rows
from lucidvec.compute.progress import track
from lucidvec.sparse.methods.base import Context, MethodSettings, Weights

CLUSTER_WHITENING, TARGET_WHITENING = 0.05, 0.35
SMOOTHING, ENDING_WEIGHT = 0.7, 0.45
STEPS_PER_GEOMETRY = 3


class Settings(MethodSettings):
    active: int | None = Field(None, ge=1, description="Active dimensions per word; by default 9.5% of them.")
    neighbours: int = Field(15, ge=1, description="Neighbours that a word is smoothed over before clustering.")
    head: int = Field(120, ge=1, description="Top words of each dimension that the clustering alone decides.")
    epochs: int = Field(12, ge=1, description="Steps of fitting the other values to the base's similarities.")


def _active(settings: Settings) -> int:
    return min(settings.active or max(round(0.095 * settings.dims), min(3, settings.dims // 2)), settings.dims - 1)


def fit(vectors: Array, settings: Settings, context: Context) -> tuple[Array, Weights]:
    from lucidvec.sparse.methods.lucid import steps

    count, active = len(vectors), _active(settings)
    to_clusters, to_targets = (steps.whitening(vectors, power) for power in (CLUSTER_WHITENING, TARGET_WHITENING))
    meanings, targets = unit_rows(vectors @ to_clusters), unit_rows(vectors @ to_targets)
    endings = steps.endings(context.words) if context.words else np.zeros((count, 0), np.float32)
    familiarities = steps.familiarities(count) if context.words else np.ones(count, np.float32)
    points = _joined(meanings, endings)
    near = steps.neighbourhoods(points, points, _reach(settings, count), context.threads)
    once = steps.smooth(meanings, near, meanings, SMOOTHING)
    twice = steps.smooth(meanings, near, once, SMOOTHING)
    centres = steps.cluster(twice, settings.dims, np.random.default_rng(context.seed))
    closeness = twice @ centres.T * familiarities[:, None]
    head = min(settings.head, max(1, 10 * count // settings.dims), count - 1)
    floors, tops = np.partition(closeness.T.copy(), -head - 1)[:, -head - 1].copy(), closeness.max(axis=0)
    starts = steps.centres_of(targets, closeness.argmax(axis=1), settings.dims)
    heads = steps.head_values(closeness, floors, tops, active)
    refinement = steps.Refinement(heads, steps.memberships(targets, starts, active), targets, active, context.threads)
    geometries = []
    for step in track(range(settings.epochs), "refinement steps"):
        if step % STEPS_PER_GEOMETRY == 0:
            geometries.append(steps.Geometry.of(refinement.codes, targets))
        refinement.step(geometries[-1])

    vocabulary = {"meanings": meanings, "endings": endings, "smoothed": once}
    weights: Weights = {name: rows.astype(np.float16) for name, rows in vocabulary.items()}
    weights |= {"to_clusters": to_clusters, "to_targets": to_targets, "familiarities": familiarities}
    weights |= {"centres": centres, "floors": floors, "tops": tops, "starts": starts}
    weights |= {name: np.stack([vars(geometry)[name] for geometry in geometries]) for name in vars(geometries[0])}
    return refinement.codes, weights


def encode(vectors: Array, settings: Settings, weights: Weights) -> Array:
    """The fit's steps again, with the vocabulary held as it was. A vector's nearest word lends its ending and rank."""
    from lucidvec.sparse.methods.lucid import steps

    known, endings, smoothed = (dense(weights[name]) for name in ("meanings", "endings", "smoothed"))
    meanings, targets = unit_rows(vectors @ weights["to_clusters"]), unit_rows(vectors @ weights["to_targets"])
    nearest, active = steps.neighbourhoods(meanings, known, 1, 1)[:, 0], _active(settings)
    points = _joined(meanings, endings[nearest])
    near = steps.neighbourhoods(points, _joined(known, endings), _reach(settings, len(known)), 1)
    closeness = steps.smooth(meanings, near, smoothed, SMOOTHING) @ weights["centres"].T
    closeness *= weights["familiarities"][nearest, None]
    heads = steps.head_values(closeness, weights["floors"], weights["tops"], active)
    refinement = steps.Refinement(heads, steps.memberships(targets, weights["starts"], active), targets, active, 1)
    for step in range(settings.epochs):
        geometry = (weights[name][step // STEPS_PER_GEOMETRY] for name in ("mean", "covariance", "cross"))
        refinement.step(steps.Geometry(*geometry))
    return refinement.codes


def _joined(meanings: Array, endings: Array) -> Array:
    """Endings help to choose a word's neighbours, among those of like meaning, and have no other part."""
    return unit_rows(np.hstack([meanings, ENDING_WEIGHT * endings]))


def _reach(settings: Settings, words: int) -> int:
    """No further than a cluster's mean size, or small vocabularies would blur into a few blobs."""
    return 1 + min(settings.neighbours, max(1, words // settings.dims))
