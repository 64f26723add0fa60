"""Skip-gram with negative sampling (Mikolov et al. 2013), its negatives shared by a window (Ji et al. 2016).

For each context word's input vector h, it ascends log σ(h · v) + Σ log σ(−h · n), where v is the output vector of the
window's centre and n those of the negatives. A window is then three small matrix products between its context words
and six outputs, which stay in registers. Threads share the weights without locks, but work on a private copy of a
sentence's input vectors. `width` is `dims` with the padding of `padded_rows`.
"""

import numpy as np

from lucidvec.compute.arrays import Array, blocks
from lucidvec.compute.checkpoint import Checkpoint
from lucidvec.compute.kernels import LANES, add, fma, kernel, load, padded_rows, splat, store, total, zeros
from lucidvec.compute.threads import in_threads
from lucidvec.dense.settings import Skipgram
from lucidvec.dense.vocabulary import END

GROUP = 6  # outputs at a time: the centre word and five negatives. `update_window` is written out for six
MAX_SPAN = 1000  # kept tokens of a sentence at a time, as in word2vec
CHUNK_TOKENS = 20_000  # that a thread takes at a time
CHUNKS_PER_STEP = 512  # a step is the unit of progress and checkpoints
MIN_RATE_SHARE = 0.004  # of the first learning rate; gensim's falls from 0.025 to 0.0001
NOISE_POWER = 0.75  # negatives are drawn in proportion to this power of their counts, as in word2vec
MIN_NOISE_SLOTS = 2**18  # in the table from which they are drawn
NOISE_SLOTS_PER_WORD = 16
KEEP_DRAWS = 2**24  # a token's chance of being kept is compared with one of this many values

SIGMOID_RANGE = 8.0  # σ is looked up in a table from minus this to plus this
SIGMOID_STEPS = 1024
SIGMOID = (1 / (1 + np.exp(-np.linspace(-SIGMOID_RANGE, SIGMOID_RANGE, SIGMOID_STEPS + 1)))).astype(np.float32)


def train_skipgram(
    shards: list[Array], counts: Array, settings: Skipgram, seed: int, threads: int, checkpoint: Checkpoint
) -> Array:
    """Train on `shards` of token ids, in which words occur `counts` (words,) times. Returns vectors (words, dims)."""
    dims = settings.dims
    rng = np.random.default_rng(seed)
    inputs = padded_rows(len(counts), dims)
    inputs[:, :dims] = (2 * rng.random((len(counts), dims), np.float32) - 1) / dims
    outputs = padded_rows(len(counts), dims)
    keep = _chances_to_keep(counts, settings.sample)
    noise = _noise_table(counts)

    chunks = [ids[block] for ids in shards for block in blocks(len(ids), CHUNK_TOKENS)]
    schedule = np.concatenate([rng.permutation(len(chunks)) for _ in range(settings.epochs)])
    seeds = rng.integers(2**63, size=len(schedule), dtype=np.uint64)

    def train(turn: int) -> None:
        """Train on the chunk at this place in the schedule."""
        ids = chunks[schedule[turn]]
        rate = np.float32(settings.learning_rate * max(1 - turn / len(schedule), MIN_RATE_SHARE))
        random_state = np.array([seeds[turn]])
        _train_chunk(inputs, outputs, ids, keep, noise, settings.window, settings.negative, rate, random_state)

    steps = list(blocks(len(schedule), CHUNKS_PER_STEP))
    for step in checkpoint.steps(len(steps), [inputs, outputs], "skip-gram steps"):
        in_threads(train, range(steps[step].start, steps[step].stop), threads)
    vectors: Array = inputs[:, :dims]
    return vectors


def _chances_to_keep(counts: Array, sample: float) -> Array:
    """Each word's chance (words,) to survive subsampling: (√r + 1) / r, where r is its frequency over `sample`."""
    ratio = counts / (sample * counts.sum()) if sample else np.ones(len(counts))
    chances: Array = np.minimum((np.sqrt(ratio) + 1) / ratio, 1).astype(np.float32)
    return chances


