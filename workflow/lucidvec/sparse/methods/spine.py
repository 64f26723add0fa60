"""SPINE (Subramanian et al. 2018): a denoising autoencoder whose activations are pushed to 0 or 1."""

from typing import TYPE_CHECKING, ClassVar, Literal

import numpy as np
from pydantic import Field

from lucidvec.compute.arrays import Array
from lucidvec.compute.progress import say, track
from lucidvec.sparse.methods.base import Context, MethodSettings, Weights

if TYPE_CHECKING:
    import torch

# The published coefficients suit coordinates of about this size, so unit vectors are stretched to it.
COORDINATE_SIZE = 0.23
MIN_STEPS = 400


class Settings(MethodSettings):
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


def _stretch(dims: int, settings: Settings) -> float:
    return COORDINATE_SIZE * float(np.sqrt(dims)) if settings.scale == "unit" else 1


def loss(
    parameters: "list[torch.Tensor]", noisy: "torch.Tensor", clean: "torch.Tensor", settings: Settings
) -> "torch.Tensor":
    """Equations 2 to 5, each term divided by its width as in the authors' program."""
    from torch.nn import functional

    encoder, encoder_bias, decoder, decoder_bias = parameters
    codes = functional.hardtanh(functional.linear(noisy, encoder, encoder_bias), 0, 1).float()
    means = codes.mean(dim=0)
    reconstruction = functional.mse_loss(functional.linear(codes, decoder.T, decoder_bias).float(), clean)
    average_sparsity = (means - settings.mean_activation).relu().square().mean()
    partial_sparsity = means.mean() - (codes * codes).mean()
    return settings.rl * reconstruction + settings.asl * average_sparsity + settings.psl * partial_sparsity


def fit(vectors: Array, settings: Settings, context: Context) -> tuple[Array, Weights]:
    from lucidvec.sparse import tensors

    words, generator = tensors.start(vectors * _stretch(vectors.shape[1], settings), context)
    train = _train_by_adam if settings.optimiser == "adam" else _train_by_sgd
    encoder, bias = map(tensors.to_array, train(words, generator, settings, context)[:2])
    encoder = encoder * _stretch(vectors.shape[1], settings)
    if settings.active:  # move all thresholds together until that many are crossed
        bias = bias - np.quantile(vectors @ encoder.T + bias, max(1 - settings.active / settings.dims, 0))
    weights = {"encoder": encoder, "bias": bias}
    return encode(vectors, settings, weights), weights


def encode(vectors: Array, settings: Settings, weights: Weights) -> Array:
    """Of the clean vectors; the authors' program exports the codes of noisy ones."""
    codes: Array = np.clip(vectors @ weights["encoder"].T + weights["bias"], 0, 1)
    return codes


def _noisy(clean: "torch.Tensor", generator: "torch.Generator", settings: Settings) -> "torch.Tensor":
    return clean.new_empty(clean.shape).normal_(0, settings.noise, generator=generator).add_(clean)


def _train_by_adam(
    words: "torch.Tensor", generator: "torch.Generator", settings: Settings, _: Context
) -> "list[torch.Tensor]":
    from lucidvec.sparse import tensors

    atoms = 0.3 * tensors.sample_directions(words, settings.dims, generator)
    start = atoms, words.new_full((settings.dims,), -0.1), atoms.clone(), words.mean(dim=0)
    parameters = [tensor.requires_grad_() for tensor in start]
    steps = max(MIN_STEPS, settings.epochs * -(-len(words) // settings.batch))
    optimiser = tensors.Adam(parameters, settings.learning_rate, steps)
    for rows in track(tensors.stream(words, settings.batch, steps, generator), "steps", steps):
        clean = words[rows]
        with tensors.mixed_precision(words):
            value = loss(parameters, _noisy(clean, generator, settings), clean, settings)
        value.backward()
        optimiser.step()
    say(f"loss {value.item():.4f}")
    return parameters


def _train_by_sgd(
    words: "torch.Tensor", generator: "torch.Generator", settings: Settings, context: Context
) -> "list[torch.Tensor]":
    import torch

    from lucidvec.sparse import tensors

    wide, narrow = settings.dims, words.shape[1]
    shapes = [((wide, narrow), narrow), ((wide,), narrow), ((wide, narrow), wide), ((narrow,), wide)]
    parameters = [
        words.new_empty(shape).uniform_(-1, 1, generator=generator).div_(fan_in**0.5).requires_grad_()
        for shape, fan_in in shapes
    ]
    state = [tensors.to_array(parameter).copy() for parameter in parameters]
    for epoch in context.checkpoint.steps(settings.epochs, state, "epochs"):
        generator.manual_seed(context.seed * 1_000_003 + epoch)
        for parameter, saved in zip(parameters, state, strict=True):
            parameter.data.copy_(torch.from_numpy(saved))
        for rows in tensors.batches(words, settings.batch, generator):
            clean = words[rows]
            gradients = torch.autograd.grad(
                loss(parameters, _noisy(clean, generator, settings), clean, settings), parameters
            )
            for parameter, gradient in zip(parameters, gradients, strict=True):
                parameter.data.sub_(gradient, alpha=settings.learning_rate)
        for parameter, saved in zip(parameters, state, strict=True):
            saved[...] = tensors.to_array(parameter)
    return list(map(torch.from_numpy, state))
