"""Lucid, the recommended method: readable dimensions that keep the base's similarities. See `sparse/lucid.py`."""

import numpy as np
from pydantic import Field

from lucidvec.arrays import Array, unit_rows
from lucidvec.progress import track
from lucidvec.sparse.methods.base import Context, MethodSettings, Weights

CLUSTER_WHITENING, TARGET_WHITENING = 0.05, 0.35
SMOOTHING = 0.7
STEPS_PER_GEOMETRY = 3


class Settings(MethodSettings):
    active: int | None = Field(None, ge=1, description="Active dimensions per word; by default 9.5% of them.")
    neighbours: int = Field(15, ge=1, description="Neighbours that a word is smoothed over before clustering.")
    head: int = Field(120, ge=1, description="Top words of each dimension that the clustering alone decides.")
    epochs: int = Field(12, ge=1, description="Steps of fitting the other values to the base's similarities.")


def _active(settings: Settings) -> int:
    return min(settings.active or max(round(0.095 * settings.dims), min(3, settings.dims // 2)), settings.dims - 1)


def fit(vectors: Array, settings: Settings, context: Context) -> tuple[Array, Weights]:
    from lucidvec.sparse import lucid

    active = _active(settings)
    weights = {
        "to_clusters": lucid.whitening(vectors, CLUSTER_WHITENING),
        "to_targets": lucid.whitening(vectors, TARGET_WHITENING),
    }
    points, targets = unit_rows(vectors @ weights["to_clusters"]), unit_rows(vectors @ weights["to_targets"])
    near = lucid.neighbourhoods(points, points, _reach(settings, len(points)), context.threads)
    once = lucid.smooth(points, near, points, SMOOTHING)
    twice = lucid.smooth(points, near, once, SMOOTHING)
    centres = lucid.cluster(twice, settings.dims, np.random.default_rng(context.seed))
    cosines = twice @ centres.T
    head = min(settings.head, max(1, 10 * len(vectors) // settings.dims), len(vectors) - 1)
    floors, tops = np.partition(cosines.T.copy(), -head - 1)[:, -head - 1].copy(), cosines.max(axis=0)
    starts = lucid.centres_of(targets, cosines.argmax(axis=1), settings.dims)
    heads = lucid.head_values(cosines, floors, tops, active)
    refinement = lucid.Refinement(heads, lucid.memberships(targets, starts, active), targets, active, context.threads)
    geometries = []
    for step in track(range(settings.epochs), "refinement steps"):
        if step % STEPS_PER_GEOMETRY == 0:
            geometries.append(lucid.Geometry.of(refinement.codes, targets))
        refinement.step(geometries[-1])
    weights |= {
        "points": points.astype(np.float16),
        "smoothed": once.astype(np.float16),
        "centres": centres,
        "floors": floors,
        "tops": tops,
        "starts": starts,
    }
    return refinement.codes, weights | {
        name: np.stack([vars(g)[name] for g in geometries]) for name in vars(geometries[0])
    }


def encode(vectors: Array, settings: Settings, weights: Weights) -> Array:
    """The fit's steps again, with the vocabulary's side of them held as it was."""
    from lucidvec.sparse import lucid

    active = _active(settings)
    points, targets = unit_rows(vectors @ weights["to_clusters"]), unit_rows(vectors @ weights["to_targets"])
    near = lucid.neighbourhoods(
        points, weights["points"].astype(np.float32), _reach(settings, len(weights["points"])), 1
    )
    cosines = lucid.smooth(points, near, weights["smoothed"].astype(np.float32), SMOOTHING) @ weights["centres"].T
    start = lucid.memberships(targets, weights["starts"], active)
    refinement = lucid.Refinement(
        lucid.head_values(cosines, weights["floors"], weights["tops"], active), start, targets, active, 1
    )
    for step in range(settings.epochs):
        refinement.step(
            lucid.Geometry(*(weights[name][step // STEPS_PER_GEOMETRY] for name in ("mean", "covariance", "cross")))
        )
    return refinement.codes


def _reach(settings: Settings, words: int) -> int:
    """No further than a cluster's mean size, or small vocabularies would blur into a few blobs."""
    return 1 + min(settings.neighbours, max(1, words // settings.dims))
