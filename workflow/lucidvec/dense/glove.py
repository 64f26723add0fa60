"""GloVe (Pennington et al. 2014): word and context vectors with biases, AdaGrad, and their sum as output.

It minimises, over the pairs of a word i and a context j that have a count x,

    Σ ½ f(x) (wᵢ · cⱼ + bᵢ + b′ⱼ − log x)²,  where f(x) = min(x / x_max, 1)^¾.

Threads take the blocks of one diagonal at a time (see `cooccurrence`), so the result does not depend on how many
there are.
"""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.compute.checkpoint import Checkpoint
from lucidvec.compute.kernels import (
    LANES,
    also_in_kernels,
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
from lucidvec.dense.cooccurrence import BLOCKS, block_words, open_counts
from lucidvec.dense.settings import Glove

MAX_ERROR = 100  # gradients are clipped, as in the authors' program
TASKS_PER_THREAD = 2  # into which a diagonal is split, since its blocks are unequal


def train_glove(counts: Path, settings: Glove, seed: int, threads: int, checkpoint: Checkpoint) -> Array:
    """Train on the counts that `merge_counts` wrote, and return the vectors (words, dims)."""
    starts, entries = open_counts(counts)
    size = starts.shape[1] - 1
    rng = np.random.default_rng(seed)
    words = _random_table(size, settings.dims, rng)
    contexts = _random_table(size, settings.dims, rng)
    biases = np.zeros((2, len(words)), np.float32)  # of words and of contexts, each in the order of a table's rows
    biases[:, 1::2] = 1
    diagonal_orders = [rng.permutation(BLOCKS) for _ in range(settings.epochs)]

    x_max = np.float32(settings.x_max)
    rate = np.float32(settings.learning_rate)
    tasks = np.array_split(np.arange(BLOCKS), min(TASKS_PER_THREAD * threads, BLOCKS))
    for epoch in checkpoint.steps(settings.epochs, [words, contexts, biases], "GloVe epochs"):
        losses: list[float] = []
        for diagonal in diagonal_orders[epoch]:
            train = partial(train_blocks, words, contexts, biases, starts[diagonal], entries, x_max, rate)
            losses += in_threads(train, tasks, threads)
        if epoch == settings.epochs - 1:
            say(f"loss {sum(losses) / len(entries):.4f}")
    rows = _table_row(np.arange(size), size)
    vectors: Array = words[rows, : settings.dims] + contexts[rows, : settings.dims]
    return vectors


def _random_table(size: int, dims: int, rng: np.random.Generator) -> Array:
    """A table of random vectors for `size` words. The row after each vector is AdaGrad's sum of its squared steps."""
    table = padded_rows(2 * BLOCKS * block_words(size), dims)
    table[_table_row(np.arange(size), size), :dims] = (rng.random((size, dims), np.float32) - 0.5) / dims
    table[1::2] = 1
    return table


@also_in_kernels
def _table_row(word: Any, size: int) -> Any:
    """The row of a table for a word's id, or for each of an array of them. The words of a block lie together."""
    block = word % BLOCKS
    within_block = word // BLOCKS
    return 2 * (block * block_words(size) + within_block)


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
    """Take one AdaGrad step for each pair in these `blocks` of a diagonal, and return their summed loss.

    `words` and `contexts` are tables (rows, width), and `biases` is (2, rows). `starts` (size + 1,) says where each
    word's `entries` on this diagonal start.
    """
    size = len(starts) - 1
    width = words.shape[1]
    loss = 0.0
    for block in blocks:
        for word_id in range(block, size, BLOCKS):
            word_row = _table_row(word_id, size)
            for at in range(starts[word_id], starts[word_id + 1]):
                count = entries[at].count
                context_row = _table_row(entries[at].column, size)
                next_context_row = _table_row(entries[min(at + 1, len(entries) - 1)].column, size)

                products = zeros()
                for j in range(0, width, LANES):
                    products = fma(load(words, word_row, j), load(contexts, context_row, j), products)
                root = np.sqrt(min(count / x_max, np.float32(1)))
                weight = root * np.sqrt(root)  # f(x), without a call to pow
                error = total(products) + biases[0, word_row] + biases[1, context_row] - np.log(count)
                loss += weight * error * error / 2

                descent = -weight * min(max(error, np.float32(-MAX_ERROR)), np.float32(MAX_ERROR))
                step = splat(rate * descent)
                for j in range(0, width, LANES):
                    prefetch(contexts, next_context_row, j)
                    prefetch(contexts, next_context_row + 1, j)
                    word = load(words, word_row, j)
                    context = load(contexts, context_row, j)
                    word_step = times(step, context)
                    context_step = times(step, word)
                    word_squares = load(words, word_row + 1, j)
                    context_squares = load(contexts, context_row + 1, j)
                    store(words, word_row, j, fma(word_step, rough_rsqrt(word_squares), word))
                    store(contexts, context_row, j, fma(context_step, rough_rsqrt(context_squares), context))
                    store(words, word_row + 1, j, fma(word_step, word_step, word_squares))
                    store(contexts, context_row + 1, j, fma(context_step, context_step, context_squares))
                for side, row in ((0, word_row), (1, context_row)):  # a bias's step is not scaled by the rate
                    biases[side, row] += descent / np.sqrt(biases[side, row + 1])
                    biases[side, row + 1] += descent * descent
    return loss
