"""GloVe (Pennington et al. 2014): word and context vectors with biases, AdaGrad, and their sum as output.

Threads take the blocks of one diagonal at a time, so the result does not depend on how many there are.
"""

from functools import partial
from pathlib import Path

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.compute.checkpoint import Checkpoint
from lucidvec.compute.kernels import (
    LANES,
    fma,
    kernel,
    load,
    padded_rows,
    prefetch,
    rough_rsqrt,
    splat,
    store,
    times,
    total,
    zeros,
)
from lucidvec.compute.progress import say
from lucidvec.compute.threads import in_threads
from lucidvec.dense.cooccurrence import BLOCKS, open_counts
from lucidvec.dense.settings import Glove

MAX_ERROR = 100  # gradients are clipped, as in the authors' program


def train_glove(counts: Path, settings: Glove, seed: int, threads: int, checkpoint: Checkpoint) -> Array:
    starts, entries = open_counts(counts)
    size, dims, rng = starts.shape[1] - 1, settings.dims, np.random.default_rng(seed)
    # Rows 2i and 2i + 1 hold a vector and its sums of squared gradients; a block's words lie together.
    rows = 2 * BLOCKS * (size // BLOCKS + 1)
    places = 2 * (np.arange(size) % BLOCKS * (size // BLOCKS + 1) + np.arange(size) // BLOCKS)
    words, contexts = padded_rows(rows, dims), padded_rows(rows, dims)
    biases = np.zeros((2, rows), np.float32)
    for table in (words, contexts):
        table[places, :dims] = (rng.random((size, dims), np.float32) - 0.5) / dims
    words[1::2] = contexts[1::2] = biases[:, 1::2] = 1
    orders = [rng.permutation(BLOCKS) for _ in range(settings.epochs)]
    constants = np.float32(settings.x_max), np.float32(settings.learning_rate)
    shares = np.array_split(np.arange(BLOCKS), min(2 * threads, BLOCKS))
    for epoch in checkpoint.steps(settings.epochs, [words, contexts, biases], "GloVe epochs"):
        losses: list[float] = []
        for diagonal in orders[epoch]:
            train = partial(train_blocks, words, contexts, biases, starts[diagonal], entries, *constants)
            losses += in_threads(train, shares, threads)
        if epoch == settings.epochs - 1:
            say(f"loss {sum(losses) / len(entries):.4f}")
    vectors: Array = words[places, :dims] + contexts[places, :dims]
    return vectors


@kernel
def train_blocks(
    words: Array,
    contexts: Array,
    biases: Array,
    starts: Array,
    entries: Array,
    x_max: np.float32,
    rate: np.float32,
    blocks: Array,
) -> float:
    """One AdaGrad step for each pair in these blocks of a diagonal. Returns their summed loss."""
    size, width, loss = len(starts) - 1, words.shape[1], 0.0
    per_block = size // BLOCKS + 1
    for block in blocks:
        for row in range(block, size, BLOCKS):
            w = 2 * (block * per_block + row // BLOCKS)
            for at in range(starts[row], starts[row + 1]):
                column, count = entries[at].column, entries[at].count
                c = 2 * (column % BLOCKS * per_block + column // BLOCKS)
                following = entries[min(at + 1, len(entries) - 1)].column
                ahead = 2 * (following % BLOCKS * per_block + following // BLOCKS)
                dot = zeros()
                for j in range(0, width, LANES):
                    dot = fma(load(words, w, j), load(contexts, c, j), dot)
                root = np.sqrt(min(count / x_max, np.float32(1)))
                weight = root * np.sqrt(root)  # to the power 3/4
                error = total(dot) + biases[0, w] + biases[1, c] - np.log(count)
                loss += weight * error * error / 2
                pull = -weight * min(max(error, np.float32(-MAX_ERROR)), np.float32(MAX_ERROR))
                step = splat(rate * pull)
                for j in range(0, width, LANES):
                    prefetch(contexts, ahead, j)
                    prefetch(contexts, ahead + 1, j)
                    word, context = load(words, w, j), load(contexts, c, j)
                    to_word, to_context = times(step, context), times(step, word)
                    word_squares, context_squares = load(words, w + 1, j), load(contexts, c + 1, j)
                    store(words, w, j, fma(to_word, rough_rsqrt(word_squares), word))
                    store(contexts, c, j, fma(to_context, rough_rsqrt(context_squares), context))
                    store(words, w + 1, j, fma(to_word, to_word, word_squares))
                    store(contexts, c + 1, j, fma(to_context, to_context, context_squares))
                for side, place in ((0, w), (1, c)):
                    biases[side, place] += pull / np.sqrt(biases[side, place + 1])
                    biases[side, place + 1] += pull * pull
    return loss
