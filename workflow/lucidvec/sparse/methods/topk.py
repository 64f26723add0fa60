"""A BatchTopK autoencoder (Bussmann et al. 2024): a batch keeps its strongest activations, however they fall."""

import numpy as np
from pydantic import Field

from lucidvec.compute.arrays import Array
from lucidvec.compute.progress import track
from lucidvec.sparse.methods.base import Context, MethodSettings, Weights

BATCH_WORDS = 512
MIN_STEPS = 300


class Settings(MethodSettings):
    active: int = Field(32, ge=1, description="Active dimensions per word, on average.")
    epochs: int = Field(12, ge=1, description="Passes over the words.")
    learning_rate: float = Field(3e-3, gt=0, description="Of Adam, at its peak.")


def fit(vectors: Array, settings: Settings, context: Context) -> tuple[Array, Weights]:
    from lucidvec.sparse import tensors

    words, generator = tensors.start(vectors, context)
    atoms = tensors.sample_directions(words, settings.dims, generator)
    encoder, decoder = parameters = [(0.3 * atoms).requires_grad_(), atoms.requires_grad_()]
    steps = max(MIN_STEPS, settings.epochs * len(words) // BATCH_WORDS)
    active = min(settings.active, settings.dims - 1)
    optimiser = tensors.Adam(parameters, settings.learning_rate, steps)
    for rows in track(tensors.stream(words, BATCH_WORDS, steps, generator), "steps", steps):
        activations = (words[rows] @ encoder.T).relu()
        cut = activations.detach().flatten().topk(active * len(rows), sorted=False).values.min()
        ((activations * (activations >= cut)) @ tensors.unit(decoder) - words[rows]).square().sum(1).mean().backward()
        optimiser.step()
    # A threshold takes the batch's place, so that a word's code does not depend on its company.
    weights = {"encoder": tensors.to_array(encoder)}
    weights["threshold"] = np.maximum(np.quantile(vectors @ weights["encoder"].T, 1 - active / settings.dims), 0)
    return encode(vectors, settings, weights), weights


def encode(vectors: Array, settings: Settings, weights: Weights) -> Array:
    activations = vectors @ weights["encoder"].T
    return np.where(activations > weights["threshold"], activations, np.float32(0))
