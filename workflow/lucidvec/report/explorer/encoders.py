"""What the browser needs to encode a phrase or a rare word as a sparse model does. encoders.js does the encoding."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lucidvec.embedding import Embedding
from lucidvec.sparse.methods import lucid, resolve
from lucidvec.sparse.methods.base import Weights
from lucidvec.sparse.methods.lucid.clusters import neighbourhood_size

ADMM_RHO = 1.2  # as in spowv/lasso.py, which would import torch
Fields = dict[str, Any]


def encoder_of(model: Embedding) -> Fields | None:
    """A sparse model's weights and settings; or None for a method that the browser does not have."""
    method = resolve(model.metadata["method"])
    settings = model.metadata["settings"]
    if method not in _FIELDS:
        return None
    centre = model.weights["input_mean"] if settings["scale"] == "unit" else None
    return {"method": method, "inputMean": centre, **_FIELDS[method](model.weights, settings)}


def _lucid(weights: Weights, stored: Fields) -> Fields:
    settings = lucid.Settings.model_validate({key: stored[key] for key in lucid.Settings.model_fields})
    geometries = [
        {"centring": covariance @ mean, "covariance": covariance, "cross": cross}
        for mean, covariance, cross in zip(weights["mean"], weights["covariance"], weights["cross"], strict=True)
    ]
    return {
        **{key: weights[key] for key in ("landmarks", "familiarities", "centres", "prototypes", "rungs", "ladders")},
        "toClusters": weights["to_clusters"],
        "toPrototypes": weights["to_prototypes"],
        "toTargets": weights["to_targets"],
        "geometries": geometries,
        "neighbourhood": neighbourhood_size(settings.neighbours, len(weights["landmarks"]), settings.dims),
        "active": lucid.active_count(settings),
        "radius": lucid.by_width(lucid.RADIUS, settings),
        "head": settings.head,
        "epochs": settings.epochs,
    }


def _lasso(weights: Weights, _: Fields) -> Fields:
    """The terms of `Lasso.solve` that are the same for every word."""
    atoms = weights["atoms"]
    gram = atoms.T @ atoms
    rho = ADMM_RHO * gram.trace() / len(atoms)
    inverse = np.linalg.solve(gram + rho * np.eye(len(gram)), atoms.T)
    return {"atoms": atoms, "inverse": inverse, "bound": float(weights["penalty"] / rho)}


def _spine(weights: Weights, _: Fields) -> Fields:
    return {"encoder": weights["encoder"], "bias": weights["bias"]}


def _topk(weights: Weights, _: Fields) -> Fields:
    return {"encoder": weights["encoder"], "threshold": float(weights["threshold"])}


def _projection(weights: Weights, settings: Fields) -> Fields:
    return {"axes": weights["axes"].T, "centre": weights.get("centre"), "active": settings["active"]}


_FIELDS: dict[str, Callable[[Weights, Fields], Fields]] = {
    "lucid": _lucid,
    "spowv": _lasso,
    "nonnegative": _lasso,
    "spine": _spine,
    "topk": _topk,
    "ica": _projection,
    "guided": _projection,
}