def _noise_table(counts: Array) -> Array:
    """Word ids (slots,), each repeated in proportion to its chance to be drawn as a negative."""
    cumulative = np.cumsum(counts**NOISE_POWER)
    slots = max(MIN_NOISE_SLOTS, NOISE_SLOTS_PER_WORD * len(counts))
    midpoints = (np.arange(slots) + 0.5) * cumulative[-1] / slots
    table: Array = np.searchsorted(cumulative, midpoints).astype(np.int32)
    return table


@kernel
def _draw(random_state: Array, below: int) -> int:
    """A random integer under `below`, from Knuth's linear congruential generator. Advances `random_state` (1,)."""
    random_state[0] = random_state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    high_bits = random_state[0] >> np.uint64(32)
    return int(np.int64((high_bits * np.uint64(below)) >> np.uint64(32)))


@kernel
def _train_chunk(
    inputs: Array,
    outputs: Array,
    ids: Array,
    keep: Array,
    noise: Array,
    window: int,
    negative: int,
    rate: np.float32,
    random_state: Array,
) -> None:
    """Train `inputs` and `outputs` (words, width) on a chunk of token `ids`, one span of a sentence at a time."""
    width = inputs.shape[1]
    # A span: its distinct words, each token's slot among them, and their input vectors, as trained and as found.
    words = np.empty(MAX_SPAN, np.int32)
    slots = np.empty(MAX_SPAN, np.int32)
    private = padded_rows(MAX_SPAN, width)
    original = padded_rows(MAX_SPAN, width)
    # A window: the arguments of `update_window`.
    context = np.empty(2 * window, np.int32)
    targets = np.empty(GROUP, np.int32)
    labels = np.empty(GROUP, np.float32)
    rates = np.empty(GROUP, np.float32)
    held = padded_rows(GROUP, width)
    errors = np.empty((2 * window, GROUP), np.float32)

    at = 0
    while at < len(ids):
        at, length, distinct = _next_span(ids, at, keep, random_state, words, slots)
        if length < 2:
            continue
        for slot in range(distinct):
            for j in range(0, width, LANES):
                store(original, slot, j, load(inputs, words[slot], j))
                store(private, slot, j, load(original, slot, j))

        for centre in range(length):
            word = words[slots[centre]]
            reach = 1 + _draw(random_state, window)
            size = 0
            for position in range(max(centre - reach, 0), min(centre + reach + 1, length)):
                if position != centre:
                    context[size] = slots[position]
                    size += 1
            # Output 0 is the centre, and 1 to `negative` are negatives. Any more only fill the last group.
            for first in range(0, negative + 1, GROUP):
                for k in range(GROUP):
                    is_centre = first + k == 0
                    targets[k] = word if is_centre else noise[_draw(random_state, len(noise))]
                    is_negative = first + k <= negative and targets[k] != word
                    labels[k] = is_centre
                    rates[k] = rate if is_centre or is_negative else 0
                update_window(private, context, size, outputs, targets, labels, rates, held, errors)

        for slot in range(distinct):  # add the change only, since other threads may have moved these words too
            for j in range(0, width, LANES):
                change = fma(splat(np.float32(-1)), load(original, slot, j), load(private, slot, j))
                store(inputs, words[slot], j, add(load(inputs, words[slot], j), change))


