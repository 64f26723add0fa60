"""The buckets of an extract: files that its sentences are spread over in turn, so that each is an even sample."""

from collections.abc import Iterator
from pathlib import Path

from lucidvec.corpus.settings import BUCKETS
from lucidvec.io.files import read_lines


def bucket_path(extract: Path, bucket: int) -> Path:
    """The file of one bucket in an extract's folder."""
    return extract / f"{bucket}.txt.gz"


def shard_sentences(extracts: list[Path], shard: int, shards: int) -> Iterator[str]:
    """One shard's share of the sentences: every `shards`-th bucket of each extract."""
    for extract in extracts:
        for bucket in range(shard, BUCKETS, shards):
            yield from read_lines(bucket_path(extract, bucket))
