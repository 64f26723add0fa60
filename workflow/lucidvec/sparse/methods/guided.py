"""Category-guided axes: one ridge regression per category. Supervised, so scored on held-out words only."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from lucidvec.compute.arrays import Array
from lucidvec.errors import UserError
from lucidvec.sparse.activity import keep_strongest
from lucidvec.sparse.methods.base import Context, MethodSettings, Weights


class Settings(MethodSettings):
    ridge: float = Field(3, gt=0, description="Shrinkage, as a multiple of the vectors' mean variance.")

    is_sparse: ClassVar[bool] = False
    is_supervised: ClassVar[bool] = True


def fit(vectors: Array, settings: Settings, context: Context) -> tuple[Array, Weights]:
    if len(context.groups) < 2:
        raise UserError("the guided method needs two or more categories with known words. Give it categories.")
    covariance = np.cov(vectors.T)
    covariance += settings.ridge * covariance.diagonal().mean() * np.eye(len(covariance))
    centres = np.stack([vectors[rows].mean(axis=0) - vectors.mean(axis=0) for rows in context.groups], axis=1)
    axes = np.linalg.solve(covariance, centres)
    weights = {"axes": (axes / (vectors @ axes).std(axis=0)).astype(np.float32)}
    return encode(vectors, settings, weights), weights


def encode(vectors: Array, settings: Settings, weights: Weights) -> Array:
    return keep_strongest(np.maximum(vectors @ weights["axes"], 0), settings.active)
