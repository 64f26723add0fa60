"""Reading back the piles that extraction deals."""

from collections.abc import Iterator
from pathlib import Path

from lucidvec.corpus.settings import PILES
from lucidvec.io.files import read_lines


def dealt_sentences(extracts: list[Path], shard: int, shards: int) -> Iterator[str]:
    """One shard's share of the sentences, drawn evenly from the whole corpus."""
    for extract in extracts:
        for pile in range(shard, PILES, shards):
            yield from read_lines(extract / f"{pile}.txt.gz")
