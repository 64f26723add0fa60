"""What the methods written in torch share. The same code runs on a processor or a GPU."""

import math
from collections.abc import Iterator
from itertools import chain, count, islice
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.optim.adam import adam

from lucidvec.compute.arrays import Array
from lucidvec.compute.progress import say
from lucidvec.sparse.methods.base import Context

_ADAM: Any = {"beta1": 0.9, "beta2": 0.99, "eps": 1e-10, "weight_decay": 0, "amsgrad": False, "maximize": False}


def start(vectors: Array, context: Context) -> tuple[Tensor, torch.Generator]:
    """The vectors, resident on the job's device, and a seeded generator there."""
    torch.set_num_threads(context.threads)
    device = torch.device("cuda" if context.gpu and torch.cuda.is_available() else "cpu")
    say(f"fitting on {device}")
    return torch.tensor(vectors, device=device), torch.Generator(device).manual_seed(context.seed)


def batches(data: Tensor, size: int, generator: torch.Generator) -> Iterator[Tensor]:
    """Row numbers in a fresh random order, in batches of about this size. A GPU gets no wait between them."""
    order = torch.randperm(len(data), generator=generator, device=data.device)
    return iter(order.tensor_split(math.ceil(len(data) / size)))


def stream(data: Tensor, size: int, steps: int, generator: torch.Generator) -> Iterator[Tensor]:
    """This many batches, over as many passes as that takes."""
    return islice(chain.from_iterable(batches(data, size, generator) for _ in count()), steps)


def sample_directions(data: Tensor, number: int, generator: torch.Generator) -> Tensor:
    """Unit rows near randomly chosen words: a start at which no dimension is dead."""
    rows = torch.randperm(max(len(data), number), generator=generator, device=data.device)[:number] % len(data)
    noise = torch.randn(number, data.shape[1], generator=generator, device=data.device)
    return unit(unit(data[rows]) + 0.1 * unit(noise))


def unit(rows: Tensor) -> Tensor:
    return torch.nn.functional.normalize(rows, dim=1)


def to_array(tensor: Tensor) -> Array:
    return np.asarray(tensor.detach().cpu().numpy())


class Adam:
    """Fused Adam whose rate warms up, holds, then falls to zero.

    It calls torch's functional form, because `torch.optim.Adam` spends two seconds importing the compiler.
    """

    def __init__(self, parameters: list[Tensor], peak_rate: float, steps: int) -> None:
        self._parameters = parameters
        self._rates = (peak_rate * min(1, (step + 1) / 20, (steps - step) / (0.4 * steps)) for step in range(steps))
        self._means, self._squares = ([torch.zeros_like(p) for p in parameters] for _ in range(2))
        self._counts = [p.new_zeros(()) for p in parameters]

    @torch.no_grad()
    def step(self) -> None:
        gradients = [p.grad for p in self._parameters if p.grad is not None]
        adam(
            self._parameters,
            gradients,
            self._means,
            self._squares,
            [],
            self._counts,
            lr=next(self._rates),
            fused=True,
            **_ADAM,
        )
        for parameter in self._parameters:
            parameter.grad = None


def has_bfloat16(data: Tensor) -> bool:
    """Whether it lies on a processor that has such products in hardware; on others they would be slower."""
    return data.is_cpu and torch.cpu._is_avx512_bf16_supported()


def mixed_precision(data: Tensor) -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16(data))
