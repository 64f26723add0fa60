"""What the methods written in torch share: batches, starting points and Adam."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice

import torch
from torch import Tensor
from torch.optim.adam import adam

DIRECTION_NOISE = 0.1  # length of the noise on a sampled direction, so that a word drawn twice gives two
ADAM_BETA1 = 0.9  # torch's default
ADAM_BETA2 = 0.99  # averages over about 100 steps; torch's 0.999 would span more than a default fit
ADAM_EPSILON = 1e-10  # added to the root of the mean squared gradient
WARMUP_STEPS = 20  # over which the learning rate rises to its peak
DECAY_SHARE = 0.4  # of all steps: the last ones, over which it falls to zero


def epoch_batches(data: Tensor, size: int, generator: torch.Generator) -> Iterator[Tensor]:
    """The row numbers of `data` in a fresh random order, in equal batches of at most `size`.

    They are made on the data's device, so that a GPU does not wait between batches.
    """
    order = torch.randperm(len(data), generator=generator, device=data.device)
    return iter(order.tensor_split(math.ceil(len(data) / size)))


def step_batches(data: Tensor, size: int, steps: int, generator: torch.Generator) -> Iterator[Tensor]:
    """`steps` batches of row numbers, over as many epochs as that takes."""
    epochs = (epoch_batches(data, size, generator) for _ in count())
    return islice(chain.from_iterable(epochs), steps)


def sample_directions(data: Tensor, number: int, generator: torch.Generator) -> Tensor:
    """Unit rows (number, width) near random rows of `data` (words, width): a start at which no dimension is dead."""
    order = torch.randperm(max(len(data), number), generator=generator, device=data.device)
    rows = order[:number] % len(data)  # a row repeats only if there are too few
    noise = torch.randn(number, data.shape[1], generator=generator, device=data.device)
    return unit(unit(data[rows]) + DIRECTION_NOISE * unit(noise))


def unit(rows: Tensor) -> Tensor:
    """The rows of a matrix, each scaled to length one."""
    return torch.nn.functional.normalize(rows, dim=1)


class Adam:
    """torch's fused Adam, with a learning rate that warms up, holds, then falls to zero at the last of `steps`.

    It calls the functional form, because making a `torch.optim.Adam` (or any `Optimizer`) imports torch's compiler.
    That takes as long again as importing torch: 1.7 s with torch 2.13, in every job of a grid.
    """

    def __init__(self, parameters: Iterable[Tensor], peak_rate: float, steps: int) -> None:
        self._parameters = list(parameters)
        self._rates = (peak_rate * _share_of_peak(step, steps) for step in range(steps))
        self._means = [torch.zeros_like(parameter) for parameter in self._parameters]
        self._mean_squares = [torch.zeros_like(parameter) for parameter in self._parameters]
        self._steps_taken = [parameter.new_zeros(()) for parameter in self._parameters]

    @torch.no_grad()
    def step(self) -> None:
        """Update the parameters from their gradients, and clear the gradients."""
        adam(
            params=self._parameters,
            grads=[parameter.grad for parameter in self._parameters if parameter.grad is not None],
            exp_avgs=self._means,
            exp_avg_sqs=self._mean_squares,
            max_exp_avg_sqs=[],
            state_steps=self._steps_taken,
            lr=next(self._rates),
            beta1=ADAM_BETA1,
            beta2=ADAM_BETA2,
            eps=ADAM_EPSILON,
            weight_decay=0,
            amsgrad=False,
            maximize=False,
            fused=True,
        )
        for parameter in self._parameters:
            parameter.grad = None


def _share_of_peak(step: int, steps: int) -> float:
    """The learning rate at a step, counted from 0, as a share of its peak."""
    rising = (step + 1) / WARMUP_STEPS
    falling = (steps - step) / (DECAY_SHARE * steps)
    return min(1, rising, falling)
