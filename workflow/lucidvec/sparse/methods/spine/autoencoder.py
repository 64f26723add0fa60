"""SPINE's autoencoder in torch, its loss, and the two ways to train it."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from lucidvec.compute.arrays import Array
from lucidvec.compute.progress import say, track
from lucidvec.sparse.methods.base import Context
from lucidvec.sparse.methods.spine import Settings
from lucidvec.sparse.tensors import Adam, epoch_batches, mixed_precision, sample_directions, step_batches, to_array

MIN_STEPS = 400  # of Adam, however few the words
START_LENGTH = 0.3  # of each row of the encoder and the decoder, when Adam starts
START_BIAS = -0.1  # of the encoder then: a word activates only the dimensions that point its way
EPOCH_SEEDS = 1_000_003  # more than any fit has epochs, so that two seeds share no epoch's seed


class Autoencoder(nn.Module):
    """One hidden layer, capped to [0, 1].

    `encoder` and `decoder` are (dims, width), `encoder_bias` is (dims,) and `decoder_bias` (width,).
    """

    def __init__(self, encoder: Tensor, encoder_bias: Tensor, decoder: Tensor, decoder_bias: Tensor) -> None:
        super().__init__()
        self.encoder = nn.Parameter(encoder)
        self.encoder_bias = nn.Parameter(encoder_bias)
        self.decoder = nn.Parameter(decoder)
        self.decoder_bias = nn.Parameter(decoder_bias)

    def encode(self, vectors: Tensor) -> Tensor:
        """The codes (words, dims) of `vectors` (words, width), in float32 also under mixed precision."""
        activations = functional.linear(vectors, self.encoder, self.encoder_bias)
        return functional.hardtanh(activations, 0, 1).float()

    def decode(self, codes: Tensor) -> Tensor:
        """The vectors (words, width) that `codes` (words, dims) stand for, likewise in float32."""
        return functional.linear(codes, self.decoder.T, self.decoder_bias).float()

    def loss(self, noisy: Tensor, clean: Tensor, settings: Settings) -> Tensor:
        """Paper 1's equation 2, for restoring the `clean` vectors (words, width) from the `noisy` ones.

        Each term is a mean over its dimensions, as in the authors' program, where the paper has a sum.
        """
        codes = self.encode(noisy)
        means = codes.mean(dim=0)
        reconstruction = functional.mse_loss(self.decode(codes), clean)  # equation 3: ‖x − x̃‖²
        average_sparsity = (means - settings.mean_activation).relu().square().mean()  # equation 4: max(0, ρ − ρ*)²
        partial_sparsity = means.mean() - (codes * codes).mean()  # equation 5: z (1 − z)
        return settings.rl * reconstruction + settings.asl * average_sparsity + settings.psl * partial_sparsity


def train_by_adam(words: Tensor, generator: torch.Generator, settings: Settings) -> Autoencoder:
    """Train on `words` (words, width) by Adam, from a start near randomly chosen words."""
    atoms = START_LENGTH * sample_directions(words, settings.dims, generator)
    model = Autoencoder(
        encoder=atoms,
        encoder_bias=words.new_full((settings.dims,), START_BIAS),
        decoder=atoms.clone(),
        decoder_bias=words.mean(dim=0),
    )
    steps = max(MIN_STEPS, settings.epochs * math.ceil(len(words) / settings.batch))
    optimiser = Adam(model.parameters(), settings.learning_rate, steps)
    for rows in track(step_batches(words, settings.batch, steps, generator), "steps", steps):
        clean = words[rows]
        noisy = _with_noise(clean, settings.noise, generator)
        with mixed_precision(words):
            loss = model.loss(noisy, clean, settings)
        loss.backward()
        optimiser.step()
    say(f"loss {loss.item():.4f}")
    return model


def train_by_sgd(words: Tensor, generator: torch.Generator, settings: Settings, context: Context) -> Autoencoder:
    """Train on `words` (words, width) by the published recipe: plain SGD from a random start. It can resume.

    The step is written out, since `torch.optim.SGD` is as slow to import as `torch.optim.Adam`: see `Adam`.
    """
    model = _random_autoencoder(words, settings.dims, generator)
    parameters = list(model.parameters())
    state = [to_array(parameter).copy() for parameter in parameters]  # what the checkpoint saves and restores
    for epoch in context.checkpoint.steps(settings.epochs, state, "epochs"):
        _restore(model, state)
        generator.manual_seed(context.seed * EPOCH_SEEDS + epoch)  # so that a resumed fit draws the same numbers
        for rows in epoch_batches(words, settings.batch, generator):
            clean = words[rows]
            noisy = _with_noise(clean, settings.noise, generator)
            loss = model.loss(noisy, clean, settings)
            gradients = torch.autograd.grad(loss, parameters)
            for parameter, gradient in zip(parameters, gradients, strict=True):
                parameter.data.sub_(gradient, alpha=settings.learning_rate)
        for parameter, saved in zip(parameters, state, strict=True):
            saved[...] = to_array(parameter)
    _restore(model, state)  # a checkpoint of the last epoch leaves none to run
    return model


def _random_autoencoder(words: Tensor, dims: int, generator: torch.Generator) -> Autoencoder:
    """An autoencoder for `words` (words, width) that starts as `nn.Linear` does: uniform within ±1/√inputs."""
    width = words.shape[1]

    def uniform(*shape: int, inputs: int) -> Tensor:
        return words.new_empty(shape).uniform_(-1, 1, generator=generator).div_(inputs**0.5)

    return Autoencoder(
        encoder=uniform(dims, width, inputs=width),
        encoder_bias=uniform(dims, inputs=width),
        decoder=uniform(dims, width, inputs=dims),
        decoder_bias=uniform(width, inputs=dims),
    )


def _restore(model: Autoencoder, state: list[Array]) -> None:
    """Copy one array into each of the model's parameters."""
    for parameter, saved in zip(model.parameters(), state, strict=True):
        parameter.data.copy_(torch.from_numpy(saved))


def _with_noise(clean: Tensor, deviation: float, generator: torch.Generator) -> Tensor:
    """A copy of `clean` with Gaussian noise added."""
    noise = clean.new_empty(clean.shape).normal_(0, deviation, generator=generator)
    return noise.add_(clean)
