"""GloVe's counts, 1/distance within a sentence, counted and kept on disk.

Word ids fall into BLOCKS classes by their remainder, and a pair lies on the diagonal given by the difference of
its classes. The blocks of one diagonal share no word, so threads can train on them without shared writes.
"""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.compute.kernels import kernel
from lucidvec.compute.progress import say, track
from lucidvec.dense.vocabulary import END, Vocabulary
from lucidvec.errors import UserError

BLOCKS = 128
PAIR = np.dtype([("row", "<i4"), ("column", "<i4"), ("count", "<f4")])
ENTRY = np.dtype([("column", "<i4"), ("count", "<f4")])
# A sixth of the memory for a chunk's tokens and their index, and a fifth for pairs on their way to disk.
TOKENS_PER_MB, PAIRS_PER_MB = 20_000, 16_000


def count_shard(ids: Path, vocabulary: Path, out: Path, window: int, memory_mb: int) -> None:
    """Append partial counts to a file per diagonal. Counts are symmetric, so only row <= column is written."""
    size = len(Vocabulary.read(vocabulary).words)
    capacity = max(PAIRS_PER_MB * memory_mb // BLOCKS, 2 * (size // BLOCKS + 1))
    pairs, filled = np.empty((BLOCKS, capacity), PAIR), np.zeros(BLOCKS, np.int64)
    out.mkdir()
    for diagonal in range(BLOCKS):
        (out / str(diagonal)).touch()
    for tokens in track(_whole_sentences(ids, TOKENS_PER_MB * memory_mb), "chunks counted"):
        starts, positions = _positions_by_word(tokens, size)
        word = 0
        while word < size:
            word = _count_rows(tokens, starts, positions, word, window, pairs, filled)
            for diagonal, count in enumerate(filled):
                with (out / str(diagonal)).open("ab") as stream:
                    stream.write(pairs[diagonal, :count].data)


def _whole_sentences(ids: Path, count: int) -> Iterator[Array]:
    with ids.open("rb") as stream:
        while len(tokens := np.fromfile(stream, np.int32, count)):
            unfinished = int(np.argmax(tokens[::-1] == END))
            stream.seek(-4 * unfinished, 1)
            yield tokens[: len(tokens) - unfinished]


@kernel
def _positions_by_word(tokens: Array, size: int) -> tuple[Array, Array]:
    starts = np.zeros(size + 2, np.int64)
    for word in tokens:
        starts[word + 2] += word != END
    starts = np.cumsum(starts)
    positions = np.empty(starts[-1], np.uint32)
    for position, word in enumerate(tokens):
        if word != END:
            positions[starts[word + 1]] = position
            starts[word + 1] += 1
    return starts[:-1], positions


@kernel
def _count_rows(
    tokens: Array, starts: Array, positions: Array, first: int, window: int, pairs: Array, filled: Array
) -> int:
    """Sum one word's row at a time, with no hashing, until `pairs` may be full. Returns the next word."""
    size = len(starts) - 1
    sums, seen = np.zeros(size, np.float64), np.empty(size + 1, np.int32)
    weights = 1 / np.arange(1, window + 1)
    filled[:] = 0
    for row in range(first, size):
        if filled.max() + size // BLOCKS + 1 > pairs.shape[1]:
            return row
        distinct = 0
        for position in positions[starts[row] : starts[row + 1]]:
            for direction in (-1, 1):
                for distance in range(window):
                    at = np.int64(position) + direction * (distance + 1)
                    if at < 0 or at == len(tokens) or tokens[at] == END:
                        break
                    seen[distinct] = column = tokens[at]
                    distinct += sums[column] == 0
                    sums[column] += weights[distance]
        for column in seen[:distinct]:
            if column >= row:
                diagonal = (column - row) % BLOCKS
                pair = pairs[diagonal, filled[diagonal]]
                pair.row, pair.column, pair.count = row, column, sums[column]
                filled[diagonal] += 1
            sums[column] = 0
    return size


def merge_counts(parts: list[Path], vocabulary: Path, out: Path, memory_mb: int) -> None:
    """Sum the partial counts into a CSR matrix per diagonal, stored end to end."""
    size, stored = len(Vocabulary.read(vocabulary).words), 0
    out.mkdir()
    with (out / "entries").open("wb") as entries, (out / "starts").open("wb") as starts:
        for diagonal in track(range(BLOCKS), "diagonals merged"):
            ends = np.zeros(size + 1, np.int64)
            for rows in _row_ranges(parts, diagonal, size, PAIRS_PER_MB * memory_mb // 2):
                pieces = [_within(piece, rows.start, rows.stop) for piece in _pieces(parts, diagonal)]
                entries.write(_sum_rows(np.concatenate([np.empty(0, PAIR), *pieces]), size, ends).data)
            starts.write((stored + ends.cumsum()).data)
            stored += int(ends.sum())
    if not stored:
        raise UserError("the corpus is too small: no sentence holds two of its words. Add text, or lower min_count.")
    say(f"{stored:,} pairs")


def _pieces(parts: list[Path], diagonal: int) -> Iterator[Array]:
    """A diagonal's pairs: those written for it, and the mirror images of those written for its opposite."""
    for part in parts:
        for mirrored, name in enumerate((diagonal, -diagonal % BLOCKS)):
            with (part / str(name)).open("rb") as stream:
                while len(piece := np.fromfile(stream, PAIR, 2**20)):
                    if mirrored:
                        piece = piece if diagonal else piece[piece["row"] != piece["column"]]
                        piece["row"], piece["column"] = piece["column"].copy(), piece["row"].copy()
                    yield piece


def _row_ranges(parts: list[Path], diagonal: int, size: int, capacity: int) -> list[range]:
    files = [part / str(name) for part in parts for name in (diagonal, -diagonal % BLOCKS)]
    if sum(file.stat().st_size for file in files) <= capacity * PAIR.itemsize:
        return [range(size)]
    loads = np.cumsum(sum(np.bincount(piece["row"], minlength=size) for piece in _pieces(parts, diagonal)))
    cuts = [0, *np.searchsorted(loads, np.arange(capacity, loads[-1], capacity)).tolist(), size]
    return [range(start, stop) for start, stop in pairwise(cuts)]


def _within(piece: Array, start: int, stop: int) -> Array:
    inside = (piece["row"] >= start) & (piece["row"] < stop)
    return piece if inside.all() else piece[inside]


@kernel
def _sum_rows(pairs: Array, size: int, lengths: Array) -> Array:
    """Entries in order of row, duplicates summed. Each row's length goes into `lengths[row + 1]`."""
    starts, order = _positions_by_word(pairs["row"].copy(), size)
    entries, places = np.empty(len(pairs), ENTRY), np.full(size // BLOCKS + 1, -1)
    count = 0
    for row in range(size):
        first = count
        for at in order[starts[row] : starts[row + 1]]:
            column = pairs[at].column
            if places[column // BLOCKS] < first:
                entries[count].column, entries[count].count = column, 0
                places[column // BLOCKS] = count
                count += 1
            entries[places[column // BLOCKS]].count += pairs[at].count
        lengths[row + 1] += count - first
    return entries[:count]


def open_counts(path: Path) -> tuple[Array, Array]:
    """For each diagonal the start of each row's entries, and the entries; both mapped from disk."""
    starts = np.asarray(np.memmap(path / "starts", np.int64, "r")).reshape(BLOCKS, -1)
    return starts, np.asarray(np.memmap(path / "entries", ENTRY, "r"))
