"""Questions to the on-disk index of an encyclopedia."""

import sqlite3
from collections import Counter
from functools import lru_cache
from pathlib import Path

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.embedding.tokenise import singular, tokenise

MAX_SENSES = 10
MAX_INCOMING = 1000


def name_key(text: str) -> str:
    return " ".join(map(singular, tokenise(text)))


def pack_counts(counts: Counter[str]) -> tuple[str, bytes]:
    return " ".join(counts), np.array(list(counts.values()), "<i4").tobytes()


def unpack_counts(words: str, counts: bytes) -> tuple[list[str], Array]:
    return words.split(), np.frombuffer(counts, "<i4")


class Index:
    def __init__(self, path: Path) -> None:
        self._query = sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True).execute
        self.senses = lru_cache(2**18)(self._senses)
        self.related = lru_cache(2**13)(self._related)
        self.vocabulary = lru_cache(2**11)(self._vocabulary)

    def _senses(self, key: str) -> dict[int, float]:
        """The pages that a name stands for, and the share of its uses that each has."""
        rows = self._query(
            "SELECT page, votes FROM names WHERE name = ? ORDER BY 2 DESC, 1 LIMIT ?", (key, MAX_SENSES)
        ).fetchall()
        return {page: votes / sum(votes for _, votes in rows) for page, votes in rows}

    def _related(self, page: int) -> frozenset[int]:
        """The pages linked from or to a page."""
        incoming = self._query("SELECT source FROM links WHERE target = ? LIMIT ?", (page, MAX_INCOMING))
        return frozenset([source for (source,) in incoming] + self.neighbours(page))

    def _vocabulary(self, page: int) -> frozenset[str]:
        return frozenset(self.counts(page)[0])

    def neighbours(self, page: int) -> list[int]:
        return [target for (target,) in self._query("SELECT target FROM links WHERE source = ?", (page,))]

    def counts(self, page: int) -> tuple[list[str], Array]:
        return unpack_counts(*self._query("SELECT words, counts FROM pages WHERE id = ?", (page,)).fetchone())

    def title(self, page: int) -> str:
        return str(self._query("SELECT title FROM pages WHERE id = ?", (page,)).fetchone()[0])

    def page(self, title: str) -> int | None:
        rows = self._query("SELECT page FROM titles WHERE title IN (?1, lower(?1)) ORDER BY title != ?1", (title,))
        return next((int(page) for (page,) in rows), None)

    def word_count(self, word: str) -> int:
        return int(self._query("SELECT count FROM words WHERE word = ?", (word,)).fetchone()[0])

    def size(self) -> int:
        """Tokens in all pages."""
        return int(self._query("SELECT sum(count) FROM words").fetchone()[0] or 0)
