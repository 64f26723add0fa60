"""Skip-gram with negative sampling (Mikolov et al. 2013), its negatives shared by a window (Ji et al. 2016).

A window is then three small matrix products between its context words and six outputs, which stay in registers.
Threads share the weights without locks, but work on a private copy of a sentence's words.
"""

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.compute.checkpoint import Checkpoint
from lucidvec.compute.kernels import LANES, add, fma, kernel, load, padded_rows, splat, store, total, zeros
from lucidvec.compute.threads import in_threads
from lucidvec.dense.settings import Skipgram
from lucidvec.dense.vocabulary import END

GROUP = 6  # outputs at a time: the centre word and five negatives
MAX_SPAN = 1000  # kept tokens of a sentence at a time, as in word2vec
CHUNK_TOKENS = 20_000
CHUNKS_PER_STEP = 512  # a step is the unit of progress and checkpoints
SIGMOID_STEPS, SIGMOID_RANGE = 1024, 8.0
SIGMOID = (1 / (1 + np.exp(-np.linspace(-SIGMOID_RANGE, SIGMOID_RANGE, SIGMOID_STEPS + 1)))).astype(np.float32)


def train_skipgram(
    shards: list[Array], counts: Array, settings: Skipgram, seed: int, threads: int, checkpoint: Checkpoint
) -> Array:
    dims, rng = settings.dims, np.random.default_rng(seed)
    inputs, outputs = padded_rows(len(counts), dims), padded_rows(len(counts), dims)
    inputs[:, :dims] = (2 * rng.random((len(counts), dims), np.float32) - 1) / dims
    frequency = counts / (settings.sample * counts.sum()) if settings.sample else np.ones(len(counts))
    keep = np.minimum((np.sqrt(frequency) + 1) / frequency, 1).astype(np.float32)
    noise, slots = np.cumsum(counts**0.75), max(2**18, 16 * len(counts))
    negatives = np.searchsorted(noise, (np.arange(slots) + 0.5) * noise[-1] / slots).astype(np.int32)
    chunks = [(ids, start) for ids in shards for start in range(0, len(ids), CHUNK_TOKENS)]
    order = np.concatenate([rng.permutation(len(chunks)) for _ in range(settings.epochs)])
    seeds = rng.integers(2**63, size=len(order), dtype=np.uint64)

    def train(turn: int) -> None:
        ids, start = chunks[order[turn]]
        rate = np.float32(settings.learning_rate * max(1 - turn / len(order), 0.004))
        sampling = (keep, negatives, settings.window, settings.negative)
        _train_chunk(inputs, outputs, ids[start : start + CHUNK_TOKENS], *sampling, rate, seeds[turn : turn + 1].copy())

    for step in checkpoint.steps(-(-len(order) // CHUNKS_PER_STEP), [inputs, outputs], "skip-gram steps"):
        in_threads(train, range(len(order))[step * CHUNKS_PER_STEP :][:CHUNKS_PER_STEP], threads)
    vectors: Array = inputs[:, :dims]
    return vectors


@kernel
def _draw(state: Array, below: int) -> int:
    """A random integer, from Knuth's linear congruential generator."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return int(np.int64(((state[0] >> np.uint64(32)) * np.uint64(below)) >> np.uint64(32)))


@kernel
def _train_chunk(
    inputs: Array,
    outputs: Array,
    ids: Array,
    keep: Array,
    negatives: Array,
    window: int,
    negative: int,
    rate: np.float32,
    state: Array,
) -> None:
    width = inputs.shape[1]
    private, original = padded_rows(MAX_SPAN, width), padded_rows(MAX_SPAN, width)
    words, slots = (np.empty(MAX_SPAN, np.int32), np.empty(MAX_SPAN, np.int32))  # slot: a token's place in `words`
    context, targets = np.empty(2 * window, np.int32), np.empty(GROUP, np.int32)
    labels, rates = np.empty(GROUP, np.float32), np.empty(GROUP, np.float32)
    held, errors = padded_rows(GROUP, width), np.empty((2 * window, GROUP), np.float32)
    at = 0
    while at < len(ids):
        length = distinct = 0
        while at < len(ids) and ids[at] != END and length < MAX_SPAN:
            if _draw(state, 2**24) < keep[ids[at]] * 2**24:
                words[distinct], slot = ids[at], 0
                while words[slot] != ids[at]:
                    slot += 1
                slots[length], length, distinct = slot, length + 1, max(distinct, slot + 1)
            at += 1
        at += length < MAX_SPAN
        if length < 2:
            continue
        for slot in range(distinct):
            for j in range(0, width, LANES):
                store(original, slot, j, load(inputs, words[slot], j))
                store(private, slot, j, load(original, slot, j))
        for centre in range(length):
            reach, size, word = 1 + _draw(state, window), 0, words[slots[centre]]
            for position in range(max(centre - reach, 0), min(centre + reach + 1, length)):
                if position != centre:
                    context[size], size = slots[position], size + 1
            for first in range(0, negative + 1, GROUP):
                for k in range(GROUP):
                    labels[k] = first + k == 0
                    targets[k] = word if labels[k] else negatives[_draw(state, len(negatives))]
                    rates[k] = rate if labels[k] or (first + k <= negative and targets[k] != word) else 0
                update_window(private, context, size, outputs, targets, labels, rates, held, errors)
        for slot in range(distinct):
            for j in range(0, width, LANES):
                change = fma(splat(np.float32(-1)), load(original, slot, j), load(private, slot, j))
                store(inputs, words[slot], j, add(load(inputs, words[slot], j), change))


@kernel
def update_window(
    inputs: Array,
    context: Array,
    size: int,
    outputs: Array,
    targets: Array,
    labels: Array,
    rates: Array,
    held: Array,
    errors: Array,
) -> None:
    """One gradient step between `size` context rows and six target rows. `held` and `errors` are scratch."""
    width = inputs.shape[1]
    for j in range(0, width, LANES):
        for k in range(GROUP):
            store(held, k, j, load(outputs, targets[k], j))
    for c in range(size):
        a0 = a1 = a2 = a3 = a4 = a5 = zeros()
        for j in range(0, width, LANES):
            h = load(inputs, context[c], j)
            a0, a1, a2 = (fma(h, load(held, 0, j), a0), fma(h, load(held, 1, j), a1), fma(h, load(held, 2, j), a2))
            a3, a4, a5 = (fma(h, load(held, 3, j), a3), fma(h, load(held, 4, j), a4), fma(h, load(held, 5, j), a5))
        dots = (total(a0), total(a1), total(a2), total(a3), total(a4), total(a5))
        for k in range(GROUP):
            step = np.int32(
                dots[k] * np.float32(SIGMOID_STEPS / 2 / SIGMOID_RANGE) + np.float32(SIGMOID_STEPS / 2 + 0.5)
            )
            errors[c, k] = rates[k] * (labels[k] - SIGMOID[min(max(step, 0), SIGMOID_STEPS)])
    for j in range(0, width, LANES):
        a0 = a1 = a2 = a3 = a4 = a5 = zeros()
        for c in range(size):
            h = load(inputs, context[c], j)
            a0, a1 = fma(splat(errors[c, 0]), h, a0), fma(splat(errors[c, 1]), h, a1)
            a2, a3 = fma(splat(errors[c, 2]), h, a2), fma(splat(errors[c, 3]), h, a3)
            a4, a5 = fma(splat(errors[c, 4]), h, a4), fma(splat(errors[c, 5]), h, a5)
        store(outputs, targets[0], j, add(load(outputs, targets[0], j), a0))
        store(outputs, targets[1], j, add(load(outputs, targets[1], j), a1))
        store(outputs, targets[2], j, add(load(outputs, targets[2], j), a2))
        store(outputs, targets[3], j, add(load(outputs, targets[3], j), a3))
        store(outputs, targets[4], j, add(load(outputs, targets[4], j), a4))
        store(outputs, targets[5], j, add(load(outputs, targets[5], j), a5))
    for j in range(0, width, LANES):
        a0, a1, a2 = load(held, 0, j), load(held, 1, j), load(held, 2, j)
        a3, a4, a5 = load(held, 3, j), load(held, 4, j), load(held, 5, j)
        for c in range(size):
            h = fma(splat(errors[c, 0]), a0, fma(splat(errors[c, 1]), a1, load(inputs, context[c], j)))
            h = fma(splat(errors[c, 2]), a2, fma(splat(errors[c, 3]), a3, h))
            store(inputs, context[c], j, fma(splat(errors[c, 4]), a4, fma(splat(errors[c, 5]), a5, h)))