@kernel
def _next_span(
    ids: Array, at: int, keep: Array, random_state: Array, words: Array, slots: Array
) -> tuple[int, int, int]:
    """Subsample the `ids` from `at` to the end of the sentence, or until MAX_SPAN are kept.

    The distinct kept words go into `words`, and each kept token's place among them into `slots`. Returns where the
    next span starts, the number of kept tokens, and the number of distinct words.
    """
    length = 0
    distinct = 0
    while at < len(ids) and ids[at] != END and length < MAX_SPAN:
        word = ids[at]
        at += 1
        if _draw(random_state, KEEP_DRAWS) < keep[word] * KEEP_DRAWS:
            words[distinct] = word  # so that the search ends here if the word is new
            slot = 0
            while words[slot] != word:
                slot += 1
            slots[length] = slot
            length += 1
            distinct = max(distinct, slot + 1)
    if length < MAX_SPAN:
        at += 1  # past the END
    return at, length, distinct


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
    """Take one gradient step between H = `inputs[context[:size]]` and V = `outputs[targets]`:

        E = rates × (labels − σ(H Vᵀ)),  V += Eᵀ H,  H += E V

    `targets`, `labels` and `rates` are (6,). The scratch arrays `held` (6, width) and `errors` (size or more, 6)
    take V as it was, and E. The loops over the six targets are written out, to keep six sums or rows in registers.
    """
    width = inputs.shape[1]
    for j in range(0, width, LANES):
        for k in range(GROUP):
            store(held, k, j, load(outputs, targets[k], j))

    # E = rates × (labels − σ(H Vᵀ))
    steps_per_unit = np.float32(SIGMOID_STEPS / 2 / SIGMOID_RANGE)
    step_of_zero = np.float32(SIGMOID_STEPS / 2 + 0.5)  # the half rounds to the nearest step
    for c in range(size):
        sum0 = sum1 = sum2 = sum3 = sum4 = sum5 = zeros()
        for j in range(0, width, LANES):
            h = load(inputs, context[c], j)
            sum0 = fma(h, load(held, 0, j), sum0)
            sum1 = fma(h, load(held, 1, j), sum1)
            sum2 = fma(h, load(held, 2, j), sum2)
            sum3 = fma(h, load(held, 3, j), sum3)
            sum4 = fma(h, load(held, 4, j), sum4)
            sum5 = fma(h, load(held, 5, j), sum5)
        dots = (total(sum0), total(sum1), total(sum2), total(sum3), total(sum4), total(sum5))
        for k in range(GROUP):
            step = np.int32(dots[k] * steps_per_unit + step_of_zero)
            errors[c, k] = rates[k] * (labels[k] - SIGMOID[min(max(step, 0), SIGMOID_STEPS)])

    # V += Eᵀ H
    for j in range(0, width, LANES):
        sum0 = sum1 = sum2 = sum3 = sum4 = sum5 = zeros()
        for c in range(size):
            h = load(inputs, context[c], j)
            sum0 = fma(splat(errors[c, 0]), h, sum0)
            sum1 = fma(splat(errors[c, 1]), h, sum1)
            sum2 = fma(splat(errors[c, 2]), h, sum2)
            sum3 = fma(splat(errors[c, 3]), h, sum3)
            sum4 = fma(splat(errors[c, 4]), h, sum4)
            sum5 = fma(splat(errors[c, 5]), h, sum5)
        store(outputs, targets[0], j, add(load(outputs, targets[0], j), sum0))
        store(outputs, targets[1], j, add(load(outputs, targets[1], j), sum1))
        store(outputs, targets[2], j, add(load(outputs, targets[2], j), sum2))
        store(outputs, targets[3], j, add(load(outputs, targets[3], j), sum3))
        store(outputs, targets[4], j, add(load(outputs, targets[4], j), sum4))
        store(outputs, targets[5], j, add(load(outputs, targets[5], j), sum5))

    # H += E V
    for j in range(0, width, LANES):
        v0, v1, v2 = load(held, 0, j), load(held, 1, j), load(held, 2, j)
        v3, v4, v5 = load(held, 3, j), load(held, 4, j), load(held, 5, j)
        for c in range(size):
            # The compiler orders this sum by its loads, so rearranging these lines changes the last bits of a model.
            h = fma(splat(errors[c, 0]), v0, fma(splat(errors[c, 1]), v1, load(inputs, context[c], j)))
            h = fma(splat(errors[c, 2]), v2, fma(splat(errors[c, 3]), v3, h))
            h = fma(splat(errors[c, 4]), v4, fma(splat(errors[c, 5]), v5, h))
            store(inputs, context[c], j, h)
