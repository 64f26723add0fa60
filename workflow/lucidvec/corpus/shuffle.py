"""Shuffling one shard of a corpus on disk, and counting its words."""

import random
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from lucidvec.compute.progress import track
from lucidvec.corpus.piles import dealt_sentences
from lucidvec.corpus.tally import tally
from lucidvec.embedding.tokenise import join_collocations
from lucidvec.io.files import read_lines, write_lines

KEY_DIGITS = 16
SORTED_BYTES_PER_MB = 2**17  # lines take several times their size once they are Python objects


def shuffled(sentences: Iterable[str], seed: str, scratch: Path, memory_mb: int) -> Iterator[str]:
    """Sort by a seeded random key, so that the order does not depend on the memory allowed."""
    bits = random.Random(seed).getrandbits
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        keyed = Path(folder, "keyed")
        write_lines(keyed, (f"{bits(4 * KEY_DIGITS):0{KEY_DIGITS}x}{sentence}" for sentence in sentences))
        for line in _sorted_lines(keyed, 0, memory_mb * SORTED_BYTES_PER_MB):
            yield line[KEY_DIGITS:-1].decode()


def _sorted_lines(path: Path, digit: int, capacity: int) -> Iterator[bytes]:
    """A file too large to sort is split by the next digit of its keys."""
    if path.stat().st_size <= capacity or digit == KEY_DIGITS:
        with path.open("rb") as lines:
            yield from sorted(lines)
        path.unlink()
        return
    parts = {code: path.with_name(path.name + chr(code)) for code in b"0123456789abcdef"}
    with ExitStack() as stack, path.open("rb") as lines:
        writers = {code: stack.enter_context(part.open("wb")) for code, part in parts.items()}
        for line in lines:
            writers[line[digit]].write(line)
    path.unlink()
    for part in parts.values():
        yield from _sorted_lines(part, digit + 1, capacity)


def shuffle_shard(
    extracts: list[Path], collocations: Path | None, out: Path, seed: int, shard: int, shards: int, memory_mb: int
) -> None:
    sentences: Iterable[str] = track(dealt_sentences(extracts, shard, shards), "sentences")
    if collocations and (known := set(read_lines(collocations))):
        sentences = (" ".join(join_collocations(line.split(), known.__contains__)) for line in sentences)
    out.mkdir()
    write_lines(out / "sentences.txt", shuffled(sentences, f"{seed}/{shard}", out, memory_mb))
    tally(map(str.split, read_lines(out / "sentences.txt")), out / "counts.tsv", memory_mb)
