"""Independent component analysis: axes that are heavy-tailed, not sparse, and no more than the base has."""

import warnings
from typing import ClassVar

import numpy as np
from pydantic import Field

from lucidvec.compute.arrays import Array
from lucidvec.sparse.activity import keep_strongest
from lucidvec.sparse.methods.base import Context, MethodSettings, Weights


class Settings(MethodSettings):
    epochs: int = Field(100, ge=1, description="Most iterations of FastICA.")

    is_sparse: ClassVar[bool] = False


def fit(vectors: Array, settings: Settings, context: Context) -> tuple[Array, Weights]:
    from sklearn.decomposition import FastICA
    from sklearn.exceptions import ConvergenceWarning

    rank = int(np.linalg.matrix_rank(np.cov(vectors.T), rtol=1e-6))
    model = FastICA(min(settings.dims, rank), max_iter=settings.epochs, random_state=context.seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        skews = (model.fit_transform(vectors) ** 3).sum(axis=0)
    # Turn each axis so that its long tail, where the readable words are, is the top.
    weights = {"axes": (model.components_.T * np.where(skews < 0, -1, 1)).astype(np.float32), "centre": model.mean_}
    return encode(vectors, settings, weights), weights


def encode(vectors: Array, settings: Settings, weights: Weights) -> Array:
    return keep_strongest((vectors - weights["centre"]) @ weights["axes"], settings.active)
