"""The words that are frequent enough, and the corpus as their ids."""

from array import array
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.compute.progress import say
from lucidvec.corpus.tally import merged
from lucidvec.errors import UserError
from lucidvec.io.files import read_lines, write_lines

END = -1  # closes each sentence
MIN_WORDS = 2


@dataclass
class Vocabulary:
    words: list[str]
    counts: Array

    @classmethod
    def read(cls, path: Path) -> "Vocabulary":
        entries = [line.split("\t") for line in read_lines(path)]
        return cls([word for word, _ in entries], np.array([count for _, count in entries], dtype=np.int64))


def build_vocabulary(shards: list[Path], out: Path, min_count: int) -> None:
    """Most frequent first, and alphabetical within a count."""
    kept = [entry for entry in merged(shard / "counts.tsv" for shard in shards) if entry[1] >= min_count]
    if len(kept) < MIN_WORDS:
        raise UserError(
            f"the corpus is empty or too small: {len(kept)} words occur {min_count} times or more. "
            "Add text, or lower min_count."
        )
    write_lines(out, (f"{word}\t{count}" for word, count in sorted(kept, key=lambda entry: -entry[1])))
    say(f"{len(kept):,} words occur {min_count} times or more, {sum(count for _, count in kept):,} times in all")


def encode_shard(shard: Path, vocabulary: Path, out: Path) -> None:
    """Write int32 ids. Rare words are dropped before windows are taken, as word2vec and GloVe do."""
    ids = {word.encode(): row for row, word in enumerate(Vocabulary.read(vocabulary).words)} | {b"\0": END}
    with (shard / "sentences.txt").open("rb") as text, out.open("wb") as stream:
        while lines := text.readlines(2**20):
            tokens = b"".join(lines).replace(b"\n", b" \0 ").split()
            array("i", [row for row in map(ids.get, tokens) if row is not None]).tofile(stream)


def open_ids(path: Path) -> Array:
    return np.asarray(np.memmap(path, np.int32, "r")) if path.stat().st_size else np.zeros(0, np.int32)
