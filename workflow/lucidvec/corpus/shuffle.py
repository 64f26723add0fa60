"""Shuffling one shard of a corpus on disk, and counting its words."""

import random
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from lucidvec.compute.progress import track
from lucidvec.corpus.buckets import shard_sentences
from lucidvec.corpus.tally import tally
from lucidvec.embedding.tokenise import join_collocations
from lucidvec.io.files import read_lines, write_lines

HEX_DIGITS = b"0123456789abcdef"
KEY_DIGITS = 16  # hexadecimal digits of a sentence's random key
KEY_BITS = 4 * KEY_DIGITS
SORTED_BYTES_PER_MB = 2**17  # lines take several times their size once they are Python objects


def shuffle_shard(
    extracts: list[Path], collocations: Path | None, out: Path, seed: int, shard: int, shards: int, memory_mb: int
) -> None:
    """Write one shard's shuffled `sentences.txt`, with any collocations joined, and its words' `counts.tsv`."""
    sentences: Iterable[str] = track(shard_sentences(extracts, shard, shards), "sentences")
    pairs = set(read_lines(collocations)) if collocations else set()
    if pairs:
        sentences = (" ".join(join_collocations(line.split(), pairs.__contains__)) for line in sentences)
    out.mkdir()
    text = out / "sentences.txt"
    write_lines(text, shuffled(sentences, f"{seed}/{shard}", out, memory_mb))
    tally(map(str.split, read_lines(text)), out / "counts.tsv", memory_mb)


def shuffled(sentences: Iterable[str], seed: str, scratch: Path, memory_mb: int) -> Iterator[str]:
    """The sentences in random order, using the folder `scratch` for what does not fit in memory.

    They are sorted by a seeded random key, so the order does not depend on the memory allowed.
    """
    random_bits = random.Random(seed).getrandbits
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        keyed = Path(folder, "keyed")
        write_lines(keyed, (f"{random_bits(KEY_BITS):0{KEY_DIGITS}x}{sentence}" for sentence in sentences))
        for line in _sorted_lines(keyed, digit=0, max_bytes=memory_mb * SORTED_BYTES_PER_MB):
            yield line[KEY_DIGITS:-1].decode()  # without the key and the line break


def _sorted_lines(path: Path, digit: int, max_bytes: int) -> Iterator[bytes]:
    """Radix-sort a file whose keys agree before position `digit`, and delete it."""
    if path.stat().st_size <= max_bytes or digit == KEY_DIGITS:
        with path.open("rb") as lines:
            yield from sorted(lines)
        path.unlink()
        return
    for part in _split_by_digit(path, digit):
        yield from _sorted_lines(part, digit + 1, max_bytes)


def _split_by_digit(path: Path, digit: int) -> list[Path]:
    """Replace a file by one for each value of this digit of the keys, and return those in order."""
    parts = {value: path.with_name(path.name + chr(value)) for value in HEX_DIGITS}
    with ExitStack() as stack, path.open("rb") as lines:
        writers = {value: stack.enter_context(part.open("wb")) for value, part in parts.items()}
        for line in lines:
            writers[line[digit]].write(line)
    path.unlink()
    return list(parts.values())
