"""Counting strings within a fixed memory: sorted runs on disk, merged at the end."""

import heapq
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from lucidvec.io.files import write_lines

ENTRIES_PER_MB = 2500  # a third of the memory, at about 130 bytes an entry


def tally(batches: Iterable[Iterable[str]], out: Path, memory_mb: int) -> None:
    """Write `string<TAB>count` lines, sorted by string."""
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory(dir=out.parent) as scratch:
        runs: list[Path] = []
        for batch in batches:
            counts.update(batch)
            if len(counts) > ENTRIES_PER_MB * memory_mb:
                runs.append(Path(scratch, str(len(runs))))
                _write(runs[-1], _sorted(counts))
                counts.clear()
        _write(out, _sum([*map(_read, runs), _sorted(counts)]) if runs else _sorted(counts))


def merged(tallies: Iterable[Path]) -> Iterator[tuple[str, int]]:
    return _sum(map(_read, tallies))


def _sorted(counts: Counter[str]) -> Iterator[tuple[str, int]]:
    return ((key, counts[key]) for key in sorted(counts))


def _sum(runs: Iterable[Iterable[tuple[str, int]]]) -> Iterator[tuple[str, int]]:
    for key, entries in groupby(heapq.merge(*runs), itemgetter(0)):
        yield key, sum(map(itemgetter(1), entries))


def _read(path: Path) -> Iterator[tuple[str, int]]:
    with path.open(encoding="utf-8") as lines:
        for line in lines:
            key, count = line.split("\t")
            yield key, int(count)


def _write(path: Path, entries: Iterable[tuple[str, int]]) -> None:
    write_lines(path, (f"{key}\t{count}" for key, count in entries))
