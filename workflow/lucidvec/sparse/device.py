"""Running the methods that are written in torch on a processor or a GPU."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from lucidvec.compute.arrays import Array
from lucidvec.compute.progress import say
from lucidvec.errors import UserError
from lucidvec.sparse.methods.base import Context

_OUT_OF_MEMORY = re.compile("out of memory|ALLOC_FAILED")  # as torch and CUDA say it, and as cuBLAS does


@contextmanager
def on_device(vectors: Array, context: Context) -> Iterator[tuple[Tensor, torch.Generator]]:
    """Give a copy of the vectors on the job's device, and a generator seeded there, and hold torch to its threads.

    If the GPU's memory runs out within the block, the user is told what to change.
    """
    torch.set_num_threads(context.threads)
    device = torch.device("cuda" if context.gpu and torch.cuda.is_available() else "cpu")
    say(f"fitting on {device}")
    try:
        yield torch.tensor(vectors, device=device), torch.Generator(device).manual_seed(context.seed)
    except RuntimeError as error:
        if not _OUT_OF_MEMORY.search(str(error)):
            raise
        raise UserError(
            f"the GPU ran out of memory in a fit of {len(vectors):,} words. Lower words, dims or batch, drop "
            "`batched`, or stop what else uses the GPU. To fit on the processor, set CUDA_VISIBLE_DEVICES to nothing."
        ) from None


def to_array(tensor: Tensor) -> Array:
    """The tensor's values as an array, which shares its memory if it is on the processor."""
    return np.asarray(tensor.detach().cpu().numpy())


@dataclass
class Saved:
    """A tensor as the state of a `Checkpoint`. It leaves its device only when it is saved."""

    tensor: Tensor

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return to_array(self.tensor)

    def __setitem__(self, everything: Any, values: Array) -> None:
        self.tensor.data.copy_(torch.from_numpy(values))


class Replayed:
    """A training step that a GPU records once for each shape of its tensors, and then replays as one launch.

    A small batch's kernels finish sooner than Python can start them. The step must work in place, draw no random
    numbers and read no value back. On a processor it is simply called.
    """

    def __init__(self, step: Callable[..., None]) -> None:
        self._step = step
        self._recordings: dict[tuple[torch.Size, ...], tuple[torch.cuda.CUDAGraph, list[Tensor]]] = {}

    def __call__(self, *tensors: Tensor) -> None:
        shapes = tuple(tensor.shape for tensor in tensors)
        if shapes in self._recordings:
            graph, inputs = self._recordings[shapes]
            for recorded, tensor in zip(inputs, tensors, strict=True):
                recorded.copy_(tensor)
            graph.replay()
            return
        self._step(*tensors)  # a recording runs nothing, and needs the libraries to have started
        if tensors[0].is_cuda:
            graph = torch.cuda.CUDAGraph()
            inputs = [tensor.clone() for tensor in tensors]
            with torch.cuda.graph(graph):
                self._step(*inputs)
            self._recordings[shapes] = graph, inputs


def has_bfloat16(data: Tensor) -> bool:
    """Whether the data is on a processor that multiplies bfloat16 in hardware. On others it would be slower."""
    return data.is_cpu and torch.cpu._is_avx512_bf16_supported()


def mixed_precision(data: Tensor) -> torch.autocast:
    """A context in which matrix products use bfloat16, where that is faster for this data."""
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16(data))
