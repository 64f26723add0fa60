"""SPINE (Subramanian et al. 2018): a denoising autoencoder whose activations are pushed to 0 or 1."""

from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from lucidvec.compute.arrays import Array
from lucidvec.sparse.methods.base import Context, MethodSettings, Weights

# The published coefficients suit coordinates of about this size, so unit vectors are stretched to it.
COORDINATE_SIZE = 0.23


class Settings(MethodSettings):
    """The settings of SPINE. `rl`, `asl` and `psl` are λ₁, λ₂ and λ₃ of paper 1's equation 2."""

    noise: float = Field(0.2, ge=0, description="Standard deviation of the noise on the input.")
    rl: float = Field(1, gt=0, description="Weight of the reconstruction loss.")
    asl: float = Field(1, ge=0, description="Weight of the average sparsity loss.")
    psl: float = Field(0.2, ge=0, description="Weight of the partial sparsity loss.")
    mean_activation: float = Field(0.08, gt=0, lt=1, description="Above this, a dimension's mean is penalised.")
    optimiser: Literal["adam", "sgd"] = Field("adam", description="`sgd` is the published one, from a random start.")
    learning_rate: float = Field(3e-3, gt=0, description="Adam's at its peak, or SGD's throughout.")
    batch: int = Field(512, ge=1, description="Words per step.")
    epochs: int = Field(15, ge=1, description="Passes over the words. Adam takes at least 400 steps.")

    wants_gpu: ClassVar[bool] = True


def fit(vectors: Array, settings: Settings, context: Context) -> tuple[Array, Weights]:
    """Train the autoencoder on `vectors` (words, width). The weights are `encoder` (dims, width) and `bias` (dims,)."""
    from lucidvec.sparse.methods.spine.autoencoder import train_by_adam, train_by_sgd
    from lucidvec.sparse.tensors import to_array, to_device

    stretch = COORDINATE_SIZE * float(np.sqrt(vectors.shape[1])) if settings.scale == "unit" else 1
    words, generator = to_device(vectors * stretch, context)
    if settings.optimiser == "adam":
        model = train_by_adam(words, generator, settings)
    else:
        model = train_by_sgd(words, generator, settings, context)
    encoder = to_array(model.encoder) * stretch  # so that it takes the vectors unstretched
    bias = to_array(model.encoder_bias)
    if settings.active:  # move all thresholds together until that many are crossed
        share_inactive = max(1 - settings.active / settings.dims, 0)
        bias = bias - np.quantile(vectors @ encoder.T + bias, share_inactive)
    weights = {"encoder": encoder, "bias": bias}
    return encode(vectors, settings, weights), weights


def encode(vectors: Array, settings: Settings, weights: Weights) -> Array:
    """The activations (rows, dims) of `vectors` (rows, width), with no noise. The authors' program adds it here too."""
    codes: Array = np.clip(vectors @ weights["encoder"].T + weights["bias"], 0, 1)
    return codes
